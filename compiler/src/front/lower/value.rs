//! The dispatch over kinds of expression.

use super::Lowerer;
use super::place::Place;
use crate::diagnostic::Result;
use crate::front::constant;
use crate::front::tree::{ExprId, Kind};
use crate::front::types::{Integer, Shape, Type};
use crate::ir::{BinaryOp, Operand, Reg};

/// A `u32` may be combined with constants up to this, and still be taken for a small count.
const LARGEST_COUNT: i64 = 255;

/// A lowered value of any type but a struct or table.
#[derive(Clone, Copy, PartialEq)]
pub enum Value {
    Nothing,
    Scalar(Operand),
    Vector(VectorValue),
}

#[derive(Clone, Copy, PartialEq)]
pub struct VectorValue {
    pub register: Reg,
    pub length: Operand,
}

impl Value {
    /// The value that arrives in these registers, as a parameter or a result.
    pub fn held_in(registers: &[Reg]) -> Self {
        match *registers {
            [scalar] => Self::Scalar(scalar.into()),
            [register, length] => Self::Vector(VectorValue {
                register,
                length: length.into(),
            }),
            _ => Self::Nothing,
        }
    }

    /// The inverse of [`Self::held_in`].
    pub fn operands(self) -> Vec<Operand> {
        match self {
            Self::Nothing => Vec::new(),
            Self::Scalar(scalar) => vec![scalar],
            Self::Vector(vector) => vec![vector.register.into(), vector.length],
        }
    }

    /// The length of the first vector among these.
    pub fn length_among(values: &[Self]) -> Operand {
        let mut lengths = values.iter().filter_map(|value| match value {
            Self::Vector(vector) => Some(vector.length),
            _ => None,
        });
        lengths.next().expect("checked to include a vector")
    }

    pub fn scalar(self) -> Operand {
        let Self::Scalar(scalar) = self else {
            unreachable!("checked to be a scalar")
        };
        scalar
    }

    pub fn vector(self) -> VectorValue {
        let Self::Vector(vector) = self else {
            unreachable!("checked to be a vector")
        };
        vector
    }
}

impl Lowerer<'_, '_> {
    /// Evaluates an expression that is not a struct or table.
    pub(super) fn value(&mut self, id: ExprId) -> Result<Value> {
        self.at(id, |this| this.value_here(id))
    }

    pub(super) fn scalar(&mut self, id: ExprId) -> Result<Operand> {
        self.value(id).map(Value::scalar)
    }

    /// Evaluates the first of several operands, of which `last` is the last.
    pub(super) fn operand(&mut self, id: ExprId, last: ExprId) -> Result<Value> {
        let value = self.value(id)?;
        // Reading a vector variable makes no copy, since V registers are few.
        if self.is_variable_vector(value) && self.body.writes_between(id, last) {
            let ty = &self.expr(id).ty;
            let copy = self.temporary(ty)?;
            self.write(copy, ty, value)?;
            return self.read(copy, ty);
        }
        Ok(value)
    }

    pub(super) fn discard(&mut self, id: ExprId) -> Result<()> {
        match self.expr(id).ty.shape() {
            Shape::Aggregate => self.place(id).map(drop),
            _ => self.value(id).map(drop),
        }
    }

    /// Evaluates an expression of any type into a place that the expression does not read.
    pub(super) fn evaluate_into(&mut self, id: ExprId, to: Place) -> Result<()> {
        let expr = self.expr(id);
        self.at(id, |this| match (&expr.kind, to) {
            (Kind::Block { statements, tail }, _) => {
                this.statements(statements);
                tail.map_or(Ok(()), |tail| this.evaluate_into(tail, to))
            }
            (Kind::Labelled(label, block), _) => this.labelled(*label, *block, to),
            (
                Kind::If {
                    condition,
                    then,
                    otherwise,
                },
                _,
            ) => this.if_else(*condition, *then, *otherwise, to),
            (Kind::Match(subject, arms), _) => this.match_arms(*subject, arms, to),
            (Kind::Loop(label, body), _) => this.plain_loop(*label, *body, to),
            (_, Place::Memory(to)) if expr.ty.shape() == Shape::Aggregate => this.build(id, to),
            _ => {
                let value = this.value(id)?;
                this.write(to, &expr.ty, value)
            }
        })
    }

    fn value_here(&mut self, id: ExprId) -> Result<Value> {
        let expr = self.expr(id);
        if let Some(constant) = self.folded(id)? {
            return Ok(Value::Scalar(constant));
        }
        match &expr.kind {
            Kind::Zeros => self.zero(&expr.ty),
            Kind::Struct { fields, rest } => match (&fields[..], rest) {
                ([(_, only)], _) | ([], Some(only)) => self.value(*only),
                _ => unreachable!("a one-word struct has one field"),
            },
            Kind::Local(_) | Kind::Field(..) | Kind::Index(..) | Kind::Deref(_) => {
                let place = self.place(id)?;
                self.read(place, &expr.ty)
            }
            Kind::Borrow(place) => {
                if let Type::Reference {
                    is_mutable: false, ..
                } = expr.ty
                {
                    self.promote(*place)?;
                }
                let address = self.memory(*place)?.address;
                Ok(Value::Scalar(
                    self.ir.address_of(self.index_type(), address),
                ))
            }

            Kind::Not(operand) if expr.ty.shape() == Shape::Vector => self.complement(*operand),
            Kind::Negate(operand) => self.negate(*operand).map(Value::Scalar),
            Kind::Not(operand) => self.not(*operand).map(Value::Scalar),
            Kind::Cast(operand) => self.cast(*operand, &expr.ty).map(Value::Scalar),
            Kind::Binary(op, left, right) => {
                let values = (
                    self.operand(*left, *right)?,
                    self.right_operand(*op, *left, *right)?,
                );
                self.combine(*op, *left, values)
            }
            Kind::Compare(..) | Kind::And(..) | Kind::Or(..) => self.truth(id).map(Value::Scalar),

            Kind::Call(callee, arguments) => self.call(id, *callee, arguments, None),
            Kind::Builtin(operation, arguments) => self.builtin(id, *operation, arguments),

            Kind::Block {
                statements,
                tail: Some(tail),
            } => {
                self.statements(statements);
                self.value(*tail)
            }
            Kind::Block { .. }
            | Kind::Labelled(..)
            | Kind::If { .. }
            | Kind::Match(..)
            | Kind::Loop(..) => {
                let result = self.temporary(&expr.ty)?;
                self.evaluate_into(id, result)?;
                self.read(result, &expr.ty)
            }
            _ => self.statement(id).map(|()| Value::Nothing),
        }
    }

    /// The value of a constant expression. Working it out here, as rustc would, lets its parts
    /// have types and sizes that the machine lacks: `b'A' as i16`, `(1 << 30) / 1024`.
    pub(super) fn folded(&self, id: ExprId) -> Result<Option<Operand>> {
        let expr = self.expr(id);
        if expr.ty.shape() != Shape::Scalar {
            return Ok(None);
        }
        match constant::scalar(self.body, id) {
            Ok(value) => Ok(Some(Operand::Const(constant::machine_word(
                value,
                self.ty(id)?,
                expr.span,
            )?))),
            Err(out_of_range) if matches!(expr.kind, Kind::Literal(_)) => Err(out_of_range),
            Err(_) => Ok(None),
        }
    }

    /// Goes on after an error, to find the next.
    fn statements(&mut self, statements: &[ExprId]) {
        for &statement in statements {
            if let Err(error) = self.discard(statement) {
                self.fail(error, matches!(self.expr(statement).kind, Kind::Let(..)));
            }
        }
    }

    fn statement(&mut self, id: ExprId) -> Result<()> {
        match self.expr(id).kind {
            Kind::Let(local, initial) => self.declare(local, initial),
            Kind::Assign { place, value } => self.assign(place, value),
            Kind::Update { op, place, value } => self.update(op, place, value),
            Kind::Print(ref text) => {
                self.print(text);
                Ok(())
            }
            Kind::Assert { is_debug: true, .. } if !self.checks.general => Ok(()),
            Kind::Assert {
                condition, cause, ..
            } => self.assert(condition, true, cause),
            Kind::Panic(cause) => {
                self.panic(cause);
                Ok(())
            }
            Kind::For(ref looping) => self.for_loop(looping),
            Kind::Break(label, value) => self.break_out(label, value),
            Kind::Continue(label) => {
                self.ir.jump(self.exits[&label].next_round);
                Ok(())
            }
            Kind::Return(value) => self.return_value(value),
            // Only a constant of type `()` is left.
            _ => Ok(()),
        }
    }

    fn assign(&mut self, place: ExprId, value: ExprId) -> Result<()> {
        let ty = &self.expr(place).ty;
        if ty.shape() == Shape::Aggregate {
            return self.assign_aggregate(place, value);
        }
        let (value, place) = (self.value(value)?, self.place(place)?);
        self.write(place, ty, value)
    }

    fn update(&mut self, op: BinaryOp, target: ExprId, value: ExprId) -> Result<()> {
        let ty = &self.expr(target).ty;
        let (right, place) = (self.right_operand(op, target, value)?, self.place(target)?);
        let left = self.read(place, ty)?;
        let result = self.combine(op, target, (left, right))?;
        self.write(place, ty, result)
    }

    fn right_operand(&mut self, op: BinaryOp, left: ExprId, id: ExprId) -> Result<Value> {
        match op {
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => {
                self.shift_count(left, id).map(Value::Scalar)
            }
            _ => self.value(id),
        }
    }

    fn combine(&mut self, op: BinaryOp, left: ExprId, values: (Value, Value)) -> Result<Value> {
        let (Value::Scalar(first), Value::Scalar(second)) = values else {
            return Ok(self.vector_operator(op, left, values));
        };
        let is_large = |operand| matches!(operand, Operand::Const(value) if value > LARGEST_COUNT);
        if matches!(op, BinaryOp::Multiply | BinaryOp::ShiftLeft)
            || is_large(first)
            || is_large(second)
        {
            self.check_can_grow(left)?;
        }
        let ty = self.ty(left)?;
        let result = self.arithmetic(op, ty, first, second);
        if op == BinaryOp::Subtract && self.expr(left).ty == Type::Integer(Integer::U32) {
            self.check_count_difference(result);
        }
        Ok(Value::Scalar(result))
    }
}

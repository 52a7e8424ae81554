//! The dispatch over kinds of expression.

use super::Lowerer;
use super::arithmetic::Mode;
use super::place::Place;
use crate::diagnostic::Result;
use crate::front::layout::{Form, Shape, Words};
use crate::front::tree::{ExprId, Kind};
use crate::front::types::Type;
use crate::ir::{BinaryOp, Operand, Reg};

/// A lowered value of any type but an aggregate.
#[derive(Clone, Copy, PartialEq)]
pub enum Value {
    Nothing,
    Scalar(Operand),
    /// A scalar of several words: a wide integer on the Nova, or a reference to a slice.
    Words(Words<Operand>),
    Vector(VectorValue),
}

#[derive(Clone, Copy, PartialEq)]
pub struct VectorValue {
    pub register: Reg,
    pub length: Operand,
}

impl Value {
    pub fn of(words: Words<Operand>) -> Self {
        match *words {
            [only] => Self::Scalar(only),
            _ => Self::Words(words),
        }
    }

    pub fn zero(shape: Shape) -> Self {
        match shape {
            Shape::Scalar(types) => Self::of(types.iter().map(|_| Operand::Const(0)).collect()),
            _ => Self::Nothing,
        }
    }

    /// The value that arrives in these registers, as a parameter or a result.
    pub fn held_in(registers: &[Reg], shape: Shape) -> Self {
        match (registers, shape) {
            ([], _) => Self::Nothing,
            (&[register, length], Shape::Vector) => Self::Vector(VectorValue {
                register,
                length: length.into(),
            }),
            _ => Self::of(registers.iter().map(|&register| register.into()).collect()),
        }
    }

    /// The inverse of [`Self::held_in`].
    pub fn operands(self) -> Vec<Operand> {
        match self {
            Self::Nothing => Vec::new(),
            Self::Scalar(_) | Self::Words(_) => self.words().to_vec(),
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

    pub fn words(self) -> Words<Operand> {
        match self {
            Self::Words(words) => words,
            _ => Words::one(self.scalar()),
        }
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
    /// Evaluates an expression that is not an aggregate.
    pub(super) fn value(&mut self, id: ExprId) -> Result<Value> {
        self.at(id, |this| this.value_here(id))
    }

    pub(super) fn scalar(&mut self, id: ExprId) -> Result<Operand> {
        self.value(id).map(Value::scalar)
    }

    pub(super) fn words(&mut self, id: ExprId) -> Result<Words<Operand>> {
        self.value(id).map(Value::words)
    }

    /// Evaluates the first of several operands, of which `last` is the last.
    pub(super) fn operand(&mut self, id: ExprId, last: ExprId) -> Result<Value> {
        let value = self.value(id)?;
        // Reading a vector variable makes no copy, since V registers are few.
        if self.is_variable_vector(value) && self.body.writes_between(id, last) {
            let layout = self.layout(id);
            let copy = self.temporary(layout)?;
            self.write(copy, layout, value);
            return Ok(self.read(copy, layout));
        }
        Ok(value)
    }

    pub(super) fn discard(&mut self, id: ExprId) -> Result<()> {
        match self.shape(id) {
            Shape::Aggregate => self.place(id).map(drop),
            _ => self.value(id).map(drop),
        }
    }

    /// Evaluates an expression of any type into a place that the expression does not read.
    pub(super) fn evaluate_into(&mut self, id: ExprId, to: Place) -> Result<()> {
        self.at(id, |this| match (&this.expr(id).kind, to) {
            (Kind::Block { statements, tail }, _) => this.in_block(statements, |this| {
                tail.map_or(Ok(()), |tail| {
                    this.mark_statement(tail);
                    this.evaluate_into(tail, to)
                })
            }),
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
            (_, Place::Memory(to)) if this.shape(id) == Shape::Aggregate => this.build(id, to),
            _ if this.shape(id) == Shape::Aggregate => this.discard(id),
            _ => {
                let value = this.value(id)?;
                this.write(to, this.layout(id), value);
                Ok(())
            }
        })
    }

    fn value_here(&mut self, id: ExprId) -> Result<Value> {
        let (expr, layout) = (self.expr(id), self.layout(id));
        if let Some(constant) = self.folded(id)? {
            return Ok(constant);
        }
        if self.small_range(id).is_some() {
            let number = self.number(id)?;
            return Ok(Value::of(self.convert(number, self.numeric(id))));
        }
        match &expr.kind {
            Kind::Zeros => self
                .check_zeroable(layout)
                .map(|()| Value::zero(layout.shape)),
            Kind::Construct {
                variant,
                fields,
                rest,
            } => match (&layout.form, &fields[..], rest) {
                (Form::Wrapper(..), [(_, only)], _) | (Form::Wrapper(..), [], Some(only)) => {
                    self.value(*only)
                }
                _ => {
                    fields
                        .iter()
                        .try_for_each(|&(_, field)| self.discard(field))?;
                    Ok(Value::Scalar(Operand::Const(
                        variant.map_or(0, |it| it.tag),
                    )))
                }
            },
            Kind::Local(_) | Kind::Field(..) | Kind::Index(..) | Kind::Deref(_) => {
                let place = self.place(id)?;
                Ok(self.read(place, layout))
            }
            Kind::Borrow(place) => {
                if matches!(
                    expr.ty,
                    Type::Reference {
                        is_mutable: false,
                        ..
                    }
                ) {
                    self.promote(*place)?;
                }
                let found = self.place(*place)?;
                self.address(found, self.layout(*place))
            }
            Kind::Unsize(_) => {
                let slice = self.referent(id)?;
                self.address(slice, layout)
            }
            Kind::Reify(function) => {
                self.discard(*function)?;
                let pointer = self
                    .linkage
                    .pointer(&expr.ty, &self.expr(*function).ty, expr.span);
                Ok(Value::Scalar(Operand::Const(pointer)))
            }

            Kind::Not(operand) if layout.shape == Shape::Vector => self.complement(*operand),
            Kind::Negate(operand) => self.negate(*operand).map(Value::of),
            Kind::Not(operand) => self.not(*operand).map(Value::of),
            Kind::Cast(operand) => {
                self.linkage.prefers_full_width |= self.is_stepped_index(id);
                let number = self.number(*operand)?;
                Ok(Value::of(self.convert(number, self.numeric(id))))
            }
            Kind::Binary(op, left, right)
                if let Some(value) = self.reduction(*op, *left, *right)? =>
            {
                Ok(value)
            }
            Kind::Binary(op, left, right) => {
                let values = (
                    self.operand(*left, *right)?,
                    self.right_operand(*op, *left, *right)?,
                );
                self.combine(*op, *left, values)
            }
            Kind::Compare(..) | Kind::And(..) | Kind::Or(..) | Kind::Matches(..) => {
                self.truth(id).map(Value::Scalar)
            }

            Kind::Call(..) | Kind::CallValue(..) => self.call(id, None),
            Kind::Builtin(operation, arguments) => self.builtin(id, *operation, arguments),

            Kind::Block {
                statements,
                tail: Some(tail),
            } => self.in_block(statements, |this| {
                this.mark_statement(*tail);
                this.value(*tail)
            }),
            Kind::Block { .. }
            | Kind::Labelled(..)
            | Kind::If { .. }
            | Kind::Match(..)
            | Kind::Loop(..) => {
                let result = self.temporary(layout)?;
                self.evaluate_into(id, result)?;
                Ok(self.read(result, layout))
            }
            _ => self.statement(id).map(|()| Value::Nothing),
        }
    }

    /// Goes on after an error, to find the next.
    pub(super) fn statements(&mut self, statements: &[ExprId]) {
        for &statement in statements {
            self.mark_statement(statement);
            if let Err(error) = self.discard(statement) {
                self.fail(error, matches!(self.expr(statement).kind, Kind::Let(..)));
            }
        }
    }

    fn statement(&mut self, id: ExprId) -> Result<()> {
        match self.expr(id).kind {
            Kind::Let(local, initial) => self.declare(local, initial).map(|()| match initial {
                Some(_) => self.reveal(local),
                None => self.reveal_unassigned(local),
            }),
            Kind::Destructure(subject, pattern) => self.destructure(subject, pattern),
            Kind::Assign { place, value } => self
                .assign(place, value)
                .map(|()| self.note_assignment(place)),
            Kind::Update { op, place, value } => self.update(op, place, value),
            Kind::Print(ref text) => self.print(text),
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
            // Only a constant with no words is left.
            _ => Ok(()),
        }
    }

    fn assign(&mut self, target: ExprId, value: ExprId) -> Result<()> {
        if self.shape(target) == Shape::Aggregate {
            return self.assign_aggregate(target, value);
        }
        let (value, place) = (self.value(value)?, self.place(target)?);
        self.write(place, self.layout(target), value);
        Ok(())
    }

    fn update(&mut self, op: BinaryOp, target: ExprId, value: ExprId) -> Result<()> {
        let (right, place) = (self.right_operand(op, target, value)?, self.place(target)?);
        let left = self.read(place, self.layout(target));
        let result = self.combine(op, target, (left, right))?;
        self.write(place, self.layout(target), result);
        Ok(())
    }

    pub(super) fn right_operand(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        id: ExprId,
    ) -> Result<Value> {
        match op {
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => {
                self.shift_count(left, id).map(Value::Scalar)
            }
            _ => self.value(id),
        }
    }

    fn combine(&mut self, op: BinaryOp, left: ExprId, values: (Value, Value)) -> Result<Value> {
        if self.expr(left).ty.is_floating() {
            return Ok(self.float_operator(op, values));
        }
        if let (Value::Vector(_), _) | (_, Value::Vector(_)) = values {
            return Ok(self.vector_operator(op, left, values));
        }
        let operands = [values.0.words(), values.1.words()];
        self.arithmetic(op, self.numeric(left), operands, Mode::Operator)
            .map(Value::of)
    }
}

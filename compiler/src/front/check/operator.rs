//! Operators and casts. On anything but primitives and vectors, an operator calls its trait.

use syn::BinOp as B;

use super::Checker;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::tree::{ExprId, Kind};
use crate::front::types::{Integer, Type};
use crate::ir::{BinaryOp, Condition};
use crate::source::Span;

enum Operator {
    Arithmetic(BinaryOp),
    Update(BinaryOp),
    Compare(Condition),
    ShortCircuit(fn(ExprId, ExprId) -> Kind),
}

impl Checker<'_, '_> {
    pub(super) fn unary(&mut self, syntax: &syn::ExprUnary) -> Result<ExprId> {
        let operand = self.expression(&syntax.expr)?;
        let span = self.span(&syntax.op).to(self.span_of(operand));
        if matches!(syntax.op, syn::UnOp::Deref(_)) {
            self.known_type(operand)?;
            let place = self
                .deref(operand)?
                .ok_or_else(|| self.inapplicable(operand, span))?;
            self.body.expressions[place].span = span;
            return Ok(place);
        }
        let is_negation = matches!(syntax.op, syn::UnOp::Neg(_));
        if !self.is_built_in(operand) {
            let method = if is_negation {
                "ops::Neg::neg"
            } else {
                "ops::Not::not"
            };
            return self.library_call(method, vec![operand], span);
        }
        let operand = self.dereferenced(operand);
        let ty = self.type_of(operand);
        let is_integer = self.solver.inference.is_integer(&ty);
        let kind = match &self.body.expressions[operand].kind {
            // As one literal, the most negative number is in range.
            Kind::Literal(value) if is_negation && is_integer && *value > 0 => {
                Kind::Literal(-value)
            }
            _ if self.is_floating(operand) => {
                return match is_negation {
                    true => Ok(self.negate_float(operand, span)),
                    false => Err(self.inapplicable(operand, span)),
                };
            }
            _ if is_negation && is_integer => Kind::Negate(operand),
            _ if !is_negation && ty != Type::Char => Kind::Not(operand),
            _ => return Err(self.inapplicable(operand, span)),
        };
        Ok(self.add(kind, ty, span))
    }

    pub(super) fn binary(&mut self, syntax: &syn::ExprBinary) -> Result<ExprId> {
        let Some(operator) = classify(syntax.op) else {
            return Err(Diagnostic::new(self.span(&syntax.op), "unknown operator"));
        };
        let left = match operator {
            Operator::Update(_) => self.assignable(&syntax.left)?,
            _ => self.expression(&syntax.left)?,
        };
        let right = self.expression(&syntax.right)?;
        let span = self.start_of(&syntax.left).to(self.span_of(right));
        let is_built_in = self.is_built_in(left) && self.is_built_in(right);
        let is_float = is_built_in && {
            let left = self.dereferenced(left);
            self.type_of(left).is_float()
        };
        let (kind, ty) = match operator {
            Operator::Arithmetic(BinaryOp::Remainder) if is_float => {
                let operands = vec![self.dereferenced(left), self.dereferenced(right)];
                return self.library_call("float::remainder", operands, span);
            }
            Operator::Arithmetic(op) if is_built_in => {
                let (left, right) = (self.dereferenced(left), self.dereferenced(right));
                let (ty, right) = self.arithmetic(op, left, right, span)?;
                (Kind::Binary(op, left, right), ty)
            }
            Operator::Arithmetic(op) => {
                let name = trait_of(op);
                let method = format!("ops::{name}::{}", name.to_lowercase());
                return self.library_call(&method, vec![left, right], span);
            }
            Operator::Update(op) if is_built_in && !(is_float && op == BinaryOp::Remainder) => {
                let right = self.dereferenced(right);
                let (result, value) = self.arithmetic(op, left, right, span)?;
                self.unify(&result, &self.type_of(left), span)?;
                (
                    Kind::Update {
                        op,
                        place: left,
                        value,
                    },
                    Type::Unit,
                )
            }
            Operator::Update(op) => {
                let (name, place) = (trait_of(op), self.borrow(left, true, span)?);
                let method = format!("ops::{name}Assign::{}_assign", name.to_lowercase());
                return self.library_call(&method, vec![place, right], span);
            }
            Operator::Compare(condition) => return self.compare(condition, left, right, span),
            Operator::ShortCircuit(kind) => (
                kind(
                    self.coerce(left, &Type::Bool)?,
                    self.coerce(right, &Type::Bool)?,
                ),
                Type::Bool,
            ),
        };
        Ok(self.add(kind, ty, span))
    }

    /// Whether an operand, behind any references, is one that instructions work on.
    fn is_built_in(&mut self, operand: ExprId) -> bool {
        let mut ty = self.latest(&self.type_of(operand));
        while let Some(referent) = ty.referent() {
            ty = self.latest(referent);
        }
        self.solver.inference.is_primitive(&ty)
            || ty.is_float()
            || ty.lane().is_some()
            || ty == Type::Never
    }

    pub(super) fn compare(
        &mut self,
        condition: Condition,
        mut left: ExprId,
        mut right: ExprId,
        span: Span,
    ) -> Result<ExprId> {
        let is_built_in = self.is_built_in(left);
        let is_open = self.solver.inference.is_open(&self.type_of(right));
        if is_built_in
            && (self.is_built_in(right) || is_open && self.type_of(left).referent().is_none())
        {
            let (left, right) = (self.dereferenced(left), self.dereferenced(right));
            if self.type_of(left).lane().is_some() {
                return Err(
                    (self.inapplicable(left, span)).help("subtract, and take a mask of the result")
                );
            }
            if self.type_of(left) == Type::Never {
                return Err(self.inapplicable(left, span));
            }
            let right = self.coerce(right, &self.type_of(left))?;
            return Ok(self.add(Kind::Compare(condition, left, right), Type::Bool, span));
        }
        while self.type_of(left).referent().is_some() && self.type_of(right).referent().is_some() {
            [left, right] =
                [left, right].map(|side| self.referent(side).expect("it is a reference"));
        }
        let method = match condition {
            Condition::Equal => "cmp::PartialEq::eq",
            Condition::NotEqual => "cmp::PartialEq::ne",
            Condition::Less => "cmp::PartialOrd::lt",
            Condition::LessOrEqual => "cmp::PartialOrd::le",
            Condition::Greater => "cmp::PartialOrd::gt",
            Condition::GreaterOrEqual => "cmp::PartialOrd::ge",
        };
        let operands = vec![
            self.borrow(left, false, span)?,
            self.borrow(right, false, span)?,
        ];
        self.library_call(method, operands, span)
    }

    /// The type of the result, and the right operand as the operator takes it.
    fn arithmetic(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> Result<(Type, ExprId)> {
        use BinaryOp::{Add, And, Or, ShiftLeft, ShiftRight, Subtract, Xor};
        if self.is_floating(left) || self.is_floating(right) {
            return self.float_arithmetic(op, [left, right], span);
        }
        let (ty, right_ty) = (self.type_of(left), self.type_of(right));
        let count = Type::Integer(Integer::I32);
        let wanted = match (ty.lane(), op, right_ty.lane()) {
            (Some(_), Add | Subtract | And | Or | Xor, Some(_)) => ty.clone(),
            (Some(lane), Add | Subtract | And | Or | Xor, None) => lane.clone(),
            (Some(_), ShiftLeft, _) => count,
            (Some(lane), ShiftRight, _) => {
                self.unify(lane, &Type::Integer(Integer::U64), self.span_of(left))?;
                count
            }
            (Some(_), ..) => {
                return Err(Diagnostic::new(
                    span,
                    "the X-MP cannot multiply or divide vectors of integers",
                )
                .help("use shifts and additions, or gather from a table"));
            }
            (None, Subtract, Some(lane)) => {
                self.unify(&ty, lane, self.span_of(left))?;
                return Ok((right_ty, right));
            }
            (_, And | Or | Xor, _) if ty == Type::Bool => Type::Bool,
            _ if !self.solver.inference.is_integer(&ty) => {
                return Err(self.inapplicable(left, span));
            }
            (_, ShiftLeft | ShiftRight, _) => self.solver.inference.some_integer(),
            _ => ty.clone(),
        };
        Ok((ty, self.coerce(right, &wanted)?))
    }

    pub(super) fn cast(&mut self, syntax: &syn::ExprCast) -> Result<ExprId> {
        let operand = self.expression(&syntax.expr)?;
        let ty = self.written_type(&syntax.ty)?;
        let span = self.span_of(operand).to(self.span(&syntax.ty));
        let is_number =
            self.solver.inference.is_primitive(&ty) || self.solver.inference.is_open(&ty);
        if !is_number && !ty.is_float() || self.type_of(operand) == Type::Never {
            return self.coerce(operand, &ty);
        }
        // A literal takes the type that it is cast to; anything else keeps its own.
        if self.is_literal(operand) {
            let taken = if ty == Type::Char { &Type::U8 } else { &ty };
            self.solver.inference.unify(&self.type_of(operand), taken);
        }
        Ok(self.add(Kind::Cast(operand), ty, span))
    }

    /// Checks an expression, if it is a cast, once its types are known.
    pub(super) fn check_cast(&mut self, id: ExprId) -> Result<()> {
        let Kind::Cast(operand) = self.body.expressions[id].kind else {
            return Ok(());
        };
        let (from, to) = (self.type_of(operand), self.type_of(id));
        let is_allowed = match (&from, &to) {
            _ if self.scope.is_library => true,
            _ if from.is_float() || to.is_float() => [&from, &to]
                .iter()
                .all(|ty| ty.is_float() || matches!(ty, Type::Integer(_))),
            (Type::Adt(name, _), Type::Integer(_)) => {
                let adt = self.solver.declarations.adt(name.item)?;
                adt.is_enum && adt.variants.iter().all(|variant| variant.fields.is_empty())
            }
            (_, Type::Integer(_)) => from.as_integer().is_some(),
            _ => {
                from == to && to.as_integer().is_some() || (&from, &to) == (&Type::U8, &Type::Char)
            }
        };
        match is_allowed {
            true => Ok(()),
            false => Err(Diagnostic::new(
                self.span_of(id),
                format!("cannot cast `{from}` to `{to}`"),
            )),
        }
    }

    fn is_literal(&self, id: ExprId) -> bool {
        match self.body.expressions[id].kind {
            Kind::Negate(operand) | Kind::Not(operand) => self.is_literal(operand),
            Kind::Literal(_) => true,
            _ => false,
        }
    }

    fn inapplicable(&self, operand: ExprId, span: Span) -> Diagnostic {
        Diagnostic::new(
            span,
            format!("this operator does not apply to {}", self.describe(operand)),
        )
    }
}

fn trait_of(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "Add",
        BinaryOp::Subtract => "Sub",
        BinaryOp::Multiply => "Mul",
        BinaryOp::Divide => "Div",
        BinaryOp::Remainder => "Rem",
        BinaryOp::And => "BitAnd",
        BinaryOp::Or => "BitOr",
        BinaryOp::Xor => "BitXor",
        BinaryOp::ShiftLeft => "Shl",
        BinaryOp::ShiftRight => "Shr",
        BinaryOp::Float(_) => unreachable!("no operator is written so"),
    }
}

fn classify(op: syn::BinOp) -> Option<Operator> {
    use Operator::{Arithmetic, Compare, ShortCircuit, Update};
    Some(match op {
        B::Add(_) => Arithmetic(BinaryOp::Add),
        B::Sub(_) => Arithmetic(BinaryOp::Subtract),
        B::Mul(_) => Arithmetic(BinaryOp::Multiply),
        B::Div(_) => Arithmetic(BinaryOp::Divide),
        B::Rem(_) => Arithmetic(BinaryOp::Remainder),
        B::BitAnd(_) => Arithmetic(BinaryOp::And),
        B::BitOr(_) => Arithmetic(BinaryOp::Or),
        B::BitXor(_) => Arithmetic(BinaryOp::Xor),
        B::Shl(_) => Arithmetic(BinaryOp::ShiftLeft),
        B::Shr(_) => Arithmetic(BinaryOp::ShiftRight),
        B::AddAssign(_) => Update(BinaryOp::Add),
        B::SubAssign(_) => Update(BinaryOp::Subtract),
        B::MulAssign(_) => Update(BinaryOp::Multiply),
        B::DivAssign(_) => Update(BinaryOp::Divide),
        B::RemAssign(_) => Update(BinaryOp::Remainder),
        B::BitAndAssign(_) => Update(BinaryOp::And),
        B::BitOrAssign(_) => Update(BinaryOp::Or),
        B::BitXorAssign(_) => Update(BinaryOp::Xor),
        B::ShlAssign(_) => Update(BinaryOp::ShiftLeft),
        B::ShrAssign(_) => Update(BinaryOp::ShiftRight),
        B::Eq(_) => Compare(Condition::Equal),
        B::Ne(_) => Compare(Condition::NotEqual),
        B::Lt(_) => Compare(Condition::Less),
        B::Le(_) => Compare(Condition::LessOrEqual),
        B::Gt(_) => Compare(Condition::Greater),
        B::Ge(_) => Compare(Condition::GreaterOrEqual),
        B::And(_) => ShortCircuit(Kind::And),
        B::Or(_) => ShortCircuit(Kind::Or),
        _ => return None,
    })
}

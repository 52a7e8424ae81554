//! Operators and casts.

use syn::BinOp as B;

use super::Checker;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::tree::{ExprId, Kind};
use crate::front::types::{Integer, Nominal, Shape, Type};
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
        if let (syn::UnOp::Deref(_), Type::Reference { to, .. }) =
            (syntax.op, self.type_of(operand))
        {
            return Ok(self.add(Kind::Deref(operand), (*to).clone(), span));
        }
        let operand = self.dereferenced(operand);
        let ty = self.type_of(operand);
        let is_integer = self.inference.is_integer(&ty);
        let kind = match (syntax.op, &self.expressions[operand].kind) {
            // As one literal, the most negative number is in range.
            (syn::UnOp::Neg(_), Kind::Literal(value)) if is_integer && *value > 0 => {
                Kind::Literal(-value)
            }
            (syn::UnOp::Neg(_), _) if is_integer => Kind::Negate(operand),
            (syn::UnOp::Not(_), _) if is_integer || matches!(ty, Type::Bool | Type::Vector(_)) => {
                Kind::Not(operand)
            }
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
            _ => self.operand(&syntax.left)?,
        };
        let right = self.operand(&syntax.right)?;
        let span = self.start_of(&syntax.left).to(self.span_of(right));
        let (kind, ty) = match operator {
            Operator::Arithmetic(op) => (
                Kind::Binary(op, left, right),
                self.arithmetic(op, left, right, span)?,
            ),
            Operator::Update(op) => {
                let result = self.arithmetic(op, left, right, span)?;
                self.unify(&result, &self.type_of(left), span)?;
                (
                    Kind::Update {
                        op,
                        place: left,
                        value: right,
                    },
                    Type::Unit,
                )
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

    pub(super) fn compare(
        &mut self,
        condition: Condition,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> Result<ExprId> {
        let right = self.coerce(right, &self.type_of(left))?;
        self.check_comparable(condition, left, span)?;
        Ok(self.add(Kind::Compare(condition, left, right), Type::Bool, span))
    }

    /// The type of the result.
    fn arithmetic(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> Result<Type> {
        use BinaryOp::{Add, And, Or, ShiftLeft, ShiftRight, Subtract, Xor};
        let (ty, right_ty, right_span) =
            (self.type_of(left), self.type_of(right), self.span_of(right));
        let wanted = match (&ty, op, &right_ty) {
            (Type::Vector(_), Add | Subtract | And | Or | Xor, Type::Vector(_)) => ty.clone(),
            (Type::Vector(lane), Add | Subtract | And | Or | Xor, _) => (**lane).clone(),
            (Type::Vector(_), ShiftLeft, _) => self.index_type(),
            (Type::Vector(lane), ShiftRight, _) => {
                self.unify(lane, &Type::Integer(Integer::U64), self.span_of(left))?;
                self.index_type()
            }
            (Type::Vector(_), ..) => {
                return Err(Diagnostic::new(
                    span,
                    "the X-MP cannot multiply or divide vectors of integers",
                )
                .help("use shifts and additions, or gather from a table"));
            }
            (_, Subtract, Type::Vector(lane)) => {
                self.unify(&ty, lane, self.span_of(left))?;
                return Ok(right_ty);
            }
            (Type::Bool, And | Or | Xor, _) => Type::Bool,
            _ if !self.inference.is_integer(&ty) => return Err(self.inapplicable(left, span)),
            (_, ShiftLeft | ShiftRight, _) => self.inference.some_integer(),
            _ => ty.clone(),
        };
        self.unify(&right_ty, &wanted, right_span)?;
        Ok(ty)
    }

    fn check_comparable(&self, condition: Condition, operand: ExprId, span: Span) -> Result<()> {
        let ty = self.type_of(operand);
        let (name, derives): (_, fn(&Nominal) -> bool) = match condition {
            Condition::Equal | Condition::NotEqual => ("PartialEq", |ty| ty.has_equality),
            _ => ("PartialOrd", |ty| ty.has_order),
        };
        match ty.shape() {
            _ if self.inference.is_integer(&ty) => Ok(()),
            Shape::Scalar if ty.derives(derives) => Ok(()),
            Shape::Scalar => Err(self
                .inapplicable(operand, span)
                .help(format!("derive `{name}` for it"))),
            Shape::Aggregate => Err(Diagnostic::outside_subset(
                span,
                "comparisons of whole structs and tables",
                "compare their parts",
            )),
            Shape::Vector => Err(self
                .inapplicable(operand, span)
                .help("subtract, and take a mask of the result")),
            Shape::Nothing => Err(self.inapplicable(operand, span)),
        }
    }

    pub(super) fn cast(&mut self, syntax: &syn::ExprCast) -> Result<ExprId> {
        let operand = self.expression(&syntax.expr)?;
        let ty = self.declarations.written_type(self.scope, &syntax.ty)?;
        let span = self.span_of(operand).to(self.span(&syntax.ty));
        self.convert(operand, ty, span)
    }

    pub(super) fn convert(&mut self, operand: ExprId, ty: Type, span: Span) -> Result<ExprId> {
        let from = self.type_of(operand);
        let is_number =
            self.inference.is_integer(&from) || matches!(from, Type::Bool | Type::Enum(_));
        if !is_number || !matches!(ty, Type::Integer(_)) {
            let message = format!("cannot cast {} to `{ty}`", self.describe(operand));
            return Err(Diagnostic::new(span, message));
        }
        // A literal takes the type that it is cast to; anything else keeps its own.
        if self.is_literal(operand) {
            self.inference.unify(&from, &ty);
        }
        Ok(self.add(Kind::Cast(operand), ty, span))
    }

    pub(super) fn is_literal(&self, id: ExprId) -> bool {
        match self.expressions[id].kind {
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

//! The literals and operators of `f64`, and of vectors of them.

use super::Checker;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::constant::Value;
use crate::front::tree::{ExprId, Kind};
use crate::front::types::Type;
use crate::ir::BinaryOp;
use crate::source::Span;

impl Checker<'_, '_> {
    /// A literal with a point, an exponent or the suffix `f64`.
    pub(super) fn float_literal(
        &mut self,
        digits: &str,
        suffix: &str,
        span: Span,
    ) -> Result<ExprId> {
        if !matches!(suffix, "" | "f64") {
            return Err(self
                .solver
                .declarations
                .modules
                .not_found(span, &[suffix.to_owned()]));
        }
        let value = digits.parse().ok().and_then(Value::float);
        let value =
            value.ok_or_else(|| Diagnostic::new(span, "this number is out of range for `f64`"))?;
        Ok(self.float_value(value, span))
    }

    fn float_value(&mut self, value: Value, span: Span) -> ExprId {
        let modules = &mut self.solver.declarations.modules;
        let item = modules.library_item("float::f64");
        let ty = Type::Adt(modules.items[item].name.clone(), [].into());
        self.add(Kind::Value(value, None), ty, span)
    }

    pub(super) fn is_floating(&self, id: ExprId) -> bool {
        self.solver
            .inference
            .resolved(&self.type_of(id))
            .is_floating()
    }

    /// Subtracts from zero, as the machine does, so that there is no negative zero.
    pub(super) fn negate_float(&mut self, operand: ExprId, span: Span) -> ExprId {
        if let Kind::Value(literal, None) = &self.body.expressions[operand].kind
            && let Some(word) = literal.number()
            && let Some(negated) = Value::float(-sim_cray::float::to_f64(word as u64))
        {
            return self.float_value(negated, span);
        }
        let zero = self.float_value(Value::of_word(0), span);
        self.add(
            Kind::Binary(BinaryOp::Subtract, zero, operand),
            self.type_of(operand),
            span,
        )
    }

    /// As [`Self::arithmetic`], if either operand is floating. A scalar may stand on either side of
    /// a vector.
    pub(super) fn float_arithmetic(
        &mut self,
        op: BinaryOp,
        operands: [ExprId; 2],
        span: Span,
    ) -> Result<(Type, ExprId)> {
        let [left, right] = operands.map(|id| self.type_of(id));
        let lane = |ty: &Type| ty.lane().unwrap_or(ty).clone();
        self.unify(&lane(&right), &lane(&left), self.span_of(operands[1]))
            .map_err(|error| {
                error.help("convert the integer with `as f64`, or write it with a point")
            })?;
        if !matches!(
            op,
            BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply | BinaryOp::Divide
        ) {
            return Err(Diagnostic::new(
                span,
                format!("`{op}` does not apply to these floats"),
            ));
        }
        Ok((
            if left.lane().is_some() { left } else { right },
            operands[1],
        ))
    }
}

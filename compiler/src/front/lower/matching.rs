//! `match`, as a chain of comparisons, once it is known to cover every value.

use std::ops::RangeInclusive;

use super::Lowerer;
use super::place::Place;
use super::value::Value;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::constant;
use crate::front::tree::{Arm, ExprId, Values};
use crate::front::types::Type;
use crate::ir::{BlockId, Condition, Operand, Terminator};

type Range = RangeInclusive<i128>;

impl Lowerer<'_, '_> {
    pub(super) fn match_arms(
        &mut self,
        subject: ExprId,
        arms: &[Arm],
        result: Place,
    ) -> Result<()> {
        self.check_exhaustive(subject, arms)?;
        let (value, after) = (self.scalar(subject)?, self.ir.block());
        for (position, arm) in arms.iter().enumerate() {
            let next_arm = self.ir.block();
            self.at(arm.body, |this| {
                // Whatever reaches the last arm matches it.
                if position + 1 < arms.len() {
                    this.require_any(subject, value, &arm.alternatives, next_arm)?;
                }
                arm.binding
                    .map_or(Ok(()), |local| this.bind(local, Value::Scalar(value)))?;
                arm.guard
                    .map_or(Ok(()), |guard| this.require(guard, true, next_arm))?;
                this.evaluate_into(arm.body, result)?;
                this.ir.terminate(Terminator::Jump(after), next_arm);
                Ok(())
            })?;
        }
        self.ir.terminate(Terminator::Unreachable, after);
        Ok(())
    }

    fn require_any(
        &mut self,
        subject: ExprId,
        value: Operand,
        alternatives: &[Values],
        otherwise: BlockId,
    ) -> Result<()> {
        let (ty, whole) = (self.ty(subject)?, extent(&self.expr(subject).ty));
        let matched = self.ir.block();
        for alternative in alternatives {
            let (low, high) = self.range(alternative, &whole)?.into_inner();
            let tests = [
                (Condition::Equal, low, low == high),
                (
                    Condition::GreaterOrEqual,
                    low,
                    low != high && low > *whole.start(),
                ),
                (
                    Condition::LessOrEqual,
                    high,
                    low != high && high < *whole.end(),
                ),
            ];
            let span = alternative
                .low
                .or(alternative.high)
                .map_or(self.ir.span, |id| self.expr(id).span);
            let next = self.ir.block();
            self.ir.span = span;
            for (condition, bound, _) in tests.into_iter().filter(|&(.., is_needed)| is_needed) {
                let bound = Operand::Const(constant::machine_word(bound, ty, span)?);
                self.ir.unless((condition, ty, value, bound), next);
            }
            self.ir.terminate(Terminator::Jump(matched), next);
        }
        self.ir.terminate(Terminator::Jump(otherwise), matched);
        Ok(())
    }

    fn range(&self, values: &Values, whole: &Range) -> Result<Range> {
        let bound = |id: Option<ExprId>| id.map(|id| constant::scalar(self.body, id)).transpose();
        let high = bound(values.high)?.map(|high| high - i128::from(values.excludes_high));
        Ok(bound(values.low)?.unwrap_or(*whole.start())..=high.unwrap_or(*whole.end()))
    }

    fn check_exhaustive(&self, subject: ExprId, arms: &[Arm]) -> Result<()> {
        let ty = &self.expr(subject).ty;
        let whole = extent(ty);
        let unguarded = arms
            .iter()
            .filter(|arm| arm.guard.is_none())
            .flat_map(|arm| &arm.alternatives);
        let covered = unguarded
            .map(|values| self.range(values, &whole))
            .collect::<Result<Vec<_>>>()?;
        let is_missed = |value: &i128| !covered.iter().any(|range| range.contains(value));
        let missed = match ty.unwrapped() {
            Type::Enum(ty) => ty
                .variants
                .iter()
                .find(|variant| is_missed(&variant.1))
                .map(|v| v.0.clone()),
            // A gap begins at the bottom, or just above some range.
            _ => (covered
                .iter()
                .map(|range| range.end() + 1)
                .chain([*whole.start()]))
            .find(|value| whole.contains(value) && is_missed(value))
            .map(|value| {
                if *ty == Type::Bool {
                    (value != 0).to_string()
                } else {
                    value.to_string()
                }
            }),
        };
        missed.map_or(Ok(()), |value| {
            let message = format!("this `match` does not cover `{value}`");
            Err(Diagnostic::new(self.ir.span, message).help("add an arm for it, or `_ => ..`"))
        })
    }
}

fn extent(ty: &Type) -> Range {
    match ty.unwrapped() {
        Type::Integer(integer) => integer.range(),
        Type::Bool => 0..=1,
        _ => i64::MIN.into()..=i64::MAX.into(),
    }
}

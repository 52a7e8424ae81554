//! Simplifies comparisons, and decides those that an earlier branch has already made.

use super::{Expr, Numbering};
use crate::ir::BinaryOp::{Add, Subtract, Xor};
use crate::ir::Condition::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
use crate::ir::Operand::{self, Const};
use crate::ir::UnaryOp::{Convert, Negate, Not};
use crate::ir::{Terminator, Test};

impl Numbering<'_> {
    /// Simplifies a branch. One that is decided is left comparing constants, for `simplify_cfg` to
    /// remove.
    pub(super) fn branch(&mut self, terminator: &mut Terminator) {
        let Terminator::Branch {
            condition,
            ty,
            left,
            right,
            then,
            otherwise,
            ..
        } = terminator
        else {
            return;
        };
        (*condition, *ty, *left, *right) = self.simplest((*condition, *ty, *left, *right));
        if let Some(holds) = self.outcome((*condition, *ty, *left, *right)) {
            (*condition, *left, *right) =
                (if holds { Equal } else { NotEqual }, Const(0), Const(0));
            return;
        }
        let known = self.compared.entry((*left, *right, *ty)).or_default();
        known.extend([(*then, *condition), (*otherwise, condition.negated())]);
    }

    pub(super) fn simplest(&self, mut comparison: Test) -> Test {
        while let Some(simpler) = self.simpler(comparison) {
            comparison = simpler;
        }
        comparison
    }

    pub(super) fn outcome(&self, (condition, ty, left, right): Test) -> Option<bool> {
        let implied = |left, right, condition| {
            let known = self.compared.get(&(left, right, ty))?.iter();
            let mut in_force = known.filter(|known| self.dominators.dominates(known.0, self.block));
            in_force.find_map(|known| known.1.decides(condition))
        };
        match (left, right) {
            (Const(left), Const(right)) => Some(condition.holds(ty, left, right)),
            _ if left == right => Equal.decides(condition),
            _ => implied(left, right, condition)
                .or_else(|| implied(right, left, condition.swapped())),
        }
    }

    fn simpler(&self, (condition, ty, left, right): Test) -> Option<Test> {
        let value = match (left, right) {
            (Const(_), Operand::Reg(_)) => return Some((condition.swapped(), ty, right, left)),
            (Operand::Reg(_), Const(value)) => value,
            _ => return None,
        };
        // Both machines test against zero most cheaply.
        let against_zero = |condition| Some((condition, ty, left, Const(0)));
        match (condition, ty.number(value)) {
            (Less, 1) => return against_zero(LessOrEqual),
            (GreaterOrEqual, 1) => return against_zero(Greater),
            (LessOrEqual, -1) => return against_zero(Less),
            (Greater, -1) => return against_zero(GreaterOrEqual),
            (LessOrEqual, 0) if !ty.is_signed() => return against_zero(Equal),
            (Greater, 0) if !ty.is_signed() => return against_zero(NotEqual),
            (Equal | NotEqual, _) => {}
            _ => return None,
        }
        let (ty, left, right) = match self.sole_expr(left)? {
            Expr::Binary(Add, source, Const(added)) => {
                (ty, source, Const(ty.wrap(value.wrapping_sub(added))))
            }
            Expr::Binary(Xor, source, Const(flipped)) => (ty, source, Const(value ^ flipped)),
            Expr::Binary(Subtract | Xor, one, other) if value == 0 => (ty, one, other),
            Expr::Unary(op @ (Negate | Not), source) => {
                (ty, source.into(), Const(ty.wrap(op.apply(ty, value))))
            }
            Expr::Unary(Convert, source) if self.types[source].bits() <= ty.bits() => {
                let narrow = self.types[source];
                let value =
                    Some(narrow.wrap(value)).filter(|&narrowed| ty.wrap(narrowed) == value)?;
                (narrow, source.into(), Const(value))
            }
            _ => return None,
        };
        Some((condition, ty, left, right))
    }
}

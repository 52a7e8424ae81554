//! Removes the run-time checks that constants, an earlier check or an earlier branch have decided.

use super::Numbering;
use crate::analysis::Range;
use crate::ir::{BinaryOp, Check, Op, Operand, Trap, Ty};

impl Numbering<'_> {
    pub(super) fn check(&mut self, check: Check) {
        let (left, right) = (self.current(check.left), self.current(check.right));
        let comparison = self.simplest((check.condition, check.ty, left, right));
        if self.outcome(comparison) == Some(true) {
            return;
        }
        let (condition, ty, left, right) = comparison;
        let known = self.compared.entry((left, right, ty)).or_default();
        known.push((self.block, condition));
        self.emit(Op::Check(Check {
            condition,
            ty,
            left,
            right,
            ..check
        }));
    }

    pub(super) fn checked(
        &mut self,
        op: BinaryOp,
        ty: Ty,
        operands: [Operand; 2],
        trap: Trap,
    ) -> Operand {
        let operands @ [left, right] = operands.map(|operand| self.current(operand));
        let range = |operand| match operand {
            Operand::Const(value) => Range::exactly(ty.number(value)),
            Operand::Reg(_) => Range::of(ty),
        };
        if !range(left).may_overflow(op, range(right), ty) {
            return self.binary(op, ty, left, right);
        }
        let key = (op, ty, operands);
        let mut earlier = self.checked.get(&key).into_iter().flatten();
        if let Some(&(_, reg)) = earlier.rfind(|at| self.dominators.dominates(at.0, self.block)) {
            return reg.into();
        }
        let to = self.new_register(ty, None);
        self.checked.entry(key).or_default().push((self.block, to));
        self.emit(Op::Checked {
            op,
            to,
            left,
            right,
            trap,
        });
        to.into()
    }
}

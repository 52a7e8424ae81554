//! Comparisons and jumps. A branch can only test A0 or S0 for zero or for its sign.

use super::Selector;
use crate::cray::mir::{File, Opcode, Reg, Target};
use crate::ir::{BlockId, Cause, Check, Condition, Id, LaneTest, Operand, Terminator, Ty};

impl Selector<'_, '_> {
    /// Selects a block's terminator. `next` is the block that follows in the same trace, if one
    /// does.
    pub(super) fn terminator(&mut self, block: BlockId, next: Option<BlockId>) {
        let onward = match self.function.blocks[block].terminator {
            Terminator::Branch {
                condition,
                ty,
                left,
                right,
                ..
            } if let Some(diamond) = &self.layout.diamonds[block] => {
                self.if_convert(diamond, condition, ty, left, right);
                diamond.join
            }
            Terminator::Jump(target) => target,
            Terminator::Branch {
                condition,
                ty,
                left,
                right,
                then,
                otherwise,
                ..
            } => {
                let (probability, trace_of) =
                    (self.layout.probabilities[block], &self.layout.trace_of);
                let follows = |to: BlockId| {
                    next.map_or(
                        trace_of[to].index() == trace_of[block].index() + 1,
                        |next| next == to,
                    )
                };
                let (condition, taken, probability, onward) =
                    if follows(then) || (!follows(otherwise) && probability < 0.5) {
                        (condition.negated(), otherwise, 1.0 - probability, then)
                    } else {
                        (condition, then, probability, otherwise)
                    };
                let (test, value) = self.compare(condition, ty, left, right);
                self.branch(test, value, Target::Trace(trace_of[taken]), probability);
                onward
            }
            Terminator::Return(ref results) => return self.epilogue(results),
            Terminator::Unreachable => {
                let trap = (self.linkage.program).trap(Cause::Unreachable(None), self.span);
                return self.emit(Opcode::Jump(Target::Trap(trap)), &[], &[]);
            }
        };
        if next.is_none() {
            self.jump(onward);
        }
    }

    pub(super) fn jump(&mut self, to: BlockId) {
        self.emit(
            Opcode::Jump(Target::Trace(self.layout.trace_of[to])),
            &[],
            &[],
        );
    }

    pub(super) fn check(&mut self, check: Check) {
        let (test, value) =
            self.compare(check.condition.negated(), check.ty, check.left, check.right);
        self.branch(test, value, Target::Trap(check.trap), 0.0);
    }

    /// Emits a test that even unchecked code makes.
    pub(super) fn trap_if(&mut self, test: LaneTest, value: Reg, cause: Cause) {
        let trap = self.linkage.program.trap(cause, self.span);
        self.branch(test, value, Target::Trap(trap), 0.0);
    }

    fn branch(&mut self, test: LaneTest, value: Reg, target: Target, probability: f64) {
        let tested = Reg::new(value.file(), 0);
        if value != tested {
            self.put(tested, value);
        }
        self.emit(
            Opcode::Branch {
                test,
                target,
                probability,
            },
            &[],
            &[tested],
        );
    }

    /// A test, and a value that passes it exactly when the condition holds.
    fn compare(
        &mut self,
        condition: Condition,
        ty: Ty,
        left: Operand,
        right: Operand,
    ) -> (LaneTest, Reg) {
        match (condition, left, right) {
            (_, Operand::Const(_), Operand::Reg(_)) => {
                self.compare(condition.swapped(), ty, right, left)
            }
            (Condition::Equal, ..) => (LaneTest::Zero, self.difference(ty, left, right)),
            (Condition::NotEqual, ..) => (LaneTest::NonZero, self.difference(ty, left, right)),
            (Condition::Less, ..) => (LaneTest::Negative, self.less(ty, left, right)),
            (Condition::GreaterOrEqual, ..) => (LaneTest::NonNegative, self.less(ty, left, right)),
            (Condition::Greater, _, Operand::Const(0)) if self.range(left, ty).low >= 0 => {
                self.compare(Condition::NotEqual, ty, left, right)
            }
            (Condition::Greater, _, Operand::Const(-1)) if ty.is_signed() => {
                self.compare(Condition::GreaterOrEqual, ty, left, Operand::Const(0))
            }
            (Condition::Greater, ..) => (LaneTest::Negative, self.less(ty, right, left)),
            (Condition::LessOrEqual, ..) => (LaneTest::NonNegative, self.less(ty, right, left)),
        }
    }

    /// Whether `i32` operands are already in S registers.
    fn are_wide(&self, operands: [Operand; 2]) -> bool {
        let is_wide = |operand: Operand| {
            operand.reg().is_none() || self.wide_form(operand).is_some_and(|form| form.is_exact)
        };
        operands.into_iter().all(is_wide)
    }

    /// A register that is zero exactly when the operands are equal.
    fn difference(&mut self, ty: Ty, left: Operand, right: Operand) -> Reg {
        if ty.is_a() && !self.are_wide([left, right]) {
            return self.subtract(File::A, left, right);
        }
        self.unlike_bits(left, right)
    }

    pub(super) fn unlike_bits(&mut self, left: Operand, right: Operand) -> Reg {
        let left = self.wide(left);
        if right == Operand::Const(0) {
            return left;
        }
        let right = self.wide(right);
        self.s(Opcode::Xor, &[left, right])
    }

    /// A register that is negative exactly when `left` is less than `right`.
    fn less(&mut self, ty: Ty, left: Operand, right: Operand) -> Reg {
        let differences = self.range(left, ty).minus(self.range(right, ty));
        let is_sign_of_wide = right == Operand::Const(0) && self.are_wide([left, right]);
        if ty.is_a() && differences.fits(ty) && !is_sign_of_wide {
            return self.subtract(File::A, left, right);
        }
        self.less_in_s(ty, left, right, Reg::S0)
    }

    /// As [`Self::less`], in an S register. That is `spare` if several steps are needed.
    pub(super) fn less_in_s(&mut self, ty: Ty, left: Operand, right: Operand, spare: Reg) -> Reg {
        if self
            .range(left, ty)
            .minus(self.range(right, ty))
            .fits(Ty::I64)
        {
            return self.subtract(File::S, left, right);
        }
        // The difference may overflow, but only if the top bits differ, and then they decide.
        let (left, right) = (self.wide(left), self.wide(right));
        let decider = if ty.is_signed() { left } else { right };
        self.emit(Opcode::Subtract, &[spare], &[left, right]);
        let unlike = self.s(Opcode::Xor, &[left, right]);
        self.emit(Opcode::Merge, &[spare], &[spare, decider, unlike]);
        spare
    }

    fn subtract(&mut self, file: File, left: Operand, right: Operand) -> Reg {
        let fetch = |selector: &mut Self, operand| match file {
            File::A => selector.operand(operand, file),
            _ => selector.wide(operand),
        };
        match (left, right) {
            (_, Operand::Const(amount)) => {
                let left = fetch(self, left);
                self.add_constant(left, amount.wrapping_neg())
            }
            (Operand::Const(0), _) => {
                let right = fetch(self, right);
                self.compute(file, Opcode::Negate, &[right])
            }
            _ => {
                let operands = [fetch(self, left), fetch(self, right)];
                self.compute(file, Opcode::Subtract, &operands)
            }
        }
    }
}

//! Turns checked arithmetic into wrapping arithmetic and comparisons.
//!
//! Neither machine has an overflow flag, so each test is the cheapest that the operands' ranges
//! allow.

use crate::analysis::{Range, Ranges};
use crate::ir::BinaryOp::{self, Add, And, Divide, Multiply, Remainder, Subtract, Xor};
use crate::ir::Condition::{self, Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
use crate::ir::Operand::{self, Const};
use crate::ir::{
    Block, BlockId, Builder, Check, Function, Inst, Op, Program, Terminator, Trap, Ty, UnaryOp,
};
use crate::target::Target;

pub fn expand(program: &mut Program) {
    let has_checks = |function: &Function| function.instructions().any(|inst| inst.op.is_check());
    if !program.functions.values().any(has_checks) {
        return;
    }
    let ranges = Ranges::new(program);
    for id in program.functions.ids() {
        let function = &mut program.functions[id];
        Builder::rewrite(function, |ir, (block, index), operation| {
            let Op::Checked {
                op,
                to,
                left,
                right,
                trap,
            } = operation
            else {
                return ir.emit(operation);
            };
            let (ty, facts) = (ir.function.registers[to], ranges.at(id, block, index));
            let result = ir.binary(op, ty, left, right);
            let [left, right] = [left, right].map(|operand| Bounded {
                operand,
                range: facts.range(operand, ty),
            });
            ir.as_check(|ir| Overflow { ir, ty, trap }.test(op, left, right, result));
            ir.assign(to, result);
        });
        if program.target.family == Target::Nova {
            function.blocks.values_mut().for_each(fuse_bounds);
        }
    }
}

/// `0 <= i` and `i < n` are one unsigned comparison, which a Nova makes in one instruction.
fn fuse_bounds(block: &mut Block) {
    block.instructions.dedup_by(|upper: &mut Inst, lower| {
        let (Op::Check(upper), Op::Check(lower)) = (&upper.op, &mut lower.op) else {
            return false;
        };
        let is_pair = (lower.condition, lower.right) == (GreaterOrEqual, Const(0))
            && matches!((upper.condition, upper.right), (Less, Const(0..)))
            && (lower.ty, lower.left, lower.trap) == (upper.ty, upper.left, upper.trap);
        if is_pair {
            *lower = Check {
                ty: Ty::U16,
                ..*upper
            };
        }
        is_pair
    });
}

#[derive(Clone, Copy)]
struct Bounded {
    operand: Operand,
    range: Range,
}

/// Writes the test of one operation.
struct Overflow<'a> {
    ir: &'a mut Builder,
    ty: Ty,
    trap: Trap,
}

impl Overflow<'_> {
    fn test(&mut self, op: BinaryOp, left: Bounded, right: Bounded, result: Operand) {
        if !left.range.may_overflow(op, right.range, self.ty) {
            return;
        }
        let exact = left.range.unwrapped(op, right.range);
        let separation = exact.and_then(|exact| separation(exact, self.ty));
        match (op, separation) {
            (Divide | Remainder, _) => self.division(left.operand, right.operand),
            (_, Some((condition, bound))) => self.require(result, condition, self.number(bound)),
            (Multiply, _) => self.product(left, right, result),
            (Add, _) if !self.ty.is_signed() => self.require(result, GreaterOrEqual, left.operand),
            (_, _) if !self.ty.is_signed() => {
                self.require(left.operand, GreaterOrEqual, right.operand);
            }
            (Add, _) if has_one_sign(left.range) => self.signed_sum(op, right, left, result),
            _ => self.signed_sum(op, left, right, result),
        }
    }

    fn division(&mut self, dividend: Operand, divisor: Operand) {
        let after = self.ir.block();
        self.ir.unless((Equal, self.ty, divisor, Const(-1)), after);
        self.require(dividend, NotEqual, self.number(Range::of(self.ty).low));
        self.ir.enter(after);
    }

    /// A sum has overflowed if its sign changed against the direction of the step.
    fn signed_sum(&mut self, op: BinaryOp, start: Bounded, step: Bounded, result: Operand) {
        let start = start.operand;
        let for_step = |this: &mut Self, is_negative: bool| match is_negative == (op == Subtract) {
            true => this.forbid_sign_change(start, result),
            false => this.forbid_sign_change(result, start),
        };
        if has_one_sign(step.range) {
            for_step(self, step.range.low < 0);
        } else if self.ty == Ty::I16 {
            // A Nova has no exclusive or, but its branches are cheap.
            let (negative, after) = (self.ir.block(), self.ir.block());
            (self.ir).unless((GreaterOrEqual, self.ty, step.operand, Const(0)), negative);
            for_step(self, false);
            self.ir.terminate(Terminator::Jump(after), negative);
            for_step(self, true);
            self.ir.enter(after);
        } else {
            let changed = self.ir.binary(Xor, self.ty, start, result);
            let other = if op == Add { result } else { start };
            let opposed = self.ir.binary(Xor, self.ty, step.operand, other);
            let both = self.ir.binary(And, self.ty, changed, opposed);
            self.require(both, GreaterOrEqual, Const(0));
        }
    }

    /// Traps if `higher` is negative and `lower` is not.
    fn forbid_sign_change(&mut self, lower: Operand, higher: Operand) {
        let inverse = self.ir.unary(UnaryOp::Not, self.ty, self.ty, lower);
        let both = self.ir.binary(And, self.ty, inverse, higher);
        self.require(both, GreaterOrEqual, Const(0));
    }

    fn product(&mut self, left: Bounded, right: Bounded, result: Operand) {
        match (left.operand, right.operand) {
            (_, Const(factor)) => self.multiple(left, self.ty.number(factor)),
            (Const(factor), _) => self.multiple(right, self.ty.number(factor)),
            (left, right) if self.ty.is_a() => {
                let [left, right, result] =
                    [left, right, result].map(|value| self.ir.convert(self.ty, Ty::I64, value));
                let exact = self.ir.binary(Multiply, Ty::I64, left, right);
                self.ir.check((Equal, Ty::I64, exact, result), self.trap);
            }
            _ => self.product_by_division(left, right, result),
        }
    }

    /// Checks a product by a constant. `factor` is not 0, or the product could not overflow.
    fn multiple(&mut self, value: Bounded, factor: i128) {
        let all = Range::of(self.ty);
        let ends = [all.low / factor, all.high / factor].map(Range::exactly);
        for (condition, bound) in violations(value.range, ends[0].hull(ends[1])) {
            self.require(value.operand, condition.negated(), self.number(bound));
        }
    }

    /// Dividing again is slow, so it is done only for a factor above the root of the largest
    /// number.
    fn product_by_division(&mut self, left: Bounded, right: Bounded, result: Operand) {
        let (large, after) = (self.ir.block(), self.ir.block());
        let root = Range::of(self.ty).high.isqrt();
        for factor in [left, right] {
            self.branch_unless_within(factor, Range::new(-root, root), large);
        }
        self.ir.terminate(Terminator::Jump(after), large);
        (self.ir).unless((NotEqual, self.ty, right.operand, Const(0)), after);
        if self.ty.is_signed() {
            self.division(left.operand, right.operand);
        }
        let quotient = self.ir.binary(Divide, self.ty, result, right.operand);
        self.require(quotient, Equal, left.operand);
        self.ir.enter(after);
    }

    fn branch_unless_within(&mut self, value: Bounded, allowed: Range, otherwise: BlockId) {
        for (condition, bound) in violations(value.range, allowed) {
            let test = (
                condition.negated(),
                self.ty,
                value.operand,
                self.number(bound),
            );
            self.ir.unless(test, otherwise);
        }
    }

    fn require(&mut self, left: Operand, condition: Condition, right: Operand) {
        self.ir.check((condition, self.ty, left, right), self.trap);
    }

    fn number(&self, number: i128) -> Operand {
        Const(self.ty.wrap(number as i64))
    }
}

fn has_one_sign(range: Range) -> bool {
    range.low >= 0 || range.high <= 0
}

/// The ways in which a number of `range` can lie outside `allowed`.
fn violations(range: Range, allowed: Range) -> impl Iterator<Item = (Condition, i128)> {
    let below = (range.low < allowed.low).then_some((Less, allowed.low));
    let above = (range.high > allowed.high).then_some((Greater, allowed.high));
    below.into_iter().chain(above)
}

/// One comparison that every true result passes and every wrapped one fails, if there is one.
///
/// There is when the `exact` results leave the type at one end only, and wrap short of the other.
fn separation(exact: Range, ty: Ty) -> Option<(Condition, i128)> {
    let (all, modulus) = (Range::of(ty), 1 << ty.bits());
    if exact.high.checked_sub(exact.low)? >= modulus {
        return None;
    }
    // Both machines compare with zero most cheaply, and then for equality.
    if all.contains(Range::exactly(exact.low)) {
        let highest_wrapped = exact.high - modulus;
        Some(match highest_wrapped {
            ..0 if exact.low >= 0 => (GreaterOrEqual, 0),
            _ if highest_wrapped == all.low => (NotEqual, all.low),
            _ => (Greater, highest_wrapped),
        })
    } else if all.contains(Range::exactly(exact.high)) {
        let lowest_wrapped = exact.low + modulus;
        Some(match lowest_wrapped {
            0.. if exact.high < 0 => (Less, 0),
            _ if lowest_wrapped == all.high => (NotEqual, all.high),
            _ => (LessOrEqual, lowest_wrapped - 1),
        })
    } else {
        None
    }
}

//! Addition, logic, multiplication and division.

use super::{A, B, Bounds, C, Input, Selector};
use crate::ir::{BinaryOp, UnaryOp};
use crate::nova::code::Function::{Adc, Add, And, Com, Inc, Mov, Neg, Sub};
use crate::nova::code::Skip::Szc;
use crate::nova::code::{Alc, Function, Instruction, Place};
use crate::nova::pattern::{Constraint, Pattern, Value};
use crate::nova::runtime::Libcall;

/// More instructions than this take longer than a call of the multiplication routine.
const LONGEST_MULTIPLICATION: usize = 11;

/// Code that reads `from` as operand A only with its first instruction, and leaves its result in B.
pub(super) fn chain(from: Value, code: impl IntoIterator<Item = Alc>) -> Pattern {
    Pattern::new([Constraint::read(from), Constraint::result()], code)
}

/// Both patterns for a commutative instruction, `code`, which combines operand A into operand B.
fn either_way(one: Value, other: Value, code: Alc) -> Vec<Pattern> {
    let pattern = |kept, replaced| {
        Pattern::new(
            [Constraint::read(kept), Constraint::update(replaced)],
            [code],
        )
    };
    vec![pattern(one, other), pattern(other, one)]
}

/// `ISZ` or `DSZ` to add `step`, 1 or -1, to a word within `bounds`, with no skip left showing.
pub(super) fn count(place: Place, step: i16, bounds: Bounds) -> Vec<Instruction> {
    let may_skip = (bounds.low..=bounds.high).contains(&-i32::from(step));
    let count = Instruction::Count {
        up: step > 0,
        place,
        may_skip,
    };
    [count]
        .into_iter()
        .chain(may_skip.then_some(Instruction::Nothing))
        .collect()
}

impl Selector<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, to: Value, from: Value) {
        match op {
            UnaryOp::Negate => self.apply(Neg, to, from),
            UnaryOp::Not => self.apply(Com, to, from),
            UnaryOp::Convert => self.copy(to, from),
            UnaryOp::CountOnes => self.count_bits(Libcall::CountOnes, to, from),
            UnaryOp::LeadingZeros => self.count_bits(Libcall::LeadingZeros, to, from),
        }
    }

    pub(super) fn binary(&mut self, op: BinaryOp, to: Value, mut left: Input, mut right: Input) {
        if op.is_commutative() && self.as_number(left.value).is_some() {
            std::mem::swap(&mut left, &mut right);
        }
        let is_signed = self.function.registers[to].is_signed();
        match op {
            BinaryOp::Add => self.add(to, left, right.value),
            BinaryOp::Subtract => self.subtract(to, left, right.value),
            BinaryOp::Multiply => self.multiply(to, left, right.value),
            BinaryOp::Divide | BinaryOp::Remainder => self.divide(op, is_signed, to, left, right),
            BinaryOp::And => self.and(to, left.value, right.value),
            BinaryOp::Or => self.or(to, left, right),
            BinaryOp::Xor => self.xor(to, left, right.value),
            BinaryOp::Float(_) => unreachable!("the front end refuses floats on the Nova"),
            BinaryOp::ShiftLeft => self.shift_left(to, left, right.value),
            BinaryOp::ShiftRight => self.shift_right(is_signed, to, left, right.value),
        }
    }

    fn apply(&mut self, function: Function, to: Value, from: Value) {
        self.compute(to, [chain(from, [function.of(A, B)])]);
    }

    pub(super) fn add(&mut self, to: Value, left: Input, right: Value) {
        let constants = self.as_constant(left.value).zip(self.as_constant(right));
        if let Some(sum) = constants.and_then(|(left, right)| left.sum(right)) {
            let sum = self.constant(sum);
            return self.copy(to, sum);
        }
        if self.as_number(right) == Some(0) {
            return self.copy(to, left.value);
        }
        let mut patterns = self.additions(left.value, right);
        if let Some(step @ (1 | -1)) = self.as_number(right)
            && to == left.value
        {
            let code = count(self.origins[to].place(to), step, left.bounds);
            patterns.push(Pattern::new([], code).finding_in_memory(to));
        }
        self.compute(to, patterns);
    }

    pub(super) fn additions(&self, left: Value, right: Value) -> Vec<Pattern> {
        let general = either_way(left, right, Add.of(A, B));
        let special = match self.as_number(right) {
            Some(1) => return vec![chain(left, [Inc.of(A, B)])],
            Some(2) => chain(left, [Inc.of(A, B), Inc.of(B, B)]),
            Some(-1) => chain(left, [Neg.of(A, B), Com.of(B, B)]),
            _ if left == right => return vec![chain(left, [Mov.of(A, B).z().l()])],
            _ => return general,
        };
        [special].into_iter().chain(general).collect()
    }

    fn subtract(&mut self, to: Value, left: Input, right: Value) {
        match (self.as_number(left.value), self.as_number(right)) {
            (_, Some(number)) => {
                let negated = self.number(number.wrapping_neg());
                self.add(to, left, negated);
            }
            (Some(0), _) => self.apply(Neg, to, right),
            (Some(-1), _) => self.apply(Com, to, right),
            _ => {
                let direct = Pattern::new(
                    [Constraint::read(right), Constraint::update(left.value)],
                    [Sub.of(A, B)],
                );
                let constraints = [Constraint::read(left.value), Constraint::update(right)];
                self.compute(
                    to,
                    [
                        direct,
                        Pattern::new(constraints, [Neg.of(B, B), Add.of(A, B)]),
                    ],
                );
            }
        }
    }

    pub(super) fn and(&mut self, to: Value, left: Value, right: Value) {
        let mut patterns = either_way(left, right, And.of(A, B));
        match self.as_number(right) {
            Some(-1) => return self.copy(to, left),
            Some(-2) => patterns.push(chain(left, [Mov.of(A, B).r(), Mov.of(B, B).z().l()])),
            Some(i16::MAX) => patterns.push(chain(left, [Mov.of(A, B).l(), Mov.of(B, B).z().r()])),
            _ => {}
        }
        self.compute(to, patterns);
    }

    /// Inclusive or, which the Nova lacks: clears the bits that one operand has from the other, and
    /// adds them back.
    fn or(&mut self, to: Value, left: Input, right: Input) {
        let (left, right) = (left.value, right.value);
        if let Some(number) = self.as_number(right) {
            let constraints = [
                Constraint::read(self.number(!number)),
                Constraint::update(left),
            ];
            return self.compute(
                to,
                [Pattern::new(constraints, [And.of(A, B), Adc.of(A, B)])],
            );
        }
        let clobbering = |one, other| {
            Pattern::new(
                [Constraint::clobber(one), Constraint::update(other)],
                [Com.of(A, A), And.of(A, B), Adc.of(A, B)],
            )
        };
        let keeping = |one, other| {
            let constraints = [
                Constraint::read(one),
                Constraint::update(other),
                Constraint::scratch(),
            ];
            Pattern::new(constraints, [Com.of(A, C), And.of(C, B), Add.of(A, B)])
        };
        self.compute(
            to,
            [
                clobbering(left, right),
                clobbering(right, left),
                keeping(left, right),
                keeping(right, left),
            ],
        );
    }

    /// Exclusive or, which the Nova lacks: the sum, less twice the bits that both operands have.
    fn xor(&mut self, to: Value, left: Input, right: Value) {
        match self.as_number(right) {
            Some(-1) => return self.apply(Com, to, left.value),
            Some(i16::MIN) => {
                return self.compute(
                    to,
                    [Pattern::new(
                        [Constraint::update(left.value)],
                        [Add.of(A, A).o().r()],
                    )],
                );
            }
            Some(mask @ 1..)
                if (mask as u16 + 1).is_power_of_two()
                    && left.bounds.low >= 0
                    && left.bounds.high <= mask.into() =>
            {
                return self.subtract(
                    to,
                    Input {
                        value: right,
                        bounds: Bounds::exactly(mask),
                    },
                    left.value,
                );
            }
            Some(1) => {
                let code = [Mov.of(A, B).r(), Mov.of(B, B).c().l()];
                return self.compute(to, [chain(left.value, code)]);
            }
            _ => {}
        }
        let pattern = |one, other| {
            let constraints = [
                Constraint::read(one),
                Constraint::update(other),
                Constraint::scratch(),
            ];
            Pattern::new(
                constraints,
                [
                    Mov.of(B, C),
                    And.of(A, C).z().l(),
                    Add.of(A, B),
                    Sub.of(C, B),
                ],
            )
        };
        self.compute(to, [pattern(left.value, right), pattern(right, left.value)]);
    }

    fn multiply(&mut self, to: Value, left: Input, right: Value) {
        let by_libcall = |one, other| {
            Libcall::Multiply.pattern([
                Constraint::scratch(),
                Constraint::update(one),
                Constraint::clobber(other),
            ])
        };
        let by_libcall = [by_libcall(left.value, right), by_libcall(right, left.value)];
        let Some(factor) = self.as_number(right) else {
            return self.compute(to, by_libcall);
        };
        let size = factor.unsigned_abs();
        if size == 0 {
            return self.copy(to, right);
        }
        if size.is_power_of_two() {
            self.shift_left_by(to, left, size.trailing_zeros());
        } else {
            let code = multiplication(size.into(), left.bounds.fits_times(i32::from(size) + 2));
            if code.len() > LONGEST_MULTIPLICATION {
                return self.compute(to, by_libcall);
            }
            self.compute(
                to,
                [Pattern::new(
                    [Constraint::read(left.value), Constraint::early_result()],
                    code,
                )],
            );
        }
        if factor < 0 {
            self.apply(Neg, to, to);
        }
    }

    fn divide(&mut self, op: BinaryOp, is_signed: bool, to: Value, left: Input, right: Input) {
        let is_signed = is_signed && (left.bounds.low < 0 || right.bounds.low < 0);
        let divisor = self
            .as_number(right.value)
            .filter(|&number| number > 0 || !is_signed);
        match (
            op,
            divisor
                .map(|number| number as u16)
                .filter(|size| size.is_power_of_two()),
        ) {
            (BinaryOp::Remainder, Some(size)) if !is_signed => {
                let mask = self.number((size - 1) as i16);
                self.and(to, left.value, mask);
            }
            (BinaryOp::Divide, Some(size)) => {
                let dividend = if is_signed {
                    self.bias(left.value, size)
                } else {
                    left
                };
                self.shift_right_by(is_signed, to, dividend, size.trailing_zeros());
            }
            _ => {
                let (remainder, quotient) = match op {
                    BinaryOp::Divide => (Constraint::scratch(), Constraint::update(left.value)),
                    _ => (Constraint::early_result(), Constraint::clobber(left.value)),
                };
                let libcall = if is_signed {
                    Libcall::DivideSigned
                } else {
                    Libcall::Divide
                };
                let pattern =
                    libcall.pattern([remainder, quotient, Constraint::clobber(right.value)]);
                if right.bounds.low <= 0 && right.bounds.high >= 0 {
                    self.perform(Some(to), [pattern]);
                } else {
                    self.compute(to, [pattern]);
                }
            }
        }
    }

    /// Raises a negative dividend, so that a shift rounds it towards zero.
    fn bias(&mut self, dividend: Value, divisor: u16) -> Input {
        let if_negative = Mov.of(A, A).test(Szc);
        let pattern = if divisor == 2 {
            Pattern::new(
                [Constraint::update(dividend)],
                [if_negative.l(), Inc.of(A, A)],
            )
        } else {
            let constraints = [
                Constraint::update(dividend),
                Constraint::read(self.number((divisor - 1) as i16)),
            ];
            Pattern::new(constraints, [if_negative.l(), Add.of(B, A)])
        };
        let value = self.temporary();
        self.compute(value, [pattern]);
        Input {
            value,
            bounds: Bounds::ANY,
        }
    }

    fn count_bits(&mut self, libcall: Libcall, to: Value, from: Value) {
        self.compute(
            to,
            [libcall.pattern([Constraint::clobber(from), Constraint::early_result()])],
        );
    }
}

/// The shortest code that leaves `factor` times operand A in operand B, by doubling and adding.
///
/// One instruction can both add and double, but it shifts the carry in, so it is used only if the
/// product `fits` a word.
fn multiplication(factor: u32, fits: bool) -> Vec<Alc> {
    let then = |earlier: u32, last: Alc| {
        let mut code = multiplication(earlier, fits);
        code.push(last);
        code
    };
    let half = factor / 2;
    match (factor, factor % 4) {
        (2, _) => vec![Mov.of(A, B).z().l()],
        (3, _) | (_, 1) => then(factor - 1, Add.of(A, B)),
        (_, 3) => then(factor + 1, Sub.of(A, B)),
        (8.., 0) if fits => then(factor / 4, Add.of(B, B).z().l()),
        (_, 2) if fits && (half == 3 || half % 4 == 1) => then(half - 1, Add.of(A, B).z().l()),
        (_, 2) if fits => then(half + 1, Sub.of(A, B).o().l()),
        _ => then(half, Mov.of(B, B).z().l()),
    }
}

//! Addition, logic, multiplication and division.

use super::{A, B, Bounds, C, Input, Selector};
use crate::ir::{BinaryOp, UnaryOp};
use crate::nova::code::Function::{Adc, Add, And, Com, Inc, Mov, Neg, Sub};
use crate::nova::code::Skip::Szc;
use crate::nova::code::{Alc, Function, Instruction, Place};
use crate::nova::recipe::{Recipe, Role, Value};
use crate::nova::runtime::Service;

/// More instructions than this take longer than a call of the multiplication routine.
const LONGEST_MULTIPLICATION: usize = 11;

/// Code that reads `from` as role A only with its first instruction, and leaves its result in B.
pub(super) fn chain(from: Value, code: impl IntoIterator<Item = Alc>) -> Recipe {
    Recipe::new([Role::read(from), Role::result()], code)
}

/// `code` combines role A into role B. Either operand can be either.
fn either_way(one: Value, other: Value, code: Alc) -> Vec<Recipe> {
    let recipe = |kept, replaced| Recipe::new([Role::read(kept), Role::update(replaced)], [code]);
    vec![recipe(one, other), recipe(other, one)]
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
            UnaryOp::CountOnes => self.count_bits(Service::CountOnes, to, from),
            UnaryOp::LeadingZeros => self.count_bits(Service::LeadingZeros, to, from),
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
        let mut recipes = self.additions(left.value, right);
        if let Some(step @ (1 | -1)) = self.as_number(right)
            && to == left.value
        {
            let code = count(self.origins[to].place(to), step, left.bounds);
            recipes.push(Recipe::new([], code).finding_in_memory(to));
        }
        self.compute(to, recipes);
    }

    pub(super) fn additions(&self, left: Value, right: Value) -> Vec<Recipe> {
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
                let direct = Recipe::new(
                    [Role::read(right), Role::update(left.value)],
                    [Sub.of(A, B)],
                );
                let roles = [Role::read(left.value), Role::update(right)];
                self.compute(
                    to,
                    [direct, Recipe::new(roles, [Neg.of(B, B), Add.of(A, B)])],
                );
            }
        }
    }

    pub(super) fn and(&mut self, to: Value, left: Value, right: Value) {
        let mut recipes = either_way(left, right, And.of(A, B));
        match self.as_number(right) {
            Some(-1) => return self.copy(to, left),
            Some(-2) => recipes.push(chain(left, [Mov.of(A, B).r(), Mov.of(B, B).z().l()])),
            Some(i16::MAX) => recipes.push(chain(left, [Mov.of(A, B).l(), Mov.of(B, B).z().r()])),
            _ => {}
        }
        self.compute(to, recipes);
    }

    /// Clears the bits that one operand has from the other, and adds them back.
    fn or(&mut self, to: Value, left: Input, right: Input) {
        let (left, right) = (left.value, right.value);
        if let Some(number) = self.as_number(right) {
            let roles = [Role::read(self.number(!number)), Role::update(left)];
            return self.compute(to, [Recipe::new(roles, [And.of(A, B), Adc.of(A, B)])]);
        }
        let spoiling = |one, other| {
            Recipe::new(
                [Role::spoil(one), Role::update(other)],
                [Com.of(A, A), And.of(A, B), Adc.of(A, B)],
            )
        };
        let keeping = |one, other| {
            let roles = [Role::read(one), Role::update(other), Role::scratch()];
            Recipe::new(roles, [Com.of(A, C), And.of(C, B), Add.of(A, B)])
        };
        self.compute(
            to,
            [
                spoiling(left, right),
                spoiling(right, left),
                keeping(left, right),
                keeping(right, left),
            ],
        );
    }

    /// The sum, less twice the bits that both have.
    fn xor(&mut self, to: Value, left: Input, right: Value) {
        match self.as_number(right) {
            Some(-1) => return self.apply(Com, to, left.value),
            Some(i16::MIN) => {
                return self.compute(
                    to,
                    [Recipe::new(
                        [Role::update(left.value)],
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
        let recipe = |one, other| {
            let roles = [Role::read(one), Role::update(other), Role::scratch()];
            Recipe::new(
                roles,
                [
                    Mov.of(B, C),
                    And.of(A, C).z().l(),
                    Add.of(A, B),
                    Sub.of(C, B),
                ],
            )
        };
        self.compute(to, [recipe(left.value, right), recipe(right, left.value)]);
    }

    fn multiply(&mut self, to: Value, left: Input, right: Value) {
        let by_service = |one, other| {
            Service::Multiply.recipe([Role::scratch(), Role::update(one), Role::spoil(other)])
        };
        let by_service = [by_service(left.value, right), by_service(right, left.value)];
        let Some(factor) = self.as_number(right) else {
            return self.compute(to, by_service);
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
                return self.compute(to, by_service);
            }
            self.compute(
                to,
                [Recipe::new(
                    [Role::read(left.value), Role::early_result()],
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
                    BinaryOp::Divide => (Role::scratch(), Role::update(left.value)),
                    _ => (Role::early_result(), Role::spoil(left.value)),
                };
                let service = if is_signed {
                    Service::DivideSigned
                } else {
                    Service::Divide
                };
                let recipe = service.recipe([remainder, quotient, Role::spoil(right.value)]);
                if right.bounds.low <= 0 && right.bounds.high >= 0 {
                    self.perform(Some(to), [recipe]);
                } else {
                    self.compute(to, [recipe]);
                }
            }
        }
    }

    /// Raises a negative dividend, so that a shift rounds it towards zero.
    fn bias(&mut self, dividend: Value, divisor: u16) -> Input {
        let if_negative = Mov.of(A, A).test(Szc);
        let recipe = if divisor == 2 {
            Recipe::new([Role::update(dividend)], [if_negative.l(), Inc.of(A, A)])
        } else {
            let roles = [
                Role::update(dividend),
                Role::read(self.number((divisor - 1) as i16)),
            ];
            Recipe::new(roles, [if_negative.l(), Add.of(B, A)])
        };
        let value = self.temporary();
        self.compute(value, [recipe]);
        Input {
            value,
            bounds: Bounds::ANY,
        }
    }

    fn count_bits(&mut self, service: Service, to: Value, from: Value) {
        self.compute(
            to,
            [service.recipe([Role::spoil(from), Role::early_result()])],
        );
    }
}

/// The shortest code that leaves `factor` times role A in role B, by doubling and adding.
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

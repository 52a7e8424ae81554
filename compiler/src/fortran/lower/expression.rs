//! Numbers and conditions. In a vectorised loop the same code gives vectors and masks.

use super::lanes::Mask;
use super::{Lowerer, WORD, ZERO};
use crate::fortran::arithmetic::{self, Reals};
use crate::fortran::tree::{Expr, FALSE, Kind, Operator, Reference, TRUE, Type};
use crate::ir::{Arithmetic, BinaryOp, BlockId, Cause, Condition, Operand, Test};

impl Reals for Lowerer<'_, '_> {
    type Value = Operand;

    fn operate(&mut self, op: Arithmetic, left: Operand, mut right: Operand) -> Operand {
        // A lane that is masked off must not overflow.
        if let Arithmetic::Multiply | Arithmetic::Divide = op {
            right = self.harmless(right, Type::Real);
        }
        if op == Arithmetic::Divide && !self.is_vector(right) {
            self.check(
                (Condition::NotEqual, WORD, right, ZERO),
                Cause::DivisionByZero,
            );
        }
        self.float(op, left, right)
    }
}

impl<'p> Lowerer<'_, 'p> {
    pub(super) fn assign(&mut self, target: &'p Reference, value: &'p Expr) {
        if self.strip.is_some() {
            return self.assign_lanes(target, value);
        }
        let words = match value.ty {
            Type::Character => return self.assign_text(target, value),
            _ => self.value_words(value),
        };
        let place = self.place(target);
        (0..)
            .zip(&words)
            .for_each(|(word, &from)| self.write(place, word, from));
        if let Some(&echo) = self.echoes.get(&std::ptr::from_ref(target)) {
            self.ir.assign(echo, words[0]);
        }
    }

    /// Makes the assignments of any statement functions, and gives what is left.
    pub(super) fn unwrapped(&mut self, mut value: &'p Expr) -> &'p Expr {
        while let Kind::Let(assignments, result) = &value.kind {
            assignments
                .iter()
                .for_each(|(temporary, value)| self.assign(temporary, value));
            value = result;
        }
        value
    }

    /// A value of one word.
    pub(super) fn word(&mut self, value: &'p Expr) -> Operand {
        let value = self.unwrapped(value);
        if let Some(known) = self.strip.as_ref().and_then(|strip| strip.invariant(value)) {
            return known;
        }
        match &value.kind {
            Kind::Word(word) => Operand::Const(*word),
            Kind::Load(reference) if self.strip.is_some() => self.load_lanes(reference),
            Kind::Load(reference) => {
                let place = self.place(reference);
                self.read(place, 0)
            }
            Kind::Call(call) => self.call(call, value.ty)[0],
            Kind::Apply(Operator::Compare(_) | Operator::And | Operator::Or, _)
                if value.ty == Type::Logical =>
            {
                self.truth(value)
            }
            Kind::Apply(operator, operands) => self.operation(*operator, value.ty, operands),
            Kind::Double(_) | Kind::Text(_) | Kind::Let(..) => unreachable!("this is not a word"),
        }
    }

    fn operation(&mut self, operator: Operator, ty: Type, operands: &'p [Expr]) -> Operand {
        let first = &operands[0];
        match (operator, first.ty) {
            (Operator::Library(name), _) => self.library_function(name, ty, operands)[0],
            (Operator::Length, _) => self.text(first)[1],
            (Operator::Location, _) => self.location(first),
            (Operator::Imaginary, _) => self.complex_value(first)[1],
            (Operator::Convert | Operator::Retype, Type::Double) => {
                self.word_of_double(operator, ty, first)
            }
            (Operator::Convert, Type::Complex) => self.complex_value(first)[0],
            (Operator::Convert, Type::Character) => {
                let [text, _] = self.text(first);
                self.library("character_at", &[text])
            }
            (Operator::Select, _) if self.strip.is_some() => {
                let (mask, [chosen, other]) = (
                    self.lanes_where(&operands[2]),
                    [0, 1].map(|it| self.word(&operands[it])),
                );
                self.select(mask, chosen, other)
            }
            (Operator::Select, _) => {
                let [chosen, other] = [0, 1].map(|it| self.word(&operands[it]));
                self.choose(&operands[2], chosen, other)
            }
            _ => {
                let words = Vec::from_iter(operands.iter().map(|it| self.word(it)));
                self.apply(operator, first.ty, words[0], words[words.len() - 1])
            }
        }
    }

    /// An operator on words of type `ty`. One that is unary is given its operand twice.
    pub(super) fn apply(
        &mut self,
        operator: Operator,
        ty: Type,
        a: Operand,
        b: Operand,
    ) -> Operand {
        match (operator, b) {
            _ if ty == Type::Real
                && let Some(op) = operator.arithmetic() =>
            {
                self.operate(op, a, b)
            }
            (Operator::Divide | Operator::Remainder, _) => self.divide(operator, a, b),
            (Operator::Multiply, _) => self.multiply(a, b),
            _ if let Some(op) = operator.on_integers() => self.integer(op, a, b),
            (Operator::Power, Operand::Const(power)) => {
                arithmetic::power(a, power, |x, y| self.apply(Operator::Multiply, ty, x, y))
            }
            (Operator::Negate, _) => self.apply(Operator::Subtract, ty, ZERO, a),
            (Operator::Absolute, _) if ty == Type::Real => {
                self.integer(BinaryOp::And, a, Operand::Const(i64::MAX))
            }
            (Operator::Absolute, _) => self.with_sign(ty, a, a),
            (Operator::Sign, _) => {
                let magnitude = self.apply(Operator::Absolute, ty, a, a);
                self.with_sign(ty, magnitude, b)
            }
            (Operator::Least, _) => self.if_less(ty, [a, b], [a, b]),
            (Operator::Greatest, _) => self.if_less(ty, [a, b], [b, a]),
            (Operator::SquareRoot, _) => self.square_root(a),
            (Operator::Exponential, _) => self.exponential(a),
            (Operator::Not, _) => self.integer(BinaryOp::Xor, a, Operand::Const(-1)),
            (Operator::Equivalent, _) => {
                let unlike = self.integer(BinaryOp::Xor, a, b);
                self.apply(Operator::Not, ty, unlike, unlike)
            }
            (Operator::ShiftLeft(count), _) => self.shift_left(a, count),
            (Operator::ShiftRight(count), _) => self.shift_right(a, count),
            (Operator::Population, _) => self.population(a),
            (Operator::Convert, _) if ty == Type::Real => self.fix(a),
            (Operator::Convert, _) => self.float_of(a),
            (Operator::Retype, _) => a,
            _ => unreachable!("{operator:?} does not take words"),
        }
    }

    /// `value`, negated where `sign` is negative.
    pub(super) fn with_sign(&mut self, ty: Type, value: Operand, sign: Operand) -> Operand {
        let negated = self.apply(Operator::Negate, ty, value, value);
        self.if_less(ty, [sign, ZERO], [negated, value])
    }

    /// The first choice where the first side is the less, and otherwise the second.
    pub(super) fn if_less(
        &mut self,
        ty: Type,
        [left, right]: [Operand; 2],
        [chosen, other]: [Operand; 2],
    ) -> Operand {
        if [left, right, chosen, other]
            .into_iter()
            .any(|it| self.is_vector(it))
        {
            let mask = self.compare_lanes(Condition::Less, ty, left, right);
            return self.select(mask, chosen, other);
        }
        let (test, result) = (
            self.comparison(Condition::Less, ty, left, right),
            self.ir.copy(WORD, other),
        );
        self.ir.when(test, |ir| ir.assign(result, chosen));
        result.into()
    }

    fn divide(&mut self, operator: Operator, left: Operand, right: Operand) -> Operand {
        let (op, routine) = match operator {
            Operator::Divide => (BinaryOp::Divide, "divide"),
            _ => (BinaryOp::Remainder, "remainder"),
        };
        let is_shift = matches!(right, Operand::Const(divisor @ 1..) if divisor.count_ones() == 1);
        let right = if matches!(right, Operand::Const(1..)) {
            right
        } else {
            self.harmless(right, Type::Integer)
        };
        self.lane_by_lane(&[left, right], |this, words| {
            this.check(
                (Condition::NotEqual, WORD, words[1], ZERO),
                Cause::DivisionByZero,
            );
            match is_shift {
                true => this.ir.binary(op, WORD, words[0], words[1]),
                false => this.library(routine, words),
            }
        })
    }

    pub(super) fn complex_value(&mut self, value: &'p Expr) -> [Operand; 2] {
        let value = self.unwrapped(value);
        let (operator, operands) = match &value.kind {
            Kind::Load(reference) => {
                let place = self.place(reference);
                return self.read_pair(place);
            }
            Kind::Call(call) => return self.call(call, value.ty),
            Kind::Apply(Operator::Library(name), operands) => {
                return self.library_function(name, value.ty, operands);
            }
            Kind::Apply(Operator::Complex, parts) => {
                return [0, 1].map(|part| self.word(&parts[part]));
            }
            Kind::Apply(operator, operands) => (*operator, operands),
            _ => unreachable!("this is not complex"),
        };
        let first = self.complex_value(&operands[0]);
        match (
            operator.arithmetic(),
            operands.get(1).and_then(Expr::as_word),
        ) {
            (Some(op), _) => {
                let second = self.complex_value(&operands[1]);
                self.complex(op, first, second)
            }
            (_, Some(power)) => arithmetic::power(first, power, |x, y| {
                self.complex(Arithmetic::Multiply, x, y)
            }),
            _ => first.map(|part| self.apply(operator, Type::Real, part, part)),
        }
    }

    fn truth(&mut self, condition: &'p Expr) -> Operand {
        let [yes, no] = [TRUE, FALSE].map(Operand::Const);
        if self.strip.is_none() {
            return self.choose(condition, yes, no);
        }
        let mask = self.lanes_where(condition);
        self.select(mask, yes, no)
    }

    fn choose(&mut self, condition: &'p Expr, chosen: Operand, other: Operand) -> Operand {
        let (result, after) = (self.ir.copy(WORD, other), self.ir.block());
        self.jump_if(condition, false, after);
        self.ir.assign(result, chosen);
        self.ir.enter(after);
        result.into()
    }

    /// Goes to `target` if a condition is `wanted`. Evaluation stops as soon as that is known.
    pub(super) fn jump_if(&mut self, condition: &'p Expr, wanted: bool, target: BlockId) {
        let condition = self.unwrapped(condition);
        let (relation, ty, left, right) = match &condition.kind {
            Kind::Apply(Operator::Not, operands) => {
                return self.jump_if(&operands[0], !wanted, target);
            }
            Kind::Apply(operator @ (Operator::And | Operator::Or), sides) => {
                let (decisive, after) = (*operator == Operator::Or, self.ir.block());
                self.jump_if(
                    &sides[0],
                    decisive,
                    if decisive == wanted { target } else { after },
                );
                self.jump_if(&sides[1], wanted, target);
                return self.ir.enter(after);
            }
            Kind::Apply(Operator::Compare(relation), sides) => {
                let [left, right] = self.sides(&sides[0], &sides[1]);
                self.comparison(*relation, sides[0].ty, left, right)
            }
            _ => (Condition::Less, WORD, self.word(condition), ZERO),
        };
        let stays = if wanted { relation.negated() } else { relation };
        self.ir.unless((stays, ty, left, right), target);
    }

    /// Two words that compare as two values do.
    fn sides(&mut self, left: &'p Expr, right: &'p Expr) -> [Operand; 2] {
        match left.ty {
            Type::Character => {
                let texts = [left, right].map(|it| self.text(it));
                [self.library("compare_texts", texts.as_flattened()), ZERO]
            }
            Type::Double => {
                let sides = [left, right].map(|it| self.double_value(it));
                [self.compare_doubles(sides), ZERO]
            }
            Type::Complex => {
                let [left, right] = [left, right].map(|it| self.complex_value(it));
                let [real, imaginary] =
                    [0, 1].map(|part| self.integer(BinaryOp::Xor, left[part], right[part]));
                [self.integer(BinaryOp::Or, real, imaginary), ZERO]
            }
            _ => [left, right].map(|it| self.word(it)),
        }
    }

    fn comparison(&mut self, relation: Condition, ty: Type, left: Operand, right: Operand) -> Test {
        match ty == Type::Real {
            true => self.ir.float_test(relation, left, right),
            false => (relation, WORD, left, right),
        }
    }

    /// The lanes in which a condition holds. Its second half is a fault only where the first allows.
    pub(super) fn lanes_where(&mut self, condition: &'p Expr) -> Mask {
        let condition = self.unwrapped(condition);
        let is_known = self
            .strip
            .as_ref()
            .is_some_and(|strip| strip.invariant(condition).is_some());
        match &condition.kind {
            Kind::Apply(Operator::Not, operands) if !is_known => {
                let mask = self.lanes_where(&operands[0]);
                self.inverse(mask)
            }
            Kind::Apply(operator @ (Operator::And | Operator::Or), sides) if !is_known => {
                let (first, outer) = (self.lanes_where(&sides[0]), self.mask);
                let undecided = if *operator == Operator::And {
                    first
                } else {
                    self.inverse(first)
                };
                self.mask = Some(self.within(outer, undecided));
                let second = self.lanes_where(&sides[1]);
                self.mask = outer;
                self.combine(
                    if *operator == Operator::And {
                        BinaryOp::And
                    } else {
                        BinaryOp::Or
                    },
                    first,
                    second,
                )
            }
            Kind::Apply(Operator::Compare(relation), sides) if !is_known => {
                let [left, right] = self.sides(&sides[0], &sides[1]);
                self.compare_lanes(*relation, sides[0].ty, left, right)
            }
            _ => {
                let word = self.word(condition);
                self.compare_lanes(Condition::Less, Type::Integer, word, ZERO)
            }
        }
    }
}

//! Comparisons, each of which ends in a skip.

use super::{A, B, Bounds, C, Input, Selector};
use crate::ir::{BinaryOp, Check, Condition, Op, Operand};
use crate::nova::code::Function::{Add, Com, Mov, Sub};
use crate::nova::code::Skip::{Sez, Snc, Szc, Szr};
use crate::nova::code::{Alc, Instruction};
use crate::nova::pattern::{Constraint, Effect, OperandKind, Pattern, Value};

/// What a test asks about one word.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Question {
    IsZero,
    IsNegative,
}

impl Selector<'_> {
    /// Adds an operation that ends in a skip. Returns true if it skips when the condition holds,
    /// and false if it skips when the condition fails.
    pub(super) fn skip_on(
        &mut self,
        condition: Condition,
        is_signed: bool,
        left: Input,
        right: Input,
    ) -> bool {
        if self.as_number(left.value).is_some() && self.as_number(right.value).is_none() {
            return self.skip_on(condition.swapped(), is_signed, right, left);
        }
        let largest = if is_signed { i16::MAX } else { -1 };
        match (condition, self.as_number(right.value)) {
            (Condition::Equal, _) => self.skip_if_equal(left, right.value),
            (Condition::Less, _) => self.skip_if_less(is_signed, left, right),
            (Condition::LessOrEqual, Some(number)) if number != largest => {
                let next = self.input(Operand::Const(number.wrapping_add(1).into()));
                self.skip_if_less(is_signed, left, next);
            }
            (Condition::LessOrEqual, _) => {
                self.skip_if_less(is_signed, right, left);
                return false;
            }
            _ => return !self.skip_on(condition.negated(), is_signed, left, right),
        }
        true
    }

    /// A comparison that skips a `HALT` if it holds.
    pub(super) fn check(&mut self, check: Check) {
        let (left, right) = (self.input(check.left), self.input(check.right));
        let skips_if_true = self.skip_on(check.condition, check.ty.is_signed(), left, right);
        let operation = self
            .operations
            .last_mut()
            .expect("a comparison adds an operation");
        for Pattern { code, .. } in &mut operation.patterns {
            if let Some(test) = code.last_mut().filter(|_| !skips_if_true) {
                *test = test.inverted().expect("a comparison ends in a skip");
            }
            code.push(Instruction::Halt(check.trap));
        }
    }

    /// Whether the current comparison is the block's branch, and not a check within it.
    fn ends_block(&self) -> bool {
        self.position == self.function.blocks[self.block].instructions.len()
    }

    fn test(&mut self, value: Value, test: Alc) {
        self.perform(None, [Pattern::new([Constraint::read(value)], [test])]);
    }

    fn skip_if_equal(&mut self, left: Input, right: Value) {
        match self.as_number(right) {
            Some(0) => self.skip_if_zero(left.value),
            Some(-1) => self.test(left.value, Com.of(A, A).test(Szr)),
            Some(1) if left.bounds.low >= 0 && left.bounds.high <= 2 => {
                self.test(left.value, Mov.of(A, A).r().test(Snc));
            }
            _ => {
                let constraints = [Constraint::read(left.value), Constraint::read(right)];
                self.perform(None, [Pattern::new(constraints, [Sub.of(B, A).test(Szr)])]);
            }
        }
    }

    fn skip_if_zero(&mut self, value: Value) {
        match self.masked_just_now(value) {
            Some((word, 1)) => self.test(word, Mov.of(A, A).r().test(Szc)),
            Some((word, 0x4000)) => self.test(word, Add.of(A, A).l().test(Szc)),
            Some((word, 0x8000)) => self.test(word, Mov.of(A, A).l().test(Szc)),
            _ if self.fold_into_last_operation(value, Question::IsZero) => {}
            _ => self.test(value, Mov.of(A, A).test(Szr)),
        }
    }

    /// The word and the constant that the last instruction anded to make `value`, if only the
    /// branch needs that.
    fn masked_just_now(&mut self, value: Value) -> Option<(Value, u16)> {
        let last = self.function.blocks[self.block].instructions.last()?;
        let Op::Binary {
            op: BinaryOp::And,
            to,
            left,
            right: Operand::Const(mask),
        } = last.op
        else {
            return None;
        };
        (to == value && self.ends_block() && self.dies_here(value)).then(|| {
            self.position -= 1;
            let word = self.value(left);
            self.position += 1;
            (word, mask as u16)
        })
    }

    fn dies_here(&self, value: Value) -> bool {
        self.is_register(value) && !self.kills.liveness.is_live_out(self.block, value)
    }

    /// Lets the instruction that computes `value` test it too.
    fn fold_into_last_operation(&mut self, value: Value, question: Question) -> bool {
        if !self.ends_block() {
            return false;
        }
        let is_needed = !self.dies_here(value);
        let Some(operation) = self
            .operations
            .last_mut()
            .filter(|operation| operation.result == Some(value))
        else {
            return false;
        };
        let folded = operation
            .patterns
            .iter()
            .filter_map(|pattern| fold(pattern.clone(), question, is_needed));
        let folded: Vec<Pattern> = folded.collect();
        if folded.is_empty() {
            return false;
        }
        (operation.patterns, operation.effect) = (folded, Effect::Anything);
        true
    }

    fn skip_if_less(&mut self, is_signed: bool, left: Input, right: Input) {
        let same_signs = left.bounds.sign().is_some() && left.bounds.sign() == right.bounds.sign();
        let is_signed = is_signed && !same_signs;
        match (self.as_number(right.value), is_signed) {
            (Some(0), true) if self.fold_into_last_operation(left.value, Question::IsNegative) => {}
            (Some(0), true) | (Some(i16::MIN), false) => {
                let skip = if is_signed { Snc } else { Szc };
                self.test(left.value, Mov.of(A, A).l().test(skip));
            }
            // Doubling a word that is not positive clears the carry or gives zero.
            (Some(1), true) => self.test(left.value, Add.of(A, A).o().test(Sez)),
            (Some(1), false) => self.skip_if_zero(left.value),
            (Some(2), false) => self.test(left.value, Mov.of(A, A).z().r().test(Szr)),
            (_, false) => self.compare(left.value, right.value, Sub.of(B, A).z().test(Szc)),
            _ if difference_fits(left.bounds, right.bounds) => {
                self.compare(left.value, right.value, Sub.of(B, A).l().test(Snc));
            }
            _ => self.skip_if_less_exactly(left, right),
        }
    }

    fn compare(&mut self, left: Value, right: Value, test: Alc) {
        self.perform(
            None,
            [Pattern::new(
                [Constraint::read(left), Constraint::read(right)],
                [test],
            )],
        );
    }

    /// A signed comparison whose difference may overflow. The unsigned answer, which a subtraction
    /// leaves in carry, is wrong exactly when the signs differ. So either carry starts as the
    /// difference of the signs, or both signs are inverted.
    fn skip_if_less_exactly(&mut self, left: Input, right: Input) {
        let subtract = Sub.of(B, A).test(Szc);
        let with_scratch = [
            Constraint::read(left.value),
            Constraint::read(right.value),
            Constraint::scratch(),
        ];
        let signs_from = |unknown, is_other_negative| {
            if is_other_negative { Com } else { Mov }.of(unknown, C).l()
        };
        let mut patterns = vec![match (left.bounds.sign(), right.bounds.sign()) {
            (_, Some(sign)) => Pattern::new(with_scratch, [signs_from(A, sign), subtract]),
            (Some(sign), _) => Pattern::new(with_scratch, [signs_from(B, sign), subtract]),
            _ => Pattern::new(
                with_scratch,
                [
                    signs_from(A, false),
                    Mov.of(B, B).l().test(Szc),
                    Mov.of(C, C).c(),
                    subtract,
                ],
            ),
        }];
        patterns.push(
            match self.as_constant(right.value).zip(right.bounds.sign()) {
                Some((word, sign)) if Instruction::constant(B, word).place().is_some() => {
                    let signs = Instruction::from(signs_from(A, sign)).assigned([A, B, B, B]);
                    let code = [signs, Instruction::constant(B, word), subtract.into()];
                    Pattern::new([Constraint::read(left.value), Constraint::scratch()], code)
                }
                _ => {
                    let code = [Add.of(A, A).o().r(), Add.of(B, B).o().r(), subtract.z()];
                    Pattern::new(
                        [
                            Constraint::clobber(left.value),
                            Constraint::clobber(right.value),
                        ],
                        code,
                    )
                }
            },
        );
        self.perform(None, patterns);
    }
}

fn difference_fits(left: Bounds, right: Bounds) -> bool {
    left.low - right.high >= Bounds::ANY.low && left.high - right.low <= Bounds::ANY.high
}

/// The pattern with a skip on the answer to `question` about its result, if it has room for one.
fn fold(mut pattern: Pattern, question: Question, is_needed: bool) -> Option<Pattern> {
    if let [Instruction::Count { up, place, .. }, ..] = pattern.code[..] {
        pattern.code = vec![Instruction::Count {
            up,
            place,
            may_skip: true,
        }];
        return (question == Question::IsZero).then_some(pattern);
    }
    let (Instruction::Alc(last), earlier) = pattern.code.split_last_mut()? else {
        return None;
    };
    let constraint = &mut pattern.constraints[last.destination];
    if constraint.kind != OperandKind::Def
        || earlier.iter().any(|instruction| instruction.may_skip())
    {
        return None;
    }
    let skip = match question {
        Question::IsZero => Szr,
        Question::IsNegative if is_needed || last.shift.is_some() => return None,
        Question::IsNegative => {
            *last = last.l();
            Snc
        }
    };
    if is_needed || !earlier.is_empty() {
        *last = last.skip(skip);
    } else if constraint.input.is_some() {
        (*last, constraint.kind) = (last.test(skip), OperandKind::Use);
    } else {
        (*last, last.destination) = (last.test(skip), last.source);
        pattern.constraints.pop();
    }
    Some(pattern)
}

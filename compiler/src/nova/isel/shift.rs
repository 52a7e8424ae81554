//! Shifts. An instruction shifts one place, or two if it also adds, or swaps the bytes.

use std::iter::repeat_n;

use super::arithmetic::chain;
use super::{A, B, Bounds, Input, Selector};
use crate::ir::{BinaryOp, Op, Operand};
use crate::nova::code::Function::{Adc, Add, And, Mov, Sub};
use crate::nova::code::Skip::{Skp, Szc};
use crate::nova::code::{ACCUMULATORS, Alc, Instruction};
use crate::nova::pattern::{Constraint, Pattern, Value};
use crate::nova::runtime::Libcall;

/// Shifts operand B left, which must lose no ones by it.
fn left_without_loss(places: u32) -> impl Iterator<Item = Alc> + Clone {
    let doubles = repeat_n(Add.of(B, B).z().l(), places as usize / 2);
    repeat_n(Mov.of(B, B).z().l(), places as usize % 2).chain(doubles)
}

fn right(places: u32) -> impl Iterator<Item = Alc> {
    repeat_n(Mov.of(B, B).z().r(), places as usize)
}

/// Leaves in the result what `code`, which works on operand B alone, makes of `from`.
fn starting_from(from: Value, code: impl IntoIterator<Item = Alc>) -> Pattern {
    let mut code: Vec<Alc> = code.into_iter().collect();
    if code[0].function == Mov {
        code[0].source = A;
        return chain(from, code);
    }
    let in_place = code
        .into_iter()
        .map(|alc| Instruction::from(alc).assigned([A; ACCUMULATORS]));
    Pattern::new([Constraint::update(from)], in_place)
}

impl Selector<'_> {
    pub(super) fn shift_left(&mut self, to: Value, from: Input, count: Value) {
        match self.as_number(count) {
            Some(places) => self.shift_left_by(to, from, places as u32 % 16),
            None => self.shift_by_libcall(Libcall::ShiftLeft, to, from.value, count),
        }
    }

    pub(super) fn shift_right(&mut self, is_signed: bool, to: Value, from: Input, count: Value) {
        let Some(places) = self.as_number(count).map(|places| places as u32 % 16) else {
            let libcall = if is_signed {
                Libcall::ShiftRightSigned
            } else {
                Libcall::ShiftRight
            };
            return self.shift_by_libcall(libcall, to, from.value, count);
        };
        match self
            .mask_that_follows(to)
            .filter(|mask| mask.leading_zeros() >= places)
        {
            Some(..=0xff) if places >= 4 => {
                self.compute(to, [starting_from(from.value, byte_at(places))]);
            }
            Some(_) => self.shift_right_by(false, to, from, places),
            None => self.shift_right_by(is_signed, to, from, places),
        }
    }

    /// The constant with which the next instruction masks `value`, if nothing else reads that.
    fn mask_that_follows(&self, value: Value) -> Option<u16> {
        let next = self.position + 1;
        match self.function.blocks[self.block].instructions.get(next)?.op {
            Op::Binary {
                op: BinaryOp::And,
                to,
                left,
                right: Operand::Const(mask),
            } if left == value.into()
                && (to == value || self.kills.at(self.block, next).contains(&value)) =>
            {
                Some(mask as u16)
            }
            _ => None,
        }
    }

    fn shift_by_libcall(&mut self, libcall: Libcall, to: Value, from: Value, count: Value) {
        self.compute(
            to,
            [libcall.pattern([
                Constraint::update(from),
                Constraint::clobber(count),
                Constraint::scratch(),
            ])],
        );
    }

    /// The patterns in which `first` ands `mask`, as operand A, into `from`, and `rest` follows.
    fn masked(
        &mut self,
        from: Value,
        mask: u16,
        first: Alc,
        rest: impl Iterator<Item = Alc>,
    ) -> Vec<Pattern> {
        let mask = self.number(mask as i16);
        let code: Vec<Alc> = [first].into_iter().chain(rest).collect();
        let pattern = |kept, replaced| {
            Pattern::new(
                [Constraint::read(kept), Constraint::update(replaced)],
                code.clone(),
            )
        };
        vec![pattern(mask, from), pattern(from, mask)]
    }

    pub(super) fn shift_left_by(&mut self, to: Value, from: Input, places: u32) {
        let (Input { value, bounds }, kept) = (from, u16::MAX >> places);
        let swap = [Mov.of(B, B).s()].into_iter();
        let singly = repeat_n(Mov.of(B, B).z().l(), places as usize);
        let patterns = match places {
            0 => return self.copy(to, value),
            15 => vec![starting_from(
                value,
                [Mov.of(B, B).r(), Sub.of(B, B).c().r()],
            )],
            6..8 if bounds.fits_times(256) => {
                vec![starting_from(value, swap.chain(right(8 - places)))]
            }
            8.. if bounds.fits_times(1 << places) => vec![starting_from(
                value,
                swap.chain(left_without_loss(places - 8)),
            )],
            8.. => self.masked(value, kept, And.of(A, B).s(), left_without_loss(places - 8)),
            _ if bounds.fits_times(1 << places) => {
                vec![starting_from(value, left_without_loss(places))]
            }
            5.. => self.masked(
                value,
                kept,
                And.of(A, B).z().l(),
                left_without_loss(places - 1),
            ),
            _ => vec![starting_from(value, singly)],
        };
        self.compute(to, patterns);
    }

    pub(super) fn shift_right_by(&mut self, is_signed: bool, to: Value, from: Input, places: u32) {
        let Input { value, bounds } = from;
        let patterns = match places {
            0 => return self.copy(to, value),
            _ if is_signed && bounds.low < 0 => return self.shift_right_signed(to, value, places),
            15 => vec![starting_from(
                value,
                [Mov.of(B, B).l(), Sub.of(B, B).c().l()],
            )],
            8.. => self.masked(value, 0xff00, And.of(A, B).s(), right(places - 8)),
            _ => vec![starting_from(value, right(places))],
        };
        self.compute(to, patterns);
    }

    fn shift_right_signed(&mut self, to: Value, from: Value, places: u32) {
        let if_negative = Mov.of(A, A).l().test(Szc);
        let halve = [Mov.of(A, B).l(), Mov.of(A, B).r()];
        match places {
            1 => {
                let apart =
                    Pattern::new([Constraint::read(from), Constraint::early_result()], halve);
                let by_cases = chain(
                    from,
                    [
                        if_negative,
                        Mov.of(A, B).o().r().skip(Skp),
                        Mov.of(A, B).z().r(),
                    ],
                );
                self.compute(to, [apart, by_cases]);
            }
            2 => {
                let again = [Mov.of(B, A).l(), Mov.of(B, A).r()];
                let code = halve.into_iter().chain(again);
                self.compute(
                    to,
                    [Pattern::new(
                        [Constraint::update(from), Constraint::scratch()],
                        code,
                    )],
                );
            }
            15 => self.compute(
                to,
                [chain(
                    from,
                    [if_negative, Adc.of(B, B).skip(Skp), Sub.of(B, B)],
                )],
            ),
            // Adding half the range makes the number unsigned.
            _ => {
                let value = self.temporary();
                let raised = Input {
                    value,
                    bounds: Bounds::ANY,
                };
                self.compute(
                    value,
                    [Pattern::new(
                        [Constraint::update(from)],
                        [Add.of(A, A).o().r()],
                    )],
                );
                self.shift_right_by(false, value, raised, places);
                let excess = self.number(i16::MIN >> places);
                self.add(to, raised, excess);
            }
        }
    }
}

/// Brings the bits of operand B from `places` up into its low byte, and leaves rubbish above them.
fn byte_at(places: u32) -> Vec<Alc> {
    match places {
        ..8 => left_without_loss(7 - places)
            .chain([Add.of(B, B).s()])
            .collect(),
        8..13 => [Mov.of(B, B).s()]
            .into_iter()
            .chain(right(places - 8))
            .collect(),
        _ => vec![Mov.of(B, B).l(); 17 - places as usize],
    }
}

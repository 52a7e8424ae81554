//! Loads, stores and addresses.

use super::arithmetic::count;
use super::{A, B, Bounds, Input, Selector};
use crate::ir::{Address, Base, BinaryOp, Inst, Op, Operand, Reg};
use crate::nova::code::{Ac, Instruction, Place, Word};
use crate::nova::pattern::{Constraint, OperandKind, Pattern, Value};
use crate::nova::remat::{FixedWord, Source, fixed_part};

/// A temporary that holds `index + base`.
pub(super) struct Sum {
    pub index: Value,
    base: Word,
    value: Value,
}

/// An addressing mode.
#[derive(Clone, Copy)]
enum Access {
    Fixed(Word),
    /// At a displacement from a value.
    Based(Value, Word),
}

fn is_displacement(words: i16) -> bool {
    i8::try_from(words).is_ok()
}

impl Selector<'_> {
    fn access(&mut self, address: Address) -> Access {
        let base = fixed_part(address);
        let Some(index) = address.index.map(|index| self.value(index)) else {
            return Access::Fixed(base);
        };
        if let Some(word) = self.as_constant(index).and_then(|word| base.sum(word)) {
            return Access::Fixed(word);
        }
        if self.context.near_tables.is_displacement(base) {
            return Access::Based(index, base);
        }
        let is_near = |sum: &&Sum| {
            (sum.index, sum.base.label) == (index, base.label)
                && is_displacement(base.offset.wrapping_sub(sum.base.offset))
        };
        if let Some(sum) = self.sums.iter().find(is_near) {
            return Access::Based(
                sum.value,
                Word::number(base.offset.wrapping_sub(sum.base.offset)),
            );
        }
        // Counting from the start of a table lets all of its fields share one constant.
        let displacement = if is_displacement(base.offset) {
            base.offset
        } else {
            0
        };
        let base = base.plus(displacement.wrapping_neg());
        let (value, constant) = (self.temporary(), self.constant(base));
        self.compute(value, self.additions(index, constant));
        self.sums.push(Sum { index, base, value });
        Access::Based(value, Word::number(displacement))
    }

    /// The patterns that apply `code` to the word at `access`, with an accumulator if it needs one.
    fn accesses(
        &self,
        access: Access,
        constraint: Option<Constraint>,
        code: impl Fn(Ac, Place) -> Vec<Instruction>,
    ) -> Vec<Pattern> {
        let alone = |place| Pattern::new(Vec::from_iter(constraint), code(A, place));
        match access {
            Access::Fixed(address) => vec![alone(Place::At(address))],
            Access::Based(base, displacement) => {
                let constraints: Vec<Constraint> = [Constraint::base(base)]
                    .into_iter()
                    .chain(constraint)
                    .collect();
                let mut patterns = vec![Pattern::new(
                    constraints,
                    code(B, Place::Indexed(A, displacement)),
                )];
                if let (Place::At(pointer), Some(0)) =
                    (self.origins[base].place(base), displacement.as_number())
                {
                    patterns.push(alone(Place::Through(pointer)).finding_in_memory(base));
                }
                patterns
            }
        }
    }

    pub(super) fn address_of(&mut self, to: Value, address: Address) {
        let base = self.constant(fixed_part(address));
        match address.index {
            Some(index) => {
                let value = self.value(index);
                self.add(
                    to,
                    Input {
                        value,
                        bounds: Bounds::ANY,
                    },
                    base,
                );
            }
            None => self.copy(to, base),
        }
    }

    pub(super) fn load(&mut self, to: Value, address: Address, fixed: Option<FixedWord>) {
        if let Some(word) = fixed {
            let word = self.fixed_word(word);
            return self.copy(to, word);
        }
        let access = self.access(address);
        self.compute(
            to,
            self.accesses(access, Some(Constraint::result()), |ac, place| {
                vec![Instruction::Lda(ac, place)]
            }),
        );
    }

    pub(super) fn store(&mut self, from: Operand, address: Address, fixed: Option<FixedWord>) {
        let (from, access) = (self.value(from), self.access(address));
        let patterns = self.accesses(access, Some(Constraint::read(from)), |ac, place| {
            vec![Instruction::Sta(ac, place)]
        });
        let stores = fixed.map(|word| self.fixed_word(word));
        self.perform(None, patterns).stores = stores;
    }

    /// Selects an addition of 1 or -1 together with the store that puts it back, so that `ISZ` or
    /// `DSZ` can do both. Returns whether that is what comes next.
    pub(super) fn count_in_memory(&mut self) -> bool {
        let instructions = &self.function.blocks[self.block].instructions;
        let (before, from_here) = instructions.split_at(self.position);
        let [addition, store, ..] = from_here else {
            return false;
        };
        let (
            Op::Binary {
                op: BinaryOp::Add,
                to,
                left: Operand::Reg(old),
                right: Operand::Const(step),
            },
            Op::Store { from, address, .. },
        ) = (addition.op.clone(), store.op.clone())
        else {
            return false;
        };
        let step = step as i16;
        if from != to.into() || step.unsigned_abs() != 1 || address.index == Some(to) {
            return false;
        }
        let bounds = if step == 1 && has_indexed_from_zero(before, old) {
            Bounds {
                low: 0,
                ..Bounds::ANY
            }
        } else {
            self.input(old.into()).bounds
        };
        let is_needed = !self.kills.at(self.block, self.position + 1).contains(&to);
        let was_just_loaded = before
            .last()
            .is_some_and(|inst| is_load(&inst.op, old, address));
        match FixedWord::touched_by(&store.op) {
            Some(word)
                if self.source(old) == Some(Source::Memory(word))
                    && (!is_needed || self.remat.replaces(to)) =>
            {
                let (old, counter) = (self.value(old), self.fixed_word(word));
                let place = Place::At(word.address());
                let step_value = self.number(step);
                let mut patterns = self.additions(old, step_value);
                for pattern in &mut patterns {
                    let result = pattern
                        .constraints
                        .iter()
                        .position(|constraint| constraint.kind == OperandKind::Def);
                    pattern
                        .code
                        .extend(result.map(|ac| Instruction::Sta(ac, place)));
                }
                patterns.push(Pattern::new([], count(place, step, bounds)));
                self.perform(Some(counter), patterns);
                self.position += 1;
            }
            None if was_just_loaded && !is_needed && self.dies_at_addition(old, to) => {
                self.position += 1;
                let access = self.access(address);
                self.perform(
                    None,
                    self.accesses(access, None, |_, place| count(place, step, bounds)),
                );
            }
            _ => return false,
        }
        self.note_effect(&store.op);
        true
    }

    fn dies_at_addition(&self, old: Reg, sum: Reg) -> bool {
        old == sum || self.kills.at(self.block, self.position).contains(&old)
    }
}

/// Whether `op` leaves `reg` equal to the word at `wanted`.
fn is_load(op: &Op, reg: Reg, wanted: Address) -> bool {
    matches!(*op, Op::Load { to, address, .. } if to == reg && address == wanted && address.index != Some(to))
}

/// Whether `code` has used `reg`, as it now is, to pick an element from the start of a table. It
/// cannot then be -1, or the program was already out of bounds.
fn has_indexed_from_zero(code: &[Inst], reg: Reg) -> bool {
    let unchanged = code
        .iter()
        .rev()
        .take(12)
        .take_while(|inst| !inst.op.definitions().contains(&reg))
        .count();
    let mut multiples = vec![reg];
    for Inst { op, .. } in &code[code.len() - unchanged..] {
        match (op, op.address()) {
            (Op::AddressOf { .. }, _) => {}
            (
                _,
                Some(Address {
                    base: Base::Global(_),
                    index: Some(index),
                    offset: 0,
                }),
            ) if multiples.contains(&index) => return true,
            _ => {}
        }
        multiples.retain(|multiple| !op.definitions().contains(multiple));
        if let Op::Binary {
            op: BinaryOp::ShiftLeft,
            to,
            left,
            right: Operand::Const(_),
        } = *op
            && left == reg.into()
        {
            multiples.push(to);
        }
    }
    false
}

//! Where a variable or an element is, and the checks of its subscripts.

use super::{Lowerer, Part, WORD, ZERO};
use crate::fortran::storage::WORD_BYTES;
use crate::fortran::tree::{Bounds, Expr, Kind, Operator, Reference, Role, VariableId};
use crate::ir::{
    Address, Base, BinaryOp, Cause, Condition, Op, Operand, Reg, Region, Slot, SlotId, Ty,
};
use crate::source::Span;

/// The place of a number. A double or a complex one has two words.
#[derive(Clone, Copy)]
pub enum Place {
    Variable(VariableId),
    Register(Reg),
    Memory(Address),
}

impl<'p> Lowerer<'_, 'p> {
    pub(super) fn register(&mut self, mut variable: VariableId, part: Part) -> Reg {
        if self.unit.variables[variable].role == Role::Result {
            variable = self.unit.entries[0].result.unwrap_or(variable);
        }
        let ty = if part == Part::Pointer {
            self.index_type()
        } else {
            WORD
        };
        *(self.registers.entry((variable, part))).or_insert_with(|| self.ir.register(ty))
    }

    /// The place of a scalar, or of an array's first element.
    pub(super) fn whole(&mut self, id: VariableId) -> Place {
        let variable = &self.unit.variables[id];
        match (
            self.linkage.checked.storage.homes[self.id][id],
            variable.role,
        ) {
            (Some((area, offset)), _) => {
                let start = Address::of(Base::Global(self.linkage.area(area)));
                Place::Memory(start.plus((offset / WORD_BYTES) as i32))
            }
            (_, Role::Dummy) if !self.copied.contains(&id) => {
                Place::Memory(Address::held_in(self.register(id, Part::Pointer)))
            }
            (_, Role::Result)
                if self.unit.entries.iter().any(|it| {
                    it.result
                        .is_some_and(|it| self.unit.variables[it].is_located)
                }) =>
            {
                Place::Memory(self.home(self.unit.entries[0].result.unwrap_or(id)))
            }
            _ => Place::Variable(id),
        }
    }

    pub(super) fn place(&mut self, reference: &'p Reference) -> Place {
        if let Some(&place) = self.places.get(&std::ptr::from_ref(reference)) {
            return place;
        }
        let (index, ty) = (
            self.index_type(),
            self.unit.variables[reference.variable].ty,
        );
        let words = Operand::Const(ty.words());
        let offset = self.element(reference, index);
        let offset = self.scalar(BinaryOp::Multiply, index, offset, words);
        self.offset_into(reference.variable, offset)
    }

    /// So many words into a variable.
    pub(super) fn offset_into(&mut self, variable: VariableId, words: Operand) -> Place {
        match self.whole(variable) {
            Place::Memory(start) => Place::Memory(self.indexed(start, words)),
            place => place,
        }
    }

    pub(super) fn indexed(&mut self, start: Address, words: Operand) -> Address {
        match (words, start.index) {
            (Operand::Const(words), _) => start.plus(words as i32),
            (Operand::Reg(index), None) => Address {
                index: Some(index),
                ..start
            },
            (_, Some(index)) => {
                let sum = self
                    .ir
                    .binary(BinaryOp::Add, self.index_type(), index.into(), words);
                Address {
                    index: sum.reg(),
                    ..start
                }
            }
        }
    }

    /// The number of an element in the order of storage, from 0, as a `ty`.
    pub(super) fn element(&mut self, reference: &'p Reference, ty: Ty) -> Operand {
        use BinaryOp::{Add, Multiply, Subtract};
        let (mut element, mut stride) = (ZERO, Operand::Const(1));
        for (subscript, bounds) in reference
            .subscripts
            .iter()
            .zip(&self.unit.variables[reference.variable].bounds)
        {
            let value = match self.linkage.program.is_checked {
                true => {
                    let value = self.word(subscript);
                    self.check_subscript(value, bounds, reference.span);
                    if ty == WORD {
                        value
                    } else {
                        self.narrowed(value)
                    }
                }
                false => self.modular(subscript, ty),
            };
            let low = self.modular(&bounds.low, ty);
            let from_low = self.scalar(Subtract, ty, value, low);
            let term = self.scalar(Multiply, ty, from_low, stride);
            element = self.scalar(Add, ty, element, term);
            if let Some(extent) = self.extent(bounds, ty) {
                stride = self.scalar(Multiply, ty, stride, extent);
            }
        }
        element
    }

    pub(super) fn extent(&mut self, bounds: &'p Bounds, ty: Ty) -> Option<Operand> {
        let [high, low] = [bounds.high.as_ref()?, &bounds.low].map(|it| self.modular(it, ty));
        let below = self.scalar(BinaryOp::Subtract, ty, low, Operand::Const(1));
        Some(self.scalar(BinaryOp::Subtract, ty, high, below))
    }

    /// The low bits of an integer. Sums and products need no more of their operands, so an address is
    /// worked out in the address registers.
    fn modular(&mut self, value: &'p Expr, ty: Ty) -> Operand {
        match &value.kind {
            _ if ty == WORD => self.word(value),
            Kind::Apply(
                operator @ (Operator::Add | Operator::Subtract | Operator::Multiply),
                sides,
            ) if let Some(op) = operator.on_integers() => {
                let [left, right] = [0, 1].map(|side| self.modular(&sides[side], ty));
                self.scalar(op, ty, left, right)
            }
            _ => {
                let word = self.word(value);
                self.narrowed(word)
            }
        }
    }

    /// A difference is tested, since the machine compares exactly only with zero.
    fn check_subscript(&mut self, value: Operand, bounds: &'p Bounds, span: Span) {
        let was_in_check = std::mem::replace(&mut self.ir.is_in_check, true);
        let low = self.word(&bounds.low);
        let high = bounds.high.as_ref().map(|high| self.word(high));
        for (larger, smaller) in [(value, low)]
            .into_iter()
            .chain(high.map(|high| (high, value)))
        {
            let margin = self.scalar(BinaryOp::Subtract, WORD, larger, smaller);
            self.check(
                (Condition::GreaterOrEqual, WORD, margin, ZERO),
                Cause::Subscript(span),
            );
        }
        self.ir.is_in_check = was_in_check;
    }

    /// Word 0 or 1 of a place. A register is copied, since it may change before the value is used.
    pub(super) fn read(&mut self, place: Place, word: i32) -> Operand {
        let register = match place {
            Place::Memory(address) => {
                return self
                    .ir
                    .load(WORD, address.plus(word), Region::Unknown)
                    .into();
            }
            Place::Register(register) => register,
            Place::Variable(id) => {
                self.register(id, [Part::Value, Part::SecondWord][word as usize])
            }
        };
        self.ir.copy(WORD, register.into()).into()
    }

    pub(super) fn read_pair(&mut self, place: Place) -> [Operand; 2] {
        [0, 1].map(|word| self.read(place, word))
    }

    pub(super) fn write(&mut self, place: Place, word: i32, from: Operand) {
        match place {
            Place::Memory(address) => self.ir.emit(Op::Store {
                ty: WORD,
                from,
                address: address.plus(word),
                region: Region::Unknown,
            }),
            Place::Register(register) => self.ir.assign(register, from),
            Place::Variable(id) => {
                let register = self.register(id, [Part::Value, Part::SecondWord][word as usize]);
                self.changed.insert(id);
                self.ir.assign(register, from);
            }
        }
    }

    /// Copies a scalar variable from another place, or to it. Coming in does not count as a change.
    pub(super) fn transfer(&mut self, variable: VariableId, other: Place, is_inwards: bool) {
        let (own, was_changed) = (self.whole(variable), self.changed.contains(&variable));
        let (to, from) = if is_inwards {
            (own, other)
        } else {
            (other, own)
        };
        for word in 0..self.unit.variables[variable].ty.words() as i32 {
            let value = self.read(from, word);
            self.write(to, word, value);
        }
        if !was_changed {
            self.changed.remove(&variable);
        }
    }

    /// Where a variable that lives in registers is put when it is passed.
    pub(super) fn home(&mut self, variable: VariableId) -> Address {
        let slot = self.homes.get(&variable).copied();
        let slot = slot.unwrap_or_else(|| self.slot(&self.unit.variables[variable].name.text, 2));
        Address::of(Base::Slot(*self.homes.entry(variable).or_insert(slot)))
    }

    pub(super) fn slot(&mut self, name: &str, words: u32) -> SlotId {
        self.ir.function.slots.push(Slot {
            name: name.to_owned(),
            words,
            fields: Vec::new(),
            is_value: false,
        })
    }

    /// Memory that is needed only until the statement ends.
    pub(super) fn temporary(&mut self, words: u32) -> Address {
        if self.temporaries_taken == self.temporaries.len() {
            let slot = self.slot(&format!("temporary{}", self.temporaries_taken), 1);
            self.temporaries.push(slot);
        }
        let slot = self.temporaries[self.temporaries_taken];
        self.temporaries_taken += 1;
        let size = &mut self.ir.function.slots[slot].words;
        *size = words.max(*size);
        Address::of(Base::Slot(slot))
    }
}

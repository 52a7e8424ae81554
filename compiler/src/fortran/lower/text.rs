//! Characters. A value is the address of its first byte, and its length.

use super::place::Place;
use super::{Lowerer, Part, WORD, ZERO};
use crate::fortran::storage::WORD_BYTES;
use crate::fortran::tree::{Expr, Kind, Operator, Reference, Type};
use crate::ir::BinaryOp::{Add, Multiply, Subtract};
use crate::ir::{Address, Base, Cause, Condition, Operand};

/// The room for a part of a concatenation whose length only the caller knows.
const LONGEST_PASSED: i64 = 16_384;
const LONGEST_JOINED: i64 = 1 << 24;

impl<'p> Lowerer<'_, 'p> {
    pub(super) fn assign_text(&mut self, target: &'p Reference, value: &'p Expr) {
        let (from, to) = (self.text(value), self.text_of(target));
        self.library("copy_text", [to, from].as_flattened());
    }

    pub(super) fn text(&mut self, value: &'p Expr) -> [Operand; 2] {
        let value = self.unwrapped(value);
        match &value.kind {
            Kind::Text(text) => {
                let word = |part: &[u8]| {
                    i64::from_be_bytes(std::array::from_fn(|at| {
                        part.get(at).copied().unwrap_or(b' ')
                    }))
                };
                let words = text
                    .chunks(WORD_BYTES as usize)
                    .map(word)
                    .chain(text.is_empty().then_some(0));
                let table = self.linkage.constant(words.collect(), value.span);
                [self.bytes_at(table), Operand::Const(text.len() as i64)]
            }
            Kind::Load(reference) => self.text_of(reference),
            Kind::Call(call) => self.call(call, value.ty),
            Kind::Apply(Operator::Retype, operands) => self.text(&operands[0]),
            Kind::Apply(Operator::Character, operands) => {
                let (code, room) = (self.word(&operands[0]), self.temporary(1));
                let word = self.shift_left(code, 56);
                self.write(Place::Memory(room), 0, word);
                [self.bytes_at(room), Operand::Const(1)]
            }
            Kind::Apply(Operator::TextAt, operands) => {
                let start = match operands[0].ty {
                    Type::Character => self.text(&operands[0])[0],
                    _ => {
                        let word = self.location(&operands[0]);
                        self.shift_left(word, WORD_BYTES.ilog2())
                    }
                };
                [start, self.word(&operands[1])]
            }
            _ => self.concatenation(value),
        }
    }

    /// The address of a variable's word, or of the word of its first character.
    pub(super) fn location(&mut self, variable: &'p Expr) -> Operand {
        let reference = variable
            .as_reference()
            .expect("only a variable has an address");
        if variable.ty == Type::Character {
            let [text, _] = self.text_of(reference);
            return self.shift_right(text, WORD_BYTES.ilog2());
        }
        let Place::Memory(address) = self.place(reference) else {
            unreachable!("a variable that is located is in memory");
        };
        let address = self.ir.address_of(self.index_type(), address);
        self.widened(address)
    }

    pub(super) fn bytes_at(&mut self, address: Address) -> Operand {
        let address = self.ir.address_of(self.index_type(), address);
        let word = self.widened(address);
        self.shift_left(word, WORD_BYTES.ilog2())
    }

    /// Room for text until the statement ends.
    pub(super) fn room_for(&mut self, length: i64) -> Operand {
        let room = self.temporary((length / WORD_BYTES + 1) as u32);
        self.bytes_at(room)
    }

    fn text_of(&mut self, reference: &'p Reference) -> [Operand; 2] {
        let (id, variable) = (reference.variable, &self.unit.variables[reference.variable]);
        let start = match self.linkage.checked.storage.homes[self.id][id] {
            Some((area, offset)) => {
                let area = Address::of(Base::Global(self.linkage.area(area)));
                let area = self.bytes_at(area);
                self.scalar(Add, WORD, area, Operand::Const(offset))
            }
            None => self.register(id, Part::Text).into(),
        };
        let length = match variable.length {
            Some(length) => Operand::Const(length.into()),
            None => self.register(id, Part::Length).into(),
        };
        let element = self.element(reference, WORD);
        let offset = if element == ZERO {
            ZERO
        } else {
            self.scalar(Multiply, WORD, element, length)
        };
        let start = self.scalar(Add, WORD, start, offset);
        let Some((first, last)) = reference.substring.as_deref() else {
            return [start, length];
        };
        let (first, last) = (
            self.word(first),
            last.as_ref().map_or(length, |it| self.word(it)),
        );
        let skipped = self.scalar(Subtract, WORD, first, Operand::Const(1));
        let [kept, spare] =
            [(last, skipped), (length, last)].map(|(a, b)| self.scalar(Subtract, WORD, a, b));
        for margin in [skipped, kept, spare] {
            self.check(
                (Condition::GreaterOrEqual, WORD, margin, ZERO),
                Cause::Subscript(reference.span),
            );
        }
        [self.scalar(Add, WORD, start, skipped), kept]
    }

    /// The parts are joined apart from any variable, since the target may be among them.
    fn concatenation(&mut self, value: &'p Expr) -> [Operand; 2] {
        let (mut parts, mut pending) = (Vec::new(), vec![value]);
        while let Some(next) = pending.pop() {
            match &next.kind {
                Kind::Apply(Operator::Concatenate, sides) => pending.extend(sides.iter().rev()),
                _ => parts.push((self.longest(next), self.text(next))),
            }
        }
        let most = |(longest, [_, length]): &(i64, [Operand; 2])| match *length {
            Operand::Const(length) => length.clamp(0, LONGEST_JOINED),
            Operand::Reg(_) => *longest,
        };
        let most = parts.iter().map(most).sum::<i64>().min(LONGEST_JOINED);
        let (start, mut total) = (self.room_for(most), ZERO);
        for (_, [text, length]) in parts {
            let to = self.scalar(Add, WORD, start, total);
            total = self.scalar(Add, WORD, total, length);
            let cause = Cause::Stated(
                "a concatenation has room for only 16,384 characters from each dummy",
            );
            self.require(
                (Condition::LessOrEqual, WORD, total, Operand::Const(most)),
                cause,
            );
            self.library("copy_text", &[to, length, text, length]);
        }
        [start, total]
    }

    /// The most characters that a value of varying length is given room for.
    fn longest(&self, value: &Expr) -> i64 {
        let declared = value
            .as_reference()
            .and_then(|it| self.unit.variables[it.variable].length);
        declared.map_or(LONGEST_PASSED, i64::from)
    }
}

//! Calls. The whole program is known, so each argument is passed as its callee takes it.

use ironmate_fortran_io::request::{Item, Operation};

use super::place::Place;
use super::{Lowerer, WORD, ZERO, entry};
use crate::fortran::library::TASK_ARGUMENT_WORDS;
use crate::fortran::procedures::Body;
use crate::fortran::storage::WORD_BYTES;
use crate::fortran::tree::{
    Argument, Call, Callee, Expr, ProcedureId, Role, Type, UnitId, VariableId,
};
use crate::ir::{Address, BinaryOp, Cause, Condition, Id, Operand, Terminator};

/// An argument that has been worked out.
#[derive(Clone, Copy)]
pub enum Actual {
    /// In an address register.
    Address(Operand),
    Text([Operand; 2]),
    Value(Operand),
}

impl<'p> Lowerer<'_, 'p> {
    /// Gives a word and nothing, two words, or text.
    pub(super) fn call(&mut self, call: &'p Call, ty: Type) -> [Operand; 2] {
        if let Callee::Procedure(id) = call.callee
            && let Body::Assembly(label) = self.linkage.body(id)
            && label.ends_with('%')
        {
            let words = call
                .arguments
                .iter()
                .flat_map(|it| self.by_value(it))
                .collect();
            return [self.call_assembly(&label, words), ZERO];
        }
        let mut lent = Vec::new();
        let actuals = Vec::from_iter(call.arguments.iter().map(|it| self.actual(it, &mut lent)));
        for &variable in &lent {
            let home = self.home(variable);
            self.transfer(variable, Place::Memory(home), false);
        }
        let result = match call.callee {
            Callee::Runtime(name) => {
                let words = self.words(&actuals);
                [self.library(name, &words), ZERO]
            }
            Callee::Request(operation) => [self.request(operation, call, &actuals), ZERO],
            Callee::Task(procedure) => self.start_task(procedure, &actuals),
            Callee::Procedure(_) | Callee::Dummy(_) => self.call_procedure(call, ty, &actuals),
        };
        for variable in lent {
            let home = self.home(variable);
            self.transfer(variable, Place::Memory(home), true);
            self.changed.insert(variable);
        }
        result
    }

    /// A variable that lives in registers is added to `lent`, and has yet to be put in its home.
    fn actual(&mut self, argument: &'p Argument, lent: &mut Vec<VariableId>) -> Actual {
        let value = match argument {
            Argument::Procedure(id) => return Actual::Value(Operand::Const(id.index() as i64)),
            Argument::Value(value) => return Actual::Value(self.word(value)),
            Argument::Reference(text) if text.ty == Type::Character => {
                return Actual::Text(self.text(text));
            }
            Argument::Reference(value) => value,
        };
        let address = match value.as_reference().map(|it| self.place(it)) {
            Some(Place::Memory(address)) => address,
            Some(Place::Variable(variable)) => {
                lent.push(variable);
                self.home(variable)
            }
            _ => {
                let (words, room) = (self.value_words(value), self.temporary(2));
                (0..)
                    .zip(words)
                    .for_each(|(word, from)| self.write(Place::Memory(room), word, from));
                room
            }
        };
        Actual::Address(self.ir.address_of(self.index_type(), address))
    }

    fn by_value(&mut self, argument: &'p Argument) -> Vec<Operand> {
        match argument {
            Argument::Procedure(_) => vec![ZERO],
            Argument::Reference(value) | Argument::Value(value) => self.value_words(value),
        }
    }

    pub(super) fn value_words(&mut self, value: &'p Expr) -> Vec<Operand> {
        match value.ty {
            Type::Character => self.text(value).to_vec(),
            Type::Double => self.double_value(value).to_vec(),
            Type::Complex => self.complex_value(value).to_vec(),
            _ => vec![self.word(value)],
        }
    }

    fn words(&mut self, actuals: &[Actual]) -> Vec<Operand> {
        let words = actuals.iter().flat_map(|actual| match *actual {
            Actual::Address(address) => vec![self.widened(address)],
            Actual::Text(text) => text.to_vec(),
            Actual::Value(word) => vec![word],
        });
        words.collect()
    }

    /// The address of an argument's first word.
    pub(super) fn address_of(&mut self, actual: Actual) -> Operand {
        match actual {
            Actual::Address(address) => address,
            Actual::Text([text, _]) => {
                let word = self.shift_right(text, WORD_BYTES.ilog2());
                self.narrowed(word)
            }
            Actual::Value(_) => {
                let room = self.temporary(2);
                self.ir.address_of(self.index_type(), room)
            }
        }
    }

    /// A call through a dummy is a choice among the procedures that it can stand for.
    fn call_procedure(&mut self, call: &'p Call, ty: Type, actuals: &[Actual]) -> [Operand; 2] {
        let (word, after) = (self.ir.copy(WORD, ZERO), self.ir.block());
        let second = (ty.words() == 2).then(|| self.ir.copy(WORD, ZERO));
        let length = i64::from(call.result_length);
        let room = self.temporary((length / WORD_BYTES + 2) as u32);
        let text = [self.bytes_at(room), Operand::Const(length)];
        for callee in self.linkage.checked.aliasing.callees(self.id, call) {
            let next = self.ir.block();
            if let Callee::Dummy(dummy) = call.callee {
                let number = self.read(Place::Variable(dummy), 0);
                self.ir.unless(
                    (
                        Condition::Equal,
                        WORD,
                        number,
                        Operand::Const(callee.index() as i64),
                    ),
                    next,
                );
            }
            let [first, rest] = match self.linkage.body(callee) {
                Body::Fortran(unit, entry) => self.call_fortran(unit, entry, (room, text), actuals),
                Body::Assembly(label) => [self.call_with_list(&label, actuals), ZERO],
                Body::Intrinsic | Body::Missing => [ZERO; 2],
            };
            self.ir.assign(word, first);
            if let Some(second) = second {
                self.ir.assign(second, rest);
            }
            self.ir.terminate(Terminator::Jump(after), next);
        }
        self.fault(Cause::Stated("this dummy was not passed a procedure"));
        self.ir.enter(after);
        match ty {
            Type::Character => text,
            _ => [word.into(), second.map_or(ZERO, Operand::Reg)],
        }
    }

    /// Gives the words of a number. `room` is for a result that is not one word: as an address, and as text.
    pub(super) fn call_fortran(
        &mut self,
        id: UnitId,
        entry: usize,
        room: (Address, [Operand; 2]),
        actuals: &[Actual],
    ) -> [Operand; 2] {
        let unit = &self.linkage.checked.units[id];
        let gives = unit.entries[entry].result.map(|it| unit.variables[it].ty);
        let mut arguments = match gives {
            Some(Type::Double | Type::Complex) => {
                vec![self.ir.address_of(self.index_type(), room.0)]
            }
            Some(Type::Character) => room.1.to_vec(),
            _ => Vec::new(),
        };
        arguments.extend(self.adapted(id, entry, actuals));
        let callee = self.linkage.function(id, entry);
        let results = self.ir.call(
            callee,
            arguments,
            entry::results(unit, &unit.entries[entry]),
        );
        match gives {
            Some(Type::Double | Type::Complex) => self.read_pair(Place::Memory(room.0)),
            _ => [results.first().map_or(ZERO, |&it| it.into()), ZERO],
        }
    }

    /// What the dummies of an entry take. Text passed for a number is Hollerith, and the other way round.
    fn adapted(&mut self, id: UnitId, entry: usize, actuals: &[Actual]) -> Vec<Operand> {
        let unit = &self.linkage.checked.units[id];
        let given = actuals
            .iter()
            .copied()
            .chain(std::iter::repeat(Actual::Value(Operand::Const(-1))));
        let dummies = unit.entries[entry]
            .dummies
            .iter()
            .map(|&it| &unit.variables[it]);
        let words =
            dummies
                .zip(given)
                .flat_map(|(dummy, actual)| match (dummy.role, dummy.ty, actual) {
                    (Role::Procedure, _, Actual::Value(number)) => vec![number],
                    (Role::Procedure, ..) => vec![Operand::Const(-1)],
                    (_, Type::Character, Actual::Text(text)) => text.to_vec(),
                    (_, Type::Character, _) => {
                        let address = self.address_of(actual);
                        let word = self.widened(address);
                        vec![
                            self.shift_left(word, WORD_BYTES.ilog2()),
                            Operand::Const(WORD_BYTES),
                        ]
                    }
                    _ => vec![self.address_of(actual)],
                });
        words.collect()
    }

    fn start_task(&mut self, procedure: ProcedureId, actuals: &[Actual]) -> [Operand; 2] {
        // The task will read its arguments long after this statement.
        self.temporaries.drain(..self.temporaries_taken);
        self.temporaries_taken = 0;
        let Body::Fortran(unit, entry) = self.linkage.body(procedure) else {
            unreachable!("a task's procedure has been checked");
        };
        let (callee, number) = (
            self.linkage.function(unit, entry),
            self.linkage.tasks.len() as i64,
        );
        self.linkage.tasks.push(callee);
        let control = self.words(&actuals[..1])[0];
        let list = self.library("new_task", &[control, Operand::Const(number)]);
        for (offset, word) in (0..).zip(
            self.adapted(unit, entry, &actuals[1..])
                .into_iter()
                .take(TASK_ARGUMENT_WORDS),
        ) {
            let ty = word
                .reg()
                .map_or(WORD, |reg| self.ir.function.registers[reg]);
            let words = [
                self.scalar(BinaryOp::Add, WORD, list, Operand::Const(offset)),
                self.ir.convert(ty, WORD, word),
            ];
            self.library("poke_shared", &words);
        }
        [self.library("start_task", &[list]), ZERO]
    }

    /// `Finish` is made in line, so that a fault there has the statement's line.
    fn request(&mut self, operation: Operation, call: &Call, actuals: &[Actual]) -> Operand {
        let code = Operand::Const(operation.code());
        let mut words = self.words(actuals);
        match (operation, call.arguments.first()) {
            (Operation::Finish, _) => return self.library("request_here", &[code]),
            (Operation::Transfer(Item::Character), _) => words.swap(1, 2),
            (Operation::Transfer(_), Some(Argument::Reference(item))) => {
                words.push(Operand::Const(item.ty.words()));
            }
            _ => {}
        }
        words.resize(3, ZERO);
        self.library("request", &[&[code], &words[..]].concat())
    }

    /// A function of the library whose only effect is its result.
    pub(super) fn library_function(
        &mut self,
        name: &str,
        ty: Type,
        operands: &'p [Expr],
    ) -> [Operand; 2] {
        let mut words = Vec::new();
        for operand in operands {
            let values = self.value_words(operand);
            words.extend(values.into_iter().map(|it| self.harmless(it, operand.ty)));
        }
        if ty.is_one_word() {
            return [
                self.lane_by_lane(&words, |this, words| this.library(name, words)),
                ZERO,
            ];
        }
        let room = self.temporary(2);
        let address = self.ir.address_of(self.index_type(), room);
        words.push(self.widened(address));
        self.library(name, &words);
        self.read_pair(Place::Memory(room))
    }

    /// Calls a routine of the library. One with no result gives 0.
    pub(super) fn library(&mut self, name: &str, words: &[Operand]) -> Operand {
        let id = self.linkage.library[name];
        let callee = &self.linkage.program.functions[id];
        let types = callee
            .parameters
            .iter()
            .map(|&parameter| callee.registers[parameter]);
        let arguments = words
            .iter()
            .zip(types)
            .map(|(&word, ty)| self.ir.convert(WORD, ty, word))
            .collect();
        let results = self.ir.call(id, arguments, &callee.results);
        results.first().map_or(ZERO, |&result| {
            self.ir.convert(callee.results[0], WORD, result.into())
        })
    }
}

//! The frames of a [debug build](crate::debug_info). In any other, all of this does nothing.
//!
//! Every variable is then in memory, so a frame holds only their addresses.

use super::place::Place;
use super::{Lowerer, WORD};
use crate::backend::printable;
use crate::debug_info::{self, Form, LINK_WORD, Location, NEWEST_FRAME, POSITION_WORD, Position};
use crate::fortran::tree::{Entry, Role, Type, Variable};
use crate::ir::{Address, Base, Intrinsic, Operand, Storage};

pub struct Frame {
    address: Address,
    newest: Address,
    /// Its function, and the last of its variables.
    position: Position,
    /// The line of the last place to stop, unless control can come here from elsewhere.
    line: Option<usize>,
}

impl Lowerer<'_, '_> {
    pub(super) fn begin_frame(&mut self, entry: &Entry) {
        let Some(mut info) = self.linkage.program.debug.take() else {
            return;
        };
        let (sources, span) = (self.linkage.checked.sources, entry.name.span);
        let slot = self.slot("frame", POSITION_WORD + 1);
        let (address, mut scope) = (Address::of(Base::Slot(slot)), None);
        let is_shown = |it: &Variable| it.is_named && matches!(it.role, Role::Local | Role::Result);
        let others = self
            .unit
            .variables
            .iter()
            .filter(|(_, it)| is_shown(it))
            .map(|(id, _)| id);
        for id in entry.dummies.iter().copied().chain(others) {
            let (variable, words) = (&self.unit.variables[id], self.ir.function.slots[slot].words);
            let mut location = Location::OptimisedOut;
            if variable.ty != Type::Character
                && let Place::Memory(start) = self.whole(id)
            {
                self.store_address(address.plus(words as i32), start);
                self.ir.function.slots[slot].words += 1;
                location = Location::Indirect(words);
            }
            let ty = describe(variable, &mut info.types);
            info.variables.push(debug_info::Variable {
                name: variable.name.text.to_string(),
                ty,
                location,
                is_parameter: variable.role == Role::Dummy,
                assigned_flag: None,
                previous: scope.replace(info.variables.len()),
            });
        }
        let (function, line) = (info.functions.len(), sources.line_number(span));
        info.functions.push(debug_info::Function {
            name: entry.name.text.to_string(),
            file: printable(&sources.line(span).file_name()),
            first_line: line,
            last_line: self
                .unit
                .body
                .last()
                .map_or(line, |end| sources.line_number(end.span)),
        });
        self.linkage.program.debug = Some(info);

        let newest = self.linkage.newest_frame;
        let newest = newest.unwrap_or_else(|| {
            self.linkage
                .add_global(NEWEST_FRAME.into(), span, 1, Storage::Private)
        });
        self.linkage.newest_frame = Some(newest);
        let caller = self.read(Place::Memory(newest), 0);
        self.write(Place::Memory(address), LINK_WORD as i32, caller);
        self.frame = Some(Frame {
            address,
            newest,
            position: Position {
                function,
                line,
                scope,
            },
            line: None,
        });
        self.note_position(line);
        self.store_address(newest, address);
    }

    pub(super) fn end_frame(&mut self) {
        if let Some(Frame {
            address, newest, ..
        }) = self.frame
        {
            let caller = self.read(Place::Memory(address), LINK_WORD as i32);
            self.write(Place::Memory(newest), 0, caller);
        }
    }

    /// Gives a debugger a place to stop, unless that would repeat the last.
    pub(super) fn mark_statement(&mut self) {
        let (span, line) = (
            self.ir.span,
            self.linkage.checked.sources.line_number(self.ir.span),
        );
        if self
            .frame
            .as_mut()
            .is_some_and(|frame| frame.line.replace(line) != Some(line))
        {
            self.note_position(line);
            self.ir.span = span.for_statement();
            self.ir.effect(Intrinsic::Statement, None);
            self.ir.span = span;
        }
    }

    pub(super) fn forget_position(&mut self) {
        if let Some(frame) = &mut self.frame {
            frame.line = None;
        }
    }

    fn note_position(&mut self, line: usize) {
        if let (Some(frame), Some(info)) = (&self.frame, &mut self.linkage.program.debug) {
            let (address, number) = (frame.address, Operand::Const(info.positions.len() as i64));
            info.positions.push(Position {
                line,
                ..frame.position
            });
            self.write(Place::Memory(address), POSITION_WORD as i32, number);
        }
    }

    fn store_address(&mut self, word: Address, address: Address) {
        let address = self.ir.address_of(self.index_type(), address);
        let address = self.ir.convert(self.index_type(), WORD, address);
        self.write(Place::Memory(word), 0, address);
    }
}

/// An array is shown in the order of storage, or by its first element if its size varies.
fn describe(variable: &Variable, types: &mut Vec<debug_info::Type>) -> usize {
    let words = variable.ty.words() as u32;
    let mut add = |name: &str, words, form| {
        types.push(debug_info::Type {
            name: name.to_owned(),
            words,
            form,
        });
        types.len() - 1
    };
    let form = match variable.ty {
        Type::Boolean | Type::Integer => Form::Integer {
            bits: 64,
            is_signed: true,
        },
        Type::Real => Form::Float,
        Type::Double => Form::Double,
        Type::Complex => Form::Array(add(Type::Real.name(), 1, Form::Float), 2),
        Type::Logical => Form::Bool,
        Type::Character => Form::Opaque,
    };
    let element = add(variable.ty.name(), words, form);
    match variable
        .elements()
        .and_then(|count| u32::try_from(count).ok())
        .unwrap_or(1)
    {
        _ if variable.bounds.is_empty() => element,
        count => add(
            &format!("{}({count})", variable.ty.name()),
            words.saturating_mul(count),
            Form::Array(element, count),
        ),
    }
}

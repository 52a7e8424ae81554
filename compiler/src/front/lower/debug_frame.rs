//! The frames of a debug build, as [`debug_info`] describes them. In any other build, and in the
//! library, all of this does nothing.

use std::collections::BTreeMap;

use super::Lowerer;
use super::debug_types::Describer;
use super::place::{Memory, Place, flatten};
use crate::backend::printable;
use crate::debug_info::{
    self, Constant, FRAME_HEADER, LINK_WORD, Location, NEWEST_FRAME, POSITION_WORD, Position,
    Variable,
};
use crate::diagnostic::Result;
use crate::front::layout::{Layout, Shape};
use crate::front::tree::{ExprId, Kind, LocalId};
use crate::ir::{Address, Base, Field, Intrinsic, Op, Operand, Slot, SlotId, Storage};
use crate::source::Span;
use crate::target::Target;

/// The frame of the function that is being lowered.
pub struct Frame {
    pub slot: SlotId,
    function: usize,
    newest: Memory,
    link: Memory,
    position: Memory,
    /// The variables in scope, each with its number in the tables.
    visible: Vec<(LocalId, usize)>,
    /// For each variable that is declared without a value, the word that says if it has one.
    assigned_flags: BTreeMap<LocalId, Memory>,
    /// What was last stored in the frame, and the last place for a debugger to stop.
    last_position: Option<Position>,
    last_stop: Option<Position>,
}

impl Lowerer<'_, '_> {
    /// Gives the function a frame, if this is a debug build.
    pub(super) fn add_frame(&mut self) {
        let (span, name) = (self.ir.function.span, self.ir.function.name.clone());
        let Some(tables) = &mut self.linkage.debug else {
            return;
        };
        let sources = &*self.declarations.modules.sources;
        let spans = self.body.expressions.values().map(|expr| expr.span);
        let last = (spans.filter(|it| it.file == span.file)).max_by_key(|it| it.bytes().start);
        let (function, newest) = (tables.info.functions.len(), tables.newest_frame);
        tables.info.functions.push(debug_info::Function {
            name,
            file: printable(&sources.line(span).file_name()),
            first_line: sources.line_number(span),
            last_line: sources.line_number(last.unwrap_or(span)),
        });
        let slot = self.ir.function.slots.push(Slot {
            name: "frame".to_owned(),
            words: 2,
            fields: vec![Field {
                name: FRAME_HEADER.to_owned(),
                offset: 0,
                words: 2,
            }],
            is_value: false,
        });
        self.frame = Some(Frame {
            slot,
            function,
            newest: newest.unwrap_or_else(|| self.add_newest_frame()),
            link: self.word_of(Base::Slot(slot), LINK_WORD),
            position: self.word_of(Base::Slot(slot), POSITION_WORD),
            visible: Vec::new(),
            assigned_flags: BTreeMap::new(),
            last_position: None,
            last_stop: None,
        });
    }

    fn add_newest_frame(&mut self) -> Memory {
        // The word must be 0 from the start. Only a Cray's private blocks are cleared as they load.
        let storage = match self.target.family {
            Target::Nova => Storage::Common,
            Target::Cray => Storage::Private,
        };
        let global = (self.linkage).add_global(NEWEST_FRAME.to_owned(), self.ir.span, 1, storage);
        let memory = self.word_of(Base::Global(global), 0);
        if let Some(tables) = &mut self.linkage.debug {
            tables.newest_frame = Some(memory);
            tables.info.index_bits = self.target.index_type().bits();
        }
        memory
    }

    fn word_of(&mut self, base: Base, offset: u32) -> Memory {
        Memory {
            address: Address::of(base).plus(offset as i32),
            region: self.linkage.new_region(),
        }
    }

    fn store_index(&mut self, Memory { address, region }: Memory, from: Operand) {
        let ty = self.index_type();
        self.ir.emit(Op::Store {
            ty,
            from,
            address,
            region,
        });
    }

    /// Makes the frame the newest, once it holds the captures and the parameters.
    pub(super) fn link_frame(&mut self, parameters: &[LocalId]) {
        let Some(&Frame {
            newest, link, slot, ..
        }) = self.frame.as_ref()
        else {
            return;
        };
        let captures =
            self.variables.keys().copied().filter(|local| {
                !parameters.contains(local) && self.variables[local] != self.result
            });
        for local in Vec::from_iter(captures) {
            self.add_variable(local, false);
        }
        for &parameter in parameters {
            self.add_variable(parameter, true);
        }
        self.note_position();
        let caller = self.load(newest, self.index_type());
        self.store_index(link, caller.into());
        let own = (self.ir).address_of(self.index_type(), Address::of(Base::Slot(slot)));
        self.store_index(newest, own);
    }

    /// Makes the caller's frame the newest again. What follows is the function's exit code.
    pub(super) fn unlink_frame(&mut self) {
        if let Some(&Frame { newest, link, .. }) = self.frame.as_ref() {
            self.ir.span = self.ir.function.span;
            let caller = self.load(link, self.index_type());
            self.store_index(newest, caller.into());
        }
    }

    /// Whether a variable is kept in the frame.
    pub(super) fn is_in_frame(&self, local: LocalId) -> bool {
        let shape = self.prepared.locals[local].shape;
        self.frame.is_some()
            && !self.body.locals[local].name.is_empty()
            && matches!(shape, Shape::Scalar(_) | Shape::Aggregate)
    }

    /// New memory for a variable: in the frame if it belongs there, or else a slot of its own.
    pub(super) fn variable_slot(&mut self, local: LocalId) -> Result<Memory> {
        let (name, layout) = (&self.body.locals[local].name, &*self.prepared.locals[local]);
        let frame = self.frame.as_ref().filter(|_| self.is_in_frame(local));
        let Some(slot) = frame.map(|frame| frame.slot) else {
            return self.slot(name, layout);
        };
        self.linkage.layouts.check_size(layout, self.ir.span)?;
        layout.check_storable(self.ir.span)?;
        let Slot { fields, words, .. } = &mut self.ir.function.slots[slot];
        let count = fields.len();
        flatten(layout, &format!("{name}."), *words, fields);
        if fields.len() == count {
            fields.push(Field {
                name: name.clone(),
                offset: *words,
                words: layout.words,
            });
        }
        Ok(self.grow_frame(slot, layout.words.max(1)))
    }

    fn grow_frame(&mut self, slot: SlotId, words: u32) -> Memory {
        let size = &mut self.ir.function.slots[slot].words;
        let offset = std::mem::replace(size, size.saturating_add(words));
        self.word_of(Base::Slot(slot), offset)
    }

    /// Brings a variable into scope, now that it has its value.
    pub(super) fn reveal(&mut self, local: LocalId) {
        self.add_variable(local, false);
    }

    /// Brings into scope a variable that is to get its value later.
    pub(super) fn reveal_unassigned(&mut self, local: LocalId) {
        let Some(slot) = self.frame.as_ref().map(|frame| frame.slot) else {
            return;
        };
        let flag = self.grow_frame(slot, 1);
        self.store_index(flag, Operand::Const(0));
        if let Some(frame) = &mut self.frame {
            frame.assigned_flags.insert(local, flag);
        }
        self.reveal(local);
    }

    /// Notes that a place has been assigned, if it is a variable that began without a value.
    pub(super) fn note_assignment(&mut self, place: ExprId) {
        if let (Some(frame), &Kind::Local(local)) = (&self.frame, &self.expr(place).kind)
            && let Some(&flag) = frame.assigned_flags.get(&local)
        {
            self.store_index(flag, Operand::Const(1));
        }
    }

    fn add_variable(&mut self, local: LocalId, is_parameter: bool) {
        let name = &self.body.locals[local].name;
        let Some(frame) = self.frame.as_ref().filter(|_| !name.is_empty()) else {
            return;
        };
        if frame.visible.iter().any(|&(known, _)| known == local) {
            return;
        }
        let (slot, previous) = (frame.slot, frame.visible.last().map(|it| it.1));
        let assigned_flag = (frame.assigned_flags.get(&local)).map(|it| it.address.offset as u32);
        let layout = &*self.prepared.locals[local];
        let location = match self.variables.get(&local).copied() {
            Some(Place::Memory(Memory { address, .. })) if address.base == Base::Slot(slot) => {
                Location::Frame(address.offset as u32)
            }
            Some(Place::Memory(Memory { address, .. })) => {
                let pointer = self.grow_frame(slot, 1);
                let address = self.ir.address_of(self.index_type(), address);
                self.store_index(pointer, address);
                Location::Indirect(pointer.address.offset as u32)
            }
            _ if layout.shape == Shape::Nothing => Location::Frame(0),
            _ => Location::OptimisedOut,
        };
        if let Some(ty) = self.describe(layout)
            && let (Some(frame), Some(tables)) = (&mut self.frame, &mut self.linkage.debug)
        {
            frame.visible.push((local, tables.info.variables.len()));
            tables.info.variables.push(Variable {
                name: name.clone(),
                ty,
                location,
                is_parameter,
                assigned_flag,
                previous,
            });
        }
    }

    /// Lists a named constant that has been put in memory.
    pub(super) fn describe_constant(&mut self, name: &str, layout: &Layout) {
        if let Some(ty) = self.describe(layout)
            && let Some(tables) = &mut self.linkage.debug
        {
            let (name, address) = (name.to_owned(), 0);
            tables.info.constants.push(Constant { name, ty, address });
        }
    }

    fn describe(&mut self, layout: &Layout) -> Option<usize> {
        let mut describer = Describer {
            tables: self.linkage.debug.as_mut()?,
            layouts: &mut self.linkage.layouts,
            declarations: self.declarations,
            span: self.ir.span,
        };
        Some(describer.describe(layout, 0))
    }

    /// A mark for [`Self::close_scope`].
    pub(super) fn open_scope(&self) -> usize {
        self.frame.as_ref().map_or(0, |frame| frame.visible.len())
    }

    /// Takes out of scope the variables that have come since `mark`, and returns them.
    pub(super) fn close_scope(&mut self, mark: usize) -> Vec<(LocalId, usize)> {
        let left = (self.frame.as_mut()).map_or(Vec::new(), |it| it.visible.split_off(mark));
        if !left.is_empty() {
            self.note_position();
        }
        left
    }

    pub(super) fn resume_scope(&mut self, left: Vec<(LocalId, usize)>) {
        if let Some(frame) = &mut self.frame {
            frame.visible.extend(left);
        }
    }

    /// Lowers a block's statements, and then whatever `tail` lowers.
    pub(super) fn in_block<T>(
        &mut self,
        statements: &[ExprId],
        tail: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mark = self.open_scope();
        self.statements(statements);
        let outcome = tail(self);
        // A `let` with no value is a block of declarations, which outlive it.
        let declares = |&id: &ExprId| {
            matches!(self.expr(id).kind, Kind::Let(_, None)) && self.expr(id).span == self.ir.span
        };
        if !statements.last().is_some_and(declares) {
            self.close_scope(mark);
        }
        outcome
    }

    /// Stores in the frame that the function has come to the current span.
    pub(super) fn note_position(&mut self) {
        self.store_position(self.ir.span);
    }

    /// Returns the position, unless there is no frame or the span lies outside the function.
    fn store_position(&mut self, span: Span) -> Option<Position> {
        let (frame, tables) = (self.frame.as_mut()?, self.linkage.debug.as_mut()?);
        let function = &tables.info.functions[frame.function];
        let line = self.declarations.modules.sources.line_number(span);
        let is_inside = span.file == self.ir.function.span.file && line >= function.first_line;
        let last_line = (frame.last_position).map_or(function.first_line, |last| last.line);
        let position = Position {
            function: frame.function,
            line: if is_inside { line } else { last_line },
            scope: frame.visible.last().map(|it| it.1),
        };
        if frame.last_position.replace(position) != Some(position) {
            let (word, number) = (frame.position, tables.info.positions.len());
            tables.info.positions.push(position);
            let number = self.index_type().wrap(number as i64);
            self.store_index(word, Operand::Const(number));
        }
        is_inside.then_some(position)
    }

    /// Gives a debugger a place to stop before a statement, or an expression that stands as one.
    pub(super) fn mark_statement(&mut self, id: ExprId) {
        // These have their places within them.
        if !matches!(self.expr(id).kind, Kind::Block { .. } | Kind::Loop(..)) {
            self.mark_stop(self.expr(id).span);
        }
    }

    /// Adds a place to stop, unless it would repeat the last one.
    pub(super) fn mark_stop(&mut self, span: Span) {
        let outer = std::mem::replace(&mut self.ir.span, span);
        if let Some(position) = self.store_position(span)
            && let Some(frame) = &mut self.frame
            && frame.last_stop.replace(position) != Some(position)
        {
            self.ir.span = span.for_statement();
            self.ir.emit(Op::Intrinsic {
                intrinsic: Intrinsic::Statement,
                argument: None,
                result: None,
            });
        }
        self.ir.span = outer;
    }

    /// Closes the scope of a `for`, and stops at its line again unless its body is on that line.
    pub(super) fn end_round(&mut self, mark: usize) {
        let Some(frame) = &mut self.frame else { return };
        frame.visible.truncate(mark);
        frame.last_position = None;
        let line = self.declarations.modules.sources.line_number(self.ir.span);
        match frame.last_stop.is_some_and(|last| last.line == line) {
            true => self.note_position(),
            false => self.mark_stop(self.ir.span),
        }
    }

    /// Says that control can come here from further on, so that the next stop repeats nothing.
    pub(super) fn begin_round(&mut self) {
        if let Some(frame) = &mut self.frame {
            (frame.last_position, frame.last_stop) = (None, None);
        }
    }
}

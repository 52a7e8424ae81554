//! Building and copying structs, enums, tuples, closures and arrays in memory.
//!
//! Each word is moved with its own type and region, so that the optimiser can follow it.

use super::Lowerer;
use super::place::{Memory, Place};
use super::value::Value;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::constant::Folder;
use crate::front::layout::{Form, Layout, Record, Shape};
use crate::front::tree::{ExprId, Kind, Variant};
use crate::front::types::ClosureId;
use crate::ir::{BinaryOp, Condition, Operand};

/// An array of more words than this is filled by a loop.
const UNROLLED_WORDS: u32 = 4;

/// What an aggregate is filled from.
#[derive(Clone, Copy)]
enum Source {
    Zeros,
    /// The same scalar in every element.
    Scalar(Value),
    Memory(Memory),
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn build(&mut self, id: ExprId, to: Memory) -> Result<()> {
        let (expr, layout) = (self.expr(id), self.layout(id));
        match (&expr.kind, &layout.form) {
            (Kind::Zeros, _) => {
                self.check_zeroable(layout)?;
                self.fill(to, layout, Source::Zeros);
            }
            (Kind::Construct { fields, rest, .. }, Form::Wrapper(..)) => {
                let only = fields.first().map(|field| field.1).or(*rest);
                self.evaluate_into(only.expect("a wrapper has a field"), Place::Memory(to))?;
            }
            (
                Kind::Construct {
                    variant,
                    fields,
                    rest,
                },
                Form::Record(record),
            ) => {
                for &(position, value) in fields {
                    let field =
                        self.field(to, layout, variant.map_or(0, |it| it.position), position);
                    self.evaluate_into(value, Place::Memory(field))?;
                }
                if let Some(variant) = *variant {
                    self.finish_variant(to, layout, record, variant);
                } else if let Some(rest) = *rest {
                    let source = self.source(rest)?;
                    let is_given = |cell: &usize| fields.iter().any(|given| given.0 == *cell);
                    for cell in (0..record.cells.len()).filter(|cell| !is_given(cell)) {
                        self.fill_cell(to, layout, record, cell, source);
                    }
                }
            }
            (Kind::Closure(closure), _) => self.capture(*closure, layout, to)?,
            (Kind::Elements(_), _)
                if layout.words > UNROLLED_WORDS
                    && let Ok(value) = Folder::new(self.body).value(id) =>
            {
                let from = self.literal(&value, layout, expr.span)?;
                self.fill(to, layout, Source::Memory(from));
            }
            (Kind::Elements(elements), Form::Array(element, _)) => {
                for (index, &value) in (0..).zip(elements) {
                    self.evaluate_into(
                        value,
                        Place::Memory(to.plus(index * element.words as i32)),
                    )?;
                }
            }
            (Kind::Repeat(value), Form::Array(element, length)) => {
                let source = self.source(*value)?;
                self.for_each_element(element, *length, |this, offset| {
                    let to = this.element(to, offset, 1);
                    this.fill(to, element, source);
                });
            }
            (Kind::Call(..) | Kind::CallValue(..), _) => _ = self.call(id, Some(to))?,
            _ => {
                layout.check_storable(expr.span)?;
                let from = self.memory(id)?;
                self.copy(from, to, layout);
            }
        }
        Ok(())
    }

    /// Writes an enum's tag. A small one gets zeros in its unused cells, so that they do not keep
    /// older values alive in registers.
    fn finish_variant(&mut self, to: Memory, layout: &Layout, record: &Record, variant: Variant) {
        let tag = Value::Scalar(Operand::Const(variant.tag));
        self.fill_cell(to, layout, record, 0, Source::Scalar(tag));
        let fields = &record.variants[variant.position].1;
        for cell in (1..record.cells.len()).filter(|_| layout.is_spread()) {
            if fields.iter().all(|field| field.cell != cell) {
                self.fill_cell(to, layout, record, cell, Source::Zeros);
            }
        }
    }

    fn capture(&mut self, closure: ClosureId, layout: &Layout, to: Memory) -> Result<()> {
        self.uses_library = true;
        let Form::Record(record) = &layout.form else {
            unreachable!("a closure is a record")
        };
        for (capture, cell) in self.body.closures[closure]
            .captures
            .iter()
            .zip(&record.cells)
        {
            let (from, own) = (
                self.variable(capture.local)?,
                &*self.prepared.locals[capture.local],
            );
            let from = match capture.is_reference {
                true => Place::Value(self.address(from, own)?),
                false => from,
            };
            let to = self.cell(to, layout, cell.cell);
            self.transfer_value(from, Place::Memory(to), &cell.layout);
        }
        Ok(())
    }

    /// Copies a value of any type from one place to another.
    pub(super) fn transfer_value(&mut self, from: Place, to: Place, layout: &Layout) {
        match (from, to, layout.shape) {
            (Place::Memory(from), Place::Memory(to), Shape::Aggregate) => {
                self.copy(from, to, layout);
            }
            _ => {
                let value = self.read(from, layout);
                self.write(to, layout, value);
            }
        }
    }

    pub(super) fn copy(&mut self, from: Memory, to: Memory, layout: &Layout) {
        if from != to {
            self.fill(to, layout, Source::Memory(from));
        }
    }

    /// Evaluates an expression into new memory, which nothing else refers to.
    pub(super) fn fresh_copy(&mut self, id: ExprId) -> Result<Memory> {
        let copy = self.slot("temporary", self.layout(id))?;
        self.evaluate_into(id, Place::Memory(copy))?;
        Ok(copy)
    }

    pub(super) fn assign_aggregate(&mut self, place: ExprId, value: ExprId) -> Result<()> {
        // These read nothing, so they can be built in place.
        if matches!(self.expr(value).kind, Kind::Zeros)
            || Folder::new(self.body).value(value).is_ok()
        {
            let to = self.place(place)?;
            return self.evaluate_into(value, to);
        }
        self.layout(value).check_storable(self.ir.span)?;
        let from = match self.body.writes_between(value, place) {
            true => self.fresh_copy(value)?,
            false => self.memory(value)?,
        };
        let to = self.memory(place)?;
        self.fill(to, self.layout(value), Source::Memory(from));
        Ok(())
    }

    pub(super) fn check_zeroable(&self, layout: &Layout) -> Result<()> {
        if layout.is_shared {
            let message = format!("`{}` has no `default()` in the guest subset", layout.ty);
            return Err(Diagnostic::new(self.ir.span, message)
                .help("take common memory as a `&` parameter of `main`"));
        }
        Ok(())
    }

    /// Each scalar of an aggregate that has no arrays, with its place.
    pub(super) fn scalars(
        &mut self,
        whole: Memory,
        layout: &'a Layout,
    ) -> Vec<(Memory, &'a Layout)> {
        match (layout.shape, &layout.form) {
            (Shape::Scalar(_), _) => vec![(whole, layout)],
            (_, Form::Record(record)) => (record.cells.iter())
                .flat_map(|cell| {
                    let memory = self.cell(whole, layout, cell.cell);
                    self.scalars(memory, &cell.layout)
                })
                .collect(),
            _ => Vec::new(),
        }
    }

    fn source(&mut self, id: ExprId) -> Result<Source> {
        Ok(match self.shape(id) {
            _ if matches!(self.expr(id).kind, Kind::Zeros) => {
                self.check_zeroable(self.layout(id))?;
                Source::Zeros
            }
            Shape::Aggregate => Source::Memory(self.memory(id)?),
            _ => Source::Scalar(self.value(id)?),
        })
    }

    fn fill(&mut self, to: Memory, layout: &Layout, source: Source) {
        match (layout.shape, &layout.form) {
            _ if layout.words == 0 => {}
            (Shape::Aggregate, Form::Wrapper(_, inner)) => self.fill(to, inner, source),
            (Shape::Aggregate, Form::Record(record)) => {
                (0..record.cells.len())
                    .for_each(|cell| self.fill_cell(to, layout, record, cell, source));
            }
            (_, Form::Array(element, length)) => {
                self.for_each_element(element, *length, |this, offset| {
                    let source = source.part(|whole| this.element(whole, offset, 1));
                    let to = this.element(to, offset, 1);
                    this.fill(to, element, source);
                });
            }
            _ => {
                let value = match source {
                    Source::Zeros => Value::zero(layout.shape),
                    Source::Scalar(value) => value,
                    Source::Memory(from) => self.read(Place::Memory(from), layout),
                };
                self.write(Place::Memory(to), layout, value);
            }
        }
    }

    fn fill_cell(
        &mut self,
        to: Memory,
        layout: &Layout,
        record: &Record,
        cell: usize,
        source: Source,
    ) {
        let source = source.part(|whole| self.cell(whole, layout, cell));
        let to = self.cell(to, layout, cell);
        self.fill(to, &record.cells[cell].layout, source);
    }

    /// Emits the code of `visit` for each element, given that element's offset in words.
    fn for_each_element(
        &mut self,
        element: &Layout,
        length: u32,
        mut visit: impl FnMut(&mut Self, Operand),
    ) {
        let (step, words) = (
            i64::from(element.words),
            element.words.saturating_mul(length),
        );
        if words <= UNROLLED_WORDS {
            let offsets = (0..i64::from(words)).step_by(step.max(1) as usize);
            return offsets.for_each(|offset| visit(self, Operand::Const(offset)));
        }
        let ty = self.index_type();
        let offset = self
            .ir
            .copy(ty, Operand::Const(ty.wrap(i64::from(words) - step)));
        let top = self.ir.block();
        self.ir.enter(top);
        visit(self, offset.into());
        self.ir
            .update(BinaryOp::Subtract, offset, Operand::Const(ty.wrap(step)));
        self.ir
            .unless((Condition::Less, ty, offset.into(), Operand::Const(0)), top);
    }
}

impl Source {
    fn part(self, select: impl FnOnce(Memory) -> Memory) -> Self {
        match self {
            Self::Memory(whole) => Self::Memory(select(whole)),
            _ => self,
        }
    }
}

//! Building and copying structs and tables, which always live in memory.
//!
//! Each word is moved with its own type and region, so that the optimiser can follow it.

use super::Lowerer;
use super::place::{Memory, Place};
use super::value::Value;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::constant;
use crate::front::tree::{ExprId, Kind};
use crate::front::types::{Shape, Struct, Type};
use crate::ir::{BinaryOp, Condition, Operand};

/// A table of more words than this is filled by a loop.
const UNROLLED_WORDS: u32 = 4;

/// What a struct or table is filled from.
#[derive(Clone, Copy)]
enum Source {
    /// The same in every word.
    Word(Value),
    Memory(Memory),
}

impl Lowerer<'_, '_> {
    pub(super) fn build(&mut self, id: ExprId, to: Memory) -> Result<()> {
        let expr = self.expr(id);
        match (&expr.kind, &expr.ty) {
            (Kind::Zeros, ty) => {
                let zero = self.zero(ty)?;
                self.fill(to, ty, Source::Word(zero))
            }
            (Kind::Struct { fields, rest }, Type::Struct(layout)) => {
                for &(position, value) in fields {
                    let field = self.field(to, layout, position);
                    self.evaluate_into(value, Place::Memory(field))?;
                }
                let Some(rest) = *rest else { return Ok(()) };
                let source = self.source(rest)?;
                let is_given = |position: &usize| fields.iter().any(|given| given.0 == *position);
                let mut others = (0..layout.fields.len()).filter(|position| !is_given(position));
                others.try_for_each(|position| self.fill_field(to, layout, position, source))
            }
            (Kind::Elements(_), ty)
                if ty.words() > UNROLLED_WORDS
                    && let Ok(words) = constant::evaluate(self.body, id) =>
            {
                let name = format!("{}::literal", self.ir.function.name);
                let global = self.linkage.add_constant(name, expr.span, ty, &words)?;
                self.fill(to, ty, Source::Memory(Memory::constant(global)))
            }
            (Kind::Elements(elements), Type::Table(element, _)) => {
                (0..).zip(elements).try_for_each(|(index, &value)| {
                    self.evaluate_into(
                        value,
                        Place::Memory(to.plus(index * element.words() as i32)),
                    )
                })
            }
            (Kind::Repeat(value), Type::Table(element, length)) => {
                let source = self.source(*value)?;
                self.for_each_element(element, *length, |this, offset| {
                    let to = this.element(to, offset, 1);
                    this.fill(to, element, source)
                })
            }
            (Kind::Call(callee, arguments), _) => {
                self.call(id, *callee, arguments, Some(to)).map(drop)
            }
            _ => match self.memory(id)? {
                from if from == to => Ok(()),
                from => self.fill(to, &expr.ty, Source::Memory(from)),
            },
        }
    }

    /// Evaluates an expression into new memory, which nothing else refers to.
    pub(super) fn fresh_copy(&mut self, id: ExprId) -> Result<Memory> {
        let copy = self.slot("temporary", &self.expr(id).ty)?;
        self.evaluate_into(id, Place::Memory(copy))?;
        Ok(copy)
    }

    pub(super) fn assign_aggregate(&mut self, place: ExprId, value: ExprId) -> Result<()> {
        // These read nothing, so they can be built in place.
        if matches!(self.expr(value).kind, Kind::Zeros)
            || constant::evaluate(self.body, value).is_ok()
        {
            let to = self.place(place)?;
            return self.evaluate_into(value, to);
        }
        let from = if self.body.writes_between(value, place) {
            self.fresh_copy(value)?
        } else {
            self.memory(value)?
        };
        let to = self.memory(place)?;
        self.fill(to, &self.expr(value).ty, Source::Memory(from))
    }

    /// What every word of `ty::default()` is.
    pub(super) fn zero(&self, ty: &Type) -> Result<Value> {
        let refuse = |help: &str| {
            let message = format!("`{ty}` has no `default()` in the guest subset");
            Err(Diagnostic::new(self.ir.span, message).help(help))
        };
        if ty.is_shared() {
            return refuse("take common memory as a `&` parameter of `main`");
        }
        if !ty.is_storable() || !ty.derives(|ty| ty.defaults_to_zero) {
            return refuse(
                "derive `Default` for it and all its parts, with 0 as each enum's default",
            );
        }
        Ok(Value::Scalar(Operand::Const(0)))
    }

    fn source(&mut self, id: ExprId) -> Result<Source> {
        let expr = self.expr(id);
        Ok(match expr.ty.shape() {
            _ if matches!(expr.kind, Kind::Zeros) => Source::Word(self.zero(&expr.ty)?),
            Shape::Aggregate => Source::Memory(self.memory(id)?),
            _ => Source::Word(self.value(id)?),
        })
    }

    fn fill(&mut self, to: Memory, ty: &Type, source: Source) -> Result<()> {
        match ty {
            _ if ty.words() == 0 => Ok(()),
            Type::Struct(layout) if ty.shape() == Shape::Aggregate => (0..layout.fields.len())
                .try_for_each(|position| self.fill_field(to, layout, position, source)),
            Type::Table(element, length) => {
                self.for_each_element(element, *length, |this, offset| {
                    let source = source.part(|whole| this.element(whole, offset, 1));
                    let to = this.element(to, offset, 1);
                    this.fill(to, element, source)
                })
            }
            _ => {
                let value = match source {
                    Source::Word(value) => value,
                    Source::Memory(from) => self.read(Place::Memory(from), ty)?,
                };
                self.write(Place::Memory(to), ty, value)
            }
        }
    }

    fn fill_field(
        &mut self,
        to: Memory,
        layout: &Struct,
        position: usize,
        source: Source,
    ) -> Result<()> {
        let source = source.part(|whole| self.field(whole, layout, position));
        let to = self.field(to, layout, position);
        self.fill(to, &layout.fields[position].ty, source)
    }

    /// Emits the code of `visit` for each element, given that element's offset in words.
    fn for_each_element(
        &mut self,
        element: &Type,
        length: u32,
        mut visit: impl FnMut(&mut Self, Operand) -> Result<()>,
    ) -> Result<()> {
        let (step, words) = (i64::from(element.words()), element.words() * length);
        if words <= UNROLLED_WORDS {
            let mut offsets = (0..i64::from(words)).step_by(step.max(1) as usize);
            return offsets.try_for_each(|offset| visit(self, Operand::Const(offset)));
        }
        let ty = self.index_type();
        let offset = self.ir.copy(ty, Operand::Const(i64::from(words) - step));
        let top = self.ir.block();
        self.ir.enter(top);
        visit(self, offset.into())?;
        self.ir
            .update(BinaryOp::Subtract, offset, Operand::Const(step));
        self.ir
            .unless((Condition::Less, ty, offset.into(), Operand::Const(0)), top);
        Ok(())
    }
}

impl Source {
    fn part(self, select: impl FnOnce(Memory) -> Memory) -> Self {
        match self {
            Self::Word(_) => self,
            Self::Memory(whole) => Self::Memory(select(whole)),
        }
    }
}

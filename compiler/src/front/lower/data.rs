//! Constants as words: in registers, and in the program's memory.

use super::Lowerer;
use super::place::Memory;
use super::value::Value;
use crate::analysis::Range;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::constant::{Folder, Unfolded, Value as Constant};
use crate::front::layout::{Form, Layout, Numeric, Shape, Words, split};
use crate::front::tree::{ExprId, Instance, Kind};
use crate::front::types::{Integer, Type};
use crate::ir::{Address, Builder, Operand, Storage, Ty};
use crate::source::Span;

#[derive(Clone, Copy)]
pub enum Word {
    Number(Ty, i64),
    Address(Address),
}

impl Word {
    pub fn operand(self, ir: &mut Builder, index: Ty) -> (Ty, Operand) {
        match self {
            Self::Number(ty, number) => (ty, Operand::Const(number)),
            Self::Address(address) => (index, ir.address_of(index, address)),
        }
    }
}

impl Lowerer<'_, '_> {
    /// The value of a constant expression. Working it out here, as rustc would, lets its parts
    /// be larger than the machine's registers: `(1 << 30) / 1024`.
    pub(super) fn folded(&mut self, id: ExprId) -> Result<Option<Value>> {
        let (expr, layout) = (self.expr(id), self.layout(id));
        if !matches!(layout.shape, Shape::Scalar(_)) {
            return Ok(None);
        }
        let constant = match Folder::new(self.body).value(id) {
            Ok(constant) => constant,
            Err(Unfolded::Faulty(error)) if matches!(expr.kind, Kind::Literal(_)) => {
                return Err(error);
            }
            Err(_) => return Ok(None),
        };
        let (mut words, index) = (Vec::new(), self.index_type());
        self.encode(&constant, layout, expr.span, &mut words)?;
        Ok(Some(Value::of(
            words
                .iter()
                .map(|word| word.operand(&mut self.ir, index).1)
                .collect(),
        )))
    }

    /// A number as the contents of its registers.
    pub(super) fn fitted(&mut self, number: i128, numeric: Numeric, span: Span) -> Words<i64> {
        if !numeric.held().contains(Range::exactly(number)) {
            let (integer, bits) = (numeric.integer, numeric.types[0].bits());
            let help = match integer {
                Integer::I32 if number == i32::MAX.into() || number == i32::MIN.into() => {
                    format!(
                        "`Int::MIN` and `Int::MAX` are the limits of the Cray's {bits}-bit registers"
                    )
                }
                Integer::I32 => {
                    format!("an `i32` lives in a {bits}-bit A register on the Cray; use `i64`")
                }
                _ => format!(
                    "here a `{integer}` lives in one {bits}-bit register; use `u32` or `i64`"
                ),
            };
            let error = Diagnostic::new(span, format!("{number} does not fit in {bits} bits"));
            self.linkage.too_narrow.push(error.help(help));
        }
        split(number, numeric.types)
    }

    /// Where a `const` or `static` is in memory.
    pub(super) fn named_constant(
        &mut self,
        source: &Instance,
        value: &Constant,
        layout: &Layout,
    ) -> Result<Memory> {
        if let Some(&memory) = self.linkage.named_constants.get(source) {
            return Ok(memory);
        }
        let item = self.declarations.item(source.item);
        let memory = self.add_constant(item.path.clone(), value, layout, item.span)?;
        self.describe_constant(&item.path, layout);
        self.linkage.named_constants.insert(source.clone(), memory);
        Ok(memory)
    }

    /// Where a constant that has no name is in memory.
    pub(super) fn literal(
        &mut self,
        value: &Constant,
        layout: &Layout,
        span: Span,
    ) -> Result<Memory> {
        let name = format!("{}::literal", self.ir.function.name);
        self.add_constant(name, value, layout, span)
    }

    fn add_constant(
        &mut self,
        name: String,
        value: &Constant,
        layout: &Layout,
        span: Span,
    ) -> Result<Memory> {
        self.linkage.layouts.check_size(layout, span)?;
        let mut words = Vec::new();
        self.encode(value, layout, span, &mut words)?;
        let size = words.len() as u32;
        let numbers = words.iter().map(|word| match word {
            Word::Number(_, number) => Some(*number),
            Word::Address(_) => None,
        });
        let Some(mut numbers) = numbers.collect::<Option<Vec<_>>>() else {
            let global = self.linkage.add_global(name, span, size, Storage::Private);
            self.linkage.relocated.push((global, words));
            return Ok(Memory::relocated(global));
        };
        numbers.resize(numbers.len().max(1), 0);
        Ok(Memory::constant(self.linkage.add_global(
            name,
            span,
            size,
            Storage::Constant(numbers),
        )))
    }

    fn encode(
        &mut self,
        value: &Constant,
        layout: &Layout,
        span: Span,
        words: &mut Vec<Word>,
    ) -> Result<()> {
        let index = self.index_type();
        match (&layout.form, value) {
            (Form::Number(numeric), Constant::Number(number)) => {
                let numbers = self.fitted(*number, *numeric, span);
                words.extend(
                    numeric
                        .types
                        .iter()
                        .zip(&*numbers)
                        .map(|(&ty, &it)| Word::Number(ty, it)),
                );
            }
            (Form::Wrapper(_, inner), _) => self.encode(&value.parts()[0], inner, span, words)?,
            (Form::Array(element, _) | Form::Slice(element), _) if element.words > 0 => {
                for part in value.parts() {
                    self.encode(part, element, span, words)?;
                }
            }
            (Form::Record(record), _) => {
                let (variant, fields) =
                    &record.variants[value.variant().map_or(0, |it| it.position)];
                for cell in &record.cells {
                    match fields.iter().position(|field| field.cell == cell.cell) {
                        Some(at) => {
                            self.encode(&value.parts()[at], &fields[at].layout, span, words)?;
                        }
                        None if cell.cell == 0 => words.push(Word::Number(index, variant.tag)),
                        None => {
                            words.extend((0..cell.layout.words).map(|_| Word::Number(index, 0)));
                        }
                    }
                }
            }
            (Form::Reference, Constant::Reference(referent)) => {
                let ty = layout.ty.referent().expect("it is a reference");
                words.push(Word::Address(self.referent_of(referent, ty, span)?.address));
                words.extend(
                    (layout.words > 1)
                        .then(|| Word::Number(index, index.wrap(referent.parts().len() as i64))),
                );
            }
            (Form::Pointer, Constant::Function(function)) => {
                words.push(Word::Number(
                    index,
                    self.linkage.pointer(&layout.ty, function, span),
                ));
            }
            _ => {}
        }
        Ok(())
    }

    /// Where a constant reference leads. Equal strings share their memory.
    fn referent_of(&mut self, value: &Constant, ty: &Type, span: Span) -> Result<Memory> {
        let key = (value.clone(), ty.clone());
        if let Some(&memory) = self.linkage.literals.get(&key) {
            return Ok(memory);
        }
        let layout = self.linkage.layouts.of(self.declarations, ty, span)?;
        let memory = self.literal(value, &layout, span)?;
        self.linkage.literals.insert(key, memory);
        Ok(memory)
    }
}

//! Constants that have to be run: those with statements, or calls of a `const fn`.
//!
//! The code is lowered with every check, and with Rust's own widths on the largest machine, whatever
//! the target. The IR's interpreter runs it, and the result is read back out of its memory.

use std::rc::Rc;

use super::linkage::Linkage;
use super::{Lowerer, Prepared};
use crate::checks::Checks;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::constant::Value;
use crate::front::declarations::Declarations;
use crate::front::layout::{Form, Layout, Layouts, Widths};
use crate::front::tree::Body;
use crate::front::types::Type;
use crate::ir::{Function, Inlining, Terminator};
use crate::source::Span;
use crate::target::Description;
use crate::{interpret, optimise};

/// The most IR operations that one constant may take.
const MAX_STEPS: u64 = 200_000_000;

pub fn constant(declarations: &mut Declarations, body: &Body, name: &str) -> Result<Value> {
    let (root, errors) = (body.entry().root, declarations.modules.errors.len());
    let span = body.expressions[root].span;
    let widths = Widths {
        target: Description::for_constants(),
        is_full: true,
    };
    let checks = Checks {
        general: true,
        overflow: true,
        lane_by_lane: false,
    };
    let mut linkage = Linkage::new(widths, checks, None);
    let entry = linkage.reserve(name, span);
    let prepared = Prepared::new(declarations, &mut linkage, body)?;
    let header = Function::new(name.to_owned(), span, Inlining::Never);
    let lowerer = Lowerer::new(declarations, &mut linkage, body, &prepared, header);
    linkage.functions[entry] = lowerer.run(|this| {
        let (result, index) = (this.fresh_copy(root)?, this.index_type());
        this.ir.function.results = vec![index];
        let address = this.ir.address_of(index, result.address);
        this.ir.leave(Terminator::Return(vec![address]));
        Ok(())
    });
    linkage.lower_wanted(declarations);
    if declarations.modules.errors.len() > errors {
        return Err(Diagnostic::CONSEQUENCE);
    }
    let functions = linkage
        .pointers
        .iter()
        .map(|it| Rc::new(it.function.clone()))
        .collect();
    let mut program = linkage.finish();
    optimise::prepare(&mut program, false)?;
    let (address, memory) = interpret::evaluate(&program, declarations.modules.sources, MAX_STEPS)?;
    let mut reader = Reader {
        declarations,
        layouts: Layouts::new(widths),
        memory,
        functions,
        span,
    };
    reader.value(&prepared.expressions[root], address as usize)
}

/// Reads values out of the interpreter's memory.
struct Reader<'a, 'p> {
    declarations: &'a mut Declarations<'p>,
    layouts: Layouts,
    memory: Vec<i64>,
    /// The function that each pointer leads to.
    functions: Vec<Rc<Type>>,
    span: Span,
}

impl Reader<'_, '_> {
    fn value(&mut self, layout: &Layout, at: usize) -> Result<Value> {
        Ok(match &layout.form {
            Form::Number(numeric) => Value::Number(
                numeric
                    .integer
                    .wrap(numeric.types[0].wrap(self.word(at)?).into()),
            ),
            Form::Wrapper(_, inner) => Value::Parts(Rc::new([self.value(inner, at)?])),
            Form::Array(element, length) => self.elements(element, *length as usize, at)?,
            Form::Record(record) => {
                let tag = if record.is_enum {
                    self.address(at)? as i64
                } else {
                    0
                };
                let found = record
                    .variants
                    .iter()
                    .find(|(variant, _)| variant.tag == tag);
                let (variant, fields) = found.ok_or_else(|| self.dangling())?;
                let fields = fields
                    .iter()
                    .map(|field| self.value(&field.layout, at + field.offset as usize));
                Value::record(
                    record.is_enum.then_some(*variant),
                    fields.collect::<Result<_>>()?,
                )
            }
            Form::Reference => {
                let ty = layout.ty.referent().expect("it is a reference");
                let (referent, address) = (
                    self.layouts.of(self.declarations, ty, self.span)?,
                    self.address(at)?,
                );
                Value::Reference(Rc::new(match &referent.form {
                    Form::Slice(element) => {
                        self.elements(element, self.address(at + 1)?, address)?
                    }
                    _ => self.value(&referent, address)?,
                }))
            }
            Form::Pointer => Value::Function(
                self.functions
                    .get(self.address(at)?)
                    .ok_or_else(|| self.dangling())?
                    .clone(),
            ),
            Form::Opaque | Form::Slice(_) => Value::Parts(Rc::new([])),
        })
    }

    fn elements(&mut self, element: &Layout, length: usize, start: usize) -> Result<Value> {
        let elements =
            (0..length).map(|at| self.value(element, start + at * element.words as usize));
        elements.collect::<Result<_>>().map(Value::Parts)
    }

    /// A word of the index type.
    fn address(&self, at: usize) -> Result<usize> {
        Ok(self.layouts.widths.target.index_type().wrap(self.word(at)?) as usize)
    }

    fn word(&self, at: usize) -> Result<i64> {
        self.memory.get(at).copied().ok_or_else(|| self.dangling())
    }

    fn dangling(&self) -> Diagnostic {
        Diagnostic::new(
            self.span,
            "this constant refers to a value that does not outlive it",
        )
    }
}

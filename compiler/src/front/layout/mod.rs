//! How a value of each concrete type lies in words.
//!
//! Fields are in order, and nothing is packed. An enum is a struct of its tag and some cells, which
//! its variants share only where their fields are held alike. So every word of memory keeps one
//! register type and one region, as the optimiser requires.

mod numeric;

use std::collections::HashMap;
use std::rc::Rc;

pub use numeric::{Fit, Numeric, Widths, Words, split};

use super::declarations::{Declarations, MAX_DEPENDENCY_DEPTH};
use super::tree::{Callee, Variant};
use super::types::{Integer, Name, Type};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::Ty;
use crate::source::Span;

const SEMAPHORES: i128 = 32;

/// A [value](Layout::is_value) of up to this many words is passed in registers.
const MOST_SPREAD_WORDS: u32 = 6;

pub struct Layout {
    pub ty: Type,
    /// The size in memory. It saturates, well above any machine's.
    pub words: u32,
    pub shape: Shape,
    pub form: Form,
    /// Whether it is the kind of thing that is made and taken apart in passing, such as a tuple, an
    /// `Option` or an iterator, and so belongs in registers. Plain structs and arrays are state.
    pub is_value: bool,
    pub has_arrays: bool,
    pub has_references: bool,
    /// Whether any part of it is visible to other CPUs.
    pub is_shared: bool,
}

/// How values of a type are carried.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Nothing,
    /// In registers of these types.
    Scalar(Words<Ty>),
    /// A V register and a length.
    Vector,
    /// In memory, until the optimiser takes it out.
    Aggregate,
}

pub enum Form {
    /// Nothing to look inside: `()`, a function or a vector.
    Opaque,
    Number(Numeric),
    /// An address, and for a slice or a `str` a length.
    Reference,
    /// The number of one of the program's functions that are used as pointers.
    Pointer,
    /// A struct that is just its one field: a scalar, or the array of a `Table`.
    Wrapper(String, Rc<Layout>),
    Record(Record),
    Array(Rc<Layout>, u32),
    /// A slice or a `str`, whose size only a reference knows.
    Slice(Rc<Layout>),
}

/// A struct, an enum, a tuple, or the captures of a closure.
pub struct Record {
    /// A number that no other record has.
    pub id: usize,
    pub is_enum: bool,
    /// All its memory, in order. An enum's first cell is its tag.
    pub cells: Vec<Field>,
    pub variants: Vec<(Variant, Vec<Field>)>,
}

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub cell: usize,
    pub offset: u32,
    pub layout: Rc<Layout>,
}

impl Layout {
    /// The layout within any wrappers.
    pub fn inner(&self) -> &Self {
        match &self.form {
            Form::Wrapper(_, inner) => inner.inner(),
            _ => self,
        }
    }

    /// The registers that carry a scalar or a vector.
    pub fn registers(&self, index: Ty) -> Vec<Ty> {
        match self.shape {
            Shape::Scalar(types) => types.to_vec(),
            Shape::Vector => vec![Ty::Vector, index],
            Shape::Nothing | Shape::Aggregate => Vec::new(),
        }
    }

    /// Whether this is an aggregate that is passed as its scalars.
    pub fn is_spread(&self) -> bool {
        self.shape == Shape::Aggregate
            && self.is_value
            && !self.has_arrays
            && self.words <= MOST_SPREAD_WORDS
    }

    /// Whether a function leaves such a result in its caller's memory.
    pub fn is_returned_in_memory(&self) -> bool {
        self.shape == Shape::Aggregate || self.words > 1
    }

    /// The element and the length of an array or a `Table`.
    pub fn array(&self) -> Option<(&Self, u32)> {
        match &self.inner().form {
            Form::Array(element, length) => Some((element, *length)),
            _ => None,
        }
    }

    fn leaf(ty: &Type, shape: Shape, form: Form) -> Self {
        let words = match shape {
            Shape::Scalar(types) => types.len() as u32,
            _ => 0,
        };
        Self {
            ty: ty.clone(),
            words,
            shape,
            is_value: words > 1 || matches!(form, Form::Reference),
            has_arrays: false,
            has_references: matches!(form, Form::Reference),
            is_shared: false,
            form,
        }
    }

    fn number(ty: &Type, numeric: Numeric) -> Self {
        Self::leaf(ty, Shape::Scalar(numeric.types), Form::Number(numeric))
    }

    /// A layout with the properties of its parts.
    fn compound(ty: &Type, words: u32, shape: Shape, form: Form, parts: &[Rc<Self>]) -> Self {
        let any = |has: fn(&Self) -> bool| parts.iter().any(|part| has(part));
        let is_array = matches!(form, Form::Array(..));
        let is_passing = match ty {
            Type::Adt(name, _) if name.is("Table") => false,
            Type::Adt(name, arguments) => name.is_library || !arguments.is_empty(),
            _ => true,
        };
        let has_data = matches!(&form, Form::Record(record) if record.is_enum && words > 1);
        let is_shared = any(|it| it.is_shared)
            || matches!(ty, Type::Adt(it, _) if it.is("Shared") || it.is("Semaphore"));
        let is_value = match shape {
            Shape::Aggregate => {
                !is_array && !is_shared && (is_passing || has_data || any(|it| it.is_value))
            }
            _ => any(|it| it.is_value),
        };
        Self {
            ty: ty.clone(),
            words,
            shape,
            form,
            is_value,
            has_arrays: is_array || any(|it| it.has_arrays),
            has_references: any(|it| it.has_references),
            is_shared,
        }
    }
}

/// The layouts of one program.
pub struct Layouts {
    pub widths: Widths,
    /// A layout is `None` while it is being worked out.
    known: HashMap<Type, Option<Result<Rc<Layout>>>>,
    depth: usize,
    records: usize,
}

/// The names and types of the fields of each variant.
type Variants = Vec<(Variant, Vec<(String, Type)>)>;

impl Layouts {
    pub fn new(widths: Widths) -> Self {
        Self {
            widths,
            known: HashMap::new(),
            depth: 0,
            records: 0,
        }
    }

    pub fn of(
        &mut self,
        declarations: &mut Declarations,
        ty: &Type,
        span: Span,
    ) -> Result<Rc<Layout>> {
        match self.known.get(ty) {
            Some(Some(known)) => return known.clone(),
            None if self.depth <= 2 * MAX_DEPENDENCY_DEPTH => {}
            _ => {
                return Err(
                    Diagnostic::new(span, format!("`{ty}` is defined in terms of itself"))
                        .help("hold a reference, or an index into an array"),
                );
            }
        }
        self.known.insert(ty.clone(), None);
        self.depth += 1;
        let layout = self.work_out(declarations, ty, span).map(Rc::new);
        self.depth -= 1;
        self.known.insert(ty.clone(), Some(layout.clone()));
        layout
    }

    /// Refuses a value that is larger than all of memory.
    pub fn check_size(&self, layout: &Layout, span: Span) -> Result<()> {
        let (machine, memory) = (self.widths.target.name(), self.widths.target.memory_words());
        if layout.words > memory {
            let message = format!(
                "`{}` does not fit the {machine}'s memory of {memory} words",
                layout.ty
            );
            return Err(Diagnostic::new(span, message));
        }
        Ok(())
    }

    fn work_out(
        &mut self,
        declarations: &mut Declarations,
        ty: &Type,
        span: Span,
    ) -> Result<Layout> {
        let index = self.widths.target.index_type();
        let variants = match ty {
            _ if let Some(integer) = ty.as_integer() => {
                return Ok(Layout::number(ty, self.widths.numeric(integer)));
            }
            Type::Reference { to, .. } => {
                let words = 1 + usize::from(matches!(**to, Type::Slice(_) | Type::Str));
                let types = std::iter::repeat_n(index, words).collect();
                return Ok(Layout::leaf(ty, Shape::Scalar(types), Form::Reference));
            }
            Type::Pointer(..) => {
                return Ok(Layout::leaf(
                    ty,
                    Shape::Scalar(Words::one(index)),
                    Form::Pointer,
                ));
            }
            Type::Array(..) | Type::Slice(_) | Type::Str => {
                let element =
                    self.stored(declarations, ty.parts().next().unwrap_or(&Type::U8), span)?;
                let (words, form) = match ty.parts().nth(1) {
                    Some(&Type::Number(length)) => {
                        let length = u32::try_from(length).unwrap_or(u32::MAX);
                        if length > self.widths.target.memory_words() && element.words == 0 {
                            return Err(Diagnostic::new(
                                span,
                                format!("`{ty}` is too long to index"),
                            ));
                        }
                        (
                            element.words.saturating_mul(length),
                            Form::Array(Rc::clone(&element), length),
                        )
                    }
                    _ => (0, Form::Slice(Rc::clone(&element))),
                };
                return Ok(Layout::compound(
                    ty,
                    words,
                    Shape::Aggregate,
                    form,
                    &[element],
                ));
            }
            Type::Adt(name, arguments) => {
                return self.adt(declarations, ty, (name, arguments), span);
            }
            Type::Tuple(fields) => {
                let fields = fields
                    .iter()
                    .enumerate()
                    .map(|(at, ty)| (at.to_string(), ty.clone()));
                vec![(Variant::ONLY, fields.collect())]
            }
            Type::Closure(_, id, _) => {
                let body = declarations.instance_body(&Callee::Closure(ty.clone()), span)?;
                let fields = body.closures[*id].captures.iter().map(|capture| {
                    let local = &body.locals[capture.local];
                    let ty = local.ty.clone();
                    (
                        local.name.clone(),
                        if capture.is_reference {
                            Type::reference(ty, true)
                        } else {
                            ty
                        },
                    )
                });
                vec![(Variant::ONLY, fields.collect())]
            }
            _ => return Ok(Layout::leaf(ty, Shape::Nothing, Form::Opaque)),
        };
        self.record(declarations, ty, variants, false, span)
    }

    fn adt(
        &mut self,
        declarations: &mut Declarations,
        ty: &Type,
        (name, arguments): (&Name, &[Type]),
        span: Span,
    ) -> Result<Layout> {
        match arguments {
            [Type::Integer(Integer::I32 | Integer::I64 | Integer::U64)] if name.is("Vector") => {
                return Ok(Layout::leaf(ty, Shape::Vector, Form::Opaque));
            }
            [lane] if name.is("Vector") && lane.is_float() => {
                return Ok(Layout::leaf(ty, Shape::Vector, Form::Opaque));
            }
            _ if ty.is_float() && !self.widths.target.has_floats() => {
                let message = format!("the {} has no floating point", self.widths.target.name());
                return Err(Diagnostic::new(span, message)
                    .help("use scaled integers, such as thousandths in an `i32`, or the Cray"));
            }
            _ if name.is("Vector") => {
                return Err(Diagnostic::new(
                    span,
                    "a vector holds `i32`, `i64`, `u64` or `f64`",
                ));
            }
            [Type::Number(SEMAPHORES..)] if name.is("Semaphore") => {
                return Err(Diagnostic::new(
                    span,
                    "semaphores are numbered from 0 to 31",
                ));
            }
            _ => {}
        }
        for block in declarations
            .modules
            .impls
            .get("Drop")
            .cloned()
            .unwrap_or_default()
        {
            if declarations
                .type_of(block)
                .is_ok_and(|it| it.has_head_of(ty))
            {
                declarations.trait_of(block)?;
            }
        }
        let span = if name.is_library {
            span
        } else {
            declarations.item(name.item).span
        };
        let (adt, mut variants) = (declarations.adt(name.item)?, Vec::new());
        for variant in &adt.variants {
            let names = variant.fields.iter().map(|field| field.name.clone());
            let types = declarations.field_types(ty, variant.id.position, span)?;
            variants.push((variant.id, Vec::from_iter(names.zip(types))));
        }
        if let (false, [(_, fields)]) = (adt.is_enum, &variants[..])
            && let [(field, only)] = &fields[..]
            && let only = self.stored(declarations, only, span)?
            && (matches!(only.shape, Shape::Scalar(_)) || name.is("Table"))
        {
            let form = Form::Wrapper(field.clone(), Rc::clone(&only));
            return Ok(Layout::compound(ty, only.words, only.shape, form, &[only]));
        }
        self.record(declarations, ty, variants, adt.is_enum, span)
    }

    fn record(
        &mut self,
        declarations: &mut Declarations,
        ty: &Type,
        written: Variants,
        is_enum: bool,
        span: Span,
    ) -> Result<Layout> {
        let tag = Layout::number(
            &Type::Integer(Integer::index(self.widths.target)),
            self.widths.index(),
        );
        let mut cells = Vec::from_iter(is_enum.then(|| Field {
            name: "tag".to_owned(),
            cell: 0,
            offset: 0,
            layout: Rc::new(tag),
        }));
        let (mut words, mut variants, mut parts) = (u32::from(is_enum), Vec::new(), Vec::new());
        for (variant, written) in written {
            let mut fields: Vec<Field> = Vec::new();
            for (name, ty) in written {
                let layout = self.stored(declarations, &ty, span)?;
                let is_free = |cell: &&Field| {
                    (cell.layout.ty == ty
                        || matches!(layout.shape, Shape::Scalar(_))
                            && cell.layout.shape == layout.shape)
                        && fields.iter().all(|field| field.cell != cell.cell)
                };
                let shared = cells.iter().skip(1).filter(|_| is_enum).find(is_free);
                let (cell, offset) = shared.map_or((cells.len(), words), |it| (it.cell, it.offset));
                parts.push(Rc::clone(&layout));
                let field = Field {
                    name,
                    cell,
                    offset,
                    layout,
                };
                if cell == cells.len() {
                    words = words.saturating_add(field.layout.words);
                    cells.push(field.clone());
                }
                fields.push(field);
            }
            variants.push((variant, fields));
        }
        let shape = if is_enum && words == 1 {
            cells[0].layout.shape
        } else {
            Shape::Aggregate
        };
        self.records += 1;
        let record = Record {
            id: self.records,
            is_enum,
            cells,
            variants,
        };
        Ok(Layout::compound(
            ty,
            words,
            shape,
            Form::Record(record),
            &parts,
        ))
    }

    /// The layout of a field or an element.
    fn stored(
        &mut self,
        declarations: &mut Declarations,
        ty: &Type,
        span: Span,
    ) -> Result<Rc<Layout>> {
        let layout = self.of(declarations, ty, span)?;
        layout.check_storable(span)?;
        Ok(layout)
    }
}

impl Layout {
    /// Refuses what cannot be put in memory.
    pub fn check_storable(&self, span: Span) -> Result<()> {
        match (self.shape, &self.form) {
            (Shape::Vector, _) => Err(Diagnostic::new(
                span,
                "a vector cannot be borrowed, captured, or part of another value",
            )
            .help("pass it by value, and return it, or `store` it in a table")),
            (_, Form::Slice(_)) => Err(Diagnostic::new(
                span,
                format!("the size of `{}` is not known", self.ty),
            )
            .help("use a reference to it")),
            _ => Ok(()),
        }
    }
}

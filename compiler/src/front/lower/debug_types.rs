//! Describing types to a debugger.

use std::collections::HashMap;

use super::place::Memory;
use crate::debug_info::{self, DebugInfo, Field, Form as Shown, Variant};
use crate::diagnostic::Result;
use crate::front::declarations::Declarations;
use crate::front::layout::{Form, Layout, Layouts};
use crate::front::types::Type;
use crate::source::Span;

/// Types are followed through so many parts and references, since generic ones need never end.
const MOST_DEPTH: usize = 40;

/// The debug information of a program, while it is gathered.
#[derive(Default)]
pub struct DebugTables {
    pub info: DebugInfo,
    /// The word that points to the newest frame, once a function has needed it.
    pub newest_frame: Option<Memory>,
    numbers: HashMap<Type, usize>,
}

/// Adds types to the tables.
pub struct Describer<'a, 'p> {
    pub tables: &'a mut DebugTables,
    pub layouts: &'a mut Layouts,
    pub declarations: &'a mut Declarations<'p>,
    pub span: Span,
}

impl Describer<'_, '_> {
    /// The number of a type that lies at this depth within a variable's.
    pub fn describe(&mut self, layout: &Layout, depth: usize) -> usize {
        if let Some(&known) = self.tables.numbers.get(&layout.ty) {
            return known;
        }
        let number = self.tables.info.types.len();
        self.tables.numbers.insert(layout.ty.clone(), number);
        self.tables.info.types.push(debug_info::Type {
            name: layout.ty.to_string(),
            words: layout.words,
            form: Shown::Opaque,
        });
        if depth < MOST_DEPTH
            && let Ok(form) = self.form(layout, depth + 1)
        {
            self.tables.info.types[number].form = form;
        }
        number
    }

    fn form(&mut self, layout: &Layout, depth: usize) -> Result<Shown> {
        Ok(match (&layout.ty, &layout.form) {
            (Type::Bool, _) => Shown::Bool,
            (Type::Char, _) => Shown::Char,
            (Type::Unit, _) => Shown::Struct(self.variant(&layout.ty, 0, Vec::new())?),
            (ty, _) if ty.is_float() => Shown::Float,
            (_, Form::Number(numeric)) => Shown::Integer {
                bits: numeric.types[0].bits(),
                is_signed: numeric.types.top().is_signed(),
            },
            (Type::Reference { to, .. }, _) => {
                let referent = self.layouts.of(self.declarations, to, self.span)?;
                match &referent.form {
                    _ if **to == Type::Str => Shown::StrReference,
                    Form::Slice(element) => Shown::SliceReference(self.describe(element, depth)),
                    _ => Shown::Reference(self.describe(&referent, depth)),
                }
            }
            _ if let Some((element, length)) = layout.array() => {
                Shown::Array(self.describe(element, depth), length)
            }
            (ty, Form::Wrapper(name, only)) => {
                let field = self.field(name, 0, only, depth);
                Shown::Struct(self.variant(ty, 0, vec![field])?)
            }
            (ty, Form::Record(record)) => {
                let mut variants = Vec::new();
                for (id, fields) in &record.variants {
                    let fields = (fields.iter())
                        .map(|it| self.field(&it.name, it.offset, &it.layout, depth))
                        .collect();
                    variants.push(self.variant(ty, id.position, fields)?);
                }
                match record.is_enum {
                    true => Shown::Enum(variants),
                    false => Shown::Struct(variants.remove(0)),
                }
            }
            _ => Shown::Opaque,
        })
    }

    fn field(&mut self, name: &str, offset: u32, layout: &Layout, depth: usize) -> Field {
        let (name, ty) = (name.to_owned(), self.describe(layout, depth));
        Field { name, offset, ty }
    }

    fn variant(&mut self, ty: &Type, position: usize, fields: Vec<Field>) -> Result<Variant> {
        let (name, tag) = match ty {
            Type::Adt(name, _) => {
                let adt = self.declarations.adt(name.item)?;
                let variant = &adt.variants[position];
                (variant.name.clone(), variant.id.tag)
            }
            Type::Closure(..) => (ty.to_string(), 0),
            _ => (String::new(), 0),
        };
        Ok(Variant { name, tag, fields })
    }
}

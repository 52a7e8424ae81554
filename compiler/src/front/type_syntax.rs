//! Written types, and what they mean.

use std::rc::Rc;

use super::declarations::Declarations;
use super::modules::{Namespace, Scope};
use super::parse::span;
use super::resolve::{Builtin, Definition};
use super::types::{Integer, Type};
use crate::diagnostic::{Diagnostic, Result};
use crate::source::Span;

const SEMAPHORES: i128 = 32;

impl Declarations<'_> {
    /// A type that values may have while the program runs.
    pub fn runtime_type(&mut self, scope: Scope, syntax: &syn::Type) -> Result<Type> {
        let ty = self.written_type(scope, syntax)?;
        if let Type::Integer(integer) = ty {
            integer.on(self.target(), span(scope.file, syntax))?;
        }
        Ok(ty)
    }

    /// A type that is part of a struct or table.
    pub fn stored_type(&mut self, scope: Scope, syntax: &syn::Type) -> Result<Type> {
        let ty = self.runtime_type(scope, syntax)?;
        check_storable(&ty, span(scope.file, syntax))?;
        Ok(ty)
    }

    /// Any type, including integers that only a constant may have.
    pub fn written_type(&mut self, scope: Scope, syntax: &syn::Type) -> Result<Type> {
        let place = span(scope.file, syntax);
        let outside =
            |what: &str, rewrite: &str| Err(Diagnostic::outside_subset(place, what, rewrite));
        match syntax {
            syn::Type::Paren(inner) => self.written_type(scope, &inner.elem),
            syn::Type::Never(_) => Ok(Type::Never),
            syn::Type::Tuple(tuple) if tuple.elems.is_empty() => Ok(Type::Unit),
            syn::Type::Reference(reference) => {
                let to = self.runtime_type(scope, &reference.elem)?;
                Ok(Type::reference(to, reference.mutability.is_some()))
            }
            syn::Type::Path(ty) if ty.qself.is_none() => {
                let definition = self
                    .modules
                    .resolve_whole(scope, &ty.path, Namespace::Types)?;
                let arguments = ty.path.segments.last().map(|segment| &segment.arguments);
                self.named_type(scope, definition, arguments, place)
            }
            syn::Type::Array(_) | syn::Type::Slice(_) => outside(
                "arrays and slices",
                "use `Table<T, N>`, which is indexed without `usize`",
            ),
            syn::Type::Tuple(_) => outside("tuples", "use a struct, or `&mut` parameters"),
            syn::Type::Ptr(_) => outside("raw pointers", "use a reference, or an index"),
            syn::Type::FnPtr(_) => outside("function pointers", "`match` on an enum instead"),
            _ => outside("such types", "name the type in full"),
        }
    }

    pub fn named_type(
        &mut self,
        scope: Scope,
        definition: Definition,
        arguments: Option<&syn::PathArguments>,
        place: Span,
    ) -> Result<Type> {
        use syn::GenericArgument::Type as Written;
        let arguments: Vec<_> = match arguments {
            Some(syn::PathArguments::AngleBracketed(list)) => list.args.iter().collect(),
            _ => Vec::new(),
        };
        let builtin = match (definition, &arguments[..]) {
            (Definition::Builtin(builtin), _) => builtin,
            (Definition::Item(item), []) => return self.declared_type(item),
            (Definition::Item(item), _) => {
                self.declared_type(item)?;
                return Err(Diagnostic::new(place, "this type takes no arguments"));
            }
            (Definition::Bool, []) => return Ok(Type::Bool),
            (Definition::Int, []) => return Ok(Type::Integer(Integer::index(self.target()))),
            (Definition::Integer(integer), []) => return Ok(Type::Integer(integer)),
            _ => return Err(Diagnostic::new(place, "this is not a type")),
        };
        let ty = match (builtin, &arguments[..]) {
            (Builtin::Table | Builtin::Generated, [Written(element), length]) => {
                let element = self.stored_type(scope, element)?;
                Type::Table(Rc::new(element), self.size_argument(scope, length)?)
            }
            (Builtin::SharedTable, [length]) => {
                Type::Table(Rc::new(Type::Shared), self.size_argument(scope, length)?)
            }
            (Builtin::Semaphore, [number]) => match self.size_argument(scope, number)? {
                number if i128::from(number) < SEMAPHORES => Type::Semaphore(number as u8),
                _ => {
                    return Err(Diagnostic::new(
                        place,
                        "semaphores are numbered from 0 to 31",
                    ));
                }
            },
            (Builtin::Vector, []) => Type::Vector(Rc::new(Type::Integer(Integer::U64))),
            (Builtin::Vector, [Written(lane)]) => match self.runtime_type(scope, lane)? {
                lane @ Type::Integer(_) => Type::Vector(Rc::new(lane)),
                _ => return Err(Diagnostic::new(place, "a vector holds integers")),
            },
            (Builtin::Device, []) => Type::Device,
            (Builtin::Lanes, []) => Type::Lanes,
            (Builtin::Shared, []) => Type::Shared,
            _ => {
                return Err(Diagnostic::new(place, "this type has the wrong arguments")
                    .help("write them as in `Table<Int, 64>`, `Vector<i64>` or `Semaphore<0>`"));
            }
        };
        self.check_size(&ty, place)?;
        Ok(ty)
    }

    pub fn check_size(&self, ty: &Type, place: Span) -> Result<()> {
        let (machine, memory) = (self.target().name(), self.target().memory_words());
        if ty.words() > memory {
            let message = format!("`{ty}` does not fit the {machine}'s memory of {memory} words");
            return Err(Diagnostic::new(place, message));
        }
        Ok(())
    }

    fn size_argument(&mut self, scope: Scope, argument: &syn::GenericArgument) -> Result<u32> {
        match argument {
            syn::GenericArgument::Const(size) => self.size(scope, size),
            // The parser cannot tell the name of a constant from that of a type.
            syn::GenericArgument::Type(syn::Type::Path(name)) => {
                let path = syn::ExprPath {
                    attrs: Vec::new(),
                    qself: None,
                    path: name.path.clone(),
                };
                self.size(scope, &syn::Expr::Path(path))
            }
            _ => Err(Diagnostic::new(
                span(scope.file, argument),
                "expected a number",
            )),
        }
    }

    /// The length of a table. It saturates, well above any machine's memory.
    pub fn size(&mut self, scope: Scope, syntax: &syn::Expr) -> Result<u32> {
        let words = self.evaluate(scope, syntax, &Type::Integer(Integer::USIZE))?;
        Ok(u32::try_from(words[0]).unwrap_or(u32::MAX))
    }
}

pub fn check_storable(ty: &Type, place: Span) -> Result<()> {
    if ty.is_storable() {
        return Ok(());
    }
    Err(Diagnostic::outside_subset(
        place,
        format!("structs and tables that hold `{ty}`"),
        "pass it as a parameter, or keep an index instead",
    ))
}

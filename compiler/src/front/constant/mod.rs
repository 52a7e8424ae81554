//! The values of constants.
//!
//! `fold` works out plain expressions on the tree. Whatever has statements or calls a `const fn` is
//! lowered like any other code and run by the IR's interpreter, in `lower::constant`.

mod definitions;
mod fold;

use std::rc::Rc;

pub use fold::{Folder, Unfolded};

use super::declarations::{Declarations, wrong_kind};
use super::modules::{Item, Namespace, Scope, Syntax};
use super::resolve::Definition;
use super::tree::{Body, Callee, Instance, Variant};
use super::type_syntax::names;
use super::types::Type;
use super::{attributes, check, lower};
use crate::diagnostic::{Diagnostic, Result};
use crate::source::Span;

/// A constant's value, which is the same for every machine.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// An integer, a `bool` or a `char`.
    Number(i128),
    /// The fields of a struct or a tuple, the elements of an array or a slice, or the bytes of a
    /// `str`.
    Parts(Rc<[Value]>),
    Variant(Variant, Rc<[Value]>),
    Reference(Rc<Value>),
    /// A function pointer, by the type of the function.
    Function(Rc<Type>),
}

impl Value {
    /// A reference to some bytes.
    pub fn bytes(bytes: &[u8]) -> Self {
        let bytes = bytes.iter().map(|&byte| Self::Number(byte.into()));
        Self::Reference(Rc::new(Self::Parts(bytes.collect())))
    }

    /// The nearest `f64` of the Cray, if it is in Rust's range.
    pub fn float(number: f64) -> Option<Self> {
        sim_cray::float::from_f64(number).map(Self::of_word)
    }

    /// The `f64` that has these bits.
    pub fn of_word(word: u64) -> Self {
        Self::Parts(Rc::new([Self::Number(word.cast_signed().into())]))
    }

    pub fn record(variant: Option<Variant>, fields: Vec<Self>) -> Self {
        match variant {
            Some(variant) => Self::Variant(variant, fields.into()),
            None => Self::Parts(fields.into()),
        }
    }

    pub fn variant(&self) -> Option<Variant> {
        match self {
            Self::Variant(variant, _) => Some(*variant),
            _ => None,
        }
    }

    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Parts(parts) | Self::Variant(_, parts) => parts,
            _ => &[],
        }
    }

    /// The number, or an enum's tag, within any one-field structs.
    pub fn number(&self) -> Option<i128> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Variant(variant, _) => Some(variant.tag.into()),
            Self::Parts(parts) if parts.len() == 1 => parts[0].number(),
            _ => None,
        }
    }
}

impl Declarations<'_> {
    /// The value of a `const` or `static`, and the item that gives it, which for a trait's
    /// constant may be in an `impl` block.
    pub fn constant(&mut self, wanted: &Instance, span: Span) -> Result<(Value, Instance)> {
        let Callee::Function(found) = self.implementation(wanted, span)? else {
            unreachable!("no constant is derived")
        };
        let key = (found.item, found.clone());
        let value = self.memoised(
            key,
            |known| &mut known.constants,
            |this, item| {
                let Syntax::Constant(written, _) = &item.syntax else {
                    return Err(wrong_kind(item, "a constant"));
                };
                if let Some(value) = this.defined(item)? {
                    return Ok(value);
                }
                let name = attributes::intrinsic(&item.attributes);
                if let Some(figure) = name.and_then(|name| this.target().figure(&name)) {
                    return Ok(Value::Number(figure.into()));
                }
                if this.is_generated(item.scope, written) {
                    return this.generated(item);
                }
                let body = this.instance_body(&Callee::Function(found.clone()), item.span)?;
                this.evaluate(&body, &item.path)
            },
        )?;
        Ok((value, found))
    }

    /// The value of an integer that a type or a variant is written with.
    pub fn number(&mut self, scope: Scope, syntax: &syn::Expr, ty: Type) -> Result<i128> {
        let body = check::anonymous(self, scope, syntax, ty)?;
        let body = self.instantiate(body, &[])?;
        let span = body.expressions[body.entry().root].span;
        let number = self.evaluate(&body, "constant")?.number();
        number.ok_or_else(|| Diagnostic::new(span, "this is not a number"))
    }

    fn evaluate(&mut self, body: &Body, name: &str) -> Result<Value> {
        match Folder::with_references(body).value(body.entry().root) {
            Ok(value) => Ok(value),
            Err(Unfolded::Faulty(error)) => Err(error),
            Err(Unfolded::NotPlain) => lower::constant(self, body, name),
        }
    }

    fn is_generated(&mut self, scope: Scope, written: &syn::Type) -> bool {
        let syn::Type::Path(ty) = written else {
            return false;
        };
        let path = names(&Vec::from_iter(&ty.path.segments));
        let found = self.modules.resolve(scope.module, &path, Namespace::Types);
        matches!(found, Some(Definition::Item(id)) if self.item(id).name.is("Generated"))
    }

    /// A table whose words the package supplies.
    fn generated(&mut self, item: &Item) -> Result<Value> {
        let name = &*item.name.text;
        let Some(words) = self.modules.package.tables.get(name) else {
            return Err(
                Diagnostic::new(item.span, format!("no words were supplied for `{name}`"))
                    .help("compute it with a `const fn`, or read it with `include_bytes!`"),
            );
        };
        let (ty, mut needed) = (self.type_of(item.name.item)?, 0);
        let mut next = || {
            needed += 1;
            words.get(needed - 1).copied()
        };
        match self.filled(&ty, &mut next, item.span)? {
            Some(value) if needed == words.len() => Ok(value),
            _ => {
                let message = format!(
                    "`{name}` does not have the {} words that were supplied",
                    words.len()
                );
                Err(Diagnostic::new(item.span, message))
            }
        }
    }

    /// A value with the next word in each of its scalars, unless the words run out.
    fn filled(
        &mut self,
        ty: &Type,
        next: &mut dyn FnMut() -> Option<i64>,
        span: Span,
    ) -> Result<Option<Value>> {
        let (types, copies) = match ty {
            Type::Array(element, length) if let Type::Number(length) = **length => {
                (vec![(**element).clone()], length as usize)
            }
            Type::Adt(name, _)
                if let adt = self.adt(name.item)?
                    && adt.is_enum =>
            {
                let tag = next();
                let variant = adt
                    .variants
                    .iter()
                    .find(|it| Some(it.id.tag) == tag && it.fields.is_empty());
                return Ok(variant.map(|it| Value::record(Some(it.id), Vec::new())));
            }
            _ if ty.is_float() => {
                return Ok(next().and_then(|bits| Value::float(f64::from_bits(bits as u64))));
            }
            Type::Adt(..) | Type::Tuple(_) => (self.field_types(ty, 0, span)?, 1),
            _ => {
                let number = ty
                    .as_integer()
                    .zip(next())
                    .map(|(integer, word)| integer.wrap(word.into()));
                return Ok(number.map(Value::Number));
            }
        };
        let parts = (0..copies)
            .flat_map(|_| &types)
            .map(|ty| self.filled(ty, next, span));
        Ok(parts.collect::<Result<Option<_>>>()?.map(Value::Parts))
    }
}

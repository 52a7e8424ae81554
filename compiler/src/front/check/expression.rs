//! The dispatch over kinds of expression, and those that simply name or build a value.

use std::rc::Rc;

use syn::Expr as E;

use super::Checker;
use crate::analysis::Range;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::attributes;
use crate::front::declarations::MAX_DEPENDENCY_DEPTH;
use crate::front::modules::{ItemId, Namespace, Syntax};
use crate::front::resolve::{Builtin, Definition};
use crate::front::tree::{ExprId, Kind};
use crate::front::types::{Enum, Integer, Struct, Type};
use crate::source::Span;

const NOVA_TICKS_PER_SECOND: i128 = 100;

impl Checker<'_, '_> {
    pub(super) fn expression(&mut self, syntax: &syn::Expr) -> Result<ExprId> {
        attributes::check(self.scope.file, attributes_of(syntax))?;
        match syntax {
            E::Paren(inner) => self.expression(&inner.expr),
            E::Lit(literal) => self.literal(&literal.lit),
            E::Path(path) if path.qself.is_none() => self.path(&path.path),
            E::Struct(literal) if literal.qself.is_none() => self.struct_literal(literal),
            E::Tuple(tuple) if tuple.elems.is_empty() => Ok(self.unit(self.span(tuple))),

            E::Field(field) => self.field(field),
            E::Index(index) => self.index(index),
            E::Reference(reference) => {
                let place = self.expression(&reference.expr)?;
                let span = self.span(&reference.and_token).to(self.span_of(place));
                self.borrow(place, reference.mutability.is_some(), span)
            }
            E::Assign(assignment) => self.assignment(assignment),

            E::Unary(unary) => self.unary(unary),
            E::Binary(binary) => self.binary(binary),
            E::Cast(cast) => self.cast(cast),

            E::Call(call) => self.call(call),
            E::MethodCall(call) => self.method_call(call),
            E::Macro(call) => self.macro_call(&call.mac),

            E::Block(block) => self.labelled_block(block),
            E::If(choice) => self.if_else(choice),
            E::Match(choice) => self.match_arms(choice),
            E::While(looping) => self.while_loop(looping),
            E::Loop(looping) => self.plain_loop(looping),
            E::ForLoop(looping) => self.for_loop(looping),
            E::Break(exit) => self.break_out(exit),
            E::Continue(exit) => self.continue_loop(exit),
            E::Return(exit) => self.return_value(exit),
            _ => Err(refusal(syntax, self.span(syntax))),
        }
    }

    pub(super) fn unit(&mut self, span: Span) -> ExprId {
        self.add(
            Kind::Block {
                statements: Vec::new(),
                tail: None,
            },
            Type::Unit,
            span,
        )
    }

    pub(super) fn literal(&mut self, literal: &syn::Lit) -> Result<ExprId> {
        let span = self.span(literal);
        let floats =
            || Diagnostic::outside_subset(span, "floating-point numbers", "use scaled integers");
        let (value, ty) = match literal {
            syn::Lit::Bool(truth) => (truth.value.into(), Type::Bool),
            syn::Lit::Byte(byte) => (byte.value().into(), Type::Integer(Integer::U8)),
            syn::Lit::Char(character) if character.value().is_ascii() => (
                u32::from(character.value()).into(),
                Type::Integer(Integer::U8),
            ),
            syn::Lit::Int(number) => {
                let ty = match number.suffix() {
                    "" => self.inference.some_integer(),
                    "f32" | "f64" => return Err(floats()),
                    suffix => Type::Integer(Integer::named(suffix).ok_or_else(|| {
                        Diagnostic::new(span, format!("`{suffix}` is not a guest integer type"))
                    })?),
                };
                let too_large = |_| Diagnostic::new(span, "this number is too large");
                (number.base10_parse::<i128>().map_err(too_large)?, ty)
            }
            syn::Lit::Float(_) => return Err(floats()),
            _ => {
                let rewrite = "keep ASCII codes in a `Table<Int, N>`, or `print` the literal";
                return Err(Diagnostic::outside_subset(span, "strings", rewrite));
            }
        };
        Ok(self.add(Kind::Literal(value), ty, span))
    }

    pub(super) fn path(&mut self, path: &syn::Path) -> Result<ExprId> {
        let span = self.span(path);
        if let Some(name) = path.get_ident()
            && let Some(local) = self.variable(name)
        {
            if self.poisoned.contains(&local) {
                return Err(Diagnostic::CONSEQUENCE);
            }
            return Ok(self.add(Kind::Local(local), self.locals[local].ty.clone(), span));
        }
        match self
            .declarations
            .modules
            .resolve(self.scope, path, Namespace::Values)?
        {
            (Definition::Item(item), None) => self.item_value(item, span),
            (Definition::Variant(item, position), None) => {
                let ty = self.enum_of(item, span)?;
                Ok(self.add(Kind::Literal(ty.variants[position].1), Type::Enum(ty), span))
            }
            (Definition::Builtin(Builtin::TicksPerSecond), None) => Ok(self.add(
                Kind::Literal(NOVA_TICKS_PER_SECOND),
                self.index_type(),
                span,
            )),
            (owner, Some(limit)) if matches!(&*limit, "MIN" | "MAX") && self.is_int(owner) => {
                let range = Range::of(self.declarations.target().index_type());
                let value = if limit == "MIN" {
                    range.low
                } else {
                    range.high
                };
                Ok(self.add(Kind::Literal(value), self.index_type(), span))
            }
            (owner, Some(member)) => {
                let owner = self
                    .declarations
                    .named_type(self.scope, owner, None, span)?;
                self.member_value(owner, &member, span)
            }
            _ => Err(functions_as_values(span)),
        }
    }

    /// Whether a type is written as `Int`, or as an alias of that.
    fn is_int(&self, owner: Definition) -> bool {
        let modules = &self.declarations.modules;
        let aliased = |definition: &Definition| {
            let Definition::Item(item) = *definition else {
                return None;
            };
            let item = &modules.items[item];
            let Syntax::Alias(alias) = &*item.syntax else {
                return None;
            };
            let syn::Type::Path(ty) = &*alias.ty else {
                return None;
            };
            modules
                .resolve_whole(item.scope, &ty.path, Namespace::Types)
                .ok()
        };
        let mut names = std::iter::successors(Some(owner), aliased).take(MAX_DEPENDENCY_DEPTH);
        names.any(|name| name == Definition::Int)
    }

    fn item_value(&mut self, item: ItemId, span: Span) -> Result<ExprId> {
        match &*self.declarations.item(item).syntax {
            Syntax::Function(..) => Err(functions_as_values(span)),
            Syntax::Struct(_) => {
                let ty = self.struct_of(item, span)?;
                self.struct_value(ty, Vec::new(), None, span)
            }
            _ => {
                let constant = self.declarations.constant(item)?;
                let ty = constant.ty.clone();
                Ok(self.add(Kind::Constant(item, constant), ty, span))
            }
        }
    }

    fn member_value(&mut self, owner: Type, member: &str, span: Span) -> Result<ExprId> {
        let (value, ty) = match (&owner, member) {
            (Type::Integer(integer), "MIN") => (*integer.range().start(), owner),
            (Type::Integer(integer), "MAX") => (*integer.range().end(), owner),
            (Type::Integer(integer), "BITS") => (integer.bits.into(), Type::Integer(Integer::U32)),
            (Type::Enum(ty), _) if let Some(found) = ty.variants.iter().find(|v| v.0 == member) => {
                (found.1, owner)
            }
            _ => {
                let item = self.associated(&owner, member);
                return self.item_value(item.ok_or_else(|| no_member(&owner, member, span))?, span);
            }
        };
        Ok(self.add(Kind::Literal(value), ty, span))
    }

    pub(super) fn associated(&self, owner: &Type, name: &str) -> Option<ItemId> {
        self.declarations
            .modules
            .associated
            .get(&(owner.nominal()?.item, name.to_owned()))
            .copied()
    }

    fn enum_of(&mut self, item: ItemId, span: Span) -> Result<Rc<Enum>> {
        match self.declarations.declared_type(item)? {
            Type::Enum(ty) => Ok(ty),
            ty => Err(Diagnostic::new(span, format!("`{ty}` is not an enum"))),
        }
    }

    pub(super) fn struct_of(&mut self, item: ItemId, span: Span) -> Result<Rc<Struct>> {
        match self.declarations.declared_type(item)? {
            Type::Struct(ty) => Ok(ty),
            ty => Err(Diagnostic::new(span, format!("`{ty}` is not a struct"))),
        }
    }

    fn struct_literal(&mut self, literal: &syn::ExprStruct) -> Result<ExprId> {
        let span = self.span(&literal.path);
        let modules = &self.declarations.modules;
        let Definition::Item(item) =
            modules.resolve_whole(self.scope, &literal.path, Namespace::Types)?
        else {
            return Err(Diagnostic::new(span, "this is not a struct"));
        };
        let ty = self.struct_of(item, span)?;
        let mut fields = Vec::new();
        for field in &literal.fields {
            attributes::check(self.scope.file, &field.attrs)?;
            let position = self.field_position(&ty, &field.member)?;
            fields.push((position, self.expect(&field.expr, &ty.fields[position].ty)?));
        }
        let whole = Type::Struct(Rc::clone(&ty));
        let rest = literal
            .rest
            .as_ref()
            .map(|rest| self.expect(rest, &whole))
            .transpose()?;
        self.struct_value(ty, fields, rest, span)
    }

    pub(super) fn struct_value(
        &mut self,
        ty: Rc<Struct>,
        fields: Vec<(usize, ExprId)>,
        rest: Option<ExprId>,
        span: Span,
    ) -> Result<ExprId> {
        for (position, field) in ty.fields.iter().enumerate() {
            let fault = match fields.iter().filter(|given| given.0 == position).count() {
                0 if rest.is_none() => "is missing",
                0 | 1 => continue,
                _ => "is given twice",
            };
            return Err(Diagnostic::new(
                span,
                format!("the field `{}` {fault}", field.name),
            ));
        }
        Ok(self.add(Kind::Struct { fields, rest }, Type::Struct(ty), span))
    }

    /// The argument of `Table(..)`.
    pub(super) fn table_literal(&mut self, contents: &syn::Expr, span: Span) -> Result<ExprId> {
        let element = self.inference.anything();
        let (kind, length) = match contents {
            E::Array(list) => {
                let elements = list.elems.iter().map(|value| self.expect(value, &element));
                (
                    Kind::Elements(elements.collect::<Result<_>>()?),
                    list.elems.len() as u32,
                )
            }
            E::Repeat(repeat) => {
                let value = self.expect(&repeat.expr, &element)?;
                (
                    Kind::Repeat(value),
                    self.declarations.size(self.scope, &repeat.len)?,
                )
            }
            _ => {
                return Err(Diagnostic::new(
                    self.span(contents),
                    "expected `[a, b, c]` or `[a; N]`",
                ));
            }
        };
        Ok(self.add(kind, Type::Table(Rc::new(element), length), span))
    }
}

pub fn no_member(owner: &Type, member: &str, span: Span) -> Diagnostic {
    Diagnostic::new(
        span,
        format!("`{owner}` has no `{member}` in the guest subset"),
    )
}

fn functions_as_values(span: Span) -> Diagnostic {
    Diagnostic::outside_subset(
        span,
        "functions as values",
        "call it, or `match` on an enum",
    )
}

fn refusal(syntax: &syn::Expr, span: Span) -> Diagnostic {
    let (what, rewrite) = match syntax {
        E::Array(_) | E::Repeat(_) => (
            "arrays",
            "write `Table([..])`, which is indexed without `usize`",
        ),
        E::Closure(_) => ("closures", "write a `fn`, and pass it what it needs"),
        E::Tuple(_) => ("tuples", "use a struct, or separate variables"),
        E::Range(_) => (
            "ranges as values and iterators",
            "write a `for` loop, or use `matches!(x, a..b)`",
        ),
        E::Let(_) => ("`if let` and `while let`", "use `match` or `==`"),
        E::Try(_) | E::TryBlock(_) => ("`?` operators", "test a `bool`, and `return`"),
        E::Unsafe(_) | E::RawAddr(_) => ("`unsafe` blocks and raw pointers", "use references"),
        _ => (
            "such expressions",
            "write it with plain functions and statements",
        ),
    };
    Diagnostic::outside_subset(span, what, rewrite)
}

fn attributes_of(syntax: &syn::Expr) -> &[syn::Attribute] {
    macro_rules! attributes_of {
        ($($kind:ident)*) => {
            match syntax {
                $(E::$kind(syntax) => &syntax.attrs,)*
                _ => &[],
            }
        };
    }
    attributes_of!(
        Assign Binary Block Break Call Cast Continue Field ForLoop If Index Lit Loop Macro Match
        MethodCall Paren Path Reference Return Struct Tuple Unary While
    )
}

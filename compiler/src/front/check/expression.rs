//! The dispatch over kinds of expression, and those that simply build a value.

use std::rc::Rc;

use syn::Expr as E;

use super::{Checker, Hint};
use crate::diagnostic::{Diagnostic, Result};
use crate::front::constant::Value;
use crate::front::tree::{ExprId, Kind, Variant};
use crate::front::types::{Integer, Type};
use crate::source::Span;

impl Checker<'_, '_> {
    pub(super) fn expression(&mut self, syntax: &syn::Expr) -> Result<ExprId> {
        self.hinted(syntax, None)
    }

    pub(super) fn hinted(&mut self, syntax: &syn::Expr, hint: Hint) -> Result<ExprId> {
        self.check_attributes(attributes_of(syntax))?;
        match syntax {
            E::Paren(inner) => self.hinted(&inner.expr, hint),
            E::Lit(literal) => self.literal(&literal.lit),
            E::Path(path) => self.path(path.qself.as_ref(), &path.path),
            E::Struct(literal) => self.struct_literal(literal, hint),
            E::Tuple(tuple) => self.tuple(tuple, hint),
            E::Array(list) => self.elements(list, hint),
            E::Repeat(repeat) => self.repeat(repeat, hint),
            E::Range(range) => self.range(range),
            E::Closure(closure) => self.closure(closure, hint),

            E::Field(field) => self.field(field),
            E::Index(index) => self.index(index),
            E::Reference(reference) => self.reference(reference, hint),
            E::Assign(assignment) => self.assignment(assignment),

            E::Unary(unary) => self.unary(unary),
            E::Binary(binary) => self.binary(binary),
            E::Cast(cast) => self.cast(cast),

            E::Call(call) => self.call(call, hint),
            E::MethodCall(call) => self.method_call(call),
            E::Macro(call) => self.macro_call(&call.mac),

            // The only unsafe thing that a guest can do is to call assembly.
            E::Unsafe(block) => self.block(&block.block, hint),
            E::Block(block) => self.labelled_block(block, hint),
            E::Const(block) => self.block(&block.block, hint),
            E::If(choice) => self.if_else(choice, hint),
            E::Match(choice) => self.match_arms(choice, hint),
            E::While(looping) => self.while_loop(looping),
            E::Loop(looping) => self.plain_loop(looping, hint),
            E::ForLoop(looping) => self.for_loop(looping),
            E::Break(exit) => self.break_out(exit),
            E::Continue(exit) => self.continue_loop(exit),
            E::Return(exit) => self.return_value(exit),
            E::Try(attempt) => self.question_mark(attempt),
            _ => Err(refusal(syntax, self.span(syntax))),
        }
    }

    pub(super) fn literal(&mut self, literal: &syn::Lit) -> Result<ExprId> {
        let span = self.span(literal);
        let mut unknown = |name: &str| {
            self.solver
                .declarations
                .modules
                .not_found(span, &[name.to_owned()])
        };
        let (value, ty) = match literal {
            syn::Lit::Bool(truth) => (truth.value.into(), Type::Bool),
            syn::Lit::Byte(byte) => (byte.value().into(), Type::U8),
            syn::Lit::Char(character) => (u32::from(character.value()).into(), Type::Char),
            syn::Lit::Float(number) => {
                return self.float_literal(number.base10_digits(), number.suffix(), span);
            }
            syn::Lit::Int(number) if number.suffix() == "f64" => {
                return self.float_literal(number.base10_digits(), "", span);
            }
            syn::Lit::Int(number) => {
                let ty = match number.suffix() {
                    "" => self.solver.inference.some_integer(),
                    suffix => Type::Integer(Integer::named(suffix).ok_or_else(|| unknown(suffix))?),
                };
                let too_large = |_| Diagnostic::new(span, "this number is too large");
                (number.base10_parse::<i128>().map_err(too_large)?, ty)
            }
            syn::Lit::Str(text) => return Ok(self.text(&text.value(), span)),
            syn::Lit::ByteStr(bytes) => return Ok(self.bytes(&bytes.value(), span)),
            _ => {
                return Err(Diagnostic::outside_subset(
                    span,
                    "C strings",
                    "write a byte string",
                ));
            }
        };
        Ok(self.add(Kind::Literal(value), ty, span))
    }

    pub(super) fn text(&mut self, text: &str, span: Span) -> ExprId {
        let kind = Kind::Value(Value::bytes(text.as_bytes()), None);
        self.add(kind, Type::reference(Type::Str, false), span)
    }

    pub(super) fn bytes(&mut self, bytes: &[u8], span: Span) -> ExprId {
        let ty = Type::reference(Type::array(Type::U8, bytes.len()), false);
        self.add(Kind::Value(Value::bytes(bytes), None), ty, span)
    }

    fn reference(&mut self, syntax: &syn::ExprReference, hint: Hint) -> Result<ExprId> {
        let hint = hint.and_then(|hint| self.shallow(hint).referent().cloned());
        let is_literal = matches!(
            *syntax.expr,
            E::Array(_) | E::Repeat(_) | E::Tuple(_) | E::Closure(_)
        );
        let place = self.hinted(&syntax.expr, hint.as_ref().filter(|_| is_literal))?;
        let span = self.span(&syntax.and_token).to(self.span_of(place));
        self.borrow(place, syntax.mutability.is_some(), span)
    }

    fn tuple(&mut self, syntax: &syn::ExprTuple, hint: Hint) -> Result<ExprId> {
        let span = self.span(&syntax.paren_token.span.join());
        if syntax.elems.is_empty() {
            return Ok(self.unit(span));
        }
        let hint = hint.map_or(Type::Unit, |hint| self.shallow(hint));
        let (mut fields, mut types) = (Vec::new(), Vec::new());
        for (position, field) in syntax.elems.iter().enumerate() {
            let ty =
                (hint.tuple_fields().get(position).cloned()).unwrap_or_else(|| self.anything());
            fields.push(self.expect(field, &ty));
            types.push(ty);
        }
        Ok(self.add(Kind::construct(None, fields), Type::tuple(types), span))
    }

    fn element_hint(&mut self, hint: Hint) -> Type {
        match hint.map(|hint| self.shallow(hint)) {
            Some(Type::Array(element, _) | Type::Slice(element)) => (*element).clone(),
            _ => self.anything(),
        }
    }

    fn elements(&mut self, list: &syn::ExprArray, hint: Hint) -> Result<ExprId> {
        let element = self.element_hint(hint);
        let mut elements = Vec::new();
        for value in &list.elems {
            elements.push(self.recovering(&element, |this| {
                let mut id = this.hinted(value, Some(&element))?;
                if list.elems.len() > 1 && this.solver.inference.is_open(&element) {
                    id = this.join(&mut Type::Never, id)?;
                }
                this.coerce(id, &element)
            }));
        }
        let (ty, span) = (
            Type::array(element, elements.len()),
            list.bracket_token.span.join(),
        );
        Ok(self.add(Kind::Elements(elements), ty, self.span(&span)))
    }

    fn repeat(&mut self, syntax: &syn::ExprRepeat, hint: Hint) -> Result<ExprId> {
        let (element, span) = (
            self.element_hint(hint),
            self.span(&syntax.bracket_token.span.join()),
        );
        let value = self.expect(&syntax.expr, &element);
        let length =
            (self.solver.declarations).const_argument(self.scope, &syntax.len, Type::USIZE)?;
        let length = self.solver.normalised(&length, span);
        Ok(self.add(
            Kind::Repeat(value),
            Type::Array(Rc::new(element), Rc::new(length)),
            span,
        ))
    }

    fn range(&mut self, syntax: &syn::ExprRange) -> Result<ExprId> {
        let (bound, span) = (self.anything(), self.span(syntax));
        let ends = [&syntax.start, &syntax.end].into_iter().flatten();
        let ends = Vec::from_iter(ends.map(|end| self.expect(end, &bound)));
        let is_inclusive = matches!(syntax.limits, syn::RangeLimits::Closed(_));
        let function = match (&syntax.start, &syntax.end) {
            (Some(_), Some(_)) if is_inclusive => "range::inclusive",
            (Some(_), Some(_)) => "range::exclusive",
            (Some(_), None) => "range::starting",
            (None, Some(_)) if is_inclusive => "range::through",
            (None, Some(_)) => "range::until",
            (None, None) => "range::full",
        };
        self.library_call(function, ends, span)
    }

    fn struct_literal(&mut self, literal: &syn::ExprStruct, hint: Hint) -> Result<ExprId> {
        let span = self.span(&literal.path);
        let (ty, position) = self.record_named(literal.qself.as_ref(), &literal.path)?;
        if let Some(hint) = hint {
            self.solver.inference.unify(&ty, hint);
        }
        let types = self.field_types(&ty, position, span)?;
        let mut fields = Vec::new();
        for field in &literal.fields {
            self.check_attributes(&field.attrs)?;
            let at = self.field_position(&ty, position, &field.member)?;
            let at = at.ok_or_else(|| self.no_field(&ty, &field.member))?;
            fields.push((at, self.expect(&field.expr, &types[at])));
        }
        let rest = literal.rest.as_ref().map(|rest| self.expect(rest, &ty));
        let Type::Adt(name, _) = &ty else {
            unreachable!("it has variants")
        };
        let adt = self.solver.declarations.adt(name.item)?;
        for (at, field) in adt.variants[position].fields.iter().enumerate() {
            let fault = match fields.iter().filter(|given| given.0 == at).count() {
                0 if rest.is_none() || adt.is_enum => "is missing",
                0 | 1 => continue,
                _ => "is given twice",
            };
            return Err(Diagnostic::new(
                span,
                format!("the field `{}` {fault}", field.name),
            ));
        }
        let variant = self.variant(&ty, position)?;
        Ok(self.add(
            Kind::Construct {
                variant,
                fields,
                rest,
            },
            ty,
            span,
        ))
    }

    /// The variant at a position, if the type is an enum.
    pub(super) fn variant(&mut self, ty: &Type, position: usize) -> Result<Option<Variant>> {
        self.solver.declarations.variant_of(ty, position)
    }
}

fn refusal(syntax: &syn::Expr, span: Span) -> Diagnostic {
    let (what, rewrite) = match syntax {
        E::Let(_) => {
            return Diagnostic::new(span, "`let` belongs in the condition of `if` or `while`");
        }
        E::RawAddr(_) => ("raw pointers", "use references"),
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
        Array Assign Binary Block Break Call Cast Closure Const Continue Field ForLoop If Index Lit
        Loop Macro Match MethodCall Paren Path Range Reference Repeat Return Struct Try Tuple Unary
        While
    )
}

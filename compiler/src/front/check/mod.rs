//! Type checking: syntax to the typed tree, refusing whatever is outside the subset.
//!
//! Types and mutability are checked. Borrows, moves and the privacy of fields are left to rustc.

mod assertion;
mod builtin;
mod call;
mod control;
mod expression;
mod infer;
mod operator;
mod pattern;
mod place;
mod recovery;

use std::collections::BTreeSet;

use infer::Inference;
use syn::spanned::Spanned;

use super::declarations::{Declarations, wrong_kind};
use super::modules::{ItemId, Scope, Syntax};
use super::tree::{Body, Expr, ExprId, Kind, Local, LocalId};
use super::types::{Integer, Type};
use super::{attributes, parse};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::IdVec;
use crate::source::Span;

pub fn function(declarations: &mut Declarations, id: ItemId) -> Result<Body> {
    let item = declarations.item(id);
    let signature = declarations.signature(id)?;
    let Syntax::Function(_, header, block) = &*item.syntax else {
        return Err(wrong_kind(&item, "a function"));
    };
    let mut checker = Checker::new(declarations, item.scope, signature.result.clone());
    let mut parameters = Vec::new();
    for (input, ty) in header.inputs.iter().zip(&signature.parameters) {
        parameters.push(match input {
            syn::FnArg::Typed(input) => {
                attributes::check(item.scope.file, &input.attrs)?;
                checker.binding(&input.pat, ty.clone())?
            }
            syn::FnArg::Receiver(receiver) => {
                checker.declare("self", ty.clone(), receiver.mutability.is_some(), item.span)
            }
        });
    }
    let root = checker.block(block)?;
    checker.finish(parameters, root)
}

pub fn constant(
    declarations: &mut Declarations,
    scope: Scope,
    syntax: &syn::Expr,
    ty: &Type,
) -> Result<Body> {
    let mut checker = Checker::new(declarations, scope, ty.clone());
    let root = checker.expression(syntax)?;
    checker.finish(Vec::new(), root)
}

struct Checker<'a, 'p> {
    declarations: &'a mut Declarations<'p>,
    scope: Scope,
    result: Type,
    inference: Inference,
    expressions: IdVec<ExprId, Expr>,
    locals: IdVec<LocalId, Local>,
    /// The variables in scope, innermost last.
    visible: Vec<LocalId>,
    exits: control::Exits,
    /// The variables whose type is unknown because of an error.
    poisoned: BTreeSet<LocalId>,
    /// How many errors the program had before this body.
    earlier_errors: usize,
}

impl<'a, 'p> Checker<'a, 'p> {
    fn new(declarations: &'a mut Declarations<'p>, scope: Scope, result: Type) -> Self {
        Self {
            earlier_errors: declarations.modules.errors.len(),
            declarations,
            scope,
            result,
            inference: Inference::default(),
            expressions: IdVec::default(),
            locals: IdVec::default(),
            visible: Vec::new(),
            exits: control::Exits::default(),
            poisoned: BTreeSet::new(),
        }
    }

    fn finish(mut self, parameters: Vec<LocalId>, root: ExprId) -> Result<Body> {
        let root = self.coerce(root, &self.result.clone())?;
        if self.error_count() > self.earlier_errors {
            return Err(Diagnostic::CONSEQUENCE);
        }
        let locals = self
            .locals
            .values_mut()
            .map(|local| (&mut local.ty, local.span));
        let expressions = self
            .expressions
            .values_mut()
            .map(|expr| (&mut expr.ty, expr.span));
        for (ty, span) in locals.chain(expressions) {
            *ty = self
                .inference
                .settled(ty)
                .ok_or_else(|| needs_annotation(span))?;
        }
        Ok(Body {
            expressions: self.expressions,
            locals: self.locals,
            parameters,
            root,
        })
    }

    fn span(&self, syntax: &impl Spanned) -> Span {
        parse::span(self.scope.file, syntax)
    }

    /// The first token of an expression, which is where rustc says that it panics.
    fn start_of(&self, mut syntax: &syn::Expr) -> Span {
        use syn::Expr as E;
        loop {
            syntax = match syntax {
                E::Binary(syn::ExprBinary { left: first, .. })
                | E::MethodCall(syn::ExprMethodCall {
                    receiver: first, ..
                })
                | E::Field(syn::ExprField { base: first, .. })
                | E::Index(syn::ExprIndex { expr: first, .. })
                | E::Cast(syn::ExprCast { expr: first, .. })
                | E::Call(syn::ExprCall { func: first, .. }) => first,
                E::Paren(inner) => return self.span(&inner.paren_token.span.open()),
                _ => return self.span(syntax),
            }
        }
    }

    fn add(&mut self, kind: Kind, ty: Type, span: Span) -> ExprId {
        self.expressions.push(Expr { kind, ty, span })
    }

    fn type_of(&self, id: ExprId) -> Type {
        self.inference.shallow(&self.expressions[id].ty)
    }

    fn span_of(&self, id: ExprId) -> Span {
        self.expressions[id].span
    }

    fn describe(&self, id: ExprId) -> String {
        self.inference.describe(&self.expressions[id].ty)
    }

    fn index_type(&self) -> Type {
        Type::Integer(Integer::index(self.declarations.target()))
    }

    fn declare(&mut self, name: &str, ty: Type, is_mutable: bool, span: Span) -> LocalId {
        let local = Local {
            name: name.to_owned(),
            ty,
            span,
            is_mutable,
            is_borrowed: false,
        };
        let id = self.locals.push(local);
        self.visible.push(id);
        id
    }

    fn variable(&self, name: &syn::Ident) -> Option<LocalId> {
        let mut visible = self.visible.iter().copied();
        visible.rfind(|&local| *name == self.locals[local].name)
    }

    /// Checks `within` and then forgets the names that it declared.
    fn scoped<T>(&mut self, within: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (visible, scope) = (self.visible.len(), self.scope);
        let outcome = within(self);
        self.visible.truncate(visible);
        self.scope = scope;
        outcome
    }

    fn expect(&mut self, syntax: &syn::Expr, ty: &Type) -> Result<ExprId> {
        Ok(self.recovering(ty, |this| {
            let id = this.expression(syntax)?;
            this.coerce(id, ty)
        }))
    }

    /// Gives an expression the wanted type, by one of Rust's implicit conversions if need be.
    fn coerce(&mut self, mut id: ExprId, wanted: &Type) -> Result<ExprId> {
        let span = self.span_of(id);
        match (self.type_of(id), self.inference.shallow(wanted)) {
            (Type::Never, _) => {
                let diverging = Kind::Block {
                    statements: vec![id],
                    tail: None,
                };
                return Ok(self.add(diverging, wanted.clone(), span));
            }
            (Type::Reference { .. }, Type::Reference { to, is_mutable })
                if !matches!(*to, Type::Reference { .. }) =>
            {
                let place = self.dereferenced(id);
                id = self.borrow(place, is_mutable, span)?;
            }
            _ => {}
        }
        self.unify(&self.type_of(id), wanted, self.tail_span(id))?;
        Ok(id)
    }

    /// Where a value comes from: for a block, its last expression.
    fn tail_span(&self, id: ExprId) -> Span {
        match self.expressions[id].kind {
            Kind::Block {
                tail: Some(tail), ..
            } => self.tail_span(tail),
            _ => self.span_of(id),
        }
    }

    fn unify(&mut self, found: &Type, wanted: &Type, span: Span) -> Result<()> {
        if self.inference.unify(found, wanted) {
            return Ok(());
        }
        let both_integers = self.inference.is_integer(found) && self.inference.is_integer(wanted);
        let (found, wanted) = (
            self.inference.describe(found),
            self.inference.describe(wanted),
        );
        let error = Diagnostic::new(
            span,
            format!("mismatched types: expected {wanted}, found {found}"),
        );
        Err(if both_integers {
            error.help(format!("convert it with `as` to {wanted}"))
        } else {
            error
        })
    }
}

fn needs_annotation(span: Span) -> Diagnostic {
    Diagnostic::new(span, "the type of this is not known here").help("give its variable a type")
}

//! Type checking: syntax to the typed tree, refusing whatever is outside the subset.
//!
//! Types, bounds, mutability and exhaustiveness are checked. Borrows, moves and the privacy of the
//! program's own fields are left to rustc.

mod call;
mod closure;
mod coerce;
mod control;
mod exhaustive;
mod expression;
mod float;
mod format;
mod loops;
mod macros;
mod member;
mod operator;
mod path;
mod pattern;
mod place;
mod recovery;

use std::collections::BTreeSet;

use syn::spanned::Spanned;

use super::declarations::{Declarations, wrong_kind};
use super::generics::opaque_results;
use super::modules::{Item, Scope, Syntax};
use super::parse;
use super::traits::Solver;
use super::tree::{Body, Entry, ExprId, Kind, Local, LocalId};
use super::types::Type;
use crate::diagnostic::{Diagnostic, Result};
use crate::source::Span;

/// The type that the context would like, which guides closures and coercions but binds nothing.
type Hint<'t> = Option<&'t Type>;

/// Checks the body of a function or the value of a constant.
pub fn item(declarations: &mut Declarations, item: &Item) -> Result<Body> {
    let mut checker = Checker::new(declarations, item.scope);
    checker.solver.assume_bounds(item.name.item)?;
    let entry = match &item.syntax {
        Syntax::Function(header, Some(block)) => checker.function(item, header, block)?,
        Syntax::Constant(_, Some(value)) => {
            let ty = checker.solver.declarations.type_of(item.name.item)?;
            let ty = checker.solver.normalised(&ty, item.span);
            checker.constant(value, ty)
        }
        _ => return Err(wrong_kind(item, "a function or constant with a body")),
    };
    checker.finish(entry)
}

/// Checks a constant that has no name, such as an array's length.
pub fn anonymous(
    declarations: &mut Declarations,
    scope: Scope,
    value: &syn::Expr,
    ty: Type,
) -> Result<Body> {
    let mut checker = Checker::new(declarations, scope);
    let entry = checker.constant(value, ty);
    if let Some(closure) = checker.body.closures.values().next() {
        return Err(Diagnostic::new(closure.span, "a closure cannot stand here"));
    }
    checker.finish(entry)
}

struct Checker<'a, 'p> {
    solver: Solver<'a, 'p>,
    scope: Scope,
    /// What `return` takes, in the function or closure in hand.
    result: Type,
    body: Body,
    /// The variables in scope, innermost last.
    visible: Vec<LocalId>,
    exits: control::Exits,
    closures: Vec<closure::Extent>,
    /// The references that autoderef or `[]` made up, which become `&mut` if their place changes.
    implicit: BTreeSet<ExprId>,
    /// The types that a `!` became. Those that nothing else decides are `()`.
    diverging: Vec<Type>,
    /// The variables whose type is unknown because of an error.
    poisoned: BTreeSet<LocalId>,
    /// How many errors the program had before this body.
    earlier_errors: usize,
}

impl<'a, 'p> Checker<'a, 'p> {
    fn new(declarations: &'a mut Declarations<'p>, scope: Scope) -> Self {
        Self {
            earlier_errors: declarations.modules.errors.len(),
            solver: Solver::new(declarations),
            scope,
            result: Type::Unit,
            body: Body::default(),
            visible: Vec::new(),
            exits: control::Exits::default(),
            closures: Vec::new(),
            implicit: BTreeSet::new(),
            diverging: Vec::new(),
            poisoned: BTreeSet::new(),
        }
    }

    fn function(
        &mut self,
        item: &Item,
        header: &syn::Signature,
        block: &syn::Block,
    ) -> Result<Entry> {
        let signature = self.solver.declarations.signature(item.name.item)?;
        let count = opaque_results(item).len();
        self.body.hidden_types = (0..count).map(|_| self.anything()).collect();
        if count > 0 {
            for promise in self.solver.declarations.implied(item.name.item)?.iter() {
                let promise = promise.map(|ty| self.unveiled(ty));
                self.solver.require(&promise, item.span);
            }
        }
        self.result = self
            .solver
            .normalised(&self.unveiled(&signature.result), item.span);
        let (mut parameters, mut prologue) = (Vec::new(), Vec::new());
        for (input, ty) in header.inputs.iter().zip(&signature.parameters) {
            let ty = self.solver.normalised(ty, item.span);
            parameters.push(match input {
                syn::FnArg::Typed(input) => {
                    self.check_attributes(&input.attrs)?;
                    self.receiving(&input.pat, ty, &mut prologue)?
                }
                syn::FnArg::Receiver(receiver) => {
                    self.declare("self", ty, receiver.mutability.is_some(), item.span)
                }
            });
        }
        let result = self.result.clone();
        let root = self.block(block, Some(&result))?;
        let root = self.coerce(root, &result)?;
        let root = self.preceded(prologue, root);
        Ok(Entry { parameters, root })
    }

    /// A type of the function's own signature, with each `impl Trait` as the type behind it.
    fn unveiled(&self, ty: &Type) -> Type {
        match ty {
            Type::Opaque(_, position, _) => self.body.hidden_types[*position].clone(),
            _ => ty.map(|part| self.unveiled(part)),
        }
    }

    fn constant(&mut self, value: &syn::Expr, ty: Type) -> Entry {
        self.result = ty.clone();
        Entry {
            parameters: Vec::new(),
            root: self.expect(value, &ty),
        }
    }

    fn finish(mut self, entry: Entry) -> Result<Body> {
        self.solve();
        self.solver.inference.fall_back();
        self.solve();
        for ty in std::mem::take(&mut self.diverging) {
            self.solver.inference.unify(&ty, &Type::Unit);
        }
        self.solve();
        self.solver.inference.fall_back();
        self.solve();
        if self.has_errors() {
            return Err(Diagnostic::CONSEQUENCE);
        }
        let inference = &self.solver.inference;
        let settled = |ty: &Type, span| {
            ty.check_size(span, |part| inference.shallow(part))?;
            let ty = inference.resolved(ty);
            match ty.mentions(&|part| matches!(part, Type::Unknown(_))) {
                true => Err(needs_annotation(span)),
                false => Ok(ty),
            }
        };
        self.body.try_map_types(settled)?;
        let end = self.span_of(entry.root);
        let hidden = self.body.hidden_types.iter().map(|ty| settled(ty, end));
        self.body.hidden_types = hidden.collect::<Result<_>>()?;
        if let Some(span) = self.solver.first_ambiguity() {
            return Err(needs_annotation(span));
        }
        self.body.entry = Some(entry);
        self.find_captures();
        for id in self.body.expressions.ids() {
            let outcome = self.check_cast(id).and_then(|()| self.check_exhaustive(id));
            self.solver.declarations.modules.errors.recover(outcome);
        }
        Ok(self.body)
    }

    /// Proves what can be proved so far, which may tell more of the types.
    fn solve(&mut self) {
        for error in self.solver.solve() {
            self.report(error);
        }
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

    fn check_attributes(&self, attributes: &[syn::Attribute]) -> Result<()> {
        super::attributes::check(self.scope.file, attributes)
    }

    fn add(&mut self, kind: Kind, ty: Type, span: Span) -> ExprId {
        self.body.add(kind, ty, span)
    }

    fn unit(&mut self, span: Span) -> ExprId {
        self.add(Kind::UNIT, Type::Unit, span)
    }

    /// An expression with some statements before it.
    fn preceded(&mut self, statements: Vec<ExprId>, value: ExprId) -> ExprId {
        if statements.is_empty() {
            return value;
        }
        let kind = Kind::block(statements, Some(value));
        self.add(kind, self.type_of(value), self.span_of(value))
    }

    fn anything(&mut self) -> Type {
        self.solver.inference.anything()
    }

    fn written_type(&mut self, syntax: &syn::Type) -> Result<Type> {
        let ty = self.solver.declarations.written_type(self.scope, syntax)?;
        Ok(self.solver.normalised(&ty, self.span(syntax)))
    }

    fn shallow(&self, ty: &Type) -> Type {
        self.solver.inference.shallow(ty).clone()
    }

    fn type_of(&self, id: ExprId) -> Type {
        self.shallow(&self.body.expressions[id].ty)
    }

    /// As [`Self::shallow`], after any proofs that might tell more.
    fn latest(&mut self, ty: &Type) -> Type {
        if self.solver.inference.is_open(ty) {
            self.solve();
        }
        self.shallow(ty)
    }

    /// The type of an expression, of which the outermost part has to be known by now.
    fn known_type(&mut self, id: ExprId) -> Result<Type> {
        match self.latest(&self.type_of(id)) {
            ty if !self.solver.inference.is_open(&ty) => Ok(ty),
            _ if self.has_errors() => Err(Diagnostic::CONSEQUENCE),
            _ => Err(needs_annotation(self.span_of(id))),
        }
    }

    fn span_of(&self, id: ExprId) -> Span {
        self.body.expressions[id].span
    }

    fn describe(&self, id: ExprId) -> String {
        self.solver
            .inference
            .describe(&self.body.expressions[id].ty)
    }

    fn declare(&mut self, name: &str, ty: Type, is_mutable: bool, span: Span) -> LocalId {
        let id = self.body.locals.push(Local {
            name: name.to_owned(),
            ty,
            span,
            is_mutable,
        });
        self.visible.push(id);
        id
    }

    /// Keeps a value in a variable that the source cannot name.
    fn keep(&mut self, value: ExprId, is_mutable: bool, statements: &mut Vec<ExprId>) -> LocalId {
        let span = self.span_of(value);
        let local = self.declare("", self.type_of(value), is_mutable, span);
        statements.push(self.add(Kind::Let(local, Some(value)), Type::Unit, span));
        local
    }

    fn read(&mut self, local: LocalId, span: Span) -> ExprId {
        self.add(Kind::Local(local), self.body.locals[local].ty.clone(), span)
    }

    fn variable(&self, name: &syn::Ident) -> Option<LocalId> {
        let (name, mut visible) = (name.to_string(), self.visible.iter().copied());
        visible.rfind(|&local| name == self.body.locals[local].name)
    }

    /// Checks `within` and then forgets the names that it declared.
    fn scoped<T>(&mut self, within: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (visible, scope) = (self.visible.len(), self.scope);
        let outcome = within(self);
        self.visible.truncate(visible);
        self.scope = scope;
        outcome
    }
}

fn needs_annotation(span: Span) -> Diagnostic {
    Diagnostic::new(span, "the type of this is not known here").help("give its variable a type")
}

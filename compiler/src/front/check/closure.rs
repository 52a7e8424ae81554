//! Closures, and what each one captures.
//!
//! A closure is checked with the body around it, and shares that body's tree. Its value is a struct
//! of its captures, and each closure has a type of its own, so every call of one is direct.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::{Checker, Hint};
use crate::diagnostic::{Diagnostic, Result};
use crate::front::tree::{Capture, Closure, Entry, ExprId, Kind, LocalId};
use crate::front::types::{ClosureId, Type};
use crate::ir::Id;

/// The part of the tree that is one closure's.
pub struct Extent {
    expressions: Range<usize>,
    /// The variables numbered below this are outside it.
    first_local: usize,
    is_move: bool,
}

/// How a closure uses a variable from outside.
#[derive(Clone, Copy, Default)]
struct Usage {
    is_borrowed: bool,
    is_changed: bool,
    /// Whether the whole value is taken, which moves it unless it is `Copy`.
    is_taken: bool,
}

impl Checker<'_, '_> {
    pub(super) fn closure(&mut self, syntax: &syn::ExprClosure, hint: Hint) -> Result<ExprId> {
        let span = self
            .span(&syntax.inputs_begin)
            .to(self.span(&syntax.inputs_end));
        let expected = hint.and_then(|hint| match self.shallow(hint) {
            Type::Pointer(parameters, result) => Some(((*parameters).clone(), (*result).clone())),
            _ => self.solver.expected_signature(hint),
        });
        let (expected, result) = expected.unwrap_or_else(|| (Type::Unit, self.anything()));
        let result = match &syntax.output {
            syn::ReturnType::Type(_, written) => self.written_type(written)?,
            syn::ReturnType::Default => result,
        };
        let (first_expression, first_local) = (self.body.expressions.len(), self.body.locals.len());
        let outer_result = std::mem::replace(&mut self.result, result.clone());
        let outer_loops = std::mem::take(&mut self.exits.enclosing);
        let entry = self.scoped(|this| this.closure_body(syntax, expected.tuple_fields()));
        (self.result, self.exits.enclosing) = (outer_result, outer_loops);
        let entry = entry?;

        let parameters = entry
            .parameters
            .iter()
            .map(|&it| self.body.locals[it].ty.clone());
        let signature = Type::pointer(parameters.collect(), result);
        let identity = self
            .solver
            .declarations
            .generics(self.scope.owner)
            .identity();
        let arguments = identity.iter().cloned().chain([signature]).collect();
        self.closures.push(Extent {
            expressions: first_expression..self.body.expressions.len(),
            first_local,
            is_move: syntax.capture.is_some(),
        });
        let captures = Vec::new();
        let id = self.body.closures.push(Closure {
            entry,
            captures,
            span,
        });
        Ok(self.add(
            Kind::Closure(id),
            Type::Closure(self.scope.owner, id, arguments),
            span,
        ))
    }

    fn closure_body(&mut self, syntax: &syn::ExprClosure, expected: &[Type]) -> Result<Entry> {
        let (mut parameters, mut prologue) = (Vec::new(), Vec::new());
        for (position, input) in syntax.inputs.iter().enumerate() {
            let (pattern, ty) = match input {
                syn::Pat::Type(typed) => (&*typed.pat, self.written_type(&typed.ty)?),
                pattern => (pattern, self.anything()),
            };
            if let Some(expected) = expected.get(position) {
                self.unify(&ty, expected, self.span(input))?;
            }
            parameters.push(self.receiving(pattern, ty, &mut prologue)?);
        }
        let value = self.expect(&syntax.body, &self.result.clone());
        let root = self.preceded(prologue, value);
        Ok(Entry { parameters, root })
    }

    /// Decides what each closure captures, once all the types are known.
    pub(super) fn find_captures(&mut self) {
        for (position, extent) in std::mem::take(&mut self.closures).into_iter().enumerate() {
            let captures = self
                .usages(&extent)
                .into_iter()
                .map(|(local, usage)| Capture {
                    local,
                    is_reference: !extent.is_move && !self.is_copied_in(local, usage),
                });
            let captures = captures.collect();
            self.body.closures[ClosureId::from_index(position)].captures = captures;
        }
        for expr in self.body.expressions.values() {
            if let Kind::Reify(value) = expr.kind
                && let Type::Closure(owner, id, _) = self.body.expressions[value].ty
                && owner == self.scope.owner
                && !self.body.closures[id].captures.is_empty()
            {
                let message = "a closure that captures variables cannot be a function pointer";
                let error = Diagnostic::new(expr.span, message).help("take it as `impl Fn(..)`");
                self.solver.declarations.modules.errors.push(error);
            }
        }
    }

    /// Whether a closure without `move` holds a variable itself. It must if it may outlive the
    /// variable, as Rust allows when the variable is moved or only dereferenced.
    fn is_copied_in(&mut self, local: LocalId, usage: Usage) -> bool {
        let ty = self.body.locals[local].ty.clone();
        match ty {
            Type::Reference { .. } => !usage.is_changed,
            _ if ty.as_integer().is_some() => !usage.is_borrowed && !usage.is_changed,
            _ => usage.is_taken && !self.solver.may_implement("marker::Copy", &ty),
        }
    }

    fn usages(&self, extent: &Extent) -> BTreeMap<LocalId, Usage> {
        let (mut usages, mut places) = (BTreeMap::<_, Usage>::new(), BTreeSet::new());
        // Each expression comes after its parts, so going backwards meets a place's user first.
        for id in extent.expressions.clone().rev().map(ExprId::from_index) {
            let expr = &self.body.expressions[id];
            let borrowed = self.body.borrowed_by(&expr.kind);
            let (place, is_changed) = match expr.kind {
                Kind::Local(_) => (id, false),
                Kind::Assign { place, .. } | Kind::Update { place, .. } => (place, true),
                Kind::Borrow(place) => (
                    place,
                    matches!(
                        expr.ty,
                        Type::Reference {
                            is_mutable: true,
                            ..
                        }
                    ),
                ),
                Kind::Field(place, ..) | Kind::Index(place, _) => (place, false),
                Kind::Match(place, _) | Kind::Matches(place, _) | Kind::Destructure(place, _) => {
                    (place, borrowed.is_some())
                }
                _ => continue,
            };
            if let Some(local) = self
                .body
                .variable_of(place)
                .filter(|it| it.index() < extent.first_local)
            {
                let usage = usages.entry(local).or_default();
                usage.is_borrowed |= borrowed.is_some();
                usage.is_changed |= is_changed;
                usage.is_taken |= place == id && !places.contains(&id);
            }
            places.insert(place);
        }
        usages
    }
}

//! Monomorphisation: a copy of a checked body for each set of generic arguments.
//!
//! In the copy every type is concrete, every constant has its value, and every call names the code
//! that will run.

mod derive;
mod rewrite;

use std::collections::HashMap;
use std::rc::Rc;

use super::declarations::{Declarations, MAX_DEPENDENCY_DEPTH};
use super::modules::{ItemId, Syntax};
use super::traits::{Solver, Source};
use super::tree::{Body, Callee, Instance};
use super::types::{List, TraitRef, Type};
use crate::diagnostic::{Diagnostic, Result};
use crate::source::Span;

#[derive(Default)]
pub struct Instances {
    bodies: HashMap<Callee, Result<Rc<Body>>>,
    /// What each associated type and `impl Trait` is.
    types: HashMap<Type, Type>,
    /// The implementation of each trait's member.
    members: HashMap<Instance, Callee>,
}

impl Declarations<'_> {
    /// The body that holds a callee's code. For a closure it is the one around it.
    pub fn instance_body(&mut self, callee: &Callee, span: Span) -> Result<Rc<Body>> {
        if let Some(body) = self.instances.bodies.get(callee) {
            return body.clone();
        }
        let body = match callee {
            Callee::Closure(Type::Closure(item, _, arguments)) => {
                let (item, arguments) = (*item, arguments[..arguments.len() - 1].into());
                return self.instance_body(&Callee::Function(Instance { item, arguments }), span);
            }
            Callee::Closure(_) => unreachable!("it has a closure's type"),
            Callee::Function(Instance { item, arguments }) => (self.body(*item))
                .and_then(|generic| self.instantiate(Body::clone(&generic), arguments)),
            Callee::Derived(method) => {
                derive::method(self, method).and_then(|it| self.instantiate(it, &[]))
            }
            Callee::Thunk(ty) => {
                derive::thunk(self, ty, span).and_then(|it| self.instantiate(it, &[]))
            }
        };
        let body = body.map(Rc::new);
        self.instances.bodies.insert(callee.clone(), body.clone());
        body
    }

    pub fn instantiate(&mut self, mut body: Body, arguments: &[Type]) -> Result<Body> {
        body.try_map_types(|ty, span| self.concrete(ty, arguments, span))?;
        let errors = self.modules.errors.len();
        for id in body.expressions.ids() {
            self.recover(|this| rewrite::expression(this, &mut body, id));
        }
        match self.modules.errors.len() == errors {
            true => Ok(body),
            false => Err(Diagnostic::CONSEQUENCE),
        }
    }

    /// A generic type for these arguments, with nothing left to look up.
    pub fn concrete(&mut self, ty: &Type, arguments: &[Type], span: Span) -> Result<Type> {
        let ty = self.revealed(&ty.substituted(arguments), span, 0)?;
        ty.check_size(span, |part| part)?;
        Ok(ty)
    }

    fn revealed(&mut self, ty: &Type, span: Span, depth: usize) -> Result<Type> {
        let ty = ty.try_map(|part| self.revealed(part, span, depth))?;
        let found = match &ty {
            Type::Parameter(_, name) => {
                return Err(Diagnostic::new(
                    span,
                    format!("a constant here cannot depend on `{name}`"),
                ));
            }
            Type::Projection(..) | Type::Opaque(..)
                if let Some(known) = self.instances.types.get(&ty) =>
            {
                return Ok(known.clone());
            }
            Type::Projection(..) | Type::Opaque(..) if depth > MAX_DEPENDENCY_DEPTH => {
                return Err(Diagnostic::new(
                    span,
                    format!("`{ty}` is defined in terms of itself"),
                ));
            }
            Type::Opaque(function, position, arguments) => {
                self.body(*function)?.hidden_types[*position].substituted(arguments)
            }
            Type::Projection(..) => {
                let mut solver = Solver::new(self);
                let found = solver.normalised(&ty, span);
                finished(solver, &[found], span)?.remove(0)
            }
            _ => return Ok(ty),
        };
        let found = self.revealed(&found, span, depth + 1)?;
        self.instances.types.insert(ty, found.clone());
        Ok(found)
    }

    /// The concrete type of each field of a struct, a variant or a tuple.
    pub fn field_types(&mut self, ty: &Type, variant: usize, span: Span) -> Result<Vec<Type>> {
        let Type::Adt(name, arguments) = ty else {
            return Ok(ty.tuple_fields().to_vec());
        };
        let adt = self.adt(name.item)?;
        let fields = adt.variants[variant].fields.iter();
        fields
            .map(|field| self.concrete(&field.ty, arguments, span))
            .collect()
    }

    /// The trait that an item is a member of, if any.
    fn trait_with(&self, member: ItemId) -> Option<ItemId> {
        let parent = self.item(member).parent;
        parent.filter(|&parent| matches!(self.item(parent).syntax, Syntax::Trait(_)))
    }

    /// The function or constant itself, or for a trait's member the one that implements it.
    pub fn implementation(&mut self, wanted: &Instance, span: Span) -> Result<Callee> {
        let Some(owner) = self.trait_with(wanted.item) else {
            return Ok(Callee::Function(wanted.clone()));
        };
        if let Some(known) = self.instances.members.get(wanted) {
            return Ok(known.clone());
        }
        let declared = self.item(wanted.item);
        let (inherited, own) = wanted
            .arguments
            .split_at(self.generics(wanted.item).inherited);
        let bound = TraitRef {
            name: self.item(owner).name.clone(),
            arguments: inherited.into(),
        };
        let has_default = matches!(
            declared.syntax,
            Syntax::Function(_, Some(_)) | Syntax::Constant(_, Some(_))
        );
        let missing = || {
            let (types, name) = (List(inherited), &declared.name.text);
            Diagnostic::new(
                span,
                format!("`{name}` has no one implementation for `{types}`"),
            )
        };
        let mut solver = Solver::new(self);
        let found = match solver.prove(&bound, &span.into()).map_err(|_| missing())? {
            Source::Impl(block, arguments)
                if let Some(item) = solver
                    .declarations
                    .modules
                    .member(block, &declared.name.text) =>
            {
                let mut arguments = finished(solver, &arguments, span)?;
                arguments.extend_from_slice(own);
                let arguments = arguments.iter().map(|ty| self.revealed(ty, span, 0));
                let found = Instance {
                    item,
                    arguments: arguments.collect::<Result<_>>()?,
                };
                self.check_agreement(wanted, &found)?;
                Callee::Function(found)
            }
            _ if has_default => Callee::Function(wanted.clone()),
            Source::Derive => Callee::Derived(wanted.clone()),
            _ => return Err(missing()),
        };
        self.instances.members.insert(wanted.clone(), found.clone());
        Ok(found)
    }

    /// Checks that an implementation has the types that its trait declares.
    fn check_agreement(&mut self, declared: &Instance, found: &Instance) -> Result<()> {
        let item = self.item(found.item);
        let has_as_many = self.generics(found.item).parameters.len() == found.arguments.len();
        let mut type_of = |instance: &Instance| {
            let ty = match self.item(instance.item).syntax {
                Syntax::Function(..) => {
                    let signature = self.signature(instance.item)?;
                    Type::pointer(signature.parameters.clone(), signature.result.clone())
                }
                _ => self.type_of(instance.item)?,
            };
            self.concrete(&ty, &instance.arguments, item.span)
        };
        if item.scope.is_library || has_as_many && type_of(declared)? == type_of(found)? {
            return Ok(());
        }
        let message = format!(
            "`{}` does not have the type that its trait gives it",
            item.name.text
        );
        Err(Diagnostic::new(item.span, message))
    }
}

/// What some types are, once all that the solver has been asked for is proved.
fn finished(mut solver: Solver, types: &[Type], span: Span) -> Result<Vec<Type>> {
    if let Some(error) = solver.solve().into_iter().next() {
        return Err(error);
    }
    let types = Vec::from_iter(types.iter().map(|ty| solver.inference.resolved(ty)));
    match types
        .iter()
        .find(|ty| ty.mentions(&|part| matches!(part, Type::Unknown(_))))
    {
        Some(ty) => Err(Diagnostic::new(
            span,
            format!("nothing says what all of `{ty}` is"),
        )),
        None => Ok(types),
    }
}

//! Finding a method, or a member of a type, in the order that rustc tries them.

use super::Checker;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::modules::{ItemId, Syntax};
use crate::front::resolve::missing_from_std;
use crate::front::traits::Solver;
use crate::front::tree::ExprId;
use crate::front::types::{Predicate, Type};
use crate::source::Span;

/// The library modules of the prelude's traits.
const TRAIT_HOMES: &[&str] = &["clone", "cmp", "convert", "default", "iter"];

/// The library modules with the inherent members of a primitive type.
fn homes_of(ty: &Type) -> &'static [&'static str] {
    match ty {
        Type::Reference { to, .. } => homes_of(to),
        Type::Integer(_) | Type::Unknown(_) | Type::Parameter(..) | Type::Projection(..) => {
            &["bits", "num", "character"]
        }
        Type::Bool | Type::Char => &["character"],
        _ if ty.is_float() => &["math"],
        _ if ty.lane().is_some() => &["lanes"],
        Type::Str => &["str"],
        Type::Slice(_) => &["slice"],
        Type::Array(..) => &["array"],
        _ => &[],
    }
}

/// What has to be a certain type for a member to apply.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    /// The `self` parameter, for `value.name()`.
    Receiver,
    /// `Self`, for `Type::name`.
    Owner,
}

impl Checker<'_, '_> {
    /// Finds a method. Returns it with its block's arguments, and the receiver as it takes that.
    pub(super) fn method(
        &mut self,
        receiver: ExprId,
        name: &str,
        span: Span,
    ) -> Result<(ItemId, Vec<Type>, ExprId)> {
        let found = self.search(receiver, |this, place, ty| {
            for autoref in [None, Some(false), Some(true)] {
                let adjusted = match autoref {
                    None if matches!(ty, Type::Slice(_) | Type::Str) => continue,
                    None => ty.clone(),
                    Some(is_mutable) => Type::reference(ty.clone(), is_mutable),
                };
                if let Some((method, arguments)) =
                    this.member(&adjusted, name, Subject::Receiver, span)?
                {
                    let receiver = match autoref {
                        Some(is_mutable) => this.borrow(place, is_mutable, span)?,
                        None => place,
                    };
                    return Ok(Some((method, arguments, receiver)));
                }
            }
            Ok(None)
        })?;
        found.ok_or_else(|| self.no_member(&self.type_of(receiver), name, span))
    }

    /// Finds the function or constant that `Type::name` means, with its block's arguments.
    pub(super) fn member_of_type(
        &mut self,
        ty: &Type,
        name: &str,
        span: Span,
    ) -> Result<(ItemId, Vec<Type>)> {
        let found = self.member(ty, name, Subject::Owner, span)?;
        found.ok_or_else(|| self.no_member(ty, name, span))
    }

    /// Inherent members come first, then those that a bound gives, then those of traits in scope.
    fn member(
        &mut self,
        ty: &Type,
        name: &str,
        subject: Subject,
        span: Span,
    ) -> Result<Option<(ItemId, Vec<Type>)>> {
        let ty = &self.solver.inference.resolved(ty);
        let mut found = self.applicable(ty, name, subject, false);
        if found.is_empty() {
            found = self.applicable(ty, name, subject, true);
            let bounded = Vec::from_iter(
                found
                    .iter()
                    .copied()
                    .filter(|&it| self.is_from_bound(ty, it)),
            );
            match bounded.is_empty() {
                true => found.retain(|&member| self.is_in_scope(member)),
                false => found = bounded,
            }
        }
        match found[..] {
            [] => Ok(None),
            [only] => Ok(fit(&mut self.solver, only, ty, subject, span).map(|it| (only, it))),
            _ => Err(
                Diagnostic::new(span, format!("more than one `{name}` applies here")).help(
                    format!("name the trait or the type, as in `Trait::{name}(..)`"),
                ),
            ),
        }
    }

    fn applicable(
        &mut self,
        ty: &Type,
        name: &str,
        subject: Subject,
        of_traits: bool,
    ) -> Vec<ItemId> {
        let homes = if of_traits { TRAIT_HOMES } else { homes_of(ty) };
        let mut members = self.solver.declarations.modules.associated(name, homes);
        members.retain(|&member| {
            let item = self.solver.declarations.item(member);
            let parent = self.solver.declarations.item(self.parent_of(member));
            matches!(parent.syntax, Syntax::Trait(_)) == of_traits
                && (item.is_public || !item.name.is_library || self.scope.is_library)
                && (self.solver)
                    .is_possible(|it| fit(it, member, ty, subject, Span::NOWHERE).is_some())
        });
        members
    }

    fn parent_of(&self, member: ItemId) -> ItemId {
        self.solver
            .declarations
            .item(member)
            .parent
            .expect("it is a member")
    }

    /// Whether a generic type has a member because of its own bounds.
    fn is_from_bound(&mut self, ty: &Type, member: ItemId) -> bool {
        let (ty, id) = (ty.referent().unwrap_or(ty), self.parent_of(member));
        let is_it = |it: &Predicate| matches!(it, Predicate::Implements(it) if it.name.item == id);
        matches!(ty, Type::Parameter(..) | Type::Projection(..)) && self.solver.assumes(id)
            || self.solver.declared_bounds(ty).iter().any(is_it)
    }

    fn is_in_scope(&mut self, member: ItemId) -> bool {
        let id = self.parent_of(member);
        let declarations = &mut *self.solver.declarations;
        let around = declarations.item(self.scope.owner).parent;
        let implemented = around.and_then(|block| declarations.trait_of(block).ok()?);
        self.scope.is_library
            || implemented.is_some_and(|it| it.name.item == id)
            || declarations.modules.sees_trait(self.scope.module, id)
            || self.solver.assumes(id)
    }

    fn no_member(&self, ty: &Type, name: &str, span: Span) -> Diagnostic {
        if let Some((what, rewrite)) = missing_from_std(name) {
            return Diagnostic::outside_subset(span, what, rewrite);
        }
        let mut ty = self.shallow(ty);
        while let Some(referent) = ty.referent() {
            ty = self.shallow(referent);
        }
        let described = self.solver.inference.describe(&ty);
        match ty {
            Type::Adt(adt, _) if !adt.is_library => {
                Diagnostic::new(span, format!("{described} has no `{name}`"))
                    .help("define or derive it, or `use` its trait")
            }
            Type::Parameter(..) => {
                Diagnostic::new(span, format!("no bound on {described} gives `{name}`"))
            }
            _ => Diagnostic::new(
                span,
                format!("{described} has no `{name}` in the guest subset"),
            )
            .help("write it as a function of the program"),
        }
    }
}

/// Makes a member apply to `ty`, if it can. Returns the arguments of its block or trait.
fn fit(
    solver: &mut Solver,
    member: ItemId,
    ty: &Type,
    subject: Subject,
    span: Span,
) -> Option<Vec<Type>> {
    let item = solver.declarations.item(member);
    let declared = match subject {
        Subject::Owner => solver.declarations.self_type(item.scope, span).ok()?,
        Subject::Receiver => solver.declarations.receiver_type(&item)?,
    };
    if !solver.may_match(&declared, ty) {
        return None;
    }
    let mut arguments = solver.fresh_arguments(member);
    let declared = solver.instantiated(&declared, &arguments, span);
    arguments.truncate(solver.declarations.generics(member).inherited);
    (solver.inference.unify(&declared, ty)).then_some(())?;
    solver.require_bounds(item.parent?, &arguments, span).ok()?;
    Some(arguments)
}

//! Selection: finds the one assumption, `impl` block or built-in rule that answers a goal.

use std::rc::Rc;

use super::{MAX_PROOF_DEPTH, MAX_SELECTIONS, Origin, Solver, Unsolved};
use crate::front::modules::ItemId;
use crate::front::types::{Integer, Name, Predicate, TraitRef, Type, Types};
use crate::source::Span;

/// The traits that `#[derive]` can implement, and that tuples have.
pub const DERIVABLE: [&str; 9] = [
    "Clone",
    "Copy",
    "Debug",
    "Default",
    "Eq",
    "Hash",
    "Ord",
    "PartialEq",
    "PartialOrd",
];

/// What makes a bound true.
pub enum Source {
    Assumption,
    /// An `impl` block, with its arguments.
    Impl(ItemId, Vec<Type>),
    /// A derive, or its like for a tuple or a closure.
    Derive,
    /// A rule of the compiler's, for a trait with no methods.
    Rule,
}

#[derive(Clone, Copy)]
enum Candidate {
    Impl(ItemId),
    Derive,
}

impl Solver<'_, '_> {
    /// Finds what makes a bound true, and requires whatever that needs in turn.
    pub fn prove(&mut self, bound: &TraitRef, origin: &Origin) -> Result<Source, Unsolved> {
        self.selections += 1;
        let is_huge = |ty: &Type| {
            ty.check_size(origin.span, |it| self.inference.shallow(it))
                .is_err()
        };
        if origin.depth > MAX_PROOF_DEPTH
            || self.selections > MAX_SELECTIONS
            || origin.depth > 0 && bound.arguments.iter().any(is_huge)
        {
            return Err(Unsolved::TooDeep);
        }
        if bound.name.is("Sized") {
            return Ok(Source::Rule);
        }
        let ty = self.inference.shallow(&bound.arguments[0]).clone();
        if self.inference.is_open(&ty) {
            return Err(Unsolved::Ambiguous);
        }
        let wanted = |it: &Predicate| match it {
            Predicate::Implements(it) if it.name == bound.name => {
                Some((Rc::clone(&it.arguments), Type::Unit))
            }
            _ => None,
        };
        if self.assumed(&bound.arguments, origin, wanted)?.is_some() {
            return Ok(Source::Assumption);
        }
        if let Some(holds) = self.rule(bound, &ty, origin) {
            return holds.map(|()| Source::Rule);
        }
        let inner = origin.deeper(Some(bound));
        let mut candidates = self.candidates(bound, &ty);
        if candidates.len() > 1 {
            candidates
                .retain(|&it| self.is_possible(|this| this.adopt(it, bound, &inner).is_some()));
        }
        match candidates[..] {
            [] => Err(Unsolved::False),
            [only] => self.adopt(only, bound, &inner).ok_or(Unsolved::False),
            _ => Err(Unsolved::Ambiguous),
        }
    }

    /// What an associated type is, worked out afresh.
    pub(super) fn look_up(
        &mut self,
        name: &Name,
        arguments: &Types,
        origin: &Origin,
    ) -> Result<Type, Unsolved> {
        let ty = self.inference.shallow(&arguments[0]).clone();
        if self.inference.is_open(&ty) {
            return Err(Unsolved::Ambiguous);
        }
        let wanted = |it: &Predicate| match it {
            Predicate::Equals(it, arguments, ty) if it == name => {
                Some((Rc::clone(arguments), ty.clone()))
            }
            _ => None,
        };
        if let Some(found) = self.assumed(arguments, origin, wanted)? {
            return Ok(found);
        }
        let bound = TraitRef {
            name: self.trait_with(name.item),
            arguments: Rc::clone(arguments),
        };
        match (self.prove(&bound, origin)?, &ty) {
            (Source::Impl(block, arguments), _) => {
                let member = self.declarations.modules.member(block, &name.text);
                let found = member.and_then(|member| self.declarations.type_of(member).ok());
                let found = found.ok_or(Unsolved::False)?.substituted(&arguments);
                Ok(self.normalised_for(&found, &origin.deeper(None)))
            }
            (Source::Rule, Type::Integer(integer)) => Ok(Type::Integer(integer.with_sign(false))),
            (Source::Rule, Type::Unknown(_)) => Err(Unsolved::Ambiguous),
            (Source::Rule, _) if let Some((_, result)) = self.signature_of(&ty, origin.span) => {
                Ok(result)
            }
            _ => Ok(Type::Projection(name.clone(), bound.arguments)),
        }
    }

    /// The parameters as a tuple, and the result, of anything that can be called.
    pub fn signature_of(&mut self, callee: &Type, span: Span) -> Option<(Type, Type)> {
        let (parameters, result, arguments) = match self.inference.shallow(callee).clone() {
            Type::Pointer(parameters, result) => {
                return Some(((*parameters).clone(), (*result).clone()));
            }
            Type::Closure(.., arguments) => return self.signature_of(arguments.last()?, span),
            Type::Function(name, arguments) => {
                let signature = self.declarations.signature(name.item).ok()?;
                (
                    signature.parameters.clone(),
                    signature.result.clone(),
                    arguments,
                )
            }
            Type::Constructor(made, variant) => {
                let Type::Adt(name, arguments) = &*made else {
                    return None;
                };
                let adt = self.declarations.adt(name.item).ok()?;
                let fields = adt.variants[variant].fields.iter().map(|it| it.ty.clone());
                let result = self.declarations.type_of(name.item).ok()?;
                (fields.collect(), result, Rc::clone(arguments))
            }
            _ => return None,
        };
        let parameters = self.instantiated(&Type::tuple(parameters), &arguments, span);
        Some((parameters, self.instantiated(&result, &arguments, span)))
    }

    /// The bounds that an associated type or an `impl Trait` was declared with.
    pub fn declared_bounds(&mut self, ty: &Type) -> Vec<Predicate> {
        let (Type::Projection(Name { item, .. }, arguments) | Type::Opaque(item, _, arguments)) =
            ty
        else {
            return Vec::new();
        };
        let implied = self.declarations.implied(*item).unwrap_or_default();
        implied.iter().map(|it| it.substituted(arguments)).collect()
    }

    /// The answer that the assumptions give, if any. `wanted` picks those of the right kind, as
    /// their arguments and their answer.
    fn assumed(
        &mut self,
        arguments: &[Type],
        origin: &Origin,
        wanted: impl Fn(&Predicate) -> Option<(Types, Type)>,
    ) -> Result<Option<Type>, Unsolved> {
        let ty = self.inference.shallow(&arguments[0]).clone();
        let mut found = Vec::from_iter(self.assumptions.iter().filter_map(&wanted));
        for (declared, answer) in self.declared_bounds(&ty).iter().filter_map(wanted) {
            // The first argument is the type in hand, which is as normal as it can be.
            let inner = origin.deeper(None);
            let mut normal = |it: &Type| match it.has_head_of(&ty) {
                true => it.clone(),
                false => self.normalised_for(it, &inner),
            };
            found.push((declared.iter().map(&mut normal).collect(), normal(&answer)));
        }
        found.retain(|(assumed, _)| {
            self.inference.shallow(&assumed[0]).has_head_of(&ty)
                && self.probe(|this| this.inference.unify_all(assumed, arguments))
        });
        let Some((first, answer)) = found.first() else {
            return Ok(None);
        };
        if found.iter().any(|(other, _)| other != first) {
            return Err(Unsolved::Ambiguous);
        }
        self.inference.unify_all(first, arguments);
        Ok(Some(answer.clone()))
    }

    /// Decides the traits that the compiler implements by rule.
    fn rule(
        &mut self,
        bound: &TraitRef,
        ty: &Type,
        origin: &Origin,
    ) -> Option<Result<(), Unsolved>> {
        let holds = match &*bound.name.text {
            _ if !bound.name.is_library => return None,
            "Integer" => self.inference.is_integer(ty),
            "Primitive" => self.inference.is_primitive(ty),
            "Fn" => {
                let (parameters, _) = self.signature_of(ty, origin.span)?;
                self.inference.unify(&parameters, &bound.arguments[1])
            }
            "Widens" => match (ty, self.inference.shallow(&bound.arguments[1])) {
                _ if !self.inference.is_primitive(ty) => false,
                (Type::Unknown(_), _) | (_, Type::Unknown(_)) => {
                    return Some(Err(Unsolved::Ambiguous));
                }
                (from, Type::Integer(to)) => {
                    from.as_integer().is_some_and(|from| widens(from, *to))
                }
                _ => false,
            },
            _ => return None,
        };
        Some(holds.then_some(()).ok_or(Unsolved::False))
    }

    /// The implementations whose header fits the bound.
    fn candidates(&mut self, bound: &TraitRef, ty: &Type) -> Vec<Candidate> {
        let is_derivable = DERIVABLE.iter().any(|name| bound.name.is(name));
        let is_derived = match ty {
            Type::Unit | Type::Tuple(_) => is_derivable,
            Type::Adt(name, _) => {
                is_derivable && self.declarations.derives(name.item, &bound.name.text)
            }
            Type::Closure(..) | Type::Function(..) | Type::Constructor(..) | Type::Pointer(..) => {
                bound.name.is("Copy") || bound.name.is("Clone")
            }
            _ => false,
        };
        let mut candidates = Vec::from_iter(is_derived.then_some(Candidate::Derive));
        let blocks = self
            .declarations
            .modules
            .impls
            .get(&*bound.name.text)
            .cloned();
        for block in blocks.unwrap_or_default() {
            // A header outside the subset belongs to host code, or has been reported.
            if let Ok(Some(header)) = self.declarations.trait_of(block)
                && header.name == bound.name
                && self.may_match(&header.arguments[0], ty)
            {
                candidates.push(Candidate::Impl(block));
            }
        }
        candidates
    }

    /// A quick test that an implementation for `header` might serve `ty`.
    pub fn may_match(&self, header: &Type, ty: &Type) -> bool {
        match (header, self.inference.shallow(ty)) {
            (Type::Parameter(..) | Type::Projection(..), _) => true,
            (_, ty @ Type::Unknown(_)) => {
                self.inference.is_open(ty) || matches!(header, Type::Integer(_))
            }
            (_, ty) => {
                let mut pairs = header.parts().zip(ty.parts());
                header.has_head_of(ty) && pairs.all(|(header, ty)| self.may_match(header, ty))
            }
        }
    }

    /// Commits to a candidate, unless its header does not fit after all.
    fn adopt(&mut self, candidate: Candidate, bound: &TraitRef, origin: &Origin) -> Option<Source> {
        let Candidate::Impl(block) = candidate else {
            let ty = self.inference.shallow(&bound.arguments[0]).clone();
            if !bound
                .arguments
                .iter()
                .all(|other| self.inference.unify(other, &ty))
            {
                return None;
            }
            if matches!(ty, Type::Adt(..) | Type::Tuple(_)) {
                let generics = match &ty {
                    Type::Adt(name, _) => Some(self.declarations.generics(name.item)),
                    _ => None,
                };
                for (position, part) in ty.parts().enumerate() {
                    if generics.as_ref().is_none_or(|it| !it.is_const(position)) {
                        self.oblige(Predicate::Implements(bound.map(|_| part.clone())), origin);
                    }
                }
            }
            return Some(Source::Derive);
        };
        let arguments = self.fresh_arguments(block);
        let header = self.declarations.trait_of(block).ok()??;
        let header = header.map(|ty| self.normalised_for(&ty.substituted(&arguments), origin));
        if !self
            .inference
            .unify_all(&header.arguments, &bound.arguments)
        {
            return None;
        }
        for predicate in self.declarations.predicates(block).ok()?.iter() {
            self.require_for(&predicate.substituted(&arguments), origin);
        }
        Some(Source::Impl(block, arguments))
    }
}

/// Whether Rust has `From` between two different integer types.
fn widens(from: Integer, to: Integer) -> bool {
    let is_portable = !from.is_size() && (!to.is_size() || from.bits <= 16);
    from != to && is_portable && to.range().contains(from.range())
}

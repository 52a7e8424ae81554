//! The trait solver: proves bounds, and finds what associated types are.
//!
//! An obligation that depends on a type not yet inferred waits until that is known. The checker
//! solves with a function's own bounds as assumptions, and monomorphisation with none.

mod select;

use std::collections::HashMap;
use std::rc::Rc;

pub use select::{DERIVABLE, Source};

use super::declarations::Declarations;
use super::infer::Inference;
use super::modules::ItemId;
use super::types::{List, Name, Predicate, TraitRef, Type, Types};
use crate::diagnostic::{Diagnostic, Result};
use crate::source::Span;

/// How deep one bound may lead to the next.
const MAX_PROOF_DEPTH: usize = 128;

/// How many implementations may be tried for one body.
const MAX_SELECTIONS: usize = 500_000;

pub struct Solver<'a, 'p> {
    pub declarations: &'a mut Declarations<'p>,
    pub inference: Inference,
    assumptions: Vec<Predicate>,
    pending: Vec<Obligation>,
    /// The bounds that have been taken up, and the associated types that have been found. Without
    /// these, a chain of iterator adaptors takes exponential time.
    settled: HashMap<Goal, Type>,
    /// The keys of `settled` in order, so that a trial can be undone.
    history: Vec<Goal>,
    selections: usize,
}

/// A trait or an associated type, with its arguments.
type Goal = (ItemId, Types);

#[derive(Clone)]
struct Obligation {
    predicate: Predicate,
    origin: Origin,
}

/// Why something has to be proved.
#[derive(Clone)]
pub struct Origin {
    span: Span,
    /// The bound that the program itself asked for, if this one only follows from it.
    root: Option<TraitRef>,
    depth: usize,
}

impl From<Span> for Origin {
    fn from(span: Span) -> Self {
        Self {
            span,
            root: None,
            depth: 0,
        }
    }
}

impl Origin {
    fn deeper(&self, root: Option<&TraitRef>) -> Self {
        Self {
            span: self.span,
            root: self.root.as_ref().or(root).cloned(),
            depth: self.depth + 1,
        }
    }
}

/// Why a goal has no answer.
pub enum Unsolved {
    /// More types must be known first.
    Ambiguous,
    False,
    TooDeep,
}

impl<'a, 'p> Solver<'a, 'p> {
    pub fn new(declarations: &'a mut Declarations<'p>) -> Self {
        Self {
            declarations,
            inference: Inference::default(),
            assumptions: Vec::new(),
            pending: Vec::new(),
            settled: HashMap::new(),
            history: Vec::new(),
            selections: 0,
        }
    }

    /// Takes an item's own bounds as true.
    pub fn assume_bounds(&mut self, item: ItemId) -> Result<()> {
        let span = self.declarations.item(item).span;
        let written = self.declarations.predicates(item)?;
        let written = self.declarations.elaborated(&written)?;
        for predicate in &written {
            if let Predicate::Implements(bound) = predicate
                && bound.name.is("Integer")
            {
                let unsigned = self.declarations.associated_type(bound, "Unsigned")?;
                let unsigned = unsigned.map(|(name, arguments)| Type::Projection(name, arguments));
                let integers = &mut self.inference.generic_integers;
                integers.extend(unsigned.into_iter().chain([bound.arguments[0].clone()]));
            }
        }
        self.assumptions.clone_from(&written);
        let normal = |it: &Predicate| it.map(|ty| self.normalised(ty, span));
        self.assumptions = written.iter().map(normal).collect();
        Ok(())
    }

    /// Whether the body in hand assumes a trait of any type.
    pub fn assumes(&self, id: ItemId) -> bool {
        let is_it = |it: &Predicate| matches!(it, Predicate::Implements(it) if it.name.item == id);
        self.assumptions.iter().any(is_it)
    }

    /// An unknown for each of an item's generic parameters.
    pub fn fresh_arguments(&mut self, item: ItemId) -> Vec<Type> {
        let count = self.declarations.generics(item).parameters.len();
        (0..count).map(|_| self.inference.anything()).collect()
    }

    /// A type from an item's declaration, as it is for these arguments.
    pub fn instantiated(&mut self, ty: &Type, arguments: &[Type], span: Span) -> Type {
        self.normalised(&ty.substituted(arguments), span)
    }

    /// The type with its associated types looked up, and unknowns for its holes.
    pub fn normalised(&mut self, ty: &Type, span: Span) -> Type {
        self.normalised_for(ty, &span.into())
    }

    fn normalised_for(&mut self, ty: &Type, origin: &Origin) -> Type {
        match ty.map(|part| self.normalised_for(part, origin)) {
            Type::Hole => self.inference.anything(),
            Type::Projection(name, arguments) => {
                self.project(&name, &arguments, origin).unwrap_or_else(|_| {
                    let unknown = self.inference.anything();
                    self.remember(name.item, &arguments, unknown.clone());
                    self.oblige(Predicate::Equals(name, arguments, unknown.clone()), origin);
                    unknown
                })
            }
            ty => ty,
        }
    }

    pub fn require(&mut self, predicate: &Predicate, span: Span) {
        self.require_for(predicate, &span.into());
    }

    fn require_for(&mut self, predicate: &Predicate, origin: &Origin) {
        let predicate = predicate.map(|ty| self.normalised_for(ty, origin));
        self.oblige(predicate, origin);
    }

    fn oblige(&mut self, predicate: Predicate, origin: &Origin) {
        let origin = origin.clone();
        self.pending.push(Obligation { predicate, origin });
    }

    /// Requires the bounds of an item that is used with these arguments.
    pub fn require_bounds(&mut self, item: ItemId, arguments: &[Type], span: Span) -> Result<()> {
        for predicate in self.declarations.predicates(item)?.iter() {
            self.require(&predicate.substituted(arguments), span);
        }
        Ok(())
    }

    /// Proves all that can be proved so far, and returns an error for each bound that is false.
    pub fn solve(&mut self) -> Vec<Diagnostic> {
        let failures = self.advance();
        failures
            .iter()
            .map(|(it, why)| self.explain(it, why))
            .collect()
    }

    /// The place of an obligation that still waits for its types.
    pub fn first_ambiguity(&self) -> Option<Span> {
        self.pending.first().map(|it| it.origin.span)
    }

    /// The arguments of `Fn`, and the result, that waiting obligations ask of an unknown type.
    pub fn expected_signature(&self, ty: &Type) -> Option<(Type, Type)> {
        self.pending.iter().find_map(|it| match &it.predicate {
            Predicate::Equals(name, arguments, result)
                if name.is("Output")
                    && self.inference.shallow(&arguments[0]) == self.inference.shallow(ty)
                    && self.trait_with(name.item).is("Fn") =>
            {
                Some((self.inference.resolved(&arguments[1]), result.clone()))
            }
            _ => None,
        })
    }

    /// Runs `trial`, and then forgets all that it required or inferred.
    pub fn probe<T>(&mut self, trial: impl FnOnce(&mut Self) -> T) -> T {
        let (inferred, settled) = (self.inference.progress(), self.history.len());
        let waiting = std::mem::take(&mut self.pending);
        let outcome = trial(self);
        self.pending = waiting;
        self.inference.undo(inferred);
        for goal in self.history.drain(settled..) {
            self.settled.remove(&goal);
        }
        outcome
    }

    /// Whether `trial` succeeds, and nothing that it requires is known to be false.
    pub fn is_possible(&mut self, trial: impl FnOnce(&mut Self) -> bool) -> bool {
        self.probe(|this| trial(this) && this.advance().is_empty())
    }

    /// A trait of the library that has no argument but `Self`, as a bound on `ty`.
    pub fn library_bound(&mut self, path: &str, ty: &Type) -> TraitRef {
        let id = self.declarations.modules.library_item(path);
        TraitRef {
            name: self.declarations.item(id).name.clone(),
            arguments: Rc::new([ty.clone()]),
        }
    }

    pub fn may_implement(&mut self, path: &str, ty: &Type) -> bool {
        let bound = Predicate::Implements(self.library_bound(path, ty));
        self.is_possible(|this| {
            this.require(&bound, Span::NOWHERE);
            true
        })
    }

    fn advance(&mut self) -> Vec<(Obligation, Unsolved)> {
        let mut failures = Vec::new();
        loop {
            let (inferred, mut waiting) = (self.inference.progress(), Vec::new());
            while !self.pending.is_empty() {
                for obligation in std::mem::take(&mut self.pending) {
                    match self.step(&obligation) {
                        Ok(()) => {}
                        Err(Unsolved::Ambiguous) => waiting.push(obligation),
                        Err(why) => failures.push((obligation, why)),
                    }
                }
            }
            self.pending = waiting;
            if self.inference.progress() == inferred || self.pending.is_empty() {
                return failures;
            }
        }
    }

    fn step(&mut self, Obligation { predicate, origin }: &Obligation) -> Result<(), Unsolved> {
        match predicate {
            Predicate::Implements(bound) => {
                if self.recall(bound.name.item, &bound.arguments).is_none() {
                    self.prove(bound, origin)?;
                    self.remember(bound.name.item, &bound.arguments, Type::Unit);
                }
                Ok(())
            }
            Predicate::Equals(name, arguments, wanted) => {
                let found = self.look_up(name, arguments, origin)?;
                let agree = self.inference.unify(&found, wanted);
                agree.then_some(()).ok_or(Unsolved::False)
            }
        }
    }

    fn goal(&self, item: ItemId, arguments: &[Type]) -> Goal {
        (
            item,
            arguments
                .iter()
                .map(|ty| self.inference.resolved(ty))
                .collect(),
        )
    }

    fn recall(&self, item: ItemId, arguments: &[Type]) -> Option<Type> {
        self.settled.get(&self.goal(item, arguments)).cloned()
    }

    fn remember(&mut self, item: ItemId, arguments: &[Type], answer: Type) {
        let goal = self.goal(item, arguments);
        if self.settled.insert(goal.clone(), answer).is_none() {
            self.history.push(goal);
        }
    }

    /// What an associated type is. It stays as it is if only a bound says that it exists.
    fn project(
        &mut self,
        name: &Name,
        arguments: &Types,
        origin: &Origin,
    ) -> Result<Type, Unsolved> {
        if let Some(known) = self.recall(name.item, arguments) {
            return Ok(known);
        }
        let found = self.look_up(name, arguments, origin)?;
        self.remember(name.item, arguments, found.clone());
        Ok(found)
    }

    /// The trait that declares a member.
    fn trait_with(&self, member: ItemId) -> Name {
        let parent = self.declarations.item(member).parent;
        self.declarations
            .item(parent.expect("it is a member"))
            .name
            .clone()
    }

    fn explain(&self, Obligation { predicate, origin }: &Obligation, why: &Unsolved) -> Diagnostic {
        let error = |message: String| Diagnostic::new(origin.span, message);
        if matches!(why, Unsolved::TooDeep) {
            return error(format!(
                "proving this bound takes more than {MAX_PROOF_DEPTH} levels or {MAX_SELECTIONS} steps"
            ));
        }
        let predicate = predicate.map(|ty| self.inference.resolved(ty));
        let bound = match (predicate, &origin.root) {
            (Predicate::Implements(leaf), Some(root)) if leaf.name == root.name => leaf,
            (_, Some(root)) => root.map(|ty| self.inference.resolved(ty)),
            (Predicate::Implements(bound), None) => bound,
            (Predicate::Equals(name, arguments, wanted), None)
                if !self.inference.is_open(&wanted) =>
            {
                let wanted = self.inference.describe(&wanted);
                let ty = Type::Projection(name, arguments);
                return error(format!("mismatched types: expected `{ty}` to be {wanted}"));
            }
            (Predicate::Equals(name, arguments, _), None) => TraitRef {
                name: self.trait_with(name.item),
                arguments,
            },
        };
        let (ty, name) = (&bound.arguments[0], &bound.name.text);
        let full_name = match &bound.arguments[1..] {
            [parameters] if bound.name.is("Fn") => {
                format!("Fn({})", List(parameters.tuple_fields()))
            }
            [] => name.to_string(),
            [other] if other == ty => name.to_string(),
            others => format!("{name}<{}>", List(others)),
        };
        let described = self.inference.describe(ty);
        let error = error(format!("{described} does not implement `{full_name}`"));
        match ty {
            Type::Adt(adt, _)
                if !adt.is_library && DERIVABLE.iter().any(|it| bound.name.is(it)) =>
            {
                error.help(format!("derive `{name}` for it"))
            }
            Type::Parameter(..) => error.help(format!("add the bound `{ty}: {full_name}`")),
            _ => error,
        }
    }
}

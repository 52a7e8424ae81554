//! Generic parameters, and the bounds on them.

use std::rc::Rc;

use super::declarations::{Declarations, wrong_kind};
use super::modules::{Bounds, Item, ItemId, Scope, Syntax};
use super::parse::span;
use super::types::{Name, Predicate, TraitRef, Type, Types};
use crate::diagnostic::{Diagnostic, Result};

/// The parameters of an item: those of its `impl` block or trait, and then its own. A trait's
/// first is `Self`.
#[derive(Default)]
pub struct Generics {
    pub parameters: Vec<Parameter>,
    /// How many come before those in the item's own angle brackets.
    pub inherited: usize,
}

#[derive(Clone)]
pub struct Parameter {
    pub name: Rc<str>,
    pub kind: ParameterKind,
}

#[derive(Clone)]
pub enum ParameterKind {
    /// With its default.
    Type(Option<Rc<syn::Type>>),
    /// With its type and its default.
    Const(Rc<syn::Type>, Option<Rc<syn::Expr>>),
    /// An `impl Trait` among a function's parameters, known by the byte at which it starts.
    Anonymous(usize),
}

impl Generics {
    /// Each parameter as its own argument.
    pub fn identity(&self) -> Types {
        (0..self.parameters.len()).map(|at| self.ty(at)).collect()
    }

    pub fn ty(&self, position: usize) -> Type {
        Type::Parameter(position, Rc::clone(&self.parameters[position].name))
    }

    pub fn is_const(&self, position: usize) -> bool {
        matches!(self.parameters[position].kind, ParameterKind::Const(..))
    }

    pub fn position(&self, name: &syn::Ident) -> Option<usize> {
        (self.parameters.iter()).rposition(|parameter| *name == parameter.name)
    }
}

impl Declarations<'_> {
    pub fn generics(&mut self, id: ItemId) -> Rc<Generics> {
        if let Some(generics) = self.known.generics.get(&id) {
            return Rc::clone(generics);
        }
        let item = self.item(id);
        let parameter = |name: &dyn ToString, kind| Parameter {
            name: name.to_string().into(),
            kind,
        };
        let mut parameters = match (item.parent, &item.syntax) {
            (Some(parent), _) => self.generics(parent).parameters.clone(),
            (None, Syntax::Trait(_)) => vec![parameter(&"Self", ParameterKind::Type(None))],
            _ => Vec::new(),
        };
        let inherited = parameters.len();
        parameters.extend(
            item.generics
                .params
                .iter()
                .filter_map(|written| match written {
                    syn::GenericParam::Type(ty) => {
                        let default = ty.default.clone().map(|(_, ty)| Rc::new(ty));
                        Some(parameter(&ty.ident, ParameterKind::Type(default)))
                    }
                    syn::GenericParam::Const(number) => {
                        let default = number.default.clone().map(|(_, value)| Rc::new(value));
                        let kind = ParameterKind::Const(Rc::new(number.ty.clone()), default);
                        Some(parameter(&number.ident, kind))
                    }
                    syn::GenericParam::Lifetime(_) => None,
                }),
        );
        for anonymous in anonymous_parameters(&item) {
            let kind = ParameterKind::Anonymous(start(anonymous));
            parameters.push(parameter(&"impl Trait", kind));
        }
        let generics = Rc::new(Generics {
            parameters,
            inherited,
        });
        self.known.generics.insert(id, Rc::clone(&generics));
        generics
    }

    /// What a use of the item must prove, and what its body may assume.
    pub fn predicates(&mut self, id: ItemId) -> Result<Rc<[Predicate]>> {
        self.memoised(
            (id, id),
            |known| &mut known.predicates,
            |this, item| {
                let mut predicates = match (item.parent, &item.syntax) {
                    (Some(parent), _) => this.predicates(parent)?.to_vec(),
                    (None, Syntax::Trait(_)) => {
                        Vec::from_iter(this.trait_of(id)?.map(Predicate::Implements))
                    }
                    _ => Vec::new(),
                };
                let generics = this.generics(id);
                for parameter in item.generics.type_params() {
                    let ty = generics
                        .position(&parameter.ident)
                        .map(|at| generics.ty(at));
                    let ty = ty.expect("it is among the parameters");
                    this.bounds(item.scope, &ty, &parameter.bounds, &mut predicates)?;
                }
                for clause in where_clauses(item) {
                    let ty = this.declared_type(item.scope, &clause.bounded_ty)?;
                    this.bounds(item.scope, &ty, &clause.bounds, &mut predicates)?;
                }
                for anonymous in anonymous_parameters(item) {
                    let ty = this.impl_trait(item.scope, anonymous)?;
                    this.bounds(item.scope, &ty, &anonymous.bounds, &mut predicates)?;
                }
                Ok(predicates.into())
            },
        )
    }

    /// What an item promises: a trait its supertraits, an associated type its bounds, and a function
    /// the bounds of each `impl Trait` in its result. All that those imply is included.
    pub fn implied(&mut self, id: ItemId) -> Result<Rc<[Predicate]>> {
        self.memoised(
            (id, id),
            |known| &mut known.implied,
            |this, item| {
                let (identity, mut direct) = (this.generics(id).identity(), Vec::new());
                match &item.syntax {
                    Syntax::Trait(bounds) => {
                        this.bounds(item.scope, &identity[0], bounds, &mut direct)?;
                    }
                    Syntax::AssociatedType(bounds) => {
                        let ty = Type::Projection(item.name.clone(), identity);
                        this.bounds(item.scope, &ty, bounds, &mut direct)?;
                    }
                    _ => {
                        for opaque in opaque_results(item) {
                            let ty = this.impl_trait(item.scope, opaque)?;
                            this.bounds(item.scope, &ty, &opaque.bounds, &mut direct)?;
                        }
                    }
                }
                this.elaborated(&direct).map(Rc::from)
            },
        )
    }

    /// Some predicates, with all that their traits' supertraits add.
    pub fn elaborated(&mut self, predicates: &[Predicate]) -> Result<Vec<Predicate>> {
        let mut all = predicates.to_vec();
        for predicate in predicates {
            if let Predicate::Implements(bound) = predicate {
                for implied in self.implied(bound.name.item)?.iter() {
                    let implied = implied.substituted(&bound.arguments);
                    if !all.contains(&implied) {
                        all.push(implied);
                    }
                }
            }
        }
        Ok(all)
    }

    /// The type that an `impl Trait` in a function's signature stands for.
    pub fn impl_trait(&mut self, scope: Scope, syntax: &syn::TypeImplTrait) -> Result<Type> {
        let (item, generics) = (self.item(scope.owner), self.generics(scope.owner));
        let is_it = |parameter: &Parameter| matches!(parameter.kind, ParameterKind::Anonymous(byte) if byte == start(syntax));
        if let Some(position) = generics.parameters.iter().position(is_it) {
            return Ok(generics.ty(position));
        }
        let is_in_trait = (item.parent)
            .is_some_and(|parent| matches!(self.item(parent).syntax, Syntax::Trait(_)));
        let position = opaque_results(&item)
            .iter()
            .position(|it| start(it) == start(syntax));
        match position {
            Some(position) if !is_in_trait => {
                Ok(Type::Opaque(scope.owner, position, generics.identity()))
            }
            _ => Err(
                Diagnostic::new(span(scope.file, syntax), "`impl Trait` cannot stand here")
                    .help("name the type, or make it a generic parameter or an associated type"),
            ),
        }
    }

    fn bounds(
        &mut self,
        scope: Scope,
        ty: &Type,
        bounds: &Bounds,
        out: &mut Vec<Predicate>,
    ) -> Result<()> {
        for path in trait_paths(bounds) {
            let segments = Vec::from_iter(&path.segments);
            let bound = self.trait_reference(scope, ty.clone(), &segments, false)?;
            out.push(Predicate::Implements(bound.clone()));
            let named = |this: &mut Self, name: &str| {
                let message = format!("`{}` has no associated type `{name}`", bound.name.text);
                let found = this.associated_type(&bound, name)?;
                found.ok_or_else(|| Diagnostic::new(span(scope.file, path), message))
            };
            match &segments[segments.len() - 1].arguments {
                syn::PathArguments::Parenthesized(call) => {
                    let (name, arguments) = named(self, "Output")?;
                    let result = self.result_type(scope, &call.output)?;
                    out.push(Predicate::Equals(name, arguments, result));
                }
                syn::PathArguments::AngleBracketed(list) => {
                    for argument in &list.args {
                        if let syn::GenericArgument::AssocType(binding) = argument {
                            let (name, arguments) = named(self, &binding.ident.to_string())?;
                            let ty = self.declared_type(scope, &binding.ty)?;
                            out.push(Predicate::Equals(name, arguments, ty));
                        } else if let syn::GenericArgument::Constraint(inner) = argument {
                            let (name, arguments) = named(self, &inner.ident.to_string())?;
                            let ty = Type::Projection(name, arguments);
                            self.bounds(scope, &ty, &inner.bounds, out)?;
                        }
                    }
                }
                syn::PathArguments::None => {}
            }
        }
        Ok(())
    }

    /// An associated type of a trait or of a supertrait, with the arguments of the one that has it.
    pub fn associated_type(
        &mut self,
        bound: &TraitRef,
        name: &str,
    ) -> Result<Option<(Name, Types)>> {
        let own = |this: &Self, bound: &TraitRef| {
            let item = this.item(this.modules.member(bound.name.item, name)?);
            matches!(item.syntax, Syntax::AssociatedType(_))
                .then(|| (item.name.clone(), Rc::clone(&bound.arguments)))
        };
        if let Some(found) = own(self, bound) {
            return Ok(Some(found));
        }
        let implied = self.implied(bound.name.item)?;
        Ok(implied
            .iter()
            .find_map(|it| match it.substituted(&bound.arguments) {
                Predicate::Implements(bound) => own(self, &bound),
                Predicate::Equals(..) => None,
            }))
    }

    /// What `T::Item` means, where `T` is a generic parameter. Only the bounds of `T` are read, and
    /// only that one in full which has the type, since the others may mention it.
    pub fn type_from_bounds(
        &mut self,
        scope: Scope,
        ty: &Type,
        name: &str,
    ) -> Result<Option<Type>> {
        let Type::Parameter(_, parameter) = ty else {
            return Ok(None);
        };
        let owner = self.item(scope.owner);
        for item in [Some(scope.owner), owner.parent].into_iter().flatten() {
            let item = self.item(item);
            let inline = item
                .generics
                .type_params()
                .filter(|it| it.ident == parameter);
            let clauses = where_clauses(&item).filter(|clause| {
                matches!(&clause.bounded_ty, syn::Type::Path(it) if it.path.is_ident(&**parameter))
            });
            let bounds = inline
                .map(|it| &it.bounds)
                .chain(clauses.map(|it| &it.bounds));
            for path in bounds.flat_map(trait_paths) {
                let segments = Vec::from_iter(&path.segments);
                let id = self.trait_named(item.scope, &segments)?;
                let generic = self
                    .trait_of(id)?
                    .ok_or_else(|| wrong_kind(&item, "a trait"))?;
                if self.associated_type(&generic, name)?.is_some() {
                    let bound = self.trait_reference(item.scope, ty.clone(), &segments, false)?;
                    let found = self.associated_type(&bound, name)?;
                    return Ok(found.map(|(name, arguments)| Type::Projection(name, arguments)));
                }
            }
        }
        Ok(None)
    }
}

/// The traits among some bounds. `?Sized` and lifetimes say nothing to this compiler.
fn trait_paths(bounds: &Bounds) -> impl Iterator<Item = &syn::Path> {
    bounds.iter().filter_map(|bound| match bound {
        syn::TypeParamBound::Trait(bound) if bound.maybe.is_none() => Some(&bound.path),
        _ => None,
    })
}

fn where_clauses(item: &Item) -> impl Iterator<Item = &syn::PredicateType> {
    let clauses = item
        .generics
        .where_clause
        .iter()
        .flat_map(|it| &it.predicates);
    clauses.filter_map(|clause| match clause {
        syn::WherePredicate::Type(clause) => Some(clause),
        _ => None,
    })
}

fn start(syntax: &syn::TypeImplTrait) -> usize {
    syntax.impl_token.span.byte_range().start
}

fn anonymous_parameters(item: &Item) -> Vec<&syn::TypeImplTrait> {
    let mut found = Vec::new();
    if let Syntax::Function(signature, _) = &item.syntax {
        for input in &signature.inputs {
            if let syn::FnArg::Typed(input) = input {
                find_impl_traits(&input.ty, &mut found);
            }
        }
    }
    found
}

/// Each `impl Trait` in a function's result.
pub fn opaque_results(item: &Item) -> Vec<&syn::TypeImplTrait> {
    let mut found = Vec::new();
    if let Syntax::Function(signature, _) = &item.syntax
        && let syn::ReturnType::Type(_, result) = &signature.output
    {
        find_impl_traits(result, &mut found);
    }
    found
}

fn find_impl_traits<'s>(ty: &'s syn::Type, found: &mut Vec<&'s syn::TypeImplTrait>) {
    let paths = match ty {
        syn::Type::ImplTrait(anonymous) => {
            found.push(anonymous);
            trait_paths(&anonymous.bounds).collect()
        }
        syn::Type::Path(ty) => vec![&ty.path],
        syn::Type::Reference(syn::TypeReference { elem, .. })
        | syn::Type::Slice(syn::TypeSlice { elem, .. })
        | syn::Type::Array(syn::TypeArray { elem, .. })
        | syn::Type::Paren(syn::TypeParen { elem, .. }) => return find_impl_traits(elem, found),
        syn::Type::Tuple(tuple) => {
            return tuple
                .elems
                .iter()
                .for_each(|ty| find_impl_traits(ty, found));
        }
        _ => return,
    };
    for segment in paths.into_iter().flat_map(|path| &path.segments) {
        if let syn::PathArguments::AngleBracketed(list) = &segment.arguments {
            for argument in &list.args {
                if let syn::GenericArgument::Type(ty)
                | syn::GenericArgument::AssocType(syn::AssocType { ty, .. }) = argument
                {
                    find_impl_traits(ty, found);
                }
            }
        }
    }
}

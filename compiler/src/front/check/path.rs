//! Paths in expressions and patterns: variables, constants, functions and constructors.

use super::Checker;
use crate::analysis::Range;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::declarations::{Brackets, MAX_DEPENDENCY_DEPTH, wrong_kind};
use crate::front::generics::ParameterKind;
use crate::front::modules::{ItemId, Namespace, Syntax};
use crate::front::resolve::Definition;
use crate::front::tree::{ExprId, Instance, Kind};
use crate::front::type_syntax::{Segments, names, span_of_path};
use crate::front::types::{Integer, Type};
use crate::source::Span;

/// What a path in an expression or a pattern names.
pub enum Named {
    /// A variable, a constant or a const generic.
    Value(ExprId),
    Function(Instance),
    /// A struct or an enum, and the position of a variant.
    Constructor(Type, usize),
}

impl Checker<'_, '_> {
    pub(super) fn path(
        &mut self,
        qualifier: Option<&syn::QSelf>,
        path: &syn::Path,
    ) -> Result<ExprId> {
        let span = span_of_path(self.scope, &Vec::from_iter(&path.segments));
        let ty = match self.named(qualifier, path)? {
            Named::Value(value) => return Ok(value),
            Named::Function(Instance { item, arguments }) => {
                Type::Function(self.solver.declarations.item(item).name.clone(), arguments)
            }
            Named::Constructor(ty, position)
                if self.brackets(&ty, position)? == Brackets::Round =>
            {
                Type::Constructor(ty.into(), position)
            }
            Named::Constructor(ty, position)
                if self.field_types(&ty, position, span)?.is_empty() =>
            {
                let variant = self.variant(&ty, position)?;
                return Ok(self.add(Kind::construct(variant, Vec::new()), ty, span));
            }
            Named::Constructor(..) => return Err(Diagnostic::new(span, "this needs its fields")),
        };
        Ok(self.add(Kind::Zeros, ty, span))
    }

    pub(super) fn brackets(&mut self, ty: &Type, position: usize) -> Result<Brackets> {
        let Type::Adt(name, _) = ty else {
            unreachable!("it has variants")
        };
        Ok(self.solver.declarations.adt(name.item)?.variants[position].brackets)
    }

    pub(super) fn named(
        &mut self,
        qualifier: Option<&syn::QSelf>,
        path: &syn::Path,
    ) -> Result<Named> {
        let segments = Vec::from_iter(&path.segments);
        let (span, last) = (
            span_of_path(self.scope, &segments),
            segments[segments.len() - 1],
        );
        if let (None, [only]) = (qualifier, &segments[..])
            && let Some(value) = self.local_value(&only.ident, span)?
        {
            return Ok(Named::Value(value));
        }
        match self.definition(qualifier, &segments, Namespace::Values) {
            Some(Definition::Variant(item, position)) => {
                self.variant_named(item, position, &segments)
            }
            Some(Definition::Item(item)) => match self.solver.declarations.item(item).syntax {
                Syntax::Struct(_) => self.struct_named(qualifier, &segments),
                _ => self.item_value(item, Vec::new(), last, span),
            },
            _ if segments.len() == 1 && last.ident == "Self" => {
                self.struct_named(qualifier, &segments)
            }
            _ => self.member_named(qualifier, &segments),
        }
    }

    /// The struct or variant that stands before `{ .. }`, as its type and the variant's position.
    pub(super) fn record_named(
        &mut self,
        qualifier: Option<&syn::QSelf>,
        path: &syn::Path,
    ) -> Result<(Type, usize)> {
        let segments = Vec::from_iter(&path.segments);
        let named = match self.definition(qualifier, &segments, Namespace::Types) {
            Some(Definition::Variant(item, position)) => {
                self.variant_named(item, position, &segments)?
            }
            None if segments.len() > 1 => self.member_named(qualifier, &segments)?,
            _ => self.struct_named(qualifier, &segments)?,
        };
        match named {
            Named::Constructor(ty, position) => Ok((ty, position)),
            _ => Err(Diagnostic::new(self.span(path), "this is not a struct")),
        }
    }

    /// What modules make of a path, unless it starts from a type that they know nothing of.
    fn definition(
        &mut self,
        qualifier: Option<&syn::QSelf>,
        segments: Segments,
        namespace: Namespace,
    ) -> Option<Definition> {
        let declarations = &mut *self.solver.declarations;
        let is_generic = declarations
            .generics(self.scope.owner)
            .position(&segments[0].ident)
            .is_some();
        if qualifier.is_some() || is_generic {
            return None;
        }
        declarations
            .modules
            .resolve(self.scope.module, &names(segments), namespace)
    }

    /// A variable or a const generic.
    fn local_value(&mut self, name: &syn::Ident, span: Span) -> Result<Option<ExprId>> {
        if let Some(local) = self.variable(name) {
            if self.poisoned.contains(&local) {
                return Err(Diagnostic::CONSEQUENCE);
            }
            return Ok(Some(self.read(local, span)));
        }
        let generics = self.solver.declarations.generics(self.scope.owner);
        if let Some(position) = generics.position(name)
            && let ParameterKind::Const(ty, _) = &generics.parameters[position].kind
        {
            let ty = self.written_type(ty)?;
            return Ok(Some(self.add(
                Kind::Parameter(generics.ty(position)),
                ty,
                span,
            )));
        }
        Ok(None)
    }

    fn type_named(
        &mut self,
        qualifier: Option<&syn::QSelf>,
        segments: Segments,
        span: Span,
    ) -> Result<Type> {
        let ty = self
            .solver
            .declarations
            .path_type(self.scope, qualifier, segments, true)?;
        Ok(self.solver.normalised(&ty, span))
    }

    fn struct_named(
        &mut self,
        qualifier: Option<&syn::QSelf>,
        segments: Segments,
    ) -> Result<Named> {
        let span = span_of_path(self.scope, segments);
        let ty = self.type_named(qualifier, segments, span)?;
        if let Type::Adt(name, arguments) = &ty
            && let adt = self.solver.declarations.adt(name.item)?
            && !adt.is_enum
        {
            let is_private = adt.variants[0].fields.iter().any(|field| !field.is_public);
            if is_private && name.is_library && !self.scope.is_library {
                return Err(Diagnostic::new(
                    span,
                    format!("the fields of `{}` are private", name.text),
                ));
            }
            self.solver.require_bounds(name.item, arguments, span)?;
            return Ok(Named::Constructor(ty, 0));
        }
        Err(Diagnostic::new(span, format!("`{ty}` is not a struct")))
    }

    /// The enum's arguments may follow either its own name or the variant's.
    fn variant_named(
        &mut self,
        item: ItemId,
        position: usize,
        segments: Segments,
    ) -> Result<Named> {
        let mut last_two = segments.iter().rev().take(2);
        let written = last_two.find(|segment| !segment.arguments.is_none());
        let segment = written.unwrap_or(&segments[segments.len() - 1]);
        let ty = (self.solver.declarations).named_type(
            self.scope,
            Definition::Item(item),
            segment,
            true,
        )?;
        let ty = self
            .solver
            .normalised(&ty, span_of_path(self.scope, segments));
        Ok(Named::Constructor(ty, position))
    }

    /// A path whose last segment is a member of the type or trait before it.
    fn member_named(
        &mut self,
        qualifier: Option<&syn::QSelf>,
        segments: Segments,
    ) -> Result<Named> {
        let span = span_of_path(self.scope, segments);
        let (last, leading) = segments.split_last().expect("a path has a segment");
        let name = last.ident.to_string();
        let owner =
            (!leading.is_empty()).then(|| self.definition(qualifier, leading, Namespace::Types));
        let is_trait =
            |this: &Self, id| matches!(this.solver.declarations.item(id).syntax, Syntax::Trait(_));
        let implementor = match (qualifier, owner) {
            (Some(qualifier), _) if qualifier.position == leading.len() && !leading.is_empty() => {
                Some(
                    self.solver
                        .declarations
                        .written_type(self.scope, &qualifier.ty)?,
                )
            }
            (None, Some(Some(Definition::Item(id)))) if is_trait(self, id) => Some(Type::Hole),
            (None, None | Some(Some(Definition::Module(_) | Definition::MachineCrate))) => {
                return Err(self
                    .solver
                    .declarations
                    .modules
                    .not_found(span, &names(segments)));
            }
            (None, Some(Some(owner))) if matches!(&*name, "MIN" | "MAX") && self.is_int(owner) => {
                return Ok(Named::Value(self.limit_of_int(name == "MAX", span)));
            }
            _ => None,
        };
        if let Some(ty) = implementor {
            let bound = self
                .solver
                .declarations
                .trait_reference(self.scope, ty, leading, true)?;
            let member = self
                .solver
                .declarations
                .modules
                .member(bound.name.item, &name);
            let message = format!("the trait `{}` has no `{name}`", bound.name.text);
            let member = member.ok_or_else(|| Diagnostic::new(span, message))?;
            return self.item_value(member, bound.arguments.to_vec(), last, span);
        }
        let ty = self.type_named(qualifier, leading, span)?;
        if let Type::Adt(adt, _) = &ty
            && let adt = self.solver.declarations.adt(adt.item)?
            && let Some(position) = adt
                .variants
                .iter()
                .position(|it| adt.is_enum && it.name == name)
        {
            return Ok(Named::Constructor(ty, position));
        }
        let (member, inherited) = self.member_of_type(&ty, &name, span)?;
        self.item_value(member, inherited, last, span)
    }

    /// A function or constant, given the arguments of its `impl` block or trait.
    pub(super) fn item_value(
        &mut self,
        id: ItemId,
        inherited: Vec<Type>,
        segment: &syn::PathSegment,
        span: Span,
    ) -> Result<Named> {
        let instance = self.instance(id, inherited, segment, span)?;
        let item = self.solver.declarations.item(id);
        match item.syntax {
            Syntax::Function(..) => Ok(Named::Function(instance)),
            Syntax::Constant(..) => {
                let ty = self.solver.declarations.type_of(id)?;
                let ty = self.solver.instantiated(&ty, &instance.arguments, span);
                Ok(Named::Value(self.add(Kind::Constant(instance), ty, span)))
            }
            _ => Err(wrong_kind(&item, "a value")),
        }
    }

    /// Completes an item's generic arguments from its segment or by inference, and requires its
    /// bounds.
    pub(super) fn instance(
        &mut self,
        item: ItemId,
        inherited: Vec<Type>,
        segment: &syn::PathSegment,
        span: Span,
    ) -> Result<Instance> {
        let written = (self.solver.declarations)
            .generic_arguments(self.scope, item, inherited, segment, true)?;
        let arguments = Vec::from_iter(written.iter().map(|ty| self.solver.normalised(ty, span)));
        self.solver.require_bounds(item, &arguments, span)?;
        let arguments = arguments.into();
        Ok(Instance { item, arguments })
    }

    fn limit_of_int(&mut self, is_highest: bool, span: Span) -> ExprId {
        let target = self.solver.declarations.target();
        let Range { low, high } = Range::of(target.index_type());
        let value = if is_highest { high } else { low };
        self.add(
            Kind::Literal(value),
            Type::Integer(Integer::index(target)),
            span,
        )
    }

    /// Whether a type is written as `Int`, or as an alias of that.
    fn is_int(&mut self, owner: Definition) -> bool {
        let modules = &mut self.solver.declarations.modules;
        let aliased = |definition: &Definition| {
            let Definition::Item(item) = *definition else {
                return None;
            };
            let item = &modules.items[item];
            let Syntax::Alias(syn::Type::Path(ty)) = &item.syntax else {
                return None;
            };
            let (module, path) = (item.scope.module, names(&Vec::from_iter(&ty.path.segments)));
            modules.resolve(module, &path, Namespace::Types)
        };
        let mut names = std::iter::successors(Some(owner), aliased).take(MAX_DEPENDENCY_DEPTH);
        names.any(|name| name == Definition::Int)
    }
}

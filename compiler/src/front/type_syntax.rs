//! Written types, and what they mean.

use std::rc::Rc;

use syn::{GenericArgument, PathArguments, PathSegment};

use super::declarations::Declarations;
use super::generics::ParameterKind;
use super::modules::{ItemId, Namespace, Scope, Syntax};
use super::parse::span;
use super::resolve::Definition;
use super::types::{Integer, TraitRef, Type};
use crate::diagnostic::{Diagnostic, Result};
use crate::source::Span;

/// The segments of a path, or of its start.
pub type Segments<'a> = &'a [&'a PathSegment];

pub fn names(segments: Segments) -> Vec<String> {
    segments.iter().map(|it| it.ident.to_string()).collect()
}

pub fn span_of_path(scope: Scope, segments: Segments) -> Span {
    let of = |at: usize| span(scope.file, &segments[at].ident);
    of(0).to(of(segments.len() - 1))
}

impl Declarations<'_> {
    /// A type in an item's header, where nothing is inferred.
    pub fn declared_type(&mut self, scope: Scope, syntax: &syn::Type) -> Result<Type> {
        let ty = self.written_type(scope, syntax)?;
        if ty.mentions(&|part| *part == Type::Hole) {
            return Err(Diagnostic::new(
                span(scope.file, syntax),
                "write this type in full",
            ));
        }
        Ok(ty)
    }

    /// A type that may have holes.
    pub fn written_type(&mut self, scope: Scope, syntax: &syn::Type) -> Result<Type> {
        let outside = |what: &str, rewrite: &str| {
            Err(Diagnostic::outside_subset(
                span(scope.file, syntax),
                what,
                rewrite,
            ))
        };
        Ok(match syntax {
            syn::Type::Paren(inner) => self.written_type(scope, &inner.elem)?,
            syn::Type::Never(_) => Type::Never,
            syn::Type::Infer(_) => Type::Hole,
            syn::Type::Tuple(tuple) => Type::tuple(self.written_types(scope, &tuple.elems)?),
            syn::Type::Reference(reference) => {
                let to = self.written_type(scope, &reference.elem)?;
                Type::reference(to, reference.mutability.is_some())
            }
            syn::Type::Array(array) => Type::Array(
                Rc::new(self.written_type(scope, &array.elem)?),
                Rc::new(self.const_argument(scope, &array.len, Type::USIZE)?),
            ),
            syn::Type::Slice(slice) => Type::Slice(Rc::new(self.written_type(scope, &slice.elem)?)),
            syn::Type::Path(ty) => {
                let segments = Vec::from_iter(&ty.path.segments);
                self.path_type(scope, ty.qself.as_ref(), &segments, false)?
            }
            syn::Type::FnPtr(pointer) => Type::pointer(
                self.written_types(scope, pointer.inputs.iter().map(|input| &input.ty))?,
                self.result_type(scope, &pointer.output)?,
            ),
            syn::Type::ImplTrait(anonymous) => self.impl_trait(scope, anonymous)?,
            syn::Type::TraitObject(_) => {
                let rewrite =
                    "take `impl Trait` or a generic type, or `match` on an enum of the types";
                return outside("`dyn` trait objects", rewrite);
            }
            syn::Type::Ptr(_) => return outside("raw pointers", "use a reference, or an index"),
            _ => return outside("such types", "name the type in full"),
        })
    }

    fn written_types<'s>(
        &mut self,
        scope: Scope,
        types: impl IntoIterator<Item = &'s syn::Type>,
    ) -> Result<Vec<Type>> {
        types
            .into_iter()
            .map(|ty| self.written_type(scope, ty))
            .collect()
    }

    pub fn result_type(&mut self, scope: Scope, syntax: &syn::ReturnType) -> Result<Type> {
        match syntax {
            syn::ReturnType::Default => Ok(Type::Unit),
            syn::ReturnType::Type(_, ty) => self.written_type(scope, ty),
        }
    }

    pub fn self_type(&mut self, scope: Scope, place: Span) -> Result<Type> {
        let owner = self.item(scope.owner).parent.unwrap_or(scope.owner);
        match self.item(owner).syntax {
            Syntax::Trait(_) => Ok(self.generics(owner).ty(0)),
            Syntax::Impl(..) | Syntax::Struct(_) | Syntax::Enum(_) => self.type_of(owner),
            _ => Err(Diagnostic::new(place, "`self` belongs in an `impl` block")),
        }
    }

    /// The type that a path names. In an expression the path `infers` the arguments that it omits.
    pub fn path_type(
        &mut self,
        scope: Scope,
        qualifier: Option<&syn::QSelf>,
        segments: Segments,
        infers: bool,
    ) -> Result<Type> {
        let (last, leading) = match (qualifier, segments.split_last()) {
            (_, Some(parts)) => parts,
            (Some(qualifier), None) => return self.written_type(scope, &qualifier.ty),
            (None, None) => unreachable!("a path has a segment"),
        };
        let (place, name) = (span_of_path(scope, segments), last.ident.to_string());
        let generics = self.generics(scope.owner);
        let first = &segments[0].ident;
        let bound = match (qualifier, generics.position(first)) {
            (Some(qualifier), _) if qualifier.position == leading.len() && !leading.is_empty() => {
                let ty = self.written_type(scope, &qualifier.ty)?;
                Some(self.trait_reference(scope, ty, leading, false)?)
            }
            (None, Some(position)) if leading.is_empty() => return Ok(generics.ty(position)),
            (None, _) if first == "Self" && leading.is_empty() => {
                return self.self_type(scope, place);
            }
            (None, _) if first == "Self" && leading.len() == 1 => {
                self.trait_of(self.item(scope.owner).parent.unwrap_or(scope.owner))?
            }
            (None, None) if first != "Self" => {
                let path = names(segments);
                let found = match self.modules.resolve(scope.module, &path, Namespace::Types) {
                    // The module `str` does not hide the type.
                    Some(Definition::Module(_)) => Definition::primitive(&name),
                    found => found,
                };
                let found = found.ok_or_else(|| self.modules.not_found(place, &path))?;
                return self.named_type(scope, found, last, infers);
            }
            _ => None,
        };
        let found = match bound {
            Some(bound) => (self.associated_type(&bound, &name)?)
                .map(|(name, arguments)| Type::Projection(name, arguments)),
            None => {
                let owner = self.path_type(scope, qualifier, leading, infers)?;
                self.type_from_bounds(scope, &owner, &name)?
            }
        };
        found.ok_or_else(|| {
            Diagnostic::new(place, format!("cannot find the associated type `{name}`"))
        })
    }

    pub fn named_type(
        &mut self,
        scope: Scope,
        definition: Definition,
        segment: &PathSegment,
        infers: bool,
    ) -> Result<Type> {
        Ok(match definition {
            Definition::Item(item) => {
                let ty = self.type_of(item)?;
                ty.substituted(&self.generic_arguments(scope, item, Vec::new(), segment, infers)?)
            }
            Definition::Bool => Type::Bool,
            Definition::Char => Type::Char,
            Definition::Str => Type::Str,
            Definition::Integer(integer) => Type::Integer(integer),
            Definition::Int => {
                self.style.names_int |= !scope.is_library;
                Type::Integer(Integer::index(self.target()))
            }
            _ => {
                return Err(Diagnostic::new(
                    span(scope.file, segment),
                    "this is not a type",
                ));
            }
        })
    }

    pub fn trait_named(&mut self, scope: Scope, segments: Segments) -> Result<ItemId> {
        let (path, place) = (names(segments), span_of_path(scope, segments));
        match self.modules.resolve(scope.module, &path, Namespace::Types) {
            Some(Definition::Item(id)) if matches!(self.item(id).syntax, Syntax::Trait(_)) => {
                Ok(id)
            }
            Some(_) => Err(Diagnostic::new(place, "this is not a trait")),
            None => Err(self.modules.not_found(place, &path)),
        }
    }

    /// The trait that a path names, as a bound on `ty`.
    pub fn trait_reference(
        &mut self,
        scope: Scope,
        ty: Type,
        segments: Segments,
        infers: bool,
    ) -> Result<TraitRef> {
        let id = self.trait_named(scope, segments)?;
        let last = segments[segments.len() - 1];
        Ok(TraitRef {
            name: self.item(id).name.clone(),
            arguments: self
                .generic_arguments(scope, id, vec![ty], last, infers)?
                .into(),
        })
    }

    /// Completes an item's `arguments`, given the inherited ones, from the segment that names it.
    pub fn generic_arguments(
        &mut self,
        scope: Scope,
        item: ItemId,
        mut arguments: Vec<Type>,
        segment: &PathSegment,
        infers: bool,
    ) -> Result<Vec<Type>> {
        let mut written = Vec::new();
        match &segment.arguments {
            PathArguments::None => {}
            PathArguments::AngleBracketed(list) => {
                written.extend(list.args.iter().filter(|it| {
                    matches!(it, GenericArgument::Type(_) | GenericArgument::Const(_))
                }));
            }
            PathArguments::Parenthesized(call) => {
                let inputs = self.written_types(scope, call.inputs.iter().map(|it| &it.ty))?;
                arguments.push(Type::tuple(inputs));
            }
        }
        let (generics, home) = (self.generics(item), self.item(item).scope);
        let wrong = || {
            let message = format!("`{}` has the wrong generic arguments", segment.ident);
            Diagnostic::new(span(scope.file, segment), message)
        };
        let mut written = written.into_iter();
        for parameter in generics
            .parameters
            .get(arguments.len()..)
            .ok_or_else(wrong)?
        {
            let argument = match (&parameter.kind, written.next()) {
                (ParameterKind::Type(_), Some(GenericArgument::Type(ty))) => {
                    self.written_type(scope, ty)?
                }
                (ParameterKind::Const(ty, _), Some(argument)) => {
                    let ty = self.declared_type(home, ty)?;
                    self.const_argument(scope, &as_expression(argument).ok_or_else(wrong)?, ty)?
                }
                (_, None) if infers => Type::Hole,
                (ParameterKind::Type(Some(default)), None) => {
                    let mut known = arguments.clone();
                    known.resize(generics.parameters.len(), Type::Hole);
                    self.default_argument(item, default)?.substituted(&known)
                }
                (ParameterKind::Const(ty, Some(default)), None) => {
                    let ty = self.declared_type(home, ty)?;
                    self.const_argument(home, default, ty)?
                }
                _ => return Err(wrong()),
            };
            arguments.push(argument);
        }
        written.next().map_or(Ok(arguments), |_| Err(wrong()))
    }

    /// The default of one of an item's type parameters, which may mention the item itself.
    fn default_argument(&mut self, id: ItemId, default: &Rc<syn::Type>) -> Result<Type> {
        let key = (id, Rc::as_ptr(default).addr());
        self.memoised(
            (id, key),
            |known| &mut known.defaults,
            |this, item| this.declared_type(item.scope, default),
        )
    }

    /// An array's length or the argument of a const generic: a parameter, or else a constant.
    pub fn const_argument(&mut self, scope: Scope, syntax: &syn::Expr, ty: Type) -> Result<Type> {
        let generics = self.generics(scope.owner);
        match syntax {
            syn::Expr::Infer(_) => Ok(Type::Hole),
            syn::Expr::Block(braced)
                if let [syn::Stmt::Expr(only, None)] = &braced.block.stmts[..] =>
            {
                self.const_argument(scope, only, ty)
            }
            syn::Expr::Path(path)
                if let Some(position) =
                    path.path.get_ident().and_then(|it| generics.position(it)) =>
            {
                Ok(generics.ty(position))
            }
            _ => self.number(scope, syntax, ty).map(Type::Number),
        }
    }
}

/// The parser cannot tell the name of a constant from that of a type.
fn as_expression(argument: &GenericArgument) -> Option<syn::Expr> {
    match argument {
        GenericArgument::Const(value) => Some(value.clone()),
        GenericArgument::Type(syn::Type::Infer(hole)) => Some(syn::Expr::Infer(syn::ExprInfer {
            attrs: Vec::new(),
            underscore_token: hole.underscore_token,
        })),
        GenericArgument::Type(syn::Type::Path(name)) => Some(path_expression(name.path.clone())),
        _ => None,
    }
}

pub fn path_expression(path: syn::Path) -> syn::Expr {
    syn::Expr::Path(syn::ExprPath {
        attrs: Vec::new(),
        qself: None,
        path,
    })
}

//! Places: what can be borrowed or assigned to, and the `*`s that Rust leaves implicit.

use std::rc::Rc;

use super::Checker;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::tree::{Callee, ExprId, Kind};
use crate::front::types::{Integer, Type};
use crate::source::Span;

impl Checker<'_, '_> {
    /// The most steps from a value to the place that is meant, since `Deref` can go in circles.
    pub(super) const MAX_AUTODEREF: usize = 64;

    /// What an expression refers to, through any number of references.
    pub(super) fn dereferenced(&mut self, mut id: ExprId) -> ExprId {
        while let Some(referent) = self.referent(id) {
            id = referent;
        }
        id
    }

    /// What a reference refers to.
    pub(super) fn referent(&mut self, id: ExprId) -> Option<ExprId> {
        let to = self.latest(&self.type_of(id)).referent()?.clone();
        Some(self.add(Kind::Deref(id), to, self.span_of(id)))
    }

    /// Rust's `*`, of a reference or through `Deref`.
    pub(super) fn deref(&mut self, id: ExprId) -> Result<Option<ExprId>> {
        if let Some(referent) = self.referent(id) {
            return Ok(Some(referent));
        }
        let ty = self.type_of(id);
        let is_overloaded = matches!(ty, Type::Adt(..) | Type::Parameter(..))
            && self.solver.declarations.modules.impls.contains_key("Deref")
            && self.solver.may_implement("ops::Deref", &ty);
        let overloaded =
            is_overloaded.then(|| self.overloaded("ops::Deref::deref", id, None, self.span_of(id)));
        overloaded.transpose()
    }

    /// The next place that autoderef tries. After an array or a table comes the same as a slice.
    pub(super) fn autoderef(&mut self, id: ExprId) -> Result<Option<ExprId>> {
        let ty = self.latest(&self.type_of(id));
        if let Some([element, length]) = ty.library_arguments("Table") {
            let array = Type::Array(element.clone().into(), length.clone().into());
            let array = self.add(Kind::Field(id, 0, 0), array, self.span_of(id));
            return self.autoderef(array);
        }
        let Type::Array(element, _) = ty else {
            return self.deref(id);
        };
        let (span, slice) = (self.span_of(id), Type::Slice(element));
        let array = self.borrow(id, false, span)?;
        let reference = self.add(Kind::Unsize(array), Type::reference(slice, false), span);
        self.implicit.insert(reference);
        Ok(self.referent(reference))
    }

    /// The first answer that `attempt` gives for an expression or a place that autoderef reaches.
    pub(super) fn search<T>(
        &mut self,
        mut id: ExprId,
        mut attempt: impl FnMut(&mut Self, ExprId, Type) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        for _ in 0..Self::MAX_AUTODEREF {
            let ty = self.known_type(id)?;
            if let Some(found) = attempt(self, id, ty)? {
                return Ok(Some(found));
            }
            match self.autoderef(id)? {
                Some(next) => id = next,
                None => break,
            }
        }
        Ok(None)
    }

    /// The place that `Deref::deref` or `Index::index` gives.
    fn overloaded(
        &mut self,
        method: &str,
        owner: ExprId,
        index: Option<ExprId>,
        span: Span,
    ) -> Result<ExprId> {
        let owner = self.borrow(owner, false, span)?;
        let call = self.library_call(method, [owner].into_iter().chain(index).collect(), span)?;
        self.implicit.insert(call);
        Ok(self.referent(call).expect("both methods return references"))
    }

    pub(super) fn field(&mut self, syntax: &syn::ExprField) -> Result<ExprId> {
        let base = self.expression(&syntax.base)?;
        let span = self.span_of(base).to(self.span(&syntax.member));
        let found = self.search(base, |this, owner, ty| {
            if matches!(&ty, Type::Adt(name, _) if this.solver.declarations.adt(name.item)?.is_enum)
            {
                return Ok(None);
            }
            let Some(position) = this.field_position(&ty, 0, &syntax.member)? else {
                return Ok(None);
            };
            let ty = this.field_types(&ty, 0, span)?.swap_remove(position);
            Ok(Some(this.add(Kind::Field(owner, 0, position), ty, span)))
        })?;
        found.ok_or_else(|| self.no_field(&self.type_of(base), &syntax.member))
    }

    /// The position of a field of a tuple, a struct or a variant.
    pub(super) fn field_position(
        &mut self,
        ty: &Type,
        variant: usize,
        member: &syn::Member,
    ) -> Result<Option<usize>> {
        let wanted = name_of(member);
        let Type::Adt(name, _) = ty else {
            return Ok(wanted
                .parse()
                .ok()
                .filter(|&at| at < ty.tuple_fields().len()));
        };
        let adt = self.solver.declarations.adt(name.item)?;
        let sees_private = !name.is_library || self.scope.is_library || adt.is_enum;
        let mut fields = adt.variants[variant].fields.iter();
        Ok(fields.position(|field| field.name == wanted && (field.is_public || sees_private)))
    }

    pub(super) fn no_field(&self, ty: &Type, member: &syn::Member) -> Diagnostic {
        let (ty, name) = (self.solver.inference.describe(ty), name_of(member));
        Diagnostic::new(self.span(member), format!("{ty} has no field `{name}`"))
    }

    /// The types of the fields of a tuple, a struct or a variant.
    pub(super) fn field_types(
        &mut self,
        ty: &Type,
        variant: usize,
        span: Span,
    ) -> Result<Vec<Type>> {
        let Type::Adt(name, arguments) = ty else {
            return Ok(ty.tuple_fields().to_vec());
        };
        let adt = self.solver.declarations.adt(name.item)?;
        let fields = adt.variants[variant].fields.iter();
        Ok(fields
            .map(|field| self.solver.instantiated(&field.ty, arguments, span))
            .collect())
    }

    pub(super) fn index(&mut self, syntax: &syn::ExprIndex) -> Result<ExprId> {
        let base = self.expression(&syntax.expr)?;
        let span = self
            .start_of(&syntax.expr)
            .to(self.span(&syntax.bracket_token.span.close()));
        let index = self.expression(&syntax.index)?;
        let index_type = self.latest(&self.type_of(index));
        let is_range = matches!(index_type, Type::Adt(..));
        let found = self.search(base, |this, owner, ty| {
            let (element, wanted) = match &ty {
                Type::Array(element, _) | Type::Slice(element) if !is_range => {
                    (&**element, Integer::USIZE)
                }
                _ if let Some([element, _]) = ty.library_arguments("Table") => {
                    (element, Integer::index(this.solver.declarations.target()))
                }
                Type::Reference { .. } | Type::Array(..) => return Ok(None),
                _ if !this.may_index(&ty, &index_type) => return Ok(None),
                _ => {
                    return this
                        .overloaded("ops::Index::index", owner, Some(index), span)
                        .map(Some);
                }
            };
            let index = this.coerce(index, &Type::Integer(wanted))?;
            Ok(Some(this.add(
                Kind::Index(owner, index),
                element.clone(),
                span,
            )))
        })?;
        found.ok_or_else(|| {
            let (base, index) = (self.describe(base), self.describe(index));
            Diagnostic::new(span, format!("{base} cannot be indexed by {index}"))
        })
    }

    fn may_index(&mut self, ty: &Type, index: &Type) -> bool {
        let id = self.solver.declarations.modules.library_item("ops::Index");
        let arguments = [ty.clone(), index.clone()];
        (self.solver).is_possible(|it| it.require_bounds(id, &arguments, Span::NOWHERE).is_ok())
    }

    pub(super) fn borrow(&mut self, place: ExprId, is_mutable: bool, span: Span) -> Result<ExprId> {
        let ty = self.type_of(place);
        if ty.lane().is_some() {
            let what = format!("references to {}", self.describe(place));
            return Err(Diagnostic::outside_subset(
                span,
                what,
                "pass it by value, and return it",
            ));
        }
        if is_mutable {
            self.make_mutable(place)?;
        }
        Ok(self.add(Kind::Borrow(place), Type::reference(ty, is_mutable), span))
    }

    pub(super) fn assignment(&mut self, syntax: &syn::ExprAssign) -> Result<ExprId> {
        // Rust evaluates the value first.
        let value = self.expression(&syntax.right)?;
        self.assign(&syntax.left, value)
    }

    /// Assigns to a place, or to a tuple or array of places, as in `(a, b) = (b, a)`.
    fn assign(&mut self, target: &syn::Expr, value: ExprId) -> Result<ExprId> {
        let span = self.span_of(value);
        let (targets, is_array) = match target {
            syn::Expr::Infer(_) => {
                return Ok(self.add(Kind::block(vec![value], None), Type::Unit, span));
            }
            syn::Expr::Tuple(tuple) => (&tuple.elems, false),
            syn::Expr::Array(array) => (&array.elems, true),
            _ => {
                let place = self.assignable(target)?;
                let span = self.span_of(place).to(span);
                let value = self.coerce(value, &self.type_of(place))?;
                return Ok(self.add(Kind::Assign { place, value }, Type::Unit, span));
            }
        };
        let element = self.anything();
        let mut part = |_| {
            if is_array {
                element.clone()
            } else {
                self.anything()
            }
        };
        let parts = Vec::from_iter(targets.iter().map(&mut part));
        let whole = match is_array {
            true => Type::array(element, parts.len()),
            false => Type::tuple(parts.clone()),
        };
        let (value, mut statements) = (self.coerce(value, &whole)?, Vec::new());
        let kept = self.keep(value, false, &mut statements);
        for (position, (target, ty)) in targets.iter().zip(parts).enumerate() {
            let whole = self.read(kept, span);
            let kind = match is_array {
                true => Kind::Index(
                    whole,
                    self.add(Kind::Literal(position as i128), Type::USIZE, span),
                ),
                false => Kind::Field(whole, 0, position),
            };
            let part = self.add(kind, ty, span);
            statements.push(self.assign(target, part)?);
        }
        Ok(self.add(Kind::block(statements, None), Type::Unit, span))
    }

    pub(super) fn assignable(&mut self, syntax: &syn::Expr) -> Result<ExprId> {
        let place = self.expression(syntax)?;
        let refuse = |message| Err(Diagnostic::new(self.span_of(place), message));
        match self.body.expressions[self.body.root_of(place)].kind {
            Kind::Constant(..) => {
                return refuse("a `const` or `static` cannot be changed").map_err(|error| {
                    error.help("keep the state in a variable of `main`, and pass `&mut` to it")
                });
            }
            Kind::Local(_) | Kind::Deref(_) => self.make_mutable(place)?,
            _ => return refuse("this cannot be assigned to"),
        }
        Ok(place)
    }

    /// Checks that a place may change, and makes the implicit references on the way to it `&mut`.
    pub(super) fn make_mutable(&mut self, place: ExprId) -> Result<()> {
        let span = self.span_of(place);
        let refuse = |message: &str, help: &str| Err(Diagnostic::new(span, message).help(help));
        match self.body.expressions[self.body.root_of(place)].kind {
            Kind::Local(local) if !self.body.locals[local].is_mutable => {
                let name = &self.body.locals[local].name;
                refuse(
                    &format!("`{name}` is not mutable"),
                    &format!("declare it as `mut {name}`"),
                )
            }
            Kind::Deref(reference) if self.implicit.remove(&reference) => self.upgrade(reference),
            Kind::Deref(reference)
                if matches!(
                    self.type_of(reference),
                    Type::Reference {
                        is_mutable: false,
                        ..
                    }
                ) =>
            {
                refuse(
                    "this is behind a `&` reference, so it cannot be changed",
                    "take it as `&mut`",
                )
            }
            Kind::Constant(..) => refuse(
                "a `const` or `static` cannot be changed",
                "keep the state in a variable of `main`, and pass `&mut` to it",
            ),
            _ => Ok(()),
        }
    }

    /// Turns an implicit `&` into `&mut`, and `Index` or `Deref` into its mutable twin.
    fn upgrade(&mut self, reference: ExprId) -> Result<()> {
        let span = self.span_of(reference);
        if let Type::Reference { to, .. } = self.type_of(reference) {
            self.body.expressions[reference].ty = Type::Reference {
                to,
                is_mutable: true,
            };
        }
        match &mut self.body.expressions[reference].kind {
            &mut Kind::Borrow(place) => self.make_mutable(place),
            &mut Kind::Unsize(array) => self.upgrade(array),
            Kind::Call(Callee::Function(method), arguments) => {
                method.item =
                    self.solver
                        .declarations
                        .modules
                        .library_item(match arguments.len() {
                            1 => "ops::DerefMut::deref_mut",
                            _ => "ops::IndexMut::index_mut",
                        });
                let (owner, types) = (arguments[0], Rc::clone(&method.arguments));
                self.solver.require_bounds(method.item, &types, span)?;
                self.upgrade(owner)
            }
            _ => unreachable!("nothing else is implicit"),
        }
    }
}

fn name_of(member: &syn::Member) -> String {
    match member {
        syn::Member::Named(name) => name.to_string(),
        syn::Member::Unnamed(number) => number.index.to_string(),
    }
}

//! Places: what can be borrowed or assigned to, and the `*`s that Rust leaves implicit.

use super::{Checker, needs_annotation};
use crate::diagnostic::{Diagnostic, Result};
use crate::front::tree::{ExprId, Kind};
use crate::front::types::{Struct, Type};
use crate::source::Span;

impl Checker<'_, '_> {
    /// What an expression refers to, through any number of references.
    pub(super) fn dereferenced(&mut self, mut id: ExprId) -> ExprId {
        while let Type::Reference { to, .. } = self.type_of(id) {
            id = self.add(Kind::Deref(id), (*to).clone(), self.span_of(id));
        }
        id
    }

    pub(super) fn operand(&mut self, syntax: &syn::Expr) -> Result<ExprId> {
        let id = self.expression(syntax)?;
        Ok(self.dereferenced(id))
    }

    pub(super) fn field(&mut self, syntax: &syn::ExprField) -> Result<ExprId> {
        let owner = self.operand(&syntax.base)?;
        let span = self.span_of(owner).to(self.span(&syntax.member));
        match self.type_of(owner) {
            Type::Struct(ty) => {
                let position = self.field_position(&ty, &syntax.member)?;
                Ok(self.add(
                    Kind::Field(owner, position),
                    ty.fields[position].ty.clone(),
                    span,
                ))
            }
            Type::Table(..) => Err(Diagnostic::outside_subset(
                span,
                "arrays",
                "index the table itself",
            )),
            Type::Unknown(_) => Err(needs_annotation(self.span_of(owner))),
            _ => Err(Diagnostic::new(
                span,
                format!("{} has no fields", self.describe(owner)),
            )),
        }
    }

    pub(super) fn field_position(&self, ty: &Struct, member: &syn::Member) -> Result<usize> {
        let name = match member {
            syn::Member::Named(name) => name.to_string(),
            syn::Member::Unnamed(number) => number.index.to_string(),
        };
        ty.fields
            .iter()
            .position(|field| field.name == name)
            .ok_or_else(|| {
                Diagnostic::new(
                    self.span(member),
                    format!("`{}` has no field `{name}`", ty.nominal.name),
                )
            })
    }

    pub(super) fn index(&mut self, syntax: &syn::ExprIndex) -> Result<ExprId> {
        let table = self.operand(&syntax.expr)?;
        let span = self
            .start_of(&syntax.expr)
            .to(self.span(&syntax.bracket_token.span.close()));
        let element = self.element_type(table)?;
        let index = self.expression(&syntax.index)?;
        if let Type::Integer(integer) = self.type_of(index) {
            integer.on(self.declarations.target(), self.span_of(index))?;
        }
        let index = self.coerce(index, &self.index_type())?;
        Ok(self.add(Kind::Index(table, index), element, span))
    }

    pub(super) fn element_type(&self, table: ExprId) -> Result<Type> {
        let span = self.span_of(table);
        match self.type_of(table) {
            Type::Table(element, _) => Ok((*element).clone()),
            Type::Unknown(_) => Err(needs_annotation(span)),
            _ => Err(Diagnostic::new(
                span,
                format!("expected a table, found {}", self.describe(table)),
            )),
        }
    }

    pub(super) fn borrow(&mut self, place: ExprId, is_mutable: bool, span: Span) -> Result<ExprId> {
        let ty = self.type_of(place);
        if matches!(ty, Type::Vector(_) | Type::Unit | Type::Never) {
            let what = format!("references to {}", self.describe(place));
            return Err(Diagnostic::outside_subset(
                span,
                what,
                "pass it by value, and return it",
            ));
        }
        if is_mutable {
            self.check_mutable(place)?;
        }
        if let Kind::Local(local) = self.expressions[self.root_of(place)].kind {
            self.locals[local].is_borrowed = true;
        }
        Ok(self.add(Kind::Borrow(place), Type::reference(ty, is_mutable), span))
    }

    pub(super) fn assignment(&mut self, syntax: &syn::ExprAssign) -> Result<ExprId> {
        // Rust evaluates the value first.
        let value = self.expression(&syntax.right)?;
        let place = self.assignable(&syntax.left)?;
        let span = self.span_of(place).to(self.span_of(value));
        let value = self.coerce(value, &self.type_of(place))?;
        Ok(self.add(Kind::Assign { place, value }, Type::Unit, span))
    }

    pub(super) fn assignable(&mut self, syntax: &syn::Expr) -> Result<ExprId> {
        let place = self.expression(syntax)?;
        match self.expressions[self.root_of(place)].kind {
            Kind::Local(_) | Kind::Deref(_) | Kind::Constant(..) => self.check_mutable(place)?,
            _ => {
                return Err(Diagnostic::new(
                    self.span_of(place),
                    "this cannot be assigned to",
                ));
            }
        }
        Ok(place)
    }

    fn check_mutable(&self, place: ExprId) -> Result<()> {
        let refuse = |message: String, help: String| {
            Err(Diagnostic::new(self.span_of(place), message).help(help))
        };
        match self.expressions[self.root_of(place)].kind {
            Kind::Local(local) if !self.locals[local].is_mutable => {
                let name = &self.locals[local].name;
                refuse(
                    format!("`{name}` is not mutable"),
                    format!("declare it as `mut {name}`"),
                )
            }
            Kind::Deref(reference)
                if matches!(
                    self.type_of(reference),
                    Type::Reference {
                        is_mutable: false,
                        ..
                    }
                ) =>
            {
                let message = "this is behind a `&` reference, so it cannot be changed";
                refuse(message.to_owned(), "take it as `&mut`".to_owned())
            }
            Kind::Constant(..) => refuse(
                "a `const` or `static` cannot be changed".to_owned(),
                "keep the state in a variable of `main`, and pass `&mut` to it".to_owned(),
            ),
            _ => Ok(()),
        }
    }

    /// The variable, referent or temporary of which a place is part.
    fn root_of(&self, place: ExprId) -> ExprId {
        match self.expressions[place].kind {
            Kind::Field(whole, _) | Kind::Index(whole, _) => self.root_of(whole),
            _ => place,
        }
    }
}

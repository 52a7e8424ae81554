//! Making an expression's type the wanted one: unification and Rust's implicit conversions.

use super::{Checker, Hint};
use crate::diagnostic::{Diagnostic, Result};
use crate::front::tree::{ExprId, Kind};
use crate::front::types::Type;
use crate::source::Span;

impl Checker<'_, '_> {
    /// Checks an expression that must have the type `ty`. An error is recorded, not returned.
    pub(super) fn expect(&mut self, syntax: &syn::Expr, ty: &Type) -> ExprId {
        self.recovering(ty, |this| {
            let id = this.hinted(syntax, Some(ty))?;
            this.coerce(id, ty)
        })
    }

    /// Gives an expression the wanted type, by one of Rust's implicit conversions if need be.
    pub(super) fn coerce(&mut self, mut id: ExprId, wanted: &Type) -> Result<ExprId> {
        let span = self.span_of(id);
        let found = match self.shallow(wanted) {
            Type::Reference { .. } => self.latest(&self.type_of(id)),
            _ => self.type_of(id),
        };
        match (&found, self.shallow(wanted)) {
            (Type::Never, _) => {
                self.diverging.push(wanted.clone());
                return Ok(self.add(Kind::block(vec![id], None), wanted.clone(), span));
            }
            (Type::Reference { .. }, Type::Reference { to, is_mutable }) => {
                if let Some(place) = self.referent_of_type(id, &to)? {
                    return self.borrow(place, is_mutable, span);
                }
            }
            (Type::Function(..) | Type::Constructor(..) | Type::Closure(..), Type::Pointer(..)) => {
                id = self.reified(id);
            }
            _ => {}
        }
        self.unify(&self.type_of(id), wanted, self.tail_span(id))?;
        Ok(id)
    }

    /// The first place of the wanted type that autoderef reaches from a reference.
    fn referent_of_type(&mut self, mut place: ExprId, wanted: &Type) -> Result<Option<ExprId>> {
        for _ in 0..Self::MAX_AUTODEREF {
            let Some(next) = self.autoderef(place)? else {
                break;
            };
            place = next;
            if self.solver.inference.unify(&self.type_of(place), wanted) {
                return Ok(Some(place));
            }
        }
        Ok(None)
    }

    /// A function or a closure as a function pointer. Anything else stays as it is.
    fn reified(&mut self, id: ExprId) -> ExprId {
        let (ty, span) = (self.type_of(id), self.span_of(id));
        match self.solver.signature_of(&ty, span) {
            Some((parameters, result)) if !matches!(ty, Type::Pointer(..)) => self.add(
                Kind::Reify(id),
                Type::Pointer(parameters.into(), result.into()),
                span,
            ),
            _ => id,
        }
    }

    /// The type that the branches of a choice start from: a hint that they may have to be
    /// converted to, or else `!`.
    pub(super) fn before_branches(&self, hint: Hint) -> Type {
        match hint.map(|hint| self.shallow(hint)) {
            Some(hint @ (Type::Reference { .. } | Type::Pointer(..))) => hint,
            _ => Type::Never,
        }
    }

    /// Makes one more branch agree with the `joined` type of those before it.
    pub(super) fn join(&mut self, joined: &mut Type, mut branch: ExprId) -> Result<ExprId> {
        if *joined != Type::Never {
            return self.coerce(branch, joined);
        }
        // No two functions have the same type, so they can meet only as pointers.
        if matches!(
            self.body.expressions[self.tail(branch)].kind,
            Kind::Zeros | Kind::Closure(_)
        ) {
            branch = self.reified(branch);
        }
        *joined = self.type_of(branch);
        Ok(branch)
    }

    /// Where a value comes from: for a block, its last expression.
    fn tail(&self, id: ExprId) -> ExprId {
        match self.body.expressions[id].kind {
            Kind::Block {
                tail: Some(tail), ..
            } => self.tail(tail),
            _ => id,
        }
    }

    fn tail_span(&self, id: ExprId) -> Span {
        self.span_of(self.tail(id))
    }

    pub(super) fn unify(&mut self, found: &Type, wanted: &Type, span: Span) -> Result<()> {
        let inference = &mut self.solver.inference;
        found.check_size(span, |part| inference.shallow(part))?;
        if inference.unify(found, wanted) {
            return Ok(());
        }
        let both_integers = inference.is_integer(found) && inference.is_integer(wanted);
        let (found, wanted) = (inference.describe(found), inference.describe(wanted));
        let message = format!("mismatched types: expected {wanted}, found {found}");
        let error = Diagnostic::new(span, message);
        Err(if both_integers {
            error.help(format!("convert it with `as` to {wanted}"))
        } else {
            error
        })
    }
}

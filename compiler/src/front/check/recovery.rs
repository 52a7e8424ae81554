//! Error recovery: reports the next error, but not the consequences of the first.

use syn::Pat;

use super::Checker;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::tree::{ExprId, Kind};
use crate::front::types::Type;
use crate::source::Span;

impl Checker<'_, '_> {
    pub(super) fn error_count(&self) -> usize {
        self.solver.declarations.modules.errors.len()
    }

    pub(super) fn has_errors(&self) -> bool {
        self.error_count() > self.earlier_errors
    }

    pub(super) fn report(&mut self, error: Diagnostic) {
        self.solver.declarations.modules.errors.push(error);
    }

    /// Checks an expression. If it is faulty, records why and gives a stand-in of type `ty`.
    pub(super) fn recovering(
        &mut self,
        ty: &Type,
        check: impl FnOnce(&mut Self) -> Result<ExprId>,
    ) -> ExprId {
        let loops = self.exits.enclosing.len();
        check(self).unwrap_or_else(|error| {
            self.report(error);
            self.exits.enclosing.truncate(loops);
            self.add(Kind::Zeros, ty.clone(), Span::default())
        })
    }

    /// Declares each name in a faulty pattern, so that its uses cause no further errors.
    pub(super) fn poison(&mut self, pattern: &Pat) {
        match pattern {
            Pat::Ident(name) => {
                let (ty, span) = (self.anything(), self.span(name));
                let local = self.declare(&name.ident.to_string(), ty, true, span);
                self.poisoned.insert(local);
            }
            Pat::Type(syn::PatType { pat, .. })
            | Pat::Reference(syn::PatReference { pat, .. })
            | Pat::Paren(syn::PatParen { pat, .. }) => self.poison(pat),
            Pat::Tuple(syn::PatTuple { elems, .. })
            | Pat::TupleStruct(syn::PatTupleStruct { elems, .. })
            | Pat::Slice(syn::PatSlice { elems, .. }) => {
                elems.iter().for_each(|part| self.poison(part));
            }
            Pat::Struct(whole) => whole
                .fields
                .iter()
                .for_each(|field| self.poison(&field.pat)),
            _ => {}
        }
    }
}

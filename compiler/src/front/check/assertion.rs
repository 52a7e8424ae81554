//! `assert!`, `panic!` and their kin.
//!
//! A guest cannot format, so a message is shown as it is written and its arguments are ignored.

use syn::Token;
use syn::punctuated::Punctuated;

use super::Checker;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::tree::{ExprId, Kind};
use crate::front::types::Type;
use crate::ir::{Cause, Condition};

impl Checker<'_, '_> {
    /// Checks an assertion. `comparison` is the operator of `assert_eq!` or `assert_ne!`.
    pub(super) fn assertion(
        &mut self,
        call: &syn::Macro,
        comparison: Option<Condition>,
        is_debug: bool,
    ) -> Result<ExprId> {
        let span = self.span(call);
        // In a crate that is not checked, the condition may be host code.
        if is_debug && !self.declarations.checks.general && !self.declarations.package.is_lone_file
        {
            return Ok(self.unit(span));
        }
        let arguments = self.macro_arguments(call)?;
        let (condition, source, message) = match (comparison, &arguments[..]) {
            (None, [condition, message @ ..]) => (
                self.expect(condition, &Type::Bool)?,
                self.span(condition),
                message,
            ),
            (Some(comparison), [left, right, message @ ..]) => {
                let (left, right) = (self.operand(left)?, self.operand(right)?);
                (self.compare(comparison, left, right, span)?, span, message)
            }
            _ => return Err(Diagnostic::new(span, "this assertion lacks an argument")),
        };
        let kind = Kind::Assert {
            condition,
            cause: Cause::Assertion(message.first().map_or(source, |text| self.span(text))),
            is_debug,
        };
        Ok(self.add(kind, Type::Unit, span))
    }

    pub(super) fn panic(&mut self, call: &syn::Macro, is_unreachable: bool) -> Result<ExprId> {
        let message = (self.macro_arguments(call)?.first()).map(|text| self.span(text));
        let cause = match is_unreachable {
            true => Cause::Unreachable(message),
            false => Cause::Panic(message),
        };
        Ok(self.add(Kind::Panic(cause), Type::Never, self.span(call)))
    }

    fn macro_arguments(&self, call: &syn::Macro) -> Result<Vec<syn::Expr>> {
        call.parse_body_with(Punctuated::<_, Token![,]>::parse_terminated)
            .map(Vec::from_iter)
            .map_err(|error| Diagnostic::new(self.span(call), error.to_string()))
    }
}

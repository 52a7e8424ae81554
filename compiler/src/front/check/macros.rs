//! The macros that the compiler knows: assertions, panics, `matches!` and data files.
//!
//! A trap's cause is fixed text, so a panic's message is shown as written, without its arguments.

use syn::Token;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;

use super::Checker;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::resolve::missing_from_std;
use crate::front::tree::{Arm, ExprId, Kind, PatternKind};
use crate::front::types::Type;
use crate::ir::{Cause, Condition};

impl Checker<'_, '_> {
    pub(super) fn macro_call(&mut self, call: &syn::Macro) -> Result<ExprId> {
        let name = call.path.segments.last().map(|it| it.ident.to_string());
        let name = name.unwrap_or_default();
        let is_debug = name.starts_with("debug_");
        match name.as_str() {
            "matches" => self.matches_macro(call),
            "assert" | "debug_assert" => self.assertion(call, None, is_debug),
            "assert_eq" | "debug_assert_eq" => {
                self.assertion(call, Some(Condition::Equal), is_debug)
            }
            "assert_ne" | "debug_assert_ne" => {
                self.assertion(call, Some(Condition::NotEqual), is_debug)
            }
            "panic" | "todo" | "unimplemented" => self.panic(call, false),
            "unreachable" => self.panic(call, true),
            "print" | "println" | "eprint" | "eprintln" => {
                self.print_macro(call, name.ends_with("ln"))
            }
            "write" | "writeln" => self.write_macro(call, name.ends_with("ln")),
            "include_bytes" | "include_str" => self.include(call, name == "include_str"),
            _ => {
                let what = format!("macros such as `{name}!`");
                let (what, rewrite) =
                    missing_from_std(&name).unwrap_or((&what, "write out what it expands to"));
                Err(Diagnostic::outside_subset(
                    self.span(&call.path),
                    what,
                    rewrite,
                ))
            }
        }
    }

    /// Checks an assertion. `comparison` is the operator of `assert_eq!` or `assert_ne!`.
    fn assertion(
        &mut self,
        call: &syn::Macro,
        comparison: Option<Condition>,
        is_debug: bool,
    ) -> Result<ExprId> {
        let (span, declarations) = (self.span(call), &self.solver.declarations);
        // In a crate that is not checked, the condition may be host code.
        let may_be_host_code = !declarations.modules.package.is_lone_file && !self.scope.is_library;
        if is_debug && !declarations.checks.general && may_be_host_code {
            return Ok(self.unit(span));
        }
        let arguments = self.macro_arguments(call)?;
        let (condition, source, message) = match (comparison, &arguments[..]) {
            (None, [condition, message @ ..]) => (
                self.expect(condition, &Type::Bool),
                self.span(condition),
                message,
            ),
            (Some(comparison), [left, right, message @ ..]) => {
                let (left, right) = (self.expression(left)?, self.expression(right)?);
                (self.compare(comparison, left, right, span)?, span, message)
            }
            _ => return Err(Diagnostic::new(span, "this assertion lacks an argument")),
        };
        let message = message.first().map(|text| self.span(text));
        let cause = match self.scope.is_library {
            true => Cause::Panic(message),
            false => Cause::Assertion(message.unwrap_or(source)),
        };
        let kind = Kind::Assert {
            condition,
            cause,
            is_debug,
        };
        Ok(self.add(kind, Type::Unit, span))
    }

    fn panic(&mut self, call: &syn::Macro, is_unreachable: bool) -> Result<ExprId> {
        let message = (self.macro_arguments(call)?.first()).map(|text| self.span(text));
        let cause = match is_unreachable {
            true => Cause::Unreachable(message),
            false => Cause::Panic(message),
        };
        Ok(self.add(Kind::Panic(cause), Type::Never, self.span(call)))
    }

    fn matches_macro(&mut self, call: &syn::Macro) -> Result<ExprId> {
        let span = self.span(call);
        let (subject, pattern, guard) = call
            .parse_body_with(matches_arguments)
            .map_err(|error| Diagnostic::new(span, error.to_string()))?;
        let subject = self.expression(&subject)?;
        let truth = |this: &mut Self, value| this.add(Kind::Literal(value), Type::Bool, span);
        let yes = self.arm(subject, &pattern, guard.as_ref(), |this| truth(this, 1))?;
        let no = Arm {
            pattern: self.add_pattern(PatternKind::Wild, self.type_of(subject), span),
            guard: None,
            body: truth(self, 0),
        };
        Ok(self.finish_match(subject, vec![yes, no], Type::Bool, span))
    }

    fn include(&mut self, call: &syn::Macro, is_text: bool) -> Result<ExprId> {
        let (arguments, span) = (self.macro_arguments(call)?, self.span(call));
        let Some(path) = arguments.first().and_then(string_literal) else {
            return Err(Diagnostic::new(span, "name the file with a string literal"));
        };
        let bytes = self
            .solver
            .declarations
            .modules
            .include(&path.value(), span)?;
        if !is_text {
            return Ok(self.bytes(&bytes, span));
        }
        let not_text =
            |_| Diagnostic::new(span, "the file is not UTF-8").help("use `include_bytes!`");
        Ok(self.text(str::from_utf8(&bytes).map_err(not_text)?, span))
    }

    pub(super) fn macro_arguments(&self, call: &syn::Macro) -> Result<Vec<syn::Expr>> {
        call.parse_body_with(Punctuated::<_, Token![,]>::parse_terminated)
            .map(Vec::from_iter)
            .map_err(|error| Diagnostic::new(self.span(call), error.to_string()))
    }
}

pub fn string_literal(syntax: &syn::Expr) -> Option<&syn::LitStr> {
    match syntax {
        syn::Expr::Lit(syn::ExprLit {
            lit: syn::Lit::Str(text),
            ..
        }) => Some(text),
        _ => None,
    }
}

fn matches_arguments(input: ParseStream) -> syn::Result<(syn::Expr, syn::Pat, Option<syn::Expr>)> {
    let subject = input.parse()?;
    input.parse::<Token![,]>()?;
    let pattern = syn::Pat::parse_multi_with_leading_vert(input)?;
    let guard = input
        .parse::<Option<Token![if]>>()?
        .map(|_| input.parse())
        .transpose()?;
    input.parse::<Option<Token![,]>>()?;
    Ok((subject, pattern, guard))
}

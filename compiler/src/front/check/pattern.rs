//! Patterns: a name in `let`, and constants and ranges in `match`.

use syn::Pat;
use syn::parse::ParseStream;

use super::Checker;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::attributes;
use crate::front::modules::{Namespace, Syntax};
use crate::front::resolve::Definition;
use crate::front::tree::{Arm, ExprId, Kind, LocalId, Values};
use crate::front::types::{Shape, Type};

impl Checker<'_, '_> {
    /// Declares the variable of a parameter, a `let` or a `for`.
    pub(super) fn binding(&mut self, pattern: &Pat, ty: Type) -> Result<LocalId> {
        let span = self.span(pattern);
        match pattern {
            Pat::Wild(_) => Ok(self.declare("_", ty, false, span)),
            Pat::Ident(name) if name.by_ref.is_none() && name.subpat.is_none() => {
                Ok(self.declare(&name.ident.to_string(), ty, name.mutability.is_some(), span))
            }
            _ => Err(self.destructuring(pattern)),
        }
    }

    pub(super) fn match_arms(&mut self, syntax: &syn::ExprMatch) -> Result<ExprId> {
        let subject = self.subject(&syntax.expr)?;
        let mut ty = Type::Never;
        let mut arms = Vec::new();
        for arm in &syntax.arms {
            attributes::check(self.scope.file, &arm.attrs)?;
            let (pattern, guard) = match &arm.pat {
                Pat::Guard(guarded) => (&*guarded.pat, Some(&*guarded.guard)),
                pattern => (pattern, None),
            };
            arms.push(self.arm(subject, pattern, guard, |this| {
                Ok(this.recovering(&Type::Never, |this| {
                    let body = this.expression(&arm.body)?;
                    this.join(&mut ty, body)
                }))
            })?);
        }
        Ok(self.add(
            Kind::Match(subject, arms),
            ty,
            self.span(&syntax.match_token),
        ))
    }

    pub(super) fn matches_macro(&mut self, call: &syn::Macro) -> Result<ExprId> {
        let span = self.span(call);
        let (subject, pattern, guard) = call
            .parse_body_with(matches_arguments)
            .map_err(|error| Diagnostic::new(span, error.to_string()))?;
        let subject = self.subject(&subject)?;
        let truth = |this: &mut Self, value| this.add(Kind::Literal(value), Type::Bool, span);
        let yes = self.arm(subject, &pattern, guard.as_ref(), |this| Ok(truth(this, 1)))?;
        let anything = vec![Values::default()];
        let no = Arm {
            alternatives: anything,
            binding: None,
            guard: None,
            body: truth(self, 0),
        };
        Ok(self.add(Kind::Match(subject, vec![yes, no]), Type::Bool, span))
    }

    fn subject(&mut self, syntax: &syn::Expr) -> Result<ExprId> {
        let subject = self.operand(syntax)?;
        let ty = self.type_of(subject);
        if ty.shape() != Shape::Scalar && !self.inference.is_integer(&ty) {
            let what = format!("matches on {}", self.describe(subject));
            let rewrite = "match on an integer, a `bool` or an enum";
            return Err(Diagnostic::outside_subset(
                self.span_of(subject),
                what,
                rewrite,
            ));
        }
        Ok(subject)
    }

    fn arm(
        &mut self,
        subject: ExprId,
        pattern: &Pat,
        guard: Option<&syn::Expr>,
        body: impl FnOnce(&mut Self) -> Result<ExprId>,
    ) -> Result<Arm> {
        let ty = self.type_of(subject);
        self.scoped(|this| {
            let (alternatives, binding) = match pattern {
                Pat::Ident(name) if name.by_ref.is_none() && !this.is_constant(&name.ident) => {
                    let alternatives = match &name.subpat {
                        Some((_, values)) => this.alternatives(values, &ty)?,
                        None => vec![Values::default()],
                    };
                    let (is_mutable, span) = (name.mutability.is_some(), this.span(&name.ident));
                    (
                        alternatives,
                        Some(this.declare(&name.ident.to_string(), ty, is_mutable, span)),
                    )
                }
                _ => (this.alternatives(pattern, &ty)?, None),
            };
            let guard = guard
                .map(|guard| this.expect(guard, &Type::Bool))
                .transpose()?;
            Ok(Arm {
                alternatives,
                binding,
                guard,
                body: body(this)?,
            })
        })
    }

    fn alternatives(&mut self, pattern: &Pat, ty: &Type) -> Result<Vec<Values>> {
        let value = match pattern {
            Pat::Wild(_) => return Ok(vec![Values::default()]),
            Pat::Paren(inner) => return self.alternatives(&inner.pat, ty),
            Pat::Or(choice) => {
                let cases = choice.cases.iter().map(|case| self.alternatives(case, ty));
                return Ok(cases.collect::<Result<Vec<_>>>()?.concat());
            }
            Pat::Range(range) => {
                let mut bound =
                    |end: &Option<Box<_>>| end.as_deref().map(|end| self.expect(end, ty));
                let (low, high) = (
                    bound(&range.start).transpose()?,
                    bound(&range.end).transpose()?,
                );
                let excludes_high = matches!(range.limits, syn::RangeLimits::HalfOpen(_));
                return Ok(vec![Values {
                    low,
                    high,
                    excludes_high,
                }]);
            }
            Pat::Lit(literal) => self.literal(&literal.lit)?,
            Pat::Path(path) if path.qself.is_none() => self.path(&path.path)?,
            Pat::Ident(name) if self.is_constant(&name.ident) => {
                self.path(&name.ident.clone().into())?
            }
            _ => return Err(self.destructuring(pattern)),
        };
        let value = Some(self.coerce(value, ty)?);
        Ok(vec![Values {
            low: value,
            high: value,
            excludes_high: false,
        }])
    }

    /// Whether a name in a pattern means a value to compare with, rather than a new variable.
    fn is_constant(&self, name: &syn::Ident) -> bool {
        let modules = &self.declarations.modules;
        match modules.lookup(self.scope.module, Namespace::Values, &name.to_string()) {
            Some(Definition::Item(item)) => {
                matches!(*modules.items[item].syntax, Syntax::Constant(..))
            }
            definition => matches!(definition, Some(Definition::Variant(..))),
        }
    }

    fn destructuring(&self, pattern: &Pat) -> Diagnostic {
        let rewrite = "give the whole value a name, and use its fields";
        Diagnostic::outside_subset(
            self.span(pattern),
            "patterns that take a value apart",
            rewrite,
        )
    }
}

fn matches_arguments(input: ParseStream) -> syn::Result<(syn::Expr, Pat, Option<syn::Expr>)> {
    let subject = input.parse()?;
    input.parse::<syn::Token![,]>()?;
    let pattern = Pat::parse_multi_with_leading_vert(input)?;
    let guard = input
        .parse::<Option<syn::Token![if]>>()?
        .map(|_| input.parse())
        .transpose()?;
    input.parse::<Option<syn::Token![,]>>()?;
    Ok((subject, pattern, guard))
}

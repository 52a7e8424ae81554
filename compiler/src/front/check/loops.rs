//! `loop`, `while` and `for`.

use super::{Checker, Hint};
use crate::diagnostic::Result;
use crate::front::tree::{ExprId, ForLoop, Kind, Label};
use crate::front::types::Type;
use crate::source::Span;

/// The position of `Some` in `Option`.
const SOME: usize = 1;

impl Checker<'_, '_> {
    pub(super) fn plain_loop(&mut self, syntax: &syn::ExprLoop, hint: Hint) -> Result<ExprId> {
        let label = self.enter(syntax.label.as_ref(), true, self.before_branches(hint));
        let body = self.loop_body(&syntax.body)?;
        let ty = self.leave(label);
        Ok(self.add(Kind::Loop(label, body), ty, self.span(&syntax.loop_token)))
    }

    pub(super) fn while_loop(&mut self, syntax: &syn::ExprWhile) -> Result<ExprId> {
        let label = self.enter(syntax.label.as_ref(), true, Type::Unit);
        let (condition, body) =
            self.scoped(|this| Ok((this.condition(&syntax.cond), this.loop_body(&syntax.body)?)))?;
        self.leave(label);
        Ok(self.repeat_while(label, condition, body, self.span(&syntax.while_token)))
    }

    fn repeat_while(
        &mut self,
        label: Label,
        condition: ExprId,
        body: ExprId,
        span: Span,
    ) -> ExprId {
        let otherwise = Some(self.add(Kind::Break(label, None), Type::Never, span));
        let round = self.add(Kind::choice(condition, body, otherwise), Type::Unit, span);
        self.add(Kind::Loop(label, round), Type::Unit, span)
    }

    pub(super) fn for_loop(&mut self, syntax: &syn::ExprForLoop) -> Result<ExprId> {
        let span = self.span(&syntax.for_token);
        let Some((start, end, is_inclusive, is_reversed)) = bounds(&syntax.expr) else {
            let source = self.expression(&syntax.expr)?;
            return self.scoped(|this| this.iterate(syntax, source));
        };
        let ty = self.anything();
        let (start, end) = (self.expect(start, &ty), self.expect(end, &ty));
        // Only integers and characters can step, and a counter does that with no iterator.
        if self.shallow(&ty) != Type::Char {
            let integer = self.solver.inference.some_integer();
            self.unify(&ty, &integer, self.span_of(start))?;
        }
        self.scoped(|this| {
            let mut prologue = Vec::new();
            let variable = this.receiving(&syntax.pat, ty, &mut prologue)?;
            let label = this.enter(syntax.label.as_ref(), true, Type::Unit);
            let body = this.loop_body(&syntax.body)?;
            this.leave(label);
            let looping = ForLoop {
                label,
                variable,
                start,
                end,
                is_inclusive,
                is_reversed,
                body: this.preceded(prologue, body),
            };
            Ok(this.add(Kind::For(looping), Type::Unit, span))
        })
    }

    /// A `for` as `while let Some(item) = iterator.next()`.
    fn iterate(&mut self, syntax: &syn::ExprForLoop, source: ExprId) -> Result<ExprId> {
        let (span, errors) = (self.span(&syntax.for_token), self.error_count());
        let iterator = self.iterator_over(source)?;
        let mut statements = Vec::new();
        let iterator = self.keep(iterator, true, &mut statements);
        let iterator = self.read(iterator, span);
        let iterator = self.borrow(iterator, true, span)?;
        let mut prologue = Vec::new();
        let condition = if self.error_count() > errors {
            self.poison(&syntax.pat);
            self.add(Kind::Zeros, Type::Bool, span)
        } else {
            let next = self.library_call("iter::Iterator::next", vec![iterator], span)?;
            let (some, item) = self.unpacking(&self.type_of(next), SOME, span)?;
            let condition = self.add(Kind::Matches(next, some), Type::Bool, span);
            let item = self.read(item[0], span);
            let kind = match self.plain_variable(&syntax.pat, &self.type_of(item)) {
                Some(variable) => Kind::Let(variable, Some(item)),
                None => Kind::Destructure(item, self.pattern_for(item, &syntax.pat)?),
            };
            prologue.push(self.add(kind, Type::Unit, span));
            condition
        };
        let label = self.enter(syntax.label.as_ref(), true, Type::Unit);
        let body = self.loop_body(&syntax.body)?;
        self.leave(label);
        let body = self.preceded(prologue, body);
        let looping = self.repeat_while(label, condition, body, span);
        Ok(self.preceded(statements, looping))
    }

    /// An array that cannot change meanwhile is read where it lies, not moved into its iterator.
    fn iterator_over(&mut self, source: ExprId) -> Result<ExprId> {
        let span = self.span_of(source);
        let may_change = match self.body.expressions[self.body.root_of(source)].kind {
            Kind::Local(local) => self.body.locals[local].is_mutable,
            Kind::Deref(_) => true,
            _ => false,
        };
        if matches!(self.known_type(source)?, Type::Array(..)) && !may_change {
            let array = self.borrow(source, false, span)?;
            return self.library_call("array::values", vec![array], span);
        }
        self.library_call("iter::IntoIterator::into_iter", vec![source], span)
    }

    fn loop_body(&mut self, block: &syn::Block) -> Result<ExprId> {
        let body = self.block(block, None)?;
        self.coerce(body, &Type::Unit)
    }
}

/// The ends of a range, whether it is inclusive, and whether it is reversed.
fn bounds(syntax: &syn::Expr) -> Option<(&syn::Expr, &syn::Expr, bool, bool)> {
    match syntax {
        syn::Expr::Paren(inner) => bounds(&inner.expr),
        syn::Expr::Range(range) => {
            let is_inclusive = matches!(range.limits, syn::RangeLimits::Closed(_));
            Some((
                range.start.as_deref()?,
                range.end.as_deref()?,
                is_inclusive,
                false,
            ))
        }
        syn::Expr::MethodCall(call) if call.method == "rev" && call.args.is_empty() => {
            let (start, end, is_inclusive, is_reversed) = bounds(&call.receiver)?;
            Some((start, end, is_inclusive, !is_reversed))
        }
        _ => None,
    }
}

//! Blocks, statements, choices, loops, and the ways out of them.

use super::Checker;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::attributes;
use crate::front::tree::{ExprId, ForLoop, Kind, Label};
use crate::front::types::Type;
use crate::ir::IdVec;
use crate::source::Span;

/// The loops and labelled blocks of a body.
#[derive(Default)]
pub struct Exits {
    all: IdVec<Label, Exit>,
    /// The labels around the expression being checked, innermost last.
    pub enclosing: Vec<Label>,
}

struct Exit {
    name: Option<String>,
    is_loop: bool,
    /// The type of the values that the `break`s so far carry.
    value: Type,
}

impl Checker<'_, '_> {
    pub(super) fn block(&mut self, block: &syn::Block) -> Result<ExprId> {
        self.scoped(|this| {
            this.declare_items(block)?;
            let mut statements = Vec::new();
            let mut tail = None;
            for (position, statement) in block.stmts.iter().enumerate() {
                let (id, has_semicolon) = match statement {
                    syn::Stmt::Item(_) => continue,
                    syn::Stmt::Local(local) => (this.declaration(local), true),
                    syn::Stmt::Expr(value, semicolon) => {
                        let id = this.recovering(&Type::Never, |this| this.expression(value));
                        (id, semicolon.is_some())
                    }
                    syn::Stmt::Macro(call) => {
                        let id = this.recovering(&Type::Never, |this| {
                            attributes::check(this.scope.file, &call.attrs)?;
                            this.macro_call(&call.mac)
                        });
                        (id, call.semi_token.is_some())
                    }
                };
                if !has_semicolon && position + 1 == block.stmts.len() {
                    tail = Some(id);
                } else {
                    statements.push(id);
                }
            }
            let ty = match tail {
                _ if statements.iter().any(|&id| this.type_of(id) == Type::Never) => {
                    statements.extend(tail.take());
                    Type::Never
                }
                Some(tail) => this.type_of(tail),
                None => Type::Unit,
            };
            let span = this.span(&block.brace_token.span.close());
            Ok(this.add(Kind::Block { statements, tail }, ty, span))
        })
    }

    fn declare_items(&mut self, block: &syn::Block) -> Result<()> {
        let items = block.stmts.iter().filter_map(|statement| match statement {
            syn::Stmt::Item(item) => Some(item.clone()),
            _ => None,
        });
        let items: Vec<_> = items.collect();
        for item in &items {
            if let syn::Item::Const(syn::ItemConst { ident, .. })
            | syn::Item::Static(syn::ItemStatic { ident, .. }) = item
                && self.variable(ident).is_some()
            {
                let what = "constants that hide variables";
                return Err(Diagnostic::outside_subset(
                    self.span(ident),
                    what,
                    "rename it",
                ));
            }
        }
        if !items.is_empty() {
            self.scope = self.declarations.modules.enter_block(self.scope, items);
        }
        Ok(())
    }

    /// Checks a `let`. After an error, its variable is still usable if its type was written and is
    /// sound.
    fn declaration(&mut self, syntax: &syn::Local) -> ExprId {
        let errors = self.error_count();
        let id = self.recovering(&Type::Unit, |this| this.let_statement(syntax));
        let is_typed = matches!(syntax.pat, syn::Pat::Type(_))
            && matches!(self.expressions[id].kind, Kind::Let(..));
        if self.error_count() > errors && !is_typed {
            self.poison(&syntax.pat);
        }
        id
    }

    fn let_statement(&mut self, syntax: &syn::Local) -> Result<ExprId> {
        attributes::check(self.scope.file, &syntax.attrs)?;
        let span = self.span(&syntax.let_token);
        let (pattern, ty) = match &syntax.pat {
            syn::Pat::Type(typed) => (
                &*typed.pat,
                self.declarations.runtime_type(self.scope, &typed.ty)?,
            ),
            pattern => (pattern, self.inference.anything()),
        };
        let value = match &syntax.init {
            Some(init) if init.diverge.is_some() => {
                return Err(Diagnostic::outside_subset(
                    span,
                    "`let .. else` statements",
                    "use `if`",
                ));
            }
            Some(init) => Some(self.expect(&init.expr, &ty)?),
            None => None,
        };
        let local = self.binding(pattern, ty)?;
        self.locals[local].is_mutable |= value.is_none();
        Ok(self.add(Kind::Let(local, value), Type::Unit, span))
    }

    /// Makes one more branch agree with the `joined` type of those before it, which starts as `!`.
    pub(super) fn join(&mut self, joined: &mut Type, branch: ExprId) -> Result<ExprId> {
        if *joined == Type::Never {
            *joined = self.type_of(branch);
            return Ok(branch);
        }
        self.coerce(branch, joined)
    }

    pub(super) fn if_else(&mut self, syntax: &syn::ExprIf) -> Result<ExprId> {
        let condition = self.expect(&syntax.cond, &Type::Bool)?;
        let mut ty = if syntax.else_branch.is_some() {
            Type::Never
        } else {
            Type::Unit
        };
        let then = self.block(&syntax.then_branch)?;
        let then = self.join(&mut ty, then)?;
        let mut otherwise = None;
        if let Some((_, branch)) = &syntax.else_branch {
            let branch = self.expression(branch)?;
            otherwise = Some(self.join(&mut ty, branch)?);
        }
        Ok(self.add(
            Kind::If {
                condition,
                then,
                otherwise,
            },
            ty,
            self.span(&syntax.if_token),
        ))
    }

    pub(super) fn labelled_block(&mut self, syntax: &syn::ExprBlock) -> Result<ExprId> {
        if syntax.label.is_none() {
            return self.block(&syntax.block);
        }
        let label = self.enter(syntax.label.as_ref(), false, Type::Never);
        let block = self.block(&syntax.block)?;
        let mut ty = self.leave(label);
        let block = self.join(&mut ty, block)?;
        Ok(self.add(Kind::Labelled(label, block), ty, self.span(&syntax.label)))
    }

    pub(super) fn plain_loop(&mut self, syntax: &syn::ExprLoop) -> Result<ExprId> {
        let label = self.enter(syntax.label.as_ref(), true, Type::Never);
        let body = self.loop_body(&syntax.body)?;
        let ty = self.leave(label);
        Ok(self.add(Kind::Loop(label, body), ty, self.span(&syntax.loop_token)))
    }

    pub(super) fn while_loop(&mut self, syntax: &syn::ExprWhile) -> Result<ExprId> {
        let span = self.span(&syntax.while_token);
        let label = self.enter(syntax.label.as_ref(), true, Type::Unit);
        let condition = self.expect(&syntax.cond, &Type::Bool)?;
        let then = self.loop_body(&syntax.body)?;
        self.leave(label);
        let otherwise = Some(self.add(Kind::Break(label, None), Type::Never, span));
        let round = self.add(
            Kind::If {
                condition,
                then,
                otherwise,
            },
            Type::Unit,
            span,
        );
        Ok(self.add(Kind::Loop(label, round), Type::Unit, span))
    }

    pub(super) fn for_loop(&mut self, syntax: &syn::ExprForLoop) -> Result<ExprId> {
        let Some((start, end, is_inclusive, is_reversed)) = bounds(&syntax.expr) else {
            let rewrite = "loop over `a..b`, `a..=b` or their `.rev()`, or use `while`";
            return Err(Diagnostic::outside_subset(
                self.span(&syntax.expr),
                "iterators",
                rewrite,
            ));
        };
        let ty = self.inference.some_integer();
        let (start, end) = (self.expect(start, &ty)?, self.expect(end, &ty)?);
        // Nothing can observe the type of this count, so `i32` need not be refused on the Nova.
        if matches!(*syntax.pat, syn::Pat::Wild(_))
            && self.is_literal(start)
            && self.is_literal(end)
        {
            self.inference.unify(&ty, &self.index_type());
        }
        self.scoped(|this| {
            let variable = this.binding(&syntax.pat, ty)?;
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
                body,
            };
            Ok(this.add(Kind::For(looping), Type::Unit, this.span(&syntax.for_token)))
        })
    }

    pub(super) fn break_out(&mut self, syntax: &syn::ExprBreak) -> Result<ExprId> {
        let span = self.span(&syntax.break_token);
        let label = self.find_label(syntax.label.as_ref(), span)?;
        let value = self.value_or_unit(syntax.expr.as_deref(), span)?;
        let mut ty = self.exits.all[label].value.clone();
        let value = self.join(&mut ty, value)?;
        self.exits.all[label].value = ty;
        Ok(self.add(Kind::Break(label, Some(value)), Type::Never, span))
    }

    pub(super) fn continue_loop(&mut self, syntax: &syn::ExprContinue) -> Result<ExprId> {
        let span = self.span(&syntax.continue_token);
        let label = self.find_label(syntax.label.as_ref(), span)?;
        if !self.exits.all[label].is_loop {
            return Err(Diagnostic::new(span, "only a loop can be continued"));
        }
        Ok(self.add(Kind::Continue(label), Type::Never, span))
    }

    pub(super) fn return_value(&mut self, syntax: &syn::ExprReturn) -> Result<ExprId> {
        let span = self.span(&syntax.return_token);
        let value = self.value_or_unit(syntax.expr.as_deref(), span)?;
        let value = self.coerce(value, &self.result.clone())?;
        Ok(self.add(Kind::Return(value), Type::Never, span))
    }

    fn value_or_unit(&mut self, value: Option<&syn::Expr>, span: Span) -> Result<ExprId> {
        match value {
            Some(value) => self.expression(value),
            None => Ok(self.unit(span)),
        }
    }

    fn loop_body(&mut self, block: &syn::Block) -> Result<ExprId> {
        let body = self.block(block)?;
        self.coerce(body, &Type::Unit)
    }

    fn enter(&mut self, label: Option<&syn::Label>, is_loop: bool, value: Type) -> Label {
        let name = label.map(|label| label.name.to_string());
        let label = self.exits.all.push(Exit {
            name,
            is_loop,
            value,
        });
        self.exits.enclosing.push(label);
        label
    }

    fn leave(&mut self, label: Label) -> Type {
        self.exits.enclosing.pop();
        self.exits.all[label].value.clone()
    }

    fn find_label(&self, name: Option<&syn::Lifetime>, span: Span) -> Result<Label> {
        let name = name.map(ToString::to_string);
        let is_meant = |exit: &Exit| {
            if name.is_some() {
                exit.name == name
            } else {
                exit.is_loop
            }
        };
        let found = self
            .exits
            .enclosing
            .iter()
            .rfind(|&&label| is_meant(&self.exits.all[label]));
        found
            .copied()
            .ok_or_else(|| Diagnostic::new(span, "there is no such loop around this"))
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

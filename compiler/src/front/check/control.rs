//! Blocks, statements, choices, and the ways out of them.

use super::{Checker, Hint};
use crate::diagnostic::{Diagnostic, Result};
use crate::front::tree::{Arm, ExprId, Kind, Label, LocalId, PatternId, PatternKind};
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
    pub(super) fn block(&mut self, block: &syn::Block, hint: Hint) -> Result<ExprId> {
        self.scoped(|this| {
            this.declare_items(block)?;
            let mut statements = Vec::new();
            let mut tail = None;
            let last = block
                .stmts
                .iter()
                .rposition(|it| !matches!(it, syn::Stmt::Item(_)));
            for (position, statement) in block.stmts.iter().enumerate() {
                let is_tail = last == Some(position)
                    && matches!(
                        statement,
                        syn::Stmt::Expr(_, None)
                            | syn::Stmt::Macro(syn::StmtMacro {
                                semi_token: None,
                                ..
                            })
                    );
                let id = match statement {
                    syn::Stmt::Item(_) => continue,
                    syn::Stmt::Local(local) => this.declaration(local),
                    syn::Stmt::Expr(value, _) => this.recovering(&Type::Never, |this| {
                        this.hinted(value, hint.filter(|_| is_tail))
                    }),
                    syn::Stmt::Macro(call) => this.recovering(&Type::Never, |this| {
                        this.check_attributes(&call.attrs)?;
                        this.macro_call(&call.mac)
                    }),
                };
                match is_tail {
                    true => tail = Some(id),
                    false => statements.push(id),
                }
            }
            let ty = match tail {
                _ if statements.iter().any(|&id| this.type_of(id) == Type::Never) => {
                    if let (Some(tail), Some(hint)) = (tail, hint) {
                        this.solver.inference.unify(&this.type_of(tail), hint);
                    }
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
            | syn::Item::Static(syn::ItemStatic { ident, .. })
            | syn::Item::Fn(syn::ItemFn {
                sig: syn::Signature { ident, .. },
                ..
            }) = item
                && self.variable(ident).is_some()
            {
                let what = "items that hide variables";
                return Err(Diagnostic::outside_subset(
                    self.span(ident),
                    what,
                    "rename it",
                ));
            }
        }
        if !items.is_empty() {
            self.scope = self
                .solver
                .declarations
                .modules
                .enter_block(self.scope, items);
        }
        Ok(())
    }

    /// Checks a `let`. After an error, its variable is still usable if its type was written and is
    /// sound.
    fn declaration(&mut self, syntax: &syn::Local) -> ExprId {
        let errors = self.error_count();
        let id = self.recovering(&Type::Unit, |this| this.let_statement(syntax));
        let is_typed = matches!(syntax.pat, syn::Pat::Type(_))
            && !matches!(self.body.expressions[id].kind, Kind::Zeros);
        if self.error_count() > errors && !is_typed {
            self.poison(&syntax.pat);
        }
        id
    }

    fn let_statement(&mut self, syntax: &syn::Local) -> Result<ExprId> {
        self.check_attributes(&syntax.attrs)?;
        let span = self.span(&syntax.let_token);
        let (pattern, ty) = match &syntax.pat {
            syn::Pat::Type(typed) => (&*typed.pat, self.written_type(&typed.ty)?),
            pattern => (pattern, self.anything()),
        };
        let Some(init) = &syntax.init else {
            return self.declaration_alone(pattern, ty, span);
        };
        let value = self.expect(&init.expr, &ty);
        let kind = if let Some((_, otherwise)) = &init.diverge {
            let otherwise = self.expression(otherwise)?;
            if self.type_of(otherwise) != Type::Never {
                let message = "the `else` of a `let` must return, break, continue or panic";
                return Err(Diagnostic::new(self.span_of(otherwise), message));
            }
            let (condition, then) = (self.matching(value, pattern, span)?, self.unit(span));
            Kind::choice(condition, then, Some(otherwise))
        } else if let Some(local) = self.plain_variable(pattern, &ty) {
            Kind::Let(local, Some(value))
        } else {
            Kind::Destructure(value, self.pattern_for(value, pattern)?)
        };
        Ok(self.add(kind, Type::Unit, span))
    }

    /// A `let` with no value, whose variables are assigned later.
    fn declaration_alone(&mut self, pattern: &syn::Pat, ty: Type, span: Span) -> Result<ExprId> {
        let first = self.visible.len();
        if self.plain_variable(pattern, &ty).is_none() {
            self.pattern(pattern, &ty)?;
        }
        let declare = |local: LocalId| {
            self.body.locals[local].is_mutable = true;
            self.body.add(Kind::Let(local, None), Type::Unit, span)
        };
        let statements = self.visible[first..].iter().copied().map(declare).collect();
        Ok(self.add(Kind::block(statements, None), Type::Unit, span))
    }

    /// The condition of an `if`, a `while` or a guard, where `let` may bind variables.
    pub(super) fn condition(&mut self, syntax: &syn::Expr) -> ExprId {
        match syntax {
            syn::Expr::Let(test) => {
                let errors = self.error_count();
                let id = self.recovering(&Type::Bool, |this| {
                    let subject = this.expression(&test.expr)?;
                    this.matching(subject, &test.pat, this.span(&test.let_token))
                });
                if self.error_count() > errors {
                    self.poison(&test.pat);
                }
                id
            }
            syn::Expr::Binary(both) if matches!(both.op, syn::BinOp::And(_)) => {
                let (left, right) = (self.condition(&both.left), self.condition(&both.right));
                let span = self.start_of(&both.left).to(self.span_of(right));
                self.add(Kind::And(left, right), Type::Bool, span)
            }
            _ => self.expect(syntax, &Type::Bool),
        }
    }

    fn matching(&mut self, subject: ExprId, pattern: &syn::Pat, span: Span) -> Result<ExprId> {
        let pattern = self.pattern_for(subject, pattern)?;
        Ok(self.add(Kind::Matches(subject, pattern), Type::Bool, span))
    }

    pub(super) fn if_else(&mut self, syntax: &syn::ExprIf, hint: Hint) -> Result<ExprId> {
        let mut ty = match syntax.else_branch {
            Some(_) => self.before_branches(hint),
            None => Type::Unit,
        };
        let (condition, then) = self.scoped(|this| {
            Ok((
                this.condition(&syntax.cond),
                this.block(&syntax.then_branch, hint)?,
            ))
        })?;
        let then = self.join(&mut ty, then)?;
        let mut otherwise = None;
        if let Some((_, branch)) = &syntax.else_branch {
            let branch = self.hinted(branch, hint)?;
            otherwise = Some(self.join(&mut ty, branch)?);
        }
        Ok(self.add(
            Kind::choice(condition, then, otherwise),
            ty,
            self.span(&syntax.if_token),
        ))
    }

    pub(super) fn match_arms(&mut self, syntax: &syn::ExprMatch, hint: Hint) -> Result<ExprId> {
        let subject = self.expression(&syntax.expr)?;
        let mut ty = self.before_branches(hint);
        let mut arms = Vec::new();
        for arm in &syntax.arms {
            self.check_attributes(&arm.attrs)?;
            let (pattern, guard) = match &arm.pat {
                syn::Pat::Guard(guarded) => (&*guarded.pat, Some(&*guarded.guard)),
                pattern => (pattern, None),
            };
            arms.push(self.arm(subject, pattern, guard, |this| {
                this.recovering(&Type::Never, |this| {
                    let body = this.hinted(&arm.body, hint)?;
                    this.join(&mut ty, body)
                })
            })?);
        }
        Ok(self.finish_match(subject, arms, ty, self.span(&syntax.match_token)))
    }

    pub(super) fn arm(
        &mut self,
        subject: ExprId,
        pattern: &syn::Pat,
        guard: Option<&syn::Expr>,
        body: impl FnOnce(&mut Self) -> ExprId,
    ) -> Result<Arm> {
        self.scoped(|this| {
            Ok(Arm {
                pattern: this.pattern_for(subject, pattern)?,
                guard: guard.map(|guard| this.condition(guard)),
                body: body(this),
            })
        })
    }

    /// Makes a `match`. A reference that every arm looks through is followed once, beforehand.
    pub(super) fn finish_match(
        &mut self,
        mut subject: ExprId,
        mut arms: Vec<Arm>,
        ty: Type,
        span: Span,
    ) -> ExprId {
        while let Some(inner) = arms
            .iter()
            .map(|arm| self.behind(arm.pattern))
            .collect::<Option<Vec<_>>>()
            && let Some(referent) = self.referent(subject)
        {
            arms.iter_mut()
                .zip(inner)
                .for_each(|(arm, inner)| arm.pattern = inner);
            subject = referent;
        }
        self.add(Kind::Match(subject, arms), ty, span)
    }

    /// The pattern for what a reference leads to, if this one needs no more of the reference.
    fn behind(&self, pattern: PatternId) -> Option<PatternId> {
        match self.body.patterns[pattern].kind {
            PatternKind::Deref(inner) => Some(inner),
            PatternKind::Wild => Some(pattern),
            _ => None,
        }
    }

    pub(super) fn labelled_block(&mut self, syntax: &syn::ExprBlock, hint: Hint) -> Result<ExprId> {
        if syntax.label.is_none() {
            return self.block(&syntax.block, hint);
        }
        let label = self.enter(syntax.label.as_ref(), false, self.before_branches(hint));
        let block = self.block(&syntax.block, hint)?;
        let mut ty = self.leave(label);
        let block = self.join(&mut ty, block)?;
        Ok(self.add(Kind::Labelled(label, block), ty, self.span(&syntax.label)))
    }

    pub(super) fn break_out(&mut self, syntax: &syn::ExprBreak) -> Result<ExprId> {
        let span = self.span(&syntax.break_token);
        let label = self.find_label(syntax.label.as_ref(), span)?;
        let value = self.value_or_unit(syntax.expr.as_deref(), None, span)?;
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
        let (span, result) = (self.span(&syntax.return_token), self.result.clone());
        let value = self.value_or_unit(syntax.expr.as_deref(), Some(&result), span)?;
        let value = self.coerce(value, &result)?;
        Ok(self.add(Kind::Return(value), Type::Never, span))
    }

    /// `value?`, as a `match` that returns `None` or the converted error.
    pub(super) fn question_mark(&mut self, syntax: &syn::ExprTry) -> Result<ExprId> {
        let (subject, span) = (
            self.expression(&syntax.expr)?,
            self.span(&syntax.question_token),
        );
        let ty = self.known_type(subject)?;
        let (name, count, success, failure) = match &ty {
            Type::Adt(name, _) if name.is("Option") => (name, 1, 1, 0),
            Type::Adt(name, _) if name.is("Result") => (name, 2, 0, 1),
            _ => {
                return Err(Diagnostic::new(
                    span,
                    "`?` applies to an `Option` or a `Result`",
                ));
            }
        };
        let result = Type::Adt(name.clone(), (0..count).map(|_| self.anything()).collect());
        if !self.solver.inference.unify(&result, &self.result) {
            let message = format!("`?` needs the function around it to return `{}`", name.text);
            return Err(Diagnostic::new(span, message));
        }
        let (pattern, value) = self.unpacking(&ty, success, span)?;
        let (body, guard) = (self.read(value[0], span), None);
        let mut arms = vec![Arm {
            pattern,
            guard,
            body,
        }];

        let (pattern, error) = self.unpacking(&ty, failure, span)?;
        let mut fields = Vec::new();
        if let [error] = error[..] {
            let (error, wanted) = (
                self.read(error, span),
                self.field_types(&result, failure, span)?,
            );
            let converted = self.library_call("convert::From::from", vec![error], span)?;
            fields.push(self.coerce(converted, &wanted[0])?);
        }
        let variant = self.variant(&result, failure)?;
        let failed = self.add(Kind::construct(variant, fields), result, span);
        let body = self.add(Kind::Return(failed), Type::Never, span);
        arms.push(Arm {
            pattern,
            guard,
            body,
        });
        let ty = self.body.locals[value[0]].ty.clone();
        Ok(self.add(Kind::Match(subject, arms), ty, span))
    }

    fn value_or_unit(
        &mut self,
        value: Option<&syn::Expr>,
        hint: Hint,
        span: Span,
    ) -> Result<ExprId> {
        match value {
            Some(value) => self.hinted(value, hint),
            None => Ok(self.unit(span)),
        }
    }

    pub(super) fn enter(
        &mut self,
        label: Option<&syn::Label>,
        is_loop: bool,
        value: Type,
    ) -> Label {
        let name = label.map(|label| label.name.to_string());
        let label = self.exits.all.push(Exit {
            name,
            is_loop,
            value,
        });
        self.exits.enclosing.push(label);
        label
    }

    pub(super) fn leave(&mut self, label: Label) -> Type {
        self.exits.enclosing.pop();
        self.exits.all[label].value.clone()
    }

    fn find_label(&self, name: Option<&syn::Lifetime>, span: Span) -> Result<Label> {
        let name = name.map(ToString::to_string);
        let is_meant = |exit: &Exit| match name {
            Some(_) => exit.name == name,
            None => exit.is_loop,
        };
        let mut enclosing = self.exits.enclosing.iter().copied();
        let found = enclosing.rfind(|&label| is_meant(&self.exits.all[label]));
        found.ok_or_else(|| Diagnostic::new(span, "there is no such loop around this"))
    }
}

//! The second pass: `DATA`, statement functions, and the statements that run.

use std::rc::Rc;

use super::symbol::Meaning;
use super::{Checker, refuse};
use crate::diagnostic::Result;
use crate::fortran::syntax::{self, Declaration, Designator, Directive, Kind};
use crate::fortran::tree::{self, Action, Expr, Operator, Statement, Type, UnitKind};
use crate::ir::Condition;
use crate::source::Span;

impl Checker<'_, '_> {
    pub(super) fn labelled_statement(&mut self, statement: &syntax::Statement) {
        let place = |this: &mut Self| {
            if let Some(label) = statement.label {
                this.emit(Action::Label(label.number), label.span);
            }
        };
        // A jump to `END IF` may come from any arm.
        let is_placed_after = matches!(statement.kind, Kind::EndIf);
        if !is_placed_after {
            place(self);
        }
        self.recover(|it| it.statement(statement));
        if is_placed_after {
            place(self);
        }
        if let Some(label) = statement.label {
            self.end_loops_at(label.number);
        }
    }

    fn statement(&mut self, statement: &syntax::Statement) -> Result<()> {
        let span = statement.span;
        match &statement.kind {
            Kind::Subroutine(heading) | Kind::Function(_, heading) | Kind::Entry(heading) => {
                self.enter(&heading.name);
            }
            Kind::Data(sets) | Kind::Declaration(Declaration::Type(_, _, sets)) => {
                sets.iter()
                    .for_each(|set| _ = self.recover(|it| it.data_set(set)));
            }
            Kind::Declaration(_) if self.has_executables => {
                return refuse(
                    span,
                    "a declaration must come before the executable statements",
                );
            }
            Kind::Program(_)
            | Kind::BlockData
            | Kind::Include(_)
            | Kind::Format(_)
            | Kind::Declaration(_) => {}
            Kind::Directive(Directive::Vector) => self.is_scalar = false,
            Kind::Directive(Directive::NoVector) => self.is_scalar = true,
            Kind::Directive(directive) => self.directive = Some(*directive),
            Kind::Assignment(target, value) if self.is_formula(target) => {
                self.formula(target, value)?;
            }
            Kind::End => {
                let action = self.simple(&Kind::Return(None), span)?;
                self.emit(action, span);
            }
            _ if self.unit.kind == UnitKind::BlockData => {
                return refuse(span, "`BLOCK DATA` has no executable statements");
            }
            kind => {
                self.has_executables = true;
                self.executable(kind, span)?;
            }
        }
        Ok(())
    }

    fn is_formula(&mut self, target: &Designator) -> bool {
        let mut dummies = target.arguments.iter().flatten();
        !self.has_executables
            && target.arguments.is_some()
            && target.substring.is_none()
            && dummies.all(|it| it.as_name().is_some())
            && self.symbol(&target.name).bounds.is_empty()
    }

    fn formula(&mut self, target: &Designator, body: &syntax::Expr) -> Result<()> {
        let dummies = target
            .arguments
            .iter()
            .flatten()
            .filter_map(syntax::Expr::as_name);
        let formula = Rc::new((dummies.cloned().collect(), body.clone()));
        self.define(&target.name, Meaning::Formula(formula))
    }

    fn executable(&mut self, kind: &Kind, span: Span) -> Result<()> {
        match kind {
            Kind::Continue => {}
            Kind::If(condition) => self.begin_if(condition, false, span)?,
            Kind::ElseIf(condition) => self
                .begin_else(span)
                .and_then(|()| self.begin_if(condition, true, span))?,
            Kind::Else => self.begin_else(span)?,
            Kind::EndIf => self.end_if(span)?,
            Kind::Do(last, control) => self.begin_do(*last, control, span)?,
            Kind::While(last, condition) => self.begin_while(*last, condition, span)?,
            Kind::EndDo => self.end_do(span)?,
            Kind::InputOutput(statement) => self.input_output(statement, span)?,
            Kind::ArithmeticIf(value, labels) => self.arithmetic_if(value, *labels, span)?,
            Kind::AssignedGoTo(variable) => self.assigned_go_to(variable, span)?,
            Kind::LogicalIf(condition, inner) => {
                if let Kind::If(_)
                | Kind::ElseIf(_)
                | Kind::Else
                | Kind::EndIf
                | Kind::Do(..)
                | Kind::While(..)
                | Kind::EndDo = inner.kind
                {
                    return refuse(inner.span, "a logical `IF` cannot control this statement");
                }
                let condition = self.condition(condition)?;
                let then = self.nested(|it| it.executable(&inner.kind, span))?;
                self.emit(conditional(condition, then, Vec::new()), span);
            }
            _ => {
                let action = self.simple(kind, span)?;
                self.emit(action, span);
            }
        }
        Ok(())
    }

    /// The statements that `write` emits.
    pub(super) fn nested(
        &mut self,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Vec<Statement>> {
        let outer = std::mem::take(&mut self.code);
        let outcome = write(self);
        let inner = std::mem::replace(&mut self.code, outer);
        outcome.map(|()| inner)
    }

    /// A statement that is one action.
    fn simple(&mut self, kind: &Kind, span: Span) -> Result<Action> {
        Ok(match kind {
            Kind::Assignment(target, value) => {
                let (target, value) = (self.target(target)?, self.expression(value)?);
                let ty = self.unit.variables[target.variable].ty;
                Action::Assign(target, self.converted(value, ty)?)
            }
            Kind::AssignLabel(label, variable) => {
                self.labelled(*label)?;
                let target = self.integer_target(&variable.clone().into())?;
                Action::Assign(target, Expr::integer(label.number.into(), span))
            }
            Kind::GoTo(label) => Action::GoTo(self.destination(*label)?),
            Kind::ComputedGoTo(labels, index) => {
                let cases = (1..)
                    .zip(labels)
                    .map(|(case, &label)| Ok((case, self.destination(label)?)));
                let cases = cases.collect::<Result<_>>()?;
                Action::Switch(self.integer(index)?, cases)
            }
            Kind::Exit | Kind::Cycle => self.leave_trip(matches!(kind, Kind::Exit), span)?,
            Kind::Call(designator) => self.call(designator)?,
            Kind::Return(_) if self.unit.kind == UnitKind::Program => {
                Self::stop(Rc::default(), span)
            }
            Kind::Return(number) => {
                Action::Return(number.as_ref().map(|it| self.integer(it)).transpose()?)
            }
            Kind::Stop(code) => Self::stop(Rc::clone(code), span),
            Kind::Pause(code) => Self::pause(Rc::clone(code), span),
            _ => return refuse(span, "a logical `IF` cannot control this statement"),
        })
    }

    pub(super) fn integer_target(&mut self, written: &Designator) -> Result<tree::Reference> {
        let target = self.target(written)?;
        match self.unit.variables[target.variable].ty {
            Type::Integer => Ok(target),
            _ => refuse(written.span, "this must be an INTEGER variable"),
        }
    }
}

/// `IF (X .GT. BIG) BIG = X` is made `BIG = MAX(X, BIG)`, which is a reduction and needs no branch.
pub fn conditional(condition: Expr, then: Vec<Statement>, otherwise: Vec<Statement>) -> Action {
    if let (
        [
            Statement {
                action: Action::Assign(target, value),
                ..
            },
        ],
        [],
    ) = (&then[..], &otherwise[..])
        && let tree::Kind::Apply(Operator::Compare(relation), sides) = &condition.kind
        && let Some(held) = sides.iter().position(|side| {
            side.as_reference()
                .is_some_and(|it| it.variable == target.variable)
        })
        && target.subscripts.is_empty()
        && value.ty <= Type::Double
        && value.is_same(&sides[1 - held])
        && let Some(operator) = extreme(if held == 1 {
            *relation
        } else {
            relation.swapped()
        })
    {
        return Action::Assign(
            target.clone(),
            Expr::apply(operator, value.ty, sides.clone(), value.span),
        );
    }
    Action::If(condition, then, otherwise)
}

fn extreme(relation: Condition) -> Option<Operator> {
    match relation {
        Condition::Greater | Condition::GreaterOrEqual => Some(Operator::Greatest),
        Condition::Less | Condition::LessOrEqual => Some(Operator::Least),
        Condition::Equal | Condition::NotEqual => None,
    }
}

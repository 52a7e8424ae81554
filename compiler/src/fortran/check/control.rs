//! Labels, jumps, and the constructs that span several statements.

use std::rc::Rc;

use super::expression::mismatch;
use super::statement::conditional;
use super::symbol::Declared;
use super::{Checker, refuse};
use crate::diagnostic::{Diagnostic, Result};
use crate::fortran::syntax::{self, Control, Directive, Kind};
use crate::fortran::tree::{
    Action, Advice, Expr, FALSE, Label, Loop, Name, Operator, Statement, Type,
};
use crate::ir::Condition;
use crate::source::Span;

/// The most open constructs. Each `ELSE IF` is one more.
const MOST_CONSTRUCTS: usize = 5_000;

/// A construct whose end is still to come.
pub struct Construct {
    head: Head,
    span: Span,
    /// The statements before it.
    outer: Vec<Statement>,
}

enum Head {
    If {
        condition: Expr,
        /// The first arm, once the `ELSE` has been met.
        then: Option<Vec<Statement>>,
        is_else_if: bool,
    },
    Loop {
        /// The label of its last statement.
        last: Option<Label>,
        /// Absent if it was refused.
        repeats: Option<Repeats>,
        cycle: Label,
        exit: Label,
    },
}

enum Repeats {
    Counted(Box<Loop>),
    While(Expr),
}

impl Checker<'_, '_> {
    pub(super) fn note_labels(&mut self, statement: &Rc<syntax::Statement>) -> Result<()> {
        let mut inner = &**statement;
        while let Kind::LogicalIf(_, controlled) = &inner.kind {
            inner = controlled;
        }
        if let Kind::AssignLabel(label, _) = inner.kind {
            self.assigned.insert(label.number);
        }
        match statement.label {
            Some(label)
                if self
                    .labels
                    .insert(label.number, Rc::clone(statement))
                    .is_some() =>
            {
                refuse(
                    label.span,
                    format!("the label {} is used twice", label.number),
                )
            }
            None if let Kind::Format(_) = statement.kind => {
                refuse(statement.span, "a `FORMAT` needs a label")
            }
            _ => Ok(()),
        }
    }

    pub(super) fn labelled(&self, label: syntax::Label) -> Result<&Kind> {
        let found = self.labels.get(&label.number).map(|it| &it.kind);
        found.ok_or_else(|| {
            Diagnostic::new(
                label.span,
                format!("no statement has the label {}", label.number),
            )
        })
    }

    pub(super) fn new_label(&mut self) -> Label {
        self.next_label += 1;
        self.next_label
    }

    pub(super) fn jump_to(&mut self, label: Label) -> Label {
        *self.unit.jumps.entry(label).or_default() += 1;
        label
    }

    /// Where a jump to a label goes. If several loops end there, it goes on with the one that it is in.
    pub(super) fn destination(&mut self, label: syntax::Label) -> Result<Label> {
        let ended = self.constructs.iter().rev().find_map(|it| match it.head {
            Head::Loop { last, cycle, .. } if last == Some(label.number) => Some(cycle),
            _ => None,
        });
        let destination = match (self.labelled(label)?, ended) {
            (Kind::Format(_) | Kind::Declaration(_) | Kind::Data(_), _) => {
                return refuse(label.span, "the statement with this label does not run");
            }
            (Kind::Continue, Some(cycle)) => cycle,
            _ => label.number,
        };
        Ok(self.jump_to(destination))
    }

    /// `EXIT` or `CYCLE`.
    pub(super) fn leave_trip(&mut self, leaves_loop: bool, span: Span) -> Result<Action> {
        let label = self.constructs.iter().rev().find_map(|it| match it.head {
            Head::Loop { cycle, exit, .. } => Some(if leaves_loop { exit } else { cycle }),
            Head::If { .. } => None,
        });
        match label {
            Some(label) => Ok(Action::GoTo(self.jump_to(label))),
            None => refuse(span, "this is not in a loop"),
        }
    }

    pub(super) fn arithmetic_if(
        &mut self,
        value: &syntax::Expr,
        labels: [syntax::Label; 3],
        span: Span,
    ) -> Result<()> {
        let (value, mut code) = (self.expression(value)?, Vec::new());
        if value.ty > Type::Double {
            return Err(mismatch(&value, "an integer or a real"));
        }
        let [below, equal, above] = labels;
        let (tests, rest) = match labels.map(|it| it.number) {
            [a, b, _] if a == b => (vec![(Condition::LessOrEqual, below)], above),
            [_, b, c] if b == c => (vec![(Condition::Less, below)], above),
            [a, _, c] if a == c => (vec![(Condition::Equal, equal)], above),
            _ => (
                vec![(Condition::Less, below), (Condition::Equal, equal)],
                above,
            ),
        };
        let value = self.held(value, &mut code);
        self.code.append(&mut code);
        for (condition, label) in tests {
            let jump = Action::GoTo(self.destination(label)?);
            self.when(&value, condition, 0, jump);
        }
        let action = Action::GoTo(self.destination(rest)?);
        self.emit(action, span);
        Ok(())
    }

    /// Emits an action that is taken if a value compares so with a word.
    pub(super) fn when(&mut self, value: &Expr, condition: Condition, word: i64, action: Action) {
        let span = value.span;
        let sides = vec![value.clone(), Expr::word(value.ty, word, span)];
        let test = Expr::apply(Operator::Compare(condition), Type::Logical, sides, span);
        self.emit(
            Action::If(test, vec![Statement { action, span }], Vec::new()),
            span,
        );
    }

    pub(super) fn assigned_go_to(&mut self, variable: &Name, span: Span) -> Result<()> {
        let variable = self.integer_target(&variable.clone().into())?;
        let assigned = self.assigned.clone();
        let case = |number| {
            Some((
                i64::from(number),
                self.destination(syntax::Label { number, span }).ok()?,
            ))
        };
        let cases = assigned.into_iter().filter_map(case).collect();
        self.emit(Action::Switch(self.load(variable), cases), span);
        self.emit(
            Action::Fault("the variable of this GO TO was not given a label by ASSIGN"),
            span,
        );
        Ok(())
    }

    fn open(&mut self, head: Head, span: Span) -> Result<()> {
        if self.constructs.len() == MOST_CONSTRUCTS {
            return refuse(
                span,
                format!("at most {MOST_CONSTRUCTS} loops and arms of `IF` may be open"),
            );
        }
        let outer = std::mem::take(&mut self.code);
        self.constructs.push(Construct { head, span, outer });
        Ok(())
    }

    pub(super) fn begin_if(
        &mut self,
        condition: &syntax::Expr,
        is_else_if: bool,
        span: Span,
    ) -> Result<()> {
        let checked = self.recover(|it| it.condition(condition));
        let head = Head::If {
            condition: checked.unwrap_or(Expr::word(Type::Logical, FALSE, span)),
            then: None,
            is_else_if,
        };
        self.open(head, span)
    }

    pub(super) fn begin_else(&mut self, span: Span) -> Result<()> {
        match self.constructs.last_mut().map(|it| &mut it.head) {
            Some(Head::If {
                then: arm @ None, ..
            }) => *arm = Some(std::mem::take(&mut self.code)),
            _ => return refuse(span, "this `ELSE` has no `IF ... THEN`"),
        }
        Ok(())
    }

    pub(super) fn end_if(&mut self, span: Span) -> Result<()> {
        while let Some(&Construct {
            head: Head::If { is_else_if, .. },
            ..
        }) = self.constructs.last()
        {
            self.close();
            if !is_else_if {
                return Ok(());
            }
        }
        refuse(span, "this `END IF` has no `IF ... THEN`")
    }

    /// A loop, so far with only what is to follow its body in each trip.
    pub(super) fn counted(&mut self, control: &Control, advice: Advice) -> Result<Box<Loop>> {
        let variable = self.target(&control.variable.clone().into())?;
        let (ty, span) = (self.unit.variables[variable.variable].ty, variable.span);
        if !(Type::Integer..=Type::Double).contains(&ty) {
            return Err(mismatch(&self.load(variable), "an integer or a real"));
        }
        let mut value = |written| {
            self.expression(written)
                .and_then(|it| self.converted(it, ty))
        };
        let (first, limit) = (value(&control.first)?, value(&control.limit)?);
        let step = match &control.step {
            Some(step) => value(step)?,
            None => self.converted(Expr::integer(1, span), ty)?,
        };
        if step.as_word() == Some(0) {
            return refuse(step.span, "the step of this loop is zero");
        }
        let head = Loop {
            variable,
            first,
            limit,
            step,
            body: Vec::new(),
            advice,
        };
        Ok(Box::new(match ty {
            Type::Double => self.counted_apart(head)?,
            _ => head,
        }))
    }

    /// A loop's variable must be one word. So a double is stepped in the body, while an integer counts
    /// the trips (11.10.3).
    fn counted_apart(&mut self, head: Loop) -> Result<Loop> {
        let (span, mut code) = (head.variable.span, Vec::new());
        let apply = |operator, left: &Expr, right: &Expr| {
            Expr::apply(
                operator,
                Type::Double,
                vec![left.clone(), right.clone()],
                span,
            )
        };
        let [first, limit, step] =
            [head.first, head.limit, head.step].map(|it| self.held(it, &mut code));
        self.code.append(&mut code);
        self.when(
            &step,
            Condition::Equal,
            0,
            Action::Fault("the step of this loop is zero"),
        );
        let reach = apply(
            Operator::Add,
            &apply(Operator::Subtract, &limit, &first),
            &step,
        );
        self.emit(Action::Assign(head.variable.clone(), first), span);
        let next = apply(Operator::Add, &self.load(head.variable.clone()), &step);
        let (text, action) = ("trip".into(), Action::Assign(head.variable, next));
        Ok(Loop {
            variable: self.temporary(Declared::of(Type::Integer), &Name { text, span }),
            first: Expr::integer(1, span),
            limit: self.converted(apply(Operator::Divide, &reach, &step), Type::Integer)?,
            step: Expr::integer(1, span),
            body: vec![Statement { action, span }],
            advice: head.advice,
        })
    }

    pub(super) fn begin_do(
        &mut self,
        last: Option<syntax::Label>,
        control: &Control,
        span: Span,
    ) -> Result<()> {
        let advice = match self.directive.take() {
            _ if self.is_scalar => Advice::Scalar,
            Some(Directive::NextScalar) => Advice::Scalar,
            Some(Directive::IgnoreDependences) => Advice::IgnoreDependences,
            _ => Advice::None,
        };
        let repeats = self
            .recover(|it| it.counted(control, advice))
            .map(Repeats::Counted);
        self.begin_loop(last, repeats, span)
    }

    pub(super) fn begin_while(
        &mut self,
        last: Option<syntax::Label>,
        condition: &syntax::Expr,
        span: Span,
    ) -> Result<()> {
        let repeats = self
            .recover(|it| it.condition(condition))
            .map(Repeats::While);
        self.begin_loop(last, repeats, span)
    }

    fn begin_loop(
        &mut self,
        last: Option<syntax::Label>,
        repeats: Option<Repeats>,
        span: Span,
    ) -> Result<()> {
        last.map(|label| self.labelled(label)).transpose()?;
        let head = Head::Loop {
            last: last.map(|it| it.number),
            repeats,
            cycle: self.new_label(),
            exit: self.new_label(),
        };
        self.open(head, span)
    }

    pub(super) fn end_do(&mut self, span: Span) -> Result<()> {
        match self.constructs.last() {
            Some(Construct {
                head: Head::Loop { .. },
                ..
            }) => self.close(),
            _ => return refuse(span, "this `END DO` has no `DO`"),
        }
        Ok(())
    }

    pub(super) fn end_loops_at(&mut self, label: Label) {
        while let Some(Construct {
            head: Head::Loop { last, .. },
            ..
        }) = self.constructs.last()
            && *last == Some(label)
        {
            self.close();
        }
    }

    fn close(&mut self) {
        let Construct { head, span, outer } = self.constructs.pop().expect("a construct is open");
        if let Head::Loop { cycle, .. } = head {
            self.emit(Action::Label(cycle), span);
        }
        let mut body = std::mem::replace(&mut self.code, outer);
        match head {
            Head::If {
                condition,
                then: None,
                ..
            } => self.emit(conditional(condition, body, Vec::new()), span),
            Head::If {
                condition,
                then: Some(then),
                ..
            } => self.emit(conditional(condition, then, body), span),
            Head::Loop { repeats, exit, .. } => {
                match repeats {
                    Some(Repeats::Counted(mut head)) => {
                        head.body.splice(..0, body);
                        self.emit(Action::Do(head), span);
                    }
                    Some(Repeats::While(condition)) => {
                        let top = self.new_label();
                        let action = Action::GoTo(self.jump_to(top));
                        body.push(Statement { action, span });
                        self.emit(Action::Label(top), span);
                        self.emit(Action::If(condition, body, Vec::new()), span);
                    }
                    None => {}
                }
                self.emit(Action::Label(exit), span);
            }
        }
    }

    /// Reports the innermost construct that has no end, since the others may only seem to have none.
    pub(super) fn finish_constructs(&mut self) {
        if let Some(Construct { head, span, .. }) = self.constructs.last() {
            let message = match head {
                Head::If { .. } => "this `IF` has no `END IF` within the construct that it is in",
                Head::Loop { .. } => "this loop does not end within the construct that it is in",
            };
            self.context.errors.push(Diagnostic::new(*span, message));
        }
    }
}

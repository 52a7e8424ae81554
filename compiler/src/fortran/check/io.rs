//! Input and output, which become [requests](ironmate_fortran_io::request) to the front end.

use std::rc::Rc;

use ironmate_fortran_io::format;
use ironmate_fortran_io::request::{self, HANDLES_END, HANDLES_ERROR, Keyword, Operation};

use super::expression::mismatch;
use super::{Checker, refuse};
use crate::diagnostic::{Diagnostic, Result};
use crate::fortran::syntax::{self, Form, InputOutput, Item, Specifier};
use crate::fortran::tree::{
    Action, Advice, Argument, Call, Callee, Expr, Kind, Label, Operator, Statement, Type,
};
use crate::ir::Condition;
use crate::source::Span;

/// The length that is passed for a format in an array of unknown size.
const LONGEST_FORMAT: i64 = 1 << 16;

fn request(operation: Operation, arguments: Vec<Argument>, span: Span) -> Expr {
    let call = Call::new(Callee::Request(operation), arguments, span);
    let (kind, ty) = (Kind::Call(call.into()), Type::Integer);
    Expr { kind, ty, span }
}

fn specify(keyword: Keyword, arguments: Vec<Argument>, span: Span) -> Action {
    Action::Evaluate(request(Operation::Specify(keyword), arguments, span))
}

/// The specifiers that a statement may have, besides `UNIT`, `ERR` and `IOSTAT`.
fn allowed(statement: request::Statement) -> &'static str {
    use request::Statement::{Close, Inquire, Open, Read, Write};
    match statement {
        Read => "FMT REC END",
        Write => "FMT REC",
        Open => "FILE STATUS ACCESS FORM RECL BLANK",
        Close => "STATUS",
        Inquire => {
            "FILE EXIST OPENED NUMBER NAMED NAME ACCESS SEQUENTIAL DIRECT FORM FORMATTED UNFORMATTED \
             RECL NEXTREC BLANK"
        }
        _ => "",
    }
}

impl Checker<'_, '_> {
    pub(super) fn stop(code: Rc<[u8]>, span: Span) -> Action {
        let text = Argument::Reference(Expr::text(code, span));
        Action::Evaluate(request(Operation::Stop, vec![text], span))
    }

    pub(super) fn pause(code: Rc<[u8]>, span: Span) -> Action {
        let text = Argument::Reference(Expr::text(code, span));
        Action::Evaluate(request(Operation::Pause, vec![text], span))
    }

    pub(super) fn input_output(&mut self, written: &InputOutput, span: Span) -> Result<()> {
        let named = |keyword: &str| {
            written
                .specifiers
                .iter()
                .find(|it| &*it.keyword.text == keyword)
        };
        check_keywords(written, span)?;
        let [error, end, status] = ["ERR", "END", "IOSTAT"].map(named);
        let handles = |flag, label: Option<_>| if label.or(status).is_some() { flag } else { 0 };
        let flags = Expr::integer(
            handles(HANDLES_ERROR, error) | handles(HANDLES_END, end),
            span,
        );
        let begin = request(
            Operation::Begin(written.statement),
            vec![Argument::Value(flags)],
            span,
        );
        self.emit(Action::Evaluate(begin), span);
        for specifier in &written.specifiers {
            if let Ok(keyword) = specifier.keyword.text.parse() {
                self.specifier(written, keyword, specifier)?;
            }
        }
        let failed = self.new_label();
        let is_input = written.statement == request::Statement::Read;
        self.items(&written.items, is_input.then_some(failed))?;
        self.emit(Action::Label(failed), span);

        let mut code = Vec::new();
        let outcome = self.held(request(Operation::Finish, Vec::new(), span), &mut code);
        self.code.append(&mut code);
        match status.map(|it| (&it.value, it.keyword.span)) {
            Some((
                Some(syntax::Expr {
                    form: Form::Designator(variable),
                    ..
                }),
                _,
            )) => {
                let target = self.integer_target(variable)?;
                self.emit(Action::Assign(target, outcome.clone()), span);
            }
            Some((_, span)) => return refuse(span, "`IOSTAT` takes an INTEGER variable"),
            None => {}
        }
        for (specifier, condition) in [(error, Condition::Greater), (end, Condition::Less)] {
            if let Some(specifier) = specifier {
                let label = specifier.value.as_ref().and_then(as_label);
                let label = label
                    .ok_or_else(|| Diagnostic::new(specifier.keyword.span, "this takes a label"))?;
                let jump = Action::GoTo(self.destination(label)?);
                self.when(&outcome, condition, 0, jump);
            }
        }
        Ok(())
    }

    fn specifier(
        &mut self,
        statement: &InputOutput,
        keyword: Keyword,
        specifier: &Specifier,
    ) -> Result<()> {
        use Keyword::{
            Exist, File, Fmt, Internal, List, Named, Nextrec, Number, Opened, Rec, Recl, Unit,
        };
        let span = specifier.keyword.span;
        let transfers = matches!(
            statement.statement,
            request::Statement::Read | request::Statement::Write
        );
        let written = match (&specifier.value, keyword) {
            (Some(written), _) => written,
            (None, Unit) if transfers => return Ok(()),
            (None, Fmt) => {
                self.emit(specify(List, Vec::new(), span), span);
                return Ok(());
            }
            (None, _) => return refuse(span, "this cannot be `*`"),
        };
        if keyword == Fmt {
            return self.format(written);
        }
        let ty = match keyword {
            Unit | Rec | Recl | Number | Nextrec => Type::Integer,
            Exist | Opened | Named => Type::Logical,
            _ => Type::Character,
        };
        let is_answer =
            statement.statement == request::Statement::Inquire && !matches!(keyword, Unit | File);
        let value = self.value_or_array(written)?;
        let is_variable = value.as_reference().is_some();
        let action = if let (Unit, Some(length)) = (keyword, &statement.record_length) {
            let length = self.integer(length)?;
            let record = Argument::Reference(self.text_at(value, length)?);
            specify(
                Internal,
                vec![record, Argument::Value(Expr::integer(1, span))],
                span,
            )
        } else if keyword == Unit && transfers && value.ty == Type::Character && is_variable {
            let records = Argument::Value(self.element_count(&value)?);
            specify(Internal, vec![Argument::Reference(value), records], span)
        } else if is_answer && (!is_variable || value.ty != ty) {
            return refuse(
                value.span,
                format!("`{keyword}` takes a variable that is {}", ty.name()),
            );
        } else if is_answer || ty == Type::Character {
            // An answer is stored only at the end of the statement.
            if is_answer {
                self.location(value.clone())?;
            }
            specify(
                keyword,
                vec![Argument::Reference(self.converted(value, ty)?)],
                span,
            )
        } else {
            specify(keyword, vec![Argument::Value(self.integer(written)?)], span)
        };
        self.emit(action, span);
        Ok(())
    }

    fn format(&mut self, written: &syntax::Expr) -> Result<()> {
        let span = written.span;
        let given = |text| specify(Keyword::Fmt, vec![Argument::Reference(text)], span);
        let mut value = match as_label(written)
            .map(|label| self.labelled(label))
            .transpose()?
        {
            Some(syntax::Kind::Format(text)) => Expr::text(Rc::clone(text), span),
            Some(_) => return refuse(span, "the statement with this label is not a `FORMAT`"),
            None => self.value_or_array(written)?,
        };
        let is_array = value
            .as_reference()
            .is_some_and(|it| self.is_whole_array(it));
        let assigned = Vec::from_iter(self.assigned.iter().filter_map(|label| {
            match &self.labels.get(label)?.kind {
                syntax::Kind::Format(text) => Some((*label, Rc::clone(text))),
                _ => None,
            }
        }));
        if let Kind::Text(text) = &value.kind {
            format::check(text)
                .map_err(|error| Diagnostic::new(span, format!("in this format: {error}")))?;
        } else if value.ty == Type::Integer
            && written.as_name().is_some()
            && !is_array
            && !assigned.is_empty()
        {
            let mut action =
                Action::Fault("this variable was not given a FORMAT's label by ASSIGN");
            for (label, text) in assigned {
                let sides = vec![value.clone(), Expr::integer(label.into(), span)];
                let test = Expr::apply(
                    Operator::Compare(Condition::Equal),
                    Type::Logical,
                    sides,
                    span,
                );
                let [then, otherwise] = [given(Expr::text(text, span)), action]
                    .map(|action| vec![Statement { action, span }]);
                action = Action::If(test, then, otherwise);
            }
            self.emit(action, span);
            return Ok(());
        } else if is_array || value.ty != Type::Character {
            value = self.text_at(value, Expr::integer(LONGEST_FORMAT, span))?;
        }
        self.emit(given(value), span);
        Ok(())
    }

    /// The storage from a variable onwards, as text.
    fn text_at(&mut self, variable: Expr, length: Expr) -> Result<Expr> {
        let span = variable.span;
        self.location(variable.clone())?;
        Ok(Expr::apply(
            Operator::TextAt,
            Type::Character,
            vec![variable, length],
            span,
        ))
    }

    fn element_count(&self, value: &Expr) -> Result<Expr> {
        let span = value.span;
        let apply =
            |operator, left, right| Expr::apply(operator, Type::Integer, vec![left, right], span);
        let array = value.as_reference().filter(|it| self.is_whole_array(it));
        let mut dimensions = array
            .iter()
            .flat_map(|it| &self.unit.variables[it.variable].bounds);
        dimensions.try_fold(Expr::integer(1, span), |count, bounds| {
            let Some(high) = bounds.high.clone() else {
                return refuse(span, "the size of this array is not known here");
            };
            let extent = apply(
                Operator::Add,
                apply(Operator::Subtract, high, bounds.low.clone()),
                Expr::integer(1, span),
            );
            Ok(apply(Operator::Multiply, count, extent))
        })
    }

    /// For input, `failed` is where to go once a transfer fails, so that no loop counts on.
    fn items(&mut self, items: &[Item], failed: Option<Label>) -> Result<()> {
        for item in items {
            let written = match item {
                Item::Single(written) => written,
                Item::Loop(items, control) => {
                    let mut implied = self.counted(control, Advice::Implied)?;
                    let body = self.nested(|it| it.items(items, failed))?;
                    implied.body.splice(..0, body);
                    self.emit(Action::Do(implied), control.variable.span);
                    continue;
                }
            };
            let (mut value, span) = (self.value_or_array(written)?, written.span);
            if failed.is_some() && value.as_reference().is_none() {
                return Err(mismatch(&value, "a variable to read into"));
            }
            let kind = match value.ty {
                Type::Boolean => request::Item::Boolean,
                Type::Integer => request::Item::Integer,
                Type::Real => request::Item::Real,
                Type::Double => request::Item::Double,
                Type::Complex => request::Item::Complex,
                Type::Logical => request::Item::Logical,
                Type::Character => request::Item::Character,
            };
            let count = Argument::Value(self.element_count(&value)?);
            // A scalar is written from a copy, so that nothing supposes it to have changed.
            let is_scalar = value
                .as_reference()
                .is_some_and(|it| self.unit.variables[it.variable].bounds.is_empty());
            if is_scalar && failed.is_none() {
                value = Expr::apply(Operator::Retype, value.ty, vec![value], span);
            }
            let transfer = request(
                Operation::Transfer(kind),
                vec![Argument::Reference(value), count],
                span,
            );
            match failed {
                Some(failed) => {
                    let jump = Action::GoTo(self.jump_to(failed));
                    self.when(&transfer, Condition::NotEqual, 0, jump);
                }
                None => self.emit(Action::Evaluate(transfer), span),
            }
        }
        Ok(())
    }
}

fn check_keywords(written: &InputOutput, span: Span) -> Result<()> {
    let statement = written.statement;
    let mut seen = Vec::new();
    for Specifier { keyword, .. } in &written.specifiers {
        let mut known = allowed(statement)
            .split_whitespace()
            .chain(["UNIT", "ERR", "IOSTAT"]);
        if !known.any(|it| it == &*keyword.text) {
            return refuse(
                keyword.span,
                format!("`{statement}` has no specifier `{}`", keyword.text),
            );
        }
        if seen.contains(&&*keyword.text) {
            return refuse(keyword.span, format!("`{}` is given twice", keyword.text));
        }
        seen.push(&keyword.text);
    }
    let is_by_file = statement == request::Statement::Inquire && seen.contains(&"FILE");
    match is_by_file || seen.contains(&"UNIT") || seen == ["FMT"] {
        true => Ok(()),
        false => refuse(span, "this statement needs a unit"),
    }
}

fn as_label(written: &syntax::Expr) -> Option<syntax::Label> {
    let Form::Word(Type::Integer, number) = written.form else {
        return None;
    };
    let (number, span) = (number.try_into().ok()?, written.span);
    Some(syntax::Label { number, span })
}

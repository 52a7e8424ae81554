//! Telling what kind of statement this is, and reading those that control the flow.

use std::rc::Rc;

use ironmate_fortran_io::format;

use super::Parser;
use crate::diagnostic::{Diagnostic, Result};
use crate::fortran::syntax::{Kind, Label, Statement};

/// Statements of other Fortrans, which deserve better than "not a statement".
const ABSENT: [&str; 10] = [
    "NAMELIST",
    "POINTER",
    "BUFFER",
    "RECURSIVE",
    "MODULE",
    "USE",
    "CONTAINS",
    "SELECT",
    "INTERFACE",
    "ALLOCATE",
];

impl Parser<'_> {
    pub(super) fn statement(&mut self, label: Option<Label>) -> Result<Statement> {
        let start = self.next_column();
        let kind = match self.assignment()? {
            Some(assignment) => assignment,
            None => self.by_keyword()?,
        };
        if self.peek().is_some() {
            return Err(self.expected("the end of the statement"));
        }
        let span = self.since(start);
        Ok(Statement { label, kind, span })
    }

    /// Any keyword may begin a variable's name, so this is tried first.
    fn assignment(&mut self) -> Result<Option<Kind>> {
        let before = *self;
        let target = |this: &mut Self| this.designator().ok().filter(|_| this.eat("="));
        let Some(target) = self.attempt(target) else {
            return Ok(None);
        };
        let value = self.expression()?;
        // Only the comma tells `DO 10 I = 1, 5` from `DO10I = 1.5`.
        if self.sees(",") && before.sees("DO") {
            *self = before;
            return Ok(None);
        }
        Ok(Some(Kind::Assignment(target, value)))
    }

    fn by_keyword(&mut self) -> Result<Kind> {
        let before = *self;
        let whole_words = [
            ("CONTINUE", Kind::Continue),
            ("ELSE", Kind::Else),
            ("ENDIF", Kind::EndIf),
            ("ENDDO", Kind::EndDo),
            ("EXIT", Kind::Exit),
            ("CYCLE", Kind::Cycle),
            ("END", Kind::End),
        ];
        if let Some((_, kind)) = whole_words.into_iter().find(|it| self.eat_last(it.0)) {
            return Ok(kind);
        }
        for read in [Self::declaration, Self::input_output, Self::executable] {
            if let Some(kind) = read(self)? {
                return Ok(kind);
            }
        }
        // What looks like a variable with subscripts may well have its mistake in them.
        let start = self.next_column();
        if let Some(word) = ABSENT.into_iter().find(|word| self.eat(word)) {
            let message = format!("`{word}` is not Fortran 77, nor one of our extensions");
            return Err(Diagnostic::new(self.since(start), message));
        }
        if self.cards.text[start..].contains(&b'=') {
            self.designator()?;
            return Err(self.expected("`=`"));
        }
        Err(before.expected("a statement"))
    }

    fn executable(&mut self) -> Result<Option<Kind>> {
        Ok(Some(if self.eat("IF") {
            self.conditional()?
        } else if self.eat("ELSEIF") {
            let condition = self.bracketed(Self::expression)?;
            self.expect("THEN")?;
            Kind::ElseIf(condition)
        } else if self.eat("GOTO") {
            self.go_to()?
        } else if self.eat("DO") {
            self.do_loop()?
        } else if self.eat("CALL") {
            Kind::Call(self.designator()?)
        } else if self.eat("RETURN") {
            Kind::Return(self.peek().map(|_| self.expression()).transpose()?)
        } else if self.eat("ASSIGN") {
            let label = self.label()?;
            self.expect("TO")?;
            Kind::AssignLabel(label, self.name()?)
        } else if self.eat("STOP") {
            Kind::Stop(self.code()?)
        } else if self.eat("PAUSE") {
            Kind::Pause(self.code()?)
        } else if self.eat("FORMAT") {
            Kind::Format(self.format()?)
        } else {
            return Ok(None);
        }))
    }

    fn conditional(&mut self) -> Result<Kind> {
        let condition = self.bracketed(Self::expression)?;
        if self.eat_last("THEN") {
            return Ok(Kind::If(condition));
        }
        if self.sees_digit() {
            let labels = self.list(Self::label)?.try_into();
            let labels = labels.map_err(|_| self.expected("three labels"))?;
            return Ok(Kind::ArithmeticIf(condition, labels));
        }
        Ok(Kind::LogicalIf(condition, self.statement(None)?.into()))
    }

    fn go_to(&mut self) -> Result<Kind> {
        if self.sees_digit() {
            return self.label().map(Kind::GoTo);
        }
        if self.sees("(") {
            let labels = self.bracketed_list(Self::label)?;
            self.eat(",");
            return Ok(Kind::ComputedGoTo(labels, self.expression()?));
        }
        let variable = self.name()?;
        // The list only repeats what the `ASSIGN` statements say.
        if self.eat(",") || self.sees("(") {
            self.bracketed_list(Self::label)?;
        }
        Ok(Kind::AssignedGoTo(variable))
    }

    fn do_loop(&mut self) -> Result<Kind> {
        let last = self.sees_digit().then(|| self.label()).transpose()?;
        self.eat(",");
        if self.sees("WHILE(") && self.eat("WHILE") {
            return Ok(Kind::While(last, self.bracketed(Self::expression)?));
        }
        Ok(Kind::Do(last, self.control()?.into()))
    }

    /// What follows `STOP` or `PAUSE`.
    fn code(&mut self) -> Result<Rc<[u8]>> {
        match self.sees_quote() {
            true => self.string(),
            false => Ok(self.digits().as_bytes().into()),
        }
    }

    fn format(&mut self) -> Result<Rc<[u8]>> {
        let start = self.next_column();
        let text = &self.cards.text[start..];
        let length = format::check(text).map_err(|error| {
            let at = start + error.offset;
            Diagnostic::new(self.cards.span(at, at + 1), error.to_string())
        })?;
        self.at = start + length;
        self.ascii(&text[..length], start)
    }
}

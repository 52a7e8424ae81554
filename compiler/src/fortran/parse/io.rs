//! The statements of input and output.

use ironmate_fortran_io::request::Statement;

use super::Parser;
use crate::diagnostic::Result;
use crate::fortran::syntax::{Expr, InputOutput, Kind, Specifier};
use crate::fortran::tree::Name;

/// What the specifiers without keywords are, in order.
const USUAL: &[&str] = &["UNIT", "FMT"];

const KEYWORDS: [(&str, Statement); 11] = [
    ("READ", Statement::Read),
    ("WRITE", Statement::Write),
    ("PRINT", Statement::Write),
    ("DECODE", Statement::Read),
    ("ENCODE", Statement::Write),
    ("OPEN", Statement::Open),
    ("CLOSE", Statement::Close),
    ("INQUIRE", Statement::Inquire),
    ("REWIND", Statement::Rewind),
    ("BACKSPACE", Statement::Backspace),
    ("ENDFILE", Statement::Endfile),
];

impl Parser<'_> {
    pub(super) fn input_output(&mut self) -> Result<Option<Kind>> {
        let Some((word, statement)) = KEYWORDS.into_iter().find(|it| self.eat(it.0)) else {
            return Ok(None);
        };
        let has_list = matches!(statement, Statement::Read | Statement::Write);
        let mut record_length = None;
        let specifiers = match word {
            "ENCODE" | "DECODE" => self.bracketed(|this| {
                record_length = Some(this.expression()?);
                this.expect(",")?;
                this.specifiers(&["FMT", "UNIT"])
            })?,
            _ if word == "PRINT" || self.has_short_form() => {
                vec![self.unnamed(USUAL[usize::from(has_list)])?]
            }
            _ => self.bracketed(|this| this.specifiers(USUAL))?,
        };
        let items = match has_list && (self.eat(",") || self.peek().is_some()) {
            true => self.list(|this| this.item(Self::expression))?,
            false => Vec::new(),
        };
        Ok(Some(Kind::InputOutput(Box::new(InputOutput {
            statement,
            specifiers,
            items,
            record_length,
        }))))
    }

    /// Whether a lone format or unit comes next, even one that opens with a bracket, as `(I)+1` does.
    fn has_short_form(&self) -> bool {
        let mut ahead = *self;
        !self.sees("(")
            || ahead.bracketed(Self::expression).is_ok() && ahead.binary_operator().is_some()
    }

    /// `NAME =`, which begins a specifier or the control of an implied `DO`.
    pub(super) fn keyword(&mut self) -> Option<Name> {
        self.attempt(|this| {
            this.name()
                .ok()
                .filter(|_| !this.sees("==") && this.eat("="))
        })
    }

    fn specifiers(&mut self, unnamed: &[&str]) -> Result<Vec<Specifier>> {
        let mut unnamed = unnamed.iter();
        self.list(|this| match (this.keyword(), unnamed.next()) {
            (Some(keyword), _) => Ok(Specifier {
                keyword,
                value: this.value()?,
            }),
            (None, Some(keyword)) => this.unnamed(keyword),
            (None, None) => Err(this.expected("a keyword and `=`")),
        })
    }

    fn unnamed(&mut self, keyword: &str) -> Result<Specifier> {
        let (start, value) = (self.next_column(), self.value()?);
        let (text, span) = (keyword.into(), self.since(start));
        let keyword = Name { text, span };
        Ok(Specifier { keyword, value })
    }

    fn value(&mut self) -> Result<Option<Expr>> {
        (!self.eat("*")).then(|| self.expression()).transpose()
    }
}

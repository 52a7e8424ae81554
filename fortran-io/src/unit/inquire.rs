//! `INQUIRE` (12.10.3). Where the standard leaves an answer undefined, it is gfortran's.

use std::fmt::Display;

use sim_cray::Memory;

use super::{Access, Blanks, Direct, Form, Units};
use crate::condition::{Condition, Result};
use crate::guest::logical;
use crate::request::Keyword;
use crate::specifiers::Specifiers;

/// What is known of a unit or a file.
#[derive(Default)]
struct Facts<'a> {
    exists: bool,
    /// Present if there is a connection.
    unit: Option<i64>,
    name: Option<&'a str>,
    access: Option<Access>,
    form: Option<Form>,
    blanks: Option<Blanks>,
    direct: Option<&'a Direct>,
}

enum Answer {
    Truth(bool),
    Number(i64),
    Text(String),
}

impl Units {
    pub fn inquire(&self, given: &Specifiers, memory: &mut Memory) -> Result<()> {
        let facts = match (given.unit, given.file.as_deref()) {
            (Some(unit), None) => self.facts_of_unit(unit),
            (None, Some(name)) => self.facts_of_file(name)?,
            _ => return Err(Condition::Forbidden("it needs either UNIT or FILE")),
        };
        for &(keyword, variable) in &given.questions {
            match facts.answer(keyword) {
                Some(Answer::Truth(truth)) => variable.set_word(memory, logical(truth)),
                Some(Answer::Number(number)) => variable.set_word(memory, number.cast_unsigned()),
                Some(Answer::Text(text)) => variable.assign(memory, text.as_bytes()),
                None => {}
            }
        }
        Ok(())
    }

    fn facts_of_unit(&self, unit: i64) -> Facts<'_> {
        match self.connections.get(&unit) {
            Some(connection) => Facts {
                exists: true,
                unit: Some(unit),
                name: connection.file.name(),
                access: Some(connection.position.access()),
                form: connection.form,
                blanks: (connection.form == Some(Form::Formatted)).then_some(connection.blanks),
                direct: connection.position.direct(),
            },
            None if self.is_console(unit) => Facts {
                exists: true,
                unit: Some(unit),
                access: Some(Access::Sequential),
                form: Some(Form::Formatted),
                blanks: Some(self.console_blanks),
                ..Facts::default()
            },
            None => Facts {
                exists: unit >= 0,
                ..Facts::default()
            },
        }
    }

    fn facts_of_file<'a>(&'a self, name: &'a str) -> Result<Facts<'a>> {
        Ok(match self.unit_of(name) {
            Some(unit) => self.facts_of_unit(unit),
            None => Facts {
                exists: !name.is_empty() && self.folder.has(name)?,
                name: Some(name),
                ..Facts::default()
            },
        })
    }
}

impl Facts<'_> {
    fn answer(&self, keyword: Keyword) -> Option<Answer> {
        Some(match keyword {
            Keyword::Exist => Answer::Truth(self.exists),
            Keyword::Opened => Answer::Truth(self.unit.is_some()),
            Keyword::Named => Answer::Truth(self.name.is_some()),
            Keyword::Number => Answer::Number(self.unit.unwrap_or(-1)),
            Keyword::Recl => Answer::Number(self.direct.map_or(-1, |direct| direct.length as i64)),
            Keyword::Nextrec => Answer::Number(self.direct.map_or(0, |direct| direct.next as i64)),
            Keyword::Name => Answer::Text(self.name?.to_owned()),
            Keyword::Access => which(self.access),
            Keyword::Form => which(self.form),
            Keyword::Blank => which(self.blanks),
            Keyword::Sequential => whether(self.access, Access::Sequential),
            Keyword::Direct => whether(self.access, Access::Direct),
            Keyword::Formatted => whether(self.form, Form::Formatted),
            Keyword::Unformatted => whether(self.form, Form::Unformatted),
            _ => return None,
        })
    }
}

fn which(fact: Option<impl Display>) -> Answer {
    Answer::Text(fact.map_or("UNDEFINED".into(), |fact| fact.to_string()))
}

fn whether<T: PartialEq>(fact: Option<T>, asked: T) -> Answer {
    Answer::Text(String::from(match fact {
        Some(fact) if fact == asked => "YES",
        Some(_) => "NO",
        None => "UNKNOWN",
    }))
}

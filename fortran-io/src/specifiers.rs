//! The specifiers of a statement. Each is read when it is given, since its text may be a temporary.

use std::str::FromStr;
use std::sync::Arc;

use sim_cray::Memory;

use crate::condition::{Condition, Interruption, Result, excerpt, within};
use crate::format::{Format, Formats};
use crate::guest::{Array, Span};
use crate::limits;
use crate::request::{Item, Keyword, Statement};
use crate::unit::{Access, Blanks, Form, Status};

#[derive(Default)]
pub(crate) struct Specifiers {
    pub unit: Option<i64>,
    pub internal: Option<Array>,
    pub format: Option<Arc<Format>>,
    pub is_list_directed: bool,
    pub rec: Option<usize>,
    pub file: Option<String>,
    pub status: Option<Status>,
    pub access: Option<Access>,
    pub form: Option<Form>,
    pub recl: Option<usize>,
    pub blank: Option<Blanks>,
    /// What `INQUIRE` is asked, each with the variable for its answer.
    pub questions: Vec<(Keyword, Span)>,
}

impl Specifiers {
    pub fn add(
        &mut self,
        statement: Statement,
        keyword: Keyword,
        [first, second, third]: [i64; 3],
        memory: &Memory,
        formats: &mut Formats,
    ) -> Result<(), Interruption> {
        use Keyword::*;
        use Statement::{Close, Inquire, Open, Read, Write};
        let span = || Span::text(memory, first, second);
        let text = || Ok::<_, Interruption>(trimmed(span()?, memory)?);
        match (statement, keyword) {
            (_, Unit) => self.unit = Some(first),
            (Read | Write, Internal) => {
                self.internal = Some(Array::new(memory, Item::Character, [first, third, second])?);
            }
            (Read | Write, Fmt) => {
                let format = formats.get(memory, Span::clipped(memory, first, second));
                self.format = Some(format.map_err(Condition::from)?);
            }
            (Read | Write, List) => self.is_list_directed = true,
            (Read | Write, Rec) => self.rec = Some(positive(keyword, first)?),
            (Open | Inquire, File) => self.file = Some(file_name(&text()?)?),
            (Open | Close, Status) => self.status = Some(choice(keyword, &text()?)?),
            (Open, Access) => self.access = Some(choice(keyword, &text()?)?),
            (Open, Form) => self.form = Some(choice(keyword, &text()?)?),
            (Open, Recl) => self.recl = Some(positive(keyword, first)?),
            (Open, Blank) => self.blank = Some(choice(keyword, &text()?)?),
            (Inquire, Exist | Opened | Number | Named | Recl | Nextrec) => {
                self.ask(keyword, Span::words(memory, first, 1)?);
            }
            (Inquire, Name | Access | Sequential | Direct)
            | (Inquire, Form | Formatted | Unformatted | Blank) => self.ask(keyword, span()?),
            _ => return Err(Condition::Misplaced(keyword).into()),
        }
        Ok(())
    }

    /// The unit, for a statement that needs one to exist.
    pub fn unit(&self) -> Result<i64> {
        match self.unit.ok_or(Condition::Missing(Keyword::Unit))? {
            ..0 => Err(Condition::Forbidden("a unit's number cannot be negative")),
            unit => Ok(unit),
        }
    }

    fn ask(&mut self, keyword: Keyword, variable: Span) {
        self.questions.retain(|&(asked, _)| asked != keyword);
        self.questions.push((keyword, variable));
    }
}

/// A text without the blanks around it.
pub(crate) fn trimmed(text: Span, memory: &Memory) -> Result<Vec<u8>> {
    within(text.length, limits::TEXT, "characters in a text")?;
    Ok(Vec::from_iter(text.bytes(memory)).trim_ascii().to_vec())
}

fn positive(keyword: Keyword, value: i64) -> Result<usize> {
    let positive = usize::try_from(value).ok().filter(|&value| value > 0);
    positive.ok_or_else(|| Condition::BadSpecifier(keyword, value.to_string()))
}

fn choice<T: FromStr>(keyword: Keyword, text: &[u8]) -> Result<T> {
    let word = String::from_utf8_lossy(text).to_ascii_uppercase();
    (word.parse()).map_err(|_| Condition::BadSpecifier(keyword, excerpt(text)))
}

fn file_name(text: &[u8]) -> Result<String> {
    match str::from_utf8(text) {
        Ok(name) if !name.contains(char::is_control) => Ok(name.to_owned()),
        _ => Err(Condition::BadSpecifier(Keyword::File, excerpt(text))),
    }
}

//! `OPEN`, `CLOSE` and the file positioning statements (12.10).

use strum::{Display, EnumString};

use super::{Access, Connection, Direct, Form, Position, Sequential, Units, default_name};
use crate::condition::{Condition, Result};
use crate::folder::File;
use crate::guest::WORD;
use crate::request::{Keyword, Statement};
use crate::specifiers::Specifiers;

/// The values of `STATUS`: four for `OPEN`, and then two for `CLOSE`.
#[derive(Clone, Copy, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "UPPERCASE")]
pub(crate) enum Status {
    Old,
    New,
    Scratch,
    Unknown,
    Keep,
    Delete,
}

impl Status {
    fn refusal(self) -> Condition {
        Condition::BadSpecifier(Keyword::Status, self.to_string())
    }
}

impl Units {
    pub fn open(&mut self, given: &Specifiers) -> Result<()> {
        let (unit, status) = (given.unit()?, given.status.unwrap_or(Status::Unknown));
        let name = match (status, &given.file) {
            (Status::Keep | Status::Delete, _) => return Err(status.refusal()),
            (Status::Scratch, Some(_)) => {
                return Err(Condition::Forbidden("a scratch file cannot have a name"));
            }
            (Status::Scratch, None) => None,
            (_, Some(name)) if name.is_empty() => {
                return Err(Condition::Forbidden("the file's name is blank"));
            }
            (_, name) => Some(name.clone().unwrap_or_else(|| default_name(unit))),
        };
        if let Some(connection) = self.connections.get_mut(&unit)
            && name.is_some()
            && (given.file.is_none() || connection.file.name() == name.as_deref())
        {
            return connection.reopen(given);
        }

        let (position, form) = layout(given)?;
        let suits_console = (position.access(), form) == (Access::Sequential, Form::Formatted);
        if self.is_console(unit) && suits_console && name.is_some() && given.file.is_none() {
            self.console_blanks = given.blank.unwrap_or(self.console_blanks);
            return Ok(());
        }
        self.disconnect(unit, None)?;
        self.check_room(name.as_deref())?;
        let connection = Connection {
            file: self.find_file(name, status)?,
            position,
            form: Some(form),
            blanks: given.blank.unwrap_or_default(),
        };
        self.connections.insert(unit, connection);
        Ok(())
    }

    fn find_file(&mut self, name: Option<String>, status: Status) -> Result<File> {
        let existing = match (&name, status) {
            (None, _) => None,
            (Some(name), Status::New) if self.folder.has(name)? => {
                return Err(Condition::FileExists(name.clone()));
            }
            (Some(name), _) => self.folder.open(name)?,
        };
        match (existing, name) {
            (Some(file), _) => Ok(file),
            (None, Some(name)) if status == Status::Old => Err(Condition::NoSuchFile(name)),
            (None, name) => {
                let mut file = self.folder.create(name.as_deref())?;
                file.touch();
                Ok(file)
            }
        }
    }

    pub fn close(&mut self, given: &Specifiers) -> Result<()> {
        let unit = given.unit()?;
        let is_scratch = self.connections.contains_key(&unit) && self.name(unit).is_none();
        match given.status {
            Some(Status::Keep) if is_scratch => {
                Err(Condition::Forbidden("a scratch file cannot be kept"))
            }
            None | Some(Status::Keep | Status::Delete) => self.disconnect(unit, given.status),
            Some(other) => Err(other.refusal()),
        }
    }

    fn disconnect(&mut self, unit: i64, status: Option<Status>) -> Result<()> {
        match (self.connections.remove(&unit), status) {
            (Some(connection), Some(Status::Delete)) => self.folder.delete(connection.file)?,
            (Some(connection), _) => self.folder.close(connection.file)?,
            (None, _) => {}
        }
        Ok(())
    }

    /// `REWIND`, `BACKSPACE` or `ENDFILE`.
    pub fn position(&mut self, statement: Statement, given: &Specifiers) -> Result<()> {
        let unit = given.unit()?;
        if self.is_console(unit) {
            return match statement {
                Statement::Backspace => Err(Condition::Forbidden("the console cannot go back")),
                _ => Ok(()),
            };
        }
        // A unit with no connection is at its initial point, and is left free for any `OPEN`.
        if statement != Statement::Endfile && !self.connections.contains_key(&unit) {
            return Ok(());
        }
        let (connection, folder) = self.preconnect(unit)?;
        let Position::Sequential(position) = &mut connection.position else {
            return Err(connection.position.mismatch());
        };
        match statement {
            Statement::Backspace => position.backspace(&connection.file, connection.form)?,
            Statement::Endfile => position.write_end(folder, &mut connection.file)?,
            _ => *position = Sequential::default(),
        }
        Ok(())
    }
}

impl Connection {
    /// An `OPEN` of the file that is connected may change only `BLANK` (12.10.1.1).
    fn reopen(&mut self, given: &Specifiers) -> Result<()> {
        fn differ<T: PartialEq>(asked: Option<T>, held: Option<T>) -> bool {
            asked.zip(held).is_some_and(|(asked, held)| asked != held)
        }
        let length = self.position.direct().map(|direct| direct.length);
        let changes = [
            (
                Keyword::Access,
                differ(given.access, Some(self.position.access())),
            ),
            (Keyword::Form, differ(given.form, self.form)),
            (Keyword::Recl, differ(given.recl, length)),
        ];
        if let Some((keyword, _)) = changes.into_iter().find(|&(_, differs)| differs) {
            return Err(Condition::Unchangeable(keyword));
        }
        if let (Some(Status::New), Some(name)) = (given.status, self.file.name()) {
            return Err(Condition::FileExists(name.to_owned()));
        }
        self.form = self.form.or(given.form);
        self.blanks = given.blank.unwrap_or(self.blanks);
        Ok(())
    }
}

/// The initial point and the form of the file that an `OPEN` describes.
fn layout(given: &Specifiers) -> Result<(Position, Form)> {
    if given.access != Some(Access::Direct) {
        let form = given.form.unwrap_or(Form::Formatted);
        return Ok((Position::Sequential(Sequential::default()), form));
    }
    let form = given.form.unwrap_or(Form::Unformatted);
    let length = given.recl.ok_or(Condition::Missing(Keyword::Recl))?;
    // The unit of an unformatted record's length is the processor's choice, and portable programs
    // count on words of four bytes at most. Where no name ties the file to a layout, they get room.
    let counts_words = form == Form::Unformatted && given.file.is_none();
    let direct = Direct::new(length, if counts_words { WORD } else { 1 })?;
    Ok((Position::Direct(direct), form))
}

//! Units, and their connections to files (12.3).

mod auxiliary;
mod direct;
mod inquire;
mod sequential;

use std::collections::BTreeMap;
use std::sync::Arc;

use strum::{Display, EnumString};

use crate::condition::{Condition, Result, within};
use crate::folder::{File, Folder, Layout, first_failure};
use crate::{Store, StoreError, UnkeptFile, limits};
pub(crate) use auxiliary::Status;
use direct::Direct;
pub(crate) use sequential::BYTE_ORDER_MARK;
use sequential::Sequential;

/// The units that are the console while they have no file.
const CONSOLE: [i64; 3] = [0, 5, 6];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "UPPERCASE")]
pub(crate) enum Access {
    Sequential,
    Direct,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "UPPERCASE")]
pub(crate) enum Form {
    Formatted,
    Unformatted,
}

/// What a blank within a numeric field means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "UPPERCASE")]
pub(crate) enum Blanks {
    #[default]
    Null,
    Zero,
}

/// The record of a file that a statement comes to next.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub unit: i64,
    pub form: Form,
    /// Its number, for direct access.
    pub record: Option<usize>,
}

struct Connection {
    file: File,
    position: Position,
    /// If no `OPEN` has said, the first transfer decides.
    form: Option<Form>,
    blanks: Blanks,
}

enum Position {
    Sequential(Sequential),
    Direct(Direct),
}

impl Position {
    fn access(&self) -> Access {
        match self {
            Self::Sequential(_) => Access::Sequential,
            Self::Direct(_) => Access::Direct,
        }
    }

    fn direct(&self) -> Option<&Direct> {
        match self {
            Self::Sequential(_) => None,
            Self::Direct(direct) => Some(direct),
        }
    }

    /// Why a statement of the other access method cannot be done.
    fn mismatch(&self) -> Condition {
        Condition::Forbidden(match self {
            Self::Sequential(_) => "REC needs a unit that is open for direct access",
            Self::Direct(_) => "it is connected for direct access",
        })
    }
}

/// Every unit.
pub(crate) struct Units {
    connections: BTreeMap<i64, Connection>,
    folder: Folder,
    pub console_blanks: Blanks,
}

impl Units {
    pub fn new(store: Option<Arc<dyn Store>>) -> Self {
        Self {
            connections: BTreeMap::new(),
            folder: Folder::new(store),
            console_blanks: Blanks::Null,
        }
    }

    pub fn is_console(&self, unit: i64) -> bool {
        CONSOLE.contains(&unit) && !self.connections.contains_key(&unit)
    }

    pub fn name(&self, unit: i64) -> Option<&str> {
        self.connections.get(&unit)?.file.name()
    }

    /// Readies a unit for a transfer. Gives the meaning of blanks, and the size of records if they
    /// all have one.
    pub fn prepare(&mut self, place: Place) -> Result<(Blanks, Option<usize>)> {
        let (connection, _) = self.reach(place)?;
        let size = connection.position.direct().map(Direct::size);
        Ok((connection.blanks, size))
    }

    pub fn read(&mut self, place: Place) -> Result<&[u8]> {
        let (Connection { file, position, .. }, _) = self.reach(place)?;
        match (position, place.record) {
            (Position::Sequential(position), None) => position.read(file, place.form),
            (Position::Direct(position), Some(number)) => position.read(file, number),
            (position, _) => Err(position.mismatch()),
        }
    }

    /// Writes a record. If it is a line of text that is not ended, the next one continues it.
    pub fn write(&mut self, place: Place, record: &[u8], ends_line: bool) -> Result<()> {
        let (Connection { file, position, .. }, folder) = self.reach(place)?;
        file.layout = match (place.form, position.direct()) {
            (Form::Unformatted, _) => Layout::Unformatted,
            (Form::Formatted, Some(direct)) => Layout::Fixed(direct.size()),
            (Form::Formatted, None) => Layout::Lines,
        };
        match (position, place.record, place.form) {
            (Position::Sequential(position), None, Form::Formatted) => {
                position.write_line(folder, file, record, ends_line)
            }
            (Position::Sequential(position), None, Form::Unformatted) => {
                position.write_marked(folder, file, record)
            }
            (Position::Direct(position), Some(number), form) => {
                position.write(folder, file, number, record, form)
            }
            (position, ..) => Err(position.mismatch()),
        }
    }

    /// Writes the open files that have changed to the store.
    pub fn save_open(&mut self) -> Result<(), StoreError> {
        let connections = self.connections.values_mut();
        first_failure(connections.map(|connection| self.folder.save(&mut connection.file)))
    }

    /// Also tries again those that could not be written when they were closed.
    pub fn save_all(&mut self) -> Result<(), StoreError> {
        self.folder.save_closed().and(self.save_open())
    }

    pub fn close_all(&mut self) {
        for connection in std::mem::take(&mut self.connections).into_values() {
            // The folder keeps what the store refuses, for `save_all` to report.
            _ = self.folder.close(connection.file);
        }
        self.console_blanks = Blanks::Null;
    }

    pub fn unkept(&self) -> impl Iterator<Item = UnkeptFile> {
        let open = self.connections.values().map(|connection| &connection.file);
        open.chain(self.folder.closed()).filter_map(File::unkept)
    }

    /// The connection for a transfer. It is checked for each record, since another statement may
    /// have changed it meanwhile.
    fn reach(&mut self, place: Place) -> Result<(&mut Connection, &mut Folder)> {
        let (connection, folder) = self.preconnect(place.unit)?;
        if connection.position.direct().is_some() != place.record.is_some() {
            return Err(connection.position.mismatch());
        }
        match *connection.form.get_or_insert(place.form) {
            form if form == place.form => Ok((connection, folder)),
            form => Err(Condition::OtherForm(form)),
        }
    }

    /// A unit's connection, which is to its [`default_name`] if it had none.
    fn preconnect(&mut self, unit: i64) -> Result<(&mut Connection, &mut Folder)> {
        if !self.connections.contains_key(&unit) {
            let name = default_name(unit);
            self.check_room(Some(&name))?;
            let file = match self.folder.open(&name)? {
                Some(file) => file,
                None => self.folder.create(Some(&name))?,
            };
            let connection = Connection {
                file,
                position: Position::Sequential(Sequential::default()),
                form: None,
                blanks: Blanks::Null,
            };
            self.connections.insert(unit, connection);
        }
        let connection = self.connections.get_mut(&unit).expect("it is connected");
        Ok((connection, &mut self.folder))
    }

    /// Checks that one more unit can be connected, to the file of this name.
    fn check_room(&self, name: Option<&str>) -> Result<()> {
        match name.and_then(|name| Some((name, self.unit_of(name)?))) {
            Some((name, unit)) => Err(Condition::FileInUse(name.to_owned(), unit)),
            None => within(self.connections.len() + 1, limits::UNITS, "open units"),
        }
    }

    fn unit_of(&self, name: &str) -> Option<i64> {
        let mut connections = self.connections.iter();
        let (&unit, _) =
            connections.find(|(_, connection)| connection.file.name() == Some(name))?;
        Some(unit)
    }
}

/// The file of a unit for which the program names none.
fn default_name(unit: i64) -> String {
    format!("fort.{unit}")
}

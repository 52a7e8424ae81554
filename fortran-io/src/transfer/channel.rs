//! Where a statement's records come from, or go.

use super::record::Record;
use super::{Direction, Host};
use crate::condition::{Condition, Interruption, Result};
use crate::guest::Array;
use crate::request::Keyword;
use crate::specifiers::Specifiers;
use crate::unit::{Blanks, Form, Place, Units};

pub(super) struct Channel {
    pub direction: Direction,
    pub record: Record,
    route: Route,
    /// The size to which output is filled, if records all have one.
    size: Option<usize>,
}

enum Route {
    Console,
    Internal { records: Array, next: usize },
    File(Place),
}

impl Channel {
    /// Also gives what blanks mean until the format says otherwise.
    pub fn open(
        direction: Direction,
        form: Form,
        given: &Specifiers,
        longest: usize,
        units: &mut Units,
    ) -> Result<(Self, Blanks)> {
        let (route, (blanks, size)) = match (given.internal, given.unit) {
            (Some(_), Some(_)) => return Err(Condition::Misplaced(Keyword::Unit)),
            (None, Some(unit)) if !units.is_console(unit) => {
                let place = Place {
                    unit: given.unit()?,
                    form,
                    record: given.rec,
                };
                (Route::File(place), units.prepare(place)?)
            }
            _ if form == Form::Unformatted => return Err(Condition::OtherForm(Form::Formatted)),
            _ if given.rec.is_some() => return Err(Condition::Misplaced(Keyword::Rec)),
            (Some(records), None) => {
                let route = Route::Internal { records, next: 0 };
                (route, (Blanks::Null, Some(records.size)))
            }
            (None, _) => (Route::Console, (units.console_blanks, None)),
        };
        let channel = Self {
            direction,
            record: Record::new(size.unwrap_or(longest).min(longest)),
            route,
            size,
        };
        Ok((channel, blanks))
    }

    /// Goes on to the next record. If that has to wait, nothing has changed.
    pub fn advance(&mut self, host: &mut Host) -> Result<(), Interruption> {
        match self.direction {
            Direction::Input => self.fetch(host),
            Direction::Output => Ok(self.emit(host, true)?),
        }
    }

    fn fetch(&mut self, host: &mut Host) -> Result<(), Interruption> {
        match self.route {
            Route::Console => {
                let line = host.keyboard.read_line(host.terminal)?;
                self.record.load(line.into_iter())?;
            }
            Route::Internal { records, next } => {
                let text = records.get(next).ok_or(Condition::EndOfFile)?.span;
                self.record.load(text.bytes(host.memory))?;
            }
            Route::File(place) => self.record.load(host.units.read(place)?.iter().copied())?,
        }
        self.route.pass_record();
        // An empty record is not free, or a search through them could go on unchecked.
        Ok(host.meter.charge(self.record.bytes().len().max(1))?)
    }

    /// Writes the record, and starts an empty one.
    pub fn emit(&mut self, host: &mut Host, ends_line: bool) -> Result<()> {
        let bytes = self.record.bytes();
        let size = self.size.unwrap_or(bytes.len());
        match self.route {
            Route::Console => host.print(bytes, ends_line)?,
            Route::Internal { records, next } => {
                host.meter.charge(size)?;
                let record = records.get(next).ok_or(Condition::NoSuchRecord(next + 1))?;
                record.span.assign(host.memory, bytes);
            }
            Route::File(place) => {
                host.meter.charge(size)?;
                host.units.write(place, bytes, ends_line)?;
            }
        }
        self.route.pass_record();
        self.record.clear();
        Ok(())
    }
}

impl Route {
    fn pass_record(&mut self) {
        match self {
            Self::Internal { next, .. } => *next += 1,
            Self::File(place) => place.record = place.record.map(|number| number + 1),
            Self::Console => {}
        }
    }
}

//! A statement, from its `Begin` to its `Finish`.

use sim_cray::Memory;

use crate::condition::{BadRequest, Condition, Interruption, Result, within};
use crate::format::Formats;
use crate::guest::Array;
use crate::limits;
use crate::request::{HANDLES_END, HANDLES_ERROR, Item, Keyword, Statement};
use crate::specifiers::Specifiers;
use crate::transfer::{Direction, Host, Transfer};
use crate::unit::Units;

/// A statement that is being executed.
pub(crate) struct Execution {
    statement: Statement,
    handles: i64,
    is_inner: bool,
    specifiers: Specifiers,
    /// Present once the specifiers of a `READ` or `WRITE` are complete.
    transfer: Option<Transfer>,
    /// The first condition that it has met, after which it does nothing.
    condition: Option<Condition>,
}

impl Execution {
    /// A statement that is within so many `others`.
    pub fn begin(statement: Statement, handles: i64, others: usize) -> Result<Self> {
        let check = |depth| {
            within(
                depth,
                limits::STATEMENT_DEPTH,
                "statements within statements",
            )
        };
        // One that is too deep needs a place until it can report that, but those run out too.
        check(others / 2)?;
        Ok(Self {
            statement,
            handles,
            is_inner: others > 0,
            specifiers: Specifiers::default(),
            transfer: None,
            condition: check(others + 1).err(),
        })
    }

    pub fn specify(
        &mut self,
        keyword: Keyword,
        operands: [i64; 3],
        memory: &Memory,
        formats: &mut Formats,
    ) -> Result<i64, Interruption> {
        if self.transfer.is_some() {
            return Err(BadRequest::OutOfOrder.into());
        }
        // Even a statement that has failed takes its specifiers, so that its message has the unit.
        let outcome = (self.specifiers).add(self.statement, keyword, operands, memory, formats);
        self.note(outcome)
    }

    pub fn transfer(
        &mut self,
        item: Item,
        operands: [i64; 3],
        host: &mut Host,
    ) -> Result<i64, Interruption> {
        self.attempt(|this| {
            let array = Array::new(host.memory, item, operands)?;
            this.begun_transfer(host)?.transfer(array, host)
        })
    }

    pub fn finish(&mut self, host: &mut Host) -> Result<i64, Interruption> {
        self.attempt(|this| {
            let (statement, given) = (this.statement, &this.specifiers);
            match statement {
                Statement::Read | Statement::Write => this.begun_transfer(host)?.finish(host)?,
                Statement::Open => host.units.open(given)?,
                Statement::Close => host.units.close(given)?,
                Statement::Inquire => host.units.inquire(given, host.memory)?,
                Statement::Rewind | Statement::Backspace | Statement::Endfile => {
                    host.units.position(statement, given)?;
                }
            }
            Ok(())
        })
    }

    /// The message for a condition that the program does not handle.
    pub fn complaint(&self, units: &Units) -> Option<String> {
        let condition = self.condition.as_ref()?;
        let handler = match condition {
            Condition::EndOfFile => HANDLES_END,
            _ => HANDLES_ERROR,
        };
        (self.handles & handler == 0).then(|| format!("{}: {condition}", self.subject(units)))
    }

    fn subject(&self, units: &Units) -> String {
        let (statement, given) = (self.statement, &self.specifiers);
        let preposition = match statement {
            Statement::Read => "from",
            Statement::Write => "to",
            Statement::Inquire => "about",
            _ => "of",
        };
        let object = match given.unit {
            _ if given.internal.is_some() => "an internal file".to_owned(),
            Some(unit) => match units.name(unit) {
                Some(name) => format!("unit {unit} (`{name}`)"),
                None => format!("unit {unit}"),
            },
            None if self.direction().is_some() => "the console".to_owned(),
            None => return statement.to_string(),
        };
        format!("{statement} {preposition} {object}")
    }

    fn direction(&self) -> Option<Direction> {
        match self.statement {
            Statement::Read => Some(Direction::Input),
            Statement::Write => Some(Direction::Output),
            _ => None,
        }
    }

    fn begun_transfer(&mut self, host: &mut Host) -> Result<&mut Transfer, Interruption> {
        let direction = self.direction().ok_or(BadRequest::OutOfOrder)?;
        let longest = match self.is_inner {
            true => limits::INNER_RECORD,
            false => limits::RECORD,
        };
        Ok(match &mut self.transfer {
            Some(transfer) => transfer,
            none => none.insert(Transfer::begin(direction, &self.specifiers, longest, host)?),
        })
    }

    /// Does `work` unless the statement has failed, and gives the status.
    fn attempt(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<(), Interruption>,
    ) -> Result<i64, Interruption> {
        let outcome = match self.condition {
            Some(_) => Ok(()),
            None => work(self),
        };
        self.note(outcome)
    }

    fn note(&mut self, outcome: Result<(), Interruption>) -> Result<i64, Interruption> {
        match outcome {
            Err(Interruption::Condition(condition)) => _ = self.condition.get_or_insert(condition),
            other => other?,
        }
        Ok(self.condition.as_ref().map_or(0, Condition::status))
    }
}

//! Typing a request, and reading the lines of its answer.

use std::time::Duration;

use sim_core::{Observer, Stop, Unobserved};

use super::{Session, excerpt};
use crate::Error;

/// No reply comes near these, so a guest that passes one has run wild.
const MAX_LINE_BYTES: usize = 4096;
pub(super) const MAX_REPLY_LINES: usize = 10_000;

/// What came of letting an engine run.
pub(super) enum Heard {
    Line(String),
    /// The deadline came first.
    Nothing,
    /// It waits for a key.
    Waiting,
}

impl Session {
    pub(super) fn request(&mut self, request: &str) -> Result<Vec<String>, Error> {
        self.exchange(request, self.timeout())
    }

    pub(super) fn exchange(
        &mut self,
        request: &str,
        limit: Duration,
    ) -> Result<Vec<String>, Error> {
        self.require_no_search()?;
        self.require_protocol()?;
        self.begin_request(request);
        self.backend.type_bytes(b"\r");
        self.read_reply(limit)
    }

    /// Types a request, but for the key that ends it.
    pub(super) fn begin_request(&mut self, request: &str) {
        request.clone_into(&mut self.request);
        self.last_line.clear();
        self.backend.type_bytes(request.as_bytes());
    }

    /// The lines before `OK`.
    pub(super) fn read_reply(&mut self, limit: Duration) -> Result<Vec<String>, Error> {
        let deadline = self.elapsed().saturating_add(limit);
        let mut lines = Vec::new();
        loop {
            let line = self.read_line(deadline, &mut Unobserved)?;
            let line = line.ok_or_else(|| self.overdue(limit))?;
            if line == "OK" {
                return Ok(lines);
            }
            if let Some(reason) = line.strip_prefix("ERR ") {
                let (request, reason) = (self.request.clone(), excerpt(reason));
                return Err(Error::Refused { request, reason });
            }
            if lines.len() == MAX_REPLY_LINES {
                return Err(self.garbled(&line));
            }
            lines.push(line);
        }
    }

    /// The next line printed, unless the deadline comes first.
    pub(super) fn read_line(
        &mut self,
        deadline: Duration,
        observer: &mut dyn Observer,
    ) -> Result<Option<String>, Error> {
        match self.listen(deadline, observer)? {
            Heard::Line(line) => Ok(Some(line)),
            Heard::Nothing => Ok(None),
            Heard::Waiting => Err(self.unfinished()),
        }
    }

    pub(super) fn listen(
        &mut self,
        deadline: Duration,
        observer: &mut dyn Observer,
    ) -> Result<Heard, Error> {
        while !self.line.contains('\n') {
            let printed = match self.resume(deadline, observer)? {
                Stop::Output => self.backend.take_output(),
                Stop::Limit => return Ok(Heard::Nothing),
                _ => return Ok(Heard::Waiting),
            };
            if self.line.is_empty() {
                self.usage_at_line = self.usage();
            }
            self.line.extend(printed.into_iter().map(char::from));
            if self.line.find('\n').unwrap_or(self.line.len()) > MAX_LINE_BYTES {
                return Err(self.garbled(&self.line));
            }
        }
        // The front end prints a whole record at once, and that may be several lines.
        let end = self.line.find('\n').map_or(0, |at| at + 1);
        self.last_line = self.line.drain(..end).collect();
        Ok(Heard::Line(self.last_line.trim().to_owned()))
    }

    fn resume(&mut self, deadline: Duration, observer: &mut dyn Observer) -> Result<Stop, Error> {
        let stop = self.expose(deadline).transpose();
        let stop = stop.unwrap_or_else(|| match &mut self.counts {
            Some(counts) => self.backend.resume(deadline, counts),
            None => self.backend.resume(deadline, observer),
        });
        stop.map_err(|error| self.in_context(error))
    }

    /// Runs until the engine waits for a key, which only a simulator can tell.
    pub(super) fn run_until_idle(&mut self) -> Result<(), Error> {
        if self.backend.simulator().is_none() {
            return Ok(());
        }
        let deadline = self.elapsed() + self.timeout();
        match self.resume(deadline, &mut Unobserved)? {
            Stop::AwaitingInput => Ok(()),
            Stop::Limit => Err(self.overdue(self.timeout())),
            _ => {
                // The rest of the line says more than its first character.
                let start =
                    String::from_iter(self.backend.take_output().into_iter().map(char::from));
                let rest = self.read_line(deadline, &mut Unobserved).ok().flatten();
                Err(self.garbled(&(start + &rest.unwrap_or_else(|| self.line.clone()))))
            }
        }
    }
}

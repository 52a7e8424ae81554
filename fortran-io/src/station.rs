//! The front end: it takes each CPU's requests, and answers them.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sim_cray::{Call, FrontEnd, Reply};

use crate::condition::{BadRequest, Interruption, Result};
use crate::cost::Meter;
use crate::format::Formats;
use crate::guest::{Span, WORD};
use crate::keyboard::Keyboard;
use crate::request::{ANSWER, Operation, WORDS};
use crate::specifiers::trimmed;
use crate::statement::Execution;
use crate::transfer::Host;
use crate::unit::Units;
use crate::{Store, StoreError, UnkeptFile};

/// A front end for Fortran programs. Its clones are handles on the one station, so the host can
/// give one to a machine and keep another.
#[derive(Clone)]
pub struct Station(Arc<Mutex<Service>>);

impl Station {
    /// A station whose files are in `store`, or without one last as long as it does.
    pub fn new(store: Option<Arc<dyn Store>>) -> Self {
        Self(Arc::new(Mutex::new(Service {
            units: Units::new(store),
            keyboard: Keyboard::default(),
            formats: Formats::default(),
            callers: BTreeMap::new(),
            stop_text: None,
        })))
    }

    /// Writes every changed file to the store. The program can go on afterwards.
    ///
    /// # Errors
    /// The first refusal, once all have been tried. [`Self::unkept`] then lists those refused.
    pub fn flush(&self) -> Result<(), StoreError> {
        self.service().units.save_all()
    }

    /// The named files that the program has made or changed, and that no store has, by name.
    pub fn unkept(&self) -> Vec<UnkeptFile> {
        let mut files: Vec<_> = self.service().units.unkept().collect();
        files.sort_by(|a, b| a.name.cmp(&b.name));
        files
    }

    /// The text of the `STOP` that ended the program, if one has. It may be empty.
    pub fn stop_text(&self) -> Option<String> {
        self.service().stop_text.clone()
    }

    /// The files are worth saving even after a store has panicked.
    fn service(&self) -> MutexGuard<'_, Service> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Station {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Station").finish_non_exhaustive()
    }
}

impl FrontEnd for Station {
    fn serve(&mut self, call: Call<'_>) -> Reply {
        let mut service = self.service();
        match service.serve(call) {
            Ok(reply) => reply,
            Err(Interruption::NeedsKeys) => service.after_saving(Reply::NeedsKeys),
            Err(mistake) => Reply::Fault(mistake.to_string()),
        }
    }

    fn begin_job(&mut self) {
        let mut service = self.service();
        service.units.close_all();
        service.keyboard = Keyboard::default();
        service.callers.clear();
        service.stop_text = None;
    }
}

struct Service {
    units: Units,
    keyboard: Keyboard,
    formats: Formats,
    callers: BTreeMap<usize, Caller>,
    stop_text: Option<String>,
}

/// What one CPU is in the middle of.
#[derive(Default)]
struct Caller {
    /// The innermost is last.
    statements: Vec<Execution>,
    meter: Meter,
}

impl Service {
    fn serve(&mut self, call: Call<'_>) -> Result<Reply, Interruption> {
        let request = Span::words(call.memory, call.request.get().into(), WORDS.into())?;
        let [code, operands @ ..] =
            [0, 1, 2, 3].map(|index| request.part(index, WORD).word(call.memory).cast_signed());
        let operation = Operation::from_code(code).ok_or(BadRequest::UnknownCode(code))?;
        let Caller { statements, meter } = self.callers.entry(call.cpu).or_default();
        let mut host = Host {
            memory: call.memory,
            terminal: call.terminal,
            keyboard: &mut self.keyboard,
            units: &mut self.units,
            meter,
        };
        let innermost = statements.last_mut().ok_or(BadRequest::OutOfOrder);
        let answer = match operation {
            Operation::Begin(statement) => {
                statements.push(Execution::begin(statement, operands[0], statements.len())?);
                0
            }
            Operation::Specify(keyword) => {
                innermost?.specify(keyword, operands, host.memory, &mut self.formats)?
            }
            Operation::Transfer(item) => innermost?.transfer(item, operands, &mut host)?,
            Operation::Finish => {
                let status = innermost?.finish(&mut host)?;
                if let Some(complaint) = statements.pop().and_then(|it| it.complaint(host.units)) {
                    return Ok(Reply::Fault(complaint));
                }
                status
            }
            Operation::Stop => {
                self.stop_text = Some(text_of(operands, &host)?);
                return Ok(self.after_saving(Reply::EndOfJob));
            }
            Operation::Pause => {
                let line = format!("PAUSE {}", text_of(operands, &host)?);
                host.print(line.trim_end().as_bytes(), true)?;
                0
            }
            Operation::ClockPeriod => call.clock_period.as_picos().cast_signed(),
        };
        (request.part(ANSWER as usize, WORD)).set_word(host.memory, answer.cast_unsigned());
        Ok(Reply::Done(host.meter.settle()))
    }

    /// The run may never be resumed after such a reply, so the files go to the store first.
    fn after_saving(&mut self, reply: Reply) -> Reply {
        match self.units.save_open() {
            Ok(()) => reply,
            Err(refusal) => Reply::Fault(refusal.to_string()),
        }
    }
}

fn text_of([address, length, _]: [i64; 3], host: &Host) -> Result<String, Interruption> {
    let text = trimmed(Span::text(host.memory, address, length)?, host.memory)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

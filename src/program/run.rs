//! Running a program with a console.

use std::io::{self, ErrorKind, Write};
use std::time::Duration;

use super::assembly::line_at;
use super::cray::Cray;
use super::keyboard::Lack;
use super::load::mismatch;
use super::nova::Novas;
use super::{Code, Format, Keyboard, Program, ProgramError, Result, Setup};
use crate::inspect::Hardware;
use crate::rom::SymbolKind;
use crate::{Machine, Usage};

const RUBOUT: u8 = 0o177;

/// What came of a run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Run {
    /// Why it stopped.
    pub ending: Ending,
    /// What `main` returned, if the program is guest Rust and it did.
    pub result: Option<i64>,
    /// The time and the instructions of all CPUs. A check simulates neither.
    pub usage: Option<Usage>,
    /// The first CPU's registers at the end.
    pub registers: Vec<Register>,
    /// The tape that the first Nova punched.
    pub punched: Vec<u8>,
}

/// Why a run stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// A Nova executed `HALT`.
    Halted {
        /// Where, except in a check.
        at: Option<sim_nova::Address>,
    },
    /// Every CPU of an X-MP executed `EX`.
    Exited,
    /// The guest waits for a key, and the input is at its end.
    EndOfInput,
    /// The guest waits for a key, and the keyboard's patience has run out.
    Silence,
    /// Nobody is reading the console any more.
    OutputClosed,
    /// The limit was reached.
    Limit,
    /// The guest trapped or broke its machine's rules, as described.
    Fault(String),
}

impl From<Lack> for Ending {
    fn from(lack: Lack) -> Self {
        match lack {
            Lack::End => Self::EndOfInput,
            Lack::Silence => Self::Silence,
        }
    }
}

/// One register of a CPU.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Register {
    /// Such as `AC0` or `S7`.
    pub name: String,
    /// Its width.
    pub bits: usize,
    /// Its contents.
    pub value: u64,
}

impl Register {
    pub(super) fn new(name: impl Into<String>, bits: usize, value: impl Into<u64>) -> Self {
        Self {
            name: name.into(),
            bits,
            value: value.into(),
        }
    }
}

/// Why a guest gave control back.
pub(super) enum Pause {
    Deadline,
    WantsKey,
    Ended(Ending),
}

/// A machine with a program in it.
pub(super) trait Guest {
    /// The simulated time between looks at the console: some milliseconds of the host's.
    const SLICE: Duration;

    /// Runs until `deadline` at the latest. With `keys_to_come` it may pause for a key when it
    /// merely seems to be waiting.
    fn run(&mut self, deadline: Duration, keys_to_come: bool) -> Pause;
    fn type_keys(&mut self, keys: &[u8]);
    fn take_output(&mut self) -> Vec<u8>;
    fn now(&self) -> Duration;
    fn finish(self, ending: Ending) -> Run;
}

impl Program {
    /// Runs the program, and writes what it prints to `paper` as it goes.
    pub fn run(&self, setup: &Setup, keys: &mut Keyboard, paper: &mut impl Write) -> Result<Run> {
        if self.rust.as_ref().is_some_and(|rust| rust.looks_for_keys) {
            keys.type_ahead();
        }
        match (&self.code, &setup.machine) {
            (Code::Tape(_) | Code::SelfLoading(_), Machine::Nova(model)) => {
                attend(Novas::new(self, model, setup)?, setup.limit, keys, paper)
            }
            (Code::Image(image), Machine::Cray(model)) => attend(
                Cray::new(self, image, model, setup)?,
                setup.limit,
                keys,
                paper,
            ),
            (_, machine) => Err(mismatch(&self.name, self.family(), machine.name())),
        }
    }

    /// The machine as a run would start it.
    pub(crate) fn hardware(&self, setup: &Setup) -> Result<Hardware> {
        match (&self.code, &setup.machine) {
            (Code::Tape(_) | Code::SelfLoading(_), Machine::Nova(model)) => {
                Ok(Novas::new(self, model, setup)?.into_hardware())
            }
            (Code::Image(image), Machine::Cray(model)) => {
                Ok(Cray::new(self, image, model, setup)?.into_hardware())
            }
            (_, machine) => Err(mismatch(&self.name, self.family(), machine.name())),
        }
    }

    /// The cause of the compiler's trap at `address`, if there is one.
    pub(super) fn trap_at(&self, address: u32) -> Option<Ending> {
        let trap = self.traps.iter().find(|trap| trap.address == address)?;
        Some(match &trap.place {
            Some((file, line)) => {
                let path = self.rust.as_ref().map_or(file, |_| &self.name);
                Ending::Fault(format!("{path}:{line}: guest fault: {}", trap.cause))
            }
            None => self.fault(&trap.cause, None),
        })
    }

    /// The line of the program's own file that an instruction was compiled from.
    fn source_line(&self, address: u32) -> Option<usize> {
        let line = self.line_table()?.at(address)?.source.as_ref()?;
        self.name.ends_with(&line.file).then_some(line.number)
    }

    pub(super) fn fault(&self, cause: &str, address: Option<u32>) -> Ending {
        let routine = address.and_then(|at| self.symbols()?.find(SymbolKind::Routine, at));
        let place = routine.map(|routine| format!(", in {}", routine.name));
        let (name, place) = (&self.name, place.unwrap_or_default());
        let line = match (self.format, self.assembly(), address) {
            (Format::Assembly(family), Some(source), Some(at)) => line_at(family, source, at),
            _ => address.and_then(|at| self.source_line(at)),
        };
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        Ending::Fault(format!("{name}{line}: guest fault: {cause}{place}"))
    }
}

/// Sits at the console until the run ends.
fn attend<G: Guest>(
    mut guest: G,
    limit: Duration,
    keyboard: &mut Keyboard,
    paper: &mut impl Write,
) -> Result<Run> {
    let mut keys_to_come = true;
    let ending = loop {
        guest.type_keys(&keyboard.urgent()?);
        let deadline = limit.min(guest.now() + G::SLICE);
        let pause = guest.run(deadline, keys_to_come);
        let is_read = print(guest.take_output(), paper)?;
        match pause {
            Pause::Ended(ending) => break ending,
            _ if !is_read => break Ending::OutputClosed,
            Pause::Deadline if deadline == limit => break Ending::Limit,
            Pause::Deadline => {}
            Pause::WantsKey => match keyboard.next(!keys_to_come)? {
                Ok(key) => {
                    guest.type_keys(&[key]);
                    keys_to_come = true;
                }
                // It may only be timing something, so it is left to itself until that is clear.
                Err(_) if keys_to_come => keys_to_come = false,
                Err(lack) => break lack.into(),
            },
        }
    };
    Ok(guest.finish(ending))
}

/// Prints as a teletype does, and says whether anyone is still reading.
pub(super) fn print(mut characters: Vec<u8>, paper: &mut impl Write) -> Result<bool> {
    characters.retain_mut(|character| {
        *character &= 0o177;
        !matches!(*character, 0 | RUBOUT)
    });
    if characters.is_empty() {
        return Ok(true);
    }
    let written: io::Result<()> = paper.write_all(&characters).and_then(|()| paper.flush());
    match written {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(ProgramError::Output(error)),
    }
}

//! Looking inside a running engine or program: timelines, a debugger, backtraces and profiles.
//!
//! The first two work on a [`Subject`], and neither changes what it computes or how long that takes.
//!
//! ```
//! use ironmate_workbench::inspect::{Subject, Trace, Window};
//! use ironmate_workbench::program::{Loader, Setup};
//!
//! let source = "START V1 ,A0,1\n V2 V1+V1\n EX";
//! let program = Loader::default().load("double.cal", source.as_bytes())?;
//! let mut subject = Subject::program(&program, &Setup::new(program.family().default_machine()))?;
//! let trace = Trace::record(&mut subject, &Window::default())?;
//! assert!(trace.rows()[1].chain_start.is_some());
//! println!("{}", trace.text(None));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// One view of either machine, and of the program in it.
mod calls;
mod listing;
mod source;
mod symbols;

// The tools.
mod debug;
mod panel;
mod postmortem;
mod profile;
mod trace;

use std::time::Duration;

use ironmate_compiler::LineTable;
use sim_core::{Fault, Inspect, Stop};
use sim_cray::InstructionSet;

use crate::Family;
use crate::isa::Isa;
pub use crate::isa::own_address;
use crate::program::{Program, ProgramError, Setup, Station, SymbolMap, UnkeptFile};
pub use debug::{Debugger, Script};
pub use panel::{Lamps, Load, Panel};
pub use postmortem::NoBacktrace;
pub use profile::{Cost, ProgramProfile};
use symbols::Symbols;
pub use trace::{
    BankWait, Block, Form, Paint, Phase, Reference, Row, Span, Tally, Timelines, Trace, Wait,
    Window,
};

/// Why a trace or a command of the debugger failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InspectError {
    /// What was asked for makes no sense.
    #[error("{0}")]
    Usage(String),
    /// A variable of the chosen function is not in scope there.
    #[error("`{0}` is not in scope here")]
    OutOfScope(String),
    /// What was waited for did not happen.
    #[error("{0}")]
    Missed(String),
    /// The guest faulted, or ran for the whole limit.
    #[error("{0}")]
    Guest(String),
}

type Result<T> = std::result::Result<T, InspectError>;

fn usage<T>(cause: impl Into<String>) -> Result<T> {
    Err(InspectError::Usage(cause.into()))
}

/// A simulated machine with a program in it, and all that is known of that program.
pub struct Subject {
    machine: Box<dyn Inspect>,
    symbols: Symbols,
    title: String,
    limit: Duration,
    returns_value: bool,
    /// A program's front end, which has its files.
    station: Option<Station>,
}

impl Subject {
    /// A program, about to execute its first instruction.
    pub fn program(program: &Program, setup: &Setup) -> std::result::Result<Self, ProgramError> {
        let symbols = Symbols::of(program, &setup.machine);
        let title = format!("{} on {}", program.name(), setup.machine.label(setup.cpus));
        let station = Station::new(setup.files.clone());
        Ok(Self {
            returns_value: program.returns_value(),
            station: Some(station.clone()),
            ..Self::new(program.power_on(setup, station)?, symbols, title)
        })
    }

    /// A machine that is already running compiled code, in `set` if it is a Cray. Source lines and
    /// inner labels come from `lines`, which must be that of the same image as `map`.
    pub fn compiled(
        machine: Box<dyn Inspect>,
        family: Family,
        set: InstructionSet,
        map: SymbolMap,
        lines: LineTable,
        title: String,
    ) -> Self {
        Self::new(
            machine,
            Symbols::new(Isa { family, set }, Some(map), lines),
            title,
        )
    }

    fn new(mut machine: Box<dyn Inspect>, symbols: Symbols, title: String) -> Self {
        machine.stop_on_output(false);
        Self {
            machine,
            limit: match symbols.isa.family {
                Family::Nova => Duration::from_mins(5),
                Family::Cray => Duration::from_secs(1),
            },
            symbols,
            title,
            returns_value: false,
            station: None,
        }
    }

    /// Bounds each run that looks for something, in simulated time. Unless set, this is five
    /// minutes on a Nova and one second on a Cray.
    pub fn set_limit(&mut self, limit: Duration) {
        self.limit = limit;
    }

    /// Adds what tells this run from others to the title of its timelines.
    pub fn qualify(&mut self, note: &str) {
        self.title += &format!(", {note}");
    }

    /// Queues a line, and a carriage return, at the guest's keyboard.
    pub fn type_line(&mut self, line: &str) {
        self.machine.type_bytes(format!("{line}\r").as_bytes());
    }

    /// Writes a Fortran program's changed files to the place that its setup gave them, as the end
    /// of a run does, and gives those that have no place.
    pub fn save_files(&self) -> std::result::Result<Vec<UnkeptFile>, ProgramError> {
        let Some(station) = &self.station else {
            return Ok(Vec::new());
        };
        station.flush()?;
        Ok(station.unkept())
    }

    /// The simulated time since power-on.
    pub fn elapsed(&self) -> Duration {
        self.machine.elapsed()
    }

    /// The instructions that all CPUs have executed since power-on.
    pub fn instructions(&self) -> u64 {
        self.machine.usage().instructions
    }

    /// Where a CPU has the variable that the compiler's map puts at `address`.
    fn own_address(&self, cpu: usize, address: u32) -> u32 {
        own_address(&*self.machine, self.symbols.isa.family, cpu, address)
    }

    /// Makes a stop at one of the compiler's traps a fault with the trap's cause. A Nova's trap is
    /// a `HALT`, and a Cray's an `ERR`.
    fn classify(&self, stop: Stop) -> Stop {
        let (cpu, address) = match &stop {
            Stop::Halt if let Some(address) = self.machine.halt_address(0) => (0, address),
            Stop::Fault(fault) => (fault.cpu, fault.address),
            _ => return stop,
        };
        match self.symbols.traps.get(&address).cloned() {
            Some(cause) => Stop::Fault(Fault {
                cpu,
                address,
                cause,
            }),
            None => stop,
        }
    }

    /// Why the guest cannot go on by itself, unless it can.
    fn describe(&self, stop: &Stop) -> Option<String> {
        let (isa, machine) = (self.symbols.isa, &*self.machine);
        Some(match stop {
            Stop::Limit | Stop::Output => return None,
            Stop::Halt | Stop::Exit if self.returns_value => {
                format!("main returned {}", isa.result(machine))
            }
            Stop::Halt => format!("halted at {}", isa.address(machine.halt_address(0)?)),
            Stop::Exit => "exited".to_owned(),
            Stop::AwaitingInput => "waiting for a key".to_owned(),
            Stop::Fault(fault) => {
                let code = machine.code(fault.cpu, fault.address);
                let code = code.filter(|_| !self.symbols.is_compiled());
                match code.and_then(|code| self.symbols.statement(fault.address, code)) {
                    Some(statement) => {
                        format!("guest fault: line {}: {fault}", statement.assembly_line)
                    }
                    None => format!("guest fault: {fault}"),
                }
            }
        })
    }
}

/// `text` in at most `width` characters, with none that could upset a terminal.
fn clipped(text: &str, width: usize) -> String {
    let plain = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    if text.chars().count() <= width {
        return plain.collect();
    }
    plain.take(width.saturating_sub(1)).chain(['~']).collect()
}

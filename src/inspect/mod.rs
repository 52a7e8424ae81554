//! Looking inside a running engine or program: timelines, and a debugger.
//!
//! Both work on a [`Subject`], and neither changes what it computes or how long that takes.
//!
//! ```
//! use ironmate::inspect::{Subject, Trace, Window};
//! use ironmate::program::{Loader, Setup};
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
mod cray;
mod isa;
mod listing;
mod nova;
mod probe;
mod symbols;

// The tools.
mod debug;
mod trace;

use std::time::Duration;

use ironmate_compiler::LineTable;

use crate::chess::Position;
use crate::program::{Program, ProgramError, Setup};
use crate::{Config, Error, Family};
pub use debug::{Debugger, Script};
pub(crate) use probe::Hardware;
use probe::{Pause, Probe};
use symbols::Symbols;
pub use trace::{Form, Phase, Row, Span, Tally, Trace, Window};

/// Why a trace or a command of the debugger failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InspectError {
    /// What was asked for makes no sense.
    #[error("{0}")]
    Usage(String),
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
    probe: Box<dyn Probe>,
    symbols: Symbols,
    title: String,
    limit: Duration,
    returns_value: bool,
}

impl Subject {
    /// A program, about to execute its first instruction.
    pub fn program(program: &Program, setup: &Setup) -> std::result::Result<Self, ProgramError> {
        let (family, map) = (program.family(), program.symbols().cloned());
        let lines = match (program.line_table(), program.assembly()) {
            (Some(lines), _) => lines.clone(),
            (None, source) => listing::line_table(isa::Isa { family }, source.unwrap_or_default()),
        };
        let mut symbols = Symbols::new(family, map, lines);
        symbols.traps = (program
            .traps()
            .iter()
            .map(|trap| (trap.address, trap.to_string())))
        .collect();
        let title = format!("{} on {}", program.name(), setup.machine.label(setup.cpus));
        Ok(Self {
            returns_value: program.returns_value(),
            ..Self::new(program.hardware(setup)?, symbols, title)
        })
    }

    /// An engine that holds `position` and waits for a request. Source lines and inner labels come
    /// from `lines`, which must be [that of its image](crate::rom::Build).
    pub fn engine(
        config: &Config,
        position: &Position,
        lines: Option<&LineTable>,
    ) -> std::result::Result<Self, Error> {
        let (engine, machine) = (config.engine(), config.machine());
        let hardware = config.boot_at(position)?.into_hardware()?;
        let lines = lines.cloned().unwrap_or_default();
        let symbols = Symbols::new(engine.family(), Some(config.rom()?.map.clone()), lines);
        let machine = machine.label(config.cpus());
        let title = format!("{} (a reconstruction) on {machine}", engine.title());
        Ok(Self::new(hardware, symbols, title))
    }

    fn new(hardware: Hardware, symbols: Symbols, title: String) -> Self {
        Self {
            probe: hardware.into_probe(),
            limit: match symbols.isa.family {
                Family::Nova => Duration::from_mins(5),
                Family::Cray => Duration::from_secs(1),
            },
            symbols,
            title,
            returns_value: false,
        }
    }

    /// Bounds each run that looks for something, in simulated time. Unless set, this is five
    /// minutes on a Nova and one second on an X-MP.
    pub fn set_limit(&mut self, limit: Duration) {
        self.limit = limit;
    }

    /// Queues a line, and a carriage return, at the guest's keyboard.
    pub fn type_line(&mut self, line: &str) {
        self.probe.type_bytes(format!("{line}\r").as_bytes());
    }

    /// The simulated time since power-on.
    pub fn elapsed(&self) -> Duration {
        self.probe.elapsed()
    }

    /// The instructions that all CPUs have executed since power-on.
    pub fn instructions(&self) -> u64 {
        self.probe.instructions()
    }

    /// A Nova's trap is a `HALT`, and an X-MP's an `ERR`.
    fn classify(&self, pause: Pause) -> Pause {
        let (Pause::Halted { address } | Pause::Fault { address, .. }) = pause else {
            return pause;
        };
        let Some(trap) = self.symbols.traps.get(&address) else {
            return pause;
        };
        Pause::Fault {
            cpu: match pause {
                Pause::Fault { cpu, .. } => cpu,
                _ => 0,
            },
            address,
            cause: trap.clone(),
        }
    }

    fn describe(&self, pause: &Pause) -> String {
        match pause {
            Pause::Halted { .. } | Pause::Exited if self.returns_value => {
                format!("main returned {}", self.probe.result())
            }
            Pause::Halted { address } => {
                format!("halted at {}", self.symbols.isa.address(*address))
            }
            Pause::Exited => "exited".to_owned(),
            Pause::AwaitingInput => "waiting for a key".to_owned(),
            &Pause::Fault {
                cpu,
                address,
                ref cause,
            } => {
                let code = (self.probe.code(cpu, address)).filter(|_| !self.symbols.is_compiled());
                match code.and_then(|code| self.symbols.statement(address, code)) {
                    Some(statement) => {
                        format!("guest fault: line {}: {cause}", statement.assembly_line)
                    }
                    None => format!("guest fault: {cause}"),
                }
            }
        }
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

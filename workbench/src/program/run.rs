//! Running a program with a console.

use std::io::{self, ErrorKind, Write};
use std::time::Duration;

use sim_core::{Inspect, Observer, Register, Stop, Usage, printable};

use super::keyboard::Lack;
use super::{
    Code, Format, Keyboard, Program, ProgramError, Result, Setup, Station, SymbolKind, UnkeptFile,
};
use crate::Family;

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
    /// The first CPU's registers at the end, each with its contents.
    pub registers: Vec<(Register, u64)>,
    /// The tape that the first Nova punched.
    pub punched: Vec<u8>,
    /// What followed the word in the Fortran `STOP` that ended it.
    pub stop_text: Option<String>,
    /// The files that it wrote, if the setup gave them no place to stay.
    pub unkept: Vec<UnkeptFile>,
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
    /// Every CPU of a Cray executed `EX`.
    Exited,
    /// The guest waits for a key, and the input is at its end.
    EndOfInput,
    /// The guest waits for a key, and the keyboard's source has stayed silent.
    Silence,
    /// Nobody is reading the console any more.
    OutputClosed,
    /// The limit was reached.
    Limit,
    /// The [keyboard](Keyboard::stop_on) was told to stop it.
    Interrupted,
    /// The guest trapped or broke its machine's rules, as described.
    Fault(String),
}

impl Ending {
    /// The kind of ending, as results name it: `halt`, `exit`, `limit` or `fault`.
    pub fn stop(&self) -> &'static str {
        match self {
            Self::Halted { .. } => "halt",
            Self::Exited | Self::EndOfInput => "exit",
            Self::Silence | Self::OutputClosed | Self::Limit | Self::Interrupted => "limit",
            Self::Fault(_) => "fault",
        }
    }

    /// Why it stopped, in one line, unless the program simply ended.
    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::Halted { .. } | Self::Exited => None,
            Self::EndOfInput => Some("end of input"),
            Self::Silence => Some("silent input"),
            Self::OutputClosed => Some("console full"),
            Self::Limit => Some("time"),
            Self::Interrupted => Some("interrupt"),
            Self::Fault(fault) => fault.lines().next(),
        }
    }
}

impl From<Lack> for Ending {
    fn from(lack: Lack) -> Self {
        match lack {
            Lack::End => Self::EndOfInput,
            Lack::Silence => Self::Silence,
            Lack::Interrupt => Self::Interrupted,
        }
    }
}

impl Program {
    /// Runs the program, and writes what it prints to `paper` as it goes.
    pub fn run(&self, setup: &Setup, keys: &mut Keyboard, paper: &mut impl Write) -> Result<Run> {
        self.run_observed(setup, keys, paper, None)
    }

    /// The same, telling any observer of each instruction.
    pub(crate) fn run_observed(
        &self,
        setup: &Setup,
        keys: &mut Keyboard,
        paper: &mut impl Write,
        observer: Option<&mut dyn Observer>,
    ) -> Result<Run> {
        if self.compiled.as_ref().is_some_and(|it| it.looks_for_keys) {
            keys.type_ahead();
        }
        let station = Station::new(setup.files.clone());
        let machine = &mut *self.power_on(setup, station.clone())?;
        let ending = self.attend(machine, setup, keys, paper, observer);
        station.flush()?;
        let ending = ending?;
        let has_returned = matches!(ending, Ending::Halted { .. } | Ending::Exited);
        let isa = self.isa_on(&setup.machine);
        let read = |register| (register, machine.register(0, register));
        // The return address in B00 is of interest only to someone who is stepping.
        let registers =
            (isa.main_registers()).filter(|r| r.file.name != sim_cray::registers::B.name);
        Ok(Run {
            ending,
            result: (has_returned && self.returns_value()).then(|| isa.result(machine)),
            usage: Some(machine.usage()),
            registers: registers.map(read).collect(),
            punched: machine.take_punched(),
            stop_text: station.stop_text().filter(|text| !text.is_empty()),
            unkept: station.unkept(),
        })
    }

    /// Sits at the console until the run ends.
    fn attend(
        &self,
        machine: &mut dyn Inspect,
        setup: &Setup,
        keyboard: &mut Keyboard,
        paper: &mut impl Write,
        mut observer: Option<&mut dyn Observer>,
    ) -> Result<Ending> {
        // The simulated time between looks at the console: some milliseconds of the host's.
        let slice = match self.family() {
            Family::Nova => Duration::from_secs(1),
            Family::Cray => Duration::from_millis(5),
        };
        let mut restart = (setup.start).filter(|_| matches!(self.code, Code::SelfLoading(_)));
        let mut keys_to_come = true;
        loop {
            let urgent = keyboard.urgent()?;
            keyboard.press(&urgent, machine);
            machine.expect_keys(keys_to_come);
            let deadline = setup.limit.min(machine.elapsed() + slice);
            let mut stop = match &mut observer {
                Some(observer) => machine.run_observed(deadline, &mut **observer),
                None => machine.run(deadline),
            };
            if let Some(start) = restart.take_if(|_| stop == Stop::Halt) {
                let pc = sim_nova::registers::PC.register(0);
                machine.set_register(0, pc, start.word.into());
                stop = machine.run(deadline);
            }
            let is_read = print(machine.take_output(), paper)?;
            if let Some(ending) = self.ending(machine, &stop) {
                return Ok(ending);
            }
            match stop {
                _ if !is_read => return Ok(Ending::OutputClosed),
                _ if keyboard.is_interrupted() => return Ok(Ending::Interrupted),
                Stop::AwaitingInput => match keyboard.next(!keys_to_come)? {
                    Ok(key) => {
                        keyboard.press(&[key], machine);
                        // The front end saves its files at each wait, so it is spared what it can be.
                        if self.format == Format::Fortran {
                            keyboard.press_all(machine);
                        }
                        keys_to_come = true;
                    }
                    Err(Lack::End) if machine.end_input() => {}
                    // It may only be timing something, so it is left alone until that is clear.
                    Err(_) if keys_to_come => keys_to_come = false,
                    Err(lack) => return Ok(lack.into()),
                },
                _ if deadline == setup.limit => return Ok(Ending::Limit),
                _ => {}
            }
        }
    }

    /// How the program has ended, if it has. A network does not stop for a trap in a Nova other
    /// than the first, so those are looked for.
    pub(crate) fn ending(&self, machine: &dyn Inspect, stop: &Stop) -> Option<Ending> {
        let cpus = (1..machine.cpus()).chain([0]);
        let trap = cpus
            .filter_map(|cpu| machine.halt_address(cpu))
            .find_map(|at| self.trap_at(at));
        trap.or_else(|| match stop {
            Stop::Halt => Some(Ending::Halted {
                at: (machine.halt_address(0)).map(|at| sim_nova::Address::new(at as u16)),
            }),
            Stop::Exit => Some(Ending::Exited),
            Stop::Fault(fault) => (self.trap_at(fault.address))
                .or_else(|| Some(self.fault(&fault.cause, Some(fault.address)))),
            Stop::Limit | Stop::Output | Stop::AwaitingInput => None,
        })
    }

    /// The cause of the compiler's trap at `address`, if there is one.
    fn trap_at(&self, address: u32) -> Option<Ending> {
        let trap = self.traps.iter().find(|trap| trap.address == address)?;
        Some(match &trap.place {
            Some((file, line)) => {
                let path = self.path_of(file);
                Ending::Fault(format!("{path}:{line}: guest fault: {}", trap.cause))
            }
            None => self.fault(&trap.cause, None),
        })
    }

    /// The compiler's tables keep only a file's name, in ASCII. The first file's path is known.
    fn path_of<'a>(&'a self, file: &'a str) -> &'a str {
        let is_first = self.name.ends_with(file) || file.contains('?');
        if self.compiled.is_some() && is_first {
            &self.name
        } else {
            file
        }
    }

    /// The file and the line that an instruction came from.
    fn source_line(&self, address: u32) -> Option<(String, usize)> {
        if let (Format::Assembly(family), Some(source)) = (self.format, &self.assembly) {
            return source.line_at(family, address);
        }
        let line = self.line_table()?.at(address)?.source.as_ref()?;
        Some((self.path_of(&line.file).to_owned(), line.number))
    }

    fn fault(&self, cause: &str, address: Option<u32>) -> Ending {
        let routine = address.and_then(|at| self.symbols()?.find(SymbolKind::Routine, at));
        let place = routine.map(|routine| format!(", in {}", routine.name));
        let place = place.unwrap_or_default();
        let line = address.and_then(|at| self.source_line(at));
        let line = line.map_or(self.name.clone(), |(path, line)| format!("{path}:{line}"));
        Ending::Fault(format!("{line}: guest fault: {cause}{place}"))
    }
}

/// Prints as a teletype does, and says whether anyone is still reading.
pub(super) fn print(bytes: Vec<u8>, paper: &mut impl Write) -> Result<bool> {
    let characters: Vec<_> = bytes.into_iter().filter_map(printable).collect();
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

//! A program on one Nova, or on a network of them.

use std::time::Duration;

use sim_nova::{Address, MEMORY_WORDS, Machine, Model, Network, Stop};

use super::run::{Guest, Pause};
use super::{Code, Ending, Program, ProgramError, Register, Result, Run, Setup, Start};
use crate::{Usage, inspect};

pub(super) struct Novas<'a> {
    program: &'a Program,
    hardware: Hardware,
    /// Where the operator will start a self-loading tape when it halts.
    restart: Option<Address>,
}

/// A lone Nova has no communications adapter.
enum Hardware {
    Lone(Box<Machine>),
    Network(Box<Network>),
}

impl Hardware {
    fn machines(&self) -> &[Machine] {
        match self {
            Self::Lone(machine) => std::slice::from_ref(machine),
            Self::Network(network) => network.machines(),
        }
    }

    fn machines_mut(&mut self) -> &mut [Machine] {
        match self {
            Self::Lone(machine) => std::slice::from_mut(machine),
            Self::Network(network) => network.machines_mut(),
        }
    }
}

impl<'a> Novas<'a> {
    pub fn new(program: &'a Program, model: &Model, setup: &Setup) -> Result<Self> {
        let start = setup.start.map(address).transpose()?;
        let mut hardware = match setup.cpus {
            1 => Hardware::Lone(Box::new(Machine::new(model.clone()))),
            count => Network::new(model.clone(), count)
                .map(|network| Hardware::Network(Box::new(network)))
                .map_err(|error| ProgramError::Setup(error.to_string()))?,
        };
        let machines = hardware.machines_mut();
        for machine in &mut *machines {
            machine.set_switches(setup.switches.unwrap_or(0));
        }
        machines[0].console().set_baud(setup.baud);
        if let Some(frames) = &setup.reader {
            machines[0].mount_tape(frames);
        }
        let mut restart = None;
        if let Code::Tape(tape) = &program.code {
            let cause = "the program has no start address: give one in octal with --start";
            let start = start.or(tape.start()).ok_or_else(|| program.error(cause))?;
            for machine in machines {
                machine.load(tape);
                machine.set_pc(start);
            }
        } else if let (Code::SelfLoading(frames), [machine]) = (&program.code, machines) {
            // What the program itself is to read follows it through the reader.
            machine.boot(&[frames, setup.reader.as_deref().unwrap_or_default()].concat());
            restart = start;
        } else {
            return Err(program.error("a self-loading tape boots one Nova, not a network"));
        }
        Ok(Self {
            program,
            hardware,
            restart,
        })
    }

    pub fn into_hardware(self) -> inspect::Hardware {
        match self.hardware {
            Hardware::Lone(machine) => inspect::Hardware::Nova(machine),
            Hardware::Network(network) => inspect::Hardware::Novas(network),
        }
    }

    /// The trap at which a machine of the network, other than the first, has halted.
    fn trap_elsewhere(&self) -> Option<Ending> {
        let Hardware::Network(network) = &self.hardware else {
            return None;
        };
        let mut addresses = (network.halted()).map(|machine| machine.registers().pc.offset(-1));
        addresses.find_map(|address| self.program.trap_at(address.value().into()))
    }

    /// The machine with the console.
    fn first(&mut self) -> &mut Machine {
        &mut self.hardware.machines_mut()[0]
    }
}

fn address(start: Start) -> Result<Address> {
    if start.parcel.is_some() || start.word as usize >= MEMORY_WORDS {
        let cause = "a Nova's start address is octal, from 0 to 77777";
        return Err(ProgramError::Setup(cause.to_owned()));
    }
    Ok(Address::new(start.word as u16))
}

impl Guest for Novas<'_> {
    const SLICE: Duration = Duration::from_secs(1);

    fn run(&mut self, deadline: Duration, keys_to_come: bool) -> Pause {
        self.first().console().expect_keys(keys_to_come);
        let stop = match &mut self.hardware {
            Hardware::Lone(machine) => machine.run(deadline.into()),
            Hardware::Network(network) => network.run(deadline.into()),
        };
        if let Some(trap) = self.trap_elsewhere() {
            return Pause::Ended(trap);
        }
        Pause::Ended(match stop {
            Stop::Limit | Stop::Output => return Pause::Deadline,
            Stop::AwaitingInput => return Pause::WantsKey,
            Stop::Halt => {
                if let Some(start) = self.restart.take() {
                    self.first().set_pc(start);
                    return self.run(deadline, keys_to_come);
                }
                let halt = self.first().registers().pc.offset(-1);
                let trap = self.program.trap_at(halt.value().into());
                trap.unwrap_or(Ending::Halted { at: Some(halt) })
            }
            Stop::Fault(fault) => {
                (self.program).fault(&fault.to_string(), Some(fault.pc.value().into()))
            }
        })
    }

    fn type_keys(&mut self, keys: &[u8]) {
        self.first().console().type_bytes(keys);
    }

    fn take_output(&mut self) -> Vec<u8> {
        self.first().console().take_output()
    }

    fn now(&self) -> Duration {
        self.hardware.machines()[0].elapsed().into()
    }

    fn finish(mut self, ending: Ending) -> Run {
        let state = *self.first().registers();
        let accumulators = (0..4).map(|n| Register::new(format!("AC{n}"), 16, state.ac[n]));
        let others = [
            Register::new("CARRY", 1, state.carry),
            Register::new("PC", 15, state.pc.value()),
        ];
        let has_returned = matches!(ending, Ending::Halted { .. }) && self.program.returns_value();
        let machines = self.hardware.machines();
        Run {
            ending,
            result: has_returned.then_some(state.ac[0].cast_signed().into()),
            usage: Some(Usage {
                time: self.now(),
                instructions: machines.iter().map(Machine::instructions).sum(),
                vector_instructions: 0,
            }),
            registers: accumulators.chain(others).collect(),
            punched: self.first().take_punched(),
        }
    }
}

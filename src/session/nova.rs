//! An engine on one simulated Nova, or on a network of them.

use std::sync::Arc;
use std::time::Duration;

use ironmate_machine::nova::TICKS_PER_SECOND;
use sim_nova::{Executed, Machine, Model, Network, Observer, Stop, Tape, Time};

use super::Usage;
use super::computer::{Computer, Pause, Processor, fault};
use crate::profile::Profiler;
use crate::rom::Rom;
use crate::{Config, Error, inspect};

pub(super) const TICK_PICOS: u64 = 1_000_000_000_000 / TICKS_PER_SECOND as u64;

pub(super) struct Novas {
    hardware: Hardware,
    rom: Arc<Rom>,
}

/// A lone Nova has no communications adapter, and needs no turns to be taken.
enum Hardware {
    Lone(Box<Machine>),
    Network(Box<Network>),
}

/// Does the same to either kind of hardware, whose methods have the same names.
macro_rules! on_either {
    ($hardware:expr, $novas:ident => $action:expr) => {
        match $hardware {
            Hardware::Lone($novas) => $action,
            Hardware::Network($novas) => $action,
        }
    };
}

impl Novas {
    pub(super) fn boot(config: &Config, model: Model) -> Result<Self, Error> {
        let rom = config.rom()?;
        let tape = Tape::from_bytes(&rom.image).map_err(|error| Error::Rom {
            engine: config.engine().name().to_owned(),
            cause: error.to_string(),
        })?;
        let mut hardware = match config.cpus() {
            1 => Hardware::Lone(Box::new(Machine::new(model))),
            count => Hardware::Network(Box::new(
                Network::new(model, count).map_err(|error| Error::Config(error.to_string()))?,
            )),
        };
        on_either!(&mut hardware, novas => {
            novas.load(&tape);
            novas.console().stop_on_output(true);
        });
        Ok(Self { hardware, rom })
    }

    fn machines(&self) -> &[Machine] {
        match &self.hardware {
            Hardware::Lone(machine) => std::slice::from_ref(machine),
            Hardware::Network(network) => network.machines(),
        }
    }

    fn halted(&self) -> Error {
        let halt = self.machines()[0].registers().pc.offset(-1);
        fault(
            &self.rom.map,
            halt.value().into(),
            format!("HALT at {halt}"),
        )
    }
}

impl Computer for Novas {
    fn type_bytes(&mut self, bytes: &[u8]) {
        on_either!(&mut self.hardware, novas => novas.console().type_bytes(bytes));
    }

    fn run(&mut self, deadline: Duration, profiler: Option<&mut Profiler>) -> Result<Pause, Error> {
        let stop = on_either!(&mut self.hardware, novas => match profiler {
            Some(profiler) => novas.run_observed(deadline.into(), profiler),
            None => novas.run(deadline.into()),
        });
        match stop {
            Stop::Output => Ok(Pause::Printed(
                on_either!(&mut self.hardware, novas => novas.console().take_output()),
            )),
            Stop::AwaitingInput => Ok(Pause::Idle),
            Stop::Limit => Ok(Pause::Deadline),
            Stop::Halt => Err(self.halted()),
            Stop::Fault(cause) => {
                let address = cause.pc.value().into();
                Err(fault(&self.rom.map, address, cause.to_string()))
            }
        }
    }

    fn now(&self) -> Duration {
        on_either!(&self.hardware, novas => novas.elapsed().into())
    }

    fn usage(&self) -> Option<Usage> {
        Some(Usage {
            time: self.now(),
            instructions: on_either!(&self.hardware, novas => novas.instructions()),
            vector_instructions: 0,
        })
    }

    fn processor(&self, number: usize) -> Option<Processor<'_>> {
        let machine = self.machines().get(number)?;
        Some(Processor {
            program_counter: machine.registers().pc.value().into(),
            word: Box::new(|address| Some((*machine.memory().get(address as usize)?).into())),
        })
    }

    fn tick_picos(&self) -> u64 {
        TICK_PICOS
    }

    fn into_hardware(mut self: Box<Self>) -> Option<inspect::Hardware> {
        on_either!(&mut self.hardware, novas => novas.console().stop_on_output(false));
        Some(match self.hardware {
            Hardware::Lone(machine) => inspect::Hardware::Nova(machine),
            Hardware::Network(network) => inspect::Hardware::Novas(network),
        })
    }

    fn patience(&self) -> Duration {
        Duration::from_secs(600)
    }
}

impl Observer for Profiler {
    fn instruction(&mut self, executed: Executed) {
        let picos = executed.time.as_nanos() * 1000;
        self.record(executed.cpu, executed.address.value().into(), picos);
    }

    fn overhead(&mut self, _cpu: usize, time: Time) {
        self.record_overhead(time.as_nanos() * 1000);
    }
}

//! An engine on a simulated X-MP.

use std::sync::Arc;
use std::time::Duration;

use ironmate_protocol::cray::TICK_SHIFT;
use sim_cray::{Clocks, Executed, Image, Machine, Model, Observer, Stop, Time};

use super::Usage;
use super::computer::{Computer, Pause, Processor, fault};
use crate::inspect::Hardware;
use crate::profile::Profiler;
use crate::rom::Rom;
use crate::{Config, Error};

/// A native build counts host time in periods of 9.5 ns.
pub(super) const NATIVE_TICK_PICOS: u64 = 9_500 << TICK_SHIFT;

pub(super) struct Cray {
    machine: Machine,
    rom: Arc<Rom>,
}

impl Cray {
    pub(super) fn boot(config: &Config, model: Model) -> Result<Self, Error> {
        let rom = config.rom()?;
        let image = Image::from_bytes(&rom.image).map_err(|error| Error::Rom {
            engine: config.engine().name().to_owned(),
            cause: error.to_string(),
        })?;
        let unsuited = |error: sim_cray::MachineError| Error::Config(error.to_string());
        let mut machine = Machine::new(model, config.cpus()).map_err(unsuited)?;
        machine.load(&image).map_err(unsuited)?;
        machine.console().stop_on_output(true);
        Ok(Self { machine, rom })
    }
}

impl Computer for Cray {
    fn type_bytes(&mut self, bytes: &[u8]) {
        self.machine.console().type_bytes(bytes);
    }

    fn run(&mut self, deadline: Duration, profiler: Option<&mut Profiler>) -> Result<Pause, Error> {
        let limit = Time::from_nanos(deadline.as_nanos().try_into().unwrap_or(u64::MAX));
        let stop = match profiler {
            Some(profiler) => self.machine.run_observed(limit, profiler),
            None => self.machine.run(limit),
        };
        match stop {
            Stop::Output => Ok(Pause::Printed(self.machine.console().take_output())),
            Stop::AwaitingInput => Ok(Pause::Idle),
            Stop::Limit => Ok(Pause::Deadline),
            Stop::Fault(cause) => Err(fault(&self.rom.map, cause.p.get(), cause.to_string())),
            _ => Err(Error::Fault("the engine has exited".into())),
        }
    }

    fn now(&self) -> Duration {
        Duration::from_nanos(self.machine.elapsed().as_nanos())
    }

    fn usage(&self) -> Option<Usage> {
        Some(Usage {
            time: self.now(),
            instructions: self.machine.instructions(),
            vector_instructions: self.machine.vector_instructions(),
        })
    }

    fn cray(&mut self) -> Option<&mut Machine> {
        Some(&mut self.machine)
    }

    fn processor(&self, number: usize) -> Option<Processor<'_>> {
        let cpu = (number < self.machine.cpus()).then(|| self.machine.cpu(number))?;
        // The map gives CPU 0's addresses, and A7 holds the start of each CPU's private block.
        let shift = cpu.a(7).saturating_sub(self.machine.cpu(0).a(7));
        let words = self.machine.memory().words();
        Some(Processor {
            program_counter: cpu.p().get(),
            word: Box::new(move |address| words.get((address + shift) as usize).copied()),
        })
    }

    fn tick_picos(&self) -> u64 {
        let tick = Clocks::new(1 << TICK_SHIFT);
        self.machine.model().time_of(tick).as_picos()
    }

    fn into_hardware(mut self: Box<Self>) -> Option<Hardware> {
        self.machine.console().stop_on_output(false);
        Some(Hardware::Cray(Box::new(self.machine)))
    }

    fn patience(&self) -> Duration {
        Duration::from_secs(10)
    }
}

impl Observer for Profiler {
    fn instruction(&mut self, executed: Executed) {
        self.record(
            executed.cpu,
            executed.address.get(),
            executed.time.as_picos(),
        );
    }
}

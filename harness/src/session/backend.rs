//! What an engine runs on: a simulator, or a thread of the host.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::time::Duration;

use ironmate_machine::nova::TICKS_PER_SECOND;
use ironmate_protocol::cray::TICK_SHIFT;
use sim_core::{Inspect, Observer, Step, Stop};

use super::native::Native;
use crate::program::SymbolKind;
use crate::rom::Rom;
use crate::{Config, Error, Family, Machine};

/// A native build of an X-MP's engine counts host time in periods of 9.5 ns.
const NATIVE_CLOCK_PICOS: u64 = 9_500;

/// It dereferences to the machine, for all that the two kinds have in common.
pub(super) enum Backend {
    Simulated(Box<dyn Inspect>, Arc<Rom>),
    Native(Native),
}

impl Backend {
    /// Switches a machine on with the engine in it, set to stop whenever the engine prints.
    pub fn boot(config: &Config) -> Result<Self, Error> {
        let damaged = |cause: &dyn ToString| Error::rom(config.engine().name(), cause.to_string());
        let unsuited = |cause: &dyn ToString| Error::Config(cause.to_string());
        let mut backend = match config.machine() {
            Machine::Nova(model) => {
                let rom = config.rom()?;
                let tape = sim_nova::Tape::from_bytes(&rom.image).map_err(|e| damaged(&e))?;
                let novas = sim_nova::System::new(model.clone(), config.cpus());
                let mut novas = novas.map_err(|e| unsuited(&e))?;
                (novas.machines_mut().iter_mut()).for_each(|nova| nova.load(&tape));
                Self::Simulated(Box::new(novas), rom)
            }
            Machine::Cray(model) => {
                let rom = config.rom()?;
                let image = sim_cray::Image::from_bytes(&rom.image).map_err(|e| damaged(&e))?;
                let cray = sim_cray::Machine::new(model.clone(), config.cpus());
                let mut cray = cray.map_err(|e| unsuited(&e))?;
                if let Some(station) = config.engine().station() {
                    cray.set_front_end(Box::new(station));
                }
                cray.load(&image).map_err(|e| unsuited(&e))?;
                Self::Simulated(Box::new(cray), rom)
            }
            Machine::Native => Self::Native(Native::boot(config.engine())?),
        };
        backend.stop_on_output(true);
        Ok(backend)
    }

    pub fn simulator(&self) -> Option<&dyn Inspect> {
        match self {
            Self::Simulated(machine, _) => Some(&**machine),
            Self::Native(_) => None,
        }
    }

    /// Runs to `deadline`, to output, or to a wait for a key. An engine has no other stop but by
    /// a fault, which is named after the compiler's trap and routine if the map has them.
    pub fn resume(
        &mut self,
        deadline: Duration,
        observer: &mut dyn Observer,
    ) -> Result<Stop, Error> {
        let stop = match self {
            Self::Simulated(machine, _) if observer.is_watching() => {
                machine.run_observed(deadline, observer)
            }
            _ => self.run(deadline),
        };
        self.judge(stop)
    }

    /// Steps a simulator until there are `most` of `steps`. It gives the stop, if one comes first.
    pub fn step(
        &mut self,
        deadline: Duration,
        steps: &mut Vec<Step>,
        most: usize,
    ) -> Result<Option<Stop>, Error> {
        while let Self::Simulated(machine, _) = self
            && steps.len() < most
            && machine.elapsed() < deadline
        {
            match machine.step(steps) {
                Stop::Limit => {}
                stop => return self.judge(stop).map(Some),
            }
        }
        Ok(None)
    }

    fn judge(&self, stop: Stop) -> Result<Stop, Error> {
        let halt = || self.simulator()?.halt_address(0);
        let (address, mut cause) = match stop {
            Stop::Limit | Stop::Output | Stop::AwaitingInput => return Ok(stop),
            Stop::Fault(fault) => (fault.address, fault.cause),
            Stop::Halt if let Some(address) = halt() => (address, format!("HALT at {address:05o}")),
            Stop::Halt | Stop::Exit => return Err(Error::Fault("the engine has exited".into())),
        };
        if let Self::Simulated(_, rom) = self {
            if let Some(trap) = rom.map.find(SymbolKind::Trap, address) {
                cause = format!("{}: {cause}", trap.name);
            }
            if let Some(routine) = rom.map.find(SymbolKind::Routine, address) {
                cause = format!("{cause}, in {}", routine.name);
            }
        }
        Err(Error::Fault(cause))
    }

    /// The routine that the first processor is in, if the map has it.
    pub fn routine(&self) -> Option<&str> {
        let Self::Simulated(machine, rom) = self else {
            return None;
        };
        Some(&rom.map.find(SymbolKind::Routine, machine.pc(0))?.name)
    }

    /// The length of the protocol's tick for an engine of `family`, in picoseconds.
    pub fn tick_picos(&self, family: Family) -> u64 {
        match (family, self.simulator()) {
            (Family::Nova, _) => 1_000_000_000_000 / TICKS_PER_SECOND as u64,
            (Family::Cray, Some(machine)) => machine.tick().as_picos() << TICK_SHIFT,
            (Family::Cray, None) => NATIVE_CLOCK_PICOS << TICK_SHIFT,
        }
    }
}

impl Deref for Backend {
    type Target = dyn sim_core::Machine;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Simulated(machine, _) => &**machine,
            Self::Native(native) => native,
        }
    }
}

impl DerefMut for Backend {
    fn deref_mut(&mut self) -> &mut Self::Target {
        match self {
            Self::Simulated(machine, _) => &mut **machine,
            Self::Native(native) => native,
        }
    }
}

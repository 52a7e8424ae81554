//! Switching a machine on, and loading a program as its [`Setup`] says.

use sim_core::Inspect;
use sim_cray::{Image, ParcelAddress};
use sim_nova::{Address, MEMORY_WORDS, System};

use super::load::mismatch;
use super::{Code, Program, ProgramError, Result, Setup, Start, Station};
use crate::Machine;

/// P has 24 bits, of which two choose the parcel.
const CRAY_CODE_WORDS: u32 = 1 << 22;

impl Program {
    /// The machine, about to execute the program's first instruction. A Cray is served by `station`.
    pub(crate) fn power_on(&self, setup: &Setup, station: Station) -> Result<Box<dyn Inspect>> {
        Ok(match (&self.code, &setup.machine) {
            (Code::Tape(_) | Code::SelfLoading(_), Machine::Nova(model)) => {
                Box::new(self.on_novas(model, setup)?)
            }
            (Code::Image(image), Machine::Cray(model)) => {
                let mut cray = self.on_cray(image, model, setup)?;
                cray.set_front_end(Box::new(station));
                Box::new(cray)
            }
            (_, machine) => return Err(mismatch(&self.name, self.family(), machine.name())),
        })
    }

    fn on_novas(&self, model: &sim_nova::Model, setup: &Setup) -> Result<System> {
        let start = setup.start.map(nova_address).transpose()?;
        let mut system = System::new(model.clone(), setup.cpus).map_err(unsuited)?;
        let machines = system.machines_mut();
        for machine in &mut *machines {
            machine.set_switches(setup.switches.unwrap_or(0));
        }
        machines[0].console().set_baud(setup.baud);
        if let Some(frames) = &setup.reader {
            machines[0].mount_tape(frames);
        }
        match (&self.code, machines) {
            (Code::Tape(tape), machines) => {
                let cause = "the program has no start address: give one in octal with --start";
                let start = start.or(tape.start()).ok_or_else(|| self.error(cause))?;
                for machine in machines {
                    machine.load(tape);
                    machine.set_pc(start);
                }
            }
            // What the program itself is to read follows it through the reader.
            (Code::SelfLoading(frames), [machine]) => {
                machine.boot(&[frames, setup.reader.as_deref().unwrap_or_default()].concat());
            }
            _ => return Err(self.error("a self-loading tape boots one Nova, not a network")),
        }
        Ok(system)
    }

    fn on_cray(
        &self,
        image: &Image,
        model: &sim_cray::Model,
        setup: &Setup,
    ) -> Result<sim_cray::Machine> {
        if setup.switches.is_some() || setup.baud.is_some() || setup.reader.is_some() {
            return Err(unsuited(
                "a Cray has no data switches, baud rate or paper tape",
            ));
        }
        let mut machine = sim_cray::Machine::new(model.clone(), setup.cpus).map_err(unsuited)?;
        machine.load(image).map_err(|error| self.error(error))?;
        machine.check_memory_order(self.checks);
        if let Some(start) = setup.start.map(cray_address).transpose()? {
            (0..setup.cpus).for_each(|cpu| machine.cpu_mut(cpu).set_p(start));
        }
        Ok(machine)
    }
}

fn nova_address(start: Start) -> Result<Address> {
    if start.parcel.is_some() || start.word as usize >= MEMORY_WORDS {
        return Err(unsuited("a Nova's start address is octal, from 0 to 77777"));
    }
    Ok(Address::new(start.word as u16))
}

fn cray_address(Start { word, parcel }: Start) -> Result<ParcelAddress> {
    if word >= CRAY_CODE_WORDS {
        return Err(unsuited(
            "a Cray's start address is octal, from 0a to 17777777d",
        ));
    }
    Ok(ParcelAddress::new(word * 4 + parcel.unwrap_or(0)))
}

fn unsuited(cause: impl ToString) -> ProgramError {
    ProgramError::Setup(cause.to_string())
}

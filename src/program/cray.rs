//! A program on an X-MP.

use std::time::Duration;

use sim_cray::{Image, Machine, Model, ParcelAddress, Stop, Time};

use super::run::{Guest, Pause};
use super::{Ending, Program, ProgramError, Register, Result, Run, Setup, Start};
use crate::Usage;
use crate::inspect::Hardware;

/// P has 24 bits, of which two choose the parcel.
const CODE_WORDS: u32 = 1 << 22;

pub(super) struct Cray<'a> {
    program: &'a Program,
    machine: Machine,
}

impl<'a> Cray<'a> {
    pub fn new(program: &'a Program, image: &Image, model: &Model, setup: &Setup) -> Result<Self> {
        if setup.switches.is_some() || setup.baud.is_some() || setup.reader.is_some() {
            let cause = "an X-MP has no data switches, baud rate or paper tape";
            return Err(ProgramError::Setup(cause.to_owned()));
        }
        let mut machine = Machine::new(model.clone(), setup.cpus)
            .map_err(|error| ProgramError::Setup(error.to_string()))?;
        machine.load(image).map_err(|error| program.error(error))?;
        machine.check_memory_order(program.checks);
        if let Some(start) = setup.start.map(address).transpose()? {
            (0..setup.cpus).for_each(|cpu| machine.cpu_mut(cpu).set_p(start));
        }
        Ok(Self { program, machine })
    }

    pub fn into_hardware(self) -> Hardware {
        Hardware::Cray(Box::new(self.machine))
    }
}

fn address(start: Start) -> Result<ParcelAddress> {
    if start.word >= CODE_WORDS {
        let cause = "an X-MP's start address is octal, from 0a to 17777777d";
        return Err(ProgramError::Setup(cause.to_owned()));
    }
    Ok(ParcelAddress::new(
        start.word * 4 + start.parcel.unwrap_or(0),
    ))
}

impl Guest for Cray<'_> {
    const SLICE: Duration = Duration::from_millis(5);

    fn run(&mut self, deadline: Duration, _keys_to_come: bool) -> Pause {
        let nanos = deadline.as_nanos().try_into().unwrap_or(u64::MAX);
        match self.machine.run(Time::from_nanos(nanos)) {
            Stop::Exit => Pause::Ended(Ending::Exited),
            Stop::AwaitingInput => Pause::WantsKey,
            Stop::Fault(fault) => {
                let (program, address) = (self.program, fault.p.get());
                let trap = program.trap_at(address);
                Pause::Ended(
                    trap.unwrap_or_else(|| program.fault(&fault.to_string(), Some(address))),
                )
            }
            _ => Pause::Deadline,
        }
    }

    fn type_keys(&mut self, keys: &[u8]) {
        self.machine.console().type_bytes(keys);
    }

    fn take_output(&mut self) -> Vec<u8> {
        self.machine.console().take_output()
    }

    fn now(&self) -> Duration {
        Duration::from_nanos(self.machine.elapsed().as_nanos())
    }

    fn finish(self, ending: Ending) -> Run {
        let cpu = self.machine.cpu(0);
        let addresses = (0..8).map(|n| Register::new(format!("A{n}"), 24, cpu.a(n)));
        let scalars = (0..8).map(|n| Register::new(format!("S{n}"), 64, cpu.s(n)));
        let others = [
            Register::new("VL", 7, cpu.vl() as u64),
            Register::new("VM", 64, cpu.vm()),
            Register::new("P", 24, cpu.p().get()),
        ];
        let has_returned = ending == Ending::Exited && self.program.returns_value();
        Run {
            ending,
            result: has_returned.then_some(cpu.s(1).cast_signed()),
            usage: Some(Usage {
                time: self.now(),
                instructions: self.machine.instructions(),
                vector_instructions: self.machine.vector_instructions(),
            }),
            registers: addresses.chain(scalars).chain(others).collect(),
            punched: Vec::new(),
        }
    }
}

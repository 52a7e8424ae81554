//! The Crays behind the interfaces that all machines share.

use std::time::Duration;

use sim_core::{Code, Console, Inspect, Observer, Register, Step, Stop, Usage};

use crate::cluster::semaphore_bit;
use crate::{Breakdown, Clocks, Instruction, Machine, ParcelAddress, Time};

impl Machine {
    /// A CPU that is in no cluster is shown the one in which programs start.
    fn cluster_shown(&self, cpu: usize) -> usize {
        self.cpu(cpu).cluster().max(1)
    }

    /// A front end's refusal is given in its own words, which are those of the guest's language.
    fn erase(&self, stop: crate::Stop) -> Stop {
        let mut stop = stop.erased();
        if let (Stop::Fault(fault), Some(refusal)) = (&mut stop, self.refusal()) {
            refusal.clone_into(&mut fault.cause);
        }
        stop
    }
}

impl Console for Machine {
    fn type_bytes(&mut self, bytes: &[u8]) {
        self.console().type_bytes(bytes);
    }

    fn take_output(&mut self) -> Vec<u8> {
        self.console().take_output()
    }

    fn stop_on_output(&mut self, stop: bool) {
        self.console().stop_on_output(stop);
    }

    fn end_input(&mut self) -> bool {
        self.has_held_call() && self.console().end_input()
    }
}

impl sim_core::Machine for Machine {
    fn run(&mut self, deadline: Duration) -> Stop {
        let stop = Machine::run(self, deadline.into());
        self.erase(stop)
    }

    fn elapsed(&self) -> Duration {
        Machine::elapsed(self).into()
    }
}

impl Inspect for Machine {
    fn run_observed(&mut self, deadline: Duration, observer: &mut dyn Observer) -> Stop {
        let stop = Machine::run_observed(self, deadline.into(), observer);
        self.erase(stop)
    }

    fn step(&mut self, steps: &mut Vec<Step>) -> Stop {
        let (step, stop) = self.step_traced();
        steps.extend(step);
        stop.map_or(Stop::Limit, |stop| self.erase(stop))
    }

    fn cpus(&self) -> usize {
        Machine::cpus(self)
    }

    fn usage(&self) -> Usage {
        Usage {
            time: self.elapsed().into(),
            instructions: self.instructions(),
            vector_instructions: self.vector_instructions(),
            flops: self.flops(),
        }
    }

    fn tick(&self) -> Time {
        self.model().time_of(Clocks::new(1))
    }

    fn breakdown(&self, cpu: usize) -> Option<Breakdown> {
        Some(Machine::breakdown(self, cpu))
    }

    fn pc(&self, cpu: usize) -> u32 {
        self.cpu(cpu).p().get()
    }

    fn code(&self, _: usize, address: u32) -> Option<Code> {
        let parcel = |at: ParcelAddress| Some(at.parcel_of(self.memory().get(at.word())?));
        let at = Some(ParcelAddress::new(address)).filter(|at| at.get() == address)?;
        let later = |n| parcel(at.offset(n)).unwrap_or(0);
        let mode = self.instruction_set().mode();
        Some(Instruction::decode(mode, &[parcel(at)?, later(1), later(2)]).code())
    }

    fn word(&self, _: usize, address: u32) -> Option<u64> {
        self.memory().words().get(address as usize).copied()
    }

    fn set_word(&mut self, _: usize, address: u32, value: u64) {
        self.memory_mut().words_mut()[address as usize] = value;
    }

    fn register(&self, cpu: usize, register: Register) -> u64 {
        let (cluster, cpu) = (self.cluster(self.cluster_shown(cpu)), self.cpu(cpu));
        let number = register.number;
        match register.file.name {
            "A" => cpu.a(number).into(),
            "B" => cpu.b(number).into(),
            "S" => cpu.s(number),
            "T" => cpu.t(number),
            "V" => cpu.v(number)[register.element],
            "VL" => cpu.vl() as u64,
            "VM" => cpu.vm(),
            "P" | "PC" => cpu.p().get().into(),
            "SB" => cluster.sb[number].into(),
            "ST" => cluster.st[number],
            "SM" => (cluster.semaphores & semaphore_bit(number) != 0).into(),
            _ => panic!("a Cray has no register {register}"),
        }
    }

    fn set_register(&mut self, cpu: usize, register: Register, value: u64) {
        let (cluster, number) = (self.cluster_shown(cpu), register.number);
        match register.file.name {
            "A" => self.cpu_mut(cpu).set_a(number, value as u32),
            "B" => self.cpu_mut(cpu).set_b(number, value as u32),
            "S" => self.cpu_mut(cpu).set_s(number, value),
            "T" => self.cpu_mut(cpu).set_t(number, value),
            "V" => self.cpu_mut(cpu).v_mut(number)[register.element] = value,
            "VL" => self.cpu_mut(cpu).set_vl(value as usize),
            "VM" => self.cpu_mut(cpu).set_vm(value),
            "P" | "PC" => self.cpu_mut(cpu).set_p(ParcelAddress::new(value as u32)),
            "SB" => self.cluster_mut(cluster).sb[number] = value as u32,
            "ST" => self.cluster_mut(cluster).st[number] = value,
            "SM" if value == 0 => self.cluster_mut(cluster).semaphores &= !semaphore_bit(number),
            "SM" => self.cluster_mut(cluster).semaphores |= semaphore_bit(number),
            _ => panic!("a Cray has no register {register}"),
        }
    }
}

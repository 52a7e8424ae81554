//! One Nova or a network of them, behind the interfaces that all machines share.

use std::time::Duration;

use sim_core::{Code, Console, Executed, Inspect, Observer, Register, Step, Unobserved, Usage};

use crate::registers::{AC, CARRY, PC};
use crate::{Address, Machine, Model, Network, NetworkSizeError, Stop, Time};

/// One Nova or a network of them, as a [`sim_core::Machine`] that can be [inspected](Inspect).
/// The first Nova has the console.
#[derive(Clone, Debug)]
pub struct System {
    novas: Novas,
    /// How far the last run went. A machine that is behind this has halted, or is idle.
    reached: Time,
    /// Whether the last run ended at the first machine's `HALT`.
    has_halted: bool,
}

/// A lone Nova has no communications adapter, and needs no turns to be taken.
#[derive(Clone, Debug)]
enum Novas {
    Lone(Box<Machine>),
    Network(Network),
}

impl System {
    /// So many machines, just switched on.
    pub fn new(model: Model, count: usize) -> Result<Self, NetworkSizeError> {
        Ok(Self {
            novas: match count {
                1 => Novas::Lone(Box::new(Machine::new(model))),
                _ => Novas::Network(Network::new(model, count)?),
            },
            reached: Time::ZERO,
            has_halted: false,
        })
    }

    /// The machines, in order of adapter number.
    pub fn machines(&self) -> &[Machine] {
        match &self.novas {
            Novas::Lone(machine) => std::slice::from_ref(machine),
            Novas::Network(network) => network.machines(),
        }
    }

    /// The machines, to be loaded or changed one by one. Only the system should run them.
    pub fn machines_mut(&mut self) -> &mut [Machine] {
        match &mut self.novas {
            Novas::Lone(machine) => std::slice::from_mut(machine),
            Novas::Network(network) => network.machines_mut(),
        }
    }

    fn first(&mut self) -> &mut Machine {
        &mut self.machines_mut()[0]
    }

    fn resume(&mut self, limit: Time, observer: &mut (impl Observer + ?Sized)) -> sim_core::Stop {
        let stop = match &mut self.novas {
            Novas::Lone(machine) => machine.run_observed(limit, observer),
            Novas::Network(network) => network.run_observed(limit, observer),
        };
        self.has_halted = stop == Stop::Halt;
        self.reached = match stop {
            Stop::Limit => limit,
            _ => limit.min(self.machines()[0].elapsed()),
        };
        stop.erased()
    }
}

impl Console for System {
    fn type_bytes(&mut self, bytes: &[u8]) {
        self.first().console().type_bytes(bytes);
    }

    fn take_output(&mut self) -> Vec<u8> {
        self.first().console().take_output()
    }

    fn stop_on_output(&mut self, stop: bool) {
        self.first().console().stop_on_output(stop);
    }

    fn expect_keys(&mut self, expect: bool) {
        self.first().console().expect_keys(expect);
    }

    fn take_punched(&mut self) -> Vec<u8> {
        self.first().take_punched()
    }
}

impl sim_core::Machine for System {
    fn run(&mut self, deadline: Duration) -> sim_core::Stop {
        self.resume(deadline.into(), &mut Unobserved)
    }

    /// Time passes for the others when a network's first machine has halted.
    fn elapsed(&self) -> Duration {
        self.machines()[0].elapsed().max(self.reached).into()
    }
}

impl Inspect for System {
    fn run_observed(&mut self, deadline: Duration, observer: &mut dyn Observer) -> sim_core::Stop {
        self.resume(deadline.into(), observer)
    }

    /// Short runs add up to a long one, so the shortest is a step.
    fn step(&mut self, steps: &mut Vec<Step>) -> sim_core::Stop {
        let mut recorder = StepRecorder {
            steps,
            clocks: Default::default(),
        };
        for (clock, machine) in recorder.clocks.iter_mut().zip(self.machines()) {
            *clock = (machine.elapsed().as_nanos(), 0);
        }
        let clocks = self.machines().iter().map(Machine::elapsed);
        let next = clocks.filter(|&clock| clock >= self.reached).min();
        let limit = next.unwrap_or(self.reached) + Time::from_nanos(1);
        self.run_observed(limit.into(), &mut recorder)
    }

    fn cpus(&self) -> usize {
        self.machines().len()
    }

    fn usage(&self) -> Usage {
        Usage {
            time: sim_core::Machine::elapsed(self),
            instructions: self.machines().iter().map(Machine::instructions).sum(),
            vector_instructions: 0,
            flops: 0,
        }
    }

    fn tick(&self) -> sim_core::Time {
        sim_core::Time::from_nanos(1)
    }

    fn pc(&self, cpu: usize) -> u32 {
        self.machines()[cpu].registers().pc.value().into()
    }

    fn halt_address(&self, cpu: usize) -> Option<u32> {
        let is_halted = match &self.novas {
            Novas::Network(network) if cpu > 0 => network.halted().any(|nova| nova.index == cpu),
            _ => self.has_halted,
        };
        let pc = self.machines()[cpu].registers().pc;
        is_halted.then_some(pc.offset(-1).value().into())
    }

    fn code(&self, cpu: usize, address: u32) -> Option<Code> {
        Some([*self.machines()[cpu].memory().get(address as usize)?, 0, 0])
    }

    fn word(&self, cpu: usize, address: u32) -> Option<u64> {
        self.code(cpu, address).map(|[word, ..]| word.into())
    }

    fn set_word(&mut self, cpu: usize, address: u32, value: u64) {
        self.machines_mut()[cpu].write(Address::new(address as u16), value as u16);
    }

    fn register(&self, cpu: usize, register: Register) -> u64 {
        let registers = self.machines()[cpu].registers();
        match *register.file {
            AC => registers.ac[register.number].into(),
            CARRY => registers.carry.into(),
            PC => registers.pc.value().into(),
            _ => panic!("a Nova has no register {register}"),
        }
    }

    fn set_register(&mut self, cpu: usize, register: Register, value: u64) {
        let registers = self.machines_mut()[cpu].registers_mut();
        match *register.file {
            AC => registers.ac[register.number] = value as u16,
            CARRY => registers.carry = value != 0,
            PC => registers.pc = Address::new(value as u16),
            _ => panic!("a Nova has no register {register}"),
        }
    }
}

/// Works out each instruction's moments from the spans that an observer is given.
struct StepRecorder<'a> {
    steps: &'a mut Vec<Step>,
    /// For each machine, when its last instruction ended, and the overhead since.
    clocks: [(u64, u64); Network::MAX_MACHINES],
}

impl Observer for StepRecorder<'_> {
    fn instruction(&mut self, executed: Executed) {
        let (began, overhead) = self.clocks[executed.cpu];
        let issued = began + overhead;
        let finished = issued + executed.time.as_nanos();
        self.clocks[executed.cpu] = (finished, 0);
        self.steps.push(Step {
            executed,
            began,
            issued,
            finished,
            flops: 0,
            pipeline: None,
        });
    }

    fn overhead(&mut self, cpu: usize, time: sim_core::Time) {
        self.clocks[cpu].1 += time.as_nanos();
    }
}

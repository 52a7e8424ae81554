//! A whole Cray: its CPUs, one memory, the shared registers and our console.

mod calls;
mod fetch;
mod hazard;
mod processor;
mod schedule;
mod trace;
mod turn;

use std::ops::Range;

use calls::Link;
use processor::State;
pub(crate) use processor::{Event, Processor};
use turn::Interleave;
pub(crate) use turn::{Queue, Turn};

use crate::execute::{Common, Recursion};
use crate::fast::FastPath;
use crate::image::MAILBOX_WORDS;
use crate::model::Key;
use crate::timing::{Banks, Timing};
use crate::{
    Breakdown, Cause, Clocks, Cluster, Console, Cpu, Fault, Feature, Image, InstructionSet, Memory,
    Mismatch, Model, Observer, Segment, Stop, Tier, TierCounters, Time,
};

pub(crate) const MAX_CPUS: usize = 8;

/// Why a machine cannot be built or loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MachineError {
    /// The model cannot have so many CPUs.
    #[error("this Cray has {}, not {asked}", match most { 1 => "one CPU".into(), _ => format!("1 to {most} CPUs") })]
    CpuCount {
        /// The number asked for.
        asked: usize,
        /// The model's.
        most: usize,
    },
    /// The image is for another instruction set.
    #[error(transparent)]
    Mismatch(#[from] Mismatch),
    /// The image reaches past the end of memory.
    #[error("the program needs {needed} words of memory, and the machine has {size}")]
    ImageTooLarge {
        /// One more than its highest address.
        needed: usize,
        /// The size of memory.
        size: usize,
    },
}

/// All that the CPUs contend for.
#[derive(Debug)]
pub(crate) struct Shared {
    pub common: Common,
    pub banks: Banks,
    pub console: Console,
    /// When the shared registers were last kept from other CPUs.
    registers_busy: Range<u64>,
}

impl Shared {
    /// When the shared registers can be used, from `now` on.
    pub fn registers_free(&self, now: u64) -> u64 {
        match self.registers_busy.contains(&now) {
            true => self.registers_busy.end,
            false => now,
        }
    }

    pub fn use_registers(&mut self, timing: &Timing, now: u64) {
        self.registers_busy = now..now + timing.times.get(Key::SharedAccess);
    }
}

/// A simulated Cray. Methods that take a CPU or cluster number panic if there is no such thing.
pub struct Machine {
    model: Model,
    processors: Vec<Processor>,
    shared: Shared,
    fast: FastPath,
    interleave: Interleave,
    link: Link,
    /// The CPUs that wait for semaphores, in order of arrival.
    queue: Vec<usize>,
    /// The time at the last stop. Single CPUs may be a little ahead or behind.
    clock: u64,
    /// An instruction's fault ends the program: running again only repeats it.
    fault: Option<Fault>,
}

impl Machine {
    /// A machine with zeroed memory, using `cpus` of its CPUs.
    ///
    /// # Errors
    /// Unless `cpus` is from 1 to the model's number.
    pub fn new(model: Model, cpus: usize) -> Result<Self, MachineError> {
        let (set, most) = (model.instruction_set(), model.cpus());
        match (1..=most).contains(&cpus) {
            true => Ok(Self::with_set(model, cpus, set)),
            false => Err(MachineError::CpuCount { asked: cpus, most }),
        }
    }

    fn with_set(model: Model, cpus: usize, set: InstructionSet) -> Self {
        let interleave = Interleave::new(&model, cpus);
        Self {
            interleave,
            processors: (0..cpus).map(|n| Processor::new(n, &model, set)).collect(),
            shared: Shared {
                common: Common {
                    memory: Memory::new(model.memory_words() as usize),
                    clusters: Default::default(),
                    stream: Default::default(),
                    recursion: set
                        .has(Feature::VectorRecursion)
                        .then(|| Recursion::new(&model)),
                },
                banks: Banks::new(&model, cpus, interleave.clocks()),
                console: Console::default(),
                registers_busy: 0..0,
            },
            fast: FastPath::new(&model, set),
            link: Link::default(),
            queue: Vec::new(),
            clock: 0,
            fault: None,
            model,
        }
    }

    /// Starts afresh with a program: only the console's queues, the front end, the checks and the
    /// tier are kept. Every CPU begins at the start address, in cluster 1, with its number in A1.
    /// Memory is bidirectional if both the machine and the one that the image was made for can do
    /// that.
    ///
    /// # Errors
    /// If the image does not fit in memory, or needs another instruction set. The machine is then
    /// unchanged.
    pub fn load(&mut self, image: &Image) -> Result<(), MachineError> {
        let set = image.instruction_set_on(&self.model)?;
        let mailbox_end = image.console().map(|first| first.get() + MAILBOX_WORDS);
        let end = image.segments().last().map(Segment::end).max(mailbox_end);
        let (needed, size) = (end.unwrap_or(0) as usize, self.memory().size());
        if needed > size {
            return Err(MachineError::ImageTooLarge { needed, size });
        }
        let mut fresh = Self::with_set(self.model.clone(), self.cpus(), set);
        for (address, word) in image.words() {
            fresh.memory_mut().words_mut()[address.get() as usize] = word;
        }
        for processor in &mut fresh.processors {
            processor.cpu.p = image.start();
            processor.cpu.modes.bidirectional &= image.instruction_set().has(Feature::Controls);
        }
        fresh.check_memory_order(self.processors[0].hazards.is_some());
        fresh.set_tier(self.fast.tier());
        fresh.shared.console = std::mem::take(&mut self.shared.console);
        fresh.shared.console.attach(image.console());
        fresh.link = self.link.for_next_job();
        *self = fresh;
        Ok(())
    }

    /// Makes it a fault for a vector or block transfer to share a word with an unfinished one in the
    /// other direction, which the real machine might let it overtake. It is off to begin with, and
    /// changes no time.
    pub fn check_memory_order(&mut self, is_on: bool) {
        for processor in &mut self.processors {
            processor.hazards = is_on.then(Box::default);
        }
    }

    /// Sets the highest tier that [`Self::run`] may use. It changes no simulated result.
    pub fn set_tier(&mut self, tier: Tier) {
        self.fast.set_tier(tier);
    }

    /// What each tier has done since the program was loaded.
    pub fn tier_counters(&self) -> TierCounters {
        self.fast.counters(self.instructions())
    }

    /// Runs until [`Self::elapsed`] reaches `limit`, or there is another reason to stop. Running
    /// in slices gives the same results and times as one run.
    pub fn run(&mut self, limit: Time) -> Stop {
        self.run_fast(self.end_of_run(limit))
    }

    /// As [`Self::run`], telling `observer` of each instruction. It does without the fast path.
    pub fn run_observed(&mut self, limit: Time, observer: &mut dyn Observer) -> Stop {
        self.run_reference(self.end_of_run(limit), observer)
    }

    /// A run that ended in the middle of a slot would leave the CPUs at odds about the time.
    fn end_of_run(&self, limit: Time) -> u64 {
        self.interleave.round_up(self.model.clocks_in(limit))
    }

    /// As [`Self::run`], but lets time pass to the limit in place of [`Stop::AwaitingInput`].
    pub fn idle_until(&mut self, limit: Time) -> Stop {
        match self.run(limit) {
            Stop::AwaitingInput => {
                self.clock = self.clock.max(self.model.clocks_in(limit));
                Stop::Limit
            }
            other => other,
        }
    }

    /// The model that it was built from.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The instruction set that it is executing, which depends on the program's mode.
    pub fn instruction_set(&self) -> InstructionSet {
        self.processors[0].cpu.set
    }

    /// The simulated time since the program was loaded.
    pub fn elapsed(&self) -> Time {
        self.model.time_of(self.clocks())
    }

    /// The same, in clock periods.
    pub fn clocks(&self) -> Clocks {
        Clocks::new(self.clock)
    }

    /// Instructions issued, by all CPUs.
    pub fn instructions(&self) -> u64 {
        self.processors.iter().map(|p| p.instructions).sum()
    }

    /// Those of them with opcodes 140 to 177.
    pub fn vector_instructions(&self) -> u64 {
        self.processors.iter().map(|p| p.vector_instructions).sum()
    }

    /// The results that the floating-point units of all CPUs have given.
    pub fn flops(&self) -> u64 {
        self.processors.iter().map(|p| p.cpu.flops).sum()
    }

    /// Instruction buffers filled, by all CPUs.
    pub fn buffer_misses(&self) -> u64 {
        self.processors.iter().map(|p| p.buffers.misses).sum()
    }

    /// Where one CPU's clock periods went. The total is [`Self::clocks`], except that while
    /// several CPUs are running each has got to a slightly different time.
    pub fn breakdown(&self, cpu: usize) -> Breakdown {
        let Processor { timing, state, .. } = &self.processors[cpu];
        let mut breakdown = timing.breakdown();
        let lag = self.clock.saturating_sub(timing.now());
        match state {
            State::Running => {}
            State::Waiting(_) => breakdown.charge(Cause::Semaphore, lag),
            State::Parked | State::Calling | State::Exited => breakdown.charge(Cause::Idle, lag),
        }
        breakdown
    }

    /// The number of CPUs in use.
    pub fn cpus(&self) -> usize {
        self.processors.len()
    }

    /// One CPU's registers.
    pub fn cpu(&self, number: usize) -> &Cpu {
        &self.processors[number].cpu
    }

    /// One CPU's registers, to change.
    pub fn cpu_mut(&mut self, number: usize) -> &mut Cpu {
        &mut self.processors[number].cpu
    }

    /// The shared registers of cluster 1 to 9.
    pub fn cluster(&self, number: usize) -> &Cluster {
        &self.shared.common.clusters[number - 1]
    }

    /// The shared registers of cluster 1 to 9, to change.
    pub fn cluster_mut(&mut self, number: usize) -> &mut Cluster {
        &mut self.shared.common.clusters[number - 1]
    }

    /// Common memory.
    pub fn memory(&self) -> &Memory {
        &self.shared.common.memory
    }

    /// Common memory, to change. Code already in an instruction buffer is not affected.
    pub fn memory_mut(&mut self) -> &mut Memory {
        &mut self.shared.common.memory
    }

    /// The console.
    pub fn console(&mut self) -> &mut Console {
        &mut self.shared.console
    }
}

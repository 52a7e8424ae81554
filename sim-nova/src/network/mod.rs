//! Several Novas joined by their Multiprocessor Communications Adapters.
//!
//! The machines share no memory, so each runs alone for a short frame of simulated time, and the
//! words that crossed the [`link`] in that frame are then delivered. Frames lie on a fixed grid, so
//! the result does not depend on where runs end.
//!
//! That defines the result, but in most frames no machine affects another, and [`frames`] passes
//! over those. To find the next frame that matters, each machine but the first takes a [`lead`].

mod frames;
mod lead;
mod link;

use derive_more::Add;
use sim_core::{Observer, Unobserved};

use crate::console::Console;
use crate::devices::Adapter;
use crate::fault::Stop;
use crate::machine::{Machine, WhenAwaiting};
use crate::model::Model;
use crate::tape::Tape;
use crate::time::Time;
use crate::{Tier, TierCounters};
use lead::Runner;
use link::Link;

/// A word reaches memory at most this long after it crossed the link.
const FRAME: Time = Time::from_micros(100);

/// A network was asked for with no machines, or too many.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a network has from 1 to {most} machines, not {0}", most = Network::MAX_MACHINES)]
pub struct NetworkSizeError(usize);

/// How a network has saved the host time. Like [`TierCounters`], these describe the simulator and
/// not the simulated machines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Add)]
#[non_exhaustive]
pub struct NetworkCounters {
    /// The frames in which the machines took turns. The rest were passed over.
    pub frames: u64,
    /// Instructions that the first machine executed on its way through frames passed over.
    pub solo: u64,
    /// Instructions that the others executed ahead of the network's time, and that stood.
    pub ahead: u64,
    /// Instructions that they executed ahead, and that were undone.
    pub undone: u64,
    /// How often a machine was rolled back because a word was to reach it.
    pub rollbacks_for_words: u64,
    /// How often one was rolled back because the run stopped.
    pub rollbacks_for_stops: u64,
    /// How often a machine took generated code from another, instead of compiling its own.
    pub adoptions: u64,
}

/// Novas of one model on one link. The machine at index 0 has adapter number 1, and the console.
#[derive(Clone, Debug)]
pub struct Network {
    machines: Vec<Machine>,
    /// Why each machine is not running. The first machine's `Halt` and any `Fault` are reported,
    /// and cleared, when the others have finished the frame.
    stopped: Vec<Option<Stop>>,
    /// One for each machine. None has a lead between runs.
    runners: Vec<Runner>,
    link: Link,
    frame_end: Time,
    /// Whether any machine may have run in the current frame.
    frame_begun: bool,
    counters: NetworkCounters,
}

impl Network {
    /// Adapter numbers have four bits, and none is zero.
    pub const MAX_MACHINES: usize = 15;

    /// So many machines, just switched on.
    pub fn new(model: Model, count: usize) -> Result<Self, NetworkSizeError> {
        if !(1..=Self::MAX_MACHINES).contains(&count) {
            return Err(NetworkSizeError(count));
        }
        let link = Link::new(&model);
        let mut machines = vec![Machine::new(model); count];
        for (index, machine) in machines.iter_mut().enumerate() {
            machine.index = index;
            machine.bus.adapter = Some(Adapter::new(index as u16 + 1));
        }
        let stopped = vec![None; count];
        Ok(Self {
            machines,
            stopped,
            runners: vec![Runner::default(); count],
            link,
            frame_end: FRAME,
            frame_begun: false,
            counters: NetworkCounters::default(),
        })
    }

    /// Loads the same tape into every machine.
    pub fn load(&mut self, tape: &Tape) {
        for machine in &mut self.machines {
            machine.load(tape);
        }
        self.stopped.fill(None);
    }

    /// The machines, in order of adapter number.
    pub fn machines(&self) -> &[Machine] {
        &self.machines
    }

    /// The machines, to be loaded or changed one by one. Only the network should run them.
    pub fn machines_mut(&mut self) -> &mut [Machine] {
        &mut self.machines
    }

    /// The first machine's teletype.
    pub fn console(&mut self) -> &mut Console {
        self.machines[0].console()
    }

    /// Simulated time since power-on, on the first machine.
    pub fn elapsed(&self) -> Time {
        self.machines[0].elapsed()
    }

    /// The instructions executed by all the machines, those of idle loops included.
    pub fn instructions(&self) -> u64 {
        self.machines.iter().map(Machine::instructions).sum()
    }

    /// As [`Machine::set_tier`], for every machine. On [`Tier::Reference`] those that are not idle
    /// take their turns in every frame.
    pub fn set_tier(&mut self, tier: Tier) {
        for machine in &mut self.machines {
            machine.set_tier(tier);
        }
    }

    /// The sum of the machines' [`Machine::tier_counters`].
    pub fn tier_counters(&self) -> TierCounters {
        self.machines.iter().map(Machine::tier_counters).sum()
    }

    /// What the network has done since power-on to save the host time.
    pub fn counters(&self) -> NetworkCounters {
        self.counters
    }

    /// The machines, other than the first, that have halted. A run does not stop for those.
    pub fn halted(&self) -> impl Iterator<Item = &Machine> {
        let others = self.machines.iter().zip(&self.stopped).skip(1);
        others.filter_map(|(machine, stop)| (*stop == Some(Stop::Halt)).then_some(machine))
    }

    /// As [`Machine::run`]. `Halt` and `Output` are the first machine's, and a `Fault` may be any
    /// machine's; another machine that halts stays halted. `AwaitingInput` means that the first
    /// machine is waiting for a key and the others are idle.
    pub fn run(&mut self, limit: Time) -> Stop {
        self.resume(limit, WhenAwaiting::Return, &mut Unobserved)
    }

    /// As [`Machine::run_observed`]. The machines take turns of 100 µs.
    pub fn run_observed(&mut self, limit: Time, observer: &mut (impl Observer + ?Sized)) -> Stop {
        self.resume(limit, WhenAwaiting::Return, observer)
    }

    /// As [`Machine::idle_until`].
    pub fn idle_until(&mut self, limit: Time) -> Stop {
        self.resume(limit, WhenAwaiting::Idle, &mut Unobserved)
    }
}

//! Several Novas joined by their Multiprocessor Communications Adapters.
//!
//! The machines share no memory, so each runs alone for a short frame of simulated time, and the
//! words that crossed the link in that frame are then delivered. Frames lie on a fixed grid, so the
//! result does not depend on where runs end.

mod link;

use sim_core::{Observer, Unobserved};

use crate::console::Console;
use crate::devices::Adapter;
use crate::fault::Stop;
use crate::machine::{Machine, WhenAwaiting};
use crate::model::Model;
use crate::tape::Tape;
use crate::time::Time;
use crate::{Tier, TierCounters};
use link::Link;

/// A word reaches memory at most this long after it crossed the link.
const FRAME: Time = Time::from_micros(100);

/// A network was asked for with no machines, or too many.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a network has from 1 to {most} machines, not {0}", most = Network::MAX_MACHINES)]
pub struct NetworkSizeError(usize);

/// Novas of one model on one link. The machine at index 0 has adapter number 1, and the console.
#[derive(Clone, Debug)]
pub struct Network {
    machines: Vec<Machine>,
    /// Why each machine is not running. The first machine's `Halt` and any `Fault` are reported,
    /// and cleared, when the others have finished the frame.
    stopped: Vec<Option<Stop>>,
    link: Link,
    frame_end: Time,
    /// Whether any machine may have run in the current frame.
    frame_begun: bool,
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
            link,
            frame_end: FRAME,
            frame_begun: false,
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

    /// As [`Machine::set_tier`], for every machine.
    pub fn set_tier(&mut self, tier: Tier) {
        for machine in &mut self.machines {
            machine.set_tier(tier);
        }
    }

    /// The sum of the machines' [`Machine::tier_counters`].
    pub fn tier_counters(&self) -> TierCounters {
        self.machines.iter().map(Machine::tier_counters).sum()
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

    fn resume<O: Observer + ?Sized>(
        &mut self,
        limit: Time,
        awaiting: WhenAwaiting,
        observer: &mut O,
    ) -> Stop {
        for machine in &mut self.machines {
            machine.bus.refresh();
        }
        loop {
            if !self.frame_begun {
                if awaiting == WhenAwaiting::Return && self.is_awaiting_input() {
                    self.run_all(self.frame_end - FRAME, false, observer);
                    return Stop::AwaitingInput;
                }
                self.skip_idle_frames(limit);
                self.frame_begun = true;
            }
            let stop = if limit < self.frame_end {
                self.run_all(limit, false, observer).or(Some(Stop::Limit))
            } else {
                self.finish_frame(observer)
            };
            if stop == Some(Stop::Output) {
                // The host may read the counters now, so the others come level with the first.
                self.run_all(self.elapsed().min(self.frame_end), false, observer);
            }
            if let Some(stop) = stop {
                return stop;
            }
        }
    }

    fn finish_frame<O: Observer + ?Sized>(&mut self, observer: &mut O) -> Option<Stop> {
        let end = self.frame_end;
        if let Some(stop) = self.run_all(end, !observer.is_watching(), observer) {
            return Some(stop);
        }
        let link_is_working = Link::is_working(&self.machines);
        let to_report = self
            .stopped
            .iter()
            .enumerate()
            .position(|(index, stop)| match stop {
                Some(Stop::Halt) => index == 0,
                _ => stop.is_some(),
            });
        if link_is_working || to_report.is_some() {
            self.run_all(end, false, observer);
        }
        if link_is_working {
            self.link.carry(&mut self.machines, end, observer);
        }
        self.frame_end += FRAME;
        self.frame_begun = false;
        self.stopped[to_report?].take()
    }

    /// Runs each machine to `limit`, unless the first has output to report. If `lazily`, those that
    /// would only idle are left behind, to catch up at a stroke when it matters.
    fn run_all(
        &mut self,
        limit: Time,
        lazily: bool,
        observer: &mut (impl Observer + ?Sized),
    ) -> Option<Stop> {
        for (machine, stopped) in self.machines.iter_mut().zip(&mut self.stopped) {
            if stopped.is_some() || lazily && machine.idles_until() >= limit {
                continue;
            }
            match machine.resume(limit, WhenAwaiting::Idle, observer) {
                Stop::Limit | Stop::AwaitingInput => {}
                Stop::Output => return Some(Stop::Output),
                stop => *stopped = Some(stop),
            }
        }
        None
    }

    fn running(&self) -> impl Iterator<Item = &Machine> {
        self.machines
            .iter()
            .zip(&self.stopped)
            .filter_map(|(machine, stop)| stop.is_none().then_some(machine))
    }

    fn is_awaiting_input(&self) -> bool {
        self.machines[0].is_awaiting_input()
            && (self.running()).all(|machine| machine.index == 0 || machine.is_settled())
            && !Link::is_working(&self.machines)
    }

    /// Moves to the first frame in which anything can happen.
    fn skip_idle_frames(&mut self, limit: Time) {
        let until = self
            .running()
            .map(Machine::idles_until)
            .fold(limit, Time::min);
        if until > self.frame_end && !Link::is_working(&self.machines) {
            self.frame_end = FRAME.times(until.periods(FRAME));
        }
    }
}

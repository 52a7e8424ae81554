//! What instructions cost: the issue logic of one CPU.
//!
//! Nothing ticks. A scoreboard keeps the clock period at which each register, unit and port comes
//! free, and an instruction issues at the latest of those that it needs.
//!
//! Each reservation also knows when it would have ended if no bank had been busy. The part of a
//! wait beyond that is charged to [`Cause::Bank`].
//!
//! Modelled: register and unit reservations, branch times, chaining, ports, and conflicts.
//! Not modelled: I/O.

mod banks;
mod buffers;
mod cost;
mod cray1;
mod decoded;
mod delay;
mod scoreboard;
mod snapshot;
mod streams;
mod work;

pub(crate) use banks::{Banks, Geometry, Grant, Lone, Request, Table};
pub(crate) use buffers::{Buffers, Entry, Line, LineId, LineSize};
pub use cost::{Cost, Unit};
pub(crate) use decoded::{Decoded, DecodedTable, decoded_table};
use scoreboard::{Hold, Scoreboard, Slot};
pub(crate) use snapshot::Reservation;
pub(crate) use streams::is_load;
use streams::{Arrival, Stream};

use crate::isa::Class;
use crate::model::Key;
use crate::{Breakdown, Cause, Instruction, Model};

/// A model's parameters, laid out for speed.
#[derive(Clone, Debug)]
pub(crate) struct Times {
    parameters: [u32; Key::COUNT],
    latencies: [u8; Class::ALL.len()],
    /// Whether any of the rules in [`cray1`] is on.
    has_cray1_rules: bool,
}

impl Times {
    pub fn new(model: &Model) -> Self {
        Self {
            parameters: std::array::from_fn(|index| model.parameters()[index].value as u32),
            latencies: Class::ALL.map(|class| model.get(cost::latency_key(class)) as u8),
            has_cray1_rules: cray1::RULES.iter().any(|&key| model.get(key) != 0),
        }
    }

    #[inline(always)]
    pub fn get(&self, key: Key) -> u64 {
        self.parameters[key as usize].into()
    }

    #[inline(always)]
    pub fn latency(&self, class: Class) -> u64 {
        self.latencies[class as usize].into()
    }

    fn is_on(&self, key: Key) -> bool {
        self.get(key) != 0
    }
}

/// One CPU's clock and reservations.
#[derive(Clone, Debug)]
pub(crate) struct Timing {
    /// The earliest clock period in which the next instruction can issue.
    now: u64,
    breakdown: Breakdown,
    board: Scoreboard,
    arrivals: [Arrival; 8],
    /// The latest instruction to have chained to each V register, and the latest in each port.
    readers: [Option<Stream>; 8],
    ports: [Option<Stream>; Slot::PORTS.len()],
    pub times: Times,
}

impl Timing {
    /// Where the clock is, for generated code to [publish](Self::publish_clock).
    pub const CLOCK: usize = std::mem::offset_of!(Self, now);

    pub fn new(model: &Model) -> Self {
        Self {
            now: 0,
            breakdown: Breakdown::default(),
            board: Scoreboard::new(),
            arrivals: Default::default(),
            readers: Default::default(),
            ports: Default::default(),
            times: Times::new(model),
        }
    }

    #[inline(always)]
    pub fn now(&self) -> u64 {
        self.now
    }

    pub fn breakdown(&self) -> Breakdown {
        self.breakdown
    }

    /// Advances the clock. Taking a cause here ensures that every period has one.
    #[inline(always)]
    pub fn spend(&mut self, clocks: u64, cause: Cause) {
        self.now += clocks;
        self.breakdown.charge(cause, clocks);
    }

    #[inline(always)]
    pub fn wait_until(&mut self, clock: u64, cause: Cause) {
        self.spend(clock.saturating_sub(self.now), cause);
    }

    /// Waits as long as `hold` would last with free banks, and returns when it really ends. The
    /// caller charges the rest to the banks once it has met all its holds.
    #[inline(always)]
    #[must_use]
    fn meet(&mut self, hold: Hold) -> u64 {
        let clocks = hold.nominal().saturating_sub(self.now);
        self.now += clocks;
        // Three stores to fixed addresses are quicker on the host than one to an address computed
        // this late.
        for cause in Hold::CAUSES {
            (self.breakdown).charge(cause, clocks * u64::from(hold.cause() == cause));
        }
        hold.until()
    }

    /// Waits for every resource of this CPU that the instruction needs. A second call changes
    /// nothing.
    #[inline(always)]
    pub fn hold(&mut self, decoded: &Decoded, x: Instruction, bidirectional: bool) {
        let [a, b, c, d] = decoded.needs.map(|slot| self.board[slot]);
        let mut ready = self.meet(a.max(b).max(c.max(d)));
        if decoded.class.has_further_rules() {
            ready = ready.max(self.meet_class(decoded.class, x, bidirectional));
        }
        self.wait_until(ready, Cause::Bank);
        if self.times.has_cray1_rules {
            self.hold_as_cray1(decoded, x);
        }
    }

    #[inline(always)]
    fn meet_class(&mut self, class: Class, x: Instruction, bidirectional: bool) -> u64 {
        match class {
            Class::ScalarLoad | Class::ScalarStore => {
                let index = if x.h() == 0 {
                    Slot::ALWAYS_FREE
                } else {
                    Slot::a(x.h())
                };
                let index = self.board[index].later(self.times.get(Key::IndexHold));
                self.meet(index.max(self.board[Slot::SCALAR_PATH]))
            }
            Class::BranchOnA => self.meet_branch(Slot::a(0)),
            Class::BranchOnS => self.meet_branch(Slot::s(0)),
            Class::Shared | Class::ReadClock => self.now,
            Class::CompleteReferences => self.meet(self.board[Slot::REFERENCES]),
            Class::Exit => self.meet(self.board.latest()),
            _ => self.meet_stream(class, x, bidirectional),
        }
    }

    #[inline(always)]
    fn meet_branch(&mut self, tested: Slot) -> u64 {
        let (hold, settling) = (self.board[tested], self.times.get(Key::BranchHold));
        let ready = self.meet(hold);
        self.wait_until(hold.nominal() + settling, Cause::Branch);
        ready + settling
    }

    /// Issues an instruction that keeps no unit busy. A third parcel takes no time.
    #[inline(always)]
    pub fn issue_scalar(&mut self, decoded: &Decoded, parcels: u32) {
        let ready = self.now + self.times.latency(decoded.class);
        self.board[decoded.result] = Hold::new(ready, Cause::Operand);
        self.spend(parcels.min(2).into(), Cause::Issue);
    }

    #[inline(always)]
    pub fn issue_jump(&mut self, decoded: &Decoded) {
        let next = self.now + self.times.latency(decoded.class);
        self.spend(decoded.parcels.into(), Cause::Issue);
        self.wait_until(next, Cause::Branch);
    }

    /// Issues a scalar load or store. One that meets a busy bank still issues, and delays the next.
    #[inline(always)]
    pub fn issue_reference(&mut self, decoded: &Decoded, grant: u64) {
        let accepted = Hold::delayed(self.now, grant, Cause::Memory);
        let after = |clocks| accepted.later(clocks);
        let done = after(self.times.latency(decoded.class));
        self.board[decoded.result] = done;
        self.board.extend(Slot::REFERENCES, done);
        self.board[Slot::SCALAR_PATH] = after(1);
        self.board[Slot::STREAM_PATH] = after(1 + self.times.get(Key::AfterScalar));
        self.spend(2, Cause::Issue);
    }
}

//! What instructions cost: the issue logic of one CPU.
//!
//! Nothing ticks. A scoreboard keeps the clock period at which each register, unit and port comes
//! free, and an instruction issues at the latest of those that it needs.
//!
//! Modelled: register and unit reservations, branch times, chaining, ports, and conflicts.
//! Not modelled: I/O, and result-path collisions, which the X-MP is not known to have.

mod banks;
mod buffers;
mod cost;
mod decoded;
mod scoreboard;
mod snapshot;
mod streams;
mod work;

pub(crate) use banks::{Banks, ConflictMask, Grant, Page};
pub(crate) use buffers::{Buffers, LINE_PARCELS, Line, LineId, same_line};
pub use cost::{Cost, Unit};
pub(crate) use decoded::{Decoded, DecodedTable, decoded_table};
use scoreboard::{Hold, Scoreboard, Slot};
pub(crate) use snapshot::Reservation;
use streams::Arrival;
pub(crate) use streams::is_load;

use crate::isa::Class;
use crate::model::Key;
use crate::{Breakdown, Cause, Instruction, Model};

/// A model's parameters, laid out for speed.
#[derive(Clone, Debug)]
pub(crate) struct Times {
    parameters: [u32; Key::COUNT],
    latencies: [u8; Class::ALL.len()],
}

impl Times {
    pub fn new(model: &Model) -> Self {
        Self {
            parameters: std::array::from_fn(|index| model.parameters()[index].value as u32),
            latencies: Class::ALL.map(|class| model.get(cost::latency_key(class)) as u8),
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
    pub times: Times,
}

impl Timing {
    pub fn new(model: &Model) -> Self {
        Self {
            now: 0,
            breakdown: Breakdown::default(),
            board: Scoreboard::new(),
            arrivals: Default::default(),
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

    #[inline(always)]
    fn wait(&mut self, hold: Hold) {
        let clocks = hold.until().saturating_sub(self.now);
        self.now += clocks;
        // Three stores to fixed addresses are quicker on the host than one to an address computed
        // this late.
        for cause in Hold::CAUSES {
            self.breakdown
                .charge(cause, clocks * u64::from(hold.is_for(cause)));
        }
    }

    /// Waits for the registers and units that the instruction names.
    #[inline(always)]
    pub fn hold_for_registers(&mut self, decoded: &Decoded) {
        let [a, b, c, d] = decoded.needs.map(|slot| self.board[slot]);
        self.wait(a.max(b).max(c.max(d)));
    }

    /// Waits for every resource of this CPU that the instruction needs. A second call changes
    /// nothing.
    #[inline(always)]
    pub fn hold(&mut self, decoded: &Decoded, x: Instruction, bidirectional: bool) {
        self.hold_for_registers(decoded);
        if decoded.class.has_further_rules() {
            self.hold_for_class(decoded.class, x, bidirectional);
        }
    }

    #[inline(always)]
    fn hold_for_class(&mut self, class: Class, x: Instruction, bidirectional: bool) {
        match class {
            Class::ScalarLoad | Class::ScalarStore => {
                let index = if x.h() == 0 {
                    Slot::ALWAYS_FREE
                } else {
                    Slot::a(x.h())
                };
                let index = self.board[index].later(self.times.get(Key::IndexHold));
                self.wait(index.max(self.board[Slot::SCALAR_PATH]));
            }
            Class::BranchOnA => self.hold_for_branch(Slot::a(0)),
            Class::BranchOnS => self.hold_for_branch(Slot::s(0)),
            Class::Shared => {}
            Class::CompleteReferences => self.wait(self.board[Slot::REFERENCES]),
            Class::Exit => self.wait(self.board.latest()),
            _ => self.hold_for_stream(class, x, bidirectional),
        }
    }

    #[inline(always)]
    fn hold_for_branch(&mut self, tested: Slot) {
        self.wait(self.board[tested]);
        let settled = self.board[tested].until() + self.times.get(Key::BranchHold);
        self.wait_until(settled, Cause::Branch);
    }

    #[inline(always)]
    pub fn issue_scalar(&mut self, decoded: &Decoded, parcels: u32) {
        let ready = self.now + self.times.latency(decoded.class);
        self.board[decoded.result] = Hold::new(ready, Cause::Operand);
        self.spend(parcels.into(), Cause::Issue);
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
        let after = |clocks| Hold::new(grant + clocks, Cause::Memory);
        let done = after(self.times.latency(decoded.class));
        self.board[decoded.result] = done;
        self.board.extend(Slot::REFERENCES, done);
        self.board[Slot::SCALAR_PATH] = after(1);
        self.board[Slot::STREAM_PATH] = after(1 + self.times.get(Key::AfterScalar));
        self.spend(2, Cause::Issue);
    }
}

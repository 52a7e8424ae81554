//! The reference interpreter for one CPU: fetch, hold, execute, issue.

use sim_core::{Observer, Pipeline, Step, Unobserved};

use super::Shared;
use super::hazard::Hazards;
use crate::execute::{Effect, execute};
use crate::fast::Cursor;
use crate::isa::Class;
use crate::model::Key;
use crate::timing::{Buffers, Decoded, DecodedTable, Timing, decoded_table};
use crate::{
    Breakdown, Cause, Cpu, Executed, Fault, FaultKind, Instruction, Model, ParcelAddress, Time,
    WordAddress,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    Running,
    /// Holding issue on this test-and-set.
    Waiting(Instruction),
    /// Waiting for the console.
    Parked,
    Exited,
}

/// Why a CPU cannot simply go on to its next instruction.
#[derive(Clone, Copy)]
#[repr(u8)]
pub(crate) enum Event {
    /// Nothing has issued: another CPU has to catch up first.
    NotItsTurn,
    /// It used the shared registers, so a semaphore may have cleared.
    Signalled,
    Blocked,
    MailboxStore(WordAddress),
    Exited,
    Fault(Fault),
}

#[derive(Clone, Copy)]
struct Fetched {
    address: ParcelAddress,
    instruction: Instruction,
    decoded: Decoded,
}

#[derive(Clone, Debug)]
pub(crate) struct Processor {
    pub number: usize,
    pub cpu: Cpu,
    pub timing: Timing,
    pub buffers: Buffers,
    pub state: State,
    pub instructions: u64,
    pub vector_instructions: u64,
    /// When the instruction in hand could first have issued.
    pub began: u64,
    pub cursor: Cursor,
    /// The last fetch across buffers: P, the instruction count and the parcels. If that
    /// instruction has to be tried again, it must not pay for the fetch again.
    held: Option<(ParcelAddress, u64, [u16; 2])>,
    /// Whether the semaphore that it waited for has been set on its behalf.
    pub handed_semaphore: bool,
    /// The instruction count and the clocks spent, as far as a trace has accounted for them.
    traced: (u64, Breakdown),
    table: &'static DecodedTable,
    /// Present if the order of transfers is checked.
    pub hazards: Option<Box<Hazards>>,
}

impl Processor {
    pub fn new(number: usize, model: &Model, start: ParcelAddress) -> Self {
        Self {
            number,
            cpu: Cpu::new(number, start),
            timing: Timing::new(model),
            buffers: Buffers::new(),
            state: State::Running,
            instructions: 0,
            vector_instructions: 0,
            began: 0,
            cursor: Cursor::default(),
            held: None,
            handed_semaphore: false,
            traced: Default::default(),
            table: decoded_table(),
            hazards: None,
        }
    }

    /// Tries one instruction, and goes on until the clock reaches `until` or something happens.
    #[inline(always)]
    pub fn run<O: Observer + ?Sized>(
        &mut self,
        shared: &mut Shared,
        until: u64,
        horizon: u64,
        observer: &mut O,
    ) -> Option<Event> {
        loop {
            let Some(mut current) = self.fetch(shared, horizon) else {
                return Some(Event::NotItsTurn);
            };
            loop {
                // Decoding one ahead overlaps the host's table look-ups with the work in hand.
                let length = current.decoded.parcels.into();
                let following = self.decode_at(current.address.offset(length));
                let event = self.issue(current, shared, horizon, observer);
                if event.is_some() || self.timing.now() >= until {
                    return event;
                }
                if self.cpu.p != following.address || !self.buffers.has_pair(following.address) {
                    break;
                }
                current = following;
            }
        }
    }

    /// Tries one instruction.
    pub fn step(&mut self, shared: &mut Shared, horizon: u64) -> Option<Event> {
        match self.fetch(shared, horizon) {
            Some(current) => self.issue(current, shared, horizon, &mut Unobserved),
            None => Some(Event::NotItsTurn),
        }
    }

    /// As [`Self::step`], looking at the scoreboard just before issue and just after.
    pub fn step_traced(
        &mut self,
        shared: &mut Shared,
        horizon: u64,
        traced: &mut Option<Step>,
    ) -> Option<Event> {
        let count = self.instructions;
        if self.traced.0 != count {
            self.traced = (count, self.timing.breakdown());
        }
        let Some(current) = self.fetch(shared, horizon) else {
            return Some(Event::NotItsTurn);
        };
        let (decoded, x) = (&current.decoded, current.instruction);
        if !self.hold(decoded, x, shared, horizon) {
            return Some(Event::NotItsTurn);
        }
        let (before, at_issue) = (self.traced.1, self.timing.breakdown());
        let (pre_issue, flops) = (self.timing.pre_issue(decoded.class, x), self.cpu.flops);
        let event = self.issue(current, shared, horizon, &mut Unobserved);
        if self.instructions != count {
            let words = shared.common.stream.len();
            let after = self.timing.breakdown();
            self.traced = (self.instructions, after);
            let (began, clocks) = (before.total().get(), (after - before).total().get());
            let work = self.timing.work(pre_issue, decoded, x, self.cpu.vl, words);
            *traced = Some(Step {
                executed: self.executed(current.address, x, clocks),
                began,
                issued: at_issue.total().get(),
                finished: work.finished.get(),
                flops: self.cpu.flops - flops,
                pipeline: Some(Pipeline {
                    held: at_issue - before,
                    issuing: after - at_issue,
                    work,
                }),
            });
        }
        event
    }

    /// Waits until the instruction can issue, and says whether it is then this CPU's turn. Doing
    /// so twice changes nothing.
    #[inline(always)]
    fn hold(&mut self, decoded: &Decoded, x: Instruction, shared: &Shared, horizon: u64) -> bool {
        self.timing.hold(decoded, x, self.cpu.modes.bidirectional);
        !decoded.class.is_visible_to_others() || self.takes_turn(decoded, shared, horizon)
    }

    /// An instruction that others could notice issues only before `horizon`.
    #[inline(always)]
    fn issue<O: Observer + ?Sized>(
        &mut self,
        current: Fetched,
        shared: &mut Shared,
        horizon: u64,
        observer: &mut O,
    ) -> Option<Event> {
        let Fetched {
            address: p,
            instruction: x,
            ref decoded,
        } = current;
        if !self.hold(decoded, x, shared, horizon) {
            return Some(Event::NotItsTurn);
        }
        if decoded.class.is_transfer()
            && let Some(hazards) = &mut self.hazards
            && let begins = self.timing.stream_begins(decoded.class, x)
            && let Err(kind) = hazards.check(&self.cpu, decoded, x, begins)
        {
            return Some(self.fail(p, x, kind));
        }

        let now = self.timing.now();
        let effect = execute(&mut self.cpu, &mut shared.common, decoded.op, x, now);
        let timing = &mut self.timing;
        let (next, event) = match effect {
            Effect::Scalar => {
                timing.issue_scalar(decoded, 1);
                (p.offset(1), None)
            }
            Effect::LongScalar => {
                timing.issue_scalar(decoded, 2);
                (p.offset(2), None)
            }
            Effect::Jump(target) => {
                self.buffers.note_jump(target);
                timing.issue_jump(decoded);
                (target, None)
            }
            Effect::Load(address) => {
                timing.issue_reference(decoded, shared.banks.reserve_scalar(address, timing.now()));
                (p.offset(2), None)
            }
            Effect::Store(address) => {
                timing.issue_reference(decoded, shared.banks.reserve_scalar(address, timing.now()));
                let is_mail = shared.console.owns(address);
                (p.offset(2), is_mail.then_some(Event::MailboxStore(address)))
            }
            Effect::Vector => {
                self.vector_instructions += 1;
                timing.issue_vector(decoded.class, x, self.cpu.vl);
                (p.offset(1), None)
            }
            Effect::Transfer => {
                self.vector_instructions += u64::from(decoded.class.is_vector());
                let addresses = shared.common.stream.iter().copied();
                let earliest = timing.stream_begins(decoded.class, x);
                let grant =
                    (shared.banks).reserve_stream(self.number, addresses, timing.now(), earliest);
                if let Some(hazards) = &mut self.hazards {
                    hazards.record(decoded, grant, &timing.times);
                }
                timing.issue_transfer(decoded, x, grant);
                (p.offset(1), None)
            }
            Effect::Blocked if !self.handed_semaphore => {
                self.state = State::Waiting(x.trimmed());
                return Some(Event::Blocked);
            }
            Effect::Shared | Effect::Blocked => {
                self.handed_semaphore = false;
                shared.use_registers(timing, timing.now());
                timing.issue_scalar(decoded, 1);
                (p.offset(1), Some(Event::Signalled))
            }
            Effect::Exit => {
                timing.issue_scalar(decoded, 1);
                self.state = State::Exited;
                (p.offset(1), Some(Event::Exited))
            }
            Effect::Fault(kind) => return Some(self.fail(p, x, kind)),
        };
        self.cpu.p = next;
        self.retire(p, x, observer);
        event
    }

    #[inline(always)]
    fn fetch(&mut self, shared: &Shared, horizon: u64) -> Option<Fetched> {
        let p = self.cpu.p;
        if self.buffers.has_pair(p) {
            return Some(self.decode_at(p));
        }
        let parcels = self.fetch_across_buffers(shared, horizon)?;
        Some(self.decode(p, parcels))
    }

    /// Decodes at `address`. The result is meaningful only if the current buffer has both parcels.
    #[inline(always)]
    fn decode_at(&self, address: ParcelAddress) -> Fetched {
        self.decode(address, self.buffers.pair(address))
    }

    #[inline(always)]
    fn decode(&self, address: ParcelAddress, [first, next]: [u16; 2]) -> Fetched {
        Fetched {
            address,
            instruction: Instruction::from_parts(first, next),
            decoded: self.table[usize::from(first)],
        }
    }

    /// A fill reads memory, so it too has to wait for its turn.
    #[inline(never)]
    fn fetch_across_buffers(&mut self, shared: &Shared, horizon: u64) -> Option<[u16; 2]> {
        let p = self.cpu.p;
        if let Some((address, count, parcels)) = self.held
            && (address, count) == (p, self.instructions)
        {
            return Some(parcels);
        }
        if self.timing.now() >= horizon && self.buffers.would_fill(p) {
            return None;
        }
        let (parcels, delay) = (self.buffers).fetch(p, &shared.common.memory, &self.timing.times);
        self.timing.spend(delay, Cause::Fetch);
        self.held = Some((p, self.instructions, parcels));
        Some(parcels)
    }

    #[inline(always)]
    fn takes_turn(&mut self, decoded: &Decoded, shared: &Shared, horizon: u64) -> bool {
        if decoded.class == Class::Shared && self.timing.now() < horizon {
            let free = shared.registers_free(self.timing.now());
            self.timing.wait_until(free, Cause::Semaphore);
        }
        self.timing.now() < horizon
    }

    #[inline(always)]
    fn retire<O: Observer + ?Sized>(
        &mut self,
        address: ParcelAddress,
        x: Instruction,
        observer: &mut O,
    ) {
        self.instructions += 1;
        let now = self.timing.now();
        let clocks = now - std::mem::replace(&mut self.began, now);
        observer.instruction(self.executed(address, x, clocks));
    }

    #[inline(always)]
    fn executed(&self, address: ParcelAddress, x: Instruction, clocks: u64) -> Executed {
        Executed {
            cpu: self.number,
            address: address.get(),
            code: x.code(),
            time: Time::from_picos(clocks.saturating_mul(self.timing.times.get(Key::ClockPeriod))),
        }
    }

    /// P stays on the instruction, except that `ERR`, like `EX`, leaves it on the next.
    #[cold]
    fn fail(&mut self, p: ParcelAddress, x: Instruction, kind: FaultKind) -> Event {
        let fault = Fault {
            p,
            ..self.fault(x.trimmed(), kind)
        };
        if kind == FaultKind::ErrorExit {
            self.cpu.p = p.offset(1);
        }
        Event::Fault(fault)
    }

    /// A fault of the instruction at P.
    pub fn fault(&self, instruction: Instruction, kind: FaultKind) -> Fault {
        Fault {
            cpu: self.number,
            p: self.cpu.p,
            instruction,
            kind,
        }
    }

    /// Lets a waiting test-and-set issue at `clock`.
    pub fn hand_semaphore(&mut self, clock: u64) {
        self.timing.wait_until(clock, Cause::Semaphore);
        self.handed_semaphore = true;
        self.state = State::Running;
    }

    pub fn unpark(&mut self, clock: u64) {
        self.timing.wait_until(clock, Cause::Idle);
        self.began = self.timing.now();
        self.state = State::Running;
    }
}

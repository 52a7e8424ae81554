//! The reference interpreter for one CPU: fetch, hold, execute, issue.

use sim_core::{Code, Delay, Observer, Unobserved};

use super::Shared;
use super::fetch::Fetched;
use super::hazard::Hazards;
use super::trace::Traced;
use crate::execute::{Effect, execute};
use crate::fast::Cursor;
use crate::isa::Class;
use crate::model::Key;
use crate::timing::{Banks, Buffers, Decoded, DecodedTable, Grant, Request, Timing, decoded_table};
use crate::{
    Cause, Clocks, Cpu, Executed, Fault, FaultKind, Instruction, InstructionSet, Model,
    ParcelAddress, Time, WordAddress,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    Running,
    /// Holding issue on this test-and-set.
    Waiting(Instruction),
    /// Waiting for the console.
    Parked,
    /// Waiting for keys in a call of the front end.
    Calling,
    Exited,
}

/// A scalar store to the console's mailbox, which has issued.
#[derive(Clone, Copy)]
pub(crate) struct MailboxStore {
    pub address: WordAddress,
    pub p: ParcelAddress,
    pub instruction: Instruction,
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
    MailboxStore(MailboxStore),
    Exited,
    Fault(Fault),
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
    pub held: Option<(ParcelAddress, u64, Code)>,
    /// Whether the semaphore that it waited for has been set on its behalf.
    pub handed_semaphore: bool,
    pub(super) traced: Traced,
    pub table: &'static DecodedTable,
    /// Present if the order of transfers is checked.
    pub hazards: Option<Box<Hazards>>,
}

impl Processor {
    pub fn new(number: usize, model: &Model, set: InstructionSet) -> Self {
        Self {
            number,
            cpu: Cpu::new(number, set),
            timing: Timing::new(model),
            buffers: Buffers::new(model, set.mode()),
            state: State::Running,
            instructions: 0,
            vector_instructions: 0,
            began: 0,
            cursor: Cursor::default(),
            held: None,
            handed_semaphore: false,
            traced: Default::default(),
            table: decoded_table(set),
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
                if self.cpu.p != following.address || !self.buffers.has_whole(following.address) {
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

    /// Waits until the instruction can issue, and says whether it is then this CPU's turn. Doing
    /// so twice changes nothing.
    #[inline(always)]
    pub(super) fn hold(&mut self, current: &Fetched, shared: &mut Shared, horizon: u64) -> bool {
        let (decoded, x) = (&current.decoded, current.instruction);
        self.timing.hold(decoded, x, self.cpu.modes.bidirectional);
        if !decoded.class.is_visible_to_others() {
            return true;
        }
        if shared.banks.is_overtaken(self.number) && self.timing.now() < horizon {
            self.hold_again(current, shared);
        }
        self.takes_turn(decoded, shared, horizon)
    }

    #[cold]
    fn hold_again(&mut self, current: &Fetched, shared: &mut Shared) {
        self.accept_delays(&mut shared.banks);
        (self.timing).hold(
            &current.decoded,
            current.instruction,
            self.cpu.modes.bidirectional,
        );
    }

    /// Takes account of any of its transfers that have been overtaken at the banks.
    #[cold]
    pub fn accept_delays(&mut self, banks: &mut Banks) {
        let transfers = banks.take_revisions(self.number);
        let is_traced = self.traced.instructions == self.instructions;
        self.timing.revise(&transfers, |parcel, clocks| {
            (self.traced.delays).extend((is_traced && clocks > 0).then(|| Delay {
                code: [parcel, 0, 0],
                clocks: Clocks::new(clocks),
                references: banks.cycles(self.number, parcel),
            }));
        });
    }

    /// Tells the check of memory order when the transfer that it last saw was granted.
    #[inline(always)]
    pub fn note_grant(&mut self, parcel: u16, grant: Grant) {
        if let Some(hazards) = &mut self.hazards {
            hazards.record(&self.table[usize::from(parcel)], grant, &self.timing.times);
        }
    }

    /// An instruction that others could notice issues only before `horizon`.
    #[inline(always)]
    pub(super) fn issue<O: Observer + ?Sized>(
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
        if !self.hold(&current, shared, horizon) {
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
        let (timing, after) = (&mut self.timing, p.offset(decoded.parcels.into()));
        let (next, event) = match effect {
            Effect::Scalar => {
                timing.issue_scalar(decoded, 1);
                (p.offset(1), None)
            }
            Effect::LongScalar => {
                timing.issue_scalar(decoded, 2);
                (after, None)
            }
            Effect::Jump(target) => {
                self.buffers.note_jump(target);
                timing.issue_jump(decoded);
                (target, None)
            }
            Effect::Load(address) => {
                timing
                    .issue_reference(decoded, shared.banks.book_scalar(self.number, address, now));
                (after, None)
            }
            Effect::Store(address) => {
                timing
                    .issue_reference(decoded, shared.banks.book_scalar(self.number, address, now));
                let is_mail = shared.console.owns(address);
                let store = MailboxStore {
                    address,
                    p,
                    instruction: x,
                };
                (after, is_mail.then_some(Event::MailboxStore(store)))
            }
            Effect::Vector => {
                self.vector_instructions += 1;
                timing.issue_vector(decoded.class, x, self.cpu.vl);
                (p.offset(1), None)
            }
            Effect::Transfer => {
                self.vector_instructions += u64::from(decoded.class.is_vector());
                let request = Request {
                    parcel: x.first(),
                    issued: now,
                    earliest: timing.stream_begins(decoded.class, x),
                };
                let grant =
                    (shared.banks).book_transfer(self.number, request, &mut shared.common.stream);
                self.note_grant(x.first(), grant);
                self.timing.issue_transfer(decoded.class, x, grant);
                if shared.banks.is_overtaken(self.number) {
                    self.accept_delays(&mut shared.banks);
                }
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
            Effect::Fault(kind) => return Some(self.fail(p, x, explain(kind, p, x, shared))),
        };
        self.cpu.p = next;
        self.retire(p, x, observer);
        event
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
    pub(super) fn executed(&self, address: ParcelAddress, x: Instruction, clocks: u64) -> Executed {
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
    pub fn hand_semaphore(&mut self, banks: &mut Banks, clock: u64) {
        if banks.is_overtaken(self.number) {
            self.accept_delays(banks);
        }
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

/// Tells apart the faults that execute alike.
#[cold]
fn explain(kind: FaultKind, p: ParcelAddress, x: Instruction, shared: &Shared) -> FaultKind {
    match kind {
        FaultKind::ErrorExit if shared.common.memory.get(p.word()).is_none() => {
            FaultKind::ProgramRange
        }
        FaultKind::UndefinedInstruction => x.feature().map_or(kind, FaultKind::Lacks),
        _ => kind,
    }
}

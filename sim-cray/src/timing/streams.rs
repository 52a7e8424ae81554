//! Instructions that work through a stream of words: vector operations, and transfers.
//!
//! A consumer issues without waiting for its producer, and takes elements as they arrive. Gaps
//! that bank conflicts put into a load pass down the chain in total, not element by element.

use super::scoreboard::{Hold, Slot};
use super::{Cause, Grant, Times, Timing};
use crate::Instruction;
use crate::isa::Class;
use crate::model::Key;

/// When the elements of a vector become available.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Arrival {
    /// When element 0 is available.
    pub first: u64,
    /// `first`, plus every gap. The stream is over at this plus its length.
    pub steady: u64,
    /// What both would be if no bank were busy.
    pub nominal: u64,
}

impl Arrival {
    fn at(clock: u64) -> Self {
        Self::default().later(clock)
    }

    /// The times at which the banks took a transfer.
    pub fn of(Grant { first, steady, .. }: Grant) -> Self {
        Self {
            first,
            steady,
            nominal: 0,
        }
    }

    fn max(self, other: Self) -> Self {
        Self {
            first: self.first.max(other.first),
            steady: self.steady.max(other.steady),
            nominal: self.nominal.max(other.nominal),
        }
    }

    pub fn later(self, clocks: u64) -> Self {
        Self {
            first: self.first + clocks,
            steady: self.steady + clocks,
            nominal: self.nominal + clocks,
        }
    }

    /// A hold that ends `clocks` after the steady start.
    fn hold(self, clocks: u64, cause: Cause) -> Hold {
        Hold::delayed(self.nominal, self.steady, cause).later(clocks)
    }
}

/// A vector operation or a transfer that has issued.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stream {
    pub class: Class,
    pub parcel: u16,
    /// Its unit or port.
    pub slot: Slot,
    pub length: u16,
}

impl Stream {
    fn instruction(self) -> Instruction {
        Instruction::short(self.parcel)
    }

    /// The V register that it fills.
    pub fn result(self) -> Option<usize> {
        use Class::{Scatter, VectorStore, VectorTest};
        let fills =
            self.class.is_vector() && ![VectorTest, VectorStore, Scatter].contains(&self.class);
        fills.then(|| self.instruction().i())
    }
}

pub(crate) fn is_load(class: Class) -> bool {
    matches!(class, Class::VectorLoad | Class::Gather | Class::BlockLoad)
}

/// 034 and 035 move B registers; 036 and 037, T.
fn moves_b(x: Instruction) -> bool {
    x.h() < 6
}

impl Times {
    /// For how long a transfer keeps its port after its last reference.
    #[inline(always)]
    pub fn port_release(&self, class: Class, length: u64) -> u64 {
        self.get(match class {
            _ if length == 0 => Key::EmptyBlock,
            Class::Gather | Class::Scatter => Key::IndexedPort,
            _ if is_load(class) => Key::LoadPort,
            _ => Key::StorePort,
        })
    }

    fn can_chain(&self, class: Class) -> bool {
        let is_store = matches!(class, Class::VectorStore | Class::Scatter);
        self.is_on(Key::Chaining) && (!is_store || self.is_on(Key::ChainedStores))
    }
}

impl Timing {
    /// [Meets](Self::meet) the holds of a vector operation or a transfer.
    pub(super) fn meet_stream(&mut self, class: Class, x: Instruction, bidirectional: bool) -> u64 {
        let mut ready = 0;
        let mut meet = |timing: &mut Self, slot| ready = ready.max(timing.meet(timing.board[slot]));
        if class.is_vector() {
            meet(self, Slot::VL);
        }
        if !self.times.can_chain(class) {
            for register in x.vector_operands(class).into_iter().flatten() {
                meet(self, Slot::v(register));
            }
        }
        if class.is_transfer() {
            meet(self, Slot::STREAM_PATH);
            match (bidirectional, is_load(class)) {
                (true, _) => {}
                (false, true) => meet(self, Slot::PORT_C),
                (false, false) => [Slot::PORT_A, Slot::PORT_B]
                    .into_iter()
                    .for_each(|port| meet(self, port)),
            }
        }
        let slot = self.slot(class, x);
        meet(self, slot);
        ready
    }

    /// The unit or port that an instruction would take now.
    pub(super) fn slot(&self, class: Class, x: Instruction) -> Slot {
        match class {
            Class::VectorLogical if self.times.is_on(Key::SecondLogical) => {
                self.sooner(Slot::FLOAT_MULTIPLY, Slot::LOGICAL)
            }
            Class::VectorShift | Class::VectorDoubleShift => Slot::SHIFT,
            Class::VectorAdd => Slot::ADD,
            Class::VectorFloatAdd => Slot::FLOAT_ADD,
            Class::VectorFloatMultiply => Slot::FLOAT_MULTIPLY,
            Class::VectorReciprocal | Class::VectorPopulation => Slot::RECIPROCAL,
            _ if class.is_transfer() => self.port(class, x),
            _ => Slot::LOGICAL,
        }
    }

    fn port(&self, class: Class, x: Instruction) -> Slot {
        match self.times.get(Key::Ports) {
            ports if ports == 1 || !is_load(class) => Slot::PORT_C,
            2 => Slot::PORT_B,
            _ if class != Class::BlockLoad => self.sooner(Slot::PORT_B, Slot::PORT_A),
            _ if moves_b(x) => Slot::PORT_A,
            _ => Slot::PORT_B,
        }
    }

    /// Picks `preferred` of two units or ports, unless `other` is free sooner.
    fn sooner(&self, preferred: Slot, other: Slot) -> Slot {
        let free = |slot| self.board[slot].until().max(self.now);
        if free(preferred) <= free(other) {
            preferred
        } else {
            other
        }
    }

    /// When an instruction issuing now has its operands.
    pub(super) fn input(&self, operands: Option<[usize; 2]>) -> Arrival {
        let now = Arrival::at(self.now);
        operands.map_or(now, |[j, k]| {
            now.max(self.arrivals[j]).max(self.arrivals[k])
        })
    }

    /// When a transfer that issues now can make its first reference. Its operand's gaps all count
    /// as coming first, so that no reference is booked before its element has arrived.
    pub fn stream_begins(&self, class: Class, x: Instruction) -> u64 {
        self.input(x.vector_operands(class)).steady
    }

    /// Issues a vector operation: opcodes 140 to 175.
    pub fn issue_vector(&mut self, class: Class, x: Instruction, length: usize) {
        self.issue_stream(class, x, length, Arrival::default());
    }

    /// Issues a block or vector transfer: opcodes 034 to 037, 176 and 177.
    pub fn issue_transfer(&mut self, class: Class, x: Instruction, grant: Grant) {
        self.issue_stream(class, x, grant.length, Arrival::of(grant));
    }

    fn issue_stream(&mut self, class: Class, x: Instruction, length: usize, banks: Arrival) {
        let stream = Stream {
            class,
            parcel: x.first(),
            slot: self.slot(class, x),
            length: length as u16,
        };
        let operands = x.vector_operands(class);
        for register in operands.into_iter().flatten() {
            self.readers[register] = self.is_filling(register).then_some(stream);
        }
        if let Some(register) = stream.result() {
            self.readers[register] = None;
        }
        if let Some(port) = Slot::PORTS.iter().position(|&port| port == stream.slot) {
            self.ports[port] = Some(stream);
        }
        self.reserve(stream, self.input(operands).max(banks));
        self.spend(1, Cause::Issue);
    }

    /// Whether an operand of the instruction that is issuing has elements still to come. It has no
    /// other reader by now, so only a result can be reserving it.
    pub(super) fn is_filling(&self, register: usize) -> bool {
        self.board[Slot::v(register)].until() > self.now
    }

    /// Reserves all that a stream uses, for elements that reach it as `flow` says. No reservation
    /// is shortened.
    pub(super) fn reserve(&mut self, stream: Stream, flow: Arrival) {
        let (class, length) = (stream.class, u64::from(stream.length));
        let held_for = length.max(self.times.get(Key::ShortestVector));
        let release = held_for + self.times.get(Key::OperandRelease);
        for register in (stream.instruction().vector_operands(class).into_iter()).flatten() {
            for slot in [Slot::v_operand(register), Slot::v(register)] {
                self.board.extend(slot, flow.hold(release, Cause::Operand));
            }
        }
        let (latency, cause) = match class.is_transfer() {
            true => (self.reserve_port(stream, flow), Cause::Memory),
            false => (self.reserve_unit(stream, flow), Cause::Operand),
        };
        if let Some(register) = stream.result() {
            let output = flow.later(latency);
            self.arrivals[register] = self.arrivals[register].max(output);
            (self.board).extend(Slot::v(register), output.hold(held_for, cause));
        }
    }

    /// Returns the time from an operand to its result.
    fn reserve_unit(&mut self, stream: Stream, flow: Arrival) -> u64 {
        use Class::{VectorCompress, VectorLogical, VectorMerge, VectorTest};
        let after = |key, cause| flow.hold(u64::from(stream.length) + self.times.get(key), cause);
        let free = after(Key::UnitRelease, Cause::Unit);
        let readable = after(Key::MaskRelease, Cause::Operand);
        self.board.extend(stream.slot, free);
        if matches!(stream.class, VectorMerge | VectorTest | VectorCompress) {
            self.board.extend(Slot::VM_IN_USE, free);
        }
        if matches!(stream.class, VectorTest | VectorCompress) {
            self.board.extend(Slot::VM_TESTED, readable);
        }
        let unit_time = match (stream.class, stream.slot) {
            (VectorLogical, Slot::FLOAT_MULTIPLY) => self.times.get(Key::VectorSecondLogical),
            _ => self.times.latency(stream.class),
        };
        unit_time + self.times.get(Key::ChainDelay)
    }

    /// Returns the time from a reference to its word.
    fn reserve_port(&mut self, stream: Stream, flow: Arrival) -> u64 {
        let (class, length) = (stream.class, u64::from(stream.length));
        let after = |clocks| flow.hold(length + clocks, Cause::Memory);
        let free = after(self.times.port_release(class, length));
        for slot in [stream.slot, Slot::SCALAR_PATH, Slot::REFERENCES] {
            self.board.extend(slot, free);
        }
        if matches!(class, Class::Gather | Class::Scatter) {
            self.board.extend(Slot::INDEXING, free);
        }
        let latency = match (class, length) {
            (Class::BlockLoad, 0) => self.times.get(Key::EmptyBlockLoad),
            (Class::BlockStore, 0) => self.times.get(Key::EmptyBlock),
            _ => self.times.latency(class),
        };
        self.board.extend(Slot::REFERENCES, after(latency));
        if !class.is_vector() {
            let file = match moves_b(stream.instruction()) {
                true => [Slot::B_READ, Slot::B_WRITE],
                false => [Slot::T_READ, Slot::T_WRITE],
            };
            let issue = self
                .times
                .is_on(Key::BlockHoldsIssue)
                .then_some(Slot::ISSUE);
            for slot in file.into_iter().chain(issue) {
                self.board.extend(slot, after(latency));
            }
        }
        latency
    }
}

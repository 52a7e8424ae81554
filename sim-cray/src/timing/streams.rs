//! Instructions that work through a stream of words: vector operations, and transfers.
//!
//! A consumer issues without waiting for its producer, and takes elements as they arrive. Gaps
//! that bank conflicts put into a load pass down the chain in total, not element by element.

use super::scoreboard::{Hold, Slot};
use super::{Cause, Decoded, Grant, Times, Timing};
use crate::Instruction;
use crate::isa::{Class, Op};
use crate::model::Key;

/// When the elements of a vector become available.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Arrival {
    /// When element 0 is available.
    pub first: u64,
    /// `first`, plus every gap. The stream is over at this plus its length.
    pub steady: u64,
}

impl Arrival {
    fn at(clock: u64) -> Self {
        Self {
            first: clock,
            steady: clock,
        }
    }

    fn max(self, other: Self) -> Self {
        Self {
            first: self.first.max(other.first),
            steady: self.steady.max(other.steady),
        }
    }

    fn later(self, clocks: u64) -> Self {
        Self {
            first: self.first + clocks,
            steady: self.steady + clocks,
        }
    }
}

/// The V registers that an instruction reads. One may be given twice.
pub(super) fn vector_operands(class: Class, x: Instruction) -> Option<[usize; 2]> {
    use Class::*;
    let (j, k) = (x.j(), x.k());
    match class {
        VectorLogical | VectorMerge | VectorAdd | VectorFloatMultiply | VectorFloatAdd => {
            Some([if x.h().is_multiple_of(2) { k } else { j }, k])
        }
        Gather => Some([k, k]),
        Scatter => Some([j, k]),
        VectorLoad | BlockLoad | BlockStore => None,
        _ => Some([j, j]),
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
}

impl Timing {
    pub(super) fn hold_for_stream(&mut self, class: Class, x: Instruction, bidirectional: bool) {
        if class.is_vector() {
            self.wait(self.board[Slot::VL]);
        }
        if !self.times.is_on(Key::Chaining) {
            for register in vector_operands(class, x).into_iter().flatten() {
                self.wait(self.board[Slot::v(register)]);
            }
        }
        if !class.is_visible_to_others() {
            return self.wait(self.board[self.unit(class)]);
        }
        self.wait(self.board[Slot::STREAM_PATH]);
        if !bidirectional {
            self.wait(match is_load(class) {
                true => self.board[Slot::PORT_C],
                false => self.board[Slot::PORT_A].max(self.board[Slot::PORT_B]),
            });
        }
        self.wait(self.board[self.port(class, x)]);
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

    pub(super) fn unit(&self, class: Class) -> Slot {
        match class {
            Class::VectorLogical if self.times.is_on(Key::SecondLogical) => {
                self.sooner(Slot::FLOAT_MULTIPLY, Slot::LOGICAL)
            }
            Class::VectorShift | Class::VectorDoubleShift => Slot::SHIFT,
            Class::VectorAdd => Slot::ADD,
            Class::VectorFloatAdd => Slot::FLOAT_ADD,
            Class::VectorFloatMultiply => Slot::FLOAT_MULTIPLY,
            Class::VectorReciprocal | Class::VectorPopulation => Slot::RECIPROCAL,
            _ => Slot::LOGICAL,
        }
    }

    pub(super) fn port(&self, class: Class, x: Instruction) -> Slot {
        match self.times.get(Key::Ports) {
            ports if ports == 1 || !is_load(class) => Slot::PORT_C,
            2 => Slot::PORT_B,
            _ if class != Class::BlockLoad => self.sooner(Slot::PORT_B, Slot::PORT_A),
            _ if moves_b(x) => Slot::PORT_A,
            _ => Slot::PORT_B,
        }
    }

    /// When an instruction issuing now has its operands.
    pub(super) fn input(&self, operands: Option<[usize; 2]>) -> Arrival {
        let now = Arrival::at(self.now);
        operands.map_or(now, |[j, k]| {
            now.max(self.arrivals[j]).max(self.arrivals[k])
        })
    }

    fn reserve_operands(&mut self, operands: Option<[usize; 2]>, end: u64) {
        let hold = Hold::new(end + self.times.get(Key::OperandRelease), Cause::Operand);
        for register in operands.into_iter().flatten() {
            self.board[Slot::v_operand(register)] = hold;
            self.board.extend(Slot::v(register), hold);
        }
    }

    fn reserve_result(&mut self, register: usize, arrival: Arrival, length: u64, cause: Cause) {
        self.arrivals[register] = arrival;
        self.board
            .extend(Slot::v(register), Hold::new(arrival.steady + length, cause));
    }

    /// Issues a vector operation: opcodes 140 to 175.
    pub fn issue_vector(&mut self, class: Class, x: Instruction, length: usize) {
        let operands = vector_operands(class, x);
        let input = self.input(operands);
        let end = input.steady + length as u64;
        self.reserve_operands(operands, end);

        let unit = self.unit(class);
        self.board[unit] = Hold::new(end + self.times.get(Key::UnitRelease), Cause::Unit);
        if matches!(
            class,
            Class::VectorMerge | Class::VectorTest | Class::VectorCompress
        ) {
            self.board[Slot::VM_IN_USE] = self.board[unit];
        }
        if matches!(class, Class::VectorTest | Class::VectorCompress) {
            let readable = end + self.times.get(Key::MaskRelease);
            self.board[Slot::VM_TESTED] = Hold::new(readable, Cause::Operand);
        }
        if class != Class::VectorTest {
            let unit_time = match (class, unit) {
                (Class::VectorLogical, Slot::FLOAT_MULTIPLY) => {
                    self.times.get(Key::VectorSecondLogical)
                }
                _ => self.times.latency(class),
            };
            let output = input.later(unit_time + self.times.get(Key::ChainDelay));
            self.reserve_result(x.i(), output, length as u64, Cause::Operand);
        }
        self.spend(1, Cause::Issue);
    }

    /// When a transfer that issues now can make its first reference.
    pub fn stream_begins(&self, class: Class, x: Instruction) -> u64 {
        self.input(vector_operands(class, x)).first
    }

    /// Issues a block or vector transfer: opcodes 034 to 037, 176 and 177.
    pub fn issue_transfer(
        &mut self,
        &Decoded { op, class, .. }: &Decoded,
        x: Instruction,
        Grant {
            length,
            first,
            steady,
        }: Grant,
    ) {
        let operands = vector_operands(class, x);
        let input = self.input(operands);
        let flow = input.max(Arrival { first, steady });
        let length = length as u64;
        let end = flow.steady + length;
        self.reserve_operands(operands, end);

        let after = |clocks| Hold::new(end + clocks, Cause::Memory);
        let is_indexed = matches!(class, Class::Gather | Class::Scatter);
        let port_free = after(self.times.port_release(class, length));
        let port = self.port(class, x);
        self.board[port] = port_free;
        self.board.extend(Slot::SCALAR_PATH, port_free);
        self.board.extend(Slot::REFERENCES, port_free);
        if is_indexed {
            self.board[Slot::INDEXING] = port_free;
        }

        let latency = match (class, length) {
            (Class::BlockLoad, 0) => self.times.get(Key::EmptyBlockLoad),
            (Class::BlockStore, 0) => self.times.get(Key::EmptyBlock),
            _ => self.times.latency(class),
        };
        self.board.extend(Slot::REFERENCES, after(latency));
        match op {
            Op::VLoad | Op::Gather => {
                self.reserve_result(x.i(), flow.later(latency), length, Cause::Memory);
            }
            Op::LoadB | Op::StoreB => {
                self.reserve_file([Slot::B_READ, Slot::B_WRITE], after(latency));
            }
            Op::LoadT | Op::StoreT => {
                self.reserve_file([Slot::T_READ, Slot::T_WRITE], after(latency));
            }
            _ => {}
        }
        self.spend(1, Cause::Issue);
    }

    fn reserve_file(&mut self, file: [Slot; 2], hold: Hold) {
        for slot in file {
            self.board.extend(slot, hold);
        }
    }
}

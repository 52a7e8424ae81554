//! Decoding one instruction word to a micro-op and its operands.

use super::{arithmetic, memory_reference};
use crate::address::Address;
use crate::fast::cache::Operands;
use crate::fast::interpret::micro_op::{Alc, CARRY, Divide, MicroOp, Move, Multiply, Sum};
use crate::fast::interpret::{Common, Handler, Prefix, PrefixDepth, Rare};
use crate::isa::{self, Class, Instruction};
use crate::memory::Cell;
use crate::time::Time;
use crate::timing::Timing;

/// One instruction, ready to be part of a superinstruction.
#[derive(Clone, Copy)]
pub(crate) struct Decoded {
    /// Looks up the handler, if there is one, for some prefixes followed by this micro-op.
    pub handler_after: fn(&[Prefix]) -> Option<Handler>,
    /// The micro-op as a prefix, if others may follow it in a superinstruction.
    pub prefix: Option<Prefix>,
    pub operands: Operands,
    pub time: Time,
    /// The next address, or the target of a fixed jump.
    pub next: Address,
    pub successor: Successor,
    /// The fixed address that the instruction writes to, if any.
    pub volatile: Option<Address>,
}

/// Where control goes after an instruction.
#[derive(Clone, Copy)]
pub(crate) enum Successor {
    Next,
    /// A skip, which costs this extra time. It is taken when the micro-op's test equals `on`.
    Skip {
        time: Time,
        on: bool,
    },
    /// A jump to the address that the micro-op computes.
    Computed,
}

impl Decoded {
    /// Returns `None` for input-output. `constant` reads a word unless it is volatile.
    pub fn new(
        instruction: Instruction,
        at: Address,
        timing: &Timing,
        constant: impl FnMut(Address) -> Option<u16>,
    ) -> Option<Self> {
        let mut decoded = match instruction.class() {
            Class::Alc(function) => arithmetic::decode(function, instruction, timing),
            Class::Io if instruction.0 == isa::MUL => Self::of::<Multiply, Rare>(timing.mul),
            Class::Io if instruction.0 == isa::DIV => Self::of::<Divide, Rare>(timing.div),
            Class::Io => return None,
            Class::Load | Class::Store | Class::Control(_) => {
                return Some(memory_reference::decode(instruction, at, timing, constant));
            }
        };
        decoded.next = at.offset(1);
        Some(decoded)
    }

    pub fn of<A: MicroOp, R: PrefixDepth>(time: Time) -> Self {
        Self {
            handler_after: R::handler::<(), A>,
            prefix: None,
            operands: Operands::NONE,
            time,
            next: Address::default(),
            successor: Successor::Next,
            volatile: None,
        }
    }

    pub fn moving(from: Cell, to: Cell, time: Time) -> Self {
        let mut decoded = Self::of::<Move, Common>(time);
        (decoded.operands.from, decoded.operands.to) = (from, to);
        decoded.prefix = Some(Prefix::Move);
        decoded
    }

    pub fn summing(operands: Operands, time: Time) -> Self {
        Self {
            prefix: Some(Prefix::Sum),
            operands,
            ..Self::of::<Alc<Sum, true, false>, Common>(time)
        }
    }

    /// An instruction that only takes time, and perhaps jumps.
    pub fn nop(time: Time) -> Self {
        Self::moving(Cell::ZERO, Cell::DISCARD, time)
    }

    pub fn is_nop(&self) -> bool {
        self.prefix == Some(Prefix::Move) && self.operands.to == Cell::DISCARD
    }

    /// Fuses this instruction and `next` into one micro-op, if they match a known pair.
    pub fn fused_with(&self, next: &Self) -> Option<Self> {
        let (first, mut both) = (self.operands, *next);
        let second = &mut both.operands;
        if second.to != first.to {
            return None;
        }
        match (self.prefix?, next.prefix?) {
            // `LDA 2,X` then `ADD 0,2`: after copy propagation the sum reads `X`, so the load is
            // dead.
            (Prefix::Move, Prefix::Sum | Prefix::And | Prefix::LoadIndexed)
                if second.base != first.to && second.from != first.to => {}
            // `NEG 0,1` then `COM 1,1`: a decrement, which complements the carry only from zero.
            (Prefix::Sum, Prefix::Sum)
                if first.complements(1) && second.complements(0) && second.from == first.to =>
            {
                (second.from, second.constant) = (first.from, 0);
                second.addend = CARRY | u32::from(u16::MAX);
            }
            _ => return None,
        }
        Some(both)
    }
}

impl Operands {
    /// Whether a sum is just the complement of its source plus `addend`, keeping the carry.
    fn complements(&self, addend: u32) -> bool {
        (self.base, self.constant, self.addend, self.mask) == (Cell::ZERO, u16::MAX, addend, CARRY)
    }
}

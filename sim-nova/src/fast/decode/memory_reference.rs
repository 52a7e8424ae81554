//! Decoding the memory reference class.

use super::{Decoded, Successor};
use crate::address::Address;
use crate::fast::cache::Operands;
use crate::fast::interpret::addressing::{Addressing, AutoIndexed, Fixed, Indexed, Indirect};
use crate::fast::interpret::micro_op::{CARRY, Count, Jump, Load, Store};
use crate::fast::interpret::{Common, Prefix, Rare};
use crate::isa::{CHAIN, Class, Control, Instruction, Mode, auto_index_step};
use crate::memory::Cell;
use crate::time::Time;
use crate::timing::Timing;

pub(crate) fn decode(
    instruction: Instruction,
    at: Address,
    timing: &Timing,
    constant: impl FnMut(Address) -> Option<u16>,
) -> Decoded {
    let reference = Reference::new(instruction, at, timing);
    let Some(address) = instruction.fixed_address(at) else {
        return reference.indexed(Cell::ac(Mode::of(instruction.0) as usize));
    };
    if instruction.is_indirect() {
        reference.through(address, constant)
    } else {
        reference.direct(address)
    }
}

/// The parts of a memory reference instruction that do not depend on its addressing mode.
struct Reference<'a> {
    instruction: Instruction,
    operands: Operands,
    time: Time,
    next: Address,
    timing: &'a Timing,
}

impl<'a> Reference<'a> {
    fn new(instruction: Instruction, at: Address, timing: &'a Timing) -> Self {
        let (ac, next) = (Cell::ac(instruction.ac()), at.offset(1));
        let (mut time, to) = match instruction.class() {
            Class::Load => (timing.lda, ac),
            Class::Store => (timing.sta, Cell::DISCARD),
            Class::Control(Control::Jmp) => (timing.jmp, Cell::DISCARD),
            Class::Control(Control::Jsr) => (timing.jsr, Cell::ac(3)),
            _ => (timing.isz, Cell::DISCARD),
        };
        if instruction.is_indirect() {
            time += timing.indirect;
        }
        Self {
            instruction,
            operands: Operands {
                from: ac,
                to,
                addend: next.value().into(),
                ..Operands::NONE
            },
            time,
            next,
            timing,
        }
    }

    fn direct(mut self, address: Address) -> Decoded {
        let (ac, time) = (self.operands.from, self.time);
        self.operands.constant = address.value();
        let (decoded, volatile) = match self.instruction.class() {
            Class::Load => (Decoded::moving(address.into(), ac, time), None),
            Class::Store => (Decoded::moving(ac, address.into(), time), Some(address)),
            Class::Control(Control::Jmp) => (Decoded::nop(time), None),
            // `JSR` to a fixed address only sets AC3, as the sum of zero and the addend.
            Class::Control(Control::Jsr) => {
                let operands = Operands {
                    from: Cell::ZERO,
                    constant: 0,
                    mask: CARRY,
                    ..self.operands
                };
                (Decoded::summing(operands, time), None)
            }
            _ => (self.addressed::<Fixed>(), Some(address)),
        };
        Decoded {
            next: if self.instruction.jumps() {
                address
            } else {
                self.next
            },
            volatile,
            ..decoded
        }
    }

    fn through(
        mut self,
        location: Address,
        mut constant: impl FnMut(Address) -> Option<u16>,
    ) -> Decoded {
        self.operands.constant = location.value();
        if let Some(step) = auto_index_step(location) {
            self.time += self.timing.auto_index;
            let mut decoded = match step {
                1 => self.addressed::<AutoIndexed<1>>(),
                _ => self.addressed::<AutoIndexed<-1>>(),
            };
            decoded.volatile = Some(location);
            decoded
        } else if self.instruction.jumps()
            && let Some(target) = constant(location).filter(|word| word & CHAIN == 0)
        {
            self.direct(Address::new(target))
        } else {
            self.addressed::<Indirect<Fixed>>()
        }
    }

    fn indexed(mut self, base: Cell) -> Decoded {
        self.operands.base = base;
        self.operands.constant = self.instruction.displacement().cast_unsigned();
        self.time += self.timing.base_register;
        let time = self.time;
        let (decoded, prefix) = match self.instruction.class() {
            _ if self.instruction.is_indirect() => return self.addressed::<Indirect<Indexed>>(),
            Class::Load => (
                Decoded::of::<Load<Indexed>, Common>(time),
                Prefix::LoadIndexed,
            ),
            Class::Store => (
                Decoded::of::<Store<Indexed>, Common>(time),
                Prefix::StoreIndexed,
            ),
            _ => return self.addressed::<Indexed>(),
        };
        Decoded {
            prefix: Some(prefix),
            operands: self.operands,
            next: self.next,
            ..decoded
        }
    }

    fn addressed<A: Addressing>(&self) -> Decoded {
        let skip = Successor::Skip {
            time: self.timing.isz_skip,
            on: true,
        };
        let time = self.time;
        let (decoded, successor) = match self.instruction.class() {
            Class::Load => (Decoded::of::<Load<A>, Rare>(time), Successor::Next),
            Class::Store => (Decoded::of::<Store<A>, Rare>(time), Successor::Next),
            Class::Control(Control::Isz) => (Decoded::of::<Count<A, 1>, Rare>(time), skip),
            Class::Control(Control::Dsz) => (Decoded::of::<Count<A, -1>, Rare>(time), skip),
            _ => (Decoded::of::<Jump<A>, Rare>(time), Successor::Computed),
        };
        Decoded {
            operands: self.operands,
            next: self.next,
            successor,
            ..decoded
        }
    }
}

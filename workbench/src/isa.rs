//! What the tools know of the two instruction sets, and of the compiler's conventions on each.

use sim_core::{Code, Family, Inspect, Register};
use sim_cray::{Instruction, InstructionSet, Mode, ParcelAddress};
use sim_nova::{Address, disassemble_word};

/// What an instruction means for the nesting of routines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flow {
    Call,
    /// A jump to an address from a register or from memory, as a return is.
    ComputedJump,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Isa {
    pub family: Family,
    /// On a Cray, the set in which the program runs.
    pub set: InstructionSet,
}

impl Isa {
    /// The most code addresses that one instruction takes.
    pub fn longest(self) -> usize {
        match (self.family, self.set.mode()) {
            (Family::Nova, _) => 1,
            (Family::Cray, Mode::X) => 2,
            (Family::Cray, Mode::Y) => 3,
        }
    }

    pub fn word_bits(self) -> u32 {
        match self.family {
            Family::Nova => 16,
            Family::Cray => 64,
        }
    }

    /// How many code addresses a word has.
    pub fn parcels_per_word(self) -> u32 {
        self.word_bits() / 16
    }

    /// A code address, as listings show it.
    pub fn address(self, address: u32) -> String {
        match self.family {
            Family::Nova => format!("{address:05o}"),
            Family::Cray => ParcelAddress::new(address).to_string(),
        }
    }

    pub fn length(self, code: Code) -> u32 {
        match self.family {
            Family::Nova => 1,
            Family::Cray => Instruction::decode(self.set.mode(), &code).parcels().len() as u32,
        }
    }

    pub fn disassemble(self, address: u32, code: Code) -> String {
        match self.family {
            Family::Nova => disassemble_word(Address::new(address as u16), code[0]),
            Family::Cray => Instruction::decode(self.set.mode(), &code).to_string(),
        }
    }

    pub fn flow(self, [first, ..]: Code) -> Flow {
        match (self.family, first) {
            // `JMP @0` ends an interrupt, and so goes back to anywhere at all.
            (Family::Nova, 0o002000) => Flow::Other,
            (Family::Nova, 0o001000..0o004000) | (Family::Cray, 0o005000..0o006000) => {
                Flow::ComputedJump
            }
            (Family::Nova, 0o004000..0o010000) | (Family::Cray, 0o007000..0o010000) => Flow::Call,
            _ => Flow::Other,
        }
    }

    /// The register of this name, in either case. Registers are numbered in octal.
    pub fn register(self, name: &str) -> Option<Register> {
        match self.family {
            Family::Nova => Register::named(sim_nova::registers::ALL, name),
            Family::Cray => Register::named(sim_cray::registers::files(self.set), name),
        }
    }

    /// The registers that are shown unasked.
    pub fn main_registers(self) -> impl Iterator<Item = Register> {
        let names = match self.family {
            Family::Nova => "AC0 AC1 AC2 AC3 CARRY PC",
            Family::Cray => "A0 A1 A2 A3 A4 A5 A6 A7 S0 S1 S2 S3 S4 S5 S6 S7 VL VM B00 P",
        };
        names.split(' ').filter_map(move |name| self.register(name))
    }

    /// What compiled code has returned from `main`, once it has.
    pub fn result(self, machine: &dyn Inspect) -> i64 {
        let register = match self.family {
            Family::Nova => sim_nova::registers::AC.register(0),
            Family::Cray => sim_cray::registers::S.register(1),
        };
        signed(machine.register(0, register), register.file.bits)
    }
}

/// Where one CPU has the variable that a compiler's map, which is the first CPU's, puts at `address`.
pub fn own_address(machine: &dyn Inspect, family: Family, cpu: usize, address: u32) -> u32 {
    if family == Family::Nova {
        return address;
    }
    // A7 holds the start of a CPU's private block, and those blocks come last.
    let block = |cpu| machine.register(cpu, sim_cray::registers::A.register(7)) as u32;
    match block(0) {
        first @ 1.. if address >= first => address + block(cpu).saturating_sub(first),
        _ => address,
    }
}

/// The two's complement number in the low `bits` of `value`.
pub(crate) fn signed(value: u64, bits: u32) -> i64 {
    (value << (64 - bits)).cast_signed() >> (64 - bits)
}

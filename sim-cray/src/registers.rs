//! The registers that [`Inspect`](sim_core::Inspect) can read and change.

use sim_core::{RegisterFile, Role};

use crate::{InstructionSet, Mode};

/// The address registers. They have 32 bits in Y-mode: see [`files`].
pub const A: RegisterFile = RegisterFile::new("A", 8, 24);
/// The intermediate address registers, which are as wide as [`A`].
pub const B: RegisterFile = RegisterFile::new("B", 64, 24);
/// The scalar registers.
pub const S: RegisterFile = RegisterFile::new("S", 8, 64);
/// The intermediate scalar registers.
pub const T: RegisterFile = RegisterFile::new("T", 64, 64);
/// The vector registers.
pub const V: RegisterFile = RegisterFile {
    elements: 64,
    ..RegisterFile::new("V", 8, 64)
};
/// The vector length.
pub const VL: RegisterFile = RegisterFile::special("VL", 7, Role::VectorLength);
/// The vector mask of the first 64 elements.
pub const VM: RegisterFile = RegisterFile::new("VM", 1, 64);
/// The program counter.
pub const P: RegisterFile = RegisterFile::special("P", 24, Role::ProgramCounter);
/// The program counter, by the name that other machines give it.
pub const PC: RegisterFile = RegisterFile { name: "PC", ..P };
/// The shared address registers of the CPU's cluster, which are as wide as [`A`].
pub const SB: RegisterFile = RegisterFile::new("SB", 8, 24);
/// The shared scalar registers of the CPU's cluster.
pub const ST: RegisterFile = RegisterFile::new("ST", 8, 64);
/// The semaphores of the CPU's cluster.
pub const SM: RegisterFile = RegisterFile::new("SM", 32, 1);

/// Every file, with the sizes that it has in `set`.
pub fn files(set: InstructionSet) -> &'static [RegisterFile] {
    const LENGTHS: usize = InstructionSet::MAX_VECTOR_LENGTH.ilog2() as usize + 1;
    static FILES: [[[RegisterFile; 12]; 2]; LENGTHS] = {
        let mut files = [[[A; 12]; 2]; LENGTHS];
        let mut log = 0;
        while log < LENGTHS {
            files[log] = [sized(Mode::X, 1 << log), sized(Mode::Y, 1 << log)];
            log += 1;
        }
        files
    };
    &FILES[set.vector_length().ilog2() as usize][set.mode() as usize]
}

const fn sized(mode: Mode, elements: usize) -> [RegisterFile; 12] {
    let bits = mode.address_bits();
    let a = RegisterFile { bits, ..A };
    let b = RegisterFile { bits, ..B };
    let sb = RegisterFile { bits, ..SB };
    let v = RegisterFile { elements, ..V };
    let bits = elements.ilog2() + 1;
    let vl = RegisterFile { bits, ..VL };
    [a, b, S, T, v, vl, VM, P, PC, sb, ST, SM]
}

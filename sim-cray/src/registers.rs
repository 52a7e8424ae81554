//! The registers that [`Inspect`](sim_core::Inspect) can read and change.

use sim_core::{RegisterFile, Role};

use crate::cpu::ELEMENTS;

/// The address registers.
pub const A: RegisterFile = RegisterFile::new("A", 8, 24);
/// The intermediate address registers.
pub const B: RegisterFile = RegisterFile::new("B", 64, 24);
/// The scalar registers.
pub const S: RegisterFile = RegisterFile::new("S", 8, 64);
/// The intermediate scalar registers.
pub const T: RegisterFile = RegisterFile::new("T", 64, 64);
/// The vector registers.
pub const V: RegisterFile = RegisterFile {
    elements: ELEMENTS,
    ..RegisterFile::new("V", 8, 64)
};
/// The vector length.
pub const VL: RegisterFile = RegisterFile::special("VL", 7, Role::VectorLength);
/// The vector mask.
pub const VM: RegisterFile = RegisterFile::new("VM", 1, 64);
/// The program counter.
pub const P: RegisterFile = RegisterFile::special("P", 24, Role::ProgramCounter);
/// The program counter, by the name that other machines give it.
pub const PC: RegisterFile = RegisterFile { name: "PC", ..P };
/// The shared address registers of the CPU's cluster.
pub const SB: RegisterFile = RegisterFile::new("SB", 8, 24);
/// The shared scalar registers of the CPU's cluster.
pub const ST: RegisterFile = RegisterFile::new("ST", 8, 64);
/// The semaphores of the CPU's cluster.
pub const SM: RegisterFile = RegisterFile::new("SM", 32, 1);

/// Every file.
pub const ALL: &[RegisterFile] = &[A, B, S, T, V, VL, VM, P, PC, SB, ST, SM];

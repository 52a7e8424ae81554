//! The registers that [`Inspect`](sim_core::Inspect) can read and change.

use sim_core::{RegisterFile, Role};

/// The accumulators.
pub const AC: RegisterFile = RegisterFile::new("AC", 4, 16);
/// The carry bit.
pub const CARRY: RegisterFile = RegisterFile::new("CARRY", 1, 1);
/// The program counter.
pub const PC: RegisterFile = RegisterFile::special("PC", 15, Role::ProgramCounter);

/// Every file.
pub const ALL: &[RegisterFile] = &[AC, CARRY, PC];

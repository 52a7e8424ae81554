//! The B and T registers that assembly owns, which compiled code leaves alone.

use sim_cray::Instruction;

use crate::line_table::IntermediateRegister::{self, B, T};

const FILE_SIZE: u32 = 64;

/// The registers that an instruction may change. A block load fills the rest of its file, unless the
/// instruction `before` it gives the count.
pub fn written(instruction: Instruction, before: Option<Instruction>) -> Vec<IntermediateRegister> {
    let fields = |it: Instruction| {
        let parcel = u32::from(it.code()[0]);
        (parcel >> 9, parcel >> 6 & 7, parcel & 0o77)
    };
    let (opcode, i, first) = fields(instruction);
    let block = match before.map(fields) {
        Some((0o022, counter, count)) if counter == i && first + count <= FILE_SIZE => count,
        _ => FILE_SIZE - first,
    };
    let (register, count): (fn(u32) -> _, _) = match opcode {
        0o025 => (B, 1),
        0o034 => (B, block),
        0o075 => (T, 1),
        0o036 => (T, block),
        _ => return Vec::new(),
    };
    (first..first + count).map(register).collect()
}

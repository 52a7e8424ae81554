//! What a compilation produces.

use crate::debug_info::split_frames;
use crate::diagnostic::Report;
use crate::ir::{Function, Intrinsic, Op, Program};
use crate::line_table::LineTable;
use crate::profile::Probes;

/// A program as assembly text and as something that its machine can load.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// DG assembly or CAL, with each source line as a comment above its instructions.
    pub assembly: String,
    /// The assembled program as a file: an absolute-binary tape, or a Cray image.
    pub binary: Vec<u8>,
    /// Where everything is, in order of address within each kind.
    pub symbols: Vec<Symbol>,
    /// The source line of each instruction, and the other debug information.
    pub lines: LineTable,
    /// Whether `main` leaves a result, in AC0 or S1, when it halts or exits.
    pub returns_value: bool,
    /// Whether the program uses `char_waiting`, and so may never wait for the keys that it wants.
    pub polls_keyboard: bool,
    /// Whether the program calls a routine in assembly, which the interpreter cannot run.
    pub calls_assembly: bool,
    /// The probes of an instrumented build, which turn counts of its instructions into a profile.
    pub probes: Probes,
    /// What is probably a mistake, in the order of the source.
    pub warnings: Vec<Report>,
    /// What the linker did that the user might not expect.
    pub notes: Vec<String>,
}

impl Compiled {
    pub(crate) fn new(
        program: &Program,
        assembly: String,
        binary: Vec<u8>,
        mut symbols: Vec<Symbol>,
        mut lines: LineTable,
    ) -> Self {
        if let Some(debug) = &program.debug {
            lines.debug = debug.clone().located(&symbols);
            split_frames(program, &mut symbols);
        }
        let polls = |op: &Op| match op {
            Op::Intrinsic { intrinsic, .. } => *intrinsic == Intrinsic::CharWaiting,
            _ => false,
        };
        let mut instructions = program.functions.values().flat_map(Function::instructions);
        Self {
            assembly,
            binary,
            symbols,
            lines,
            probes: Probes::default(),
            warnings: Vec::new(),
            notes: program.notes.clone(),
            returns_value: !program.functions[program.entry].results.is_empty(),
            calls_assembly: program.assembly.routines.values().next().is_some(),
            polls_keyboard: instructions.any(|inst| polls(&inst.op)),
        }
    }
}

/// A named range of guest memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// What is there.
    pub kind: SymbolKind,
    /// The Rust path or the Fortran name, or `runtime::` and a name for what the compiler adds.
    pub name: String,
    /// The label in the assembly text.
    pub label: String,
    /// Where it starts: in words, but in parcels for Cray routines and traps.
    pub address: u32,
    /// Its length, in the same unit as the address.
    pub length: u32,
}

impl Symbol {
    /// Whether `address` lies in it.
    pub fn covers(&self, address: u32) -> bool {
        address.wrapping_sub(self.address) < self.length.max(1)
    }
}

/// What a [`Symbol`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum SymbolKind {
    /// Instructions, with any constants that lie among them.
    Routine,
    /// A `HALT` or `ERR` that ends a faulty run. The name is the cause, such as `division by zero`,
    /// after `file:line: ` in checked code.
    Trap,
    /// Tables and variables. Where each Cray CPU has its own copy, the symbol is that of CPU 0.
    Data,
}

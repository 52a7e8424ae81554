//! What a compilation produces.

use std::collections::BTreeSet;

/// A program as assembly text and as something that its machine can load.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// DG assembly or CAL, with each Rust line as a comment above its instructions.
    pub assembly: String,
    /// The assembled program as a file: an absolute-binary tape, or a Cray image.
    pub binary: Vec<u8>,
    /// Where everything is, in order of address within each kind.
    pub symbols: Vec<Symbol>,
    /// The addresses of the instructions that serve only run-time checks, in the unit of routines.
    pub checks: BTreeSet<u32>,
    /// Whether `main` leaves a result, in AC0 or S1, when it halts or exits.
    pub returns_value: bool,
}

/// A named stretch of guest memory.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol {
    /// What is there.
    pub kind: SymbolKind,
    /// The Rust path, or `runtime::` and a name for what the compiler adds.
    pub name: String,
    /// The label in the assembly text.
    pub label: String,
    /// In words, but in parcels for Cray routines and traps.
    pub address: u32,
    /// In the same unit as the address.
    pub length: u32,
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
    /// Tables and variables. For what each Cray CPU has its own of, CPU 0's.
    Data,
}

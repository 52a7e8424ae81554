//! The line table: what a debugger or a profiler needs to know about each instruction.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::debug_info::DebugInfo;

/// A program's debug information. Code addresses are in words on the Nova, and parcels on the Cray.
///
/// ```
/// use ironmate_compiler::{Options, Package, Target, compile};
///
/// let package = Package::file("key.rs", "pub fn main() {\n    put_char(get_char());\n}");
/// let table = compile(&package, Options::new(Target::Nova))?.lines;
/// let print = table.entries.iter().find(|entry| entry.text.starts_with("DOAS"));
/// assert_eq!(print.unwrap().source.as_ref().unwrap().number, 2);
/// # Ok::<(), ironmate_compiler::CompileError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct LineTable {
    /// Each instruction, in order of address. On the Nova, each word of data too.
    pub entries: Vec<LineEntry>,
    /// Every name that the assembly text defines.
    pub labels: BTreeMap<String, Label>,
    /// The words of variables that stay in a register for the whole run, each by the address that
    /// CPU 0's copy would have.
    pub pinned_variables: BTreeMap<u32, IntermediateRegister>,
    /// The frames, variables and types of a debug build.
    pub debug: DebugInfo,
}

impl LineTable {
    /// The instruction that starts at `address`.
    pub fn at(&self, address: u32) -> Option<&LineEntry> {
        let found = self
            .entries
            .binary_search_by_key(&address, |entry| entry.address);
        found.ok().map(|index| &self.entries[index])
    }
}

/// One instruction.
#[derive(Clone, Debug, Default)]
pub struct LineEntry {
    /// Where it starts.
    pub address: u32,
    /// A Nova's word, or a Cray's one or two parcels, padded with zero.
    pub code: sim_core::Code,
    /// The instruction as assembly text, with single spaces and no label.
    pub text: Box<str>,
    /// The comment beside it in the assembly text.
    pub remark: Box<str>,
    /// Its line in the assembly text, counted from 1.
    pub assembly_line: usize,
    /// The source line that it was compiled from. Hand-written assembly has none.
    pub source: Option<Arc<SourceLine>>,
    /// Whether it serves only a run-time check.
    pub is_check: bool,
    /// Whether it marks the start of a statement in a debug build.
    pub is_statement: bool,
    /// The number of the probe that it is, in an instrumented build.
    pub probe: Option<usize>,
}

/// A line of a source file, in printable ASCII.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SourceLine {
    /// The file's name, with its folder only if that name is `mod.rs`.
    pub file: String,
    /// The line's number, counted from 1.
    pub number: usize,
    /// The line without its indentation, cut after 100 characters.
    pub text: String,
}

impl SourceLine {
    /// Whether it is a line of the file at `path`, which has this `text`. Only the end of its own
    /// path is kept, and a library's file may share that, so the text is compared too.
    pub fn is_in(&self, path: &str, text: &str) -> bool {
        let first_word = self.text.split_whitespace().next().unwrap_or_default();
        let own = || text.lines().nth(self.number.wrapping_sub(1));
        path.ends_with(&self.file) && own().is_some_and(|own| own.contains(first_word))
    }
}

/// What a name in assembly text stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// The address of a Cray's instruction, or of any word of a Nova.
    Code(u32),
    /// The address of a word of a Cray.
    Data(u32),
    /// A number that is no address.
    Number(u64),
}

impl From<sim_cray::Symbol> for Label {
    fn from(symbol: sim_cray::Symbol) -> Self {
        match symbol {
            sim_cray::Symbol::Parcel(address) => Self::Code(address.get()),
            sim_cray::Symbol::Word(address) => Self::Data(address.get()),
            sim_cray::Symbol::Value(number) => Self::Number(number.cast_unsigned()),
        }
    }
}

/// One of the Cray's B or T registers, by its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntermediateRegister {
    /// It backs the A registers.
    B(u32),
    /// It backs the S registers.
    T(u32),
}

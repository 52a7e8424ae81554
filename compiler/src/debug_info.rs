//! What a debugger needs to know of a [debug build](crate::Options::debug): its frames, variables
//! and types.
//!
//! Each call of one of the program's own functions has a frame in memory, which holds its named
//! variables. The guest links the frames together, and notes in each how far its function has come.
//! So memory alone says which calls are active, and which of their variables have values.

use crate::ir::Program;
use crate::output::{Symbol, SymbolKind};

/// The word of a frame that has the address of its caller's frame, or 0.
pub const LINK_WORD: u32 = 0;
/// The word of a frame that has the number of its [`Position`].
pub const POSITION_WORD: u32 = 1;

/// The name of the word that points to the newest frame.
pub(crate) const NEWEST_FRAME: &str = "runtime::newest_frame";
/// The name of a frame's first two words.
pub(crate) const FRAME_HEADER: &str = "frame.header";

/// The tables, which refer to one another by index. They are empty except in a debug build.
#[derive(Clone, Debug, Default)]
pub struct DebugInfo {
    /// The address of CPU 0's word that points to its newest frame, or holds 0.
    pub newest_frame: Option<u32>,
    /// How many low bits of its word an address, a length, a tag, a `bool` or a `char` has.
    pub index_bits: u32,
    /// The functions that have frames.
    pub functions: Vec<Function>,
    /// The places that those functions can be at.
    pub positions: Vec<Position>,
    /// The variables of those functions.
    pub variables: Vec<Variable>,
    /// The named constants that are in memory.
    pub constants: Vec<Constant>,
    /// The types of the variables and constants, and of their parts.
    pub types: Vec<Type>,
}

/// A function, or one instance of a generic one.
#[derive(Clone, Debug)]
pub struct Function {
    /// Its Rust path.
    pub name: String,
    /// Its file, as a [`SourceLine`](crate::SourceLine) names it.
    pub file: String,
    /// The line that declares it, to which its entry and exit code is credited.
    pub first_line: usize,
    /// No code of it comes from a later line.
    pub last_line: usize,
}

/// A place in a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The function.
    pub function: usize,
    /// The number of the line.
    pub line: usize,
    /// The latest variable in scope. [`Variable::previous`] leads to the others.
    pub scope: Option<usize>,
}

/// A named local variable or parameter.
#[derive(Clone, Debug)]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: usize,
    /// Where its value is.
    pub location: Location,
    /// Whether it is a parameter.
    pub is_parameter: bool,
    /// If it is declared without a value, the word of the frame that is 0 until it has one.
    pub assigned_flag: Option<u32>,
    /// The latest variable that was in scope before it.
    pub previous: Option<usize>,
}

/// Where a variable's value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    /// So many words into the frame.
    Frame(u32),
    /// At the address that this word of the frame holds.
    Indirect(u32),
    /// Not in memory, as a vector is not.
    OptimisedOut,
}

/// A `const` or `static` that is in memory.
#[derive(Clone, Debug)]
pub struct Constant {
    /// Its Rust path.
    pub name: String,
    /// Its type.
    pub ty: usize,
    /// Where CPU 0 has it.
    pub address: u32,
}

/// A type, as it lies in memory.
#[derive(Clone, Debug)]
pub struct Type {
    /// As Rust writes it.
    pub name: String,
    /// Its size.
    pub words: u32,
    /// What the words mean.
    pub form: Form,
}

/// What the words of a value mean.
#[derive(Clone, Debug)]
pub enum Form {
    /// An integer, with its least significant word first.
    Integer {
        /// How many low bits of each word count.
        bits: u32,
        /// Whether the highest of all those bits is a sign.
        is_signed: bool,
    },
    /// 0 or 1.
    Bool,
    /// A character's code.
    Char,
    /// A number in the Cray's floating-point format.
    Float,
    /// The same, and then a word with 48 more bits of its fraction.
    Double,
    /// The address of a value of this type.
    Reference(usize),
    /// The address of elements of this type, and then their number.
    SliceReference(usize),
    /// The address of UTF-8 with a byte to a word, and then its length.
    StrReference,
    /// The type and the number of the elements of an array or a `Table`.
    Array(usize, u32),
    /// A struct, a tuple, or the captures of a closure.
    Struct(Variant),
    /// An enum, whose first word is its tag.
    Enum(Vec<Variant>),
    /// Something with no parts to show, such as a function.
    Opaque,
}

/// A variant of an enum, or the only one of a struct.
#[derive(Clone, Debug)]
pub struct Variant {
    /// Its name, which a tuple's lacks.
    pub name: String,
    /// The discriminant.
    pub tag: i64,
    /// The fields, in the order declared.
    pub fields: Vec<Field>,
}

/// A field of a [`Variant`].
#[derive(Clone, Debug)]
pub struct Field {
    /// Its name, or its number.
    pub name: String,
    /// How many words into the whole value it starts.
    pub offset: u32,
    /// Its type.
    pub ty: usize,
}

impl DebugInfo {
    /// The variables in scope at a position, the latest first.
    pub fn variables_at(&self, position: &Position) -> impl Iterator<Item = &Variable> + use<'_> {
        let variable = move |index: Option<usize>| index.map(|index| &self.variables[index]);
        std::iter::successors(variable(position.scope), move |it| variable(it.previous))
    }

    /// The tables with the addresses that the linker has chosen.
    pub(crate) fn located(mut self, symbols: &[Symbol]) -> Self {
        let address = |name: &str| match Vec::from_iter(data_named(symbols, name))[..] {
            [only] => Some(symbols[only].address),
            _ => None,
        };
        self.newest_frame = address(NEWEST_FRAME);
        self.constants
            .retain_mut(|it| address(&it.name).map(|at| it.address = at).is_some());
        self
    }
}

fn data_named<'a>(symbols: &'a [Symbol], name: &'a str) -> impl Iterator<Item = usize> + 'a {
    (0..symbols.len())
        .filter(move |&at| symbols[at].kind == SymbolKind::Data && symbols[at].name == name)
}

/// Replaces the symbol of each frame that has a fixed address by those of its variables' fields,
/// which are what an optimised build names.
pub(crate) fn split_frames(program: &Program, symbols: &mut Vec<Symbol>) {
    for global in program.globals.values() {
        if (global.fields.first()).is_some_and(|field| field.name == FRAME_HEADER)
            && let Some((function, _)) = global.name.rsplit_once("::")
            && let [at] = Vec::from_iter(data_named(symbols, &global.name))[..]
        {
            let start = symbols[at].address;
            let parts = global.fields.iter().map(|field| Symbol {
                kind: SymbolKind::Data,
                name: format!("{function}::{}", field.name),
                label: String::new(),
                address: start + field.offset,
                length: field.words,
            });
            symbols.splice(at..=at, parts);
        }
    }
}

//! Decides where everything goes in memory.

mod page_zero;
mod pools;

use std::collections::{BTreeMap, BTreeSet, HashMap};

pub use page_zero::{Entry, PAGE_WORDS, PageZero};
pub use pools::{Placement, Route};

use super::block_layout::Statement;
use super::code::{Label, Place, Word};
use super::frame::Stack;
use super::near_tables::NearTables;
use super::runtime::Libcall;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Program, Storage};
use crate::linker::Linked;
use crate::target::Description;

pub const MEMORY_WORDS: u32 = Description::NOVA.memory_words();
/// The start-up code ends in a jump to `main`, through a word that follows it.
const JUMP_TO_MAIN: u32 = 2;

/// A constant word that the linker supplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal {
    pub word: Word,
    /// Whether its top bit is set, so that an indirect reference goes on through the word that it
    /// names.
    pub chains: bool,
}

impl Literal {
    /// What an instruction needs if it cannot reach `place` by itself.
    pub fn for_reaching(place: Place) -> Option<Self> {
        match place {
            Place::Literal(word) | Place::At(word) => Some(Self {
                word,
                chains: false,
            }),
            Place::Through(word) => Some(Self { word, chains: true }),
            Place::Indexed(..) | Place::Previous => None,
        }
    }
}

/// The whole program, in place.
pub struct Image {
    pub page_zero: PageZero,
    /// Where the start-up code begins and ends.
    pub start: u32,
    pub start_end: u32,
    pub libcalls: BTreeMap<Libcall, u32>,
    pub statements: Vec<Statement>,
    pub code: Placement,
    /// Globals and spill slots above the code, with their addresses, in order.
    pub data: Vec<(Label, u32)>,
    /// The word after the last that the program needs from its tape.
    pub loaded_end: u32,
    /// The word after the stack.
    pub stack_end: u32,
}

pub fn link(
    program: &Program,
    linked: &Linked,
    statements: Vec<Statement>,
    near_tables: &NearTables,
    stack: Option<&Stack>,
) -> Result<Image> {
    let stack_end = MEMORY_WORDS - near_tables.high_words as u32;
    if statements.len() > MEMORY_WORDS as usize {
        return Err(too_large(program, statements.len() as u64, 0, None));
    }
    let mut named = BTreeSet::new();
    for place in statements
        .iter()
        .filter_map(|statement| statement.instruction.place())
    {
        if let Place::At(word)
        | Place::Through(word)
        | Place::Literal(word)
        | Place::Indexed(_, word) = place
        {
            named.extend(word.label);
        }
    }
    let start = linked.end.unwrap_or(PAGE_WORDS);
    let (start_end, libcalls, code_start) = link_runtime(&named, start);
    let page_zero = PageZero::new(program, near_tables, &statements);
    let known: HashMap<Label, u32> = libcalls
        .iter()
        .map(|(&libcall, &address)| (Label::Runtime(libcall), address))
        .collect();
    let code = pools::place(&statements, code_start, &page_zero, &known);
    let code_end = u64::from(code.addresses[statements.len()]);

    let space = stack.map(|stack| Label::Global(stack.space));
    named.extend(stack.map(|stack| Label::Global(stack.pointer.global)));
    let mut above_code: Vec<Label> = named
        .into_iter()
        .filter(|&label| Some(label) != space)
        .collect();
    above_code.retain(|&label| match label {
        Label::Global(global) if near_tables.addresses.contains_key(&global) => false,
        Label::Global(_) | Label::SpillSlot(_) => !page_zero.has(Entry::Data(label)),
        _ => false,
    });
    // What is on the tape comes first.
    let is_on_tape = |label: Label| match label {
        Label::Global(global) => {
            program.globals[global].storage != Storage::Private
                || stack.is_some_and(|stack| stack.pointer.global == global)
        }
        _ => false,
    };
    above_code.sort_by_key(|&label| !is_on_tape(label));
    let (mut end, mut loaded_end) = (code_end, code_end);
    let mut data = Vec::new();
    for label in above_code {
        data.push((label, end as u32));
        end += match label {
            Label::Global(global) => u64::from(program.globals[global].words),
            _ => 1,
        };
        if is_on_tape(label) {
            loaded_end = end;
        }
    }
    data.extend(space.map(|label| (label, end as u32)));
    let frames = stack.map_or(0, |stack| {
        u64::from(stack.largest_frame) * u64::from(stack.limit.unwrap_or(1))
    });
    if end + frames > stack_end.into() {
        let data_words = end - code_end + u64::from(MEMORY_WORDS - stack_end);
        return Err(too_large(
            program,
            code_end,
            data_words,
            stack.zip(Some(frames)),
        ));
    }
    let mut highest: Vec<_> = near_tables
        .addresses
        .iter()
        .filter(|&(_, &address)| address < 0)
        .collect();
    highest.sort_by_key(|&(_, &address)| address);
    data.extend(highest.into_iter().map(|(&global, &address)| {
        (
            Label::Global(global),
            MEMORY_WORDS.wrapping_add_signed(address),
        )
    }));
    Ok(Image {
        page_zero,
        start,
        start_end,
        libcalls,
        statements,
        code,
        data,
        loaded_end: loaded_end as u32,
        stack_end,
    })
}

/// The end of the start-up code, the address of each libcall that is needed, and their end.
fn link_runtime(named: &BTreeSet<Label>, start: u32) -> (u32, BTreeMap<Libcall, u32>, u32) {
    let mut needed = BTreeSet::new();
    for label in named {
        if let Label::Runtime(libcall) = label {
            libcall.link(&mut needed);
        }
    }
    let preparations = needed.iter().filter_map(|libcall| libcall.preparation());
    let start_end = start + preparations.map(|text| text.words()).sum::<u32>() + JUMP_TO_MAIN;
    let mut end = start_end;
    let mut libcalls = BTreeMap::new();
    for libcall in needed {
        libcalls.insert(libcall, end);
        end += libcall.definition().1.words();
    }
    (start_end, libcalls, end)
}

/// The error for a program that does not fit, which points at its largest part.
fn too_large(program: &Program, code: u64, data: u64, stack: Option<(&Stack, u64)>) -> Diagnostic {
    let frames = stack.map_or(0, |(_, frames)| frames);
    let functions = program.functions.values().map(|function| {
        (
            function.instructions().count() as u64,
            function.span,
            "this is the largest part: make it shorter",
        )
    });
    let globals = program.globals.values().map(|global| {
        (
            global.words.into(),
            global.span,
            "this is the largest part: make it smaller",
        )
    });
    let deepest = stack.map(|(stack, frames)| {
        (
            frames,
            stack.span,
            "make this function's variables smaller, or lower `RECURSION_LIMIT`",
        )
    });
    let largest = functions
        .chain(globals)
        .chain(deepest)
        .max_by_key(|part| part.0);
    let (_, span, help) = largest.unwrap_or_default();
    let total = code + data + frames;
    let message = format!(
        "the program needs at least {total} words ({code} of code, {data} of data and {frames} of stack), but a Nova has {MEMORY_WORDS}"
    );
    Diagnostic::new(span, message).help(help)
}

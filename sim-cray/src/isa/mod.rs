//! The instruction set: one table that the assembler, disassembler, CPU and timing all read.
//!
//! ```text
//! first parcel:  g(4) h(3) i(3) j(3) k(3)      second parcel:  m(16)      third parcel:  n(16)
//! ```

mod dataflow;
mod form;
mod instruction;
mod set;
mod table;

use std::sync::LazyLock;

pub use dataflow::{Dataflow, LaneFlow};
pub(crate) use form::{Field, File, Form, Operand, Token};
pub use instruction::Instruction;
pub use set::{Feature, InstructionSet, Mode};
pub(crate) use table::{Class, Op};

/// A row of the table, with its text parsed.
pub(crate) struct Definition {
    pub op: Op,
    pub class: Class,
    pub form: Form,
    /// What a machine must have to execute it.
    pub feature: Option<Feature>,
}

/// The table as one mode has it.
struct Encoding {
    definitions: Vec<Definition>,
    /// The row for every possible first parcel, counted from 1. Where rows overlap, the later wins.
    by_parcel: Vec<u8>,
}

impl Encoding {
    fn of(mode: Mode) -> &'static Self {
        static X: LazyLock<Encoding> = LazyLock::new(|| Encoding::new(Mode::X, &[]));
        static Y: LazyLock<Encoding> = LazyLock::new(|| Encoding::new(Mode::Y, table::Y_MODE));
        match mode {
            Mode::X => &X,
            Mode::Y => &Y,
        }
    }

    fn new(mode: Mode, replacements: &[(&str, &str, Op, Class)]) -> Self {
        let define = |row: &(&str, &str, Op, Class)| {
            let &(code, cal, op, class) = replacements.iter().find(|r| r.0 == row.0).unwrap_or(row);
            let mut features = table::FEATURES.iter();
            let feature = features.find(|(_, codes)| codes.split(' ').any(|one| one == code));
            Definition {
                op,
                class,
                form: Form::new(code, cal),
                feature: feature.map(|&(feature, _)| feature),
            }
        };
        let definitions: Vec<_> = table::INSTRUCTIONS.iter().map(define).collect();
        let mut by_parcel = vec![0; 1 << 16];
        for (row, definition) in (1..).zip(&definitions) {
            for parcel in definition.form.first_parcels(mode) {
                by_parcel[usize::from(parcel)] = row;
            }
        }
        Self {
            definitions,
            by_parcel,
        }
    }

    fn definition(&self, first: u16) -> Option<&Definition> {
        let row = self.by_parcel[usize::from(first)].checked_sub(1)?;
        self.definitions.get(usize::from(row))
    }
}

static SPELLINGS: LazyLock<Vec<Form>> = LazyLock::new(|| {
    let spell = |&(code, cal)| Form::new(code, cal);
    table::SPELLINGS.iter().map(spell).collect()
});

static SYNONYMS: LazyLock<Vec<Form>> = LazyLock::new(|| {
    let spell = |&(code, cal)| Form::new(code, cal);
    table::SYNONYMS.iter().map(spell).collect()
});

/// Every way to write an instruction: the special spellings, then the general forms.
pub(crate) fn forms(mode: Mode) -> impl Iterator<Item = &'static Form> {
    let general = (Encoding::of(mode).definitions.iter()).map(|definition| &definition.form);
    SPELLINGS.iter().chain(SYNONYMS.iter()).chain(general)
}

//! The instruction set: one table that the assembler, disassembler, CPU and timing all read.
//!
//! ```text
//! first parcel:  g(4) h(3) i(3) j(3) k(3)      second parcel:  m(16)
//! ```

mod form;
mod table;

use std::sync::LazyLock;

pub(crate) use form::{Field, File, Form, Operand, Token};
pub(crate) use table::{Class, Op};

/// A row of the table, with its text parsed.
pub(crate) struct Definition {
    pub op: Op,
    pub class: Class,
    pub form: Form,
}

static DEFINITIONS: LazyLock<Vec<Definition>> = LazyLock::new(|| {
    let define = |&(code, cal, op, class)| Definition {
        op,
        class,
        form: Form::new(code, cal),
    };
    table::INSTRUCTIONS.iter().map(define).collect()
});

static SPELLINGS: LazyLock<Vec<Form>> = LazyLock::new(|| {
    let spell = |&(code, cal)| Form::new(code, cal);
    table::SPELLINGS.iter().map(spell).collect()
});

static SYNONYMS: LazyLock<Vec<Form>> = LazyLock::new(|| {
    let spell = |&(code, cal)| Form::new(code, cal);
    table::SYNONYMS.iter().map(spell).collect()
});

/// The row for every possible first parcel. Where rows overlap, the later one wins.
static BY_PARCEL: LazyLock<Vec<Option<&Definition>>> = LazyLock::new(|| {
    let mut by_parcel = vec![None; 1 << 16];
    for definition in DEFINITIONS.iter() {
        for parcel in definition.form.first_parcels() {
            by_parcel[usize::from(parcel)] = Some(definition);
        }
    }
    by_parcel
});

/// Every way to write an instruction: the special spellings, then the general forms.
pub(crate) fn forms() -> impl Iterator<Item = &'static Form> {
    let general = DEFINITIONS.iter().map(|definition| &definition.form);
    SPELLINGS.iter().chain(SYNONYMS.iter()).chain(general)
}

/// One machine instruction. It parses from CAL and displays as CAL.
///
/// ```
/// let add: sim_cray::Instruction = "a5 a2+a6".parse()?;
/// assert_eq!(add.parcels(), [0o030526]);
/// assert_eq!(add.to_string(), "A5 A2+A6");
/// # Ok::<(), sim_cray::AssemblyError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    parcels: [u16; 2],
}

impl Instruction {
    /// The instruction that starts with `first`. `next` is ignored unless it has two parcels.
    pub fn decode(first: u16, next: u16) -> Self {
        let second = if parcel_count(first) == 2 { next } else { 0 };
        Self::from_parts(first, second)
    }

    /// As [`Self::decode`], but keeps `second` even if it is no part of the instruction.
    pub(crate) fn from_parts(first: u16, second: u16) -> Self {
        Self {
            parcels: [first, second],
        }
    }

    /// Drops what [`Self::from_parts`] kept needlessly, so that it compares properly.
    pub(crate) fn trimmed(self) -> Self {
        Self::decode(self.parcels[0], self.parcels[1])
    }

    /// Its parcels, in the form that all machines share.
    pub(crate) fn code(self) -> sim_core::Code {
        self.trimmed().parcels
    }

    /// Its one or two parcels.
    pub fn parcels(&self) -> &[u16] {
        &self.parcels[..parcel_count(self.first())]
    }

    /// Whether the X-MP has such an instruction.
    pub fn is_defined(self) -> bool {
        self.definition().is_some()
    }

    pub(crate) fn definition(self) -> Option<&'static Definition> {
        BY_PARCEL[usize::from(self.first())]
    }

    /// The most natural way to write it.
    pub(crate) fn form(self) -> Option<&'static Form> {
        let general = &self.definition()?.form;
        let special = SPELLINGS.iter().find(|form| form.spells(self));
        Some(special.unwrap_or(general))
    }

    pub(crate) fn first(self) -> u16 {
        self.parcels[0]
    }

    pub(crate) fn field(self, field: Field) -> usize {
        usize::from(self.first() >> field.shift() & field.mask())
    }

    pub(crate) fn h(self) -> usize {
        self.field(Field::H)
    }

    pub(crate) fn i(self) -> usize {
        self.field(Field::I)
    }

    pub(crate) fn j(self) -> usize {
        self.field(Field::J)
    }

    pub(crate) fn k(self) -> usize {
        self.field(Field::K)
    }

    pub(crate) fn jk(self) -> usize {
        self.field(Field::Jk)
    }

    pub(crate) fn jkm(self) -> u32 {
        self.ijkm() & 0x3f_ffff
    }

    pub(crate) fn signed_jkm(self) -> i32 {
        (self.jkm() << 10) as i32 >> 10
    }

    /// The low 24 bits of the ijkm field.
    pub(crate) fn ijkm(self) -> u32 {
        u32::from(self.first() & 0xff) << 16 | u32::from(self.parcels[1])
    }
}

/// The length of the instruction that starts with this parcel.
pub(crate) fn parcel_count(first: u16) -> usize {
    match first >> 9 {
        0o006..=0o021 | 0o040 | 0o041 | 0o100..=0o137 => 2,
        _ => 1,
    }
}

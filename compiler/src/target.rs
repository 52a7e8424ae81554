//! The machines that code can be compiled for.

use std::ops::Range;

use crate::ir::Ty;

/// A family of machines with one instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// The Data General Nova, with multiply and divide, and 32K words.
    Nova,
    /// The Cray X-MP, with gather, scatter and compress index, and up to four CPUs.
    Cray,
}

/// All that the compiler knows of a machine's widths, sizes and optional instructions.
pub(crate) struct Description {
    pub name: &'static str,
    /// The type of indices, addresses, `bool`s and enums. It is as wide as an address register.
    pub index_type: Ty,
    /// The width of the constant or displacement that an instruction can hold.
    pub immediate_bits: u32,
    pub memory_words: u32,
    pub most_cpus: u32,
    /// Whether it has the Cray's floating point.
    pub has_floats: bool,
    /// Whether it has gather and scatter instructions.
    pub has_gather: bool,
    /// Whether a vector test can give a compressed index.
    pub has_compress: bool,
}

const NOVA: Description = Description {
    name: "Nova",
    index_type: Ty::I16,
    immediate_bits: 8,
    memory_words: 1 << 15,
    most_cpus: 1,
    has_floats: false,
    has_gather: false,
    has_compress: false,
};

const X_MP: Description = Description {
    name: "Cray",
    index_type: Ty::A(24),
    immediate_bits: 22,
    memory_words: 1 << 23,
    most_cpus: 4,
    has_floats: true,
    has_gather: true,
    has_compress: true,
};

impl Target {
    pub(crate) const fn description(self) -> &'static Description {
        match self {
            Self::Nova => &NOVA,
            Self::Cray => &X_MP,
        }
    }

    pub(crate) fn index_type(self) -> Ty {
        self.description().index_type
    }

    pub(crate) fn memory_words(self) -> u32 {
        self.description().memory_words
    }

    pub(crate) fn name(self) -> &'static str {
        self.description().name
    }

    /// The displacements that a load or a store can hold.
    pub(crate) fn displacements(self) -> Range<i64> {
        let half = 1 << (self.description().immediate_bits - 1);
        -half..half
    }
}

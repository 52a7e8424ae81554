//! The machines that code can be compiled for.

use crate::ir::Ty;

/// A family of machines with one instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// The Data General Nova, with multiply and divide, and 32K words.
    Nova,
    /// The Cray X-MP, with gather, scatter and compress index, and up to four CPUs.
    Cray,
}

impl Target {
    /// The type of indices, addresses, `bool`s and enums.
    pub(crate) fn index_type(self) -> Ty {
        match self {
            Self::Nova => Ty::I16,
            Self::Cray => Ty::I24,
        }
    }

    pub(crate) fn memory_words(self) -> u32 {
        match self {
            Self::Nova => 1 << 15,
            Self::Cray => 1 << 23,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Nova => "Nova",
            Self::Cray => "Cray",
        }
    }
}

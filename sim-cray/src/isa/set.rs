//! The instruction sets of the family, which differ by a few features and by Y-mode.

use std::fmt;

use itertools::Itertools;

use crate::Model;

/// Something that a program can tell is there, and that not every Cray has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Feature {
    /// `Vi PVj` and `Vi QVj`.
    VectorPopulation,
    /// The monitor's instructions for the programmable clock.
    ProgrammableClock,
    /// `Ai VL`, `Si SR0`, `ERI` and `DRI`, and bidirectional memory with `EBM`, `DBM` and `CMR`.
    Controls,
    /// The shared registers and semaphores.
    SharedRegisters,
    /// Gather and scatter.
    Gather,
    /// Compress index.
    Compress,
    /// `Ah exp` with a 24-bit constant, opcode 01h.
    ExtendedAddressing,
    /// A vector instruction whose result register is also an operand reads its own results.
    VectorRecursion,
    /// [`Mode::Y`].
    YMode,
}

impl Feature {
    /// Every feature, in the order of its bit in an image.
    pub const ALL: [Self; 9] = {
        use Feature::*;
        [
            VectorPopulation,
            ProgrammableClock,
            Controls,
            SharedRegisters,
            Gather,
            Compress,
            ExtendedAddressing,
            VectorRecursion,
            YMode,
        ]
    };

    /// Which machines had it, as a clause: "which came with ...".
    pub fn history(self) -> String {
        let first = match self {
            Self::VectorPopulation | Self::ProgrammableClock => "the Cray-1S",
            Self::Controls | Self::SharedRegisters => "the X-MP",
            Self::Gather | Self::Compress | Self::ExtendedAddressing => "the four-CPU X-MP",
            Self::VectorRecursion => "the Cray-1",
            Self::YMode => "the Y-MP",
        };
        let models = Model::all();
        let having = (models.iter()).filter(|model| model.instruction_set().has(self));
        let names = having.map(|model| model.name()).join(", ");
        format!("which came with {first} (try {names})")
    }

    const fn bit(self) -> u32 {
        1 << self as u32
    }
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::VectorPopulation => "the vector population count",
            Self::ProgrammableClock => "the programmable clock",
            Self::Controls => "reading VL and the status register, and the memory controls",
            Self::SharedRegisters => "the shared registers and semaphores",
            Self::Gather => "gather and scatter",
            Self::Compress => "compress index",
            Self::ExtendedAddressing => "the 24-bit constant of extended addressing",
            Self::VectorRecursion => "vector recursion",
            Self::YMode => "Y-mode",
        })
    }
}

/// The width of addresses, which decides how instructions are encoded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Mode {
    /// 24-bit A and B registers, and 22-bit constants in two parcels: every Cray before the Y-MP,
    /// and the Y-MP when it runs their programs.
    #[default]
    X,
    /// 32-bit A and B registers, and 32-bit constants in three parcels.
    Y,
}

impl Mode {
    /// The width of an A or B register.
    pub const fn address_bits(self) -> u32 {
        match self {
            Self::X => 24,
            Self::Y => 32,
        }
    }

    /// The width of the constant or displacement that an instruction holds.
    pub const fn constant_bits(self) -> u32 {
        match self {
            Self::X => 22,
            Self::Y => 32,
        }
    }

    /// The words that a program may take. Y-mode's is our limit, and twice the largest memory.
    pub const fn address_space(self) -> u32 {
        match self {
            Self::X => 1 << 24,
            Self::Y => 1 << 28,
        }
    }

    pub(crate) const fn address_mask(self) -> u32 {
        u32::MAX >> (32 - self.address_bits())
    }

    /// The parcels of an instruction that holds a constant or a displacement. None has more.
    pub(crate) const fn longest(self) -> usize {
        match self {
            Self::X => 2,
            Self::Y => 3,
        }
    }

    /// The length of the instruction that starts with this parcel.
    pub const fn parcel_count(self, first: u16) -> usize {
        match first >> 9 {
            0o006..=0o017 => 2,
            0o020 | 0o021 | 0o040 | 0o041 | 0o100..=0o137 => self.longest(),
            _ => 1,
        }
    }
}

/// All that a program can tell about its machine, but for times and sizes. The default is the
/// X-MP/48's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InstructionSet {
    features: u32,
    vector_length: usize,
}

impl Default for InstructionSet {
    fn default() -> Self {
        use Feature::{VectorRecursion, YMode};
        let features = Feature::ALL.into_iter();
        Self::new(
            features.filter(|feature| !matches!(feature, VectorRecursion | YMode)),
            64,
        )
    }
}

impl InstructionSet {
    /// The most elements that a V register can be given.
    pub const MAX_VECTOR_LENGTH: usize = 256;

    /// Y-mode has no use for opcode 01h, and goes without.
    pub(crate) fn new(features: impl IntoIterator<Item = Feature>, vector_length: usize) -> Self {
        let mut features = (features.into_iter()).fold(0, |bits, feature| bits | feature.bit());
        if features & Feature::YMode.bit() != 0 {
            features &= !Feature::ExtendedAddressing.bit();
        }
        Self {
            features,
            vector_length,
        }
    }

    /// The set with these [`bits`](Self::bits), unless one of them is unknown.
    pub(crate) fn from_bits(bits: u32, vector_length: usize) -> Option<Self> {
        let features = Feature::ALL.into_iter().filter(|f| bits & f.bit() != 0);
        Some(Self::new(features, vector_length)).filter(|set| set.features == bits)
    }

    /// A bit for each feature.
    pub(crate) fn bits(self) -> u32 {
        self.features
    }

    /// Whether it has a feature.
    pub const fn has(self, feature: Feature) -> bool {
        self.features & feature.bit() != 0
    }

    /// How its instructions are encoded.
    pub const fn mode(self) -> Mode {
        match self.has(Feature::YMode) {
            true => Mode::Y,
            false => Mode::X,
        }
    }

    /// The elements of a V register.
    pub const fn vector_length(self) -> usize {
        self.vector_length
    }
}

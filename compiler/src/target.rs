//! The machines that code can be compiled for.

use std::ops::Range;

use sim_cray::{Feature, InstructionSet, Mode, Model};

use crate::ir::Ty;

/// A family of machines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// The Data General Nova, with multiply and divide, and 32K words.
    Nova,
    /// A vector Cray: the X-MP/48, unless [`Options::cray`](crate::Options::cray) is another.
    Cray,
}

impl Target {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Nova => "Nova",
            Self::Cray => "Cray",
        }
    }
}

/// The lanes that a mask has bits for, since guest code keeps one in a `u64`.
pub(crate) const MASK_LANES: u32 = 64;

/// The words of a Cray's memory that compiled code uses: those whose address is a positive number
/// that one instruction can put in an A register.
pub fn usable_memory(model: &Model) -> u32 {
    let set = model.instruction_set();
    let bits = match set.mode() {
        Mode::X if !set.has(Feature::ExtendedAddressing) => Mode::X.constant_bits(),
        mode => mode.address_bits() - 1,
    };
    model.memory_words().min(1 << bits)
}

/// All that the compiler knows of a machine, but for its times.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Description {
    pub family: Target,
    index_type: Ty,
    /// The width of the constant or displacement that an instruction can hold.
    pub immediate_bits: u32,
    memory_words: u32,
    pub most_cpus: u32,
    /// A Cray's instruction set.
    set: Option<InstructionSet>,
}

impl Description {
    pub const NOVA: Self = Self {
        family: Target::Nova,
        index_type: Ty::I16,
        immediate_bits: 8,
        memory_words: 1 << 15,
        most_cpus: 1,
        set: None,
    };

    pub fn of_cray(model: &Model) -> Self {
        let set = model.instruction_set();
        Self {
            family: Target::Cray,
            index_type: Ty::A(set.mode().address_bits() as u8),
            immediate_bits: set.mode().constant_bits(),
            memory_words: usable_memory(model),
            most_cpus: model.cpus() as u32,
            set: Some(set),
        }
    }

    /// The machine on which constants are worked out. It is the same for every target, so that a
    /// constant has one value.
    pub fn for_constants() -> Self {
        Self::of_cray(&Model::default())
    }

    /// The type of indices, addresses, `bool`s and enums. It is as wide as an address register.
    pub fn index_type(self) -> Ty {
        self.index_type
    }

    pub const fn memory_words(self) -> u32 {
        self.memory_words
    }

    pub fn name(self) -> &'static str {
        self.family.name()
    }

    /// The displacements that a load or a store can hold.
    pub fn displacements(self) -> Range<i64> {
        let half = 1 << (self.immediate_bits - 1);
        -half..half
    }

    /// Whether it has the Cray's floating point.
    pub fn has_floats(self) -> bool {
        self.family == Target::Cray
    }

    pub fn has(self, feature: Feature) -> bool {
        self.set.is_some_and(|set| set.has(feature))
    }

    /// The elements of a V register.
    pub fn vector_length(self) -> u32 {
        self.set.map_or(0, |set| set.vector_length() as u32)
    }

    /// The value of a constant that the library declares with `#[intrinsic(name)]`.
    pub fn figure(self, name: &str) -> Option<u32> {
        Some(match name {
            "vector_length" => self.vector_length(),
            "cpu_count" => self.most_cpus,
            "memory_words" => self.memory_words,
            "has_gather" => self.has(Feature::Gather).into(),
            "has_compress" => self.has(Feature::Compress).into(),
            "has_population" => self.has(Feature::VectorPopulation).into(),
            _ => return None,
        })
    }
}

//! A model: the description of one kind of Cray, which every other part reads.

mod catalogue;
mod parameters;

use derive_more::Deref;
use sim_core::ParameterError;

pub(crate) use parameters::Key;

use crate::{Clocks, Feature, InstructionSet, Mode, Time};

/// A kind of Cray. The default is `xmp48`.
#[derive(Clone, Debug, PartialEq, Eq, Deref)]
pub struct Model(sim_core::Model);

impl Model {
    /// The model called `name`, which is one of [`Self::all`].
    pub fn named(name: &str) -> Option<Self> {
        Self::all()
            .into_iter()
            .find(|model| model.name().eq_ignore_ascii_case(name))
    }

    /// The instruction set for which its programs are made.
    pub fn instruction_set(&self) -> InstructionSet {
        self.instruction_set_in(Mode::Y)
    }

    /// Its instruction set in `mode`, or in X-mode if it has no other.
    pub(crate) fn instruction_set_in(&self, mode: Mode) -> InstructionSet {
        let features = (Feature::ALL.into_iter())
            .filter(|&feature| self.get(Key::of(feature)) != 0)
            .filter(|&feature| feature != Feature::YMode || mode == Mode::Y);
        InstructionSet::new(features, self.get(Key::VectorLength) as usize)
    }

    /// How many CPUs it has.
    pub fn cpus(&self) -> usize {
        self.get(Key::Cpus) as usize
    }

    /// The size of its memory.
    pub fn memory_words(&self) -> u32 {
        (self.get(Key::MemorySize) as u32) << 20
    }

    /// The size of each of the four instruction buffers.
    pub fn buffer_words(&self) -> u32 {
        self.get(Key::BufferWords) as u32
    }

    /// Changes one parameter, as [`sim_core::Model::set`] describes.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), ParameterError> {
        self.0.set(name, value)
    }

    /// Makes it a machine of the user's own.
    pub fn rename(&mut self, name: String, description: String) {
        self.0.rename(name, description);
    }

    /// How long so many clock periods last.
    pub fn time_of(&self, clocks: Clocks) -> Time {
        Time::from_picos(clocks.get().saturating_mul(self.get(Key::ClockPeriod)))
    }

    /// The clock periods that it takes to reach `time`.
    pub(crate) fn clocks_in(&self, time: Time) -> u64 {
        time.as_picos().div_ceil(self.get(Key::ClockPeriod))
    }

    pub(crate) fn get(&self, key: Key) -> u64 {
        self.parameters()[key as usize].value
    }
}

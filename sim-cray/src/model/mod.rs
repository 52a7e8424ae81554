//! The named machines.

mod parameters;

use derive_more::Deref;
use sim_core::{Family, Origin, ParameterError};

pub(crate) use parameters::Key;
use parameters::PARAMETERS;

use crate::{Clocks, Time};

/// A kind of X-MP. The default is `xmp48`.
#[derive(Clone, Debug, PartialEq, Eq, Deref)]
pub struct Model(sim_core::Model);

/// A figure in which a model differs from the X-MP/48, with its origin and note.
type Difference = (Key, u64, Origin, &'static str);

impl Default for Model {
    fn default() -> Self {
        let description = "Cray X-MP/48: four CPUs, 8 M words, 9.5 ns clock";
        Self::new("xmp48", description, &[])
    }
}

impl Model {
    fn new(name: &'static str, description: &'static str, differences: &[Difference]) -> Self {
        let mut parameters = PARAMETERS;
        for &(key, value, origin, note) in differences {
            let parameter = &mut parameters[key as usize];
            (parameter.value, parameter.origin, parameter.note) = (value, origin, note);
        }
        let model = sim_core::Model::new(Family::Cray, name, description, parameters);
        Self(model)
    }

    fn xmp416() -> Self {
        let description = "Cray X-MP/416: four CPUs, 16 M words, 8.5 ns clock";
        let clock = "clock period from serial 213 on; HR-0097, record of revision";
        let memory = "size of memory, as the name says";
        let differences = [
            (Key::ClockPeriod, 8500, Origin::Sourced, clock),
            (Key::MemorySize, 16, Origin::Recalled, memory),
        ];
        Self::new("xmp416", description, &differences)
    }

    /// Every model.
    pub fn all() -> Vec<Self> {
        vec![Self::default(), Self::xmp416()]
    }

    /// The model called `name`: `xmp48` or `xmp416`.
    pub fn named(name: &str) -> Option<Self> {
        Self::all()
            .into_iter()
            .find(|model| model.name().eq_ignore_ascii_case(name))
    }

    /// Changes one parameter, as [`sim_core::Model::set`] describes.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), ParameterError> {
        self.0.set(name, value)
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

//! The named models.

use derive_more::Deref;
use sim_core::{Family, Parameter, ParameterError};

use crate::time::Time;
use crate::timing::{MODELS, ROWS};

/// A kind of Nova. The models differ only in their times.
#[derive(Clone, Debug, PartialEq, Eq, Deref)]
pub struct Model(sim_core::Model);

impl Model {
    /// The model of this name, in either case.
    pub fn named(name: &str) -> Option<Self> {
        let column = MODELS
            .iter()
            .position(|model| model.name.eq_ignore_ascii_case(name));
        column.map(Self::in_column)
    }

    /// Every model, the SuperNOVA first.
    pub fn all() -> Vec<Self> {
        (0..MODELS.len()).map(Self::in_column).collect()
    }

    fn in_column(column: usize) -> Self {
        let model = &MODELS[column];
        let parameters = ROWS.map(|row| {
            let figure = row.figures[column];
            Parameter {
                name: row.name,
                kind: row.kind,
                value: figure.value,
                unit: row.unit,
                range: row.range,
                origin: figure.origin,
                note: figure.note.unwrap_or(model.source),
            }
        });
        let (name, description) = (model.name, model.description);
        let model = sim_core::Model::new(Family::Nova, name, description, parameters);
        Self(model)
    }

    /// Changes one parameter, as [`sim_core::Model::set`] describes.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), ParameterError> {
        self.0.set(name, value)
    }

    /// Makes it a machine of the user's own.
    pub fn rename(&mut self, name: String, description: String) {
        self.0.rename(name, description);
    }

    pub(crate) fn value(&self, name: &str) -> u64 {
        let found = self.parameters().iter().find(|p| p.name == name);
        found.expect("a name from the table").value
    }

    pub(crate) fn time(&self, name: &str) -> Time {
        Time::from_nanos(self.value(name))
    }
}

/// The SuperNOVA with core memory.
impl Default for Model {
    fn default() -> Self {
        Self::in_column(0)
    }
}

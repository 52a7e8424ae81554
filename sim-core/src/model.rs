//! A named machine, as a list of parameters.

use std::borrow::Cow;

use crate::{Family, Origin, Parameter};

/// The description of one model of machine. Each simulator's own `Model` dereferences to this.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Model {
    family: Family,
    base: &'static str,
    name: Cow<'static, str>,
    description: Cow<'static, str>,
    parameters: Box<[Parameter]>,
}

/// Why [`Model::set`] refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParameterError {
    /// There is no parameter of that name.
    #[error("there is no parameter `{name}`; the names are {}", .known.join(", "))]
    UnknownName {
        /// The name that was given.
        name: String,
        /// The model's parameters.
        known: Vec<&'static str>,
    },
    /// The parameter cannot have that value.
    #[error("`{}` must be {}, not `{value}`", .parameter.name, .parameter.expected())]
    BadValue {
        /// The parameter, which is unchanged.
        parameter: Parameter,
        /// The value that was given.
        value: String,
    },
}

impl Model {
    /// A model with these parameters, whose names are in lower case.
    pub fn new(
        family: Family,
        name: &'static str,
        description: &'static str,
        parameters: impl Into<Box<[Parameter]>>,
    ) -> Self {
        Self {
            family,
            base: name,
            name: name.into(),
            description: description.into(),
            parameters: parameters.into(),
        }
    }

    /// Its instruction set.
    pub fn family(&self) -> Family {
        self.family
    }

    /// The name that results give it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name that it was made with, before any [`rename`](Self::rename).
    pub fn base(&self) -> &'static str {
        self.base
    }

    /// Makes it a machine of the user's own.
    pub fn rename(&mut self, name: String, description: String) {
        (self.name, self.description) = (name.into(), description.into());
    }

    /// The machine, in a line.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// Every figure, with its origin.
    #[inline]
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// Changes one parameter to a decimal value, which may be followed by its unit. A switch also
    /// takes `on` or `off`. Case does not matter, and a name may have `-` for `_`.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), ParameterError> {
        let wanted = name.trim().to_ascii_lowercase().replace('-', "_");
        let Some(parameter) = self.parameters.iter_mut().find(|p| p.name == wanted) else {
            return Err(ParameterError::UnknownName {
                name: name.to_owned(),
                known: self.parameters.iter().map(|p| p.name).collect(),
            });
        };
        let number = (parameter.parse(value)).ok_or_else(|| ParameterError::BadValue {
            parameter: *parameter,
            value: value.to_owned(),
        })?;
        if number != parameter.value {
            (parameter.value, parameter.origin) = (number, Origin::Estimated);
            parameter.note = "set by the user";
        }
        Ok(())
    }
}

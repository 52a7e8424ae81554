//! The families of machine.

use std::fmt;

/// Machines with one instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum Family {
    /// The Data General Novas.
    Nova,
    /// The Cray X-MPs.
    Cray,
}

impl Family {
    /// The SuperNOVA or the X-MP/48, as any type that knows the simulators' models.
    pub fn default_machine<M: From<Self>>(self) -> M {
        self.into()
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Nova => "Nova",
            Self::Cray => "Cray X-MP",
        })
    }
}

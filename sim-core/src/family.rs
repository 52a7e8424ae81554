//! The families of machine.

/// Machines with one architecture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum Family {
    /// The Data General Novas.
    Nova,
    /// The vector Crays, from the Cray-1 to the Y-MP.
    Cray,
}

impl Family {
    /// The SuperNOVA or the X-MP/48, as any type that knows the simulators' models.
    pub fn default_machine<M: From<Self>>(self) -> M {
        self.into()
    }
}

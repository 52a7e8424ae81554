//! The families of machine.

/// Machines with one instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum Family {
    /// The Data General Novas.
    Nova,
    /// The Cray X-MPs.
    #[strum(to_string = "Cray X-MP")]
    Cray,
}

impl Family {
    /// The SuperNOVA or the X-MP/48, as any type that knows the simulators' models.
    pub fn default_machine<M: From<Self>>(self) -> M {
        self.into()
    }
}

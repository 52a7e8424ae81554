//! The parameters of a machine that the page has switches for.

use ironmate_harness::{Family, Machine, MachineError};
use serde::Deserialize;
use tsify::Tsify;

/// Changes to a Cray, each as `--set` takes it. One that is not given is the machine's own.
#[derive(Deserialize, Tsify)]
pub struct Switches {
    #[tsify(optional)]
    chaining: Option<String>,
    #[tsify(optional)]
    ports: Option<String>,
    #[tsify(optional)]
    banks: Option<String>,
}

impl Switches {
    /// The machine of this name, changed if it is a Cray.
    pub fn machine(&self, name: &str) -> Result<Machine, MachineError> {
        let mut machine = Machine::named(name)?;
        let family = machine.family().ok_or(MachineError::Native)?;
        let switches = [
            ("chaining", &self.chaining),
            ("ports", &self.ports),
            ("banks", &self.banks),
        ];
        for (name, value) in switches {
            if let (Some(value), Family::Cray) = (value, family) {
                machine.set(name, value)?;
            }
        }
        Ok(machine)
    }
}

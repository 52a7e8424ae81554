//! What an engine can do on one machine: its processors, its table and its methods.

use ironmate_compiler::usable_memory;
use sim_cray::Feature;

use super::manifest::MethodEntry;
use super::{Engine, EngineOption, Methods};
use crate::Machine;

impl Engine {
    /// The most processors of `machine` that can share its search.
    pub fn max_cpus_on(&self, machine: &Machine) -> usize {
        let own = self.manifest().processors;
        match machine {
            Machine::Cray(model) => own.min(model.cpus()),
            Machine::Nova(_) => own,
            Machine::Native => 1,
        }
    }

    /// The greatest value of `HASH` on `machine`, which is its default, if it has a transposition
    /// table. On a Cray the table's entries, of two words, take at most half of the memory.
    pub fn max_hash_bits_on(&self, machine: &Machine) -> Option<u16> {
        let own = self.manifest().hash_bits?;
        Some(match machine {
            Machine::Cray(model) => own.min(usable_memory(model).ilog2() as u16 - 2),
            _ => own,
        })
    }

    /// The value of one of its own options on `machine`, until that is set.
    pub fn default_on(&self, option: &EngineOption, machine: &Machine) -> u16 {
        let fallback = (self.lack(option, option.default, machine))
            .and_then(|_| self.methods_of(option)?.fallback.as_ref())
            .and_then(|name| option.value_of(name));
        fallback.unwrap_or(option.default)
    }

    /// Why `machine` does not allow this value of an option: the method that it chooses needs an
    /// instruction that is missing there.
    pub fn lack(&self, option: &EngineOption, value: u16, machine: &Machine) -> Option<String> {
        let mut methods = self.methods_of(option)?.methods.iter();
        let method = methods.find(|method| option.value_of(&method.name) == Some(value))?;
        let (name, feature) = (&method.name, method.lacking_on(machine)?);
        Some(format!(
            "{}'s `{name}` cannot run on {}: it needs {feature}, {}",
            self.title(),
            machine.label(1),
            feature.history()
        ))
    }

    fn methods_of(&self, option: &EngineOption) -> Option<&Methods> {
        let (manifest, name) = (self.manifest(), &option.name);
        let mut groups = manifest.generators.iter().chain(&manifest.detectors);
        groups.find(|group| (group.option.iter()).any(|own| own.eq_ignore_ascii_case(name)))
    }
}

impl MethodEntry {
    /// The first feature that it needs and `machine` lacks.
    pub fn lacking_on(&self, machine: &Machine) -> Option<Feature> {
        let Machine::Cray(model) = machine else {
            return None;
        };
        let mut needs = self.needs.iter().map(|&need| Feature::from(need));
        needs.find(|&feature| !model.instruction_set().has(feature))
    }
}

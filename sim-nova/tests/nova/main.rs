//! The simulator, through its public interface.

mod assembler;
mod devices;
mod fast;
mod guards;
mod idle;
mod interrupts;
mod leads;
mod network;
mod programs;
mod properties;
mod system;
mod tapes;
mod tiers;
mod timing;

use sim_nova::{Address, Assembly, Machine, Model, Time, assemble};

const SECOND: Time = Time::from_secs(1);
const HOUR: Time = Time::from_secs(3600);

/// Assembles a program that starts at 400.
fn program(source: &str) -> Assembly {
    assemble(&format!(".LOC 400\n{source}\n.END 400"))
        .unwrap_or_else(|error| panic!("line {}: {error}", error.line() - 1))
}

fn load(model: Model, source: &str) -> Machine {
    let mut machine = Machine::new(model);
    machine.load(program(source).tape());
    machine
}

fn supernova(source: &str) -> Machine {
    load(Model::default(), source)
}

fn word(machine: &Machine, address: u16) -> u16 {
    machine.read(Address::new(address))
}

fn printed(machine: &mut Machine) -> String {
    String::from_utf8(machine.console().take_output()).unwrap()
}

fn parameter(model: &Model, name: &str) -> u64 {
    model
        .parameters()
        .iter()
        .find(|parameter| parameter.name == name)
        .expect(name)
        .value
}

/// All that must come out the same however a machine is run.
fn state(machine: &Machine) -> impl PartialEq + std::fmt::Debug + use<> {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    let memory = BuildHasherDefault::<DefaultHasher>::default().hash_one(machine.memory());
    let counts = (machine.elapsed(), machine.instructions());
    (
        *machine.registers(),
        machine.interrupts_on(),
        counts,
        memory,
    )
}

//! The model that guest Rust is compiled for, given the Cray that is to run it.

use ironmate_compiler::usable_memory;
use sim_core::Parameter;
use sim_cray::Model;

use crate::Machine;

/// The named model that `cray` starts from, with the instruction set, CPUs and memory of `cray`; or
/// the X-MP/48, if a program could not tell those from its own. A change of any other parameter thus
/// leaves the code alone, so that a what-if measures the machine and not the compiler.
pub fn cray_target(cray: &Model) -> Model {
    let shape = |model: &Model| (model.instruction_set(), model.cpus(), usable_memory(model));
    let usual = Model::default();
    if shape(cray) == shape(&usual) {
        return usual;
    }
    let Machine::Cray(mut target) = Machine::Cray(cray.clone()).unchanged() else {
        unreachable!("a Cray starts from a Cray");
    };
    let shapes_code = |parameter: &&Parameter| {
        parameter.name.starts_with("has_")
            || matches!(parameter.name, "vector_length" | "cpus" | "memory")
    };
    for Parameter { name, value, .. } in cray.parameters().iter().filter(shapes_code) {
        (target.set(name, &value.to_string())).expect("one Cray's value suits another");
    }
    target
}

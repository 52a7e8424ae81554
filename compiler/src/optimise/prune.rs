//! Drops what nothing refers to, and renumbers the rest.

use crate::analysis::{CallGraph, ControlFlow};
use crate::ir::{Base, Function, Id, IdVec, Op, Program};

/// Drops the blocks that cannot be reached. The others keep their order.
pub fn blocks(function: &mut Function) {
    let flow = ControlFlow::new(function);
    let renumber = retain(&mut function.blocks, |block| flow.position(block).is_some());
    for block in function.blocks.values_mut() {
        for target in block.terminator.successors_mut() {
            *target = renumber(*target);
        }
    }
}

/// Drops the registers that are never mentioned.
pub fn registers(function: &mut Function) {
    let mut kept = IdVec::default();
    let types = std::mem::take(&mut function.registers);
    let mut numbers = types.map(|_| None);
    function.rename_registers(|reg| *numbers[reg].get_or_insert_with(|| kept.push(types[reg])));
    function.registers = kept;
}

/// Drops the slots whose address is never used.
pub fn slots(function: &mut Function) {
    let mut used = function.slots.map(|_| false);
    for address in function.addresses() {
        if let Base::Slot(slot) = address.base {
            used[slot] = true;
        }
    }
    let renumber = retain(&mut function.slots, |slot| used[slot]);
    for address in function.addresses_mut() {
        if let Base::Slot(slot) = &mut address.base {
            *slot = renumber(*slot);
        }
    }
}

/// Drops the functions that the entry does not reach.
pub fn functions(program: &mut Program) {
    let calls = CallGraph::new(program);
    let renumber = retain(&mut program.functions, |id| calls.component(id).is_some());
    program.entry = renumber(program.entry);
    let functions = program.functions.values_mut();
    for op in functions.flat_map(Function::operations_mut) {
        match op {
            Op::Call { callee, .. } => *callee = renumber(*callee),
            Op::CallExternal { callbacks, .. } => {
                callbacks.iter_mut().for_each(|it| *it = renumber(*it));
            }
            _ => {}
        }
    }
}

/// Drops the globals whose address is never used.
pub fn globals(program: &mut Program) {
    let mut used = program.globals.map(|_| false);
    for address in program.functions.values().flat_map(Function::addresses) {
        if let Base::Global(global) = address.base {
            used[global] = true;
        }
    }
    (program.assembly.commons.values()).for_each(|&shared| used[shared] = true);
    let renumber = retain(&mut program.globals, |global| used[global]);
    (program.assembly.commons.values_mut()).for_each(|shared| *shared = renumber(*shared));
    let functions = program.functions.values_mut();
    for address in functions.flat_map(Function::addresses_mut) {
        if let Base::Global(global) = &mut address.base {
            *global = renumber(*global);
        }
    }
}

/// Keeps some of the items, and returns the map from their old ids to their new ones.
fn retain<I: Id, T, Keep: Fn(I) -> bool>(
    items: &mut IdVec<I, T>,
    keep: Keep,
) -> impl Fn(I) -> I + use<I, T, Keep> {
    let old = std::mem::take(items);
    let numbers: IdVec<I, Option<I>> = (old.ids().zip(old.into_values()))
        .map(|(id, item)| keep(id).then(|| items.push(item)))
        .collect();
    move |id| numbers[id].expect("nothing refers to what was dropped")
}

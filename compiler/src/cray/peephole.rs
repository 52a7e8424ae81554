//! Peephole optimisations: local common subexpressions, repeated settings of VL and VM, and dead
//! code.

use super::link::Linkage;
use super::mir::{File, Inst, Opcode, Reg, RegSet, Routine, TraceId};
use crate::ir::{FunctionId, IdVec, Region};

/// How many computations are remembered. An older one is as cheap to repeat as to keep.
const WINDOW: usize = 48;

/// Within each trace, uses a value that is already there instead of computing or copying it again.
pub fn reuse_values(routine: &mut Routine) {
    let liveness = routine.liveness();
    let mut crosses_traces = RegSet::default();
    for trace in routine.traces.ids() {
        crosses_traces.union_with(liveness.live_in(trace));
    }
    for trace in routine.traces.values_mut() {
        let mut known: Vec<Inst> = Vec::new();
        for inst in &mut trace.code {
            for operand in inst.operands.iter_mut().filter(|reg| reg.is_value()) {
                let source = definition(&known, *operand).and_then(Inst::as_move);
                // The allocator makes a copy for nothing if its source is not wanted afterwards.
                if let Some((to, from)) = source
                    && (from.is_value() && !crosses_traces.contains(to)
                        || routine.remat.get(from).is_some())
                {
                    *operand = from;
                }
            }
            absorb_complement(inst, &known);
            let is_same = |earlier: &&Inst| {
                earlier.opcode == inst.opcode
                    && earlier.operands == inst.operands
                    && earlier.results[0].file() == inst.results[0].file()
            };
            if is_reusable(inst)
                && inst.as_move().is_none()
                && let Some(earlier) = known.iter().find(is_same)
            {
                *inst = Inst::copy(inst.results[0], earlier.results[0], inst.span);
            }
            learn(&mut known, inst);
        }
    }
}

fn definition(known: &[Inst], reg: Reg) -> Option<&Inst> {
    known.iter().find(|inst| inst.results[0] == reg)
}

fn is_reusable(inst: &Inst) -> bool {
    let is_steady = inst
        .access()
        .is_none_or(|access| access.region == Region::Constant);
    inst.is_pure() && is_steady && !inst.is_vector() && inst.results[0].is_value()
}

fn learn(known: &mut Vec<Inst>, inst: &Inst) {
    if let Opcode::Call(_) = inst.opcode {
        return known.clear();
    }
    for result in &inst.results {
        known.retain(|earlier| earlier.results[0] != *result && !earlier.operands.contains(result));
    }
    if inst.opcode == Opcode::Keep {
        if inst.operands[0].is_value() {
            known.push(Inst::copy(inst.operands[0], inst.results[0], inst.span));
        }
    } else if is_reusable(inst) && !inst.operands.contains(&inst.results[0]) {
        known.push(inst.clone());
    }
    if known.len() > WINDOW {
        known.remove(0);
    }
}

/// Turns `x & !y` into one instruction.
fn absorb_complement(inst: &mut Inst, known: &[Inst]) {
    for side in 0..2 {
        if inst.opcode == Opcode::And
            && !inst.is_vector()
            && let Some(not) =
                definition(known, inst.operands[side]).filter(|made| made.opcode == Opcode::Not)
        {
            inst.opcode = Opcode::AndNot;
            inst.operands = vec![inst.operands[1 - side], not.operands[0]];
        }
    }
}

pub fn remove_dead_code(routine: &mut Routine) {
    let mut changed = true;
    while std::mem::take(&mut changed) {
        let liveness = routine.liveness();
        for (id, trace) in routine.traces.ids().zip(routine.traces.values_mut()) {
            let mut live = RegSet::default();
            trace.code.reverse();
            trace.code.retain(|inst| {
                let is_idle = inst.as_move().is_some_and(|(to, from)| to == from);
                let is_needed = !inst.is_pure()
                    || (!is_idle && inst.results.iter().any(|&reg| live.contains(reg)));
                if is_needed {
                    liveness.step_back(inst.events(), &mut live);
                }
                is_needed
            });
            trace.code.reverse();
            changed |= liveness.live_in(id).iter().any(|reg| !live.contains(reg));
        }
    }
}

/// The values that VL and VM are known to equal.
#[derive(Clone, Copy, Default, PartialEq)]
struct Controls([Option<Reg>; 2]);

impl Controls {
    const REGISTERS: [Reg; 2] = [Reg::VL, Reg::VM];

    /// Updates the state for `inst`, and returns false if `inst` only repeats a setting.
    fn step(&mut self, inst: &Inst, id: FunctionId, linkage: &Linkage) -> bool {
        for (control, held) in Self::REGISTERS.into_iter().zip(&mut self.0) {
            let is_lost = match inst.opcode {
                Opcode::Copy if inst.results[0] == control => {
                    return held.replace(inst.operands[0]) != *held;
                }
                Opcode::Copy if inst.operands[0] == control => {
                    *held = Some(inst.results[0]);
                    continue;
                }
                Opcode::Call(callee) => linkage.clobbers(id, callee).contains(control),
                _ => false,
            };
            if is_lost
                || inst
                    .results
                    .iter()
                    .any(|&reg| reg == control || Some(reg) == *held)
            {
                *held = None;
            }
        }
        true
    }

    fn shared_with(self, other: Self) -> Self {
        Self([0, 1].map(|index| self.0[index].filter(|_| self.0[index] == other.0[index])))
    }
}

/// Sets VL and VM only where they change.
pub fn remove_repeated_controls(routine: &mut Routine, id: FunctionId, linkage: &Linkage) {
    if !routine.instructions().any(Inst::is_vector) {
        return;
    }
    let mut entries: IdVec<TraceId, Option<Controls>> = routine.traces.map(|_| None);
    entries[TraceId::ENTRY] = Some(Controls::default());
    let mut pending = vec![TraceId::ENTRY];
    while let Some(trace) = pending.pop() {
        let mut controls = entries[trace].unwrap_or_default();
        for inst in &routine.traces[trace].code {
            controls.step(inst, id, linkage);
            if let Some(target) = inst.successor() {
                let merged =
                    Some(entries[target].map_or(controls, |old| old.shared_with(controls)));
                if std::mem::replace(&mut entries[target], merged) != merged {
                    pending.push(target);
                }
            }
        }
    }
    for (trace, entry) in routine.traces.values_mut().zip(entries.values()) {
        let mut controls = entry.unwrap_or_default();
        trace.code.retain(|inst| controls.step(inst, id, linkage));
    }
}

/// Puts the address of each vector reference in A0. Done any earlier, it would fix their order.
pub fn address_vectors_by_a0(routine: &mut Routine) {
    for trace in routine.traces.values_mut() {
        for mut inst in std::mem::take(&mut trace.code) {
            if inst.is_vector() && inst.access().is_some() {
                let place = usize::from(inst.is_store());
                let address = std::mem::replace(&mut inst.operands[place], Reg::A0);
                trace.code.push(Inst::copy(Reg::A0, address, inst.span));
            }
            trace.code.push(inst);
        }
    }
}

/// Computes a value straight into A0 or S0 if it is wanted nowhere else. This waits until the
/// order is settled, because nothing that writes those can be moved above an earlier branch.
pub fn compute_into_register_zero(routine: &mut Routine) {
    let liveness = routine.liveness();
    for trace in routine.traces.values_mut() {
        let mut live = RegSet::default();
        for place in (0..trace.code.len()).rev() {
            let (before, rest) = trace.code.split_at_mut(place);
            if let Some((to, from)) = rest[0].as_move()
                && to.number() == 0
                && to.file() <= File::S
                && from.is_value()
                && !live.contains(from)
                && let Some(definition) = before.iter_mut().rfind(|inst| {
                    inst.is_barrier()
                        || inst.registers().any(|reg| reg == to || reg == from)
                        || inst.successor().is_some()
                })
                && definition.results == [from]
                && definition.is_pure()
                && !matches!(
                    definition.opcode,
                    Opcode::Merge | Opcode::ShiftLeftBy | Opcode::ShiftRightBy
                )
            {
                definition.results[0] = to;
                trace.code.remove(place);
            } else {
                liveness.step_back(rest[0].events(), &mut live);
            }
        }
    }
}

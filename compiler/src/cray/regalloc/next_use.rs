//! Next-use distances, by which the allocator chooses what to spill (Belady's rule).

use std::collections::BTreeMap;

use crate::cray::mir::{Inst, Opcode, Reg, Routine, TraceId};
use crate::ir::IdVec;

/// A use that is more instructions away than this counts as never.
pub const FAR: u32 = 200;

/// The distance across a call, which is likely to clobber the register anyway.
const CALL: u32 = 60;

/// The distance added for an edge that is taken half the time. A rarer edge adds more.
const EVEN_PROBABILITY: f64 = 6.0;

pub struct NextUses {
    /// The distance from each trace's entry to the next use of each value that is used soon.
    from_entry: IdVec<TraceId, BTreeMap<Reg, u32>>,
}

impl NextUses {
    pub fn new(routine: &Routine, order: &[TraceId]) -> Self {
        let mut next_uses = Self {
            from_entry: routine.traces.map(|_| BTreeMap::new()),
        };
        // The second round carries the uses at a loop's header round its back edge.
        for &trace in order.iter().rev().chain(order.iter().rev()) {
            let mut wanted = BTreeMap::new();
            let mut written = Vec::new();
            for (inst, distance) in Self::along(&routine.traces[trace].code) {
                let onward = inst
                    .successor()
                    .into_iter()
                    .flat_map(|target| &next_uses.from_entry[target]);
                let onward = onward.map(|(&value, &further)| (value, further + Self::detour(inst)));
                let here = inst
                    .operands
                    .iter()
                    .filter(|reg| reg.is_value())
                    .map(|&value| (value, 0));
                for (value, further) in here.chain(onward) {
                    if distance + further < FAR && !written.contains(&value) {
                        let nearest = wanted.entry(value).or_insert(FAR);
                        *nearest = (distance + further).min(*nearest);
                    }
                }
                written.extend(&inst.results);
            }
            next_uses.from_entry[trace] = wanted;
        }
        next_uses
    }

    pub fn on_entry(&self, trace: TraceId, value: Reg) -> u32 {
        self.from_entry[trace].get(&value).copied().unwrap_or(FAR)
    }

    /// The distance to the next use of `value` from the start of `code`, which runs to the end of a
    /// trace.
    pub fn next_use(&self, code: &[Inst], value: Reg) -> u32 {
        let mut nearest = FAR;
        for (inst, distance) in Self::along(code) {
            if inst.operands.contains(&value) {
                return nearest.min(distance);
            }
            if inst.results.contains(&value) {
                break;
            }
            if let Some(target) = inst.successor() {
                nearest = nearest.min(distance + Self::detour(inst) + self.on_entry(target, value));
            }
        }
        nearest
    }

    /// The instructions that are near, each with its distance.
    fn along(code: &[Inst]) -> impl Iterator<Item = (&Inst, u32)> {
        code.iter().scan(0, |distance, inst| {
            let here = *distance;
            *distance += match inst.opcode {
                Opcode::Call(_) => CALL,
                Opcode::Branch { probability, .. } => 1 + Self::penalty(1.0 - probability),
                _ => 1,
            };
            (here < FAR).then_some((inst, here))
        })
    }

    fn detour(branch: &Inst) -> u32 {
        Self::penalty(1.0 - branch.fall_through_probability())
    }

    fn penalty(probability: f64) -> u32 {
        (EVEN_PROBABILITY * (1.0 - probability) / probability).min(FAR.into()) as u32
    }
}

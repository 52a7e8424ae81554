//! How soon each value will next be wanted.

use std::collections::BTreeMap;

use crate::cray::mir::{Inst, Opcode, Reg, Routine, TraceId};
use crate::ir::IdVec;

/// In instructions. Anything further off than this is as good as never.
pub const FAR: u32 = 200;

/// A call is likely to take the register anyway.
const CALL: u32 = 60;

/// What is added for a way that is taken half the time; more for a rarer one.
const EVEN_CHANCE: f64 = 6.0;

pub struct Distances {
    /// For the values that are wanted soon after each trace is entered.
    from_entry: IdVec<TraceId, BTreeMap<Reg, u32>>,
}

impl Distances {
    pub fn new(routine: &Routine, order: &[TraceId]) -> Self {
        let mut distances = Self {
            from_entry: routine.traces.map(|_| BTreeMap::new()),
        };
        // The second round carries what the top of a loop wants to its foot.
        for &trace in order.iter().rev().chain(order.iter().rev()) {
            let mut wanted = BTreeMap::new();
            let mut written = Vec::new();
            for (inst, distance) in Self::along(&routine.traces[trace].code) {
                let onward = inst
                    .successor()
                    .into_iter()
                    .flat_map(|target| &distances.from_entry[target]);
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
            distances.from_entry[trace] = wanted;
        }
        distances
    }

    pub fn on_entry(&self, trace: TraceId, value: Reg) -> u32 {
        self.from_entry[trace].get(&value).copied().unwrap_or(FAR)
    }

    /// From the start of `code`, which runs to the end of a trace.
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
                Opcode::Branch { chance, .. } => 1 + Self::penalty(1.0 - chance),
                _ => 1,
            };
            (here < FAR).then_some((inst, here))
        })
    }

    fn detour(branch: &Inst) -> u32 {
        Self::penalty(1.0 - branch.chance_of_going_on())
    }

    fn penalty(chance: f64) -> u32 {
        (EVEN_CHANCE * (1.0 - chance) / chance).min(FAR.into()) as u32
    }
}

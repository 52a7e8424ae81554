//! Tracks register pressure, so that hiding a latency does not cause a spill.

use std::collections::BTreeMap;

use crate::cray::mir::{File, Inst, Reg, Routine};

const FILES: [File; 3] = [File::A, File::S, File::V];

#[derive(Clone, Copy, Default)]
struct Value {
    /// How many of the window's unscheduled instructions mention the value.
    mentions: u32,
    is_in_register: bool,
}

/// The register pressure in a window. A value counts from its first mention to its last; outside
/// that range, a spill costs only a clock or two.
pub struct Pressure {
    values: BTreeMap<Reg, Value>,
    /// What each instruction mentions.
    mentioned: Vec<Vec<Reg>>,
    counts: [i32; 3],
    limits: [i32; 3],
}

impl Pressure {
    pub fn new(code: &[Inst], routine: &Routine, limits: [i32; 3]) -> Self {
        let mut values: BTreeMap<Reg, Value> = BTreeMap::new();
        let mut mentioned = Vec::new();
        for inst in code {
            let mut regs: Vec<_> = inst
                .registers()
                .filter(|&reg| {
                    reg.is_virtual() && reg.file() <= File::V && routine.remat.get(reg).is_none()
                })
                .collect();
            regs.sort_unstable();
            regs.dedup();
            for &reg in &regs {
                values.entry(reg).or_default().mentions += 1;
            }
            mentioned.push(regs);
        }
        // A load that only later code reads still needs somewhere to arrive.
        for (inst, regs) in code.iter().zip(&mentioned) {
            for reg in inst
                .results
                .iter()
                .filter(|reg| regs.contains(reg) && inst.access().is_some())
            {
                values
                    .entry(*reg)
                    .and_modify(|value| value.mentions = value.mentions.max(2));
            }
        }
        Self {
            values,
            mentioned,
            counts: [0; 3],
            limits,
        }
    }

    /// Whether the instruction at `place` would leave enough registers.
    pub fn allows(&self, place: usize) -> bool {
        FILES.into_iter().all(|file| {
            let change = self.change(place, file);
            change <= 0 || self.counts[file as usize] + change <= self.limits[file as usize]
        })
    }

    pub fn rises(&self, place: usize) -> bool {
        FILES.into_iter().any(|file| self.change(place, file) > 0)
    }

    fn change(&self, place: usize, file: File) -> i32 {
        let values = self.mentioned[place]
            .iter()
            .filter(|reg| reg.file() == file)
            .map(|reg| self.values[reg]);
        values
            .map(|value| i32::from(value.mentions > 1) - i32::from(value.is_in_register))
            .sum()
    }

    pub fn issue(&mut self, place: usize) {
        for &reg in &self.mentioned[place] {
            let value = self.values.entry(reg).or_default();
            value.mentions -= 1;
            let was_in_register = std::mem::replace(&mut value.is_in_register, value.mentions > 0);
            self.counts[reg.file() as usize] +=
                i32::from(value.is_in_register) - i32::from(was_in_register);
        }
    }
}

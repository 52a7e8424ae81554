//! Puts values where a jump, a call or a return needs them.

use super::Allocator;
use super::contents::{Contents, Held};
use crate::cray::link::passing_registers;
use crate::cray::mir::{Callee, File, Inst, Opcode, Reg, RegSet, Target, Trace, TraceId};

/// Where ways join, a value that could be fetched is kept in a register only if wanted this soon.
const SOON: u32 = 40;

/// In clocks: a move before a branch, which may well fill its wait, and a detour through a stub.
const MOVE_BEFORE_BRANCH: f64 = 0.7;
const DETOUR: f64 = 8.0;

impl Allocator<'_> {
    /// Emits a branch or a jump.
    pub(super) fn leave(&mut self, inst: &Inst) {
        let Some(target) = inst.successor() else {
            return self.emit(inst.clone());
        };
        let (weight, chance) = (self.weight, 1.0 - inst.chance_of_going_on());
        let arriving = self.arriving_at(target);
        if self.is_done[target]
            && self.loop_ends[target]
                .as_ref()
                .is_none_or(|(most, _)| *most < weight * chance)
        {
            self.loop_ends[target] = Some((weight * chance, arriving.clone()));
        }
        let Some(entry) = self.entries[target].clone() else {
            self.entries[target] = Some(arriving);
            return self.emit(inst.clone());
        };

        // The moves can be made on the way alone, or before the branch for both ways.
        let (before, start) = (self.contents.clone(), self.code.len());
        self.contents.retain(|held| {
            self.liveness.live_in(target).contains(held.value)
                || self.source.fixed.get(held.value).is_some()
        });
        self.weight = weight * chance;
        self.agree_with(&entry, target);
        let Opcode::Branch { test, .. } = inst.opcode else {
            return self.emit(inst.clone());
        };
        let mut stub = self.code.split_off(start);
        self.contents = before.clone();
        self.weight = 0.0;
        self.agree_with(&entry, target);
        let cost_before = (self.code.len() - start) as f64 * MOVE_BEFORE_BRANCH;
        if cost_before <= chance * (stub.len() as f64 + DETOUR) {
            return self.emit(inst.clone());
        }
        self.code.truncate(start);
        self.contents = before;
        stub.push(Inst::new(
            Opcode::Jump(Target::Trace(target)),
            &[],
            &[],
            inst.span,
        ));
        let target = Target::Trace(self.routine.traces.push(Trace {
            code: stub,
            weight: weight * chance,
        }));
        self.emit(Inst {
            opcode: Opcode::Branch {
                test,
                target,
                chance,
            },
            ..inst.clone()
        });
    }

    /// What `target` would best find in the registers, of what they hold now.
    fn arriving_at(&self, target: TraceId) -> Contents {
        let is_worth_keeping = |held: &Held| {
            let is_live = self.liveness.live_in(target).contains(held.value)
                || self.source.fixed.get(held.value).is_some();
            is_live
                && (!held.is_saved
                    || self.entrances[target] == 1
                    || self.distances.on_entry(target, held.value) < SOON)
        };
        self.contents.iter().filter(is_worth_keeping).collect()
    }

    fn agree_with(&mut self, entry: &Contents, target: TraceId) {
        for Held { value, .. } in self.contents.clone().iter() {
            if self.liveness.live_in(target).contains(value)
                && entry.find(value).is_none_or(|held| held.is_saved)
            {
                self.save(value);
            }
        }
        self.arrange(entry.iter().map(|held| (held.reg, held.value)).collect());
        self.contents.retain(|held| {
            entry
                .find(held.value)
                .is_none_or(|wanted| wanted.reg == held.reg)
        });
    }

    /// Puts each value in its register, as if all at once.
    fn arrange(&mut self, mut wanted: Vec<(Reg, Reg)>) {
        wanted.retain(|&(reg, value)| !self.contents.holds(reg, value));
        while !wanted.is_empty() {
            let is_in_the_way = |reg| {
                self.contents.of(reg).is_some_and(|held| {
                    self.contents.is_only_copy(held)
                        && wanted.iter().any(|&(_, value)| value == held.value)
                })
            };
            // In a cycle every register is, and one value has to go round by its home.
            let next = wanted
                .iter()
                .position(|&(reg, _)| !is_in_the_way(reg))
                .unwrap_or(0);
            let (reg, value) = wanted.remove(next);
            self.evict(reg);
            self.fetch(reg, value);
            let is_saved = self.contents.find(value).is_none_or(|held| held.is_saved);
            self.contents.put(Held {
                reg,
                value,
                is_saved,
            });
        }
    }

    pub(super) fn call(&mut self, inst: &Inst, callee: Callee, live: &RegSet) {
        let (operands, results) = (
            passing_registers(&inst.operands),
            passing_registers(&inst.results),
        );
        let clobbers = self.linkage.clobbers(self.id, callee);
        let is_lost =
            |reg| clobbers.contains(reg) || operands.contains(&reg) || results.contains(&reg);
        let survives = |value| live.contains(value) && !inst.results.contains(&value);
        for held in self.contents.clone().iter() {
            if is_lost(held.reg) && survives(held.value) {
                self.save(held.value);
            }
        }
        self.arrange(
            operands
                .iter()
                .copied()
                .zip(inst.operands.iter().copied())
                .collect(),
        );
        self.contents
            .retain(|held| !is_lost(held.reg) && survives(held.value));
        for (&reg, &value) in results.iter().zip(&inst.results) {
            self.contents.put(Held {
                reg,
                value,
                is_saved: false,
            });
        }
        self.emit(Inst::new(inst.opcode, &results, &operands, inst.span));
    }

    /// Emits a return or an exit.
    pub(super) fn finish(&mut self, inst: &Inst) {
        let (values, link): (Vec<Reg>, Vec<Reg>) =
            inst.operands.iter().partition(|reg| reg.file() <= File::S);
        let regs = passing_registers(&values);
        self.contents.retain(|held| values.contains(&held.value));
        self.arrange(regs.iter().copied().zip(values).collect());
        self.emit(Inst::new(
            inst.opcode,
            &[],
            &[link, regs].concat(),
            inst.span,
        ));
    }
}

//! Puts values where a jump, a call or a return needs them.

use super::Allocator;
use super::state::{Assignment, RegisterState};
use crate::cray::link::passing_registers;
use crate::cray::mir::{Callee, File, Inst, Opcode, Reg, RegSet, Target, Trace, TraceId};

/// At a join, a value that could be reloaded stays in a register only if its next use is this near.
const SOON: u32 = 40;

/// The clocks for a move before a branch, which may well fill its wait, and for a detour through a
/// stub.
const MOVE_BEFORE_BRANCH: f64 = 0.7;
const DETOUR: f64 = 8.0;

impl Allocator<'_> {
    /// Emits a branch or a jump.
    pub(super) fn leave(&mut self, inst: &Inst) {
        let Some(target) = inst.successor() else {
            return self.emit(inst.clone());
        };
        let (weight, probability) = (self.weight, 1.0 - inst.fall_through_probability());
        let arriving = self.arriving_at(target);
        let is_measured = self.linkage.program.functions[self.id].calls.is_some();
        if (self.is_done[target] || is_measured && self.predecessor_counts[target] > 1)
            && self.arrivals[target]
                .as_ref()
                .is_none_or(|(most, _)| *most < weight * probability)
        {
            self.arrivals[target] = Some((weight * probability, arriving.clone()));
        }
        let Some(entry) = self.entries[target].clone() else {
            self.entries[target] = Some(arriving);
            return self.emit(inst.clone());
        };

        // The moves can go in a stub that splits the edge, or before the branch, where both edges
        // run them.
        let (before, start) = (self.state.clone(), self.code.len());
        self.state.retain(|held| {
            self.liveness.live_in(target).contains(held.value)
                || self.source.remat.get(held.value).is_some()
        });
        self.weight = weight * probability;
        self.resolve_edge(&entry, target);
        let Opcode::Branch { test, .. } = inst.opcode else {
            return self.emit(inst.clone());
        };
        let mut stub = self.code.split_off(start);
        self.state = before.clone();
        self.weight = 0.0;
        self.resolve_edge(&entry, target);
        let cost_before = (self.code.len() - start) as f64 * MOVE_BEFORE_BRANCH;
        if cost_before <= probability * (stub.len() as f64 + DETOUR) {
            return self.emit(inst.clone());
        }
        self.code.truncate(start);
        self.state = before;
        stub.push(Inst::new(
            Opcode::Jump(Target::Trace(target)),
            &[],
            &[],
            inst.span,
        ));
        let target = Target::Trace(self.routine.traces.push(Trace {
            code: stub,
            weight: weight * probability,
        }));
        self.emit(Inst {
            opcode: Opcode::Branch {
                test,
                target,
                probability,
            },
            ..inst.clone()
        });
    }

    /// The part of the current register state that is worth keeping on entry to `target`.
    fn arriving_at(&self, target: TraceId) -> RegisterState {
        let is_worth_keeping = |held: &Assignment| {
            let is_live = self.liveness.live_in(target).contains(held.value)
                || self.source.remat.get(held.value).is_some();
            is_live
                && (!held.is_spilled
                    || self.predecessor_counts[target] == 1
                    || self.next_uses.on_entry(target, held.value) < SOON)
        };
        self.state.iter().filter(is_worth_keeping).collect()
    }

    fn resolve_edge(&mut self, entry: &RegisterState, target: TraceId) {
        for Assignment { value, .. } in self.state.clone().iter() {
            if self.liveness.live_in(target).contains(value)
                && entry.find(value).is_none_or(|held| held.is_spilled)
            {
                self.spill(value);
            }
        }
        self.parallel_move(entry.iter().map(|held| (held.reg, held.value)).collect());
        self.state.retain(|held| {
            entry
                .find(held.value)
                .is_none_or(|wanted| wanted.reg == held.reg)
        });
    }

    /// Emits a parallel move, which puts each value in its register.
    fn parallel_move(&mut self, mut wanted: Vec<(Reg, Reg)>) {
        wanted.retain(|&(reg, value)| !self.state.holds(reg, value));
        while !wanted.is_empty() {
            let is_in_the_way = |reg| {
                self.state.of(reg).is_some_and(|held| {
                    self.state.is_only_copy(held)
                        && wanted.iter().any(|&(_, value)| value == held.value)
                })
            };
            // If the moves form a cycle, one value goes through its spill slot to break it.
            let next = wanted
                .iter()
                .position(|&(reg, _)| !is_in_the_way(reg))
                .unwrap_or(0);
            let (reg, value) = wanted.remove(next);
            self.evict(reg);
            self.reload(reg, value);
            let is_spilled = self.state.find(value).is_none_or(|held| held.is_spilled);
            self.state.put(Assignment {
                reg,
                value,
                is_spilled,
            });
        }
    }

    pub(super) fn call(&mut self, inst: &Inst, callee: Callee, live: &RegSet) {
        let (operands, results) = (
            passing_registers(&inst.operands),
            passing_registers(&inst.results),
        );
        let clobbers = self.linkage.clobbers(self.id, callee);
        let is_clobbered =
            |reg| clobbers.contains(reg) || operands.contains(&reg) || results.contains(&reg);
        let survives = |value| live.contains(value) && !inst.results.contains(&value);
        for held in self.state.clone().iter() {
            if is_clobbered(held.reg) && survives(held.value) {
                self.spill(held.value);
            }
        }
        self.parallel_move(
            operands
                .iter()
                .copied()
                .zip(inst.operands.iter().copied())
                .collect(),
        );
        self.state
            .retain(|held| !is_clobbered(held.reg) && survives(held.value));
        for (&reg, &value) in results.iter().zip(&inst.results) {
            self.state.put(Assignment {
                reg,
                value,
                is_spilled: false,
            });
        }
        self.emit(Inst::new(inst.opcode, &results, &operands, inst.span));
    }

    /// Emits a return or an exit.
    pub(super) fn finish(&mut self, inst: &Inst) {
        let (values, link): (Vec<Reg>, Vec<Reg>) =
            inst.operands.iter().partition(|reg| reg.file() <= File::S);
        let regs = passing_registers(&values);
        self.state.retain(|held| values.contains(&held.value));
        self.parallel_move(regs.iter().copied().zip(values).collect());
        self.emit(Inst::new(
            inst.opcode,
            &[],
            &[link, regs].concat(),
            inst.span,
        ));
    }
}

//! Allocates the A and S registers, as a cache in front of B and T.
//!
//! Each trace is walked in turn. When registers run out, the value whose next use is furthest off
//! is spilled to a virtual B or T register, from which a reload takes one clock. The first edge
//! into a trace fixes the register state there, and every other edge gets moves to match it.

mod moves;
mod next_use;
mod state;

use std::collections::BTreeMap;

use self::next_use::{FAR, NextUses};
use self::state::{Assignment, RegisterState};
use super::link::{Linkage, passing_registers};
use super::mir::{File, Inst, Liveness, Opcode, Reg, RegMap, RegSet, Routine, Trace, TraceId};
use crate::ir::{FunctionId, IdVec};
use crate::source::Span;

/// The distance added for a value that is already in its spill slot, and so is free to evict.
const SPILLED_BONUS: u32 = 4;

/// How much more recently used a register counts if a branch ahead wants another value in it.
const HINT_PENALTY: u32 = 6;

/// How many instructions later the register of a load that was never read is surely free.
const LOAD_SHADOW: u32 = 8;

/// How much nearer the use of a value counts while it is being loaded, since a spill would wait for it.
const LOADING_DISCOUNT: u32 = 16;

pub fn allocate(routine: &mut Routine, id: FunctionId, linkage: &Linkage) {
    let source = routine.clone();
    let order = source.reverse_post_order();
    let liveness = source.liveness();
    let mut allocator = Allocator {
        id,
        linkage,
        source: &source,
        predecessor_counts: source.predecessor_counts(),
        next_uses: NextUses::new(&source, &order),
        liveness: &liveness,
        entries: source.traces.map(|_| None),
        arrivals: source.traces.map(|_| None),
        is_done: source.traces.map(|_| false),
        spill_slots: RegMap::default(),
        spills: BTreeMap::new(),
        spilled_at_def: RegSet::default(),
        weight: 1.0,
        hints: RegMap::default(),
        last_touched: RegMap::default(),
        clock: 0,
        state: RegisterState::default(),
        code: Vec::new(),
        span: Span::default(),
        routine,
    };
    allocator.walk(&order);
    // A second walk knows each loop's register state at its back edge, and which values get
    // spilled.
    if allocator.arrivals.values().any(Option::is_some) || !allocator.spills.is_empty() {
        allocator.learn_from_first_walk();
        allocator.walk(&order);
    }
}

struct Allocator<'a> {
    id: FunctionId,
    linkage: &'a Linkage<'a>,
    source: &'a Routine,
    routine: &'a mut Routine,
    liveness: &'a Liveness,
    next_uses: NextUses,
    predecessor_counts: IdVec<TraceId, u32>,
    /// What the registers hold on entry to each trace, once that is settled.
    entries: IdVec<TraceId, Option<RegisterState>>,
    /// The weight of the commonest jump back to each trace, and what the registers held there. With
    /// a profile, forward edges to a join count too.
    arrivals: IdVec<TraceId, Option<(f64, RegisterState)>>,
    is_done: IdVec<TraceId, bool>,
    spill_slots: RegMap<Option<Reg>>,
    /// The estimated number of times that each value has been spilled.
    spills: BTreeMap<Reg, f64>,
    /// The values that are spilled at their definitions, since those run less often than their
    /// spills did.
    spilled_at_def: RegSet,
    /// The estimated frequency of the current instruction.
    weight: f64,
    /// The register in which each value would save a move later in this trace.
    hints: RegMap<Option<Reg>>,
    /// When each real register was last used, by `clock`, which counts instructions.
    last_touched: RegMap<u32>,
    clock: u32,
    state: RegisterState,
    code: Vec<Inst>,
    span: Span,
}

impl Allocator<'_> {
    fn learn_from_first_walk(&mut self) {
        let mut defs = RegMap::<f64>::default();
        self.source
            .parameters
            .iter()
            .for_each(|&value| defs.set(value, 1.0));
        for (inst, weight) in self.source.traces.values().flat_map(Trace::weighted) {
            inst.results
                .iter()
                .for_each(|&value| *defs.entry(value) += weight);
        }
        let is_cheaper_at_def = |&(&value, &spills): &(&Reg, &f64)| spills > defs.get(value);
        self.spilled_at_def = self
            .spills
            .iter()
            .filter(is_cheaper_at_def)
            .map(|(&value, _)| value)
            .collect();
        let as_now_spilled = |held: Assignment| Assignment {
            is_spilled: held.is_spilled || self.spilled_at_def.contains(held.value),
            ..held
        };
        self.entries = self
            .arrivals
            .map(|end| Some(end.as_ref()?.1.iter().map(as_now_spilled).collect()));
        self.is_done = self.source.traces.map(|_| false);
        self.routine.traces = self.source.traces.clone();
    }

    fn spill_defs(&mut self, values: &[Reg]) {
        for &value in values {
            if self.spilled_at_def.contains(value) {
                self.spill(value);
            }
        }
    }

    fn walk(&mut self, order: &[TraceId]) {
        let parameters = &self.source.parameters;
        let arriving = passing_registers(parameters).into_iter().zip(parameters);
        let arriving = arriving.map(|(reg, &value)| Assignment {
            reg,
            value,
            is_spilled: false,
        });
        self.entries[TraceId::ENTRY] = Some(
            arriving
                .filter(|held| self.liveness.live_in(TraceId::ENTRY).contains(held.value))
                .collect(),
        );
        for &trace in order {
            self.state = self.entries[trace].clone().unwrap_or_default();
            self.is_done[trace] = true;
            if trace == TraceId::ENTRY {
                (self.span, self.weight) = (self.source.traces[trace].code[0].span, 1.0);
                self.spill_defs(parameters);
            }
            self.trace(&self.source.traces[trace]);
            self.routine.traces[trace].code = std::mem::take(&mut self.code);
        }
    }

    fn trace(&mut self, trace: &Trace) {
        self.gather_hints(&trace.code);
        let weights: Vec<_> = trace.weighted().map(|(_, weight)| weight).collect();
        self.liveness.walk_forwards(trace, |place, live| {
            let (inst, ahead) = (&trace.code[place], &trace.code[place + 1..]);
            (self.span, self.weight) = (inst.span, weights[place]);
            match inst.opcode {
                Opcode::Branch { .. } | Opcode::Jump(_) => self.leave(inst),
                Opcode::Call(callee) => self.call(inst, callee, live),
                Opcode::Return | Opcode::Exit => self.finish(inst),
                _ => match inst.as_move() {
                    Some((to, from)) if from.is_value() => self.copy(to, from, live, ahead),
                    _ => self.compute(inst, live, ahead),
                },
            }
            let remat = &self.source.remat;
            self.state
                .retain(|held| live.contains(held.value) || remat.get(held.value).is_some());
            self.spill_defs(&inst.results);
        });
    }

    fn gather_hints(&mut self, code: &[Inst]) {
        for inst in code.iter().rev() {
            let mut hint = |value: Reg, reg: Reg| self.hints.set(value, Some(reg));
            if let Opcode::Call(_) | Opcode::Return | Opcode::Exit = inst.opcode {
                let values: Vec<_> = inst
                    .operands
                    .iter()
                    .copied()
                    .filter(|reg| reg.file() <= File::S)
                    .collect();
                values
                    .iter()
                    .zip(passing_registers(&values))
                    .for_each(|(&value, reg)| hint(value, reg));
            } else if let Some(entry) = inst
                .successor()
                .and_then(|target| self.entries[target].as_ref())
            {
                entry.iter().for_each(|held| hint(held.value, held.reg));
            } else if (inst.as_move().is_some() || inst.works_in_place())
                && let Some(reg) = self.hints.get(inst.results[0])
            {
                self.hints.set(inst.operands[0], Some(reg));
            }
        }
    }

    fn copy(&mut self, to: Reg, from: Reg, live: &RegSet, ahead: &[Inst]) {
        if !to.is_virtual() {
            return self.reload(to, from);
        }
        self.state.forget(to);
        let reg = self.disposable_copy(from, to, live.contains(from), &[], ahead);
        self.state.put(Assignment {
            reg,
            value: to,
            is_spilled: false,
        });
    }

    fn compute(&mut self, inst: &Inst, live: &RegSet, ahead: &[Inst]) {
        let mut real = inst.clone();
        let in_place = inst.works_in_place() && inst.results[0].is_virtual();
        let held = inst
            .operands
            .iter()
            .filter_map(|&value| self.state.find(value));
        let mut locked: Vec<_> = held.map(|held| held.reg).collect();
        for operand in real
            .operands
            .iter_mut()
            .skip(in_place.into())
            .filter(|reg| reg.is_value())
        {
            *operand = self.use_register(*operand, &locked, ahead);
            locked.push(*operand);
        }
        let survives = |value| live.contains(value) && !inst.results.contains(&value);
        if in_place {
            let (value, result) = (inst.operands[0], inst.results[0]);
            let reg =
                self.disposable_copy(value, result, survives(value), &real.operands[1..], ahead);
            (real.operands[0], real.results[0]) = (reg, reg);
        }
        let remat = &self.source.remat;
        self.state
            .retain(|held| survives(held.value) || remat.get(held.value).is_some());
        for (real, &value) in real
            .results
            .iter_mut()
            .zip(&inst.results)
            .filter(|(_, value)| value.is_value())
        {
            if !in_place {
                *real = self.allocate_register(value, &[], ahead);
            }
            self.state.put(Assignment {
                reg: *real,
                value,
                is_spilled: false,
            });
        }
        self.emit(real);
    }

    /// Returns the register that holds `value`, after reloading the value if none does.
    fn use_register(&mut self, value: Reg, locked: &[Reg], ahead: &[Inst]) -> Reg {
        if let Some(held) = self.state.find(value) {
            return held.reg;
        }
        let reg = self.allocate_register(value, locked, ahead);
        self.reload(reg, value);
        self.state.put(Assignment {
            reg,
            value,
            is_spilled: true,
        });
        reg
    }

    /// Returns a register that holds `value`, and that may be overwritten with `result`.
    fn disposable_copy(
        &mut self,
        value: Reg,
        result: Reg,
        is_wanted_later: bool,
        locked: &[Reg],
        ahead: &[Inst],
    ) -> Reg {
        let held = self.state.find(value).map(|held| held.reg);
        let reg = match held {
            Some(reg) if !is_wanted_later => reg,
            _ => self.allocate_register(result, locked, ahead),
        };
        if held != Some(reg) {
            self.reload(reg, value);
        }
        self.state.retain(|held| held.reg != reg);
        reg
    }

    /// Chooses a register for `value`, and empties it. Of free registers it takes the one idle
    /// longest, which leaves the scheduler the most freedom.
    fn allocate_register(&mut self, value: Reg, locked: &[Reg], ahead: &[Inst]) -> Reg {
        let hint = self.hints.get(value);
        let exit = ahead
            .iter()
            .take(FAR as usize)
            .find_map(|inst| self.entries[inst.successor()?].as_ref());
        let rank = |reg: &Reg| {
            let distance = match self.state.of(*reg) {
                None => FAR + SPILLED_BONUS,
                Some(held) => {
                    let distance = self.next_uses.next_use(ahead, held.value)
                        + u32::from(held.is_spilled) * (SPILLED_BONUS - 1);
                    let is_loading = self.last_touched.get(*reg) > self.clock;
                    distance / if is_loading { LOADING_DISCOUNT } else { 1 }
                }
            };
            let is_spare = self
                .state
                .of(*reg)
                .is_none_or(|held| distance >= FAR && self.source.remat.get(held.value).is_some());
            let is_hinted_for_other = exit.is_some_and(|entry| entry.of(*reg).is_some());
            let touched =
                self.last_touched.get(*reg) + u32::from(is_hinted_for_other) * HINT_PENALTY;
            (
                if is_spare { 0 } else { u32::MAX - distance },
                hint != Some(*reg),
                touched,
            )
        };
        let candidates = value
            .file()
            .allocatable()
            .filter(|reg| !locked.contains(reg));
        let reg = candidates
            .min_by_key(rank)
            .expect("an instruction has fewer operands than there are registers");
        self.evict(reg);
        reg
    }

    /// Empties a register without losing its value.
    fn evict(&mut self, reg: Reg) {
        if let Some(held) = self
            .state
            .of(reg)
            .filter(|&held| self.state.is_only_copy(held))
        {
            self.spill(held.value);
        }
        self.state.retain(|held| held.reg != reg);
    }

    /// Stores a value in its spill slot, unless it is there already.
    fn spill(&mut self, value: Reg) {
        if let Some(held) = self.state.find(value).filter(|held| !held.is_spilled) {
            *self.spills.entry(value).or_default() += self.weight;
            let spill_slot = self.spill_slot(value);
            self.emit(Inst::copy(spill_slot, held.reg, self.span));
            self.state.mark_spilled(value);
        }
    }

    /// Emits the move, reload or rematerialisation that puts `value` in `to`.
    fn reload(&mut self, to: Reg, value: Reg) {
        let inst = match (self.source.remat.get(value), self.state.find(value)) {
            (Some(remat), _) => remat.make(to, self.span),
            (None, Some(held)) => Inst::copy(to, held.reg, self.span),
            (None, None) => Inst::copy(to, self.spill_slot(value), self.span),
        };
        self.emit(inst);
    }

    fn spill_slot(&mut self, value: Reg) -> Reg {
        *self
            .spill_slots
            .entry(value)
            .get_or_insert_with(|| self.routine.new_register(value.file().backing()))
    }

    fn emit(&mut self, inst: Inst) {
        self.clock += 1;
        for reg in inst.registers().filter(|reg| !reg.is_virtual()) {
            self.last_touched.set(reg, self.clock);
        }
        if let Opcode::Load(..) = inst.opcode {
            self.last_touched
                .set(inst.results[0], self.clock + LOAD_SHADOW);
        }
        self.code.push(inst);
    }
}

//! Allocates the A and S registers, as a cache in front of B and T.
//!
//! Each trace is walked in turn. When registers run out, the value that is wanted latest goes to
//! its home, a virtual B or T register, and comes back in one clock. The first way into a trace
//! settles what the registers hold there, and every other way is made to agree.

mod contents;
mod distance;
mod transfer;

use std::collections::BTreeMap;

use self::contents::{Contents, Held};
use self::distance::{Distances, FAR};
use super::link::{Linkage, passing_registers};
use super::mir::{File, Inst, Liveness, Opcode, Reg, RegMap, RegSet, Routine, Trace, TraceId};
use crate::ir::{FunctionId, IdVec};
use crate::source::Span;

/// How much further off a value counts if it need not be saved first.
const SAVED_BONUS: u32 = 4;

/// How much more recently used a register counts if a jump ahead wants something else in it.
const SPOKEN_FOR: u32 = 6;

/// How many instructions later the register of a load that was never read is surely free.
const LOAD_SHADOW: u32 = 8;

pub fn allocate(routine: &mut Routine, id: FunctionId, linkage: &Linkage) {
    let source = routine.clone();
    let order = source.reverse_post_order();
    let liveness = source.liveness();
    let mut allocator = Allocator {
        id,
        linkage,
        source: &source,
        entrances: source.entrances(),
        distances: Distances::new(&source, &order),
        liveness: &liveness,
        entries: source.traces.map(|_| None),
        loop_ends: source.traces.map(|_| None),
        is_done: source.traces.map(|_| false),
        homes: RegMap::default(),
        saves: BTreeMap::new(),
        saved_at_birth: RegSet::default(),
        weight: 1.0,
        wishes: RegMap::default(),
        last_touched: RegMap::default(),
        clock: 0,
        contents: Contents::default(),
        code: Vec::new(),
        span: Span::default(),
        routine,
    };
    allocator.walk(&order);
    // Go round again, knowing how each loop leaves the registers and which values have to go home.
    if allocator.loop_ends.values().any(Option::is_some) || !allocator.saves.is_empty() {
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
    distances: Distances,
    entrances: IdVec<TraceId, u32>,
    /// What the registers hold on entry to each trace, once that is settled.
    entries: IdVec<TraceId, Option<Contents>>,
    /// The weight of the commonest jump back to each trace, and what the registers held there.
    loop_ends: IdVec<TraceId, Option<(f64, Contents)>>,
    is_done: IdVec<TraceId, bool>,
    homes: RegMap<Option<Reg>>,
    /// How often each value has been sent home.
    saves: BTreeMap<Reg, f64>,
    /// The values that go home as soon as they are made, since that is less often.
    saved_at_birth: RegSet,
    /// How often the instruction in hand runs.
    weight: f64,
    /// The register in which each value would save a move later in this trace.
    wishes: RegMap<Option<Reg>>,
    /// When each real register was last used, by `clock`, which counts instructions.
    last_touched: RegMap<u32>,
    clock: u32,
    contents: Contents,
    code: Vec<Inst>,
    span: Span,
}

impl Allocator<'_> {
    fn learn_from_first_walk(&mut self) {
        let mut births = RegMap::<f64>::default();
        self.source
            .parameters
            .iter()
            .for_each(|&value| births.set(value, 1.0));
        for (inst, weight) in self.source.traces.values().flat_map(Trace::weighted) {
            inst.results
                .iter()
                .for_each(|&value| *births.entry(value) += weight);
        }
        let is_cheaper_at_birth = |&(&value, &saves): &(&Reg, &f64)| saves > births.get(value);
        self.saved_at_birth = self
            .saves
            .iter()
            .filter(is_cheaper_at_birth)
            .map(|(&value, _)| value)
            .collect();
        let as_now_saved = |held: Held| Held {
            is_saved: held.is_saved || self.saved_at_birth.contains(held.value),
            ..held
        };
        self.entries = self
            .loop_ends
            .map(|end| Some(end.as_ref()?.1.iter().map(as_now_saved).collect()));
        self.is_done = self.source.traces.map(|_| false);
        self.routine.traces = self.source.traces.clone();
    }

    fn save_newborn(&mut self, values: &[Reg]) {
        for &value in values {
            if self.saved_at_birth.contains(value) {
                self.save(value);
            }
        }
    }

    fn walk(&mut self, order: &[TraceId]) {
        let parameters = &self.source.parameters;
        let arriving = passing_registers(parameters).into_iter().zip(parameters);
        let arriving = arriving.map(|(reg, &value)| Held {
            reg,
            value,
            is_saved: false,
        });
        self.entries[TraceId::ENTRY] = Some(
            arriving
                .filter(|held| self.liveness.live_in(TraceId::ENTRY).contains(held.value))
                .collect(),
        );
        for &trace in order {
            self.contents = self.entries[trace].clone().unwrap_or_default();
            self.is_done[trace] = true;
            if trace == TraceId::ENTRY {
                (self.span, self.weight) = (self.source.traces[trace].code[0].span, 1.0);
                self.save_newborn(parameters);
            }
            self.trace(&self.source.traces[trace]);
            self.routine.traces[trace].code = std::mem::take(&mut self.code);
        }
    }

    fn trace(&mut self, trace: &Trace) {
        self.gather_wishes(&trace.code);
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
            let fixed = &self.source.fixed;
            self.contents
                .retain(|held| live.contains(held.value) || fixed.get(held.value).is_some());
            self.save_newborn(&inst.results);
        });
    }

    fn gather_wishes(&mut self, code: &[Inst]) {
        for inst in code.iter().rev() {
            let mut wish = |value: Reg, reg: Reg| self.wishes.set(value, Some(reg));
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
                    .for_each(|(&value, reg)| wish(value, reg));
            } else if let Some(entry) = inst
                .successor()
                .and_then(|target| self.entries[target].as_ref())
            {
                entry.iter().for_each(|held| wish(held.value, held.reg));
            } else if (inst.as_move().is_some() || inst.works_in_place())
                && let Some(reg) = self.wishes.get(inst.results[0])
            {
                self.wishes.set(inst.operands[0], Some(reg));
            }
        }
    }

    fn copy(&mut self, to: Reg, from: Reg, live: &RegSet, ahead: &[Inst]) {
        if !to.is_virtual() {
            return self.fetch(to, from);
        }
        self.contents.forget(to);
        let reg = self.disposable_copy(from, to, live.contains(from), &[], ahead);
        self.contents.put(Held {
            reg,
            value: to,
            is_saved: false,
        });
    }

    fn compute(&mut self, inst: &Inst, live: &RegSet, ahead: &[Inst]) {
        let mut real = inst.clone();
        let in_place = inst.works_in_place() && inst.results[0].is_virtual();
        let held = inst
            .operands
            .iter()
            .filter_map(|&value| self.contents.find(value));
        let mut locked: Vec<_> = held.map(|held| held.reg).collect();
        for operand in real
            .operands
            .iter_mut()
            .skip(in_place.into())
            .filter(|reg| reg.is_value())
        {
            *operand = self.bring(*operand, &locked, ahead);
            locked.push(*operand);
        }
        let survives = |value| live.contains(value) && !inst.results.contains(&value);
        if in_place {
            let (value, result) = (inst.operands[0], inst.results[0]);
            let reg =
                self.disposable_copy(value, result, survives(value), &real.operands[1..], ahead);
            (real.operands[0], real.results[0]) = (reg, reg);
        }
        let fixed = &self.source.fixed;
        self.contents
            .retain(|held| survives(held.value) || fixed.get(held.value).is_some());
        for (real, &value) in real
            .results
            .iter_mut()
            .zip(&inst.results)
            .filter(|(_, value)| value.is_value())
        {
            if !in_place {
                *real = self.vacate(value, &[], ahead);
            }
            self.contents.put(Held {
                reg: *real,
                value,
                is_saved: false,
            });
        }
        self.emit(real);
    }

    /// Makes sure that `value` is in a register.
    fn bring(&mut self, value: Reg, locked: &[Reg], ahead: &[Inst]) -> Reg {
        if let Some(held) = self.contents.find(value) {
            return held.reg;
        }
        let reg = self.vacate(value, locked, ahead);
        self.fetch(reg, value);
        self.contents.put(Held {
            reg,
            value,
            is_saved: true,
        });
        reg
    }

    /// A register that holds `value` and is free to become `result`.
    fn disposable_copy(
        &mut self,
        value: Reg,
        result: Reg,
        is_wanted_later: bool,
        locked: &[Reg],
        ahead: &[Inst],
    ) -> Reg {
        let held = self.contents.find(value).map(|held| held.reg);
        let reg = match held {
            Some(reg) if !is_wanted_later => reg,
            _ => self.vacate(result, locked, ahead),
        };
        if held != Some(reg) {
            self.fetch(reg, value);
        }
        self.contents.retain(|held| held.reg != reg);
        reg
    }

    /// Chooses a register for `value`, and empties it. Of free registers it takes the one idle
    /// longest, which leaves the scheduler the most freedom.
    fn vacate(&mut self, value: Reg, locked: &[Reg], ahead: &[Inst]) -> Reg {
        let wish = self.wishes.get(value);
        let exit = ahead
            .iter()
            .take(FAR as usize)
            .find_map(|inst| self.entries[inst.successor()?].as_ref());
        let rank = |reg: &Reg| {
            let distance = match self.contents.of(*reg) {
                None => FAR + SAVED_BONUS,
                Some(held) => {
                    self.distances.next_use(ahead, held.value)
                        + u32::from(held.is_saved) * (SAVED_BONUS - 1)
                }
            };
            let is_spare = self
                .contents
                .of(*reg)
                .is_none_or(|held| distance >= FAR && self.source.fixed.get(held.value).is_some());
            let is_spoken_for = exit.is_some_and(|entry| entry.of(*reg).is_some());
            let touched = self.last_touched.get(*reg) + u32::from(is_spoken_for) * SPOKEN_FOR;
            (
                if is_spare { 0 } else { u32::MAX - distance },
                wish != Some(*reg),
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
            .contents
            .of(reg)
            .filter(|&held| self.contents.is_only_copy(held))
        {
            self.save(held.value);
        }
        self.contents.retain(|held| held.reg != reg);
    }

    /// Makes sure that a value's home has it.
    fn save(&mut self, value: Reg) {
        if let Some(held) = self.contents.find(value).filter(|held| !held.is_saved) {
            *self.saves.entry(value).or_default() += self.weight;
            let home = self.home(value);
            self.emit(Inst::copy(home, held.reg, self.span));
            self.contents.mark_saved(value);
        }
    }

    /// Emits the instruction that puts `value` in `to`.
    fn fetch(&mut self, to: Reg, value: Reg) {
        let inst = match (self.source.fixed.get(value), self.contents.find(value)) {
            (Some(fixed), _) => fixed.make(to, self.span),
            (None, Some(held)) => Inst::copy(to, held.reg, self.span),
            (None, None) => Inst::copy(to, self.home(value), self.span),
        };
        self.emit(inst);
    }

    fn home(&mut self, value: Reg) -> Reg {
        *self
            .homes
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

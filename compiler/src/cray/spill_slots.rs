//! Gives each spill slot a B or T register, or failing that a scratch word.
//!
//! A slot takes the lowest register that no call in its live range clobbers, so frames are overlaid
//! by call graph. Around a recursive call, the live slots are pushed on the stack by block
//! transfer.

use std::collections::BTreeMap;

use super::link::{Linkage, PUSH_COUNT, PUSH_POINTER, PUSH_WORD};
use super::mir::{Access, Callee, Expression, File, Inst, Liveness, Opcode, Reg, RegSet, Routine};
use crate::backend::Interference;
use crate::ir::{FunctionId, Id, Region};
use crate::source::Span;

/// A slot that is used less often than this in a profiled run is cold.
const COLD: f64 = 200.0;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Location {
    Register(Reg),
    Word(Expression),
}

#[derive(Default)]
struct SpillSlot {
    /// How often the slot is read or written.
    weight: f64,
    /// The registers that are clobbered by the calls that the slot lives across.
    clobbered: RegSet,
    is_pushed: bool,
}

fn is_spill_slot(reg: &Reg) -> bool {
    reg.is_virtual() && matches!(reg.file(), File::B | File::T)
}

pub fn assign(routine: &mut Routine, id: FunctionId, linkage: &mut Linkage) {
    let liveness = routine.liveness();
    let locations = choose_locations(routine, &liveness, id, linkage);
    for trace in routine.traces.values_mut() {
        let mut backwards = Vec::new();
        liveness.walk_backwards(trace, |inst, live| match inst.opcode {
            Opcode::Call(callee) if linkage.is_recursive_call(id, callee) => {
                let pushed = Pushed::new(
                    live.iter()
                        .filter(is_spill_slot)
                        .map(|slot| locations[&slot]),
                    inst.span,
                );
                routine.pushed_words = routine.pushed_words.max(pushed.words());
                backwards.extend([pushed.pop(), vec![inst.clone()], pushed.push()]);
            }
            Opcode::Call(Callee::External(_)) if let Some(kept) = linkage.pinned.private_block => {
                let restore = Inst::new(Opcode::Keep, &[Reg::PRIVATE], &[kept], inst.span);
                backwards.push(vec![inst.clone(), restore]);
            }
            _ => backwards.push(with_locations(inst.clone(), &locations)),
        });
        trace.code = backwards.into_iter().rev().flatten().collect();
    }
}

fn choose_locations(
    routine: &Routine,
    liveness: &Liveness,
    id: FunctionId,
    linkage: &mut Linkage,
) -> BTreeMap<Reg, Location> {
    let mut slots: BTreeMap<Reg, SpillSlot> = BTreeMap::new();
    for (inst, weight) in routine.traces.values().flat_map(|trace| trace.weighted()) {
        for reg in inst.registers().filter(is_spill_slot) {
            slots.entry(reg).or_default().weight += weight;
        }
    }
    let mut graph = Interference::new(slots.keys().last().map_or(0, |last| last.index() + 1));
    for trace in routine.traces.values() {
        liveness.walk_backwards(trace, |inst, live| {
            for written in inst.results.iter().copied().filter(is_spill_slot) {
                let neighbours = live
                    .iter()
                    .filter(|reg| is_spill_slot(reg) && reg.file() == written.file());
                neighbours.for_each(|neighbour| graph.add(written, neighbour));
            }
            if let Opcode::Call(callee) = inst.opcode {
                for (_, slot) in slots.iter_mut().filter(|(reg, _)| live.contains(**reg)) {
                    slot.clobbered.union_with(linkage.clobbers(id, callee));
                    slot.is_pushed |= linkage.is_recursive_call(id, callee);
                }
            }
        });
    }

    // The slots that are pushed go first and avoid the same registers, so that they lie together.
    let mut clobbered_if_pushed = RegSet::default();
    for slot in slots.values().filter(|slot| slot.is_pushed) {
        clobbered_if_pushed.union_with(&slot.clobbered);
    }
    let mut order: Vec<_> = slots.into_iter().collect();
    order.sort_by(|(_, one), (_, other)| {
        other
            .is_pushed
            .cmp(&one.is_pushed)
            .then(other.weight.total_cmp(&one.weight))
    });
    let mut locations = BTreeMap::new();
    for (reg, slot) in order {
        let mut taken = if slot.is_pushed {
            clobbered_if_pushed.clone()
        } else {
            slot.clobbered
        };
        taken.extend([Reg::LINK, Reg::STACK]);
        taken.extend(graph.neighbours(reg).filter_map(
            |neighbour| match locations.get(&neighbour) {
                Some(&Location::Register(real)) => Some(real),
                _ => None,
            },
        ));
        // Callers have to keep above what this routine takes, so a cold slot takes little.
        let calls = linkage.program.functions[id].calls;
        let is_cold = !slot.is_pushed && calls.is_some_and(|calls| calls * slot.weight < COLD);
        let mut registers = Vec::from_iter(linkage.pinned.unpinned(reg.file()));
        if is_cold {
            registers.truncate(registers.len() / 2);
        }
        if slot.is_pushed {
            // A block transfer would put back old values of any pinned or reserved ones between.
            let lowest = registers.first().map_or(0, |reg| reg.number());
            let row = registers.iter().zip(lowest..);
            registers.truncate(
                row.take_while(|(reg, number)| reg.number() == *number)
                    .count(),
            );
        }
        let free = registers.into_iter().find(|&real| !taken.contains(real));
        locations.insert(
            reg,
            free.map_or_else(
                || Location::Word(linkage.new_scratch(1)),
                Location::Register,
            ),
        );
    }
    locations
}

/// Replaces the spill slot in `inst` by its location. A slot is only ever copied to, copied from or
/// returned through.
fn with_locations(mut inst: Inst, locations: &BTreeMap<Reg, Location>) -> Vec<Inst> {
    let span = inst.span;
    let Some(slot) = inst.registers().find(is_spill_slot) else {
        return vec![inst];
    };
    let word = match locations[&slot] {
        Location::Register(real) => {
            inst.registers_mut()
                .filter(|reg| **reg == slot)
                .for_each(|reg| *reg = real);
            return vec![inst];
        }
        Location::Word(word) => word,
    };
    let load = |to| {
        Inst::new(
            Opcode::Load(word, Access::SCRATCH),
            &[to],
            &[Reg::PRIVATE],
            span,
        )
    };
    if inst.opcode == Opcode::Return {
        inst.operands[0] = Reg::LINK;
        vec![load(Reg::A0), Inst::copy(Reg::LINK, Reg::A0, span), inst]
    } else if inst.results[0] == slot {
        vec![Inst::new(
            Opcode::Store(word, Access::SCRATCH),
            &[],
            &[inst.operands[0], Reg::PRIVATE],
            span,
        )]
    } else {
        vec![load(inst.results[0])]
    }
}

/// What goes on the stack around one call. From the top down: words, T registers, B registers.
struct Pushed {
    /// The first register and the count, for each file that has any.
    blocks: Vec<(Reg, u32)>,
    words: Vec<Expression>,
    span: Span,
}

impl Pushed {
    const STACK: Access = Access {
        within: None,
        region: Region::Unknown,
        is_in_bounds: true,
    };

    fn new(locations: impl Iterator<Item = Location>, span: Span) -> Self {
        let (mut registers, mut words) = (Vec::new(), Vec::new());
        for location in locations {
            match location {
                Location::Register(reg) => registers.push(reg),
                Location::Word(word) => words.push(word),
            }
        }
        let block = |file| {
            let of_file = || registers.iter().copied().filter(|reg| reg.file() == file);
            let (first, last) = (of_file().min()?, of_file().max()?);
            Some((first, last.number() - first.number() + 1))
        };
        let blocks = [File::T, File::B].into_iter().filter_map(block).collect();
        Self {
            blocks,
            words,
            span,
        }
    }

    fn words(&self) -> u32 {
        self.blocks.iter().map(|(_, count)| count).sum::<u32>() + self.words.len() as u32
    }

    /// The code before the call. A block transfer stalls every use of its file, so the stack
    /// pointer is written before the B registers' transfer.
    fn push(&self) -> Vec<Inst> {
        let mut code = vec![self.inst(Opcode::Copy, &[PUSH_POINTER], &[Reg::STACK])];
        code.extend(self.transfer(Opcode::BlockStore, |word, offset| {
            [
                self.inst(
                    Opcode::Load(word, Access::SCRATCH),
                    &[PUSH_WORD],
                    &[Reg::PRIVATE],
                ),
                self.inst(
                    Opcode::Store(offset, Self::STACK),
                    &[],
                    &[PUSH_WORD, PUSH_POINTER],
                ),
            ]
        }));
        let settled = code
            .iter()
            .rposition(|inst| inst.results == [PUSH_POINTER])
            .unwrap_or(0);
        code.insert(
            settled + 1,
            self.inst(Opcode::Keep, &[Reg::STACK], &[PUSH_POINTER]),
        );
        code
    }

    /// The code after the call. Each use of a B register comes before the B registers' transfer,
    /// which would stall it.
    fn pop(&self) -> Vec<Inst> {
        let mut code = vec![self.inst(Opcode::Copy, &[PUSH_POINTER], &[Reg::STACK])];
        code.extend(self.move_pointer(Opcode::Add, self.words()));
        code.push(self.inst(Opcode::Keep, &[Reg::STACK], &[PUSH_POINTER]));
        code.extend(self.transfer(Opcode::BlockLoad, |word, offset| {
            [
                self.inst(
                    Opcode::Load(offset, Self::STACK),
                    &[PUSH_WORD],
                    &[PUSH_POINTER],
                ),
                self.inst(
                    Opcode::Store(word, Access::SCRATCH),
                    &[],
                    &[PUSH_WORD, Reg::PRIVATE],
                ),
            ]
        }));
        code
    }

    /// Moves the words and blocks, going down the stack from the pointer. `move_word` is given a
    /// scratch word and its offset.
    fn transfer(
        &self,
        move_block: fn(Reg) -> Opcode,
        move_word: impl Fn(Expression, Expression) -> [Inst; 2],
    ) -> Vec<Inst> {
        let mut code = Vec::new();
        if !self.words.is_empty() {
            code.extend(self.move_pointer(Opcode::Subtract, self.words.len() as u32));
            code.extend(
                (0..)
                    .zip(&self.words)
                    .flat_map(|(offset, &word)| move_word(word, Expression::number(offset))),
            );
        }
        for &(first, count) in &self.blocks {
            let [set_count, lower] = self.move_pointer(Opcode::Subtract, count);
            code.extend([
                set_count,
                Inst {
                    results: vec![Reg::A0],
                    ..lower.clone()
                },
                lower,
            ]);
            code.push(self.inst(move_block(first), &[], &[Reg::A0, PUSH_COUNT]));
        }
        code
    }

    fn move_pointer(&self, opcode: Opcode, words: u32) -> [Inst; 2] {
        [
            self.inst(
                Opcode::Constant(Expression::number(words.into())),
                &[PUSH_COUNT],
                &[],
            ),
            self.inst(opcode, &[PUSH_POINTER], &[PUSH_POINTER, PUSH_COUNT]),
        ]
    }

    fn inst(&self, opcode: Opcode, results: &[Reg], operands: &[Reg]) -> Inst {
        Inst::new(opcode, results, operands, self.span)
    }
}

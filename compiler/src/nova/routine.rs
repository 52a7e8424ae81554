//! A function as blocks of real instructions, and branch folding on it.

use std::collections::BTreeMap;

use super::RUNS_PER_WORD;
use super::code::{Instruction, Io, LINK, Line, Place};
use super::pattern::{ANY_AC, AcSet, Exit};
use crate::analysis::ControlFlow;
use crate::ir::{BlockId, Function, IdVec};
use crate::source::Span;

#[derive(Clone)]
pub struct Block {
    pub code: Vec<Line>,
    pub exit: Exit,
    /// The span of the exit.
    pub span: Span,
    /// The estimated number of times that the block runs in one call.
    pub weight: f64,
    /// How likely a branch that ends it is to skip, if a profile says.
    pub skips: Option<f64>,
}

pub struct Routine {
    pub blocks: IdVec<BlockId, Block>,
    /// A bound on the numbers of its variables.
    pub variables: usize,
}

impl Routine {
    pub fn flow(&self) -> ControlFlow {
        ControlFlow::of(self.blocks.map(|block| block.exit.targets()))
    }

    /// The accumulators that a call of this routine clobbers: all of them, if it calls another.
    pub fn clobbers(&self) -> AcSet {
        let written = |line: &Line| match line.instruction {
            Instruction::Alc(alc) if !alc.is_test() => 1 << alc.destination,
            Instruction::Lda(ac, _) | Instruction::Io(Io::In(ac, ..), _) => 1 << ac,
            Instruction::Jsr(_) => ANY_AC,
            _ => 0,
        };
        let lines = self.blocks.values().flat_map(|block| &block.code);
        lines.map(written).fold(1 << LINK, |all, one| all | one)
    }

    /// Unless it `may_share`, each instruction stays with the source line that it came from.
    /// `calls` is how often the routine runs, if a profile says.
    pub fn fold_branches(&mut self, may_share: bool, calls: Option<f64>) {
        self.bypass_empty_blocks();
        self.join_straight_lines();
        if !may_share {
            return;
        }
        self.hoist_from_arms();
        while self.merge_tails(calls.unwrap_or(0.0)) {
            self.bypass_empty_blocks();
        }
    }

    fn bypass_empty_blocks(&mut self) {
        let bypassed = |mut target: BlockId| {
            // A loop of empty blocks is a program that hangs, and has to stay so.
            for _ in self.blocks.ids() {
                match self.blocks[target].exit {
                    Exit::Jump(next) if self.blocks[target].code.is_empty() => target = next,
                    _ => break,
                }
            }
            target
        };
        let destinations: IdVec<BlockId, BlockId> = self.blocks.ids().map(bypassed).collect();
        for target in self
            .blocks
            .values_mut()
            .flat_map(|block| block.exit.targets_mut())
        {
            *target = destinations[*target];
        }
    }

    fn join_straight_lines(&mut self) {
        let flow = self.flow();
        for &id in &flow.order {
            while let Exit::Jump(next) = self.blocks[id].exit
                && next != id
                && flow.predecessors[next].len() == 1
            {
                let absorbed = &mut self.blocks[next];
                let (mut code, span) = (std::mem::take(&mut absorbed.code), absorbed.span);
                let exit = std::mem::replace(&mut absorbed.exit, Exit::Leave);
                let skips = absorbed.skips;
                let block = &mut self.blocks[id];
                block.code.append(&mut code);
                (block.exit, block.span, block.skips) = (exit, span, skips);
            }
        }
    }

    /// Hoists above a test the code that both arms start with. If the arms only load the same
    /// accumulator, one load is hoisted, which leaves the other to go under the skip.
    fn hoist_from_arms(&mut self) {
        let flow = self.flow();
        for &id in &flow.order {
            let block = &self.blocks[id];
            let (
                Exit::Branch { skipped, otherwise },
                Some(&Line {
                    instruction: Instruction::Alc(test),
                    ..
                }),
            ) = (block.exit, block.code.last())
            else {
                continue;
            };
            let is_private = |arm: BlockId| flow.predecessors[arm].len() == 1;
            if !is_private(skipped)
                || !is_private(otherwise)
                || !can_cut_before(&block.code, block.code.len() - 1)
            {
                continue;
            }
            let can_go_first = |line: &Line| match line.instruction {
                Instruction::Sta(ac, Place::At(_)) => test.is_test() || ac != test.destination,
                Instruction::Lda(ac, Place::At(_) | Place::Literal(_)) => {
                    ac != test.source && ac != test.destination
                }
                _ => false,
            };
            let (one, other) = (&self.blocks[skipped], &self.blocks[otherwise]);
            let pairs = one.code.iter().zip(&other.code);
            let shared = pairs
                .take_while(|(one, other)| {
                    one.instruction == other.instruction && can_go_first(one)
                })
                .count();
            let is_choice = match (&one.code[shared..], &other.code[shared..]) {
                ([first], [second])
                    if one.exit == other.exit && can_go_first(first) && can_go_first(second) =>
                {
                    matches!((first.instruction, second.instruction), (Instruction::Lda(a, _), Instruction::Lda(b, _)) if a == b)
                }
                _ => false,
            };
            self.blocks[otherwise].code.drain(..shared);
            let hoisted: Vec<Line> = self.blocks[skipped]
                .code
                .drain(..shared + usize::from(is_choice))
                .collect();
            let code = &mut self.blocks[id].code;
            code.splice(code.len() - 1..code.len() - 1, hoisted);
        }
        self.bypass_empty_blocks();
    }

    /// Tail merging: where blocks have the same successor and end alike, the less busy jump into
    /// the busiest.
    fn merge_tails(&mut self, calls: f64) -> bool {
        let mut by_target: BTreeMap<Option<BlockId>, Vec<BlockId>> = BTreeMap::new();
        for id in self
            .flow()
            .order
            .into_iter()
            .filter(|&id| id != Function::ENTRY)
        {
            match self.blocks[id].exit {
                Exit::Jump(target) => by_target.entry(Some(target)).or_default().push(id),
                Exit::Leave => by_target.entry(None).or_default().push(id),
                Exit::Branch { .. } => {}
            }
        }
        let mut changed = false;
        for (target, mut group) in by_target {
            group.sort_by(|&one, &other| {
                self.blocks[other]
                    .weight
                    .total_cmp(&self.blocks[one].weight)
            });
            // Sharing a return costs a jump, so it has to save more than a few words.
            let least = if target.is_some() { 1 } else { 4 };
            while let Some(follower) = group.pop() {
                let in_common = |&leader: &BlockId| {
                    (
                        common_tail(&self.blocks[leader].code, &self.blocks[follower].code),
                        leader,
                    )
                };
                let best = group
                    .iter()
                    .rev()
                    .map(in_common)
                    .max_by_key(|found| found.0);
                let runs = calls * self.blocks[follower].weight;
                let least = least + (runs / RUNS_PER_WORD) as usize;
                if let Some((length, leader)) = best.filter(|found| found.0 >= least) {
                    let shared = self.split_tail(leader, length);
                    self.blocks[shared].weight += self.blocks[follower].weight;
                    let block = &mut self.blocks[follower];
                    block.code.truncate(block.code.len() - length);
                    block.exit = Exit::Jump(shared);
                    group
                        .iter_mut()
                        .filter(|member| **member == leader)
                        .for_each(|member| *member = shared);
                    changed = true;
                }
            }
        }
        changed
    }

    fn split_tail(&mut self, id: BlockId, length: usize) -> BlockId {
        let block = &mut self.blocks[id];
        let ending = Block {
            code: block.code.split_off(block.code.len() - length),
            ..*block
        };
        let ending = self.blocks.push(ending);
        self.blocks[id].exit = Exit::Jump(ending);
        ending
    }
}

/// Whether code can be cut before this line. A skip and the two lines after it stay together.
fn can_cut_before(code: &[Line], position: usize) -> bool {
    !code[position.saturating_sub(2)..position]
        .iter()
        .any(|line| line.instruction.may_skip())
}

/// How many of their last lines two blocks could share.
fn common_tail(one: &[Line], other: &[Line]) -> usize {
    let pairs = one.iter().rev().zip(other.iter().rev());
    let same = pairs
        .take_while(|(one, other)| one.instruction == other.instruction)
        .count();
    let is_clean = |length: &usize| {
        can_cut_before(one, one.len() - length) && can_cut_before(other, other.len() - length)
    };
    (1..=same).rev().find(is_clean).unwrap_or(0)
}

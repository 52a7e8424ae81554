//! Finding extended basic blocks: runs of instructions with one entry, and an exit at each skip.

use std::ops::Range;

use super::steps::Steps;
use crate::address::Address;
use crate::fast::cache::Roles;
use crate::fast::decode::{PathPoint, Successor};
use crate::fast::interpret::fuel::Cost;
use crate::fast::jit::AddressSet;
use crate::isa::{Class, Control, Instruction};
use crate::memory::Cells;
use crate::time::Time;
use crate::timing::Timing;

const MAX_INSTRUCTIONS: usize = 32;

/// One instruction of a block. All costs in a block are counted from its start.
pub(super) struct BlockInstruction {
    pub begins: PathPoint,
    pub instruction: Instruction,
    pub flow: Flow,
}

#[derive(Clone, Copy)]
pub(super) enum Flow {
    /// To the next instruction, or to the block's end.
    Next,
    /// To `to` if whether the instruction skips equals `if_skips`, and otherwise as `Next`.
    Branch { to: PathPoint, if_skips: bool },
    /// To the effective address. This ends the block.
    Computed,
}

#[derive(Clone, Copy)]
pub(super) struct BasicBlock<'a> {
    pub start: Address,
    /// Empty if the first instruction is left to the interpreters.
    pub instructions: &'a [BlockInstruction],
    pub end: PathPoint,
}

impl BasicBlock<'_> {
    /// The block's exits, apart from side exits.
    pub fn exits(self) -> impl Iterator<Item = PathPoint> {
        let branches = self.instructions.iter().filter_map(|item| match item.flow {
            Flow::Branch { to, .. } => Some(to),
            _ => None,
        });
        branches.chain([self.end])
    }

    /// The exits, and where a call will presumably return.
    fn successors(self) -> impl Iterator<Item = Address> {
        let call = (self.instructions.last())
            .filter(|item| item.instruction.class() == Class::Control(Control::Jsr));
        let exits = self.exits().map(|exit| exit.address);
        exits.chain(call.map(|item| item.begins.address.offset(1)))
    }
}

/// Blocks in order of address. Their instructions share one allocation.
#[derive(Default)]
pub(super) struct Blocks {
    blocks: Vec<(Address, Range<usize>, PathPoint)>,
    instructions: Vec<BlockInstruction>,
}

impl Blocks {
    /// The blocks that begin at `roots`, and all that follow from them.
    pub fn reachable(roots: &AddressSet, cells: &Cells, roles: &Roles, timing: &Timing) -> Self {
        let mut finder = BlockFinder {
            steps: Steps::new(cells, roles, timing),
            joins: AddressSet::ZERO,
            found: Self::default(),
        };
        // The first pass finds where paths join, so that the second does not duplicate the code
        // after a join.
        finder.joins = finder.search(roots);
        finder.search(roots);
        let mut found = finder.found;
        found.blocks.sort_unstable_by_key(|&(start, ..)| start);
        found
    }

    pub fn iter(&self) -> impl Iterator<Item = BasicBlock<'_>> {
        (0..self.blocks.len()).map(|number| self.get(number))
    }

    fn get(&self, number: usize) -> BasicBlock<'_> {
        let (start, instructions, end) = self.blocks[number].clone();
        BasicBlock {
            start,
            instructions: &self.instructions[instructions],
            end,
        }
    }
}

struct BlockFinder {
    steps: Steps,
    joins: AddressSet,
    found: Blocks,
}

impl BlockFinder {
    /// Finds the blocks afresh, and returns their successors.
    fn search(&mut self, roots: &AddressSet) -> AddressSet {
        self.found.blocks.clear();
        self.found.instructions.clear();
        let mut successors = AddressSet::ZERO;
        let mut wanted: Vec<_> = (roots.iter_ones().map(|n| Address::new(n as u16))).collect();
        while let Some(start) = wanted.pop() {
            let block = self.block(start);
            if block.instructions.is_empty() {
                continue;
            }
            block.successors().for_each(|next| {
                if !successors.replace(next.index(), true) && !roots[next.index()] {
                    wanted.push(next);
                }
            });
        }
        successors
    }

    fn block(&mut self, address: Address) -> BasicBlock<'_> {
        let (first, cost) = (self.found.instructions.len(), Cost::default());
        let mut end = PathPoint { address, cost };
        while let Some(step) = self.steps.at(end.address) {
            let begins = end;
            end = step.end_from(begins);
            let flow = match step.successor {
                Successor::Next => Flow::Next,
                Successor::Computed => Flow::Computed,
                Successor::Skip { time, .. } => self.branch(&mut end, time),
            };
            self.found.instructions.push(BlockInstruction {
                begins,
                instruction: step.instruction,
                flow,
            });
            if step.instruction.jumps()
                || self.joins[end.address.index()]
                || self.found.instructions.len() - first == MAX_INSTRUCTIONS
            {
                break;
            }
        }
        let instructions = first..self.found.instructions.len();
        self.found.blocks.push((address, instructions, end));
        self.found.get(self.found.blocks.len() - 1)
    }

    /// The flow of a skip whose next word is at `end`. A skip over a jump becomes one branch to the
    /// jump's target, and the block continues after both.
    fn branch(&self, end: &mut PathPoint, time: Time) -> Flow {
        let mut skipped = *end;
        skipped.address = end.address.offset(1);
        skipped.cost.time += time;
        match self.steps.at(end.address).filter(|next| next.is_nop) {
            Some(jump) => Flow::Branch {
                to: jump.end_from(std::mem::replace(end, skipped)),
                if_skips: false,
            },
            None => Flow::Branch {
                to: skipped,
                if_skips: true,
            },
        }
    }
}

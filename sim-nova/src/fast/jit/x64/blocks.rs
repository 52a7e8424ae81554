//! Finding extended basic blocks: runs of instructions with one entry, and an exit at each skip.

use std::collections::BTreeMap;

use crate::address::Address;
use crate::fast::cache::{Role, Roles};
use crate::fast::decode::{Decoded, PathPoint, Successor};
use crate::fast::interpret::fuel::Cost;
use crate::fast::jit::AddressSet;
use crate::isa::{Class, Control, Instruction};
use crate::memory::Cells;
use crate::time::Time;
use crate::timing::Timing;

const MAX_INSTRUCTIONS: usize = 32;
/// With no instruction slower than this, a block's nanoseconds fit in an immediate operand.
const MAX_INSTRUCTION_TIME: Time = Time::from_millis(10);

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

pub(super) struct BasicBlock {
    /// Empty if the first instruction is left to the interpreters.
    pub instructions: Vec<BlockInstruction>,
    pub end: PathPoint,
}

impl BasicBlock {
    /// The block's exits, apart from side exits.
    pub fn exits(&self) -> impl Iterator<Item = PathPoint> {
        let branches = self.instructions.iter().filter_map(|item| match item.flow {
            Flow::Branch { to, .. } => Some(to),
            _ => None,
        });
        branches.chain([self.end])
    }

    /// The exits, and where a call will presumably return.
    fn successors(&self) -> impl Iterator<Item = Address> {
        let call = (self.instructions.last())
            .filter(|item| item.instruction.class() == Class::Control(Control::Jsr));
        let exits = self.exits().map(|exit| exit.address);
        exits.chain(call.map(|item| item.begins.address.offset(1)))
    }
}

/// The blocks that begin at `roots`, and all that follow from them.
pub(super) fn reachable(
    roots: &AddressSet,
    cells: &Cells,
    roles: &Roles,
    timing: &Timing,
) -> BTreeMap<Address, BasicBlock> {
    let mut finder = BlockFinder {
        cells,
        roles,
        timing,
        joins: AddressSet::ZERO,
    };
    // The first pass finds where paths join, so that the second does not duplicate the code after a
    // join.
    for address in finder
        .blocks(roots)
        .values()
        .flat_map(BasicBlock::successors)
    {
        finder.joins.set(address.index(), true);
    }
    finder.blocks(roots)
}

struct BlockFinder<'a> {
    cells: &'a Cells,
    roles: &'a Roles,
    timing: &'a Timing,
    joins: AddressSet,
}

impl BlockFinder<'_> {
    fn blocks(&self, roots: &AddressSet) -> BTreeMap<Address, BasicBlock> {
        let mut blocks = BTreeMap::new();
        let mut wanted: Vec<_> = (roots.iter_ones().map(|n| Address::new(n as u16))).collect();
        while let Some(start) = wanted.pop() {
            blocks.entry(start).or_insert_with(|| {
                let block = self.block(start);
                if !block.instructions.is_empty() {
                    wanted.extend(block.successors());
                }
                block
            });
        }
        blocks
    }

    fn block(&self, address: Address) -> BasicBlock {
        let (mut instructions, cost) = (Vec::new(), Cost::default());
        let mut end = PathPoint { address, cost };
        while let Some((instruction, decoded)) = self.decode(end.address) {
            let begins = end;
            end = begins.after(&decoded);
            let flow = match decoded.successor {
                Successor::Next => Flow::Next,
                Successor::Computed => Flow::Computed,
                Successor::Skip { time, .. } => self.branch(&mut end, time),
            };
            instructions.push(BlockInstruction {
                begins,
                instruction,
                flow,
            });
            if instruction.jumps()
                || self.joins[end.address.index()]
                || instructions.len() == MAX_INSTRUCTIONS
            {
                break;
            }
        }
        BasicBlock { instructions, end }
    }

    /// The flow of a skip whose next word is at `end`. A skip over a jump becomes one branch to the
    /// jump's target, and the block continues after both.
    fn branch(&self, end: &mut PathPoint, time: Time) -> Flow {
        let mut skipped = *end;
        skipped.address = end.address.offset(1);
        skipped.cost.time += time;
        match self.decode(end.address).filter(|(_, next)| next.is_nop()) {
            Some((_, jump)) => Flow::Branch {
                to: std::mem::replace(end, skipped).after(&jump),
                if_skips: false,
            },
            None => Flow::Branch {
                to: skipped,
                if_skips: true,
            },
        }
    }

    /// Decodes an instruction only if the block cache already guards every word that it depends on.
    fn decode(&self, at: Address) -> Option<(Instruction, Decoded)> {
        let constant =
            |address| (self.roles.of(address) == Role::Code).then(|| self.cells[address.into()]);
        let instruction = Instruction(constant(at)?);
        let decoded = Decoded::new(instruction, at, self.timing, constant)?;
        let longest = match decoded.successor {
            Successor::Skip { time, .. } => decoded.time + time,
            _ => decoded.time,
        };
        let is_volatile = |address| self.roles.of(address) == Role::Volatile;
        (longest <= MAX_INSTRUCTION_TIME && decoded.volatile.is_none_or(is_volatile))
            .then_some((instruction, decoded))
    }
}

//! Dividing the code into blocks: runs of instructions with one way in, and a way out at each skip.

use std::collections::BTreeMap;

use crate::address::Address;
use crate::fast::decoded::{Decoded, Sequel};
use crate::fast::fuel::Spent;
use crate::fast::path::Point;
use crate::fast::roles::{Role, Roles};
use crate::fast::translate::AddressSet;
use crate::isa::{Class, Control, Instruction};
use crate::memory::Cells;
use crate::time::Time;
use crate::timing::Timing;

const MOST_STEPS: usize = 32;
/// With no instruction slower than this, a block's nanoseconds fit in an immediate operand.
const SLOWEST: Time = Time::from_millis(10);

/// One instruction. Its costs, like all in a block, are counted from the block's start.
pub(super) struct Step {
    pub begins: Point,
    pub instruction: Instruction,
    pub flow: Flow,
}

#[derive(Clone, Copy)]
pub(super) enum Flow {
    /// To the next step, or to the block's end.
    Next,
    /// The same, unless whether it skips comes out as `if_skips`.
    Branch { to: Point, if_skips: bool },
    /// To its effective address. It is the last step.
    Computed,
}

pub(super) struct Block {
    /// There are none if the first instruction is for the interpreter.
    pub steps: Vec<Step>,
    pub end: Point,
}

impl Block {
    /// The ways out, but for declining.
    pub fn exits(&self) -> impl Iterator<Item = Point> {
        let branches = self.steps.iter().filter_map(|step| match step.flow {
            Flow::Branch { to, .. } => Some(to),
            _ => None,
        });
        branches.chain([self.end])
    }

    /// The exits, and where a call will presumably return.
    fn successors(&self) -> impl Iterator<Item = Address> {
        let call = (self.steps.last())
            .filter(|step| step.instruction.class() == Class::Control(Control::Jsr));
        let exits = self.exits().map(|exit| exit.address);
        exits.chain(call.map(|step| step.begins.address.offset(1)))
    }
}

/// The blocks that begin at `roots`, and all that follow from them.
pub(super) fn reachable(
    roots: &AddressSet,
    cells: &Cells,
    roles: &Roles,
    timing: &Timing,
) -> BTreeMap<Address, Block> {
    let mut reader = Reader {
        cells,
        roles,
        timing,
        joins: AddressSet::ZERO,
    };
    // The first reading finds where paths join, so that the second need not copy what follows.
    for address in reader.blocks(roots).values().flat_map(Block::successors) {
        reader.joins.set(address.index(), true);
    }
    reader.blocks(roots)
}

struct Reader<'a> {
    cells: &'a Cells,
    roles: &'a Roles,
    timing: &'a Timing,
    joins: AddressSet,
}

impl Reader<'_> {
    fn blocks(&self, roots: &AddressSet) -> BTreeMap<Address, Block> {
        let mut blocks = BTreeMap::new();
        let mut wanted: Vec<_> = (roots.iter_ones().map(|n| Address::new(n as u16))).collect();
        while let Some(start) = wanted.pop() {
            blocks.entry(start).or_insert_with(|| {
                let block = self.block(start);
                if !block.steps.is_empty() {
                    wanted.extend(block.successors());
                }
                block
            });
        }
        blocks
    }

    fn block(&self, address: Address) -> Block {
        let (mut steps, spent) = (Vec::new(), Spent::default());
        let mut end = Point { address, spent };
        while let Some((instruction, decoded)) = self.decode(end.address) {
            let begins = end;
            end = begins.after(&decoded);
            let flow = match decoded.sequel {
                Sequel::Next => Flow::Next,
                Sequel::Computed => Flow::Computed,
                Sequel::Skip { time, .. } => self.branch(&mut end, time),
            };
            steps.push(Step {
                begins,
                instruction,
                flow,
            });
            if instruction.jumps() || self.joins[end.address.index()] || steps.len() == MOST_STEPS {
                break;
            }
        }
        Block { steps, end }
    }

    /// The branch of a skip whose next word is at `end`. A skip over a jump is a branch to where
    /// that leads, and then the block goes on after both.
    fn branch(&self, end: &mut Point, time: Time) -> Flow {
        let mut skipped = *end;
        skipped.address = end.address.offset(1);
        skipped.spent.time += time;
        match self.decode(end.address).filter(|(_, next)| next.is_idle()) {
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

    /// Gives an instruction only if the cache has already vetted all that it depends on.
    fn decode(&self, at: Address) -> Option<(Instruction, Decoded)> {
        let constant =
            |address| (self.roles.of(address) == Role::Code).then(|| self.cells[address.into()]);
        let instruction = Instruction(constant(at)?);
        let decoded = Decoded::new(instruction, at, self.timing, constant)?;
        let longest = match decoded.sequel {
            Sequel::Skip { time, .. } => decoded.time + time,
            _ => decoded.time,
        };
        let is_variable = |address| self.roles.of(address) == Role::Variable;
        (longest <= SLOWEST && decoded.variable.is_none_or(is_variable))
            .then_some((instruction, decoded))
    }
}

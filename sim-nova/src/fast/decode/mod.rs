//! The decoder, which follows the code from an address and forms a superinstruction.

mod arithmetic;
mod instruction;
mod memory_reference;

pub(super) use instruction::{Decoded, Successor};

use super::cache::{Cache, Exit, MAX_MICRO_OPS, Superinstruction};
use super::interpret::Prefix;
use super::interpret::fuel::{Cost, Fuel};
use crate::address::Address;
use crate::isa::Instruction;
use crate::memory::{Cell, Cells};
use crate::timing::Timing;

/// A path ends after about this many instructions, so that decoding `JMP .` terminates.
const MAX_INSTRUCTIONS: u64 = 12;

/// An address on a path, and the cost of reaching it.
#[derive(Clone, Copy)]
pub(crate) struct PathPoint {
    pub address: Address,
    pub cost: Cost,
}

impl PathPoint {
    pub fn after(mut self, decoded: &Decoded) -> Self {
        self.address = decoded.next;
        self.cost.add(decoded.time);
        self
    }
}

/// One micro-op of a superinstruction, and where it begins.
struct Item {
    begins: PathPoint,
    decoded: Decoded,
}

struct Decoder<'a> {
    cache: &'a mut Cache,
    cells: &'a Cells,
    timing: &'a Timing,
}

/// Returns the superinstruction at `address`, and the fixed addresses that it stores to.
pub(crate) fn decode(
    address: Address,
    cache: &mut Cache,
    cells: &Cells,
    timing: &Timing,
) -> (Superinstruction, Vec<Address>) {
    let mut decoder = Decoder {
        cache,
        cells,
        timing,
    };
    let blank = Superinstruction {
        is_decoded: true,
        ..Superinstruction::undecoded(address)
    };
    let (items, end) = decoder.items(address);
    let op = decoder.assemble(blank, &items, end).unwrap_or(blank);
    let volatiles = items.iter().filter_map(|item| item.decoded.volatile);
    (op, volatiles.collect())
}

fn prefixes(items: &[Item]) -> Option<Vec<Prefix>> {
    items.iter().map(|item| item.decoded.prefix).collect()
}

/// Copy propagation: the cell that `items` copied into `cell`, if both still hold the same value,
/// and otherwise `cell`. The host can then read the original without waiting for the copy.
fn propagate_copy(cell: Cell, items: &[Item]) -> Cell {
    let changes = |item: &Item, cell| {
        item.decoded.operands.to == cell || item.decoded.prefix == Some(Prefix::StoreIndexed)
    };
    let Some(n) = items.iter().rposition(|item| changes(item, cell)) else {
        return cell;
    };
    let Decoded {
        prefix, operands, ..
    } = items[n].decoded;
    let is_intact = !items[n..].iter().any(|item| changes(item, operands.from));
    if prefix == Some(Prefix::Move) && is_intact {
        operands.from
    } else {
        cell
    }
}

impl Decoder<'_> {
    fn instruction_at(&mut self, point: PathPoint) -> Option<Decoded> {
        if point.cost.instructions >= MAX_INSTRUCTIONS {
            return None;
        }
        let mut constant = |address| self.cache.constant(address, self.cells);
        let instruction = Instruction(constant(point.address)?);
        Decoded::new(instruction, point.address, self.timing, constant)
    }

    fn past_jumps(&mut self, mut point: PathPoint) -> PathPoint {
        while let Some(jump) = self.instruction_at(point).filter(Decoded::is_nop) {
            point = point.after(&jump);
        }
        point
    }

    /// The longest sequence of micro-ops that has a handler, and where it ends.
    fn items(&mut self, address: Address) -> (Vec<Item>, PathPoint) {
        let mut items: Vec<Item> = Vec::with_capacity(MAX_MICRO_OPS);
        let cost = Cost::default();
        let mut end = PathPoint { address, cost };
        while let Some(prefixes) = prefixes(&items) {
            let begins = self.past_jumps(end);
            let Some(mut decoded) = self.instruction_at(begins) else {
                break;
            };
            // Auto-indexing may change a word before the instruction reads its accumulator.
            if decoded.volatile.is_none() || decoded.prefix.is_some() {
                let operands = &mut decoded.operands;
                operands.from = propagate_copy(operands.from, &items);
                operands.base = propagate_copy(operands.base, &items);
            }
            let after = begins.after(&decoded);
            if let Some(last) = items.last_mut()
                && let Some(both) = last.decoded.fused_with(&decoded)
                && (both.handler_after)(&prefixes[..prefixes.len() - 1]).is_some()
            {
                last.decoded = both;
            } else if (decoded.handler_after)(&prefixes).is_some() {
                items.push(Item { begins, decoded });
            } else {
                break;
            }
            end = after;
        }
        (items, end)
    }

    /// Returns `None` if the first instruction is left to the reference interpreter.
    fn assemble(
        &mut self,
        mut op: Superinstruction,
        items: &[Item],
        end: PathPoint,
    ) -> Option<Superinstruction> {
        let (last, before) = items.split_last()?;
        op.handler = (last.decoded.handler_after)(&prefixes(before)?)?;
        for (n, Item { begins, decoded }) in items.iter().enumerate() {
            op.operands[n] = decoded.operands;
            op.starts[n] = begins.address;
            op.costs_before[n] = Fuel::for_op(begins.cost)?;
        }
        let [first, second] = match last.decoded.successor {
            Successor::Next => [self.past_jumps(end); 2],
            Successor::Computed => [end; 2],
            Successor::Skip { time, on } => {
                let mut skipped = end;
                skipped.address = end.address.offset(1);
                skipped.cost.time += time;
                let ends = if on { [end, skipped] } else { [skipped, end] };
                ends.map(|end| self.past_jumps(end))
            }
        };
        op.max_cost = Fuel::for_op(first.cost.or(second.cost))?;
        op.exits = [self.exit(first)?, self.exit(second)?];
        Some(op)
    }

    fn exit(&mut self, PathPoint { address, cost }: PathPoint) -> Option<Exit> {
        Some(Exit {
            cost: Fuel::for_op(cost)?,
            slot: self.cache.reserve(address),
            address,
        })
    }
}

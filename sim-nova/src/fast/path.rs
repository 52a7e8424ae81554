//! Following the code from an address, to make an op of it.

use super::cache::Cache;
use super::decoded::{Decoded, Sequel};
use super::fuel::{Fuel, Spent};
use super::handler::Lead;
use super::op::{Exit, MOST_ACTIONS, Op};
use crate::address::Address;
use crate::isa::Instruction;
use crate::memory::{Cell, Cells};
use crate::timing::Timing;

/// A path ends after about so many instructions, though it be `JMP .`.
const MOST_INSTRUCTIONS: u64 = 12;

/// A point on a path, and what it took to get there.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub address: Address,
    pub spent: Spent,
}

impl Point {
    pub fn after(mut self, decoded: &Decoded) -> Self {
        self.address = decoded.next;
        self.spent.add(decoded.time);
        self
    }
}

/// One action of an op.
struct Step {
    begins: Point,
    decoded: Decoded,
}

struct Reader<'a> {
    cache: &'a mut Cache,
    cells: &'a Cells,
    timing: &'a Timing,
}

/// Gives the op at `address`, and the fixed addresses that it stores to.
pub(super) fn decode(
    address: Address,
    cache: &mut Cache,
    cells: &Cells,
    timing: &Timing,
) -> (Op, Vec<Address>) {
    let mut reader = Reader {
        cache,
        cells,
        timing,
    };
    let blank = Op {
        is_decoded: true,
        ..Op::undecoded(address)
    };
    let (steps, end) = reader.steps(address);
    let op = reader.assemble(blank, &steps, end).unwrap_or(blank);
    let variables = steps.iter().filter_map(|step| step.decoded.variable);
    (op, variables.collect())
}

fn leads(steps: &[Step]) -> Option<Vec<Lead>> {
    steps.iter().map(|step| step.decoded.lead).collect()
}

/// The cell that `steps` have copied into `cell`, if it still holds the same; otherwise `cell`. The
/// host can read the original without waiting for the copy.
fn original(cell: Cell, steps: &[Step]) -> Cell {
    let changes = |step: &Step, cell| {
        step.decoded.operands.to == cell || step.decoded.lead == Some(Lead::StoreIndexed)
    };
    let Some(n) = steps.iter().rposition(|step| changes(step, cell)) else {
        return cell;
    };
    let Decoded { lead, operands, .. } = steps[n].decoded;
    let is_intact = !steps[n..].iter().any(|step| changes(step, operands.from));
    if lead == Some(Lead::Move) && is_intact {
        operands.from
    } else {
        cell
    }
}

impl Reader<'_> {
    fn instruction_at(&mut self, point: Point) -> Option<Decoded> {
        if point.spent.instructions >= MOST_INSTRUCTIONS {
            return None;
        }
        let mut constant = |address| self.cache.constant(address, self.cells);
        let instruction = Instruction(constant(point.address)?);
        Decoded::new(instruction, point.address, self.timing, constant)
    }

    fn past_jumps(&mut self, mut point: Point) -> Point {
        while let Some(jump) = self.instruction_at(point).filter(Decoded::is_idle) {
            point = point.after(&jump);
        }
        point
    }

    /// The longest sequence of actions that has a handler, and where it ends.
    fn steps(&mut self, address: Address) -> (Vec<Step>, Point) {
        let mut steps: Vec<Step> = Vec::with_capacity(MOST_ACTIONS);
        let spent = Spent::default();
        let mut end = Point { address, spent };
        while let Some(kinds) = leads(&steps) {
            let begins = self.past_jumps(end);
            let Some(mut decoded) = self.instruction_at(begins) else {
                break;
            };
            // Auto-indexing may change a word before the instruction reads its accumulator.
            if decoded.variable.is_none() || decoded.lead.is_some() {
                let operands = &mut decoded.operands;
                operands.from = original(operands.from, &steps);
                operands.base = original(operands.base, &steps);
            }
            let after = begins.after(&decoded);
            if let Some(last) = steps.last_mut()
                && let Some(both) = last.decoded.merged_with(&decoded)
                && (both.ending)(&kinds[..kinds.len() - 1]).is_some()
            {
                last.decoded = both;
            } else if (decoded.ending)(&kinds).is_some() {
                steps.push(Step { begins, decoded });
            } else {
                break;
            }
            end = after;
        }
        (steps, end)
    }

    /// Gives `None` if the first instruction is for the plain processor.
    fn assemble(&mut self, mut op: Op, steps: &[Step], end: Point) -> Option<Op> {
        let (last, before) = steps.split_last()?;
        op.handler = (last.decoded.ending)(&leads(before)?)?;
        for (n, Step { begins, decoded }) in steps.iter().enumerate() {
            op.operands[n] = decoded.operands;
            op.places[n] = begins.address;
            op.costs_before[n] = Fuel::for_op(begins.spent)?;
        }
        let [first, second] = match last.decoded.sequel {
            Sequel::Next => [self.past_jumps(end); 2],
            Sequel::Computed => [end; 2],
            Sequel::Skip { time, on } => {
                let mut skipped = end;
                skipped.address = end.address.offset(1);
                skipped.spent.time += time;
                let ends = if on { [end, skipped] } else { [skipped, end] };
                ends.map(|end| self.past_jumps(end))
            }
        };
        op.most = Fuel::for_op(first.spent.or(second.spent))?;
        op.exits = [self.exit(first)?, self.exit(second)?];
        Some(op)
    }

    fn exit(&mut self, Point { address, spent }: Point) -> Option<Exit> {
        Some(Exit {
            cost: Fuel::for_op(spent)?,
            slot: self.cache.reserve(address),
            address,
        })
    }
}

//! Jump threading: an edge that decides a later branch goes straight to where that would lead.
//!
//! This is what turns a `bool` that is set and then tested back into plain branches.

use crate::analysis::{ControlFlow, Frequencies};
use crate::ir::{
    Block, BlockId, Condition, Function, IdVec, Inst, Op, Operand, Reg, Terminator, Ty,
};

/// How much an edge may duplicate on its way.
#[derive(Clone, Copy)]
struct Reach {
    /// The operations other than copies.
    work: usize,
    operations: usize,
    blocks: usize,
    passes_headers: bool,
}

const NEAR: Reach = Reach {
    work: 3,
    operations: 10,
    blocks: 8,
    passes_headers: false,
};
const FAR: Reach = Reach {
    work: 8,
    operations: 20,
    blocks: 20,
    passes_headers: true,
};

/// An edge that runs this often, by a profile, is hot.
const HOT: f64 = 200.0;

/// Returns whether any edge was moved.
pub fn run(function: &mut Function) -> bool {
    thread(function, &ControlFlow::new(function), |_, _| Some(NEAR))
}

/// Threads the edges that a profile shows to be hot, even through a loop's header. So each state of
/// a state machine goes straight to the next. That may give a loop several entries, which the
/// back ends allow but SSA form does not.
pub fn run_on_hot_edges(function: &mut Function) {
    let flow = ControlFlow::new(function);
    if let Some(runs) = Frequencies::in_run(function, &flow) {
        thread(function, &flow, |from, to| {
            (runs.edge(from, to) >= HOT).then_some(FAR)
        });
    }
}

fn thread(
    function: &mut Function,
    flow: &ControlFlow,
    reach: impl Fn(BlockId, BlockId) -> Option<Reach>,
) -> bool {
    let mut changed = false;
    for &id in &flow.order {
        let mut at_end = Knowledge::default();
        if let [from] = flow.predecessors[id][..]
            && id != Function::ENTRY
        {
            at_end.pass_through(&function.blocks[from].instructions, &function.registers);
            at_end.leave(&function.blocks[from].terminator, id);
        }
        at_end.pass_through(&function.blocks[id].instructions, &function.registers);
        for &next in &flow.successors[id] {
            let mut known = at_end.clone();
            known.leave(&function.blocks[id].terminator, next);
            if let Some(reach) = reach(id, next)
                && let Some(shortcut) = find_shortcut(function, flow, next, known, reach)
            {
                let shortcut = function.blocks.push(shortcut);
                function.blocks[id].terminator.redirect(next, shortcut);
                changed = true;
            }
        }
    }
    changed
}

/// A block that duplicates the path from `start`, up to the last branch that `known` decides.
fn find_shortcut(
    function: &Function,
    flow: &ControlFlow,
    start: BlockId,
    mut known: Knowledge,
    reach: Reach,
) -> Option<Block> {
    let mut passed: Vec<&Inst> = Vec::new();
    let mut best = None;
    let mut id = start;
    for _ in 0..reach.blocks {
        let block = &function.blocks[id];
        // Copying a loop's header could give the loop a second entry.
        if flow.is_loop_header(id) && !reach.passes_headers
            || passed.len() + block.instructions.len() > reach.operations
        {
            break;
        }
        passed.extend(&block.instructions);
        if passed.iter().map(|inst| inst.op.size()).sum::<usize>() > reach.work {
            break;
        }
        known.pass_through(&block.instructions, &function.registers);
        let Some(next) = known.destination(&block.terminator) else {
            break;
        };
        if matches!(block.terminator, Terminator::Branch { .. }) {
            best = Some((passed.len(), next, block.terminator_span));
        }
        id = next;
    }
    best.map(|(length, next, terminator_span)| Block {
        instructions: passed[..length].iter().copied().cloned().collect(),
        terminator: Terminator::Jump(next),
        terminator_span,
    })
}

/// What is known along one path.
#[derive(Clone, Default)]
struct Knowledge {
    constants: Vec<(Reg, i64)>,
    comparisons: Vec<(Condition, Ty, Operand, Operand)>,
}

impl Knowledge {
    fn constant(&self, operand: Operand) -> Option<i64> {
        match operand {
            Operand::Const(value) => Some(value),
            Operand::Reg(reg) => self
                .constants
                .iter()
                .find(|known| known.0 == reg)
                .map(|known| known.1),
        }
    }

    fn pass_through(&mut self, instructions: &[Inst], types: &IdVec<Reg, Ty>) {
        let recent = instructions.len().saturating_sub(2 * NEAR.operations);
        if recent > 0 {
            *self = Self::default();
        }
        for Inst { op, .. } in &instructions[recent..] {
            let result = self.evaluate(op, types);
            for to in op.definitions() {
                self.constants.retain(|known| known.0 != to);
                self.comparisons
                    .retain(|&(.., left, right)| left != to.into() && right != to.into());
                self.constants
                    .extend(result.map(|value| (to, types[to].wrap(value))));
            }
        }
    }

    fn evaluate(&self, op: &Op, types: &IdVec<Reg, Ty>) -> Option<i64> {
        match *op {
            Op::Copy { from, .. } => self.constant(from),
            Op::Unary { op, from, .. } => Some(op.apply(types[from], self.constant(from.into())?)),
            Op::Binary {
                op,
                to,
                left,
                right,
            } => op.apply(types[to], self.constant(left)?, self.constant(right)?),
            _ => None,
        }
    }

    fn leave(&mut self, terminator: &Terminator, next: BlockId) {
        if let Terminator::Branch {
            condition,
            ty,
            left,
            right,
            then,
            otherwise,
            ..
        } = *terminator
            && (then == next) != (otherwise == next)
        {
            let condition = if then == next {
                condition
            } else {
                condition.negated()
            };
            self.comparisons.push((condition, ty, left, right));
            if let (Condition::Equal, Operand::Reg(reg), Operand::Const(value)) =
                (condition, left, right)
            {
                self.constants.push((reg, value));
            }
        }
    }

    fn destination(&self, terminator: &Terminator) -> Option<BlockId> {
        match *terminator {
            Terminator::Jump(next) => Some(next),
            Terminator::Branch {
                condition,
                ty,
                left,
                right,
                then,
                otherwise,
                ..
            } => {
                let holds = match self.constant(left).zip(self.constant(right)) {
                    Some((left, right)) => condition.holds(ty, left, right),
                    None => (self.comparisons.iter())
                        .filter(|known| (known.1, known.2, known.3) == (ty, left, right))
                        .find_map(|known| known.0.decides(condition))?,
                };
                Some(if holds { then } else { otherwise })
            }
            Terminator::Return(_) | Terminator::Unreachable => None,
        }
    }
}

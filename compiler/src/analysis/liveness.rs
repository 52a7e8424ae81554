//! Which registers hold a value that may yet be read.

use super::{ControlFlow, IdSet};
use crate::ir::{BlockId, Function, IdVec, Inst, Reg};

/// The registers that are live at each end of each reachable block.
pub struct Liveness {
    live_in: IdVec<BlockId, Vec<Reg>>,
    live_out: IdVec<BlockId, Vec<Reg>>,
}

impl Liveness {
    pub fn new(function: &Function, flow: &ControlFlow) -> Self {
        Self::of(flow, function.registers.len(), |id| {
            let block = &function.blocks[id];
            let operations = block.instructions.iter().map(|inst| &inst.op);
            let steps = operations.map(|op| (op.uses(), op.definitions()));
            steps.chain([(block.terminator.uses(), Vec::new())])
        })
    }

    /// For code of any kind. `steps` gives what each instruction of a block reads, and writes.
    ///
    /// Follows each register back from its uses, so the work grows with the answer alone.
    pub fn of<Steps, Reads, Writes>(
        flow: &ControlFlow,
        registers: usize,
        steps: impl Fn(BlockId) -> Steps,
    ) -> Self
    where
        Steps: Iterator<Item = (Reads, Writes)>,
        Reads: IntoIterator<Item = Reg>,
        Writes: IntoIterator<Item = Reg>,
    {
        let mut written_in: IdVec<Reg, _> = (0..registers).map(|_| Vec::new()).collect();
        let mut read_first_in = written_in.clone();
        for &id in &flow.order {
            for (uses, definitions) in steps(id) {
                for reg in uses {
                    if written_in[reg].last() != Some(&id) {
                        read_first_in[reg].push(id);
                    }
                }
                for reg in definitions {
                    written_in[reg].push(id);
                }
            }
        }

        let mut live_in = flow.successors.map(|_| Vec::new());
        let mut live_out = live_in.clone();
        let mut writes = flow.successors.map(|_| None);
        for (reg, mut pending) in written_in.ids().zip(read_first_in.into_values()) {
            for &block in &written_in[reg] {
                writes[block] = Some(reg);
            }
            while let Some(block) = pending.pop() {
                if !append(&mut live_in[block], reg) {
                    continue;
                }
                for &from in &flow.predecessors[block] {
                    if append(&mut live_out[from], reg) && writes[from] != Some(reg) {
                        pending.push(from);
                    }
                }
            }
        }
        Self { live_in, live_out }
    }

    /// Before the first instruction, in ascending order.
    pub fn live_in(&self, block: BlockId) -> &[Reg] {
        &self.live_in[block]
    }

    /// After the terminator, in ascending order.
    pub fn live_out(&self, block: BlockId) -> &[Reg] {
        &self.live_out[block]
    }

    pub fn is_live_in(&self, block: BlockId, reg: Reg) -> bool {
        self.live_in[block].binary_search(&reg).is_ok()
    }

    pub fn is_live_out(&self, block: BlockId, reg: Reg) -> bool {
        self.live_out[block].binary_search(&reg).is_ok()
    }

    /// Visits a block's instructions, last first, each with its index and what is live after it.
    pub fn walk_backwards<'f>(
        &self,
        function: &'f Function,
        id: BlockId,
        mut visit: impl FnMut(usize, &'f Inst, &IdSet<Reg>),
    ) {
        let block = &function.blocks[id];
        let mut live = IdSet::new(function.registers.len());
        live.extend(self.live_out[id].iter().copied());
        live.extend(block.terminator.uses());
        for (index, inst) in block.instructions.iter().enumerate().rev() {
            visit(index, inst, &live);
            for reg in inst.op.definitions() {
                live.remove(reg);
            }
            live.extend(inst.op.uses());
        }
    }
}

/// Adds a register that is no lower than any in the list, and returns whether it is new.
fn append(list: &mut Vec<Reg>, reg: Reg) -> bool {
    let is_new = list.last() != Some(&reg);
    if is_new {
        list.push(reg);
    }
    is_new
}

//! SSA destruction: each phi becomes a copy at the end of each predecessor.

use super::Ssa;
use crate::ir::{BlockId, Op, Operand, Reg};

impl Ssa<'_> {
    pub fn destruct(mut self) {
        let phis = std::mem::take(&mut self.phis);
        for (join, phis) in phis.iter().filter(|(_, phis)| !phis.is_empty()) {
            for (edge, from) in self.flow.predecessors[join].clone().into_iter().enumerate() {
                let copies = phis.iter().map(|phi| (phi.to, phi.inputs[edge]));
                self.parallel_copy(from, copies.collect());
            }
        }
    }

    /// Sequentialises a parallel copy, so that no copy overwrites what another has yet to read.
    fn parallel_copy(&mut self, block: BlockId, mut copies: Vec<(Reg, Operand)>) {
        copies.retain(|&(to, from)| from != to.into());
        // Constants go last, so that their registers interfere with as few others as can be.
        copies.sort_by_key(|(_, from)| from.reg().is_none());
        while let Some(&(first, _)) = copies.first() {
            let is_free = |&(to, _): &(Reg, Operand)| copies.iter().all(|copy| copy.1 != to.into());
            if let Some(next) = copies.iter().position(is_free) {
                let (to, from) = copies.remove(next);
                self.append(block, Op::Copy { to, from });
                continue;
            }
            let saved = self.function.registers.push(self.function.registers[first]);
            self.append(
                block,
                Op::Copy {
                    to: saved,
                    from: first.into(),
                },
            );
            for (_, from) in copies.iter_mut().filter(|copy| copy.1 == first.into()) {
                *from = saved.into();
            }
        }
    }
}

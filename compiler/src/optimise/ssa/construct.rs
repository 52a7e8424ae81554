//! Pruned SSA construction, by the method of Cytron and others.

use super::{Phi, Ssa, rename_inputs};
use crate::analysis::{ControlFlow, Dominators, Liveness, Loops};
use crate::ir::{Block, BlockId, Function, IdVec, Operand, Reg, Terminator, Ty};

impl<'f> Ssa<'f> {
    /// Puts a function in SSA form. Every block must be reachable.
    pub fn construct(function: &'f mut Function) -> Self {
        split_critical_edges(function);
        let flow = ControlFlow::new(function);
        let dominators = Dominators::new(&flow);
        let mut ssa = Self {
            phis: function.blocks.map(|_| Vec::new()),
            loops: Loops::new(&flow, &dominators),
            function,
            flow,
            dominators,
        };
        ssa.place_phis();
        ssa.rename();
        ssa
    }

    /// The dominance frontier of each block.
    fn frontiers(&self) -> IdVec<BlockId, Vec<BlockId>> {
        let mut frontiers = self.function.blocks.map(|_| Vec::new());
        for (join, predecessors) in self.flow.predecessors.iter() {
            for &from in predecessors {
                let mut runner = Some(from);
                while let Some(block) = runner
                    && runner != self.dominators.immediate(join)
                    && frontiers[block].last() != Some(&join)
                {
                    frontiers[block].push(join);
                    runner = self.dominators.immediate(block);
                }
            }
        }
        frontiers
    }

    fn place_phis(&mut self) {
        let mut written_in = self.function.registers.map(|_| Vec::new());
        for &parameter in &self.function.parameters {
            written_in[parameter].push(Function::ENTRY);
        }
        for (id, block) in self.function.blocks.iter() {
            for reg in block
                .instructions
                .iter()
                .flat_map(|inst| inst.op.definitions())
            {
                written_in[reg].push(id);
            }
        }

        let liveness = Liveness::new(self.function, &self.flow);
        let frontiers = self.frontiers();
        let mut visited = self.function.blocks.map(|_| None);
        for (reg, mut pending) in written_in.ids().zip(written_in.into_values()) {
            if pending.len() < 2 || self.function.registers[reg] == Ty::Vector {
                continue;
            }
            while let Some(block) = pending.pop() {
                for &join in &frontiers[block] {
                    if visited[join].replace(reg) == Some(reg) {
                        continue;
                    }
                    pending.push(join);
                    if liveness.is_live_in(join, reg) {
                        let inputs = vec![reg.into(); self.flow.predecessors[join].len()];
                        self.phis[join].push(Phi { to: reg, inputs });
                    }
                }
            }
        }
    }

    fn rename(&mut self) {
        let function = &mut *self.function;
        let mut names = Names {
            current: function.registers.ids().collect(),
            is_taken: function.registers.map(|_| false),
            shadowed: Vec::new(),
        };
        for &parameter in &function.parameters {
            names.is_taken[parameter] = true;
        }
        for id in self.dominators.pre_order() {
            while let Some((_, reg, name)) =
                (names.shadowed).pop_if(|&mut (block, ..)| !self.dominators.dominates(block, id))
            {
                names.current[reg] = name;
            }
            for phi in &mut self.phis[id] {
                names.define(&mut phi.to, id, &mut function.registers);
            }
            let block = &mut function.blocks[id];
            for inst in &mut block.instructions {
                rename_inputs(inst.op.inputs_mut(), |reg| names.current[reg]);
                for reg in inst.op.definitions_mut() {
                    names.define(reg, id, &mut function.registers);
                }
            }
            rename_inputs(block.terminator.inputs_mut(), |reg| names.current[reg]);
            if let Terminator::Jump(next) = block.terminator {
                let edge = self.flow.edge_number(id, next);
                for phi in &mut self.phis[next] {
                    if let Operand::Reg(reg) = &mut phi.inputs[edge] {
                        *reg = names.current[*reg];
                    }
                }
            }
        }
    }
}

/// The name that each of the original registers goes by in the current block.
struct Names {
    current: IdVec<Reg, Reg>,
    /// Whether each register's own number is used yet. Its first definition keeps that number.
    is_taken: IdVec<Reg, bool>,
    /// The names to go back to on leaving what each block dominates.
    shadowed: Vec<(BlockId, Reg, Reg)>,
}

impl Names {
    fn define(&mut self, reg: &mut Reg, block: BlockId, types: &mut IdVec<Reg, Ty>) {
        if types[*reg] != Ty::Vector && std::mem::replace(&mut self.is_taken[*reg], true) {
            let name = types.push(types[*reg]);
            let previous = std::mem::replace(&mut self.current[*reg], name);
            self.shadowed.push((block, *reg, previous));
            *reg = name;
        }
    }
}

/// Splits critical edges and adds preheaders, as [`Ssa`] promises.
fn split_critical_edges(function: &mut Function) {
    let mut flow = ControlFlow::new(function);
    if !flow.predecessors[Function::ENTRY].is_empty() {
        function.separate_entry();
        flow = ControlFlow::new(function);
    }
    for (join, predecessors) in flow.predecessors.iter().filter(|(_, from)| from.len() > 1) {
        let span = function.blocks[predecessors[0]].terminator_span;
        let entries =
            predecessors.partition_point(|&from| flow.position(from) < flow.position(join));
        let preheader = match 1 < entries && entries < predecessors.len() {
            true => function
                .blocks
                .push(Block::ending_in(Terminator::Jump(join), span)),
            false => join,
        };
        for (edge, &from) in predecessors.iter().enumerate() {
            let mut target = if edge < entries { preheader } else { join };
            if flow.successors[from].len() > 1 {
                let span = function.blocks[from].terminator_span;
                target = function
                    .blocks
                    .push(Block::ending_in(Terminator::Jump(target), span));
            }
            function.blocks[from].terminator.redirect(join, target);
        }
    }
}

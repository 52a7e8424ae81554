//! Writes the calling convention into the IR, so that later stages need know little of it.
//!
//! Afterwards a function's last parameter is its return address, and so is the last operand of
//! each of its returns. At most three arguments go with a call; the rest are stored in words that
//! all functions share. Stack frames are ordinary loads and stores, and no slot is left.

use super::frame::{Stack, build_frame};
use crate::analysis::CallGraph;
use crate::diagnostic::Result;
use crate::ir::{
    Address, Base, Cause, Function, Global, GlobalId, Inst, Op, Operand, Program, Reg, Region,
    Storage, Terminator, Ty,
};

/// Arguments go in AC0, AC1 and AC2.
const ARGUMENTS_IN_ACCUMULATORS: usize = 3;

/// Hands out regions that no word of the source has, and words to go in them.
pub struct Additions {
    next_region: u32,
}

impl Additions {
    fn new(program: &Program) -> Self {
        let instructions = program.functions.values().flat_map(Function::instructions);
        let names = instructions.filter_map(|inst| match inst.op.region() {
            Some(Region::Named(name)) => Some(name + 1),
            _ => None,
        });
        Self {
            next_region: names.max().unwrap_or(0),
        }
    }

    pub fn region(&mut self) -> Region {
        self.next_region += 1;
        Region::Named(self.next_region - 1)
    }

    pub fn word(&mut self, program: &mut Program, name: &str) -> Cell {
        let global = program.globals.push(Global {
            name: format!("runtime::{name}"),
            span: program.functions[program.entry].span,
            words: 1,
            storage: Storage::Private,
            fields: Vec::new(),
        });
        Cell {
            global,
            region: self.region(),
        }
    }
}

/// A word that the back end adds to a program.
#[derive(Clone, Copy)]
pub struct Cell {
    pub global: GlobalId,
    region: Region,
}

impl Cell {
    pub fn load(self, to: Reg) -> Op {
        Op::Load {
            to,
            address: Address::of(Base::Global(self.global)),
            region: self.region,
        }
    }

    pub fn store(self, from: Operand) -> Op {
        Op::Store {
            ty: Ty::I16,
            from,
            address: Address::of(Base::Global(self.global)),
            region: self.region,
        }
    }
}

/// Rewrites every function, and returns the stack if any function recurses.
pub fn apply(program: &mut Program, calls: &CallGraph) -> Result<Option<Stack>> {
    let mut additions = Additions::new(program);
    let counts = program
        .functions
        .values()
        .map(|function| function.parameters.len());
    let cells: Vec<Cell> = (ARGUMENTS_IN_ACCUMULATORS..counts.max().unwrap_or(0))
        .map(|position| additions.word(program, &format!("arg{}", position + 1)))
        .collect();
    let mut stack = None;
    for id in calls.bottom_up() {
        let function = &mut program.functions[id];
        function.separate_entry();
        pass_extra_arguments(function, &cells);
        if id != program.entry {
            pass_return_address(function);
        }
        if calls.is_recursive(id) {
            let stack = stack.get_or_insert_with(|| Stack::new(program, &mut additions));
            let leads_back = |callee| calls.in_same_cycle(id, callee);
            let overflow = program.trap(Cause::StackOverflow, program.functions[id].span);
            build_frame(
                &mut program.functions[id],
                leads_back,
                overflow,
                stack,
                &mut additions,
            )?;
        }
    }
    Ok(stack)
}

fn pass_extra_arguments(function: &mut Function, cells: &[Cell]) {
    fn extra<T>(list: &mut Vec<T>) -> Vec<T> {
        list.split_off(list.len().min(ARGUMENTS_IN_ACCUMULATORS))
    }
    for block in function.blocks.values_mut() {
        for mut inst in std::mem::take(&mut block.instructions) {
            if let Op::Call { arguments, .. } = &mut inst.op {
                let stores = cells
                    .iter()
                    .zip(extra(arguments))
                    .map(|(cell, from)| cell.store(from));
                block.instructions.extend(stores.map(|op| Inst {
                    op,
                    span: inst.span,
                }));
            }
            block.instructions.push(inst);
        }
    }
    let span = function.span;
    let loads = cells
        .iter()
        .zip(extra(&mut function.parameters))
        .map(|(cell, to)| cell.load(to));
    function.blocks[Function::ENTRY]
        .instructions
        .extend(loads.map(|op| Inst { op, span }));
}

fn pass_return_address(function: &mut Function) {
    let link = function.registers.push(Ty::I16);
    function.parameters.push(link);
    for block in function.blocks.values_mut() {
        if let Terminator::Return(results) = &mut block.terminator {
            results.push(link.into());
        }
    }
}

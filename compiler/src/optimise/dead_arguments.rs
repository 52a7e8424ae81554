//! Dead argument elimination: removes the parameters and results that nothing needs, even if
//! recursion passes them round.

use super::dce;
use crate::ir::{Function, FunctionId, IdVec, Op, Program, Reg, Terminator};

#[derive(Clone, Copy)]
enum Need {
    Register(FunctionId, Reg),
    Result(FunctionId),
}

/// Whether each register and result is needed, and what else would be if it were.
struct Needs {
    registers: IdVec<FunctionId, IdVec<Reg, Node>>,
    results: IdVec<FunctionId, Node>,
}

#[derive(Clone, Default)]
struct Node {
    is_needed: bool,
    implies: Vec<Need>,
}

impl Needs {
    fn new(program: &Program) -> Self {
        let mut needs = Self {
            registers: program
                .functions
                .map(|function| function.registers.map(|_| Node::default())),
            results: program.functions.map(|_| Node::default()),
        };
        let mut pending = vec![Need::Result(program.entry)];
        for id in program.functions.ids() {
            needs.link(program, id, &mut pending);
            let function = &program.functions[id];
            if program.assembly.calls(function) {
                let parameters = function.parameters.iter().map(|&it| Need::Register(id, it));
                pending.extend(parameters.chain([Need::Result(id)]));
            }
        }
        while let Some(need) = pending.pop() {
            let node = needs.node(need);
            node.is_needed = true;
            pending.append(&mut node.implies);
        }
        needs
    }

    fn node(&mut self, need: Need) -> &mut Node {
        match need {
            Need::Register(function, reg) => &mut self.registers[function][reg],
            Need::Result(function) => &mut self.results[function],
        }
    }

    fn link(&mut self, program: &Program, id: FunctionId, certain: &mut Vec<Need>) {
        let own = |regs: Vec<Reg>| regs.into_iter().map(move |reg| Need::Register(id, reg));
        for block in program.functions[id].blocks.values() {
            for op in block.instructions.iter().map(|inst| &inst.op) {
                if let Op::Call {
                    callee,
                    arguments,
                    results,
                } = op
                {
                    let parameters = &program.functions[*callee].parameters;
                    for (&parameter, argument) in parameters.iter().zip(arguments) {
                        let passed = argument.reg().map(|reg| Need::Register(id, reg));
                        self.registers[*callee][parameter].implies.extend(passed);
                    }
                    for &result in results {
                        self.registers[id][result]
                            .implies
                            .push(Need::Result(*callee));
                    }
                } else if op.has_effect() {
                    certain.extend(own(op.uses()));
                } else {
                    for to in op.definitions() {
                        self.registers[id][to].implies.extend(own(op.uses()));
                    }
                }
            }
            match block.terminator {
                Terminator::Return(_) => self.results[id]
                    .implies
                    .extend(own(block.terminator.uses())),
                _ => certain.extend(own(block.terminator.uses())),
            }
        }
    }
}

pub fn run(program: &mut Program) {
    let needs = Needs::new(program);
    let needed = needs
        .registers
        .map(|nodes| nodes.map(|node| node.is_needed));
    let parameters = program
        .functions
        .map(|function| function.parameters.clone());
    for id in program.functions.ids() {
        let function = &mut program.functions[id];
        function
            .parameters
            .retain(|&parameter| needed[id][parameter]);
        if !needs.results[id].is_needed {
            drop_results(function);
        }
        for block in function.blocks.values_mut() {
            block
                .instructions
                .retain_mut(|inst| dce::keep(&mut inst.op, &needed[id]));
        }
        for op in function.operations_mut() {
            if let Op::Call {
                callee,
                arguments,
                results,
            } = op
            {
                let mut kept = parameters[*callee].iter().map(|&reg| needed[*callee][reg]);
                arguments.retain(|_| kept.next() == Some(true));
                results.retain(|_| needs.results[*callee].is_needed);
            }
        }
    }
}

fn drop_results(function: &mut Function) {
    function.results.clear();
    for block in function.blocks.values_mut() {
        if let Terminator::Return(values) = &mut block.terminator {
            values.clear();
        }
    }
}

//! Global value numbering: each expression is simplified, and computed only if no dominating block
//! has it.
//!
//! Copies and constants are propagated on the way. `dce` removes what this leaves unused.

mod addresses;
mod algebra;
mod branches;
mod checks;

use std::collections::HashMap;

use super::Context;
use super::ssa::{Phi, Ssa};
use crate::analysis::Dominators;
use crate::ir::{
    Address, BinaryOp, BlockId, Condition, Function, IdVec, Input, Inst, Op, Operand, Reg, Ty,
    UnaryOp,
};
use crate::source::Span;

/// A computation without its destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Expr {
    Unary(UnaryOp, Reg),
    Binary(BinaryOp, Operand, Operand),
    /// Its base is a global or a slot.
    Address(Address),
}

/// What is known about one register.
#[derive(Clone, Copy, Default)]
struct Number {
    /// The operand that replaces the register from now on.
    replacement: Option<Operand>,
    expr: Option<Expr>,
    uses: u32,
    /// Whether its value is wanted for anything other than forming addresses.
    is_data: bool,
    /// Whether it is the next value of a variable or a fixed word. Looking through it would keep
    /// the old one alive.
    is_next_value: bool,
}

/// The registers that hold one value, each with the block that computes it.
type Holders = Vec<(BlockId, Reg)>;

struct Numbering<'a> {
    context: &'a Context<'a>,
    dominators: &'a Dominators,
    types: &'a mut IdVec<Reg, Ty>,
    numbers: IdVec<Reg, Number>,
    computed: HashMap<(Expr, Ty), Holders>,
    /// The results of checked arithmetic, by its operator and operands.
    checked: HashMap<(BinaryOp, Ty, [Operand; 2]), Holders>,
    /// The comparisons that hold in all that a block dominates.
    compared: HashMap<(Operand, Operand, Ty), Vec<(BlockId, Condition)>>,
    block: BlockId,
    span: Span,
    output: Vec<Inst>,
}

pub fn run(ssa: &mut Ssa<'_>, context: &Context<'_>) {
    let mut numbering = Numbering {
        context,
        numbers: count_uses(ssa),
        dominators: &ssa.dominators,
        types: &mut ssa.function.registers,
        computed: HashMap::new(),
        checked: HashMap::new(),
        compared: HashMap::new(),
        block: Function::ENTRY,
        span: ssa.function.span,
        output: Vec::new(),
    };
    for &id in &ssa.flow.order {
        numbering.block = id;
        numbering.phis(&mut ssa.phis[id]);
        let block = &mut ssa.function.blocks[id];
        for inst in std::mem::take(&mut block.instructions) {
            numbering.span = inst.span;
            numbering.operation(inst.op);
        }
        numbering.span = block.terminator_span;
        numbering.substitute(block.terminator.inputs_mut());
        numbering.branch(&mut block.terminator);
        block.instructions = std::mem::take(&mut numbering.output);
    }
    for input in ssa
        .phis
        .values_mut()
        .flatten()
        .flat_map(|phi| &mut phi.inputs)
    {
        *input = numbering.current(*input);
    }
}

/// Finds how each register is used, visiting uses before definitions.
fn count_uses(ssa: &Ssa<'_>) -> IdVec<Reg, Number> {
    let mut numbers = ssa.function.registers.map(|_| Number::default());
    let inputs = ssa.phis.values().flatten().flat_map(|phi| &phi.inputs);
    for reg in inputs.filter_map(|input| input.reg()) {
        let number = &mut numbers[reg];
        (number.uses, number.is_data, number.is_next_value) = (number.uses + 1, true, true);
    }
    for &id in ssa.flow.order.iter().rev() {
        let block = &ssa.function.blocks[id];
        for reg in block.terminator.uses() {
            numbers[reg].uses += 1;
            numbers[reg].is_data = true;
        }
        for Inst { op, .. } in block.instructions.iter().rev() {
            let (result, stored) = match *op {
                Op::Copy { to, .. } | Op::Binary { to, .. } => (Some(numbers[to]), None),
                Op::Store { from, .. } => (None, from.reg()),
                _ => (None, None),
            };
            let index = op.address().and_then(|address| address.index);
            let passes_on =
                matches!(op, Op::Copy { .. }) && result.is_some_and(|to| to.is_next_value);
            let sets_variable = passes_on || stored.is_some() && index.is_none();
            for reg in op.uses() {
                let as_data = Some(reg) != index || Some(reg) == stored;
                numbers[reg].uses += 1;
                numbers[reg].is_data |= result.map_or(as_data, |result| result.is_data);
                numbers[reg].is_next_value |= sets_variable;
            }
        }
    }
    numbers
}

impl Numbering<'_> {
    /// Drops each phi that has only one value, or that repeats another.
    fn phis(&mut self, phis: &mut Vec<Phi>) {
        for mut phi in std::mem::take(phis) {
            for input in &mut phi.inputs {
                *input = self.current(*input);
            }
            let first = phi.inputs[0];
            let is_twin = |other: &&Phi| {
                other.inputs == phi.inputs && self.types[other.to] == self.types[phi.to]
            };
            if phi
                .inputs
                .iter()
                .all(|&input| input == first || input == phi.to.into())
            {
                self.replace(phi.to, first);
            } else if let Some(twin) = phis.iter().find(is_twin) {
                self.replace(phi.to, twin.to.into());
            } else {
                phis.push(phi);
            }
        }
    }

    fn operation(&mut self, mut op: Op) {
        let (to, value) = match op {
            Op::Copy { to, from } => (to, self.convert(self.types[to], self.current(from))),
            Op::Unary { op, to, from } => {
                let operand = self.current(from.into());
                (
                    to,
                    self.unary(op, self.types[from], self.types[to], operand),
                )
            }
            Op::Binary {
                op,
                to,
                left,
                right,
            } => (
                to,
                self.binary(op, self.types[to], self.current(left), self.current(right)),
            ),
            Op::AddressOf { to, address } => (to, self.address_of(address)),
            Op::Check(check) => return self.check(check),
            Op::Checked {
                op,
                to,
                left,
                right,
                trap,
            } => (to, self.checked(op, self.types[to], [left, right], trap)),
            _ => {
                self.substitute(op.inputs_mut());
                return self.emit(op);
            }
        };
        self.replace(to, value);
    }

    fn substitute(&mut self, inputs: Vec<Input<'_>>) {
        for input in inputs {
            match input {
                Input::Operand(operand) => *operand = self.current(*operand),
                Input::Address(address) => *address = self.address(*address),
                Input::Scalar(_) | Input::Vector(_) => {}
            }
        }
    }

    fn current(&self, operand: Operand) -> Operand {
        let replacement = operand.reg().and_then(|reg| self.numbers[reg].replacement);
        replacement.unwrap_or(operand)
    }

    fn replace(&mut self, reg: Reg, value: Operand) {
        self.numbers[reg].replacement = Some(value);
        if let Operand::Reg(replacement) = value {
            let old = self.numbers[reg];
            let replacement = &mut self.numbers[replacement];
            replacement.uses += old.uses;
            replacement.is_data |= old.is_data;
            replacement.is_next_value |= old.is_next_value;
        }
    }

    /// How an operand was computed, unless it is a variable's next value.
    fn expr(&self, operand: Operand) -> Option<Expr> {
        let number = &self.numbers[operand.reg()?];
        number
            .expr
            .filter(|expr| !number.is_next_value || matches!(expr, Expr::Address(_)))
    }

    /// As [`Self::expr`], if nothing else needs the operand, so that a rewrite does away with it.
    fn sole_expr(&self, operand: Operand) -> Option<Expr> {
        self.expr(operand)
            .filter(|_| operand.reg().is_some_and(|reg| self.numbers[reg].uses <= 1))
    }

    /// A register that holds an expression, exactly as it is written.
    fn compute(&mut self, expr: Expr, ty: Ty) -> Operand {
        // A fixed address is as cheap to make again as to keep.
        let is_fixed = matches!(expr, Expr::Address(Address { index: None, .. }));
        let is_available = |block| {
            block == self.block || !is_fixed && self.dominators.dominates(block, self.block)
        };
        let earlier = self.computed.get(&(expr, ty)).into_iter().flatten();
        if let Some(&(_, reg)) = earlier.rev().find(|&&(block, _)| is_available(block)) {
            return reg.into();
        }
        let to = self.new_register(ty, Some(expr));
        self.computed
            .entry((expr, ty))
            .or_default()
            .push((self.block, to));
        self.emit(match expr {
            Expr::Unary(op, from) => Op::Unary { op, to, from },
            Expr::Binary(op, left, right) => Op::Binary {
                op,
                to,
                left,
                right,
            },
            Expr::Address(address) => Op::AddressOf { to, address },
        });
        to.into()
    }

    fn new_register(&mut self, ty: Ty, expr: Option<Expr>) -> Reg {
        self.numbers.push(Number {
            expr,
            ..Number::default()
        });
        self.types.push(ty)
    }

    fn emit(&mut self, op: Op) {
        self.output.push(Inst {
            op,
            span: self.span,
        });
    }
}

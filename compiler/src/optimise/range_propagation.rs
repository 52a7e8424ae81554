//! Value-range propagation: applies the whole program's ranges to fold constants, fixed addresses,
//! decided branches and needless checks.
//!
//! This is what turns a `&mut self` that is the same at every call into a fixed address.

use crate::analysis::{Facts, Range, Ranges, Value};
use crate::ir::{
    Address, Base, BinaryOp, Function, IdVec, Inst, Op, Operand, Program, Reg, Terminator, Ty,
};

pub fn run(program: &mut Program, ranges: &Ranges) {
    for id in program.functions.ids() {
        let function = &mut program.functions[id];
        for at in function.blocks.ids() {
            let block = &mut function.blocks[at];
            decide(
                &mut block.terminator,
                ranges.at(id, at, block.instructions.len()),
            );
            for (index, mut inst) in std::mem::take(&mut block.instructions)
                .into_iter()
                .enumerate()
            {
                let facts = ranges.at(id, at, index);
                if always_passes(&inst.op, facts) {
                    continue;
                }
                drop_overflow_check(&mut inst.op, facts, &function.registers);
                let sequel = improve(&mut inst.op, facts, &mut function.registers);
                let span = inst.span;
                block.instructions.push(inst);
                block
                    .instructions
                    .extend(sequel.map(|op| Inst { op, span }));
            }
        }
        fix_parameters(function, ranges.parameters(id));
    }
}

fn always_passes(op: &Op, facts: &Facts) -> bool {
    let Op::Check(check) = op else { return false };
    let [left, right] = [check.left, check.right].map(|side| facts.range(side, check.ty));
    left.always(check.condition, right)
}

fn drop_overflow_check(checked: &mut Op, facts: &Facts, types: &IdVec<Reg, Ty>) {
    if let Op::Checked {
        op,
        to,
        left,
        right,
        ..
    } = *checked
        && let ty = types[to]
        && !(facts.range(left, ty)).may_overflow(op, facts.range(right, ty), ty)
    {
        *checked = Op::Binary {
            op,
            to,
            left,
            right,
        };
    }
}

/// The operation that gives `to` a value, if that is always the same.
fn definition(to: Reg, value: Option<Value>) -> Option<Op> {
    Some(match value? {
        Value::Number(range) => Op::Copy {
            to,
            from: Operand::Const(range.constant()?),
        },
        Value::Address(global, offset) => Op::AddressOf {
            to,
            address: Address::of(Base::Global(global)).plus(offset),
        },
    })
}

/// Leaves each constant parameter unused, for `dead_arguments` to remove.
fn fix_parameters(function: &mut Function, values: &[Option<Value>]) {
    let mut definitions = Vec::new();
    for (parameter, &value) in function.parameters.iter_mut().zip(values) {
        if let Some(op) = definition(*parameter, value) {
            definitions.push(Inst {
                op,
                span: function.span,
            });
            *parameter = function.registers.push(function.registers[*parameter]);
        }
    }
    if !definitions.is_empty() {
        function.separate_entry();
        function.blocks[Function::ENTRY].instructions = definitions;
    }
}

/// Folds or strength-reduces `op`. For a call with a constant result, returns the definition that
/// is to follow it.
fn improve(op: &mut Op, facts: &Facts, types: &mut IdVec<Reg, Ty>) -> Option<Op> {
    if let Op::Call { results, .. } = op {
        let result = results.first_mut()?;
        let sequel = definition(*result, facts.result())?;
        *result = types.push(types[*result]);
        return Some(sequel);
    }
    if !op.has_effect()
        && let [to] = op.definitions()[..]
        && let Some(fixed) = definition(to, facts.result())
    {
        *op = fixed;
    } else if let Op::Binary {
        op: operator,
        to,
        left,
        right: Operand::Const(right),
    } = *op
    {
        let range = facts.range(left, types[to]);
        if let Some((operator, right)) = cheaper(operator, range, types[to].number(right)) {
            *op = Op::Binary {
                op: operator,
                to,
                left,
                right: Operand::Const(right),
            };
        }
    }
    None
}

/// Another operator and constant that do the same to the numbers in `range`.
fn cheaper(op: BinaryOp, range: Range, constant: i128) -> Option<(BinaryOp, i64)> {
    const NOTHING: (BinaryOp, i64) = (BinaryOp::Add, 0);
    let is_power = constant > 0 && constant.count_ones() == 1;
    match op {
        _ if range.low < 0 => None,
        BinaryOp::And if range.significant_bits() & !constant == 0 => Some(NOTHING),
        BinaryOp::Remainder if range.high < constant => Some(NOTHING),
        BinaryOp::Remainder if is_power => Some((BinaryOp::And, (constant - 1) as i64)),
        BinaryOp::Divide if is_power => Some((BinaryOp::ShiftRight, constant.ilog2().into())),
        _ => None,
    }
}

fn decide(terminator: &mut Terminator, facts: &Facts) {
    if let Terminator::Branch {
        condition,
        ty,
        left,
        right,
        then,
        otherwise,
        ..
    } = *terminator
    {
        let (left, right) = (facts.range(left, ty), facts.range(right, ty));
        if left.always(condition.negated(), right) {
            *terminator = Terminator::Jump(otherwise);
        } else if left.always(condition, right) {
            *terminator = Terminator::Jump(then);
        }
    }
}

//! Calls, branches and scalar operations.

use std::rc::Rc;

use super::memory::{Memory, POISON};
use super::vector::Lanes;
use super::world::World;
use super::{Fallible, Stop, fault, float_fault};
use crate::ir::{
    Address, Base, BinaryOp, Block, Check, Function, IdVec, Op, Operand, Program, Reg, SlotId,
    Terminator, Trap, Ty,
};
use crate::source::Span;

/// The most registers that all active calls may have together.
const MOST_REGISTERS: usize = 1 << 22;

#[derive(Clone, Debug)]
pub enum Value {
    Scalar(i64),
    Vector(Rc<Lanes>),
}

/// One call of a function.
struct Frame<'p> {
    function: &'p Function,
    block: &'p Block,
    next: usize,
    registers: IdVec<Reg, Value>,
    slots: IdVec<SlotId, i64>,
    /// Where the slots start.
    stack: usize,
    /// The caller's registers that take the results.
    results: &'p [Reg],
}

pub struct Machine<'p> {
    pub program: &'p Program,
    pub(super) memory: Memory,
    pub(super) world: World,
    frame: Frame<'p>,
    callers: Vec<Frame<'p>>,
    registers_in_use: usize,
    pub steps: u64,
    /// The span of the current operation.
    pub span: Span,
}

impl<'p> Frame<'p> {
    fn new(function: &'p Function, results: &'p [Reg], stack: usize) -> Self {
        Self {
            function,
            block: &function.blocks[Function::ENTRY],
            next: 0,
            registers: function.registers.map(|_| Value::Scalar(POISON)),
            slots: IdVec::default(),
            stack,
            results,
        }
    }
}

impl<'p> Machine<'p> {
    pub fn new(program: &'p Program, input: &str) -> Self {
        let main = &program.functions[program.entry];
        Self {
            program,
            memory: Memory::new(program),
            world: World::new(program.target.family, input),
            frame: Frame::new(main, &[], 0),
            callers: Vec::new(),
            registers_in_use: 0,
            steps: 0,
            span: main.span,
        }
    }

    /// Returns the result of `main`.
    pub(super) fn run(&mut self, max_steps: u64) -> Fallible<Option<i64>> {
        for global in self.program.globals.values() {
            self.span = global.span;
            self.memory
                .add_global(&global.name, global.words, &global.storage)?;
        }
        while self.steps < max_steps {
            self.steps += 1;
            let block = self.frame.block;
            if let Some(inst) = block.instructions.get(self.frame.next) {
                self.span = inst.span;
                self.frame.next += 1;
                self.execute(&inst.op)?;
                continue;
            }
            self.span = block.terminator_span;
            let target = match block.terminator {
                Terminator::Jump(target) => target,
                Terminator::Branch {
                    condition,
                    ty,
                    left,
                    right,
                    then,
                    otherwise,
                    ..
                } => {
                    let holds = condition.holds(ty, self.read(left, ty), self.read(right, ty));
                    if holds { then } else { otherwise }
                }
                Terminator::Return(ref values) if self.callers.is_empty() => {
                    let mut typed = values.iter().zip(&self.frame.function.results);
                    return Ok(typed.next().map(|(&value, &ty)| self.read(value, ty)));
                }
                Terminator::Return(ref values) => {
                    self.leave(values);
                    continue;
                }
                Terminator::Unreachable => return fault("this should never be reached"),
            };
            self.frame.block = &self.frame.function.blocks[target];
            self.frame.next = 0;
        }
        Err(Stop::OutOfSteps)
    }

    fn execute(&mut self, op: &'p Op) -> Fallible<()> {
        match *op {
            Op::Copy { to, from } => self.set(to, self.value(from)),
            Op::Unary { op, to, from } => {
                let ty = self.type_of(from);
                self.set(to, Value::Scalar(op.apply(ty, self.read(from.into(), ty))));
            }
            Op::Binary {
                op,
                to,
                left,
                right,
            } => self.binary(op, to, left, right)?,
            Op::Checked {
                op,
                to,
                left,
                right,
                trap,
            } => {
                self.check_overflow(op, self.type_of(to), [left, right], trap)?;
                self.binary(op, to, left, right)?;
            }
            Op::Check(check) => self.check(check)?,
            Op::AddressOf { to, address } => self.set(to, Value::Scalar(self.locate(address))),
            Op::Load { to, address, .. } => {
                let word = *self.memory.word(self.locate(address))?;
                self.set(to, Value::Scalar(word));
            }
            Op::Store {
                ty, from, address, ..
            } => {
                *self.memory.word(self.locate(address))? = self.read(from, ty);
            }
            Op::Call {
                callee,
                ref arguments,
                ref results,
            } => {
                self.enter(&self.program.functions[callee], arguments, results)?;
            }
            Op::CallExternal { .. } => return fault("the interpreter cannot run assembly"),
            Op::Intrinsic {
                intrinsic,
                argument,
                result,
            } => {
                let argument = argument.map_or(0, |argument| self.index(argument));
                let answer = self.world.perform(intrinsic, argument, self.steps)?;
                if let Some(result) = result {
                    self.set(result, Value::Scalar(answer));
                }
            }
            Op::Vector { op, length } => self.vector(op, self.index(length))?,
            Op::Element { to, vector, lane } => self.element(to, vector, self.index(lane)),
        }
        Ok(())
    }

    fn binary(&mut self, op: BinaryOp, to: Reg, left: Operand, right: Operand) -> Fallible<()> {
        let ty = self.type_of(to);
        let right = match op {
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => self.index(right),
            _ => self.read(right, ty),
        };
        let Some(result) = op.apply(ty, self.read(left, ty), right) else {
            return match op {
                BinaryOp::Float(_) => float_fault(),
                _ => fault("division by zero"),
            };
        };
        self.set(to, Value::Scalar(result));
        Ok(())
    }

    fn check(&self, check: Check) -> Fallible<()> {
        let [left, right] = [check.left, check.right].map(|side| self.read(side, check.ty));
        if check.condition.holds(check.ty, left, right) {
            return Ok(());
        }
        let describe = |subject| format!("the {subject} is {}", check.ty.number(left));
        Err(Stop::Trap(
            check.trap,
            check.trap.cause.subject().map(describe),
        ))
    }

    fn check_overflow(
        &self,
        op: BinaryOp,
        ty: Ty,
        operands: [Operand; 2],
        trap: Trap,
    ) -> Fallible<()> {
        let [left, right] = operands.map(|operand| ty.number(self.read(operand, ty)));
        let exact = match op {
            BinaryOp::Add => left.checked_add(right),
            BinaryOp::Subtract => left.checked_sub(right),
            BinaryOp::Multiply => left.checked_mul(right),
            // Rust refuses a remainder if the quotient would overflow.
            _ => Some(left.checked_div(right).unwrap_or(0)),
        };
        match exact {
            Some(exact) if ty.number(ty.wrap(exact as i64)) == exact => Ok(()),
            _ => Err(Stop::Trap(trap, Some(format!("{left} {op} {right}")))),
        }
    }

    fn enter(
        &mut self,
        callee: &'p Function,
        arguments: &[Operand],
        results: &'p [Reg],
    ) -> Fallible<()> {
        self.registers_in_use += callee.registers.len() + 1;
        if self.registers_in_use > MOST_REGISTERS {
            return fault("stack overflow");
        }
        let mut frame = Frame::new(callee, results, self.memory.top());
        for slot in callee.slots.values() {
            frame
                .slots
                .push(self.memory.allocate(&slot.name, slot.words)?);
        }
        for (&parameter, &argument) in callee.parameters.iter().zip(arguments) {
            frame.registers[parameter] = self.value(argument);
        }
        self.callers.push(std::mem::replace(&mut self.frame, frame));
        Ok(())
    }

    fn leave(&mut self, values: &[Operand]) {
        let mut caller = self.callers.pop().expect("only `main` has no caller");
        for (&result, &value) in self.frame.results.iter().zip(values) {
            caller.registers[result] = self.value(value);
        }
        self.registers_in_use -= self.frame.registers.len() + 1;
        self.memory.release(self.frame.stack);
        self.frame = caller;
    }

    pub(super) fn locate(&self, address: Address) -> i64 {
        let start = match address.base {
            Base::Global(id) => self.memory.globals[id],
            Base::Slot(id) => self.frame.slots[id],
            Base::Absolute => 0,
        };
        let index = address.index.map_or(0, |index| self.index(index.into()));
        let sum = start + index + i64::from(address.offset);
        self.program.target.index_type().wrap(sum)
    }

    fn type_of(&self, reg: Reg) -> Ty {
        self.frame.function.registers[reg]
    }

    pub(super) fn set(&mut self, to: Reg, value: Value) {
        self.frame.registers[to] = value;
    }

    pub(super) fn value(&self, operand: Operand) -> Value {
        match operand {
            Operand::Reg(reg) => self.frame.registers[reg].clone(),
            Operand::Const(value) => Value::Scalar(value),
        }
    }

    /// Reads an operand as `ty`. A register may hold more bits than its type has, so each reader
    /// takes those that it wants.
    pub(super) fn read(&self, operand: Operand, ty: Ty) -> i64 {
        ty.wrap(match self.value(operand) {
            Value::Scalar(value) => value,
            Value::Vector(_) => unreachable!("a vector is never read as a scalar"),
        })
    }

    pub(super) fn index(&self, operand: Operand) -> i64 {
        self.read(operand, self.program.target.index_type())
    }
}

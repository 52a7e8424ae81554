//! The Cray-1's vector recursion.
//!
//! A V register has one element counter. If it is both operand and result, the counter stays at 0
//! until the first result arrives, and then steps with the results. So the first few operations all
//! read element 0, and each later one reads the result that has just arrived.

use super::{Effect, vector};
use crate::isa::{Class, Op};
use crate::{Cpu, Instruction, Model};

/// For each class of instruction, the elements by which its results lag its operands.
#[derive(Debug)]
pub(crate) struct Recursion([usize; Class::ALL.len()]);

impl Recursion {
    pub fn new(model: &Model) -> Self {
        Self(Class::ALL.map(|class| model.latency(class) as usize))
    }

    /// Executes an instruction that [is recursive](Instruction::is_recursive). Each pass takes one
    /// more group of results for operands.
    #[cold]
    pub(super) fn execute(&self, cpu: &mut Cpu, op: Op, x: Instruction) -> Effect {
        let class = x.definition().expect("it is a vector operation").class;
        let (lag, length, flops) = (self.0[class as usize], cpu.vl, cpu.flops);
        let mut operands = vec![cpu.v[x.i()][0]; lag.min(length)];
        loop {
            (cpu.vl, cpu.flops) = (operands.len(), flops);
            cpu.v[x.i()][..operands.len()].copy_from_slice(&operands);
            let effect = vector::execute(cpu, op, x);
            if operands.len() == length {
                return effect;
            }
            let latest = &cpu.v[x.i()][operands.len() - lag..operands.len()];
            operands.extend(latest.iter().take(length - operands.len()));
        }
    }
}

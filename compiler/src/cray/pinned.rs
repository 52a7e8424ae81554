//! Global register allocation. The busiest private variables, and the busiest constants that would
//! otherwise be loaded, are pinned in B and T registers for the whole run, from the top of each
//! file.

use std::collections::BTreeMap;

use super::mir::{File, Reg, RegSet};
use crate::analysis::{CallGraph, block_weights, escaping_globals};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Address, Base, Block, GlobalId, Input, Op, Operand, Program, Storage, Ty};
use crate::line_table::IntermediateRegister;
use crate::linker::Layout;
use crate::target::Description;

const FILE_SIZE: u32 = 64;
const MOST_CONSTANTS: usize = 16;
const MOST_B_VARIABLES: usize = 28;
const MOST_T_VARIABLES: usize = 20;
/// A profile finds the few variables that matter, and its longer traces need more spill slots.
const MOST_B_IF_PROFILED: usize = 20;

/// The clocks that a register typically saves on a load. On a store it saves one.
const LOAD_SAVED: f64 = 6.0;

/// The extra weight of code under a recursion, where a program usually spends its time.
const RECURSION_BONUS: f64 = 1e4;

/// A word of a global.
pub type Variable = (GlobalId, i32);

/// Whether one instruction can put `value` in an S register: it fits the field, or is a mask.
pub fn is_immediate(value: i64, target: Description) -> bool {
    let width = target.immediate_bits;
    let is_simple = |bits: u64| bits < 1 << width || bits & bits.wrapping_add(1) == 0;
    is_simple(value as u64) || is_simple(!value as u64)
}

pub struct Pinned {
    /// The pinned constants, which fill the registers below `constants_end` in order.
    pub constants: Vec<i64>,
    constants_end: u32,
    /// The registers that are pinned, or are the assembly's.
    taken: RegSet,
    pub variables: BTreeMap<Variable, Reg>,
    /// In a program that calls assembly, the B register from which A7 is restored after each call.
    pub private_block: Option<Reg>,
}

impl Pinned {
    pub fn choose(program: &Program, calls: &CallGraph, layout: &Layout) -> Result<Self> {
        let mut constants = BTreeMap::new();
        let mut variables = BTreeMap::new();
        let mut files = BTreeMap::new();
        let mut needs_memory =
            escaping_globals(program).map(|&escapes| escapes || program.debug.is_some());
        let mut is_below_recursion = program.functions.map(|_| false);
        for id in calls.bottom_up().rev() {
            is_below_recursion[id] = calls.is_recursive(id)
                || calls.callers[id]
                    .iter()
                    .any(|&caller| is_below_recursion[caller]);
        }
        for (id, &calls) in calls.weights(program).iter() {
            let function = &program.functions[id];
            let calls = if is_below_recursion[id] && function.calls.is_none() {
                calls * RECURSION_BONUS
            } else {
                calls
            };
            for (block, &weight) in block_weights(function).iter() {
                let block = &function.blocks[block];
                for constant in wide_constants(block.clone(), program.target) {
                    *constants.entry(constant).or_default() += calls * weight;
                }
                for op in block.instructions.iter().map(|inst| &inst.op) {
                    let Some(Address {
                        base: Base::Global(global),
                        index,
                        offset,
                    }) = op.address()
                    else {
                        continue;
                    };
                    let ty = match (op, index) {
                        (Op::Load { to, .. }, None) => function.registers[*to],
                        (Op::Store { ty, .. }, None) => *ty,
                        _ => Ty::Vector,
                    };
                    needs_memory[global] |=
                        ty == Ty::Vector || program.globals[global].storage != Storage::Private;
                    let saved = if matches!(op, Op::Load { .. }) {
                        LOAD_SAVED
                    } else {
                        1.0
                    };
                    *variables.entry((global, offset)).or_default() += calls * weight * saved;
                    // An `i32` field is also moved as 64 bits when its struct is copied.
                    let file = files.entry((global, offset)).or_insert(File::T);
                    *file = File::holding(ty).backing().min(*file);
                }
            }
        }
        let mut pinned = Self {
            constants: Vec::new(),
            constants_end: 0,
            taken: layout.reserved.iter().map(|&(it, _)| it.into()).collect(),
            variables: BTreeMap::new(),
            private_block: None,
        };
        if !layout.addresses.is_empty() {
            let kept = pinned.spare(File::B).next().ok_or_else(|| {
                let mut taken = layout.reserved.iter();
                let highest = taken.find(|(it, _)| *it == IntermediateRegister::B(FILE_SIZE - 1));
                let (_, span) = *highest.expect("only assembly has taken any");
                Diagnostic::new(
                    span,
                    "the assembly leaves no B register to the compiled code",
                )
            })?;
            pinned.private_block = Some(kept);
            pinned.taken.extend([kept]);
        }
        // One block transfer loads the constants, so their registers are in a row.
        let end = pinned
            .spare(File::T)
            .next()
            .map_or(0, |top| top.number() + 1);
        let row = pinned.spare(File::T).zip((0..end).rev());
        let row = Vec::from_iter(row.take_while(|(reg, number)| reg.number() == *number));
        pinned.constants = busiest(constants)
            .take(MOST_CONSTANTS.min(row.len()))
            .collect();
        pinned.constants_end = end;
        (pinned.taken).extend(row[..pinned.constants.len()].iter().map(|&(reg, _)| reg));
        let most_b_variables = match program.is_profiled() {
            true => MOST_B_IF_PROFILED,
            false => MOST_B_VARIABLES,
        };
        for (file, most) in [(File::B, most_b_variables), (File::T, MOST_T_VARIABLES)] {
            let fits = |variable: &Variable| files[variable] == file && !needs_memory[variable.0];
            let chosen = busiest(variables.clone()).filter(fits).take(most);
            let chosen = Vec::from_iter(chosen.zip(pinned.spare(file)));
            pinned.taken.extend(chosen.iter().map(|&(_, reg)| reg));
            pinned.variables.extend(chosen);
        }
        Ok(pinned)
    }

    /// The B or T registers that are left for routines, from the lowest.
    pub fn unpinned(&self, file: File) -> impl DoubleEndedIterator<Item = Reg> {
        let all = (0..FILE_SIZE).map(move |number| Reg::new(file, number));
        all.filter(|&reg| !self.taken.contains(reg))
    }

    /// Those of them that may be pinned, from the highest.
    fn spare(&self, file: File) -> impl Iterator<Item = Reg> {
        (self.unpinned(file).rev()).filter(|reg| ![Reg::LINK, Reg::STACK].contains(reg))
    }

    pub fn constant(&self, value: i64) -> Option<Reg> {
        let place = self
            .constants
            .iter()
            .position(|&constant| constant == value)?;
        Some(Reg::new(
            File::T,
            self.constants_end - (self.constants.len() - place) as u32,
        ))
    }

    pub fn variable(&self, address: Address) -> Option<Reg> {
        match address.base {
            Base::Global(global) => self.variables.get(&(global, address.offset)).copied(),
            Base::Absolute | Base::Slot(_) => None,
        }
    }
}

fn wide_constants(mut block: Block, target: Description) -> Vec<i64> {
    let inputs = block
        .instructions
        .iter_mut()
        .flat_map(|inst| inst.op.inputs_mut());
    let wide = |input| match input {
        Input::Operand(&mut Operand::Const(value)) if !is_immediate(value, target) => Some(value),
        _ => None,
    };
    inputs
        .chain(block.terminator.inputs_mut())
        .filter_map(wide)
        .collect()
}

fn busiest<T>(uses: BTreeMap<T, f64>) -> impl Iterator<Item = T> {
    let mut uses: Vec<_> = uses.into_iter().collect();
    uses.sort_by(|one, other| other.1.total_cmp(&one.1));
    uses.into_iter().map(|(used, _)| used)
}

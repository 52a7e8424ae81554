//! If-conversion: both arms of a short `if` are computed, and a merge keeps the right result.
//!
//! A branch costs seven to fifteen clocks and constrains the scheduler. A merge costs about six
//! instructions, which overlap with their neighbours.

use super::{Selector, WideForm};
use crate::analysis::{ControlFlow, Liveness};
use crate::cray::mir::{File, Opcode, Reg};
use crate::ir::{self, BinaryOp, BlockId, Condition, Function, IdVec, Op, Operand, Terminator, Ty};

const LONGEST_ARM: usize = 2;
const MOST_RESULTS: usize = 2;

/// The clocks to merge a result, which an A register does by way of S.
const MERGE_IN_A: f64 = 4.0;
const MERGE_IN_S: f64 = 1.5;
/// The clocks of a branch beyond those of making a mask, and of going out of line and back.
const BRANCH: f64 = 2.5;
const DETOUR: f64 = 16.0;

#[derive(Clone)]
pub struct Diamond {
    /// The blocks for `then` and `otherwise`, unless that edge leads straight to the join.
    arms: [Option<BlockId>; 2],
    pub join: BlockId,
    /// The registers that the arms define, and that are live at the join.
    results: Vec<ir::Reg>,
}

/// The diamond that each block's branch begins, if it is simple enough to convert.
pub fn find(function: &Function, flow: &ControlFlow) -> IdVec<BlockId, Option<Diamond>> {
    let liveness = Liveness::new(function, flow);
    let follow = |to: BlockId| {
        let block = &function.blocks[to];
        let is_arm = flow.predecessors[to].len() == 1
            && to != Function::ENTRY
            && block.instructions.len() <= LONGEST_ARM
            && block.instructions.iter().all(|inst| is_cheap(&inst.op));
        match block.terminator {
            Terminator::Jump(join) if is_arm => (Some(to), join),
            _ => (None, to),
        }
    };
    function.blocks.map(|block| {
        let Terminator::Branch {
            then,
            otherwise,
            probability,
            ..
        } = block.terminator
        else {
            return None;
        };
        let ((then, join), (otherwise, other_join)) = (follow(then), follow(otherwise));
        let code = then
            .iter()
            .chain(&otherwise)
            .flat_map(|&arm| &function.blocks[arm].instructions);
        let mut results: Vec<_> = code
            .flat_map(|inst| inst.op.definitions())
            .filter(|&reg| liveness.is_live_in(join, reg))
            .collect();
        results.sort_unstable();
        results.dedup();
        let pays =
            probability.is_none_or(|it| pays(function, [then, otherwise], &results, it.into()));
        (join == other_join && results.len() <= MOST_RESULTS && pays).then_some(Diamond {
            arms: [then, otherwise],
            join,
            results,
        })
    })
}

/// Whether merging is quicker than a branch that goes to the first arm with this probability.
fn pays(
    function: &Function,
    arms: [Option<BlockId>; 2],
    results: &[ir::Reg],
    probability: f64,
) -> bool {
    let [then, otherwise] = arms.map(|arm| arm.map_or(0, |arm| function.blocks[arm].size()) as f64);
    let wasted = then * (1.0 - probability) + otherwise * probability;
    let merge = |&reg: &ir::Reg| {
        if function.registers[reg].is_a() {
            MERGE_IN_A
        } else {
            MERGE_IN_S
        }
    };
    let merges: f64 = results.iter().map(merge).sum();
    wasted + merges <= BRANCH + DETOUR * probability.min(1.0 - probability)
}

fn is_cheap(op: &Op) -> bool {
    match op {
        Op::Binary { op, .. } => !matches!(
            op,
            BinaryOp::Multiply | BinaryOp::Divide | BinaryOp::Remainder | BinaryOp::Float(_)
        ),
        _ => matches!(op, Op::Copy { .. } | Op::Unary { .. }),
    }
}

/// An S register that says which arm is meant.
#[derive(Clone, Copy)]
enum Flag {
    /// The register holds 1 or 0.
    Bit(Reg),
    /// The flag is the sign, which fills as many top bits as an A register has.
    Signs(Reg),
    Sign(Reg),
}

impl Selector<'_, '_> {
    pub(super) fn if_convert(
        &mut self,
        diamond: &Diamond,
        condition: Condition,
        ty: Ty,
        left: Operand,
        right: Operand,
    ) {
        let (flag, is_for_then) = self.flag(condition, ty, left, right);
        let mut arms = diamond.arms;
        if !is_for_then {
            arms.reverse();
        }
        if let [result] = diamond.results[..]
            && let [Some(set @ (0 | 1)), Some(clear @ (0 | 1))] =
                arms.map(|arm| self.constant_from(arm, result))
            && set != clear
        {
            let bit = self.bit(flag, set == 0);
            return self.assign_from_s(result, bit, true);
        }
        let constants = arms.map(|arm| match diamond.results[..] {
            [result] => self.constant_from(arm, result),
            _ => None,
        });
        let [set, clear] = [0, 1].map(|side| match constants[side] {
            Some(value) => vec![self.low_bits(Operand::Const(value))],
            None => self.arm(arms[side], &diamond.results),
        });
        for ((&result, set), clear) in diamond.results.iter().zip(set).zip(clear) {
            let (mask, is_whole) = self.mask(flag, self.registers[result].file());
            let merged = match constants {
                [_, Some(0)] => self.s(Opcode::And, &[set.reg, mask]),
                [Some(0), _] => self.s(Opcode::AndNot, &[clear.reg, mask]),
                _ => self.s(Opcode::Merge, &[clear.reg, set.reg, mask]),
            };
            self.assign_from_s(result, merged, is_whole && set.is_exact && clear.is_exact);
        }
    }

    /// What an arm sets `result` to, if it does no more than that.
    fn constant_from(&self, arm: Option<BlockId>, result: ir::Reg) -> Option<i64> {
        match self.function.blocks[arm?].instructions[..] {
            [
                ir::Inst {
                    op:
                        Op::Copy {
                            to,
                            from: Operand::Const(value),
                        },
                    ..
                },
            ] if to == result => Some(value),
            _ => None,
        }
    }

    /// Runs an arm on copies of the registers that it writes, and gives its results.
    fn arm(&mut self, arm: Option<BlockId>, results: &[ir::Reg]) -> Vec<WideForm> {
        let code = arm.map_or(&[][..], |arm| &self.function.blocks[arm].instructions);
        let wide_forms = self.wide_forms.clone();
        let mut originals = Vec::new();
        for reg in code
            .iter()
            .flat_map(|inst| inst.op.definitions())
            .chain(results.iter().copied())
        {
            let original = self.registers[reg];
            self.registers[reg] = self.compute(original.file(), Opcode::Copy, &[original]);
            originals.push((reg, original));
        }
        self.latest = None;
        if let Some(arm) = arm {
            self.instructions(arm);
        }
        let values = results
            .iter()
            .map(|&reg| self.low_bits(reg.into()))
            .collect();
        for (reg, original) in originals.into_iter().rev() {
            self.registers[reg] = original;
        }
        self.wide_forms = wide_forms;
        values
    }

    /// A flag, and whether it is set when the condition holds or when it does not.
    fn flag(
        &mut self,
        condition: Condition,
        ty: Ty,
        left: Operand,
        right: Operand,
    ) -> (Flag, bool) {
        let differences = self.range(left, ty).minus(self.range(right, ty));
        let is_narrow = differences.low.abs().max(differences.high.abs())
            < 1 << (64 - self.index_type().bits());
        let signed = if is_narrow { Flag::Signs } else { Flag::Sign };
        let (smaller, greater) = match condition {
            Condition::Less | Condition::GreaterOrEqual => (left, right),
            Condition::Greater | Condition::LessOrEqual => (right, left),
            Condition::Equal | Condition::NotEqual => {
                let is_for_then = condition == Condition::NotEqual;
                let range = self.range(left, ty).hull(self.range(right, ty));
                if let (0, 1, Operand::Const(value)) = (range.low, range.high, right) {
                    let bit = self.wide(left);
                    return (
                        Flag::Bit(self.s(Opcode::Copy, &[bit])),
                        is_for_then == (value == 0),
                    );
                }
                let unlike = self.unlike_bits(left, right);
                let mut negative = self.s(Opcode::Negate, &[unlike]);
                if range.low < 0 || !range.fits(Ty::I64) {
                    negative = self.s(Opcode::Or, &[negative, unlike]);
                }
                return (
                    if ty.is_a() {
                        Flag::Signs(negative)
                    } else {
                        Flag::Sign(negative)
                    },
                    is_for_then,
                );
            }
        };
        let sign = self.routine.new_register(File::S);
        let difference = self.less_in_s(ty, smaller, greater, sign);
        self.put(sign, difference);
        (
            signed(sign),
            matches!(condition, Condition::Less | Condition::Greater),
        )
    }

    fn bit(&mut self, flag: Flag, is_inverted: bool) -> Reg {
        let bit = match flag {
            Flag::Bit(bit) => bit,
            Flag::Signs(sign) | Flag::Sign(sign) => self.s(Opcode::ShiftRight(63), &[sign]),
        };
        if !is_inverted {
            return bit;
        }
        let one = self.s_constant(1);
        self.s(Opcode::Xor, &[bit, one])
    }

    /// A mask that has ones over at least the bits of `file` if the flag is set; and whether it
    /// covers all 64.
    fn mask(&mut self, flag: Flag, file: File) -> (Reg, bool) {
        match (flag, file) {
            (Flag::Bit(bit), _) => (self.s(Opcode::Negate, &[bit]), true),
            (Flag::Signs(signs), File::A) => {
                let count = 64 - self.index_type().bits();
                (self.s(Opcode::ShiftRight(count), &[signs]), false)
            }
            (Flag::Signs(sign) | Flag::Sign(sign), _) => (self.sign_mask(sign), true),
        }
    }
}

//! What instructions cost, according to the simulator's own model.

use sim_cray::{Instruction, Mode, Model, Unit};

use crate::cray::mir::{Expression, File, Inst, Opcode};
use crate::ir::FloatOp;

/// What one instruction costs, in clock periods.
#[derive(Clone, Copy)]
pub struct Cost {
    pub parcels: u32,
    /// The clocks until the next instruction can issue.
    pub issue: u32,
    /// The clocks until a scalar result, or the first element of a vector result, can be used.
    pub latency: u32,
    pub unit: Unit,
}

/// The simulator's parameters of the same names.
#[derive(Clone, Copy)]
pub struct Holds {
    pub branch_hold: u32,
    pub index_hold: u32,
    pub after_scalar: u32,
    pub operand_release: u32,
    pub unit_release: u32,
    pub mask_release: u32,
    pub load_port: u32,
    pub store_port: u32,
    pub indexed_port: u32,
    pub ports: u32,
    pub chain_slot: bool,
    pub chained_stores: bool,
    pub result_paths: bool,
}

pub struct Timing<'m> {
    pub model: &'m Model,
    mode: Mode,
    pub holds: Holds,
}

impl<'m> Timing<'m> {
    pub fn new(model: &'m Model) -> Self {
        let parameter = |name| {
            let found = model
                .parameters()
                .iter()
                .find(|parameter| parameter.name == name);
            found.expect("the simulator has this parameter").value as u32
        };
        let holds = Holds {
            branch_hold: parameter("branch_hold"),
            index_hold: parameter("index_hold"),
            after_scalar: parameter("after_scalar"),
            operand_release: parameter("operand_release"),
            unit_release: parameter("unit_release"),
            mask_release: parameter("mask_release"),
            load_port: parameter("load_port"),
            store_port: parameter("store_port"),
            indexed_port: parameter("indexed_port"),
            ports: parameter("ports"),
            chain_slot: parameter("chain_slot") != 0,
            chained_stores: parameter("chained_stores") != 0,
            result_paths: parameter("result_paths") != 0,
        };
        let mode = model.instruction_set().mode();
        Self { model, mode, holds }
    }

    /// The length of the longest instruction, which is one that holds a constant.
    pub fn most_parcels(&self) -> usize {
        self.mode.parcel_count(0o020000)
    }

    pub fn cost(&self, inst: &Inst) -> Cost {
        let cost = self
            .model
            .cost(Instruction::decode(self.mode, &[first_parcel(inst)]));
        let cost = cost.unwrap_or_else(|| panic!("{inst:?} is not an instruction"));
        Cost {
            parcels: cost.parcels as u32,
            issue: cost.parcels.min(2) as u32,
            latency: cost.latency.get() as u32,
            unit: cost.unit,
        }
    }
}

/// The machine's opcode for `inst`. The register fields are left zero, since no cost depends on
/// them.
fn first_parcel(inst: &Inst) -> u16 {
    use File::{A, B, S, T, V, Vl, Vm};
    use Opcode::*;
    let result = inst.results.first().map(|reg| reg.file());
    let operand = |place: usize| inst.operands.get(place).map(|reg| reg.file());
    match (inst.opcode, result, operand(0)) {
        (Pass | Probe(_), ..) => 0o001000,
        (Copy | Keep, Some(Vl), _) => 0o002000,
        (CompleteReferences, ..) => 0o002700,
        (Copy | Keep, Some(Vm), _) => 0o003000,
        (Acquire(_), ..) => 0o003400,
        (Release(_), ..) => 0o003600,
        (Exit, ..) => 0o004000,
        (Return, ..) => 0o005000,
        (Jump(_), ..) => 0o006000,
        (Call(_), ..) => 0o007000,
        (Branch { .. }, _, Some(A)) => 0o010000,
        (Branch { .. }, ..) => 0o014000,
        (
            Constant(Expression {
                anchor: None,
                offset: 0..64,
            }),
            Some(A),
            _,
        ) => 0o022000,
        (
            Constant(Expression {
                anchor: None,
                offset: -1,
            }),
            Some(A),
            _,
        ) => 0o031000,
        (Constant(_), Some(A), _) => 0o020000,
        (Copy | Keep, Some(A), Some(S)) => 0o023000,
        (Copy | Keep, Some(A), Some(B)) => 0o024000,
        (Copy | Keep, Some(B), _) => 0o025000,
        (Population, Some(A), _) => 0o026000,
        (LeadingZeros, ..) => 0o027000,
        (Copy | Keep | Add | Increment, Some(A), _) => 0o030000,
        (Subtract | Decrement | Negate, Some(A), _) => 0o031000,
        (Multiply, ..) => 0o032000,
        (BlockLoad(_), ..) => 0o034000,
        (BlockStore(_), ..) => 0o035000,
        (Constant(value), ..) if is_mask(value.offset) => 0o042000,
        (Constant(_), ..) => 0o040000,
        (And, Some(S), _) => 0o044000,
        (AndNot, ..) => 0o045000,
        (Xor, Some(S), _) => 0o046000,
        (Not, ..) => 0o047000,
        (Merge, ..) => 0o050000,
        (Or, Some(S), _) | (Copy | Keep, Some(S), Some(S)) => 0o051000,
        (ShiftLeft(_), ..) => 0o054000,
        (ShiftRight(_), ..) => 0o055000,
        (ShiftLeftBy, Some(S), _) => 0o056000,
        (ShiftRightBy, Some(S), _) => 0o057000,
        (Add, Some(S), _) => 0o060000,
        (Subtract | Negate, Some(S), _) => 0o061000,
        (Floating(op), ..) => floating_parcel(op, inst.is_vector()),
        (Normalise, ..) => 0o062000,
        (Copy | Keep, Some(S), Some(A)) => 0o071000,
        (SignExtend, ..) => 0o071010,
        (Float, ..) => 0o071020,
        (FixingBias, ..) => 0o071030,
        (ReadClock, ..) => 0o072000,
        (Copy | Keep, Some(S), Some(Vm)) => 0o073000,
        (Copy | Keep, Some(S), _) => 0o074000,
        (Copy | Keep, Some(T), _) => 0o075000,
        (Element, ..) => 0o076000,
        (Load(..), ..) => 0o100000,
        (Store(..), ..) => 0o110000,
        (And, ..) => 0o141000,
        (Copy | Keep | Or, ..) => 0o143000,
        (Xor | VectorClear, ..) => 0o145000,
        (VectorMerge, ..) => 0o147000,
        (ShiftLeftBy, ..) => 0o150000,
        (ShiftRightBy, ..) => 0o151000,
        (Add | Increment, ..) => 0o155000,
        (Subtract | Decrement | Negate, ..) => 0o157000,
        (Population, ..) => 0o174001,
        (VectorTest(_), ..) if inst.results.len() == 1 => 0o175000,
        (VectorTest(_), ..) => 0o175004,
        (VectorLoad(_), ..) if operand(1) != Some(V) => 0o176000,
        (VectorLoad(_), ..) => 0o176010,
        (VectorStore(_), ..) if operand(2) != Some(V) => 0o177000,
        (VectorStore(_), ..) => 0o177100,
    }
}

fn floating_parcel(op: FloatOp, is_vector: bool) -> u16 {
    let (scalar, vector) = match op {
        FloatOp::Add => (0o062000, 0o171000),
        FloatOp::Subtract => (0o063000, 0o173000),
        FloatOp::Multiply => (0o064000, 0o161000),
        FloatOp::RoundedMultiply => (0o066000, 0o165000),
        FloatOp::Iterate => (0o067000, 0o167000),
        FloatOp::Reciprocal => (0o070000, 0o174000),
    };
    if is_vector { vector } else { scalar }
}

/// Whether the ones of `value` all lie together at one end.
fn is_mask(value: i64) -> bool {
    value.trailing_ones().max(value.leading_ones()) == value.count_ones()
}

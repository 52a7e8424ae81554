//! What instructions cost, according to the simulator's own model.

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};

use sim_cray::{Model, Unit};

use crate::cray::emit::specimen;
use crate::cray::mir::{Expression, Inst, Opcode};

/// In clock periods.
#[derive(Clone, Copy)]
pub struct Cost {
    pub parcels: u32,
    /// Until a scalar result, or the first element of a vector result, can be used.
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
}

/// All that an instruction's encoding depends on: its opcode, its files and any constant.
type Shape = (Discriminant<Opcode>, u64, Option<Expression>);

pub struct Timing {
    model: Model,
    known: HashMap<Shape, Cost>,
    pub holds: Holds,
}

impl Timing {
    pub fn new() -> Self {
        let model = Model::default();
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
        };
        Self {
            model,
            known: HashMap::new(),
            holds,
        }
    }

    pub fn cost(&mut self, inst: &Inst) -> Cost {
        let files = inst
            .registers()
            .fold(0, |files, reg| files << 3 | (reg.file() as u64 + 1));
        let constant = match inst.opcode {
            Opcode::Constant(value) => Some(value),
            _ => None,
        };
        *self
            .known
            .entry((discriminant(&inst.opcode), files, constant))
            .or_insert_with(|| {
                let text = specimen(inst);
                let cost = text
                    .parse()
                    .ok()
                    .and_then(|instruction| self.model.cost(instruction));
                let cost = cost.unwrap_or_else(|| panic!("`{text}` is not an instruction"));
                Cost {
                    parcels: cost.parcels as u32,
                    latency: cost.latency.get() as u32,
                    unit: cost.unit,
                }
            })
    }
}

//! A model of the pipeline that predicts when each instruction could issue, if no banks conflicted.

use sim_cray::Unit;

use super::timing::{Cost, Holds};
use crate::cray::mir::{File, Inst, Opcode, Reg, RegMap};

/// Virtual vectors this far apart share an entry, which at worst costs the forecast some accuracy.
const TRACKED_VECTORS: usize = 32;

#[derive(Clone, Copy, Default)]
struct VectorRegister {
    /// When its first element can be used.
    chain: u32,
    /// When its last element has arrived.
    whole: u32,
    /// When it can feed another instruction.
    readable: u32,
    /// When it is neither a result nor an operand.
    free: u32,
}

/// The state of everything but the scalar registers. It is small enough to copy for a trial.
#[derive(Clone, Copy, Default)]
struct Pipeline {
    pub now: u32,
    vectors: [VectorRegister; TRACKED_VECTORS],
    /// When each functional unit is free of vector work.
    units: [u32; 6],
    load_ports: [u32; 2],
    store_port: u32,
    /// When the next gather or scatter can start, since only one runs at a time.
    indexing: u32,
    /// When a vector reference may follow the last scalar one.
    after_scalar: u32,
    mask_tested: u32,
    mask_in_use: u32,
}

fn unit_number(unit: Unit) -> usize {
    match unit {
        Unit::VectorLogical => 0,
        Unit::VectorShift => 1,
        Unit::VectorAdd => 2,
        Unit::FloatAdd => 3,
        Unit::FloatMultiply => 4,
        _ => 5,
    }
}

fn vector_numbers(regs: &[Reg]) -> impl Iterator<Item = usize> {
    regs.iter()
        .filter(|reg| reg.file() == File::V)
        .map(|reg| reg.number() as usize % TRACKED_VECTORS)
}

fn is_indexed(inst: &Inst) -> bool {
    vector_numbers(&inst.operands).count() > usize::from(inst.is_store())
}

impl Pipeline {
    /// When the units, the ports and the V registers would let `inst` issue.
    fn earliest(&self, inst: &Inst, cost: Cost) -> u32 {
        let free = if inst.is_vector() {
            let results = vector_numbers(&inst.results).map(|number| self.vectors[number].free);
            let operands =
                vector_numbers(&inst.operands).map(|number| self.vectors[number].readable);
            let unit = match inst.opcode {
                Opcode::VectorLoad(_) => self.load_ports[0].max(self.after_scalar),
                Opcode::VectorStore(_) => self.store_port.max(self.after_scalar),
                _ => self.units[unit_number(cost.unit)],
            };
            let indexing = if cost.unit == Unit::Memory && is_indexed(inst) {
                self.indexing
            } else {
                0
            };
            results.chain(operands).fold(unit.max(indexing), u32::max)
        } else {
            match inst.opcode {
                Opcode::Load(..) | Opcode::Store(..) => self.load_ports[1].max(self.store_port),
                Opcode::Element => {
                    self.vectors[inst.operands[0].number() as usize % TRACKED_VECTORS].free
                }
                Opcode::Copy if inst.operands[0] == Reg::VM => self.mask_tested,
                Opcode::Copy if inst.results[0] == Reg::VM => self.mask_in_use,
                _ => 0,
            }
        };
        free.max(self.now)
    }

    /// When `inst`, held by nothing else after `time`, has operands that it can take. With a chain
    /// slot it issues just as element 0 arrives, or else waits for the whole vector.
    fn with_operands(&self, inst: &Inst, mut time: u32, holds: Holds) -> u32 {
        if !inst.is_vector() || can_chain(inst, holds) && !holds.chain_slot {
            return time;
        }
        loop {
            let began = time;
            for operand in vector_numbers(&inst.operands).map(|number| self.vectors[number]) {
                time = match can_chain(inst, holds) && time <= operand.chain {
                    true => operand.chain,
                    false => time.max(operand.whole),
                };
            }
            if time == began {
                return time;
            }
        }
    }

    /// When an instruction that issued at `time` would have its first elements.
    fn start(&self, inst: &Inst, time: u32) -> u32 {
        vector_numbers(&inst.operands)
            .fold(time, |start, number| start.max(self.vectors[number].chain))
    }

    fn issue(&mut self, inst: &Inst, cost: Cost, time: u32, holds: Holds) {
        self.now = time + cost.issue;
        if let Opcode::Load(..) | Opcode::Store(..) = inst.opcode {
            self.after_scalar = time + 1 + holds.after_scalar;
        }
        if !inst.is_vector() {
            return;
        }
        let start = self.start(inst, time);
        let end = start + inst.lanes;
        for number in vector_numbers(&inst.operands) {
            let operand = &mut self.vectors[number];
            operand.readable = end + holds.operand_release;
            operand.free = operand.free.max(operand.readable);
        }
        for number in vector_numbers(&inst.results) {
            let result = &mut self.vectors[number];
            (result.chain, result.free) = (start + cost.latency, end + cost.latency);
            result.whole = result.free;
        }
        if cost.unit != Unit::Memory {
            self.units[unit_number(cost.unit)] = end + holds.unit_release;
            if inst.registers().any(|reg| reg == Reg::VM) {
                self.mask_in_use = end + holds.unit_release;
            }
            if inst.results[0] == Reg::VM {
                self.mask_tested = end + holds.mask_release;
            }
            return;
        }
        let (port, release) = if inst.is_store() {
            (&mut self.store_port, holds.store_port)
        } else {
            (&mut self.load_ports[0], holds.load_port)
        };
        *port = end + release;
        if is_indexed(inst) {
            *port = end + holds.indexed_port;
            self.indexing = *port;
        }
        let busy = *port;
        match holds.ports {
            1 => (self.load_ports, self.store_port) = ([busy; 2], busy),
            2 if !inst.is_store() => self.load_ports = [busy; 2],
            _ => self.load_ports.sort_unstable(),
        }
    }
}

pub struct Scoreboard {
    pipeline: Pipeline,
    /// When each scalar register has its last result.
    ready: RegMap<u32>,
    /// For the A and the S registers, when the results that are under way will land.
    landings: [Vec<u32>; 2],
    holds: Holds,
}

impl Scoreboard {
    pub fn new(holds: Holds) -> Self {
        Self {
            pipeline: Pipeline::default(),
            ready: RegMap::default(),
            landings: Default::default(),
            holds,
        }
    }

    /// When `inst` would start to execute. A vector instruction may issue sooner, but then holds
    /// its unit until its operands come.
    pub fn start(&self, inst: &Inst, cost: Cost) -> u32 {
        let time = self.earliest(inst, cost);
        if inst.is_vector() {
            self.pipeline.start(inst, time)
        } else {
            time
        }
    }

    /// As [`Self::start`] for `second`, if `first` were issued before it.
    pub fn start_after(&self, first: (&Inst, Cost), second: (&Inst, Cost)) -> u32 {
        let mut trial = self.pipeline;
        trial.issue(
            first.0,
            first.1,
            self.earliest(first.0, first.1),
            self.holds,
        );
        let time = trial
            .earliest(second.0, second.1)
            .max(self.earliest(second.0, second.1));
        (trial.with_operands(second.0, time, self.holds)).max(self.start(second.0, second.1))
    }

    fn earliest(&self, inst: &Inst, cost: Cost) -> u32 {
        let mut time = self.pipeline.earliest(inst, cost);
        for &reg in &inst.operands {
            time = time.max(self.ready.get(reg) + extra_hold(inst, reg, self.holds));
        }
        for &reg in &inst.results {
            time = time.max(self.ready.get(reg));
        }
        if let Some(file) = self.result_path(inst) {
            while self.landings[file].contains(&(time + cost.latency)) {
                time += 1;
            }
        }
        self.pipeline.with_operands(inst, time, self.holds)
    }

    /// The file, A or S, whose one path `inst`'s result needs, if the model has such paths.
    fn result_path(&self, inst: &Inst) -> Option<usize> {
        let file = inst.results.first()?.file();
        (self.holds.result_paths && file <= File::S).then_some(file as usize)
    }

    /// When the next instruction could issue.
    pub fn now(&self) -> u32 {
        self.pipeline.now
    }

    /// Returns when `inst` issues.
    pub fn issue(&mut self, inst: &Inst, cost: Cost) -> u32 {
        let time = self.earliest(inst, cost);
        self.pipeline.issue(inst, cost, time, self.holds);
        if let Some(file) = self.result_path(inst) {
            self.landings[file].retain(|&landing| landing > time);
            self.landings[file].push(time + cost.latency);
        }
        if !inst.is_vector() {
            inst.results
                .iter()
                .for_each(|&reg| self.ready.set(reg, time + cost.latency));
        }
        if matches!(inst.opcode, Opcode::Call(_)) {
            self.settle();
        }
        time
    }

    /// Moves on to a time when everything under way has finished.
    pub fn settle(&mut self) {
        self.pipeline.now += 200;
    }
}

/// Whether `inst` can start on a vector that is still arriving.
pub fn can_chain(inst: &Inst, holds: Holds) -> bool {
    inst.is_vector() && (holds.chained_stores || !inst.is_store())
}

/// How long an operand must have been ready before `inst` can issue.
pub fn extra_hold(inst: &Inst, operand: Reg, holds: Holds) -> u32 {
    match inst.opcode {
        Opcode::Branch { .. } => holds.branch_hold,
        _ if inst.index() == Some(operand) => holds.index_hold,
        _ => 0,
    }
}

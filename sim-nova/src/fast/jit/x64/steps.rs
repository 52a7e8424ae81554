//! The instructions that may be compiled, each decoded once for all the blocks that it is in.

use crate::address::{Address, MEMORY_WORDS};
use crate::fast::cache::{Role, Roles};
use crate::fast::decode::{Decoded, PathPoint, Successor};
use crate::isa::Instruction;
use crate::memory::Cells;
use crate::time::Time;
use crate::timing::Timing;

/// With no instruction slower than this, a block's nanoseconds fit in an immediate operand.
const MAX_INSTRUCTION_TIME: Time = Time::from_millis(10);

/// An instruction, and what it does to the path.
pub(super) struct Step {
    pub instruction: Instruction,
    pub successor: Successor,
    pub is_nop: bool,
    next: Address,
    time: Time,
}

impl Step {
    /// Decodes an instruction only if the block cache already guards every word that it depends on.
    fn new(at: Address, cells: &Cells, roles: &Roles, timing: &Timing) -> Option<Self> {
        let constant = |address| (roles.of(address) == Role::Code).then(|| cells[address.into()]);
        let instruction = Instruction(constant(at)?);
        let decoded = Decoded::new(instruction, at, timing, constant)?;
        let longest = match decoded.successor {
            Successor::Skip { time, .. } => decoded.time + time,
            _ => decoded.time,
        };
        let is_volatile = |address| roles.of(address) == Role::Volatile;
        (longest <= MAX_INSTRUCTION_TIME && decoded.volatile.is_none_or(is_volatile)).then(|| {
            Self {
                instruction,
                successor: decoded.successor,
                is_nop: decoded.is_nop(),
                next: decoded.next,
                time: decoded.time,
            }
        })
    }

    pub fn end_from(&self, mut point: PathPoint) -> PathPoint {
        point.address = self.next;
        point.cost.add(self.time);
        point
    }
}

pub(super) struct Steps {
    steps: Vec<Step>,
    /// Each address's index in `steps`, or one past any end.
    indices: Vec<u16>,
}

impl Steps {
    pub fn new(cells: &Cells, roles: &Roles, timing: &Timing) -> Self {
        let (mut steps, mut indices) = (Vec::new(), vec![u16::MAX; MEMORY_WORDS]);
        for address in roles.addresses(Role::Code) {
            if let Some(step) = Step::new(address, cells, roles, timing) {
                indices[address.index()] = steps.len() as u16;
                steps.push(step);
            }
        }
        Self { steps, indices }
    }

    pub fn at(&self, address: Address) -> Option<&Step> {
        self.steps.get(usize::from(self.indices[address.index()]))
    }
}

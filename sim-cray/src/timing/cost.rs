//! What one instruction costs when nothing is in its way: a view for instruction schedulers.

use crate::isa::Class;
use crate::model::Key;
use crate::{Clocks, Instruction, Model};

/// The part of the CPU that does an instruction's work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Unit {
    /// The address and scalar units, which never hold issue.
    Scalar,
    /// Jumps and exits.
    Branch,
    /// The memory ports.
    Memory,
    /// The shared registers and semaphores.
    Shared,
    /// Vector logical operations, merges and tests.
    VectorLogical,
    /// Vector shifts.
    VectorShift,
    /// Vector integer addition.
    VectorAdd,
    /// Floating addition, scalar and vector.
    FloatAdd,
    /// Floating multiplication, scalar and vector.
    FloatMultiply,
    /// Reciprocals, and the vector population count, which shares their reservation.
    Reciprocal,
}

impl Unit {
    /// Every unit, with its name.
    pub const ALL: [(Self, &str); 10] = [
        (Self::Scalar, "scalar"),
        (Self::Branch, "branch"),
        (Self::Memory, "memory"),
        (Self::Shared, "shared"),
        (Self::VectorLogical, "vector logical"),
        (Self::VectorShift, "vector shift"),
        (Self::VectorAdd, "vector add"),
        (Self::FloatAdd, "floating add"),
        (Self::FloatMultiply, "floating multiply"),
        (Self::Reciprocal, "reciprocal"),
    ];
}

impl Instruction {
    /// The unit that executes it, unless it is undefined.
    pub fn unit(self) -> Option<Unit> {
        Some(unit(self.definition()?.class))
    }
}

/// The cost of an instruction, without holds, conflicts or fetches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cost {
    /// The instruction's length. It issues in as many clock periods, but in no more than two.
    pub parcels: usize,
    /// The time from issue until a scalar result or element 0 of a vector result can be used, or
    /// until the target of a taken branch issues. For a test's mask or a block transfer, add the
    /// length.
    pub latency: Clocks,
    /// The unit that executes the instruction.
    pub unit: Unit,
}

impl Model {
    /// What `instruction` costs on this model, unless it is undefined.
    ///
    /// ```
    /// let cost = sim_cray::Model::default().cost("S1 100,A2".parse()?).unwrap();
    /// assert_eq!((cost.parcels, cost.latency.get()), (2, 14));
    /// # Ok::<(), sim_cray::AssemblyError>(())
    /// ```
    pub fn cost(&self, instruction: Instruction) -> Option<Cost> {
        let class = instruction.definition()?.class;
        Some(Cost {
            parcels: instruction.parcels().len(),
            latency: Clocks::new(self.latency(class)),
            unit: unit(class),
        })
    }

    /// The [`Cost::latency`] of a class.
    pub(crate) fn latency(&self, class: Class) -> u64 {
        let chains = class.is_vector() && !class.is_transfer() && class != Class::VectorTest;
        let chain_delay = if chains { self.get(Key::ChainDelay) } else { 0 };
        self.get(latency_key(class)) + chain_delay
    }
}

pub(super) fn unit(class: Class) -> Unit {
    use Class::*;
    match class {
        Jump | JumpToB | BranchOnA | BranchOnS | Exit => Unit::Branch,
        VectorLoad | Gather | VectorStore | Scatter | BlockLoad | BlockStore | ScalarLoad
        | ScalarStore | CompleteReferences => Unit::Memory,
        Shared => Unit::Shared,
        VectorLogical | VectorMerge | VectorTest | VectorCompress => Unit::VectorLogical,
        VectorShift | VectorDoubleShift => Unit::VectorShift,
        VectorAdd => Unit::VectorAdd,
        FloatAdd | VectorFloatAdd => Unit::FloatAdd,
        FloatMultiply | VectorFloatMultiply => Unit::FloatMultiply,
        Reciprocal | VectorReciprocal | VectorPopulation => Unit::Reciprocal,
        _ => Unit::Scalar,
    }
}

/// The parameter that gives a class its latency or unit time.
pub(super) fn latency_key(class: Class) -> Key {
    use Class::*;
    match class {
        Transmit | CompleteReferences | ReadClock | Exit => Key::Transmit,
        SetVl => Key::SetVl,
        SetB | SetT => Key::SetSpare,
        SetVm => Key::SetVm,
        Population => Key::Population,
        LeadingZeros => Key::LeadingZeros,
        AddressAdd => Key::AddressAdd,
        AddressMultiply => Key::AddressMultiply,
        Channel => Key::Channel,
        Logical => Key::Logical,
        Shift => Key::Shift,
        DoubleShift => Key::DoubleShift,
        ScalarAdd => Key::ScalarAdd,
        FloatAdd | VectorFloatAdd => Key::FloatAdd,
        FloatMultiply | VectorFloatMultiply => Key::FloatMultiply,
        Reciprocal | VectorReciprocal => Key::Reciprocal,
        AToS => Key::AToS,
        ReadElement => Key::ReadElement,
        Jump | BranchOnA | BranchOnS => Key::BranchTaken,
        JumpToB => Key::JumpToB,
        VectorLogical | VectorMerge => Key::VectorLogical,
        VectorShift => Key::VectorShift,
        VectorDoubleShift => Key::VectorDoubleShift,
        VectorAdd => Key::VectorAdd,
        VectorPopulation => Key::VectorPopulation,
        VectorTest => Key::MaskRelease,
        VectorCompress => Key::VectorCompress,
        VectorLoad => Key::VectorLoad,
        Gather => Key::Gather,
        VectorStore => Key::StorePort,
        Scatter => Key::IndexedPort,
        BlockLoad => Key::BlockLoad,
        BlockStore => Key::BlockStore,
        ScalarLoad => Key::ScalarLoad,
        // A store is complete when its bank's cycle is.
        ScalarStore => Key::BankBusy,
        Shared => Key::SharedRead,
    }
}

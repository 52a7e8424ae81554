//! The Cray's vector operations. Lanes past an operation's length are unspecified in its result.

use super::{Address, FloatOp, Input, Operand, Reg, Region};

/// Where successive lanes lie, from the address of a vector load or store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stride {
    /// This many words apart, as the index type.
    Linear(Operand),
    /// At the offsets in this vector's lanes, each read as the index type: a gather or a scatter.
    Indexed(Reg),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LaneOp {
    Add,
    Subtract,
    And,
    Or,
    Xor,
    Float(FloatOp),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LaneTest {
    Zero,
    NonZero,
    Negative,
    NonNegative,
}

/// Scalars that go into lanes, and masks, are `I64` or `U64`. In a mask lane 0 is the top bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VectorOp {
    Load {
        to: Reg,
        address: Address,
        stride: Stride,
        region: Region,
    },
    Store {
        from: Reg,
        address: Address,
        stride: Stride,
        region: Region,
    },
    /// Every lane becomes `from`: a scalar, or the same lane of a vector. `Op::Copy` never has
    /// vector operands.
    Fill {
        to: Reg,
        from: Operand,
    },
    /// `left` is a vector or a scalar, as in the hardware.
    Binary {
        op: LaneOp,
        to: Reg,
        left: Operand,
        right: Reg,
    },
    ShiftLeft {
        to: Reg,
        from: Reg,
        count: Operand,
    },
    /// Shifts zeros in.
    ShiftRight {
        to: Reg,
        from: Reg,
        count: Operand,
    },
    CountOnes {
        to: Reg,
        from: Reg,
    },
    /// `chosen`, a vector or a scalar, where the mask has a one.
    Merge {
        to: Reg,
        mask: Operand,
        chosen: Operand,
        otherwise: Reg,
    },
    /// Sets `mask` to the lanes that pass, with zeros past the length, and compresses their
    /// numbers into `indices`.
    Test {
        test: LaneTest,
        from: Reg,
        mask: Reg,
        indices: Option<Reg>,
    },
}

impl VectorOp {
    pub(super) fn definitions_mut(&mut self) -> Vec<&mut Reg> {
        match self {
            Self::Load { to, .. }
            | Self::Fill { to, .. }
            | Self::Binary { to, .. }
            | Self::ShiftLeft { to, .. }
            | Self::ShiftRight { to, .. }
            | Self::CountOnes { to, .. }
            | Self::Merge { to, .. } => vec![to],
            Self::Test { mask, indices, .. } => std::iter::once(mask).chain(indices).collect(),
            Self::Store { .. } => Vec::new(),
        }
    }

    pub(super) fn inputs_mut(&mut self) -> Vec<Input<'_>> {
        use Input::{Address, Operand, Vector};
        match self {
            Self::Load {
                address, stride, ..
            } => vec![Address(address), stride.input_mut()],
            Self::Store {
                from,
                address,
                stride,
                ..
            } => {
                vec![Vector(from), Address(address), stride.input_mut()]
            }
            Self::Fill { from, .. } => vec![Operand(from)],
            Self::Binary { left, right, .. } => vec![Operand(left), Vector(right)],
            Self::ShiftLeft { from, count, .. } | Self::ShiftRight { from, count, .. } => {
                vec![Vector(from), Operand(count)]
            }
            Self::CountOnes { from, .. } | Self::Test { from, .. } => vec![Vector(from)],
            Self::Merge {
                mask,
                chosen,
                otherwise,
                ..
            } => {
                vec![Operand(mask), Operand(chosen), Vector(otherwise)]
            }
        }
    }
}

impl Stride {
    fn input_mut(&mut self) -> Input<'_> {
        match self {
            Self::Linear(step) => Input::Operand(step),
            Self::Indexed(offsets) => Input::Vector(offsets),
        }
    }
}

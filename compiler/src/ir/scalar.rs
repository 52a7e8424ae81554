//! Types, and the meaning of each scalar operation.
//!
//! A value is held as an `i64` in canonical form: sign-extended if its type is signed,
//! zero-extended for `U16`, and the same 64 bits for `U64`.

use super::FloatOp;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    I16,
    U16,
    /// A signed integer in a Cray's A register of this many bits. Guest code calls it `i32`.
    A(u8),
    I64,
    U64,
    /// A V register's lanes of 64 bits. Each operation says how many of them it handles.
    Vector,
}

impl Ty {
    pub fn bits(self) -> u32 {
        match self {
            Self::I16 | Self::U16 => 16,
            Self::A(bits) => bits.into(),
            Self::I64 | Self::U64 | Self::Vector => 64,
        }
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::I16 | Self::A(_) | Self::I64)
    }

    pub fn is_a(self) -> bool {
        matches!(self, Self::A(_))
    }

    /// The value of the top bit, without its sign.
    pub fn sign_bit(self) -> i64 {
        1 << (self.bits() - 1)
    }

    /// A one in each of the type's bits.
    pub fn mask(self) -> i64 {
        (u64::MAX >> (64 - self.bits())) as i64
    }

    /// The canonical value of this type that has the same low bits as `value`.
    pub fn wrap(self, value: i64) -> i64 {
        let unused = 64 - self.bits();
        if self.is_signed() {
            (value << unused) >> unused
        } else {
            ((value as u64) << unused >> unused) as i64
        }
    }

    /// The number that a canonical value stands for.
    pub fn number(self, value: i64) -> i128 {
        if self.is_signed() {
            value.into()
        } else {
            (value as u64).into()
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Negate,
    Not,
    /// Rust's `as`, from the operand's type to the destination's.
    Convert,
    /// The result has the index type. The operand is never a [`Ty::A`].
    CountOnes,
    /// As [`Self::CountOnes`]. Zero gives the width of the type.
    LeadingZeros,
}

impl UnaryOp {
    /// The result for an operand of type `from`, before it is wrapped to the destination's type.
    pub fn apply(self, from: Ty, value: i64) -> i64 {
        let bits = (value as u64) << (64 - from.bits());
        match self {
            Self::Negate => value.wrapping_neg(),
            Self::Not => !value,
            Self::Convert => value,
            Self::CountOnes => bits.count_ones().into(),
            Self::LeadingZeros => bits.leading_zeros().min(from.bits()).into(),
        }
    }
}

/// Both operands have the destination's type, but a shift count has the index type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    /// Rounds towards zero. A zero divisor is a trap.
    Divide,
    /// Has the sign of the dividend. A zero divisor is a trap.
    Remainder,
    And,
    Or,
    Xor,
    /// A count is below the width of the Rust type, so up to 31 for [`Ty::A`]. With any other the
    /// result is unspecified, but the program goes on.
    ShiftLeft,
    /// Arithmetic if the type is signed.
    ShiftRight,
    Float(FloatOp),
}

impl BinaryOp {
    /// The result before it is wrapped to `ty`, or `None` for a division by zero or a floating
    /// overflow.
    pub fn apply(self, ty: Ty, left: i64, right: i64) -> Option<i64> {
        let (wide_left, wide_right) = (ty.number(left), ty.number(right));
        Some(match self {
            Self::Add => left.wrapping_add(right),
            Self::Subtract => left.wrapping_sub(right),
            Self::Multiply => left.wrapping_mul(right),
            Self::Divide => wide_left.checked_div(wide_right)? as i64,
            Self::Remainder => wide_left.checked_rem(wide_right)? as i64,
            Self::And => left & right,
            Self::Or => left | right,
            Self::Xor => left ^ right,
            Self::ShiftLeft => left << (right & 63),
            Self::ShiftRight => (wide_left >> (right & 63)) as i64,
            Self::Float(op) => op.apply(left, right)?,
        })
    }

    pub fn is_commutative(self) -> bool {
        match self {
            Self::Add | Self::Multiply | Self::And | Self::Or | Self::Xor => true,
            Self::Float(op) => op.is_commutative(),
            _ => false,
        }
    }
}

/// An exact comparison, signed or not as the type of its operands is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Condition {
    pub fn holds(self, ty: Ty, left: i64, right: i64) -> bool {
        let order = ty.number(left).cmp(&ty.number(right));
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
        }
    }

    /// Given that this holds, whether `other` does of the same operands, if that follows.
    pub fn decides(self, other: Self) -> Option<bool> {
        let possible = [-1, 0, 1]
            .into_iter()
            .filter(|&order| self.holds(Ty::I64, order, 0));
        let mut outcomes = possible.map(|order| other.holds(Ty::I64, order, 0));
        outcomes
            .next()
            .filter(|&first| outcomes.all(|outcome| outcome == first))
    }

    /// The condition that holds exactly when this one does not.
    pub fn negated(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::GreaterOrEqual => Self::Less,
        }
    }

    /// The same condition with its operands exchanged.
    pub fn swapped(self) -> Self {
        match self {
            Self::Equal | Self::NotEqual => self,
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
        }
    }
}

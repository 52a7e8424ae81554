//! Arithmetic on intervals.

use crate::ir::{BinaryOp, Condition, Ty, UnaryOp};

/// The numbers from `low` to `high`, both included. It is never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub low: i128,
    pub high: i128,
}

impl Range {
    pub fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    pub fn exactly(number: i128) -> Self {
        Self::new(number, number)
    }

    /// Every value of a type.
    pub fn of(ty: Ty) -> Self {
        let count = 1 << ty.bits();
        let low = if ty.is_signed() { -count / 2 } else { 0 };
        Self::new(low, low + count - 1)
    }

    /// The only value, in canonical form.
    pub fn constant(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low as i64)
    }

    pub fn contains(self, other: Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub fn fits(self, ty: Ty) -> bool {
        Self::of(ty).contains(self)
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// The sums, before they wrap.
    pub fn plus(self, other: Self) -> Self {
        Self::new(self.low + other.low, self.high + other.high)
    }

    /// The differences, before they wrap.
    pub fn minus(self, other: Self) -> Self {
        Self::new(self.low - other.high, self.high - other.low)
    }

    /// What these numbers become in a register of type `ty`.
    pub fn wrapped(self, ty: Ty) -> Self {
        let all = Self::of(ty);
        if all.contains(self) {
            return self;
        }
        let wrap = |number: i128| ty.number(ty.wrap(number as i64));
        let moved = Self::new(wrap(self.low), wrap(self.high));
        let is_unbroken = self.high.checked_sub(self.low) == Some(moved.high - moved.low);
        if is_unbroken { moved } else { all }
    }

    /// The numbers of this range that satisfy `condition` against some number of `other`, if any
    /// do.
    pub fn restricted(self, condition: Condition, other: Self) -> Option<Self> {
        let Self { mut low, mut high } = self;
        match condition {
            Condition::Equal => (low, high) = (low.max(other.low), high.min(other.high)),
            Condition::NotEqual if other == Self::exactly(low) => low += 1,
            Condition::NotEqual if other == Self::exactly(high) => high -= 1,
            Condition::NotEqual => {}
            Condition::Less => high = high.min(other.high - 1),
            Condition::LessOrEqual => high = high.min(other.high),
            Condition::Greater => low = low.max(other.low + 1),
            Condition::GreaterOrEqual => low = low.max(other.low),
        }
        (low <= high).then_some(Self { low, high })
    }

    /// Whether `condition` holds against every number of `other`.
    pub fn always(self, condition: Condition, other: Self) -> bool {
        self.restricted(condition.negated(), other).is_none()
    }

    /// The smallest mask of low bits outside which each number has only copies of its sign.
    pub fn significant_bits(self) -> i128 {
        let magnitude = self.high.max(!self.low).max(0);
        (magnitude as u128 + 1).next_power_of_two() as i128 - 1
    }

    pub(super) fn unary(self, op: UnaryOp, from: Ty, to: Ty) -> Self {
        let count = |number: i128| op.apply(from, number as i64).into();
        let result = match (op, self.constant()) {
            (UnaryOp::Convert, _) => self,
            (UnaryOp::Negate, _) => Self::exactly(0).minus(self),
            (UnaryOp::Not, _) => Self::exactly(-1).minus(self),
            (_, Some(_)) => Self::exactly(count(self.low)),
            (UnaryOp::LeadingZeros, _) if self.low >= 0 => {
                Self::new(count(self.high), count(self.low))
            }
            _ => Self::new(0, from.bits().into()),
        };
        result.wrapped(to)
    }

    pub(super) fn binary(self, op: BinaryOp, other: Self, ty: Ty) -> Self {
        let result = match (self.constant(), other.constant()) {
            (Some(left), Some(right)) => op.apply(ty, left, right).map(|r| Self::exactly(r.into())),
            _ => self.unwrapped(op, other),
        };
        result.map_or(Self::of(ty), |range| range.wrapped(ty))
    }

    /// The results of checked arithmetic, unless it always traps.
    pub(super) fn checked(self, op: BinaryOp, other: Self, ty: Ty) -> Option<Self> {
        match op {
            BinaryOp::Divide | BinaryOp::Remainder => Some(self.binary(op, other, ty)),
            _ => (self.unwrapped(op, other).unwrap_or(Self::of(ty)))
                .restricted(Condition::Equal, Self::of(ty)),
        }
    }

    /// Whether checked arithmetic on these operands may trap.
    pub fn may_overflow(self, op: BinaryOp, other: Self, ty: Ty) -> bool {
        match op {
            // Only the most negative number, divided by -1, has too large a quotient.
            BinaryOp::Divide | BinaryOp::Remainder => {
                self.low == Self::of(ty).low && other.contains(Self::exactly(-1))
            }
            _ => !self.unwrapped(op, other).is_some_and(|all| all.fits(ty)),
        }
    }

    /// The results of an operation before they wrap, if anything is known of them.
    pub fn unwrapped(self, op: BinaryOp, other: Self) -> Option<Self> {
        let counts = || Self::new(0, 63).restricted(Condition::Equal, other);
        match op {
            BinaryOp::Add => Some(self.plus(other)),
            BinaryOp::Subtract => Some(self.minus(other)),
            BinaryOp::Multiply => self.corners(other, i128::checked_mul),
            BinaryOp::Divide if other.low >= 0 || other.high < 0 => {
                let divisors = other.restricted(Condition::NotEqual, Self::exactly(0))?;
                self.corners(divisors, i128::checked_div)
            }
            BinaryOp::Divide | BinaryOp::Float(_) => None,
            BinaryOp::Remainder => {
                let most = (other.high.max(-other.low) - 1).max(0);
                Some(Self::new(
                    self.low.clamp(-most, 0),
                    self.high.clamp(0, most),
                ))
            }
            BinaryOp::And if self.low >= 0 || other.low >= 0 => {
                let masks = [self, other].into_iter().filter(|range| range.low >= 0);
                masks
                    .map(|range| range.high)
                    .min()
                    .map(|high| Self::new(0, high))
            }
            BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => {
                let both = self.hull(other);
                let high = both.significant_bits();
                Some(Self::new(if both.low < 0 { !high } else { 0 }, high))
            }
            BinaryOp::ShiftLeft => self.corners(counts()?, |value, by| value.checked_mul(1 << by)),
            BinaryOp::ShiftRight => self.corners(counts()?, |value, by| Some(value >> by)),
        }
    }

    /// The results of an operation that is monotonic in each operand.
    fn corners(self, other: Self, op: impl Fn(i128, i128) -> Option<i128>) -> Option<Self> {
        let corner = |left, right| op(left, right).map(Self::exactly);
        let edge = |left| Some(corner(left, other.low)?.hull(corner(left, other.high)?));
        Some(edge(self.low)?.hull(edge(self.high)?))
    }
}

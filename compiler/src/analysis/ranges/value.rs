//! The lattice of abstract values, with its join and its widening.

use super::Range;
use crate::ir::{GlobalId, Ty};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Number(Range),
    /// This many words into a global.
    Address(GlobalId, i32),
}

impl Value {
    pub fn any(ty: Ty) -> Self {
        Self::Number(Range::of(ty))
    }

    pub fn range(self, ty: Ty) -> Range {
        match self {
            Self::Number(range) => range.wrapped(ty),
            Self::Address(..) => Range::of(ty),
        }
    }

    /// The same bits, read as `ty`.
    pub(super) fn read_as(self, ty: Ty) -> Self {
        match self {
            Self::Number(range) => Self::Number(range.wrapped(ty)),
            Self::Address(..) => self,
        }
    }
}

/// The join of all the values that have reached one variable.
#[derive(Clone, Copy, Default)]
pub struct Cell {
    pub value: Option<Value>,
    growths: u8,
}

/// How a cell is kept from growing one number at a time round a cycle.
#[derive(Clone, Copy)]
pub enum Widening<'l> {
    /// No cycle is closed here.
    Never,
    /// After this many growths, bounds leap to round numbers.
    After(u8),
    /// A loop or a recursion is closed here, and bounds leap to these thresholds, which the
    /// register is compared with.
    Towards(&'l [Range]),
}

impl Cell {
    /// Joins `value` into the cell, and returns whether the cell grew.
    pub fn join(&mut self, value: Value, ty: Ty, widening: Widening<'_>) -> bool {
        if self.value == Some(value) {
            return false;
        }
        let value = value.read_as(ty);
        let Some(known) = self.value else {
            self.value = Some(value);
            return true;
        };
        let old = known.range(ty);
        let new = old.hull(value.range(ty));
        if known == value || known == Value::Number(new) {
            return false;
        }
        let (delay, limits) = match widening {
            Widening::Never => {
                self.value = Some(Value::Number(new));
                return true;
            }
            Widening::After(delay) => (delay, &[][..]),
            Widening::Towards(limits) if self.growths < 12 => (1, limits),
            Widening::Towards(_) => (1, &[][..]),
        };
        self.growths = self.growths.saturating_add(1);
        let is_slow = self.growths > delay;
        self.value = Some(Value::Number(if is_slow {
            widen(old, new, ty, limits)
        } else {
            new
        }));
        true
    }
}

/// Moves each bound that has grown on to the next threshold.
fn widen(old: Range, new: Range, ty: Ty, limits: &[Range]) -> Range {
    let all = Range::of(ty);
    let round = [
        all.low,
        all.low + 1,
        all.low / 2,
        0,
        255,
        all.high / 2,
        all.high - 1,
        all.high,
    ];
    let near = |limit: &Range| [limit.low, limit.low + 1, limit.high - 1, limit.high];
    let stops = round.into_iter().chain(limits.iter().flat_map(near));
    let below = stops
        .clone()
        .filter(|&stop| (all.low..=new.low).contains(&stop))
        .max();
    let above = stops
        .filter(|&stop| (new.high..=all.high).contains(&stop))
        .min();
    Range::new(
        below.filter(|_| new.low < old.low).unwrap_or(new.low),
        above.filter(|_| new.high > old.high).unwrap_or(new.high),
    )
}

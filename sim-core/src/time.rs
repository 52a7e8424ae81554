//! Simulated time, and the clock periods that some hardware counts it in.

use std::fmt;
use std::ops::Sub;
use std::time::Duration;

use derive_more::{Add, AddAssign};

/// Simulated time in picoseconds, which is exact for every machine.
pub type Time = Ticks<1>;

/// A span of simulated time, or a moment counted from power-on, in ticks of `PICOS` picoseconds.
///
/// Each simulator chooses the tick, a divisor of the nanosecond, that its hot loops add up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Add, AddAssign)]
pub struct Ticks<const PICOS: u64>(u64);

impl<const PICOS: u64> Ticks<PICOS> {
    /// Power-on.
    pub const ZERO: Self = Self(0);
    /// The end of simulated time: 53 days of picoseconds, or 146 years of nanoseconds. The
    /// constructors saturate here, which leaves room to add without checking.
    pub const MAX: Self = Self(1 << 62);
    /// Later than any limit: the due time of something that is not going to happen.
    pub const NEVER: Self = Self(1 << 63);

    const PER_NANO: u64 = 1000 / PICOS;

    const fn saturating(ticks: u64) -> Self {
        if ticks < Self::MAX.0 {
            Self(ticks)
        } else {
            Self::MAX
        }
    }

    /// So many picoseconds, rounded down to a tick.
    pub const fn from_picos(picos: u64) -> Self {
        Self::saturating(picos / PICOS)
    }

    /// So many nanoseconds.
    pub const fn from_nanos(nanos: u64) -> Self {
        Self::saturating(nanos.saturating_mul(Self::PER_NANO))
    }

    /// So many microseconds.
    pub const fn from_micros(micros: u64) -> Self {
        Self::from_nanos(micros.saturating_mul(1_000))
    }

    /// So many milliseconds.
    pub const fn from_millis(millis: u64) -> Self {
        Self::from_nanos(millis.saturating_mul(1_000_000))
    }

    /// So many seconds.
    pub const fn from_secs(secs: u64) -> Self {
        Self::from_nanos(secs.saturating_mul(1_000_000_000))
    }

    /// The time in picoseconds, which saturates after 213 days.
    pub const fn as_picos(self) -> u64 {
        self.0.saturating_mul(PICOS)
    }

    /// Whole nanoseconds, rounded down.
    pub const fn as_nanos(self) -> u64 {
        self.0 / Self::PER_NANO
    }

    /// The time in seconds.
    pub fn as_secs_f64(self) -> f64 {
        self.0 as f64 / (1e9 * Self::PER_NANO as f64)
    }

    /// This span, `count` times over.
    pub const fn times(self, count: u64) -> Self {
        Self(self.0 * count)
    }

    /// How many whole `period`s fit in this time.
    pub const fn periods(self, period: Self) -> u64 {
        self.0 / period.0
    }
}

/// Subtraction stops at zero.
impl<const PICOS: u64> Sub for Ticks<PICOS> {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl<const PICOS: u64> From<Duration> for Ticks<PICOS> {
    fn from(duration: Duration) -> Self {
        Self::from_nanos(duration.as_nanos().try_into().unwrap_or(u64::MAX))
    }
}

/// Rounds down to a nanosecond.
impl<const PICOS: u64> From<Ticks<PICOS>> for Duration {
    fn from(time: Ticks<PICOS>) -> Self {
        Self::from_nanos(time.as_nanos())
    }
}

impl<const PICOS: u64> fmt::Display for Ticks<PICOS> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&Duration::from(*self), f)
    }
}

/// A number of clock periods (CP).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Clocks(u64);

impl Clocks {
    /// So many clock periods.
    #[inline]
    pub const fn new(count: u64) -> Self {
        Self(count)
    }

    /// The count.
    #[inline]
    pub const fn get(self) -> u64 {
        self.0
    }
}

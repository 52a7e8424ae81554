//! Simulated time.

/// A span of simulated time, or a moment counted from power-on, in whole nanoseconds.
pub type Time = sim_core::Ticks<1000>;

/// The same time in the unit that observers are given.
#[inline]
pub(crate) fn observed(time: Time) -> sim_core::Time {
    sim_core::Time::from_nanos(time.as_nanos())
}

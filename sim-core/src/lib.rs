//! What every simulated machine has, whichever family it belongs to.
//!
//! The simulators implement the interfaces of this crate, and the tools that run or inspect a
//! program are written against them. Nothing here knows an instruction set.

mod tier;

pub use tier::{Tier, TierCounters};

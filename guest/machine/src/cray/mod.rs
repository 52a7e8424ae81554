//! Built-ins for the Crays, whose scalars are `i32`, `i64`, `u64`, `f64` and `bool`.
//!
//! An `i32` lives in a 24-bit A register, so it must stay within -8,388,608 to 8,388,607, except
//! on the Y-MP. The 64-bit types live in S registers.
//!
//! The constants describe the model that a program is compiled for. Natively that is the X-MP/48.

mod common;
mod float;
mod vector;

pub use common::{Semaphore, Shared, SharedTable};
pub use vector::{Lane, LaneIndex, Lanes, Vector, WideLane};

/// The machine's own integer, which indexes a [`Table`].
pub type Int = i32;

/// The most lanes that a vector can have. One that is tested or merged can have only 64.
pub const VECTOR_LENGTH: usize = 64;
/// The most CPUs that a run can use.
pub const CPU_COUNT: i32 = 4;
/// The words of memory that a program can use, for its code and all its data.
pub const MEMORY_WORDS: i64 = 8 << 20;
/// Whether a gather or a scatter is one instruction. If not, it is a loop over the lanes.
pub const HAS_GATHER: bool = true;
/// Likewise for [`Vector::zero_indices`] and its kin.
pub const HAS_COMPRESS: bool = true;
/// Likewise for [`Vector::count_ones`].
pub const HAS_POPULATION: bool = true;

crate::table::define_tables!();
crate::console::define_console!(i64);

/// The real-time clock, in clock periods. Natively, host time in periods of 9.5 ns.
pub fn clock() -> i64 {
    (crate::host::uptime().as_nanos() * 2 / 19) as i64
}

/// The number of the CPU that asks, from 0. Every CPU starts in `main`; natively there is one.
pub fn cpu_number() -> i32 {
    0
}

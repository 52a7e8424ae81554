//! Built-ins for the Cray X-MP, whose scalars are `i32`, `i64`, `u64`, `f64` and `bool`.
//!
//! An `i32` lives in a 24-bit A register, so it must stay within -8,388,608 to 8,388,607. The
//! 64-bit types live in S registers.

mod common;
mod float;
mod vector;

pub use common::{Semaphore, Shared, SharedTable};
pub use vector::{Lane, LaneIndex, Lanes, Vector, WideLane};

/// The machine's own integer, which indexes a [`Table`].
pub type Int = i32;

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

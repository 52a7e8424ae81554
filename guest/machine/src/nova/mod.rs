//! Built-ins for the Nova, whose scalars are `i16`, `u16` and `bool`.

mod device;

pub use device::{Device, address_of};

/// The machine's own integer, which indexes a [`Table`].
pub type Int = i16;

crate::table::define_tables!();
crate::console::define_console!(i16);

/// How often [`ticks`] advances.
pub const TICKS_PER_SECOND: i16 = 100;

/// The interrupts that the real-time clock has made, modulo 65,536. Natively, host time.
///
/// A program that calls this runs with the clock on and every other interrupt masked.
pub fn ticks() -> u16 {
    (crate::host::uptime().as_millis() * TICKS_PER_SECOND as u128 / 1000) as u16
}

/// The console's data switches. Natively they are all down.
pub fn switches() -> u16 {
    0
}

//! Programmed input and output: one method, one instruction.

use super::Table;

/// A device on the I/O bus. It must be a constant, because instructions encode it.
///
/// Natively the bus is empty, and answers as an empty bus does: with zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Device(pub i16);

impl Device {
    /// `DIA`: reads buffer A.
    pub fn read_a(self) -> u16 {
        0
    }

    /// `DIB`: reads buffer B.
    pub fn read_b(self) -> u16 {
        0
    }

    /// `DIC`: reads buffer C.
    pub fn read_c(self) -> u16 {
        0
    }

    /// `DOA`: writes buffer A.
    pub fn write_a(self, _word: u16) {}

    /// `DOB`: writes buffer B.
    pub fn write_b(self, _word: u16) {}

    /// `DOC`: writes buffer C.
    pub fn write_c(self, _word: u16) {}

    /// `NIOS`: sets Busy and clears Done.
    pub fn start(self) {}

    /// `NIOC`: clears Busy and Done.
    pub fn clear(self) {}

    /// `NIOP`: the device's special pulse.
    pub fn pulse(self) {}

    /// `SKPBN`: the Busy flag.
    pub fn is_busy(self) -> bool {
        false
    }

    /// `SKPDN`: the Done flag.
    pub fn is_done(self) -> bool {
        false
    }

    /// `SKPDN` and `JMP .-1`: waits for the Done flag.
    ///
    /// # Panics
    /// Natively, since it would never return.
    pub fn wait_until_done(self) {
        panic!("device {:o} is not on the bus", self.0);
    }
}

/// Where a table starts, for a data-channel transfer. Natively 0, as there is no channel.
///
/// The compiler assumes that any [`Device`] method may read or change any table.
pub fn address_of<T, const N: usize>(_table: &Table<T, N>) -> u16 {
    0
}

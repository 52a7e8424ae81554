//! `ironmate_machine::nova`.

pub use crate::runtime::{
    Generated, Int, Table, char_waiting, get_char, print, print_number, put_char,
};

pub const TICKS_PER_SECOND: i16 = 100;

#[intrinsic(clock)]
pub fn ticks() -> u16 {}
#[intrinsic(switches)]
pub fn switches() -> u16 {}
#[intrinsic(identity)]
pub fn address_of<T, const N: usize>(table: &Table<T, N>) -> u16 {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Device(pub i16);

impl Device {
    #[intrinsic(device_read_a)]
    pub fn read_a(self) -> u16 {}
    #[intrinsic(device_read_b)]
    pub fn read_b(self) -> u16 {}
    #[intrinsic(device_read_c)]
    pub fn read_c(self) -> u16 {}
    #[intrinsic(device_write_a)]
    pub fn write_a(self, word: u16) {}
    #[intrinsic(device_write_b)]
    pub fn write_b(self, word: u16) {}
    #[intrinsic(device_write_c)]
    pub fn write_c(self, word: u16) {}
    #[intrinsic(device_start)]
    pub fn start(self) {}
    #[intrinsic(device_clear)]
    pub fn clear(self) {}
    #[intrinsic(device_pulse)]
    pub fn pulse(self) {}
    #[intrinsic(device_is_busy)]
    pub fn is_busy(self) -> bool {}
    #[intrinsic(device_is_done)]
    pub fn is_done(self) -> bool {}
    #[intrinsic(device_wait)]
    pub fn wait_until_done(self) {}
}

//! The limits that keep a wrong program from exhausting the host. To pass one is an I/O error.

const MEBIBYTE: usize = 1 << 20;

/// The bytes in a record.
pub const RECORD: usize = 64 * MEBIBYTE;
/// The same, in a statement that is within another, since each holds a record.
pub const INNER_RECORD: usize = MEBIBYTE;
/// The characters in a typed line, a list-directed value, a format or a specifier.
pub const TEXT: usize = 65_536;
/// The bytes in a file. A [`Store`](crate::Store) need read only one more.
pub const FILE: usize = 128 * MEBIBYTE;
/// The bytes in all the files that are in memory.
pub const ALL_FILES: usize = 512 * MEBIBYTE;
/// The closed files that are in memory for want of a store.
pub const FILES: usize = 4096;
/// The units that are connected to files.
pub const UNITS: usize = 256;
/// The brackets within one another in a format.
pub const FORMAT_DEPTH: usize = 32;
/// A width, count or scale factor in a format.
pub const FORMAT_NUMBER: usize = 1_000_000;
/// The statements within one another on one CPU.
pub const STATEMENT_DEPTH: usize = 16;
/// The clock periods that one request may cost.
pub const REQUEST_CLOCKS: usize = 1 << 28;

//! Keywords and option names. Each is a table of one length, so that they compare word by word.

use super::target::{Int, Table};
use letters::{A, B, C, D, E, H, K, O, P, S, U};

/// A word of up to eight characters, padded with zeros.
///
/// ```
/// use ironmate_machine::nova::Table;
/// use ironmate_protocol::nova::Name;
/// use ironmate_protocol::nova::letters::{A, G, M};
///
/// static GAMMA: Name = Table([G, A, M, M, A, 0, 0, 0]);
/// ```
pub type Name = Table<Int, 8>;

pub(super) const NAME_LENGTH: Int = 8;

/// The option that turns the opening book off (0) or on (1).
pub static BOOK: Name = Table([B, O, O, K, 0, 0, 0, 0]);
/// The option that seeds the choice among book moves.
pub static SEED: Name = Table([S, E, E, D, 0, 0, 0, 0]);
/// The option that says how many processors share the search.
pub static CPUS: Name = Table([C, P, U, S, 0, 0, 0, 0]);
/// The option that gives the transposition table two to this power of entries, or none for 0.
pub static HASH: Name = Table([H, A, S, H, 0, 0, 0, 0]);

/// The capital letters, for spelling a [`Name`].
#[allow(missing_docs)]
pub mod letters {
    use super::Int;

    pub const A: Int = b'A' as Int;
    pub const B: Int = b'B' as Int;
    pub const C: Int = b'C' as Int;
    pub const D: Int = b'D' as Int;
    pub const E: Int = b'E' as Int;
    pub const F: Int = b'F' as Int;
    pub const G: Int = b'G' as Int;
    pub const H: Int = b'H' as Int;
    pub const I: Int = b'I' as Int;
    pub const J: Int = b'J' as Int;
    pub const K: Int = b'K' as Int;
    pub const L: Int = b'L' as Int;
    pub const M: Int = b'M' as Int;
    pub const N: Int = b'N' as Int;
    pub const O: Int = b'O' as Int;
    pub const P: Int = b'P' as Int;
    pub const Q: Int = b'Q' as Int;
    pub const R: Int = b'R' as Int;
    pub const S: Int = b'S' as Int;
    pub const T: Int = b'T' as Int;
    pub const U: Int = b'U' as Int;
    pub const V: Int = b'V' as Int;
    pub const W: Int = b'W' as Int;
    pub const X: Int = b'X' as Int;
    pub const Y: Int = b'Y' as Int;
    pub const Z: Int = b'Z' as Int;
}

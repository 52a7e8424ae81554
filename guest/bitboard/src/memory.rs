//! How much of the machine's memory a transposition table may take.

use ironmate_machine::cray::{Int, MEMORY_WORDS};

/// Two to this power of entries, of two words each, fill half of the memory or a little less.
const BITS_THAT_FIT: Int = 61 - MEMORY_WORDS.leading_zeros() as Int;

/// The bits of the index of a table that would like to have `wanted`.
pub const fn table_bits(wanted: Int) -> Int {
    if wanted < BITS_THAT_FIT {
        wanted
    } else {
        BITS_THAT_FIT
    }
}

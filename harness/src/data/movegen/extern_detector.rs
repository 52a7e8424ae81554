//! Declares a detector that is written in CAL.

use ironmate_bitboard::movegen::*;

pub use self::attacks as attackers;

unsafe extern "C" {
    pub safe fn attacks(
        side: Int,
        bitboards: &Bitboards,
        mailbox: &Mailbox,
        occupied: u64,
        square: Int,
    ) -> u64;
}

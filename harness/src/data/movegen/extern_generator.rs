//! Declares a generator that is written in CAL.

use ironmate_bitboard::movegen::*;

unsafe extern "C" {
    pub safe fn moves(
        side: Int,
        bitboards: &Bitboards,
        mailbox: &Mailbox,
        occupied: u64,
        targets: u64,
        list: &mut MoveList,
        end: Int,
    ) -> Int;
}

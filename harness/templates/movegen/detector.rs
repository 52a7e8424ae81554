//! An attack detector for the Cray. `ironmate movegen --add FOLDER` checks it and times it.
//!
//! Square 0 is a1, 7 is h1 and 63 is h8. A set of squares is a `u64` whose top bit is a1, and
//! `bit(square)` is the set of one square.

use ironmate_bitboard::movegen::*;

/// The set of `side`'s pieces, of all six kinds, that attack `square`.
///
/// `bitboards[KNIGHT + side]` is the set of that side's knights, and so on. `mailbox[square]` is
/// zero if the square is empty. Only `occupied` blocks a slider: in an exchange, pieces that have
/// gone are still in `bitboards` and `mailbox`, and the result may have them or not.
pub fn attackers(
    side: Int,
    bitboards: &Bitboards,
    _mailbox: &Mailbox,
    occupied: u64,
    square: Int,
) -> u64 {
    // A piece attacks the square if the same kind of piece there would attack it.
    let here = bit(square);
    let one_file = beside(here);
    let two_files = east(east(here)) | west(west(here));
    let knight = one_file << 16 | one_file >> 16 | two_files << 8 | two_files >> 8;
    let king = one_file | (one_file | here) << 8 | (one_file | here) >> 8;
    let diagonal = ray(here, 7, !FILE_H, occupied)
        | ray(here, 9, !FILE_A, occupied)
        | ray(here, -7, !FILE_A, occupied)
        | ray(here, -9, !FILE_H, occupied);
    let straight = ray(here, 1, !FILE_A, occupied)
        | ray(here, -1, !FILE_H, occupied)
        | ray(here, 8, !0, occupied)
        | ray(here, -8, !0, occupied);

    pawn_attacks(here, opponent(side)) & bitboards[PAWN + side]
        | knight & bitboards[KNIGHT + side]
        | king & bitboards[KING + side]
        | diagonal & (bitboards[BISHOP + side] | bitboards[QUEEN + side])
        | straight & (bitboards[ROOK + side] | bitboards[QUEEN + side])
}

/// The first of the `occupied` squares that is met by adding `stride` again and again, if any. A
/// step that lands outside `landing` has wrapped round the board.
#[inline(always)]
fn ray(mut here: u64, stride: Int, landing: u64, occupied: u64) -> u64 {
    loop {
        here = if stride > 0 {
            here >> stride
        } else {
            here << -stride
        } & landing;
        if here & !occupied == 0 {
            return here;
        }
    }
}

#[test]
fn a_rook_attacks_only_along_an_open_line() {
    let (a1, a3, a5) = (0, 16, 32);
    let mut bitboards = Bitboards::default();
    bitboards[ROOK + WHITE] = bit(a1);
    bitboards[PAWN + BLACK] = bit(a3);
    let mut mailbox = Mailbox::default();
    (mailbox[a1], mailbox[a3]) = (1, 2);
    let of = |square| attackers(WHITE, &bitboards, &mailbox, bit(a1) | bit(a3), square);
    assert_eq!((of(a3), of(a5)), (bit(a1), 0));
}

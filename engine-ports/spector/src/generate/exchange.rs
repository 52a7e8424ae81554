//! Whether a capture loses material, by the pieces that the attack-to table has on its square.

use ironmate_bitboard::chess::{KING, PAWN, QUEEN, bit, opponent};

use crate::board::Board;
use crate::moves::Move;
use crate::tables::{BEYOND, VALUE, pair};

/// Whether the side to move loses material if each side then takes with its least piece, for as
/// long as that pays. Pins are ignored.
#[inline(never)]
pub fn loses_material(board: &Board, capture: Move) -> bool {
    let to = capture.to();
    let mut from = capture.from();
    // What the side that took last will be down if its piece is taken in turn.
    let mut risk = VALUE[board.squares[from]] - VALUE[board.victim(capture)];
    if risk <= 0 {
        return false;
    }
    let mut attackers = board.attacks.to[to];
    let mut side = board.side;
    loop {
        let behind = board.attacks.to[from] & board.state.sliders & BEYOND[pair(to, from)];
        attackers = attackers & !bit(from) | behind;
        side = opponent(side);
        if attackers & board.by_side[side] == 0 {
            return side == board.side;
        }
        let mut kind = PAWN;
        while kind != KING && attackers & board.pieces[kind + side] == 0 {
            kind = if kind == QUEEN { KING } else { kind + 2 };
        }
        from = board.scan.first(attackers & board.pieces[kind + side]);
        risk = VALUE[kind] - risk;
        if side == board.side && risk <= 0 {
            return false;
        }
        if risk < 0 {
            return true;
        }
    }
}

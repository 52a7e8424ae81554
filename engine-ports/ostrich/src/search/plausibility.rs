//! Plausibility: how promising a move looks before it is searched. The weights are our choice.
//!
//! Sound captures and queenings come first. Quiet moves get a glance far from the root, and near it
//! a study of what they hang, rescue and threaten.

use ironmate_machine::nova::Int;

use crate::generate::list::MoveList;
use crate::generate::threats::{checks_directly, en_prise, exchange, pinned, would_attack};
use crate::geometry::{Square, centrality, own_rank};
use crate::moves::Move;
use crate::pieces::{
    EMPTY, KING, MINOR_VALUE, PAWN, PAWN_VALUE, PieceSet, QUEEN, QUEEN_VALUE, value,
};
use crate::position::Position;

/// The least merit of a capture or queening that loses nothing. Every quiet move has less.
pub const SOUND: Int = 2000;
/// The merit of a quiet move that has refuted a sibling.
pub const KILLER: Int = 1500;
/// The merit of the move that the last iteration found best.
pub const EXPECTED: Int = 9000;
const UNDER_PROMOTION: Int = -900;
const CHECK: Int = 120;
const CASTLING: Int = 80;
const DEVELOPMENT: Int = 25;
const THREAT: Int = 60;

/// Rates the captures and promotions from `first` on.
pub fn rate_tactical(position: &Position, list: &mut MoveList, first: Int) {
    for index in first..list.top {
        let entry = &mut list.entries[index];
        entry.merit = tactical_merit(position, entry.candidate);
    }
}

/// What a capture or promotion wins at once.
pub fn gain(position: &Position, candidate: Move) -> Int {
    let victim = value(position.board[candidate.target()]);
    if candidate.promotes() {
        victim + QUEEN_VALUE - PAWN_VALUE
    } else if victim == 0 {
        PAWN_VALUE
    } else {
        victim
    }
}

/// The dearest victim first, and for each the cheapest captor.
fn tactical_merit(position: &Position, candidate: Move) -> Int {
    if candidate.promotes() && candidate.promotion() != QUEEN {
        return UNDER_PROMOTION;
    }
    let captor = position.board[candidate.origin()];
    let gain = gain(position, candidate);
    if value(captor) - gain > 0 {
        let outcome = exchange(position, candidate);
        if outcome < 0 {
            return outcome / 8;
        }
    }
    SOUND + gain - captor.abs()
}

/// Rates the quiet moves from `first` on by whether they head for the centre, out of a pawn's way.
#[inline(never)]
pub fn rate_quiet_cheaply(position: &Position, list: &mut MoveList, first: Int) {
    let pawns = position.theirs().pawns;
    for index in first..list.top {
        let entry = &mut list.entries[index];
        let from = entry.candidate.origin();
        let to = entry.candidate.target();
        entry.merit = if position.their_cover(to).among(pawns).any() {
            -PAWN_VALUE
        } else {
            centrality(to) - centrality(from)
        };
    }
}

/// Rates the quiet moves from `first` on with all that the maps and the lists can tell.
#[inline(never)]
pub fn rate_quiet_fully(position: &Position, list: &mut MoveList, first: Int) {
    let hanging = en_prise(position, position.side);
    let targets = pinned(position, position.side.opponent());
    for index in first..list.top {
        let candidate = list.at(index);
        list.entries[index].merit = quiet_merit(position, candidate, hanging, targets);
    }
}

fn quiet_merit(
    position: &Position,
    candidate: Move,
    hanging: PieceSet,
    enemy_pinned: PieceSet,
) -> Int {
    let from = candidate.origin();
    let to = candidate.target();
    let piece = position.board[from];
    let mut merit = 4 * (centrality(to) - centrality(from));
    if piece.abs() == KING {
        return if (to - from).abs() == 2 {
            CASTLING
        } else {
            merit / 2 - DEVELOPMENT / 2
        };
    }
    if checks_directly(position, candidate) {
        merit += CHECK;
    }
    let loss = exchange(position, candidate);
    if loss < 0 {
        return merit + loss / 4;
    }
    if hanging.has(position.slots[from]) {
        merit += value(piece) / 2;
    }
    if piece.abs() == PAWN {
        merit += 3 * own_rank(position.side, to);
    } else if value(piece) == MINOR_VALUE && own_rank(position.side, from) == 0 {
        merit += DEVELOPMENT;
    }
    if enemy_pinned.any() && attacks_any(position, piece, to, enemy_pinned) {
        merit += THREAT;
    }
    merit
}

/// Whether `piece` on `square` would attack one of the enemy's pieces in a list.
fn attacks_any(position: &Position, piece: Int, square: Square, mut pieces: PieceSet) -> bool {
    while pieces.any() {
        let target = position.theirs().squares[pieces.first()];
        if would_attack(&position.board, piece, square, target) {
            return true;
        }
        pieces = pieces.rest();
    }
    false
}

/// Whether a legal move is one that [`crate::generate::quiet`] finds.
pub fn is_quiet(position: &Position, candidate: Move) -> bool {
    let to = candidate.target();
    let en_passant = to == position.en_passant && position.board[candidate.origin()].abs() == PAWN;
    position.board[to] == EMPTY && !candidate.promotes() && !en_passant
}

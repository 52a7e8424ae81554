//! Move generation and attack detection.
//!
//! Moves are listed at `end`, and the new end is returned. A listed move may leave the king in
//! check: [`checks_after_move`] says so once it is made. `checkers` is what that returned for the
//! position, a mask with a lane for each enemy piece.
//!
//! There are several ways to list the non-pawn pieces' moves and to detect attacks, and `methods`
//! chooses.

mod bitboards;
mod castling;
pub mod compass;
mod exchange;
mod fill;
mod inc;
mod mailbox;
mod methods;
mod packed;
mod pawns;
mod rays;
mod sets;

use ironmate_machine::cray::{HAS_GATHER, Int};

use crate::board::{Board, first_id};
use crate::chess::{
    KING, KNIGHT, PAWN, QUEEN, bit, count, first, opponent, pawn_attacks, pawn_step, place,
};
use crate::moves::{CASTLING, Move, MoveList, PLAIN};
use crate::tables::{INC, INC_ROW, OUT_OF_REACH, STEPS};

pub use castling::is_possible as can_castle;
pub use exchange::loses_exchange;
pub use methods::{
    DETECTOR_COUNT, DETECTORS, Detector, GENERATOR_COUNT, GENERATORS, Generator, USUAL_DETECTOR,
    USUAL_GENERATOR,
};

/// What [`checks_after_move`] returns if the side that has moved is in check.
pub const ILLEGAL: u64 = !0;

/// The pieces that give check to the side to move, or [`ILLEGAL`].
#[inline(never)]
pub fn checks_after_move(board: &Board) -> u64 {
    if !HAS_GATHER || board.detector != Detector::Gather {
        return checks_by_other_detector(board);
    }
    // With no branch between them, the second gather starts before the first has been tested.
    let side = board.side;
    let mover = opponent(side);
    let occupied = board.state.occupied;
    let own_king = board.king(side);
    let exposed = inc::attackers(board, side, board.king(mover), occupied);
    let checkers = inc::attackers(board, mover, own_king, occupied);
    if exposed == 0 { checkers } else { ILLEGAL }
}

#[inline(never)]
fn checks_by_other_detector(board: &Board) -> u64 {
    let side = board.side;
    let mover = opponent(side);
    let occupied = board.state.occupied;
    if methods::other_detector(board, side, board.king(mover), occupied) != 0 {
        return ILLEGAL;
    }
    methods::other_detector(board, mover, board.king(side), occupied)
}

/// Lists the captures of the pieces on `victims`, captures en passant, and promotions. In check,
/// most of those that do not help are left out.
#[inline(never)]
pub fn captures(board: &Board, victims: u64, checkers: u64, list: &mut MoveList, end: Int) -> Int {
    let mut evasion_mask = !0;
    if checkers != 0 {
        evasion_mask = check_mask(board, checkers);
    }
    let open = evasion_mask & !board.state.occupied;
    let mut end = pawns::captures(board, victims & evasion_mask, open, list, end);
    end = king_steps(board, victims, list, end);
    methods::piece_moves(board, victims & evasion_mask, list, end)
}

/// Lists the moves that [`captures`] does not.
#[inline(never)]
pub fn quiet_moves(board: &Board, checkers: u64, list: &mut MoveList, mut end: Int) -> Int {
    let empty = !board.state.occupied;
    let mut open = empty;
    if checkers == 0 {
        end = castling::list_possible(board, list, end);
    } else {
        open &= check_mask(board, checkers);
    }
    end = methods::piece_moves(board, open, list, end);
    end = pawns::steps(board, open, list, end);
    king_steps(board, empty, list, end)
}

/// Lists all the moves, in one pass. This is the call that `ironmate movegen` times, so it detects no
/// attacks: a castling in its list has yet to pass [`can_castle`].
#[inline(never)]
pub fn all_moves(board: &Board, checkers: u64, list: &mut MoveList, mut end: Int) -> Int {
    let mut targets = !board.state.own;
    if checkers == 0 {
        end = castling::list_open(board, list, end);
    } else {
        targets &= check_mask(board, checkers);
    }
    let open = targets & !board.state.occupied;
    end = pawns::captures(board, targets ^ open, open, list, end);
    end = pawns::steps(board, open, list, end);
    end = king_steps(board, !board.state.own, list, end);
    methods::dispatch_piece_moves(board, targets, list, end)
}

/// Lists the quiet moves that are worth trying below the horizon by a side that is not in check:
/// castling, and direct checks by a knight or a queen from a square that no pawn guards.
#[inline(never)]
pub fn forcing_moves(board: &Board, list: &mut MoveList, mut end: Int) -> Int {
    let side = board.side;
    let enemy = opponent(side);
    let occupied = board.state.occupied;
    let king = board.king(enemy);
    let safe = !(occupied | pawn_attacks(board.bitboards[PAWN + enemy], enemy));
    let mut checkers = board.bitboards[KNIGHT + side] | board.bitboards[QUEEN + side];
    while checkers != 0 {
        let from = first(checkers);
        checkers ^= bit(from);
        let id = board.man[from];
        let row = board.row[id];
        let row_from_king = INC_ROW[place(board.piece[id], king)];
        let mut posts = safe & !(INC[row + OUT_OF_REACH] | INC[row_from_king + OUT_OF_REACH]);
        while posts != 0 {
            let to = first(posts);
            posts ^= bit(to);
            if (INC[row + to] | INC[row_from_king + to]) & occupied == 0 {
                list[end] = Move::new(from, to, PLAIN).0;
                end += 1;
            }
        }
    }
    castling::list_possible(board, list, end)
}

/// Whether a move remembered from another position can be made in this one.
#[inline(never)]
pub fn can_make(board: &Board, wanted: Move, checkers: u64) -> bool {
    let own = board.state.own;
    if own & bit(wanted.from()) == 0 || own & bit(wanted.to()) != 0 {
        return false;
    }
    let id = board.man[wanted.from()];
    let piece = board.piece[id];
    if piece == PAWN + board.side {
        pawns::can_make(board, wanted)
    } else if wanted.kind() == PLAIN {
        INC[board.row[id] + wanted.to()] & board.state.occupied == 0
    } else {
        let castles = wanted.kind() == CASTLING && piece == KING + board.side;
        castles && checkers == 0 && can_castle(board, wanted)
    }
}

/// Whether the pawn that has just stepped over `square` can legally be taken there.
#[inline(always)]
pub fn can_take_en_passant(board: &Board, square: Int) -> bool {
    let enemy = opponent(board.side);
    let mut takers = board.bitboards[PAWN + board.side] & pawn_attacks(bit(square), enemy);
    while takers != 0 {
        let from = first(takers);
        takers ^= bit(from);
        let victim = square - pawn_step(board.side);
        let occupied = board.state.occupied ^ bit(from) ^ bit(square) ^ bit(victim);
        let checkers = inc::attackers(board, enemy, board.king(board.side), occupied);
        if checkers & !bit(board.man[victim] - first_id(enemy)) == 0 {
            return true;
        }
    }
    false
}

/// The squares on which a piece other than the king could end a check.
fn check_mask(board: &Board, checkers: u64) -> u64 {
    if count(checkers) > 1 {
        return 0;
    }
    let checker = first_id(opponent(board.side)) + first(checkers);
    bit(board.square[checker]) | INC[board.row[checker] + board.king(board.side)]
}

#[inline(always)]
fn king_steps(board: &Board, allowed: u64, list: &mut MoveList, end: Int) -> Int {
    let from = board.king(board.side);
    sets::list_set(from, STEPS[place(KING, from)] & allowed, list, end)
}

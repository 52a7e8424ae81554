//! Strictly legal move generation, and the attack detection that it rests on.

pub mod legality;
pub mod list;
pub mod maps;
pub mod threats;

use ironmate_machine::nova::Int;
use ironmate_protocol::nova::{WHITE_KINGSIDE, WHITE_QUEENSIDE};

use self::legality::{is_safe, is_safe_en_passant, suspects};
use self::list::MoveList;
use crate::geometry::{
    B1, C1, D1, E1, F1, G1, NO_DIRECTION, ONE_RANK, SEVEN_RANKS, Square, TURN, direction,
    direction_limit, first_direction, home, step,
};
use crate::moves::Move;
use crate::pieces::{EMPTY, KING_SLOT, KNIGHT, PAWN, PieceSet, QUEEN, Side, slides};
use crate::position::Position;

/// Appends every legal move.
pub fn all(position: &Position, list: &mut MoveList) {
    let pinned = threats::pinned(position, position.side);
    tactical(position, pinned, list);
    quiet(position, pinned, list);
}

/// Appends the legal captures and promotions. The captures are read straight from the attack map.
#[inline(never)]
pub fn tactical(position: &Position, pinned: PieceSet, list: &mut MoveList) {
    let suspects = suspects(position, pinned);
    let army = position.ours();
    let enemy = position.theirs();
    let mut victim = KING_SLOT;
    while victim != enemy.first {
        victim -= 1;
        let to = enemy.squares[victim];
        if to < 0 {
            continue;
        }
        let mut captors = position.our_cover(to);
        while captors.any() {
            let slot = captors.first();
            captors = captors.rest();
            let from = army.squares[slot];
            if suspects.has(slot) && !is_safe(position, pinned, from, to) {
                continue;
            }
            if is_last_rank(to) && army.pawns.has(slot) {
                promotions(Move::new(from, to), list);
            } else {
                list.push(Move::new(from, to));
            }
        }
    }
    if position.en_passant >= 0 {
        en_passant(position, pinned, list);
    }
    if army.pawn_rank_counts[seventh_rank(position.side)] != 0 {
        promoting_pushes(position, pinned, list);
    }
}

/// Appends the legal moves that neither capture nor promote.
#[inline(never)]
pub fn quiet(position: &Position, pinned: PieceSet, list: &mut MoveList) {
    let army = position.ours();
    let in_check = position.in_check();
    let suspects = suspects(position, pinned);
    if in_check {
        interpositions(position, pinned, list);
    } else if position.castling != 0 {
        castlings(position, list);
    }
    for slot in army.first..=KING_SLOT {
        let from = army.squares[slot];
        if from < 0 {
            continue;
        }
        let first = list.top;
        if army.pieces[slot].abs() == PAWN {
            pawn_pushes(position, from, list);
        } else if !in_check || slot == KING_SLOT {
            piece_moves(position, from, list);
        }
        if suspects.has(slot) {
            discard_unsafe(position, pinned, first, list);
        }
    }
}

fn is_last_rank(square: Square) -> bool {
    let rank = square & SEVEN_RANKS;
    rank == 0 || rank == SEVEN_RANKS
}

fn seventh_rank(side: Side) -> Int {
    if side == Side::WHITE { 6 } else { 1 }
}

fn promotions(push: Move, list: &mut MoveList) {
    for kind in (KNIGHT..=QUEEN).rev() {
        list.push(push.promoting(kind));
    }
}

fn promoting_pushes(position: &Position, pinned: PieceSet, list: &mut MoveList) {
    let mut pawns = position.ours().pawns;
    while pawns.any() {
        let from = position.ours().squares[pawns.first()];
        pawns = pawns.rest();
        let to = from + position.side.signed(ONE_RANK);
        if is_last_rank(to) && position.board[to] == EMPTY && is_safe(position, pinned, from, to) {
            promotions(Move::new(from, to), list);
        }
    }
}

/// Whether the side to move has a legal capture on the square that a pawn has just passed.
pub fn can_take_en_passant(position: &Position) -> bool {
    let army = position.ours();
    let pinned = threats::pinned(position, position.side);
    let mut captors = position.our_cover(position.en_passant).among(army.pawns);
    while captors.any() && !is_safe_en_passant(position, pinned, army.squares[captors.first()]) {
        captors = captors.rest();
    }
    captors.any()
}

fn en_passant(position: &Position, pinned: PieceSet, list: &mut MoveList) {
    let army = position.ours();
    let mut captors = position.our_cover(position.en_passant).among(army.pawns);
    while captors.any() {
        let from = army.squares[captors.first()];
        captors = captors.rest();
        if is_safe_en_passant(position, pinned, from) {
            list.push(Move::new(from, position.en_passant));
        }
    }
}

fn pawn_pushes(position: &Position, from: Square, list: &mut MoveList) {
    let forward = position.side.signed(ONE_RANK);
    let to = from + forward;
    if position.board[to] != EMPTY || is_last_rank(to) {
        return;
    }
    list.push(Move::new(from, to));
    let unmoved = is_last_rank(from - forward);
    if unmoved && position.board[to + forward] == EMPTY {
        list.push(Move::new(from, to + forward));
    }
}

fn piece_moves(position: &Position, from: Square, list: &mut MoveList) {
    let piece = position.board[from];
    let slider = slides(piece);
    let limit = direction_limit(piece);
    let mut heading = first_direction(piece);
    while heading != limit {
        let mut to = step(from, heading);
        while to >= 0 && position.board[to] == EMPTY {
            list.push(Move::new(from, to));
            if !slider {
                break;
            }
            to = step(to, heading);
        }
        heading += TURN;
    }
}

/// Drops the moves from `first` on that would leave the king in check.
fn discard_unsafe(position: &Position, pinned: PieceSet, first: Int, list: &mut MoveList) {
    let mut index = first;
    while index != list.top {
        let candidate = list.at(index);
        if is_safe(position, pinned, candidate.origin(), candidate.target()) {
            index += 1;
        } else {
            list.discard(index);
        }
    }
}

/// Appends the moves that put a piece between the king and its only checker.
fn interpositions(position: &Position, pinned: PieceSet, list: &mut MoveList) {
    let checkers = position.checkers();
    let army = position.ours();
    let checker = position.theirs().squares[checkers.first()];
    let line = direction(army.king(), checker);
    if checkers.rest().any() || line == NO_DIRECTION {
        return;
    }
    let free = army.non_pawns.without(pinned);
    let mut to = step(army.king(), line);
    while to != checker {
        let mut blockers = position.our_cover(to).among(free);
        while blockers.any() {
            list.push(Move::new(army.squares[blockers.first()], to));
            blockers = blockers.rest();
        }
        to = step(to, line);
    }
}

fn castlings(position: &Position, list: &mut MoveList) {
    let home = home(position.side);
    let rights = position.castling_rights();
    if rights & WHITE_KINGSIDE != 0
        && is_passable(position, home + F1)
        && is_passable(position, home + G1)
    {
        list.push(Move::new(home + E1, home + G1));
    }
    if rights & WHITE_QUEENSIDE != 0
        && position.board[home + B1] == EMPTY
        && is_passable(position, home + C1)
        && is_passable(position, home + D1)
    {
        list.push(Move::new(home + E1, home + C1));
    }
}

fn is_passable(position: &Position, square: Square) -> bool {
    position.board[square] == EMPTY && position.their_cover(square).is_empty()
}

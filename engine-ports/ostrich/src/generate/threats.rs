//! What the maps reveal: pinned pieces, pieces en prise, checks, and the outcome of an exchange.

use ironmate_machine::nova::Int;

use crate::geometry::{Direction, Square, direction, reaches, step};
use crate::moves::Move;
use crate::pieces::{EMPTY, KING_SLOT, Piece, PieceSet, Side, slides, value};
use crate::position::{Board, Position};

/// The first occupied square beyond `origin`. There must be one.
fn first_blocker(board: &Board, origin: Square, heading: Direction) -> Square {
    let mut square = step(origin, heading);
    while board[square] == EMPTY {
        square = step(square, heading);
    }
    square
}

/// The pieces that alone stand between their king and an enemy bishop, rook or queen.
#[inline(never)]
pub fn pinned(position: &Position, side: Side) -> PieceSet {
    let king = position.armies.of(side).king();
    let enemy = position.armies.of(side.opponent());
    let mut pinned = PieceSet::NONE;
    let mut sliders = enemy.sliders;
    let mut slot = KING_SLOT;
    while sliders.any() {
        // Sliders are next to the king in the list, so it is quickest to take them from that end.
        slot -= 1;
        if !sliders.has(slot) {
            continue;
        }
        sliders = sliders.less(PieceSet::only(slot));
        let square = enemy.squares[slot];
        if reaches(enemy.pieces[slot], square, king) {
            let shield = first_blocker(&position.board, king, direction(king, square));
            if Side::of(position.board[shield]) == side
                && position.maps.cover(side.opponent(), shield).has(slot)
            {
                pinned = pinned.with(PieceSet::only(position.slots[shield]));
            }
        }
    }
    pinned
}

/// The pieces, other than the king, which are attacked and either undefended or dearer than an
/// attacker.
#[inline(never)]
pub fn en_prise(position: &Position, side: Side) -> PieceSet {
    let army = position.armies.of(side);
    let enemy = position.armies.of(side.opponent());
    let mut hanging = PieceSet::NONE;
    for slot in army.first..KING_SLOT {
        let square = army.squares[slot];
        if square < 0 {
            continue;
        }
        let attackers = position.maps.cover(side.opponent(), square);
        if attackers.any()
            && (position.maps.cover(side, square).is_empty()
                || enemy.cheapest(attackers) < value(army.pieces[slot]))
        {
            hanging = hanging.with(PieceSet::only(slot));
        }
    }
    hanging
}

/// Whether the piece that moves will attack the enemy king. Discovered checks are not seen.
pub fn checks_directly(position: &Position, candidate: Move) -> bool {
    let piece = position.board[candidate.origin()];
    let king = position.theirs().king();
    would_attack(&position.board, piece, candidate.target(), king)
}

/// Whether a piece on `from` would attack the piece on `to`. It needs no maps.
#[inline(never)]
pub fn would_attack(board: &Board, piece: Piece, from: Square, to: Square) -> bool {
    reaches(piece, from, to)
        && (!slides(piece) || first_blocker(board, from, direction(from, to)) == to)
}

/// The material that a move wins if both sides then capture on its target while it pays them.
///
/// Of the pieces hidden behind others, only those behind the mover are counted.
#[inline(never)]
pub fn exchange(position: &Position, candidate: Move) -> Int {
    let from = candidate.origin();
    let to = candidate.target();
    let mut balance = value(position.board[to]);
    let mut theirs = position.their_cover(to);
    if theirs.is_empty() {
        return balance;
    }
    let mut ours = position
        .our_cover(to)
        .without(PieceSet::only(position.slots[from]))
        .with(battery(position, from, to));
    let mut at_stake = value(position.board[from]);
    // Either side may stop, so the outcome lies between what each has been able to keep.
    let mut ceiling = balance;
    let mut floor = balance - at_stake;
    loop {
        balance -= at_stake;
        floor = floor.max(balance);
        if ours.is_empty() || floor >= ceiling {
            return floor.min(ceiling);
        }
        balance += position.theirs().cheapest(theirs);
        theirs = theirs.rest();
        ceiling = ceiling.min(balance);
        if theirs.is_empty() || floor >= ceiling {
            return floor.max(ceiling);
        }
        at_stake = position.ours().cheapest(ours);
        ours = ours.rest();
    }
}

/// Our piece, if any, which would see `to` once the piece on `from` had gone there.
fn battery(position: &Position, from: Square, to: Square) -> PieceSet {
    let army = position.ours();
    let mut sliders = position.our_cover(from).among(army.sliders);
    while sliders.any() {
        let slot = sliders.first();
        if direction(army.squares[slot], from) == direction(from, to) {
            return PieceSet::only(slot);
        }
        sliders = sliders.rest();
    }
    PieceSet::NONE
}

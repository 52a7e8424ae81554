//! Endings that the thirteen routines misjudge: material that cannot win, bare kings, and pawns.
//!
//! None of this is on record. The rules are those of the textbooks.

use ironmate_machine::nova::Int;
use ironmate_protocol::nova::DRAW;

use super::escort::Escort;
use super::pawns::is_passed;
use crate::geometry::{
    NOWHERE, SEVEN_RANKS, Square, centrality, colour, distance, file, king_moves, rank, seen_by,
};
use crate::pieces::{MINOR_VALUE, PAWN_VALUE, Side};
use crate::position::Position;
use crate::position::army::{Army, BOTH_COLOURS};

/// Divides the score of a side that has no pawns, and at most a minor piece more than the other.
const DRAWISH: Int = 8;
/// For a pawn that is sure to queen first. With all its other terms, it is still less than a queen.
const UNSTOPPABLE: Int = 400;
/// For each file and rank between a king and the nearest pawn that it could win.
const KING_FROM_PREY: Int = -8;
/// For a rook or queen against a bare king, before the three terms that follow.
const MATING: Int = 400;
const ROOM: Int = -8;
const FROM_CORNER: Int = -10;
const KINGS_APART: Int = -8;
/// Stands for the moves to queen of a side that has no unstoppable pawn.
const NEVER: Int = 99;

/// Whether so little is left that [`revise`] may have something to say.
#[inline(always)]
pub fn is_sparse(position: &Position) -> bool {
    let white = &position.armies.white;
    let black = &position.armies.black;
    white.non_pawn_material + black.non_pawn_material - MINOR_VALUE <= 0
        || white.pawns.is_empty()
        || black.pawns.is_empty()
}

/// Corrects the sum of the thirteen routines for a sparse position. Both scores are White's.
#[inline(never)]
pub fn revise(position: &Position, mut score: Int) -> Int {
    let balance = position.material_balance();
    let leader = Side::of(balance);
    if !can_win(position, leader) {
        score -= balance;
    } else if position.armies.of(leader.opponent()).material == 0
        && major_piece(position.armies.of(leader)) != NOWHERE
    {
        return balance + leader.signed(mating_net(position, leader));
    } else if position.ours().non_pawns.is_empty() && position.theirs().non_pawns.is_empty() {
        if position.armies.of(leader.opponent()).pawns.is_empty() {
            return leader.signed(against_bare_king(position, leader, leader.signed(score)));
        }
        score += pawn_race(position) + king_activity(position, Side::WHITE)
            - king_activity(position, Side::BLACK);
    }
    let favoured = Side::of(score);
    let army = position.armies.of(favoured);
    let lead = army.material - position.armies.of(favoured.opponent()).non_pawn_material;
    if !can_win(position, favoured) {
        DRAW
    } else if army.pawns.is_empty() && lead <= MINOR_VALUE {
        score / DRAWISH
    } else {
        score
    }
}

/// Whether a side has the means to force mate, or to queen a pawn.
#[inline(never)]
fn can_win(position: &Position, side: Side) -> bool {
    let army = position.armies.of(side);
    let colours = army.colours_covered();
    if army.pawns.is_empty() {
        let two_knights = army.material == 2 * MINOR_VALUE && army.sliders.is_empty();
        return army.material > MINOR_VALUE && colours == BOTH_COLOURS && !two_knights;
    }
    // Only a piece can drive a king from the corner in front of rook's pawns.
    let pawn_file = file(army.squares[army.pawns.first()]);
    for other in 0..8 {
        if army.pawn_ranks[other + 1] != 0 && (other != pawn_file || (other != 0 && other != 7)) {
            return true;
        }
    }
    let corner = seen_by(side, SEVEN_RANKS + pawn_file);
    let defender = position.armies.of(side.opponent()).king();
    colours & colour(corner) != 0 || king_moves(defender, corner) > 1
}

/// Where one of an army's rooks or queens stands, or [`NOWHERE`].
#[inline(never)]
fn major_piece(army: &Army) -> Square {
    let mut sliders = army.sliders;
    while sliders.any() {
        if army.cheapest(sliders) > MINOR_VALUE {
            return army.squares[sliders.first()];
        }
        sliders = sliders.rest();
    }
    NOWHERE
}

/// How near a rook or queen is to mating a bare king: it shrinks his box, and its own king closes in.
fn mating_net(position: &Position, side: Side) -> Int {
    let army = position.armies.of(side);
    let fence = major_piece(army);
    let prey = position.armies.of(side.opponent()).king();
    let room = span(file(fence), file(prey)) + span(rank(fence), rank(prey));
    MATING
        + ROOM * room
        + FROM_CORNER * centrality(prey)
        + KINGS_APART * distance(army.king(), prey)
}

/// The files or ranks that a fence along one of them leaves to a king.
#[inline(never)]
fn span(fence: Int, king: Int) -> Int {
    if king < fence {
        fence
    } else if king > fence {
        7 - fence
    } else {
        7
    }
}

/// The score of a side that has only pawns, by its best one. `usual` is the thirteen routines'.
fn against_bare_king(position: &Position, side: Side, usual: Int) -> Int {
    let army = position.armies.of(side);
    let spare = army.material - PAWN_VALUE;
    // A lone pawn that is not known to win is worth little, however far it has come.
    let unproven = if spare == 0 { 0 } else { usual };
    let mut best = DRAW;
    let mut pawns = army.pawns;
    while pawns.any() {
        let escort = Escort::new(position, side, army.squares[pawns.first()]);
        pawns = pawns.rest();
        let score = if escort.wins(position.side == side) {
            UNSTOPPABLE + army.material + escort.progress()
        } else {
            unproven.min(UNSTOPPABLE + spare / 2) + escort.prospects()
        };
        best = best.max(score);
    }
    best
}

/// Rewards the side that queens while the other still needs two moves. The score is White's.
fn pawn_race(position: &Position) -> Int {
    let ours = moves_to_queen(position, position.side);
    let theirs = moves_to_queen(position, position.side.opponent());
    if ours < theirs {
        position.side.signed(UNSTOPPABLE)
    } else if theirs + 1 < ours {
        position.side.signed(-UNSTOPPABLE)
    } else {
        0
    }
}

/// The moves that a side's quickest unstoppable pawn needs, or [`NEVER`].
#[inline(never)]
fn moves_to_queen(position: &Position, side: Side) -> Int {
    let army = position.armies.of(side);
    let mut fewest = NEVER;
    let mut pawns = army.pawns;
    while pawns.any() {
        let square = army.squares[pawns.first()];
        pawns = pawns.rest();
        if is_passed(position, side, square) {
            let escort = Escort::new(position, side, square);
            if escort.outruns(position.side == side) {
                fewest = fewest.min(escort.moves_to_queen());
            }
        }
    }
    fewest
}

/// Draws a king towards the nearest enemy pawn that no pawn defends.
#[inline(never)]
fn king_activity(position: &Position, side: Side) -> Int {
    let king = position.armies.of(side).king();
    let enemy = position.armies.of(side.opponent());
    let mut nearest = 14;
    let mut pawns = enemy.pawns;
    while pawns.any() {
        let square = enemy.squares[pawns.first()];
        pawns = pawns.rest();
        let defenders = position.maps.cover(side.opponent(), square);
        if defenders.among(enemy.pawns).is_empty() {
            nearest = nearest.min(distance(king, square));
        }
    }
    KING_FROM_PREY * nearest
}

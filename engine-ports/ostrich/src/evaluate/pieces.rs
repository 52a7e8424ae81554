//! The five routines that score material and the placing of the pieces.

use ironmate_machine::nova::Int;

use super::in_ending;
use crate::geometry::{
    B1, C1, D1, E1, F1, G1, ONE_RANK, Square, TURN, centrality, direction_limit, distance, file,
    first_direction, home, own_rank, sector, step,
};
use crate::pieces::{BISHOP, EMPTY, KING, KNIGHT, PAWN, Side};
use crate::position::Position;
use crate::position::army::{Army, rank_bit};

/// For each square next to the enemy king that one piece controls, and again if two do.
const CONTROL_NEAR_KING: Int = 4;
const BLOCKED_CENTRE_PAWN: Int = -15;
const UNMOVED_MINOR: Int = -12;
const UNMOVED_CENTRE_PAWN: Int = -8;
const PAWN_BEFORE_KING: Int = 12;
const PAWN_TWO_BEFORE_KING: Int = 7;
const PIECE_IN_SECTOR: Int = 3;

/// White's material less Black's.
#[inline(always)]
pub fn material(position: &Position) -> Int {
    position.material_balance()
}

/// Rewards every square controlled, most those in the centre or by the enemy king. The score is
/// White's. The maps keep the sum over the whole board up to date.
pub fn board_control(position: &Position) -> Int {
    position.maps.control / 4 + control_near_king(position, Side::WHITE)
        - control_near_king(position, Side::BLACK)
}

#[inline(always)]
fn control_near_king(position: &Position, side: Side) -> Int {
    let king = position.armies.of(side.opponent()).king();
    let mut score = 0;
    let mut heading = first_direction(KING);
    while heading != direction_limit(KING) {
        let square = step(king, heading);
        heading += TURN;
        if square < 0 {
            continue;
        }
        let attackers = position.maps.cover(side, square);
        if attackers.any() {
            score += CONTROL_NEAR_KING;
            if attackers.rest().any() {
                score += 2 * CONTROL_NEAR_KING;
            }
        }
    }
    score
}

/// Penalises a piece that stands in front of an unmoved king's or queen's pawn.
pub fn blocked_centre_pawns(position: &Position, side: Side) -> Int {
    let forward = side.signed(ONE_RANK);
    let second_rank = home(side) + forward;
    let mut score = 0;
    for square in second_rank + D1..=second_rank + E1 {
        if position.board[square] == side.signed(PAWN) && position.board[square + forward] != EMPTY
        {
            score += BLOCKED_CENTRE_PAWN;
        }
    }
    score
}

/// Penalises minor pieces and centre pawns that are still on their first squares.
pub fn development(position: &Position, side: Side) -> Int {
    let home = home(side);
    let second_rank = home + side.signed(ONE_RANK);
    let minors = count(position, side.signed(KNIGHT), home + B1, home + G1)
        + count(position, side.signed(BISHOP), home + C1, home + F1);
    UNMOVED_MINOR * minors
        + UNMOVED_CENTRE_PAWN
            * count(
                position,
                side.signed(PAWN),
                second_rank + D1,
                second_rank + E1,
            )
}

/// How many of two squares hold `piece`.
fn count(position: &Position, piece: Int, one: Square, other: Square) -> Int {
    Int::from(position.board[one] == piece) + Int::from(position.board[other] == piece)
}

/// Rewards a side's own pieces in its king's sector. In the ending it rewards a central king
/// instead, and a bare king for keeping away from the edge and from the other king, which is how it
/// gets mated.
pub fn king_safety(position: &Position, side: Side) -> Int {
    let army = position.armies.of(side);
    let king = army.king();
    if army.material == 0 {
        let rival = position.armies.of(side.opponent()).king();
        return 14 * centrality(king) + 8 * distance(king, rival) - 150;
    }
    if in_ending(position, side) {
        return 10 + 4 * centrality(king);
    }
    let exposure = 4 * centrality(king) + 10 * own_rank(side, king);
    pawn_shield(army, side, king) + PIECE_IN_SECTOR * army.sector_counts[sector(king)] - exposure
}

fn pawn_shield(army: &Army, side: Side, king: Square) -> Int {
    let bit = rank_bit(king);
    let near = if side == Side::WHITE {
        bit << 1
    } else {
        bit >> 1
    };
    let far = if side == Side::WHITE {
        bit << 2
    } else {
        bit >> 2
    };
    let mut score = 0;
    for entry in file(king)..file(king) + 3 {
        let ranks = army.pawn_ranks[entry];
        if ranks & near != 0 {
            score += PAWN_BEFORE_KING;
        } else if ranks & far != 0 {
            score += PAWN_TWO_BEFORE_KING;
        }
    }
    score
}

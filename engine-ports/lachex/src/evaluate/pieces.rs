//! Knights, bishops, rooks and queens: how freely they move and how well they stand.

use ironmate_machine::cray::{HAS_COMPRESS, HAS_GATHER, HAS_POPULATION, Int, Lanes, Table, Vector};

use super::pawns::Structure;
use crate::board::{Board, PIECES_PER_SIDE, first_id};
use crate::chess::{
    BISHOP, KNIGHT, LIGHT_SQUARES, PAWN, QUEEN, ROOK, bit, count, first, opponent, pawn_attacks,
};
use crate::tables::{MOBILITY, PLACES, RAYS, STEPS, TROPISM};

/// Added to each non-pawn piece's mobility, so that it cannot borrow from the tropism above it.
pub const MOBILITY_BIAS: Int = 32;
pub const TROPISM_SHIFT: Int = 16;
/// The offset, on a board sixteen files wide, of a piece on the king's own square.
pub const TROPISM_CENTRE: Int = 7 * 16 + 7;

const BISHOP_PAIR: Int = 32;
/// For each pawn of its own more on a bishop's colour than on the other.
const HEMMED_BISHOP: Int = 3;
const HALF_OPEN_FILE: Int = 10;
const OPEN_FILE: Int = 12;
const OUTPOST: Int = 18;
const ATTACKED_BY_PAWN: Int = 24;

/// By side, the six middle files of its fourth to sixth ranks.
static OUTPOST_ZONE: Table<u64, 2> = Table([0x0000_007e_7e7e_0000, 0x0000_7e7e_7e00_0000]);

/// Two sums over a side's non-pawn pieces, in one word so that the lanes are added up only once.
#[derive(Clone, Copy)]
pub struct Activity(i64);

const HALF_FIELD: i64 = 1 << (TROPISM_SHIFT - 1);

impl Activity {
    #[inline(always)]
    pub fn mobility(self) -> Int {
        ((self.0 as u64 & ((1 << TROPISM_SHIFT) - 1)) as i64 - HALF_FIELD) as Int
    }

    /// How closely the non-pawn pieces bear on the enemy king.
    #[inline(always)]
    pub fn tropism(self) -> Int {
        (self.0 as u64 >> TROPISM_SHIFT) as Int
    }
}

/// Scores all the non-pawn pieces of a side at once, one to a lane.
pub fn activity(board: &Board, side: Int) -> Activity {
    let enemy = opponent(side);
    let occupied = board.state.occupied;
    let turned = board.state.turned;
    let safe = !(occupied | pawn_attacks(board.bitboards[PAWN + enemy], enemy));
    let king = board.king(enemy) as u64;
    let tropism_start = TROPISM_CENTRE - (king + (king & 56)) as Int;

    let pieces = Lanes::new(PIECES_PER_SIDE).load(&board.piece, first_id(side));
    if !(HAS_GATHER && HAS_COMPRESS && HAS_POPULATION) {
        let non_pawns = (pieces.widen() - KNIGHT as u64).non_negative_mask();
        return activity_by_loop(board, side, non_pawns, safe, tropism_start);
    }
    let non_pawns = (pieces.widen() - KNIGHT as u64).non_negative_indices();
    let non_pawn_count = non_pawns.lanes().count();
    if non_pawn_count == 0 {
        return Activity(HALF_FIELD);
    }
    let pieces = non_pawns.gather_from(&board.piece, first_id(side)).widen();
    let squares = non_pawns.gather_from(&board.square, first_id(side)).widen();
    let places = (pieces << 6) + squares;

    let mut moves = (places.gather(&STEPS) & safe).count_ones();
    moves += free_squares(places, 0, occupied);
    moves += free_squares(places, 1, occupied);
    moves += free_squares(places, 2, turned);
    moves += free_squares(places, 3, turned);
    let tropism = ((pieces << 8) + squares + (squares & 56)).gather_from(&TROPISM, tropism_start);
    let scores = (((pieces << 5) + moves).gather(&MOBILITY) + tropism).as_i64();

    let mut sum = HALF_FIELD - (non_pawn_count * MOBILITY_BIAS) as i64;
    for lane in 0..non_pawn_count {
        sum += scores.get(lane);
    }
    Activity(sum)
}

/// The number of empty squares on each non-pawn piece's ray before its first piece. Subtracting one
/// from the pieces on the ray sets all the bits up to that first one.
#[inline(always)]
fn free_squares(places: Vector, table: Int, occupied: u64) -> Vector {
    let rays = places.gather_from(&RAYS, table * PLACES as Int);
    let pieces = rays & occupied;
    ((rays & !occupied) & (pieces - 1)).count_ones()
}

/// The same sums in scalar code, over the pieces in the lanes of `non_pawns`.
#[inline(always)]
fn activity_by_loop(
    board: &Board,
    side: Int,
    mut non_pawns: u64,
    safe: u64,
    tropism_start: Int,
) -> Activity {
    let mut sum = HALF_FIELD - (count(non_pawns) * MOBILITY_BIAS) as i64;
    while non_pawns != 0 {
        let lane = first(non_pawns);
        non_pawns ^= bit(lane);
        let piece = board.piece[first_id(side) + lane];
        let square = board.square[first_id(side) + lane];
        let place = (piece << 6) + square;
        let tropism = TROPISM[tropism_start + (piece << 8) + square + (square & 56)];
        let moves = count(STEPS[place] & safe)
            + free_on_ray(place, 0, board.state.occupied)
            + free_on_ray(place, 1, board.state.occupied)
            + free_on_ray(place, 2, board.state.turned)
            + free_on_ray(place, 3, board.state.turned);
        sum += MOBILITY[(piece << 5) + moves].wrapping_add(tropism) as i64;
    }
    Activity(sum)
}

/// One lane of [`free_squares`].
#[inline(always)]
fn free_on_ray(place: Int, table: Int, occupied: u64) -> Int {
    let ray = RAYS[table * PLACES as Int + place];
    count(ray & !occupied & (ray & occupied).wrapping_sub(1))
}

/// How well the non-pawn pieces of a side go with the pawns.
#[inline(always)]
pub fn posts(board: &Board, structure: &Structure, side: Int) -> Int {
    let enemy = opponent(side);
    let pawns = board.bitboards[PAWN + side];
    let knights = board.bitboards[KNIGHT + side];
    let bishops = board.bitboards[BISHOP + side];
    let rooks = board.bitboards[ROOK + side];

    let unblocked = rooks & !structure.files[side];
    let mut score = HALF_OPEN_FILE * count(unblocked);
    score += OPEN_FILE * count(unblocked & !structure.files[enemy]);

    score += OUTPOST * count(knights & OUTPOST_ZONE[side] & structure.strong_points[side]);
    let non_pawns = knights | bishops | rooks | board.bitboards[QUEEN + side];
    score -=
        ATTACKED_BY_PAWN * count(non_pawns & pawn_attacks(board.bitboards[PAWN + enemy], enemy));

    let dark_excess = count(pawns) - 2 * count(pawns & LIGHT_SQUARES);
    let light = bishops & LIGHT_SQUARES;
    score += HEMMED_BISHOP * dark_excess * (count(light) - count(bishops ^ light));
    if light != 0 && light != bishops {
        score += BISHOP_PAIR;
    }
    score
}

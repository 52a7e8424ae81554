//! The weights that the evaluation looks up. Lachex's own are lost, so these are ours.

use ironmate_bitboard::host::{attacks, kind_and_side, tabulate};
use ironmate_machine::cray::{Int, Table};

use super::bch;
use crate::board::Accumulator;
use crate::chess::{BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK, VALUE, WHITE};
use crate::evaluate::{MOBILITY_BIAS, TROPISM_CENTRE, TROPISM_SHIFT};
use crate::tables::PLACES;

/// What a square is worth to a white piece in the opening and in the ending.
fn placement(kind: Int, square: Int) -> (Int, Int) {
    let rank = square as usize / 8;
    let file = square as usize % 8;
    let (from_side, from_end) = (file.min(7 - file), rank.min(7 - rank));
    let centre = [0, 5, 8, 10][from_side] + [0, 5, 8, 10][from_end];
    match kind {
        PAWN => {
            let central = [0, -6, 3, 12, 14, 12, 8, 0][rank] * [-1, -1, 2, 6][from_side] / 4;
            let advance = [0, 0, 0, 0, 3, 10, 20, 0][rank];
            (central + advance - 5, [0, 0, 0, 4, 9, 18, 30, 0][rank] + 5)
        }
        KNIGHT => {
            let advance = [-6, -2, 0, 3, 9, 12, 4, -10][rank];
            (5 * centre / 2 + advance - 34, 2 * centre - 34)
        }
        BISHOP => {
            let long_diagonal = if from_side == from_end { 6 } else { 0 };
            let at_home = if rank == 0 { 8 } else { 0 };
            (centre + long_diagonal - at_home - 10, centre - 12)
        }
        ROOK => {
            let seventh = if rank == 6 { 18 } else { 0 };
            (
                [-5, -3, 2, 6][from_side] + seventh - 10,
                seventh * 2 / 3 + 15,
            )
        }
        QUEEN => (centre / 3 - 4, 3 * centre / 2 - 10),
        _ => {
            let exposure = [0, 18, 45, 65, 80, 90, 90, 90][rank];
            ([14, 24, 6, -8][from_side] - exposure, 4 * centre - 48)
        }
    }
}

pub fn accumulators() -> Table<u64, PLACES> {
    tabulate(64, |piece, square| {
        let (kind, side) = kind_and_side(piece);
        let (material, phase) = match kind {
            KING => (0, 0),
            PAWN => (VALUE[piece], 0),
            KNIGHT | BISHOP => (VALUE[piece], 1),
            ROOK => (VALUE[piece], 3),
            QUEEN => (VALUE[piece], 6),
            _ => return 0,
        };
        let (sign, own_square) = if side == WHITE {
            (1, square)
        } else {
            (-1, square ^ 56)
        };
        let (opening, ending) = placement(kind, own_square);
        // Any well-mixed bits would do for the pawns' hash.
        let pawn_hash = if kind == PAWN {
            bch::key(64 * side + square + 100) >> 50
        } else {
            0
        };
        let fields = [
            (sign * material, Accumulator::MATERIAL),
            (sign * opening, Accumulator::OPENING),
            (sign * ending, Accumulator::ENDING),
            (phase, Accumulator::PHASE),
            (pawn_hash as Int, Accumulator::PAWN_HASH),
        ];
        fields.into_iter().fold(0, |sum: u64, (value, shift)| {
            sum.wrapping_add((i64::from(value) << shift) as u64)
        })
    })
}

pub fn mobility() -> Table<u64, { 13 * 32 }> {
    tabulate(32, |piece, moves| {
        // The first few moves count double: it is being shut in that hurts.
        let (weight, usual) = match kind_and_side(piece).0 {
            KNIGHT => (4, 3),
            BISHOP => (4, 4),
            ROOK => (3, 4),
            _ => (1, 5),
        };
        let spare = moves - usual;
        (MOBILITY_BIAS + weight * (spare + (spare + 1).min(0))) as u64
    })
}

pub fn tropism() -> Table<u64, { 13 * 256 }> {
    tabulate(256, |piece, index| {
        let files = (index - TROPISM_CENTRE + 8).rem_euclid(16) - 8;
        let ranks = (index - TROPISM_CENTRE - files) / 16;
        let distance = files.abs().max(ranks.abs()).min(7) as usize;
        let around_king = (-1..=1).flat_map(|file| (-1..=1).map(move |rank| (file, rank)));
        let hits = around_king
            .filter(|(file, rank)| attacks(piece, (file - files, rank - ranks)))
            .count() as u64;
        let units = match kind_and_side(piece).0 {
            KNIGHT => 2 * hits.min(2) + [0, 2, 2, 1, 1, 0, 0, 0][distance],
            BISHOP => hits.min(2) + [0, 2, 2, 1, 0, 0, 0, 0][distance],
            ROOK => 2 * hits.min(1) + [0, 3, 3, 2, 1, 0, 0, 0][distance],
            QUEEN => hits.min(1) + [0, 9, 8, 5, 3, 1, 0, 0][distance],
            _ => 0,
        };
        units << TROPISM_SHIFT
    })
}

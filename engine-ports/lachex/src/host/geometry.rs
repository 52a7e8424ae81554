//! How the pieces move.

use ironmate_bitboard::host::{
    Direction, attacks, between, kind_and_side, offset, ray, reach, set_of, tabulate,
};
use ironmate_machine::cray::{Int, Table};

use crate::chess::{BISHOP, BLACK, KING, KNIGHT, MISSING, PAWN, QUEEN, ROOK, WHITE, bit, place};
use crate::generate::compass::STRIDE;
use crate::moves::{Move, PLAIN};
use crate::tables::{
    INC_FIRST_ROW, INC_LENGTH, INC_ROW_LENGTH, OUT_OF_REACH, PACKED_LENGTH, PACKED_ROW,
    PACKED_START_SHIFT, PLACES,
};

/// The directions, in the order of [`STRIDE`].
const COMPASS: [Direction; 8] = [
    (1, 0),
    (-1, 1),
    (0, 1),
    (1, 1),
    (-1, 0),
    (1, -1),
    (0, -1),
    (-1, -1),
];

/// The seven types of the INC array. Only pawns have a colour.
const INC_TYPES: [Int; 7] = [
    KING,
    PAWN + WHITE,
    PAWN + BLACK,
    KNIGHT,
    BISHOP,
    ROOK,
    QUEEN,
];

fn inc_word(piece: Int, from: Int, to: Int) -> u64 {
    if to == OUT_OF_REACH {
        return if piece >= KNIGHT {
            !reach(piece, from)
        } else {
            !0
        };
    }
    if attacks(piece, offset(from, to)) {
        between(from, to)
    } else {
        !0
    }
}

fn inc_row(inc_type: usize, from: Int) -> Int {
    (INC_FIRST_ROW + (inc_type * 64 + from as usize) * INC_ROW_LENGTH) as Int
}

pub fn inc() -> Table<u64, INC_LENGTH> {
    let mut inc = Table([!0; INC_LENGTH]);
    for (inc_type, piece) in INC_TYPES.into_iter().enumerate() {
        for from in 0..64 {
            for to in 0..=OUT_OF_REACH {
                inc[inc_row(inc_type, from) + to] = inc_word(piece, from, to);
            }
        }
    }
    let (rows, mut start) = (inc_rows(), 0);
    for (piece, from, destinations) in packed_rows() {
        let length = destinations.len() as u64 + 1;
        inc[rows[place(piece, from)] + PACKED_ROW] = start << PACKED_START_SHIFT | length;
        start += length;
    }
    inc
}

pub fn inc_rows() -> Table<Int, PLACES> {
    tabulate(64, |piece, from| {
        let (kind, _) = kind_and_side(piece);
        let wanted = if kind == PAWN { piece } else { kind };
        let inc_type = INC_TYPES.iter().position(|&known| known == wanted);
        inc_type.map_or(MISSING, |inc_type| inc_row(inc_type, from))
    })
}

/// The piece and the origin of each row of the packed tables, in order, with its destinations.
fn packed_rows() -> impl Iterator<Item = (Int, Int, Vec<Int>)> {
    let row = |piece, from| {
        let destinations = (0..64).filter(|&to| attacks(piece, offset(from, to)));
        (piece, from, destinations.collect())
    };
    let rows_of = move |piece| (0..64).map(move |from| row(piece, from));
    [KNIGHT, BISHOP, ROOK, QUEEN].into_iter().flat_map(rows_of)
}

fn pack(word: fn(Int, Int, Int) -> u64) -> Table<u64, PACKED_LENGTH> {
    let mut words = Vec::new();
    for (piece, from, destinations) in packed_rows() {
        words.extend(destinations.into_iter().map(|to| word(piece, from, to)));
        words.push(0);
    }
    Table(words.try_into().expect("the length is right"))
}

pub fn packed_between() -> Table<u64, PACKED_LENGTH> {
    pack(inc_word)
}

pub fn packed_targets() -> Table<u64, PACKED_LENGTH> {
    pack(|_, _, to| bit(to))
}

pub fn packed_moves() -> Table<u64, PACKED_LENGTH> {
    pack(|_, from, to| Move::new(from, to, PLAIN).0)
}

pub fn edges() -> Table<u64, 64> {
    tabulate(64, |_, from| {
        u64::from_le_bytes(COMPASS.map(|direction| ray(from, direction).count() as u8))
    })
}

pub fn beams() -> Table<u64, { 64 * 8 }> {
    tabulate(8, |from, direction| {
        set_of(ray(from, COMPASS[direction as usize]))
    })
}

pub fn ramps() -> Table<u64, { 8 * 8 }> {
    tabulate(8, |direction, lane| ((lane + 1) * STRIDE[direction]) as u64)
}

pub fn square_bits() -> Table<u64, 64> {
    tabulate(64, |_, square| bit(square))
}

pub fn steps() -> Table<u64, PLACES> {
    tabulate(64, |piece, from| match kind_and_side(piece).0 {
        KING | KNIGHT => reach(piece, from),
        QUEEN => reach(KING, from) & reach(ROOK, from),
        _ => 0,
    })
}

/// Every ray runs towards the top bit, the way that a borrow travels.
pub fn rays() -> Table<u64, { 4 * PLACES }> {
    tabulate(PLACES, |table, place| {
        let directions = match kind_and_side(place / 64).0 {
            BISHOP | QUEEN => [(-1, -1), (1, -1)],
            ROOK => [(-1, 0), (0, -1)],
            _ => return 0,
        };
        let from = if table < 2 {
            place % 64
        } else {
            63 - place % 64
        };
        set_of(ray(from, directions[table as usize % 2]))
    })
}

pub fn wings() -> Table<u64, 64> {
    tabulate(8, |rank, file| {
        let middle = rank * 8 + file.clamp(1, 6);
        set_of(middle - 1..=middle + 1)
    })
}

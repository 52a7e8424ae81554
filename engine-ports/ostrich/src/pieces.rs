//! Sides, pieces, and sets of pieces.

use ironmate_machine::nova::{Generated, Int, Table};
pub use ironmate_protocol::nova::{BISHOP, EMPTY, KING, KNIGHT, PAWN, QUEEN, ROOK};

use crate::tables;

/// What stands on a square: its kind, negated for Black, or [`EMPTY`].
pub type Piece = Int;

pub const PAWN_VALUE: Int = 100;
pub const MINOR_VALUE: Int = 325;
pub const ROOK_VALUE: Int = 500;
pub const QUEEN_VALUE: Int = 950;
/// Never part of the material: it only keeps the king out of exchanges.
const KING_VALUE: Int = 4000;

/// The length of a table from the black king to the white, which is indexed by `KING + piece`.
pub const PIECES: usize = 13;

#[rustfmt::skip]
static VALUES: Table<Int, PIECES> = Table([
    KING_VALUE, QUEEN_VALUE, ROOK_VALUE, MINOR_VALUE, MINOR_VALUE, PAWN_VALUE,
    0,
    PAWN_VALUE, MINOR_VALUE, MINOR_VALUE, ROOK_VALUE, QUEEN_VALUE, KING_VALUE,
]);

#[rustfmt::skip]
static SLIDES: Table<bool, PIECES> = Table([
    false, true, true, true, false, false,
    false,
    false, false, true, true, true, false,
]);

/// What a piece of either colour is worth, in centipawns.
pub fn value(piece: Piece) -> Int {
    VALUES[KING + piece]
}

/// Whether a piece is a bishop, a rook or a queen.
pub fn slides(piece: Piece) -> bool {
    SLIDES[KING + piece]
}

/// White or Black, held as the start of its half of a table with 64 entries for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Side(pub Int);

impl Side {
    pub const WHITE: Side = Side(0);
    pub const BLACK: Side = Side(64);

    pub fn of(piece: Piece) -> Side {
        if piece < 0 { Side::BLACK } else { Side::WHITE }
    }

    pub fn opponent(self) -> Side {
        Side(Side::BLACK.0 - self.0)
    }

    /// Negates for Black: turns a kind into this side's piece, or White's score into this side's.
    pub fn signed(self, number: Int) -> Int {
        if self == Side::WHITE { number } else { -number }
    }
}

/// A piece's place in its side's piece list.
pub type Slot = Int;

pub const KING_SLOT: Slot = 15;

/// A list of one side's pieces, held in a word: one bit for each slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PieceSet(pub u16);

#[rustfmt::skip]
static SINGLE_PIECES: Table<u16, 16> = Table([
    0x0001, 0x0002, 0x0004, 0x0008, 0x0010, 0x0020, 0x0040, 0x0080,
    0x0100, 0x0200, 0x0400, 0x0800, 0x1000, 0x2000, 0x4000, 0x8000,
]);

pub static LOWEST_BIT: Generated<Int, 256> = Generated::new(tables::lowest_bits);

impl PieceSet {
    pub const NONE: PieceSet = PieceSet(0);
    pub const KING: PieceSet = PieceSet(0x8000);
    pub const ALL: PieceSet = PieceSet(0xffff);

    pub fn only(slot: Slot) -> PieceSet {
        PieceSet(SINGLE_PIECES[slot])
    }

    pub fn any(self) -> bool {
        self.0 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn has(self, slot: Slot) -> bool {
        self.among(PieceSet::only(slot)).any()
    }

    pub fn among(self, others: PieceSet) -> PieceSet {
        PieceSet(self.0 & others.0)
    }

    pub fn without(self, others: PieceSet) -> PieceSet {
        PieceSet(self.0 & !others.0)
    }

    /// Adds pieces that are not yet in the list. The Nova has no OR.
    pub fn with(self, newcomers: PieceSet) -> PieceSet {
        PieceSet(self.0 + newcomers.0)
    }

    /// Takes away pieces that are all in the list, which is quicker than [`Self::without`].
    pub fn less(self, members: PieceSet) -> PieceSet {
        PieceSet(self.0 - members.0)
    }

    /// The lowest slot of a list that is not empty, and so its cheapest piece.
    pub fn first(self) -> Slot {
        let low_byte = self.0 & 0xff;
        if low_byte != 0 {
            LOWEST_BIT[low_byte as Int]
        } else {
            LOWEST_BIT[(self.0 >> 8) as Int] + 8
        }
    }

    /// All but the first.
    pub fn rest(self) -> PieceSet {
        PieceSet(self.0 & self.0.wrapping_sub(1))
    }
}

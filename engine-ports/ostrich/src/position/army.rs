//! The piece list.

use ironmate_machine::nova::{Int, Table};

use super::signature::Signature;
use crate::geometry::{NOWHERE, Square, colour, file, rank, sector};
use crate::moves::Move;
use crate::pieces::{
    BISHOP, KING_SLOT, PAWN, PAWN_VALUE, Piece, PieceSet, Side, Slot, slides, value,
};

/// The dark squares and the light, as two bits.
pub const BOTH_COLOURS: Int = 3;

/// One side's piece list, and the sums that are kept with it.
///
/// Pieces are listed in rising order of value, ending with the king. A pawn that promotes during a
/// search keeps its slot.
#[derive(Default)]
pub struct Army {
    /// Where each piece stands, or [`NOWHERE`] once it is taken.
    pub squares: Table<Square, 16>,
    pub pieces: Table<Piece, 16>,
    /// For each file, a bit for every rank that holds a pawn. File `f` is entry `f + 1`, so that
    /// every file has two neighbours.
    pub pawn_ranks: Table<u16, 10>,
    /// The number of pawns on each rank.
    pub pawn_rank_counts: Table<Int, 8>,
    /// The number of non-pawn pieces in each sector.
    pub sector_counts: Table<Int, 4>,
    pub pawn_signature: Signature,
    /// The lowest slot in use.
    pub first: Slot,
    pub pawns: PieceSet,
    /// All but the king and the pawns.
    pub non_pawns: PieceSet,
    pub sliders: PieceSet,
    /// The worth of all but the king.
    pub material: Int,
    pub non_pawn_material: Int,
    pub last_move: Move,
}

impl Army {
    pub fn king(&self) -> Square {
        self.squares[KING_SLOT]
    }

    /// What the cheapest of some pieces is worth.
    pub fn cheapest(&self, set: PieceSet) -> Int {
        value(self.pieces[set.first()])
    }

    /// The colours of the squares that the non-pawn pieces can ever attack, as bits of
    /// [`BOTH_COLOURS`].
    #[inline(never)]
    pub fn colours_covered(&self) -> Int {
        let mut colours = 0;
        let mut non_pawns = self.non_pawns;
        while non_pawns.any() {
            let slot = non_pawns.first();
            if self.pieces[slot].abs() != BISHOP {
                return BOTH_COLOURS;
            }
            colours |= colour(self.squares[slot]);
            non_pawns = non_pawns.rest();
        }
        colours
    }

    /// Leaves only a king.
    pub fn reset(&mut self, king: Piece, square: Square) {
        let last_move = self.last_move;
        *self = Army::default();
        self.last_move = last_move;
        self.squares[KING_SLOT] = square;
        self.pieces[KING_SLOT] = king;
        self.first = KING_SLOT;
    }

    /// Puts a piece other than the king into a vacant slot.
    pub fn add(&mut self, slot: Slot, piece: Piece, square: Square) {
        self.squares[slot] = square;
        self.pieces[slot] = piece;
        if piece.abs() == PAWN {
            self.material += PAWN_VALUE;
            self.pawns = self.pawns.with(PieceSet::only(slot));
            self.pawn_ranks[file(square) + 1] += rank_bit(square);
            self.pawn_rank_counts[rank(square)] += 1;
            self.pawn_signature.add(square);
            return;
        }
        self.material += value(piece);
        self.non_pawn_material += value(piece);
        self.sector_counts[sector(square)] += 1;
        self.non_pawns = self.non_pawns.with(PieceSet::only(slot));
        if slides(piece) {
            self.sliders = self.sliders.with(PieceSet::only(slot));
        }
    }

    /// Undoes [`Army::add`].
    pub fn remove(&mut self, slot: Slot) {
        let square = self.squares[slot];
        let piece = self.pieces[slot];
        self.squares[slot] = NOWHERE;
        if piece.abs() == PAWN {
            self.material -= PAWN_VALUE;
            self.pawns = self.pawns.without(PieceSet::only(slot));
            self.pawn_ranks[file(square) + 1] -= rank_bit(square);
            self.pawn_rank_counts[rank(square)] -= 1;
            self.pawn_signature.remove(square);
            return;
        }
        self.material -= value(piece);
        self.non_pawn_material -= value(piece);
        self.sector_counts[sector(square)] -= 1;
        self.non_pawns = self.non_pawns.without(PieceSet::only(slot));
        self.sliders = self.sliders.without(PieceSet::only(slot));
    }

    /// Moves a piece, which arrives as `piece`.
    pub fn relocate(&mut self, slot: Slot, piece: Piece, square: Square) {
        if piece.abs() == PAWN || self.pieces[slot] != piece {
            self.remove(slot);
            self.add(slot, piece, square);
            return;
        }
        if slot != KING_SLOT {
            self.sector_counts[sector(self.squares[slot])] -= 1;
            self.sector_counts[sector(square)] += 1;
        }
        self.squares[slot] = square;
    }
}

/// A square's bit in [`Army::pawn_ranks`].
pub fn rank_bit(square: Square) -> u16 {
    PieceSet::only(rank(square)).0
}

/// Both piece lists.
#[derive(Default)]
pub struct Armies {
    pub white: Army,
    pub black: Army,
}

impl Armies {
    pub fn of(&self, side: Side) -> &Army {
        if side == Side::WHITE {
            &self.white
        } else {
            &self.black
        }
    }

    pub fn of_mut(&mut self, side: Side) -> &mut Army {
        if side == Side::WHITE {
            &mut self.white
        } else {
            &mut self.black
        }
    }
}

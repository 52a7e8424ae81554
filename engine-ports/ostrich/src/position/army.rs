//! The piece list.

use ironmate_machine::nova::{Int, Table};

use super::signature::Signature;
use crate::geometry::{NOWHERE, Square, file, rank, sector};
use crate::moves::Move;
use crate::pieces::{BISHOP, KING_SLOT, Men, PAWN, PAWN_VALUE, Piece, Side, Slot, slides, value};

/// The dark squares and the light, as two bits.
pub const BOTH_COLOURS: Int = 3;

/// One side's piece list, and the sums that are kept with it.
///
/// Men are listed in rising order of value, ending with the king. A pawn that promotes during a
/// search keeps its slot.
#[derive(Default)]
pub struct Army {
    /// Where each man stands, or [`NOWHERE`] once he is taken.
    pub squares: Table<Square, 16>,
    pub pieces: Table<Piece, 16>,
    /// For each file, a bit for every rank that holds a pawn. File `f` is entry `f + 1`, so that
    /// every file has two neighbours.
    pub pawn_ranks: Table<u16, 10>,
    /// The number of pawns on each rank.
    pub pawn_rank_counts: Table<Int, 8>,
    /// The number of officers in each sector.
    pub sector_counts: Table<Int, 4>,
    pub pawn_signature: Signature,
    /// The lowest slot in use.
    pub first: Slot,
    pub pawns: Men,
    /// All but the king and the pawns.
    pub officers: Men,
    pub sliders: Men,
    /// The worth of all but the king.
    pub material: Int,
    pub officer_material: Int,
    pub last_move: Move,
}

impl Army {
    pub fn king(&self) -> Square {
        self.squares[KING_SLOT]
    }

    /// What the cheapest of some men is worth.
    pub fn cheapest(&self, men: Men) -> Int {
        value(self.pieces[men.first()])
    }

    /// The colours of the squares that the officers can ever attack, as bits of [`BOTH_COLOURS`].
    #[inline(never)]
    pub fn colours_covered(&self) -> Int {
        let mut colours = 0;
        let mut officers = self.officers;
        while officers.any() {
            let slot = officers.first();
            if self.pieces[slot].abs() != BISHOP {
                return BOTH_COLOURS;
            }
            colours |= 1 + ((file(self.squares[slot]) + rank(self.squares[slot])) & 1);
            officers = officers.rest();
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

    /// Puts a man other than the king into a vacant slot.
    pub fn enlist(&mut self, slot: Slot, piece: Piece, square: Square) {
        self.squares[slot] = square;
        self.pieces[slot] = piece;
        if piece.abs() == PAWN {
            self.material += PAWN_VALUE;
            self.pawns = self.pawns.with(Men::only(slot));
            self.pawn_ranks[file(square) + 1] += rank_bit(square);
            self.pawn_rank_counts[rank(square)] += 1;
            self.pawn_signature.add(square);
            return;
        }
        self.material += value(piece);
        self.officer_material += value(piece);
        self.sector_counts[sector(square)] += 1;
        self.officers = self.officers.with(Men::only(slot));
        if slides(piece) {
            self.sliders = self.sliders.with(Men::only(slot));
        }
    }

    /// Undoes [`Army::enlist`].
    pub fn discharge(&mut self, slot: Slot) {
        let square = self.squares[slot];
        let piece = self.pieces[slot];
        self.squares[slot] = NOWHERE;
        if piece.abs() == PAWN {
            self.material -= PAWN_VALUE;
            self.pawns = self.pawns.without(Men::only(slot));
            self.pawn_ranks[file(square) + 1] -= rank_bit(square);
            self.pawn_rank_counts[rank(square)] -= 1;
            self.pawn_signature.remove(square);
            return;
        }
        self.material -= value(piece);
        self.officer_material -= value(piece);
        self.sector_counts[sector(square)] -= 1;
        self.officers = self.officers.without(Men::only(slot));
        self.sliders = self.sliders.without(Men::only(slot));
    }

    /// Moves a man, who arrives as `piece`.
    pub fn relocate(&mut self, slot: Slot, piece: Piece, square: Square) {
        if piece.abs() == PAWN || self.pieces[slot] != piece {
            self.discharge(slot);
            self.enlist(slot, piece, square);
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
    Men::only(rank(square)).0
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

//! The position: a signed 8x8 board, and all that is kept up to date with it.

pub mod army;
pub mod history;
mod make;
pub mod signature;

use ironmate_machine::nova::{Int, Table};

use self::army::{Armies, Army, BOTH_COLOURS};
use self::history::History;
use crate::generate::maps::Maps;
use crate::geometry::Square;
use crate::moves::Move;
use crate::pieces::{KING, KING_SLOT, MINOR_VALUE, PAWN, Piece, PieceSet, Side, Slot};

/// The length of the ply stack, and so of the longest line.
pub const MAX_PLY: usize = 28;
/// The positions on the longest line, the root included.
pub const POSITIONS: usize = MAX_PLY + 1;

/// The value of [`Position::quiet_plies`] at which the game is drawn.
pub const FIFTY_MOVES: Int = 100;

pub type Board = Table<Piece, 64>;

/// A move that has been made, with what is needed to take it back.
#[derive(Clone, Copy, Default)]
pub struct Made {
    pub played: Move,
    /// The piece that moved, before any promotion.
    pub piece: Piece,
    /// The piece taken, or 0.
    pub victim: Piece,
    /// The same side's move before this one.
    pub previous: Move,
    /// The castling rights before the move.
    pub castling: Int,
    victim_square: Square,
    victim_slot: Slot,
    en_passant: Square,
    quiet_plies: Int,
    history_reach: Int,
    control: Int,
    changes: Int,
}

impl Made {
    pub fn is_castling(&self) -> bool {
        self.piece.abs() == KING && (self.played.target() - self.played.origin()).abs() == 2
    }
}

#[derive(Default)]
pub struct Position {
    /// The side to move.
    pub side: Side,
    pub castling: Int,
    /// The square that a pawn has just passed, if it can be taken there. Otherwise negative.
    pub en_passant: Square,
    /// Plies since the last capture or pawn move.
    pub quiet_plies: Int,
    /// Plies of the game before the root.
    pub game_ply: Int,
    /// Moves made since the root.
    pub ply: Int,
    pub board: Board,
    /// For each occupied square, its piece's place in the piece list.
    pub slots: Table<Slot, 64>,
    pub armies: Armies,
    pub maps: Maps,
    pub history: History,
    /// The moves from the root to here.
    pub line: Table<Made, MAX_PLY>,
}

impl Position {
    /// The army of the side to move.
    pub fn ours(&self) -> &Army {
        self.armies.of(self.side)
    }

    pub fn theirs(&self) -> &Army {
        self.armies.of(self.side.opponent())
    }

    /// The pieces of the side to move that attack or defend a square.
    pub fn our_cover(&self, square: Square) -> PieceSet {
        self.maps.cover(self.side, square)
    }

    pub fn their_cover(&self, square: Square) -> PieceSet {
        self.maps.cover(self.side.opponent(), square)
    }

    pub fn checkers(&self) -> PieceSet {
        self.their_cover(self.ours().king())
    }

    pub fn in_check(&self) -> bool {
        self.checkers().any()
    }

    /// The castling rights, with those of the side to move in White's two bits.
    #[inline(always)]
    pub fn castling_rights(&self) -> Int {
        if self.side == Side::BLACK {
            self.castling >> 2
        } else {
            self.castling
        }
    }

    /// The move that led here from the root.
    #[inline(always)]
    pub fn last(&self) -> &Made {
        &self.line[self.ply - 1]
    }

    /// White's material less Black's.
    pub fn material_balance(&self) -> Int {
        self.armies.white.material - self.armies.black.material
    }

    /// Whether no mate is possible: the kings have no company but one knight, or bishops on squares
    /// of one colour.
    #[inline(always)]
    pub fn is_dead(&self) -> bool {
        self.armies.white.pawns.is_empty()
            && self.armies.black.pawns.is_empty()
            && self.non_pawns_cannot_mate()
    }

    #[inline(never)]
    fn non_pawns_cannot_mate(&self) -> bool {
        let white = &self.armies.white;
        let black = &self.armies.black;
        let material = white.material + black.material;
        material == MINOR_VALUE || white.colours_covered() | black.colours_covered() != BOTH_COLOURS
    }

    /// Whether the fifty-move rule can end a line within `depth` plies. Pruning would miss that draw.
    pub fn fifty_moves_in_reach(&self, depth: Int) -> bool {
        self.quiet_plies + depth - FIFTY_MOVES >= 0
    }

    /// Builds the piece lists and the maps from the board, and makes this the root.
    ///
    /// Each side must have a king and at most 15 other pieces.
    pub fn rebuild(&mut self) {
        self.ply = 0;
        self.maps.clear();
        for kind in (PAWN..=KING).rev() {
            for square in 0..64 {
                let piece = self.board[square];
                if piece.abs() == kind {
                    self.list_piece(piece, square);
                }
            }
        }
    }

    fn list_piece(&mut self, piece: Piece, square: Square) {
        let army = self.armies.of_mut(Side::of(piece));
        let mut slot = KING_SLOT;
        if piece.abs() == KING {
            army.reset(piece, square);
        } else {
            slot = army.first - 1;
            army.first = slot;
            army.add(slot, piece, square);
        }
        self.slots[square] = slot;
        self.maps.add_piece(&self.board, square, slot);
        self.maps.forget_changes();
    }

    /// Makes the position after the one move made the new root.
    pub fn commit(&mut self) {
        self.ply = 0;
        self.maps.forget_changes();
        self.game_ply = self.game_ply.min(Int::MAX / 2) + 1;
        self.quiet_plies = self.quiet_plies.min(FIFTY_MOVES);
        if self.line[0].played.promotes() {
            // Puts the piece list back in order of value.
            self.rebuild();
        }
    }

    /// Whether there is room on the ply stack and in the change list for another move.
    pub fn has_room(&self) -> bool {
        self.ply != MAX_PLY as Int && self.maps.has_room()
    }
}

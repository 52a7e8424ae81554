//! A position as the protocol gives it. Squares run from 0 (a1) to 63 (h8).

use super::name::letters::{B, K, N, P, Q, R};
use super::target::{Int, Table};

/// An empty square, or a move that does not promote.
pub const EMPTY: Int = 0;
/// A white pawn. Black's pieces are the negatives of White's.
pub const PAWN: Int = 1;
/// A white knight.
pub const KNIGHT: Int = 2;
/// A white bishop.
pub const BISHOP: Int = 3;
/// A white rook.
pub const ROOK: Int = 4;
/// A white queen.
pub const QUEEN: Int = 5;
/// The white king.
pub const KING: Int = 6;

/// White's right to castle short, as a bit of [`Setup::castling`].
pub const WHITE_KINGSIDE: Int = 1;
/// White's right to castle long.
pub const WHITE_QUEENSIDE: Int = 2;
/// Black's right to castle short.
pub const BLACK_KINGSIDE: Int = 4;
/// Black's right to castle long.
pub const BLACK_QUEENSIDE: Int = 8;

/// No en passant square.
pub const NO_SQUARE: Int = -1;

pub(super) static PIECE_LETTERS: Table<Int, 7> = Table([b'.' as Int, P, N, B, R, Q, K]);

static BACK_RANK: Table<Int, 8> = Table([ROOK, KNIGHT, BISHOP, QUEEN, KING, BISHOP, KNIGHT, ROOK]);

/// How many of each kind a side can have without spending one of its eight pawns.
static UNPROMOTED: Table<Int, 7> = Table([0, 0, 2, 2, 2, 1, 1]);

/// A position. One that a request delivers has one king a side, no more pieces than promotion
/// allows, no pawn on an end rank, and castling and en passant rights that fit the board. Only the
/// engine can tell whether the side that has just moved is in check.
#[derive(Debug, Default)]
pub struct Setup {
    /// The piece on each square: positive for White, negative for Black.
    pub squares: Table<Int, 64>,
    /// Whose turn it is.
    pub white_to_move: bool,
    /// The castling rights that remain.
    pub castling: Int,
    /// The square that a pawn has just passed over, or [`NO_SQUARE`].
    pub en_passant: Int,
    /// Plies since the last capture or pawn move, up to 9,999.
    pub halfmove_clock: Int,
    /// The number of the move about to be played, up to 9,999.
    pub move_number: Int,
}

impl Setup {
    /// Sets up the initial position.
    pub fn set_initial(&mut self) {
        for square in 16..48 {
            self.squares[square] = EMPTY;
        }
        for file in 0..8 {
            self.squares[file] = BACK_RANK[file];
            self.squares[8 + file] = PAWN;
            self.squares[48 + file] = -PAWN;
            self.squares[56 + file] = -BACK_RANK[file];
        }
        self.white_to_move = true;
        self.castling = WHITE_KINGSIDE | WHITE_QUEENSIDE | BLACK_KINGSIDE | BLACK_QUEENSIDE;
        self.en_passant = NO_SQUARE;
        self.halfmove_clock = 0;
        self.move_number = 1;
    }

    pub(super) fn is_sound(&self) -> bool {
        self.castling < 16
            && self.has_possible_material(1)
            && self.has_possible_material(-1)
            && self.allows_castling(self.castling & 3, 0, 1)
            && self.allows_castling(self.castling >> 2, 56, -1)
            && self.allows_en_passant()
    }

    fn has_possible_material(&self, sign: Int) -> bool {
        let mut counts: Table<Int, 7> = Table::default();
        let mut pawns_spent: Int = 0;
        for square in 0..64 {
            let kind = self.squares[square] * sign;
            if kind == PAWN && !matches!(square, 8..=55) {
                return false;
            }
            if kind > EMPTY {
                counts[kind] += 1;
                if counts[kind] > UNPROMOTED[kind] {
                    pawns_spent += 1;
                }
            }
        }
        counts[KING] == 1 && pawns_spent <= 8
    }

    fn allows_castling(&self, rights: Int, corner: Int, sign: Int) -> bool {
        let rook = ROOK * sign;
        (rights == 0 || self.squares[corner + 4] == KING * sign)
            && (rights & WHITE_KINGSIDE == 0 || self.squares[corner + 7] == rook)
            && (rights & WHITE_QUEENSIDE == 0 || self.squares[corner] == rook)
    }

    fn allows_en_passant(&self) -> bool {
        let passed = self.en_passant;
        let sign: Int = if self.white_to_move { 1 } else { -1 };
        let rank = if self.white_to_move { 5 } else { 2 };
        let ahead = 8 * sign;
        passed == NO_SQUARE
            || (passed >> 3 == rank
                && self.squares[passed] == EMPTY
                && self.squares[passed + ahead] == EMPTY
                && self.squares[passed - ahead] == -sign)
    }
}

//! The position, and making and unmaking moves.

use crate::machine::{Int, Table};
use crate::protocol::{BLACK_KINGSIDE, BLACK_QUEENSIDE, WHITE_KINGSIDE, WHITE_QUEENSIDE};
use crate::protocol::{EMPTY, KING, NO_SQUARE, PAWN, PackedMove, Setup};

/// Sixteen times the rank, plus the file. A step off the board sets a bit of 0x88.
pub type Square = Int;
/// `PAWN` to `KING` for White, their negatives for Black, or `EMPTY`.
pub type Piece = Int;

/// The step to the next rank.
pub const UP: Int = 16;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Side {
    #[default]
    White,
    Black,
}

impl Side {
    pub fn other(self) -> Side {
        match self {
            Side::White => Side::Black,
            Side::Black => Side::White,
        }
    }

    /// A piece, a step or a score as it is for this side, given White's.
    pub fn relative(self, value: Int) -> Int {
        match self {
            Side::White => value,
            Side::Black => -value,
        }
    }
}

pub fn is_on_board(square: Square) -> bool {
    square & 0x88 == 0
}

/// The square that the protocol numbers from 0 (a1) to 63 (h8).
pub fn square_at(number: Int) -> Square {
    number + (number & 56)
}

fn number_of(square: Square) -> Int {
    (square + (square & 7)) >> 1
}

/// Castling is a move of the king by two squares.
#[derive(Clone, Copy, Default)]
pub struct Move {
    pub from: Square,
    pub to: Square,
    /// The kind of piece that a pawn becomes, or `EMPTY`.
    pub promotion: Piece,
    /// How early to try it. Only a capture or a promotion has more than 0.
    pub priority: Int,
}

impl Move {
    /// The move as the protocol has it.
    pub fn packed(self) -> PackedMove {
        PackedMove::new(number_of(self.from), number_of(self.to), self.promotion)
    }
}

/// What it takes to unmake a move.
#[derive(Clone, Copy)]
pub struct Undo {
    moved: Piece,
    captured: Piece,
    castling: Int,
    en_passant: Option<Square>,
}

#[derive(Default)]
pub struct Board {
    /// A `Table` is an array that an `Int` indexes.
    pub squares: Table<Piece, 128>,
    pub side: Side,
    pub castling: Int,
    /// The square that a pawn has just passed over.
    pub en_passant: Option<Square>,
    kings: [Square; 2],
}

impl Board {
    pub fn set_up(&mut self, setup: &Setup) {
        for number in 0..64 {
            self.put(square_at(number), setup.squares[number]);
        }
        self.side = if setup.white_to_move {
            Side::White
        } else {
            Side::Black
        };
        self.castling = setup.castling;
        self.en_passant = match setup.en_passant {
            NO_SQUARE => None,
            number => Some(square_at(number)),
        };
    }

    pub fn king(&self, side: Side) -> Square {
        self.kings[side as usize]
    }

    /// Makes a move, which may leave the mover's king in check.
    pub fn make(&mut self, chosen: Move) -> Undo {
        let Move { from, to, .. } = chosen;
        let undo = Undo {
            moved: self.squares[from],
            captured: self.squares[to],
            castling: self.castling,
            en_passant: self.en_passant,
        };
        self.squares[from] = EMPTY;
        match chosen.promotion {
            EMPTY => self.put(to, undo.moved),
            kind => self.put(to, self.side.relative(kind)),
        }
        self.en_passant = None;
        let behind = to - self.side.relative(UP);
        match undo.moved.abs() {
            PAWN if undo.en_passant == Some(to) => self.squares[behind] = EMPTY,
            PAWN if (to - from).abs() == 2 * UP => self.en_passant = Some(behind),
            KING if (to - from).abs() == 2 => self.swap_rook(from, to),
            _ => {}
        }
        self.castling &= !(rights_at(from) | rights_at(to));
        self.side = self.side.other();
        undo
    }

    pub fn unmake(&mut self, chosen: Move, undo: Undo) {
        let Move { from, to, .. } = chosen;
        self.side = self.side.other();
        self.castling = undo.castling;
        self.en_passant = undo.en_passant;
        self.put(from, undo.moved);
        self.squares[to] = undo.captured;
        let behind = to - self.side.relative(UP);
        match undo.moved.abs() {
            PAWN if undo.en_passant == Some(to) => self.squares[behind] = -undo.moved,
            KING if (to - from).abs() == 2 => self.swap_rook(from, to),
            _ => {}
        }
    }

    fn put(&mut self, square: Square, piece: Piece) {
        self.squares[square] = piece;
        if piece == KING {
            self.kings[Side::White as usize] = square;
        } else if piece == -KING {
            self.kings[Side::Black as usize] = square;
        }
    }

    /// Moves the rook of a king that castles, or moves it back.
    fn swap_rook(&mut self, from: Square, to: Square) {
        let corner = if to > from { from + 3 } else { from - 4 };
        let crossed = (from + to) >> 1;
        let piece = self.squares[corner];
        self.squares[corner] = self.squares[crossed];
        self.squares[crossed] = piece;
    }
}

/// The castling rights that end with a move from this square or to it.
fn rights_at(square: Square) -> Int {
    match square {
        0x00 => WHITE_QUEENSIDE,
        0x04 => WHITE_QUEENSIDE | WHITE_KINGSIDE,
        0x07 => WHITE_KINGSIDE,
        0x70 => BLACK_QUEENSIDE,
        0x74 => BLACK_QUEENSIDE | BLACK_KINGSIDE,
        0x77 => BLACK_KINGSIDE,
        _ => 0,
    }
}

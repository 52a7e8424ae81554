//! The position, held three ways as Lachex held it: bitboards, a board of numbers, piece arrays.
//!
//! Each man keeps one number all game, promoted or not. White's back rank is 1 to 8 and its pawns
//! 9 to 16, from the a-file; Black's are 17 to 32.

mod play;
mod set_up;
mod tally;

use ironmate_machine::cray::{Int, Table};

use crate::chess::{RANK_1, RANK_8, bit, place};
use crate::generate::{Detector, Generator};
use crate::moves::MAX_PLY;
use crate::tables::{INC_ROW, INDEX_KEY, LOCK_KEY, TALLY};

pub use ironmate_bitboard::draws::FIFTY_MOVES;
pub use play::rook_post;
pub use tally::Tally;

pub const MEN_PER_SIDE: Int = 16;
pub const NO_MAN: Int = 0;
const WHITE_KING: Int = 5;

/// The squares that a pawn can be captured on en passant.
pub const EN_PASSANT_RANKS: u64 = RANK_1 >> 16 | RANK_8 << 16;

/// Stands for the ply of a null move when there is none: no repetition reaches back so far.
const NO_PASS: Int = -FIFTY_MOVES;

/// The lowest number of a man of `side`.
#[inline(always)]
pub fn first_man(side: Int) -> Int {
    side * MEN_PER_SIDE + 1
}

/// The 81-bit BCH signature, laid out as its keys are. Only the transposition table reads the index,
/// which also holds the key of a late half-move clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    pub lock: u64,
    pub index: u64,
}

impl Signature {
    #[inline(always)]
    fn toggle(&mut self, place: Int) {
        self.lock ^= LOCK_KEY[place];
        self.index ^= INDEX_KEY[place];
    }
}

/// What is quicker to save before a move than to work back to afterwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct State {
    pub signature: Signature,
    pub tally: Tally,
    pub occupied: u64,
    /// The occupied squares of the board turned half round.
    pub turned: u64,
    /// The men of the side to move.
    pub own: u64,
    /// The rooks that may castle, their kings, and the square behind a pawn's double step.
    pub rights: u64,
    /// Plies since the last capture or pawn move.
    pub clock: Int,
}

#[derive(Clone, Copy, Default)]
struct Undo {
    state: State,
    victim: Int,
    victim_piece: Int,
}

/// A position, with the way back to the root of the search and the game before it.
#[derive(Default)]
pub struct Board {
    /// How its moves are listed. No new position changes this.
    pub generator: Generator,
    /// How attacks on it are found, likewise.
    pub detector: Detector,
    pub side: Int,
    pub state: State,
    /// By piece, the twelve bitboards.
    pub bitboards: Table<u64, 13>,
    /// By square, the number of the man there.
    pub man: Table<Int, 64>,
    /// By number, the man's piece, which is zero if he is missing.
    pub piece: Table<Int, 33>,
    /// By number, the man's square.
    pub square: Table<Int, 33>,
    /// By number, the man's row of the INC array.
    pub row: Table<Int, 33>,
    /// The locks of the last `FIFTY_MOVES` positions before the root, then of each ply.
    pub history: Table<u64, { (FIFTY_MOVES + MAX_PLY + 2) as usize }>,
    /// The ply of the position after the null move, or `NO_PASS`.
    passed_at: Int,
    undo: Table<Undo, { (MAX_PLY + 1) as usize }>,
}

impl Board {
    #[inline(always)]
    pub fn king(&self, side: Int) -> Int {
        self.square[side * MEN_PER_SIDE + WHITE_KING]
    }

    #[inline(always)]
    pub fn piece_on(&self, square: Int) -> Int {
        self.piece[self.man[square]]
    }

    /// The men of the side that is not to move.
    #[inline(always)]
    pub fn enemy(&self) -> u64 {
        self.state.occupied ^ self.state.own
    }

    /// Puts a man on an empty square. The caller sees to `state.own`.
    pub fn put(&mut self, man: Int, piece: Int, square: Int) {
        self.enter(man, piece, square);
        self.toggle(piece, square);
        self.state.tally.add(TALLY[place(piece, square)]);
    }

    /// Takes a man off the board. The caller sees to `state.own`.
    #[inline(always)]
    fn lift(&mut self, man: Int, piece: Int, square: Int) {
        self.man[square] = NO_MAN;
        self.piece[man] = 0;
        self.row[man] = man;
        self.bitboards[piece] ^= bit(square);
        self.toggle(piece, square);
        self.state.tally.subtract(TALLY[place(piece, square)]);
    }

    /// The part of putting a man down that is not in the state.
    #[inline(always)]
    fn enter(&mut self, man: Int, piece: Int, square: Int) {
        self.row[man] = INC_ROW[place(piece, square)];
        self.bitboards[piece] ^= bit(square);
        self.man[square] = man;
        self.piece[man] = piece;
        self.square[man] = square;
    }

    #[inline(always)]
    fn toggle(&mut self, piece: Int, square: Int) {
        self.state.signature.toggle(place(piece, square));
        self.state.occupied ^= bit(square);
        self.state.turned ^= 1 << square;
    }
}

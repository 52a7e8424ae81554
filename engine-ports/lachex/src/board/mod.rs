//! The position, held three ways as Lachex held it: bitboards, a board of numbers, piece arrays.
//!
//! Each piece keeps one number, its id, all game, promoted or not. White's back rank is 1 to 8 and
//! its pawns 9 to 16, from the a-file; Black's are 17 to 32.

mod accumulator;
mod play;
mod set_up;

use ironmate_machine::cray::{Int, Table};

use crate::chess::{RANK_1, RANK_8, bit, place};
use crate::generate::{Detector, Generator};
use crate::moves::MAX_PLY;
use crate::tables::{ACCUMULATOR, INC_ROW, INDEX_KEY, LOCK_KEY};

pub use accumulator::Accumulator;
pub use ironmate_bitboard::draws::FIFTY_MOVES;
pub use play::rook_post;

pub const PIECES_PER_SIDE: Int = 16;
pub const NO_PIECE: Int = 0;
const WHITE_KING: Int = 5;

/// The squares that a pawn can be captured on en passant.
pub const EN_PASSANT_RANKS: u64 = RANK_1 >> 16 | RANK_8 << 16;

/// Stands for the ply of a null move when there is none: no repetition reaches back so far.
const NO_PASS: Int = -FIFTY_MOVES;

/// The lowest id of a piece of `side`.
#[inline(always)]
pub fn first_id(side: Int) -> Int {
    side * PIECES_PER_SIDE + 1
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
    pub accumulator: Accumulator,
    pub occupied: u64,
    /// The occupied squares of the board turned half round.
    pub turned: u64,
    /// The pieces of the side to move.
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
    /// By square, the id of the piece there.
    pub man: Table<Int, 64>,
    /// By id, the kind and side of the piece, or zero if it is missing.
    pub piece: Table<Int, 33>,
    /// By id, the piece's square.
    pub square: Table<Int, 33>,
    /// By id, the piece's row of the INC array.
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
        self.square[side * PIECES_PER_SIDE + WHITE_KING]
    }

    #[inline(always)]
    pub fn piece_on(&self, square: Int) -> Int {
        self.piece[self.man[square]]
    }

    /// The pieces of the side that is not to move.
    #[inline(always)]
    pub fn enemy(&self) -> u64 {
        self.state.occupied ^ self.state.own
    }

    /// Puts a piece on an empty square. The caller sees to `state.own`.
    pub fn put(&mut self, id: Int, piece: Int, square: Int) {
        self.enter(id, piece, square);
        self.toggle(piece, square);
        self.state
            .accumulator
            .add(ACCUMULATOR[place(piece, square)]);
    }

    /// Takes a piece off the board. The caller sees to `state.own`.
    #[inline(always)]
    fn lift(&mut self, id: Int, piece: Int, square: Int) {
        self.man[square] = NO_PIECE;
        self.piece[id] = 0;
        self.row[id] = id;
        self.bitboards[piece] ^= bit(square);
        self.toggle(piece, square);
        self.state
            .accumulator
            .subtract(ACCUMULATOR[place(piece, square)]);
    }

    /// The part of putting a piece down that is not in the state.
    #[inline(always)]
    fn enter(&mut self, id: Int, piece: Int, square: Int) {
        self.row[id] = INC_ROW[place(piece, square)];
        self.bitboards[piece] ^= bit(square);
        self.man[square] = id;
        self.piece[id] = piece;
        self.square[id] = square;
    }

    #[inline(always)]
    fn toggle(&mut self, piece: Int, square: Int) {
        self.state.signature.toggle(place(piece, square));
        self.state.occupied ^= bit(square);
        self.state.turned ^= 1 << square;
    }
}

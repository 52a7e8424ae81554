//! The choice among the ways to list the non-pawn pieces' moves, and among those to detect attacks.
//!
//! The usual methods are tested for first, so that having others costs them one branch.

use ironmate_machine::cray::{HAS_COMPRESS, HAS_GATHER, Int, Table};

use super::{bitboards, fill, inc, mailbox, packed, rays};
use crate::board::Board;
use crate::moves::MoveList;

/// A way to list the moves of knights, bishops, rooks and queens: a value of the option `MOVEGEN`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Generator {
    /// Vectors over the squares that a non-pawn piece could reach on an empty board.
    #[default]
    Packed,
    /// A scalar walk from square to square.
    Mailbox,
    /// Scalar operations on sets of squares.
    Bitboards,
    /// A strided vector load for each ray.
    Rays,
    /// Shifts and masks, with a lane for each slider.
    Fill,
    /// Vectors over whole rows of the INC array.
    Inc,
}

/// A way to find the pieces that attack a square: a value of the option `ATTACK`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detector {
    /// One gather from the INC array.
    #[default]
    Gather,
    /// A scalar loop over the same words.
    Loop,
    /// Strided vector loads outward from the square.
    Rays,
}

/// The fastest generator that the machine has the instructions for.
pub const USUAL_GENERATOR: Generator = if HAS_GATHER && HAS_COMPRESS {
    Generator::Packed
} else {
    Generator::Bitboards
};

/// The fastest detector, likewise.
pub const USUAL_DETECTOR: Detector = if HAS_GATHER {
    Detector::Gather
} else {
    Detector::Loop
};

pub const GENERATOR_COUNT: Int = 6;
pub const DETECTOR_COUNT: Int = 3;

/// The generators, by their numbers.
pub static GENERATORS: Table<Generator, { GENERATOR_COUNT as usize }> = Table([
    Generator::Packed,
    Generator::Mailbox,
    Generator::Bitboards,
    Generator::Rays,
    Generator::Fill,
    Generator::Inc,
]);

/// The detectors, by their numbers.
pub static DETECTORS: Table<Detector, { DETECTOR_COUNT as usize }> =
    Table([Detector::Gather, Detector::Loop, Detector::Rays]);

/// Lists the non-pawn pieces' moves to `targets`. If those are only some of the empty squares, a
/// generator may list the moves to all of them.
#[inline(always)]
pub fn piece_moves(board: &Board, targets: u64, list: &mut MoveList, end: Int) -> Int {
    if board.generator == USUAL_GENERATOR {
        return if HAS_GATHER && HAS_COMPRESS {
            packed::moves(board, targets, list, end)
        } else {
            bitboards::moves(board, targets, list, end)
        };
    }
    dispatch_piece_moves(board, targets, list, end)
}

/// Calls the chosen generator with no fast path for the default one, so that comparisons are fair.
#[inline(always)]
pub fn dispatch_piece_moves(board: &Board, targets: u64, list: &mut MoveList, end: Int) -> Int {
    match board.generator {
        Generator::Mailbox => mailbox::moves(board, targets, list, end),
        Generator::Bitboards => bitboards::moves(board, targets, list, end),
        Generator::Rays => rays::moves(board, targets, list, end),
        Generator::Fill => fill::moves(board, targets, list, end),
        Generator::Inc => inc::moves(board, targets, list, end),
        Generator::Packed => packed::moves(board, targets, list, end),
    }
}

/// The pieces of `side` that attack `square` through `occupied`. Lane 0 is the side's first piece.
/// One that is on the board but not in `occupied` may be among them.
#[inline(always)]
pub fn attackers(board: &Board, side: Int, square: Int, occupied: u64) -> u64 {
    if HAS_GATHER && board.detector == Detector::Gather {
        inc::attackers(board, side, square, occupied)
    } else {
        other_detector(board, side, square, occupied)
    }
}

/// The attackers of `square`, on a board whose detector is known not to be the gather.
#[inline(always)]
pub fn other_detector(board: &Board, side: Int, square: Int, occupied: u64) -> u64 {
    if board.detector == Detector::Loop {
        inc::attackers_by_loop(board, side, square, occupied)
    } else {
        rays::attackers(board, side, square, occupied)
    }
}

//! A principal variation.

use ironmate_machine::nova::{Int, Table};
use ironmate_protocol::nova::Basis;

use crate::moves::Move;

/// The moves of a line that are kept.
pub const LINE_LENGTH: Int = 8;

/// The start of a line of play. It ends early at [`Move::NONE`].
#[derive(Clone, Copy, Default)]
pub struct Line {
    pub moves: Table<Move, 8>,
}

impl Line {
    pub fn first(&self) -> Move {
        self.moves[0]
    }

    pub fn clear(&mut self) {
        self.moves[0] = Move::NONE;
    }

    /// Makes this a line of one move.
    pub fn set(&mut self, only: Move) {
        self.moves[0] = only;
        self.moves[1] = Move::NONE;
    }
}

/// The outcome of a search of the root.
#[derive(Clone, Copy, Default)]
pub struct Verdict {
    pub depth: Int,
    pub score: Int,
    pub basis: Basis,
    pub line: Line,
}

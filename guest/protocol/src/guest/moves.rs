//! Moves as the protocol has them, whatever an engine's own form is.

use super::reply::print_move;
use super::target::{Int, Table};

/// More moves than a position can have: nine queens and the other pieces reach 321 squares.
pub(super) const MAX_MOVES: usize = 321;

/// A move in fifteen bits. From the top: three of promotion, six of destination and six of origin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PackedMove(Int);

impl PackedMove {
    /// `promotion` is `EMPTY`, or from `KNIGHT` to `QUEEN`.
    #[inline(never)]
    pub fn new(from: Int, to: Int, promotion: Int) -> PackedMove {
        PackedMove(((promotion & 7) << 6 | to & 63) << 6 | from & 63)
    }

    /// Prints a blank and the move.
    #[inline(never)]
    pub fn print(self) {
        print_move(self.0 & 63, self.0 >> 6 & 63, self.0 >> 12);
    }
}

/// The moves after `ONLY`, to which the root is restricted if there are any.
#[derive(Debug, Default)]
pub(super) struct RootFilter {
    count: Int,
    moves: Table<PackedMove, MAX_MOVES>,
}

impl RootFilter {
    pub(super) fn clear(&mut self) {
        self.count = 0;
    }

    pub(super) fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Adds a move, and says whether there was room.
    pub(super) fn add(&mut self, allowed: PackedMove) -> bool {
        if self.count == MAX_MOVES as Int {
            return false;
        }
        self.moves[self.count] = allowed;
        self.count += 1;
        true
    }

    pub(super) fn allows(&self, legal: PackedMove) -> bool {
        for index in 0..self.count {
            if self.moves[index] == legal {
                return true;
            }
        }
        self.is_empty()
    }
}

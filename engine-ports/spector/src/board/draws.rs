//! The record of the game, and the draws that need no move list.

use ironmate_bitboard::chess::{BISHOP, BLACK, KING, KNIGHT, LIGHT_SQUARES, WHITE};
use ironmate_machine::cray::Int;

use super::Board;
use crate::bits::is_several;
use crate::moves::Move;

/// In plies.
pub const FIFTY_MOVES: Int = 100;

impl Board {
    /// Makes a move of the game, whose result becomes the root. A game may be of any length.
    pub fn commit(&mut self, made: Move) {
        self.play(made);
        self.ply = 0;
        for age in 0..FIFTY_MOVES {
            self.keys[age] = self.keys[age + 1];
        }
        self.state.clock = self.state.clock.min(FIFTY_MOVES);
        self.state.reversible = self.state.reversible.min(FIFTY_MOVES);
    }

    #[inline(always)]
    pub(super) fn record_key(&mut self) {
        self.keys[FIFTY_MOVES + self.ply] = self.key();
    }

    /// Whether the position has been seen before, in the game or since the root.
    #[inline(always)]
    pub fn is_repetition(&self) -> bool {
        let mut age = 4;
        while age <= self.state.reversible {
            if self.keys[FIFTY_MOVES + self.ply - age] == self.key() {
                return true;
            }
            age += 2;
        }
        false
    }

    /// Whether the kings have no company but one knight, or bishops on one colour.
    #[inline(always)]
    pub fn lacks_mating_material(&self) -> bool {
        let others = self.occupied ^ self.pieces[KING + WHITE] ^ self.pieces[KING + BLACK];
        let bishops = self.pieces[BISHOP + WHITE] | self.pieces[BISHOP + BLACK];
        if others == bishops {
            bishops & LIGHT_SQUARES == 0 || bishops & !LIGHT_SQUARES == 0
        } else {
            !is_several(others)
                && others == self.pieces[KNIGHT + WHITE] | self.pieces[KNIGHT + BLACK]
        }
    }
}

//! The record of the game, and the draws that need no move list.

use ironmate_bitboard::chess::{BISHOP, BLACK, KING, KNIGHT, WHITE};
use ironmate_bitboard::draws::{FIFTY_MOVES, SHORTEST_CYCLE, lacks_mating_material};

use super::Board;
use crate::moves::Move;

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
        let mut age = SHORTEST_CYCLE;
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
        let knights = self.pieces[KNIGHT + WHITE] | self.pieces[KNIGHT + BLACK];
        lacks_mating_material(others, knights, bishops)
    }
}

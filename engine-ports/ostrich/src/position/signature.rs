//! Two words that stand for an arrangement of pieces.

use ironmate_machine::nova::Generated;

use crate::geometry::Square;
use crate::pieces::Piece;
use crate::tables;

/// Two random words for each square, 64 entries apart.
pub static SQUARE_KEYS: Generated<u16, 128> = Generated::new(tables::square_keys);

/// The sum of each piece's code times its square's key. It adds, because the Nova has no XOR.
#[derive(Clone, Copy, Default)]
pub struct Signature {
    pub low: u16,
    pub high: u16,
}

impl Signature {
    /// Counts a piece of code 1 on `square`.
    pub fn add(&mut self, square: Square) {
        self.low = self.low.wrapping_add(SQUARE_KEYS[square]);
        self.high = self.high.wrapping_add(SQUARE_KEYS[square + 64]);
    }

    pub fn remove(&mut self, square: Square) {
        self.low = self.low.wrapping_sub(SQUARE_KEYS[square]);
        self.high = self.high.wrapping_sub(SQUARE_KEYS[square + 64]);
    }

    pub fn shift(&mut self, piece: Piece, from: Square, to: Square) {
        let low = SQUARE_KEYS[to].wrapping_sub(SQUARE_KEYS[from]);
        let high = SQUARE_KEYS[to + 64].wrapping_sub(SQUARE_KEYS[from + 64]);
        self.low = self.low.wrapping_add(low.wrapping_mul(piece as u16));
        self.high = self.high.wrapping_add(high.wrapping_mul(piece as u16));
    }

    pub fn matches(&self, other: &Signature) -> bool {
        self.low == other.low && self.high == other.high
    }
}

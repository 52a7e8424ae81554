//! The sums over the pieces that the evaluation needs, kept up to date by one addition a move.

use ironmate_machine::cray::Int;

/// Five sums in one word. Scores are White's less Black's, and biased so as never to borrow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Accumulator(u64);

const MATERIAL_BIAS: Int = 1 << 15;
const PLACEMENT_BIAS: Int = 1 << 13;

impl Accumulator {
    // Where each sum starts.
    pub const MATERIAL: Int = 0;
    pub const OPENING: Int = 16;
    pub const ENDING: Int = 30;
    pub const PHASE: Int = 44;
    pub const PAWN_HASH: Int = 53;

    pub const EMPTY: Accumulator = Accumulator(
        MATERIAL_BIAS as u64
            | (PLACEMENT_BIAS as u64) << Accumulator::OPENING
            | (PLACEMENT_BIAS as u64) << Accumulator::ENDING,
    );

    #[inline(always)]
    pub fn add(&mut self, change: u64) {
        self.0 = self.0.wrapping_add(change);
    }

    #[inline(always)]
    pub fn subtract(&mut self, change: u64) {
        self.0 = self.0.wrapping_sub(change);
    }

    #[inline(always)]
    pub fn material(self) -> Int {
        self.field(Accumulator::MATERIAL, Accumulator::OPENING) - MATERIAL_BIAS
    }

    /// Piece placement by the opening's tables.
    #[inline(always)]
    pub fn opening(self) -> Int {
        self.field(Accumulator::OPENING, Accumulator::ENDING) - PLACEMENT_BIAS
    }

    /// Piece placement by the ending's tables.
    #[inline(always)]
    pub fn ending(self) -> Int {
        self.field(Accumulator::ENDING, Accumulator::PHASE) - PLACEMENT_BIAS
    }

    /// The non-pawn pieces of both sides: 1 for a knight or bishop, 3 for a rook and 6 for a queen.
    #[inline(always)]
    pub fn phase(self) -> Int {
        self.field(Accumulator::PHASE, Accumulator::PAWN_HASH)
    }

    /// Eleven bits that depend only on the pawns.
    #[inline(always)]
    pub fn pawn_hash(self) -> Int {
        (self.0 >> Accumulator::PAWN_HASH) as Int
    }

    #[inline(always)]
    fn field(self, start: Int, end: Int) -> Int {
        (self.0 >> start & ((1 << (end - start)) - 1)) as Int
    }
}

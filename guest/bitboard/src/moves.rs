//! Moves, packed into the low sixteen bits of a word.

use ironmate_machine::cray::Int;
use ironmate_protocol::cray::{EMPTY, PackedMove, Request, print_move};

use crate::chess::KNIGHT;
use crate::setup::protocol_kind;

/// The kind of a move with no side effect. A promotion's kind is the kind of piece that it makes.
pub const PLAIN: Int = 0;
/// The kind of a pawn's advance by two squares.
pub const DOUBLE_STEP: Int = 1;
/// The kind of a capture en passant.
pub const EN_PASSANT: Int = 2;
/// The kind of the king's move in castling.
pub const CASTLING: Int = 3;

/// The position of the origin in a move.
pub const FROM_SHIFT: Int = 6;
const KIND_SHIFT: Int = 12;
/// The width of a move. Lists and tables keep their own data above it.
pub const MOVE_WIDTH: Int = 16;
/// The mask of a move's two squares.
pub const PATH_BITS: u64 = (1 << KIND_SHIFT) - 1;
/// The mask of a whole move.
pub const MOVE_BITS: u64 = (1 << MOVE_WIDTH) - 1;

/// From the top: four bits of kind, six of origin and six of destination.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Move(pub u64);

impl Move {
    /// No move, or the null move.
    pub const NONE: Move = Move(0);

    /// The move of this kind between two squares.
    #[inline(always)]
    pub fn new(from: Int, to: Int, kind: Int) -> Move {
        Move((kind * 4096 + from * 64 + to) as u64)
    }

    /// The move to a square from `step` before it. Only the first term changes in a loop.
    #[inline(always)]
    pub fn stepping(to: Int, step: Int, kind: Int) -> Move {
        Move((to * 65 + (kind * 4096 - step * 64)) as u64)
    }

    /// The move in the low bits of a word.
    #[inline(always)]
    pub fn unpack(word: u64) -> Move {
        Move(word & MOVE_BITS)
    }

    /// A word for a move list. `rank` is not negative, and the highest is tried first.
    #[inline(always)]
    pub fn ranked(self, rank: Int) -> u64 {
        (rank as u64) << MOVE_WIDTH | self.0
    }

    /// The origin.
    #[inline(always)]
    pub fn from(self) -> Int {
        (self.0 >> FROM_SHIFT & 63) as Int
    }

    /// The destination.
    #[inline(always)]
    pub fn to(self) -> Int {
        (self.0 & 63) as Int
    }

    /// [`PLAIN`], a special kind, or the kind of piece that a pawn becomes.
    #[inline(always)]
    pub fn kind(self) -> Int {
        (self.0 >> KIND_SHIFT) as Int
    }

    /// Whether a pawn promotes.
    #[inline(always)]
    pub fn is_promotion(self) -> bool {
        self.kind() >= KNIGHT
    }

    /// Whether this is the move that a `MOVE` request names.
    pub fn matches(self, request: &Request) -> bool {
        self.from() == request.from
            && self.to() == request.to
            && self.protocol_promotion() == request.promotion
    }

    /// The move in the protocol's form.
    pub fn pack(self) -> PackedMove {
        PackedMove::new(self.from(), self.to(), self.protocol_promotion())
    }

    /// Prints a blank and the move.
    pub fn print(self) {
        print_move(self.from(), self.to(), self.protocol_promotion());
    }

    fn protocol_promotion(self) -> Int {
        if self.is_promotion() {
            protocol_kind(self.kind())
        } else {
            EMPTY
        }
    }
}

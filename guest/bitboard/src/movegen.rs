//! The interface of a move generator or an attack detector that `ironmate movegen --add` takes.
//!
//! A generator is a crate with this function. It writes each move of `side`'s knights, bishops,
//! rooks and queens that ends in `targets` to `list`, from `end` on, and returns the new end. The
//! engine lists the moves of pawns and kings, and drops those that leave the king in check.
//!
//! ```
//! use ironmate_bitboard::movegen::*;
//!
//! pub fn moves(
//!     side: Int,
//!     bitboards: &Bitboards,
//!     mailbox: &Mailbox,
//!     occupied: u64,
//!     targets: u64,
//!     list: &mut MoveList,
//!     end: Int,
//! ) -> Int {
//!     list[end] = Move::new(6, 21, PLAIN).0; // g1f3
//!     end + 1
//! }
//! ```
//!
//! A detector is a crate with this function. It returns the set of `side`'s pieces, of all six
//! kinds, that attack `square`. Only the squares in `occupied` block a slider: while the engine
//! works out an exchange, pieces that have gone are still in `bitboards` and `mailbox`. The result
//! may have those pieces or not.
//!
//! ```
//! use ironmate_bitboard::movegen::*;
//!
//! pub fn attackers(
//!     side: Int,
//!     bitboards: &Bitboards,
//!     mailbox: &Mailbox,
//!     occupied: u64,
//!     square: Int,
//! ) -> u64 {
//!     bitboards[PAWN + side] & pawn_attacks(bit(square), opponent(side))
//! }
//! ```

pub use ironmate_machine::cray::{Int, Lanes, Table, Vector};

pub use crate::chess::*;
pub use crate::moves::{Move, PLAIN};

/// By kind plus side, as in `KNIGHT + side`, the set of those pieces' squares.
pub type Bitboards = Table<u64, 13>;

/// By square, zero if it is empty. What other numbers mean is the engine's own affair.
pub type Mailbox = Table<Int, 64>;

/// The moves of a whole search. The words before a generator's `end` belong to its caller, and it
/// may use the next [`ROOM`] as it likes.
pub type MoveList = Table<u64, 29_184>;

/// The words of a [`MoveList`] that one call may write.
pub const ROOM: Int = 400;

//! The layout of the tree, which the host builds and the guests read.
//!
//! Moves lie in preorder, one to a word: each is followed by the replies to it, and then by its
//! alternatives. The low six bits are the origin and the next six the target, from 0 (a1) to 63 (h8).

/// The number of moves in `openings.txt`, counting once those that lines share.
pub const WORDS: usize = 3823;

/// The factor that places the target.
pub const TARGET: usize = 1 << 6;
/// Set if the move has no reply: a line ends with it.
pub const ENDS_LINE: usize = 1 << 12;
/// Set if another move from the same position follows this one's replies.
pub const HAS_ALTERNATIVE: usize = 1 << 13;

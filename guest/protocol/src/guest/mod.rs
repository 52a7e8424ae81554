//! What is the same on both machines.

use super::{
    Count, MAX_LINES, POLL_INTERVAL, STATUS_INTERVAL, Stopwatch, VARIATION_PLIES, print_int, target,
};

mod analysis;
mod limits;
mod moves;
mod name;
mod reply;
mod request;
mod scanner;
mod score;
mod setup;

pub use analysis::Analysis;
pub use limits::{Go, Limits, Statistics};
pub use moves::PackedMove;
pub use name::{BOOK, CPUS, HASH, Name, SEED, letters};
pub use reply::{
    Basis, Refusal, begin_best, begin_iteration, begin_moves, begin_partial, begin_status,
    end_best, end_line, end_term, print_move, print_no_move, print_perft, print_total, refuse,
    reply_ok,
};
pub use request::{Command, MAX_PERFT_DEPTH, Request};
pub use score::{DRAW, INFINITY, MATE, MATE_BOUND, is_mate, mated_at};
pub use setup::{
    BISHOP, BLACK_KINGSIDE, BLACK_QUEENSIDE, EMPTY, KING, KNIGHT, NO_SQUARE, PAWN, QUEEN, ROOK,
    Setup, WHITE_KINGSIDE, WHITE_QUEENSIDE,
};

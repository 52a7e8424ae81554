//! Printing replies.

use super::limits::Statistics;
use super::setup::{EMPTY, PIECE_LETTERS};
use super::target::{Int, print, put_char};
use super::{Count, print_int};

/// Why a request was not carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The line is not a request.
    Syntax,
    /// The move is not legal here.
    IllegalMove,
    /// The position could not arise in a game.
    IllegalPosition,
    /// The engine has no option of that name.
    UnknownOption,
    /// The option cannot take that value.
    BadValue,
}

/// What the score of the best move rests on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Basis {
    /// The search was stopped before it had scored any move, so this is the root's static score.
    #[default]
    Static,
    /// A search of the move, or the rules if there is no move.
    Exact,
    /// A search that was stopped when it knew only that the move is at least this good.
    LowerBound,
    /// Nothing: the move is from the book.
    Book,
}

/// Ends the answer to a request that was carried out.
#[inline(never)]
pub fn reply_ok() {
    print("OK\n");
}

/// Ends the answer to a request that was not.
#[inline(never)]
pub fn refuse(reason: Refusal) {
    print("ERR ");
    match reason {
        Refusal::Syntax => print("SYNTAX"),
        Refusal::IllegalMove => print("ILLEGAL MOVE"),
        Refusal::IllegalPosition => print("ILLEGAL POSITION"),
        Refusal::UnknownOption => print("UNKNOWN OPTION"),
        Refusal::BadValue => print("BAD VALUE"),
    }
    end_line();
}

/// Ends a line of moves.
#[inline(never)]
pub fn end_line() {
    print("\n");
}

/// Prints a blank and a move. `promotion` is `EMPTY`, or from `KNIGHT` to `QUEEN`.
#[inline(never)]
pub fn print_move(from: Int, to: Int, promotion: Int) {
    print(" ");
    print_square(from);
    print_square(to);
    if promotion != EMPTY {
        put_char(PIECE_LETTERS[promotion]);
    }
}

#[inline(never)]
fn print_square(square: Int) {
    put_char(b'A' as Int + (square & 7));
    put_char(b'1' as Int + (square >> 3));
}

#[inline(never)]
fn print_value(value: Int) {
    print(" ");
    print_int(value);
}

/// Begins the answer to `MOVES`. Follow it with [`print_move`] for each, and [`end_line`].
pub fn begin_moves() {
    print("MOVES");
}

/// Prints the answer to `PERFT`.
pub fn print_perft(paths: &Count) {
    print("PATHS ");
    paths.print();
    end_line();
}

/// Ends a line of the answer to `EVAL` that the engine began, as with `print("TERM MOBILITY")`.
#[inline(never)]
pub fn end_term(score: Int) {
    print_value(score);
    end_line();
}

/// Prints the last line of the answer to `EVAL`.
pub fn print_total(score: Int) {
    print("TOTAL");
    end_term(score);
}

/// Begins the report of an iteration. Follow it with [`print_move`] for each move of the principal
/// variation, and [`end_line`].
#[inline(never)]
pub fn begin_iteration(depth: Int, score: Int, statistics: &Statistics) {
    print("ITER");
    begin_variation(depth, score, statistics);
}

/// The same for the line of this `rank`, from 2, in an iteration that has several.
pub(super) fn begin_alternative(rank: Int, depth: Int, score: Int, statistics: &Statistics) {
    print("ALT");
    print_value(rank);
    begin_variation(depth, score, statistics);
}

/// The same for the best line of an unfinished iteration, if `GO` asked for `STATUS`.
#[inline(never)]
pub fn begin_partial(depth: Int, score: Int, statistics: &Statistics) {
    print("PART");
    begin_variation(depth, score, statistics);
}

#[inline(never)]
fn begin_variation(depth: Int, score: Int, statistics: &Statistics) {
    print_progress(depth, score, statistics);
    print(" PV");
}

/// Begins a report that has no score, if `GO` asked for `STATUS`. Follow it with [`print_move`] for
/// each move of a line that has not been searched, if there is one, and [`end_line`].
#[inline(never)]
pub fn begin_status(nodes: &Count) {
    print("STATUS NODES ");
    nodes.print();
    print(" PV");
}

/// Begins the result of a search. Follow it with [`print_move`] or [`print_no_move`], and
/// [`end_best`].
pub fn begin_best() {
    print("BEST");
}

/// Stands for the best move after checkmate or stalemate.
pub fn print_no_move() {
    print(" NONE");
}

/// Ends the line that [`begin_best`] began.
#[inline(never)]
pub fn end_best(depth: Int, score: Int, statistics: &Statistics, basis: Basis) {
    print_progress(depth, score, statistics);
    print(" LEAVES ");
    statistics.leaves.print();
    print(" GENERATED ");
    statistics.generated.print();
    match basis {
        Basis::Static => print(" STATIC"),
        Basis::Exact => {}
        Basis::LowerBound => print(" BOUND"),
        Basis::Book => print(" BOOK"),
    }
    end_line();
}

#[inline(never)]
fn print_progress(depth: Int, score: Int, statistics: &Statistics) {
    print(" DEPTH");
    print_value(depth);
    print(" SCORE");
    print_value(score);
    print(" NODES ");
    statistics.nodes.print();
}

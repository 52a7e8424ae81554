//! The static score. One routine scores a side, so the colours cannot be treated differently.

mod ending;
mod king;
mod pawns;
mod pieces;
mod tactics;
mod terms;

use ironmate_bitboard::chess::{BLACK, KING, WHITE, opponent};
use ironmate_machine::cray::{Int, print};
use ironmate_protocol::cray::{end_term, print_total};

use crate::bits::{PopCount, Scan};
use crate::board::Board;
use terms::Terms;

/// What it is worth to have the move.
const TEMPO: Int = 8;

/// The weight of a term that counts in full.
const FULL: Int = 16;
/// Non-pawn pieces worth no more than this are no danger to a king.
const HARMLESS_FORCE: Int = 800;
/// The danger grows by one step of weight with each so much more.
const FORCE_STEP: Int = 128;

/// One side's view of the position.
struct View {
    scan: Scan,
    pop_count: PopCount,
    side: Int,
    enemy: Int,
    king: Int,
    enemy_king: Int,
    /// How far the enemy's non-pawn pieces make it a middle game, up to `FULL`.
    danger: Int,
    /// How far the lack of them makes it an ending, up to `FULL`.
    calm: Int,
}

/// The score for the side to move.
#[inline(never)]
pub fn evaluate(board: &Board, pop_count: PopCount) -> Int {
    let raw = board.state.balance + TEMPO + position(board, pop_count);
    raw + ending::correction(board, raw)
}

/// The sum of the terms of the side to move, less that of the other.
#[inline(always)]
fn position(board: &Board, pop_count: PopCount) -> Int {
    match pop_count {
        PopCount::Instruction if board.scan == Scan::Instruction => position_by_instructions(board),
        PopCount::Instruction => position_by_scan_table(board),
        PopCount::Table if board.scan == Scan::Instruction => position_by_count_table(board),
        PopCount::Table => position_by_tables(board),
    }
}

#[inline(never)]
fn position_by_instructions(board: &Board) -> Int {
    position_by(Scan::Instruction, PopCount::Instruction, board)
}

#[inline(never)]
fn position_by_scan_table(board: &Board) -> Int {
    position_by(Scan::Table, PopCount::Instruction, board)
}

#[inline(never)]
fn position_by_count_table(board: &Board) -> Int {
    position_by(Scan::Instruction, PopCount::Table, board)
}

#[inline(never)]
fn position_by_tables(board: &Board) -> Int {
    position_by(Scan::Table, PopCount::Table, board)
}

#[inline(always)]
fn position_by(scan: Scan, pop_count: PopCount, board: &Board) -> Int {
    let white = terms_by(scan, pop_count, board, WHITE).sum();
    let black = terms_by(scan, pop_count, board, BLACK).sum();
    if board.side == WHITE {
        white - black
    } else {
        black - white
    }
}

#[inline(always)]
fn terms_by(scan: Scan, pop_count: PopCount, board: &Board, side: Int) -> Terms {
    let enemy = opponent(side);
    let danger = danger_from(board, enemy);
    let view = View {
        scan,
        pop_count,
        side,
        enemy,
        king: scan.first(board.pieces[KING + side]),
        enemy_king: scan.first(board.pieces[KING + enemy]),
        danger,
        calm: (FULL - 2 * danger).max(0),
    };
    let mut terms = Terms::default();
    let passers = pawns::score(board, &view, &mut terms);
    king::score(board, &view, passers, &mut terms);
    pieces::score(board, &view, &mut terms);
    tactics::score(board, &view, &mut terms);
    terms
}

#[inline(always)]
fn danger_from(board: &Board, side: Int) -> Int {
    let force = board.state.force[side] - HARMLESS_FORCE;
    force.clamp(0, FULL * FORCE_STEP) / FORCE_STEP
}

#[inline(always)]
fn weigh(score: Int, weight: Int) -> Int {
    score * weight / FULL
}

#[inline(never)]
fn terms_of(board: &Board, pop_count: PopCount, side: Int) -> Terms {
    terms_by(board.scan, pop_count, board, side)
}

/// Prints the answer to `EVAL`.
pub fn print_terms(board: &Board, pop_count: PopCount) {
    let own = terms_of(board, pop_count, board.side);
    let enemy = terms_of(board, pop_count, opponent(board.side));
    print("TERM MATERIAL");
    end_term(board.state.balance);
    own.print_lead_over(&enemy);
    print("TERM TEMPO");
    end_term(TEMPO);
    print("TERM ENDING");
    end_term(ending::correction(
        board,
        board.state.balance + TEMPO + own.sum() - enemy.sum(),
    ));
    print_total(evaluate(board, pop_count));
}

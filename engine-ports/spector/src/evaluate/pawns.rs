//! Pawns: their structure as whole sets, and then each passed pawn.

use ironmate_bitboard::chess::{PAWN, WHITE, beside, bit, forward, pawn_step, rank_of};
use ironmate_machine::cray::{Int, Table};

use super::{FULL, Terms, View, weigh};
use crate::bits::contains;
use crate::board::Board;
use crate::tables::{NEARNESS, pair};

const DOUBLED: Int = 12;
const ISOLATED: Int = 12;
const IN_THE_CENTRE: Int = 10;
/// By the steps still to go, what a passed pawn is worth. In the ending it is twice this.
static PASSER: Table<Int, 7> = Table([0, 76, 48, 28, 14, 8, 5]);
/// A pawn that a lone king cannot catch, less `RUNAWAY_STEP` for each step still to go.
const RUNAWAY: Int = 600;
const RUNAWAY_STEP: Int = 40;

/// d4, e4, d5 and e5.
pub const CENTRE: u64 = 0x0000_0018_1800_0000;

/// Scores the side's pawns, and returns the passed pawns of both sides.
#[inline(always)]
pub fn score(board: &Board, view: &View, terms: &mut Terms) -> u64 {
    let pawns = board.pieces[PAWN + view.side];
    let enemy_pawns = board.pieces[PAWN + view.enemy];
    let front = ahead(pawns, view.side);
    let rear = ahead(pawns, view.enemy);
    let enemy_front = ahead(enemy_pawns, view.enemy);
    let isolated = pawns & !beside(front | pawns | rear);
    terms.pawn_structure -=
        DOUBLED * view.pop_count.count(pawns & rear) + ISOLATED * view.pop_count.count(isolated);
    terms.placement += IN_THE_CENTRE * view.pop_count.count(pawns & CENTRE);

    let passers = pawns & !(rear | enemy_front | beside(enemy_front));
    let mut runaway = 0;
    let mut left = passers;
    while left != 0 {
        let pawn = view.scan.first(left);
        left ^= bit(pawn);
        let steps = if view.side == WHITE {
            7 - rank_of(pawn)
        } else {
            rank_of(pawn)
        };
        score_passer(board, view, pawn, steps, terms);
        if board.state.force[view.enemy] == 0 && outruns_king(board, view, pawn, steps) {
            runaway = runaway.max(RUNAWAY - RUNAWAY_STEP * steps);
        }
    }
    terms.passed_pawns += runaway;
    passers | enemy_pawns & !(front | beside(front))
}

#[inline(always)]
fn score_passer(board: &Board, view: &View, pawn: Int, steps: Int, terms: &mut Terms) {
    let worth = weigh(PASSER[steps], FULL + view.calm);
    let stop = pawn + pawn_step(view.side);
    let attackers = board.attacks.to[stop];
    let enemies = board.by_side[view.enemy];
    let control =
        view.pop_count.count(attackers & !enemies) - view.pop_count.count(attackers & enemies);
    terms.passed_pawns += worth;
    terms.stop_squares += worth / 4 * control.clamp(-1, 1);
    if contains(enemies, stop) {
        terms.blockade -= worth / 2;
    }
}

/// The rule of the square, for a pawn with a clear road.
#[inline(always)]
fn outruns_king(board: &Board, view: &View, pawn: Int, steps: Int) -> bool {
    let goal = pawn + steps * pawn_step(view.side);
    let chase = 7 - NEARNESS[pair(view.enemy_king, goal)] - Int::from(board.side == view.enemy);
    chase > steps.min(5) && ahead(bit(pawn), view.side) & board.occupied == 0
}

/// The squares on the files of `set` that lie before its members, as `side` sees it.
#[inline(always)]
pub fn ahead(set: u64, side: Int) -> u64 {
    let mut span = forward(set, side);
    if side == WHITE {
        span |= span >> 8;
        span |= span >> 16;
        span | span >> 32
    } else {
        span |= span << 8;
        span |= span << 16;
        span | span << 32
    }
}

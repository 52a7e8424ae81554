//! King safety in the middle game, and king activity in the ending.

use ironmate_bitboard::chess::{
    BLACK, FILE_A, FILE_H, PAWN, WHITE, beside, bit, file_of, forward, rank_of,
};
use ironmate_machine::cray::{Int, Table};

use super::{Terms, View, weigh};
use crate::bits::{contains, is_several};
use crate::board::Board;
use crate::tables::{CENTRALITY, NEARNESS, pair};

/// Each of the king's three files costs this without a pawn just before it.
const OPEN_SHIELD: Int = 20;
/// A pawn one step further on makes up for this much of it.
const LOOSE_SHIELD: Int = 12;
/// For each attacker after the first, on a square beside the king.
const EXTRA_ATTACKER: Int = 14;
/// For such a square, if the king is its only defender.
const LONE_DEFENDER: Int = 20;
/// By file, and for each rank that it has come forward, how exposed a king is.
static EXPOSED_FILE: Table<Int, 8> = Table([6, 0, 6, 26, 26, 22, 0, 6]);
const EXPOSED_RANK: Int = 16;
const CENTRAL: Int = 7;
const NEAR_PAWN: Int = 1;
const NEAR_PASSER: Int = 5;

#[inline(always)]
pub fn score(board: &Board, view: &View, passers: u64, terms: &mut Terms) {
    if view.danger > 0 {
        terms.pawn_shield -= weigh(best_shield_fault(board, view), view.danger);
        terms.multiple_attacks -= weigh(multiple_attacks(board, view), view.danger);
        terms.development -= weigh(exposure(view), view.danger);
    }
    if view.calm > 0 {
        terms.centralisation += weigh(CENTRAL * CENTRALITY[view.king], view.calm);
        terms.king_pawn_tropism += weigh(pawn_tropism(board, view, passers), view.calm);
    }
}

/// A king that may still castle is judged by the best shield open to it.
#[inline(always)]
fn best_shield_fault(board: &Board, view: &View) -> Int {
    let pawns = board.pieces[PAWN + view.side];
    let mut fault = shield_fault(view, pawns, bit(view.king));
    let mut castlers = board.state.castlers & board.by_side[view.side];
    while castlers != 0 {
        let corner = castlers & castlers.wrapping_neg();
        castlers ^= corner;
        fault = fault.min(shield_fault(view, pawns, corner));
    }
    fault
}

#[inline(always)]
fn shield_fault(view: &View, pawns: u64, king: u64) -> Int {
    let middle = king & !(FILE_A | FILE_H) | (king & FILE_A) >> 1 | (king & FILE_H) << 1;
    let row = forward(middle | beside(middle), view.side);
    let gaps = row & !pawns;
    OPEN_SHIELD * view.pop_count.count(gaps)
        - LOOSE_SHIELD * view.pop_count.count(forward(gaps, view.side) & pawns)
}

#[inline(always)]
fn multiple_attacks(board: &Board, view: &View) -> Int {
    let enemies = board.by_side[view.enemy];
    let mut fault = 0;
    let mut squares = board.attacks.from[view.king] & board.attacks.combined[view.enemy];
    while squares != 0 {
        let square = view.scan.first(squares);
        squares ^= bit(square);
        let attackers = board.attacks.to[square];
        if is_several(attackers & enemies) {
            fault += EXTRA_ATTACKER * (view.pop_count.count(attackers & enemies) - 1);
            if !is_several(attackers & !enemies) {
                fault += LONE_DEFENDER;
            }
        }
    }
    fault
}

#[inline(always)]
fn exposure(view: &View) -> Int {
    let rank = rank_of(view.king);
    let advance = if view.side == WHITE { rank } else { 7 - rank };
    EXPOSED_FILE[file_of(view.king)] + EXPOSED_RANK * advance
}

/// Both kings are drawn to the pawns of both sides, to guard them or to take them.
#[inline(always)]
fn pawn_tropism(board: &Board, view: &View, passers: u64) -> Int {
    let mut pull = 0;
    let mut pawns = board.pieces[PAWN + WHITE] | board.pieces[PAWN + BLACK];
    while pawns != 0 {
        let pawn = view.scan.first(pawns);
        pawns ^= bit(pawn);
        let weight = if contains(passers, pawn) {
            NEAR_PASSER
        } else {
            NEAR_PAWN
        };
        pull += weight * NEARNESS[pair(view.king, pawn)];
    }
    pull
}

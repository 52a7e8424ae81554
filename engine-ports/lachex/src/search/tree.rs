//! Alpha-beta above the horizon.
//!
//! Only the root scouts. Here every move gets the window that its node has: a score strictly between
//! `alpha` and `beta` is exact, and any other is a bound. Once the search is stopped, scores mean
//! nothing.

use ironmate_bitboard::draws::{SHORTEST_CYCLE, fifty_moves_in_reach};
use ironmate_machine::cray::Int;
use ironmate_protocol::cray::{DRAW, MATE_BOUND, mated_at};

use super::{Common, NO_SCORE, Searcher};
use crate::board::{Board, FIFTY_MOVES, first_id};
use crate::chess::{BISHOP, KNIGHT, QUEEN, ROOK, bit, count, opponent};
use crate::evaluate::estimate;
use crate::generate::{ILLEGAL, checks_after_move};
use crate::moves::{CASTLING, MAX_PLY, Move, list_start};
use crate::transposition::{AT_LEAST, AT_MOST, Entry};

/// The null move is not tried when the estimate is further below beta than this.
const NULL_MARGIN: Int = 60;

impl Searcher {
    /// The score of one move from a position `depth` plies above the horizon, or `NO_SCORE`.
    #[inline(never)]
    pub(super) fn score_move(
        &mut self,
        common: &Common,
        tried: Move,
        ply: Int,
        depth: Int,
        alpha: Int,
        beta: Int,
    ) -> Int {
        self.board.play(tried, ply);
        let checkers = checks_after_move(&self.board);
        let mut score = NO_SCORE;
        if checkers != ILLEGAL {
            self.count_node(common, tried, ply);
            let next = ply + 1;
            score = if self.is_drawn(next) {
                DRAW
            } else if depth == 1 {
                -self.quiesce(common, next, 0, -beta, -alpha, checkers)
            } else {
                let mut left = depth - 1;
                if checkers != 0 && next < self.extension_limit {
                    left += check_extension(&self.board, tried, checkers);
                }
                -self.search(common, next, left, -beta, -alpha, checkers)
            };
        }
        self.board.take_back(tried, ply);
        if self.limits.stopped { NO_SCORE } else { score }
    }

    /// The score of a position `depth` plies above the horizon.
    #[inline(never)]
    pub(super) fn search(
        &mut self,
        common: &Common,
        ply: Int,
        depth: Int,
        alpha: Int,
        beta: Int,
        checkers: u64,
    ) -> Int {
        // A quicker mate is known than any that could follow from here.
        if alpha >= -mated_at(ply + 1) || self.limits.stopped {
            return alpha;
        }
        if ply == MAX_PLY {
            return self.evaluate();
        }
        let known = common
            .table
            .probe(&self.extent, &self.board.state.signature);
        // The entry may be older than the game's last moves. The replies to a root move are always
        // searched, so that one which repeats a position is seen.
        if known.depth() >= depth && ply > 1 {
            let score = known.score(ply);
            if known.gives_cutoff(score, alpha, beta) {
                return score;
            }
        }
        let mut best_move = known.best();
        if depth > 1 && checkers == 0 && self.may_pass(depth, beta) {
            let score = self.score_null_move(common, ply, depth, beta);
            if self.limits.stopped {
                return alpha;
            }
            if score >= beta {
                self.remember(common, Entry::new(best_move, beta, AT_LEAST, depth, ply));
                return beta;
            }
        }

        self.order.begin(ply, depth, best_move, checkers);
        let mut best = NO_SCORE;
        let mut floor = alpha;
        loop {
            let mut tried = self.next_move(ply);
            if tried == Move::NONE {
                break;
            }
            let score;
            if self.seat.splits
                && best != NO_SCORE
                && self.is_worth_sharing(&common.team, ply, depth, floor > alpha)
            {
                score = self.share_remaining(common, tried, ply, depth, floor, beta);
                tried = self.own_split(common).best_move();
            } else {
                score = self.score_move(common, tried, ply, depth, floor, beta);
            }
            if self.limits.stopped {
                return alpha;
            }
            if score > best {
                best = score;
                if score > floor {
                    floor = score;
                    best_move = tried;
                    if score >= beta {
                        let kills = self.options.killers;
                        self.order.reward(&self.board, tried, ply, depth, kills);
                        break;
                    }
                }
            }
        }
        if best == NO_SCORE {
            return if checkers == 0 { DRAW } else { mated_at(ply) };
        }
        let bounds =
            if best > alpha { AT_LEAST } else { 0 } | if best < beta { AT_MOST } else { 0 };
        self.remember(common, Entry::new(best_move, best, bounds, depth, ply));
        best
    }

    fn remember(&self, common: &Common, entry: Entry) {
        common
            .table
            .store(&self.extent, &self.board.state.signature, entry);
    }

    /// Whether to try the null move. It is not recursive, and a side with no more than pawns and
    /// one minor piece is too often better off for passing.
    #[inline(always)]
    fn may_pass(&self, depth: Int, beta: Int) -> bool {
        let board = &self.board;
        let minors = board.bitboards[KNIGHT + board.side] | board.bitboards[BISHOP + board.side];
        let majors = board.bitboards[ROOK + board.side] | board.bitboards[QUEEN + board.side];
        self.options.prunes
            && self.options.null_reduction != 0
            && !self.below_null
            && beta > -MATE_BOUND
            && estimate(board) + NULL_MARGIN >= beta
            && (majors != 0 || count(minors) > 1)
            && !fifty_moves_in_reach(board.state.clock, depth)
    }

    /// Whether passing keeps the score at `beta` or above, as a bound.
    #[inline(always)]
    fn score_null_move(&mut self, common: &Common, ply: Int, depth: Int, beta: Int) -> Int {
        let left = depth - 1 - self.options.null_reduction;
        debug_assert!(!self.below_null);
        self.board.pass(ply);
        self.path[ply] = Move::NONE;
        self.below_null = true;
        let score = if left > 0 {
            -self.search(common, ply + 1, left, -beta, 1 - beta, 0)
        } else {
            -self.quiesce(common, ply + 1, 0, -beta, 1 - beta, 0)
        };
        self.below_null = false;
        self.board.take_back_pass(ply);
        score
    }

    /// Whether the position is drawn by repetition or the fifty-move rule, which mate overrides.
    #[inline(always)]
    pub(super) fn is_drawn(&mut self, ply: Int) -> bool {
        if self.board.state.clock < SHORTEST_CYCLE {
            false
        } else if self.board.state.clock >= FIFTY_MOVES {
            !self.is_mated(ply)
        } else {
            self.board.is_repetition(ply)
        }
    }

    #[inline(never)]
    fn is_mated(&mut self, ply: Int) -> bool {
        checks_after_move(&self.board) != 0 && self.list_legal_moves(ply) == list_start(ply)
    }
}

/// The plies to add after a move that gives check: two if any piece but the mover gives it.
#[inline(always)]
fn check_extension(board: &Board, made: Move, checkers: u64) -> Int {
    let mover = board.man[made.to()] - first_id(opponent(board.side));
    if checkers == bit(mover) || made.kind() == CASTLING {
        1
    } else {
        2
    }
}

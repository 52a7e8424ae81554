//! Iterative deepening, and the search along the principal variation.
//!
//! A node on it searches its likeliest move in full. The others need only be shown to be no better,
//! which several machines can do at once; one that is better is a challenger, and is searched in
//! full in its turn.

use ironmate_machine::nova::Int;
use ironmate_protocol::nova::{DRAW, INFINITY, MATE, is_mate};

use super::Program;
use super::team::has_console;
use crate::moves::Move;
use crate::position::POSITIONS;
use crate::search::line::{LINE_LENGTH, Verdict};
use crate::search::plausibility::{EXPECTED, KILLER};

/// The last iteration, which leaves some of the ply stack for checks and captures.
pub const MAX_DEPTH: Int = 20;

/// Stands for the place of a move in the list when there is no such move.
pub const NO_ENTRY: Int = -1;

/// A difference in score that is lost in the errors of the evaluation.
const TRIFLE: Int = 4;

/// Whether no further iteration is possible, or could find a shorter mate.
pub fn is_final(verdict: &Verdict) -> bool {
    verdict.depth == MAX_DEPTH || MATE - verdict.score.abs() <= verdict.depth
}

impl Program {
    /// Prepares to search the root, the same whatever was searched before.
    #[inline(never)]
    pub(super) fn open_search(&mut self) {
        for ply in 0..POSITIONS as Int {
            self.plies[ply].killer = Move::NONE;
            self.plies[ply].older_killer = Move::NONE;
        }
        self.searcher.open_root();
    }

    /// Searches the root one ply deeper each time, to `last_depth` or until there is cause to stop.
    #[inline(never)]
    pub(super) fn deepen(&mut self, last_depth: Int) {
        while self.searcher.verdict.depth != last_depth && self.may_deepen() {
            let depth = self.searcher.verdict.depth + 1;
            let favourite = self.searcher.verdict.line.first();
            self.search_root(depth, -INFINITY);
            if self.searcher.limits.stopped {
                if self.searcher.verdict.line.first() != favourite {
                    self.searcher.report_partial(depth);
                }
                return;
            }
            self.searcher.verdict.depth = depth;
            if has_console() {
                self.searcher.report_iteration(&self.searcher.verdict);
            }
        }
    }

    /// Whether another iteration is allowed, and could change the move.
    #[inline(never)]
    pub(super) fn may_deepen(&mut self) -> bool {
        let searcher = &mut self.searcher;
        let depth = searcher.verdict.depth;
        let is_forced = searcher.list.top == 1 && !searcher.limits.allotted.is_zero();
        if depth == 0 {
            return searcher.list.top != 0;
        }
        !is_final(&searcher.verdict) && !is_forced && searcher.limits.may_deepen(depth)
    }

    /// Searches the root's moves for the best that scores above `floor`, which becomes the verdict
    /// and the first in the list. Returns its score, or `floor`.
    #[inline(never)]
    pub(super) fn search_root(&mut self, depth: Int, floor: Int) -> Int {
        self.horizon = depth;
        for index in 0..self.searcher.list.top {
            self.searcher.list.entries[index].merit = 0;
        }
        let score = self.search_moves(0, depth, floor, INFINITY);
        // The moves that were hardest to refute are the likeliest to be best next time. Machines
        // that share them out also finish closer together if those go first.
        self.searcher.list.sort(1);
        score
    }

    /// The score of a move, searched to `depth` with itself included, kept within the window.
    pub(super) fn score_move(&mut self, candidate: Move, depth: Int, alpha: Int, beta: Int) -> Int {
        self.descend(candidate);
        let score = -self.score_position(depth - 1, -beta, -alpha);
        self.searcher.position.unmake();
        score
    }

    #[inline(always)]
    fn score_position(&mut self, depth: Int, alpha: Int, beta: Int) -> Int {
        self.searcher.lines[self.searcher.position.ply].clear();
        if self.searcher.limits.stopped || self.searcher.is_drawn() {
            return DRAW.clamp(alpha, beta);
        }
        let depth = self.extended(depth);
        if depth == 0 || !self.searcher.has_room() {
            return self.quiesce(alpha, beta, 0);
        }
        let first = self.searcher.list.top;
        self.list_in_order();
        if self.searcher.list.top == first {
            return self.searcher.score_without_moves().clamp(alpha, beta);
        }
        let score = self.search_moves(first, depth, alpha, beta);
        self.searcher.list.top = first;
        score
    }

    /// Appends every move by plausibility, after the one that the last iteration expected here.
    #[inline(never)]
    fn list_in_order(&mut self) {
        let first = self.searcher.list.top;
        let expected = self.expected_move();
        let killer = self.plies[self.searcher.position.ply].killer;
        self.searcher.generate_fully_rated();
        self.searcher.list.favour(first, expected, EXPECTED);
        self.searcher.list.favour(first, killer, KILLER);
        self.searcher.list.sort(first);
    }

    /// The next move of the verdict's line, if the path has kept to it.
    fn expected_move(&self) -> Move {
        let position = &self.searcher.position;
        let line = &self.searcher.verdict.line;
        if position.ply >= LINE_LENGTH {
            return Move::NONE;
        }
        for ply in 0..position.ply {
            if position.line[ply].played != line.moves[ply] {
                return Move::NONE;
            }
        }
        line.moves[position.ply]
    }

    /// Searches the moves listed from `first` on, and returns the best score within the window.
    fn search_moves(&mut self, first: Int, depth: Int, mut alpha: Int, beta: Int) -> Int {
        let mut index = first;
        while index != NO_ENTRY && index != self.searcher.list.top {
            let candidate = self.searcher.list.at(index);
            let score = self.score_move(candidate, depth, alpha, beta);
            if self.searcher.limits.stopped {
                break;
            }
            self.searcher.list.settle(index, Int::MAX);
            if score > alpha {
                alpha = score;
                self.note_best(index, score);
                if alpha == beta {
                    break;
                }
            }
            let bar = self.bar(alpha, beta);
            index = if self.team.splits(self.searcher.position.ply) {
                self.find_challenger_together(first, depth, bar)
            } else {
                self.find_challenger(first, depth, bar)
            };
            if index != NO_ENTRY && alpha + 1 == beta {
                // There is no room in the window for a more exact score.
                self.searcher.lines[self.searcher.position.ply + 1].clear();
                self.note_best(index, beta);
                return beta;
            }
        }
        alpha
    }

    /// The score that a move must beat to be a challenger. A small gain is not worth a second
    /// search, unless it makes up a draw.
    fn bar(&self, alpha: Int, beta: Int) -> Int {
        if self.searcher.selective && !is_mate(alpha) && beta - alpha > TRIFLE {
            if alpha < DRAW {
                (alpha + TRIFLE).min(DRAW - 1)
            } else {
                alpha + TRIFLE
            }
        } else {
            alpha
        }
    }

    #[inline(never)]
    fn note_best(&mut self, index: Int, score: Int) {
        let best = self.searcher.list.at(index);
        self.note_refutation(best);
        self.searcher.extend_line(best);
        if self.searcher.position.ply == 0 {
            self.searcher.adopt_line(score);
            self.searcher.list.advance(index, 0);
        }
    }

    /// Whether a listed move scores above `alpha`. Counts the nodes that it takes to find out.
    pub(super) fn challenges(&mut self, index: Int, depth: Int, alpha: Int) -> bool {
        self.nodes_on_move = 0;
        self.move_reaches(self.searcher.list.at(index), depth, alpha + 1)
    }

    /// The place of the first unsettled move that scores above `alpha`. Settles those before it.
    #[inline(never)]
    fn find_challenger(&mut self, first: Int, depth: Int, alpha: Int) -> Int {
        for index in first..self.searcher.list.top {
            if self.searcher.list.is_settled(index) {
                continue;
            }
            let is_better = self.challenges(index, depth, alpha);
            if self.searcher.limits.stopped {
                break;
            }
            if is_better {
                return index;
            }
            self.searcher.list.settle(index, self.nodes_on_move);
        }
        NO_ENTRY
    }
}

//! The root search for `LINES`, `ONLY` and `MATE`: multi-PV, restricted moves and mate finding.
//!
//! It is the same in every engine. Each iteration has the engine search every candidate against
//! the score of the last line kept, so the lines are exact and in order. A mate search asks only
//! for mate once two plies have given it a move to fall back on, which makes its tree minimal.

use super::limits::Limits;
use super::moves::{MAX_MOVES, PackedMove};
use super::reply::{
    Basis, Refusal, begin_alternative, begin_best, begin_iteration, begin_partial, end_best,
    end_line, print_no_move, refuse, reply_ok,
};
use super::request::Request;
use super::score::{INFINITY, MATE};
use super::target::{Int, Table};
use super::{MAX_LINES, VARIATION_PLIES};

/// The iterations of a mate search that score every kind of move.
const FALLBACK_DEPTH: Int = 2;
/// No engine searches as far as a mate in so many moves.
const LONGEST_MATE: Int = 100;

/// A candidate's score and principal variation.
#[derive(Clone, Copy, Debug, Default)]
struct Line {
    score: Int,
    candidate: Int,
    length: Int,
    moves: Table<PackedMove, VARIATION_PLIES>,
}

/// Runs the root of a search, and leaves the tree below each move to the engine.
///
/// Call [`begin`](Self::begin), and [`offer`](Self::offer) each legal move. While there is a
/// [`next_move`](Self::next_move), search the [`candidate`](Self::candidate) to the
/// [`depth`](Self::depth) for a score above the [`floor`](Self::floor), [`rank`](Self::rank) it,
/// and [`extend`](Self::extend) its line if it is kept. Then give the [`answer`](Self::answer).
#[derive(Debug, Default)]
pub struct Analysis {
    depth: Int,
    last_depth: Int,
    /// The mate that is wanted scores above this. Zero if none is.
    mate_floor: Int,
    lines_wanted: Int,

    offered: Int,
    /// The candidates, by the order in which they were offered. Those last ranked come first.
    candidates: Table<Int, MAX_MOVES>,
    candidate_count: Int,
    current: Int,

    /// The lines of this iteration so far, best first.
    lines: Table<Line, MAX_LINES>,
    line_count: Int,
    newest_line: Int,

    best: PackedMove,
    score: Int,
    basis: Basis,
    finished_depth: Int,
}

impl Analysis {
    /// Starts on a root with this static score, or this score for having no move.
    #[inline(never)]
    pub fn begin(&mut self, request: &Request, score: Int, max_depth: Int) {
        self.depth = 0;
        self.last_depth = max_depth;
        self.mate_floor = 0;
        if request.go.mate != 0 {
            let plies = 2 * request.go.mate.min(LONGEST_MATE) - 1;
            self.last_depth = max_depth.min(plies);
            self.mate_floor = MATE - plies - 1;
        }
        self.lines_wanted = request.go.lines.clamp(1, MAX_LINES as Int);
        self.offered = 0;
        self.candidate_count = 0;
        self.line_count = 0;
        self.score = score;
        self.basis = Basis::Exact;
        self.finished_depth = 0;
    }

    /// Takes the next legal move as a candidate, unless the request leaves it out.
    #[inline(never)]
    pub fn offer(&mut self, request: &Request, legal: PackedMove) {
        if request.only.allows(legal) {
            if self.candidate_count == 0 {
                self.best = legal;
                self.basis = Basis::Static;
            }
            self.candidates[self.candidate_count] = self.offered;
            self.candidate_count += 1;
        }
        self.offered += 1;
    }

    /// Goes on to the next candidate, if the search is not over. Reports each iteration as it ends.
    #[inline(never)]
    pub fn next_move(&mut self, limits: &mut Limits) -> bool {
        if self.candidate_count == 0 {
            return false;
        }
        if self.depth == 0 {
            limits.announce(self.best);
        } else if limits.stopped {
            return false;
        } else if self.current + 1 != self.candidate_count {
            self.current += 1;
            return true;
        } else if !self.finish_iteration(limits) {
            return false;
        }
        self.depth = self.next_depth();
        self.current = 0;
        true
    }

    /// The move to search: 0 for the first that was offered.
    pub fn candidate(&self) -> Int {
        self.candidates[self.current]
    }

    /// The plies to search, the candidate included.
    pub fn depth(&self) -> Int {
        self.depth
    }

    /// The score that the candidate must beat, which is `-INFINITY` if any will do.
    #[inline(never)]
    pub fn floor(&self) -> Int {
        if self.line_count == self.lines_wanted {
            self.lines[self.line_count - 1].score
        } else if self.asks_only_for_mate() {
            self.mate_floor
        } else {
            -INFINITY
        }
    }

    /// Takes the candidate's score, and says whether its line is among the best.
    #[inline(never)]
    pub fn rank(&mut self, limits: &Limits, score: Int) -> bool {
        if limits.stopped || score <= self.floor() {
            return false;
        }
        self.line_count = self.lines_wanted.min(self.line_count + 1);
        let mut place = self.line_count - 1;
        while place != 0 && self.lines[place - 1].score < score {
            self.lines[place] = self.lines[place - 1];
            place -= 1;
        }
        self.newest_line = place;
        let line = &mut self.lines[place];
        line.score = score;
        line.candidate = self.candidates[self.current];
        line.length = 0;
        true
    }

    /// Adds a move to the line just ranked, beginning with the candidate itself.
    #[inline(never)]
    pub fn extend(&mut self, next: PackedMove) {
        let line = &mut self.lines[self.newest_line];
        if line.length != VARIATION_PLIES as Int {
            line.moves[line.length] = next;
            line.length += 1;
        }
    }

    /// Ends the answer to `GO`.
    #[inline(never)]
    pub fn answer(&mut self, limits: &Limits) {
        if self.candidate_count == 0 && self.offered != 0 {
            refuse(Refusal::IllegalMove);
            return;
        }
        let statistics = limits.statistics;
        // Half an iteration must not contradict the several lines of a whole one, but for a mate.
        let has_rivals = self.lines_wanted != 1 && self.finished_depth != 0;
        if self.line_count != 0 && (!has_rivals || self.asks_only_for_mate()) {
            self.adopt_first_line();
            if limits.shows_status {
                begin_partial(self.depth, self.score, &statistics);
                self.print_line(0);
            }
        }
        begin_best();
        if self.offered == 0 {
            print_no_move();
        } else {
            self.best.print();
        }
        end_best(self.finished_depth, self.score, &statistics, self.basis);
        reply_ok();
    }

    fn asks_only_for_mate(&self) -> bool {
        self.mate_floor != 0 && self.depth > FALLBACK_DEPTH
    }

    /// A mate takes an odd number of plies.
    fn next_depth(&self) -> Int {
        self.depth + 1 + Int::from(self.asks_only_for_mate())
    }

    /// Reports the lines, and says whether another iteration is allowed and could change them.
    fn finish_iteration(&mut self, limits: &mut Limits) -> bool {
        let statistics = limits.statistics;
        let mut is_proved = self.line_count != 0;
        if self.line_count != 0 {
            self.adopt_first_line();
            self.finished_depth = self.depth;
        }
        for place in 0..self.line_count {
            let score = self.lines[place].score;
            if place == 0 {
                begin_iteration(self.depth, score, &statistics);
            } else {
                begin_alternative(place + 1, self.depth, score, &statistics);
            }
            self.print_line(place);
            self.move_up(self.lines[place].candidate, place);
            is_proved = is_proved && MATE - score.abs() <= self.depth;
        }
        self.line_count = 0;
        let has_mate = self.mate_floor != 0 && self.score > self.mate_floor;
        let is_forced = self.candidate_count == 1 && !limits.allotted.is_zero();
        let depth = self.next_depth();
        !has_mate
            && !is_proved
            && !is_forced
            && depth <= self.last_depth
            && limits.may_deepen(depth - 1)
    }

    fn adopt_first_line(&mut self) {
        self.best = self.lines[0].moves[0];
        self.score = self.lines[0].score;
        self.basis = Basis::Exact;
    }

    #[inline(never)]
    fn print_line(&self, place: Int) {
        let line = &self.lines[place];
        for ply in 0..line.length {
            line.moves[ply].print();
        }
        end_line();
    }

    /// Brings a candidate forward to `place`, and keeps the others in their order.
    fn move_up(&mut self, candidate: Int, place: Int) {
        let mut displaced = candidate;
        for index in place..self.candidate_count {
            let here = self.candidates[index];
            self.candidates[index] = displaced;
            if here == candidate {
                return;
            }
            displaced = here;
        }
    }
}

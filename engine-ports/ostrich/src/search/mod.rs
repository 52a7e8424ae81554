//! What both programs' searches share: the game, the move list, the limits and the best lines.

mod analysis;
pub mod line;
pub mod plausibility;

use ironmate_machine::nova::{Int, Table};
use ironmate_protocol::nova::{Analysis, Basis, DRAW, Limits, mated_at};

use self::line::{LINE_LENGTH, Line, Verdict};
use self::plausibility::{rate_quiet_cheaply, rate_quiet_fully, rate_tactical};
use crate::evaluate::Evaluator;
use crate::generate::list::MoveList;
use crate::generate::{self, threats};
use crate::moves::Move;
use crate::options::SearchOptions;
use crate::pieces::PieceSet;
use crate::position::{FIFTY_MOVES, POSITIONS, Position};

#[derive(Default)]
pub struct Searcher {
    /// Whether the search picks among moves and varies its depth. If not, it is plain alpha-beta.
    pub selective: bool,
    /// Whether no move may be left out within the depth, as in a search for mate.
    pub exhaustive: bool,
    pub options: SearchOptions,
    pub position: Position,
    pub list: MoveList,
    pub evaluator: Evaluator,
    pub limits: Limits,
    /// The best that is known of the root.
    pub verdict: Verdict,
    /// The best line from each position on the present path.
    pub lines: Table<Line, POSITIONS>,
    pub analysis: Analysis,
}

impl Searcher {
    /// Lists the root's moves by plausibility, and has an answer ready in case time is short.
    #[inline(never)]
    pub fn open_root(&mut self) {
        self.evaluator.set_root(&self.position);
        self.list.top = 0;
        self.generate_fully_rated();
        self.verdict.depth = 0;
        if self.list.top == 0 {
            self.verdict.score = self.score_without_moves();
            self.verdict.basis = Basis::Exact;
            self.verdict.line.clear();
        } else {
            self.list.sort(0);
            self.verdict.score = self.evaluator.score(&self.position);
            self.verdict.basis = Basis::Static;
            self.verdict.line.set(self.list.at(0));
        }
    }

    /// Makes a move of the search: one node.
    pub fn descend(&mut self, candidate: Move) {
        self.position.make(candidate);
        self.evaluator.follow(&self.position);
        self.limits.count_node();
    }

    /// Whether the stacks and lists can take another ply. Where they cannot, the line ends.
    pub fn has_room(&self) -> bool {
        self.position.has_room() && self.list.has_room()
    }

    /// Whether the position is drawn. One repetition is enough, since more could follow.
    pub fn is_drawn(&mut self) -> bool {
        if self.position.quiet_plies - FIFTY_MOVES >= 0 {
            return !self.is_mated();
        }
        self.position.history.repeats() || self.position.is_dead()
    }

    pub fn is_mated(&mut self) -> bool {
        self.position.in_check() && self.has_no_moves()
    }

    #[inline(never)]
    pub fn has_no_moves(&mut self) -> bool {
        if !self.list.has_room() {
            return false;
        }
        let first = self.list.top;
        generate::all(&self.position, &mut self.list);
        self.count_generated(first);
        let none = self.list.top == first;
        self.list.top = first;
        none
    }

    /// The score of checkmate or stalemate.
    pub fn score_without_moves(&self) -> Int {
        if self.position.in_check() {
            mated_at(self.position.ply)
        } else {
            DRAW
        }
    }

    /// The static score, which outside the window may be only an estimate.
    pub fn leaf(&mut self, alpha: Int, beta: Int) -> Int {
        self.limits.statistics.leaves.increment();
        if self.selective && self.options.lazy {
            self.evaluator.score_within(&self.position, alpha, beta)
        } else {
            self.evaluator.score(&self.position)
        }
    }

    /// The pinned pieces of the side to move, which the generators need.
    pub fn pinned(&self) -> PieceSet {
        threats::pinned(&self.position, self.position.side)
    }

    /// Appends the captures and promotions, with their merits.
    pub fn generate_tactical(&mut self, pinned: PieceSet) {
        let first = self.list.top;
        generate::tactical(&self.position, pinned, &mut self.list);
        self.count_generated(first);
        rate_tactical(&self.position, &mut self.list, first);
    }

    /// Appends the quiet moves, unrated, and returns where they start.
    #[inline(never)]
    pub fn generate_quiet(&mut self, pinned: PieceSet) -> Int {
        let first = self.list.top;
        generate::quiet(&self.position, pinned, &mut self.list);
        self.count_generated(first);
        first
    }

    /// Appends every move, with the most careful merits.
    #[inline(never)]
    pub fn generate_fully_rated(&mut self) {
        let pinned = self.pinned();
        self.generate_tactical(pinned);
        let quiet = self.generate_quiet(pinned);
        rate_quiet_fully(&self.position, &mut self.list, quiet);
    }

    /// Appends every move, with merits that cost little.
    #[inline(never)]
    pub fn generate_cheaply_rated(&mut self) {
        let pinned = self.pinned();
        self.generate_tactical(pinned);
        let quiet = self.generate_quiet(pinned);
        rate_quiet_cheaply(&self.position, &mut self.list, quiet);
    }

    fn count_generated(&mut self, first: Int) {
        self.limits.statistics.generated.add(self.list.top - first);
    }

    /// Records that the best line from here is `best`, then the line just found after it.
    pub fn extend_line(&mut self, best: Move) {
        let ply = self.position.ply;
        self.lines[ply].moves[0] = best;
        for place in 1..LINE_LENGTH {
            self.lines[ply].moves[place] = self.lines[ply + 1].moves[place - 1];
        }
    }

    /// Takes the line just found from the root as the best known.
    pub fn adopt_line(&mut self, score: Int) {
        self.verdict.score = score;
        self.verdict.basis = Basis::Exact;
        self.verdict.line = self.lines[0];
    }
}

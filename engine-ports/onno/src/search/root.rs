//! Iterative deepening.

use ironmate_machine::cray::Int;
use ironmate_protocol::cray::{
    Basis, DRAW, Go, INFINITY, MATE, Statistics, begin_iteration, begin_partial, mated_at,
};

use super::node::{NO_SCORE, Node};
use super::{Common, MAX_PLY, Nodes, Searcher, Step};
use crate::moves::Move;

pub(super) const LAST_ITERATION: Int = MAX_PLY - 4;

/// What a search has found so far.
#[derive(Default)]
pub struct Outcome {
    /// `Move::NONE` only if there is no legal move.
    pub best: Move,
    pub score: Int,
    pub basis: Basis,
    /// The last iteration finished.
    pub depth: Int,
    /// The work of all the CPUs.
    pub statistics: Statistics,
}

impl Searcher {
    /// Searches the position within the limits of `go`, and reports each iteration.
    pub fn think(&mut self, nodes: &mut Nodes, common: &Common, go: &Go, outcome: &mut Outcome) {
        let count = self.begin_search(&mut nodes[0], common, go);
        *outcome = Outcome::default();
        outcome.score = self.score_unsearched(count);
        if count == 0 {
            outcome.basis = Basis::Exact;
            return;
        }
        outcome.best = Move::unpack(self.moves[0]);
        self.limits.announce(outcome.best.pack());
        loop {
            self.begin_iteration(&mut nodes[0], count, outcome.depth + 1);
            self.aspire(&mut nodes[0], outcome.score);
            self.run(nodes, common, Step::NextMove);
            self.note_progress(&nodes[0], outcome);
            let is_forced = count == 1 && !go.clock.is_zero();
            let is_proved = go.depth == 0 && MATE - outcome.score.abs() <= outcome.depth;
            if is_forced
                || is_proved
                || outcome.depth == LAST_ITERATION
                || !self.limits.may_deepen(outcome.depth)
            {
                return;
            }
        }
    }

    /// Lists the root's moves, and returns how many there are.
    pub(super) fn begin_search(&mut self, root: &mut Node, common: &Common, go: &Go) -> Int {
        self.limits.start(go);
        self.view.begin_search();
        self.send_root(&common.post);
        self.order.invalidate();
        let count = self.list_legal(0);
        self.begin_sorted(&mut root.picker, count);
        count
    }

    /// The score of a root with `count` moves, as it stands.
    pub(super) fn score_unsearched(&mut self, count: Int) -> Int {
        if count != 0 {
            self.evaluate()
        } else if self.board.in_check() {
            mated_at(0)
        } else {
            DRAW
        }
    }

    pub(super) fn begin_iteration(&mut self, root: &mut Node, count: Int, depth: Int) {
        self.lower_bound = NO_SCORE;
        root.given.depth = depth;
        root.given.alpha = -INFINITY;
        root.given.beta = INFINITY;
        root.in_check = self.board.in_check();
        root.picker.begin_listed(0, count);
        root.begin_root_pass();
    }

    /// Brings a new best move to the front of the root's list. The others keep their order.
    pub(super) fn put_first(&mut self, best: Move) {
        let mut place = 0;
        while Move::unpack(self.moves[place]) != best {
            place += 1;
        }
        for later in (1..=place).rev() {
            self.moves[later] = self.moves[later - 1];
        }
        self.moves[0] = best.0;
    }

    /// An iteration that was cut short still counts for the moves that it did finish.
    fn note_progress(&self, root: &Node, outcome: &mut Outcome) {
        let favourite = outcome.best;
        outcome.best = Move::unpack(self.moves[0]);
        outcome.statistics = self.limits.statistics;
        if root.best != Move::NONE && root.score < root.beta {
            outcome.score = root.score;
            outcome.basis = Basis::Exact;
        } else if self.lower_bound != NO_SCORE {
            outcome.score = self.lower_bound;
            outcome.basis = Basis::LowerBound;
        }
        if !root.abandoned {
            outcome.depth = root.depth;
            begin_iteration(root.depth, outcome.score, &outcome.statistics);
        } else if self.limits.shows_status && outcome.best != favourite {
            begin_partial(root.depth, outcome.score, &outcome.statistics);
        } else {
            return;
        }
        self.pv.print();
    }
}

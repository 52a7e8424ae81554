//! The search off the principal variation, which asks only whether a score is reached.

use ironmate_machine::nova::Int;
use ironmate_protocol::nova::{DRAW, mated_at};

use super::Program;
use super::picker::Effort;
use crate::generate::threats::checks_directly;
use crate::moves::Move;
use crate::search::plausibility::{gain, is_quiet};

/// The most that one move is expected to add to the positional terms.
pub const ONE_MOVE_SWING: Int = 70;

impl Program {
    /// Makes a move of the search, and keeps in touch with the other machines.
    pub(super) fn descend(&mut self, candidate: Move) {
        self.searcher.descend(candidate);
        if self.nodes_on_move != Int::MAX {
            self.nodes_on_move += 1;
        }
        if self.team.is_searching {
            self.poll_link();
        }
    }

    /// The depth left here. Answering a check costs none, within twice the iteration's depth.
    pub(super) fn extended(&self, depth: Int) -> Int {
        let position = &self.searcher.position;
        if position.in_check()
            && self.searcher.selective
            && self.searcher.options.extends_checks
            && position.ply - 2 * self.horizon < 0
        {
            depth + 1
        } else {
            depth
        }
    }

    /// Whether a move, searched to `depth` with itself included, scores `goal` or more.
    /// The answer means nothing once the search is stopped.
    pub(super) fn move_reaches(&mut self, candidate: Move, depth: Int, goal: Int) -> bool {
        self.descend(candidate);
        let refuted = self.searcher.limits.stopped || self.position_reaches(depth - 1, 1 - goal);
        self.searcher.position.unmake();
        !refuted
    }

    /// Whether the side to move scores `goal` or more: alpha-beta with a window of no width.
    #[inline(always)]
    fn position_reaches(&mut self, depth: Int, goal: Int) -> bool {
        if self.searcher.is_drawn() {
            return DRAW >= goal;
        }
        let depth = self.extended(depth);
        if depth == 0 || !self.searcher.has_room() {
            return self.quiesce(goal - 1, goal, 0) - goal >= 0;
        }
        // Neither side can do better than to mate at once.
        let mated = mated_at(self.searcher.position.ply);
        if mated - goal >= 0 || -mated - goal <= 0 {
            return goal < 0;
        }

        let shortfall = self.shortfall(depth, goal);
        self.open_ply(self.effort(depth, shortfall));
        loop {
            let candidate = self.next_move();
            if candidate == Move::NONE {
                break;
            }
            if shortfall > 0 && self.is_futile(candidate, shortfall) {
                continue;
            }
            if self.move_reaches(candidate, depth, goal) {
                self.note_refutation(candidate);
                self.close_ply();
                return true;
            }
            if self.searcher.limits.stopped {
                break;
            }
        }
        self.close_ply();
        !self.plies[self.searcher.position.ply].has_moves
            && self.searcher.score_without_moves() >= goal
    }

    /// The material that a last move before the horizon must win to reach `goal`, if positive.
    fn shortfall(&mut self, depth: Int, goal: Int) -> Int {
        let position = &self.searcher.position;
        if depth != 1
            || !self.searcher.selective
            || self.searcher.exhaustive
            || position.in_check()
            || position.fifty_moves_in_reach(1)
            || !self.may_prune()
        {
            return 0;
        }
        let enough = goal - ONE_MOVE_SWING;
        enough - self.searcher.leaf(enough - 1, enough)
    }

    /// Whether a move's effect on the score is bounded well enough to call it futile.
    pub(super) fn may_prune(&self) -> bool {
        let searcher = &self.searcher;
        searcher.options.futility && !searcher.evaluator.is_known_ending(&searcher.position)
    }

    fn is_futile(&self, candidate: Move, shortfall: Int) -> bool {
        let position = &self.searcher.position;
        !is_quiet(position, candidate)
            && gain(position, candidate) < shortfall
            && !checks_directly(position, candidate)
    }

    fn effort(&self, depth: Int, shortfall: Int) -> Effort {
        match depth {
            1 if shortfall > 0 => Effort::ChecksOnly,
            _ if self.searcher.options.studies_all => Effort::Study,
            1 => Effort::Unordered,
            2 => Effort::Glance,
            _ => Effort::Study,
        }
    }
}

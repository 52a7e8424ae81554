//! The search past the horizon, which follows captures, queenings and checks until all is quiet.

use ironmate_machine::nova::Int;
use ironmate_protocol::nova::{DRAW, mated_at};

use super::Program;
use super::scout::ONE_MOVE_SWING;
use crate::generate::threats::checks_directly;
use crate::moves::Move;
use crate::search::plausibility::{SOUND, gain};

/// From this far past the horizon only recaptures are tried, or a board full of queens never ends.
const RECAPTURES_ONLY: Int = 6;

impl Program {
    /// The score of a position `beyond` plies past the horizon, kept within the window.
    pub(super) fn quiesce(&mut self, mut alpha: Int, beta: Int, beyond: Int) -> Int {
        if !self.searcher.selective || !self.searcher.has_room() {
            return self.searcher.leaf(alpha, beta).clamp(alpha, beta);
        }
        let in_check = self.searcher.position.in_check();
        let standing = self.standing_score(alpha, beta);
        if standing - beta >= 0 {
            return beta;
        }
        if standing - alpha > 0 {
            alpha = standing;
        }
        if beyond - self.searcher.options.capture_plies >= 0 && !in_check {
            return alpha;
        }

        let first = self.searcher.list.top;
        if in_check {
            self.searcher.generate_cheaply_rated();
        } else {
            self.searcher.generate_tactical(self.searcher.pinned());
        }
        let mut next = first;
        while next != self.searcher.list.top && !self.searcher.limits.stopped {
            self.searcher.list.select_best(next);
            let candidate = self.searcher.list.at(next);
            if !in_check && self.searcher.list.entries[next].merit - SOUND < 0 {
                break;
            }
            next += 1;
            if !in_check && !self.is_worth_trying(candidate, alpha - standing, beyond) {
                continue;
            }
            self.descend(candidate);
            // Only an answer to a check can be quiet, and so repeat or be the fiftieth move.
            let score = if in_check && self.searcher.is_drawn() {
                DRAW.min(beta)
            } else {
                -self.quiesce(-beta, -alpha, beyond + 1)
            };
            self.searcher.position.unmake();
            if score - alpha > 0 {
                alpha = score;
                if alpha == beta {
                    break;
                }
            }
        }
        self.searcher.list.top = first;
        alpha
    }

    /// What the side to move scores if it plays none of the moves that are searched here.
    fn standing_score(&mut self, alpha: Int, beta: Int) -> Int {
        let searcher = &mut self.searcher;
        if searcher.position.in_check() {
            mated_at(searcher.position.ply)
        } else if searcher.position.is_dead()
            || (searcher.position.ours().material == 0 && searcher.has_no_moves())
        {
            DRAW
        } else {
            searcher.leaf(alpha, beta)
        }
    }

    /// Whether a capture or queening might make up `deficit`.
    fn is_worth_trying(&self, candidate: Move, deficit: Int, beyond: Int) -> bool {
        let position = &self.searcher.position;
        if beyond - RECAPTURES_ONLY >= 0 && candidate.target() != position.last().played.target() {
            return false;
        }
        gain(position, candidate) + ONE_MOVE_SWING - deficit > 0
            || (beyond == 0 && checks_directly(position, candidate))
            || !self.may_prune()
    }
}

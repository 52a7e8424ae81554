//! The aspiration window: the root is searched near the last iteration's score, and again in a
//! wider window if its score falls outside.

use ironmate_machine::cray::Int;
use ironmate_protocol::cray::{INFINITY, is_mate};

use super::node::{NO_SCORE, Node};
use super::{Searcher, Step};

/// The scores of earlier iterations swing too much to be a guide.
const ASPIRE_FROM: Int = 4;
/// How far each side of the first window is from the guess.
const HALF_WIDTH: Int = 30;

impl Searcher {
    /// Narrows the window of the iteration just begun to the neighbourhood of `guess`.
    pub(super) fn aspire(&mut self, root: &mut Node, guess: Int) {
        if self.options.aspiration && root.depth >= ASPIRE_FROM && !is_mate(guess) {
            root.given.alpha = guess - HALF_WIDTH;
            root.given.beta = guess + HALF_WIDTH;
            root.begin_root_pass();
        }
    }

    /// Ends the iteration, or moves the side of the window that failed and begins the moves again.
    #[inline(never)]
    pub(super) fn end_root_pass(&mut self, root: &mut Node) -> Step {
        let fails_high = root.score >= root.given.beta;
        if fails_high {
            // The move stands if the search is stopped now, though no line is known for it.
            self.lower_bound = root.score;
            self.pv.clear(1);
            self.pv.update(0, root.best);
        }
        if root.abandoned || !fails_high && root.score > root.given.alpha {
            return Step::Done;
        }
        let width = root.given.beta - root.given.alpha;
        let stride = if is_mate(root.score) {
            2 * INFINITY
        } else {
            2 * width
        };
        if fails_high {
            root.given.beta = (root.score + stride).min(INFINITY);
        } else {
            root.given.alpha = (root.score - stride).max(-INFINITY);
            self.lower_bound = NO_SCORE;
        }
        root.begin_root_pass();
        Step::NextMove
    }
}

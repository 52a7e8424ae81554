//! The root of the one pass.

use ironmate_machine::nova::Int;
use ironmate_protocol::nova::{INFINITY, is_mate};

use super::Program;
use crate::moves::Move;

/// The plies of a game in which the seed has a say.
const VARIED_PLIES: Int = 8;

/// What varies the opening, for want of a book: a seeded bonus for each root move.
#[derive(Default)]
pub struct Variety {
    /// The option `BOOK`.
    pub is_wanted: bool,
    /// Whether the game began in the initial position.
    pub is_from_start: bool,
    /// 0 gives no bonus.
    pub seed: Int,
}

impl Variety {
    /// From 0 to 15 centipawns.
    fn bonus(&self, candidate: Move, game_ply: Int) -> Int {
        if self.seed == 0 || !self.is_wanted || !self.is_from_start || game_ply >= VARIED_PLIES {
            return 0;
        }
        let mut bits = self.seed as u16;
        for _ in 0..3 as Int {
            bits = bits.wrapping_add(candidate.0).wrapping_mul(40_503);
            bits ^= bits >> 8;
        }
        (bits & 15) as Int
    }
}

impl Program {
    /// Searches the root, whose moves are listed, and leaves the result as the verdict.
    pub(super) fn search_root(&mut self) {
        if self.searcher.selective {
            self.re_order(0);
            self.searcher.list.select_best(0);
            self.searcher.verdict.line.set(self.searcher.list.at(0));
        }
        self.best_so_far[0].score = -INFINITY;
        // The best score so far, with its bonus.
        let mut bar = -INFINITY;
        for index in 0..self.end_of_fan_out(0) {
            if self.searcher.limits.stopped {
                return;
            }
            self.searcher.list.select_best(index);
            let candidate = self.searcher.list.at(index);
            let bonus = self
                .variety
                .bonus(candidate, self.searcher.position.game_ply);
            let floor = if is_mate(bar) { bar } else { bar - bonus };
            let score = self.score_root_move(candidate, floor);
            if score > floor && !self.searcher.limits.stopped {
                bar = if is_mate(score) { score } else { score + bonus };
                self.searcher.adopt_line(score);
                self.searcher.report_partial(self.level.d_min);
            }
        }
    }

    /// The score of a root move if it is above `floor`, with no other for gamma to hold it against.
    pub(super) fn score_alone(&mut self, candidate: Move, floor: Int) -> Int {
        self.best_so_far[0].score = -INFINITY;
        self.score_root_move(candidate, floor)
    }

    /// The score of a root move, which is noted as the best if that is above `floor`.
    #[inline(never)]
    fn score_root_move(&mut self, candidate: Move, floor: Int) -> Int {
        self.searcher.descend(candidate);
        let material = -self.material_lead();
        let score = -self.score_position(-INFINITY, -floor);
        self.searcher.position.unmake();
        if score > floor && !self.searcher.limits.stopped {
            self.note_best(candidate, score, material);
        }
        score
    }
}

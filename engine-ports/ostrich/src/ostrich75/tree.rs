//! Shannon's type B search: one pass of alpha-beta over the few most plausible moves.

use ironmate_machine::nova::Int;
use ironmate_protocol::nova::{DRAW, INFINITY, MATE};

use super::Program;
use super::levels::FAN_OUTS;
use crate::generate::threats::en_prise;
use crate::moves::Move;
use crate::pieces::{EMPTY, PieceSet};
use crate::position::army::Army;
use crate::search::plausibility::{KILLER, SOUND, is_quiet};

/// The plies between a node and the ancestor that the gamma algorithm compares it with.
const GAMMA_SPAN: Int = 3;

/// Re-ordering is worth its nodes where at least this many plies of Dmin are left.
const RE_ORDERING_DEPTH: Int = 4;

/// The best move so far at one ply of the present line, as the gamma algorithm needs it.
#[derive(Clone, Copy, Default)]
pub struct BestSoFar {
    /// The mover's lead in material just after it.
    material: Int,
    pub score: Int,
}

/// Which moves of a position are searched.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    Leaf,
    /// Sound captures and queenings, unless the side to move prefers the static score.
    Tactical,
    All,
}

impl Program {
    /// The score of the present position, kept within the window.
    #[inline(always)]
    pub(super) fn score_position(&mut self, mut alpha: Int, beta: Int) -> Int {
        let ply = self.searcher.position.ply;
        self.searcher.lines[ply].clear();
        if self.searcher.limits.stopped || self.searcher.is_drawn() {
            return DRAW.clamp(alpha, beta);
        }
        let scope = self.scope();
        if scope != Scope::All {
            alpha = self.static_score(alpha, beta).clamp(alpha, beta);
            if scope == Scope::Leaf || alpha == beta {
                return alpha;
            }
        }
        let first = self.searcher.list.top;
        self.list_moves(scope);
        if self.searcher.list.top != first {
            alpha = self.search_moves(first, alpha, beta);
        } else if scope == Scope::All {
            alpha = self.searcher.score_without_moves().clamp(alpha, beta);
        }
        self.searcher.list.top = first;
        alpha
    }

    /// Searches the most plausible of the moves from `first` on, up to this ply's fan-out.
    fn search_moves(&mut self, first: Int, mut alpha: Int, beta: Int) -> Int {
        let ply = self.searcher.position.ply;
        self.best_so_far[ply].score = -INFINITY;
        for index in first..self.end_of_fan_out(first) {
            if self.searcher.limits.stopped {
                break;
            }
            self.searcher.list.select_best(index);
            let candidate = self.searcher.list.at(index);
            self.searcher.descend(candidate);
            let material = -self.material_lead();
            let score = -self.score_position(-beta, -alpha);
            self.searcher.position.unmake();
            if score > alpha && !self.searcher.limits.stopped {
                alpha = score;
                self.note_best(candidate, score, material);
                if alpha == beta {
                    break;
                }
            }
        }
        alpha
    }

    #[inline(never)]
    pub(super) fn note_best(&mut self, best: Move, score: Int, material: Int) {
        let ply = self.searcher.position.ply;
        self.best_so_far[ply] = BestSoFar { material, score };
        if self.searcher.options.killers && is_quiet(&self.searcher.position, best) {
            self.killers[ply] = best;
        }
        self.searcher.extend_line(best);
    }

    /// Where the moves to be searched end. Every answer to a check is, lest it be taken for mate.
    #[inline(never)]
    pub(super) fn end_of_fan_out(&self, first: Int) -> Int {
        let searcher = &self.searcher;
        if !searcher.selective || searcher.exhaustive || searcher.position.in_check() {
            return searcher.list.top;
        }
        let fan_out = self.level.fan_outs[searcher.position.ply.min(FAN_OUTS - 1)];
        searcher.list.top.min(first + fan_out)
    }

    /// Up to Dmin every position is searched. From there to Dmax, only those that are not at rest.
    fn scope(&mut self) -> Scope {
        let ply = self.searcher.position.ply;
        if !self.searcher.has_room() || self.is_gamma_cut() {
            return Scope::Leaf;
        }
        if ply < self.level.d_min {
            return Scope::All;
        }
        if !self.searcher.selective || ply >= self.level.d_max {
            return Scope::Leaf;
        }
        let position = &self.searcher.position;
        if position.in_check() || (ply == self.level.d_min && self.has_non_pawn_en_prise()) {
            return Scope::All;
        }
        let last = position.last();
        let was_tactical = last.victim != EMPTY || last.played.promotes();
        if was_tactical || en_prise(position, position.side.opponent()).any() {
            Scope::Tactical
        } else {
            Scope::Leaf
        }
    }

    /// Whether the side to move has still to show that it can save a piece.
    fn has_non_pawn_en_prise(&self) -> bool {
        let position = &self.searcher.position;
        let hanging = en_prise(position, position.side);
        hanging.among(position.ours().non_pawns).any()
    }

    /// The gamma algorithm. The side that has just moved is two moves into a line, and has less
    /// material to show for them than its best move so far gives it. If the rest of the static
    /// score does not make up for that, the line is not followed.
    fn is_gamma_cut(&mut self) -> bool {
        let ply = self.searcher.position.ply;
        let ancestor = ply - GAMMA_SPAN;
        if !self.gamma || ancestor < 0 || self.searcher.position.in_check() {
            return false;
        }
        let best = self.best_so_far[ancestor];
        best.score != -INFINITY
            && -self.material_lead() < best.material
            && !(self.searcher.position).fifty_moves_in_reach(self.level.d_min - ply)
            && -self.searcher.leaf(-best.score - 1, -best.score) <= best.score
    }

    /// The material of the side to move, less the other's.
    pub(super) fn material_lead(&self) -> Int {
        let position = &self.searcher.position;
        position.side.signed(position.material_balance())
    }

    /// The score of a leaf. Only a king in check, or a bare one, is likely to have no move.
    fn static_score(&mut self, alpha: Int, beta: Int) -> Int {
        let position = &self.searcher.position;
        let may_be_over = position.in_check() || position.ours().material == 0;
        if self.searcher.selective && may_be_over && self.searcher.has_no_moves() {
            self.searcher.score_without_moves()
        } else {
            self.searcher.leaf(alpha, beta)
        }
    }

    /// Appends the moves within `scope`, with their merits.
    #[inline(never)]
    fn list_moves(&mut self, scope: Scope) {
        let searcher = &mut self.searcher;
        let ply = searcher.position.ply;
        let first = searcher.list.top;
        if scope == Scope::Tactical {
            searcher.generate_tactical(searcher.pinned());
            for index in (first..searcher.list.top).rev() {
                if searcher.list.entries[index].merit < SOUND {
                    searcher.list.discard(index);
                }
            }
            return;
        }
        let is_deepest = ply != 0 && ply + 1 == self.level.d_min && !searcher.options.studies_all;
        if is_deepest && en_prise(&searcher.position, searcher.position.side).is_empty() {
            searcher.generate_cheaply_rated();
        } else {
            searcher.generate_fully_rated();
        }
        if searcher.selective && self.level.d_min - ply >= RE_ORDERING_DEPTH {
            self.re_order(first);
        }
        self.searcher.list.favour(first, self.killers[ply], KILLER);
    }

    /// Near the root each move is made, and its merit corrected by what the position then shows:
    /// the static score, the pieces that it leaves en prise on either side, and mate.
    #[inline(never)]
    pub(super) fn re_order(&mut self, first: Int) {
        let searcher = &mut self.searcher;
        let before = searcher.leaf(-INFINITY, INFINITY);
        for index in first..searcher.list.top {
            if searcher.limits.stopped {
                return;
            }
            searcher.descend(searcher.list.at(index));
            let mut merit = searcher.list.entries[index].merit;
            if searcher.is_mated() {
                merit = MATE;
            } else if searcher.is_drawn() {
                merit = -before;
            } else if searcher.position.last().victim == EMPTY {
                let change = -searcher.leaf(-INFINITY, INFINITY) - before;
                let position = &searcher.position;
                let threatened = dearest(position.ours(), en_prise(position, position.side));
                let exposed = en_prise(position, position.side.opponent());
                merit += 2 * change + threatened / 8 - dearest(position.theirs(), exposed) / 4;
            }
            searcher.position.unmake();
            searcher.list.entries[index].merit = merit;
        }
    }
}

/// The worth of the dearest of some pieces, or 0.
#[inline(never)]
fn dearest(army: &Army, mut pieces: PieceSet) -> Int {
    if pieces.is_empty() {
        return 0;
    }
    while pieces.rest().any() {
        pieces = pieces.rest();
    }
    army.cheapest(pieces)
}

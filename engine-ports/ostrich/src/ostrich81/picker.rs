//! The ply stack, and the order in which a node's moves are found and tried.
//!
//! Most nodes are refuted by a capture or a killer, so quiet moves are generated only on demand.

use ironmate_machine::nova::Int;

use super::Program;
use crate::generate::legality::is_legal_quiet;
use crate::generate::threats::checks_directly;
use crate::moves::Move;
use crate::pieces::PieceSet;
use crate::search::plausibility::{KILLER, is_quiet, rate_quiet_cheaply, rate_quiet_fully};

/// How much care a node's quiet moves are worth. The nearer the root, the more.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Effort {
    /// All but checks are dropped.
    #[default]
    ChecksOnly,
    Unordered,
    Glance,
    Study,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Tactical,
    Killers,
    Rest,
    /// The rest, as they come.
    Unordered,
}

/// One entry of the ply stack: a node's part of the move list, and how far it has got.
#[derive(Clone, Copy, Default)]
pub struct Ply {
    /// Whether the node has any legal move, as far as it has looked.
    pub has_moves: bool,
    first: Int,
    next: Int,
    stage: Stage,
    effort: Effort,
    pinned: PieceSet,
    /// The last two quiet moves that refuted a node at this ply.
    pub killer: Move,
    pub older_killer: Move,
}

impl Ply {
    /// Makes a move the newer killer.
    pub fn promote_killer(&mut self, killer: Move) {
        if self.killer != killer {
            self.older_killer = self.killer;
            self.killer = killer;
        }
    }
}

impl Program {
    /// Begins on the moves of the present position.
    pub(super) fn open_ply(&mut self, effort: Effort) {
        let pinned = self.searcher.pinned();
        let first = self.searcher.list.top;
        self.searcher.generate_tactical(pinned);
        let ply = &mut self.plies[self.searcher.position.ply];
        ply.has_moves = self.searcher.list.top != first;
        ply.first = first;
        ply.next = first;
        ply.stage = Stage::Tactical;
        ply.effort = effort;
        ply.pinned = pinned;
        if !self.searcher.options.staged {
            self.add_all_moves();
        }
    }

    #[inline(never)]
    fn add_all_moves(&mut self) {
        self.add_killers();
        self.add_quiet_moves();
    }

    /// Gives the present position's part of the move list back.
    pub(super) fn close_ply(&mut self) {
        self.searcher.list.top = self.plies[self.searcher.position.ply].first;
    }

    /// The most plausible move not yet tried, or [`Move::NONE`].
    pub(super) fn next_move(&mut self) -> Move {
        loop {
            let ply = &mut self.plies[self.searcher.position.ply];
            let list = &mut self.searcher.list;
            let all_generated = ply.stage == Stage::Rest || ply.stage == Stage::Unordered;
            if ply.next != list.top {
                if ply.stage != Stage::Unordered {
                    list.select_best(ply.next);
                }
                let entry = &list.entries[ply.next];
                if all_generated || entry.merit > 0 {
                    ply.next += 1;
                    return entry.candidate;
                }
            } else if all_generated {
                return Move::NONE;
            }
            if ply.stage == Stage::Tactical {
                self.add_killers();
            } else {
                self.add_quiet_moves();
            }
        }
    }

    /// Remembers the move that refuted the present node.
    #[inline(never)]
    pub(super) fn note_refutation(&mut self, refutation: Move) {
        if self.searcher.options.killers && is_quiet(&self.searcher.position, refutation) {
            self.plies[self.searcher.position.ply].promote_killer(refutation);
        }
    }

    fn add_killers(&mut self) {
        let ply = &mut self.plies[self.searcher.position.ply];
        ply.stage = Stage::Killers;
        if ply.effort == Effort::ChecksOnly {
            return;
        }
        let older = ply.older_killer;
        let newer = ply.killer;
        self.add_killer(newer, KILLER + 1);
        self.add_killer(older, KILLER);
    }

    #[inline(never)]
    fn add_killer(&mut self, killer: Move, merit: Int) {
        let position = &self.searcher.position;
        if is_legal_quiet(position, self.plies[position.ply].pinned, killer) {
            let list = &mut self.searcher.list;
            list.entries[list.top].merit = merit;
            list.push(killer);
        }
    }

    fn add_quiet_moves(&mut self) {
        let ply = &mut self.plies[self.searcher.position.ply];
        let first = self.searcher.generate_quiet(ply.pinned);
        let position = &self.searcher.position;
        let list = &mut self.searcher.list;
        if list.top != first {
            ply.has_moves = true;
        }
        let mut index = list.top;
        while index != first {
            index -= 1;
            let candidate = list.at(index);
            let unwanted = if ply.effort == Effort::ChecksOnly {
                !checks_directly(position, candidate)
            } else {
                (candidate == ply.killer || candidate == ply.older_killer)
                    && is_legal_quiet(position, ply.pinned, candidate)
            };
            if unwanted {
                list.discard(index);
            }
        }
        ply.stage = Stage::Rest;
        if ply.effort == Effort::Study {
            rate_quiet_fully(position, list, first);
        } else if ply.effort == Effort::Glance || !self.searcher.options.staged {
            // Unstaged, the captures are still to be picked out by their merits.
            rate_quiet_cheaply(position, list, first);
        } else {
            ply.stage = Stage::Unordered;
        }
    }
}

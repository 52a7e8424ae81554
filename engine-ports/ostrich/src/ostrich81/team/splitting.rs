//! Principal variation splitting.
//!
//! The leader goes down the principal variation alone. At each node on the way back the machines
//! share out the other moves, each taking the next as soon as it is free, and wait for each other
//! before going up a ply. A move that proves better is split in the same way, and so is the last
//! move of a node if all the other machines would be waiting for it.

use ironmate_machine::nova::{Int, Table};

use super::link::Kind;
use super::{BY_MACHINE, LEADER, Team};
use crate::moves::Move;
use crate::ostrich81::Program;
use crate::ostrich81::principal::NO_ENTRY;
use crate::search::line::LINE_LENGTH;

/// A test to less than this depth is over too soon to be worth beginning again.
const STRAGGLER_DEPTH: Int = 3;
/// The fewest machines for which a straggler's tree is worth splitting.
const STRAGGLER_MACHINES: Int = 6;

/// The node whose moves are being shared out. There is only ever one.
#[derive(Default)]
pub struct Split {
    pub ply: Int,
    depth: Int,
    alpha: Int,
    /// The node's moves that have not been handed out lie from here to `end`.
    next: Int,
    end: Int,
    /// The earliest move found to be better than `alpha`.
    challenger: Int,
    unsettled: Int,
    /// Whether the tests were stopped for a reason other than a limit.
    called_off: bool,
    /// The move that each machine is testing.
    in_hand: Table<Int, BY_MACHINE>,
}

impl Team {
    /// Whether the moves of a node are shared out. A message has to hold the path to them.
    pub fn splits(&self, ply: Int) -> bool {
        self.is_searching && !self.unsynchronised && self.number == LEADER && ply < LINE_LENGTH
    }
}

impl Program {
    /// The place of an unsettled move that scores above `alpha`, if the machines can find one.
    #[inline(never)]
    pub(in crate::ostrich81) fn find_challenger_together(
        &mut self,
        first: Int,
        depth: Int,
        alpha: Int,
    ) -> Int {
        let split = &mut self.team.split;
        split.ply = self.searcher.position.ply;
        split.depth = depth;
        split.alpha = alpha;
        split.next = first;
        split.end = self.searcher.list.top;
        split.challenger = NO_ENTRY;
        split.unsettled = 0;
        split.called_off = false;
        for index in first..split.end {
            split.unsettled += Int::from(!self.searcher.list.is_settled(index));
        }
        self.stop_tests_if_due();
        for helper in LEADER + 1..=self.team.machines {
            self.hand_out_move(helper);
        }
        while self.take_move(LEADER) {
            let is_better = self.challenges(self.team.split.in_hand[LEADER], depth, alpha);
            if !self.searcher.limits.stopped {
                self.note_test(LEADER, is_better, self.nodes_on_move);
            }
        }
        self.wait_for_helpers();
        if self.team.split.called_off {
            self.resume();
        }
        if self.searcher.limits.stopped {
            return NO_ENTRY;
        }
        if self.team.split.challenger != NO_ENTRY {
            return self.team.split.challenger;
        }
        self.test_straggler(first, depth, alpha)
    }

    /// Tests any move that is still unsettled by splitting the tree below it.
    fn test_straggler(&mut self, first: Int, depth: Int, alpha: Int) -> Int {
        for index in first..self.searcher.list.top {
            if self.searcher.list.is_settled(index) {
                continue;
            }
            let score = self.score_move(self.searcher.list.at(index), depth, alpha, alpha + 1);
            if self.searcher.limits.stopped {
                break;
            }
            if score > alpha {
                return index;
            }
            self.searcher.list.settle(index, Int::MAX);
        }
        NO_ENTRY
    }

    /// Stops the tests if there is a challenger, or if only a straggler is left.
    #[inline(never)]
    fn stop_tests_if_due(&mut self) {
        let split = &mut self.team.split;
        let straggling = split.unsettled == 1
            && split.depth >= STRAGGLER_DEPTH
            && self.team.machines >= STRAGGLER_MACHINES;
        if split.challenger != NO_ENTRY || straggling {
            split.called_off = true;
            self.searcher.limits.stopped = true;
        }
    }

    /// Sends an idle helper the next move to test, if there is one.
    #[inline(never)]
    pub(super) fn hand_out_move(&mut self, helper: Int) {
        if !self.take_move(helper) {
            return;
        }
        let split = &self.team.split;
        let order = self.team.link.draft();
        order.depth = split.depth;
        order.horizon = self.horizon;
        order.score = split.alpha;
        for ply in 0..split.ply {
            order.line.moves[ply] = self.searcher.position.line[ply].played;
        }
        order.line.moves[split.ply] = self.searcher.list.at(split.in_hand[helper]);
        if split.ply + 1 != LINE_LENGTH {
            order.line.moves[split.ply + 1] = Move::NONE;
        }
        self.offer_killers(self.team.split.ply);
        self.team.assign(Kind::Test, helper);
    }

    /// Allots the next unsettled move.
    #[inline(never)]
    fn take_move(&mut self, machine: Int) -> bool {
        let split = &mut self.team.split;
        if self.searcher.limits.stopped {
            return false;
        }
        while split.next != split.end {
            let index = split.next;
            split.next += 1;
            if !self.searcher.list.is_settled(index) {
                split.in_hand[machine] = index;
                return true;
            }
        }
        false
    }

    /// Records what a machine found of the move in its hand.
    #[inline(never)]
    pub(super) fn note_test(&mut self, machine: Int, is_better: bool, nodes: Int) {
        let split = &mut self.team.split;
        let index = split.in_hand[machine];
        if !is_better {
            self.searcher.list.settle(index, nodes);
            split.unsettled -= 1;
        } else if split.challenger == NO_ENTRY || index < split.challenger {
            split.challenger = index;
        }
        self.stop_tests_if_due();
    }
}

//! Unsynchronised iterative deepening.
//!
//! Every machine searches the whole root to depth two, and so comes by the same order of moves and
//! the same score. Each then keeps its own share of the moves and deepens on them at its own pace,
//! looking only for scores above a floor a little under that one. The leader's verdict is the best
//! result at the greatest depth that all have finished. If none is above the floor, they all go
//! back to that depth with a lower one.

use ironmate_machine::nova::{Int, Table};
use ironmate_protocol::nova::INFINITY;

use super::LEADER;
use super::link::Kind;
use crate::ostrich81::Program;
use crate::ostrich81::principal::{MAX_DEPTH, is_final};
use crate::search::line::{Line, Verdict};

/// The iterations that every machine searches in full.
const COMMON_DEPTH: Int = 2;
/// How far under the expected score the floor lies at first. Each failure quadruples it.
const FIRST_MARGIN: Int = 12;
const WIDEST_MARGIN: Int = 500;

const DEPTHS: usize = MAX_DEPTH as usize + 1;

/// The best that has been reported at one depth.
#[derive(Clone, Copy, Default)]
struct Tally {
    reports: Int,
    score: Int,
    line: Line,
}

/// The leader's record of all the machines' results.
#[derive(Default)]
pub struct Tallies {
    floor: Int,
    /// Whether the search was stopped because nothing reached the floor.
    failed: bool,
    /// The result of the last depth that all have finished.
    agreed: Verdict,
    by_depth: Table<Tally, DEPTHS>,
}

impl Tallies {
    fn reset(&mut self, floor: Int) {
        self.floor = floor;
        self.failed = false;
        for depth in 0..=MAX_DEPTH {
            self.by_depth[depth].reports = 0;
            self.by_depth[depth].score = floor;
        }
    }

    #[inline(never)]
    pub fn enter(&mut self, depth: Int, score: Int, line: &Line) {
        let tally = &mut self.by_depth[depth];
        tally.reports += 1;
        if score > tally.score {
            tally.score = score;
            tally.line = *line;
        }
    }
}

impl Program {
    /// Leads the search to `last_depth`, or until a limit if that is 0.
    pub(in crate::ostrich81) fn lead_unsynchronised(&mut self, last_depth: Int) {
        let last_depth = if last_depth == 0 {
            MAX_DEPTH
        } else {
            last_depth.min(MAX_DEPTH)
        };
        self.order_helpers(1, last_depth.min(COMMON_DEPTH), -INFINITY);
        self.deepen(COMMON_DEPTH);
        self.wait_for_helpers();
        if self.searcher.limits.stopped || !self.may_deepen() {
            return;
        }
        self.team.tallies.agreed = self.searcher.verdict;
        self.keep_own_moves();
        let mut margin = FIRST_MARGIN;
        loop {
            let depth = self.team.tallies.agreed.depth + 1;
            let mut floor = -INFINITY;
            if margin <= WIDEST_MARGIN {
                floor = self.team.tallies.agreed.score - margin;
                margin *= 4;
            }
            self.team.tallies.reset(floor);
            self.order_helpers(depth, last_depth, floor);
            self.deepen_own_moves(depth, last_depth, floor);
            self.wait_for_helpers();
            if !self.team.tallies.failed {
                break;
            }
            self.resume();
        }
        self.searcher.verdict = self.team.tallies.agreed;
    }

    #[inline(never)]
    fn order_helpers(&mut self, depth: Int, last_depth: Int, floor: Int) {
        let order = self.team.link.draft();
        order.depth = depth;
        order.horizon = last_depth;
        order.score = floor;
        for helper in LEADER + 1..=self.team.machines {
            self.team.assign(Kind::Deepen, helper);
        }
    }

    /// Deals the root's moves round the machines, and keeps this one's.
    #[inline(never)]
    fn keep_own_moves(&mut self) {
        let list = &mut self.searcher.list;
        let mut dealt = self.team.number - LEADER;
        let mut kept = 0;
        while dealt < list.top {
            list.entries[kept] = list.entries[dealt];
            kept += 1;
            dealt += self.team.machines;
        }
        list.top = kept;
    }

    /// Searches this machine's moves at each depth in turn, and reports each result.
    #[inline(never)]
    pub(super) fn deepen_own_moves(&mut self, first_depth: Int, last_depth: Int, floor: Int) {
        if first_depth == 1 {
            self.deepen(last_depth);
            self.keep_own_moves();
            return;
        }
        for depth in first_depth..=last_depth {
            if self.searcher.limits.stopped {
                return;
            }
            let score = self.search_root(depth, floor);
            if self.searcher.limits.stopped {
                return;
            }
            if self.team.number == LEADER {
                self.team
                    .tallies
                    .enter(depth, score, &self.searcher.verdict.line);
                self.review_tallies();
            } else {
                let report = self.team.link.draft();
                report.depth = depth;
                report.score = score;
                report.line = self.searcher.verdict.line;
                self.tell_leader(Kind::Iteration);
            }
        }
    }

    /// Announces the next depth if all have now finished it, and decides whether to go on.
    #[inline(never)]
    pub(super) fn review_tallies(&mut self) {
        let tallies = &mut self.team.tallies;
        let searcher = &mut self.searcher;
        if searcher.limits.stopped {
            return;
        }
        let depth = tallies.agreed.depth + 1;
        let tally = &tallies.by_depth[depth];
        if tally.reports != self.team.machines {
            return;
        }
        if tally.score == tallies.floor {
            tallies.failed = true;
            searcher.limits.stopped = true;
            return;
        }
        tallies.agreed.depth = depth;
        tallies.agreed.score = tally.score;
        tallies.agreed.line = tally.line;
        searcher.report_iteration(&tallies.agreed);
        if is_final(&tallies.agreed) || !searcher.limits.may_deepen(depth) {
            searcher.limits.stopped = true;
        }
    }
}

//! The parallel search.
//!
//! CPU 0 searches the first move of a node alone. It then posts the other moves in common memory,
//! and every CPU schedules itself: it takes the next one, searches it, and comes back for more.
//! One node is shared at a time, so they are those of the principal variation, deepest first, and
//! last the root. A CPU with nothing to do waits on a semaphore.

use ironmate_machine::cray::{Int, Shared, cpu_number};
use ironmate_protocol::cray::Count;

use super::bias::BIAS_LIMIT;
use super::team::{RootSetup, Team};
use super::{Common, NO_SCORE, Searcher};
use crate::board::{FIFTY_MOVES, PIECES_PER_SIDE};
use crate::chess::MISSING;
use crate::generate::{DETECTORS, GENERATORS};
use crate::moves::{MOVE_WIDTH, Move};

/// How often a CPU passes on its counts and looks for a cancellation. A power of two.
pub const NODES_BETWEEN_MESSAGES: i64 = 32;

/// What CPU 0 does.
impl Searcher {
    /// Posts the root, at the start of a search.
    pub(super) fn publish_root(&self, common: &Common) {
        if self.options.cpus == 1 {
            return;
        }
        let root_setup = &common.team.root_setup;
        root_setup.serial.set(root_setup.serial.get() + 1);
        root_setup.side.set(self.board.side);
        root_setup.rights.set(self.board.state.rights);
        root_setup.clock.set(self.board.state.clock);
        root_setup.prunes.set(Int::from(self.options.prunes));
        root_setup.generator.set(self.board.generator as Int);
        root_setup.detector.set(self.board.detector as Int);
        root_setup.index_mask.set(self.extent.index_mask);
        root_setup.game.set(self.extent.game);
        for id in 1..=2 * PIECES_PER_SIDE {
            root_setup.pieces[id].set(self.board.piece[id] as u64);
            root_setup.squares[id].set(self.board.square[id] as u64);
        }
        for age in 0..=FIFTY_MOVES {
            root_setup.history[age].set(self.board.history[age]);
        }
    }

    /// Whether to share a node below the root whose first move has not refuted it.
    #[inline(always)]
    pub(super) fn may_share(&self) -> bool {
        !self.sharing && self.options.cpus > 1 && self.options.splits && !self.below_null
    }

    /// Shares `next` and all the moves after it, and returns the best score.
    #[inline(never)]
    pub(super) fn share_remaining(
        &mut self,
        common: &Common,
        mut next: Move,
        ply: Int,
        depth: Int,
        alpha: Int,
        beta: Int,
    ) -> Int {
        let mut count = 0;
        while next != Move::NONE {
            common.team.offer(count, next, 0);
            count += 1;
            next = self.next_move(ply);
        }
        self.share(common, count, ply, depth, alpha, beta)
    }

    /// Has the first `count` moves on offer searched, and returns the best score with its bias.
    #[inline(never)]
    pub(super) fn share(
        &mut self,
        common: &Common,
        count: Int,
        ply: Int,
        depth: Int,
        alpha: Int,
        beta: Int,
    ) -> Int {
        let team = &common.team;
        for step in 0..ply {
            team.path[step].set(self.path[step].0);
        }
        team.guard.acquire();
        team.ply.set(ply);
        team.depth.set(depth);
        team.extension_limit.set(self.extension_limit);
        team.alpha.set(alpha);
        team.beta.set(beta);
        team.best_score.set(NO_SCORE);
        team.next.set(0);
        team.count.set(count);
        team.cancelled.set(0);
        team.seats.set(self.options.cpus - 1);
        team.guard.release();
        if self.options.cpus > 1 {
            team.gate.release();
        }

        self.sharing = true;
        self.work(common);
        while self.collect_reports(team) > 0 {
            team.bell.acquire();
        }
        self.sharing = false;
        // A cancellation stops this CPU too, but a limit that has been reached will say so again.
        self.limits.stopped = false;
        self.limits.poll();
        team.best_score.get()
    }

    /// Adds up the helpers' counts, passes on a stop, and returns how many are still at work.
    #[inline(never)]
    fn collect_reports(&mut self, team: &Team) -> Int {
        let statistics = &mut self.limits.statistics;
        team.guard.acquire();
        statistics.nodes.0 += take(&team.nodes);
        statistics.leaves.0 += take(&team.leaves);
        statistics.generated.0 += take(&team.generated);
        if self.limits.stopped {
            team.cancelled.set(1);
        }
        let helpers = team.helpers.get();
        team.guard.release();
        self.limits.poll();
        helpers
    }
}

/// What every CPU does.
impl Searcher {
    /// Searches moves of the shared node, at which the board stands, until none is left.
    #[inline(never)]
    fn work(&mut self, common: &Common) {
        let team = &common.team;
        team.guard.acquire();
        while team.has_work() && !self.limits.stopped {
            let index = team.next.get();
            team.next.set(index + 1);
            let word = team.moves[index].get();
            let bias = (word >> MOVE_WIDTH) as Int - BIAS_LIMIT;
            let alpha = team.alpha.get() - bias;
            let beta = team.beta.get() - bias;
            team.guard.release();
            let tried = Move::unpack(word);
            let score =
                self.score_move(common, tried, team.ply.get(), team.depth.get(), alpha, beta);
            team.guard.acquire();
            if !self.limits.stopped {
                team.record(index, score + bias);
            }
        }
        team.guard.release();
    }

    /// Exchanges counts and cancellations with the other CPUs.
    #[inline(never)]
    pub(super) fn poll_team(&mut self, common: &Common) {
        if !self.sharing || self.options.cpus == 1 {
            return;
        }
        let team = &common.team;
        if cpu_number() == 0 {
            self.collect_reports(team);
        } else {
            self.send_report(team);
            team.bell.release();
        }
        if team.cancelled.get() != 0 {
            self.limits.stopped = true;
        }
    }
}

/// What the other CPUs do.
impl Searcher {
    /// Helps with one shared node after another, for ever.
    pub fn help(&mut self, common: &Common) {
        let team = &common.team;
        let mut serial = 0;
        self.sharing = true;
        loop {
            team.wait_for_work();
            if serial != team.root_setup.serial.get() {
                serial = team.root_setup.serial.get();
                self.read_root(&team.root_setup);
            }
            self.limits.start_helping();
            self.extension_limit = team.extension_limit.get();
            let plies = team.ply.get();
            for ply in 0..plies {
                self.path[ply] = Move(team.path[ply].get());
                self.board.play(self.path[ply], ply);
            }
            self.work(common);
            self.send_report(team);
            team.finish_work();
            self.retrace(plies);
        }
    }

    fn read_root(&mut self, root_setup: &RootSetup) {
        self.options.prunes = root_setup.prunes.get() != 0;
        self.board.generator = GENERATORS[root_setup.generator.get()];
        self.board.detector = DETECTORS[root_setup.detector.get()];
        self.extent.index_mask = root_setup.index_mask.get();
        self.extent.game = root_setup.game.get();
        self.order.invalidate();
        self.board.clear();
        for id in 1..=2 * PIECES_PER_SIDE {
            let piece = root_setup.pieces[id].get() as Int;
            if piece != MISSING {
                self.board
                    .put(id, piece, root_setup.squares[id].get() as Int);
            }
        }
        self.board.begin(
            root_setup.side.get(),
            root_setup.rights.get(),
            root_setup.clock.get(),
        );
        for age in 0..=FIFTY_MOVES {
            self.board.history[age] = root_setup.history[age].get();
        }
    }

    #[inline(never)]
    fn send_report(&mut self, team: &Team) {
        let statistics = &mut self.limits.statistics;
        team.guard.acquire();
        give(&mut statistics.nodes, &team.nodes);
        give(&mut statistics.leaves, &team.leaves);
        give(&mut statistics.generated, &team.generated);
        team.guard.release();
    }
}

fn give(count: &mut Count, total: &Shared) {
    total.set(total.get() + count.0 as u64);
    count.clear();
}

fn take(total: &Shared) -> i64 {
    let count = total.get() as i64;
    total.set(0);
    count
}

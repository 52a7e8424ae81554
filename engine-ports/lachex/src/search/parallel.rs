//! The parallel search, in which the young brothers wait.
//!
//! A CPU searches the first moves of a node alone. It may then post the others at a split point,
//! which it owns. Every CPU schedules itself: it joins the split point with the deepest work, takes
//! one move after another, and may split again below. An owner that is left waiting helps its
//! helpers. A CPU that finds nothing to do sleeps on its bell.

use ironmate_machine::cray::{Int, Shared, cpu_number};
use ironmate_protocol::cray::Count;

use super::split::Split;
use super::team::{NO_SPLIT, SPLITS_PER_CPU, Team};
use super::{Common, NO_SCORE, Searcher};
use crate::chess::bit;
use crate::moves::Move;

/// How often a CPU looks for a cancellation. A power of two.
pub const NODES_BETWEEN_LOOKS: i64 = 4;
/// How often it passes on its counts.
const LOOKS_BETWEEN_REPORTS: Int = 8;
/// From this depth up a node is shared even if no CPU is idle, so that the next to be idle finds a
/// large piece of work.
const ALWAYS_SHARED: Int = 4;

/// One CPU's place in the team.
#[derive(Default)]
pub struct Seat {
    /// The CPUs that share the search.
    crew: u64,
    /// Whether there are others among them.
    is_shared: bool,
    /// Whether nodes below the root may be shared.
    pub splits: bool,
    /// The split points above the node that it is searching.
    lineage: u64,
    /// How many split points it has open.
    owned: Int,
    looks: Int,
}

impl Seat {
    /// The split point that this CPU will open next. It keeps its result until it is opened again.
    #[inline(always)]
    fn vacancy(&self) -> Int {
        cpu_number() * SPLITS_PER_CPU + self.owned
    }

    /// Whether other CPUs may be at work, and may cancel this one's.
    #[inline(always)]
    pub fn has_company(&self) -> bool {
        self.is_shared
    }
}

/// What the owner of a split point does.
impl Searcher {
    /// Takes a seat for a new search, by the options.
    pub(super) fn join_crew(&mut self) {
        self.seat.crew = !(!0 >> self.options.cpus);
        self.seat.is_shared = self.options.cpus > 1;
        self.seat.splits = self.seat.is_shared && self.options.splits;
        self.seat.looks = 0;
    }

    /// Where moves are offered before [`Searcher::share`], and its result is read afterwards.
    #[inline(always)]
    pub(super) fn own_split<'a>(&self, common: &'a Common) -> &'a Split {
        &common.team.splits[self.seat.vacancy()]
    }

    /// Whether to share a node below the root whose first move has not refuted it. A cut-off would
    /// waste the helpers' work, so a node off the principal variation first tries its likely moves.
    #[inline(always)]
    pub(super) fn is_worth_sharing(&self, team: &Team, ply: Int, depth: Int, is_pv: bool) -> bool {
        (depth >= ALWAYS_SHARED || team.has_sleeper(self.seat.crew, self.seat.lineage))
            && (is_pv || self.order.is_past_killers(ply))
            && self.seat.owned < SPLITS_PER_CPU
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
        let split = self.own_split(common);
        let mut count = 0;
        while next != Move::NONE {
            split.offer(count, next, 0);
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
        let id = self.seat.vacancy();
        let split = &team.splits[id];
        self.seat.owned += 1;
        self.seat.lineage |= bit(id);
        split.lineage.set(self.seat.lineage);
        split.ply.set(ply);
        split.depth.set(depth);
        split.extension_limit.set(self.extension_limit);
        split.alpha.set(alpha);
        split.beta.set(beta);
        split.best_score.set(NO_SCORE);
        split.next.set(0);
        split.count.set(count);
        for step in 0..ply {
            split.path[step].set(self.path[step].0);
        }

        team.guard.acquire();
        team.inviting.insert(bit(id));
        team.wake_idle(self.seat.crew);
        team.wake_owners(self.seat.lineage);
        self.work(common, id);
        self.await_helpers(common, id);
        team.inviting.remove(bit(id));
        team.cancelled.remove(bit(id));
        self.pool_counts(team);
        team.guard.release();

        self.seat.owned -= 1;
        self.seat.lineage ^= bit(id);
        self.resume(team);
        split.best_score.get()
    }

    /// Helps the helpers of a split point, or sleeps, until all have left. The caller holds the
    /// guard. Only work below the split point will do, since it is sure to end before theirs.
    #[inline(always)]
    fn await_helpers(&mut self, common: &Common, id: Int) {
        let team = &common.team;
        while team.splits[id].helpers.get() > 0 {
            let below = team.best_split(self.seat.lineage);
            if below != NO_SPLIT {
                self.help_at(common, below, team.splits[id].ply.get());
                continue;
            }
            team.awaited.insert(bit(id));
            team.guard.release();
            team.bells.wait(cpu_number());
            if cpu_number() == 0 {
                self.report(team);
            }
            team.guard.acquire();
            team.awaited.remove(bit(id));
        }
    }
}

/// What a helper does.
impl Searcher {
    /// Helps at one split point after another, for ever.
    pub fn help(&mut self, common: &Common) {
        let team = &common.team;
        let briefing = &common.briefing;
        let cpu = cpu_number();
        let mut serial = 0;
        team.guard.acquire();
        loop {
            let id = team.best_split(0);
            if id == NO_SPLIT || cpu >= briefing.cpus.get() {
                team.idle.insert(bit(cpu));
                team.guard.release();
                team.bells.wait(cpu);
                team.guard.acquire();
                team.idle.remove(bit(cpu));
            } else if serial != briefing.serial.get() {
                // The search cannot end, nor the briefing change, while a split point has a helper.
                team.enter(id);
                team.guard.release();
                serial = briefing.serial.get();
                self.read_briefing(briefing);
                team.guard.acquire();
                team.leave(id);
            } else {
                self.help_at(common, id, 0);
            }
        }
    }

    /// Goes down to a split point from the position at `from_ply`, works there, and comes back.
    /// The caller holds the guard.
    #[inline(never)]
    fn help_at(&mut self, common: &Common, id: Int, from_ply: Int) {
        let team = &common.team;
        let split = &team.splits[id];
        team.enter(id);
        team.guard.release();
        let lineage = self.seat.lineage;
        let ply = split.ply.get();
        self.seat.lineage = split.lineage.get();
        self.extension_limit = split.extension_limit.get();
        self.resume(team);
        self.descend(split, from_ply, ply);

        team.guard.acquire();
        self.work(common, id);
        self.pool_counts(team);
        team.leave(id);
        team.guard.release();

        self.ascend(ply, from_ply);
        self.seat.lineage = lineage;
        team.guard.acquire();
    }

    /// Makes the moves that lead to a split point, of which one may be the null move.
    pub(super) fn descend(&mut self, split: &Split, from_ply: Int, to_ply: Int) {
        for ply in from_ply..to_ply {
            let step = Move(split.path[ply].get());
            self.path[ply] = step;
            if step == Move::NONE {
                self.board.pass(ply);
                self.below_null = true;
            } else {
                self.board.play(step, ply);
            }
        }
    }

    /// Takes back the moves of the path, up to the position at `to_ply`.
    pub(super) fn ascend(&mut self, from_ply: Int, to_ply: Int) {
        for ply in (to_ply..from_ply).rev() {
            if self.path[ply] == Move::NONE {
                self.board.take_back_pass(ply);
                self.below_null = false;
            } else {
                self.board.take_back(self.path[ply], ply);
            }
        }
    }
}

/// What every CPU does.
impl Searcher {
    /// Searches moves of the split point at which the board stands, until none is left. The caller
    /// holds the guard, which is let go for each move.
    #[inline(never)]
    fn work(&mut self, common: &Common, id: Int) {
        let team = &common.team;
        let split = &team.splits[id];
        let ply = split.ply.get();
        let depth = split.depth.get();
        loop {
            let index = split.next.get();
            if index == split.count.get() || team.cancelled.among(self.seat.lineage) != 0 {
                return;
            }
            split.next.set(index + 1);
            if index + 1 == split.count.get() {
                team.inviting.remove(bit(id));
            }
            team.guard.release();
            let (tried, bias) = split.offered(index);
            let alpha = split.alpha.get() - bias;
            let beta = split.beta.get() - bias;
            let score = self.score_move(common, tried, ply, depth, alpha, beta);
            if self.limits.stopped {
                self.report(team);
            }
            team.guard.acquire();
            if team.cancelled.among(self.seat.lineage) == 0
                && split.record(index, tried, score + bias)
            {
                team.cancelled.insert(bit(id));
            }
        }
    }

    /// Looks for a cancellation, and now and then reports.
    #[inline(never)]
    pub(super) fn poll_team(&mut self, common: &Common) {
        let team = &common.team;
        self.seat.looks += 1;
        if self.seat.looks == LOOKS_BETWEEN_REPORTS {
            self.seat.looks = 0;
            self.report(team);
        } else if team.cancelled.among(self.seat.lineage) != 0 {
            self.limits.stopped = true;
        }
    }

    /// Decides afresh whether to stop, after a change of lineage.
    #[inline(always)]
    fn resume(&mut self, team: &Team) {
        if self.limits.stopped {
            self.report(team);
        } else {
            self.limits.stopped = team.cancelled.among(self.seat.lineage) != 0;
        }
    }

    /// Pools the counts, and stops this CPU only if its work is cancelled or a limit is reached.
    /// A limit cancels the highest split point, and so every other.
    #[inline(never)]
    fn report(&mut self, team: &Team) {
        team.guard.acquire();
        self.pool_counts(team);
        team.wake_timekeeper();
        team.guard.release();
        // A limit that has been reached will say so again.
        self.limits.stopped = false;
        self.limits.poll();
        if self.limits.stopped {
            team.guard.acquire();
            team.cancelled.insert(self.seat.lineage);
            team.guard.release();
        } else {
            self.limits.stopped = team.cancelled.among(self.seat.lineage) != 0;
        }
    }

    /// Moves the helpers' counts towards CPU 0. The caller holds the guard.
    #[inline(never)]
    fn pool_counts(&mut self, team: &Team) {
        let statistics = &mut self.limits.statistics;
        if cpu_number() == 0 {
            statistics.nodes.0 += take(&team.nodes);
            statistics.leaves.0 += take(&team.leaves);
            statistics.generated.0 += take(&team.generated);
        } else {
            give(&mut statistics.nodes, &team.nodes);
            give(&mut statistics.leaves, &team.leaves);
            give(&mut statistics.generated, &team.generated);
        }
    }
}

#[inline(always)]
fn give(count: &mut Count, total: &Shared) {
    total.set(total.get() + count.0 as u64);
    count.clear();
}

#[inline(always)]
fn take(total: &Shared) -> i64 {
    let count = total.get() as i64;
    total.set(0);
    count
}

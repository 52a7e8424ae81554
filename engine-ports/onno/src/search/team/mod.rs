//! Young Brothers Wait, by messages, after Rainer Feldmann.
//!
//! Every CPU runs the same loop on records of its own. One with nothing to do asks for work. Once a
//! node's eldest child has returned without a cutoff, its *owner* may give each younger brother as a
//! *job* to a CPU that asks, which becomes its *helper*. A helper owns the nodes below its job, and
//! may share them in turn.
//!
//! An owner that has to wait for its helpers asks too, but only for work from below the node at
//! which it waits. Such a job fits in the records that the owner is not using, and must end before
//! the node can, so helping never delays it.
//!
//! Every job is answered by one result, even if it was cancelled, and no node ends before it has
//! all its results. So every CPU waits only for work lower in the tree, and none can wait for ever.

mod helper;
mod owner;
mod post;
#[cfg(test)]
#[path = "../../../unit-tests/team.rs"]
mod tests;

use ironmate_machine::cray::{CPU_COUNT, Int};
use ironmate_protocol::cray::Statistics;

use super::{Common, Nodes, Searcher, Step};
use post::{Endpoint, Message};

pub use post::Post;

/// The CPUs of the machine. An [`Ancestry`] and the bells provide for eight, as on a Y-MP.
pub const MAX_CPUS: Int = CPU_COUNT;

/// The ply at which a CPU waits if it has no node.
const NO_PLY: Int = -1;

/// A helper passes its counts to CPU 0 whenever they reach this many nodes. That also wakes CPU 0,
/// if it is waiting, to look at the clock and the keyboard.
const NODES_PER_REPORT: i64 = 64;

/// For each CPU, the ply of its lowest node on the way from the root to a job, or `NO_PLY`. A CPU
/// may be given work from within the job only if that is where it waits.
#[derive(Clone, Copy, Debug, Default)]
struct Ancestry(u64);

impl Ancestry {
    fn ply_of(self, cpu: Int) -> Int {
        (self.0 >> (8 * cpu) & 0xff) as Int + NO_PLY
    }

    fn through(self, cpu: Int, ply: Int) -> Ancestry {
        Ancestry(self.0 & !(0xff << (8 * cpu)) | ((ply - NO_PLY) as u64) << (8 * cpu))
    }
}

/// What a node's record says of other CPUs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Split {
    /// The jobs given from this node that have not been answered.
    pub jobs: Int,
    /// The set of CPUs to tell if its window changes.
    helpers: u64,
    /// The ancestry of the job that this node is part of.
    ancestry: Ancestry,
    /// For a job: whose it is, and the ply at which this CPU was waiting when it came.
    pub owner: Int,
    waited_at: Int,
    /// For a job: the ancestry to go back to.
    outer: Ancestry,
}

/// A CPU's part in the team.
#[derive(Default)]
pub struct Member {
    /// Whether there is something to attend to besides the mail.
    alerted: bool,
    /// The set of plies whose nodes may have younger brothers to give.
    open: u64,
    /// The ancestry of the current job.
    ancestry: Ancestry,
    pub endpoint: Endpoint,
}

impl Searcher {
    /// Has the next node look at the limits, if they have been reached or a report is due.
    #[inline(always)]
    pub(super) fn watch_limits(&mut self) {
        if self.limits.stopped || self.owes_report() {
            self.member.alerted = true;
        }
    }

    #[inline(always)]
    fn owes_report(&self) -> bool {
        self.member.endpoint.cpu != 0 && self.limits.statistics.nodes.0 >= NODES_PER_REPORT
    }

    #[inline(always)]
    pub(super) fn has_events(&self, post: &Post) -> bool {
        self.member.alerted || self.member.endpoint.has_mail(post)
    }

    pub(super) fn sleep(&self, post: &Post) {
        self.member.endpoint.await_mail(post);
    }

    /// Deals with one message, if there is one, and with the limits and the requests for work.
    /// `step` is what the CPU was about to do: enter a node, or wait.
    #[inline(never)]
    pub(super) fn handle_messages(
        &mut self,
        nodes: &mut Nodes,
        common: &Common,
        step: Step,
    ) -> Step {
        let post = &common.post;
        self.member.alerted = false;
        nodes[self.ply].resume = step;
        let mut freed = self.member.endpoint.cpu;
        if self.member.endpoint.has_mail(post) {
            let message = self.member.endpoint.receive(post);
            let sender = self.member.endpoint.take_int(post);
            match message {
                Message::Root => self.read_root(post),
                // The request itself is on the notice board, which `offer_work` reads.
                Message::Request => {}
                Message::Job => return self.begin_job(nodes, common, sender, step),
                Message::Window => self.read_window(nodes, post, sender),
                Message::Cutoff => self.read_cutoff(nodes, post, sender),
                Message::Result => {
                    self.read_result(nodes, post);
                    freed = sender;
                }
                Message::Counts => self.read_counts(post),
            }
        }
        if self.limits.stopped {
            self.abandon(nodes, 0, post);
        } else if self.owes_report() {
            self.member.endpoint.write_to(post, 0, Message::Counts);
            self.write_counts(post);
            self.member.endpoint.send(post);
        }
        self.offer_work(nodes, post);
        if freed != self.member.endpoint.cpu && post.is_asking(freed) {
            self.spread_request(post, freed);
        }
        self.resume_step(nodes, post, step)
    }

    /// What to do in place of `step`, since messages may have changed the search.
    fn resume_step(&mut self, nodes: &Nodes, post: &Post, step: Step) -> Step {
        match step {
            Step::Enter if matches!(nodes[self.ply - 1].resume, Step::Withdraw | Step::Retry) => {
                Step::Return
            }
            Step::Await if nodes[self.ply].split.jobs == 0 => {
                post.withdraw_request(self.member.endpoint.cpu);
                // The board is where the last job left it.
                self.retreat_to(self.ply);
                Step::Join
            }
            _ => step,
        }
    }

    /// Draws the attention of the other CPUs to the request of `asker`.
    #[inline(never)]
    fn spread_request(&mut self, post: &Post, asker: Int) {
        for cpu in 0..self.options.cpus {
            if cpu != asker && cpu != self.member.endpoint.cpu && !post.is_waiting_at(cpu, NO_PLY) {
                self.member.endpoint.write_to(post, cpu, Message::Request);
                self.member.endpoint.send(post);
            }
        }
    }

    /// Hands on this CPU's counts. They all end with CPU 0, which keeps its own.
    fn write_counts(&mut self, post: &Post) {
        let mut counts = Statistics::default();
        if self.member.endpoint.cpu != 0 {
            counts = self.limits.statistics;
            self.limits.statistics = Statistics::default();
        }
        self.member.endpoint.put(post, counts.nodes.0 as u64);
        self.member.endpoint.put(post, counts.leaves.0 as u64);
        self.member.endpoint.put(post, counts.generated.0 as u64);
    }

    fn read_counts(&mut self, post: &Post) {
        let statistics = &mut self.limits.statistics;
        statistics.nodes.0 += self.member.endpoint.take(post) as i64;
        statistics.leaves.0 += self.member.endpoint.take(post) as i64;
        statistics.generated.0 += self.member.endpoint.take(post) as i64;
        self.limits.poll();
    }
}

//! What a CPU does for another's node: taking a job, keeping to its window, and answering it.

use ironmate_machine::cray::{Int, Table};

use super::post::{Message, Post};
use super::{Ancestry, NO_PLY};
use crate::board::{SNAPSHOT_WORDS, Snapshot};
use crate::moves::Move;
use crate::search::node::{Expected, Node, Purpose};
use crate::search::order::list_start;
use crate::search::trail::ROOT_KEY;
use crate::search::{Common, Nodes, Searcher, Step};

static TYPES: Table<Expected, 3> = Table([Expected::Pv, Expected::Cut, Expected::All]);

impl Searcher {
    /// The life of every CPU but CPU 0.
    pub fn help(&mut self, nodes: &mut Nodes, common: &Common, cpu: Int) {
        self.enlist(&common.post, cpu);
        self.run(nodes, common, Step::Idle);
    }

    pub(crate) fn enlist(&mut self, post: &Post, cpu: Int) {
        self.member.endpoint.cpu = cpu;
        post.request(cpu, NO_PLY);
    }

    pub(super) fn read_root(&mut self, post: &Post) {
        self.retreat_to(0);
        let options = &mut self.options;
        let endpoint = &mut self.member.endpoint;
        options.cpus = endpoint.take_int(post);
        options.null_move = endpoint.take(post) != 0;
        options.verification = endpoint.take(post) != 0;
        options.bad_pruning = endpoint.take(post) != 0;
        options.reductions = endpoint.take(post) != 0;
        options.history_pruning = endpoint.take(post) != 0;
        options.futility = endpoint.take(post) != 0;
        options.safe_checks = endpoint.take(post) != 0;
        options.deepening = endpoint.take(post) != 0;
        options.exchange_pruning = endpoint.take(post) != 0;
        self.evaluator.pawns.is_off = endpoint.take(post) != 0;
        self.view.index_mask = endpoint.take(post);
        self.view.salt = endpoint.take(post);
        self.view.search = endpoint.take(post);
        let mut snapshot = Snapshot::default();
        for index in 0..SNAPSHOT_WORDS {
            snapshot[index] = endpoint.take(post);
        }
        for age in 0..=ROOT_KEY {
            self.trail.keys[age] = endpoint.take(post);
        }
        self.board.restore(&snapshot);
        self.order.invalidate();
        self.limits.start_helping();
    }

    /// Makes the record at the job's ply a copy of the owner's node, and plays the way to it. So the
    /// job sees every repetition that the owner would.
    pub(super) fn begin_job(
        &mut self,
        nodes: &mut Nodes,
        common: &Common,
        owner: Int,
        step: Step,
    ) -> Step {
        let post = &common.post;
        let endpoint = &mut self.member.endpoint;
        let ply = endpoint.take_int(post);
        let node = &mut nodes[ply];
        let depth = endpoint.take_int(post);
        node.given.alpha = endpoint.take_int(post);
        node.given.beta = endpoint.take_int(post);
        node.begin(Purpose::Job, TYPES[endpoint.take_int(post)], depth);
        node.tried = 1;
        node.picker.begin_listed(ply, list_start(ply));
        node.split.owner = owner;
        node.split.waited_at = if step == Step::Idle { NO_PLY } else { self.ply };
        node.split.outer = self.member.ancestry;
        self.member.ancestry = Ancestry(endpoint.take(post));
        let brother = Move(endpoint.take(post));
        let lateness = endpoint.take_int(post);
        for earlier in 0..ply {
            let wanted = Move(self.member.endpoint.take(post));
            self.steer(earlier, wanted);
        }
        self.retreat_to(ply);
        self.ply = ply;
        self.pv.clear(ply);
        node.in_check = self.board.in_check();
        self.try_move(node, common, brother, lateness)
    }

    pub(super) fn read_window(&mut self, nodes: &mut Nodes, post: &Post, owner: Int) {
        let ply = self.member.endpoint.take_int(post);
        let alpha = self.member.endpoint.take_int(post);
        if is_job_of(&nodes[ply], owner) {
            nodes[ply].alpha = alpha;
            self.interrupt(nodes, ply, Step::Retry, post);
        }
    }

    pub(super) fn read_cutoff(&mut self, nodes: &mut Nodes, post: &Post, owner: Int) {
        let ply = self.member.endpoint.take_int(post);
        if is_job_of(&nodes[ply], owner) {
            self.abandon(nodes, ply, post);
        }
    }

    /// Answers the job, and goes back to waiting. The board stays, as the next job is often near.
    #[inline(never)]
    pub(crate) fn send_result(&mut self, node: &mut Node, post: &Post) -> Step {
        let waited_at = node.split.waited_at;
        post.request(self.member.endpoint.cpu, waited_at);
        self.member
            .endpoint
            .write_to(post, node.split.owner, Message::Result);
        self.member.endpoint.put_int(post, self.ply);
        self.write_counts(post);
        let endpoint = &mut self.member.endpoint;
        endpoint.put_int(post, node.score);
        endpoint.put(post, node.best.0);
        let mut index = 0;
        while self.pv.moves[self.ply][index] != Move::NONE {
            endpoint.put(post, self.pv.moves[self.ply][index].0);
            index += 1;
        }
        endpoint.put(post, Move::NONE.0);
        endpoint.send(post);

        node.purpose = Purpose::Main;
        self.member.ancestry = node.split.outer;
        self.ply = waited_at.max(0);
        if waited_at == NO_PLY {
            Step::Idle
        } else {
            Step::Await
        }
    }
}

/// A message about a job may have crossed its result in the post.
fn is_job_of(node: &Node, owner: Int) -> bool {
    node.purpose == Purpose::Job && node.split.owner == owner
}

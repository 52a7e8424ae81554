//! What a CPU does for its own nodes: giving their moves away, and acting on the results.

use ironmate_bitboard::chess::{bit, first, member};
use ironmate_machine::cray::Int;

use super::post::{Message, Post};
use crate::board::{SNAPSHOT_WORDS, Snapshot};
use crate::moves::Move;
use crate::search::node::Node;
use crate::search::trail::ROOT_KEY;
use crate::search::{Common, Nodes, Searcher, Step};

impl Searcher {
    /// Tells the other CPUs that a search begins. Only CPU 0 does this.
    pub(crate) fn send_root(&mut self, post: &Post) {
        let mut snapshot = Snapshot::default();
        self.board.save(&mut snapshot);
        let options = &self.options;
        let endpoint = &mut self.member.endpoint;
        for helper in 1..options.cpus {
            endpoint.write_to(post, helper, Message::Root);
            endpoint.put_int(post, options.cpus);
            endpoint.put(post, u64::from(options.null_move));
            endpoint.put(post, u64::from(options.verification));
            endpoint.put(post, u64::from(options.bad_pruning));
            endpoint.put(post, u64::from(options.reductions));
            endpoint.put(post, u64::from(options.history_pruning));
            endpoint.put(post, u64::from(options.futility));
            endpoint.put(post, u64::from(options.safe_checks));
            endpoint.put(post, u64::from(options.deepening));
            endpoint.put(post, u64::from(options.exchange_pruning));
            endpoint.put(post, u64::from(self.evaluator.pawns.is_off));
            endpoint.put(post, self.view.index_mask);
            endpoint.put(post, self.view.salt);
            endpoint.put(post, self.view.search);
            for index in 0..SNAPSHOT_WORDS {
                endpoint.put(post, snapshot[index]);
            }
            for age in 0..=ROOT_KEY {
                endpoint.put(post, self.trail.keys[age]);
            }
            endpoint.send(post);
        }
    }

    /// From now on the node's younger brothers need wait no longer. Even one ply from quiescence,
    /// a move is worth sending to a CPU that would otherwise stand idle.
    #[inline(always)]
    pub(crate) fn eldest_has_returned(&mut self, node: &mut Node) {
        if self.options.cpus > 1 {
            self.list_remaining(node);
            node.split.ancestry = self.member.ancestry;
            self.member.open |= bit(self.ply);
            self.member.alerted = true;
        }
    }

    /// Meets every request that it can, each from the node nearest the root.
    pub(super) fn offer_work(&mut self, nodes: &mut Nodes, post: &Post) {
        for asker in 0..self.options.cpus {
            if asker == self.member.endpoint.cpu || !post.is_asking(asker) {
                continue;
            }
            let mut plies = self.member.open;
            while plies != 0 {
                let ply = first(plies);
                plies ^= bit(ply);
                let node = &mut nodes[ply];
                let waits_at = node.split.ancestry.ply_of(asker);
                if !node.picker.has_listed() {
                    self.member.open ^= bit(ply);
                } else if post.is_waiting_at(asker, waits_at) && post.claim(asker, waits_at) {
                    self.send_job(node, ply, post, asker);
                    break;
                }
            }
        }
    }

    fn send_job(&mut self, node: &mut Node, ply: Int, post: &Post, helper: Int) {
        node.split.jobs += 1;
        node.split.helpers |= bit(helper);
        let endpoint = &mut self.member.endpoint;
        endpoint.write_to(post, helper, Message::Job);
        endpoint.put_int(post, ply);
        endpoint.put_int(post, node.depth);
        endpoint.put_int(post, node.alpha);
        endpoint.put_int(post, node.beta);
        endpoint.put_int(post, node.expected as Int);
        endpoint.put(post, node.split.ancestry.through(endpoint.cpu, ply).0);
        endpoint.put(post, node.picker.take(&self.moves).0);
        endpoint.put_int(post, node.picker.lateness());
        for step in 0..ply {
            endpoint.put(post, self.trail.path[step].0);
        }
        endpoint.send(post);
    }

    pub(super) fn read_result(&mut self, nodes: &mut Nodes, post: &Post) {
        let ply = self.member.endpoint.take_int(post);
        self.read_counts(post);
        let score = self.member.endpoint.take_int(post);
        let best = Move(self.member.endpoint.take(post));
        let node = &mut nodes[ply];
        node.split.jobs -= 1;
        let is_wanted = !node.is_over();
        let is_better = is_wanted && score > node.alpha;
        self.read_line(post, ply, is_better);
        if is_wanted {
            node.score = node.score.max(score);
        }
        if is_better {
            self.raise_alpha(node, ply, best, score, post);
            let label = if node.is_over() {
                Step::Withdraw
            } else {
                Step::Retry
            };
            self.interrupt(nodes, ply, label, post);
        }
    }

    /// Takes a line from a result, and if it `is_best` makes it the line from `ply`.
    fn read_line(&mut self, post: &Post, ply: Int, is_best: bool) {
        let mut index = 0;
        loop {
            let next = Move(self.member.endpoint.take(post));
            if is_best {
                self.pv.moves[ply][index] = next;
            }
            if next == Move::NONE {
                return;
            }
            index += 1;
        }
    }

    /// Passes on the news that a node's alpha has risen, or that the node is over.
    #[inline(always)]
    pub(crate) fn tell_helpers(&mut self, node: &mut Node, ply: Int, post: &Post) {
        if node.is_over() {
            self.member.open &= !bit(ply);
        }
        if node.split.jobs != 0 {
            self.write_to_helpers(node, ply, post);
        }
    }

    #[inline(never)]
    fn write_to_helpers(&mut self, node: &mut Node, ply: Int, post: &Post) {
        let endpoint = &mut self.member.endpoint;
        for helper in 0..self.options.cpus {
            if member(node.split.helpers, helper) == 0 {
                continue;
            }
            if node.is_over() {
                node.split.helpers ^= bit(helper);
                endpoint.write_to(post, helper, Message::Cutoff);
                endpoint.put_int(post, ply);
            } else {
                endpoint.write_to(post, helper, Message::Window);
                endpoint.put_int(post, ply);
                endpoint.put_int(post, node.alpha);
            }
            endpoint.send(post);
        }
    }

    /// Gives up the node at `ply`, and all that is being done for it.
    #[inline(never)]
    pub(super) fn abandon(&mut self, nodes: &mut Nodes, ply: Int, post: &Post) {
        nodes[ply].abandoned = true;
        self.tell_helpers(&mut nodes[ply], ply, post);
        self.interrupt(nodes, ply, Step::Withdraw, post);
    }

    /// Abandons the search of the move that this CPU has made at `ply`, if it has made one, and has
    /// that node resume at `label`.
    ///
    /// This goes no lower than a node that is waiting. Any job below that is another CPU's to
    /// cancel, as it will when the cutoff reaches it.
    #[inline(never)]
    pub(super) fn interrupt(&mut self, nodes: &mut Nodes, ply: Int, label: Step, post: &Post) {
        let mut at = ply;
        while !matches!(nodes[at].resume, Step::Await | Step::Enter) {
            nodes[at].resume = if at == ply { label } else { Step::Withdraw };
            at += 1;
            if nodes[at].resume != Step::Enter {
                nodes[at].abandoned = true;
                self.tell_helpers(&mut nodes[at], at, post);
            }
        }
    }

    /// Ends the node's pass through its moves, or waits for those that are still with helpers.
    #[inline(always)]
    pub(crate) fn join(&mut self, node: &mut Node, common: &Common) -> Step {
        self.member.open &= !bit(self.ply);
        if node.split.jobs == 0 {
            node.split.helpers = 0;
            return self.end_pass(node, common);
        }
        if !node.is_over() {
            let cpu = self.member.endpoint.cpu;
            common.post.request(cpu, self.ply);
            self.spread_request(&common.post, cpu);
        }
        Step::Await
    }
}

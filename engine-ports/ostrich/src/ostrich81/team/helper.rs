//! What every machine but the first does.

use ironmate_machine::nova::{Int, address_of};

use super::link::{Kind, Message, has_mail, receive_block, wait_for_mail};
use super::{BRIEFING_WORDS, LEADER};
use crate::moves::Move;
use crate::ostrich81::Program;
use crate::position::history::HISTORY_WORDS;
use crate::search::line::LINE_LENGTH;

/// A helper sends its counts after this many nodes, which bounds how far a limit is overrun.
const NODES_BETWEEN_REPORTS: Int = 16;

impl Program {
    /// Does as the leader says, for ever.
    #[inline(never)]
    pub(in crate::ostrich81) fn serve(&mut self) {
        self.team.is_searching = true;
        self.searcher.limits.start_helping();
        loop {
            wait_for_mail();
            let order = *self.team.link.received();
            if order.kind == Kind::Root {
                self.receive_root();
            }
            self.team.link.listen();
            self.searcher.limits.stopped = false;
            if order.kind == Kind::Test {
                self.horizon = order.horizon;
                let outcome = self.test_last_move(&order);
                self.tell_leader(outcome);
            } else if order.kind == Kind::Deepen {
                self.deepen_own_moves(order.depth, order.horizon, order.score);
                self.tell_leader(Kind::Idle);
            }
        }
    }

    fn receive_root(&mut self) {
        let position = &mut self.searcher.position;
        receive_block(address_of(&self.team.briefing), BRIEFING_WORDS);
        receive_block(address_of(&position.board), 64);
        receive_block(address_of(&position.history.signatures), HISTORY_WORDS);
        let briefing = &self.team.briefing[0];
        position.side = briefing.side;
        position.castling = briefing.castling;
        position.en_passant = briefing.en_passant;
        position.quiet_plies = briefing.quiet_plies;
        position.game_ply = briefing.game_ply;
        position.history.latest = briefing.history_latest;
        position.history.reach = briefing.history_reach;
        position.armies.white.last_move = briefing.last_white_move;
        position.armies.black.last_move = briefing.last_black_move;
        position.rebuild();
        self.searcher.evaluator.opening_ends = briefing.opening_ends;
        self.searcher.selective = briefing.selective;
        self.searcher.exhaustive = briefing.exhaustive;
        self.searcher.options = briefing.search_options;
        self.searcher.evaluator.options = briefing.evaluation_options;
        self.team.machines = briefing.machines;
        self.open_search();
    }

    /// Goes down a path from the root, and tests whether its last move scores above `alpha`.
    ///
    /// The next path is likely to differ only in that move, so the others are left made. They are
    /// the leader's nodes, and are not counted again.
    fn test_last_move(&mut self, order: &Message) -> Kind {
        let path = &order.line;
        let position = &mut self.searcher.position;
        let mut ply = 0;
        while ply + 1 != LINE_LENGTH && path.moves[ply + 1] != Move::NONE {
            if ply == position.ply || position.line[ply].played != path.moves[ply] {
                position.retreat_to(ply);
                position.make(path.moves[ply]);
                self.searcher.evaluator.follow(position);
            }
            ply += 1;
        }
        position.retreat_to(ply);
        self.adopt_killers(ply, &order.killers);
        self.nodes_on_move = 0;
        let is_better = self.move_reaches(path.moves[ply], order.depth, order.score + 1);
        self.offer_killers(ply);
        self.team.link.draft().score = self.nodes_on_move;
        if self.searcher.limits.stopped {
            Kind::Idle
        } else if is_better {
            Kind::Better
        } else {
            Kind::NoBetter
        }
    }

    /// Reports now and then. The only message that comes to a working helper is to stop.
    pub(super) fn report_progress(&mut self) {
        if has_mail() {
            self.searcher.limits.stopped = true;
        } else if self.searcher.limits.statistics.nodes.saturated() == NODES_BETWEEN_REPORTS {
            self.tell_leader(Kind::Progress);
        }
    }

    /// Sends the draft, with what has been counted since the last message.
    #[inline(never)]
    pub(super) fn tell_leader(&mut self, kind: Kind) {
        let statistics = &mut self.searcher.limits.statistics;
        let message = self.team.link.draft();
        message.sender = self.team.number;
        message.nodes = statistics.nodes.saturated();
        message.leaves = statistics.leaves.saturated();
        message.generated = statistics.generated.saturated();
        statistics.nodes.clear();
        statistics.leaves.clear();
        statistics.generated.clear();
        self.team.link.send(kind, LEADER);
    }
}

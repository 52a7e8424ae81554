//! Parallel Ostrich: up to eight Novas that share no memory, and all run this program.
//!
//! The first machine leads. It has the console, searches like the others, and reads their messages
//! between its own nodes. The others help, and report their counts as they go, so that the leader
//! alone watches the limits.

mod helper;
mod link;
mod splitting;
mod unsynchronised;

use ironmate_machine::nova::{Int, Table, address_of};

use self::link::{
    KILLERS_SHARED, Killers, Kind, Link, has_mail, own_number, send_block, wait_for_mail,
};
use self::splitting::Split;
use self::unsynchronised::Tallies;
use super::Program;
use crate::moves::Move;
use crate::options::{EvaluationOptions, OPTION_WORDS, SearchOptions};
use crate::pieces::Side;
use crate::position::history::HISTORY_WORDS;

const LEADER: Int = 1;
const MAX_MACHINES: usize = 8;
/// The length of a table indexed by machine number.
const BY_MACHINE: usize = MAX_MACHINES + 1;

const BRIEFING_WORDS: Int = 13 + OPTION_WORDS;

/// All that a helper needs to know of the root, besides the board and the history's signatures.
#[derive(Clone, Copy, Default)]
struct RootSetup {
    machines: Int,
    selective: bool,
    exhaustive: bool,
    search_options: SearchOptions,
    evaluation_options: EvaluationOptions,
    side: Side,
    castling: Int,
    en_passant: Int,
    quiet_plies: Int,
    game_ply: Int,
    opening_ends: Int,
    history_latest: Int,
    history_reach: Int,
    last_white_move: Move,
    last_black_move: Move,
}

#[derive(Default)]
pub struct Team {
    /// Whether to deepen without synchronising, rather than split the principal variation.
    pub unsynchronised: bool,
    /// Whether other machines are at work on this search.
    pub is_searching: bool,
    /// This machine's number, from 1, or 0 if it has no adapter.
    number: Int,
    machines: Int,
    /// The helpers that owe the leader a last message.
    working: Table<bool, BY_MACHINE>,
    helpers_working: Int,
    link: Link,
    briefing: Table<RootSetup, 1>,
    split: Split,
    tallies: Tallies,
}

/// Whether this machine is the leader, or is not on a link at all.
pub fn has_console() -> bool {
    own_number() <= LEADER
}

impl Team {
    /// Finds this machine's place on the link.
    pub fn join(&mut self) {
        self.number = own_number();
        self.machines = 1;
        if self.number != 0 {
            self.link.listen();
        }
    }

    fn is_alone(&self) -> bool {
        self.machines == 1
    }

    /// Shares searches among so many machines from now on, if they are all there.
    pub fn set_machines(&mut self, machines: Int) -> bool {
        if machines == 0 || machines > MAX_MACHINES as Int {
            return false;
        }
        for helper in LEADER + 1..=machines {
            if self.number != LEADER || !self.link.answers(helper) {
                return false;
            }
        }
        self.machines = machines;
        true
    }

    /// Sends the draft to an idle helper as a piece of work.
    #[inline(never)]
    fn assign(&mut self, kind: Kind, helper: Int) {
        self.link.send(kind, helper);
        self.working[helper] = true;
        self.helpers_working += 1;
    }
}

impl Program {
    /// Opens the root, on the helpers too if there are any.
    #[inline(never)]
    pub(super) fn open_together(&mut self) {
        self.team.is_searching = !self.team.is_alone();
        if self.team.is_searching {
            self.send_root();
            // Lists the pieces in the order that the helpers will.
            self.searcher.position.rebuild();
        }
        self.open_search();
    }

    fn send_root(&mut self) {
        let position = &self.searcher.position;
        self.team.briefing[0] = RootSetup {
            machines: self.team.machines,
            selective: self.searcher.selective,
            exhaustive: self.searcher.exhaustive,
            search_options: self.searcher.options,
            evaluation_options: self.searcher.evaluator.options,
            side: position.side,
            castling: position.castling,
            en_passant: position.en_passant,
            quiet_plies: position.quiet_plies,
            game_ply: position.game_ply,
            opening_ends: self.searcher.evaluator.opening_ends,
            history_latest: position.history.latest,
            history_reach: position.history.reach,
            last_white_move: position.armies.white.last_move,
            last_black_move: position.armies.black.last_move,
        };
        for helper in LEADER + 1..=self.team.machines {
            self.team.link.send(Kind::Root, helper);
            send_block(helper, address_of(&self.team.briefing), BRIEFING_WORDS);
            send_block(helper, address_of(&position.board), 64);
            send_block(
                helper,
                address_of(&position.history.signatures),
                HISTORY_WORDS,
            );
        }
    }

    /// Attends to the link. Every machine does so at every node.
    #[inline(never)]
    pub(super) fn poll_link(&mut self) {
        if self.team.number != LEADER {
            self.report_progress();
            return;
        }
        while has_mail() {
            self.read_report();
        }
    }

    /// Acts on a helper's message.
    #[inline(never)]
    fn read_report(&mut self) {
        let report = self.team.link.received();
        let kind = report.kind;
        let helper = report.sender;
        let score = report.score;
        let statistics = &mut self.searcher.limits.statistics;
        statistics.nodes.add(report.nodes);
        statistics.leaves.add(report.leaves);
        statistics.generated.add(report.generated);
        let killers = report.killers;
        if kind == Kind::Iteration {
            self.team
                .tallies
                .enter(report.depth, report.score, &report.line);
        }
        self.team.link.listen();
        self.searcher.limits.poll();
        match kind {
            Kind::Progress => {}
            Kind::Iteration => self.review_tallies(),
            _ => {
                self.team.working[helper] = false;
                self.team.helpers_working -= 1;
                if kind != Kind::Idle {
                    self.adopt_killers(self.team.split.ply, &killers);
                    self.note_test(helper, kind == Kind::Better, score);
                    self.hand_out_move(helper);
                }
            }
        }
    }

    /// Puts this machine's killers for the plies after `ply` into the draft.
    #[inline(never)]
    fn offer_killers(&mut self, ply: Int) {
        for place in 0..KILLERS_SHARED as Int {
            self.team.link.draft().killers[place] = self.plies[ply + 1 + place].killer;
        }
    }

    #[inline(never)]
    fn adopt_killers(&mut self, ply: Int, killers: &Killers) {
        for place in 0..KILLERS_SHARED as Int {
            if killers[place] != Move::NONE {
                self.plies[ply + 1 + place].promote_killer(killers[place]);
            }
        }
    }

    /// Takes back a stop of the leader's own making. Any limit that has been reached stops it again.
    fn resume(&mut self) {
        self.searcher.limits.stopped = false;
        self.searcher.limits.poll();
    }

    /// Waits until every helper is idle. If the search stops meanwhile, tells them to.
    #[inline(never)]
    fn wait_for_helpers(&mut self) {
        let mut told = false;
        while self.team.helpers_working != 0 {
            if self.searcher.limits.stopped && !told {
                told = true;
                for helper in LEADER + 1..=self.team.machines {
                    if self.team.working[helper] {
                        self.team.link.send(Kind::Stop, helper);
                    }
                }
            }
            wait_for_mail();
            self.read_report();
        }
    }
}

//! The search, which is a loop and never recurses.
//!
//! Each ply has a [`Node`], and the search goes from [`Step`] to step. To search a child, a node
//! notes the step at which it will resume, and the loop goes on to `Enter` one ply further down.
//! So every node between the root and the board can be reached at any time, which is what lets
//! `team` give their moves away, and cut them short by changing where they resume.

mod analysis;
mod aspiration;
mod late_moves;
mod node;
mod order;
mod perft;
mod pruning;
mod quiescence;
mod reductions;
mod root;
mod team;
#[cfg(test)]
#[path = "../../unit-tests/search/mod.rs"]
mod tests;
mod trail;
mod tree;

use ironmate_bitboard::pv::PvTable;
use ironmate_machine::cray::{Int, Table};
use ironmate_protocol::cray::{Limits, Setup};

use crate::board::Board;
use crate::evaluate::Evaluator;
use crate::moves::MoveList;
use crate::transposition::{MAX_INDEX_BITS, TranspositionTable, View};
use node::{Call, Node};

pub use root::Outcome;
pub use team::MAX_CPUS;

/// The ply at which every position is evaluated as it stands.
const MAX_PLY: Int = 64;

/// A record for each ply.
pub type Nodes = Table<Node, { (MAX_PLY + 1) as usize }>;

/// Common memory: all that the CPUs share.
#[derive(Debug, Default)]
pub struct Common {
    post: team::Post,
    table: TranspositionTable,
}

/// What `SET` changes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub cpus: Int,
    pub null_move: bool,
    pub verification: bool,
    pub bad_pruning: bool,
    /// Late move reductions.
    pub reductions: bool,
    pub history_pruning: bool,
    pub futility: bool,
    pub aspiration: bool,
    /// Whether a check is extended only if it loses no material.
    pub safe_checks: bool,
    /// Internal iterative deepening.
    pub deepening: bool,
    /// Whether quiescence leaves out captures by their exchange value.
    pub exchange_pruning: bool,
}

/// A place in the search's loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Step {
    /// Begin a node, as `Searcher::call` describes it.
    #[default]
    Enter,
    /// Go up a ply with `Searcher::score`, to where that node resumes.
    Return,
    NextMove,
    NextCapture,
    /// All the node's moves have been handed out, or it has been cut short.
    Join,

    // Where a node resumes.
    AfterNullMove,
    AfterProbe,
    AfterReduction,
    AfterScout,
    AfterFullWindow,
    AfterCapture,
    /// Alpha rose while the move was being searched, so begin the move again.
    Retry,
    /// The move's score is no longer wanted.
    Withdraw,

    /// The node waits for its helpers.
    Await,
    /// The CPU has no node, and waits for a job.
    Idle,
    /// The root has finished an iteration.
    Done,
}

/// The private state of one CPU, but for its [`Nodes`].
#[derive(Default)]
pub struct Searcher {
    /// The ply of the node whose turn it is.
    ply: Int,
    /// What a node is given on entry.
    call: Call,
    /// What the last node returned.
    score: Int,
    /// The score at which the root's first move has failed high in this iteration, or `NO_SCORE`.
    lower_bound: Int,
    limits: Limits,
    pub options: Options,
    pub view: View,
    member: team::Member,
    pub board: Board,
    trail: trail::Trail,
    pv: PvTable,
    order: order::Order,
    pub evaluator: Evaluator,
    pub moves: MoveList,
}

impl Searcher {
    pub fn set_defaults(&mut self) {
        self.options = Options {
            cpus: 1,
            null_move: true,
            verification: true,
            bad_pruning: true,
            reductions: true,
            history_pruning: true,
            futility: true,
            aspiration: true,
            safe_checks: true,
            deepening: true,
            exchange_pruning: true,
        };
        self.view.resize(MAX_INDEX_BITS);
    }

    /// Sets up a position with no history.
    #[inline(never)]
    pub fn start_game(&mut self, setup: &Setup) {
        self.board.set_up(setup);
        self.trail.begin(self.board.key());
        self.view.invalidate();
    }

    /// The loop. Only CPU 0 ever leaves it.
    #[inline(never)]
    fn run(&mut self, nodes: &mut Nodes, common: &Common, mut step: Step) {
        while step != Step::Done {
            step = self.take_step(nodes, common, step);
        }
    }

    /// Takes one step, and returns the next. The arms are tested in turn, so the commonest are first.
    #[inline(always)]
    fn take_step(&mut self, nodes: &mut Nodes, common: &Common, step: Step) -> Step {
        let node = &mut nodes[self.ply];
        match step {
            Step::Enter if self.has_events(&common.post) => {
                self.handle_messages(nodes, common, step)
            }
            Step::Enter => self.enter(node, common),
            Step::Return => {
                self.ply -= 1;
                nodes[self.ply].resume
            }
            Step::NextMove => self.next_move(node, common),
            Step::AfterScout => self.after_scout(node, &common.post),
            Step::NextCapture => self.next_capture(node),
            Step::AfterCapture => self.after_capture(node),
            Step::AfterFullWindow => self.finish_move(node, &common.post),
            Step::Join => self.join(node, common),
            Step::AfterNullMove => self.after_null_move(node, common),
            Step::AfterReduction => self.after_reduction(node),
            Step::AfterProbe => self.after_probe(node),
            Step::Retry => self.search_younger(node, common),
            Step::Withdraw => {
                self.retreat_to(self.ply);
                Step::Join
            }
            Step::Await | Step::Idle => {
                self.sleep(&common.post);
                self.handle_messages(nodes, common, step)
            }
            Step::Done => step,
        }
    }

    /// Goes down a ply, leaving `node` to resume at `label`. The window is in `node`'s terms.
    #[inline(always)]
    fn descend(&mut self, node: &mut Node, label: Step, depth: Int, alpha: Int, beta: Int) -> Step {
        node.resume = label;
        self.call.depth = depth;
        self.call.alpha = -beta;
        self.call.beta = -alpha;
        self.ply += 1;
        Step::Enter
    }

    #[inline(always)]
    fn give_back(&mut self, score: Int) -> Step {
        self.score = score;
        Step::Return
    }

    #[inline(always)]
    fn evaluate(&mut self) -> Int {
        self.limits.statistics.leaves.increment();
        self.evaluator.evaluate(&self.board)
    }
}

//! Tests that drive the search's loop a step at a time, on one CPU or on several in turn.

mod aspiration;
mod draws;
mod features;
mod late_moves;
mod minimax;
mod node_types;
mod playing;
mod table;

use ironmate_machine::cray::Int;
use ironmate_machine::host::transcript;
use ironmate_protocol::cray::Go;
use ironmate_testing::{position, read_request};
use oorandom::Rand32;

use super::node::Node;
use super::{Common, Nodes, Options, Searcher, Step};
use crate::moves::Move;
use crate::tests::find;

pub use minimax::minimax;

/// A quiet middle game, in which the best move changes as the search deepens.
pub const MIDDLE_GAME: &str = "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R1BQ1RK1 w - - 0 9";

/// Runs `work` on a stack that has room for a CPU's state, as a test's own has not.
fn with_room<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(64 << 20);
        thread.spawn_scoped(scope, work).unwrap().join().unwrap()
    })
}

pub struct Cpu {
    pub searcher: Box<Searcher>,
    pub nodes: Box<Nodes>,
    /// The step that it takes next.
    pub step: Step,
}

impl Cpu {
    pub fn node(&self) -> &Node {
        &self.nodes[self.searcher.ply]
    }

    pub fn parent(&self) -> &Node {
        &self.nodes[self.searcher.ply - 1]
    }
}

/// CPUs that take turns of random length, so that messages cross in every way.
pub struct Rig {
    pub cpus: Vec<Cpu>,
    pub common: Common,
    pub go: Go,
    turns: Rand32,
}

impl Rig {
    pub fn new(fen: &str, cpus: Int, seed: u64) -> Self {
        let common = Common::default();
        let boot = |number| {
            let mut searcher = with_room(Box::<Searcher>::default);
            if number == 0 {
                searcher.set_defaults();
                searcher.options.cpus = cpus;
                searcher.start_game(&read_request(&position(fen)).setup);
            } else {
                searcher.enlist(&common.post, number);
            }
            Cpu {
                searcher,
                nodes: Box::default(),
                step: Step::Idle,
            }
        };
        Self {
            cpus: (0..cpus).map(boot).collect(),
            common,
            go: Go::default(),
            turns: Rand32::new(seed),
        }
    }

    pub fn alone(fen: &str) -> Self {
        Self::new(fen, 1, 0)
    }

    pub fn with(mut self, change: impl FnOnce(&mut Options)) -> Self {
        change(&mut self.master().options);
        self
    }

    /// Has every node search all its moves, and the late ones as deeply as the rest.
    pub fn thorough(self) -> Self {
        self.with(|options| {
            options.reductions = false;
            options.history_pruning = false;
            options.futility = false;
        })
    }

    /// Turns off all that can make the score differ from that of minimax.
    pub fn exact(mut self) -> Self {
        self.master().view.resize(0);
        self.thorough().with(|options| {
            options.null_move = false;
            options.bad_pruning = false;
            options.safe_checks = false;
            options.exchange_pruning = false;
        })
    }

    pub fn master(&mut self) -> &mut Searcher {
        &mut self.cpus[0].searcher
    }

    pub fn play(&mut self, line: &str) {
        for name in line.split_whitespace() {
            let legal = find(&self.master().board, name);
            self.master().commit(legal);
        }
    }

    pub fn root(&self) -> &Node {
        &self.cpus[0].nodes[0]
    }

    pub fn nodes(&self) -> i64 {
        self.cpus[0].searcher.limits.statistics.nodes.0
    }

    pub fn line(&self) -> Vec<Move> {
        let moves = self.cpus[0].searcher.pv.moves[0].0;
        moves.into_iter().take_while(|&m| m != Move::NONE).collect()
    }

    pub fn search(mut self, depth: Int) -> Self {
        self.watch(depth, |_, _| ());
        self
    }

    /// Deepens to `depth`. Before each step, shows `observer` the rig and whose step it is.
    pub fn watch(&mut self, depth: Int, mut observer: impl FnMut(&Rig, usize)) {
        transcript("", || {
            let Cpu {
                searcher, nodes, ..
            } = &mut self.cpus[0];
            let count = searcher.begin_search(&mut nodes[0], &self.common, &self.go);
            for iteration in 1..=depth {
                let master = &mut self.cpus[0];
                let root = &mut master.nodes[0];
                let guess = root.score;
                master.searcher.begin_iteration(root, count, iteration);
                master.searcher.aspire(root, guess);
                master.step = Step::NextMove;
                while self.cpus[0].step != Step::Done {
                    self.take_turn(&mut observer);
                }
                if self.root().abandoned {
                    break;
                }
            }
        });
    }

    fn take_turn(&mut self, observer: &mut impl FnMut(&Rig, usize)) {
        assert!(
            (0..self.cpus.len()).any(|number| self.can_run(number)),
            "deadlock"
        );
        let number = self.turns.rand_range(0..self.cpus.len() as u32) as usize;
        for _ in 0..1 << self.turns.rand_range(0..7) {
            if self.can_run(number) {
                observer(self, number);
                let cpu = &mut self.cpus[number];
                cpu.step = cpu
                    .searcher
                    .take_step(&mut cpu.nodes, &self.common, cpu.step);
            }
        }
    }

    fn can_run(&self, number: usize) -> bool {
        let cpu = &self.cpus[number];
        match cpu.step {
            Step::Await | Step::Idle => cpu.searcher.member.endpoint.has_mail(&self.common.post),
            step => step != Step::Done,
        }
    }

    /// On one CPU, shows `observer` that CPU whenever it is about to take `step`.
    pub fn at_each(&mut self, step: Step, depth: Int, mut observer: impl FnMut(&Cpu)) {
        self.watch(depth, |rig, _| {
            if rig.cpus[0].step == step {
                observer(&rig.cpus[0]);
            }
        });
    }
}

//! Ostrich as described in 1975: one selective pass, shaped by parameters that follow the clock.

mod levels;
mod root;
#[cfg(test)]
#[path = "../../unit-tests/ostrich75.rs"]
mod tests;
mod tree;

use ironmate_machine::nova::{Int, Table};
use ironmate_protocol::nova::letters::{A, D, E, G, L, M, V, X};
use ironmate_protocol::nova::{
    BOOK, Basis, CPUS, Command, Count, Go, Name, Refusal, Request, SEED, refuse, reply_ok,
};

pub(crate) use self::levels::LEVEL_COUNT;
use self::levels::{LEVELS, Level, Pace, level_for_depth, level_for_nodes};
use self::root::Variety;
use self::tree::BestSoFar;
use crate::moves::Move;
use crate::options::{set_number, set_switch};
use crate::position::{MAX_PLY, POSITIONS};
use crate::search::Searcher;

/// The most recursive calls ever active: two for each ply.
pub const RECURSION_LIMIT: Int = 2 * (MAX_PLY as Int + 1);

/// The greatest Dmin that can be asked for.
const MAX_DEPTH: Int = 20;

/// From this Dmin a pass takes minutes to score its first move. A host that asks for `STATUS` first
/// gets a pass at the lowest level, which stands until then.
const PREVIEW_DEPTH: Int = 6;

/// The option that turns the gamma algorithm off (0) or on (1).
static GAMMA: Name = Table([G, A, M, M, A, 0, 0, 0]);
/// The option that fixes the level, from 1, or leaves it to the limits (0).
static LEVEL: Name = Table([L, E, V, E, L, 0, 0, 0]);
/// The option that fixes Dmax, or leaves it to the level (0).
static DMAX: Name = Table([D, M, A, X, 0, 0, 0, 0]);

#[derive(Default)]
struct Program {
    searcher: Searcher,
    /// The shape of the tree being searched.
    level: Level,
    gamma: bool,
    best_so_far: Table<BestSoFar, POSITIONS>,
    /// At each ply, the last quiet move that was best.
    killers: Table<Move, POSITIONS>,
    pace: Pace,
    variety: Variety,
    fixed_level: Int,
    fixed_d_max: Int,
}

/// Answers requests at the console for ever.
pub fn main() {
    let mut request = Request::default();
    // The first request is read before the slow start, since its keys may not wait.
    let mut command = request.read();
    let mut program = Program::default();
    program.searcher.start();
    program.gamma = true;
    program.variety.is_wanted = true;
    program.variety.is_from_start = true;
    loop {
        program.execute(command, &request);
        command = request.read();
    }
}

impl Program {
    fn execute(&mut self, command: Command, request: &Request) {
        match command {
            Command::New | Command::Position => {
                if self.searcher.answer_position(&request.setup) {
                    if !request.keeps_tables {
                        self.pace.forget();
                    }
                    self.variety.is_from_start = command == Command::New;
                }
            }
            Command::Move => {
                self.searcher.answer_move(request);
            }
            Command::Moves => self.searcher.answer_moves(),
            Command::Perft => self.searcher.answer_perft(request.value),
            Command::Evaluate => (self.searcher.evaluator).answer_evaluate(&self.searcher.position),
            Command::Set => self.set_option(request),
            Command::Go if request.asks_for_analysis() => self.analyse(request),
            Command::Go => self.choose_move(&request.go),
        }
    }

    fn set_option(&mut self, request: &Request) {
        let value = request.value;
        if request.sets(&GAMMA) {
            set_switch(&mut self.gamma, value);
        } else if request.sets(&LEVEL) {
            set_number(&mut self.fixed_level, value, LEVEL_COUNT);
        } else if request.sets(&DMAX) {
            set_number(&mut self.fixed_d_max, value, MAX_PLY as Int);
        } else if request.sets(&BOOK) {
            set_switch(&mut self.variety.is_wanted, value);
        } else if request.sets(&SEED) {
            self.variety.seed = value;
            reply_ok();
        } else if !request.sets(&CPUS) {
            self.searcher.set_option(request);
        } else if value == 1 {
            reply_ok();
        } else {
            refuse(Refusal::BadValue);
        }
    }

    fn choose_move(&mut self, go: &Go) {
        self.searcher.limits.start(go);
        let mut allowed = self.searcher.limits.allotted;
        if allowed.is_zero() {
            allowed = go.ticks;
        }
        let level = self.choose_level(go, &allowed);
        self.open_search();
        self.searcher.announce();
        let choices = self.searcher.list.top;
        if choices != 0 {
            if go.shows_status && LEVELS[level].d_min.max(depth_asked(go)) >= PREVIEW_DEPTH {
                self.level = LEVELS[0];
                self.make_pass();
            }
            let preview = self.searcher.verdict;
            if preview.basis == Basis::Exact {
                self.open_search();
            }
            self.shape_tree(level, go);
            self.make_pass();
            if self.searcher.verdict.basis == Basis::Static && preview.basis == Basis::Exact {
                self.searcher.verdict = preview;
            }
        }
        let limits = &mut self.searcher.limits;
        // A forced move says nothing about the pace, nor does a search that was stopped early.
        let was_cut_short = limits.stopped && allowed.excess_over(&limits.elapsed) > 0;
        if choices > 1 && !allowed.is_zero() && !was_cut_short {
            limits.poll();
            self.pace.learn(level, &allowed, &limits.elapsed);
        }
        self.searcher.report_best();
    }

    #[inline(never)]
    fn open_search(&mut self) {
        for ply in 0..POSITIONS as Int {
            self.killers[ply] = Move::NONE;
        }
        self.searcher.open_root();
    }

    /// Searches the tree that `self.level` shapes, and reports it if it is finished.
    #[inline(never)]
    fn make_pass(&mut self) {
        self.search_root();
        if !self.searcher.limits.stopped {
            self.searcher.verdict.depth = self.level.d_min;
            self.searcher.report_iteration(&self.searcher.verdict);
        }
    }

    /// Answers a `GO` that asks for analysis, by a pass for each Dmin in turn.
    #[inline(never)]
    fn analyse(&mut self, request: &Request) {
        self.searcher.limits.start(&request.go);
        let selective = self.searcher.prepare_analysis(request);
        let gamma = self.gamma;
        self.gamma = gamma && !self.searcher.exhaustive;
        self.open_search();
        let mut max_depth = MAX_DEPTH;
        if self.fixed_level != 0 && request.go.depth == 0 && !self.searcher.exhaustive {
            max_depth = LEVELS[self.fixed_level - 1].d_min;
        }
        self.searcher.offer_root_moves(request, max_depth);
        while self.searcher.analysis.next_move(&mut self.searcher.limits) {
            let pass = Go {
                depth: self.searcher.analysis.depth(),
                ..Go::default()
            };
            self.shape_tree(self.choose_level(&pass, &pass.ticks), &pass);
            let candidate = self.searcher.list.at(self.searcher.analysis.candidate());
            let score = self.score_alone(candidate, self.searcher.analysis.floor());
            self.searcher.rank(candidate, score);
        }
        self.gamma = gamma;
        self.searcher.end_analysis(selective);
    }

    /// The highest level that every limit allows.
    fn choose_level(&self, go: &Go, ticks: &Count) -> Int {
        if self.fixed_level != 0 {
            return self.fixed_level - 1;
        }
        let mut level = LEVEL_COUNT - 1;
        if go.depth != 0 {
            level = level_for_depth(go.depth);
        }
        if !go.nodes.is_zero() {
            level = level.min(level_for_nodes(&go.nodes));
        }
        if !ticks.is_zero() {
            level = level.min(self.pace.level_for(ticks));
        }
        level
    }

    /// Takes a level's parameters. A depth that is the only limit is Dmin, whatever the level says.
    fn shape_tree(&mut self, level: Int, go: &Go) {
        self.level = LEVELS[level];
        if depth_asked(go) != 0 {
            let extra = go.depth.min(MAX_DEPTH) - self.level.d_min;
            self.level.d_min += extra;
            self.level.d_max += extra;
        }
        if self.fixed_d_max != 0 && !self.searcher.exhaustive {
            self.level.d_max = self.fixed_d_max;
        }
    }
}

/// The depth of a `GO` that has no other limit, or else 0.
fn depth_asked(go: &Go) -> Int {
    if go.nodes.is_zero() && go.ticks.is_zero() && go.clock.is_zero() {
        go.depth
    } else {
        0
    }
}

//! Ostrich 81: iterative deepening to a variable depth, an opening book, and up to eight machines.

mod options;
mod picker;
mod principal;
mod quiescence;
mod scout;
mod team;

use ironmate_book::nova::Cursor;
use ironmate_machine::nova::{Int, Table};
use ironmate_protocol::nova::{Basis, Command, Count, Go, INFINITY, Request, begin_status};

use self::picker::Ply;
use self::principal::MAX_DEPTH;
use self::team::{Team, has_console};
use crate::commands::show_line;
use crate::evaluate::OPENING_PLIES;
use crate::moves::Move;
use crate::pieces::EMPTY;
use crate::position::{MAX_PLY, POSITIONS};
use crate::search::Searcher;
use crate::search::line::LINE_LENGTH;

/// The most recursive calls ever active: three for each ply of the principal variation, and two
/// more for each ply that machines can split.
pub const RECURSION_LIMIT: Int = 3 * (MAX_PLY as Int + 1) + 2 * LINE_LENGTH;

#[derive(Default)]
struct Program {
    searcher: Searcher,
    /// The depth of the iteration under way.
    horizon: Int,
    /// The nodes spent on the move being tested, as far as a word can count.
    nodes_on_move: Int,
    plies: Table<Ply, POSITIONS>,
    team: Team,
    book: Cursor,
    uses_book: bool,
    seed: Int,
}

/// Answers requests at the console for ever. On a machine without one, works for the first machine.
pub fn main() {
    let mut request = Request::default();
    let mut command = Command::New;
    // The first request is read before the slow start, since its keys may not wait.
    if has_console() {
        command = request.read();
    }
    let mut program = Program::default();
    program.team.join();
    if !has_console() {
        program.serve();
    }
    program.uses_book = true;
    program.searcher.start();
    program.searcher.evaluator.options.has_strategies = true;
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
                    self.book.restart();
                    if command == Command::Position {
                        self.book.leave();
                    }
                }
            }
            Command::Move => {
                if self.searcher.answer_move(request) {
                    self.follow_book(request.from, request.to);
                }
            }
            Command::Moves => self.searcher.answer_moves(),
            Command::Perft => self.searcher.answer_perft(request.value),
            Command::Evaluate => (self.searcher.evaluator).answer_evaluate(&self.searcher.position),
            Command::Set => self.set_option(request),
            Command::Go if request.asks_for_analysis() => self.analyse(request),
            Command::Go => self.choose_move(&request.go),
        }
    }

    /// The strategies and the opening's tempo rule hold for a dozen moves after the last move in the book.
    fn follow_book(&mut self, from: Int, to: Int) {
        if self.book.follow(from, to) {
            self.searcher.evaluator.opening_ends = self.searcher.position.game_ply + OPENING_PLIES;
        }
    }

    fn choose_move(&mut self, go: &Go) {
        self.searcher.limits.start(go);
        if !(self.uses_book && self.consult_book()) {
            self.open_together();
            self.searcher.announce();
            if self.team.is_searching && self.team.unsynchronised {
                self.lead_unsynchronised(go.depth);
            } else {
                self.deepen(Int::MAX);
            }
            self.team.is_searching = false;
        }
        self.searcher.report_best();
    }

    /// Answers a `GO` that asks for analysis. Several machines split the tree below each root move.
    #[inline(never)]
    fn analyse(&mut self, request: &Request) {
        self.searcher.limits.start(&request.go);
        let selective = self.searcher.prepare_analysis(request);
        let unsynchronised = self.team.unsynchronised;
        self.team.unsynchronised = false;
        self.open_together();
        self.searcher.offer_root_moves(request, MAX_DEPTH);
        while self.searcher.analysis.next_move(&mut self.searcher.limits) {
            let analysis = &self.searcher.analysis;
            let candidate = self.searcher.list.at(analysis.candidate());
            let floor = analysis.floor();
            self.horizon = analysis.depth();
            let score = self.score_move(candidate, self.horizon, floor, INFINITY);
            self.searcher.rank(candidate, score);
        }
        self.team.is_searching = false;
        self.team.unsynchronised = unsynchronised;
        self.searcher.end_analysis(selective);
    }

    /// Makes the book's move the verdict, if it has one.
    fn consult_book(&mut self) -> bool {
        if !self.book.has_moves() {
            return false;
        }
        let choice = self.book.choose(self.seed);
        let chosen = self.searcher.find_move(choice.from(), choice.to(), EMPTY);
        if chosen == Move::NONE {
            return false;
        }
        let verdict = &mut self.searcher.verdict;
        verdict.depth = 0;
        verdict.score = 0;
        verdict.basis = Basis::Book;
        verdict.line.set(chosen);
        if self.searcher.limits.shows_status {
            self.show_book_line(chosen);
        }
        true
    }

    /// Reports a move with the book's reply, for the host to ponder on.
    fn show_book_line(&mut self, chosen: Move) {
        let line = &mut self.searcher.verdict.line;
        let mut after = self.book;
        after.follow(chosen.origin(), chosen.target());
        if after.has_moves() {
            let reply = after.choose(self.seed);
            line.moves[1] = Move::new(reply.from(), reply.to());
            line.moves[2] = Move::NONE;
        }
        begin_status(&Count::default());
        show_line(line);
    }
}

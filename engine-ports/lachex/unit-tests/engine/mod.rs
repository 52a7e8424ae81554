//! Native tests. Those that need the simulated X-MP are in the root package.

mod evaluation;
mod hashing;
mod methods;
mod rules;
mod searching;

use ironmate_machine::host::transcript;
pub use ironmate_testing::{KIWIPETE, START};
use ironmate_testing::{
    field, games, lines, oracle_moves, position, read_request, reversed, seeded,
};

use crate::Common;
use crate::console::find_move;
use crate::moves::Move;
use crate::options::prepare;
use crate::search::Searcher;

/// What a fresh engine prints in answer to `requests`.
pub fn ask(requests: &str) -> String {
    transcript(requests, || crate::main(&Common::default()))
}

/// One CPU's state and the common memory, for tests that look inside.
pub struct Engine {
    pub searcher: Box<Searcher>,
    pub common: Common,
}

impl Engine {
    pub fn at(fen: &str) -> Self {
        let mut engine = Self {
            searcher: Box::default(),
            common: Common::default(),
        };
        prepare(&mut engine.searcher, &engine.common);
        engine.set_up(fen);
        engine
    }

    pub fn set_up(&mut self, fen: &str) {
        self.searcher
            .board
            .set_up(&read_request(&position(fen)).setup);
    }

    pub fn find(&mut self, name: &str) -> Move {
        let request = read_request(&format!("MOVE {name}\n"));
        let found = find_move(&mut self.searcher, &request);
        assert_ne!(found, Move::NONE, "{name}");
        found
    }

    pub fn play(&mut self, line: &str) {
        for name in line.split_whitespace() {
            let found = self.find(name);
            self.searcher.board.commit(found);
        }
    }
}

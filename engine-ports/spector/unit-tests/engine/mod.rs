//! Native tests. Those that need the simulated X-MP are in the root package.

mod attacks;
mod evaluation;
mod playing;
mod rules;

use ironmate_machine::host::transcript;
use ironmate_testing::{position, read_request};

use crate::Memory;
use crate::console::find_move;
use crate::generate::list_all;
use crate::moves::Move;
use crate::search::Searcher;

/// What a fresh engine prints in answer to `requests`.
pub fn ask(requests: &str) -> String {
    transcript(requests, || crate::main(&Memory::default()))
}

pub fn searcher_at(fen: &str) -> Box<Searcher> {
    let mut searcher = Box::<Searcher>::default();
    searcher.prepare();
    searcher.board.set_up(&read_request(&position(fen)).setup);
    searcher
}

pub fn find(searcher: &mut Searcher, name: &str) -> Move {
    let found = find_move(searcher, &read_request(&format!("MOVE {name}\n")));
    assert_ne!(found, Move::NONE, "{name}");
    found
}

/// Makes these moves as a search would, and returns the last.
pub fn play(searcher: &mut Searcher, line: &str) -> Move {
    let mut last = Move::NONE;
    for name in line.split_whitespace() {
        last = find(searcher, name);
        searcher.board.play(last);
    }
    last
}

pub fn name(named: Move) -> String {
    transcript("", || named.print()).trim().to_owned()
}

pub fn legal_moves(searcher: &mut Searcher) -> Vec<Move> {
    let start = list_all(&searcher.board, &mut searcher.list);
    (start..searcher.list.end)
        .map(|index| searcher.list.get(index))
        .collect()
}

//! A small chess engine: a 0x88 board, alpha-beta search, and an evaluation that counts material.
//!
//! `ironmate` compiles this for the simulated machine, and `cargo test` for your own. It has no
//! hash table and no book, and does not see repetitions: those are for you to add.

mod board;
mod evaluate;
mod generate;
mod search;

// For the other family, change these two lines and `machine` in engine.toml.
use ironmate_machine::nova as machine;
use ironmate_protocol::nova as protocol;

use protocol::{Analysis, Command, Count, PackedMove, Refusal, Request, refuse, reply_ok};
use search::Searcher;

/// Answers the console for ever.
pub fn main() {
    let mut request = Request::default();
    let mut analysis = Analysis::default();
    let mut searcher = Searcher::default();
    request.setup.set_initial();
    searcher.board.set_up(&request.setup);
    loop {
        match request.read() {
            Command::New | Command::Position => {
                searcher.board.set_up(&request.setup);
                reply_ok();
            }
            Command::Move => play(&mut searcher, &request),
            Command::Moves => list_moves(&mut searcher),
            Command::Perft => {
                let mut paths = Count::default();
                searcher.perft(request.value, &mut paths);
                protocol::print_perft(&paths);
                reply_ok();
            }
            Command::Evaluate => {
                evaluate::print_terms(&searcher.board);
                reply_ok();
            }
            Command::Go => searcher.think(&request, &mut analysis),
            Command::Set => refuse(Refusal::UnknownOption),
        }
    }
}

fn play(searcher: &mut Searcher, request: &Request) {
    let wanted = PackedMove::new(request.from, request.to, request.promotion);
    let mut legal = searcher.legal_moves().iter();
    match legal.find(|legal| legal.packed() == wanted) {
        Some(&chosen) => {
            searcher.board.make(chosen);
            reply_ok();
        }
        None => refuse(Refusal::IllegalMove),
    }
}

fn list_moves(searcher: &mut Searcher) {
    protocol::begin_moves();
    for legal in searcher.legal_moves() {
        legal.packed().print();
    }
    protocol::end_line();
    reply_ok();
}

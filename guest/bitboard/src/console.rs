//! The part of the command loop that is the same in every engine.

use ironmate_book::cray::{BookMove, Cursor};
use ironmate_machine::cray::Int;
use ironmate_protocol::cray::{
    Analysis, BOOK, Basis, Command, Count, DRAW, EMPTY, Name, Refusal, Request, SEED, Statistics,
    begin_best, begin_status, end_best, end_line, print_move, print_no_move, print_perft, refuse,
    reply_ok,
};

use crate::moves::{Move, PLAIN};
use crate::setup::king_can_be_taken;

/// The largest number that a request can carry.
const MAX_VALUE: Int = 9_999;

/// The answer to a `SET`, worked out as the request is offered to each option in turn.
#[derive(Debug, Default)]
pub struct Setting {
    known: bool,
    taken: bool,
}

impl Setting {
    /// Whether `request` sets the option `name` to a value from `lowest` to `highest`.
    #[inline(never)]
    pub fn takes(&mut self, request: &Request, name: &Name, lowest: Int, highest: Int) -> bool {
        if !request.sets(name) {
            return false;
        }
        self.known = true;
        self.taken = lowest <= request.value && request.value <= highest;
        self.taken
    }

    /// Ends the answer: `OK` if an option took the value, and otherwise why none did.
    fn reply(&self) {
        if self.taken {
            reply_ok();
        } else if self.known {
            refuse(Refusal::BadValue);
        } else {
            refuse(Refusal::UnknownOption);
        }
    }
}

/// A request that needs the engine. Its arguments are in [`Console::request`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Set up the request's position, which is legal, and reply `OK`.
    SetUp,
    /// Make the request's move if it is legal, and call [`Console::reply_move`].
    Move,
    /// List the legal moves.
    ListMoves,
    /// Count the paths, and call [`reply_perft`].
    Perft,
    /// Print the terms of the evaluation.
    Evaluate,
    /// Offer the request to each option, and call [`Console::reply_setting`].
    SetOption,
    /// Answer a `GO` through [`Console::analysis`].
    Analyse,
    /// Search a position that is out of the book, and call [`reply_best`].
    Search,
}

/// Reads requests, and follows the game through the opening book.
#[derive(Debug, Default)]
pub struct Console {
    /// The request last read.
    pub request: Request,
    /// The state of a [`Task::Analyse`].
    pub analysis: Analysis,
    cursor: Cursor,
    ignores_book: bool,
    seed: Int,
}

impl Console {
    /// Reads requests until one needs the engine. Refuses illegal positions and plays book moves.
    pub fn next_task(&mut self) -> Task {
        loop {
            match self.request.read() {
                Command::New => {
                    self.cursor.restart();
                    return Task::SetUp;
                }
                Command::Position if king_can_be_taken(&self.request.setup) => {
                    refuse(Refusal::IllegalPosition);
                }
                Command::Position => {
                    self.cursor.leave();
                    return Task::SetUp;
                }
                Command::Move => return Task::Move,
                Command::Moves => return Task::ListMoves,
                Command::Perft => return Task::Perft,
                Command::Evaluate => return Task::Evaluate,
                Command::Set => return Task::SetOption,
                Command::Go if self.request.asks_for_analysis() => return Task::Analyse,
                Command::Go if self.ignores_book || !self.cursor.has_moves() => {
                    return Task::Search;
                }
                Command::Go => self.reply_from_book(),
            }
        }
    }

    /// Answers `MOVE`, given the move that the engine made, or [`Move::NONE`] if it found none.
    pub fn reply_move(&mut self, made: Move) {
        if made == Move::NONE {
            refuse(Refusal::IllegalMove);
        } else {
            self.cursor.follow(made.from(), made.to());
            reply_ok();
        }
    }

    /// Offers a `SET` to the options `BOOK` and `SEED`, and answers it.
    pub fn reply_setting(&mut self, setting: &mut Setting) {
        if setting.takes(&self.request, &BOOK, 0, 1) {
            self.ignores_book = self.request.value == 0;
        } else if setting.takes(&self.request, &SEED, 0, MAX_VALUE) {
            self.seed = self.request.value;
        }
        setting.reply();
    }

    fn reply_from_book(&self) {
        let known = self.cursor.choose(self.seed);
        if self.request.go.shows_status {
            self.show_line(known);
        }
        let best = Move::new(known.from(), known.to(), PLAIN);
        reply_best(best, 0, DRAW, &Statistics::default(), Basis::Book);
    }

    /// Reports a move with the book's reply, for the host to ponder on.
    fn show_line(&self, known: BookMove) {
        begin_status(&Count::default());
        print_move(known.from(), known.to(), EMPTY);
        let mut after = self.cursor;
        after.follow(known.from(), known.to());
        if after.has_moves() {
            let reply = after.choose(self.seed);
            print_move(reply.from(), reply.to(), EMPTY);
        }
        end_line();
    }
}

/// Answers `PERFT`.
pub fn reply_perft(paths: i64) {
    print_perft(&Count(paths));
    reply_ok();
}

/// Ends the answer to `GO`. `best` is [`Move::NONE`] after checkmate or stalemate.
pub fn reply_best(best: Move, depth: Int, score: Int, statistics: &Statistics, basis: Basis) {
    begin_best();
    if best == Move::NONE {
        print_no_move();
    } else {
        best.print();
    }
    end_best(depth, score, statistics, basis);
    reply_ok();
}

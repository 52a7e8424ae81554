//! The parts of a command loop that are the same in every engine: options, and the book.

use ironmate_book::cray::{BookMove, Cursor};
use ironmate_machine::cray::Int;
use ironmate_protocol::cray::{
    BOOK, Basis, Count, DRAW, EMPTY, Go, Name, Refusal, Request, SEED, Statistics, begin_best,
    begin_status, end_best, end_line, print_move, refuse, reply_ok,
};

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
    pub fn reply(&self) {
        if self.taken {
            reply_ok();
        } else if self.known {
            refuse(Refusal::BadValue);
        } else {
            refuse(Refusal::UnknownOption);
        }
    }
}

/// The game's place in the book, with the options that govern the book.
#[derive(Debug, Default)]
pub struct Opening {
    cursor: Cursor,
    ignored: bool,
    seed: Int,
}

impl Opening {
    /// Starts a game, which is in the book if it is from the initial position.
    pub fn begin(&mut self, in_book: bool) {
        if in_book {
            self.cursor.restart();
        } else {
            self.cursor.leave();
        }
    }

    /// Follows a move of the game.
    pub fn follow(&mut self, from: Int, to: Int) {
        self.cursor.follow(from, to);
    }

    /// Offers a `SET` to the options `BOOK` and `SEED`.
    pub fn set_option(&mut self, setting: &mut Setting, request: &Request) {
        if setting.takes(request, &BOOK, 0, 1) {
            self.ignored = request.value == 0;
        } else if setting.takes(request, &SEED, 0, MAX_VALUE) {
            self.seed = request.value;
        }
    }

    /// Gives the whole answer to `GO` if the book has a move, and says whether it did.
    pub fn answer(&self, go: &Go) -> bool {
        if self.ignored || !self.cursor.has_moves() {
            return false;
        }
        let known = self.cursor.choose(self.seed);
        if go.shows_status {
            self.show_line(known);
        }
        begin_best();
        print_move(known.from(), known.to(), EMPTY);
        end_best(0, DRAW, &Statistics::default(), Basis::Book);
        reply_ok();
        true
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

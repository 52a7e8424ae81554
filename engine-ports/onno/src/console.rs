//! The command loop of CPU 0.

use ironmate_bitboard::console::{Opening, Setting};
use ironmate_bitboard::setup::protocol_kind;
use ironmate_machine::cray::{Int, Table};
use ironmate_protocol::cray::letters::{A, B, D, E, F, I, L, N, R, S, U, V, Y};
use ironmate_protocol::cray::{
    Analysis, CPUS, Command, Count, EMPTY, HASH, Name, PackedMove, Refusal, Request, begin_best,
    begin_moves, end_best, end_line, print_move as print_squares, print_no_move, print_perft,
    refuse, reply_ok,
};

use crate::moves::Move;
use crate::search::{Common, MAX_CPUS, Nodes, Outcome, Searcher};
use crate::transposition::MAX_INDEX_BITS;

static NULL: Name = Table([N, U, L, L, 0, 0, 0, 0]);
static VERIFY: Name = Table([V, E, R, I, F, Y, 0, 0]);
static BAD: Name = Table([B, A, D, 0, 0, 0, 0, 0]);
static IID: Name = Table([I, I, D, 0, 0, 0, 0, 0]);
static SEE: Name = Table([S, E, E, 0, 0, 0, 0, 0]);

/// What only CPU 0 needs.
#[derive(Default)]
struct Console {
    request: Request,
    opening: Opening,
    outcome: Outcome,
    analysis: Analysis,
}

/// Answers requests for ever.
pub fn serve(searcher: &mut Searcher, nodes: &mut Nodes, common: &Common) {
    let mut console = Console::default();
    searcher.set_defaults();
    console.request.setup.set_initial();
    searcher.start_game(&console.request.setup);
    loop {
        match console.request.read() {
            Command::New => console.start_game(searcher, true),
            Command::Position => console.start_game(searcher, false),
            Command::Move => console.play(searcher),
            Command::Moves => list_moves(searcher),
            Command::Perft => {
                print_perft(&Count(searcher.perft(nodes, console.request.value)));
                reply_ok();
            }
            Command::Evaluate => {
                searcher.evaluator.print_terms(&searcher.board);
                reply_ok();
            }
            Command::Set => console.set_option(searcher),
            Command::Go => console.go(searcher, nodes, common),
        }
    }
}

impl Console {
    fn start_game(&mut self, searcher: &mut Searcher, in_book: bool) {
        let view = searcher.view;
        if searcher.start_game(&self.request.setup) {
            if self.request.keeps_tables {
                searcher.view = view;
            }
            self.opening.begin(in_book);
            reply_ok();
        } else {
            refuse(Refusal::IllegalPosition);
        }
    }

    fn play(&mut self, searcher: &mut Searcher) {
        let request = &self.request;
        for index in 0..searcher.list_legal(0) {
            let legal = Move::unpack(searcher.moves[index]);
            if legal.from() == request.from
                && legal.to() == request.to
                && promotion_of(legal) == request.promotion
            {
                searcher.commit(legal);
                self.opening.follow(request.from, request.to);
                reply_ok();
                return;
            }
        }
        refuse(Refusal::IllegalMove);
    }

    fn set_option(&mut self, searcher: &mut Searcher) {
        let request = &self.request;
        let mut setting = Setting::default();
        if setting.takes(request, &CPUS, 1, MAX_CPUS) {
            searcher.options.cpus = request.value;
        } else if setting.takes(request, &HASH, 0, MAX_INDEX_BITS) {
            searcher.view.resize(request.value);
        } else if set_switch(searcher, &mut setting, request) {
            // What the table holds was found under the other setting.
            searcher.view.forget();
        } else {
            self.opening.set_option(&mut setting, request);
        }
        setting.reply();
    }

    fn go(&mut self, searcher: &mut Searcher, nodes: &mut Nodes, common: &Common) {
        if self.request.asks_for_analysis() {
            searcher.analyse(nodes, common, &mut self.analysis, &self.request);
            return;
        }
        if self.opening.answer(&self.request.go) {
            return;
        }
        let outcome = &mut self.outcome;
        searcher.think(nodes, common, &self.request.go, outcome);
        begin_best();
        if outcome.best == Move::NONE {
            print_no_move();
        } else {
            print_move(outcome.best);
        }
        end_best(
            outcome.depth,
            outcome.score,
            &outcome.statistics,
            outcome.basis,
        );
        reply_ok();
    }
}

/// Turns a feature of the search on or off, if that is the request.
fn set_switch(searcher: &mut Searcher, setting: &mut Setting, request: &Request) -> bool {
    let options = &mut searcher.options;
    let on = request.value == 1;
    if setting.takes(request, &NULL, 0, 1) {
        options.null_move = on;
    } else if setting.takes(request, &VERIFY, 0, 1) {
        options.verification = on;
    } else if setting.takes(request, &BAD, 0, 1) {
        options.bad_pruning = on;
    } else if setting.takes(request, &IID, 0, 1) {
        options.deepening = on;
    } else if setting.takes(request, &SEE, 0, 1) {
        options.exchange_pruning = on;
    } else {
        return false;
    }
    true
}

/// What a move promotes to, as the protocol has it.
pub fn promotion_of(chosen: Move) -> Int {
    if chosen.is_promotion() {
        protocol_kind(chosen.kind())
    } else {
        EMPTY
    }
}

pub fn pack(chosen: Move) -> PackedMove {
    PackedMove::new(chosen.from(), chosen.to(), promotion_of(chosen))
}

pub fn print_move(chosen: Move) {
    print_squares(chosen.from(), chosen.to(), promotion_of(chosen));
}

fn list_moves(searcher: &mut Searcher) {
    begin_moves();
    for index in 0..searcher.list_legal(0) {
        print_move(Move::unpack(searcher.moves[index]));
    }
    end_line();
    reply_ok();
}

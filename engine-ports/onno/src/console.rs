//! The command loop of CPU 0.

use ironmate_bitboard::console::{Console, Setting, Task, reply_best, reply_perft};
use ironmate_machine::cray::Table;
use ironmate_protocol::cray::letters::{A, B, D, E, F, H, I, L, M, N, O, P, R, S, T, U, V, W, Y};
use ironmate_protocol::cray::{CPUS, HASH, Name, Request, begin_moves, end_line, reply_ok};

use crate::moves::Move;
use crate::search::{Common, MAX_CPUS, Nodes, Outcome, Searcher};
use crate::transposition::MAX_INDEX_BITS;

static NULL: Name = Table([N, U, L, L, 0, 0, 0, 0]);
static VERIFY: Name = Table([V, E, R, I, F, Y, 0, 0]);
static BAD: Name = Table([B, A, D, 0, 0, 0, 0, 0]);
static LMR: Name = Table([L, M, R, 0, 0, 0, 0, 0]);
static HISTORY: Name = Table([H, I, S, T, O, R, Y, 0]);
static WINDOW: Name = Table([W, I, N, D, O, W, 0, 0]);
static FUTILE: Name = Table([F, U, T, I, L, E, 0, 0]);
static SAFE: Name = Table([S, A, F, E, 0, 0, 0, 0]);
static PAWNS: Name = Table([P, A, W, N, S, 0, 0, 0]);
static IID: Name = Table([I, I, D, 0, 0, 0, 0, 0]);
static SEE: Name = Table([S, E, E, 0, 0, 0, 0, 0]);

/// Answers requests for ever.
pub fn serve(searcher: &mut Searcher, nodes: &mut Nodes, common: &Common) {
    let mut console = Console::default();
    let mut outcome = Outcome::default();
    searcher.set_defaults();
    console.request.setup.set_initial();
    searcher.start_game(&console.request.setup);
    loop {
        match console.next_task() {
            Task::SetUp => {
                let view = searcher.view;
                searcher.start_game(&console.request.setup);
                if console.request.keeps_tables {
                    searcher.view = view;
                }
                reply_ok();
            }
            Task::Move => {
                let wanted = find_move(searcher, &console.request);
                if wanted != Move::NONE {
                    searcher.commit(wanted);
                }
                console.reply_move(wanted);
            }
            Task::ListMoves => list_moves(searcher),
            Task::Perft => reply_perft(searcher.perft(nodes, console.request.value)),
            Task::Evaluate => {
                searcher.evaluator.print_terms(&searcher.board);
                reply_ok();
            }
            Task::SetOption => set_option(&mut console, searcher),
            Task::Analyse => {
                searcher.analyse(nodes, common, &mut console.analysis, &console.request);
            }
            Task::Search => {
                searcher.think(nodes, common, &console.request.go, &mut outcome);
                let statistics = &outcome.statistics;
                reply_best(
                    outcome.best,
                    outcome.depth,
                    outcome.score,
                    statistics,
                    outcome.basis,
                );
            }
        }
    }
}

fn set_option(console: &mut Console, searcher: &mut Searcher) {
    let request = &console.request;
    let mut setting = Setting::default();
    if setting.takes(request, &CPUS, 1, MAX_CPUS) {
        searcher.options.cpus = request.value;
    } else if setting.takes(request, &HASH, 0, MAX_INDEX_BITS) {
        searcher.view.resize(request.value);
    } else if setting.takes(request, &PAWNS, 0, 1) {
        searcher.evaluator.pawns.is_off = request.value == 0;
    } else if set_switch(searcher, &mut setting, request) {
        // What the table holds was found under the other setting.
        searcher.view.invalidate();
    }
    console.reply_setting(&mut setting);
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
    } else if setting.takes(request, &LMR, 0, 1) {
        options.reductions = on;
    } else if setting.takes(request, &HISTORY, 0, 1) {
        options.history_pruning = on;
    } else if setting.takes(request, &WINDOW, 0, 1) {
        options.aspiration = on;
    } else if setting.takes(request, &FUTILE, 0, 1) {
        options.futility = on;
    } else if setting.takes(request, &SAFE, 0, 1) {
        options.safe_checks = on;
    } else if setting.takes(request, &IID, 0, 1) {
        options.deepening = on;
    } else if setting.takes(request, &SEE, 0, 1) {
        options.exchange_pruning = on;
    } else {
        return false;
    }
    true
}

/// The legal move that a request names, or `Move::NONE`.
fn find_move(searcher: &mut Searcher, request: &Request) -> Move {
    for index in 0..searcher.list_legal(0) {
        let legal = Move::unpack(searcher.moves[index]);
        if legal.matches(request) {
            return legal;
        }
    }
    Move::NONE
}

fn list_moves(searcher: &mut Searcher) {
    begin_moves();
    for index in 0..searcher.list_legal(0) {
        Move::unpack(searcher.moves[index]).print();
    }
    end_line();
    reply_ok();
}

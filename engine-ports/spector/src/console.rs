//! The command loop.

use ironmate_bitboard::console::{Console, Setting, Task, reply_best, reply_perft};
use ironmate_machine::cray::{Int, Table};
use ironmate_protocol::cray::letters::{A, B, C, D, E, G, I, K, L, M, N, O, P, R, S, T, U, X, Y};
use ironmate_protocol::cray::{CPUS, HASH, Name, Request, begin_moves, end_line, reply_ok};

use crate::bits::{PopCount, Scan};
use crate::evaluate::print_terms;
use crate::generate::list_all;
use crate::moves::Move;
use crate::search::{Root, Searcher};
use crate::transposition::{MAX_INDEX_BITS, Memory};

static SCAN: Name = Table([S, C, A, N, 0, 0, 0, 0]);
static COUNT: Name = Table([C, O, U, N, T, 0, 0, 0]);
static COPY: Name = Table([C, O, P, Y, 0, 0, 0, 0]);
static NULL: Name = Table([N, U, L, L, 0, 0, 0, 0]);
static EXTEND: Name = Table([E, X, T, E, N, D, 0, 0]);
static KILLERS: Name = Table([K, I, L, L, E, R, S, 0]);
static LBR: Name = Table([L, B, R, 0, 0, 0, 0, 0]);
static MARGINS: Name = Table([M, A, R, G, I, N, S, 0]);
static SEE: Name = Table([S, E, E, 0, 0, 0, 0, 0]);

/// Answers requests for ever.
pub fn serve(searcher: &mut Searcher, memory: &Memory) {
    let mut console = Console::default();
    let mut root = Root::default();
    searcher.prepare();
    console.request.setup.set_initial();
    searcher.board.set_up(&console.request.setup);
    loop {
        match console.next_task() {
            Task::SetUp => {
                searcher.board.set_up(&console.request.setup);
                if !console.request.keeps_tables {
                    searcher.table.invalidate();
                }
                reply_ok();
            }
            Task::Move => {
                let wanted = find_move(searcher, &console.request);
                if wanted != Move::NONE {
                    searcher.board.commit(wanted);
                }
                console.reply_move(wanted);
            }
            Task::ListMoves => list_moves(searcher),
            Task::Perft => reply_perft(perft(searcher, console.request.value)),
            Task::Evaluate => {
                print_terms(&searcher.board, searcher.pop_count);
                reply_ok();
            }
            Task::SetOption => set_option(&mut console, searcher),
            Task::Analyse => {
                searcher.analyse(memory, &mut root, &mut console.analysis, &console.request);
            }
            Task::Search => {
                searcher.think(memory, &mut root, &console.request.go);
                let statistics = &searcher.limits.statistics;
                reply_best(root.best(), root.depth, root.score, statistics, root.basis);
            }
        }
    }
}

fn set_option(console: &mut Console, searcher: &mut Searcher) {
    let request = &console.request;
    let is_on = request.value == 1;
    let mut setting = Setting::default();
    if setting.takes(request, &HASH, 0, MAX_INDEX_BITS) {
        searcher.table.resize(request.value);
    } else if setting.takes(request, &SCAN, 0, 1) {
        searcher.board.scan = if is_on {
            Scan::Table
        } else {
            Scan::Instruction
        };
    } else if setting.takes(request, &COUNT, 0, 1) {
        searcher.pop_count = if is_on {
            PopCount::Table
        } else {
            PopCount::Instruction
        };
    } else if setting.takes(request, &COPY, 0, 1) {
        searcher.board.copy_attacks(is_on);
    } else if setting.takes(request, &KILLERS, 0, 1) {
        searcher.options.killers = is_on;
    } else if setting.takes(request, &LBR, 0, 1) {
        searcher.options.best_replies = is_on;
    } else if setting.takes(request, &NULL, 0, 1) {
        // This and the next three change scores, which spoils those in the table.
        searcher.options.null_move = is_on;
        searcher.table.invalidate();
    } else if setting.takes(request, &EXTEND, 0, 1) {
        searcher.options.extensions = is_on;
        searcher.table.invalidate();
    } else if setting.takes(request, &MARGINS, 0, 1) {
        searcher.options.margins = is_on;
        searcher.table.invalidate();
    } else if setting.takes(request, &SEE, 0, 1) {
        searcher.options.exchange_pruning = is_on;
        searcher.table.invalidate();
    } else {
        setting.takes(request, &CPUS, 1, 1);
    }
    console.reply_setting(&mut setting);
}

/// The legal move that a request names, or `Move::NONE`.
pub fn find_move(searcher: &mut Searcher, request: &Request) -> Move {
    let start = list_all(&searcher.board, &mut searcher.list);
    for index in start..searcher.list.end {
        let legal = searcher.list.get(index);
        if legal.matches(request) {
            return legal;
        }
    }
    Move::NONE
}

fn list_moves(searcher: &mut Searcher) {
    let start = list_all(&searcher.board, &mut searcher.list);
    begin_moves();
    for index in start..searcher.list.end {
        searcher.list.get(index).print();
    }
    end_line();
    reply_ok();
}

fn perft(searcher: &mut Searcher, depth: Int) -> i64 {
    let start = list_all(&searcher.board, &mut searcher.list);
    let end = searcher.list.end;
    if depth == 1 {
        return (end - start) as i64;
    }
    let mut paths = 0;
    for index in start..end {
        let legal = searcher.list.get(index);
        searcher.board.play(legal);
        paths += perft(searcher, depth - 1);
        searcher.board.take_back(legal);
    }
    paths
}

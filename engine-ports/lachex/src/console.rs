//! The command loop of CPU 0.

use ironmate_bitboard::console::{Console, Setting, Task, reply_best, reply_perft};
use ironmate_machine::cray::{HAS_COMPRESS, HAS_GATHER, Int, Table, print};
use ironmate_protocol::cray::letters::{A, B, C, E, G, I, K, L, M, N, O, P, R, S, T, U, V};
use ironmate_protocol::cray::{
    CPUS, HASH, Name, Request, begin_moves, end_line, end_term, print_total, reply_ok,
};

use crate::chess::WHITE;
use crate::generate::{
    DETECTOR_COUNT, DETECTORS, GENERATOR_COUNT, GENERATORS, USUAL_DETECTOR, USUAL_GENERATOR,
};
use crate::moves::{Move, list_start};
use crate::search::{Common, Root, Searcher};
use crate::transposition::MAX_INDEX_BITS;

static PRUNE: Name = Table([P, R, U, N, E, 0, 0, 0]);
static BIAS: Name = Table([B, I, A, S, 0, 0, 0, 0]);
static SPLIT: Name = Table([S, P, L, I, T, 0, 0, 0]);
static MOVEGEN: Name = Table([M, O, V, E, G, E, N, 0]);
static ATTACK: Name = Table([A, T, T, A, C, K, 0, 0]);

const MAX_CPUS: Int = 16;

/// Answers requests for ever.
pub fn serve(searcher: &mut Searcher, common: &Common) {
    let mut console = Console::default();
    let mut root = Root::default();
    prepare(searcher, common);
    console.request.setup.set_initial();
    searcher.board.set_up(&console.request.setup);
    loop {
        match console.next_task() {
            Task::SetUp => {
                searcher.board.set_up(&console.request.setup);
                if !console.request.keeps_tables {
                    common.table.invalidate(&mut searcher.extent);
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
            Task::Perft => reply_perft(perft(searcher, 0, console.request.value)),
            Task::Evaluate => show_evaluation(searcher),
            Task::SetOption => set_option(&mut console, searcher, common),
            Task::Analyse => searcher.analyse(common, &mut console.analysis, &console.request),
            Task::Search => {
                searcher.think(common, &mut root, &console.request.go);
                let best = if root.count == 0 {
                    Move::NONE
                } else {
                    root.moves[0]
                };
                reply_best(
                    best,
                    root.depth,
                    root.score,
                    &searcher.statistics(),
                    root.basis,
                );
            }
        }
    }
}

/// Gives the options their defaults.
pub fn prepare(searcher: &mut Searcher, common: &Common) {
    searcher.options.cpus = 1;
    searcher.options.splits = true;
    searcher.options.prunes = true;
    searcher.options.biases = true;
    // A new board has the methods of a machine that lacks nothing.
    if !(HAS_GATHER && HAS_COMPRESS) {
        searcher.board.generator = USUAL_GENERATOR;
        searcher.board.detector = USUAL_DETECTOR;
    }
    size_table(searcher, common, MAX_INDEX_BITS);
}

fn size_table(searcher: &mut Searcher, common: &Common, index_bits: Int) {
    searcher.extent.index_mask = (1 << index_bits) - 1;
    common.table.invalidate(&mut searcher.extent);
}

fn set_option(console: &mut Console, searcher: &mut Searcher, common: &Common) {
    let request = &console.request;
    let value = request.value;
    let options = &mut searcher.options;
    let mut setting = Setting::default();
    if setting.takes(request, &CPUS, 1, MAX_CPUS) {
        options.cpus = value;
    } else if setting.takes(request, &HASH, 0, MAX_INDEX_BITS) {
        size_table(searcher, common, value);
    } else if setting.takes(request, &SPLIT, 0, 1) {
        options.splits = value == 1;
    } else if setting.takes(request, &PRUNE, 0, 1) {
        options.prunes = value == 1;
        // What the table holds was found under the other setting.
        common.table.invalidate(&mut searcher.extent);
    } else if setting.takes(request, &BIAS, 0, 1) {
        options.biases = value == 1;
    } else if setting.takes(request, &MOVEGEN, 0, GENERATOR_COUNT - 1) {
        searcher.board.generator = GENERATORS[value];
    } else if setting.takes(request, &ATTACK, 0, DETECTOR_COUNT - 1) {
        searcher.board.detector = DETECTORS[value];
    }
    console.reply_setting(&mut setting);
}

/// The legal move that a request names, or `Move::NONE`.
pub fn find_move(searcher: &mut Searcher, request: &Request) -> Move {
    for index in 0..searcher.list_legal_moves(0) {
        let legal = Move(searcher.moves[index]);
        if legal.matches(request) {
            return legal;
        }
    }
    Move::NONE
}

fn list_moves(searcher: &mut Searcher) {
    begin_moves();
    for index in 0..searcher.list_legal_moves(0) {
        Move(searcher.moves[index]).print();
    }
    end_line();
    reply_ok();
}

fn perft(searcher: &mut Searcher, ply: Int, depth: Int) -> i64 {
    let start = list_start(ply);
    let end = searcher.list_legal_moves(ply);
    if depth == 1 {
        return (end - start) as i64;
    }
    let mut paths = 0;
    for index in start..end {
        let legal = Move(searcher.moves[index]);
        searcher.board.play(legal, ply);
        paths += perft(searcher, ply + 1, depth - 1);
        searcher.board.take_back(legal, ply);
    }
    paths
}

fn show_evaluation(searcher: &mut Searcher) {
    let total = searcher.evaluator.evaluate(&searcher.board);
    let terms = &searcher.evaluator.terms;
    let sign = if searcher.board.side == WHITE { 1 } else { -1 };
    print("TERM MATERIAL");
    end_term(sign * terms.material);
    print("TERM PLACEMENT");
    end_term(sign * terms.placement);
    print("TERM MOBILITY");
    end_term(sign * terms.mobility);
    print("TERM PAWN-STRUCTURE");
    end_term(sign * terms.pawn_structure);
    print("TERM PASSED-PAWNS");
    end_term(sign * terms.passed_pawns);
    print("TERM KING-SAFETY");
    end_term(sign * terms.king_safety);
    print("TERM OFFICERS");
    end_term(sign * terms.pieces);
    print("TERM TEMPO");
    end_term(sign * terms.tempo);
    print("TERM ENDING");
    end_term(sign * terms.ending);
    print_total(total);
    reply_ok();
}

//! The command loop of CPU 0.

use ironmate_bitboard::console::{Console, Task, reply_best, reply_perft};
use ironmate_machine::cray::{Int, print};
use ironmate_protocol::cray::{Request, begin_moves, end_line, end_term, print_total, reply_ok};

use crate::chess::WHITE;
use crate::moves::{Move, list_start};
use crate::options::{prepare, set_option};
use crate::search::{Common, Root, Searcher};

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

//! The command loop of CPU 0.

use ironmate_bitboard::console::{Opening, Setting};
use ironmate_bitboard::setup::{king_can_be_taken, protocol_kind};
use ironmate_machine::cray::{Int, Table, print};
use ironmate_protocol::cray::letters::{A, B, C, E, G, I, K, L, M, N, O, P, R, S, T, U, V};
use ironmate_protocol::cray::{
    Analysis, CPUS, Command, Count, EMPTY, HASH, Name, PackedMove, Refusal, Request, begin_best,
    begin_moves, end_best, end_line, end_term, print_move as print_squares, print_no_move,
    print_perft, print_total, refuse, reply_ok,
};

use crate::chess::WHITE;
use crate::generate::{DETECTOR_COUNT, DETECTORS, GENERATOR_COUNT, GENERATORS};
use crate::moves::{Move, list_start};
use crate::search::{Common, Root, Searcher};
use crate::transposition::MAX_INDEX_BITS;

static PRUNE: Name = Table([P, R, U, N, E, 0, 0, 0]);
static BIAS: Name = Table([B, I, A, S, 0, 0, 0, 0]);
static SPLIT: Name = Table([S, P, L, I, T, 0, 0, 0]);
static MOVEGEN: Name = Table([M, O, V, E, G, E, N, 0]);
static ATTACK: Name = Table([A, T, T, A, C, K, 0, 0]);

const MAX_CPUS: Int = 16;

/// What only CPU 0 needs.
#[derive(Default)]
struct Console {
    request: Request,
    root: Root,
    analysis: Analysis,
    opening: Opening,
}

/// Answers requests for ever.
pub fn serve(searcher: &mut Searcher, common: &Common) {
    let mut console = Console::default();
    prepare(searcher, common);
    console.request.setup.set_initial();
    searcher.board.set_up(&console.request.setup);
    loop {
        match console.request.read() {
            Command::New => console.start_game(searcher, common, true),
            Command::Position => console.start_game(searcher, common, false),
            Command::Move => console.play(searcher),
            Command::Moves => list_moves(searcher),
            Command::Perft => {
                print_perft(&Count(perft(searcher, 0, console.request.value)));
                reply_ok();
            }
            Command::Evaluate => show_evaluation(searcher),
            Command::Set => console.set_option(searcher, common),
            Command::Go => console.go(searcher, common),
        }
    }
}

/// Gives the options their defaults.
pub fn prepare(searcher: &mut Searcher, common: &Common) {
    searcher.options.cpus = 1;
    searcher.options.splits = true;
    searcher.options.prunes = true;
    searcher.options.biases = true;
    size_table(searcher, common, MAX_INDEX_BITS);
}

fn size_table(searcher: &mut Searcher, common: &Common, index_bits: Int) {
    searcher.extent.index_mask = (1 << index_bits) - 1;
    common.table.forget(&mut searcher.extent);
}

impl Console {
    fn start_game(&mut self, searcher: &mut Searcher, common: &Common, in_book: bool) {
        if king_can_be_taken(&self.request.setup) {
            refuse(Refusal::IllegalPosition);
            return;
        }
        searcher.board.set_up(&self.request.setup);
        if !self.request.keeps_tables {
            common.table.forget(&mut searcher.extent);
        }
        self.opening.begin(in_book);
        reply_ok();
    }

    fn play(&mut self, searcher: &mut Searcher) {
        let request = &self.request;
        let wanted = find_move(searcher, request.from, request.to, request.promotion);
        if wanted == Move::NONE {
            refuse(Refusal::IllegalMove);
            return;
        }
        searcher.board.commit(wanted);
        self.opening.follow(wanted.from(), wanted.to());
        reply_ok();
    }

    fn set_option(&mut self, searcher: &mut Searcher, common: &Common) {
        let request = &self.request;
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
            common.table.forget(&mut searcher.extent);
        } else if setting.takes(request, &BIAS, 0, 1) {
            options.biases = value == 1;
        } else if setting.takes(request, &MOVEGEN, 0, GENERATOR_COUNT - 1) {
            searcher.board.generator = GENERATORS[value];
        } else if setting.takes(request, &ATTACK, 0, DETECTOR_COUNT - 1) {
            searcher.board.detector = DETECTORS[value];
        } else {
            self.opening.set_option(&mut setting, request);
        }
        setting.reply();
    }

    fn go(&mut self, searcher: &mut Searcher, common: &Common) {
        if self.request.asks_for_analysis() {
            searcher.analyse(common, &mut self.analysis, &self.request);
            return;
        }
        if self.opening.answer(&self.request.go) {
            return;
        }
        let root = &mut self.root;
        searcher.think(common, root, &self.request.go);
        begin_best();
        if root.count == 0 {
            print_no_move();
        } else {
            print_move(root.moves[0]);
        }
        end_best(root.depth, root.score, &searcher.statistics(), root.basis);
        reply_ok();
    }
}

/// The legal move with these squares and this promotion, as the protocol has it, or `Move::NONE`.
pub fn find_move(searcher: &mut Searcher, from: Int, to: Int, promotion: Int) -> Move {
    for index in 0..searcher.list_legal_moves(0) {
        let legal = Move(searcher.moves[index]);
        if legal.from() == from && legal.to() == to && promotion_of(legal) == promotion {
            return legal;
        }
    }
    Move::NONE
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
    for index in 0..searcher.list_legal_moves(0) {
        print_move(Move(searcher.moves[index]));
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
    end_term(sign * terms.officers);
    print("TERM TEMPO");
    end_term(sign * terms.tempo);
    print("TERM ENDING");
    end_term(sign * terms.ending);
    print_total(total);
    reply_ok();
}

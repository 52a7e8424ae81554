//! The command loop.

use ironmate_bitboard::console::{Opening, Setting};
use ironmate_bitboard::setup::{KIND_OF, king_can_be_taken, protocol_kind};
use ironmate_machine::cray::{Int, Table};
use ironmate_protocol::cray::letters::{A, B, C, D, E, G, I, K, L, M, N, O, R, S, T, U, X};
use ironmate_protocol::cray::{
    Analysis, CPUS, Command, Count, HASH, Name, PackedMove, Refusal, Request, begin_best,
    begin_moves, end_best, end_line, print_move as print_squares, print_no_move, print_perft,
    refuse, reply_ok,
};

use crate::bits::{Census, Scan};
use crate::evaluate::print_terms;
use crate::generate::list_all;
use crate::moves::Move;
use crate::search::{Root, Searcher};
use crate::transposition::{MAX_INDEX_BITS, Memory};

static SCAN: Name = Table([S, C, A, N, 0, 0, 0, 0]);
static COUNT: Name = Table([C, O, U, N, T, 0, 0, 0]);
static NULL: Name = Table([N, U, L, L, 0, 0, 0, 0]);
static EXTEND: Name = Table([E, X, T, E, N, D, 0, 0]);
static KILLERS: Name = Table([K, I, L, L, E, R, S, 0]);
static LBR: Name = Table([L, B, R, 0, 0, 0, 0, 0]);
static MARGINS: Name = Table([M, A, R, G, I, N, S, 0]);

#[derive(Default)]
pub struct Console {
    request: Request,
    opening: Opening,
    root: Root,
    analysis: Analysis,
    searcher: Searcher,
}

impl Console {
    /// Answers requests for ever.
    pub fn serve(&mut self, memory: &Memory) {
        self.searcher.prepare();
        self.request.setup.set_initial();
        self.searcher.board.set_up(&self.request.setup);
        loop {
            match self.request.read() {
                Command::New => self.start_game(true),
                Command::Position => self.start_game(false),
                Command::Move => self.play(),
                Command::Moves => self.print_moves(),
                Command::Perft => {
                    print_perft(&Count(count_paths(&mut self.searcher, self.request.value)));
                    reply_ok();
                }
                Command::Evaluate => {
                    print_terms(&self.searcher.board, self.searcher.census);
                    reply_ok();
                }
                Command::Set => self.set_option(),
                Command::Go => self.go(memory),
            }
        }
    }

    fn start_game(&mut self, in_book: bool) {
        if king_can_be_taken(&self.request.setup) {
            refuse(Refusal::IllegalPosition);
            return;
        }
        self.searcher.board.set_up(&self.request.setup);
        if !self.request.keeps_tables {
            self.searcher.table.forget();
        }
        self.opening.begin(in_book);
        reply_ok();
    }

    fn play(&mut self) {
        let wanted = find_move(&mut self.searcher, &self.request);
        if wanted == Move::NONE {
            refuse(Refusal::IllegalMove);
            return;
        }
        self.searcher.board.commit(wanted);
        self.opening.follow(wanted.from(), wanted.to());
        reply_ok();
    }

    fn print_moves(&mut self) {
        let list = &mut self.searcher.list;
        let start = list_all(&self.searcher.board, list);
        begin_moves();
        for index in start..list.end {
            print_move(list.get(index));
        }
        end_line();
        reply_ok();
    }

    fn set_option(&mut self) {
        let request = &self.request;
        let searcher = &mut self.searcher;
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
            searcher.census = if is_on {
                Census::Table
            } else {
                Census::Instruction
            };
        } else if setting.takes(request, &KILLERS, 0, 1) {
            searcher.options.killers = is_on;
        } else if setting.takes(request, &LBR, 0, 1) {
            searcher.options.best_replies = is_on;
        } else if setting.takes(request, &NULL, 0, 1) {
            // This and the next two change scores, which spoils those in the table.
            searcher.options.null_move = is_on;
            searcher.table.forget();
        } else if setting.takes(request, &EXTEND, 0, 1) {
            searcher.options.extensions = is_on;
            searcher.table.forget();
        } else if setting.takes(request, &MARGINS, 0, 1) {
            searcher.options.margins = is_on;
            searcher.table.forget();
        } else if !setting.takes(request, &CPUS, 1, 1) {
            self.opening.set_option(&mut setting, request);
        }
        setting.reply();
    }

    fn go(&mut self, memory: &Memory) {
        let root = &mut self.root;
        if self.request.asks_for_analysis() {
            self.searcher
                .analyse(memory, root, &mut self.analysis, &self.request);
            return;
        }
        if self.opening.answer(&self.request.go) {
            return;
        }
        self.searcher.think(memory, root, &self.request.go);
        begin_best();
        if root.best() == Move::NONE {
            print_no_move();
        } else {
            print_move(root.best());
        }
        let statistics = self.searcher.limits.statistics;
        end_best(root.depth, root.score, &statistics, root.basis);
        reply_ok();
    }
}

/// The legal move that a request names, or `Move::NONE`.
pub fn find_move(searcher: &mut Searcher, request: &Request) -> Move {
    let start = list_all(&searcher.board, &mut searcher.list);
    for index in start..searcher.list.end {
        let legal = searcher.list.get(index);
        if legal.from() == request.from
            && legal.to() == request.to
            && legal.promotion() == KIND_OF[request.promotion]
        {
            return legal;
        }
    }
    Move::NONE
}

pub fn pack(chosen: Move) -> PackedMove {
    PackedMove::new(
        chosen.from(),
        chosen.to(),
        protocol_kind(chosen.promotion()),
    )
}

pub fn print_move(shown: Move) {
    print_squares(shown.from(), shown.to(), protocol_kind(shown.promotion()));
}

fn count_paths(searcher: &mut Searcher, depth: Int) -> i64 {
    let start = list_all(&searcher.board, &mut searcher.list);
    let end = searcher.list.end;
    if depth == 1 {
        return (end - start) as i64;
    }
    let mut paths = 0;
    for index in start..end {
        let legal = searcher.list.get(index);
        searcher.board.play(legal);
        paths += count_paths(searcher, depth - 1);
        searcher.board.take_back(legal);
    }
    paths
}

//! Reading requests.

use super::Count;
use super::limits::Go;
use super::moves::{PackedMove, RootFilter};
use super::name::Name;
use super::name::letters::{A, B, C, D, E, F, G, H, I, K, L, M, N, O, P, R, S, T, U, V, W, Y};
use super::reply::{Refusal, refuse};
use super::scanner::Scanner;
use super::setup::{EMPTY, KNIGHT, NO_SQUARE, QUEEN, Setup};
use super::target::{Int, Table};

/// The deepest `PERFT` that is passed to an engine.
pub const MAX_PERFT_DEPTH: Int = 10;

static NEW: Name = Table([N, E, W, 0, 0, 0, 0, 0]);
static POS: Name = Table([P, O, S, 0, 0, 0, 0, 0]);
static MOVE: Name = Table([M, O, V, E, 0, 0, 0, 0]);
static MOVES: Name = Table([M, O, V, E, S, 0, 0, 0]);
static PERFT: Name = Table([P, E, R, F, T, 0, 0, 0]);
static EVAL: Name = Table([E, V, A, L, 0, 0, 0, 0]);
static SET: Name = Table([S, E, T, 0, 0, 0, 0, 0]);
static GO: Name = Table([G, O, 0, 0, 0, 0, 0, 0]);
static DEPTH: Name = Table([D, E, P, T, H, 0, 0, 0]);
static NODES: Name = Table([N, O, D, E, S, 0, 0, 0]);
static TICKS: Name = Table([T, I, C, K, S, 0, 0, 0]);
static CLOCK: Name = Table([C, L, O, C, K, 0, 0, 0]);
static INC: Name = Table([I, N, C, 0, 0, 0, 0, 0]);
static MATE: Name = Table([M, A, T, E, 0, 0, 0, 0]);
static LINES: Name = Table([L, I, N, E, S, 0, 0, 0]);
static PONDER: Name = Table([P, O, N, D, E, R, 0, 0]);
static STATUS: Name = Table([S, T, A, T, U, S, 0, 0]);
static KEEP: Name = Table([K, E, E, P, 0, 0, 0, 0]);
static ONLY: Name = Table([O, N, L, Y, 0, 0, 0, 0]);

/// What the host asks for. The engine ends its answer with `reply_ok` or `refuse`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// Start a new game from [`Request::setup`], which is the initial position.
    New,
    /// Start a new game from [`Request::setup`], out of the book.
    Position,
    /// Play the move given by [`Request::from`], [`Request::to`] and [`Request::promotion`].
    Move,
    /// List the legal moves.
    Moves,
    /// Count the legal move paths of length [`Request::value`], which is at least 1.
    Perft,
    /// Show the static score.
    Evaluate,
    /// Set the option that [`Request::sets`] recognises to [`Request::value`].
    Set,
    /// Search within the limits of [`Request::go`].
    Go,
}

/// The last request read. Only the fields that its [`Command`] names mean anything.
#[derive(Debug, Default)]
pub struct Request {
    /// The square that the move leaves. Castling is a move of the king by two squares.
    pub from: Int,
    /// The square that the move reaches.
    pub to: Int,
    /// What a pawn becomes, from `KNIGHT` to `QUEEN` for either side, or `EMPTY`.
    pub promotion: Int,
    /// A depth, or an option's value from 0 to 9,999.
    pub value: Int,
    /// The limits of the search.
    pub go: Go,
    scanner: Scanner,
    /// The position to start from.
    pub setup: Setup,
    /// Whether the same game is being started again, so that what has been learnt in it holds.
    pub keeps_tables: bool,
    pub(super) only: RootFilter,
}

impl Request {
    /// Waits for a well-formed request, refusing any others that come first.
    #[inline(never)]
    pub fn read(&mut self) -> Command {
        loop {
            self.scanner.begin_line();
            let command = self.parse();
            if !self.scanner.finish_line() {
                refuse(Refusal::Syntax);
            } else if command == Command::Position && !self.setup.is_sound() {
                refuse(Refusal::IllegalPosition);
            } else {
                return command;
            }
        }
    }

    /// Whether a [`Command::Set`] is for the option `name`.
    pub fn sets(&self, name: &Name) -> bool {
        self.scanner.word_is(name)
    }

    /// Whether a [`Command::Go`] is for an [`Analysis`](super::Analysis) to answer.
    pub fn asks_for_analysis(&self) -> bool {
        self.go.mate != 0 || self.go.lines > 1 || !self.only.is_empty()
    }

    fn parse(&mut self) -> Command {
        self.scanner.word();
        if self.scanner.word_is(&MOVE) {
            self.parse_move();
            Command::Move
        } else if self.scanner.word_is(&GO) {
            self.parse_limits();
            Command::Go
        } else if self.scanner.word_is(&NEW) {
            self.setup.set_initial();
            self.parse_keep();
            Command::New
        } else if self.scanner.word_is(&POS) {
            self.parse_position();
            self.parse_keep();
            Command::Position
        } else if self.scanner.word_is(&PERFT) {
            self.value = self.scanner.small_number();
            self.scanner
                .require(matches!(self.value, 1..=MAX_PERFT_DEPTH));
            Command::Perft
        } else if self.scanner.word_is(&SET) {
            self.scanner.word();
            self.value = self.scanner.small_number();
            Command::Set
        } else if self.scanner.word_is(&EVAL) {
            Command::Evaluate
        } else {
            self.scanner.require(self.scanner.word_is(&MOVES));
            Command::Moves
        }
    }

    fn parse_move(&mut self) {
        self.scanner.at_end();
        self.from = self.scanner.square();
        self.to = self.scanner.square();
        self.promotion = EMPTY;
        if !self.scanner.at_end_of_word() {
            let letter = self.scanner.character();
            self.promotion = self.scanner.kind_of(letter);
            self.scanner
                .require(matches!(self.promotion, KNIGHT..=QUEEN));
        }
    }

    fn parse_position(&mut self) {
        self.scanner.at_end();
        for square in 0..64 {
            self.setup.squares[square] = self.scanner.piece();
        }
        self.scanner.at_end();
        let side = self.scanner.character();
        self.scanner.require(side == W || side == B);
        self.setup.white_to_move = side == W;
        self.setup.castling = self.scanner.small_number();
        self.setup.en_passant = NO_SQUARE;
        if !self.scanner.accept(b'-' as Int) {
            self.setup.en_passant = self.scanner.square();
        }
        self.setup.halfmove_clock = self.scanner.small_number();
        self.setup.move_number = self.scanner.small_number();
    }

    #[inline(never)]
    fn parse_keep(&mut self) {
        self.keeps_tables = !self.scanner.at_end();
        if self.keeps_tables {
            self.scanner.word();
            self.scanner.require(self.scanner.word_is(&KEEP));
        }
    }

    fn parse_limits(&mut self) {
        self.go = Go::default();
        self.only.clear();
        while !self.scanner.at_end() {
            self.scanner.word();
            if self.scanner.word_is(&DEPTH) {
                self.go.depth = self.scanner.small_number().max(1);
            } else if self.scanner.word_is(&NODES) {
                read_limit(&mut self.scanner, &mut self.go.nodes);
            } else if self.scanner.word_is(&TICKS) {
                read_limit(&mut self.scanner, &mut self.go.ticks);
            } else if self.scanner.word_is(&CLOCK) {
                read_limit(&mut self.scanner, &mut self.go.clock);
            } else if self.scanner.word_is(&INC) {
                self.scanner.count(&mut self.go.increment);
            } else if self.scanner.word_is(&MOVES) {
                self.go.moves_to_go = self.scanner.small_number();
            } else if self.scanner.word_is(&MATE) {
                self.go.mate = self.scanner.small_number().max(1);
            } else if self.scanner.word_is(&LINES) {
                self.go.lines = self.scanner.small_number();
            } else if self.scanner.word_is(&PONDER) {
                self.go.ponders = true;
            } else if self.scanner.word_is(&STATUS) {
                self.go.shows_status = true;
            } else {
                self.scanner.require(self.scanner.word_is(&ONLY));
                self.parse_root_moves();
            }
        }
    }

    /// Reads one move or more, to the end of the line.
    fn parse_root_moves(&mut self) {
        loop {
            self.parse_move();
            let allowed = PackedMove::new(self.from, self.to, self.promotion);
            self.scanner.require(self.only.add(allowed));
            if self.scanner.at_end() {
                return;
            }
        }
    }
}

/// Reads a limit, raising zero to one because in a [`Go`] zero means none.
#[inline(never)]
fn read_limit(scanner: &mut Scanner, limit: &mut Count) {
    scanner.count(limit);
    if limit.is_zero() {
        limit.increment();
    }
}

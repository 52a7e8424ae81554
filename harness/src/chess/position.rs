//! A position, and the moves that led to it.

use cozy_chess::{BitBoard, Board, Color, Piece, Rank, Square};

use super::{Move, MoveError, san};

/// A legal position, with as much of its history as is known.
///
/// Engines are given the history too, since repetition, the book and some of Ostrich's evaluation
/// depend on it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Position {
    origin: State,
    history: Vec<Move>,
    current: State,
}

/// What a FEN holds. The library's own half-move clock stops at 100.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct State {
    board: Board,
    halfmove_clock: u16,
}

impl Position {
    /// The position at the start of a game.
    pub fn initial() -> Self {
        Self::default()
    }

    pub(super) fn new(board: Board, halfmove_clock: u16) -> Self {
        let origin = State {
            board,
            halfmove_clock,
        };
        Self {
            current: origin.clone(),
            origin,
            history: Vec::new(),
        }
    }

    /// The six-field FEN. It names an en passant square only if the capture is legal.
    pub fn fen(&self) -> String {
        let full = self.board().to_string();
        let fields: Vec<&str> = full.split(' ').take(3).collect();
        let en_passant = self.en_passant().map_or("-".into(), |to| to.to_string());
        let (clock, number) = (self.halfmove_clock(), self.move_number());
        format!("{} {en_passant} {clock} {number}", fields.join(" "))
    }

    /// Whether it is White's turn.
    pub fn white_to_move(&self) -> bool {
        self.board().side_to_move() == Color::White
    }

    /// The number of the move about to be played.
    pub fn move_number(&self) -> u16 {
        self.board().fullmove_number()
    }

    /// That number as PGN writes it: `12.` for White's move, and `12...` for Black's.
    pub fn move_label(&self) -> String {
        let dots = if self.white_to_move() { "." } else { "..." };
        format!("{}{dots}", self.move_number())
    }

    /// Plies since the last capture or pawn move.
    pub fn halfmove_clock(&self) -> u16 {
        self.current.halfmove_clock
    }

    /// Whether the side to move is in check.
    pub fn in_check(&self) -> bool {
        !self.board().checkers().is_empty()
    }

    /// The earliest position known.
    pub fn origin(&self) -> Self {
        Self::new(self.origin.board.clone(), self.origin.halfmove_clock)
    }

    /// The moves from the [origin](Self::origin) to here.
    pub fn history(&self) -> &[Move] {
        &self.history
    }

    /// The same position, as if it had been set up from its FEN.
    pub fn without_history(&self) -> Self {
        Self::new(self.board().clone(), self.halfmove_clock())
    }

    /// Every legal move.
    pub fn legal_moves(&self) -> Vec<Move> {
        Move::legal(self.board(), BitBoard::FULL, BitBoard::FULL).collect()
    }

    /// Whether `candidate` may be played here.
    pub fn is_legal(&self, candidate: Move) -> bool {
        candidate.is_legal(self.board())
    }

    /// Plays a move, if it is legal.
    pub fn play(&mut self, chosen: Move) -> Result<(), MoveError> {
        if !self.is_legal(chosen) {
            return Err(MoveError::Illegal(chosen.to_string()));
        }
        let now = &mut self.current;
        now.board.play_unchecked(chosen.to_library(&now.board));
        now.halfmove_clock = match now.board.halfmove_clock() {
            0 => 0,
            _ => now.halfmove_clock.saturating_add(1),
        };
        self.history.push(chosen);
        Ok(())
    }

    /// Reads a legal move in standard or long algebraic notation: `Nf3`, `0-0`, `e2e4`, `f8N`.
    pub fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        san::parse(self.board(), text)
    }

    /// The same for a move that a person has typed, or has pasted with its number before it.
    pub fn parse_typed_move(&self, text: &str) -> Result<Move, MoveError> {
        let text = text.trim();
        let text = text.strip_prefix(&self.move_label()).unwrap_or(text).trim();
        self.parse_move(text).map_err(|error| match error {
            MoveError::Illegal(_) if self.parse_move(&format!("{text}Q")).is_ok() => {
                MoveError::NoPiece(text.to_owned())
            }
            other => other,
        })
    }

    /// A move in standard algebraic notation, or in UCI form if it is not legal here.
    pub fn san(&self, chosen: Move) -> String {
        if !self.is_legal(chosen) {
            return chosen.to_string();
        }
        let board = self.board();
        cozy_chess::util::display_san_move(board, chosen.to_library(board)).to_string()
    }

    /// A line of play in standard algebraic notation, as far as it is legal.
    pub fn san_line(&self, moves: &[Move]) -> Vec<String> {
        let mut position = self.without_history();
        let written = moves.iter().map_while(|&next| {
            let san = position.san(next);
            position.play(next).ok().map(|()| san)
        });
        written.collect()
    }

    /// The position after the first so many plies of the history.
    pub fn truncated(&self, plies: usize) -> Self {
        let mut position = self.origin();
        for &next in self.history.iter().take(plies) {
            position.play(next).expect("the history is legal");
        }
        position
    }

    /// The pieces, as cozy-chess holds them.
    pub fn board(&self) -> &Board {
        &self.current.board
    }

    /// The square on which a pawn can be taken en passant.
    pub(crate) fn en_passant(&self) -> Option<Square> {
        legal_en_passant(self.board())
    }
}

/// Whether two boards are the same position under the rule of repetition. The library's
/// `same_position` takes any piece that can move diagonally to the square for an en passant capturer.
pub(crate) fn is_same_position(one: &Board, other: &Board) -> bool {
    one.hash_without_ep() == other.hash_without_ep()
        && Color::ALL.map(|side| one.colors(side)) == Color::ALL.map(|side| other.colors(side))
        && Piece::ALL.map(|kind| one.pieces(kind)) == Piece::ALL.map(|kind| other.pieces(kind))
        && legal_en_passant(one) == legal_en_passant(other)
}

fn legal_en_passant(board: &Board) -> Option<Square> {
    let side = board.side_to_move();
    let target = Square::new(board.en_passant()?, Rank::Sixth.relative_to(side));
    let mut captures = Move::legal(board, board.pieces(Piece::Pawn), target.bitboard());
    captures.next().map(|_| target)
}

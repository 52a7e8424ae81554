//! Moves, written as UCI writes them.

use std::str::FromStr;

use cozy_chess::{BitBoard, Board, File, Piece, Square};
use serde::{Serialize, Serializer};
use thiserror::Error;

use super::text::excerpt;

/// What a pawn may become by a move.
const PROMOTIONS: [Option<Piece>; 5] = [
    None,
    Some(Piece::Knight),
    Some(Piece::Bishop),
    Some(Piece::Rook),
    Some(Piece::Queen),
];

/// A move such as `e2e4` or `e7e8q`. Castling is a move of the king by two squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display)]
pub struct Move(pub(crate) cozy_chess::Move);

/// Why some text is not a move in a position.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum MoveError {
    /// It is in no notation that we know.
    #[error("`{0}` is not a move")]
    Unreadable(String),
    /// No legal move fits it.
    #[error("`{0}` is not legal here")]
    Illegal(String),
    /// Several legal moves fit it.
    #[error("`{0}` could mean more than one move")]
    Ambiguous(String),
    /// It is a promotion, but does not say to what.
    #[error("Name the new piece, as in {0}Q")]
    NoPiece(String),
}

impl Move {
    /// A move that is not a promotion, between squares numbered from 0 for a1 to 63 for h8.
    pub(crate) fn between(from: usize, to: usize) -> Self {
        Self(cozy_chess::Move {
            from: Square::index(from),
            to: Square::index(to),
            promotion: None,
        })
    }

    /// The squares that it leaves and reaches.
    pub fn squares(self) -> [Square; 2] {
        [self.0.from, self.0.to]
    }

    /// The legal moves from any square of `movers` to any of `targets`.
    pub(super) fn legal(
        board: &Board,
        movers: BitBoard,
        targets: BitBoard,
    ) -> impl Iterator<Item = Self> {
        // `generate_moves` is generic, and would add a second 700 kB table to each executable.
        let own = board.colors(board.side_to_move());
        let candidates = (movers & own).into_iter().flat_map(move |from| {
            let promotions: &[_] = match board.piece_on(from) {
                Some(Piece::Pawn) => &PROMOTIONS,
                _ => &[None],
            };
            (targets - own).into_iter().flat_map(move |to| {
                (promotions.iter()).map(move |&promotion| {
                    Self(cozy_chess::Move {
                        from,
                        to,
                        promotion,
                    })
                })
            })
        });
        candidates.filter(|candidate| candidate.is_legal(board))
    }

    pub(super) fn is_legal(self, board: &Board) -> bool {
        let native = self.to_library(board);
        board.is_legal(native) && Self::from_library(board, native) == self
    }

    /// From cozy-chess's form, in which a castling king takes its own rook.
    fn from_library(board: &Board, mut native: cozy_chess::Move) -> Self {
        if board.colors(board.side_to_move()).has(native.to) {
            let short = native.to.file() == File::H;
            native.to = Square::new(if short { File::G } else { File::C }, native.to.rank());
        }
        Self(native)
    }

    pub(crate) fn to_library(self, board: &Board) -> cozy_chess::Move {
        let mut native = self.0;
        if board.pieces(Piece::King).has(native.from) && native.from.file() == File::E {
            match native.to.file() {
                File::G => native.to = Square::new(File::H, native.to.rank()),
                File::C => native.to = Square::new(File::A, native.to.rank()),
                _ => {}
            }
        }
        native
    }
}

impl FromStr for Move {
    type Err = MoveError;

    fn from_str(text: &str) -> Result<Self, MoveError> {
        let lower = text.to_ascii_lowercase();
        let parsed: Option<cozy_chess::Move> = lower.parse().ok();
        // The library ignores what follows a move.
        parsed
            .filter(|parsed| parsed.to_string() == lower)
            .map(Self)
            .ok_or_else(|| MoveError::Unreadable(excerpt(text)))
    }
}

impl Serialize for Move {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

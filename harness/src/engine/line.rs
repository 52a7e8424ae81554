//! Reading from a processor's memory the line that it is searching.

use std::num::NonZeroUsize;

use cozy_chess::util::display_san_move;
use cozy_chess::{BitBoard, Board, Move, Piece, Square};
use serde::Deserialize;

const PROMOTIONS: [Piece; 4] = [Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen];

/// Where an engine keeps the moves from the root to its board, and how it packs each in a word.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LineLayout {
    /// The table of moves, by ply.
    moves: String,
    /// The number of entries, if each is a record that begins with its move.
    records: Option<NonZeroUsize>,
    end: End,
    /// The lowest of the six bits of each square.
    pub(super) from_bit: u8,
    pub(super) to_bit: u8,
    promotion_mask: u64,
    /// What those bits hold for each of [`PROMOTIONS`].
    promotions: [u64; 4],
}

/// How to tell where the line ends.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum End {
    /// At the first word that is zero.
    Zero,
    /// After as many plies as this variable holds.
    Count(String),
    /// Where it is most like this board of a word for each square, in which 0 is empty.
    Mailbox(String),
    /// Where it is most like the union of these sets of squares, in which a1 is the top bit.
    Bitboards(String),
}

impl LineLayout {
    /// The end of the name of the engine's board of a word for each square, if it has one.
    pub fn mailbox(&self) -> Option<&str> {
        match &self.end {
            End::Mailbox(name) => Some(name),
            _ => None,
        }
    }

    /// The line in algebraic notation, as far as it is legal. A null move is `--`.
    ///
    /// `variable` gives the words of the variable whose name in the symbol map ends as asked.
    pub fn read(
        &self,
        root: &Board,
        variable: impl Fn(&str) -> Option<Vec<u64>>,
    ) -> Option<Vec<String>> {
        let table = variable(&self.moves)?;
        let stride = self.records.map_or(1, |records| table.len() / records);
        let words = || table.iter().step_by(stride.max(1));
        let moves = words().map(|&word| self.unpack(word));
        let (mut names, boards): (Vec<_>, Vec<_>) = walk(root, moves).unzip();
        // The engine's board may be halfway through a move, so no ply need match it exactly.
        let nearest = |occupied: u64| {
            let plies = [root].into_iter().chain(&boards).enumerate();
            let distance = |board: &Board| (board.occupied() ^ BitBoard(occupied)).len();
            Some(plies.min_by_key(|(_, board)| distance(board))?.0)
        };
        names.truncate(match &self.end {
            End::Zero => words().take_while(|&&word| word != 0).count(),
            End::Count(name) => variable(name)?.pop()? as usize,
            End::Mailbox(name) => {
                let squares = (0..64).zip(variable(name)?);
                nearest(squares.map(|(n, piece)| u64::from(piece != 0) << n).sum())?
            }
            End::Bitboards(name) => {
                let union = variable(name)?.into_iter().reduce(|a, b| a | b)?;
                nearest(union.reverse_bits())?
            }
        });
        Some(names)
    }

    fn unpack(&self, word: u64) -> Move {
        let square = |bit| Square::index((word >> bit & 63) as usize);
        let mut kinds = self.promotions.into_iter().zip(PROMOTIONS);
        let promotion = kinds.find(|&(bits, _)| bits == word & self.promotion_mask);
        Move {
            from: square(self.from_bit),
            to: square(self.to_bit),
            promotion: promotion.map(|(_, piece)| piece),
        }
    }
}

/// Each move's name and the board after it, while they are legal. One that goes nowhere is a pass.
fn walk(root: &Board, steps: impl Iterator<Item = Move>) -> impl Iterator<Item = (String, Board)> {
    steps.scan(root.clone(), |board, step| {
        if step.from == step.to {
            *board = board.null_move()?;
            return Some(("--".to_owned(), board.clone()));
        }
        let step = crate::chess::Move(step).to_library(board);
        let san = (board.is_legal(step)).then(|| display_san_move(board, step).to_string())?;
        board.play_unchecked(step);
        Some((san, board.clone()))
    })
}

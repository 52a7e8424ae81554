//! Moves and games by an independent library.

use cozy_chess::util::display_uci_move;
use cozy_chess::{Board, Color, Square};
use proptest::prelude::*;

use crate::{KIWIPETE, START};

/// The legal moves by the independent library, with their names in the protocol.
pub fn oracle_moves(board: &Board) -> Vec<(String, cozy_chess::Move)> {
    let mut moves = Vec::new();
    board.generate_moves(|some| {
        let named = |legal| {
            (
                display_uci_move(board, legal).to_string().to_uppercase(),
                legal,
            )
        };
        moves.extend(some.into_iter().map(named));
        false
    });
    moves
}

/// A game of random moves.
#[derive(Debug)]
pub struct Game {
    /// The first position.
    pub start: Board,
    /// Each move as the protocol names it, with the position after it.
    pub steps: Vec<(String, Board)>,
}

/// Games of fewer than `longest` plies, rich in castling and promotion.
pub fn games(longest: usize) -> impl Strategy<Value = Game> {
    let promotions = "n1n1k2r/PPP5/8/8/8/8/5ppp/R3K1N1 w Qk - 0 1";
    let starts = prop::sample::select(vec![START, KIWIPETE, promotions]);
    let choices = prop::collection::vec(any::<prop::sample::Index>(), 1..longest);
    (starts, choices).prop_map(|(fen, choices)| {
        let start: Board = fen.parse().unwrap();
        let mut board = start.clone();
        let steps = choices.iter().map_while(|choice| {
            let moves = oracle_moves(&board);
            let (name, chosen) = (!moves.is_empty()).then(|| choice.get(&moves).clone())?;
            board.play(chosen);
            Some((name, board.clone()))
        });
        Game {
            steps: steps.collect(),
            start,
        }
    })
}

/// The same position with the colours and the ranks reversed.
pub fn reversed(board: &Board) -> Board {
    let before = cozy_chess::BoardBuilder::from_board(board);
    let mut after = before.clone();
    for square in Square::ALL {
        *after.square_mut(square.flip_rank()) =
            before.square(square).map(|(kind, side)| (kind, !side));
    }
    for side in Color::ALL {
        *after.castle_rights_mut(!side) = *before.castle_rights(side);
    }
    after.side_to_move = !before.side_to_move;
    after.en_passant = before.en_passant.map(Square::flip_rank);
    after.build().unwrap()
}

//! Positions and moves, as the page draws them.

use ironmate_harness::chess::Position;
use ironmate_harness::game::Side;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Clone, Copy, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Colour {
    White,
    Black,
}

impl From<Side> for Colour {
    fn from(side: Side) -> Self {
        [Self::White, Self::Black][side as usize]
    }
}

/// One position of a game.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Diagram {
    fen: String,
    turn: Colour,
    /// The square of the king that is in check.
    check: Option<String>,
    is_over: bool,
    /// The move that led here.
    after: Option<Ply>,
}

#[derive(Serialize, Tsify)]
pub struct Ply {
    /// Its number, as `12.` or `12...`.
    label: String,
    san: String,
    uci: String,
}

impl Diagram {
    fn new(position: &Position, after: Option<Ply>) -> Self {
        let board = position.board();
        Self {
            fen: position.fen(),
            turn: Side::to_move(position).into(),
            check: (position.in_check()).then(|| board.king(board.side_to_move()).to_string()),
            is_over: position.ending().is_some(),
            after,
        }
    }

    /// Each position from the start of a game to its `last`.
    pub fn all(last: &Position) -> Vec<Self> {
        let mut position = last.origin();
        let mut diagrams = vec![Self::new(&position, None)];
        for &played in last.history() {
            let ply = Ply {
                label: position.move_label(),
                san: position.san(played),
                uci: played.to_string(),
            };
            position.play(played).expect("the history is legal");
            diagrams.push(Self::new(&position, Some(ply)));
        }
        diagrams
    }
}

//! How a game ended.

use std::fmt;
use std::ops::Not;

use cozy_chess::Color;

use crate::Error;
use crate::chess::{Ending, Position};

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[allow(missing_docs)]
pub enum Side {
    White,
    Black,
}

impl Side {
    /// White, then Black.
    pub const BOTH: [Self; 2] = [Self::White, Self::Black];

    /// The side whose turn it is.
    pub fn to_move(position: &Position) -> Self {
        Self::BOTH[usize::from(!position.white_to_move())]
    }
}

impl Not for Side {
    type Output = Self;

    fn not(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

/// What ended a game.
#[derive(Clone, Debug, PartialEq, Eq, derive_more::Display)]
#[non_exhaustive]
pub enum Termination {
    /// The position on the board.
    Rules(Ending),
    /// A player gave up.
    #[display("resignation")]
    Resignation,
    /// The players agreed to a draw, as a game that was resumed says.
    #[display("agreement")]
    Agreement,
    /// An engine overstepped its time.
    #[display("time forfeit")]
    Time,
    /// It reached the most moves allowed.
    #[display("the move limit")]
    MoveLimit,
    /// The scores of both players said how it would end.
    #[display("adjudication")]
    Adjudication,
    /// An engine chose an illegal move, as this message says.
    IllegalMove(String),
    /// An engine failed in another way, as this message says.
    Fault(String),
}

impl Termination {
    /// The value of PGN's `Termination` tag.
    pub(super) fn tag(&self) -> &'static str {
        match self {
            Self::Rules(_) | Self::Resignation | Self::Agreement => "normal",
            Self::Time => "time forfeit",
            Self::MoveLimit | Self::Adjudication => "adjudication",
            Self::IllegalMove(_) => "rules infraction",
            Self::Fault(_) => "abandoned",
        }
    }
}

/// The end of a game. It displays as `White wins by checkmate`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// The winner, unless it was drawn.
    pub winner: Option<Side>,
    /// What ended it.
    pub termination: Termination,
}

impl Outcome {
    pub(super) fn on_the_board(position: &Position) -> Option<Self> {
        let ending = position.ending()?;
        Some(Self {
            winner: (ending == Ending::Checkmate).then_some(!Side::to_move(position)),
            termination: Termination::Rules(ending),
        })
    }

    /// The side to move has overstepped, which is a draw if the other could never mate.
    pub(super) fn on_time(position: &Position) -> Self {
        let other = !Side::to_move(position);
        Self {
            winner: (position.could_mate(Color::ALL[other as usize])).then_some(other),
            termination: Termination::Time,
        }
    }

    /// A loss for a player who has given up.
    pub fn resignation(loser: Side) -> Self {
        Self {
            winner: Some(!loser),
            termination: Termination::Resignation,
        }
    }

    /// A loss for an engine that has failed.
    pub fn forfeit(loser: Side, error: &Error) -> Self {
        Self {
            winner: Some(!loser),
            termination: match error {
                Error::IllegalMove { .. } | Error::OutsideMove(_) => {
                    Termination::IllegalMove(error.to_string())
                }
                _ => Termination::Fault(error.to_string()),
            },
        }
    }

    /// `1-0`, `0-1` or `1/2-1/2`.
    pub fn result(&self) -> &'static str {
        match self.winner {
            Some(Side::White) => "1-0",
            Some(Side::Black) => "0-1",
            None => "1/2-1/2",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.winner {
            Some(side) => write!(formatter, "{side} wins by {}", self.termination),
            None => write!(formatter, "Drawn by {}", self.termination),
        }
    }
}

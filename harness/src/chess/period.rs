//! The built-in tournament games, and the samples of positions that rates are measured on.

use cozy_chess::{Color, Piece};
use serde::Serialize;

use super::{Collection, Position, ReadOptions, Record, Source};

const LAST_MOVE_OF_OPENING: u16 = 12;
/// A queen and a minor piece, or a rook and two.
const MOST_MATERIAL_IN_ENDING: u32 = 13;

/// A stage of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum Phase {
    /// The first twelve moves.
    Opening,
    /// Neither of the others.
    #[strum(to_string = "middle game")]
    MiddleGame,
    /// Neither side has more than 13 points of pieces, pawns aside.
    Ending,
}

impl Phase {
    /// The stages, in the order of a game.
    pub const ALL: [Self; 3] = [Self::Opening, Self::MiddleGame, Self::Ending];

    /// The stage that a position belongs to.
    pub fn of(position: &Position) -> Self {
        let values = [
            (Piece::Knight, 3),
            (Piece::Bishop, 3),
            (Piece::Rook, 5),
            (Piece::Queen, 9),
        ];
        let material = |side| -> u32 {
            let worth = |(piece, value)| value * position.board().colored_pieces(side, piece).len();
            values.into_iter().map(worth).sum()
        };
        if material(Color::White).max(material(Color::Black)) <= MOST_MATERIAL_IN_ENDING {
            Self::Ending
        } else if position.move_number() <= LAST_MOVE_OF_OPENING {
            Self::Opening
        } else {
            Self::MiddleGame
        }
    }
}

/// Five tournament games of Ostrich, Lachex and Spector, from 1974 to 1994, as the Chess
/// Programming Wiki records them.
pub fn period_games() -> Collection {
    let games = period_source().collection(&ReadOptions::default());
    games.expect("the built-in games are legal")
}

/// The PGN of the [`period_games`].
pub fn period_source() -> Source {
    let text = include_bytes!("../data/period-games.pgn");
    Source::from_bytes("period-games.pgn", text).expect("the built-in games are text")
}

/// From each period game, the middle position of each [`Phase`] that it reaches. Positions just
/// after a check or a capture are not counted, as the reply to one is often forced.
pub fn period_sample() -> Collection {
    let games = period_games();
    let pieces = |position: &Position| position.board().occupied().len();
    let mut sample = Vec::new();
    for game in games.games() {
        let quiet: Vec<Position> = (game.positions().zip(game.positions().skip(1)))
            .filter(|(before, after)| !after.in_check() && pieces(before) == pieces(after))
            .map(|(_, after)| after)
            .collect();
        for phase in Phase::ALL {
            let in_phase: Vec<_> = quiet.iter().filter(|at| Phase::of(at) == phase).collect();
            let middle = in_phase.get(in_phase.len() / 2);
            sample.extend(middle.map(|&at| Record::named(game.label(at), at.clone())));
        }
    }
    sample.into_iter().collect()
}

/// Sixty positions of self-play, on which no engine, way to share a search or profile was tuned.
/// Any first few of them are spread over the stages of a game.
pub fn held_out_sample() -> Collection {
    let text = include_bytes!("../data/held-out.epd");
    Collection::from_bytes("held-out.epd", text).expect("the built-in positions are legal")
}

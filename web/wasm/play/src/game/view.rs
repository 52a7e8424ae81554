//! A game, as the page draws it.

use std::time::Duration;

use ironmate_harness::game::{Side, clock_face};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Game, PERSON};
use crate::board::{Colour, Diagram};
use crate::engines::Player;
use crate::seat::{Seat, Sight};

/// All that changes with a move.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GameView {
    diagrams: Vec<Diagram>,
    /// In UCI form, if a person is to move.
    legal_moves: Vec<String>,
    white: Contestant,
    black: Contestant,
    mover: Option<Colour>,
    outcome: Option<String>,
    can_undo: bool,
    pgn: String,
    /// What was repaired or passed over when it was read.
    notes: Vec<String>,
}

#[derive(Serialize, Tsify)]
pub struct Contestant {
    name: String,
    player: Option<Player>,
}

/// All that changes with time.
#[derive(Serialize, Tsify)]
pub struct Glimpse {
    white: SideGlimpse,
    black: SideGlimpse,
}

#[derive(Serialize, Tsify)]
pub struct SideGlimpse {
    clock: Option<String>,
    sight: Option<Sight>,
}

#[wasm_bindgen]
impl Game {
    /// The game as it stands.
    pub fn view(&mut self) -> Result<Ts<GameView>, JsError> {
        let is_person_to_move = self.sheet.mover().is_some() && !self.is_engine_to_move();
        let (sheet, position) = (&self.sheet, self.sheet.position());
        let legal_moves = position
            .legal_moves()
            .into_iter()
            .filter(|_| is_person_to_move);
        let [white, black] = Side::BOTH.map(|side| Contestant {
            name: sheet.tag(&side.to_string()).unwrap_or(PERSON).to_owned(),
            player: (self.seats[side as usize].as_ref()).map(|seat| Player::of(&seat.config)),
        });
        let pgn = match &self.transcript {
            Some(transcript) => transcript.updated(sheet).to_string(),
            None => sheet.to_string(),
        };
        let view = GameView {
            diagrams: Diagram::all(position),
            legal_moves: legal_moves.map(|it| it.to_string()).collect(),
            white,
            black,
            mover: sheet.mover().map(Colour::from),
            outcome: (sheet.outcome()).map(|it| format!("{} {it}.", it.result())),
            can_undo: self.undone().is_some(),
            pgn: format!("{}\n", pgn.trim_end()),
            notes: self.notes.clone(),
        };
        Ok(view.into_ts()?)
    }

    /// The clocks and the machines, when a person who is to move has thought for so many seconds.
    pub fn glimpse(&mut self, seconds: f64) -> Result<Ts<Glimpse>, JsError> {
        let thought = Duration::try_from_secs_f64(seconds)?;
        let [white, black] = Side::BOTH.map(|side| {
            let seat = self.seats[side as usize].as_mut();
            let running = match self.sheet.mover() == Some(side) {
                true => seat.as_deref().map_or(thought, Seat::used),
                false => Duration::ZERO,
            };
            SideGlimpse {
                clock: (self.sheet.clock(side)).map(|it| clock_face(it.saturating_sub(running))),
                sight: seat.map(Seat::look),
            }
        });
        Ok(Glimpse { white, black }.into_ts()?)
    }
}

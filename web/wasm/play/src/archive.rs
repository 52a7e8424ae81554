//! Games and positions to step through, and to put to an engine.

use ironmate_harness::Config;
use ironmate_harness::chess::{Collection, Position, period_games};
use ironmate_harness::game::{Scoresheet, Side, TimeControl};
use ironmate_harness::replay::{Turn, sides_played_by};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::board::{Colour, Diagram};
use crate::engines::Player;
use crate::game::Game;
use crate::seat::Seat;
use ironmate_harness::Engine;

/// The games of a file, or else its positions, each as a game with no moves.
#[wasm_bindgen]
pub struct Archive(Collection);

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    diagrams: Vec<Diagram>,
    result: String,
    /// The reconstruction of a program that played it, and the sides that it had.
    player: Option<Player>,
    sides: Vec<Colour>,
    /// The index of each diagram in which a win is known to have been missed, and that move.
    missed_wins: Vec<(usize, String)>,
}

impl Archive {
    fn last_position(&self, index: usize) -> Result<Position, JsError> {
        let position = match self.0.games() {
            [] => self.0.records().nth(index).map(|record| record.position),
            games => games.get(index).map(|game| game.last_position().clone()),
        };
        position.ok_or_else(|| JsError::new("there is no such game"))
    }

    fn sheet(
        &self,
        index: usize,
        plies: usize,
        control: TimeControl,
    ) -> Result<Scoresheet, JsError> {
        let position = self.last_position(index)?.truncated(plies);
        Ok(Scoresheet::new(&position, [control.clone(), control]))
    }
}

#[wasm_bindgen]
impl Archive {
    /// The period games.
    pub fn period() -> Archive {
        Self(period_games())
    }

    /// Reads a file of PGN, EPD or FEN.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Archive, JsError> {
        Ok(Self(Collection::from_bytes(name, bytes)?))
    }

    /// What each of the first so many entries is called.
    pub fn titles(&self, most: usize) -> Vec<String> {
        match self.0.games() {
            [] => self.0.records().take(most).map(|it| it.label()).collect(),
            games => games.iter().take(most).map(|it| it.title()).collect(),
        }
    }

    /// What was repaired or passed over.
    pub fn warnings(&self) -> Vec<String> {
        self.0.warnings().iter().map(ToString::to_string).collect()
    }

    /// One game.
    pub fn entry(&self, index: usize) -> Result<Ts<Entry>, JsError> {
        let game = self.0.games().get(index);
        let played = Engine::all_prebuilt()
            .iter()
            .filter_map(|it| Some((it, sides_played_by(it, game?))));
        let (engine, sides) = { played }.find(|(_, sides)| !sides.is_empty()).unzip();
        let turns = game.into_iter().flat_map(Turn::all).enumerate();
        let missed_wins = turns.filter_map(|(at, it)| Some((at, it.position.san(it.missed_win?))));
        let entry = Entry {
            diagrams: Diagram::all(&self.last_position(index)?),
            result: game.map_or("", |game| game.result()).to_owned(),
            player: engine.map(|engine| Player::of(&Config::new(engine))),
            sides: sides.into_iter().flatten().map(Colour::from).collect(),
            missed_wins: missed_wins.collect(),
        };
        Ok(entry.into_ts()?)
    }

    /// A game in which a freshly booted engine is to move, after so many plies of one of these.
    pub fn enquire(
        &self,
        index: usize,
        plies: usize,
        player: Ts<Player>,
        control: &str,
    ) -> Result<Game, JsError> {
        let sheet = self.sheet(index, plies, control.parse()?)?;
        let (mut seat, mut seats) = (Seat::new(player.to_rust()?.config()?), [None, None]);
        seat.sets_up = true;
        seats[Side::to_move(sheet.position()) as usize] = Some(seat);
        Ok(Game::with_seats(sheet, seats))
    }

    /// So many plies of one of these as PGN, to be played on.
    pub fn opening(&self, index: usize, plies: usize) -> Result<String, JsError> {
        Ok(self.sheet(index, plies, TimeControl::usual())?.to_string())
    }
}

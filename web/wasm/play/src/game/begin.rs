//! Setting a game up, or taking one up from a file.

use ironmate_harness::chess::{Collection, ReadOptions, Source, Warning};
use ironmate_harness::game::{ID_TAG, SavedGame, Scoresheet, Side};
use ironmate_harness::{Config, Engine, Error};
use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::Game;
use crate::engines::{Player, simulated};
use crate::seat::Seat;

/// What only the page can know of a new game.
#[derive(Deserialize, Tsify)]
pub struct Occasion {
    /// As `1974-08-05`.
    date: String,
    id: String,
    seed: u32,
}

#[derive(Deserialize, Tsify)]
pub struct GameSetup {
    /// A side that has no engine is a person's.
    white: Option<Player>,
    black: Option<Player>,
    control: String,
    /// Blank for the initial position.
    fen: String,
}

#[wasm_bindgen]
impl Game {
    /// Begins a game.
    #[wasm_bindgen(constructor)]
    pub fn new(setup: Ts<GameSetup>, occasion: Ts<Occasion>) -> Result<Game, JsError> {
        let (setup, occasion) = (setup.to_rust()?, occasion.to_rust()?);
        let given = match setup.fen.trim() {
            "" => Collection::default(),
            fen => Collection::from_line("FEN", fen)?,
        };
        let mut sheet = occasion.scoresheet(&given);
        sheet.set_control(setup.control.parse()?);
        let seat = |player: Option<Player>| player.map(|it| occasion.seat(&it)).transpose();
        let seats = [seat(setup.white)?, seat(setup.black)?];
        Ok(Self::with_seats(sheet, seats).noting(given.warnings()))
    }

    /// Takes up the game of a PGN file that `ironmate play --resume` would. If it records no engine,
    /// or is only a position, a person has the move against `opponent`.
    pub fn resume(
        name: &str,
        bytes: &[u8],
        opponent: Ts<Player>,
        occasion: Ts<Occasion>,
    ) -> Result<Game, JsError> {
        let (opponent, occasion) = (opponent.to_rust()?, occasion.to_rust()?);
        let source = Source::from_bytes(name, bytes)?;
        if source.holds_positions() {
            let given = source.collection(&ReadOptions::default())?;
            let sheet = occasion.scoresheet(&given);
            let mut seats = [None, None];
            seats[!Side::to_move(sheet.position()) as usize] = Some(occasion.seat(&opponent)?);
            return Ok(Self::with_seats(sheet, seats).noting(given.warnings()));
        }
        let saved = SavedGame::pick(&source, None, &ReadOptions::default())?;
        let mut notes = Vec::from_iter(saved.title.iter().map(|it| format!("Taken up: {it}")));
        notes.extend(saved.warnings().iter().map(Warning::to_string));

        let mut seats = [None, None];
        for side in Side::BOTH {
            seats[side as usize] = match recorded_engine(&saved, side) {
                Ok(config) => config.map(Seat::new),
                Err(error) => {
                    notes.push(format!("{name}: another engine has {side}, since {error}."));
                    Some(occasion.seat(&opponent)?)
                }
            };
        }
        if seats.iter().all(Option::is_none) && saved.person().is_none() {
            let waiting = !Side::to_move(saved.sheet.position());
            seats[waiting as usize] = Some(occasion.seat(&opponent)?);
        }
        let mut sheet = saved.sheet;
        if saved.transcript.is_none() {
            sheet.set_tag(ID_TAG, &occasion.id);
        }
        Ok(Self {
            transcript: saved.transcript,
            notes,
            ..Self::with_seats(sheet, seats)
        })
    }

    fn noting(mut self, warnings: &[Warning]) -> Self {
        self.notes.extend(warnings.iter().map(Warning::to_string));
        self
    }
}

impl Occasion {
    /// For a game from the first position that is `given`, or else from the initial one.
    fn scoresheet(&self, given: &Collection) -> Scoresheet {
        let start = given.records().next().map(|record| record.position);
        let mut sheet = Scoresheet::casual(&start.unwrap_or_default(), &self.date);
        sheet.set_tag(ID_TAG, &self.id);
        sheet
    }

    fn seat(&self, player: &Player) -> Result<Seat, Error> {
        Ok(Seat::new(player.config()?.with_seed(self.seed.into())))
    }
}

fn recorded_engine(saved: &SavedGame, side: Side) -> Result<Option<Config>, Error> {
    let config = saved.engine_of(side, &|name, _| Engine::among(Engine::all_prebuilt(), name))?;
    let config = config.map(simulated).transpose()?;
    // Only the engine can judge its options.
    (config.iter().filter(|it| it.can_boot())).try_for_each(|it| it.boot().map(drop))?;
    Ok(config)
}

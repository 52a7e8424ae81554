//! A game between any two of a person and the engines.

mod begin;
mod view;

use std::time::Duration;

use ironmate_harness::game::{Outcome, Scoresheet, Side, Transcript, describe, player_name};
use ironmate_harness::rom::Rom;
use wasm_bindgen::prelude::*;

use crate::seat::Seat;

const PERSON: &str = "Player";

/// An engine's clock runs in simulated time, and a person's in the seconds that the page gives.
#[wasm_bindgen]
pub struct Game {
    sheet: Scoresheet,
    /// The text that it was read from, which keeps any annotations.
    transcript: Option<Transcript>,
    seats: [Option<Seat>; 2],
    notes: Vec<String>,
}

impl Game {
    /// Seats the engines, and a person wherever there is none.
    pub fn with_seats(mut sheet: Scoresheet, seats: [Option<Seat>; 2]) -> Self {
        for (side, seat) in Side::BOTH.into_iter().zip(&seats) {
            let config = seat.as_ref().map(|seat| &seat.config);
            let is_seated = sheet.tag(&format!("{side}Type")) == Some("human");
            if config.is_some() || !is_seated {
                sheet.seat(side, &config.map_or(PERSON.into(), player_name), config);
            }
        }
        sheet.set_tag("ClockMode", "simulated");
        Self {
            sheet,
            transcript: None,
            seats,
            notes: Vec::new(),
        }
    }

    fn thinker(&mut self) -> Option<&mut Seat> {
        self.seats[self.sheet.mover()? as usize].as_mut()
    }

    /// The side that `undo` and `resign` are for: a person's, and of two the one `at_turn`.
    fn person(&self, at_turn: Side) -> Option<Side> {
        let mut sides = [at_turn, !at_turn].into_iter();
        sides.find(|&side| self.seats[side as usize].is_none())
    }

    fn undone(&self) -> Option<Scoresheet> {
        let mut sheet = self.sheet.clone();
        let last = !Side::to_move(sheet.position());
        (sheet.take_back_move_of(self.person(last).unwrap_or(last))).then_some(sheet)
    }

    fn abandon_search(&mut self) {
        self.seats.iter_mut().flatten().for_each(Seat::abandon);
    }
}

#[wasm_bindgen]
impl Game {
    /// The settings of the engine that is to move, if it must be [given an image](Self::install).
    pub fn uncompiled(&mut self) -> Option<String> {
        let config = &self.thinker()?.config;
        (!config.can_boot()).then(|| describe(config))
    }

    /// Gives that engine its image, with the text of its map.
    pub fn install(&mut self, image: Vec<u8>, map: &str) -> Result<(), JsError> {
        if let Some(seat) = self.thinker() {
            let rom = Rom::from_files(seat.config.engine().name(), image, map)?;
            seat.config = seat.config.clone().with_rom(rom);
        }
        Ok(())
    }

    /// Whether an engine is to move.
    #[wasm_bindgen(js_name = isEngineToMove)]
    pub fn is_engine_to_move(&mut self) -> bool {
        self.thinker().is_some()
    }

    /// Lets that engine search for a slice. It gives the simulated seconds of the search so far, or
    /// nothing once the engine has moved.
    pub fn think(&mut self) -> Result<Option<f64>, JsError> {
        let (side, limits) = (Side::to_move(self.sheet.position()), self.sheet.limits());
        let (None, Some(seat)) = (self.sheet.outcome(), &mut self.seats[side as usize]) else {
            return Ok(None);
        };
        match seat.think(self.sheet.position(), &limits) {
            Ok(None) => return Ok(Some(seat.used().as_secs_f64())),
            Ok(Some(result)) => self
                .sheet
                .record_search(&result, result.usage.map(|it| it.time)),
            Err(error) if error.is_guest_failure() => {
                seat.abandon();
                self.sheet.end(Outcome::forfeit(side, &error));
            }
            Err(error) => return Err(error.into()),
        }
        Ok(None)
    }

    /// Has that engine move as soon as it can.
    pub fn hurry(&mut self) {
        self.thinker().map(Seat::hurry);
    }

    /// Plays a person's move, in any notation, which took so many seconds.
    pub fn play(&mut self, text: &str, seconds: f64) -> Result<(), JsError> {
        if self.sheet.mover().is_none() {
            return Err(JsError::new("The game is over"));
        }
        if self.is_engine_to_move() {
            return Err(JsError::new("It is the engine's turn"));
        }
        let chosen = self.sheet.position().parse_typed_move(text)?;
        self.sheet
            .record(chosen, Some(Duration::try_from_secs_f64(seconds)?), None);
        Ok(())
    }

    /// Goes back to before a person's last move, or between two engines by one move.
    pub fn undo(&mut self) {
        if let Some(sheet) = self.undone() {
            self.abandon_search();
            self.sheet = sheet;
        }
    }

    /// Gives up for a person.
    pub fn resign(&mut self) {
        if let Some(side) = self.sheet.mover().and_then(|mover| self.person(mover)) {
            self.abandon_search();
            self.sheet.end(Outcome::resignation(side));
        }
    }
}

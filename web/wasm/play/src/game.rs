//! A game between any two of a person and the engines.

use std::time::Duration;

use ironmate_harness::chess::{Collection, ReadOptions, Source, Warning};
use ironmate_harness::game::{
    ID_TAG, Outcome, SavedGame, Scoresheet, Side, Transcript, clock_face, describe, player_name,
};
use ironmate_harness::rom::Rom;
use ironmate_harness::{Config, Engine, Error};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::board::{Colour, Diagram};
use crate::engines::{ENGINES, Player, simulated};
use crate::seat::{Seat, Sight};

const PERSON: &str = "Player";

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

    fn noting(mut self, warnings: &[Warning]) -> Self {
        self.notes.extend(warnings.iter().map(Warning::to_string));
        self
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
    let config = saved.engine_of(side, &|name, _| Engine::among(&*ENGINES, name))?;
    let config = config.map(simulated).transpose()?;
    // Only the engine can judge its options.
    (config.iter().filter(|it| it.can_boot())).try_for_each(|it| it.boot().map(drop))?;
    Ok(config)
}

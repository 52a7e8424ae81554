//! Every contestant against every other.

use std::sync::Mutex;
use std::time::Duration;

use super::adjudication::Adjudicator;
use super::{Contestant, CrossTable, GameLog, MatchError, Openings, PlayedGame, Player};
use crate::chess::{MAX_GAME_PLIES, Position};
use crate::game::{Outcome, Scoresheet, Side, Termination};
use crate::{Error, Executor};

/// Contestants of the same name are told apart by a letter.
const MAX_CONTESTANTS: usize = 26;

/// All that the result of a round robin depends on. Each pair of contestants plays the games of
/// their [`Match`](super::Match), so all have the same openings.
#[derive(Clone, Debug)]
pub struct RoundRobin {
    contestants: Vec<Contestant>,
    games_a_pairing: usize,
    openings: Openings,
    max_plies: usize,
    adjudicates: bool,
}

/// A game that is to be played.
struct Fixture {
    pairing: [usize; 2],
    /// The games that the two have played before it.
    meetings: usize,
    start: Position,
}

impl RoundRobin {
    /// Checks that each contestant boots, and that its time does not depend on the host.
    pub fn new(
        mut contestants: Vec<Contestant>,
        games_a_pairing: usize,
        openings: Openings,
    ) -> Result<Self, Error> {
        if !(2..=MAX_CONTESTANTS).contains(&contestants.len()) {
            let cause = format!("a round robin takes 2 to {MAX_CONTESTANTS} sides");
            return Err(Error::Config(cause));
        }
        contestants.iter().try_for_each(Contestant::check)?;
        let names: Vec<String> = contestants.iter().map(|c| c.name.clone()).collect();
        for (contestant, letter) in contestants.iter_mut().zip('A'..) {
            if names.iter().filter(|&n| *n == contestant.name).count() > 1 {
                contestant.name += &format!(" {letter}");
            }
        }
        Ok(Self {
            contestants,
            games_a_pairing,
            openings,
            max_plies: MAX_GAME_PLIES,
            adjudicates: false,
        })
    }

    /// Draws a game in which each side has made so many moves.
    pub fn with_max_moves(mut self, moves: usize) -> Self {
        self.max_plies = moves.saturating_mul(2).min(MAX_GAME_PLIES);
        self
    }

    /// Ends a game once the scores of both sides say that it is won or drawn, or plays it out.
    pub fn with_adjudication(mut self, adjudicates: bool) -> Self {
        self.adjudicates = adjudicates;
        self
    }

    /// Whether games are adjudicated.
    pub fn adjudicates(&self) -> bool {
        self.adjudicates
    }

    /// The sides, with names that differ.
    pub fn contestants(&self) -> &[Contestant] {
        &self.contestants
    }

    /// Every pair of contestants, by their places among [`contestants`](Self::contestants).
    pub fn pairings(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let count = self.contestants.len();
        (0..count).flat_map(move |first| (first + 1..count).map(move |second| [first, second]))
    }

    /// The number of games in all.
    pub fn games(&self) -> usize {
        self.pairings().count() * self.games_a_pairing
    }

    /// Plays every game. As each ends it is written to `log` and shown to `on_game`; when all have
    /// ended, they are put in the order of their rounds there.
    pub fn play(
        &self,
        executor: impl Executor,
        log: Option<Box<dyn GameLog>>,
        on_game: impl Fn(&PlayedGame) + Sync,
    ) -> Result<CrossTable, MatchError> {
        let desk = Mutex::new((log, Vec::new(), CrossTable::new(self.contestants.len())));
        executor.map((1..).zip(self.fixtures()), |(round, fixture)| {
            let game = self.play_game(round, &fixture)?;
            let text = game.sheet.to_string();
            let (log, rounds, table) = &mut *desk.lock().expect("no game has panicked");
            log.as_mut().map(|log| log.append(&text)).transpose()?;
            rounds.push(round);
            table.add(&game);
            on_game(&game);
            Ok::<_, MatchError>(())
        })?;
        let (log, rounds, table) = desk.into_inner().expect("no game has panicked");
        log.map(|mut log| log.sort(&rounds)).transpose()?;
        Ok(table)
    }

    /// All pairs meet once before any meets again, so that an event cut short is still even.
    fn fixtures(&self) -> impl Iterator<Item = Fixture> + Send {
        let twice = |start: Position| [start.clone(), start];
        let starts = self.openings.positions().flat_map(twice);
        (starts.take(self.games_a_pairing).enumerate()).flat_map(|(meetings, start)| {
            self.pairings().map(move |pairing| Fixture {
                pairing,
                meetings,
                start: start.clone(),
            })
        })
    }

    fn play_game(&self, round: usize, fixture: &Fixture) -> Result<PlayedGame, Error> {
        let first_plays = Side::BOTH[fixture.meetings % 2];
        let pair = fixture.pairing.map(|place| &self.contestants[place]);
        let players = Side::BOTH.map(|side| pair[usize::from(side != first_plays)]);
        let controls = players.map(|player| player.control.clone());
        let mut sheet = Scoresheet::new(&fixture.start.origin(), controls);
        let event = match self.contestants.len() {
            2 => "Ironmate match",
            _ => "Ironmate round robin",
        };
        sheet.set_tag("Event", event);
        sheet.set_tag("Round", round);
        let is_engine = players.map(|player| player.entrant.config().is_some());
        let mode = match is_engine {
            [true, true] => "simulated",
            [false, false] => "host",
            _ => "mixed",
        };
        sheet.set_tag("ClockMode", mode);
        let seed = pair.iter().find_map(|player| player.entrant.first_seed());
        sheet.set_tag("Seed", seed.unwrap_or(0));
        for &given in fixture.start.history() {
            sheet.record(given, None, Some("book".into()));
        }
        let mut seated = Vec::new();
        for (side, player) in Side::BOTH.into_iter().zip(players) {
            let entrant = player.entrant.after(fixture.meetings);
            sheet.seat_as(side, &player.name, Some(entrant.describe()));
            if let Some(stands_for) = &player.stands_for {
                sheet.set_tag(&format!("{side}StandsFor"), stands_for);
            }
            match entrant.start() {
                Ok(started) => seated.push(started),
                Err(error) if !error.is_guest_failure() => return Err(error),
                Err(_) if sheet.outcome().is_some() => {}
                Err(error) => sheet.end(Outcome::forfeit(side, &error)),
            }
        }
        let (outcome, used) = self.play_out(&mut seated, &mut sheet);
        let simulated = used.iter().zip(is_engine).filter(|(_, counts)| *counts);
        Ok(PlayedGame {
            round,
            pairing: fixture.pairing,
            first_plays,
            sheet,
            outcome,
            simulated: simulated.map(|(time, _)| time).sum(),
        })
    }

    /// How the game ends, and the time that each side uses.
    fn play_out(
        &self,
        players: &mut [Box<dyn Player>],
        sheet: &mut Scoresheet,
    ) -> (Outcome, [Duration; 2]) {
        let mut used = [Duration::ZERO; 2];
        let mut adjudicator = self.adjudicates.then(Adjudicator::default);
        loop {
            let side = Side::to_move(sheet.position());
            let ruling = (adjudicator.as_ref()).and_then(|it| it.ruling(sheet.position()));
            if let Some(outcome) = sheet.outcome() {
                return (outcome.clone(), used);
            } else if let Some(ruling) = ruling {
                sheet.end(ruling);
            } else if sheet.position().history().len() >= self.max_plies {
                sheet.end(Outcome {
                    winner: None,
                    termination: Termination::MoveLimit,
                });
            } else {
                match players[side as usize].choose(sheet.position(), &sheet.limits()) {
                    Ok(answer) => {
                        used[side as usize] += answer.used.unwrap_or_default();
                        sheet.record_answer(&answer);
                        if let Some(adjudicator) = &mut adjudicator {
                            adjudicator.hear(side, &answer);
                        }
                    }
                    Err(error) => sheet.end(Outcome::forfeit(side, &error)),
                }
            }
        }
    }
}

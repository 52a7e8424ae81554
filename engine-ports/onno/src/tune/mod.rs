//! The genetic tuner of the evaluation's weights. It runs natively, and never on the guest.
//!
//! Our guess at the weights plays itself. Quiet positions of those games are labelled with how the
//! game went on, and a population of weights is bred to predict the labels. Every fifth game is
//! held out, to show whether the winner has learnt chess or only those games.
//!
//! ```
//! use ironmate_onno::tune::{Settings, Weights, tune};
//!
//! let settings = Settings { games: 5, generations: 20, match_games: 0, ..Settings::default() };
//! let outcome = tune(&Weights::guess(), &settings, |_| ());
//! assert!(outcome.training.after < outcome.training.before);
//! ```

mod games;
mod genetic;
mod player;
mod sample;
#[cfg(test)]
#[path = "../../unit-tests/tune.rs"]
mod tests;

use oorandom::Rand64;

pub use crate::host::weights::{Weights, WeightsError};
use games::Game;
use genetic::Population;
use player::Player;
use sample::Sample;

/// One game in so many is held out.
const HELD_OUT_EVERY: u32 = 5;

/// How to tune. The defaults give the weights that Onno plays by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    /// Decides the openings and the breeding. Nothing else is left to chance.
    pub seed: u64,
    /// Games of self-play, of which every fifth is held out.
    pub games: u32,
    /// Generations to breed.
    pub generations: u32,
    /// How far out a starting weight is thought to be, in centipawns. It takes much evidence to
    /// move one further.
    pub spread: u32,
    /// Games between the result and the starting weights, in pairs from the same opening.
    pub match_games: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 2009,
            games: 3000,
            generations: 3000,
            spread: 12,
            match_games: 600,
        }
    }
}

/// The stages of the work, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Playing the games that give the positions.
    SelfPlay,
    /// Breeding the weights.
    Breeding,
    /// Playing the result against the start.
    Match,
}

/// How well the weights predict the labels of some positions.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fit {
    /// The number of positions.
    pub positions: usize,
    /// The mean squared error of the starting weights, in points of a game.
    pub before: f64,
    /// The error of the tuned weights.
    pub after: f64,
}

/// What came of tuning.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// The fittest of the last generation.
    pub weights: Weights,
    /// On the positions that they were bred for.
    pub training: Fit,
    /// On those of the other games.
    pub held_out: Fit,
    /// Their wins against the starting weights.
    pub wins: u32,
    /// Their draws.
    pub draws: u32,
    /// Their losses.
    pub losses: u32,
}

/// Tunes from `start`, calling `progress` after each game and each generation.
pub fn tune(start: &Weights, settings: &Settings, mut progress: impl FnMut(Stage)) -> Outcome {
    let random = |stage: Stage| Rand64::new(u128::from(settings.seed) << 64 | stage as u128);

    let mut chance = random(Stage::SelfPlay);
    // The games do not depend on the start, so the errors of different starts can be compared.
    let mut players = [&Weights::guess(); 2].map(Player::new);
    let (mut training, mut held_out) = (Sample::new(), Sample::new());
    for number in 1..=settings.games {
        let game = Game::play(games::opening(&mut chance), players.each_mut());
        match number % HELD_OUT_EVERY {
            0 => held_out.add(&game),
            _ => training.add(&game),
        }
        progress(Stage::SelfPlay);
    }

    let mut population =
        Population::new(start, &training, settings.spread, random(Stage::Breeding));
    for _ in 0..settings.generations {
        population.breed();
        progress(Stage::Breeding);
    }
    let weights = population.fittest();

    let played = || progress(Stage::Match);
    let sides = [&weights, start];
    let [losses, draws, wins] =
        games::contest(sides, settings.match_games, random(Stage::Match), played);
    let fit = |sample: &Sample| Fit {
        positions: sample.len(),
        before: sample.error(&sample.evaluations(start)),
        after: sample.error(&sample.evaluations(&weights)),
    };
    Outcome {
        training: fit(&training),
        held_out: fit(&held_out),
        weights,
        wins,
        draws,
        losses,
    }
}

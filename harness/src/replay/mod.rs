//! The moves of a game, beside those that a reconstruction would choose.

mod likeness;
mod report;

use std::sync::LazyLock;
use std::time::Duration;

use crate::chess::{Collection, Game, Move, Position, is_same_position};
use crate::game::Side;
use crate::{Config, Engine, Error, Limits, Machine, SearchResult};
pub use likeness::{Baseline, Estimate, Likeness, Verdict};
pub use report::report;

/// The time for a move at forty in two hours.
pub const TOURNAMENT_TIME: Duration = Duration::from_mins(3);

/// The wins that commentators found in the period games, as the Chess Programming Wiki gives them.
static MISSED_WINS: LazyLock<Collection> = LazyLock::new(|| {
    let text = include_bytes!("../data/missed-wins.epd");
    Collection::from_bytes("missed-wins.epd", text).expect("the built-in positions are legal")
});

/// One move of a game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Turn {
    /// The position before it, with the game so far.
    pub position: Position,
    /// The move played.
    pub played: Move,
    /// The win that is known to have been missed here, in one of the period games.
    pub missed_win: Option<Move>,
}

impl Turn {
    /// Every move of a game.
    pub fn all(game: &Game) -> impl Iterator<Item = Self> + Send {
        game.positions()
            .zip(game.moves())
            .map(|(position, &played)| Self {
                missed_win: (MISSED_WINS.records())
                    .find(|record| is_same_position(record.position.board(), position.board()))
                    .and_then(|record| record.best_moves.first().copied()),
                position,
                played,
            })
    }

    /// Asks a freshly booted engine what it would have played.
    pub fn compare(self, config: &Config, limits: &Limits) -> Result<Comparison, Error> {
        let search = config.boot_at(&self.position)?.search(limits)?;
        Ok(Comparison {
            turn: self,
            search,
            baselines: Vec::new(),
        })
    }
}

/// A move of a game, and an engine's search of the same position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// What happened.
    pub turn: Turn,
    /// What the engine would have done.
    pub search: SearchResult,
    /// What each baseline would have done, if they were asked and the move was a choice.
    pub baselines: Vec<SearchResult>,
}

impl Comparison {
    /// Puts a choice to the native builds of other engines too, without their books. They get the
    /// engine's `limits` if those are in nodes alone, and otherwise the nodes that it searched.
    pub fn with_baselines(mut self, baselines: &[Engine], limits: &Limits) -> Result<Self, Error> {
        let allowed = limits.nodes.filter(|&it| *limits == Limits::nodes(it));
        let effort = Limits::nodes(allowed.unwrap_or(self.search.nodes).max(1));
        let search = |engine: &Engine| {
            let config = Config::new(engine).with_machine(Machine::Native)?;
            (config.without_book().boot_at(&self.turn.position)?).search(&effort)
        };
        if self.was_a_choice() {
            self.baselines = baselines.iter().map(search).collect::<Result<_, _>>()?;
        }
        Ok(self)
    }

    /// Whether the baseline at this place chose the move played, if it was asked.
    pub fn baseline_agrees(&self, place: usize) -> Option<bool> {
        Some(self.baselines.get(place)?.best == Some(self.turn.played))
    }

    /// Whether the engine chose the move played.
    pub fn agrees(&self) -> bool {
        self.search.best == Some(self.turn.played)
    }

    /// Whether the choice took a search: it was not from the book, and not the only legal move.
    pub fn was_a_choice(&self) -> bool {
        !self.search.from_book && self.turn.position.legal_moves().len() > 1
    }

    /// Whether the engine chose the winning move, if one was missed here. It need not see the win.
    pub fn chooses_missed_win(&self) -> Option<bool> {
        (self.turn.missed_win).map(|win| self.search.best == Some(win))
    }
}

/// The sides of a game whose players bear the name of the program that `engine` reconstructs.
pub fn sides_played_by(engine: &Engine, game: &Game) -> Vec<Side> {
    let program = program_of(engine);
    let is_named = |side: &Side| {
        (game.tag(&side.to_string())).is_some_and(|name| name.to_lowercase().contains(program))
    };
    let sides = Side::BOTH.into_iter().filter(|_| engine.is_built_in());
    sides.filter(is_named).collect()
}

/// The built-in engines that reconstruct other programs than `engine` does.
pub fn usual_baselines(engine: &Engine) -> Vec<Engine> {
    let is_other = |it: &&Engine| !engine.is_built_in() || program_of(it) != program_of(engine);
    Engine::all().iter().filter(is_other).cloned().collect()
}

/// The name of a built-in engine, without the year of its version.
fn program_of(engine: &Engine) -> &str {
    engine.name().trim_end_matches(char::is_numeric)
}

//! The protocol client: one conversation with one engine, on any machine.

mod backend;
mod complaint;
mod counting;
mod exchange;
mod foreign;
mod inspection;
mod native;
mod panel;
mod search;
mod searching;
mod snapshot;
mod stepping;
mod wire;

use std::time::Duration;

use ironmate_protocol::cray::MAX_PERFT_DEPTH;
use sim_core::{Inspect, Usage};

use crate::chess::{Move, Position};
use crate::engine::Values;
use crate::{Config, Error, Family};
use backend::Backend;
pub use complaint::excerpt;
pub(crate) use complaint::legal_moves;
use counting::Counts;
pub use search::{
    Basis, Clock, Evaluation, Iteration, Limits, Progress, Score, SearchOptions, SearchResult,
    Status, Term,
};
use searching::Search;
pub use snapshot::Snapshot;
pub(crate) use stepping::Step;

/// Each ply of a user's perft beyond the first few may take so many times as long as the last.
const PATIENCE_PER_PLY: u32 = 30;
const PLIES_WITHIN_PATIENCE: u8 = 3;

/// A running engine. Every request is bounded in time, and simulated time passes only within one.
///
/// [`search`](Self::search) waits for the answer. To pace or interrupt a search, call
/// [`start_search`](Self::start_search), and then [`advance`](Self::advance) until it has finished.
pub struct Session {
    backend: Backend,
    config: Config,
    position: Position,
    /// The last request, and the last whole line of its answer.
    request: String,
    last_line: String,
    /// The line that is being printed.
    line: String,
    usage_at_line: Option<Usage>,
    search: Option<Search>,
    /// Whether the last search was on a guess at the opponent's move.
    has_pondered: bool,
    counts: Option<Counts>,
    /// The steps for the next [`Self::panel`], once one has been asked for.
    exposure: Option<Vec<sim_core::Step>>,
    /// For a program with a dialogue of its own, what is on its board, if that is known.
    held: Option<Position>,
}

impl Config {
    /// Switches a machine on, loads the engine and sets its options.
    pub fn boot(&self) -> Result<Session, Error> {
        self.boot_with(None)
    }

    fn boot_with(&self, counts: Option<Counts>) -> Result<Session, Error> {
        let mut session = Session {
            backend: Backend::boot(self)?,
            config: self.clone(),
            position: Position::initial(),
            request: String::new(),
            last_line: String::new(),
            line: String::new(),
            usage_at_line: None,
            search: None,
            has_pondered: false,
            counts,
            exposure: None,
            held: None,
        };
        if let Some(dialogue) = self.engine().dialogue() {
            session.say(&dialogue.start, &Values::NONE)?;
        }
        if self.cpus() > 1 {
            session.set_option("CPUS", self.cpus() as u16)?;
        }
        for (name, value) in self.options() {
            session.set_option(name, *value)?;
        }
        Ok(session)
    }

    /// Boots, and sets up a position. Nothing done before can then affect the result.
    pub fn boot_at(&self, position: &Position) -> Result<Session, Error> {
        let mut session = self.boot()?;
        session.set_position(position)?;
        Ok(session)
    }
}

impl Session {
    /// Sets one of the engine's options, between searches.
    pub fn set_option(&mut self, name: &str, value: u16) -> Result<(), Error> {
        let (engine, request) = (self.config.engine().clone(), format!("SET {name} {value}"));
        let reply = match engine.dialogue().map(|dialogue| dialogue.set.get(name)) {
            None => self.request(&request).map(drop),
            Some(Some(lines)) => self.say(lines, &Values::number("value", value)),
            Some(None) => Err(Error::Refused {
                request,
                reason: "UNKNOWN OPTION".into(),
            }),
        };
        let engine = engine.name();
        match reply {
            // An engine with no book has no use for these, which are sent unasked.
            Err(Error::Refused { reason, .. })
                if reason == "UNKNOWN OPTION" && matches!(name, "BOOK" | "SEED") =>
            {
                Ok(())
            }
            Err(Error::Refused { reason, .. }) => Err(Error::Config(match reason.as_str() {
                "UNKNOWN OPTION" => format!("{engine} has no option `{name}`"),
                _ => format!("option {name} of {engine} cannot be {value}"),
            })),
            other => other,
        }
    }

    /// The position that the engine holds.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Time since power-on: simulated, unless the engine runs natively.
    pub fn elapsed(&self) -> Duration {
        self.backend.elapsed()
    }

    /// Starts a new game, and plays through the position's history.
    pub fn set_position(&mut self, position: &Position) -> Result<(), Error> {
        self.replay(position, false)
    }

    fn replay(&mut self, position: &Position, keeps_tables: bool) -> Result<(), Error> {
        if self.is_foreign() {
            (self.position, self.held) = (position.clone(), None);
            return self.require_no_search();
        }
        let origin = position.origin();
        let keep = if keeps_tables { " KEEP" } else { "" };
        self.request(&(wire::set_up(&origin) + keep))?;
        self.position = origin;
        position.history().iter().try_for_each(|&m| self.play(m))
    }

    /// Goes to a position. The engine keeps what it has learnt if that comes later in the same
    /// game, or if it has only pondered on the wrong move.
    pub fn follow(&mut self, position: &Position) -> Result<(), Error> {
        let is_same_game = position.origin() == self.position.origin();
        match position.history().strip_prefix(self.position.history()) {
            Some(since) if is_same_game => since.iter().try_for_each(|&next| self.play(next)),
            _ => self.replay(position, is_same_game && self.has_pondered),
        }
    }

    /// Plays a move, keeping all that the engine has learnt. The engine judges its legality.
    pub fn play(&mut self, chosen: Move) -> Result<(), Error> {
        if self.is_foreign() {
            let played = self.position.play(chosen);
            return played.map_err(|error| Error::Config(error.to_string()));
        }
        self.request(&format!("MOVE {chosen}").to_ascii_uppercase())?;
        let played = self.position.play(chosen);
        played.map_err(|_| Error::Fault(format!("the engine accepted the illegal move {chosen}")))
    }

    /// The legal moves, by the engine's own generator.
    pub fn legal_moves(&mut self) -> Result<Vec<Move>, Error> {
        let reply = self.request("MOVES")?.concat();
        wire::moves(&reply).ok_or_else(|| self.garbled(&reply))
    }

    /// Counts the legal move paths of `depth` plies, up to ten.
    pub fn perft(&mut self, depth: u8) -> Result<u64, Error> {
        if depth == 0 {
            return Ok(1);
        }
        if i32::from(depth) > MAX_PERFT_DEPTH {
            let cause = format!("perft goes to depth {MAX_PERFT_DEPTH}, not {depth}");
            return Err(Error::Config(cause));
        }
        let limit = self.config.limit().unwrap_or(self.config.default_limit());
        let plies = depth.saturating_sub(PLIES_WITHIN_PATIENCE).into();
        let growth = PATIENCE_PER_PLY.saturating_pow(plies);
        let limit = (self.config.patience()).map_or(limit, |least| limit.min(least * growth));
        let reply = self.exchange(&format!("PERFT {depth}"), limit)?.concat();
        wire::paths(&reply).ok_or_else(|| self.garbled(&reply))
    }

    /// The static score, term by term.
    pub fn evaluate(&mut self) -> Result<Evaluation, Error> {
        let reply = self.request("EVAL")?;
        wire::evaluation(&reply).ok_or_else(|| self.garbled(&reply.join(" / ")))
    }

    /// What has been simulated since power-on.
    fn usage(&self) -> Option<Usage> {
        self.backend.simulator().map(Inspect::usage)
    }

    /// Ample time for a request that involves no search.
    fn timeout(&self) -> Duration {
        Duration::from_secs(match self.config.machine().family() {
            Some(Family::Nova) => 600,
            Some(Family::Cray) => 10,
            None => 60,
        })
    }

    /// Whether the engine has a dialogue of its own, in place of the protocol.
    fn is_foreign(&self) -> bool {
        self.config.engine().dialogue().is_some()
    }

    fn require_protocol(&self) -> Result<(), Error> {
        let name = self.config.engine().name();
        match self.is_foreign() {
            true => Err(Error::Config(format!(
                "{name} has a dialogue of its own, and can be asked only for a move"
            ))),
            false => Ok(()),
        }
    }

    fn require_no_search(&self) -> Result<(), Error> {
        match self.search {
            Some(_) => Err(Error::Config("a search is still in progress".into())),
            None => Ok(()),
        }
    }
}

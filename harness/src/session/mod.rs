//! The protocol client: one conversation with one engine, on any machine.

mod backend;
mod inspection;
mod native;
mod search;
mod snapshot;
mod stepping;
mod wire;

use std::time::Duration;

use ironmate_protocol::cray::MAX_PERFT_DEPTH;
use sim_core::{Inspect, Observer, Stop, Unobserved, Usage};

use crate::chess::{Move, Position};
use crate::{Config, Error, Family};
use backend::Backend;
pub use search::{
    Basis, Clock, Evaluation, Iteration, Limits, Progress, Score, SearchOptions, SearchResult,
    Status, Term,
};
pub use snapshot::Snapshot;
pub(crate) use stepping::Step;

/// No reply comes near these, so a guest that passes one has run wild.
const MAX_LINE_BYTES: usize = 4096;
const MAX_REPLY_LINES: usize = 10_000;

/// A running engine. Every request is bounded in time, and simulated time passes only within one.
///
/// [`search`](Self::search) waits for the answer. To pace or interrupt a search, call
/// [`start_search`](Self::start_search), and then [`advance`](Self::advance) until it has finished.
pub struct Session {
    backend: Backend,
    config: Config,
    position: Position,
    line: String,
    usage_at_line: Option<Usage>,
    search: Option<Search>,
    /// Whether the last search was on a guess at the opponent's move.
    has_pondered: bool,
}

/// A search in progress.
struct Search {
    usage_at_start: Option<Usage>,
    is_pondering: bool,
    iterations: Vec<Iteration>,
}

impl Config {
    /// Switches a machine on, loads the engine and sets its options.
    pub fn boot(&self) -> Result<Session, Error> {
        let mut session = Session {
            backend: Backend::boot(self)?,
            config: self.clone(),
            position: Position::initial(),
            line: String::new(),
            usage_at_line: None,
            search: None,
            has_pondered: false,
        };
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
        let reply = self.request(&format!("SET {name} {value}"));
        let engine = self.config.engine().name();
        match reply {
            Err(Error::Refused { reason, .. }) => Err(Error::Config(match reason.as_str() {
                "UNKNOWN OPTION" => format!("{engine} has no option `{name}`"),
                _ => format!("option {name} of {engine} cannot be {value}"),
            })),
            other => other.map(drop),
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
        self.request(&format!("MOVE {chosen}").to_ascii_uppercase())?;
        let played = self.position.play(chosen);
        played.map_err(|_| Error::Fault(format!("the engine accepted the illegal move {chosen}")))
    }

    /// The legal moves, by the engine's own generator.
    pub fn legal_moves(&mut self) -> Result<Vec<Move>, Error> {
        let reply = self.request("MOVES")?.concat();
        wire::moves(&reply).ok_or_else(|| garbled(&reply))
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
        let reply = self.exchange(&format!("PERFT {depth}"), limit)?.concat();
        wire::paths(&reply).ok_or_else(|| garbled(&reply))
    }

    /// The static score, term by term.
    pub fn evaluate(&mut self) -> Result<Evaluation, Error> {
        let reply = self.request("EVAL")?;
        wire::evaluation(&reply).ok_or_else(|| garbled(&reply.join(" / ")))
    }

    /// Searches the position, without playing the move found.
    pub fn search(&mut self, limits: &Limits) -> Result<SearchResult, Error> {
        self.search_with(limits, &SearchOptions::default())
    }

    /// As [`search`](Self::search), with options.
    pub fn search_with(
        &mut self,
        limits: &Limits,
        options: &SearchOptions,
    ) -> Result<SearchResult, Error> {
        self.search_observed(limits, options, &mut Unobserved)
    }

    /// As [`search_with`](Self::search_with), telling `observer` of each simulated instruction
    /// from the end of the order to the end of the line that gives the move.
    pub fn search_observed(
        &mut self,
        limits: &Limits,
        options: &SearchOptions,
        observer: &mut dyn Observer,
    ) -> Result<SearchResult, Error> {
        let own_time = limits.time.or(limits.clock.map(|clock| clock.remaining));
        let limit = self.config.limit().unwrap_or(match own_time {
            Some(time) => time.saturating_add(self.timeout()),
            None => self.config.default_limit(),
        });
        self.start_search_with(limits, options)?;
        let deadline = self.elapsed().saturating_add(limit);
        loop {
            match self.advance_to(deadline, observer)? {
                Progress::Iteration(_) | Progress::Status(_) => {}
                Progress::Thinking => return Err(Error::Limit(limit)),
                Progress::Finished(result) => return Ok(result),
            }
        }
    }

    /// Orders a search, which is timed from the key that ends the order.
    pub fn start_search(&mut self, limits: &Limits) -> Result<(), Error> {
        self.start_search_with(limits, &SearchOptions::default())
    }

    /// As [`start_search`](Self::start_search), with options.
    pub fn start_search_with(
        &mut self,
        limits: &Limits,
        options: &SearchOptions,
    ) -> Result<(), Error> {
        self.require_no_search()?;
        let mut only = options.root_moves.iter();
        if let Some(illegal) = only.find(|&&only| !self.position.is_legal(only)) {
            return Err(Error::Config(format!(
                "{illegal} cannot be searched: it is not legal"
            )));
        }
        let tick_picos = self.backend.tick_picos(self.config.engine().family());
        let order = wire::go(limits, options, tick_picos);
        self.backend.type_bytes(order.as_bytes());
        self.run_until_idle()?;
        self.has_pondered = options.ponders;
        self.search = Some(Search {
            usage_at_start: self.usage(),
            is_pondering: options.ponders,
            iterations: Vec::new(),
        });
        self.backend.type_bytes(b"\r");
        Ok(())
    }

    /// Lets the search run for `slice`, or until it has something to report.
    pub fn advance(&mut self, slice: Duration) -> Result<Progress, Error> {
        self.advance_to(self.elapsed().saturating_add(slice), &mut Unobserved)
    }

    fn advance_to(
        &mut self,
        deadline: Duration,
        observer: &mut dyn Observer,
    ) -> Result<Progress, Error> {
        let Some(usage_at_start) = self.search.as_ref().map(|search| search.usage_at_start) else {
            return Err(Error::Config("no search is in progress".into()));
        };
        let Some(line) = self.read_line(deadline, observer)? else {
            return Ok(Progress::Thinking);
        };
        let usage = (self.usage_at_line.zip(usage_at_start)).map(|(now, start)| now - start);
        if let Some(status) = wire::status(&line) {
            return Ok(Progress::Status(Status { usage, ..status }));
        }
        if let Some(search) = &mut self.search
            && let Some(iteration) = wire::iteration(&line)
            && search.iterations.len() < MAX_REPLY_LINES
        {
            let iteration = Iteration { usage, ..iteration };
            search.iterations.push(iteration.clone());
            return Ok(Progress::Iteration(iteration));
        }
        let iterations = self.search.take().map(|search| search.iterations);
        let result = SearchResult {
            usage,
            iterations: iterations.unwrap_or_default(),
            ..wire::best(&line).ok_or_else(|| garbled(&line))?
        };
        self.read_reply("GO", self.timeout())?;
        let is_legal = match result.best {
            Some(best) => self.position.is_legal(best),
            None => self.position.legal_moves().is_empty(),
        };
        if !is_legal {
            let fen = self.position.fen();
            return Err(Error::IllegalMove { answer: line, fen });
        }
        Ok(Progress::Finished(result))
    }

    /// Presses a key, so that the search ends soon with the engine's own choice. If it has ended
    /// already, the key does no harm.
    pub fn stop_search(&mut self) {
        self.backend.type_bytes(b"\r");
    }

    /// Tells a search that ponders that its time limits hold. The time that it has had counts.
    pub fn ponder_hit(&mut self) {
        if let Some(search) = &mut self.search
            && std::mem::take(&mut search.is_pondering)
        {
            self.backend.type_bytes(b" ");
        }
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

    fn require_no_search(&self) -> Result<(), Error> {
        match self.search {
            Some(_) => Err(Error::Config("a search is still in progress".into())),
            None => Ok(()),
        }
    }

    fn request(&mut self, request: &str) -> Result<Vec<String>, Error> {
        self.exchange(request, self.timeout())
    }

    fn exchange(&mut self, request: &str, limit: Duration) -> Result<Vec<String>, Error> {
        self.require_no_search()?;
        self.backend.type_bytes(format!("{request}\r").as_bytes());
        self.read_reply(request, limit)
    }

    /// The lines before `OK`.
    fn read_reply(&mut self, request: &str, limit: Duration) -> Result<Vec<String>, Error> {
        let deadline = self.elapsed().saturating_add(limit);
        let mut lines = Vec::new();
        loop {
            let line = self.read_line(deadline, &mut Unobserved)?;
            let line = line.ok_or(Error::Limit(limit))?;
            if line == "OK" {
                return Ok(lines);
            }
            if let Some(reason) = line.strip_prefix("ERR ") {
                let (request, reason) = (request.to_owned(), reason.to_owned());
                return Err(Error::Refused { request, reason });
            }
            if lines.len() == MAX_REPLY_LINES {
                return Err(garbled(&line));
            }
            lines.push(line);
        }
    }

    /// The next line printed, unless the deadline comes first.
    fn read_line(
        &mut self,
        deadline: Duration,
        observer: &mut dyn Observer,
    ) -> Result<Option<String>, Error> {
        while !self.line.ends_with('\n') {
            let printed = match self.backend.resume(deadline, observer)? {
                Stop::Output => self.backend.take_output(),
                Stop::Limit => return Ok(None),
                _ => return Err(Error::Fault("the engine left its answer unfinished".into())),
            };
            if self.line.is_empty() {
                self.usage_at_line = self.usage();
            }
            self.line.extend(printed.into_iter().map(char::from));
            if self.line.len() > MAX_LINE_BYTES {
                return Err(garbled(&self.line));
            }
        }
        Ok(Some(std::mem::take(&mut self.line).trim().to_owned()))
    }

    /// Runs until the engine waits for a key, which only a simulator can tell.
    fn run_until_idle(&mut self) -> Result<(), Error> {
        if self.backend.simulator().is_none() {
            return Ok(());
        }
        let deadline = self.elapsed() + self.timeout();
        match self.backend.resume(deadline, &mut Unobserved)? {
            Stop::AwaitingInput => Ok(()),
            Stop::Limit => Err(Error::Limit(self.timeout())),
            _ => Err(garbled(&String::from_utf8_lossy(
                &self.backend.take_output(),
            ))),
        }
    }
}

fn garbled(reply: &str) -> Error {
    let start: String = reply.chars().take(100).collect();
    Error::Fault(format!(
        "the engine printed {start:?}, which breaks the protocol"
    ))
}

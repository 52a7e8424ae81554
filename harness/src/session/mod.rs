//! The protocol client: one conversation with one engine, on any machine.

mod backend;
mod complaint;
mod counting;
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
pub use complaint::excerpt;
pub(crate) use complaint::legal_moves;
use counting::Counts;
pub use search::{
    Basis, Clock, Evaluation, Iteration, Limits, Progress, Score, SearchOptions, SearchResult,
    Status, Term,
};
pub use snapshot::Snapshot;
pub(crate) use stepping::Step;

/// No reply comes near these, so a guest that passes one has run wild.
const MAX_LINE_BYTES: usize = 4096;
const MAX_REPLY_LINES: usize = 10_000;

/// After a report, a user's engine may be silent for so many times as long as it has searched.
const PATIENCE_PER_REPORT: u32 = 100;
/// Each ply of its perft beyond the first few may take so many times as long as the last.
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
}

/// A search in progress.
struct Search {
    usage_at_start: Option<Usage>,
    is_pondering: bool,
    iterations: Vec<Iteration>,
    began: Duration,
    /// How long a user's engine may go on before it is taken to hang.
    allowance: Option<Allowance>,
}

#[derive(Clone, Copy)]
enum Allowance {
    /// Its own time, and a margin.
    Fixed(Duration),
    /// For a depth or a count of nodes, which each report extends.
    Growing(Duration),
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
        let limit = self.config.limit().unwrap_or(match limits.longest_time() {
            Some(time) => time.saturating_add(self.timeout()),
            None => self.config.default_limit(),
        });
        self.start_search_with(limits, options)?;
        let deadline = self.elapsed().saturating_add(limit);
        loop {
            match self.advance_to(deadline, observer)? {
                Progress::Iteration(_) | Progress::Status(_) => {}
                Progress::Thinking => return Err(self.overdue(limit)),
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
        self.begin_request(&order);
        self.run_until_idle()?;
        self.has_pondered = options.ponders;
        self.search = Some(Search {
            usage_at_start: self.usage(),
            is_pondering: options.ponders,
            iterations: Vec::new(),
            began: self.elapsed(),
            allowance: self.allowance(limits).filter(|_| !options.ponders),
        });
        self.backend.type_bytes(b"\r");
        Ok(())
    }

    fn allowance(&self, limits: &Limits) -> Option<Allowance> {
        let patience = self.config.patience()?;
        match limits.longest_time() {
            Some(time) => Some(Allowance::Fixed(time.saturating_add(self.timeout()))),
            None => (*limits != Limits::default()).then_some(Allowance::Growing(patience)),
        }
    }

    /// Lets the search run for `slice`, or until it has something to report.
    pub fn advance(&mut self, slice: Duration) -> Result<Progress, Error> {
        self.advance_to(self.elapsed().saturating_add(slice), &mut Unobserved)
    }

    /// As [`advance`](Self::advance), telling `observer` of each simulated instruction.
    pub(crate) fn advance_observed(
        &mut self,
        slice: Duration,
        observer: &mut dyn Observer,
    ) -> Result<Progress, Error> {
        self.advance_to(self.elapsed().saturating_add(slice), observer)
    }

    fn advance_to(
        &mut self,
        deadline: Duration,
        observer: &mut dyn Observer,
    ) -> Result<Progress, Error> {
        let Some(usage_at_start) = self.search.as_ref().map(|search| search.usage_at_start) else {
            return Err(Error::Config("no search is in progress".into()));
        };
        let Some(line) = self.read_report(deadline, observer)? else {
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
            ..wire::best(&line).ok_or_else(|| self.garbled(&line))?
        };
        self.read_reply(self.timeout())?;
        let is_legal = match result.best {
            Some(best) => self.position.is_legal(best),
            None => self.position.legal_moves().is_empty(),
        };
        if !is_legal {
            return Err(self.illegal(&line));
        }
        Ok(Progress::Finished(result))
    }

    /// The next line of a search, unless the deadline comes first. It fails if the allowance does.
    fn read_report(
        &mut self,
        deadline: Duration,
        observer: &mut dyn Observer,
    ) -> Result<Option<String>, Error> {
        let watch = (self.search.as_ref()).and_then(|it| Some((it.began, it.allowance?)));
        let Some((began, Allowance::Fixed(time) | Allowance::Growing(time))) = watch else {
            return self.read_line(deadline, observer);
        };
        let end = began.saturating_add(time);
        let line = self.read_line(deadline.min(end), observer)?;
        if line.is_none() && end <= deadline {
            return Err(self.overdue(time));
        }
        let earned = (self.elapsed() - began).saturating_mul(PATIENCE_PER_REPORT);
        if let Some(Search {
            allowance: Some(Allowance::Growing(time)),
            ..
        }) = &mut self.search
            && line.is_some()
        {
            *time = earned.max(*time);
        }
        Ok(line)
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
        self.begin_request(request);
        self.backend.type_bytes(b"\r");
        self.read_reply(limit)
    }

    /// Types a request, but for the key that ends it.
    fn begin_request(&mut self, request: &str) {
        request.clone_into(&mut self.request);
        self.last_line.clear();
        self.backend.type_bytes(request.as_bytes());
    }

    /// The lines before `OK`.
    fn read_reply(&mut self, limit: Duration) -> Result<Vec<String>, Error> {
        let deadline = self.elapsed().saturating_add(limit);
        let mut lines = Vec::new();
        loop {
            let line = self.read_line(deadline, &mut Unobserved)?;
            let line = line.ok_or_else(|| self.overdue(limit))?;
            if line == "OK" {
                return Ok(lines);
            }
            if let Some(reason) = line.strip_prefix("ERR ") {
                let (request, reason) = (self.request.clone(), excerpt(reason));
                return Err(Error::Refused { request, reason });
            }
            if lines.len() == MAX_REPLY_LINES {
                return Err(self.garbled(&line));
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
            let printed = match self.resume(deadline, observer)? {
                Stop::Output => self.backend.take_output(),
                Stop::Limit => return Ok(None),
                _ => return Err(self.unfinished()),
            };
            if self.line.is_empty() {
                self.usage_at_line = self.usage();
            }
            self.line.extend(printed.into_iter().map(char::from));
            if self.line.len() > MAX_LINE_BYTES {
                return Err(self.garbled(&self.line));
            }
        }
        self.last_line = std::mem::take(&mut self.line);
        Ok(Some(self.last_line.trim().to_owned()))
    }

    fn resume(&mut self, deadline: Duration, observer: &mut dyn Observer) -> Result<Stop, Error> {
        let stop = match &mut self.counts {
            Some(counts) => self.backend.resume(deadline, counts),
            None => self.backend.resume(deadline, observer),
        };
        stop.map_err(|error| self.in_context(error))
    }

    /// Runs until the engine waits for a key, which only a simulator can tell.
    fn run_until_idle(&mut self) -> Result<(), Error> {
        if self.backend.simulator().is_none() {
            return Ok(());
        }
        let deadline = self.elapsed() + self.timeout();
        match self.resume(deadline, &mut Unobserved)? {
            Stop::AwaitingInput => Ok(()),
            Stop::Limit => Err(self.overdue(self.timeout())),
            _ => {
                // The rest of the line says more than its first character.
                let start =
                    String::from_iter(self.backend.take_output().into_iter().map(char::from));
                let rest = self.read_line(deadline, &mut Unobserved).ok().flatten();
                Err(self.garbled(&(start + &rest.unwrap_or_else(|| self.line.clone()))))
            }
        }
    }
}

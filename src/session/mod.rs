//! The protocol client: one conversation with one engine, on any machine.

mod computer;
mod cray;
mod native;
mod nova;
mod search;
mod stepping;
mod wire;

use std::time::Duration;

use ironmate_protocol::cray::MAX_PERFT_DEPTH;

use crate::chess::{Move, Position};
use crate::inspect::Hardware;
use crate::profile::Profiler;
use crate::{Config, Error, Machine};
pub(crate) use computer::Processor;
use computer::{Computer, Pause};
pub use search::{
    Basis, Clock, Evaluation, Iteration, Limits, Progress, Score, SearchOptions, SearchResult,
    Status, Term, Usage,
};
pub(crate) use stepping::Step;

/// No reply comes near these, so a guest that passes one has run wild.
const MAX_LINE_BYTES: usize = 4096;
const MAX_REPLY_LINES: usize = 10_000;

/// A running engine. Every request is bounded in time, and simulated time passes only within one.
///
/// [`search`](Self::search) waits for the answer. To pace or interrupt a search, call
/// [`start_search`](Self::start_search), and then [`advance`](Self::advance) until it has finished.
pub struct Session {
    computer: Box<dyn Computer>,
    config: Config,
    position: Position,
    line: String,
    usage_at_line: Option<Usage>,
    search: Option<Search>,
    /// Whether the last search was on a guess at the opponent's move.
    has_pondered: bool,
    pub(crate) profiler: Option<Profiler>,
}

/// A search in progress.
struct Search {
    usage_at_start: Option<Usage>,
    is_pondering: bool,
    iterations: Vec<Iteration>,
}

impl Session {
    pub(crate) fn boot(config: &Config) -> Result<Self, Error> {
        let mut session = Self {
            computer: match config.machine() {
                Machine::Nova(model) => Box::new(nova::Novas::boot(config, model.clone())?),
                Machine::Cray(model) => Box::new(cray::Cray::boot(config, model.clone())?),
                Machine::Native => Box::new(native::Native::boot(config.engine())?),
            },
            config: config.clone(),
            position: Position::initial(),
            line: String::new(),
            usage_at_line: None,
            search: None,
            has_pondered: false,
            profiler: None,
        };
        if config.cpus() > 1 {
            session.set_option("CPUS", config.cpus() as u16)?;
        }
        for (name, value) in config.options() {
            session.set_option(name, *value)?;
        }
        Ok(session)
    }

    pub(crate) fn set_option(&mut self, name: &str, value: u16) -> Result<(), Error> {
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
        self.computer.now()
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

    /// A look inside one simulated processor, which does not disturb it.
    pub(crate) fn processor(&self, number: usize) -> Option<Processor<'_>> {
        self.computer.processor(number)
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
        let own_time = limits.time.or(limits.clock.map(|clock| clock.remaining));
        let limit = self.config.limit().unwrap_or(match own_time {
            Some(time) => time.saturating_add(self.computer.patience()),
            None => self.config.default_limit(),
        });
        self.start_search_with(limits, options)?;
        let deadline = self.elapsed().saturating_add(limit);
        loop {
            match self.advance(deadline.saturating_sub(self.elapsed()))? {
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
        let order = wire::go(limits, options, self.computer.tick_picos());
        self.computer.type_bytes(order.as_bytes());
        if self.computer.usage().is_some() {
            self.run_until_idle()?;
        }
        self.has_pondered = options.ponders;
        self.search = Some(Search {
            usage_at_start: self.computer.usage(),
            is_pondering: options.ponders,
            iterations: Vec::new(),
        });
        self.computer.type_bytes(b"\r");
        Ok(())
    }

    /// Lets the search run for `slice`, or until it has something to report.
    pub fn advance(&mut self, slice: Duration) -> Result<Progress, Error> {
        let Some(usage_at_start) = self.search.as_ref().map(|search| search.usage_at_start) else {
            return Err(Error::Config("no search is in progress".into()));
        };
        let Some(line) = self.read_line(self.elapsed().saturating_add(slice))? else {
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
        self.read_reply("GO", self.computer.patience())?;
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
        self.computer.type_bytes(b"\r");
    }

    /// Tells a search that ponders that its time limits hold. The time that it has had counts.
    pub fn ponder_hit(&mut self) {
        if let Some(search) = &mut self.search
            && std::mem::take(&mut search.is_pondering)
        {
            self.computer.type_bytes(b" ");
        }
    }

    /// Ends the conversation, and gives up the machine with the engine waiting for a request.
    pub(crate) fn into_hardware(mut self) -> Result<Hardware, Error> {
        if self.computer.usage().is_some() {
            self.run_until_idle()?;
        }
        let native = || Error::Config("only a simulated machine can be looked into".into());
        self.computer.into_hardware().ok_or_else(native)
    }

    fn require_no_search(&self) -> Result<(), Error> {
        match self.search {
            Some(_) => Err(Error::Config("a search is still in progress".into())),
            None => Ok(()),
        }
    }

    fn request(&mut self, request: &str) -> Result<Vec<String>, Error> {
        self.exchange(request, self.computer.patience())
    }

    fn exchange(&mut self, request: &str, limit: Duration) -> Result<Vec<String>, Error> {
        self.require_no_search()?;
        self.computer.type_bytes(format!("{request}\r").as_bytes());
        self.read_reply(request, limit)
    }

    /// The lines before `OK`.
    fn read_reply(&mut self, request: &str, limit: Duration) -> Result<Vec<String>, Error> {
        let deadline = self.elapsed().saturating_add(limit);
        let mut lines = Vec::new();
        loop {
            let line = self.read_line(deadline)?.ok_or(Error::Limit(limit))?;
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
    fn read_line(&mut self, deadline: Duration) -> Result<Option<String>, Error> {
        while !self.line.ends_with('\n') {
            let profiler = self.profiler.as_mut().filter(|_| self.search.is_some());
            let printed = match self.computer.run(deadline, profiler)? {
                Pause::Printed(printed) => printed,
                Pause::Deadline => return Ok(None),
                Pause::Idle => {
                    return Err(Error::Fault("the engine left its answer unfinished".into()));
                }
            };
            if self.line.is_empty() {
                self.usage_at_line = self.computer.usage();
            }
            self.line.extend(printed.into_iter().map(char::from));
            if self.line.len() > MAX_LINE_BYTES {
                return Err(garbled(&self.line));
            }
        }
        Ok(Some(std::mem::take(&mut self.line).trim().to_owned()))
    }

    fn run_until_idle(&mut self) -> Result<(), Error> {
        let patience = self.computer.patience();
        match self.computer.run(self.elapsed() + patience, None)? {
            Pause::Idle => Ok(()),
            Pause::Deadline => Err(Error::Limit(patience)),
            Pause::Printed(printed) => Err(garbled(&String::from_utf8_lossy(&printed))),
        }
    }
}

fn garbled(reply: &str) -> Error {
    let start: String = reply.chars().take(100).collect();
    Error::Fault(format!(
        "the engine printed {start:?}, which breaks the protocol"
    ))
}

//! Ordering a search, and following it to its answer.

use std::time::Duration;

use sim_core::{Observer, Unobserved, Usage};

use super::exchange::{Heard, MAX_REPLY_LINES};
use super::foreign::Reading;
use super::{Iteration, Limits, Progress, SearchOptions, SearchResult, Session, Status, wire};
use crate::Error;

/// After a report, a user's engine may be silent for so many times as long as it has searched.
const PATIENCE_PER_REPORT: u32 = 100;

/// A program with a dialogue of its own may take so many times as long as it is given.
const FOREIGN_OVERRUN: u32 = 10;

/// A search in progress.
pub(super) struct Search {
    usage_at_start: Option<Usage>,
    is_pondering: bool,
    iterations: Vec<Iteration>,
    reading: Reading,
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

impl Session {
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
            Some(time) => self.with_margin(time),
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
        let engine = self.config.engine().clone();
        let is_over = self.is_foreign() && self.position.legal_moves().is_empty();
        match engine.dialogue() {
            Some(_) if options.ponders || !options.root_moves.is_empty() => {
                self.require_protocol()?;
            }
            Some(_) if is_over => {}
            Some(dialogue) => self.order_search(dialogue, limits)?,
            None => {
                let tick_picos = self.backend.tick_picos(engine.family());
                self.begin_request(&wire::go(limits, options, tick_picos));
                self.run_until_idle()?;
            }
        }
        self.has_pondered = options.ponders;
        self.search = Some(Search {
            usage_at_start: self.usage(),
            is_pondering: options.ponders,
            iterations: Vec::new(),
            reading: Reading::default(),
            began: self.elapsed(),
            allowance: self.allowance(limits).filter(|_| !options.ponders),
        });
        if !is_over {
            self.backend.type_bytes(b"\r");
        }
        Ok(())
    }

    fn with_margin(&self, time: Duration) -> Duration {
        let overrun = if self.is_foreign() {
            FOREIGN_OVERRUN
        } else {
            1
        };
        time.saturating_mul(overrun).saturating_add(self.timeout())
    }

    fn allowance(&self, limits: &Limits) -> Option<Allowance> {
        let patience = self.config.patience()?;
        match limits.longest_time() {
            Some(time) => Some(Allowance::Fixed(self.with_margin(time))),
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
        if self.search.is_none() {
            return Err(Error::Config("no search is in progress".into()));
        }
        if self.is_foreign() {
            return self.follow_dialogue(deadline, observer);
        }
        let line = match self.read_report(deadline, observer)? {
            Heard::Nothing => return Ok(Progress::Thinking),
            Heard::Line(line) => line,
            Heard::Waiting => return Err(self.unfinished()),
        };
        let usage = self.spent_by_line();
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

    /// What the search had spent when the last line began.
    fn spent_by_line(&self) -> Option<Usage> {
        let (now, start) = (self.usage_at_line?, self.search.as_ref()?.usage_at_start?);
        (now.time >= start.time).then(|| now - start)
    }

    /// Reads all that a program with a dialogue of its own prints, until it waits or the deadline comes.
    fn follow_dialogue(
        &mut self,
        deadline: Duration,
        observer: &mut dyn Observer,
    ) -> Result<Progress, Error> {
        let engine = self.config.engine().clone();
        loop {
            let (line, is_last) = match self.read_report(deadline, observer)? {
                Heard::Nothing => return Ok(Progress::Thinking),
                Heard::Line(line) => (line, false),
                Heard::Waiting => (self.line.clone(), true),
            };
            let usage = self.spent_by_line();
            if let Some((search, dialogue)) = self.search.as_mut().zip(engine.dialogue()) {
                search.reading.note(dialogue, &line, usage);
            }
            if let Some(search) = self.search.take_if(|_| is_last) {
                return self.conclude(search.reading).map(Progress::Finished);
            }
        }
    }

    /// The next line of a search, unless the deadline comes first. It fails if the allowance does.
    fn read_report(
        &mut self,
        deadline: Duration,
        observer: &mut dyn Observer,
    ) -> Result<Heard, Error> {
        let watch = (self.search.as_ref()).and_then(|it| Some((it.began, it.allowance?)));
        let Some((began, Allowance::Fixed(time) | Allowance::Growing(time))) = watch else {
            return self.listen(deadline, observer);
        };
        let end = began.saturating_add(time);
        let heard = self.listen(deadline.min(end), observer)?;
        if matches!(heard, Heard::Nothing) && end <= deadline {
            return Err(self.overdue(time));
        }
        let earned = (self.elapsed() - began).saturating_mul(PATIENCE_PER_REPORT);
        if let Some(Search {
            allowance: Some(Allowance::Growing(time)),
            ..
        }) = &mut self.search
            && matches!(heard, Heard::Line(_))
        {
            *time = earned.max(*time);
        }
        Ok(heard)
    }

    /// Presses a key, so that the search ends soon with the engine's own choice. If it has ended
    /// already, the key does no harm. A program with a dialogue of its own runs on to its limit.
    pub fn stop_search(&mut self) {
        if !self.is_foreign() {
            self.backend.type_bytes(b"\r");
        }
    }

    /// Tells a search that ponders that its time limits hold. The time that it has had counts.
    pub fn ponder_hit(&mut self) {
        if let Some(search) = &mut self.search
            && std::mem::take(&mut search.is_pondering)
        {
            self.backend.type_bytes(b" ");
        }
    }
}

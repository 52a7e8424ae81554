//! One engine at the board: its machine, its search, and what can be seen of both.

use std::time::Duration;

use ironmate_harness::chess::Position;
use ironmate_harness::inspect::Panel;
use ironmate_harness::report::seconds;
use ironmate_harness::{Config, Error, Limits, Progress, SearchResult, Session};
use serde::Serialize;
use tsify::Tsify;

use crate::panel::PanelView;

pub struct Seat {
    pub config: Config,
    /// Whether the position is set up as `ironmate replay` does it, and not reached as in `play`.
    pub sets_up: bool,
    /// Booted when it is first needed.
    session: Option<Session>,
    /// The machine's time when the search in progress began.
    began: Option<Duration>,
    sight: Sight,
}

/// The present search, or the last.
#[derive(Clone, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Sight {
    title: String,
    machine: String,
    is_thinking: bool,
    /// The simulated time so far.
    time: String,
    /// The last report's depth, score and nodes.
    summary: String,
    /// The line that the engine expects.
    line: Vec<String>,
    screens: Vec<Screen>,
    panel: PanelView,
    /// The exact figures, once it has finished.
    answer: Option<Answer>,
}

/// What one processor is searching.
#[derive(Clone, Default, Serialize, Tsify)]
pub struct Screen {
    routine: String,
    line: Vec<String>,
}

#[derive(Clone, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Answer {
    uci: String,
    san: String,
    nodes: u64,
    simulated_ns: u64,
}

impl Seat {
    pub fn new(config: Config) -> Self {
        Self {
            sight: Sight {
                title: config.title(),
                machine: config.machine().description().to_owned(),
                is_thinking: false,
                time: String::new(),
                summary: String::new(),
                line: Vec::new(),
                screens: vec![Screen::default(); config.cpus()],
                panel: Panel::new(config.machine(), config.cpus(), &[]).into(),
                answer: None,
            },
            config,
            sets_up: false,
            session: None,
            began: None,
        }
    }

    /// The simulated time of the search in progress.
    pub fn used(&self) -> Duration {
        let search = self.session.as_ref().zip(self.began);
        search.map_or(Duration::ZERO, |(session, began)| session.elapsed() - began)
    }

    /// Searches `position` for one more slice, and gives the result if that ends it.
    pub fn think(
        &mut self,
        position: &Position,
        limits: &Limits,
    ) -> Result<Option<SearchResult>, Error> {
        let mut session = match self.session.take() {
            Some(session) => session,
            None if self.sets_up => self.config.boot_at(position)?,
            None => self.config.boot()?,
        };
        if self.began.is_none() {
            session.follow(position)?;
            session.start_search(limits)?;
            // This forgets the last search's exposure, and begins one of this search.
            session.panel();
            self.began = Some(session.elapsed());
            let sight = &mut self.sight;
            (sight.summary, sight.line, sight.answer) = Default::default();
        }
        let progress = session.advance(self.config.slice())?;
        self.session = Some(session);
        Ok(match progress {
            Progress::Thinking | Progress::Status(_) => None,
            Progress::Iteration(report) => {
                self.sight.summary = report.summary();
                self.sight.line = position.san_line(&report.variation);
                None
            }
            Progress::Finished(result) => {
                self.conclude(position, &result);
                Some(result)
            }
        })
    }

    fn conclude(&mut self, position: &Position, result: &SearchResult) {
        let time = result.usage.unwrap_or_default().time;
        self.began = None;
        self.sight.time = seconds(time);
        self.sight.summary = result.summary();
        self.sight.line = position.san_line(result.variation());
        self.sight.answer = result.best.map(|best| Answer {
            uci: best.to_string(),
            san: position.san(best),
            nodes: result.nodes,
            simulated_ns: time.as_nanos() as u64,
        });
    }

    /// Has the engine move as soon as it can.
    pub fn hurry(&mut self) {
        if let (Some(session), Some(_)) = (&mut self.session, self.began) {
            session.stop_search();
        }
    }

    /// Gives up any search, by switching the machine off.
    pub fn abandon(&mut self) {
        if self.began.take().is_some() {
            self.session = None;
        }
    }

    /// Looks at the machine. Between searches it is as it was last seen.
    pub fn look(&mut self) -> Sight {
        let used = self.used();
        self.sight.is_thinking = self.began.is_some();
        if let Some(session) = &mut self.session {
            if let Some(panel) = session.panel() {
                self.sight.panel = panel.into();
            }
            if self.sight.is_thinking {
                let screens = session.snapshots().into_iter().map(|it| Screen {
                    routine: it.routine,
                    line: it.line,
                });
                (self.sight.screens, self.sight.time) = (screens.collect(), seconds(used));
            }
        }
        self.sight.clone()
    }
}

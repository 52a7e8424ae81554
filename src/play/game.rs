//! The state of a game against an engine, whichever way it is shown.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::PlayError;
use crate::Snapshot;
use crate::chess::Move;
use crate::game::{Outcome, Scoresheet, Side, Transcript, player_name};
use crate::pgn_file::{FileError, PgnFile};
use crate::worker::{Report, Task, Ticket, Worker};
use crate::{Config, Error, SearchResult};

/// A game against an engine. The engine's clock runs in simulated time, and the person's in real
/// time; the person does not lose when it runs out.
pub struct Game {
    pub(super) config: Config,
    pub(super) sheet: Scoresheet,
    /// The game as it was last saved or read.
    pub(super) transcript: Option<Transcript>,
    pub(super) person: Side,
    /// The side at the bottom of the board.
    pub(super) viewpoint: Side,
    /// The engine's present search, or its last.
    pub(super) info: SearchInfo,
    /// What has yet to be told to the person.
    pub(super) news: Vec<String>,
    pub(super) file: Option<PgnFile>,
    pub(super) worker: Worker,
    name: String,
    speed: u32,
    reports: Receiver<(Ticket, Report)>,
    /// The search in progress.
    ticket: Option<Ticket>,
    turn_began: Instant,
    is_saved: bool,
    has_lagged: bool,
}

/// What can be seen of a search.
#[derive(Default)]
pub(super) struct SearchInfo {
    pub time: Duration,
    /// The last report's depth, score and nodes.
    pub summary: String,
    /// Its line.
    pub line: Vec<String>,
    pub snapshots: Vec<Snapshot>,
}

impl Game {
    pub(super) fn new(
        config: Config,
        speed: u32,
        sheet: Scoresheet,
        transcript: Option<Transcript>,
        person: Side,
        name: String,
    ) -> Result<Self, Error> {
        let (sender, reports) = mpsc::channel();
        let listener = move |ticket, report| drop(sender.send((ticket, report)));
        let mut game = Self {
            worker: Worker::start(&config, listener)?,
            config,
            sheet,
            transcript,
            person,
            viewpoint: person,
            info: SearchInfo::default(),
            news: Vec::new(),
            file: None,
            name,
            speed,
            reports,
            ticket: None,
            turn_began: Instant::now(),
            is_saved: true,
            has_lagged: false,
        };
        game.take_seat(person);
        game.is_saved = true;
        Ok(game)
    }

    /// The game as PGN, if it has changed since it was last saved or has gone from its file since.
    pub fn unsaved_game(&self) -> Option<String> {
        let has_moves = !self.sheet.position().history().is_empty();
        let has_gone = |(file, transcript): (&PgnFile, _)| !file.still_holds(transcript);
        let saved_as = self.file.as_ref().zip(self.transcript.as_ref());
        (has_moves && (!self.is_saved || saved_as.is_some_and(has_gone))).then(|| {
            match &self.transcript {
                Some(transcript) => transcript.updated(&self.sheet).to_string(),
                None => self.sheet.to_string(),
            }
        })
    }

    pub(super) fn is_engine_thinking(&self) -> bool {
        self.ticket.is_some()
    }

    /// A side's time left at this instant, if it has a clock.
    pub(super) fn clock(&self, side: Side) -> Option<Duration> {
        let running = match self.sheet.mover() {
            Some(mover) if mover == side && side == self.person => self.turn_began.elapsed(),
            Some(mover) if mover == side => self.info.time,
            _ => Duration::ZERO,
        };
        Some(self.sheet.clock(side)?.saturating_sub(running))
    }

    /// Saves the game in this file now, and after every move.
    pub(super) fn save_in(&mut self, mut file: PgnFile) -> Result<(), FileError> {
        let transcript = (self.transcript).get_or_insert_with(|| Transcript::new(&self.sheet));
        file.save(transcript, &self.sheet)?;
        (self.file, self.is_saved) = (Some(file), true);
        Ok(())
    }

    /// Saves the game in its file, if it has one. A failure is news, and the game goes on.
    pub(super) fn save_or_tell(&mut self) -> bool {
        let target = self.file.as_mut().zip(self.transcript.as_mut());
        let saved = target.map(|(file, transcript)| file.save(transcript, &self.sheet));
        self.is_saved = matches!(saved, Some(Ok(())));
        if let Some(Err(error)) = saved {
            self.news.push(format!("Not saved: {error}"));
        }
        self.is_saved
    }

    pub(super) fn take_seat(&mut self, side: Side) {
        (self.person, self.viewpoint) = (side, side);
        self.sheet.seat(side, &self.name, None);
        (self.sheet).seat(!side, &player_name(&self.config), Some(&self.config));
        self.begin_turn();
    }

    pub(super) fn play(&mut self, chosen: Move) {
        (self.sheet).record(chosen, Some(self.turn_began.elapsed()), None);
        self.begin_turn();
    }

    pub(super) fn end(&mut self, outcome: Outcome) {
        self.sheet.end(outcome);
        self.begin_turn();
    }

    /// Follows any change to the game: saves it, gives up a search, and starts one if it is due.
    pub(super) fn begin_turn(&mut self) {
        self.save_or_tell();
        if let Some(outcome) = self.sheet.outcome() {
            self.news.push(format!("{} {outcome}.", outcome.result()));
        }
        self.turn_began = Instant::now();
        self.ticket = None;
        self.worker.stop();
        if self.sheet.mover() == Some(!self.person) {
            self.info = SearchInfo::default();
            self.ticket = Some(self.worker.search(Task {
                is_watched: true,
                ..Task::new(self.sheet.position(), self.sheet.limits(), self.speed)
            }));
        }
    }

    /// Takes in the engine's reports, waiting so long for the first.
    pub(super) fn listen(&mut self, mut timeout: Duration) -> Result<(), PlayError> {
        loop {
            match self.reports.recv_timeout(std::mem::take(&mut timeout)) {
                Ok((ticket, report)) if Some(ticket) == self.ticket => self.hear(report)?,
                Ok(_) => {}
                Err(RecvTimeoutError::Timeout) => return Ok(()),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Error::Fault("the engine's thread has ended".into()).into());
                }
            }
        }
    }

    fn hear(&mut self, report: Report) -> Result<(), Error> {
        match report {
            Report::Iteration(report) => {
                self.info.summary = report.summary();
                self.info.line = self.sheet.position().san_line(&report.variation);
            }
            Report::Snapshots(time, snapshots) => {
                (self.info.time, self.info.snapshots) = (time, snapshots);
            }
            Report::Lagging(percent) if !self.has_lagged => {
                self.has_lagged = true;
                self.news.push(format!(
                    "This host manages {percent}% of period speed. The engine's clock allows for it."
                ));
            }
            Report::Lagging(_) | Report::Status(_) => {}
            Report::Finished(result) => self.accept(&result),
            Report::Failed(error) => return Err(error),
        }
        Ok(())
    }

    fn accept(&mut self, result: &SearchResult) {
        let position = self.sheet.position();
        let used = (result.usage).map_or_else(|| self.turn_began.elapsed(), |usage| usage.time);
        self.info.line = position.san_line(result.variation());
        self.info.summary = result.summary();
        if let Some(san) = self.info.line.first() {
            let (title, label) = (self.config.engine().title(), position.move_label());
            let (summary, seconds) = (&self.info.summary, used.as_secs_f64());
            (self.news).push(format!(
                "{title} plays {label} {san} ({summary}, {seconds:.1} s)"
            ));
        }
        self.sheet.record_search(result, Some(used));
        self.begin_turn();
    }
}

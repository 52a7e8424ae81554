//! The conversation with the client.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::command::Command;
use super::go::Go;
use super::options::Options;
use super::search::{Due, Search};
use crate::SearchOptions;
use crate::chess::{Move, Position};
use crate::game::{Side, player_name};
use crate::worker::{Report, Task, Ticket, Worker};

pub(super) enum Event {
    Command(Command),
    EndOfInput,
    Report(Ticket, Report),
}

pub(super) struct Server<W> {
    output: W,
    options: Options,
    worker: Worker,
    /// None after a `position` that was refused.
    position: Option<Position>,
    search: Option<Search>,
    /// Commands that came during a search, as they do from a script.
    backlog: VecDeque<Command>,
    is_closing: bool,
    has_lagged: bool,
}

impl<W: Write> Server<W> {
    pub fn new(options: Options, worker: Worker, output: W) -> Self {
        Self {
            output,
            options,
            worker,
            position: Some(Position::initial()),
            search: None,
            backlog: VecDeque::new(),
            is_closing: false,
            has_lagged: false,
        }
    }

    pub fn run(mut self, events: &Receiver<Event>) -> io::Result<()> {
        while !self.is_closing || self.search.is_some() {
            let deadline = self.search.as_ref().and_then(Search::next_deadline);
            let wait = deadline.map(|at| at.saturating_duration_since(Instant::now()));
            match events.recv_timeout(wait.unwrap_or(Duration::MAX)) {
                Ok(Event::Command(command)) => self.receive(command)?,
                Ok(Event::Report(ticket, report)) => self.hear(ticket, report)?,

                Ok(Event::EndOfInput) => self.is_closing = true,
                Err(RecvTimeoutError::Timeout) => self.meet_deadline()?,
                Err(RecvTimeoutError::Disconnected) => break,
            }
            self.catch_up()?;
        }
        Ok(())
    }

    fn receive(&mut self, command: Command) -> io::Result<()> {
        match command {
            Command::IsReady | Command::Quit => return self.execute(command),
            Command::Stop => self.stop(),
            Command::PonderHit => self.ponder_hit(),
            _ => {}
        }
        if !self.is_closing {
            self.backlog.push_back(command);
        }
        Ok(())
    }

    /// Gives any answer that is due, and executes the commands that were waiting for it.
    fn catch_up(&mut self) -> io::Result<()> {
        loop {
            let Some(search) = &self.search else {
                match self.backlog.pop_front() {
                    Some(command) => self.execute(command)?,
                    None => return Ok(()),
                }
                continue;
            };
            let is_urgent = |next: &mut Command| matches!(next, Command::Stop | Command::PonderHit);
            if let Some(command) = self.backlog.pop_front_if(is_urgent) {
                self.execute(command)?;
            } else if search.is_held() && self.is_closing {
                self.stop();
            } else if search.ticket.is_none() && !search.is_held() {
                self.answer()?;
            } else {
                return Ok(());
            }
        }
    }

    fn execute(&mut self, command: Command) -> io::Result<()> {
        match command {
            Command::Uci => self.introduce()?,
            Command::IsReady => {
                if self.search.is_none()
                    && let Err(error) = self.worker.wait_until_ready()
                {
                    self.remark(error)?;
                }
                self.say("readyok")?;
            }
            Command::SetOption { name, value } => self.set_option(&name, &value)?,
            Command::NewGame => self.begin_game()?,
            Command::Position(Ok((position, warnings))) => {
                self.worker.follow(&position);
                self.position = Some(*position);
                warnings
                    .iter()
                    .try_for_each(|warning| self.remark(warning))?;
            }
            Command::Position(Err(cause)) => {
                self.position = None;
                self.remark(format!("position refused: {cause}"))?;
            }
            Command::Go(go) => self.go(&go)?,
            Command::Stop => self.stop(),
            Command::PonderHit => self.ponder_hit(),
            Command::Quit => {
                self.is_closing = true;
                self.backlog.clear();
                self.stop();
            }
        }
        Ok(())
    }

    fn introduce(&mut self) -> io::Result<()> {
        let name = player_name(&self.options.config);
        self.say(format!("id name {name}"))?;
        self.say(concat!("id author Ironmate ", env!("CARGO_PKG_VERSION")))?;
        (self.options.declarations().iter()).try_for_each(|line| self.say(line))?;
        self.say("uciok")
    }

    fn set_option(&mut self, name: &str, value: &str) -> io::Result<()> {
        let before = self.options.boot_settings();
        let outcome = self.options.set(name, value);
        if self.options.boot_settings() != before {
            self.worker.reboot(&self.options.config);
        }
        match outcome {
            Ok(None) => Ok(()),
            Ok(Some(note)) => self.remark(note),
            Err(error) => self.remark(error),
        }
    }

    fn begin_game(&mut self) -> io::Result<()> {
        if let Some(seed) = self.options.reseed() {
            self.remark(format!("this game's seed is {seed}"))?;
        }
        self.worker.reboot(&self.options.config);
        Ok(())
    }

    fn go(&mut self, go: &Go) -> io::Result<()> {
        let began = Instant::now();
        self.options.note_search();
        let Some(position) = self.position.as_ref().map(|game| go.root(game)) else {
            self.search = Some(Search::new(go, None, self.options.lines, began));
            return self.remark("there is no position to search, since the last was refused");
        };
        let (side, overhead) = (Side::to_move(&position), self.options.overhead);
        let deadlines = go.deadlines(side, overhead);
        let speed = deadlines.map_or(0, |_| self.options.speed);
        let options = SearchOptions {
            root_moves: self.root_moves(go, &position)?,
            lines: self.options.lines,
            ponders: go.ponders,
            shows_status: true,
        };
        let mut search = Search::new(go, deadlines, options.lines, began);
        search.ticket = Some(self.worker.search(Task {
            options,
            in_wall_time: deadlines.is_some(),
            is_analysis: self.options.is_analysing || (go.is_endless() && !go.ponders),
            ..Task::new(&position, go.limits(side, overhead), speed)
        }));
        self.search = Some(search);
        Ok(())
    }

    /// The legal moves among those of `searchmoves`.
    fn root_moves(&mut self, go: &Go, position: &Position) -> io::Result<Vec<Move>> {
        let Some(named) = &go.root_moves else {
            return Ok(Vec::new());
        };
        if let Some(illegal) = named.iter().find(|&&named| !position.is_legal(named)) {
            self.remark(format!("searchmoves: {illegal} is not legal"))?;
        }
        let mut moves = position.legal_moves();
        moves.retain(|legal| named.contains(legal));
        if moves.is_empty() {
            self.remark("searchmoves names no legal move, so every move is searched")?;
        }
        Ok(moves)
    }

    /// The search that a report is about and its root, unless it has been answered.
    fn search_for(&mut self, ticket: Ticket) -> Option<(&mut Search, &Position)> {
        let search = (self.search.as_mut()).filter(|search| search.ticket == Some(ticket));
        search.zip(self.position.as_ref())
    }

    fn hear(&mut self, ticket: Ticket, report: Report) -> io::Result<()> {
        let Some((search, root)) = self.search_for(ticket) else {
            return Ok(());
        };
        match report {
            Report::Iteration(iteration) => {
                let info = search.hear_iteration(&iteration, root, Instant::now());
                self.say(info)
            }
            Report::Status(status) => {
                let info = search.hear_status(&status, root, Instant::now());
                info.map_or(Ok(()), |info| self.say(info))
            }
            Report::Finished(result) => {
                search.finish(&result, Instant::now());
                Ok(())
            }
            Report::Failed(error) => {
                search.ticket = None;
                self.remark(error)
            }
            Report::Lagging(percent) if !self.has_lagged => {
                self.has_lagged = true;
                self.remark(format!(
                    "this host cannot keep the pace: it manages {percent}% of period speed"
                ))
            }
            Report::Lagging(_) | Report::Snapshots(..) => Ok(()),
        }
    }

    fn stop(&mut self) {
        if let Some(search) = &mut self.search {
            self.worker.stop();
            search.stop(Instant::now());
        }
    }

    fn ponder_hit(&mut self) {
        if let Some(search) = &mut self.search {
            self.worker.ponder_hit();
            search.ponder_hit(Instant::now());
        }
    }

    fn meet_deadline(&mut self) -> io::Result<()> {
        match self.search.as_ref().map(Search::due) {
            Some(Due::Stop) => self.stop(),
            Some(Due::Answer) => {
                self.remark("the host is too slow to wait for the engine's last word")?;
                self.answer()?;
            }
            None => {}
        }
        Ok(())
    }

    fn answer(&mut self) -> io::Result<()> {
        let lines = self.search.take().map(|search| search.answer());
        lines.iter().flatten().try_for_each(|line| self.say(line))
    }

    fn remark(&mut self, text: impl Display) -> io::Result<()> {
        let text = text.to_string().replace(char::is_control, " ");
        self.say(format!("info string {text}"))
    }

    fn say(&mut self, line: impl Display) -> io::Result<()> {
        self.output.write_all(format!("{line}\n").as_bytes())?;
        self.output.flush()
    }
}

//! An outside program that speaks UCI, as a side of a match.

mod messages;
mod process;

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use itertools::Itertools;

use crate::chess::Position;
use crate::game::{Answer, Settings, TimeControl};
use crate::tournament::{Contestant, OutsideProgram, Player, illegal_answer};
use crate::{Error, Limits, excerpt, parse_time};
use messages::Declaration;
use process::Process;
pub use process::end_outside_programs_on_signals;

/// What comes before the path of an outside program, where a side is named.
pub const OUTSIDE_PREFIX: &str = "uci:";

/// The time for an answer that has no limit in time of its own, unless `timeout=` gives another.
const SEARCH_TIMEOUT: Duration = Duration::from_mins(1);
/// The same for starting up, and for overrunning a limit in time.
const REPLY_TIMEOUT: Duration = Duration::from_secs(10);

const MAX_NAME_CHARACTERS: usize = 60;
const MAX_DECLARATIONS: usize = 1_000;

/// An outside program, and how to run it. Each game has a process of its own.
#[derive(Clone, Debug)]
pub struct UciProgram {
    /// The side as the user wrote it.
    line: String,
    path: PathBuf,
    arguments: Vec<String>,
    options: Vec<(String, String)>,
    timeout: Option<Duration>,
}

impl UciProgram {
    /// The side that a line such as `uci:stockfish,depth=5,option.Hash=64` stands for. It has the
    /// `usual` control unless it gives its own. The program is run once, to check the options.
    pub fn contestant(line: &str, usual: &TimeControl) -> Result<Contestant, Error> {
        let refuse = |cause: &str| Error::Config(format!("`{}`: {cause}", line.escape_debug()));
        if line.contains(char::is_control) {
            return Err(refuse("a side is one line of text"));
        }
        let settings = Settings::parse(line)?;
        let path = settings.subject().strip_prefix(OUTSIDE_PREFIX);
        let path = path.filter(|path| !path.is_empty());
        let mut program = Self::at(line, path.ok_or_else(|| refuse("expected uci:PATH"))?);
        let (mut name, mut controls) = (None, Vec::new());
        for (key, value) in settings.pairs() {
            match key.as_str() {
                "name" => name = Some(value.clone()),
                "tc" => controls.push(value.clone()),
                "depth" => controls.push(format!("{value}ply")),
                "nodes" => controls.push(format!("{value}nodes")),
                "arg" => program.arguments.push(value.clone()),
                "timeout" => {
                    let timeout = parse_time(value).map_err(|cause| refuse(&cause.to_string()))?;
                    program.timeout = Some(timeout);
                }
                option => {
                    let option = option.strip_prefix("option.").unwrap_or(option);
                    program.options.push((option.to_owned(), value.clone()));
                }
            }
        }
        let control = match &controls[..] {
            [] => usual.clone(),
            [own] => own.parse()?,
            _ => return Err(refuse("give one of tc=, depth= and nodes=")),
        };
        let own_name = program.connect().map(|mut started| started.name.take());
        let own_name = own_name.map_err(|error| match error {
            Error::Outside(cause) => refuse(&cause),
            other => other,
        })?;
        let file_name = program.path.file_name().unwrap_or_default();
        let name = (name.or(own_name)).unwrap_or_else(|| file_name.to_string_lossy().into());
        Ok(Contestant::outside(name, Arc::new(program), control))
    }

    /// A file of the current folder comes before a command on the `PATH`.
    fn at(line: &str, path: &str) -> Self {
        let names = [path.to_owned(), format!("{path}{EXE_SUFFIX}")];
        let here = names.map(|name| Path::new(".").join(name));
        Self {
            line: line.to_owned(),
            path: (here.into_iter().find(|file| file.is_file())).unwrap_or_else(|| path.into()),
            arguments: Vec::new(),
            options: Vec::new(),
            timeout: None,
        }
    }

    /// Starts the program, sets its options, and waits until it is ready for a new game.
    fn connect(&self) -> Result<Connection, Error> {
        let process = Process::spawn(&self.path, &self.arguments);
        let mut connection = Connection {
            process: process.map_err(|e| Error::Outside(format!("it cannot be started: {e}")))?,
            timeout: self.timeout,
            name: None,
        };
        let (mut name, mut declared) = (None, Vec::new());
        let wait = self.timeout.unwrap_or(REPLY_TIMEOUT);
        connection.ask("uci", "uciok", wait, |line| {
            name = (line.trim().strip_prefix("id name ").and_then(plain_name)).or(name.take());
            declared.extend(Declaration::parse(line).filter(|_| declared.len() < MAX_DECLARATIONS));
        })?;
        connection.name = name;
        for (name, value) in &self.options {
            connection.process.send(&setting(&declared, name, value)?);
        }
        connection.process.send("ucinewgame");
        connection.ask("isready", "readyok", wait, |_| {})?;
        Ok(connection)
    }
}

impl OutsideProgram for UciProgram {
    fn describe(&self) -> String {
        self.line.clone()
    }

    fn start(&self) -> Result<Box<dyn Player>, Error> {
        Ok(Box::new(self.connect()?))
    }
}

/// The command that sets one of the `declared` options.
fn setting(declared: &[Declaration], name: &str, value: &str) -> Result<String, Error> {
    let refuse = |cause: String| Error::Outside(cause.replace(char::is_control, " "));
    let Some(option) = declared.iter().find(|it| it.name.to_lowercase() == name) else {
        let names = declared.iter().map(|option| &option.name).join(", ");
        let names = if names.is_empty() { "none" } else { &names };
        return Err(refuse(format!("it has no option `{name}`; it has {names}")));
    };
    let setting = option.setting(value);
    setting.map_err(|takes| refuse(format!("its option {} takes {takes}", option.name)))
}

/// What a program calls itself, as one short line.
fn plain_name(name: &str) -> Option<String> {
    let words = name.split(|c: char| c.is_whitespace() || c.is_control());
    let name = words.filter(|word| !word.is_empty()).join(" ");
    (!name.is_empty()).then(|| name.chars().take(MAX_NAME_CHARACTERS).collect())
}

/// A program that is running.
struct Connection {
    process: Process,
    timeout: Option<Duration>,
    name: Option<String>,
}

impl Connection {
    /// Sends a command, and returns the first line that begins with `keyword`. The lines before
    /// that go to `listen`.
    fn ask(
        &mut self,
        command: &str,
        keyword: &str,
        wait: Duration,
        mut listen: impl FnMut(&str),
    ) -> Result<String, Error> {
        self.process.send(command);
        let (deadline, mut last) = (Instant::now() + wait, None);
        let failure = loop {
            match self.process.receive(deadline) {
                Ok(line) if line.split_whitespace().next() == Some(keyword) => return Ok(line),
                Ok(line) if line.trim().is_empty() => {}
                Ok(line) => listen(last.insert(line).as_str()),
                Err(RecvTimeoutError::Timeout) => break format!("gave no answer within {wait:?}"),
                Err(RecvTimeoutError::Disconnected) => {
                    break format!("ended ({})", self.process.end());
                }
            }
        };
        let printed = last.map_or("printed nothing".into(), |line| {
            format!("last printed \"{}\"", excerpt(&line))
        });
        Err(Error::Outside(format!(
            "it {printed}, and {failure}; expected `{keyword}` in answer to `{command}`"
        )))
    }
}

impl Player for Connection {
    fn choose(&mut self, position: &Position, limits: &Limits) -> Result<Answer, Error> {
        let wait = match limits.longest_time() {
            Some(time) => time + self.timeout.unwrap_or(REPLY_TIMEOUT),
            None => self.timeout.unwrap_or(SEARCH_TIMEOUT),
        };
        self.process.send(&messages::position(position));
        let (start, mut opinion) = (Instant::now(), None);
        let line = self.ask(&messages::go(limits), "bestmove", wait, |line| {
            opinion = messages::opinion(line).or(opinion);
        })?;
        let best = (line.split_whitespace().nth(1))
            .and_then(|word| word.to_ascii_lowercase().parse().ok())
            .filter(|&best| position.is_legal(best));
        let mut answer = Answer::new(best.ok_or_else(|| illegal_answer(&line, position))?);
        answer.opinion = opinion;
        // A game to a depth or a count of nodes then reads the same on every host.
        answer.used = limits.longest_time().map(|_| start.elapsed());
        Ok(answer)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.process.send("quit");
    }
}

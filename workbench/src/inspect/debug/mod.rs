//! The debugger: one line in, some lines out.

mod board;
mod commands;
mod examine;
mod expression;
mod frames;
mod lines;
mod points;
mod run;
mod script;
mod show;

use std::collections::VecDeque;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use sim_core::Executed;

use super::calls::Calls;
use super::{Result, Subject};
use points::Points;
pub use script::Script;

/// So many instructions of each CPU are remembered.
const HISTORY: usize = 1000;

/// Obeys the commands that `help` lists.
///
/// ```
/// use ironmate_workbench::inspect::{Debugger, Subject};
/// use ironmate_workbench::program::{Loader, Setup};
///
/// let program = Loader::default().load("sum.cal", b"START A1 6\nADD A2 A1+A1\n EX")?;
/// let subject = Subject::program(&program, &Setup::new(program.family().default_machine()))?;
/// let mut printed = Vec::new();
/// let mut debugger = Debugger::new(subject, &mut printed);
/// for line in ["break add", "continue", "deposit a1 25", "step", "examine a2"] {
///     assert!(debugger.obey(line)?.is_continue());
/// }
/// drop(debugger);
/// assert!(String::from_utf8(printed)?.ends_with("A2  00000052  42.\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Debugger<'a> {
    subject: Subject,
    paper: Paper<'a>,
    /// The CPU that commands speak of.
    cpu: usize,
    /// The frame that they speak of, counted from the innermost.
    frame: usize,
    points: Points,
    past: Vec<Past>,
    /// What the guest has printed that no `expect` has yet used.
    unread: String,
    /// Why the program cannot go on, if it is over.
    ending: Option<String>,
    /// The CPU and the address of the fault that ended it, if one did.
    fault: Option<(usize, u32)>,
    interrupt: Option<Arc<AtomicBool>>,
}

/// What is remembered of one CPU.
struct Past {
    history: VecDeque<Executed>,
    calls: Calls,
}

impl Past {
    fn note(&mut self, executed: Executed) {
        if self.history.len() == HISTORY {
            self.history.pop_front();
        }
        self.history.push_back(executed);
        self.calls.executed(executed);
    }
}

/// The output, which the debugger shares with the guest's console.
struct Paper<'a> {
    writer: Box<dyn Write + 'a>,
    is_mid_line: bool,
    failure: Option<io::Error>,
}

impl Paper<'_> {
    fn write(&mut self, text: &str) {
        if self.failure.is_none() && !text.is_empty() {
            let written = self.writer.write_all(text.as_bytes());
            self.failure = written.and_then(|()| self.writer.flush()).err();
            self.is_mid_line = !text.ends_with('\n');
        }
    }

    fn end_line(&mut self) {
        if self.is_mid_line {
            self.write("\n");
        }
    }

    fn say(&mut self, line: &str) {
        self.end_line();
        self.write(&format!("{}\n", line.trim_end()));
    }
}

impl<'a> Debugger<'a> {
    /// A debugger that writes to `output`. Each run is bounded by the subject's limit.
    pub fn new(subject: Subject, output: impl Write + 'a) -> Self {
        let calls = subject.symbols.calls(subject.machine.cpus());
        let remember = |calls| Past {
            history: VecDeque::new(),
            calls,
        };
        Self {
            subject,
            paper: Paper {
                writer: Box::new(output),
                is_mid_line: false,
                failure: None,
            },
            cpu: 0,
            frame: 0,
            points: Points::default(),
            past: calls.into_iter().map(remember).collect(),
            unread: String::new(),
            ending: None,
            fault: None,
            interrupt: None,
        }
    }

    /// Stops a run when `flag` is set, as by a signal. Each command begins by clearing it.
    pub fn stop_on(&mut self, flag: Arc<AtomicBool>) {
        self.interrupt = Some(flag);
    }

    /// Says what is being debugged, and where it stands.
    pub fn greet(&mut self) {
        self.paper.say(&self.subject.title);
        self.show_position();
    }

    /// Carries out one line. It breaks at `quit`, and when the output can take no more.
    pub fn obey(&mut self, line: &str) -> Result<ControlFlow<()>> {
        if let Some(flag) = &self.interrupt {
            flag.store(false, Relaxed);
        }
        let outcome = commands::obey(self, line);
        self.paper.end_line();
        match self.paper.failure {
            Some(_) => Ok(ControlFlow::Break(())),
            None => outcome,
        }
    }

    /// Why the output can take no more, if it cannot.
    pub fn output_failure(&self) -> Option<&io::Error> {
        self.paper.failure.as_ref()
    }

    /// The machine and its program.
    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    fn is_interrupted(&self) -> bool {
        let is_flagged = (self.interrupt.as_ref()).is_some_and(|flag| flag.load(Relaxed));
        is_flagged || self.paper.failure.is_some()
    }
}

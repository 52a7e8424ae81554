//! A child process that is spoken to in lines, and that never outlives its owner.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod host;

use std::io::{self, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crate::files::read_line;
use host::Group;
pub use host::end_outside_programs_on_signals;

/// The rest of a longer line is dropped.
const MAX_LINE_BYTES: u64 = 64 << 10;
/// A program that prints faster than it is heard has to wait.
const MAX_UNREAD_LINES: usize = 256;
/// The time that a program has to end by itself.
const GRACE: Duration = Duration::from_secs(1);

/// Threads do its reading and writing, so that no call blocks beyond its deadline.
pub(super) struct Process {
    child: Child,
    /// Dropping this kills what the child has started, such as the engine behind a wrapper script.
    group: Option<Group>,
    /// `None` once its input has been closed.
    input: Option<Sender<String>>,
    output: Receiver<String>,
}

impl Process {
    pub fn spawn(program: &Path, arguments: &[String]) -> io::Result<Self> {
        let mut command = Command::new(program);
        command.args(arguments).stderr(Stdio::null());
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let (mut child, group) = Group::spawn(&mut command)?;

        let mut stdin = child.stdin.take().expect("it is piped");
        let (input, to_write) = mpsc::channel::<String>();
        thread::spawn(move || (to_write.iter()).try_for_each(|it| stdin.write_all(it.as_bytes())));
        let mut stdout = BufReader::new(child.stdout.take().expect("it is piped"));
        let (printed, output) = mpsc::sync_channel(MAX_UNREAD_LINES);
        thread::spawn(move || {
            while let Ok(Some(line)) = read_line(&mut stdout, MAX_LINE_BYTES)
                && printed.send(line.text).is_ok()
            {}
        });
        Ok(Self {
            child,
            group: Some(group),
            input: Some(input),
            output,
        })
    }

    /// Sends a line. If the program has ended, reading will tell.
    pub fn send(&self, line: &str) {
        let _ = (self.input.as_ref()).map(|input| input.send(format!("{line}\n")));
    }

    /// The next line that it prints, unless the deadline or the end of its output comes first.
    pub fn receive(&self, deadline: Instant) -> Result<String, RecvTimeoutError> {
        let left = deadline.checked_duration_since(Instant::now());
        (self.output).recv_timeout(left.ok_or(RecvTimeoutError::Timeout)?)
    }

    /// Closes its input, lets it end by itself, kills what is left, and says how it ended.
    pub fn end(&mut self) -> String {
        if self.input.take().is_some() {
            let deadline = Instant::now() + GRACE;
            while self.receive(deadline).is_ok() {}
            let _ = self.child.kill();
            self.group = None;
        }
        (self.child.wait()).map_or_else(|error| error.to_string(), |status| status.to_string())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}

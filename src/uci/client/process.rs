//! A child process that is spoken to in lines, and that never outlives its owner.

use std::collections::BTreeSet;
use std::io::{self, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crate::files::read_line;

/// The rest of a longer line is dropped.
const MAX_LINE_BYTES: u64 = 64 << 10;
/// A program that prints faster than it is heard has to wait.
const MAX_UNREAD_LINES: usize = 256;
/// The time that a program has to end by itself.
const GRACE: Duration = Duration::from_secs(1);

/// The ids of the children that are running. Each leads a process group of its own.
static RUNNING: Mutex<BTreeSet<u32>> = Mutex::new(BTreeSet::new());

fn running() -> MutexGuard<'static, BTreeSet<u32>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Threads do its reading and writing, so that no call blocks beyond its deadline.
pub(super) struct Process {
    child: Child,
    /// `None` once its input has been closed.
    input: Option<Sender<String>>,
    output: Receiver<String>,
}

impl Process {
    pub fn spawn(program: &Path, arguments: &[String]) -> io::Result<Self> {
        let mut command = Command::new(program);
        command.args(arguments).stderr(Stdio::null());
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        // What a wrapper script starts can then be ended with it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut running = running();
        let mut child = command.spawn()?;
        running.insert(child.id());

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
            let mut running = running();
            kill_group(self.child.id());
            let _ = self.child.kill();
            running.remove(&self.child.id());
        }
        (self.child.wait()).map_or_else(|error| error.to_string(), |status| status.to_string())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}

#[cfg(unix)]
fn kill_group(leader: u32) {
    use nix::sys::signal::{Signal, killpg};
    let _ = killpg(
        nix::unistd::Pid::from_raw(leader.cast_signed()),
        Signal::SIGKILL,
    );
}

#[cfg(not(unix))]
fn kill_group(_leader: u32) {}

/// Makes an interrupt or a request to terminate end every outside program, and then this one.
/// They are in process groups of their own, so Ctrl-C would not reach them.
pub fn end_outside_programs_on_signals() -> io::Result<()> {
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGINT, SIGTERM};
        let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
        thread::spawn(move || {
            for signal in &mut signals {
                // While this is held, no game can start a program or be lost by one's death.
                let running = running();
                running.iter().copied().for_each(kill_group);
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        });
    }
    Ok(())
}

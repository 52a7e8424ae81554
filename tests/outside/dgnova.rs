//! A conversation with a tape on SIMH's Nova.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

/// SIMH drops keys that a guest is too busy to take, so a saved state marks the end of start-up.
const SCRIPT: &str =
    "set cpu mdv\nset cpu 32k\nload engine.ab\nstep 1000000\nsave booted\ncont\nquit\n";

const PATIENCE: Duration = Duration::from_secs(60);

/// `dgnova` running a tape, with the teletype on its standard streams.
pub struct Simh {
    process: Child,
    keyboard: UnixStream,
    lines: Receiver<String>,
}

impl Simh {
    pub fn boot(tape: &[u8], folder: &Path) -> Self {
        fs::write(folder.join("engine.ab"), tape).unwrap();
        fs::write(folder.join("boot.ini"), SCRIPT).unwrap();
        // SIMH polls its input, and would stand still on a pipe that blocks.
        let (keyboard, input) = UnixStream::pair().unwrap();
        input.set_nonblocking(true).unwrap();
        let mut process = Command::new("dgnova")
            .arg("boot.ini")
            .current_dir(folder)
            .stdin(OwnedFd::from(input))
            .stdout(Stdio::piped())
            .spawn()
            .expect("dgnova, from the package simh, is on the path");
        let printed = BufReader::new(process.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            (printed.lines().map_while(Result::ok)).try_for_each(|l| sender.send(l))
        });
        let simh = Self {
            process,
            keyboard,
            lines,
        };
        let start = Instant::now();
        while !folder.join("booted").exists() {
            assert!(start.elapsed() < PATIENCE, "SIMH did not boot");
            thread::sleep(Duration::from_millis(10));
        }
        simh
    }

    fn line(&self) -> String {
        let line = self.lines.recv_timeout(PATIENCE);
        line.expect("SIMH answers").trim().to_owned()
    }

    pub fn ask(&mut self, request: &str) -> Vec<String> {
        write!(self.keyboard, "{request}\r").unwrap();
        let mut reply = vec![self.line()];
        while reply
            .last()
            .is_some_and(|line| line != "OK" && !line.starts_with("ERR"))
        {
            reply.push(self.line());
        }
        reply
    }
}

impl Drop for Simh {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

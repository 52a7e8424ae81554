//! An engine as rustc builds it, on a thread of its own.

#![expect(clippy::disallowed_types, reason = "the host is this machine")]

use std::any::Any;
use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, TryRecvError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use ironmate_machine::host::{self, Terminal};
use sim_core::{Console, Fault, Machine, Stop};

use crate::{Engine, Error};

/// An engine keeps all its state on the stack. Only the part that it touches costs anything.
const STACK_BYTES: usize = 256 << 20;

/// Dropping this closes the guest's keyboard, which stops any search and ends the thread.
pub(super) struct Native {
    keys: Sender<Vec<u8>>,
    lines: Receiver<Vec<u8>>,
    guest: Option<JoinHandle<Option<()>>>,
    power_on: Instant,
    printed: Vec<u8>,
    stops_on_output: bool,
}

impl Native {
    pub(super) fn boot(engine: &Engine) -> Result<Self, Error> {
        let main = engine.native()?;
        let (keys, typed) = mpsc::channel();
        let (printed, lines) = mpsc::channel();
        let console = Channels {
            typed,
            unread: VecDeque::new(),
            printed,
            line: Vec::new(),
        };
        let guest = thread::Builder::new()
            .name(engine.name().to_owned())
            .stack_size(STACK_BYTES)
            .spawn(move || host::run(console, main))
            .map_err(|error| Error::Fault(format!("its thread cannot start: {error}")))?;
        Ok(Self {
            keys,
            lines,
            guest: Some(guest),
            power_on: Instant::now(),
            printed: Vec::new(),
            stops_on_output: false,
        })
    }

    fn cause_of_death(&mut self) -> String {
        let panic = self.guest.take().and_then(|guest| guest.join().err());
        let message = panic.as_deref().and_then(panic_message);
        message.unwrap_or("the engine has ended").to_owned()
    }
}

fn panic_message(panic: &(dyn Any + Send)) -> Option<&str> {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or(panic.downcast_ref().copied())
}

impl Console for Native {
    fn type_bytes(&mut self, bytes: &[u8]) {
        // If the guest has died, the next run says so.
        let _ = self.keys.send(bytes.to_vec());
    }

    fn take_output(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.printed)
    }

    fn stop_on_output(&mut self, stop: bool) {
        self.stops_on_output = stop;
    }
}

/// The thread runs by itself, so a run only collects its lines, by the host's clock.
impl Machine for Native {
    fn run(&mut self, deadline: Duration) -> Stop {
        loop {
            match (self.lines).recv_timeout(deadline.saturating_sub(self.elapsed())) {
                Ok(line) => self.printed.extend(line),
                Err(RecvTimeoutError::Timeout) => return Stop::Limit,
                Err(RecvTimeoutError::Disconnected) => {
                    let (cpu, address, cause) = (0, 0, self.cause_of_death());
                    return Stop::Fault(Fault {
                        cpu,
                        address,
                        cause,
                    });
                }
            }
            if self.stops_on_output {
                return Stop::Output;
            }
        }
    }

    fn elapsed(&self) -> Duration {
        self.power_on.elapsed()
    }
}

/// The guest's end of the two channels.
struct Channels {
    typed: Receiver<Vec<u8>>,
    unread: VecDeque<u8>,
    printed: Sender<Vec<u8>>,
    line: Vec<u8>,
}

impl Terminal for Channels {
    fn put(&mut self, character: u8) {
        self.line.push(character);
        if character == b'\n' {
            // If the host has gone, the keyboard says so.
            let _ = self.printed.send(std::mem::take(&mut self.line));
        }
    }

    fn get(&mut self) -> Option<u8> {
        while self.unread.is_empty() {
            self.unread.extend(self.typed.recv().ok()?);
        }
        self.unread.pop_front()
    }

    fn key_waiting(&mut self) -> bool {
        match self.typed.try_recv() {
            Ok(keys) => self.unread.extend(keys),
            Err(TryRecvError::Empty) => {}
            Err(TryRecvError::Disconnected) => return true,
        }
        !self.unread.is_empty()
    }
}

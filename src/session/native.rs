//! An engine as rustc builds it, on a thread of its own.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, TryRecvError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use ironmate_machine::host::{self, Terminal};

use super::computer::{Computer, Pause, Processor};
use super::{Usage, cray, nova};
use crate::profile::Profiler;
use crate::{Engine, Error, Family};

/// An engine keeps all its state on the stack. Only the part that it touches costs anything.
const STACK_BYTES: usize = 256 << 20;

/// Dropping this closes the guest's keyboard, which stops any search and ends the thread.
pub(super) struct Native {
    keys: Sender<Vec<u8>>,
    lines: Receiver<Vec<u8>>,
    guest: Option<JoinHandle<Option<()>>>,
    power_on: Instant,
    family: Family,
}

impl Native {
    pub(super) fn boot(engine: &Engine) -> Result<Self, Error> {
        let main = engine.native()?;
        let (keys, typed) = mpsc::channel();
        let (printed, lines) = mpsc::channel();
        let console = Console {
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
            family: engine.family(),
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

impl Computer for Native {
    fn type_bytes(&mut self, bytes: &[u8]) {
        // If the guest has died, the next run says so.
        let _ = self.keys.send(bytes.to_vec());
    }

    fn run(&mut self, deadline: Duration, _: Option<&mut Profiler>) -> Result<Pause, Error> {
        match self.lines.recv_timeout(deadline.saturating_sub(self.now())) {
            Ok(line) => Ok(Pause::Printed(line)),
            Err(RecvTimeoutError::Timeout) => Ok(Pause::Deadline),
            Err(RecvTimeoutError::Disconnected) => Err(Error::Fault(self.cause_of_death())),
        }
    }

    fn now(&self) -> Duration {
        self.power_on.elapsed()
    }

    fn usage(&self) -> Option<Usage> {
        None
    }

    fn processor(&self, _: usize) -> Option<Processor<'_>> {
        None
    }

    fn tick_picos(&self) -> u64 {
        match self.family {
            Family::Nova => nova::TICK_PICOS,
            Family::Cray => cray::NATIVE_TICK_PICOS,
        }
    }

    fn patience(&self) -> Duration {
        Duration::from_secs(60)
    }
}

/// The guest's end of the two channels.
struct Console {
    typed: Receiver<Vec<u8>>,
    unread: VecDeque<u8>,
    printed: Sender<Vec<u8>>,
    line: Vec<u8>,
}

impl Terminal for Console {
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

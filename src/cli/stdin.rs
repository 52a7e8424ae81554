//! Standard input as a guest's keys.

use std::io::{self, ErrorKind, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use ironmate::program::{Arrival, KeySource};

/// How often a wait looks for an interrupt.
const GLANCE: Duration = Duration::from_millis(50);

/// Standard input, which is not read until the first key is wanted.
pub struct Stdin {
    arrivals: Option<Receiver<io::Result<Vec<u8>>>>,
    /// How long a silent pipe is waited for, by the host's clock.
    timeout: Duration,
    /// Whether that time has run out since the last key came.
    is_silent: bool,
    /// Ends any wait.
    interrupt: Arc<AtomicBool>,
}

impl Stdin {
    pub fn new(timeout: Duration, interrupt: Arc<AtomicBool>) -> Self {
        Self {
            arrivals: None,
            timeout,
            is_silent: false,
            interrupt,
        }
    }
}

impl KeySource for Stdin {
    fn receive(&mut self, wait: bool) -> io::Result<Arrival> {
        let arrivals = match &mut self.arrivals {
            Some(arrivals) => arrivals,
            unopened => unopened.insert(listen()?),
        };
        let waits = wait && !self.is_silent;
        let (timeout, start) = (
            if waits { self.timeout } else { Duration::ZERO },
            Instant::now(),
        );
        let arrival = loop {
            let left = timeout.saturating_sub(start.elapsed());
            match arrivals.recv_timeout(left.min(GLANCE)) {
                Err(RecvTimeoutError::Timeout)
                    if left > GLANCE && !self.interrupt.load(Relaxed) => {}
                arrival => break arrival,
            }
        };
        match arrival {
            Ok(bytes) => {
                self.is_silent = false;
                bytes.map(Arrival::Bytes)
            }
            Err(RecvTimeoutError::Timeout) => {
                self.is_silent |= wait;
                Ok(Arrival::Silence)
            }
            Err(RecvTimeoutError::Disconnected) => Ok(Arrival::End),
        }
    }
}

/// Reads on another thread, because a read cannot be given up. It stays just ahead of the guest.
fn listen() -> io::Result<Receiver<io::Result<Vec<u8>>>> {
    let (sender, receiver) = sync_channel(0);
    thread::Builder::new().spawn(move || {
        let mut buffer = [0; 4096];
        loop {
            let arrival = match io::stdin().read(&mut buffer) {
                Ok(0) => break,
                Ok(length) => Ok(buffer[..length].to_vec()),
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => Err(error),
            };
            let is_last = arrival.is_err();
            if sender.send(arrival).is_err() || is_last {
                break;
            }
        }
    })?;
    Ok(receiver)
}

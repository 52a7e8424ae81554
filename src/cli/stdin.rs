//! Standard input as a guest's keys.

use std::io::{self, ErrorKind, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread;
use std::time::Duration;

use ironmate::program::{Arrival, KeySource};

/// Standard input, which is not read until the first key is wanted.
pub struct Stdin {
    arrivals: Option<Receiver<io::Result<Vec<u8>>>>,
    /// How long a silent pipe is waited for, by the host's clock.
    timeout: Duration,
    /// Whether that time has run out since the last key came.
    is_silent: bool,
}

impl Stdin {
    pub fn new(timeout: Duration) -> Self {
        Self {
            arrivals: None,
            timeout,
            is_silent: false,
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
        match arrivals.recv_timeout(if waits { self.timeout } else { Duration::ZERO }) {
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

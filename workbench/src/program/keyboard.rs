//! Where a guest's keys come from: a script, or a person at a terminal.
//!
//! Nothing is read until the guest wants a key, so one that never does leaves its input alone.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use encoding_rs::{UTF_8, X_USER_DEFINED};

use super::{MAX_FILE_BYTES, ProgramError, Result};

const ESCAPE: u8 = 0o33;

/// Where the bytes that are typed come from.
pub trait KeySource {
    /// The next bytes. Unless asked to `wait`, it gives only those that have already come.
    fn receive(&mut self, wait: bool) -> io::Result<Arrival>;
}

/// What a [`KeySource`] has to give.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Arrival {
    /// These have been typed.
    Bytes(Vec<u8>),
    /// Nothing has come, though something may yet.
    Silence,
    /// Nothing more will come.
    End,
}

/// A reader, which is waited for however long it takes.
struct Blocking<R>(R);

impl<R: Read> KeySource for Blocking<R> {
    fn receive(&mut self, _wait: bool) -> io::Result<Arrival> {
        let mut buffer = [0; 4096];
        Ok(match self.0.read(&mut buffer) {
            Ok(0) => Arrival::End,
            Err(error) if error.kind() == ErrorKind::Interrupted => Arrival::Bytes(Vec::new()),
            length => Arrival::Bytes(buffer[..length?].to_vec()),
        })
    }
}

/// A guest's keyboard. Each line end, of whatever kind, is typed as one carriage return.
pub struct Keyboard {
    source: Box<dyn KeySource + Send>,
    has_read: bool,
    decoder: Decoder,
    keys: VecDeque<u8>,
    is_terminal: bool,
    types_ahead: bool,
    typed: Vec<u8>,
    interrupt: Arc<AtomicBool>,
}

/// Why there is no key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lack {
    End,
    Silence,
    Interrupt,
}

impl Keyboard {
    /// Keys from a reader, as a [stream](Self::stream) that is never given up.
    pub fn script(source: impl Read + Send + 'static) -> Self {
        Self::stream(Blocking(source))
    }

    /// Keys from a file or a pipe, each typed when the guest waits for one. No simulated time
    /// passes while the next is on its way, so the run does not depend on when they arrive.
    pub fn stream(source: impl KeySource + Send + 'static) -> Self {
        Self {
            source: Box::new(source),
            has_read: false,
            decoder: Decoder::new(),
            keys: VecDeque::new(),
            is_terminal: false,
            types_ahead: false,
            typed: Vec::new(),
            interrupt: Arc::default(),
        }
    }

    /// Keys from a person, whose escape key reaches even a busy guest.
    pub fn terminal(source: impl KeySource + Send + 'static) -> Self {
        Self {
            is_terminal: true,
            ..Self::stream(source)
        }
    }

    /// Offers each key as soon as the guest has taken the last, for guests that look for keys and
    /// never wait. A script is then read to its end before the run begins.
    pub fn type_ahead(&mut self) {
        self.types_ahead = true;
    }

    /// Ends the run when `flag` is set, as by a signal. A source that is waiting should then give up.
    pub fn stop_on(&mut self, flag: Arc<AtomicBool>) {
        self.interrupt = flag;
    }

    pub(super) fn is_interrupted(&self) -> bool {
        self.interrupt.load(Relaxed)
    }

    /// Whether the input so far stops in the middle of a line.
    pub fn is_mid_line(&self) -> bool {
        self.decoder.is_mid_line()
    }

    /// The keys that a guest has been given, up to about the size of the largest file.
    pub fn typed(&self) -> &[u8] {
        &self.typed
    }

    pub(super) fn press(&mut self, keys: &[u8], machine: &mut dyn sim_core::Inspect) {
        machine.type_bytes(keys);
        if self.typed.len() < MAX_FILE_BYTES {
            self.typed.extend(keys);
        }
    }

    /// Presses the keys that have been read and are being held.
    pub(super) fn press_all(&mut self, machine: &mut dyn sim_core::Inspect) {
        let keys = Vec::from(std::mem::take(&mut self.keys));
        self.press(&keys, machine);
    }

    /// The key for a guest that is waiting, or if not `for_certain`, that seems to be. A person is
    /// not waited for on a guess, since the guest may have more to do first.
    pub(super) fn next(&mut self, for_certain: bool) -> Result<std::result::Result<u8, Lack>> {
        loop {
            if let Some(key) = self.keys.pop_front() {
                return Ok(Ok(key));
            }
            if let Some(lack) = self.receive(for_certain || !self.is_terminal)? {
                return Ok(Err(lack));
            }
        }
    }

    /// The keys that are not to be held until the guest waits.
    pub(super) fn urgent(&mut self) -> Result<Vec<u8>> {
        if self.is_terminal && (self.types_ahead || self.has_read) {
            self.receive(false)?;
            let is_urgent = |key: &u8| self.types_ahead || *key == ESCAPE;
            let (urgent, held): (Vec<_>, _) = self.keys.drain(..).partition(is_urgent);
            self.keys = held.into();
            Ok(urgent)
        } else if self.types_ahead && !self.has_read {
            Ok(self.rest()?.0)
        } else {
            Ok(Vec::new())
        }
    }

    /// All the keys that are still to come, and why there are no more.
    pub(super) fn rest(&mut self) -> Result<(Vec<u8>, Lack)> {
        while self.keys.len() <= MAX_FILE_BYTES {
            if let Some(lack) = self.receive(true)? {
                return Ok((self.keys.drain(..).collect(), lack));
            }
        }
        let cause = format!("it is longer than {} MiB", MAX_FILE_BYTES >> 20);
        Err(ProgramError::Input(io::Error::other(cause)))
    }

    fn receive(&mut self, wait: bool) -> Result<Option<Lack>> {
        self.has_read = true;
        let arrival = self.source.receive(wait).map_err(ProgramError::Input)?;
        match arrival {
            Arrival::Bytes(bytes) => self.decoder.push(&bytes, false, &mut self.keys),
            _ if self.is_interrupted() => return Ok(Some(Lack::Interrupt)),
            Arrival::Silence => return Ok(Some(Lack::Silence)),
            Arrival::End if self.decoder.finish(&mut self.keys) => {}
            Arrival::End => return Ok(Some(Lack::End)),
        }
        Ok(None)
    }
}

/// Turns bytes into keys, however they were batched.
struct Decoder {
    /// Obeys a byte-order mark. Without one, each byte maps to a character and back unchanged.
    characters: encoding_rs::Decoder,
    last: Option<u8>,
    has_lines: bool,
}

impl Decoder {
    fn new() -> Self {
        Self {
            characters: X_USER_DEFINED.new_decoder(),
            last: None,
            has_lines: false,
        }
    }

    fn push(&mut self, bytes: &[u8], is_last: bool, keys: &mut VecDeque<u8>) {
        let room = self.characters.max_utf8_buffer_length(bytes.len());
        let mut text = String::with_capacity(room.expect("the bytes fit in memory"));
        let _ = self.characters.decode_to_string(bytes, &mut text, is_last);
        let typed = match self.characters.encoding() {
            encoding if encoding == UTF_8 => text.into_bytes(),
            encoding if encoding == X_USER_DEFINED => encoding.encode(&text).0.into_owned(),
            _ => Vec::from_iter(text.chars().map(|wide| wide.try_into().unwrap_or(b'?'))),
        };
        typed.into_iter().for_each(|key| self.press(key, keys));
    }

    /// Deals with the end of the input, and says whether that made any keys.
    fn finish(&mut self, keys: &mut VecDeque<u8>) -> bool {
        let before = keys.len();
        self.push(&[], true, keys);
        // A source can be asked again after its end, and a finished decoder cannot.
        let encoding = self.characters.encoding();
        self.characters = encoding.new_decoder_without_bom_handling();
        // Some editors leave the last line of a text unended. Keys that form no lines are as meant.
        if self.has_lines && self.is_mid_line() {
            self.press(b'\n', keys);
        }
        keys.len() > before
    }

    fn press(&mut self, key: u8, keys: &mut VecDeque<u8>) {
        self.has_lines |= is_line_end(key);
        match (self.last.replace(key), key) {
            (Some(b'\r'), b'\n') => {}
            (_, b'\n') => keys.push_back(b'\r'),
            _ => keys.push_back(key),
        }
    }

    fn is_mid_line(&self) -> bool {
        self.last.is_some_and(|last| !is_line_end(last))
    }
}

fn is_line_end(character: u8) -> bool {
    matches!(character, b'\r' | b'\n')
}

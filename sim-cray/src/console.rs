//! The console. **This is our invention**: a real X-MP had no terminal of its own, and talked to
//! a front-end computer through its I/O subsystem, which is not modelled.
//!
//! A program that defines the word label `CONSOLE` has a mailbox of three words there, which an
//! imaginary front end serves in no time. Only scalar stores get its attention.

use std::collections::VecDeque;

use crate::image::MAILBOX_WORDS;
use crate::{Memory, WordAddress};

/// A store here prints a character.
const PRINTER: u32 = 0;
/// Holds the next typed character, or 0. A store of 0 takes it.
const KEYBOARD: u32 = 1;
/// A store here parks the CPU until there is a character.
const WAIT: u32 = 2;

/// The host's side of the console.
#[derive(Clone, Debug, Default)]
pub struct Console {
    mailbox: Option<WordAddress>,
    typed: VecDeque<u8>,
    /// Whether the host has typed, or loaded a program, since the last run.
    has_news: bool,
    printed: Vec<u8>,
    stop_on_output: bool,
}

/// What a store to the mailbox means for the run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Request {
    Continue,
    Stop,
    Park,
}

impl Console {
    /// Queues characters for the guest. NULs are dropped, since 0 in the mailbox means "none".
    pub fn type_bytes(&mut self, bytes: &[u8]) {
        self.typed.extend(bytes.iter().filter(|&&byte| byte != 0));
        self.has_news = true;
    }

    /// How many typed characters have yet to reach the mailbox.
    pub fn keys_queued(&self) -> usize {
        self.typed.len()
    }

    /// What the guest has printed since the last call, without parity bits, NULs and rubouts.
    pub fn take_output(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.printed)
    }

    /// Whether a run returns [`crate::Stop::Output`] after each printed character.
    pub fn stop_on_output(&mut self, stop: bool) {
        self.stop_on_output = stop;
    }

    pub(crate) fn attach(&mut self, mailbox: Option<WordAddress>) {
        self.mailbox = mailbox;
        self.has_news = true;
    }

    pub(crate) fn take_news(&mut self) -> bool {
        std::mem::take(&mut self.has_news)
    }

    pub(crate) fn mailbox(&self) -> Option<WordAddress> {
        self.mailbox
    }

    #[inline]
    pub(crate) fn owns(&self, address: WordAddress) -> bool {
        (self.mailbox).is_some_and(|first| address.get().wrapping_sub(first.get()) < MAILBOX_WORDS)
    }

    /// Answers a store that has just been made to the mailbox.
    pub(crate) fn serve(&mut self, address: WordAddress, memory: &mut Memory) -> Request {
        let has_key = self.offer_key(memory);
        match self.mailbox.map(|first| address.get() - first.get()) {
            Some(PRINTER) => self.print(memory.get(address).unwrap_or(0) as u8),
            Some(WAIT) if !has_key => Request::Park,
            _ => Request::Continue,
        }
    }

    fn print(&mut self, byte: u8) -> Request {
        let Some(character) = sim_core::printable(byte) else {
            return Request::Continue;
        };
        self.printed.push(character);
        if self.stop_on_output {
            Request::Stop
        } else {
            Request::Continue
        }
    }

    /// Refills the keyboard word if it is empty, and says whether it now holds a character.
    pub(crate) fn offer_key(&mut self, memory: &mut Memory) -> bool {
        let keyboard = self.mailbox.map(|first| first.offset(KEYBOARD));
        let Some(key) = keyboard.and_then(|address| memory.get_mut(address)) else {
            return false;
        };
        if *key == 0 {
            *key = self.typed.pop_front().map_or(0, u64::from);
        }
        *key != 0
    }
}

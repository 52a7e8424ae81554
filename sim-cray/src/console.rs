//! The console. **This is our invention**: a real X-MP had no terminal of its own, and talked to
//! a front-end computer through its I/O subsystem, which is not modelled.
//!
//! A program that defines the word label `CONSOLE` has a mailbox of three words there, which an
//! imaginary front end serves in no time. Only scalar stores get its attention. Whatever is more
//! than a character or a key goes to a [`FrontEnd`](crate::FrontEnd).

use std::collections::VecDeque;

use crate::front_end::request_in;
use crate::image::MAILBOX_WORDS;
use crate::{Keystroke, Memory, Terminal, WordAddress};

/// A store here prints a character, or calls the front end.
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
    input: Input,
    /// Whether the host has typed, ended the input or loaded a program since the last run.
    has_news: bool,
    printed: Vec<u8>,
    stop_on_output: bool,
}

/// What follows the keys that have been typed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Input {
    #[default]
    Open,
    Ended,
    /// The front end has seen the end.
    Reported,
}

/// What a store to the mailbox means for the run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Request {
    Continue,
    Stop,
    Park,
    /// The front end is to serve the request at this address.
    Call(WordAddress),
}

impl Console {
    /// Queues characters for the guest. NULs are dropped, since 0 in the mailbox means "none".
    pub fn type_bytes(&mut self, bytes: &[u8]) {
        self.typed.extend(bytes.iter().filter(|&&byte| byte != 0));
        if !bytes.is_empty() {
            self.input = Input::Open;
        }
        self.has_news = true;
    }

    /// Puts [`Keystroke::End`] after the queued characters. Returns false, and does nothing, if a
    /// front end has taken one since the last character was typed.
    pub fn end_input(&mut self) -> bool {
        let is_news = self.input != Input::Reported;
        if is_news {
            self.input = Input::Ended;
            self.has_news = true;
        }
        is_news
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
        self.input = Input::Open;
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
        let word = memory.get(address).unwrap_or(0);
        match self.mailbox.map(|first| address.get() - first.get()) {
            Some(PRINTER) => match request_in(word) {
                Some(request) => Request::Call(request),
                None if self.lend(|console| console.print(&[word as u8])).1 => Request::Stop,
                None => Request::Continue,
            },
            Some(WAIT) if !has_key => Request::Park,
            _ => Request::Continue,
        }
    }

    /// Gives the result of `work`, and whether the run is to stop for what it printed.
    pub(crate) fn lend<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let before = self.printed.len();
        let result = work(self);
        (result, self.stop_on_output && self.printed.len() > before)
    }

    /// Refills the keyboard word if it is empty, and says whether it now holds a character.
    pub(crate) fn offer_key(&mut self, memory: &mut Memory) -> bool {
        let Some(key) = self.keyboard(memory) else {
            return false;
        };
        if *key == 0 {
            *key = self.typed.pop_front().map_or(0, u64::from);
        }
        *key != 0
    }

    /// Returns the character in the keyboard word to the queue, where a front end looks for it.
    pub(crate) fn withdraw_key(&mut self, memory: &mut Memory) {
        if let Some(key @ 1..) = self.keyboard(memory).map(|key| std::mem::take(key) as u8) {
            self.typed.push_front(key);
        }
    }

    fn keyboard<'a>(&self, memory: &'a mut Memory) -> Option<&'a mut u64> {
        memory.get_mut(self.mailbox?.offset(KEYBOARD))
    }
}

impl Terminal for Console {
    fn print(&mut self, text: &[u8]) {
        let characters = text.iter().copied().filter_map(sim_core::printable);
        self.printed.extend(characters);
    }

    fn take_key(&mut self) -> Option<Keystroke> {
        match self.typed.pop_front() {
            Some(key) => Some(Keystroke::Typed(key)),
            None if self.input == Input::Ended => {
                self.input = Input::Reported;
                Some(Keystroke::End)
            }
            None => None,
        }
    }
}

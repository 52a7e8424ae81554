//! The front-end computer, which does a guest's input and output. Its link is **our invention**.
//!
//! A guest calls it by storing [`REQUEST_MARK`] and the address of a request in the word `CONSOLE`.
//! What a request holds is between the guest and the front end.

use crate::{Clocks, Memory, Time, WordAddress};

/// The upper half of a word that calls the front end: `CALL` in ASCII. The lower half is the word
/// address of the request.
pub const REQUEST_MARK: u64 = (u32::from_be_bytes(*b"CALL") as u64) << 32;

/// The address of the request, if `word` is a call.
pub(crate) fn request_in(word: u64) -> Option<WordAddress> {
    let address = u32::try_from(word ^ REQUEST_MARK).ok()?;
    Some(WordAddress::new(address))
}

/// What serves a guest's requests. Calls come one at a time, in the order of simulated time.
pub trait FrontEnd: Send {
    /// Serves one request.
    fn serve(&mut self, call: Call<'_>) -> Reply;

    /// A program has been loaded, so what the last one left unfinished will stay so.
    fn begin_job(&mut self) {}
}

/// A request, and all that the front end may use to serve it.
pub struct Call<'a> {
    /// The number of the CPU that calls.
    pub cpu: usize,
    /// Where the guest says that the request is, which may be outside memory.
    pub request: WordAddress,
    /// Common memory.
    pub memory: &'a mut Memory,
    /// The machine's clock period.
    pub clock_period: Time,
    /// The console.
    pub terminal: &'a mut dyn Terminal,
}

/// What came of a [`Call`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// The CPU goes on after waiting so long.
    Done(Clocks),
    /// The CPU parks, and the same call is made again when there are more keys, or their end.
    NeedsKeys,
    /// The store is a guest fault, for this reason.
    Fault(String),
    /// Every CPU exits.
    EndOfJob,
}

/// The front end's side of the console.
pub trait Terminal {
    /// Prints, as storing each character in the mailbox would.
    fn print(&mut self, text: &[u8]);

    /// Takes the next key, if there is one yet.
    fn take_key(&mut self) -> Option<Keystroke>;
}

/// What a keyboard gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keystroke {
    /// A character. A line ends in a carriage return.
    Typed(u8),
    /// The end of the input.
    End,
}

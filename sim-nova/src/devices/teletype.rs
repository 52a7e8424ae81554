//! The teletype's keyboard, `TTI`, and printer, `TTO`.
//!
//! Modelled: a fixed time for each character, and no echo but the program's. Not modelled: the
//! teletype's own tape reader, and overrun. Unlike the real keyboard, this one keeps a key on offer
//! until the program has noticed it, so that neither haste nor a reset loses one.

use std::collections::VecDeque;

use super::{Buffer, Device, Flags};
use crate::time::Time;

/// Even an instant printer is Busy for a few instructions, unless the program waits for it:
/// diagnostics look for the flag, and drivers count on finishing before their own interrupt.
const MOMENT: Time = Time::from_micros(50);

#[derive(Clone, Debug, Default)]
pub(crate) struct Keyboard {
    pub state: KeyboardState,
    pub character_time: Time,
    /// Keys to be offered as soon as the program has taken the one before.
    pub keys: VecDeque<u8>,
    /// Keys to be offered only when the program is idle.
    pub held_keys: VecDeque<u8>,
    next_key_at: Time,
}

/// All of the keyboard that an instruction can change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct KeyboardState {
    flags: Flags,
    buffer: u8,
    /// Done was set for the first of the keys, which is not yet in the buffer.
    offered: bool,
    /// The key in the buffer has not been read.
    unread: bool,
}

impl Keyboard {
    fn is_vacant(&self) -> bool {
        self.state.flags != Flags::Done && self.keys.is_empty()
    }

    pub fn has_nothing_to_give(&self) -> bool {
        self.is_vacant() && self.held_keys.is_empty()
    }

    pub fn can_release_key(&self) -> bool {
        self.is_vacant() && !self.held_keys.is_empty()
    }

    pub fn release_key(&mut self) {
        self.keys.extend(self.held_keys.pop_front());
    }
}

impl Device for Keyboard {
    fn flags(&mut self) -> &mut Flags {
        &mut self.state.flags
    }

    fn start(&mut self, _: Time) {
        self.state.flags = Flags::Busy(Time::NEVER);
    }

    fn input(&mut self, buffer: Buffer) -> u16 {
        if buffer != Buffer::A {
            return 0;
        }
        // A program may clear Done first and read afterwards, when the next key is already on offer.
        if !self.state.unread {
            self.observe();
        }
        self.state.unread = false;
        self.state.buffer.into()
    }

    fn due(&mut self) -> Time {
        if self.state.flags == Flags::Done || self.keys.is_empty() {
            Time::NEVER
        } else if self.state.offered {
            Time::ZERO
        } else {
            self.next_key_at
        }
    }

    fn complete(&mut self, now: Time) {
        self.state.flags = Flags::Done;
        if !self.state.offered {
            self.state.offered = true;
            self.next_key_at = now + self.character_time;
        }
    }

    fn observe(&mut self) {
        if self.state.flags == Flags::Done
            && self.state.offered
            && let Some(key) = self.keys.pop_front()
        {
            self.state = KeyboardState {
                buffer: key,
                offered: false,
                unread: true,
                ..self.state
            };
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Printer {
    flags: Flags,
    buffer: u8,
    /// `None` if it is instant.
    pub character_time: Option<Time>,
    pub paper: Vec<u8>,
}

impl Printer {
    /// The program is about to wait for the printer. Tells whether that made it finish.
    pub fn hurry(&mut self) -> bool {
        let finishes = self.character_time.is_none() && self.flags.is_busy();
        if finishes {
            self.flags = Flags::Done;
        }
        finishes
    }
}

impl Device for Printer {
    fn flags(&mut self) -> &mut Flags {
        &mut self.flags
    }

    fn start(&mut self, now: Time) {
        self.paper.extend(sim_core::printable(self.buffer));
        self.flags = Flags::Busy(now + self.character_time.unwrap_or(MOMENT));
    }

    fn output(&mut self, buffer: Buffer, word: u16) {
        if buffer == Buffer::A {
            self.buffer = word as u8;
        }
    }
}

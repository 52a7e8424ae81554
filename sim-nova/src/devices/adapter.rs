//! One machine's Multiprocessor Communications Adapter: transmitter `MCAT` and receiver `MCAR`.
//!
//! These are the registers as a program sees them; the network moves the words. All but the device
//! codes is recalled, and `docs/nova.md` gives the programming model exactly.

use super::{Buffer, Device, Flags};
use crate::address::Address;
use crate::time::Time;

const RECEIVER_SHIFT: u32 = 12;
const TRANSMITTER_SHIFT: u32 = 8;
const TIMED_OUT: u16 = 0o10;
const LOCKED: u16 = 0o4;
const TRANSMITTER_COUNT_DONE: u16 = 0o2;
const RECEIVER_COUNT_DONE: u16 = 0o1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Adapter {
    pub transmitter: Transmitter,
    pub receiver: Receiver,
}

impl Adapter {
    pub fn new(number: u16) -> Self {
        Self {
            transmitter: Transmitter {
                number,
                ..Transmitter::default()
            },
            receiver: Receiver {
                number,
                ..Receiver::default()
            },
        }
    }

    /// Whether a transfer is sure to end, by its count or by a time-out.
    pub fn is_working(&self) -> bool {
        self.transmitter.channel.is_busy() || self.receiver.is_expecting()
    }
}

/// One end of a transfer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Channel {
    flags: Flags,
    pub address: Address,
    /// Negative, counting up to zero.
    count: u16,
    timed_out: bool,
    count_done: bool,
    /// When it was started, or last moved a word.
    pub last_progress: Time,
}

impl Channel {
    pub fn is_busy(&self) -> bool {
        self.flags.is_busy()
    }

    pub fn count_word(&mut self, now: Time) {
        self.address = self.address.offset(1);
        self.count = self.count.wrapping_add(1);
        self.last_progress = now;
        if self.count == 0 {
            self.count_done = true;
            self.flags = Flags::Done;
        }
    }

    pub fn time_out(&mut self) {
        self.timed_out = true;
        self.flags = Flags::Done;
    }

    fn start(&mut self, now: Time) {
        self.clear();
        self.flags = Flags::Busy(Time::NEVER);
        self.last_progress = now;
    }

    fn clear(&mut self) {
        (self.flags, self.timed_out, self.count_done) = (Flags::Clear, false, false);
    }

    fn input(&self, buffer: Buffer, status: u16, count_done: u16) -> u16 {
        match buffer {
            Buffer::A => self.address.value(),
            Buffer::B => self.count,
            Buffer::C => status | bit(self.timed_out, TIMED_OUT) | bit(self.count_done, count_done),
        }
    }

    fn output(&mut self, buffer: Buffer, word: u16) {
        match buffer {
            Buffer::A => self.address = Address::new(word),
            Buffer::B => self.count = word,
            Buffer::C => {}
        }
    }
}

fn bit(condition: bool, bit: u16) -> u16 {
    if condition { bit } else { 0 }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Transmitter {
    pub channel: Channel,
    pub number: u16,
    pub destination: u16,
}

impl Device for Transmitter {
    fn flags(&mut self) -> &mut Flags {
        &mut self.channel.flags
    }

    fn start(&mut self, now: Time) {
        self.channel.start(now);
    }

    fn clear(&mut self) {
        self.channel.clear();
    }

    fn input(&mut self, buffer: Buffer) -> u16 {
        let status = self.destination << RECEIVER_SHIFT | self.number << TRANSMITTER_SHIFT;
        self.channel.input(buffer, status, TRANSMITTER_COUNT_DONE)
    }

    fn output(&mut self, buffer: Buffer, word: u16) {
        match buffer {
            Buffer::C => self.destination = word >> RECEIVER_SHIFT,
            _ => self.channel.output(buffer, word),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Receiver {
    pub channel: Channel,
    number: u16,
    /// The transmitter that sent the last word.
    source: u16,
    locked: bool,
}

impl Receiver {
    pub fn accepts(&self, transmitter: u16) -> bool {
        self.channel.is_busy() && (!self.locked || self.source == transmitter)
    }

    pub fn lock_onto(&mut self, transmitter: u16) {
        (self.source, self.locked) = (transmitter, true);
    }

    /// Whether it is waiting for one transmitter in particular, and so can time out.
    pub fn is_expecting(&self) -> bool {
        self.channel.is_busy() && self.locked
    }
}

impl Device for Receiver {
    fn flags(&mut self) -> &mut Flags {
        &mut self.channel.flags
    }

    fn start(&mut self, now: Time) {
        self.channel.start(now);
    }

    fn clear(&mut self) {
        self.channel.clear();
        self.locked = false;
    }

    fn input(&mut self, buffer: Buffer) -> u16 {
        let numbers = self.number << RECEIVER_SHIFT | self.source << TRANSMITTER_SHIFT;
        self.channel.input(
            buffer,
            numbers | bit(self.locked, LOCKED),
            RECEIVER_COUNT_DONE,
        )
    }

    fn output(&mut self, buffer: Buffer, word: u16) {
        self.channel.output(buffer, word);
    }
}

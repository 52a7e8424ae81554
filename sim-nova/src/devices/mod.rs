//! The input-output bus and the devices on it.
//!
//! Modelled: each device's Busy and Done flags, buffers and interrupt request, and priority by
//! place on the bus. Devices do not tick: each says when it is next due. Any other device code
//! reads as zero with both flags clear.

mod adapter;
mod clock;
mod paper;
mod teletype;

use std::mem::take;

pub(crate) use adapter::Adapter;
pub(crate) use teletype::{Keyboard, Printer};

use crate::console::Console;
use crate::isa::code;
use crate::model::Model;
use crate::time::Time;
use clock::Clock;
use paper::{Punch, Reader};

/// Each device's code and its bit in the interrupt mask, nearest to the processor first.
const PRIORITIES: [(u8, u16); 7] = [
    (code::MCAT, mask_bit(12)),
    (code::MCAR, mask_bit(12)),
    (code::PTR, mask_bit(11)),
    (code::PTP, mask_bit(13)),
    (code::RTC, CLOCK_MASK),
    (code::TTI, KEYBOARD_MASK),
    (code::TTO, mask_bit(15)),
];
pub(crate) const CLOCK_MASK: u16 = mask_bit(13);
pub(crate) const KEYBOARD_MASK: u16 = mask_bit(14);

const fn mask_bit(bit: u32) -> u16 {
    0o100000 >> bit
}

/// The state of a device's dealings with the program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Flags {
    #[default]
    Clear,
    /// Busy is set; Done will replace it at this time, which may be never.
    Busy(Time),
    Done,
}

impl Flags {
    pub fn is_busy(self) -> bool {
        matches!(self, Self::Busy(_))
    }

    pub fn due(self) -> Time {
        match self {
            Self::Busy(due) => due,
            Self::Clear | Self::Done => Time::NEVER,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Buffer {
    A,
    B,
    C,
}

pub(crate) trait Device {
    fn flags(&mut self) -> &mut Flags;

    /// The S pulse.
    fn start(&mut self, now: Time);

    fn input(&mut self, _: Buffer) -> u16 {
        0
    }

    fn output(&mut self, _: Buffer, _word: u16) {}

    /// The C pulse.
    fn clear(&mut self) {
        *self.flags() = Flags::Clear;
    }

    /// `IORST`.
    fn reset(&mut self) {
        self.clear();
    }

    fn due(&mut self) -> Time {
        self.flags().due()
    }

    /// The due time has come.
    fn complete(&mut self, _now: Time) {
        *self.flags() = Flags::Done;
    }

    /// The program has looked at the flags, or been interrupted by them.
    fn observe(&mut self) {}
}

#[derive(Clone, Debug)]
pub(crate) struct Bus {
    pub console: Console,
    pub reader: Reader,
    pub punch: Punch,
    pub clock: Clock,
    pub adapter: Option<Adapter>,
    /// The earliest due time, as of the last [`Bus::refresh`].
    pub next_event: Time,
    /// The mask bits of the devices that are Done, as of the same.
    pub requests: u16,
}

impl Bus {
    pub fn new(model: &Model) -> Self {
        Self {
            console: Console::default(),
            reader: Reader::new(model.time("reader_frame")),
            punch: Punch::new(model.time("punch_frame")),
            clock: Clock::new(model.value("mains")),
            adapter: None,
            next_event: Time::NEVER,
            requests: 0,
        }
    }

    #[inline(always)]
    pub fn device(&mut self, device: u8) -> Option<&mut dyn Device> {
        Some(match device {
            code::MCAT => &mut self.adapter.as_mut()?.transmitter,
            code::MCAR => &mut self.adapter.as_mut()?.receiver,
            code::TTI => &mut self.console.keyboard,
            code::TTO => &mut self.console.printer,
            code::PTR => &mut self.reader,
            code::PTP => &mut self.punch,
            code::RTC => &mut self.clock,
            _ => return None,
        })
    }

    #[inline(always)]
    fn each(&mut self, mut action: impl FnMut(&mut dyn Device, u8, u16)) {
        for (code, mask_bit) in PRIORITIES {
            if let Some(device) = self.device(code) {
                action(device, code, mask_bit);
            }
        }
    }

    /// Makes the devices those of `other`. What has been printed and punched, which may be long,
    /// stays with each.
    pub fn copy_devices(&mut self, other: &mut Self) {
        let (own, others) = (self.outputs().map(take), other.outputs().map(take));
        self.clone_from(other);
        for (bus, contents) in [(self, own), (other, others)] {
            for (output, content) in bus.outputs().into_iter().zip(contents) {
                *output = content;
            }
        }
    }

    /// The printer's paper and the punch's tape.
    pub fn outputs(&mut self) -> [&mut Vec<u8>; 2] {
        [&mut self.console.printer.paper, &mut self.punch.tape]
    }

    /// To be called after any change to a device.
    pub fn refresh(&mut self) {
        let (mut next_event, mut requests) = (Time::NEVER, 0);
        self.each(|device, _, mask_bit| {
            next_event = next_event.min(device.due());
            if *device.flags() == Flags::Done {
                requests |= mask_bit;
            }
        });
        (self.next_event, self.requests) = (next_event, requests);
    }

    /// Completes whatever is due.
    pub fn advance_to(&mut self, now: Time) {
        self.each(|device, _, _| {
            if device.due() <= now {
                device.complete(now);
            }
        });
        self.refresh();
    }

    pub fn reset(&mut self) {
        self.each(|device, _, _| device.reset());
        self.refresh();
    }

    /// The nearest device that is asking for an interrupt, or zero.
    pub fn acknowledge(&mut self, mask: u16) -> u8 {
        let mut nearest = None;
        self.each(|device, code, mask_bit| {
            if nearest.is_none() && mask & mask_bit == 0 && *device.flags() == Flags::Done {
                device.observe();
                nearest = Some(code);
            }
        });
        nearest.unwrap_or(0)
    }

    /// Whether some device other than the clock has work in hand.
    pub fn is_working(&mut self) -> bool {
        let mut working = self.adapter.as_ref().is_some_and(Adapter::is_working);
        self.each(|device, code, _| working |= code != code::RTC && device.due() != Time::NEVER);
        working
    }
}

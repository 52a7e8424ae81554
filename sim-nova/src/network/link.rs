//! The bus that joins the adapters.
//!
//! Modelled: the rate of one transfer and of the whole bus, locking, time-outs, and the
//! data-channel cycle that each word steals at each end. Not modelled: the bus's fixed round of
//! time slots (here the word that has waited longest goes first), and a second adapter.

use sim_core::Observer;

use crate::devices::Adapter;
use crate::machine::Machine;
use crate::memory::Store;
use crate::model::Model;
use crate::time::{Time, observed};

#[derive(Clone, Debug)]
pub(super) struct Link {
    /// Between the words of one transfer.
    word_time: Time,
    /// Between any two words on the bus.
    slot_time: Time,
    timeout: Time,
    free_at: Time,
}

/// The next word of a transfer. The least goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Word {
    due: Time,
    waiting_since: Time,
    from: usize,
    to: usize,
}

/// A set of machines, by index.
#[derive(Clone, Copy, Default)]
pub(super) struct Parties(u16);

impl Parties {
    fn insert(&mut self, index: usize) {
        self.0 |= 1 << index;
    }

    pub fn contains(self, index: usize) -> bool {
        self.0 >> index & 1 != 0
    }
}

fn adapter(machine: &Machine) -> &Adapter {
    machine
        .bus
        .adapter
        .as_ref()
        .expect("every machine of a network has an adapter")
}

fn adapter_mut(machine: &mut Machine) -> &mut Adapter {
    machine
        .bus
        .adapter
        .as_mut()
        .expect("every machine of a network has an adapter")
}

impl Link {
    pub fn new(model: &Model) -> Self {
        Self {
            word_time: model.time("mca_word"),
            slot_time: model.time("mca_slot"),
            timeout: model.time("mca_timeout"),
            free_at: Time::ZERO,
        }
    }

    pub fn is_working(machines: &[Machine]) -> bool {
        machines.iter().any(|machine| adapter(machine).is_working())
    }

    /// When the next word will cross or the next time-out come, if no program changes an adapter.
    pub fn next_event(&self, machines: &[Machine]) -> Time {
        let mut next = Time::NEVER;
        for (from, machine) in machines.iter().enumerate() {
            let Adapter {
                transmitter,
                receiver,
            } = adapter(machine);
            if transmitter.channel.is_busy() {
                next = next.min(transmitter.channel.last_progress + self.timeout);
            }
            if receiver.is_expecting() {
                next = next.min(receiver.channel.last_progress + self.timeout);
            }
            if let Some(word) = self.next_word(machines, from) {
                next = next.min(word.due);
            }
        }
        next
    }

    /// The machines that a word or a time-out can reach, until a program changes an adapter.
    pub fn parties(&self, machines: &[Machine]) -> Parties {
        let mut parties = Parties::default();
        for (index, machine) in machines.iter().enumerate() {
            if adapter(machine).is_working() {
                parties.insert(index);
            }
            if let Some(word) = self.next_word(machines, index) {
                parties.insert(word.to);
            }
        }
        parties
    }

    /// Delivers the words that cross by `end`, then times out whatever has waited too long.
    pub fn carry(
        &mut self,
        machines: &mut [Machine],
        end: Time,
        observer: &mut (impl Observer + ?Sized),
    ) {
        let mut reached = Parties::default();
        while let Some(word) = (0..machines.len())
            .filter_map(|from| self.next_word(machines, from))
            .min()
        {
            if word.due > end {
                break;
            }
            self.deliver(machines, word, observer);
            reached.insert(word.from);
            reached.insert(word.to);
        }
        for (index, machine) in machines.iter_mut().enumerate() {
            let Adapter {
                transmitter,
                receiver,
            } = adapter_mut(machine);
            let ends = [
                (transmitter.channel.is_busy(), &mut transmitter.channel),
                (receiver.is_expecting(), &mut receiver.channel),
            ];
            for (is_waiting, channel) in ends {
                if is_waiting && channel.last_progress + self.timeout <= end {
                    channel.time_out();
                    reached.insert(index);
                }
            }
            if reached.contains(index) {
                machine.adapter_changed();
            }
        }
    }

    fn next_word(&self, machines: &[Machine], from: usize) -> Option<Word> {
        let transmitter = &adapter(&machines[from]).transmitter;
        if !transmitter.channel.is_busy() {
            return None;
        }
        let to = usize::from(transmitter.destination).checked_sub(1)?;
        let receiver = &adapter(machines.get(to)?).receiver;
        let waiting_since = transmitter.channel.last_progress;
        let ready = waiting_since.max(receiver.channel.last_progress) + self.word_time;
        let word = Word {
            due: ready.max(self.free_at),
            waiting_since,
            from,
            to,
        };
        receiver.accepts(transmitter.number).then_some(word)
    }

    fn deliver(
        &mut self,
        machines: &mut [Machine],
        word: Word,
        observer: &mut (impl Observer + ?Sized),
    ) {
        self.free_at = word.due + self.slot_time;

        let sender = &mut machines[word.from];
        let transmitter = &mut adapter_mut(sender).transmitter;
        let (number, source) = (transmitter.number, transmitter.channel.address);
        transmitter.channel.count_word(word.due);
        let data = sender.read(source);
        steal(sender, sender.timing.channel_out, observer);

        let recipient = &mut machines[word.to];
        let receiver = &mut adapter_mut(recipient).receiver;
        let destination = receiver.channel.address;
        receiver.lock_onto(number);
        receiver.channel.count_word(word.due);
        recipient.memory.write(destination, data);
        steal(recipient, recipient.timing.channel_in, observer);
    }
}

/// Holds up the processor for a data-channel cycle.
fn steal(machine: &mut Machine, cycle: Time, observer: &mut (impl Observer + ?Sized)) {
    machine.now += cycle;
    observer.overhead(machine.index, observed(cycle));
}

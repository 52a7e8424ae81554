//! Telling when the guest is only waiting.
//!
//! From time to time the watch follows the guest for some hundreds of instructions. If the
//! processor and memory come back to exactly the state that they had, and no device was touched,
//! then the guest is in an idle loop and will stay there until a device does something. Whole turns
//! of the loop can then be counted instead of executed, with no change to any result. A guest that
//! glances at the keyboard while it computes never repeats a state, so it is never idle.
//!
//! Whether an idle guest is waiting *for a key* is certain if the clock cannot get it out of its
//! loop. If the clock can, or if the loop counts its turns and so never repeats, the guest may be
//! timing something instead, and the watch waits a while before it concludes.
//!
//! The watch goes by simulated time and the guest's behaviour alone, never by where a run ended.

use super::Machine;
use crate::cpu::{Cpu, Interrupts};
use crate::devices::{CLOCK_MASK, KEYBOARD_MASK};
use crate::isa::{Class, Control, Instruction, code};
use crate::memory::{Difference, Journal};
use crate::time::Time;

/// The instructions in one look. Loops up to half as long are found.
const LOOK_LENGTH: u64 = 1024;
/// The wait between looks doubles, from the first of these to the second, while the guest works.
const SHORTEST_WAIT: Time = Time::from_micros(200);
const LONGEST_WAIT: Time = Time::from_millis(500);
/// Work that lasts until the wait is this long is more than a clock handler's housekeeping.
const WAIT_OF_REAL_WORK: Time = Time::from_millis(3);
/// A guest that tests the keyboard once in so many instructions is doing little else.
const EAGER_POLLING: u64 = 16;

/// In case of doubt, how long a guest must be quiet before a held key is typed at it...
const PATIENCE_TO_TYPE: Time = Time::from_millis(100);
/// ...and before the host is told that it is waiting for one...
const PATIENCE_TO_REPORT: Time = Time::from_secs(10);
/// ...or, if it has never touched the keyboard, and may just have left it unmasked, this long.
const PATIENCE_WITH_STRANGER: Time = Time::from_secs(120);

/// One turn of an idle loop.
#[derive(Clone, Copy, Debug)]
pub(super) struct Turn {
    pub time: Time,
    pub instructions: u64,
}

/// What the guest did over a run of instructions.
#[derive(Clone, Copy, Debug, Default)]
struct Habits {
    instructions: u64,
    /// A bit for each device code that it addressed.
    polled: u64,
    keyboard_polls: u64,
    /// The mask bits of the devices that could have interrupted it.
    open_to: u16,
    /// Whether it read a variable, which an interrupt handler might change.
    reads_variables: bool,
    /// The instructions that ran with interrupts on, and whether any of those loaded or stored.
    interruptible: u64,
    moves_data: bool,
    /// The instructions spent in turns of a loop that changed nothing but counts.
    counting: u64,
}

impl Habits {
    #[inline(always)]
    fn note(&mut self, instruction: Instruction, cpu: &Cpu) {
        let class = instruction.class();
        self.instructions += 1;
        match class {
            Class::Io => {
                self.polled |= 1 << instruction.device();
                self.keyboard_polls += u64::from(instruction.device() == code::TTI);
            }
            Class::Alc(_) => {}
            Class::Load | Class::Control(Control::Isz | Control::Dsz) => {
                self.reads_variables = true;
            }
            Class::Store | Class::Control(_) => self.reads_variables |= instruction.is_indirect(),
        }
        if cpu.interrupts == Interrupts::On {
            self.open_to |= !cpu.mask;
            self.interruptible += 1;
            self.moves_data |= matches!(class, Class::Load | Class::Store);
        }
    }

    fn polls(&self, device: u8) -> bool {
        self.polled >> device & 1 != 0
    }

    fn listens_to_keyboard(&self) -> bool {
        self.polls(code::TTI) || self.open_to & KEYBOARD_MASK != 0
    }

    /// Whether a loop is a skip on the adapter and `JMP .-1`, which is found without looking.
    fn is_plain_wait_for_adapter(&self) -> bool {
        self.instructions == 2 && (self.polls(code::MCAT) || self.polls(code::MCAR))
    }

    /// Whether a tick could end the loop. One that tests nothing is presumably left by a handler.
    fn heeds_clock(&self) -> bool {
        let tests_only_flags = self.polled & !(1 << code::CPU) != 0 && !self.reads_variables;
        self.polls(code::RTC) || self.open_to & CLOCK_MASK != 0 && !tests_only_flags
    }

    /// Whether a guest that does not repeat itself is still only marking time, as by counting.
    fn is_marking_time(&self) -> bool {
        self.keyboard_polls * EAGER_POLLING >= self.instructions
            || self.counting * 3 > self.instructions
            || self.interruptible * 2 > self.instructions && !self.moves_data
    }
}

/// A state that the guest may come back to. Following Brent, it is renewed at doubling intervals.
#[derive(Clone, Copy, Debug)]
struct Anchor {
    cpu: Cpu,
    time: Time,
    since: Habits,
    lifetime: u64,
}

#[derive(Clone, Copy, Debug)]
enum State {
    Resting {
        until: Time,
    },
    Looking {
        seen: Habits,
        anchor: Option<Anchor>,
    },
    Idle(Turn),
}

/// What the last look concluded. Any event makes it void.
#[derive(Clone, Copy, Debug, Default)]
struct Verdict {
    /// A held key may be typed.
    wants_key: bool,
    /// Nothing more will happen unless a key or another machine makes it.
    settled: bool,
    /// Nothing at all can get the guest out of its loop.
    stuck: bool,
}

#[derive(Clone, Debug)]
pub(super) struct IdleWatch {
    state: State,
    verdict: Verdict,
    /// The changes to memory since the anchor.
    journal: Journal,
    wait: Time,
    /// When the guest last did anything but wait and serve the clock.
    quiet_since: Time,
    knows_keyboard: bool,
}

impl IdleWatch {
    pub fn new() -> Self {
        Self {
            state: State::Resting {
                until: SHORTEST_WAIT,
            },
            verdict: Verdict::default(),
            journal: Journal::default(),
            wait: SHORTEST_WAIT,
            quiet_since: Time::ZERO,
            knows_keyboard: false,
        }
    }

    /// The guest used a device other than the clock and the adapter, or was changed from outside.
    pub fn note_activity(&mut self, now: Time) {
        self.wait = SHORTEST_WAIT;
        self.note_traffic(now);
    }

    /// The guest or the link used the adapter. Messages come and go in the midst of work, so they
    /// do not shorten the wait between looks.
    pub fn note_traffic(&mut self, now: Time) {
        self.verdict = Verdict::default();
        self.quiet_since = now;
        self.state = State::Resting {
            until: now + self.wait,
        };
    }

    /// A flag changed, or an interrupt was taken: an idle guest may or may not go back to its loop.
    pub fn note_event(&mut self) {
        self.verdict = Verdict::default();
        match &mut self.state {
            State::Resting { .. } => {}
            State::Looking { anchor, .. } => *anchor = None,
            State::Idle(_) => self.begin_look(),
        }
    }

    /// The guest has entered the usual two-word waiting loop.
    pub fn look_now(&mut self) {
        if matches!(self.state, State::Resting { .. }) {
            self.begin_look();
        }
    }

    pub fn keep_schedule(&mut self, now: Time) {
        if now >= self.next_look() {
            self.begin_look();
        }
    }

    fn begin_look(&mut self) {
        self.state = State::Looking {
            seen: Habits::default(),
            anchor: None,
        };
    }

    pub fn next_look(&self) -> Time {
        if let State::Resting { until } = self.state {
            until
        } else {
            Time::NEVER
        }
    }

    pub fn is_looking(&self) -> bool {
        matches!(self.state, State::Looking { .. })
    }

    pub fn idle_turn(&self) -> Option<Turn> {
        if let State::Idle(turn) = self.state {
            Some(turn)
        } else {
            None
        }
    }

    /// Where the next instruction's changes to memory are to be noted.
    pub fn journal(&mut self) -> &mut Journal {
        if !self.is_looking() {
            self.journal.clear();
        }
        &mut self.journal
    }
}

impl Machine {
    /// Called after each instruction that is not part of a burst.
    #[inline(always)]
    pub(super) fn watch_for_idling(&mut self, instruction: Instruction) {
        let watch = &mut self.watch;
        watch.knows_keyboard |=
            instruction.class() == Class::Io && instruction.device() == code::TTI;
        let State::Looking { seen, anchor } = &mut watch.state else {
            return;
        };
        seen.note(instruction, &self.cpu);
        if let Some(anchor) = anchor {
            anchor.since.note(instruction, &self.cpu);
            if matches!(
                instruction.class(),
                Class::Control(Control::Isz | Control::Dsz)
            ) {
                watch.journal.mark_count();
            }
            let is_back = anchor.cpu.registers.pc == self.cpu.registers.pc;
            match (is_back && anchor.cpu == self.cpu)
                .then(|| watch.journal.difference(&self.memory))
            {
                Some(Difference::None) => {
                    let (habits, time) = (anchor.since, self.now - anchor.time);
                    return self.conclude_idle(habits, time);
                }
                Some(Difference::Counts) => {
                    seen.counting += anchor.since.instructions - anchor.since.counting;
                    anchor.since.counting = anchor.since.instructions;
                }
                Some(Difference::Other) | None => {}
            }
        }
        if seen.instructions == LOOK_LENGTH {
            let habits = *seen;
            return self.conclude_not_idle(habits);
        }
        if anchor
            .as_ref()
            .is_none_or(|anchor| anchor.since.instructions == anchor.lifetime)
        {
            let lifetime = anchor.map_or(2, |anchor| 2 * anchor.lifetime);
            *anchor = Some(Anchor {
                cpu: self.cpu,
                time: self.now,
                since: Habits::default(),
                lifetime,
            });
            watch.journal.clear();
        }
    }

    #[cold]
    fn conclude_idle(&mut self, habits: Habits, time: Time) {
        self.watch.state = State::Idle(Turn {
            time,
            instructions: habits.instructions,
        });
        if !habits.is_plain_wait_for_adapter() {
            self.watch.wait = SHORTEST_WAIT;
        }
        let in_doubt = self.bus.clock.flags.is_busy() && habits.heeds_clock();
        self.judge(&habits, in_doubt);
        let is_deaf = habits.polled & !(1 << code::CPU) == 0 && habits.open_to == 0;
        self.watch.verdict.stuck = is_deaf && self.watch.verdict.settled;
    }

    #[cold]
    fn conclude_not_idle(&mut self, habits: Habits) {
        let wait = self.watch.wait;
        self.watch.state = State::Resting {
            until: self.now + wait,
        };
        self.watch.wait = wait.times(2).min(LONGEST_WAIT);
        self.watch.verdict = Verdict::default();
        if habits.is_marking_time() {
            self.judge(&habits, true);
        } else if wait >= WAIT_OF_REAL_WORK {
            // It is presumed to be at work until the next look.
            self.watch.quiet_since = self.now + wait;
        }
    }

    fn judge(&mut self, habits: &Habits, in_doubt: bool) {
        let quiet = self.now - self.watch.quiet_since;
        let at_rest = !self.bus.is_working();
        let sure_after = |patience| at_rest && (!in_doubt || quiet >= patience);
        let is_stranger = !self.watch.knows_keyboard && self.index == 0;
        self.watch.verdict = Verdict {
            wants_key: habits.listens_to_keyboard() && sure_after(PATIENCE_TO_TYPE),
            settled: sure_after(if is_stranger {
                PATIENCE_WITH_STRANGER
            } else {
                PATIENCE_TO_REPORT
            }),
            stuck: false,
        };
    }

    pub(super) fn is_due_a_key(&self) -> bool {
        self.watch.verdict.wants_key && self.bus.console.keyboard.can_release_key()
    }

    pub(super) fn is_stuck(&self) -> bool {
        self.watch.verdict.stuck
    }

    pub(crate) fn is_settled(&self) -> bool {
        self.watch.verdict.settled
    }

    pub(crate) fn is_awaiting_input(&self) -> bool {
        let may_ask_early = self.bus.console.expects_keys && self.watch.knows_keyboard;
        (self.is_settled() || may_ask_early)
            && self.watch.verdict.wants_key
            && self.bus.console.keyboard.has_nothing_to_give()
    }

    /// Whether the watch has no reason to think that the guest is waiting.
    pub(crate) fn is_at_work(&self) -> bool {
        let Verdict {
            wants_key, settled, ..
        } = self.watch.verdict;
        !wants_key && !settled && self.watch.idle_turn().is_none()
    }

    /// A time before which the guest, left alone, will only go round its idle loop.
    pub(crate) fn idles_until(&self) -> Time {
        match self.watch.state {
            State::Idle(_) if !self.is_due_a_key() => self.bus.next_event,
            _ => Time::ZERO,
        }
    }
}

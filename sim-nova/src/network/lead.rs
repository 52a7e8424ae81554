//! Running ahead of the network: optimistic simulation, after Jefferson's Time Warp.
//!
//! A machine whose receiver is Busy may be sent a word at any moment, so it is never safe for it to
//! run more than a frame. But words seldom come to a machine that is at work. It therefore saves a
//! checkpoint and takes a *lead*: it runs on until it does something that the network must notice.
//! The network is told only when its own time gets there. If a word comes or the run stops before
//! then, the machine is rolled back. Nothing has seen the lead, so no other machine is affected.

use super::{FRAME, NetworkCounters};
use crate::Tier;
use crate::devices::Adapter;
use crate::fault::Stop;
use crate::machine::{Checkpoint, Machine, Solo};
use crate::time::Time;

/// A shorter lead does not pay for its checkpoint.
const SHORTEST: Time = Time::from_millis(1);
/// Beside a lead this long, a checkpoint costs little.
const LONGEST: Time = Time::from_millis(128);
/// A machine that has just used its adapter or left an idle loop is apt to do the like again within
/// so many frames.
const PAUSE: u8 = 2;

/// One machine's lead, and what it has learnt from earlier ones.
#[derive(Clone, Debug, Default)]
pub(super) struct Runner {
    lead: Option<Lead>,
    /// Where the lead began. Between leads it is kept for its storage.
    checkpoint: Option<Checkpoint>,
    /// When a lead was last undone, or proved too short.
    setback: Time,
    /// The frames that it is to work before it takes a lead.
    pause: u8,
}

#[derive(Clone, Copy, Debug)]
struct Lead {
    solo: Solo,
    /// The adapter as the lead left it. Meanwhile the link sees it as it was.
    adapter: Option<Adapter>,
    instructions: u64,
}

impl Runner {
    /// The machine is ahead of any limit up to this one, if it has a lead.
    #[inline]
    pub fn ahead_until(&self) -> Option<Time> {
        self.lead.as_ref().map(|lead| lead.solo.unnoticed_until)
    }

    /// The link has dealt with the machine.
    pub fn pause(&mut self) {
        self.pause = PAUSE;
    }

    /// Takes a lead from the network's time `now`, and not past `limit`, if that is likely to pay.
    #[inline]
    pub fn try_to_lead(&mut self, machine: &mut Machine, now: Time, limit: Time) {
        if self.lead.is_some() || machine.memory.cache.tier() == Tier::Reference {
            return;
        }
        // No lead is longer than the time since a setback, which bounds the share of work undone.
        let span = (now - self.setback).min(LONGEST).min(limit - now);
        if !machine.is_at_work() {
            self.pause();
        } else if self.pause > 0 {
            self.pause -= 1;
        } else if span >= SHORTEST {
            self.take_lead(machine, now, span);
        }
    }

    fn take_lead(&mut self, machine: &mut Machine, now: Time, span: Time) {
        let checkpoint = machine.checkpoint(self.checkpoint.take());
        let adapter = machine.bus.adapter;
        let solo = machine.run_solo(now + span);
        if machine.bus.adapter != adapter {
            self.pause();
        }
        if solo.unnoticed_until + FRAME < now + SHORTEST {
            self.setback = solo.unnoticed_until;
        }
        self.lead = Some(Lead {
            solo,
            adapter: std::mem::replace(&mut machine.bus.adapter, adapter),
            instructions: machine.instructions() - checkpoint.instructions(),
        });
        self.checkpoint = Some(checkpoint);
    }

    /// Lets the lead stand, now that the network has caught up. Returns the stop that ended it.
    pub fn commit(
        &mut self,
        machine: &mut Machine,
        counters: &mut NetworkCounters,
    ) -> Option<Stop> {
        let lead = self.lead.take()?;
        machine.bus.adapter = lead.adapter;
        counters.ahead += lead.instructions;
        lead.solo.stop
    }

    /// Undoes the lead, because the machine is wanted as it was at `now`.
    pub fn roll_back(&mut self, machine: &mut Machine, now: Time, counters: &mut NetworkCounters) {
        if let (Some(lead), Some(checkpoint)) = (self.lead.take(), &mut self.checkpoint) {
            machine.roll_back(checkpoint);
            counters.undone += lead.instructions;
            self.setback = now;
        }
    }
}

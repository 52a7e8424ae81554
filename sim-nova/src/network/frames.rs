//! Running a network: finding the next frame that matters, and taking turns in it.

use sim_core::Observer;

use super::link::Link;
use super::{FRAME, Network};
use crate::Tier;
use crate::fault::Stop;
use crate::machine::WhenAwaiting;
use crate::time::Time;

const INSTANT: Time = Time::from_nanos(1);

/// The end of the frame in which something that begins at `moment` is done.
fn end_of_frame(moment: Time) -> Time {
    FRAME.times(moment.periods(FRAME) + 1)
}

impl Network {
    pub(super) fn resume<O: Observer + ?Sized>(
        &mut self,
        limit: Time,
        awaiting: WhenAwaiting,
        observer: &mut O,
    ) -> Stop {
        for machine in &mut self.machines {
            machine.bus.refresh();
        }
        loop {
            let mut stop = None;
            if !self.frame_begun {
                if awaiting == WhenAwaiting::Return && self.is_awaiting_input() {
                    self.level_all(self.frame_end - FRAME, observer);
                    return Stop::AwaitingInput;
                }
                self.frame_begun = true;
                stop = self.skip_frames(limit, !observer.is_watching());
            }
            let stop = stop.or_else(|| {
                if limit < self.frame_end {
                    self.level_all(limit, observer).or(Some(Stop::Limit))
                } else {
                    self.finish_frame(observer)
                }
            });
            if stop == Some(Stop::Output) {
                // The host may read the counters now, so the others come level with the first.
                self.level_all(self.elapsed().min(self.frame_end), observer);
            }
            if let Some(stop) = stop {
                return stop;
            }
        }
    }

    fn is_awaiting_input(&self) -> bool {
        let is_at_rest = |index: usize| {
            self.runners[index].ahead_until().is_none()
                && (self.stopped[index].is_some() || self.machines[index].is_settled())
        };
        self.machines[0].is_awaiting_input()
            && (1..self.machines.len()).all(is_at_rest)
            && !Link::is_working(&self.machines)
    }

    /// The first machine with a stop for the host to hear of.
    fn stop_to_report(&self) -> Option<usize> {
        (self.stopped.iter().enumerate()).position(|(index, stop)| match stop {
            Some(Stop::Halt) => index == 0,
            _ => stop.is_some(),
        })
    }

    /// Moves to the first frame in which one machine can affect another, or the run can end.
    ///
    /// The others find theirs by taking leads. The first machine, which prints, then runs to the
    /// earliest of those frames or to one of its own, and so is never rolled back.
    fn skip_frames(&mut self, limit: Time, may_hurry: bool) -> Option<Stop> {
        if self.stop_to_report().is_some() {
            return None;
        }
        if may_hurry {
            self.take_leads(limit);
        }
        let mut quiet_until = (limit - FRAME).min(self.link.next_event(&self.machines) - INSTANT);
        for index in (1..self.machines.len()).filter(|&index| self.stopped[index].is_none()) {
            let ahead_until = self.runners[index].ahead_until();
            let until = ahead_until.unwrap_or_else(|| self.machines[index].idles_until());
            quiet_until = quiet_until.min(until);
        }
        if quiet_until < self.frame_end {
            return None;
        }
        let first = &mut self.machines[0];
        if !(may_hurry && first.is_at_work() && first.memory.cache.tier() > Tier::Reference) {
            let quiet_until = quiet_until.min(first.idles_until());
            self.frame_end = self.frame_end.max(end_of_frame(quiet_until));
            return None;
        }
        let before = first.instructions();
        let solo = first.run_solo(end_of_frame(quiet_until));
        self.counters.solo += first.instructions() - before;
        self.frame_end = self.frame_end.max(end_of_frame(solo.unnoticed_until));
        self.share_code(0);
        self.note_stop(0, solo.stop?)
    }

    fn take_leads(&mut self, limit: Time) {
        let (now, parties) = (self.frame_end - FRAME, self.link.parties(&self.machines));
        for index in 1..self.machines.len() {
            if self.stopped[index].is_none() && !parties.contains(index) {
                self.runners[index].try_to_lead(&mut self.machines[index], now, limit);
                self.share_code(index);
            }
        }
    }

    fn finish_frame<O: Observer + ?Sized>(&mut self, observer: &mut O) -> Option<Stop> {
        let end = self.frame_end;
        for index in 0..self.machines.len() {
            // A machine that is ahead stays so, and an idle one is left behind, until it matters.
            let is_left = match self.runners[index].ahead_until() {
                Some(until) => until >= end,
                None => !observer.is_watching() && self.machines[index].idles_until() >= end,
            };
            if !is_left && let Some(stop) = self.level(index, end, observer) {
                return Some(stop);
            }
        }
        if self.link.next_event(&self.machines) <= end {
            self.carry(end, observer);
        }
        let to_report = self.stop_to_report();
        if to_report.is_some() {
            self.level_all(end, observer);
        }
        self.counters.frames += 1;
        self.frame_end += FRAME;
        self.frame_begun = false;
        self.stopped[to_report?].take()
    }

    fn carry(&mut self, end: Time, observer: &mut (impl Observer + ?Sized)) {
        let parties = self.link.parties(&self.machines);
        for index in (0..self.machines.len()).filter(|&index| parties.contains(index)) {
            self.counters.rollbacks_for_words += u64::from(self.is_ahead(index, end));
            self.level(index, end, observer);
            self.runners[index].pause();
        }
        self.link.carry(&mut self.machines, end, observer);
    }

    fn is_ahead(&self, index: usize, limit: Time) -> bool {
        (self.runners[index].ahead_until()).is_some_and(|until| until >= limit)
    }

    /// Brings each machine to `limit`, unless the first has output to report.
    fn level_all(&mut self, limit: Time, observer: &mut (impl Observer + ?Sized)) -> Option<Stop> {
        (0..self.machines.len()).find_map(|index| {
            self.counters.rollbacks_for_stops += u64::from(self.is_ahead(index, limit));
            self.level(index, limit, observer)
        })
    }

    /// Brings a machine to `limit`, from behind or from ahead, unless it has output to report.
    fn level(
        &mut self,
        index: usize,
        limit: Time,
        observer: &mut (impl Observer + ?Sized),
    ) -> Option<Stop> {
        let is_ahead = self.is_ahead(index, limit);
        let (runner, machine) = (&mut self.runners[index], &mut self.machines[index]);
        if is_ahead {
            runner.roll_back(machine, limit, &mut self.counters);
        } else if let Some(stop) = runner.commit(machine, &mut self.counters) {
            self.note_stop(index, stop);
        }
        while self.stopped[index].is_none() && self.machines[index].now < limit {
            let stop = self.machines[index].resume(limit, WhenAwaiting::Idle, observer);
            self.share_code(index);
            if let Some(output) = self.note_stop(index, stop) {
                return Some(output);
            }
        }
        None
    }

    /// Returns the first machine's `Output`, which is reported at once, and keeps a halt or a fault.
    fn note_stop(&mut self, index: usize, stop: Stop) -> Option<Stop> {
        if matches!(stop, Stop::Halt | Stop::Fault(_)) {
            self.stopped[index] = Some(stop);
        }
        (index == 0 && stop == Stop::Output).then_some(stop)
    }

    /// Offers the others any code that a machine has just compiled. One copy is compiled once, and
    /// stays in the host's caches and branch predictor from turn to turn.
    #[inline]
    fn share_code(&mut self, donor: usize) {
        if !self.machines[donor].memory.cache.take_news() {
            return;
        }
        for index in 0..self.machines.len() {
            if let Ok([machine, donor]) = self.machines.get_disjoint_mut([index, donor])
                && machine.timing == donor.timing
            {
                let memory = &mut machine.memory;
                let has_adopted = memory.cache.adopt_code(&memory.cells, &donor.memory);
                self.counters.adoptions += u64::from(has_adopted);
            }
        }
    }
}

//! The thread that owns the machine.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::{Order, PERIOD_SPEED, Report, Task, Ticket};
use crate::chess::Position;
use crate::{Config, Error, Limits, Progress, SearchResult, Session};

const TIME_BETWEEN_SNAPSHOTS: Duration = Duration::from_millis(100);
/// A search lags once it has taken some multiple of its due time, and so much more. A slight lag
/// must last, since a fresh machine is slow only until it has filled its caches.
const TOLERATED_LAGS: [(f64, Duration); 2] = [
    (1.1, Duration::from_secs(1)),
    (4.0, Duration::from_millis(100)),
];
/// The host time that it takes to tell how fast the host is.
const SAMPLE_TIME: Duration = Duration::from_millis(5);
/// A search is not stopped before it has had so many slices, or a busy host, whose deadline may pass
/// before the guest has begun, would leave it no time to look at the board.
const LEAST_SLICES: u32 = 20;
/// A guest that searches on for so many slices after it has been stopped has run wild.
const MAX_SLICES_TO_STOP: u32 = 4_000;

type Listener = Box<dyn Fn(Ticket, Report) + Send>;

pub(super) struct SearchThread {
    config: Config,
    /// Booted when it is first needed, and dropped if it fails.
    session: Option<Session>,
    throughput: Throughput,
    inbox: Receiver<Order>,
    /// The order that stopped the search in progress.
    interruption: Option<Order>,
    listener: Listener,
}

/// How much the host has simulated of late, and how long it took.
#[derive(Clone, Copy, Default)]
struct Throughput {
    simulated: Duration,
    host: Duration,
}

impl Throughput {
    fn advance(&mut self, session: &mut Session, slice: Duration) -> Result<Progress, Error> {
        let (simulated, host) = (session.elapsed(), Instant::now());
        let progress = session.advance(slice)?;
        if self.host > Duration::from_secs(1) {
            (self.simulated, self.host) = (self.simulated / 2, self.host / 2);
        }
        self.simulated += session.elapsed() - simulated;
        self.host += host.elapsed();
        Ok(progress)
    }

    /// Simulated seconds in a second, once that is known.
    fn rate(self) -> Option<f64> {
        (self.host >= SAMPLE_TIME).then(|| self.simulated.div_duration_f64(self.host))
    }
}

impl SearchThread {
    pub fn new(config: Config, inbox: Receiver<Order>, listener: Listener) -> Self {
        Self {
            config,
            session: None,
            throughput: Throughput::default(),
            inbox,
            interruption: None,
            listener,
        }
    }

    pub fn run(mut self) {
        while let Some(order) = self.interruption.take().or_else(|| self.inbox.recv().ok()) {
            match order {
                Order::Reboot(config) => {
                    let hardware = |config: &Config| (config.machine().clone(), config.cpus());
                    if hardware(&config) != hardware(&self.config) {
                        self.throughput = Throughput::default();
                    }
                    (self.config, self.session) = (*config, None);
                }
                // A failure will come up again, and be reported, when a search is ordered.
                Order::Follow(position) => drop(self.with_session(Some(&position), |_, _| Ok(()))),
                Order::Confirm(done) => drop(done.send(self.with_session(None, |_, _| Ok(())))),
                Order::Search(ticket, task) => {
                    let outcome = self.with_session(Some(&task.position), |thread, session| {
                        thread.search(session, ticket, &task)
                    });
                    let report = outcome.map_or_else(Report::Failed, Report::Finished);
                    (self.listener)(ticket, report);
                }
                Order::Stop | Order::PonderHit => {}
            }
        }
    }

    fn with_session<T>(
        &mut self,
        position: Option<&Position>,
        work: impl FnOnce(&mut Self, &mut Session) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut session = self.session.take().map_or_else(|| self.config.boot(), Ok)?;
        position.map(|to| session.follow(to)).transpose()?;
        let outcome = work(self, &mut session)?;
        self.session = Some(session);
        Ok(outcome)
    }

    fn search(
        &mut self,
        session: &mut Session,
        ticket: Ticket,
        task: &Task,
    ) -> Result<SearchResult, Error> {
        let shuts_book = task.is_analysis && self.config.option("BOOK") != Some(0);
        if shuts_book {
            session.set_option("BOOK", 0)?;
        }
        session.start_search_with(&self.guest_limits(task)?, &task.options)?;
        let result = self.keep_pace(session, ticket, task)?;
        if shuts_book {
            session.set_option("BOOK", 1)?;
        }
        Ok(result)
    }

    /// Runs a slice at a time, and after each waits for the wall clock to catch up.
    fn keep_pace(
        &mut self,
        session: &mut Session,
        ticket: Ticket,
        task: &Task,
    ) -> Result<SearchResult, Error> {
        let (start, pace) = (session.elapsed(), self.pace(task));

        let (mut next_snapshot, mut has_lagged) = (task.began, false);
        let (slice, mut slices_since_stop) = (self.config.slice(), 0);
        while slices_since_stop < MAX_SLICES_TO_STOP {
            let progress = self.throughput.advance(session, slice)?;
            let used = session.elapsed() - start;
            if self.interruption.is_none() {
                let due = pace.map_or(Duration::ZERO, |pace| used.div_f64(pace));
                self.wait_for_order(session, due.saturating_sub(task.began.elapsed()));
                if pace.is_some() && !has_lagged && is_lagging(task.began.elapsed(), due) {
                    has_lagged = true;
                    let rate = used.div_duration_f64(task.began.elapsed());
                    (self.listener)(ticket, Report::Lagging((rate * 100.0) as u32));
                }
            }
            if self.interruption.is_some() && used >= slice * LEAST_SLICES {
                if slices_since_stop == 0 {
                    session.stop_search();
                }
                slices_since_stop += 1;
            }
            let report = match progress {
                Progress::Finished(result) => return Ok(result),
                Progress::Iteration(report) => Report::Iteration(report),
                Progress::Status(status) => Report::Status(status),
                Progress::Thinking if task.is_watched && Instant::now() >= next_snapshot => {
                    next_snapshot = Instant::now() + TIME_BETWEEN_SNAPSHOTS;
                    Report::Snapshots(used, session.snapshots())
                }
                Progress::Thinking => continue,
            };
            (self.listener)(ticket, report);
        }
        Err(session.overdue(slice * MAX_SLICES_TO_STOP))
    }

    fn wait_for_order(&mut self, session: &mut Session, time: Duration) {
        match self.inbox.recv_timeout(time) {
            Err(RecvTimeoutError::Timeout) => {}
            Ok(Order::PonderHit) => session.ponder_hit(),
            order => self.interruption = Some(order.unwrap_or(Order::Stop)),
        }
    }

    /// The simulated seconds that are wanted in a second. A native build keeps its own time.
    fn pace(&self, task: &Task) -> Option<f64> {
        let is_paced = task.speed > 0 && self.config.machine().family().is_some();
        is_paced.then(|| f64::from(task.speed) / f64::from(PERIOD_SPEED))
    }

    /// Gives the guest the time that will be simulated, so that it plans as it would have.
    fn guest_limits(&mut self, task: &Task) -> Result<Limits, Error> {
        let mut limits = task.limits;
        if !task.in_wall_time || self.config.machine().family().is_none() {
            return Ok(limits);
        }
        let scale = match self.pace(task) {
            Some(pace) => self.throughput.rate().map_or(pace, |rate| rate.min(pace)),
            None => self.measure_throughput()?,
        };
        limits.time = limits.time.map(|time| time.mul_f64(scale));
        if let Some(clock) = &mut limits.clock {
            clock.remaining = clock.remaining.mul_f64(scale);
            clock.increment = clock.increment.mul_f64(scale);
        }
        Ok(limits)
    }

    /// Until there has been a search to go by, times one on a spare machine.
    fn measure_throughput(&mut self) -> Result<f64, Error> {
        if self.throughput.rate().is_none() {
            let mut spare = self.config.clone().without_book().boot()?;
            spare.start_search(&Limits::default())?;
            while self.throughput.rate().is_none() {
                let progress = self.throughput.advance(&mut spare, self.config.slice())?;
                if matches!(progress, Progress::Finished(_)) {
                    break;
                }
            }
        }
        Ok(self.throughput.rate().unwrap_or(1.0))
    }
}

fn is_lagging(taken: Duration, due: Duration) -> bool {
    (TOLERATED_LAGS.iter()).any(|&(multiple, more)| taken > due.mul_f64(multiple) + more)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cold_start_is_no_lag_but_a_slow_host_is() {
        let lags =
            |taken, due| is_lagging(Duration::from_millis(taken), Duration::from_millis(due));
        assert!(!lags(500, 200) && !lags(30_000, 28_000));
        assert!(lags(200, 20) && lags(6_000, 4_000));
    }
}

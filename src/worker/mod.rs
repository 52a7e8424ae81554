//! An engine on a thread of its own, paced against the wall clock.
//!
//! Whoever talks to a person or a GUI never waits on the simulator, and so can keep a deadline
//! however slow the host is.

mod search_thread;

use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crate::chess::Position;
use crate::{Config, Error, Iteration, Limits, SearchOptions, SearchResult, Snapshot, Status};
use search_thread::SearchThread;

/// The speed at which a simulated second takes a second, as a percentage.
pub(crate) const PERIOD_SPEED: u32 = 100;

/// A search to be made.
pub(crate) struct Task {
    pub position: Position,
    pub limits: Limits,
    pub options: SearchOptions,
    /// A percentage of period speed, or 0 for no waiting.
    pub speed: u32,
    /// Whether the limits' times are the wall clock's, and so must be scaled for the guest.
    pub in_wall_time: bool,
    /// Whether to search even a position that is in the book.
    pub is_analysis: bool,
    /// Whether to send [`Report::Snapshots`].
    pub is_watched: bool,
    pub began: Instant,
}

impl Task {
    pub fn new(position: &Position, limits: Limits, speed: u32) -> Self {
        Self {
            position: position.clone(),
            limits,
            options: SearchOptions::default(),
            speed,
            in_wall_time: false,
            is_analysis: false,
            is_watched: false,
            began: Instant::now(),
        }
    }
}

/// News of a search. Each ends with `Finished` or `Failed`.
pub(crate) enum Report {
    Iteration(Iteration),
    /// Only if the task's options ask for it.
    Status(Status),
    /// The machine's time so far, and what each processor is doing.
    Snapshots(Duration, Vec<Snapshot>),
    /// The host cannot keep the pace, and manages this percentage of period speed.
    Lagging(u32),
    Finished(SearchResult),
    Failed(Error),
}

/// Tells a search's reports from those of one that was given up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ticket(u64);

enum Order {
    Reboot(Box<Config>),
    Search(Ticket, Box<Task>),
    Stop,
    PonderHit,
    Follow(Box<Position>),
    Confirm(Sender<Result<(), Error>>),
}

/// The handle of the thread, which ends when this is dropped. Any order but a ponder hit stops a
/// search in progress.
pub(crate) struct Worker {
    orders: Sender<Order>,
    last_ticket: Ticket,
}

impl Worker {
    /// Boots the engine. Its reports go to `listener`, on the engine's thread.
    pub fn start(
        config: &Config,
        listener: impl Fn(Ticket, Report) + Send + 'static,
    ) -> Result<Self, Error> {
        let (orders, inbox) = mpsc::channel();
        let searcher = SearchThread::new(config.clone(), inbox, Box::new(listener));
        thread::spawn(|| searcher.run());
        let worker = Self {
            orders,
            last_ticket: Ticket::default(),
        };
        worker.wait_until_ready().map(|()| worker)
    }

    /// Has the next search made on a fresh machine.
    pub fn reboot(&self, config: &Config) {
        self.send(Order::Reboot(Box::new(config.clone())));
    }

    /// Has the moves typed in now, so that a search of `position` can start at once.
    pub fn follow(&self, position: &Position) {
        self.send(Order::Follow(Box::new(position.clone())));
    }

    /// Waits until the machine is booted and idle.
    pub fn wait_until_ready(&self) -> Result<(), Error> {
        let (done, outcome) = mpsc::channel();
        self.send(Order::Confirm(done));
        let died = |_| Error::Fault("the engine's thread has ended".into());
        outcome.recv().map_err(died)?
    }

    pub fn search(&mut self, task: Task) -> Ticket {
        self.last_ticket.0 += 1;
        self.send(Order::Search(self.last_ticket, Box::new(task)));
        self.last_ticket
    }

    /// Presses a key at the guest's console, and ends the pacing.
    pub fn stop(&self) {
        self.send(Order::Stop);
    }

    /// Lets the time limits of a search that ponders take hold.
    pub fn ponder_hit(&self) {
        self.send(Order::PonderHit);
    }

    fn send(&self, order: Order) {
        // The thread outlives its handle, unless it has panicked and said so.
        let _ = self.orders.send(order);
    }
}

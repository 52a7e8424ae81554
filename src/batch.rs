//! Independent runs, spread over host threads without changing their results.

use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{panic, thread};

use crate::Executor;

/// How many host threads to use, and whom to tell as each run ends.
///
/// ```
/// use ironmate::tournament::{Contestant, Match, Openings};
/// use ironmate::{Batch, Config, Engine};
///
/// let [a, b] = ["ostrich", "ostrich75"].map(|name| Config::new(Engine::named(name).unwrap()));
/// let a = Contestant::new(a, "100nodes".parse()?);
/// let b = Contestant::new(b, "100nodes".parse()?);
/// let short = Match::new([a, b], 2, Openings::from_book(8, 1))?.with_max_moves(10);
/// let tally = short.play(Batch::default(), None, |game| println!("{}", game.sheet))?;
/// assert_eq!(tally.games(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    threads: NonZeroUsize,
    on_each: &'a (dyn Fn() + Sync),
}

/// One thread for each host core.
impl Default for Batch<'_> {
    fn default() -> Self {
        Self::new(thread::available_parallelism().unwrap_or(NonZeroUsize::MIN))
    }
}

impl<'a> Batch<'a> {
    /// At most so many runs at once.
    pub fn new(threads: NonZeroUsize) -> Self {
        Self {
            threads,
            on_each: &|| (),
        }
    }

    /// Calls `on_each` as each run ends.
    pub fn with_progress(self, on_each: &'a (dyn Fn() + Sync)) -> Self {
        Self { on_each, ..self }
    }

    /// The most runs at once.
    pub fn threads(&self) -> usize {
        self.threads.get()
    }
}

impl Executor for Batch<'_> {
    fn map<T, R: Send, E: Send>(
        &self,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(T) -> Result<R, E> + Sync,
    ) -> Result<Vec<R>, E> {
        let queue = Mutex::new(items.enumerate());
        let failed = AtomicBool::new(false);
        let take = || queue.lock().ok().filter(|_| !failed.load(Relaxed))?.next();
        let worker = || {
            let mut done = Vec::new();
            while let Some((index, item)) = take() {
                let outcome = work(item);
                failed.fetch_or(outcome.is_err(), Relaxed);
                done.push((index, outcome));
                (self.on_each)();
            }
            done
        };
        let mut outcomes = thread::scope(|scope| {
            let helpers: Vec<_> = (1..self.threads()).map(|_| scope.spawn(worker)).collect();
            let mut outcomes = worker();
            for helper in helpers {
                outcomes.extend(helper.join().unwrap_or_else(|e| panic::resume_unwind(e)));
            }
            outcomes
        });
        outcomes.sort_by_key(|&(index, _)| index);
        outcomes.into_iter().map(|(_, outcome)| outcome).collect()
    }

    fn time<R>(&self, work: impl FnOnce() -> R) -> (R, Duration) {
        let start = Instant::now();
        (work(), start.elapsed())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_and_failures_come_in_the_order_of_the_items() {
        let batch = Batch::new(NonZeroUsize::new(4).unwrap());
        let doubled = batch.map(0..500, |n| Ok::<_, ()>(2 * n));
        assert_eq!(doubled, Ok((0..500).map(|n| 2 * n).collect()));
        let endless = batch.map(0.., |n| if n < 70 { Ok(()) } else { Err(n) });
        assert_eq!(endless, Err(70));
    }
}

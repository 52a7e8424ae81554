//! How the independent runs of a measurement are shared out on the host.

use std::time::Duration;

/// Makes independent runs. No result depends on which executor made it.
pub trait Executor: Copy + Sync {
    /// Runs `work` on each item. The results are in the order of the items, and a failure is that
    /// of the first item to fail in that order.
    fn map<T, R: Send, E: Send>(
        &self,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(T) -> Result<R, E> + Sync,
    ) -> Result<Vec<R>, E>;

    /// Does `work`, and says how long the host took.
    fn time<R>(&self, work: impl FnOnce() -> R) -> (R, Duration);
}

/// Makes one run after another on the caller's thread. It has no clock, so every host time is zero.
#[derive(Clone, Copy, Debug)]
pub struct Serial;

impl Executor for Serial {
    fn map<T, R: Send, E: Send>(
        &self,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(T) -> Result<R, E> + Sync,
    ) -> Result<Vec<R>, E> {
        items.map(work).collect()
    }

    fn time<R>(&self, work: impl FnOnce() -> R) -> (R, Duration) {
        (work(), Duration::ZERO)
    }
}

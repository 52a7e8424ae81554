//! What a call tells the worker while it runs.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use ironmate_harness::{Executor, Serial};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../workers/reports")]
extern "C" {
    /// Says what is being done, and how many of its parts are, if it has any.
    pub fn progress(stage: &str, done: usize, total: usize);

    /// Adds to the console what a guest has printed, or else what was typed at it.
    pub fn print(text: &str, is_typed: bool);
}

/// A stage of the work. A reference to it is an executor that reports each run.
pub struct Stage {
    name: String,
    done: AtomicUsize,
    total: usize,
}

impl Stage {
    pub fn begin(name: String, total: usize) -> Self {
        progress(&name, 0, total);
        Self {
            name,
            done: AtomicUsize::new(0),
            total,
        }
    }
}

impl Executor for &Stage {
    fn map<T, R: Send, E: Send>(
        &self,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(T) -> Result<R, E> + Sync,
    ) -> Result<Vec<R>, E> {
        Serial.map(items, |item| {
            let result = work(item)?;
            progress(
                &self.name,
                self.done.fetch_add(1, Ordering::Relaxed) + 1,
                self.total,
            );
            Ok(result)
        })
    }

    fn time<R>(&self, work: impl FnOnce() -> R) -> (R, Duration) {
        Serial.time(work)
    }
}

/// Reports a compilation, which is one part however long it takes.
pub fn compiling(what: &str, machine: &str) {
    progress(&format!("Compiling {what} for {machine}"), 0, 0);
}

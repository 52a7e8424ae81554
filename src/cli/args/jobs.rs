//! The argument for host threads, and the progress bar over their work.

use std::num::NonZeroUsize;
use std::time::Duration;

use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use ironmate::Batch;

use crate::cli::warn;

/// How to use the host.
#[derive(clap::Args)]
#[command(next_help_heading = "Host")]
pub struct JobsArgs {
    /// Host threads, which change no result [default: one a core, up to 8]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
}

impl JobsArgs {
    /// Each thread may hold a Cray's memory, so a large host does not get one a core unasked.
    pub fn threads(&self) -> NonZeroUsize {
        let usual = Batch::default().threads().min(8);
        let threads = self.jobs.map_or(usual, usize::from);
        NonZeroUsize::new(threads).unwrap_or(NonZeroUsize::MIN)
    }

    /// Does `work`, which makes so many `runs`, under a progress bar if there is a terminal.
    pub fn run<R>(&self, runs: usize, work: impl FnOnce(Batch) -> R) -> R {
        self.run_with_notes(runs, |batch, _| work(batch))
    }

    /// The same, with a way to print a line on standard error that does not upset the bar.
    pub fn run_with_notes<R>(
        &self,
        runs: usize,
        work: impl FnOnce(Batch, &(dyn Fn(&str) + Sync)) -> R,
    ) -> R {
        let style = ProgressStyle::with_template("{spinner} {bar:40} {pos}/{len} {elapsed}");
        let bar = ProgressBar::new(runs as u64).with_style(style.expect("the template is valid"));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        let note = |line: &str| bar.suspend(|| warn(&line));
        let advance = || bar.inc(1);
        let outcome = work(Batch::new(self.threads()).with_progress(&advance), &note);
        bar.finish_and_clear();
        outcome
    }
}

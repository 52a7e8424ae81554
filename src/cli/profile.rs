//! `ironmate profile`

use ironmate::chess::period_sample;
use ironmate::profile::Profile;

use super::Outcome;
use super::args::{LimitsArgs, SuiteArgs};

#[derive(clap::Args)]
pub struct Args {
    /// How many routines the table shows; JSON and CSV have them all
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
    #[command(flatten)]
    suite: SuiteArgs,
    #[command(flatten)]
    limits: LimitsArgs,
}

pub fn run(args: &Args) -> Outcome {
    args.suite
        .run(period_sample, true, |config, positions, batch| {
            let profile = Profile::measure(config, positions, args.limits.given(), batch)?;
            profile.report(config, positions.len(), args.top)
        })?;
    Ok(())
}

//! `ironmate search`

use ironmate::suite::search;

use super::Outcome;
use super::args::{LimitsArgs, SuiteArgs, initial_position};
use super::output::check;

#[derive(clap::Args)]
#[command(mut_group("limits", |group| group.required(true)))]
pub struct Args {
    /// Exit with status 1 unless every `bm` and `am` is met
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    suite: SuiteArgs,
    #[command(flatten)]
    limits: LimitsArgs,
}

pub fn run(args: &Args) -> Outcome {
    let limits = args.limits.given().unwrap_or_default();
    let report = args.suite.run(
        initial_position,
        limits.time.is_some(),
        |config, positions, batch| search(config, positions, &limits, batch),
    )?;
    check(args.check, report)
}

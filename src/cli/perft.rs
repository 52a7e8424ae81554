//! `ironmate perft`

use clap::value_parser;
use ironmate::suite::perft;

use super::Outcome;
use super::args::{SuiteArgs, initial_position};
use super::output::check;

#[derive(clap::Args)]
pub struct Args {
    /// The length of the paths, in plies
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=10))]
    depth: u8,
    /// Exit with status 1 unless the counts equal those that the file gives as D1, D2 and so on
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    suite: SuiteArgs,
}

pub fn run(args: &Args) -> Outcome {
    let report = args
        .suite
        .run(initial_position, false, |config, positions, batch| {
            perft(config, positions, args.depth, batch)
        })?;
    check(args.check, report)
}

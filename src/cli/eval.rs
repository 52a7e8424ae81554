//! `ironmate eval`

use ironmate::chess::period_sample;
use ironmate::suite::evaluate;

use super::Outcome;
use super::args::SuiteArgs;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    suite: SuiteArgs,
}

pub fn run(args: &Args) -> Outcome {
    args.suite
        .run(period_sample, false, |config, positions, batch| {
            evaluate(config, positions, batch)
        })?;
    Ok(())
}

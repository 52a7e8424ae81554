//! `ironmate match`

use ironmate::tournament::RoundRobin;

use super::Outcome;
use super::contest::{self, ContestArgs};

#[derive(clap::Args)]
#[command(after_help = format!("{}

  ironmate match ostrich,cpus=8 lachex,machine=xmp416,tc=40/1m --tc 40/2h --pgn out.pgn", contest::SIDES_HELP))]
pub struct Args {
    /// The side for which the score is given, such as ostrich or ostrich,cpus=8
    a: String,
    /// Its opponent
    b: String,
    #[command(flatten)]
    contest: ContestArgs,
}

pub fn run(args: &Args) -> Outcome {
    let sides = [args.a.clone(), args.b.clone()];
    args.contest.run(&sides, RoundRobin::match_report)
}

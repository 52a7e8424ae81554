//! `ironmate uci`

use std::io;

use clap::value_parser;
use ironmate::uci::serve;

use super::Outcome;
use super::args::EngineArgs;

#[derive(clap::Args)]
pub struct Args {
    /// A percentage of period speed, or 0 for as fast as the host can
    #[arg(long, value_name = "PERCENT", default_value_t = 100, value_parser = value_parser!(u32).range(..=1_000_000))]
    speed: u32,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: &Args) -> Outcome {
    let config = args.engine.config(false)?;
    Ok(serve(&config, args.speed, io::stdin(), io::stdout())?)
}

//! `ironmate tune`

use std::path::{Path, PathBuf};

use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use ironmate::chess::InputError;
use ironmate::engine::built_in::tune::{self, Settings, Stage, Weights, WeightsError};
use ironmate::files::read_source;
use ironmate::tuning::report;

use super::Outcome;
use super::files::{self, Kind, OverwriteArgs};
use super::output::FormatArgs;

#[derive(clap::Args)]
pub struct Args {
    /// Seed the openings and the breeding
    #[arg(long, value_name = "N", default_value_t = Settings::default().seed)]
    seed: u64,
    /// Games of self-play to take positions from; every fifth is held out
    #[arg(long, value_name = "N", default_value_t = Settings::default().games,
          value_parser = value_parser!(u32).range(5..=20_000))]
    games: u32,
    /// Generations to breed
    #[arg(long, value_name = "N", default_value_t = Settings::default().generations,
          value_parser = value_parser!(u32).range(..=1_000_000))]
    generations: u32,
    /// How far out the starting weights may be, in centipawns; raise it for poor ones
    #[arg(long, value_name = "CP", default_value_t = Settings::default().spread,
          value_parser = value_parser!(u32).range(1..=10_000))]
    spread: u32,
    /// Games between the tuned weights and the starting ones; 0 leaves the match out
    #[arg(long, value_name = "N", default_value_t = Settings::default().match_games,
          value_parser = value_parser!(u32).range(..=20_000))]
    match_games: u32,
    /// Start from these weights, instead of the built-in guess
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    /// Also write the tuned weights to a file, or - for them alone on standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    overwrite: OverwriteArgs,
    #[command(flatten)]
    format: FormatArgs,
}

pub fn run(args: &Args) -> Outcome {
    let wanted = [(args.out.as_deref(), Kind::Weights)];
    let [out] = (args.overwrite).check(args.start.as_deref().as_slice(), wanted)?;
    let start = match &args.start {
        Some(path) => read_weights(path)?,
        None => Weights::guess(),
    };
    let settings = Settings {
        seed: args.seed,
        games: args.games,
        generations: args.generations,
        spread: args.spread,
        match_games: args.match_games,
    };
    let outcome = tune_with_progress(&start, &settings);
    if let Some(out) = out {
        out.write(outcome.weights.to_string().as_bytes())?;
        if files::is_stdout(out.path()) {
            return Ok(());
        }
    }
    args.format.print(&report(&settings, &start, &outcome)?)
}

fn read_weights(path: &Path) -> Result<Weights, InputError> {
    let source = read_source(path)?;
    let located = |error: WeightsError| source.error_at(error.line, error.cause);
    source.text().parse().map_err(located)
}

fn tune_with_progress(start: &Weights, settings: &Settings) -> tune::Outcome {
    let style = ProgressStyle::with_template("{msg:11} {bar:40} {pos}/{len} {elapsed}");
    let bar = ProgressBar::no_length().with_style(style.expect("the template is valid"));
    let mut current = None;
    let outcome = tune::tune(start, settings, |stage| {
        if current.replace(stage) != Some(stage) {
            let (name, steps) = match stage {
                Stage::SelfPlay => ("Self-play", settings.games),
                Stage::Breeding => ("Generations", settings.generations),
                Stage::Match => ("Match", settings.match_games),
            };
            bar.set_message(name);
            bar.set_position(0);
            bar.set_length(steps.into());
        }
        bar.inc(1);
    });
    bar.finish_and_clear();
    outcome
}

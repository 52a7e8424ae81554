//! `ironmate tune`

use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use ironmate::Engine;
use ironmate::chess::InputError;
use ironmate::engine::built_in::TUNED;
use ironmate::engine::built_in::tune::{self, Fit, Settings, Stage, Weights, WeightsError};
use ironmate::files::read_source;
use ironmate::report::{Table, counted, grouped};
use serde_json::{Value, json};

use super::Outcome;
use super::files::{self, Kind, OverwriteArgs};
use super::output::{FormatArgs, Report};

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
    let began = Instant::now();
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
    let rows = rows(&start, &outcome.weights);
    let report = Report {
        text: describe(Engine::named(TUNED)?.title(), &settings, &start, &outcome),
        document: json!({
            "engine": TUNED,
            "seed": settings.seed,
            "games": settings.games,
            "generations": settings.generations,
            "spread": settings.spread,
            "training": fit_fields(outcome.training),
            "held_out": fit_fields(outcome.held_out),
            "match": { "wins": outcome.wins, "draws": outcome.draws, "losses": outcome.losses },
            "built_in": outcome.weights == Weights::tuned(),
            "weights": rows,
        }),
        rows,
        host: json!({}),
    };
    args.format.print(report, began)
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

fn fit_fields(fit: Fit) -> Value {
    json!({ "positions": fit.positions, "error_before": fit.before, "error_after": fit.after })
}

fn rows(start: &Weights, tuned: &Weights) -> Vec<Value> {
    let rows = start
        .iter()
        .zip(tuned.iter())
        .map(|((name, was), (_, now))| {
            json!({
                "name": name,
                "opening": now[0],
                "ending": now[1],
                "start_opening": was[0],
                "start_ending": was[1],
            })
        });
    rows.collect()
}

fn describe(title: &str, settings: &Settings, start: &Weights, outcome: &tune::Outcome) -> String {
    let mut weights = Table::new(&["Feature", ">Opening", ">Was", ">Ending", ">Was"]);
    for ((name, was), (_, now)) in start.iter().zip(outcome.weights.iter()) {
        let numbers = [now[0], was[0], now[1], was[1]].map(|number| number.to_string());
        weights.push([name.to_owned()].into_iter().chain(numbers));
    }
    let mut errors = Table::new(&["Games", ">Positions", ">Error before", ">After"]);
    for (name, fit) in [
        ("training", outcome.training),
        ("held out", outcome.held_out),
    ] {
        let [before, after] = [fit.before, fit.after].map(|error| format!("{error:.5}"));
        errors.push([
            name.to_owned(),
            grouped(fit.positions as u64),
            before,
            after,
        ]);
    }
    let mut text = format!(
        "{title} (a reconstruction), tuned natively: seed {}, {}, {}\n\n{weights}\n{errors}\n\
         Weights are in centipawns. Errors are mean squares, in points of a game.\n",
        settings.seed,
        counted(settings.games as usize, "game"),
        counted(settings.generations as usize, "generation"),
    );
    if settings.match_games > 0 {
        let (wins, draws, losses) = (outcome.wins, outcome.draws, outcome.losses);
        text += &format!(
            "Against the starting weights they won {wins}, drew {draws} and lost {losses}.\n"
        );
    }
    if outcome.weights == Weights::tuned() {
        text += &format!("These are the weights that {title} plays by.\n");
    }
    text
}

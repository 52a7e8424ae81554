//! `ironmate match`

use std::time::Instant;

use ironmate::fields::merge;
use ironmate::tournament::{Contestant, Tally};
use serde_json::json;

use super::Outcome;
use super::contest::{self, ContestArgs, side_fields};
use super::output::Report;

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
    let start = Instant::now();
    let event = (args.contest).round_robin(&[args.a.clone(), args.b.clone()])?;
    let (results, games) = args.contest.play(&event)?;

    let ([a, b], tally) = ([0, 1].map(|at| &event.contestants()[at]), results.overall());
    let report = Report {
        text: summary(a, b, &tally),
        document: merge([
            json!({ "a": side_fields(a)?, "b": side_fields(b)?, "seed": args.contest.seed() }),
            json!(tally),
            json!({ "score": tally.score(), "elo": tally.elo(), "games": games }),
        ]),
        rows: games,
        host: json!({}),
    };
    args.contest.format.print(report, start)?;
    contest::verdict(&tally)
}

fn summary(a: &Contestant, b: &Contestant, tally: &Tally) -> String {
    let [a, b] = [a, b].map(|side| {
        let machine = side.config.machine_label();
        format!("{} on {machine}, at {}", side.name, side.control)
    });
    format!(
        "A  {a}\nB  {b}\n\nA scored {tally} ({:.1}%)\nElo difference {}, at 95%\n{}",
        100.0 * tally.score(),
        tally.elo(),
        contest::failures(tally),
    )
}

//! `ironmate tournament`

use std::time::Instant;

use ironmate::fields::merge;
use ironmate::report::{Table, counted};
use ironmate::tournament::{CrossTable, RoundRobin, Tally};
use ironmate::{Engine, Error};
use serde_json::{Value, json};

use super::Outcome;
use super::contest::{self, ContestArgs};
use super::output::Report;

#[derive(clap::Args)]
#[command(after_help = format!("{}

  ironmate tournament --tc 250ms/move --games 20 --pgn out.pgn
  ironmate tournament ostrich75 ostrich ostrich,cpus=8 --tc 40/2h", contest::SIDES_HELP))]
pub struct Args {
    /// The sides, such as ostrich or ostrich,cpus=8 [default: every engine]
    #[arg(value_name = "SIDE")]
    sides: Vec<String>,
    #[command(flatten)]
    contest: ContestArgs,
}

pub fn run(args: &Args) -> Outcome {
    let start = Instant::now();
    let event = args.contest.round_robin(&args.sides())?;
    let (results, games) = args.contest.play(&event)?;

    let standing = |place: usize| {
        let side = contest::side_fields(&event.contestants()[place])?;
        Ok(merge([side, score_fields(&results.total(place))]))
    };
    let standings: Result<Vec<_>, Error> = results.standings().into_iter().map(standing).collect();
    let pairing = |pair: [usize; 2]| {
        let [a, b] = pair.map(|place| &event.contestants()[place].name);
        let tally = results.between(pair[0], pair[1]);
        let elo = json!({ "elo": tally.elo() });
        merge([json!({ "a": a, "b": b }), score_fields(&tally), elo])
    };
    let overall = results.overall();
    let report = Report {
        text: format!(
            "{}\n{}\n{}; ranges are at 95%\n{}",
            cross_table(&event, &results),
            pairings(&event, &results),
            counted(overall.games(), "game"),
            contest::failures(&overall)
        ),
        document: json!({
            "seed": args.contest.seed(),
            "standings": standings?,
            "pairings": event.pairings().map(pairing).collect::<Vec<_>>(),
            "time_losses": overall.time_losses,
            "illegal_moves": overall.illegal_moves,
            "faults": overall.faults,
            "games": games,
        }),
        rows: games,
        host: json!({}),
    };
    args.contest.format.print(report, start)?;
    contest::verdict(&overall)
}

impl Args {
    /// Those named, or else every engine, on as many of the processors asked for as it can use.
    fn sides(&self) -> Vec<String> {
        let side = |engine: &Engine| {
            let cpus = self.contest.cpus.min(engine.max_cpus());
            format!("{},cpus={cpus}", engine.name())
        };
        match self.sides.is_empty() {
            true => Engine::all().iter().map(side).collect(),
            false => self.sides.clone(),
        }
    }
}

fn score_fields(tally: &Tally) -> Value {
    let [low, high] = tally.score_range();
    json!({
        "wins": tally.wins,
        "draws": tally.draws,
        "losses": tally.losses,
        "points": tally.points(),
        "score": tally.score(),
        "score_low": low,
        "score_high": high,
    })
}

fn cross_table(event: &RoundRobin, results: &CrossTable) -> Table {
    let standings = results.standings();
    let numbers: Vec<String> = (1..=standings.len()).map(|n| format!(">{n}")).collect();
    let mut headings = vec![">", "Side", "Machine", "Time"];
    headings.extend(numbers.iter().map(String::as_str));
    headings.extend([">Points", ">Score", "Range"]);
    let mut table = Table::new(&headings);
    for (rank, &place) in (1..).zip(&standings) {
        let (side, total) = (&event.contestants()[place], results.total(place));
        let against = |&opponent: &usize| match opponent == place {
            true => "-".to_owned(),
            false => format!("{:.1}", results.between(place, opponent).points()),
        };
        let [low, high] = total.score_range().map(|share| 100.0 * share);
        let mut row = vec![
            format!("{rank}"),
            side.name.clone(),
            side.config.machine_label(),
            side.control.to_string(),
        ];
        row.extend(standings.iter().map(against));
        row.extend([
            format!("{:.1}/{}", total.points(), total.games()),
            format!("{:.1}%", 100.0 * total.score()),
            format!("{low:.0}% to {high:.0}%"),
        ]);
        table.push(row);
    }
    table
}

/// Each match, for the side that finished higher.
fn pairings(event: &RoundRobin, results: &CrossTable) -> Table {
    let standings = results.standings();
    let mut table = Table::new(&["Side", "Against", "Result", "Elo difference"]);
    for ranks in event.pairings() {
        let pair = ranks.map(|rank| standings[rank]);
        let [side, opponent] = pair.map(|at| contest::short_name(&event.contestants()[at].name));
        let tally = results.between(pair[0], pair[1]);
        table.push([side, opponent, tally.to_string(), tally.elo().to_string()]);
    }
    table
}

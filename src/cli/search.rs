//! `ironmate search`

use std::time::Instant;

use ironmate::Executor;
use ironmate::chess::{Move, Record};
use ironmate::fields::{config_fields, limits_field, merge, usage_fields};
use ironmate::report::{Table, grouped, seconds};
use ironmate::{Error, SearchResult};
use serde_json::{Value, json};

use super::args::{EngineArgs, JobsArgs, LimitsArgs, PositionsArgs, initial_position};
use super::output::{FormatArgs, Report, heading};
use super::{Failure, Outcome};

const MAX_PLIES_SHOWN: usize = 5;

#[derive(clap::Args)]
#[command(mut_group("limits", |group| group.required(true)))]
pub struct Args {
    /// Exit with status 1 unless every `bm` and `am` is met
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    positions: PositionsArgs,
    #[command(flatten)]
    limits: LimitsArgs,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    jobs: JobsArgs,
}

pub fn run(args: &Args) -> Outcome {
    let start = Instant::now();
    let config = args.engine.config()?;
    let positions = args.positions.or(initial_position)?;
    let limits = args.limits.given().unwrap_or_default();
    let searches = args.jobs.run(positions.len(), |batch| {
        batch.map(positions.records(), |record| {
            let result = config.boot_at(&record.position)?.search(&limits)?;
            Ok::<_, Error>((record, result))
        })
    })?;

    let verdicts =
        (searches.iter()).filter_map(|(record, result)| record.is_solved_by(result.best));
    let (tested, solved) = (verdicts.clone().count(), verdicts.filter(|&v| v).count());
    let summary = format!("solved {solved} of {tested}");
    let mut text = format!("{}\n{}", heading(&config), table(&searches));
    if tested > 0 {
        text += &format!("\n{summary}\n");
    }
    let rows: Vec<Value> = searches.iter().map(row).collect();
    let report = Report {
        text,
        document: merge([
            config_fields(&config)?,
            limits_field(&limits),
            json!({ "results": rows, "tested": tested, "solved": solved }),
        ]),
        rows,
        host: json!({}),
    };
    args.format.print(report, start)?;
    if args.check && (solved < tested || tested == 0) {
        return Err(Failure::Check(format!("check failed: {summary}")));
    }
    Ok(())
}

fn row((record, result): &(Record, SearchResult)) -> Value {
    merge([
        json!({
            "fen": record.position.fen(),
            "id": record.id,
            "best": result.best,
            "score_cp": result.score.centipawns(),
            "mate": result.score.mate(),
            "depth": result.depth,
            "nodes": result.nodes,
            "leaves": result.leaves,
            "generated": result.generated,
        }),
        usage_fields(result.usage),
        json!({
            "book": result.from_book,
            "pv": result.variation(),
            "bm": record.best_moves,
            "am": record.avoid_moves,
            "solved": record.is_solved_by(result.best),
        }),
    ])
}

fn table(searches: &[(Record, SearchResult)]) -> Table {
    let mut table = Table::new(&[
        "Position", "Best", ">Score", ">Depth", ">Nodes", ">Time", "Solved", "Line",
    ]);
    for (record, result) in searches {
        let position = &record.position;
        table.push([
            record.label(),
            match result.best {
                Some(best) => position.san(best),
                None if position.in_check() => "(checkmate)".to_owned(),
                None => "(stalemate)".to_owned(),
            },
            match result.from_book {
                true => "book".to_owned(),
                false => result.score.to_string(),
            },
            result.depth.to_string(),
            grouped(result.nodes),
            (result.usage.map(|usage| seconds(usage.time))).unwrap_or_default(),
            verdict(record, result.best),
            line(record, result.variation()),
        ]);
    }
    table
}

fn verdict(record: &Record, best: Option<Move>) -> String {
    match (record.is_solved_by(best), record.best_moves.first()) {
        (None, _) => String::new(),
        (Some(true), _) => "yes".to_owned(),
        (Some(false), Some(&wanted)) => format!("no ({})", record.position.san(wanted)),
        (Some(false), None) => "no".to_owned(),
    }
}

fn line(record: &Record, moves: &[Move]) -> String {
    let shown = &moves[..moves.len().min(MAX_PLIES_SHOWN)];
    record.position.san_line(shown).join(" ")
}

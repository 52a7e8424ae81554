//! `ironmate eval`

use std::time::Instant;

use ironmate::Executor;
use ironmate::chess::{Record, period_sample};
use ironmate::fields::{config_fields, merge};
use ironmate::report::Table;
use ironmate::{Error, Evaluation};
use serde_json::{Value, json};

use super::Outcome;
use super::args::{EngineArgs, JobsArgs, PositionsArgs};
use super::output::{FormatArgs, Report, heading};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    positions: PositionsArgs,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    jobs: JobsArgs,
}

pub fn run(args: &Args) -> Outcome {
    let start = Instant::now();
    let config = args.engine.config()?;
    let positions = args.positions.or(period_sample)?;
    let scores = args.jobs.run(positions.len(), |batch| {
        batch.map(positions.records(), |record| {
            let evaluation = config.boot_at(&record.position)?.evaluate()?;
            Ok::<_, Error>((record, evaluation))
        })
    })?;

    let mut text = heading(&config);
    let (mut results, mut rows) = (Vec::new(), Vec::new());
    for (record, evaluation) in &scores {
        text += &describe(record, evaluation);
        let position = json!({ "fen": record.position.fen(), "id": record.id });
        results.push(merge([position.clone(), json!(evaluation)]));
        let terms = (evaluation.terms.iter()).map(|term| (&term.name, term.score_cp));
        let total = json!({ "score_cp": evaluation.score_cp });
        rows.push(merge([position, total, Value::from_iter(terms)]));
    }
    let report = Report {
        text,
        document: merge([config_fields(&config)?, json!({ "results": results })]),
        rows,
        host: json!({}),
    };
    args.format.print(report, start)
}

fn describe(record: &Record, evaluation: &Evaluation) -> String {
    let position = &record.position;
    let side = match position.white_to_move() {
        true => ">Centipawns for White",
        false => ">Centipawns for Black",
    };
    let mut table = Table::new(&["Term", side]);
    for term in &evaluation.terms {
        table.push([term.name.clone(), term.score_cp.to_string()]);
    }
    table.push(["total".to_owned(), evaluation.score_cp.to_string()]);
    let id = record
        .id
        .as_ref()
        .map_or(String::new(), |id| format!("{id}\n"));
    format!("\n{id}{}\n{table}", position.fen())
}

//! `ironmate perft`

use std::time::Instant;

use clap::value_parser;
use ironmate::Error;
use ironmate::Executor;
use ironmate::fields::{config_fields, merge};
use ironmate::report::Table;
use serde_json::json;

use super::args::{EngineArgs, JobsArgs, PositionsArgs, initial_position};
use super::output::{FormatArgs, Report, heading};
use super::{Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// The length of the paths, in plies
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=10))]
    depth: u8,
    /// Exit with status 1 unless the counts equal those that the file gives as D1, D2 and so on
    #[arg(long)]
    check: bool,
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
    let positions = args.positions.or(initial_position)?;
    let counts = args.jobs.run(positions.len(), |batch| {
        batch.map(positions.records(), |record| {
            let mut session = config.boot_at(&record.position.without_history())?;
            Ok::<_, Error>((record, session.perft(args.depth)?))
        })
    })?;

    let mut table = Table::new(&["Position", ">Paths", "Expected"]);
    let mut rows = Vec::new();
    let (mut tested, mut right) = (0, 0);
    for (record, nodes) in counts {
        let expected = record.perft_counts.get(&args.depth).copied();
        tested += usize::from(expected.is_some());
        right += usize::from(expected == Some(nodes));
        let verdict = match expected {
            None => String::new(),
            Some(expected) if expected == nodes => "yes".to_owned(),
            Some(expected) => format!("NO ({expected})"),
        };
        table.push([record.label(), nodes.to_string(), verdict]);
        let fen = record.position.fen();
        rows.push(json!({ "fen": fen, "id": record.id, "nodes": nodes, "expected": expected }));
    }
    let summary = format!("{right} of {tested} counts are as expected");
    let mut text = format!("{}\n{table}", heading(&config));
    if tested > 0 {
        text += &format!("\n{summary}\n");
    }
    let report = Report {
        text,
        document: merge([
            config_fields(&config)?,
            json!({ "depth": args.depth, "results": rows }),
        ]),
        rows,
        host: json!({}),
    };
    args.format.print(report, start)?;
    if args.check && (right < tested || tested == 0) {
        return Err(Failure::Check(format!("check failed: {summary}")));
    }
    Ok(())
}

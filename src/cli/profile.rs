//! `ironmate profile`

use std::time::{Duration, Instant};

use ironmate::chess::period_sample;
use ironmate::fields::{config_fields, limits_field, merge, nanos};
use ironmate::profile::{Group, Profile, Routine};
use ironmate::report::{Table, counted, grouped, rounded, seconds};
use serde_json::{Value, json};

use super::Outcome;
use super::args::{EngineArgs, JobsArgs, LimitsArgs, PositionsArgs};
use super::output::{FormatArgs, Report, heading};

#[derive(clap::Args)]
pub struct Args {
    /// How many routines the table shows; JSON and CSV have them all
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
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
    let positions = args.positions.or(period_sample)?;
    let profile = args.jobs.run(positions.len(), |batch| {
        Profile::measure(&config, &positions, args.limits.given(), batch)
    })?;

    let cost = |time| json!({ "simulated_ns": nanos(time), "share": share(&profile, time) });
    let groups =
        (profile.groups).map(|(group, time)| merge([json!({ "name": group }), cost(time)]));
    let row = |routine: &Routine| {
        let Routine {
            name,
            group,
            instructions,
            ..
        } = routine;
        let fields = json!({ "name": name, "group": group, "instructions": instructions });
        merge([fields, cost(routine.time)])
    };
    let rows: Vec<Value> = profile.routines.iter().map(row).collect();
    let report = Report {
        text: format!(
            "{}{} nodes from {}, in {} of processor time\n\n{}\n{}",
            heading(&config),
            grouped(profile.nodes),
            counted(positions.len(), "position"),
            seconds(profile.time()),
            group_table(&profile),
            routine_table(&profile, args.top),
        ),
        document: merge([
            config_fields(&config)?,
            limits_field(&profile.limits),
            json!({
                "nodes": profile.nodes,
                "simulated_ns": nanos(profile.time()),
                "groups": groups,
                "routines": rows,
            }),
        ]),
        rows,
        host: json!({}),
    };
    args.format.print(report, start)
}

fn share(profile: &Profile, time: Duration) -> f64 {
    time.div_duration_f64(profile.time().max(Duration::from_nanos(1)))
}

fn percentage(profile: &Profile, time: Duration) -> String {
    format!("{:.1}%", 100.0 * share(profile, time))
}

fn group_table(profile: &Profile) -> Table {
    let mut table = Table::new(&["Group", ">Share", ">Time"]);
    for (group, time) in profile.groups {
        table.push([
            group.name().to_owned(),
            percentage(profile, time),
            seconds(time),
        ]);
    }
    table
}

fn routine_table(profile: &Profile, top: usize) -> Table {
    let mut table = Table::new(&["Routine", "Group", ">Share", ">Instr/node"]);
    for routine in profile.routines.iter().take(top) {
        let per_node = routine.instructions as f64 / profile.nodes as f64;
        table.push([
            routine.name.trim_start_matches("ironmate_").to_owned(),
            routine
                .group
                .map_or("(its caller's)", Group::name)
                .to_owned(),
            percentage(profile, routine.time),
            rounded((profile.nodes > 0).then_some(per_node)),
        ]);
    }
    table
}

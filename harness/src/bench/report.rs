//! Simulated node rates, set beside the documented ones.

use itertools::Itertools;
use serde_json::{Value, json};

use super::Run;
use crate::chess::Collection;
use crate::claims::Claim;
use crate::fields::{config_fields, limits_field, merge, nanos, usage_fields};
use crate::report::{Table, counted, grouped, rounded, seconds};
use crate::{Error, Report};

/// Marks a ratio to a figure that was made for another machine.
const ACROSS_MACHINES: &str = "*";
const RECONSTRUCTIONS: &str =
    "are reconstructions from published descriptions, not the original programs.";

/// The report of some runs on these positions.
pub fn report(runs: &[Run], positions: &Collection) -> Result<Report, Error> {
    let fens = positions.records().map(|r| r.position.fen()).collect_vec();
    let documents: Vec<_> = runs.iter().map(document).try_collect()?;
    let text = format!("{}\n{}", table(runs), notes(runs, positions.len()));
    let are_ours = runs.iter().all(|run| run.config.engine().is_built_in());
    let document = json!({ "reconstructions": are_ours, "runs": documents, "positions": fens });
    Ok(Report {
        host: json!({ "runs": Value::from_iter(runs.iter().map(host_fields)) }),
        ..Report::new(text, document, runs.iter().map(row).collect())
    })
}

/// The earliest documented rate, which is the one that the table shows.
fn claim_of(run: &Run) -> Option<&'static Claim> {
    Claim::rates_for(&run.config).next()
}

fn ratio(run: &Run, claim: &Claim) -> Option<f64> {
    Some(run.nps()? / claim.nps()?)
}

fn totals(run: &Run) -> Value {
    merge([
        json!({ "nodes": run.nodes, "leaves": run.leaves, "generated": run.generated }),
        usage_fields(run.usage),
        json!({ "nps": run.nps(), "instructions_per_node": run.instructions_per_node() }),
    ])
}

fn document(run: &Run) -> Result<Value, Error> {
    let compare = |claim: &Claim| {
        json!({
            "id": claim.id,
            "documented_nps": claim.nps(),
            "ratio": ratio(run, claim),
            "year": claim.year,
            "machine": claim.machine,
            "source": claim.source,
            "same_machine": claim.is_for(run.config.machine()),
        })
    };
    let claims: Vec<Value> = Claim::rates_for(&run.config).map(compare).collect();
    Ok(merge([
        config_fields(&run.config)?,
        limits_field(&run.limits),
        totals(run),
        json!({ "claims": claims }),
    ]))
}

fn row(run: &Run) -> Value {
    let (config, claim) = (&run.config, claim_of(run));
    merge([
        json!({
            "engine": config.engine().name(),
            "machine": config.machine().name(),
            "cpus": config.cpus(),
        }),
        totals(run),
        json!({
            "claim": claim.map(|claim| &claim.id),
            "documented_nps": claim.and_then(Claim::nps),
            "ratio": claim.and_then(|claim| ratio(run, claim)),
            "same_machine": claim.map(|claim| claim.is_for(config.machine())),
            "path": config.engine().path(),
        }),
    ])
}

fn host_fields(run: &Run) -> Value {
    json!({ "thread_ns": nanos(run.host_time), "speed": run.host_speed(), "nps": run.host_nps() })
}

/// Whether the table has a ratio for this run to a figure of another machine.
fn is_across_machines(run: &Run) -> bool {
    run.usage.is_some() && claim_of(run).is_some_and(|claim| !claim.is_for(run.config.machine()))
}

/// The ratio to the documented rate, with a mark if the two are of different machines.
fn ratio_cell(run: &Run) -> Option<String> {
    let ratio = ratio(run, claim_of(run)?)?;
    let mark = is_across_machines(run).then_some(ACROSS_MACHINES);
    Some(format!("{ratio:.2}{}", mark.unwrap_or(" ")))
}

fn table(runs: &[Run]) -> Table {
    let documented = |c: &Claim| format!("{} ({}, {})", rounded(c.nps()), c.year, c.machine);
    let multiple = |speed: f64| format!("{speed:.*}x", if speed < 10.0 { 2 } else { 0 });
    let row = |run: &Run| {
        [
            run.config.engine().label(),
            run.config.machine_label(),
            grouped(run.nodes),
            (run.usage.map(|usage| seconds(usage.time))).unwrap_or_default(),
            rounded(run.nps()),
            claim_of(run).map(documented).unwrap_or_default(),
            ratio_cell(run).unwrap_or_default(),
            rounded(run.instructions_per_node()),
            run.host_speed().map(multiple).unwrap_or_default(),
            rounded(run.host_nps().filter(|_| run.usage.is_none())),
        ]
    };
    let first_of_engine = |run: &&Run| {
        runs.iter()
            .position(|first| first.config.engine() == run.config.engine())
    };
    let rates = ["Engine", "Machine", ">Nodes", ">Time", ">Nodes/s"];
    let others = [
        ">Documented",
        ">Ratio",
        ">Instr/node",
        ">Host",
        ">Host nodes/s",
    ];
    let by_engine = runs.iter().sorted_by_key(first_of_engine);
    Table::of(&[rates, others].concat(), by_engine.map(row))
}

fn notes(runs: &[Run], positions: usize) -> String {
    let built_in = runs.iter().filter(|run| run.config.engine().is_built_in());
    let mut notes = match built_in.count() {
        0 => String::new(),
        all if all == runs.len() => format!("The engines {RECONSTRUCTIONS}\n"),
        _ => format!("The built-in engines {RECONSTRUCTIONS}\n"),
    };
    notes += &format!(
        "Each searched {} afresh, without its book. A node is one legal move made by the search.\n\
         Time is simulated. Host is the simulator's speed on one thread, against the real machine's.\n",
        counted(positions, "position"),
    );
    if runs
        .iter()
        .any(|run| run.config.engine().dialogue().is_some())
    {
        notes += "A program with a dialogue of its own counts its nodes in its own way.\n";
    }
    if runs.iter().any(|run| run.config.is_checked()) {
        notes += "Run-time checks were on, and their time is counted.\n";
    }
    if runs.iter().any(is_across_machines) {
        notes += ACROSS_MACHINES;
        notes +=
            " A ratio between different machines: the figure was not made for the one that ran.\n";
    }
    for claim in runs
        .iter()
        .filter_map(claim_of)
        .unique_by(|claim| &claim.id)
    {
        let caveat = match claim.processors {
            None => "; how many CPUs it used is not recorded",
            Some(_) if claim.mips.is_some() => "; this is a comparison across machines",
            Some(_) => "",
        };
        let (program, figure, machine) = (&claim.program, &claim.figure, &claim.machine);
        notes += &format!(
            "\n{program}: {figure} on the {machine}{caveat}.\n  {}\n",
            claim.source
        );
    }
    notes
}

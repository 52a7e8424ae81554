//! `ironmate bench`

use std::fmt::Write;
use std::time::Instant;

use ironmate::bench::{Run, on_documented_machine, standard_cpus, standard_engines};
use ironmate::chess::period_sample;
use ironmate::claims::Claim;
use ironmate::fields::{config_fields, limits_field, merge, nanos, usage_fields};
use ironmate::report::{Table, counted, grouped, rounded, seconds};
use ironmate::{Config, Engine, Error};
use serde_json::{Value, json};

use super::args::{JobsArgs, LimitsArgs, MachineArgs, PositionsArgs, SettingsArgs, engine_parser};
use super::output::{FormatArgs, Report};
use super::{Failure, Outcome, warn};

/// Marks a ratio to a figure that was made for another machine.
const ACROSS_MACHINES: &str = "*";

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = engines_help(), value_name = "ENGINE", value_parser = engine_parser(), ignore_case = true)]
    engines: Vec<Engine>,
    #[arg(
        help = cpus_help(),
        long,
        value_name = "N",
        value_delimiter = ',',
        help_heading = "Machine"
    )]
    cpus: Vec<usize>,
    #[command(flatten)]
    settings: SettingsArgs,
    #[command(flatten)]
    positions: PositionsArgs,
    #[command(flatten)]
    limits: LimitsArgs,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    jobs: JobsArgs,
}

fn engines_help() -> String {
    let names: Vec<_> = standard_engines().map(|e| e.name().to_owned()).collect();
    format!("The engines to measure [default: {}]", names.join(" "))
}

fn cpus_help() -> String {
    let unusual = standard_engines().filter_map(|engine| {
        let config = Config::new(&engine);
        let counts = standard_cpus(&config).iter();
        let counts: Vec<_> = counts.map(usize::to_string).collect();
        (counts != ["1"]).then(|| format!("{} for {}; ", counts.join(","), engine.name()))
    });
    let unusual: String = unusual.collect();
    format!("Numbers of processors, such as 1,2,4 [default: {unusual}otherwise 1]")
}

pub fn run(args: &Args) -> Outcome {
    let start = Instant::now();
    let positions = args.positions.or(period_sample)?;
    let configs = plan(args)?;
    let runs = args.jobs.run(configs.len() * positions.len(), |batch| {
        let measure = |config| Run::measure(config, &positions, args.limits.given(), batch);
        configs.iter().map(measure).collect::<Result<Vec<_>, _>>()
    })?;

    let fens: Vec<String> = positions.records().map(|r| r.position.fen()).collect();
    let documents = runs.iter().map(document).collect::<Result<Vec<_>, _>>()?;
    let report = Report {
        text: format!("{}\n{}", table(&runs), notes(&runs, positions.len())),
        document: json!({ "reconstructions": true, "runs": documents, "positions": fens }),
        rows: runs.iter().map(row).collect(),
        host: json!({
            "threads": args.jobs.threads(),
            "runs": runs.iter().map(host_fields).collect::<Vec<_>>(),
        }),
    };
    args.format.print(report, start)
}

/// The runs to make. If no engine was named, those that the settings do not suit are left out.
/// If no machine was, the runs on the documented machines come last.
fn plan(args: &Args) -> Result<Vec<Config>, Failure> {
    let mut configs = Vec::new();
    for engine in &args.engines {
        configs.extend(configs_of(engine, args)?);
    }
    let mut unsuited = Vec::new();
    for engine in standard_engines().filter(|_| args.engines.is_empty()) {
        match configs_of(&engine, args) {
            Err(Error::Config(cause)) => unsuited.push((engine.name().to_owned(), cause)),
            suited => configs.extend(suited?),
        }
    }
    if configs.is_empty() {
        let causes: Vec<_> = unsuited
            .iter()
            .map(|(_, c)| format!("error: {c}"))
            .collect();
        return Err(Failure::Input(causes.join("\n")));
    }
    for (engine, cause) in unsuited {
        warn(&format!("warning: {engine} is left out: {cause}"));
    }
    let MachineArgs {
        machine,
        parameters,
    } = &args.settings.machine;
    if machine.is_none() && parameters.is_empty() {
        let documented: Vec<_> = configs.iter().filter_map(on_documented_machine).collect();
        configs.extend(documented);
    }
    Ok(configs)
}

fn configs_of(engine: &Engine, args: &Args) -> Result<Vec<Config>, Error> {
    let config = args.settings.config(engine)?;
    // Only the engine can judge its options, and it is best to hear before the long runs.
    config.boot()?;
    let counts = match &args.cpus[..] {
        [] => standard_cpus(&config),
        given => given,
    };
    (counts.iter().map(|&cpus| config.clone().with_cpus(cpus))).collect()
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
    let (config, claim) = (&run.config, Claim::rates_for(&run.config).next());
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
        }),
    ])
}

fn host_fields(run: &Run) -> Value {
    json!({ "thread_ns": nanos(run.host_time), "speed": run.host_speed(), "nps": run.host_nps() })
}

/// Whether the table has a ratio for this run to a figure of another machine.
fn is_across_machines(run: &Run) -> bool {
    let claim = Claim::rates_for(&run.config).next();
    run.usage.is_some() && claim.is_some_and(|claim| !claim.is_for(run.config.machine()))
}

/// The ratio to the documented rate, with a mark if the two are of different machines.
fn ratio_cell(run: &Run) -> Option<String> {
    let claim = Claim::rates_for(&run.config).next()?;
    let mark = if is_across_machines(run) {
        ACROSS_MACHINES
    } else {
        " "
    };
    Some(format!("{:.2}{mark}", ratio(run, claim)?))
}

fn table(runs: &[Run]) -> Table {
    let mut table = Table::new(&[
        "Engine",
        "Machine",
        ">Nodes",
        ">Time",
        ">Nodes/s",
        ">Documented",
        ">Ratio",
        ">Instr/node",
        ">Host",
        ">Host nodes/s",
    ]);
    let mut by_engine: Vec<&Run> = runs.iter().collect();
    by_engine.sort_by_key(|run| {
        runs.iter()
            .position(|first| first.config.engine() == run.config.engine())
    });
    for run in by_engine {
        let claim = Claim::rates_for(&run.config).next();
        let documented = |claim: &Claim| {
            format!(
                "{} ({}, {})",
                rounded(claim.nps()),
                claim.year,
                claim.machine
            )
        };
        let multiple = |speed: f64| format!("{speed:.*}x", if speed < 10.0 { 2 } else { 0 });
        table.push([
            run.config.engine().title().to_owned(),
            run.config.machine_label(),
            grouped(run.nodes),
            (run.usage.map(|usage| seconds(usage.time))).unwrap_or_default(),
            rounded(run.nps()),
            claim.map(documented).unwrap_or_default(),
            ratio_cell(run).unwrap_or_default(),
            rounded(run.instructions_per_node()),
            run.host_speed().map(multiple).unwrap_or_default(),
            rounded(run.host_nps().filter(|_| run.usage.is_none())),
        ]);
    }
    table
}

fn notes(runs: &[Run], positions: usize) -> String {
    let mut notes = format!(
        "The engines are reconstructions from published descriptions, not the original programs.\n\
         Each searched {} afresh, without its book. A node is one legal move made by the search.\n\
         Time is simulated. Host is the simulator's speed on one thread, against the real machine's.\n",
        counted(positions, "position"),
    );
    if runs.iter().any(is_across_machines) {
        let _ = writeln!(
            notes,
            "{ACROSS_MACHINES} A ratio between different machines: the figure was not made for the one that ran."
        );
    }
    let mut noted = Vec::new();
    for run in runs {
        let Some(claim) = Claim::rates_for(&run.config).next() else {
            continue;
        };
        if noted.contains(&&claim.id) {
            continue;
        }
        noted.push(&claim.id);
        let caveat = match claim.processors {
            None => "; how many CPUs it used is not recorded",
            Some(_) if claim.mips.is_some() => "; this is a comparison across machines",
            Some(_) => "",
        };
        let Claim {
            program,
            machine,
            figure,
            source,
            ..
        } = claim;
        let _ = writeln!(
            notes,
            "\n{program}: {figure} on the {machine}{caveat}.\n  {source}"
        );
    }
    notes
}

//! `ironmate bench`

use ironmate::bench::{Run, on_documented_machine, report, standard_cpus, standard_engines};
use ironmate::chess::period_sample;
use ironmate::fields::merge;
use ironmate::{Config, Engine, Error};
use itertools::Itertools;
use serde_json::json;

use super::args::{
    ChecksArgs, EngineParser, JobsArgs, LimitsArgs, PATH_HELP, PositionsArgs, SettingsArgs,
};
use super::output::FormatArgs;
use super::{Failure, Outcome, warn};

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = engines_help(), value_name = "ENGINE", value_parser = EngineParser)]
    engines: Vec<String>,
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
    checks: ChecksArgs,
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
    let names = standard_engines().map(|e| e.name().to_owned()).join(" ");
    format!("The engines to measure, {PATH_HELP} [default: {names}]")
}

fn cpus_help() -> String {
    let unusual = standard_engines().filter_map(|engine| {
        let counts = standard_cpus(&Config::new(&engine)).iter().join(",");
        (counts != "1").then(|| format!("{counts} for {}; ", engine.name()))
    });
    let unusual: String = unusual.collect();
    format!("Numbers of processors, such as 1,2,4 [default: {unusual}otherwise 1]")
}

pub fn run(args: &Args) -> Outcome {
    let positions = args.positions.or(period_sample)?;
    let configs = plan(args)?;
    let runs = args.jobs.run(configs.len() * positions.len(), |batch| {
        let measure = |config| Run::measure(config, &positions, args.limits.given(), batch);
        configs.iter().map(measure).collect::<Result<Vec<_>, _>>()
    })?;

    let mut report = report(&runs, &positions)?;
    report.host = merge([json!({ "threads": args.jobs.threads() }), report.host]);
    args.format.print(&report)
}

/// The runs to make. If no engine was named, those that the settings do not suit are left out.
/// If no machine was, the runs on the documented machines come last.
fn plan(args: &Args) -> Result<Vec<Config>, Failure> {
    let mut configs = Vec::new();
    for name in &args.engines {
        configs.extend(configs_of(&args.settings.engine(name)?, args)?);
    }
    let mut unsuited = Vec::new();
    for engine in standard_engines().filter(|_| args.engines.is_empty()) {
        match configs_of(&engine, args) {
            Err(Error::Config(cause)) => unsuited.push((engine.name().to_owned(), cause)),
            suited => configs.extend(suited?),
        }
    }
    if configs.is_empty() {
        let mut causes = unsuited.iter().map(|(_, c)| format!("error: {c}"));
        return Err(Failure::Input(causes.join("\n")));
    }
    for (engine, cause) in unsuited {
        warn(&format!("warning: {engine} is left out: {cause}"));
    }
    let asked = &args.settings.machine;
    if asked.machine.is_none() && asked.parameters.is_empty() {
        let documented: Vec<_> = configs.iter().filter_map(on_documented_machine).collect();
        configs.extend(documented);
    }
    Ok(configs)
}

fn configs_of(engine: &Engine, args: &Args) -> Result<Vec<Config>, Error> {
    let config = (args.settings).config(args.checks.apply_to(Config::new(engine), true))?;
    // Only the engine can judge its options, and it is best to hear before the long runs.
    config.boot()?;
    let counts = match &args.cpus[..] {
        [] => standard_cpus(&config),
        given => given.to_vec(),
    };
    (counts.iter().map(|&cpus| config.clone().with_cpus(cpus))).collect()
}

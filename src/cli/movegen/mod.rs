//! `ironmate movegen`

mod html;
mod tables;

use std::path::PathBuf;
use std::time::Instant;

use clap::value_parser;
use ironmate::bench::Run;
use ironmate::chess::period_sample;
use ironmate::movegen::{Call, Comparison, Cost, Job, Method, Trial, search_sample, search_with};
use ironmate::{Config, Error};
use serde_json::{Map, Value, json};

use super::args::{JobsArgs, MachineArgs, PositionsArgs, method_parser};
use super::output::{FormatArgs, Report, config_fields, merge, usage_fields};
use super::{Failure, Outcome, files};

/// Enough to show what is wrong.
const MAX_FAULTS_SHOWN: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// Compare only these generators, such as mailbox,packed
    #[arg(long = "generator", value_name = "G", value_delimiter = ',', ignore_case = true,
          value_parser = method_parser(Job::Generator))]
    generators: Vec<Method<'static>>,
    /// Compare only these attack detectors
    #[arg(long = "detector", value_name = "D", value_delimiter = ',', ignore_case = true,
          value_parser = method_parser(Job::Detector))]
    detectors: Vec<Method<'static>>,
    /// For the node rates, search so many nodes of up to 16 of the positions; 0 leaves them out
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u64).range(..=100_000_000))]
    nodes: u64,
    /// Also write the charts and tables to a page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    overwrite: files::OverwriteArgs,
    /// Compile the engines now, instead of booting their built-in images
    #[arg(long)]
    recompile: bool,
    #[command(flatten)]
    machine: MachineArgs,
    #[command(flatten)]
    positions: PositionsArgs,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    jobs: JobsArgs,
}

/// All that was measured.
struct Findings {
    config: Config,
    /// The fields that say what ran.
    settings: Value,
    comparison: Comparison<'static>,
    /// Empty if the node rates were left out.
    searches: Vec<(Method<'static>, Run)>,
    searched_positions: usize,
    faults: Vec<String>,
}

pub fn run(args: &Args) -> Outcome {
    let start = Instant::now();
    let wanted = [(args.html.as_deref(), files::Kind::MovegenPage)];
    let [page] = (args.overwrite).check(args.positions.file().as_slice(), wanted)?;
    let findings = args.measure()?;
    if let Some(page) = page {
        page.write(html::page(&findings).as_bytes())?;
    }
    if !args.html.as_deref().is_some_and(files::is_stdout) {
        let report = Report {
            text: tables::text(&findings),
            document: findings.document(),
            rows: findings.comparison.trials.iter().flat_map(rows).collect(),
            host: json!({}),
        };
        args.format.print(report, start)?;
    }
    match &findings.faults[..findings.faults.len().min(MAX_FAULTS_SHOWN)] {
        [] => Ok(()),
        faults => Err(Failure::Check(format!(
            "check failed: the methods disagree\n{}",
            faults.join("\n")
        ))),
    }
}

impl Args {
    fn methods(&self) -> Vec<Method<'static>> {
        let chosen = |job: Job, named: &[Method]| -> Vec<_> {
            let is_wanted = |method: &Method<'static>| named.is_empty() || named.contains(method);
            job.all_methods().filter(is_wanted).collect()
        };
        let generators = chosen(Job::Generator, &self.generators);
        let mut methods = [generators, chosen(Job::Detector, &self.detectors)].concat();
        // With an engine's methods together, it is booted once for each position.
        methods.sort_by_key(|method| method.engine.name());
        methods
    }

    fn measure(&self) -> Result<Findings, Failure> {
        let engine = Method::engine();
        let machine = self.machine.or(engine.machine().clone())?;
        let mut config = Config::new(&engine).with_machine(machine)?;
        let positions = self.positions.or(period_sample)?;
        if self.recompile {
            config = config.with_rom(engine.build(true)?.rom);
        }
        let (methods, sample) = (self.methods(), search_sample(&positions));
        let searched = if self.nodes > 0 { &methods[..] } else { &[] };
        let runs = positions.len() + searched.len() * sample.len();
        Ok(self.jobs.run(runs, |batch| {
            let comparison = Comparison::measure(&config, &methods, &positions, batch)?;
            let search = |&method: &Method<'static>| {
                let run = search_with(&config, method, &sample, self.nodes, batch)?;
                Ok((method, run))
            };
            Ok::<_, Error>(Findings {
                settings: config_fields(&config)?,
                searches: searched.iter().map(search).collect::<Result<_, Error>>()?,
                searched_positions: sample.len(),
                faults: comparison.disagreements().collect(),
                comparison,
                config,
            })
        })?)
    }
}

impl Findings {
    fn search_by(&self, method: Method) -> Option<&Run> {
        let found = self.searches.iter().find(|(used, _)| *used == method);
        found.map(|(_, run)| run)
    }

    fn document(&self) -> Value {
        let comparison = &self.comparison;
        let totals = |job| -> Vec<_> {
            let methods = comparison.methods_for(job);
            methods.map(|method| self.total_fields(method)).collect()
        };
        let [fewest, most] = comparison.move_range();
        let crossovers: Vec<_> = (comparison.crossovers().iter())
            .map(|at| json!({ "moves": at.moves, "below": at.below.name, "above": at.above.name }))
            .collect();
        merge([
            self.settings.clone(),
            json!({
                           "agree": self.faults.is_empty(),
                           "buffers": "cold",
                           "generators": totals(Job::Generator),
                           "detectors": totals(Job::Detector),
                           "fewest_moves": fewest,
            "most_moves": most,
                           "crossovers": crossovers,
                           "results": comparison.trials.iter().map(trial_fields).collect::<Vec<_>>(),
                       }),
        ])
    }

    fn total_fields(&self, method: Method) -> Value {
        let total = self.comparison.total(method);
        let search = self.search_by(method).map(|run| {
            merge([
                json!({ "positions": self.searched_positions, "nodes": run.nodes }),
                usage_fields(run.usage),
                json!({ "nps": run.nps() }),
            ])
        });
        merge([
            json!({
                "name": method.name,
                "engine": method.engine.name(),
                "vector": method.is_vector,
                "default": method.is_default(),
                "origin": method.origin,
                "calls": self.comparison.trials.len(),
            }),
            cost_fields(method.job, self.comparison.moves(), &total),
            json!({ "breakdown": causes(&total), "search": search }),
        ])
    }
}

fn trial_fields(trial: &Trial) -> Value {
    let fields = |call: &Call| {
        merge([
            json!({ "name": call.method.name }),
            cost_fields(call.method.job, call.moves.len(), &call.cost),
            json!({ "breakdown": causes(&call.cost) }),
        ])
    };
    let [generators, detectors] =
        Job::ALL.map(|job| trial.calls_for(job).map(fields).collect::<Vec<_>>());
    json!({
        "fen": trial.record.position.fen(),
        "id": trial.record.id,
        "generators": generators,
        "detectors": detectors,
    })
}

/// A row of the CSV for each generator.
fn rows(trial: &Trial) -> impl Iterator<Item = Value> {
    trial.calls_for(Job::Generator).map(|call| {
        let record = &trial.record;
        merge([
            json!({ "fen": record.position.fen(), "id": record.id, "generator": call.method.name }),
            cost_fields(Job::Generator, call.moves.len(), &call.cost),
            causes(&call.cost),
        ])
    })
}

fn cost_fields(job: Job, moves: usize, cost: &Cost) -> Value {
    let of_generator = json!({
        "clocks_per_move": (moves > 0).then(|| cost.clocks as f64 / moves as f64),
        "shared_clocks": cost.shared_clocks,
        "officer_clocks": cost.officer_clocks(),
        "listing_clocks": cost.listing_clocks,
    });
    merge([
        json!({ "moves": moves, "clocks": cost.clocks }),
        match job {
            Job::Generator => of_generator,
            Job::Detector => json!({}),
        },
        json!({
            "multiply_clocks": cost.multiply_clocks,
            "instructions": cost.instructions,
            "vector_instructions": cost.vector_instructions,
            "mean_vector_length": cost.mean_vector_length(),
        }),
    ])
}

fn causes(cost: &Cost) -> Value {
    let field = |(cause, clocks): (sim_cray::Cause, u64)| (cause.to_string(), clocks.into());
    Value::Object(cost.breakdown().map(field).collect::<Map<_, _>>())
}

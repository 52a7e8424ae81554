//! `ironmate movegen`

use std::path::PathBuf;

use clap::value_parser;
use ironmate::Config;
use ironmate::chess::period_sample;
use ironmate::movegen::{Findings, Job, Method};

use super::args::{JobsArgs, MachineArgs, PositionsArgs, method_parser};
use super::output::{FormatArgs, check};
use super::{Failure, Outcome, files};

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

pub fn run(args: &Args) -> Outcome {
    let wanted = [(args.html.as_deref(), files::Kind::MovegenPage)];
    let [page] = (args.overwrite).check(args.positions.file().as_slice(), wanted)?;
    let findings = args.measure()?;
    if let Some(page) = page {
        page.write(findings.html()?.as_bytes())?;
    }
    let report = findings.report()?;
    if !args.html.as_deref().is_some_and(files::is_stdout) {
        args.format.print(&report)?;
    }
    check(true, report)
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

    fn measure(&self) -> Result<Findings<'static>, Failure> {
        let engine = Method::engine();
        let machine = self.machine.or(engine.machine().clone())?;
        let mut config = Config::new(&engine).with_machine(machine)?;
        let positions = self.positions.or(period_sample)?;
        if self.recompile {
            config = config.with_rom(engine.build(true)?.rom);
        }
        let methods = self.methods();
        let runs = Findings::runs(&methods, &positions, self.nodes);
        Ok(self.jobs.run(runs, |batch| {
            Findings::measure(&config, &methods, &positions, self.nodes, batch)
        })?)
    }
}

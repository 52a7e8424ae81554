//! `ironmate run` as a measurement: a table of runs in place of one run's console.

use std::path::PathBuf;
use std::time::Instant;

use ironmate::sweep::{Findings, Point, Sweep};
use ironmate::{Executor, Report};

use super::Args;
use crate::cli::args::JobsArgs;
use crate::cli::files::{self, Kind};
use crate::cli::load::Files;
use crate::cli::output::FormatArgs;
use crate::cli::{Failure, Outcome};

#[derive(clap::Args)]
#[command(next_help_heading = "Timing and sweeps")]
pub struct SweepArgs {
    /// Time only the first call of this label, or of the Rust routine whose path ends so
    #[arg(long, value_name = "NAME")]
    routine: Option<String>,
    /// Print the table of runs as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Also draw the runs: as SVG, or with the table as a page if FILE ends in .html
    #[arg(long, value_name = "FILE", visible_alias = "html")]
    chart: Option<PathBuf>,
    #[command(flatten)]
    jobs: JobsArgs,
}

impl SweepArgs {
    /// Whether even a single run is to be shown as a table.
    pub fn is_asked_for(&self) -> bool {
        self.routine.is_some() || self.csv || self.chart.is_some()
    }
}

pub fn run(args: &Args, sweep: &Sweep, start: Instant) -> Outcome {
    let ([first, rest @ ..], false, None) = (&args.file[..], args.check, &args.punch) else {
        return Err(Failure::usage(
            "a sweep takes none of --boot, --check and --punch",
        ));
    };
    let chart = args.sweep.chart.as_deref();
    let is_page = chart
        .and_then(|path| path.extension())
        .is_some_and(|extension| {
            extension.eq_ignore_ascii_case("html") || extension.eq_ignore_ascii_case("htm")
        });
    let kind = if is_page {
        Kind::SweepPage
    } else {
        Kind::SweepChart
    };
    let [output] = args.overwrite.check(&args.inputs(), [(chart, kind)])?;

    let (files, routine) = (Files::read(first, rest)?, args.sweep.routine.as_deref());
    let loader = args.load.loader(args.machine.machine.as_ref())?;
    let measure = |point: &Point| {
        let program = files.load(&loader, point)?;
        Ok::<_, Failure>(point.measure(&program, &args.setup(&program, point)?, routine)?)
    };
    let points = sweep.points();
    if args.load.link().files.is_some() && points.len() > 1 {
        return Err(Failure::usage(
            "the runs of a sweep cannot share the folder of --files",
        ));
    }
    let first = files.load(&loader, &points[0])?;
    args.load.link().announce(&first, &files, &args.overwrite)?;
    let model = args.machine.model_for(&first);
    let title = sweep.title(&files.name, routine, model, args.cpus)?;
    let measurements =
        (args.sweep.jobs).run(points.len(), |batch| batch.map(points.iter(), measure))?;

    let findings = Findings::new(&title, measurements);
    if let Some(output) = output {
        output.write(
            if is_page {
                findings.html()
            } else {
                findings.svg()
            }
            .as_bytes(),
        )?;
    }
    if !chart.is_some_and(files::is_stdout) {
        let report = Report::new(findings.text(), findings.document(), findings.rows());
        FormatArgs::new(args.json, args.sweep.csv, start).print(&report)?;
    }
    findings
        .failure()
        .map_or(Ok(()), |cause| Err(Failure::Guest(cause)))
}

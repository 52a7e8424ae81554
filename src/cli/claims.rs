//! `ironmate claims`

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::value_parser;
use ironmate::chess::held_out_sample;
use ironmate::claims::{Claim, Effort, Length, Results, Study, report};
use ironmate::files::read_claims;
use ironmate::journal_file::JournalFile;
use ironmate::parse_time;
use itertools::Itertools;
use serde_json::{Value, json};

use super::args::{JobsArgs, PositionsArgs};
use super::output::{FormatArgs, check};
use super::{Failure, Outcome, files, warn};

/// The width of a README's column.
const SVG_WIDTH: usize = 760;
const USUAL_JOURNAL: &str = "ironmate-claims.journal";

#[derive(clap::Args)]
pub struct Args {
    /// The claims to test, such as O1 or L1 [default: all]
    #[arg(value_name = "ID", value_delimiter = ',')]
    ids: Vec<String>,
    /// Take the claims from this JSON file, or - for standard input
    #[arg(long, value_name = "FILE")]
    claims: Option<PathBuf>,
    /// List the claims, and run nothing
    #[arg(long, conflicts_with_all = ["check", "html", "svg", "rows", "journal"])]
    list: bool,
    /// Exit with status 1 if a verdict is against a claim, or if no claim got a verdict
    #[arg(long)]
    check: bool,
    /// Measure as for the published figures, which takes about an hour and can be taken up again
    #[arg(long, conflicts_with_all = ["nodes", "time"])]
    full: bool,
    /// Report from the searches behind the published figures, and run nothing
    #[arg(long, conflicts_with_all = ["full", "nodes", "time", "journal", "recompile", "fen", "positions", "held_out"])]
    published: bool,
    /// Keep each search in this file, and make none that it has [default with --full: ironmate-claims.journal]
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    /// Stop each reading's searches at so many nodes, and do not scale them to tournament length
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(10..=100_000_000))]
    nodes: Option<u64>,
    /// The same, at this simulated time
    #[arg(long, value_name = "TIME", value_parser = parse_time, conflicts_with = "nodes")]
    time: Option<Duration>,
    /// Compile the engines now, instead of booting their built-in images
    #[arg(long)]
    recompile: bool,
    #[command(flatten)]
    positions: PositionsArgs,
    #[command(flatten)]
    format: FormatArgs,
    /// What the CSV has a row for
    #[arg(long, value_enum, default_value_t, requires = "csv")]
    rows: Rows,
    /// Also write the findings as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write the chart of documented and simulated rates
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    overwrite: files::OverwriteArgs,
    #[command(flatten)]
    jobs: JobsArgs,
}

/// The tables of the CSV.
#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Rows {
    /// Each claim, with its verdict and headline figures
    #[default]
    Claims,
    /// Each claim and reading
    Readings,
    /// Each claim and change of one input
    Effects,
    /// Each engine and number of processors
    SpeedUps,
    /// Each run and position
    Searches,
}

impl Rows {
    fn of(self, results: &Results) -> Vec<Value> {
        match self {
            Self::Claims => report::claim_rows(results),
            Self::Readings => report::reading_rows(results),
            Self::Effects => report::effect_rows(results),
            Self::SpeedUps => report::speed_up_rows(results),
            Self::Searches => report::search_rows(results),
        }
    }
}

pub fn run(args: &Args) -> Outcome {
    let claims = chosen_claims(args)?;
    if args.list {
        return args.format.print(&report::list(&claims));
    }
    let journal = (args.journal.as_deref()).or(args.full.then_some(Path::new(USUAL_JOURNAL)));
    let inputs = [args.claims.as_deref(), args.positions.file(), journal];
    let inputs: Vec<&Path> = inputs.into_iter().flatten().collect();
    let wanted = [
        (args.html.as_deref(), files::Kind::ClaimsPage),
        (args.svg.as_deref(), files::Kind::ClaimsChart),
    ];
    let outputs = args.overwrite.check(&inputs, wanted)?;
    let results = match args.published {
        true => Study::published(claims)?,
        false => measure(args, claims, journal)?,
    };

    let mut report = report::report(&results, args.rows.of(&results));
    report.host = json!({ "threads": args.jobs.threads() });
    // The results took minutes, so they are printed even if a file then cannot be written.
    if !(outputs.iter().flatten()).any(|output| files::is_stdout(output.path())) {
        args.format.print(&report)?;
    }
    let page = report::html(&results);
    let chart = report::rates_chart(&results).standalone(SVG_WIDTH);
    let contents = outputs.iter().zip([page.as_bytes(), chart.as_bytes()]);
    files::write_all(contents.filter_map(|(output, bytes)| Some((output.as_ref()?, bytes))))?;
    check(args.check, report)
}

fn measure(args: &Args, claims: Vec<Claim>, journal: Option<&Path>) -> Result<Results, Failure> {
    let positions = args.positions.or(held_out_sample)?;
    let length = (args.nodes.map(Length::Nodes)).or(args.time.map(Length::Time));
    let usual = if args.full {
        Effort::Full
    } else {
        Effort::Quick
    };
    let study = Study::new(
        claims,
        positions.records(),
        length.map_or(usual, Effort::Fixed),
    )?;
    let (searches, study) = (study.searches(), study.with_recompilation(args.recompile));
    let Some(path) = journal else {
        return Ok(args.jobs.run(searches, |batch| study.run(batch))?);
    };
    let (file, journal) = JournalFile::open(path)?;
    warn(&format!(
        "{} holds {} searches, and keeps each new one. After an interrupt, the same command goes on from there",
        path.display(),
        journal.searches(),
    ));
    let keep = |lines: &str| Ok(file.append(lines)?);
    Ok(args
        .jobs
        .run(searches, |batch| study.resume(batch, journal, keep))?)
}

/// Those that were named, in the order of their file.
fn chosen_claims(args: &Args) -> Result<Vec<Claim>, Failure> {
    let mut claims = match &args.claims {
        Some(path) => read_claims(path)?,
        None => Claim::all().to_vec(),
    };
    let is_known = |id: &str| claims.iter().any(|claim| claim.is_called(id));
    if let Some(id) = args.ids.iter().find(|id| !is_known(id)) {
        let known = claims.iter().map(|claim| &claim.id).join(", ");
        let cause = format!("unknown claim `{id}`; the claims are {known}");
        return Err(Failure::usage(cause));
    }
    claims.retain(|claim| args.ids.is_empty() || args.ids.iter().any(|id| claim.is_called(id)));
    Ok(claims)
}

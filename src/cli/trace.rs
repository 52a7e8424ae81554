//! `ironmate trace`

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::{ValueEnum, value_parser};
use ironmate::inspect::{Form, Subject, Timelines, Trace, Window};
use serde_json::json;

use super::files::{self, Kind, OverwriteArgs};
use super::link::print_unkept;
use super::output::print_json;
use super::subject::{SubjectArgs, located};
use super::{Failure, Outcome, warn};

/// What an engine is asked unless something else is typed.
const USUAL_REQUEST: &str = "GO DEPTH 3";
const MOST_RUNS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// A timeline in 100 columns
    Text,
    /// A picture, for slides
    Svg,
    /// Chrome trace JSON, for Perfetto
    Chrome,
}

#[derive(clap::Args)]
#[command(mut_arg("limit", |limit| limit.help("Give up after this much simulated time [default: 5m on a Nova, 1s on a Cray]")))]
pub struct Args {
    /// Trace from this label, or the Rust routine whose path ends so, until it returns
    #[arg(long, value_name = "NAME")]
    routine: Option<String>,
    /// Which call of the routine
    #[arg(long, value_name = "N", default_value = "1", requires = "routine")]
    call: NonZeroU64,
    /// Trace only this CPU, counting from 0
    #[arg(long, value_name = "N")]
    cpu: Option<usize>,
    /// Leave out so many instructions at the start
    #[arg(long, value_name = "N", default_value_t = 0)]
    skip: u64,
    /// Show at most so many instructions [default: 200, but 20000 for chrome]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=500_000))]
    max: Option<u32>,
    /// Type this line at the guest; may be repeated [default for an engine: "GO DEPTH 3"]
    #[arg(long = "type", value_name = "LINE")]
    typed: Vec<String>,
    /// Give each bank of a Cray's memory a row, which shows when it is busy and for which CPU
    #[arg(long)]
    banks: bool,
    /// Draw this program too, on the same axis. So does a list for -D or --set
    #[arg(long, value_name = "FILE", visible_alias = "compare")]
    versus: Vec<PathBuf>,

    /// The form of the timeline [default: text, or what the output's extension says]
    #[arg(long, ignore_case = true, help_heading = "Output")]
    format: Option<Format>,
    /// Write to this file
    #[arg(
        long,
        short,
        visible_alias = "out",
        value_name = "FILE",
        help_heading = "Output"
    )]
    output: Option<PathBuf>,
    /// Give each column, or that width of a picture, so many clocks, or on a Nova nanoseconds [default: what fits]
    #[arg(long, value_name = "N", help_heading = "Output")]
    scale: Option<NonZeroU64>,
    /// Print the figures as one JSON document
    #[arg(long, conflicts_with_all = ["format", "output", "scale"], help_heading = "Output")]
    json: bool,
    #[command(flatten)]
    overwrite: OverwriteArgs,
    #[command(flatten)]
    subject: SubjectArgs,
}

pub fn run(args: &Args) -> Outcome {
    let start = Instant::now();
    let path = args.output.as_deref().unwrap_or(Path::new(files::STDOUT));
    let format = args.format.unwrap_or_else(|| format_of(path));
    let (form, kind) = match format {
        Format::Text => (Form::Text(args.scale), Kind::TextTrace),
        Format::Svg => (
            args.scale.map_or(Form::Svg, Form::ScaledSvg),
            Kind::SvgTrace,
        ),
        Format::Chrome => (Form::Chrome, Kind::ChromeTrace),
    };
    let inputs = Vec::from_iter(
        args.subject
            .paths()
            .chain(args.versus.iter().map(PathBuf::as_path)),
    );
    let output = args.overwrite.check_one(&inputs, path, kind)?;

    let timelines = args.record(format)?;
    if args.json {
        print_json(timelines.document(), json!({}), start)?;
    } else {
        timelines.0.iter().map(Trace::unkept).for_each(print_unkept);
        output.write_with(|writer| write!(writer, "{}", timelines.display(form)))?;
        if format != Format::Text || !files::is_stdout(path) {
            timelines
                .0
                .iter()
                .filter_map(Trace::cut)
                .for_each(|cut| warn(&cut));
        }
    }
    (timelines.0.iter().find_map(Trace::fault)).map_or(Ok(()), |fault| {
        Err(Failure::Guest(format!("error: {fault}")))
    })
}

impl Args {
    fn record(&self, format: Format) -> Result<Timelines, Failure> {
        let sweep = self.subject.sweep()?;
        match sweep.points().len() * (1 + self.versus.len()) {
            2.. if format == Format::Chrome => {
                return Err(Failure::usage(
                    "a Chrome trace holds one run; text and SVG hold several",
                ));
            }
            runs if runs > MOST_RUNS => {
                let cause = format!("one axis holds {MOST_RUNS} runs; `run` times a longer sweep");
                return Err(Failure::usage(cause));
            }
            _ => {}
        }
        let record = |mut subject: Subject| {
            if self.typed.is_empty() && self.subject.is_engine() {
                subject.type_line(USUAL_REQUEST);
            }
            self.typed.iter().for_each(|line| subject.type_line(line));
            Trace::record(&mut subject, &self.window(format)).map_err(|error| {
                print_unkept(&subject.save_files().unwrap_or_default());
                located("error", &error)
            })
        };
        let mut traces = Vec::new();
        for point in sweep.points() {
            traces.push(record(self.subject.load_at(point, true)?)?);
            for path in &self.versus {
                traces.push(record(self.subject.read(path, &[], point)?)?);
            }
        }
        Ok(Timelines(traces))
    }

    fn window(&self, format: Format) -> Window {
        let mut window = Window::default();
        window.routine.clone_from(&self.routine);
        (window.call, window.cpu, window.skip) = (self.call.get(), self.cpu, self.skip);
        window.banks = self.banks;
        window.max = match (self.max, format) {
            (Some(max), _) => max as usize,
            (None, Format::Chrome) => 20_000,
            (None, _) => window.max,
        };
        window
    }
}

fn format_of(path: &Path) -> Format {
    match path.extension() {
        Some(extension) if extension.eq_ignore_ascii_case("svg") => Format::Svg,
        Some(extension) if extension.eq_ignore_ascii_case("json") => Format::Chrome,
        _ => Format::Text,
    }
}

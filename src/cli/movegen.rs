//! `ironmate movegen`

use std::path::{Path, PathBuf};

use clap::value_parser;
use ironmate::Config;
use ironmate::chess::{Collection, InputError, period_sample};
use ironmate::folder::ProjectFolder;
use ironmate::movegen::{Added, Findings, Job, Method, Rejection, Source, span_sample};

use super::args::{JobsArgs, MachineArgs, PositionsArgs, method_parser};
use super::output::{FormatArgs, check};
use super::{Failure, Outcome, files};

#[derive(clap::Args)]
pub struct Args {
    /// Check and time a generator or detector of your own: a folder, or a .rs or .cal file. May be repeated
    #[arg(long = "add", value_name = "PATH")]
    added: Vec<PathBuf>,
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
    let inputs = args.added.iter().map(PathBuf::as_path);
    let inputs = Vec::from_iter(inputs.chain(args.positions.file()));
    let [page] = (args.overwrite).check(&inputs, wanted)?;
    let sources = args.added.iter().map(|path| read_source(path));
    let sources = sources.collect::<Result<Vec<_>, _>>()?;
    let (config, positions) = (args.config()?, args.positions.or(period_sample)?);

    let runs = sources.iter().flat_map(Source::jobs).count();
    let added = (args.jobs).run(runs, |batch| {
        Added::all(&config, &sources, &positions, batch)
    });
    let added = match added {
        Ok(added) => added,
        Err(Rejection::Failed(error)) => return Err(error.into()),
        Err(Rejection::Wrong(mistake)) => {
            args.format.print(&mistake.report())?;
            return check(true, mistake.report());
        }
    };
    let mut methods: Vec<Method> = args.methods();
    methods.extend(added.iter().map(Added::method));
    let span = match args.positions.are_given() {
        true => Collection::default(),
        false => span_sample(),
    };
    let runs = Findings::runs(&methods, &positions, &span, args.nodes);
    let findings = args.jobs.run(runs, |batch| {
        Findings::measure(&config, &methods, &positions, &span, args.nodes, batch)
    })?;

    if let Some(page) = page {
        page.write(findings.html()?.as_bytes())?;
    }
    let report = findings.report()?;
    if !args.html.as_deref().is_some_and(files::is_stdout) {
        args.format.print(&report)?;
    }
    check(true, report)
}

/// A folder's sources are those in its `src`, if it has one.
fn read_source(path: &Path) -> Result<Source, InputError> {
    if path.is_dir() {
        let mut folder = ProjectFolder::open(path)?;
        let sources = if path.join("src").is_dir() {
            "src"
        } else {
            "."
        };
        return Source::read(&folder.name(), &mut folder, sources);
    }
    // A link that the user names is followed, wherever it leads.
    let target = path.canonicalize().ok().filter(|_| path.is_symlink());
    let file = target.as_deref().unwrap_or(path);
    let mut folder = ProjectFolder::open(file.parent().unwrap_or(file))?;
    let [name, file] = [path.file_stem(), file.file_name()].map(Option::unwrap_or_default);
    Source::read(
        &name.to_string_lossy(),
        &mut folder,
        &file.to_string_lossy(),
    )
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

    fn config(&self) -> Result<Config, Failure> {
        let engine = Method::engine();
        let machine = self.machine.or(engine.machine().clone())?;
        let mut config = Config::new(&engine).with_machine(machine)?;
        if self.recompile {
            let build = config.build(true)?;
            config = config.with_rom(build.rom);
        }
        Ok(config)
    }
}

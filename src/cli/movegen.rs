//! `ironmate movegen`

use std::path::{Path, PathBuf};

use clap::value_parser;
use ironmate::chess::{Collection, InputError, period_sample};
use ironmate::files::find_machine;
use ironmate::folder::ProjectFolder;
use ironmate::movegen::{
    Added, Findings, Job, Method, Rejection, Source, Survey, USUAL_NODES, Unavailable, span_sample,
};
use ironmate::{Config, Error, Machine};
use itertools::Itertools;

use super::args::{JobsArgs, PositionsArgs, method_parser, parse_assignment};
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
    #[arg(long, value_name = "N", default_value_t = USUAL_NODES, value_parser = value_parser!(u64).range(..=100_000_000))]
    nodes: u64,
    /// Also write the charts and tables to a page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    overwrite: files::OverwriteArgs,
    /// Compile the engines now, instead of booting their built-in images
    #[arg(long)]
    recompile: bool,
    /// The Crays to compare them on, by name or file, such as cray1,xmp48. May be repeated [default: xmp48]
    #[arg(long = "machine", value_name = "MODELS", value_parser = parse_machines, help_heading = "Machine")]
    machines: Vec<MachineList>,
    /// Change one parameter of each machine, such as banks=16 or chaining=off
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = parse_assignment, help_heading = "Machine")]
    parameters: Vec<(String, String)>,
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
    let (configs, positions) = (args.configs()?, args.positions.or(period_sample)?);
    let span = match args.positions.is_given() {
        true => Collection::default(),
        false => span_sample(),
    };
    let blame = |config: &Config, failure: Failure| match configs.len() {
        1 => failure,
        _ => failure.with_note(&format!("this is on {}", config.machine_label())),
    };

    let add = |config| (args.add(config, &sources, &positions)).map_err(|it| blame(config, it));
    let additions: Vec<_> = configs.iter().map(add).try_collect()?;
    let runs_nowhere = |method: &&Unavailable| {
        let is_it = |other: &Unavailable| (other.job, &other.name) == (method.job, &method.name);
        (additions.iter()).all(|(_, unavailable)| unavailable.iter().any(is_it))
    };
    if let Some(method) = additions[0].1.iter().find(runs_nowhere) {
        let machines = configs.iter().map(|it| it.machine().name()).join(" or ");
        return Err(Failure::Guest(format!("error: {}", method.on(&machines))));
    }
    let mut machines = Vec::new();
    for (config, (added, unavailable)) in configs.iter().zip(&additions) {
        let mut methods: Vec<Method> = Method::chosen(&args.generators, &args.detectors);
        methods.extend(added.iter().map(Added::method));
        let runs = Findings::runs(config, &methods, &positions, &span, args.nodes);
        let findings = args.jobs.run(runs, |batch| {
            Findings::measure(config, &methods, &positions, &span, args.nodes, batch)
        });
        let findings = findings.map_err(|error| blame(config, error.into()))?;
        machines.push(findings.with_unavailable(unavailable));
    }
    let findings = Survey::new(machines);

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
    /// One for each machine. A machine that is named twice counts once.
    fn configs(&self) -> Result<Vec<Config>, Failure> {
        let engine = Method::engine();
        let usual = self.machines.is_empty().then(|| engine.machine());
        let mut configs: Vec<Config> = Vec::new();
        for machine in self.machines.iter().flat_map(|list| &list.0).chain(usual) {
            let mut machine = machine.clone();
            for (name, value) in &self.parameters {
                machine.set(name, value)?;
            }
            let mut earlier = configs.iter().map(Config::machine);
            match earlier.find(|earlier| earlier.name() == machine.name()) {
                Some(earlier) if *earlier == machine => continue,
                Some(earlier) => {
                    let cause = format!("two machines are called `{}`", earlier.name());
                    return Err(Failure::usage(cause));
                }
                None => {}
            }
            let mut config = Config::new(&engine).with_machine(machine)?;
            if self.recompile {
                let build = config.build(true)?;
                config = config.with_rom(build.rom);
            }
            configs.push(config);
        }
        Ok(configs)
    }

    /// Checks the user's methods on one machine. A wrong answer is printed.
    fn add(
        &self,
        config: &Config,
        sources: &[Source],
        positions: &Collection,
    ) -> Result<(Vec<Added>, Vec<Unavailable>), Failure> {
        let runs = sources.iter().flat_map(Source::jobs).count();
        match (self.jobs).run(runs, |batch| Added::all(config, sources, positions, batch)) {
            Ok(added) => Ok(added),
            Err(Rejection::Failed(error)) => Err(error.into()),
            Err(Rejection::Wrong(mistake)) => {
                self.format.print(&mistake.report())?;
                Err(check(true, mistake.report()).expect_err("a mistake does not pass"))
            }
        }
    }
}

/// The machines of one `--machine`.
#[derive(Clone)]
struct MachineList(Vec<Machine>);

/// A comma parts two machines, unless it is in the name of a file.
fn parse_machines(text: &str) -> Result<MachineList, Error> {
    let machines = match Path::new(text).is_file() {
        true => vec![find_machine(text)?],
        false => text
            .split(',')
            .map(|name| find_machine(name.trim()))
            .try_collect()?,
    };
    Ok(MachineList(machines))
}

//! `ironmate build`

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use ironmate::report::{Table, grouped};
use ironmate::rom::{Build, FileNames};
use ironmate::{Config, Engine, Error, Executor, Report, Serial, engines};
use serde_json::json;

use super::args::{EngineParser, JobsArgs, MachineArgs, PATH_HELP};
use super::files::{Kind, Output, OverwriteArgs, failure, write_all};
use super::output::{FormatArgs, check};
use super::{Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = format!("The engines to build, {PATH_HELP} [default: all that suit the machine]"), value_name = "ENGINE", value_parser = EngineParser)]
    engines: Vec<String>,
    /// The folder to write to
    #[arg(long, value_name = "DIR", default_value = "roms")]
    out: PathBuf,
    /// Also write the assembly, with each Rust line above its instructions
    #[arg(long)]
    listings: bool,
    /// Leave the optimiser off
    #[arg(long)]
    no_optimise: bool,
    /// First take a fresh profile, by which this build and later ones are optimised
    #[arg(long, conflicts_with = "no_optimise")]
    train: bool,
    /// Write nothing, and exit with status 1 if the folder's files differ from a fresh build
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    overwrite: OverwriteArgs,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    jobs: JobsArgs,
    #[command(flatten)]
    machine: MachineArgs,
}

impl Args {
    /// Each engine once. Its files bear its name, so no two may share one.
    fn engines(&self) -> Result<Vec<Engine>, Failure> {
        let family = self.machine.machine.as_ref().map(|machine| {
            let cause = "a native build has no image; name a simulated machine";
            machine.family().ok_or_else(|| Failure::usage(cause))
        });
        let family = family.transpose()?;
        if self.engines.is_empty() {
            let suits = |engine: &&Engine| family.is_none_or(|family| family == engine.family());
            return Ok(Engine::all().iter().filter(suits).cloned().collect());
        }
        let mut engines: Vec<Engine> = Vec::new();
        for argument in &self.engines {
            let engine = engines::find(argument, family)?;
            match engines.iter().find(|other| other.name() == engine.name()) {
                None => engines.push(engine),
                Some(other) if other.argument() == engine.argument() => {}
                Some(other) => {
                    let (first, name) = (other.argument(), engine.name());
                    let cause = format!("{first} and {argument} are both called {name}");
                    return Err(Failure::usage(cause));
                }
            }
        }
        Ok(engines)
    }

    /// Where an engine's fresh profile is to be written, if it gets one. A built-in engine's goes with its image, and
    /// another's beside its manifest.
    fn profile_path(&self, engine: &Engine) -> Option<PathBuf> {
        let name = FileNames::of(engine.name(), engine.family()).profile;
        let path = (engine.profile_path()).map_or_else(|| self.out.join(name), PathBuf::from);
        self.train.then_some(path)
    }

    /// An engine's build, and the text of any fresh profile.
    fn build(&self, config: &Config) -> Result<(Build, Option<String>), Error> {
        if !self.train {
            return Ok((config.build(!self.no_optimise)?, None));
        }
        let engine = config.engine();
        let profile = engine.train(Serial)?;
        let text = profile.to_string();
        Ok((engine.build_by(profile, config.machine())?, Some(text)))
    }

    /// Makes the folder, and checks each file that may be written there.
    fn outputs(&self, engines: &[Engine]) -> Result<Vec<Output>, Failure> {
        fs::create_dir_all(&self.out).map_err(|error| failure(&self.out, error))?;
        let mut outputs = Vec::new();
        for engine in engines {
            let family = engine.family();
            let names = FileNames::of(engine.name(), family);
            let [image, map, listing] =
                [names.image, names.map, names.listing].map(|name| self.out.join(name));
            let profile = self.profile_path(engine);
            let wanted = [
                (profile.as_deref(), Kind::Profile),
                (Some(&*image), Kind::Binary(family)),
                (Some(&*map), Kind::Map),
                (self.listings.then_some(&*listing), Kind::Assembly(family)),
            ];
            outputs.extend(self.overwrite.check(&[], wanted)?.into_iter().flatten());
        }
        Ok(outputs)
    }
}

pub fn run(args: &Args) -> Outcome {
    let engines = args.engines()?;
    let on_machine = |engine: &Engine| {
        Config::new(engine).with_machine(args.machine.or(engine.machine().clone())?)
    };
    let configs: Vec<_> = engines.iter().map(on_machine).collect::<Result<_, _>>()?;
    let outputs = match args.check {
        true => Vec::new(),
        false => args.outputs(&engines)?,
    };
    let builds = args.jobs.run(engines.len(), |batch| {
        batch.map(configs.iter(), |config| args.build(config))
    })?;

    let (mut cells, mut rows, mut stale) = (Vec::new(), Vec::new(), BTreeMap::new());
    for (engine, (build, profile)) in engines.iter().zip(builds) {
        let names = FileNames::of(engine.name(), engine.family());
        let map = build.rom.map.to_string();
        let mut files = vec![(names.image, build.rom.image), (names.map, map.into())];
        files.extend(args.listings.then(|| (names.listing, build.listing.into())));
        let files = files.into_iter();
        let profile = args.profile_path(engine).zip(profile.map(Vec::from));
        for (path, contents) in (files.map(|(name, it)| (args.out.join(name), it))).chain(profile) {
            let (file, bytes) = (path.display().to_string(), contents.len() as u64);
            let state = if fs::read(&path).is_ok_and(|old| old == contents) {
                "unchanged"
            } else {
                stale.insert(path, contents);
                if args.check { "stale" } else { "written" }
            };
            rows.push(
                json!({ "engine": engine.name(), "file": file, "bytes": bytes, "state": state }),
            );
            cells.push([file, grouped(bytes), state.to_owned()]);
        }
    }
    write_all(
        (outputs.iter()).filter_map(|output| Some((output, &stale.get(output.path())?[..]))),
    )?;
    let table = Table::of(&["File", ">Bytes", "State"], cells);
    let mut report = Report::new(table.to_string(), json!({ "files": rows }), rows);
    report.failure = (!stale.is_empty()).then(|| "`ironmate build` renews stale files".into());
    args.format.print(&report)?;
    check(args.check, report)
}

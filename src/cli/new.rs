//! `ironmate new`

use std::path::{Path, PathBuf};

use ironmate::files::find_machine;
use ironmate::movegen::{Job, Language, starter};
use ironmate::project::{self, Project, starter_engine};
use ironmate::{Engine, Family, Machine, machines};

use super::args::built_in_parser;
use super::output::print;
use super::{Failure, Outcome, files};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    kind: Kind,
}

#[derive(clap::Subcommand)]
enum Kind {
    /// Write a small engine that plays legal chess, or a copy of a built-in one
    Engine(EngineArgs),
    /// Write a move generator for `movegen --add`
    Generator(MethodArgs),
    /// Write an attack detector for `movegen --add`
    Detector(MethodArgs),
    /// Write the description of a machine of your own, for `--machine`
    Machine(MachineArgs),
}

#[derive(clap::Args)]
struct MachineArgs {
    /// The TOML file to write. No file is overwritten
    file: PathBuf,
    /// The model that it starts from
    #[arg(long, value_name = "MODEL", value_parser = find_machine, default_value = "xmp48")]
    machine: Machine,
}

#[derive(clap::Args)]
struct EngineArgs {
    /// The folder to write to. No file is overwritten
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The model that it runs on unless told otherwise [default: supernova, or the original's]
    #[arg(long, value_name = "MODEL", value_parser = find_machine)]
    machine: Option<Machine>,
    /// Copy this built-in engine, to change it
    #[arg(long, value_name = "ENGINE", value_parser = built_in_parser(), ignore_case = true)]
    from: Option<Engine>,
}

#[derive(clap::Args)]
struct MethodArgs {
    /// The folder to write to. No file is overwritten
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Write it in the Cray's assembly language, instead of guest Rust
    #[arg(long)]
    cal: bool,
}

pub fn run(args: &Args) -> Outcome {
    match &args.kind {
        Kind::Engine(args) => engine(args),
        Kind::Generator(args) => method(args, Job::Generator),
        Kind::Detector(args) => method(args, Job::Detector),
        Kind::Machine(args) => machine(args),
    }
}

fn machine(MachineArgs { file, machine }: &MachineArgs) -> Outcome {
    let (Some(stem), Some(name)) = (file.file_stem(), file.file_name()) else {
        return Err(files::failure(file, "a file's name is needed"));
    };
    let text = machines::starter(&stem.to_string_lossy(), machine)?;
    let project = Project::default().with_file(name.to_string_lossy(), text);
    ironmate::folder::write(file.parent().unwrap_or(file), &project)?;

    // A model's name would come before a file's.
    let path = match Machine::named(&file.to_string_lossy()) {
        Ok(_) => Path::new(".").join(file),
        Err(_) => file.clone(),
    };
    let (argument, path) = (quoted(&path), path.display());
    print(
        format!("Wrote a machine to {path}.\nNext: edit it, and ironmate machines {argument}\n")
            .as_bytes(),
    )
}

fn engine(args: &EngineArgs) -> Outcome {
    if (args.machine.as_ref()).is_some_and(|machine| machine.family().is_none()) {
        return Err(Failure::usage(
            "an engine of your own needs a simulated machine",
        ));
    }
    let (name, machine) = (name_of(&args.folder), args.machine.clone());
    let project = match &args.from {
        Some(original) => original.copy_as(&name, machine)?,
        None => starter_engine(&name, &machine.unwrap_or(Family::Nova.into())),
    };
    ironmate::folder::write(&args.folder, &project)?;

    // A built-in engine's name would come before a folder's.
    let path = match Engine::named(&args.folder.to_string_lossy()) {
        Ok(_) => Path::new(".").join(&args.folder),
        Err(_) => args.folder.clone(),
    };
    let (argument, path) = (quoted(&path), path.display());
    let advice = match &args.from {
        Some(original) => format!(
            "Wrote a copy of {} to {path}. Its computed tables are read from tables/, which \
             `cargo test` renews.\nNext: ironmate bench {} {argument}\n",
            original.title(),
            original.name()
        ),
        None => format!("Wrote an engine to {path}.\nNext: ironmate search {argument} --depth 3\n"),
    };
    print(advice.as_bytes())
}

fn method(args: &MethodArgs, job: Job) -> Outcome {
    let language = if args.cal {
        Language::Cal
    } else {
        Language::Rust
    };
    let project = starter(&name_of(&args.folder), job, language);
    ironmate::folder::write(&args.folder, &project)?;
    let source = args.folder.join(language.file_for(job));
    let (source, folder) = (source.display(), quoted(&args.folder));
    print(format!("Wrote a {job} to {source}.\nNext: ironmate movegen --add {folder}\n").as_bytes())
}

/// A path as one word of a shell's command line.
fn quoted(path: &Path) -> String {
    let path = path.to_string_lossy();
    shlex::try_quote(&path)
        .expect("a path has no NUL")
        .into_owned()
}

/// A project is named after its folder.
fn name_of(folder: &Path) -> String {
    let folder = std::fs::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
    project::name_from(&folder.file_name().unwrap_or_default().to_string_lossy())
}

//! `ironmate new`

use std::path::{Path, PathBuf};

use ironmate::project::{self, Project};

use super::Outcome;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    kind: Kind,
}

#[derive(clap::Subcommand)]
enum Kind {
    /// Write a small engine that plays legal chess, or a copy of a built-in one
    Engine(EngineArgs),
}

#[derive(clap::Args)]
struct EngineArgs {
    /// The folder to write to. No file is overwritten
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(args: &Args) -> Outcome {
    match &args.kind {
        Kind::Engine(args) => engine(args),
    }
}

fn engine(args: &EngineArgs) -> Outcome {
    let project = Project::new(&name_of(&args.folder), &[]);
    Ok(ironmate::folder::write(&args.folder, &project)?)
}

/// A project is named after its folder.
fn name_of(folder: &Path) -> String {
    let folder = std::fs::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
    project::name_from(&folder.file_name().unwrap_or_default().to_string_lossy())
}

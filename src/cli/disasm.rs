//! `ironmate disasm`

use std::path::PathBuf;

use super::Outcome;
use super::args::MachineArgs;
use super::files::{Kind, OverwriteArgs, STDOUT, failure};
use super::load::{Files, LoadArgs};

#[derive(clap::Args)]
pub struct Args {
    /// A Nova tape or a Cray image; or source, which is assembled first
    file: PathBuf,
    /// Write the text here
    #[arg(long, short, visible_alias = "out", value_name = "FILE", default_value = STDOUT)]
    output: PathBuf,
    #[command(flatten)]
    machine: MachineArgs,
    #[command(flatten)]
    load: LoadArgs,
    #[command(flatten)]
    overwrite: OverwriteArgs,
}

pub fn run(args: &Args) -> Outcome {
    let program = (args.load).program(&args.machine, &Files::read(&args.file, &[])?)?;
    let text = program.disassembly();
    let text = text.ok_or_else(|| failure(&args.file, "only its own loader can read this tape"))?;
    let kind = Kind::Disassembly(program.family());
    let output = (args.overwrite).check_one(&[&args.file], &args.output, kind)?;
    output.write(text.as_bytes())
}

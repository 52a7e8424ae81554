//! `ironmate machines`

use ironmate::Machine;
use ironmate::files::find_machine;
use ironmate::machines::{overview, report};

use super::Outcome;
use super::output::FormatArgs;

#[derive(clap::Args)]
pub struct Args {
    /// The models or machines' files to show, with their notes [default: all, side by side]
    #[arg(value_name = "MODEL", value_parser = find_machine)]
    machines: Vec<Machine>,
    #[command(flatten)]
    format: FormatArgs,
}

pub fn run(args: &Args) -> Outcome {
    args.format.print(&match &args.machines[..] {
        [] => overview(&Machine::all()),
        named => report(named),
    })
}

//! `ironmate machines`

use ironmate::Machine;
use ironmate::machines::report;

use super::Outcome;
use super::output::FormatArgs;

#[derive(clap::Args)]
pub struct Args {
    /// The models to show [default: all]
    #[arg(value_name = "MODEL", value_parser = Machine::named)]
    machines: Vec<Machine>,
    #[command(flatten)]
    format: FormatArgs,
}

pub fn run(args: &Args) -> Outcome {
    let machines = match &args.machines[..] {
        [] => Machine::all(),
        named => named.to_vec(),
    };
    args.format.print(&report(&machines))
}

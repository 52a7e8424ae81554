//! `ironmate tournament`

use ironmate::Engine;
use ironmate::tournament::RoundRobin;

use super::Outcome;
use super::contest::{self, ContestArgs};

#[derive(clap::Args)]
#[command(after_help = format!("{}

  ironmate tournament --tc 250ms/move --games 20 --pgn out.pgn
  ironmate tournament --tc 5s/move --as-nodes --adjudicate
  ironmate tournament ostrich75 ostrich ostrich,cpus=8 --tc 40/2h", contest::SIDES_HELP))]
pub struct Args {
    /// The sides, such as ostrich or ostrich,cpus=8 [default: every engine]
    #[arg(value_name = "SIDE")]
    sides: Vec<String>,
    #[command(flatten)]
    contest: ContestArgs,
}

pub fn run(args: &Args) -> Outcome {
    args.contest.run(&args.sides(), RoundRobin::report)
}

impl Args {
    /// Those named, or else every engine, on as many of the processors asked for as it can use.
    fn sides(&self) -> Vec<String> {
        let side = |engine: &Engine| {
            let machine = self.contest.settings.machine.machine.as_ref();
            let own = machine.filter(|machine| machine.family() == Some(engine.family()));
            let most = engine.max_cpus_on(own.unwrap_or(engine.machine()));
            let cpus = self.contest.cpus.min(most);
            format!("{},cpus={cpus}", engine.name())
        };
        match self.sides.is_empty() {
            true => Engine::all().iter().map(side).collect(),
            false => self.sides.clone(),
        }
    }
}

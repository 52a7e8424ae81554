//! Nodes in a simulated second, with and without the optimiser: what `ironmate bench` measures.

use std::num::NonZeroUsize;
use std::thread::available_parallelism;

use ironmate::bench::Run;
use ironmate::chess::period_sample;
use ironmate::{Batch, Config, Engine};

use crate::{Outcome, heading};

/// Each engine, and its processors.
const GUESTS: [(&str, usize); 3] = [("ostrich", 1), ("lachex", 1), ("lachex", 4)];

pub fn report() -> Outcome {
    heading(&["Engine", "CPUs", "Nodes a second, unoptimised", "Optimised"]);
    for (name, cpus) in GUESTS {
        let engine = Engine::named(name)?;
        let config = Config::new(&engine).with_cpus(cpus)?;
        let plain = rate(&config.clone().with_rom(engine.build(false)?.rom))?;
        let optimised = rate(&config)?;
        println!("| `{name}` | {cpus} | {plain:.0} | {optimised:.0} |");
    }
    Ok(())
}

fn rate(config: &Config) -> Outcome<f64> {
    let batch = Batch::new(available_parallelism().unwrap_or(NonZeroUsize::MIN));
    let run = Run::measure(config, &period_sample(), None, batch)?;
    Ok(run.nps().ok_or("the engine did not run on a simulator")?)
}

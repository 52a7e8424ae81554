//! Every measurement of the manual, with a module for each subject.

mod checks;
mod claims;
mod engines;
mod lachex;
mod machines;
mod movegen;
mod onno;
mod ostrich;
mod spector;
mod strength;

use crate::measurement::{Canary, Measurement};

/// An image's checksum shows a change to an engine or the compiler, and the counts and times show
/// a change to a simulator, the harness or the period sample.
const SEARCHES: &str = "runs.image,nodes,instructions,simulated_ns";

const OSTRICH: Canary = Canary::Run("ironmate bench ostrich --cpus 1,8 --nodes 200", SEARCHES);
const OSTRICH_75: Canary = Canary::Run("ironmate bench ostrich75 --nodes 200", SEARCHES);
const LACHEX: Canary = Canary::Run("ironmate bench lachex --cpus 1,4 --nodes 200", SEARCHES);
const SPECTOR: Canary = Canary::Run("ironmate bench spector --nodes 200", SEARCHES);
const ONNO: Canary = Canary::Run("ironmate bench onno --cpus 1,4 --nodes 200", SEARCHES);

/// Shows a change to the code that the compiler makes without its optimiser, for each family.
const UNOPTIMISED: Canary = Canary::Run(
    r#"ironmate bench ostrich lachex --cpus 1 --no-optimise --nodes 64 --fen "4k3/8/8/8/4P3/4K3/8/8 w - -""#,
    SEARCHES,
);

/// Quick ones come first.
pub fn all() -> Vec<Measurement> {
    let subjects = [
        checks::all(),
        movegen::all(),
        machines::all(),
        ostrich::all(),
        lachex::all(),
        spector::all(),
        onno::all(),
        strength::all(),
        claims::all(),
    ];
    subjects.into_iter().flatten().collect()
}

/// A command once with each of these endings.
fn variants<const N: usize>(command: &str, endings: [impl AsRef<str>; N]) -> Vec<String> {
    let variant = |ending: &str| format!("{command} {ending}").trim_end().to_owned();
    endings.iter().map(|it| variant(it.as_ref())).collect()
}

/// The flags that give each of these options, between blanks, one value.
fn options(names: &str, value: u32) -> String {
    let flags = (names.split_whitespace()).map(|name| format!("--option {name}={value}"));
    flags.collect::<Vec<_>>().join(" ")
}

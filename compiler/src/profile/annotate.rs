//! Writes a profile into the IR, as each function's calls and each branch's probability.

use super::{Profile, sites};
use crate::analysis::{RUN_LENGTH, block_weights};
use crate::ir::{Function, Probability, Program, Terminator};
use crate::source::SourceMap;

/// Added to each count, since what did not happen in training may yet happen.
const DOUBT: f64 = 0.25;

/// Whatever the profile does not name is left to be guessed.
pub fn annotate(program: &mut Program, profile: &Profile, sources: &SourceMap) {
    let names = program.functions.map(|function| function.name.clone());
    for function in program.functions.values_mut() {
        let Some(counts) = profile.functions.get(&function.name) else {
            continue;
        };
        let instances = names.values().filter(|&name| *name == function.name);
        function.calls = Some((counts.calls as f64 + DOUBT) / instances.count() as f64);
        for (id, key) in sites::branches(function, sources) {
            if let Terminator::Branch { probability, .. } = &mut function.blocks[id].terminator
                && let Some(ways) = counts.branches.get(&key)
            {
                let [then, otherwise] = ways.map(|count| count as f64 + DOUBT);
                *probability = Some(Probability::new(then / (then + otherwise)));
            }
        }
    }
    // What counts as hot must not depend on how long the training was.
    let scale = RUN_LENGTH / program.functions.values().map(work).sum::<f64>().max(1.0);
    for function in program.functions.values_mut() {
        function.calls = function.calls.map(|calls| calls * scale);
    }
}

/// How many operations a function did in all of its calls.
fn work(function: &Function) -> f64 {
    let weights = block_weights(function);
    let blocks = function.blocks.iter();
    let each: f64 = (blocks.map(|(id, block)| weights[id] * block.size() as f64)).sum();
    function.calls.unwrap_or(0.0) * each
}

//! What the reports say of the length of the searches, and of a verdict that is withheld.

use super::words::{self, approximate};
use crate::claims::{Claim, Evidence, FEWEST_NODES, Reading, Run, Settling};
use crate::report::{Sheet, Table, seconds};

/// What a claim is about, and its value in a run.
fn result(evidence: &Evidence, run: &Run) -> (&'static str, String) {
    match evidence.shares_of(run) {
        Some(shares) => ("split of time", words::split(shares)),
        None if evidence.is_across_machines() => (
            "count of instructions",
            approximate(run.instructions_per_node()),
        ),
        None => ("rate", approximate(run.nps())),
    }
}

/// Why a reading has no verdict, if it has none.
pub fn reason(evidence: &Evidence, reading: &Reading) -> Option<String> {
    let (name, cpus) = (result(evidence, &reading.run).0, words::cpus(&reading.run));
    let at = |run: &Run| format!("{} at {}", result(evidence, run).1, words::length(run));
    match reading.settling {
        _ if evidence.judgement_of(reading).is_some() => None,
        Settling::Moving => Some(format!(
            "the {name} on {cpus} is still moving with the length of the search: {}, {} and {}",
            at(&reading.shorter[0]),
            at(&reading.shorter[1]),
            at(&reading.run),
        )),
        Settling::TooShort => Some(format!(
            "the searches on {cpus} are too short to show whether the {name} has settled, with \
             under {FEWEST_NODES} nodes for each CPU"
        )),
        _ => Some(format!(
            "on {cpus} the figure is judged against the top of the range, which has not settled"
        )),
    }
}

/// The same for every reading that has no verdict.
pub fn reasons(evidence: &Evidence) -> Option<String> {
    let each = evidence.readings.iter().filter_map(|r| reason(evidence, r));
    each.reduce(|first, second| format!("{first}; {second}"))
}

/// Those reasons, with the way to get the missing verdict.
pub fn withheld(evidence: &Evidence) -> Option<String> {
    let advice = "`--time 3m` searches as long as a tournament move.";
    Some(format!("{}. {advice}", reasons(evidence)?))
}

/// The result against the length of the search.
pub fn table(sheet: &mut impl Sheet, evidence: &Evidence) {
    let mut rows = Vec::new();
    for reading in &evidence.readings {
        for run in reading.shorter.iter().chain([&reading.run]) {
            let mean = run.totals().usage.time.div_f64(run.samples.len() as f64);
            let is_last = std::ptr::eq(run, &reading.run);
            let settling = is_last.then(|| reading.settling.to_string());
            rows.push(vec![
                format!("{} on {}", words::length(run), words::cpus(run)),
                seconds(mean),
                result(evidence, run).1,
                settling.unwrap_or_default(),
            ]);
        }
    }
    let name = format!(">The {}", result(evidence, evidence.headline()).0);
    let headings = ["With searches of", ">Mean time", &name, "Settled?"];
    sheet.table(Table::of(&headings, rows));
}

/// Why verdicts are missing from a summary. Neighbours with the same runs share an entry.
pub fn summary<'a>(
    sheet: &mut impl Sheet,
    tested: impl Iterator<Item = (&'a Claim, &'a Evidence)>,
) {
    let each: Vec<(&str, String)> = tested
        .filter_map(|(claim, evidence)| Some((&claim.id[..], reasons(evidence)?)))
        .collect();
    for alike in each.chunk_by(|(_, one), (_, next)| one == next) {
        let ids: Vec<&str> = alike.iter().map(|&(id, _)| id).collect();
        sheet.paragraph(&format!("Unsettled in {}: {}.", ids.join(", "), alike[0].1));
    }
}

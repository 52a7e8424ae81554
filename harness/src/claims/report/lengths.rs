//! What the reports say of the length of the searches, and of a verdict that is withheld.

use std::sync::Arc;

use itertools::Itertools;

use super::words::{self, approximate};
use crate::claims::{
    Evidence, FEWEST_NODES, Figure, Node, Quantity, Reading, Results, Run, Series, Settling,
};
use crate::profile::Group;
use crate::report::{Sheet, Table, counted};

/// A run's result, as a claim with this figure sees it.
fn result(figure: Figure, node: Node, run: &Run) -> String {
    match figure.quantities(node)[..] {
        [only] => approximate(only.of(run)),
        _ => words::split(Group::ALL.map(|group| Quantity::Share(group).of(run))),
    }
}

/// Why a reading has no verdict, if that is for the length of its searches.
pub fn reason_of(evidence: &Evidence, reading: &Reading) -> Option<String> {
    let cpus = counted(reading.cpus(), "CPU");
    let at = |run: &Arc<Run>| {
        let result = result(evidence.figure, reading.node, run);
        format!("{result} at {}", words::length(run.setup.length))
    };
    match reading.settling {
        Settling::Moving => Some(format!(
            "the result on {cpus} is still moving with the length of the search: {}",
            words::listed(reading.lengths.runs.iter().map(at)),
        )),
        Settling::TooShort => Some(format!(
            "the searches on {cpus} are too short, with under {FEWEST_NODES} nodes for each CPU"
        )),
        _ => None,
    }
}

/// The same for the first such reading of a claim.
pub fn reason(evidence: &Evidence) -> Option<String> {
    (evidence.readings.iter()).find_map(|reading| reason_of(evidence, reading))
}

/// That reason, with the way to get the missing verdict.
pub fn withheld(evidence: &Evidence) -> Option<String> {
    let advice = "Without `--nodes` or `--time`, no verdict is withheld.";
    Some(format!("{}. {advice}", reason(evidence)?))
}

/// Each series that some reading has, once.
pub fn all(results: &Results) -> impl Iterator<Item = (&Evidence, &Series)> {
    let readings = results.tested().flat_map(|(_, evidence)| {
        (evidence.readings.iter()).map(move |reading| (evidence, &reading.lengths))
    });
    readings.unique_by(|(_, series)| series.runs.first().map(Arc::as_ptr))
}

pub fn section(sheet: &mut impl Sheet, results: &Results) {
    if results.runs.is_empty() {
        return;
    }
    sheet.heading("Rate against the length of the search");
    let rate = Quantity::Rate(Node::Moves);
    let (mut rows, mut checks) = (Vec::new(), Vec::new());
    for (evidence, Series { runs, check }) in all(results) {
        let longest = &runs[runs.len() - 1];
        let config = &longest.setup.config;
        let options = (config.options().iter()).map(|(name, value)| format!(", {name}={value}"));
        let (engine, machine) = (config.engine().label(), config.machine_label());
        let name = format!("{engine} on {machine}{}", options.format(""));
        rows.extend(runs.iter().map(|run| {
            let (result, relative) = match evidence.figure {
                figure @ Figure::Shares(_) => (result(figure, Node::Moves, run), String::new()),
                _ => (
                    approximate(run.nps()),
                    words::percent(run.nps() / longest.nps()),
                ),
            };
            [name.clone(), words::size(run), result, relative]
        }));
        checks.extend(check.iter().filter(|it| !it.0.is_empty()).map(|check| {
            format!(
                "{name} runs at {:.3} times the rate of searches of {} ({})",
                check.of(rate),
                words::length(check.0[0].reference.setup.length),
                words::error(check.error(rate)),
            )
        }));
    }
    let headings = ["Engine", "Searches", ">Result", ">Of the longest"];
    sheet.table(Table::of(&headings, rows));
    if !checks.is_empty() {
        let checks = checks.join("; ");
        sheet.paragraph(&format!("At the length of a tournament move, {checks}."));
    }
}

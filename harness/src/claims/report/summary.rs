//! What the reports say of all the claims together.

use itertools::Itertools;

use super::words::{self, approximate};
use super::{charts, statement};
use crate::claims::{Effort, Figure, Finding, Question, Results, SpeedUp};
use crate::report::{Sheet, Table};

/// Each finding in a sentence, and what a reader must know to cite one.
pub fn statements(sheet: &mut impl Sheet, results: &Results) {
    sheet.heading("Findings");
    let each = (results.findings.iter()).map(|it| (&it.claim.id[..], statement(it)));
    sheet.facts(&each.collect_vec());
    caveats(sheet, results);
}

/// What a reader must know to cite a finding.
pub fn caveats(sheet: &mut impl Sheet, results: &Results) {
    sheet.paragraph(
        "The engines are reconstructions from published descriptions, not the original programs, \
         and run on simulated machines. No timing, node count or delay was fitted to a claim. The \
         engines' code was made faster with the figures in view, though, so a close match is not \
         a blind prediction.",
    );
    let engines = results.runs.iter().map(|run| run.setup.config.engine());
    let paths = engines.filter_map(|it| it.path()).unique().join(", ");
    if !paths.is_empty() {
        sheet.paragraph(&format!(
            "That is said of the built-in engines, and not of {paths}."
        ));
    }
    if results.effort == Effort::Quick && !results.runs.is_empty() {
        sheet.paragraph(
            "This is the quick study. Cite that of `ironmate claims --full`, which \
             `ironmate claims --published` shows for the built-in claims.",
        );
    }
}

/// A row for every claim.
pub fn table(sheet: &mut impl Sheet, results: &Results) {
    let row = |Finding { claim, evidence }: &Finding| {
        let (machine, [simulated, range], verdict) = match evidence {
            Ok(evidence) => (
                evidence.headline().run.setup.config.machine_label(),
                words::result(evidence, evidence.headline()),
                words::verdict(evidence, Question::to_string),
            ),
            Err(_) => (String::new(), Default::default(), "untested".into()),
        };
        let name = format!("{}: {}, {}", claim.id, claim.program, claim.year);
        let documented = words::documented(Figure::of(claim));
        [name, machine, documented, simulated, range, verdict]
    };
    let headings = [
        "Claim",
        "Run on",
        ">Documented",
        ">Simulated",
        ">Range",
        "Verdict",
    ];
    sheet.table(Table::of(&headings, results.findings.iter().map(row)));
    sheet.paragraph(
        "Rates are in nodes a second. The simulated figure and its range are those of a claim's \
         first reading, and the verdict is on them all.",
    );
}

pub fn speed_ups(sheet: &mut impl Sheet, speed_ups: &[SpeedUp]) {
    if speed_ups.is_empty() {
        return;
    }
    let row = |speed_up: &SpeedUp| {
        let (config, two_places) = (&speed_up.run.setup.config, |it: f64| format!("{it:.2}"));
        vec![
            config.engine().label(),
            config.machine_label(),
            words::size(&speed_up.run),
            approximate(speed_up.run.nps()),
            two_places(speed_up.in_rate),
            (speed_up.in_time_to_depth).map_or(String::new(), two_places),
        ]
    };
    sheet.heading("Parallel speed-ups");
    let headings = [
        "Engine",
        "Machine",
        "Searches",
        ">Nodes/s",
        ">In rate",
        ">In time to depth",
    ];
    let rows = speed_ups.iter().map(row);
    sheet.figure(&charts::speed_ups(speed_ups), Table::of(&headings, rows));
}

pub fn untested(sheet: &mut impl Sheet, results: &Results) {
    let untested = results.findings.iter().filter(|it| it.evidence.is_err());
    let entries = untested.map(|it| (&it.claim.id[..], words::citation(&it.claim)));
    let entries = entries.collect_vec();
    if !entries.is_empty() {
        sheet.heading("The figures that were not tested");
        sheet.facts(&entries);
    }
}

//! The results of a study as text, a page, a chart, JSON and rows of CSV.

mod charts;
mod data;
mod explorer;
mod finding;
mod lengths;
mod method;
mod statement;
mod summary;
mod words;

use itertools::Itertools;
use serde_json::{Value, json};

use super::{Claim, Results, Verdict};
use crate::Report;
use crate::report::{Page, PlainText, Sheet};
pub use charts::rates as rates_chart;
pub use data::{claim_rows, effect_rows, reading_rows, search_rows, speed_up_rows};
pub use explorer::{OpenQuestion, evidence_page, overview_page, statement_given};
pub use statement::statement;

/// The findings, with these `rows` for the CSV. They pass if some claim has a verdict, and none
/// has one against it.
pub fn report(results: &Results, rows: Vec<Value>) -> Report {
    let with = |verdict| (results.findings.iter()).filter(move |it| it.verdict() == verdict);
    let against = with(Verdict::Implausible).map(|it| &it.claim.id).join(", ");
    let [untested, unsettled] = [Verdict::Untested, Verdict::Unsettled].map(|it| with(it).count());
    let failure = match results.findings.len() - untested {
        _ if !against.is_empty() => Some(format!("the verdict is against {against}")),
        0 => Some("no claim could be tested".into()),
        tested if tested == unsettled => Some("every claim that was tested is unsettled".into()),
        _ => None,
    };
    Report {
        failure,
        ..Report::new(text(results), data::document(results), rows)
    }
}

/// The findings for a terminal. Their table comes last, which is where a terminal stops.
fn text(results: &Results) -> String {
    let mut sheet = PlainText::default();
    summary::statements(&mut sheet, results);
    method::rule(&mut sheet);
    details(&mut sheet, results);
    sheet.heading("Summary");
    summary::table(&mut sheet, results);
    sheet.finish()
}

/// The findings as one self-contained page.
pub fn html(results: &Results) -> String {
    let mut page = Page::new("Period chess programs: the documented figures, tested");
    summary::statements(&mut page, results);
    summary::table(&mut page, results);
    if results.tested().any(|(_, it)| charts::is_of_rates(it)) {
        page.chart(&charts::rates(results));
    }
    method::rule(&mut page);
    details(&mut page, results);
    method::appendix(&mut page, results);
    page.finish()
}

fn details(sheet: &mut impl Sheet, results: &Results) {
    for (claim, evidence) in results.tested() {
        finding::section(sheet, results, claim, evidence);
    }
    lengths::section(sheet, results);
    summary::speed_ups(sheet, &results.speed_ups());
    summary::untested(sheet, results);
    method::method(sheet, results);
}

/// Each claim with its source.
pub fn list(claims: &[Claim]) -> Report {
    let mut sheet = PlainText::default();
    let entries = claims.iter().map(|c| (&c.id[..], words::citation(c)));
    sheet.facts(&entries.collect_vec());
    let rows = claims.iter().map(data::claim_fields).collect_vec();
    Report::new(sheet.finish(), json!({ "claims": rows }), rows)
}

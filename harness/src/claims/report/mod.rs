//! The results of a study as text, a page, a chart, JSON and rows of CSV.

mod across;
mod charts;
mod data;
mod lengths;
mod sections;
mod words;

use itertools::Itertools;
use serde_json::{Value, json};

use super::{Claim, Results, Verdict};
use crate::report::{Page, PlainText, Sheet};
use crate::{Error, Report};
pub use charts::rates as rates_chart;
pub use data::{claim_rows, effect_rows, reading_rows, search_rows, speed_up_rows};

/// The findings, with these `rows` for the CSV. They pass if some claim has a verdict, and none
/// has one against it.
pub fn report(results: &Results, rows: Vec<Value>) -> Result<Report, Error> {
    let mut report = Report::new(text(results)?, data::document(results)?, rows);
    let findings = results.findings.iter();
    let against = findings.filter(|finding| finding.verdict() == Verdict::Implausible);
    let ids = against.map(|finding| &finding.claim.id).join(", ");
    report.failure = if !ids.is_empty() {
        Some(format!("the verdict is against {ids}"))
    } else if results.tested().next().is_none() {
        Some("no claim could be tested".into())
    } else {
        let has_no_verdict = results.tested().all(|(_, e)| e.judgement().is_none());
        has_no_verdict.then(|| "every claim that was tested is unsettled".into())
    };
    Ok(report)
}

/// The findings for a terminal. The summary comes last, which is where a terminal stops.
fn text(results: &Results) -> Result<String, Error> {
    let mut sheet = PlainText::default();
    sections::preface(&mut sheet, results);
    sections::rule(&mut sheet);
    details(&mut sheet, results)?;
    sections::summary(&mut sheet, results);
    Ok(sheet.finish())
}

/// The findings as one self-contained page.
pub fn html(results: &Results) -> Result<String, Error> {
    let mut page = Page::new("Period chess programs: the documented figures, tested");
    sections::preface(&mut page, results);
    sections::rule(&mut page);
    sections::summary(&mut page, results);
    if results.tested().any(|(claim, _)| claim.rate.is_some()) {
        page.chart(&charts::rates(results));
    }
    details(&mut page, results)?;
    sections::appendix(&mut page, results)?;
    Ok(page.finish())
}

fn details(sheet: &mut impl Sheet, results: &Results) -> Result<(), Error> {
    for (claim, evidence) in results.tested() {
        sections::finding(sheet, claim, evidence)?;
    }
    sections::speed_ups(sheet, &results.speed_ups);
    sections::untested(sheet, results);
    sections::method(sheet, results);
    Ok(())
}

/// Each claim with its source.
pub fn list(claims: &[Claim]) -> Report {
    let mut sheet = PlainText::default();
    let entries = claims.iter().map(|c| (&c.id[..], sections::citation(c)));
    sheet.facts(&entries.collect_vec());
    let rows = claims.iter().map(data::claim_fields).collect_vec();
    Report::new(sheet.finish(), json!({ "claims": rows }), rows)
}

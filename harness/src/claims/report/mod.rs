//! The results of a study as text, a page, a chart, JSON and rows of CSV.

mod across;
mod charts;
mod data;
mod lengths;
mod sections;
mod words;

use super::{Claim, Results};
use crate::Error;
use crate::report::{Page, PlainText, Sheet};
pub use charts::rates as rates_chart;
pub use data::{
    claim_fields, claim_rows, document, effect_rows, reading_rows, search_rows, speed_up_rows,
};

/// The findings for a terminal. The summary comes last, which is where a terminal stops.
pub fn text(results: &Results) -> Result<String, Error> {
    let mut sheet = PlainText::default();
    sections::preface(&mut sheet);
    sections::rule(&mut sheet);
    details(&mut sheet, results)?;
    sections::summary(&mut sheet, results);
    Ok(sheet.finish())
}

/// The findings as one self-contained page.
pub fn html(results: &Results) -> Result<String, Error> {
    let mut page = Page::new("Period chess programs: the documented figures, tested");
    sections::preface(&mut page);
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

/// Each claim with its source, for a terminal.
pub fn list(claims: &[Claim]) -> String {
    let mut sheet = PlainText::default();
    let entry = |claim: &Claim| sections::citation(claim);
    let entries: Vec<_> = claims.iter().map(|c| (c.id.as_str(), entry(c))).collect();
    sheet.facts(&entries);
    sheet.finish()
}

//! What the reports say of a figure whose machine has no model.

use super::lengths;
use super::words::{self, approximate, between};
use crate::claims::{Claim, Evidence, Results, Run};
use crate::report::{Sheet, Table};

/// How the claim is compared and with what answer, if it is compared across machines.
pub fn answers(claim: &Claim, evidence: &Evidence) -> Option<Vec<(&'static str, String)>> {
    let (mips, allowed) = claim.mips.zip(claim.instructions_per_node())?;
    let used = evidence.headline().instructions_per_node();
    let compared = format!(
        "This is a comparison across machines. The {} has no model, so no rate is tested. At \
         {mips} million instructions a second, the figure implies {} of its instructions a node.",
        claim.machine,
        approximate(allowed),
    );
    let reproduced = format!(
        "{}: ours takes {} instructions a node on {}, which is {} times as many",
        words::reproduced(evidence.judgement()).unwrap_or(words::WITHHELD),
        approximate(used),
        evidence.headline().config.machine_label(),
        approximate(used / allowed),
    );
    Some(vec![("Compared", compared), ("Reproduced?", reproduced)])
}

/// Our counts with the claim's options, and with the engine's defaults.
pub fn counts(sheet: &mut impl Sheet, evidence: &Evidence) {
    let row = |run: &Run| {
        let options = Some(words::options(run).join(" ")).filter(|options| !options.is_empty());
        [
            options.unwrap_or("the defaults".into()),
            run.config.machine_label(),
            approximate(run.instructions_per_node()),
            approximate(run.nps()),
        ]
    };
    let runs = (evidence.reading_runs()).chain(evidence.with_defaults.as_deref());
    let headings = ["Options", "Machine", ">Instructions a node", ">Nodes/s"];
    sheet.table(Table::of(&headings, runs.map(row)));
}

pub fn summary(sheet: &mut impl Sheet, results: &Results) {
    let row = |(claim, evidence): (&Claim, &Evidence)| {
        let (run, judgement) = (evidence.headline(), evidence.judgement());
        Some(vec![
            claim.id.clone(),
            claim.machine.clone(),
            approximate(claim.instructions_per_node()?),
            run.config.machine_label(),
            approximate(run.instructions_per_node()),
            between(evidence.instruction_range()),
            words::reproduced(judgement).unwrap_or_default().into(),
            evidence.verdict().to_string(),
        ])
    };
    let rows: Vec<_> = results.tested().filter_map(row).collect();
    if !rows.is_empty() {
        sheet.heading("Comparisons across machines, in instructions a node");
        let theirs = ["Claim", "Made for", ">Implied", "Run on"];
        let ours = [">Simulated", ">Range", "Reproduced", "Verdict"];
        sheet.table(Table::of(&[theirs, ours].concat(), rows));
        let across = results.tested().filter(|(_, e)| e.is_across_machines());
        lengths::summary(sheet, across);
    }
}

//! The findings of a study, as the page shows them.

use ironmate_harness::claims::report::{evidence_page, overview_page, statement_given};
use ironmate_harness::claims::{Evidence, Finding, Reading, Results};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ClaimView {
    id: String,
    program: String,
    year: u16,
    machine: String,
    documented: Option<String>,
    verdict: Verdict,
    questions: Vec<Question>,
    /// What a reader's own figure for the same machine starts from.
    engine: Option<String>,
    model: Option<String>,
    processors: Option<usize>,
    nodes_a_second: Option<f64>,
    set: Vec<(String, String)>,
    mips: Option<f64>,
}

#[derive(Serialize, Tsify)]
pub struct Verdict {
    word: String,
    /// The same, with what it depends on.
    phrase: String,
}

#[derive(Serialize, Tsify)]
pub struct Question {
    subject: String,
    answers: Vec<String>,
}

/// One claim, under the answers that a reader has chosen.
#[derive(Deserialize, Tsify)]
pub struct Choice {
    claim: usize,
    answers: Vec<Option<String>>,
}

#[derive(Serialize, Tsify)]
pub struct FindingView {
    verdict: Verdict,
    statement: String,
    /// As HTML.
    evidence: String,
    /// The run of the first reading that is left.
    run: Option<RunSummary>,
}

#[derive(Serialize, Tsify)]
pub struct RunSummary {
    command: String,
    searches: usize,
}

impl From<&Finding> for Verdict {
    fn from(finding: &Finding) -> Self {
        Self {
            word: finding.verdict().to_string(),
            phrase: finding.verdict_in_words(),
        }
    }
}

impl From<&Finding> for ClaimView {
    fn from(finding: &Finding) -> Self {
        let claim = finding.claim.clone();
        let questions = finding.open_questions().into_iter().map(|it| Question {
            subject: it.subject,
            answers: it.answers,
        });
        Self {
            nodes_a_second: claim.nps(),
            id: claim.id,
            program: claim.program,
            year: claim.year,
            machine: claim.machine,
            documented: finding.documented(),
            verdict: finding.into(),
            questions: questions.collect(),
            engine: claim.engine,
            model: claim.model,
            processors: claim.processors,
            set: claim.set.into_iter().collect(),
            mips: claim.mips,
        }
    }
}

/// The results of one study.
#[wasm_bindgen]
pub struct Findings(Results);

impl From<Results> for Findings {
    fn from(results: Results) -> Self {
        Self(results)
    }
}

#[wasm_bindgen]
impl Findings {
    /// Each claim, with its verdict under every reading.
    pub fn claims(&self) -> Result<Vec<Ts<ClaimView>>, JsError> {
        let views = self.0.findings.iter().map(ClaimView::from);
        views.map(|it| Ok(it.into_ts()?)).collect()
    }

    /// The chart of them all, the rule and the method, as HTML.
    pub fn overview(&self) -> String {
        overview_page(&self.0).fragment()
    }

    /// The finding on one.
    pub fn finding(&self, choice: Ts<Choice>) -> Result<Ts<FindingView>, JsError> {
        let choice = choice.to_rust()?;
        let whole = self.chosen(&choice)?;
        let finding = whole.given(&choice.answers);
        let view = FindingView {
            verdict: Verdict::from(&finding),
            statement: statement_given(whole, &choice.answers),
            evidence: evidence_page(&self.0, &finding).fragment(),
            run: finding
                .evidence
                .as_ref()
                .ok()
                .map(Evidence::headline)
                .map(|reading| RunSummary {
                    command: reading.run.setup.command(),
                    searches: reading.run.samples.len(),
                }),
        };
        Ok(view.into_ts()?)
    }
}

impl Findings {
    /// All that the study found.
    pub fn results(&self) -> &Results {
        &self.0
    }

    /// The first reading that a choice leaves, if its claim was tested.
    pub fn reading(&self, choice: &Choice) -> Result<Option<Reading>, JsError> {
        let finding = self.chosen(choice)?.given(&choice.answers);
        Ok(finding.evidence.ok().map(|it| it.headline().clone()))
    }

    fn chosen(&self, choice: &Choice) -> Result<&Finding, JsError> {
        (self.0.findings.get(choice.claim)).ok_or_else(|| JsError::new("there is no such claim"))
    }
}

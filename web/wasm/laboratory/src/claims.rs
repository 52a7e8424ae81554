//! The findings on the documented figures, or on a reader's own.

use std::time::Duration;

use ironmate_harness::chess::held_out_sample;
use ironmate_harness::claims::report::{evidence_page, overview_page, statement_given};
use ironmate_harness::claims::{
    self, Claim, Effort, Finding, Length, Reading, Results, Study, Totals,
};
use ironmate_harness::report::{grouped, rounded, seconds};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::worker::Stage;

/// Where the searches behind the findings come from.
#[derive(Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Searches {
    /// The published run.
    Published,
    /// They are made now, as by `ironmate claims`.
    Quick,
    /// They are made now, each of this length, on the first so many held-out positions.
    Fixed { millis: u32, positions: usize },
}

#[derive(Deserialize, Tsify)]
pub struct ClaimsFile {
    name: String,
    bytes: Vec<u8>,
}

#[derive(Deserialize, Tsify)]
pub struct StudyRequest {
    /// Unless there is one, the claims are the built-in ones.
    file: Option<ClaimsFile>,
    searches: Searches,
}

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

/// A search of the study, and the same made again.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Repetition {
    position: String,
    recorded: Counts,
    here: Counts,
    /// Whether every count agrees, to the instruction and the nanosecond.
    is_same: bool,
}

#[derive(Serialize, Tsify)]
pub struct Counts {
    nodes: String,
    time: String,
    rate: String,
}

impl From<Totals> for Counts {
    fn from(totals: Totals) -> Self {
        Self {
            nodes: grouped(totals.nodes),
            time: seconds(totals.time),
            rate: rounded(Some(totals.nps())),
        }
    }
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

#[wasm_bindgen]
impl Findings {
    /// Tests some claims.
    #[wasm_bindgen(constructor)]
    pub fn new(request: Ts<StudyRequest>) -> Result<Findings, JsError> {
        let request = request.to_rust()?;
        let claims = match &request.file {
            Some(file) => claims::from_bytes(&file.name, &file.bytes)?,
            None => Claim::all().to_vec(),
        };
        let (effort, positions) = match request.searches {
            Searches::Published => return Ok(Self(Study::published(claims)?)),
            Searches::Quick => (Effort::Quick, usize::MAX),
            Searches::Fixed { millis, positions } => {
                let length = Length::Time(Duration::from_millis(millis.into()));
                (Effort::Fixed(length), positions)
            }
        };
        let study = Study::new(claims, held_out_sample().records().take(positions), effort)?;
        let stage = Stage::begin(
            "Compiling the engine, and searching".into(),
            study.searches(),
        );
        Ok(Self(study.run(&stage)?))
    }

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
            run: headline(&finding).map(|reading| RunSummary {
                command: reading.run.setup.command(),
                searches: reading.run.samples.len(),
            }),
        };
        Ok(view.into_ts()?)
    }

    /// Makes one search of its run again.
    pub fn repeat(&self, choice: Ts<Choice>, search: usize) -> Result<Ts<Repetition>, JsError> {
        let choice = choice.to_rust()?;
        let finding = self.chosen(&choice)?.given(&choice.answers);
        let found = headline(&finding).and_then(|it| Some((&it.run, it.run.samples.get(search)?)));
        let (run, sample) = found.ok_or_else(|| JsError::new("there is no such search"))?;
        let here = self.0.repeat(run, sample)?;
        let repetition = Repetition {
            position: self.0.positions[sample.position].label(),
            recorded: sample.totals().into(),
            here: here.into(),
            is_same: here == sample.totals(),
        };
        Ok(repetition.into_ts()?)
    }

    fn chosen(&self, choice: &Choice) -> Result<&Finding, JsError> {
        (self.0.findings.get(choice.claim)).ok_or_else(|| JsError::new("there is no such claim"))
    }
}

fn headline(finding: &Finding) -> Option<&Reading> {
    Some(finding.evidence.as_ref().ok()?.headline())
}

//! Studies of a reader's own claims, and searches of any study made again.

use std::time::Duration;

use ironmate_harness::chess::held_out_sample;
use ironmate_harness::claims::{self, Claim, Effort, Length, Study, Totals};
use ironmate_harness::report::{grouped, rounded, seconds};
use ironmate_web_common::{Choice, Findings};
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

/// Tests some claims.
#[wasm_bindgen]
pub fn study(request: Ts<StudyRequest>) -> Result<Findings, JsError> {
    let request = request.to_rust()?;
    let claims = match &request.file {
        Some(file) => claims::from_bytes(&file.name, &file.bytes)?,
        None => Claim::all().to_vec(),
    };
    let (effort, positions) = match request.searches {
        Searches::Published => return Ok(Study::published(claims)?.into()),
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
    Ok(study.run(&stage)?.into())
}

/// Makes one search of a reading's run again.
#[wasm_bindgen]
pub fn repeat(
    findings: &Findings,
    choice: Ts<Choice>,
    search: usize,
) -> Result<Ts<Repetition>, JsError> {
    let (results, reading) = (findings.results(), findings.reading(&choice.to_rust()?)?);
    let found = (reading.as_ref()).and_then(|it| Some((&it.run, it.run.samples.get(search)?)));
    let (run, sample) = found.ok_or_else(|| JsError::new("there is no such search"))?;
    let here = results.repeat(run, sample)?;
    let repetition = Repetition {
        position: results.positions[sample.position].label(),
        recorded: sample.totals().into(),
        here: here.into(),
        is_same: here == sample.totals(),
    };
    Ok(repetition.into_ts()?)
}

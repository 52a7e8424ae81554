//! The page of `ironmate movegen`, for our methods or with a student's beside them.

use ironmate_harness::chess::{Collection, period_sample};
use ironmate_harness::movegen::{
    Added, Findings, Method, Rejection, Source, Survey, USUAL_NODES, span_sample,
};
use ironmate_harness::program::ProgramError;
use ironmate_harness::project::Files;
use ironmate_harness::{Config, Error};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::hardware::Switches;
use crate::worker::Stage;

/// What tables call a student's method.
const ADDED: &str = "yours";

#[derive(Deserialize, Tsify)]
pub struct CompareRequest {
    machines: Vec<String>,
    switches: Switches,
    /// The one position to compare them on, instead of the usual sample.
    fen: Option<String>,
}

fn config(switches: &Switches, machine: &str) -> Result<Config, Error> {
    Config::new(Method::engine()).with_machine(switches.machine(machine)?)
}

fn measure<'a>(
    config: &Config,
    methods: &[Method<'a>],
    [positions, span]: &[Collection; 2],
) -> Result<Findings<'a>, Error> {
    let runs = Findings::runs(config, methods, positions, span, USUAL_NODES);
    let name = format!(
        "Compiling and timing the methods on {}",
        config.machine_label()
    );
    Findings::measure(
        config,
        methods,
        positions,
        span,
        USUAL_NODES,
        &Stage::begin(name, runs),
    )
}

/// Times every method on each machine, and gives the findings as HTML.
#[wasm_bindgen]
pub fn compare(request: Ts<CompareRequest>) -> Result<String, JsError> {
    let request = request.to_rust()?;
    if request.machines.is_empty() {
        return Err(JsError::new("Choose at least one machine."));
    }
    let samples = match &request.fen {
        Some(fen) => [Collection::from_line("FEN", fen)?, Collection::default()],
        None => [period_sample(), span_sample()],
    };
    let methods = Method::chosen(&[], &[]);
    let on = |name: &String| measure(&config(&request.switches, name)?, &methods, &samples);
    let machines = request.machines.iter().map(on).collect::<Result<_, _>>()?;
    Ok(Survey::new(machines).page()?.fragment())
}

#[derive(Deserialize, Tsify)]
pub struct RaceRequest {
    /// The file's name, which says what language it is in.
    name: String,
    text: String,
    machine: String,
    switches: Switches,
}

#[derive(Serialize, Tsify)]
#[serde(tag = "verdict", rename_all = "lowercase")]
pub enum Race {
    /// The findings, as HTML.
    Right { report: String },
    /// The first call in which it was wrong.
    Wrong {
        fen: String,
        call: String,
        /// Moves in UCI form, or a detector's squares.
        missing: Vec<String>,
        extra: Vec<String>,
        breach: Option<String>,
        printed: String,
    },
}

/// Checks a student's generator or detector, and if it is right times it beside ours.
#[wasm_bindgen]
pub fn race(request: Ts<RaceRequest>) -> Result<Ts<Race>, JsError> {
    let request = request.to_rust()?;
    let config = config(&request.switches, &request.machine)?;
    let mut files = Files::from([(request.name.clone(), request.text.into_bytes())]);
    let source = Source::read(ADDED, &mut files, &request.name)?;
    let samples = [period_sample(), span_sample()];

    let checking = Stage::begin(format!("Checking {}", request.name), 0);
    let (added, unavailable) = match Added::all(&config, &[source], &samples[0], &checking) {
        Ok(sorted) => sorted,
        Err(Rejection::Failed(Error::Compile(error))) => {
            return Err(ProgramError::from(error).into());
        }
        Err(Rejection::Failed(error)) => return Err(error.into()),
        Err(Rejection::Wrong(mistake)) => {
            let race = Race::Wrong {
                fen: mistake.record.position.fen(),
                call: mistake.call,
                missing: mistake.missing,
                extra: mistake.extra,
                breach: mistake.breach,
                printed: mistake.printed,
            };
            return Ok(race.into_ts()?);
        }
    };
    if let Some(method) = unavailable.first() {
        return Err(JsError::new(&method.on(config.machine().name())));
    }
    let mut methods = Method::chosen(&[], &[]);
    methods.extend(added.iter().map(Added::method));
    let survey = Survey::new(vec![measure(&config, &methods, &samples)?]);
    let report = survey.page()?.fragment();
    Ok(Race::Right { report }.into_ts()?)
}

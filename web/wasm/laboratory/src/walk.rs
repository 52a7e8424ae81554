//! Stepping through one call of a move generator or an attack detector.

use ironmate_harness::chess::{Collection, Position, period_sample};
use ironmate_harness::inspect::Row;
use ironmate_harness::movegen::{Contents, Job, Lane, Method, Value, span_sample};
use ironmate_harness::rom::Build;
use ironmate_harness::{Config, Engine, Error, Machine};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::hardware::Switches;
use crate::timeline::Timeline;
use crate::worker::compiling;

#[derive(Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct MethodName {
    is_detector: bool,
    name: String,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct MethodChoice {
    method: MethodName,
    is_vector: bool,
    summary: &'static str,
    origin: &'static str,
}

/// Every built-in generator, and then every detector.
#[wasm_bindgen]
pub fn methods() -> Result<Vec<Ts<MethodChoice>>, JsError> {
    let choice = |method: Method<'static>| MethodChoice {
        method: MethodName {
            is_detector: method.job == Job::Detector,
            name: method.name.to_owned(),
        },
        is_vector: method.is_vector,
        summary: method.summary,
        origin: method.origin,
    };
    let methods = Job::ALL.into_iter().flat_map(Job::all_methods);
    methods.map(|it| Ok(choice(it).into_ts()?)).collect()
}

#[derive(Serialize, Tsify)]
pub struct SamplePosition {
    label: String,
    fen: String,
}

/// The positions on which the methods are usually compared.
#[wasm_bindgen(js_name = samplePositions)]
pub fn sample_positions() -> Result<Vec<Ts<SamplePosition>>, JsError> {
    let samples = [period_sample(), span_sample()];
    let records = samples.iter().flat_map(Collection::records);
    let positions = records.map(|record| SamplePosition {
        label: record.label(),
        fen: record.position.fen(),
    });
    positions.map(|it| Ok(it.into_ts()?)).collect()
}

#[derive(Deserialize, Tsify)]
pub struct WalkRequest {
    method: MethodName,
    machine: String,
    switches: Switches,
    fen: String,
}

#[derive(Serialize, Tsify)]
pub struct WalkView {
    /// The position, as it was understood.
    fen: String,
    warnings: Vec<String>,
    timeline: Timeline,
    values: Vec<ValueView>,
    sources: Vec<SourceFile>,
    /// For each row, the index of its file among those.
    files: Vec<Option<usize>>,
}

#[derive(Serialize, Tsify)]
pub struct SourceFile {
    path: String,
    text: String,
}

#[derive(Serialize, Tsify)]
pub struct ValueView {
    row: usize,
    register: String,
    #[tsify(type = r#""numbers" | "sets" | "moves" | "mask""#)]
    contents: &'static str,
    lanes: Vec<LaneView>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct LaneView {
    /// Its word, in the form that suits the register's contents.
    text: String,
    is_zero: bool,
    /// The square that it stands for.
    square: Option<String>,
    /// The members of its set, or the two ends of its move.
    squares: Vec<String>,
}

/// Keeps each engine as it was compiled for each machine, with its line table.
#[wasm_bindgen]
#[derive(Default)]
pub struct Stepper(Vec<(Engine, Machine, Build)>);

#[wasm_bindgen]
impl Stepper {
    /// One that has compiled nothing yet.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// One call of a method.
    pub fn walk(&mut self, request: Ts<WalkRequest>) -> Result<Ts<WalkView>, JsError> {
        let request = request.to_rust()?;
        let method =
            Job::ALL[usize::from(request.method.is_detector)].method(&request.method.name)?;
        let given = Collection::from_line("FEN", &request.fen)?;
        let position = given
            .records()
            .next()
            .map(|it| it.position)
            .unwrap_or_default();
        let machine = request.switches.machine(&request.machine)?;
        let config = Config::new(method.engine).with_machine(machine)?;
        let walk = method.walk(&config, self.build(&config)?, &position)?;

        let all = method.engine.files_with_libraries().collect_vec();
        let files = walk
            .trace
            .rows()
            .iter()
            .map(|row| file_of(row, &all))
            .collect_vec();
        let used = files.iter().flatten().copied().unique().collect_vec();
        let source = |&index: &usize| SourceFile {
            path: all[index].0.clone(),
            text: all[index].1.to_owned(),
        };
        let view = WalkView {
            fen: position.fen(),
            warnings: given.warnings().iter().map(ToString::to_string).collect(),
            timeline: Timeline::from(&walk.trace),
            values: walk
                .values
                .iter()
                .map(|it| ValueView::new(it, &position))
                .collect(),
            sources: used.iter().map(source).collect(),
            files: (files
                .iter()
                .map(|&file| used.iter().position(|&it| Some(it) == file)))
            .collect(),
        };
        Ok(view.into_ts()?)
    }
}

impl Stepper {
    /// No switch changes the code.
    fn build(&mut self, config: &Config) -> Result<&Build, Error> {
        let (engine, machine) = (config.engine(), config.machine().unchanged());
        let known = (self.0.iter()).position(|(built, on, _)| (built, on) == (engine, &machine));
        let index = known.unwrap_or(self.0.len());
        if known.is_none() {
            compiling(engine.title(), machine.name());
            self.0.push((engine.clone(), machine, config.build(true)?));
        }
        Ok(&self.0[index].2)
    }
}

fn file_of(row: &Row, files: &[(String, &str)]) -> Option<usize> {
    let line = row.rust.as_ref()?;
    files.iter().position(|(path, text)| line.is_in(path, text))
}

impl ValueView {
    fn new(value: &Value, position: &Position) -> Self {
        let lane = |&lane: &Lane| {
            let found = lane.as_move(position);
            let (text, squares) = match (value.contents, found) {
                (Contents::Sets, _) => (
                    format!("{:016x}", lane.word),
                    lane.as_set().iter().collect(),
                ),
                (Contents::Moves, Some(found)) => (found.to_string(), found.squares().into()),
                _ => (lane.word.cast_signed().to_string(), Vec::new()),
            };
            LaneView {
                text,
                is_zero: lane.word == 0,
                square: lane.square.map(|it| it.to_string()),
                squares: squares.iter().map(ToString::to_string).collect(),
            }
        };
        Self {
            row: value.row,
            register: value.register.name(),
            contents: match value.contents {
                Contents::Numbers => "numbers",
                Contents::Sets => "sets",
                Contents::Moves => "moves",
                Contents::Mask => "mask",
            },
            lanes: value.lanes.iter().map(lane).collect(),
        }
    }
}

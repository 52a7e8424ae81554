//! The machines that a page can offer.

use ironmate_harness::{Family, Machine};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Model {
    name: String,
    description: String,
    is_cray: bool,
}

/// Every simulated machine.
#[wasm_bindgen]
pub fn models() -> Result<Vec<Ts<Model>>, JsError> {
    let model = |machine: Machine| {
        Some(Model {
            name: machine.name().to_owned(),
            description: machine.description().to_owned(),
            is_cray: machine.family()? == Family::Cray,
        })
    };
    let models = Machine::all().into_iter().filter_map(model);
    models.map(|it| Ok(it.into_ts()?)).collect()
}

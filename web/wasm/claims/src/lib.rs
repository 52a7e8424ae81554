//! The published findings, which need neither a search nor the compiler.

use ironmate_harness::claims::Study;
use ironmate_web_common::Findings;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

/// The findings on every documented figure.
#[wasm_bindgen]
pub fn published() -> Result<Findings, JsError> {
    Ok(Study::published_prebuilt()?.into())
}

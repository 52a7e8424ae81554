//! The engines of the site, and games against them. It has their images and no compiler, so that it
//! is quick to download. An image for another Cray comes from the laboratory's module.
//!
//! Nothing here looks at a clock: the worker paces a search, a slice at a time.

mod archive;
mod board;
mod engines;
mod game;
mod panel;
mod seat;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

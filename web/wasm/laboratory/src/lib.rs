//! All of the site that needs the compiler: the vector laboratory, the editor and new searches
//! for claims.
//!
//! Each call runs to its end, and reports to the worker as it goes. The page stops one by ending
//! the worker.

mod claims;
mod compare;
mod hardware;
mod image;
mod program;
mod timeline;
mod walk;
mod worker;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

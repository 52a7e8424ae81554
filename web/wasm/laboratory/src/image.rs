//! An engine's image, for a Cray that the module of games has none for.

use ironmate_harness::Engine;
use ironmate_harness::game::Settings;
use wasm_bindgen::prelude::*;

use crate::worker::compiling;

/// The contents of the two files that `ironmate build` would write.
#[wasm_bindgen(getter_with_clone)]
pub struct Compiled {
    /// The image.
    pub image: Vec<u8>,
    /// Its symbol map.
    pub map: String,
}

/// Compiles the engine of a line of settings, as a game records it.
#[wasm_bindgen(js_name = compileEngine)]
pub fn compile_engine(settings: &str) -> Result<Compiled, JsError> {
    let config = Settings::parse(settings)?.config(&|name, _| Engine::named(name))?;
    compiling(config.engine().title(), config.machine().name());
    let rom = config.rom()?;
    Ok(Compiled {
        image: rom.image.clone(),
        map: rom.map.to_string(),
    })
}

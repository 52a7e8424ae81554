//! Compiles the site's modules, and writes each with its bindings to `web/src/wasm/`.
//!
//! The generator of bindings must be of the same version as the `wasm-bindgen` in the modules. As a
//! library it is held to that by `Cargo.lock`, and there is nothing to install.

use std::env;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{self, Command};

use wasm_bindgen_cli_support::Bindgen;

const MODULES: [&str; 3] = ["play", "claims", "laboratory"];
const TARGET: &str = "wasm32-unknown-unknown";
const PROFILE: &str = "web";

fn main() -> Result<(), Box<dyn Error>> {
    let web = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let target_dir = env::var_os("CARGO_TARGET_DIR").map_or(web.join("../target"), PathBuf::from);

    let status = Command::new(env!("CARGO"))
        .args([
            "build",
            "--locked",
            "--target",
            TARGET,
            "--profile",
            PROFILE,
        ])
        .args(MODULES.map(|module| format!("--package=ironmate-web-{module}")))
        .arg("--target-dir")
        .arg(&target_dir)
        .status()?;
    if !status.success() {
        // Cargo has said why, and how to add the target if that is what is missing.
        process::exit(1);
    }

    let compiled = target_dir.join(TARGET).join(PROFILE);
    for module in MODULES {
        Bindgen::new()
            .input_path(compiled.join(format!("ironmate_web_{module}.wasm")))
            .out_name(module)
            .web(true)?
            .typescript(true)
            .remove_name_section(true)
            .omit_default_module_path(false)
            .generate(web.join("src/wasm"))?;
    }
    Ok(())
}

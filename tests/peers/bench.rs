//! `cargo bench --bench peers`: the host figures of docs/speed.md, beside SIMH, as JSON.
//!
//! It needs Linux and SIMH's `dgnova`. `tests/figures` stores the output and sets it out.

mod cold;
#[path = "../outside/dgnova.rs"]
mod dgnova;
mod host;
mod launch;
mod simulators;
mod trials;

use std::process::ExitCode;

use serde_json::json;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    // `cargo test --all-targets` runs benchmarks too, but without this flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    match report() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn report() -> Outcome {
    let report = json!({
        "host": host::description()?,
        "simulators": simulators::measure()?,
        "cold": cold::measure()?,
        "launch": launch::measure()?,
    });
    println!("{report:#}");
    Ok(())
}

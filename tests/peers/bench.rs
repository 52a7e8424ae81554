//! `cargo bench --bench peers`: the figures of docs/speed.md, beside SIMH, as Markdown.
//!
//! It needs Linux and SIMH's `dgnova`. Words after `--` pick sections: `simulators`, `launch`,
//! `guests`.

#[path = "../outside/dgnova.rs"]
mod dgnova;
mod guests;
mod host;
mod launch;
mod simulators;

use std::process::ExitCode;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;
type Section = (&'static str, fn() -> Outcome);

const SECTIONS: [Section; 3] = [
    ("simulators", simulators::report),
    ("launch", launch::report),
    ("guests", guests::report),
];

fn main() -> ExitCode {
    let (flags, wanted): (Vec<_>, Vec<_>) =
        (std::env::args().skip(1)).partition(|argument| argument.starts_with('-'));
    // `cargo test --all-targets` runs benchmarks too, but without this flag.
    if !flags.iter().any(|flag| flag == "--bench") {
        return ExitCode::SUCCESS;
    }
    match report(&wanted) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn report(wanted: &[String]) -> Outcome {
    println!("Host: {}.", host::description()?);
    for (name, section) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|word| name.contains(word.as_str())) {
            println!();
            section()?;
        }
    }
    Ok(())
}

/// Starts a table whose first column is text and whose others are figures.
fn heading(columns: &[&str]) {
    println!("| {} |", columns.join(" | "));
    println!("|---|{}", "--:|".repeat(columns.len() - 1));
}

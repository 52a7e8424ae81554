//! The engine that `ironmate new engine` writes. One source serves both families.

use super::Project;
use crate::engine::MANIFEST_FILE;
use crate::{Family, Machine, machines};

macro_rules! templates {
    ($($path:literal),*) => {
        [$(($path, include_str!(concat!("../../templates/engine/", $path)))),*]
    };
}

/// The files as they are for a Nova engine called `starter`.
const FILES: [(&str, &str); 7] = templates![
    "engine.toml",
    "src/board.rs",
    "src/evaluate.rs",
    "src/generate.rs",
    "src/lib.rs",
    "src/search.rs",
    "tests/engine.rs"
];

/// A small engine called `name` that plays legal chess on `machine`.
pub fn starter_engine(name: &str, machine: &Machine) -> Project {
    let (module, bench_time) = match machine.family() {
        Some(Family::Cray) => ("::cray as", "\"100ms\""),
        _ => ("::nova as", "\"10s\""),
    };
    let crate_name = name.replace('-', "_");
    (FILES.iter()).fold(
        Project::new(name, &[]).with_machine(machine),
        |project, &(path, text)| {
            let text = match path {
                MANIFEST_FILE => (text.replace("supernova", machines::manifest_value(machine)))
                    .replace("\"10s\"", bench_time)
                    .replace("\"starter\"", &format!("\"{name}\"")),
                _ => text.replace("::nova as", module),
            };
            project.with_file(path, text.replace("starter::", &format!("{crate_name}::")))
        },
    )
}

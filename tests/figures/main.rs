//! Holds the manual's measured figures to `docs/results.json`, and that file to the simulators.
//!
//! `UPDATE_EXPECT=1 cargo test --test figures` measures whatever is stale and rewrites the pages.
//! `FIGURES=NAME,NAME` beside it measures just those entries of the catalogue, stale or not.

mod catalogue;
mod format;
mod markers;
mod measurement;
mod results;
mod shell;
mod transcripts;

use std::collections::BTreeSet;
use std::io::{Write, stderr};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::{env, fs};

use measurement::{Kind, Measurement};
use results::Results;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const HOW_TO_RENEW: &str = "`UPDATE_EXPECT=1 cargo test --test figures` renews them";

/// The file of results, after any renewal that was asked for.
static RESULTS: LazyLock<Results> = LazyLock::new(|| {
    let mut results = Results::load();
    if renewing() {
        renew(&mut results);
    }
    results
});

fn renewing() -> bool {
    env::var_os("UPDATE_EXPECT").is_some()
}

/// Shows progress, which the test harness would capture from `eprintln!`.
fn announce(line: &str) {
    let _ = writeln!(stderr(), "{line}");
}

fn renew(results: &mut Results) {
    let all = catalogue::all();
    let due: Vec<_> = match env::var("FIGURES") {
        Ok(names) => names.split(',').map(|name| named(&all, name)).collect(),
        Err(_) => all.iter().filter(|it| is_due(it, results)).collect(),
    };
    results.retain(|name| all.iter().any(|measurement| measurement.name == name));
    for (done, measurement) in due.iter().enumerate() {
        announce(&format!(
            "[{}/{}] {}",
            done + 1,
            due.len(),
            measurement.name
        ));
        results.insert(measurement.name, measurement.take());
        // An interrupted renewal keeps what it has measured.
        results.save();
    }
    results.save();
}

fn named<'a>(all: &'a [Measurement], name: &str) -> &'a Measurement {
    let names: Vec<_> = all.iter().map(|measurement| measurement.name).collect();
    (all.iter().find(|measurement| measurement.name == name))
        .unwrap_or_else(|| panic!("FIGURES: `{name}` is not one of {}", names.join(", ")))
}

/// Whether a renewal that names nothing takes this measurement.
fn is_due(measurement: &Measurement, results: &Results) -> bool {
    match measurement.kind {
        Kind::Host => false,
        _ if results.is_current(measurement) => false,
        Kind::Outside(variable) if env::var_os(variable).is_none() => {
            announce(&format!(
                "{} is kept: it needs ${variable}",
                measurement.name
            ));
            false
        }
        _ => true,
    }
}

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap();
    let mut pages: Vec<_> = docs.map(|entry| entry.unwrap().path()).collect();
    pages.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.push(Path::new(ROOT).join("README.md"));
    pages.sort();
    pages
}

/// Requires that `refresh` leaves every page as it is, or writes its result when renewing.
fn expect_pages(mut refresh: impl FnMut(&str) -> Result<String, String>) {
    // Two tests may rewrite the same page.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);

    let mut failures = String::new();
    for path in pages() {
        let (name, old) = (path.display(), fs::read_to_string(&path).unwrap());
        let new = refresh(&old).unwrap_or_else(|cause| panic!("{name}: {cause}"));
        if new != old && renewing() {
            fs::write(&path, new).unwrap();
            announce(&format!("rewrote {name}"));
        } else if new != old {
            let mut lines = (1..).zip(old.lines().zip(new.lines()));
            let (number, (old, new)) = lines.find(|(_, (old, new))| old != new).unwrap_or_default();
            failures += &format!("{name}:{number}:\n-{old}\n+{new}\n");
        }
    }
    assert!(failures.is_empty(), "{failures}{HOW_TO_RENEW}");
}

#[test]
fn no_simulated_figure_is_stale() {
    let stale: Vec<_> = (catalogue::all().iter())
        .filter(|measurement| matches!(measurement.kind, Kind::Simulated | Kind::Examples(_)))
        .filter(|measurement| !RESULTS.is_current(measurement))
        .map(|measurement| measurement.name)
        .collect();
    assert!(stale.is_empty(), "{stale:?} are stale; {HOW_TO_RENEW}");
}

#[test]
fn the_pages_show_the_results() {
    let figures = RESULTS.figures(&catalogue::all());
    let mut shown = BTreeSet::new();
    expect_pages(|page| {
        markers::fill(page, |name| {
            shown.insert(name.to_owned());
            figures.get(name).cloned()
        })
    });
    let unused: Vec<_> = (figures.keys())
        .filter(|name| !shown.contains(*name) && !name.ends_with(".command"))
        .collect();
    assert!(unused.is_empty(), "no page shows {unused:?}");
}

#[test]
fn the_pages_show_what_their_commands_print() {
    // The host's speed must be measured before these commands load it.
    LazyLock::force(&RESULTS);
    let mut commands = 0;
    expect_pages(|page| {
        let folder = tempfile::tempdir().unwrap();
        transcripts::write_files(page, folder.path());
        Ok(transcripts::replay(page, |command| {
            commands += 1;
            shell::run(command, folder.path())
        }))
    });
    assert!(commands > 0, "no page has a console block");
}

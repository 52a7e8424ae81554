//! File tests: each `passes/PASS.rs` or `passes/PASS.CASE.rs` is compiled, and its code before and
//! after that pass must be that of the `.txt` file beside it. `UPDATE_EXPECT=1` renews those files.
//!
//! A source's first line is `// test:` and any of these words:
//!
//! | Word | Meaning |
//! |---|---|
//! | `nova`, `cray` | The target |
//! | `cray1` | With `cray`: compile for the Cray-1 |
//! | `checks` | Compile with run-time checks |
//! | `instrument` | Compile with probes |
//! | `profile` | Compile by the profile of a run that is given the key `5` |
//! | `all` | Show every run of the pass that changes the code, and not only the first |
//! | `final` | Also show the IR that the optimiser ends with |
//! | `unchanged` | The pass must change nothing |
//!
//! That optimised programs still do the same is for the language and random tests to show.

use std::fs;
use std::path::{Path, PathBuf};

use ironmate_compiler::{Options, Package, Pass, Target, dump_after, ir_listing};

use crate::support::profile_of;

fn cases() -> Vec<(Pass, PathBuf)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/compiler/passes");
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let case = |path: PathBuf| {
        let name = path.file_prefix().unwrap().to_str().unwrap();
        (Pass::named(name).expect(name), path)
    };
    paths
        .filter(|path| path.extension() == Some("rs".as_ref()))
        .map(case)
        .collect()
}

fn transcript(pass: Pass, source: &str) -> String {
    let first_line = source.lines().next().unwrap();
    let words = Vec::from_iter(
        first_line
            .strip_prefix("// test:")
            .unwrap()
            .split_whitespace(),
    );
    let has = |word| words.contains(&word);
    let mut options = Options::new(if has("cray") {
        Target::Cray
    } else {
        Target::Nova
    });
    let cray1 = crate::support::cray("cray1");
    options.cray = has("cray1").then_some(&cray1);
    options.checks = Some(has("checks"));
    let mut package = Package::file("test.rs", source);
    if has("profile") {
        let profile = profile_of(&package, options, "5");
        package = package.with_profile(profile);
    }
    options.instrument = has("instrument");

    let mut dumps = dump_after(&package, options, pass).unwrap_or_else(|error| panic!("{error}"));
    dumps.retain(|dump| dump.before != dump.after);
    assert_eq!(dumps.is_empty(), has("unchanged"), "{pass:?} on\n{source}");
    let mut sections = Vec::new();
    for dump in dumps
        .into_iter()
        .take(if has("all") { usize::MAX } else { 1 })
    {
        sections.extend([("before", dump.before), ("after", dump.after)]);
    }
    if has("final") {
        sections.push(("final", ir_listing(&package, options).unwrap()));
    }
    let section = |(title, code): (_, String)| format!("; {title}\n{}\n", code.trim());
    Vec::from_iter(sections.into_iter().map(section)).join("\n")
}

#[test]
fn each_pass_does_what_its_files_show() {
    let mut failures = String::new();
    for (pass, path) in cases() {
        let actual = transcript(pass, &fs::read_to_string(&path).unwrap());
        let path = path.with_extension("txt");
        if std::env::var_os("UPDATE_EXPECT").is_some() {
            fs::write(&path, &actual).unwrap();
        }
        if !fs::read_to_string(&path)
            .unwrap_or_default()
            .lines()
            .eq(actual.lines())
        {
            failures += &format!("{} differs from:\n{actual}\n", path.display());
        }
    }
    assert!(
        failures.is_empty(),
        "{failures}UPDATE_EXPECT=1 renews the files"
    );
}

#[test]
fn every_pass_has_a_file() {
    let cases = cases();
    for pass in Pass::ALL {
        assert!(cases.iter().any(|case| case.0 == *pass), "{pass:?}");
    }
}

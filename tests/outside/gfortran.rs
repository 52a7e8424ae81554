//! Our Fortran against gfortran's.

#[path = "../system/programs/fortran/random_loops.rs"]
mod random_loops;

use std::fs;
use std::process::Command;

use tempfile::TempDir;

/// What a program prints when gfortran compiles it, with words as wide as a Cray's and doubles of two.
fn theirs(source: &str) -> String {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("a.f"), source).unwrap();
    let flags = "-w -std=legacy -fdefault-integer-8 -fdefault-real-8 a.f -o a";
    let mut compiler = Command::new("gfortran");
    let status = compiler
        .args(flags.split(' '))
        .current_dir(&folder)
        .status();
    assert!(
        status.expect("gfortran is on the path").success(),
        "{source}"
    );
    output_of(&mut Command::new(folder.path().join("a")))
}

fn ours(source: &str, flags: &[&str]) -> String {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("a.f"), source).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_ironmate"));
    output_of(
        command
            .args(["run", "a.f"])
            .args(flags)
            .current_dir(&folder),
    )
}

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().replace('\r', "")
}

#[test]
fn the_outputs_that_the_other_tests_expect_are_gfortran_s() {
    for name in ["control", "double", "numbers", "text"] {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/fortran");
        let [source, expected] =
            ["f", "out"].map(|it| fs::read_to_string(format!("{folder}/{name}.{it}")).unwrap());
        assert_eq!(theirs(&source), expected, "{name}");
    }
}

#[test]
fn random_loops_give_the_same_results_vectorised_scalar_and_in_gfortran() {
    for seed in 100..130 {
        let source = random_loops::program(seed);
        let expected = theirs(&source);
        for flags in [&[][..], &["--no-checks"], &["--no-vectorise"]] {
            assert_eq!(
                ours(&source, flags),
                expected,
                "seed {seed}, {flags:?}:\n{source}"
            );
        }
    }
}

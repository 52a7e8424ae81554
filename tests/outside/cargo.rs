//! What `ironmate new` writes in Rust is a crate that Cargo can test by itself.

use std::process::Command;

#[test]
fn each_starter_passes_its_own_tests_with_no_registry() {
    let home = tempfile::tempdir().unwrap();
    let run = |program: &str, arguments: &str| {
        let mut command = Command::new(program);
        command.args(arguments.split(' ')).current_dir(&home);
        let output = command.env("CARGO_TARGET_DIR", "target").output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr).into_owned();
        assert!(
            output.status.success() && !errors.contains("warning"),
            "{errors}"
        );
        String::from_utf8(output.stdout).unwrap()
    };
    for (folder, what, tests) in [
        ("nova", "engine --machine nova", 3),
        ("xmp48", "engine --machine xmp48", 3),
        ("moves", "generator", 1),
        ("attacks", "detector", 1),
    ] {
        run(
            env!("CARGO_BIN_EXE_ironmate"),
            &format!("new {what} {folder}"),
        );
        let printed = run(
            env!("CARGO"),
            &format!("test --offline --manifest-path {folder}/Cargo.toml"),
        );
        assert!(
            printed.contains(&format!("ok. {tests} passed")),
            "{printed}"
        );
    }
}

//! What `ironmate new engine` writes is a crate that Cargo can test by itself.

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
    for machine in ["nova", "xmp48"] {
        run(
            env!("CARGO_BIN_EXE_ironmate"),
            &format!("new engine {machine} --machine {machine}"),
        );
        let printed = run(
            env!("CARGO"),
            &format!("test --offline --manifest-path {machine}/Cargo.toml"),
        );
        assert!(printed.contains("ok. 3 passed"), "{printed}");
    }
}

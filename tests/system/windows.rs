//! What Windows does in its own way: ending an outside program, devices, and names of files.

use std::fs::{self, File};
use std::os::windows::fs::OpenOptionsExt;
use std::process::Command;
use std::thread;
use std::time::Duration;

use tempfile::tempdir;

use crate::support::{data, ironmate, json};

const MATCH: &str = "match --machine native --tc 1ply --games 1 --max-moves 2 ostrich75";

#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    let is_met = (0..6_000).any(|_| {
        thread::sleep(Duration::from_millis(10));
        condition()
    });
    assert!(is_met);
}

#[test]
fn an_outside_program_is_found_in_the_folder_without_its_extension() {
    let folder = tempdir().unwrap();
    let program = env!("CARGO_BIN_EXE_ironmate-ostrich75");
    fs::copy(program, folder.path().join("guest.exe")).unwrap();
    let report = json(ironmate(MATCH).arg("uci:guest").current_dir(&folder));
    assert_eq!(report["b"]["machine"], "host");
    assert_eq!(report["draws"], 1);
}

#[test]
fn what_a_wrapper_starts_is_ended_when_the_match_is_killed() {
    let folder = tempdir().unwrap();
    let [program, script, endless, held] =
        ["ironmate.exe", "wrapper.bat", "endless.rs", "held"].map(|name| folder.path().join(name));
    fs::copy(env!("CARGO_BIN_EXE_ironmate"), &program).unwrap();
    fs::write(endless, "pub fn main() { loop { print(\"x\"); } }").unwrap();
    fs::write(script, "ironmate run endless.rs --limit 100h > held\r\n").unwrap();

    let mut command = Command::new(program);
    command.args(MATCH.split(' ')).current_dir(&folder);
    let mut game = command.arg("uci:wrapper.bat,timeout=2m").spawn().unwrap();
    let is_free = || File::options().read(true).share_mode(0).open(&held).is_ok();
    wait_until(|| fs::read(&held).is_ok_and(|printed| !printed.is_empty()));
    assert!(!is_free());
    game.kill().unwrap();
    game.wait().unwrap();
    wait_until(is_free);
}

#[test]
fn the_null_device_takes_outputs_and_games() {
    ironmate("asm programs/echo.sr -o NUL").assert().success();
    let games = format!("{MATCH} ostrich --pgn NUL");
    ironmate(&games).assert().success();
}

#[test]
fn names_that_differ_only_in_case_are_one_file() {
    let folder = tempdir().unwrap();
    fs::copy(data("programs/echo.sr"), folder.path().join("echo.sr")).unwrap();
    for (outputs, cause) in [
        ("-o ECHO.SR --overwrite", "this is an input"),
        ("-o out --listing OUT", "this is named for two outputs"),
    ] {
        let mut command = ironmate(&format!("asm echo.sr {outputs}"));
        let refused = command.current_dir(&folder).assert().code(2);
        assert!(String::from_utf8_lossy(&refused.get_output().stderr).contains(cause));
    }
}

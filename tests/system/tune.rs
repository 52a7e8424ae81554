//! `ironmate tune`. What the tuner learns is tested in Onno's crate.

use std::fs;

use crate::support::{ironmate, json, stdout};

const BRIEF: &str = "tune --games 5 --generations 20 --match-games 0";

#[test]
fn the_seed_decides_the_weights_and_their_file_can_be_started_from() {
    let weights = |seed| stdout(&mut ironmate(&format!("{BRIEF} --seed {seed} --out -")));
    let first = weights(1);
    assert_eq!(first, weights(1));
    assert_ne!(first, weights(2));

    let folder = tempfile::tempdir().unwrap();
    let (saved, again) = (folder.path().join("saved"), folder.path().join("again"));
    fs::write(&saved, format!("\u{feff}{}", first.replace('\n', "\r\n"))).unwrap();
    let mut command = ironmate("tune --games 5 --generations 0 --match-games 2 --start");
    let document = json(command.arg(&saved).arg("--out").arg(&again));
    assert_eq!(fs::read_to_string(again).unwrap(), first);
    let held_out = &document["held_out"];
    assert!(held_out["positions"].as_u64() > Some(0));
    assert_eq!(held_out["error_before"], held_out["error_after"]);
    // Equal weights play the same game from either side.
    assert_eq!(document["match"]["wins"], document["match"]["losses"]);
}

#[test]
fn weights_are_read_whatever_ends_their_lines() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("weights.txt");
    let echo = |line_end| {
        let lines = ["# Mine", "pawn.material 81 111", "pawn.files-bg 5 1"];
        fs::write(&path, lines.join(line_end)).unwrap();
        let mut command = ironmate("tune --games 5 --generations 0 --match-games 0 --out -");
        stdout(command.arg("--start").arg(&path))
    };
    let clean = echo("\n");
    assert!(clean.contains("81     111"), "{clean}");
    for line_end in ["\r", "\u{85}", "\u{2028}"] {
        assert_eq!(echo(line_end), clean, "{line_end:?}");
    }
}

#[test]
fn a_bad_file_of_weights_is_refused_by_line_and_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("weights.txt");
    for (line, cause) in [
        ("tempi 1 2", "unknown feature `tempi`"),
        ("pawn.material 1", "two numbers"),
        ("pawn.material 1 99999", "`99999` is not"),
        ("tempo 3 4", "given twice"),
        ("ironmate-weights 2", "format 2 needs a later version"),
    ] {
        fs::write(&path, format!("tempo 1 2 # the move\n{line}\n")).unwrap();
        let refusal = ironmate(BRIEF).arg("--start").arg(&path).assert().code(2);
        let message = String::from_utf8_lossy(&refusal.get_output().stderr);
        assert!(
            message.contains("weights.txt:2") && message.contains(cause),
            "{message}"
        );
    }
    fs::write(&path, "ironmate-weights 1\n").unwrap();
    ironmate(BRIEF).arg("--start").arg(&path).assert().code(2);
    fs::write(&path, "tempo 1 2\n").unwrap();
    let mut command = ironmate(BRIEF);
    command.arg("--start").arg(&path).arg("--out").arg(&path);
    command.assert().code(2);
    ironmate("tune --games 4").assert().code(2);
}

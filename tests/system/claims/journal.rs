//! Keeping a study's searches, and taking it up again.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use ironmate::claims::Journal;
use proptest::prelude::*;
use serde_json::Value;
use tempfile::TempDir;

use super::FEN;
use crate::support::{ironmate, json, seeded};

fn study(journal: &Path) -> Command {
    let mut command = ironmate("claims O1 --nodes 400 --jobs 1 --fen");
    command.args([FEN, "--journal"]).arg(journal);
    command
}

fn findings(journal: &Path) -> Value {
    let mut document = json(&mut study(journal));
    document["host"].take();
    document
}

fn nodes(document: &Value) -> &Value {
    let run = document["claims"][0]["readings"][0]["run"].as_u64();
    &document["runs"][run.unwrap() as usize]["nodes"]
}

#[test]
fn an_interrupted_study_ends_as_an_unbroken_one_does() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("j");
    let whole = findings(&path);
    let text = fs::read_to_string(&path).unwrap();
    // A kill can cut a line anywhere, even within a number.
    for cut in [0, 19, text.len() / 3, text.len() / 2, text.len() - 1] {
        fs::write(&path, &text[..cut]).unwrap();
        assert_eq!(findings(&path), whole);
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
    fs::write(&path, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    assert_eq!(findings(&path), whole);
}

#[test]
fn a_kept_search_is_not_made_again_unless_the_image_has_changed() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("j");
    let first = findings(&path);
    assert_eq!(nodes(&first), 400);
    let forged = fs::read_to_string(&path).unwrap().replace("[400,", "[777,");
    fs::write(&path, &forged).unwrap();
    assert_eq!(nodes(&findings(&path)), 777);
    let image = first["claims"][0]["image"].as_str().unwrap();
    fs::write(&path, forged.replace(image, "older")).unwrap();
    assert_eq!(findings(&path), first);
}

#[test]
fn a_full_study_keeps_a_journal_unasked() {
    let folder = TempDir::new().unwrap();
    let mut command = ironmate("claims O0 --full --held-out=1");
    command.current_dir(folder.path()).assert().success();
    let bytes = fs::read(folder.path().join("ironmate-claims.journal")).unwrap();
    assert!(Journal::from_bytes("j", &bytes).unwrap().searches() > 5);
}

#[test]
fn any_other_file_is_refused_and_left_alone() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("notes");
    let unknown = "ironmate-journal 1\n\n{\"search\":[[0,0],[1,1,1,1,1,1],1,[],[0,0,0]]}\n";
    for (text, complaint) in [
        ("my notes", "notes:1: this is not a journal"),
        ("ironmate-journal 2\n", "notes:1: this is not a journal"),
        (unknown, "notes:3: this line is damaged"),
    ] {
        fs::write(&path, text).unwrap();
        let refusal = study(&path).assert().code(2);
        let message = String::from_utf8_lossy(&refusal.get_output().stderr);
        assert!(message.contains(complaint), "{message}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn two_studies_do_not_share_a_journal() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("j");
    let held = fs::File::create(&path).unwrap();
    held.lock().unwrap();
    let refusal = study(&path).assert().code(2);
    let message = String::from_utf8_lossy(&refusal.get_output().stderr);
    assert!(message.contains("another study is using it"), "{message}");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_journal_that_is_read_reads_back_from_its_own_text(lines in prop::collection::vec(prop_oneof![
        Just(r#"{"run":{"command":"c","image":"i","version":"v"}}"#.to_owned()),
        Just(r#"{"position":"p"}"#.to_owned()),
        r#"\{"search":\[\[[01],[01]\],\[([1-9][0-9]{0,20},){5}1\],1,\[\],\[0,0,0\]\]\}"#,
        ".{0,2}",
    ], 0..5)) {
        let text = format!("ironmate-journal 1\n{}\n", lines.join("\n"));
        match Journal::from_bytes("j", text.as_bytes()) {
            Ok(journal) => {
                let again = Journal::from_bytes("j", journal.text().as_bytes()).unwrap();
                prop_assert_eq!(again.text(), journal.text());
            }
            Err(error) => prop_assert!(error.line().is_some_and(|line| line > 1)),
        }
    }
}

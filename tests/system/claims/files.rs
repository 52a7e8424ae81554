//! Reading a file of claims.

use ironmate::claims;
use serde_json::json;

use super::{claim, file};

#[test]
fn a_bad_file_is_refused_with_its_line_and_cause() {
    let second = |changes| file(&[claim("A", json!({})), claim("B", changes)]);
    for (text, culprit, cause) in [
        (second(json!({ "id": "a" })), "\"a\"", "a is used twice"),
        (
            second(json!({ "engine": "belle" })),
            "belle",
            "the engines are",
        ),
        (
            second(json!({ "model": "xmp48" })),
            "xmp48",
            "cannot run on",
        ),
        (second(json!({ "model": "native" })), "native", "simulated"),
        (second(json!({ "cpus": 2 })), "cpus", "unknown field `cpus`"),
        (
            second(json!({ "year": "c. 1980" })),
            "c. 1980",
            "a whole number",
        ),
        (second(json!({ "mips": 0 })), "mips", "takes numbers"),
        (
            second(json!({ "mips": 1, "processors": null })),
            "mips",
            "needs `processors`",
        ),
        (
            second(json!({ "options": { "SCAN": 1 } })),
            "options",
            "SCAN",
        ),
        (
            second(json!({ "node": "plies" })),
            "plies",
            "`moves`, `leaves`",
        ),
        (
            second(json!({ "node": "leaves", "rate": null })),
            "leaves",
            "needs a `rate`",
        ),
        (
            second(json!({ "rate": null, "depth": { "plies": 7, "up_to": 6, "seconds": 9 } })),
            "depth",
            "below its start",
        ),
        (
            second(json!({ "rate": null, "depth": { "plies": 7, "seconds": 4000 } })),
            "depth",
            "at most 3600 seconds",
        ),
        (
            second(json!({ "depth": { "plies": 7, "seconds": 9 } })),
            "depth",
            "cannot go with `rate`",
        ),
        (second(json!({ "processors": 0 })), ": 0", "cannot be 0"),
        (
            second(json!({ "set": { "lda": 0 } })),
            "\"set\"",
            "`lda` must be a whole number from 1",
        ),
        (
            second(json!({})).replacen("180", "0", 1),
            "\"rate\"",
            "takes numbers",
        ),
        (
            second(json!({})).replacen(": 1,", ": 2,", 1),
            "schema",
            "only schema 1",
        ),
        (second(json!({})).replace("\"B\"", "B"), "B", "not JSON"),
    ] {
        let error = claims::from_bytes("mine.json", text.as_bytes()).unwrap_err();
        let line = text.lines().position(|line| line.contains(culprit));
        assert_eq!(error.line(), line.map(|index| index + 1), "{error}");
        assert!(error.cause().contains(cause), "{error}");
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let text = file(&[claim("É1", json!({}))]);
    let read = |bytes: &[u8]| claims::from_bytes("mine.json", bytes).unwrap();
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1: Vec<u8> = text.chars().map(|character| character as u8).collect();
    let exported = text.replace("1980", "\"1980\"").replace(": 1,", ": 1.0,");
    for bytes in [windows.into_bytes(), utf16, latin1, exported.into_bytes()] {
        assert_eq!(read(&bytes), read(text.as_bytes()));
    }
}

//! The engine as rustc builds it, spoken to in the console protocol.

use ironmate_machine::host::transcript;

/// What the engine prints when these lines are typed.
fn replies(requests: &str) -> String {
    transcript(requests, starter::main)
}

#[test]
fn perft_gives_the_published_count() {
    assert_eq!(replies("PERFT 4\n"), "PATHS 197281\nOK\n");
}

#[test]
fn an_illegal_move_is_refused() {
    assert_eq!(replies("MOVE E2E4\nMOVE E2E4\n"), "OK\nERR ILLEGAL MOVE\n");
}

#[test]
fn it_finds_the_fool_s_mate() {
    let printed = replies("MOVE F2F3\nMOVE E7E5\nMOVE G2G4\nGO DEPTH 2\n");
    assert!(printed.contains("BEST D8H4"), "{printed}");
}

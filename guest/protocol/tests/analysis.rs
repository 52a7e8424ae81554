//! The shared root search, around an engine whose scores come from a table.

use ironmate_machine::host::transcript;
use ironmate_protocol::nova::{Analysis, EMPTY, Limits, MATE, PackedMove, Request};

/// By depth, the scores of a2a3, b2b3 and c2c3.
const SCORES: [[i16; 3]; 5] = [
    [10, 30, 20],
    [50, 5, 40],
    [0, 0, 0],
    [0, 0, 0],
    [0, 0, MATE - 5],
];

fn engine() {
    let (mut request, mut limits) = (Request::default(), Limits::default());
    let mut analysis = Analysis::default();
    let pawn_move = |file| PackedMove::new(8 + file, 16 + file, EMPTY);
    loop {
        request.read();
        limits.start(&request.go);
        analysis.begin(&request, 7, 5);
        (0..3).for_each(|file| analysis.offer(&request, pawn_move(file)));
        while analysis.next_move(&mut limits) {
            limits.count_node();
            let score = SCORES[analysis.depth() as usize - 1][analysis.candidate() as usize];
            if analysis.rank(&limits, score) {
                analysis.extend(pawn_move(analysis.candidate()));
            }
        }
        analysis.answer(&limits);
    }
}

fn ask(request: &str) -> String {
    transcript(&format!("{request}\n"), engine).replace(" LEAVES 0 GENERATED 0", "")
}

#[test]
fn each_iteration_reports_its_lines_in_order() {
    assert_eq!(
        ask("GO LINES 2 DEPTH 2"),
        "ITER DEPTH 1 SCORE 30 NODES 3 PV B2B3\n\
         ALT 2 DEPTH 1 SCORE 20 NODES 3 PV C2C3\n\
         ITER DEPTH 2 SCORE 50 NODES 6 PV A2A3\n\
         ALT 2 DEPTH 2 SCORE 40 NODES 6 PV C2C3\n\
         BEST A2A3 DEPTH 2 SCORE 50 NODES 6\nOK\n"
    );
}

#[test]
fn half_an_iteration_counts_only_if_one_line_is_wanted() {
    assert!(ask("GO LINES 2 NODES 6").ends_with("BEST B2B3 DEPTH 1 SCORE 30 NODES 6\nOK\n"));
    assert_eq!(
        ask("GO STATUS NODES 6 ONLY C2C3 B2B3 A2A3"),
        "STATUS NODES 0 PV A2A3\n\
         ITER DEPTH 1 SCORE 30 NODES 3 PV B2B3\n\
         PART DEPTH 2 SCORE 50 NODES 6 PV A2A3\n\
         BEST A2A3 DEPTH 1 SCORE 50 NODES 6\nOK\n"
    );
}

#[test]
fn only_the_moves_named_are_candidates() {
    assert_eq!(
        ask("GO NODES 1 ONLY H2H4 C2C3"),
        "BEST C2C3 DEPTH 0 SCORE 7 NODES 1 STATIC\nOK\n"
    );
    assert_eq!(ask("GO ONLY H2H4"), "ERR ILLEGAL MOVE\n");
    let too_many = format!("GO ONLY{}", " A2A3".repeat(322));
    for junk in ["GO ONLY", "GO ONLY A2A3 DEPTH 1", "GO ONLY Z9Z9", &too_many] {
        assert_eq!(ask(junk), "ERR SYNTAX\n");
    }
}

#[test]
fn a_search_for_mate_skips_even_depths_and_keeps_a_move_to_fall_back_on() {
    assert!(ask("GO MATE 2").ends_with("BEST A2A3 DEPTH 2 SCORE 50 NODES 9\nOK\n"));
    assert!(ask("GO MATE 9999").ends_with("BEST C2C3 DEPTH 5 SCORE 14995 NODES 12\nOK\n"));
}

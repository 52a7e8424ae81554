use ironmate_machine::cray::Int;
use ironmate_protocol::cray::{DRAW, INFINITY, MATE};
use ironmate_testing::{KIWIPETE, START, field, games, lines, position, seeded};
use proptest::prelude::*;

use crate::Memory;
use crate::moves::Move;
use crate::search::Searcher;
use crate::search::tree::Turn;
use crate::tests::{ask, find, legal_moves, play, searcher_at};
use crate::transposition::Entry;

fn nodes(searcher: &Searcher) -> i64 {
    searcher.limits.statistics.nodes.0
}

/// Textbook alpha-beta over the same tree.
fn alpha_beta(searcher: &mut Searcher, depth: Int, mut alpha: Int, beta: Int) -> Int {
    if depth <= 0 {
        return searcher.quiesce(0, alpha, beta);
    }
    let moves = legal_moves(searcher);
    let turn = match moves.len() {
        0 => return searcher.score_without_moves(),
        1 if searcher.board.is_in_check() => Turn::SingleReply,
        _ => Turn::First,
    };
    for tried in moves {
        searcher.board.play(tried);
        let left = searcher.depth_after(tried, turn, depth);
        alpha = alpha.max(match searcher.is_drawn() {
            true => DRAW,
            false => -alpha_beta(searcher, left, -beta, -alpha),
        });
        searcher.board.take_back(tried);
        if alpha >= beta {
            break;
        }
    }
    alpha
}

proptest! {
    #![proptest_config(seeded(25))]

    #[test]
    fn without_pruning_the_score_is_the_value_of_the_tree(game in games(120), depth in 1..=3) {
        let fen = game.steps.last().unwrap().1.to_string();
        let exact = "SET HASH 0\nSET NULL 0\nSET MARGINS 0\n";
        let printed = ask(&format!("{exact}{}GO DEPTH {depth}\n", position(&fen)));
        let mut searcher = searcher_at(&fen);
        searcher.options.margins = false;
        searcher.set_furthest_horizon(depth);
        let value = alpha_beta(&mut searcher, depth, -INFINITY, INFINITY);
        prop_assert_eq!(field(lines(&printed, "BEST")[0], "SCORE"), value.into(), "{}", fen);
    }
}

#[test]
fn a_later_move_is_scouted_and_searched_again_only_if_it_is_better() {
    let search = |turn, alpha| {
        let mut searcher = searcher_at(KIWIPETE);
        searcher.table.resize(0);
        searcher.options.null_move = false;
        searcher.set_furthest_horizon(3);
        let tried = find(&mut searcher, "A2A3");
        let score = searcher.score_move(&Memory::default(), tried, turn, 3, alpha, INFINITY);
        (score, nodes(&searcher))
    };
    let (score, _) = search(Turn::First, -INFINITY);
    let [(_, in_full), (_, scouted)] =
        [Turn::First, Turn::Later].map(|turn| search(turn, score + 1));
    assert!(scouted != in_full, "{scouted} {in_full}");
    let [(_, once), (again, twice)] = [Turn::First, Turn::Later].map(|turn| search(turn, -2_000));
    assert!(again == score && twice > once, "{again} {once} {twice}");
}

/// The nodes that it takes to see that Black, after `line`, is no worse than a rook down.
fn nodes_to_fail_high(fen: &str, line: &[&str], depth: Int) -> i64 {
    let mut searcher = searcher_at(fen);
    searcher.set_furthest_horizon(12);
    for &name in line {
        match name {
            "pass" => searcher.board.pass(),
            _ => assert_ne!(play(&mut searcher, name), Move::NONE),
        }
    }
    assert!(searcher.search(&Memory::default(), depth, -501, -500) >= -500);
    nodes(&searcher)
}

#[test]
fn the_null_move_is_searched_three_plies_shallower() {
    assert_eq!(nodes_to_fail_high(START, &["A2A3"], 4), 0);
    // One ply of White's 19 moves.
    assert_eq!(nodes_to_fail_high(START, &["A2A3"], 5), 19);
}

#[test]
fn the_null_move_recurs_but_not_at_once() {
    assert_eq!(nodes_to_fail_high(START, &["A2A3", "pass", "B2B3"], 4), 0);
    assert!(nodes_to_fail_high(START, &["A2A3", "A7A6", "pass"], 4) > 0);
    // Black passes, and passes again after each of those 19 moves.
    assert_eq!(nodes_to_fail_high(START, &["A2A3"], 8), 19);
}

/// Only a scout's node may pass, so below a wide window a null move shows that there are scouts.
#[test]
fn a_node_of_the_principal_variation_scouts_its_later_moves() {
    let [with, without] = [true, false].map(|null_move| {
        let mut searcher = searcher_at(START);
        searcher.options.null_move = null_move;
        searcher.set_furthest_horizon(4);
        play(&mut searcher, "E2E4");
        searcher.search(&Memory::default(), 4, -INFINITY, INFINITY);
        nodes(&searcher)
    });
    assert!(with < without, "{with} {without}");
}

#[test]
fn a_single_reply_is_extended_below_the_root() {
    let nodes_after_check = |fen| {
        let mut searcher = searcher_at(fen);
        searcher.set_furthest_horizon(4);
        play(&mut searcher, "A1A8");
        searcher.search(&Memory::default(), 1, -INFINITY, INFINITY);
        nodes(&searcher)
    };
    assert!(nodes_after_check("6k1/5pp1/7p/8/8/8/8/R3K3 w - -") > 10);
    assert_eq!(nodes_after_check("6k1/6p1/7p/8/8/8/8/R3K3 w - -"), 2);
}

#[test]
fn the_table_keeps_a_mate_as_a_distance_from_its_position() {
    let moved = |score| Entry::new(Move::NONE, score, 1, 4, -INFINITY, INFINITY).score(6);
    assert_eq!(
        [MATE - 7, 7 - MATE, 300].map(moved),
        [MATE - 9, 9 - MATE, 300]
    );
}

#[test]
fn a_capture_that_leaves_no_mating_material_ends_the_line() {
    let mut searcher = searcher_at("4k3/8/8/8/8/8/4r3/4K2n w - -");
    assert!(!searcher.is_drawn());
    play(&mut searcher, "E1E2");
    assert!(searcher.is_drawn());
}

#[test]
fn a_side_with_only_pawns_may_not_pass() {
    assert!(nodes_to_fail_high("4k3/pp6/8/8/8/8/PP6/4K3 w - -", &["A2A3"], 4) > 0);
}

#[test]
fn quiescence_sees_the_recapture() {
    let printed = ask(&format!(
        "{}GO DEPTH 1\n",
        position("4k3/8/2p5/3p4/8/8/8/3QK3 w - -")
    ));
    assert!(!lines(&printed, "BEST")[0].starts_with("D1D5"), "{printed}");
    let mut searcher = searcher_at("4k3/p7/8/3q4/8/8/P7/3RK3 w - -");
    assert!(searcher.quiesce(0, -INFINITY, INFINITY) > 400);
}

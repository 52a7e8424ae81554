//! Whole searches and games, through the console.

use cozy_chess::{Board as Oracle, GameStatus};
use ironmate_protocol::cray::MATE;
use ironmate_testing::{KIWIPETE, START, field, games, lines, oracle_moves, position, seeded};
use proptest::prelude::*;

use super::ask;

/// The `BEST` line, without its first word.
fn best(options: &str, fen: &str, limits: &str) -> String {
    let printed = ask(&format!("{options}{}GO {limits}\n", position(fen)));
    lines(&printed, "BEST")[0].to_owned()
}

fn score(fen: &str, limits: &str) -> i64 {
    field(&best("", fen, limits), "SCORE")
}

fn follow(board: &mut Oracle, name: &str) {
    let found = oracle_moves(board)
        .into_iter()
        .find(|(legal, _)| legal == name);
    board.play(found.unwrap_or_else(|| panic!("{name} in {board}")).1);
}

#[test]
fn each_aid_to_the_search_saves_nodes() {
    let fens = [
        START,
        "r1bq1rk1/pp3ppp/2n1pn2/3p4/2PP4/2N2N2/PP3PPP/R2QKB1R w KQ -",
        "2r2rk1/pp2bppp/2n1b3/3p4/8/1N2B1P1/PP2PPBP/R2R2K1 b - -",
    ];
    let nodes = |options: &str| -> i64 {
        fens.iter()
            .map(|fen| field(&best(options, fen, "DEPTH 6"), "NODES"))
            .sum()
    };
    let with_all = nodes("");
    for aid in ["HASH", "NULL", "KILLERS", "LBR"] {
        assert!(nodes(&format!("SET {aid} 0\n")) > with_all, "{aid}");
    }
}

/// Lasker and Reichhelm's study, which is out of reach without transpositions.
#[test]
fn the_table_solves_a_deep_pawn_ending() {
    let found = best(
        "",
        "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - -",
        "DEPTH 30 NODES 500000",
    );
    assert!(found.starts_with("A1B1 DEPTH 30"), "{found}");
}

#[test]
fn the_way_of_taking_back_changes_nothing_in_the_tree() {
    let search = position(KIWIPETE) + "GO DEPTH 4\n";
    let [reversing, copying] = [0, 1].map(|copy| ask(&format!("SET COPY {copy}\n{search}")));
    assert_eq!(reversing, copying);
}

/// Whatever White plays, Black's only capture is the queen's, of a pawn that is defended.
#[test]
fn quiescence_tries_a_losing_capture_only_if_told_to() {
    let search = position("3q3k/8/8/3P4/2P1P3/8/8/K7 w - -") + "GO DEPTH 1\n";
    let [all, sound] = [0, 1].map(|see| {
        let printed = ask(&format!("SET MARGINS 0\nSET SEE {see}\n{search}"));
        ironmate_testing::field(ironmate_testing::lines(&printed, "BEST")[0], "NODES")
    });
    assert!(all > sound, "{all} {sound}");
}

#[test]
fn the_bit_routines_change_nothing_in_the_tree() {
    let search = |scan, count| {
        ask(&format!(
            "SET SCAN {scan}\nSET COUNT {count}\n{}GO DEPTH 4\n",
            position(KIWIPETE)
        ))
    };
    assert_eq!(
        [search(0, 1), search(1, 0), search(1, 1)],
        [(); 3].map(|()| search(0, 0))
    );
}

#[test]
fn a_mate_keeps_its_distance_through_the_table() {
    let fen = "8/7k/8/4K3/8/8/8/R7 w - - 0 1";
    let (mut board, mut game): (Oracle, _) = (fen.parse().unwrap(), position(fen));
    let mut distances = Vec::new();
    while board.status() == GameStatus::Ongoing {
        game += "GO DEPTH 12\n";
        let printed = ask(&game);
        let result = lines(&printed, "BEST").pop().unwrap();
        distances.push(i64::from(MATE) - field(result, "SCORE").abs());
        let chosen = result.split(' ').next().unwrap();
        follow(&mut board, chosen);
        game += &format!("MOVE {chosen}\n");
    }
    assert!(
        distances
            .iter()
            .copied()
            .eq((1..=distances.len() as i64).rev()),
        "{distances:?}"
    );
}

#[test]
fn each_iteration_begins_with_the_best_move_of_the_last() {
    let printed = ask(&format!("{}GO DEPTH 3\n", position(START)));
    for iteration in lines(&printed, "ITER") {
        let just_after = format!("NODES {}", field(iteration, "NODES") + 1);
        assert!(iteration.contains(&format!("PV {}", &best("", START, &just_after)[..4])));
    }
}

#[test]
fn the_root_scouts_and_so_scores_a_better_move_twice() {
    let found = best("", START, "DEPTH 1");
    assert_eq!(field(&found, "NODES"), 20);
    assert!(field(&found, "LEAVES") > 1 + 20, "{found}");
}

#[test]
fn a_finished_game_has_no_best_move() {
    let mated = best("", "R5k1/5ppp/8/8/8/8/8/4K3 b - -", "DEPTH 3");
    assert!(mated.starts_with("NONE DEPTH 0 SCORE -15000"), "{mated}");
    let stalemated = best("", "7k/5Q2/8/8/8/8/8/4K3 b - -", "DEPTH 3");
    assert!(
        stalemated.starts_with("NONE DEPTH 0 SCORE 0"),
        "{stalemated}"
    );
}

#[test]
fn the_search_knows_the_draws() {
    let perpetual = "6k1/6p1/8/7Q/8/8/qrr5/7K w - -";
    assert_eq!(score(perpetual, "DEPTH 6"), 0);
    assert_eq!(score("4k3/8/8/8/8/8/8/R3K3 w - - 98 90", "DEPTH 3"), 0);
    assert_eq!(
        score("4k3/8/4K3/8/8/8/8/R7 w - - 99 90", "DEPTH 3"),
        i64::from(MATE) - 1
    );
    let bare = best("", "4k3/8/8/8/8/8/4r3/4K2n w - -", "DEPTH 4");
    assert!(bare.starts_with("E1E2 DEPTH 4 SCORE 0"), "{bare}");
}

#[test]
fn a_game_of_any_length_remembers_its_last_positions() {
    let dance = "MOVE H1G1\nMOVE E8D8\nMOVE G1H1\nMOVE D8E8\n";
    let lost = position("4k3/r6p/r7/8/8/8/7P/7K w - -");
    let requests = format!(
        "{lost}{}MOVE H2H3\nMOVE H7H6\nGO DEPTH 2\n{dance}GO DEPTH 2\n",
        dance.repeat(300)
    );
    let printed = ask(&requests);
    assert_eq!(lines(&printed, "ERR").len(), 0);
    let [before, after] = [0, 1].map(|search| field(lines(&printed, "BEST")[search], "SCORE"));
    assert!(before < -900 && after == 0, "{before} {after}");
}

#[test]
fn the_book_answers_until_it_is_turned_off() {
    assert!(ask("MOVE E2E4\nGO DEPTH 1\n").contains(" BOOK\n"));
    assert!(!ask("SET BOOK 0\nGO DEPTH 1\n").contains(" BOOK\n"));
}

#[test]
fn the_margins_spare_evaluations() {
    let leaves = |options| field(&best(options, KIWIPETE, "NODES 20000"), "LEAVES");
    assert!(leaves("") < leaves("SET MARGINS 0\n"));
}

#[test]
fn a_new_game_forgets_all_that_was_learnt() {
    let search = position(KIWIPETE) + "GO DEPTH 5\n";
    assert_eq!(ask(&search.repeat(2)), ask(&search).repeat(2));
}

#[test]
fn crowded_boards_neither_overflow_nor_explode() {
    for fen in [
        "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - -",
        "qqqqkqqq/q6q/8/8/8/8/Q6Q/QQQQKQQQ w - -",
        "1k6/ppqqqq2/8/8/8/8/2QQQQPP/6K1 w - -",
    ] {
        assert_eq!(
            field(&best("", fen, "DEPTH 2 NODES 1000000"), "DEPTH"),
            2,
            "{fen}"
        );
    }
    let deepest = best(
        "",
        "k7/8/8/p1p1p1p1/P1P1P1P1/8/8/7K w - -",
        "DEPTH 9999 NODES 2000000",
    );
    assert!(field(&deepest, "DEPTH") >= 30, "{deepest}");
}

#[test]
fn it_mates_a_lone_king() {
    for fen in [
        "8/8/8/3k4/8/8/8/Q3K3 w - - 0 1",
        "8/8/8/3k4/8/8/8/R3K3 w - - 0 1",
    ] {
        let (mut board, mut game): (Oracle, _) = (fen.parse().unwrap(), position(fen));
        while board.status() == GameStatus::Ongoing {
            let printed = ask(&format!("{game}GO NODES 10000\n"));
            let chosen = lines(&printed, "BEST")[0].split(' ').next().unwrap();
            follow(&mut board, chosen);
            game += &format!("MOVE {chosen}\n");
        }
        assert_eq!(board.status(), GameStatus::Won, "{game}");
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_node_limit_is_met_exactly_with_legal_lines(game in games(40), power in 0..13, more in 0..9) {
        let (_, board) = game.steps.last().unwrap();
        prop_assume!(board.status() == GameStatus::Ongoing);
        let limit = (1_i64 << power) + i64::from(more);
        let printed = ask(&format!("{}GO DEPTH 30 NODES {limit}\n", position(&board.to_string())));
        let result = lines(&printed, "BEST")[0];
        prop_assert!(field(result, "NODES") == limit || field(result, "DEPTH") == 30);
        follow(&mut board.clone(), result.split(' ').next().unwrap());
        for (depth, iteration) in (1..).zip(lines(&printed, "ITER")) {
            prop_assert_eq!(field(iteration, "DEPTH"), depth);
            let line: Vec<_> = iteration.split_once(" PV ").unwrap().1.split(' ').collect();
            let mut end = board.clone();
            line.iter().for_each(|name| follow(&mut end, name));
            let is_over = end.status() != GameStatus::Ongoing || field(iteration, "SCORE") == 0;
            prop_assert!(line.len() as i64 >= depth || is_over, "{}", iteration);
        }
    }
}

//! `MultiPV`, `searchmoves` and `go mate`.

use cozy_chess::{Board, GameStatus};
use ironmate::chess::{Move, Position};
use ironmate::{Config, Engine, Limits, SearchOptions, SearchResult};
use proptest::prelude::*;
use proptest::sample::Index;

use super::{Client, QUIET, best, every_config, fault, field, position_of};
use crate::support::{config, native, seeded};

/// Mates that pruning tends to hide, with their lengths: by zugzwang, by a quiet first move, by
/// discovered check, by castling and by under-promotion.
const PROBLEMS: [(&str, u16); 6] = [
    ("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", 2),
    ("8/8/8/8/8/2K5/7R/1k6 w - - 0 1", 3),
    ("7k/8/5K2/8/8/8/1B6/6R1 w - - 0 1", 2),
    ("8/8/8/8/8/8/R7/R3K1k1 w Q - 0 1", 1),
    ("8/5P1k/5K2/8/8/8/8/8 w - - 0 1", 2),
    (
        "r1b1kb1r/pppp1ppp/5q2/4n3/3KP3/2N3PN/PPP4P/R1BQ1B1R b kq - 0 1",
        3,
    ),
];

fn after_each_move(board: &Board) -> Vec<Board> {
    let mut boards = Vec::new();
    board.generate_moves(|moves| {
        boards.extend(moves.into_iter().map(|next| {
            let mut after = board.clone();
            after.play_unchecked(next);
            after
        }));
        false
    });
    boards
}

/// By brute force, whether the side to move mates in at most so many moves.
fn mates_within(board: &Board, moves: u16) -> bool {
    moves > 0 && (after_each_move(board).iter()).any(|after| is_mated_within(after, moves - 1))
}

fn is_mated_within(board: &Board, moves: u16) -> bool {
    match board.status() {
        GameStatus::Ongoing => {
            moves > 0 && (after_each_move(board).iter()).all(|after| mates_within(after, moves))
        }
        status => status == GameStatus::Won,
    }
}

/// Holds a search for a mate in `moves` against brute force. Says whether there is one.
fn check_mate_search(configs: &[Config], position: &Position, moves: u16) -> bool {
    let board = |position: &Position| position.fen().parse::<Board>().unwrap();
    let exists = mates_within(&board(position), moves);
    for config in configs {
        let mut session = config.boot_at(position).unwrap();
        // What an ordinary search leaves in the table must hide nothing.
        session.search(&Limits::depth(3)).unwrap();
        let result = session.search(&Limits::mate(moves)).unwrap();
        let context = format!("{} in {}", config.engine().name(), position.fen());
        let found = result
            .score
            .mate()
            .and_then(|found| u16::try_from(found).ok());
        let found = found.filter(|found| (1..=moves).contains(found));
        assert_eq!(found.is_some(), exists, "{context}");
        if let Some(found) = found {
            let mut after = position.clone();
            after.play(result.best.unwrap()).unwrap();
            assert!(is_mated_within(&board(&after), found - 1), "{context}");
        }
    }
    exists
}

fn native_configs() -> Vec<Config> {
    let engines = Engine::all().iter();
    engines.map(|engine| native(&Config::new(engine))).collect()
}

#[test]
fn go_mate_finds_what_pruning_hides_and_stops_when_it_has() {
    for config in every_config() {
        let mut client = Client::new(config);
        let verdict = client.verdict(&fault("go_mate_missed"));
        assert!(
            verdict.contains("score mate 2 ") && verdict.contains(" pv a1a6"),
            "{verdict}"
        );
        let verdict = client.verdict(&fault("go_mate_no_stop"));
        assert!(
            verdict.contains("score mate 1 ") && field(&verdict, "nodes") < 100,
            "{verdict}"
        );
        let replies = client.search(&format!("{QUIET}\ngo mate 1"));
        assert!(replies.concat().contains("no mate in 1") && best(&replies) != "0000");
    }
}

#[test]
fn a_mate_may_repeat_a_position_once_but_not_twice() {
    // Only 1. Kc7 mates in two, and the game began after it.
    let game = "position fen k7/2K5/8/8/8/8/8/1R6 b - - 0 1 moves a8a7 c7c6 a7a8";
    for engine in Engine::all() {
        let mut client = Client::new(Config::new(engine));
        let verdict = client.verdict(&format!("{game}\ngo mate 2"));
        assert!(
            verdict.contains("score mate 2 ") && verdict.contains(" pv c6c7"),
            "{verdict}"
        );
        let verdict = client.verdict(&format!("{game} c6c7 a8a7 c7c6 a7a8\ngo mate 2"));
        assert!(!verdict.contains("score mate 2 "), "{verdict}");
    }
}

#[test]
fn every_engine_solves_each_problem_and_finds_no_shorter_mate() {
    let configs = native_configs();
    for (fen, moves) in PROBLEMS {
        let position = Position::from_fen(fen).unwrap();
        assert!(check_mate_search(&configs, &position, moves), "{fen}");
        assert!(
            moves == 1 || !check_mate_search(&configs, &position, moves - 1),
            "{fen}"
        );
    }
}

#[test]
fn several_processors_prune_nothing_in_a_search_for_mate() {
    let unsynchronised = config("ostrich")
        .with_cpus(3)
        .unwrap()
        .with_option("METHOD", 1);
    let several = every_config().filter(|config| config.cpus() > 1);
    let configs: Vec<_> = several.chain(unsynchronised).collect();
    for (fen, moves) in &PROBLEMS[..5] {
        assert!(check_mate_search(
            &configs,
            &Position::from_fen(fen).unwrap(),
            *moves
        ));
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn a_search_for_mate_agrees_with_brute_force(
        start in prop::sample::select(&[
            "k7/8/1K6/8/8/2B5/3N4/7R w - - 0 1",
            "7k/5K1p/8/6P1/8/8/1b6/Q7 w - - 0 1",
            "4k3/1R6/4K3/4B3/8/1n6/8/r7 w - - 0 1",
        ][..]),
        choices in prop::array::uniform2(any::<Index>()),
    ) {
        let mut position = Position::from_fen(start).unwrap();
        for choice in choices {
            let legal = position.legal_moves();
            prop_assume!(!legal.is_empty());
            position.play(*choice.get(&legal)).unwrap();
        }
        check_mate_search(&native_configs(), &position.without_history(), 3);
    }
}

#[test]
fn searchmoves_restricts_the_search_and_the_book() {
    for config in every_config() {
        let mut client = Client::new(config);
        assert_eq!(best(&client.search(&fault("searchmoves"))), "g1f1");
        assert_eq!(best(&client.search("go depth 2")), "a1a8");
        let replies = client.search("position startpos\ngo searchmoves e2e5 h2h3 h2h3 nodes 50");
        assert!(replies[0].contains("e2e5 is not legal") && best(&replies) == "h2h3");
        let promotion = "position fen 8/5P2/8/8/8/k7/8/K7 w - - 0 1\ngo depth 1 searchmoves f7f8b";
        assert_eq!(best(&client.search(promotion)), "f7f8b");
    }
}

#[test]
fn multi_pv_ranks_the_best_moves() {
    // White can take a queen, a rook or a knight, and none is defended.
    let position = "position fen 6k1/pp4pp/8/1r6/q5n1/1P5P/PP3PP1/5BK1 w - - 0 1";
    for config in every_config() {
        let mut client = Client::new(config);
        let replies = client.search(&format!(
            "setoption name MultiPV value 3\n{position}\ngo depth 2"
        ));
        let lines = &replies[replies.len() - 4..replies.len() - 1];
        assert_eq!(
            Vec::from_iter(lines.iter().map(|line| field(line, "multipv"))),
            [1, 2, 3]
        );
        assert!(
            lines[0].contains(" pv b3a4") && best(&replies) == "b3a4",
            "{replies:#?}"
        );
        let mated = "position fen R5k1/5ppp/8/8/8/8/8/6K1 b - - 0 1\ngo depth 2";
        assert!(client.verdict(mated).contains("score mate 0"));
    }
}

fn last_lines(result: &SearchResult) -> Vec<(Move, i32)> {
    let last = result
        .iterations
        .iter()
        .filter(|line| line.depth == result.depth);
    last.map(|line| (line.variation[0], line.score.centipawns()))
        .collect()
}

#[test]
fn with_pruning_off_the_lines_have_the_best_minimax_scores() {
    let position = position_of(QUIET).unwrap();
    for (engine, switches) in [
        ("ostrich", &["SELECT"][..]),
        ("ostrich75", &["SELECT", "GAMMA"]),
        ("lachex", &["HASH", "PRUNE", "BIAS"]),
        ("spector", &["HASH", "NULL", "MARGINS"]),
        (
            "onno",
            &["HASH", "NULL", "BAD", "LMR", "HISTORY", "FUTILE", "SEE"],
        ),
    ] {
        let off = |config: Config, name: &&str| config.with_option(name, 0).unwrap();
        let mut session = switches
            .iter()
            .fold(native(&config(engine)), off)
            .boot_at(&position)
            .unwrap();
        let mut search = |lines, root_moves| {
            let mut options = SearchOptions::default();
            (options.lines, options.root_moves) = (lines, root_moves);
            last_lines(&session.search_with(&Limits::depth(3), &options).unwrap())
        };
        // Each move alone has the whole window, so nothing is learnt from another.
        let legal = position.legal_moves().into_iter();
        let mut alone: Vec<_> = legal.flat_map(|only| search(1, vec![only])).collect();
        alone.sort_by_key(|&(_, score)| -score);
        let ranked = search(5, Vec::new());
        assert_eq!(ranked.len(), 5);
        for (line, expected) in ranked.iter().zip(&alone) {
            assert!(
                line.1 == expected.1 && alone.contains(line),
                "{engine}: {ranked:?}"
            );
        }
        assert_eq!(search(1, Vec::new())[0].1, alone[0].1, "{engine}");
    }
}

#[test]
fn analysis_on_the_machine_equals_that_of_the_native_build() {
    let crowded = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1";
    let positions = [
        position_of(QUIET).unwrap(),
        Position::from_fen(crowded).unwrap(),
    ];
    for (engine, position) in Engine::all()
        .iter()
        .flat_map(|e| positions.iter().map(move |p| (e, p)))
    {
        let mut options = SearchOptions::default();
        (options.lines, options.root_moves) = (engine.max_lines(), position.legal_moves());
        let guest = Config::new(engine);
        let [simulated, native] = [guest.clone(), native(&guest)].map(|config| {
            let mut session = config.boot_at(position).unwrap();
            last_lines(&session.search_with(&Limits::depth(2), &options).unwrap())
        });
        assert_eq!(simulated, native);
        assert_eq!(
            native.len(),
            options.root_moves.len().min(options.lines.into())
        );
    }
}

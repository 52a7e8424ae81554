//! What every engine must get right.

use crate::{Game, KIWIPETE, lines, oracle_moves, position};

/// Positions as FEN without the counters, each with its published counts from depth 1 on.
pub fn perft_suite() -> Vec<(&'static str, Vec<u64>)> {
    let record = |line: &'static str| {
        let (fen, counts) = line.split_once(" D1 ").expect("a count at depth 1");
        let last_words = counts.split(';').filter_map(|one| one.rsplit(' ').next());
        (fen, last_words.map_while(|n| n.parse().ok()).collect())
    };
    let suite = include_str!("../data/perft.epd");
    suite.lines().map(record).collect()
}

/// Panics unless the engine's counts are those of [`perft_suite`], at each depth up to `depth`.
pub fn check_perft(ask: impl Fn(&str) -> String, depth: usize) {
    let mut requests = String::new();
    let mut expected = Vec::new();
    for (fen, counts) in perft_suite() {
        requests += &position(fen);
        for (plies, count) in (1..=depth).zip(counts) {
            requests += &format!("PERFT {plies}\n");
            expected.push((fen, plies, count));
        }
    }
    let printed = ask(&requests);
    let found = lines(&printed, "PATHS");
    assert_eq!(found.len(), expected.len(), "{printed}");
    for (paths, (fen, plies, count)) in found.into_iter().zip(expected) {
        assert_eq!(paths, count.to_string(), "depth {plies} of {fen}");
    }
}

/// Panics unless the engine lists the oracle's moves after every move of `game`.
pub fn check_legal_moves(ask: impl Fn(&str) -> String, game: &Game) {
    let mut requests = position(&game.start.to_string());
    for (name, _) in &game.steps {
        requests += &format!("MOVE {name}\nMOVES\n");
    }
    let printed = ask(&requests);
    let lists = lines(&printed, "MOVES");
    assert_eq!(lists.len(), game.steps.len());
    for (listed, (_, board)) in lists.iter().zip(&game.steps) {
        let mut ours: Vec<_> = listed.split_whitespace().collect();
        let mut theirs: Vec<_> = oracle_moves(board).into_iter().map(|m| m.0).collect();
        ours.sort_unstable();
        theirs.sort_unstable();
        assert_eq!(ours, theirs, "{board}");
    }
}

/// Panics unless each kind of bad request is refused for the right reason, and costs nothing.
pub fn check_refusals(ask: impl Fn(&str) -> String) {
    let in_check = position("4k3/4R3/8/8/8/8/8/4K3 w - -");
    let requests = "MOVE E1E3\nSET HASH 64\nSET BOOK 2\nSET COLOUR 1\nHELLO\nPERFT 1\n";
    let printed = ask(&(position(KIWIPETE) + &in_check + requests));
    let reasons = [
        "ILLEGAL POSITION",
        "ILLEGAL MOVE",
        "BAD VALUE",
        "BAD VALUE",
        "UNKNOWN OPTION",
        "SYNTAX",
    ];
    assert_eq!(lines(&printed, "ERR"), reasons);
    assert_eq!(lines(&printed, "PATHS"), ["48"]);
}

//! Positions, random games and conversations for the tests.

use std::collections::BTreeMap;

use cozy_chess::util::{display_uci_move, parse_uci_move};
use cozy_chess::{Board, Color, Rank, Square};
use ironmate_machine::host::transcript;
use ironmate_protocol::nova::{Request, Setup};
pub use ironmate_testing::{KIWIPETE, START, position as pos};
use proptest::test_runner::{Config, RngSeed};

use crate::moves::Move;
use crate::search::Searcher;
use crate::{ostrich75, ostrich81};

pub const MIDDLE_GAME: &str =
    "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10";
pub const PROMOTIONS: &str = "n1n5/PPPk4/8/8/8/8/4Kppp/5N1N b - - 0 1";

pub type Engine = fn();
pub const BOTH: [Engine; 2] = [ostrich81::main, ostrich75::main];

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1974),
        failure_persistence: None,
        ..Config::default()
    }
}

/// A searcher at the root of a position, with no limits.
pub fn searcher(fen: &str) -> Box<Searcher> {
    let mut searcher = Box::<Searcher>::default();
    searcher.reset_options();
    searcher.set_up(&setup(fen));
    searcher.limits.start_helping();
    searcher
}

pub fn setup(fen: &str) -> Setup {
    let mut request = Request::default();
    assert_eq!(transcript(&pos(fen), || request.read()), "", "{fen}");
    request.setup
}

pub fn square(name: &str) -> i16 {
    name.parse::<Square>().unwrap() as i16
}

/// A move in UCI notation.
pub fn uci(text: &str) -> Move {
    let plain = Move::new(square(&text[..2]), square(&text[2..4]));
    match text[4..].chars().next() {
        Some(letter) => plain.promoting(".pnbrq".find(letter).unwrap() as i16),
        None => plain,
    }
}

pub fn legal_moves(board: &Board) -> Vec<String> {
    let mut moves = Vec::new();
    board.generate_moves(|group| {
        moves.extend(
            group
                .into_iter()
                .map(|each| display_uci_move(board, each).to_string()),
        );
        false
    });
    moves
}

pub fn after(board: &Board, played: &str) -> Board {
    let mut next = board.clone();
    next.play(parse_uci_move(board, played).unwrap());
    next
}

/// A game in which each choice picks a legal move: the moves, each with the position after it.
pub fn random_game(fen: &str, choices: &[usize]) -> Vec<(String, Board)> {
    let mut board: Board = fen.parse().unwrap();
    let play = |choice: &usize| {
        let moves = legal_moves(&board);
        let played = moves.get(choice % moves.len().max(1))?.clone();
        board = after(&board, &played);
        Some((played, board.clone()))
    };
    choices.iter().map_while(play).collect()
}

/// The same position with the colours exchanged, and with no castling or en passant.
pub fn mirrored(board: &Board) -> String {
    let text = board.to_string();
    let swap_case = |c: char| match c.is_ascii_uppercase() {
        true => c.to_ascii_lowercase(),
        false => c.to_ascii_uppercase(),
    };
    let ranks = text.split(' ').next().unwrap().split('/').rev();
    let ranks: Vec<String> = ranks
        .map(|rank| rank.chars().map(swap_case).collect())
        .collect();
    assert_eq!(ranks.len(), Rank::NUM);
    let side = if board.side_to_move() == Color::White {
        'b'
    } else {
        'w'
    };
    format!("{} {side} - -", ranks.join("/"))
}

/// The terms for the side to move after some requests, checked against their total.
pub fn terms_of(engine: Engine, requests: &str) -> BTreeMap<String, i16> {
    let replies = transcript(&format!("{requests}EVAL\n"), engine);
    assert!(!replies.contains("ERR"), "{replies}");
    let terms: BTreeMap<String, i16> = (replies.lines())
        .filter_map(|line| line.strip_prefix("TERM ")?.split_once(' '))
        .map(|(name, score)| (name.to_owned(), score.parse().unwrap()))
        .collect();
    let total = format!("TOTAL {}\n", terms.values().sum::<i16>());
    assert!(replies.contains(&total), "{replies}");
    terms
}

/// A `BEST` line.
#[derive(Debug, PartialEq, Eq)]
pub struct Best {
    pub played: String,
    pub depth: i16,
    pub score: i16,
    pub nodes: u64,
    pub from_book: bool,
}

/// The answer to each `GO` among some requests, none of which may be refused.
pub fn answers(engine: Engine, requests: &str) -> Vec<Best> {
    let replies = transcript(requests, engine);
    assert!(!replies.contains("ERR"), "{requests}{replies}");
    let best = |line: &str| {
        let words: Vec<&str> = line.strip_prefix("BEST")?.split_whitespace().collect();
        Some(Best {
            played: words[0].to_lowercase(),
            depth: words[2].parse().unwrap(),
            score: words[4].parse().unwrap(),
            nodes: words[6].parse().unwrap(),
            from_book: words.last() == Some(&"BOOK"),
        })
    };
    replies.lines().filter_map(best).collect()
}

/// The answer to the last of some requests about a position.
pub fn best(engine: Engine, fen: &str, requests: &str) -> Best {
    let mut answers = answers(engine, &format!("{}{requests}\n", pos(fen)));
    answers.pop().expect("a search")
}

/// The `MOVE` requests for some moves in UCI notation.
pub fn moves(line: &str) -> String {
    let requests = line
        .split_whitespace()
        .map(|played| format!("MOVE {played}\n"));
    requests.collect::<String>().to_uppercase()
}

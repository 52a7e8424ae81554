//! The book's text, its tree, and the cursors of both machines.

use std::collections::BTreeSet;

use cozy_chess::util::{display_uci_move, parse_san_move, parse_uci_move};
use cozy_chess::{Board, Move, Square};
use ironmate_book::{Book, cray, generated_table, nova};

#[test]
fn the_book_has_a_thousand_lines_and_fits_beside_an_engine() {
    assert_eq!(Book::built_in().lines(), 1000);
    assert!(generated_table().words.len() <= 6000);
}

#[test]
fn the_cursor_follows_every_line_of_the_text() {
    let lines = include_str!("../openings.txt").lines().map(str::trim);
    let mut followed = 0;
    for line in lines.filter(|line| line.starts_with("1.")) {
        let mut board = Board::default();
        let mut cursor = nova::Cursor::default();
        for word in line.split(' ').filter(|word| !word.ends_with('.')) {
            let played = parse_san_move(&board, word).unwrap();
            let standard: Move = display_uci_move(&board, played)
                .to_string()
                .parse()
                .unwrap();
            assert!(
                cursor.follow(standard.from as i16, standard.to as i16),
                "{word} in {line}"
            );
            board.play(played);
        }
        followed += 1;
    }
    assert!(followed >= 1000);
}

#[test]
fn both_machines_choose_the_same_legal_and_varied_games() {
    let mut games = BTreeSet::new();
    for seed in (0..10_000).step_by(20) {
        let mut board = Board::default();
        let mut small = nova::Cursor::default();
        let mut large = cray::Cursor::default();
        while small.has_moves() {
            let (choice, other) = (small.choose(seed), large.choose(seed.into()));
            assert_eq!(
                (other.from(), other.to()),
                (choice.from().into(), choice.to().into())
            );
            let [from, to] = [choice.from(), choice.to()].map(|at| Square::index(at as usize));
            board.play(parse_uci_move(&board, &format!("{from}{to}")).unwrap());
            assert!(small.follow(choice.from(), choice.to()));
            assert!(large.follow(other.from(), other.to()));
        }
        games.insert(board.to_string());
    }
    assert!(games.len() > 300, "{} games from 500 seeds", games.len());
}

#[test]
fn a_strange_move_leaves_the_book_until_the_next_game() {
    let [a2, a4, e2, e4] = [Square::A2, Square::A4, Square::E2, Square::E4].map(|at| at as i16);
    let mut cursor = nova::Cursor::default();
    assert!(!cursor.follow(a2, a4));
    assert!(!cursor.has_moves() && !cursor.follow(e2, e4));
    cursor.restart();
    assert!(cursor.follow(e2, e4));
}

#[test]
fn lines_share_their_first_moves() {
    let text = "\u{feff}ironmate-book 1\r\n[Open]\r\n1.e4\te5 # a comment\r\n1. e4 c5\r\ne4";
    let book = Book::parse(text).unwrap();
    assert_eq!((book.lines(), book.words().len()), (2, 3));
}

#[test]
fn a_mistake_is_reported_with_its_line() {
    let error = |text: &str| Book::parse(text).unwrap_err().to_string();
    let line = |moves: &str| error(&format!("ironmate-book 1\n\n{moves}"));
    assert_eq!(
        error("1. e4"),
        "line 1: a book must begin with `ironmate-book 1`"
    );
    assert_eq!(
        line("1. e4 e5 2. Ke3"),
        "line 3: `Ke3` is not legal at move 2"
    );
    assert_eq!(line("1. O-O"), "line 3: `O-O` is not legal at move 1");
    assert!(line("a4 b5 axb5 a6 bxa6 Bb7 axb7 h6 bxa8=Q").contains("promotes"));
    assert!(line(&"Nf3 Nf6 Ng1 Ng8 ".repeat(26)).contains("at most 100 plies"));
}

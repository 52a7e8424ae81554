//! Host code that reads the book's text, checks every move, and lays out the tree.

use cozy_chess::util::{display_uci_move, parse_san_move};
use cozy_chess::{Board, Move};
use ironmate_machine::host::GeneratedWords;

use crate::format::{ENDS_LINE, HAS_ALTERNATIVE, TARGET, WORDS};

const OPENINGS: &str = include_str!("../openings.txt");
const HEADER: &str = "ironmate-book 1";

/// The longest line allowed, in plies.
const MAX_PLIES: usize = 100;

/// What is wrong with a book's text, and on which line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct BookError {
    line: usize,
    cause: String,
}

/// A set of opening lines, merged where they begin alike.
#[derive(Clone, Debug, Default)]
pub struct Book {
    replies: Vec<(Move, Book)>,
}

impl Book {
    /// Reads a book: the line `ironmate-book 1`, then one opening line in algebraic notation to each
    /// line of text. Move numbers, `[names]` of openings and comments after `#` are skipped.
    pub fn parse(text: &str) -> Result<Book, BookError> {
        let mut lines = (1..)
            .zip(text.trim_start_matches('\u{feff}').lines())
            .map(|(number, line)| (number, line.split('#').next().unwrap_or("").trim()))
            .filter(|(_, line)| !line.is_empty() && !line.starts_with('['));
        let (line, header) = lines.next().unwrap_or((1, ""));
        if header != HEADER {
            let cause = format!("a book must begin with `{HEADER}`");
            return Err(BookError { line, cause });
        }
        let mut book = Book::default();
        for (line, moves) in lines {
            book.add(moves).map_err(|cause| BookError { line, cause })?;
        }
        Ok(book)
    }

    /// The book that the engines carry.
    pub fn built_in() -> Book {
        Book::parse(OPENINGS).unwrap_or_else(|error| panic!("openings.txt: {error}"))
    }

    /// The number of lines, not counting one that another continues.
    pub fn lines(&self) -> usize {
        let lines = self.replies.iter().map(|(_, rest)| rest.lines().max(1));
        lines.sum()
    }

    /// The tree as the guests read it: one word for each distinct move.
    pub fn words(&self) -> Vec<i16> {
        let mut words = Vec::new();
        for (index, (played, rest)) in self.replies.iter().enumerate() {
            let mut word = played.from as usize + played.to as usize * TARGET;
            if rest.replies.is_empty() {
                word += ENDS_LINE;
            }
            if index + 1 < self.replies.len() {
                word += HAS_ALTERNATIVE;
            }
            words.push(word as i16);
            words.extend(rest.words());
        }
        words
    }

    fn add(&mut self, line: &str) -> Result<(), String> {
        let mut board = Board::default();
        let mut book = self;
        let moves = line
            .split_whitespace()
            .map(|word| word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.'))
            .filter(|word| !word.is_empty());
        for (ply, word) in moves.enumerate() {
            if ply == MAX_PLIES {
                return Err(format!("a line may have at most {MAX_PLIES} plies"));
            }
            let played = parse_san_move(&board, word)
                .ok()
                .filter(|&played| board.is_legal(played))
                .ok_or_else(|| format!("`{word}` is not legal at move {}", ply / 2 + 1))?;
            if played.promotion.is_some() {
                return Err(format!("`{word}` promotes, which a book move cannot"));
            }
            book = book.after(with_standard_castling(&board, played));
            board.play(played);
        }
        Ok(())
    }

    /// The replies to a move, which is added if it is new.
    fn after(&mut self, played: Move) -> &mut Book {
        let known = self.replies.iter().position(|(known, _)| *known == played);
        let index = known.unwrap_or_else(|| {
            self.replies.push((played, Book::default()));
            self.replies.len() - 1
        });
        &mut self.replies[index].1
    }
}

/// The library castles by moving the king onto its rook; the guests move it two squares.
fn with_standard_castling(board: &Board, played: Move) -> Move {
    let text = display_uci_move(board, played).to_string();
    text.parse().expect("a move that was printed can be read")
}

pub(crate) fn built_in_tree() -> [i16; WORDS] {
    let words = Book::built_in().words();
    let count = words.len();
    words
        .try_into()
        .unwrap_or_else(|_| panic!("openings.txt has changed: set `WORDS` to {count}"))
}

/// The built-in book's tree, for the guest compiler. It is the same on both machines.
pub fn generated_table() -> GeneratedWords {
    GeneratedWords {
        name: "BOOK_TREE",
        words: built_in_tree().map(i64::from).to_vec(),
    }
}

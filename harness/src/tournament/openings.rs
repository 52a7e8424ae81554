//! Where the games of a match begin.

use std::collections::HashSet;

use ironmate_book::cray::Cursor;

use crate::Error;
use crate::chess::{Collection, Game, Move, Position};

/// The book's lines are drawn at random, and one that has been used is put back this often.
const REDRAWS: usize = 200;

/// An endless supply of opening positions.
#[derive(Clone, Debug)]
pub struct Openings(Source);

#[derive(Clone, Debug)]
enum Source {
    Book { plies: usize, seed: u64 },
    List(Vec<Position>),
}

impl Openings {
    /// The first so many plies of the built-in book's lines, chosen by `seed`. None is used twice
    /// while others are easy to find.
    pub fn from_book(plies: usize, seed: u64) -> Self {
        Self(Source::Book { plies, seed })
    }

    /// Each position of a FEN or EPD file, or each game of a PGN file, to its end or for so many
    /// `plies`. They come in the order of the file, or in one that `shuffle` seeds.
    pub fn from_collection(
        collection: &Collection,
        plies: Option<usize>,
        shuffle: Option<u64>,
    ) -> Result<Self, Error> {
        let mut positions: Vec<Position> = match collection.games() {
            [] => collection.records().map(|record| record.position).collect(),
            games => (games.iter())
                .map(|game| game.last_position().truncated(plies.unwrap_or(usize::MAX)))
                .collect(),
        };
        for (index, position) in positions.iter().enumerate() {
            if let Some(ending) = position.ending() {
                let game = collection.games().get(index);
                let number = game.map_or(index + 1, Game::number);
                let cause = format!("opening {number} is already over, by {ending}");
                return Err(Error::Config(cause));
            }
        }
        if let Some(mut random) = shuffle.map(Random) {
            for last in (1..positions.len()).rev() {
                positions.swap(last, random.below(last + 1));
            }
        }
        match positions.is_empty() {
            true => Err(Error::Config("there are no openings".into())),
            false => Ok(Self(Source::List(positions))),
        }
    }

    /// How many different positions there are among the first so many.
    pub fn distinct(&self, wanted: usize) -> usize {
        let fens = self.positions().take(wanted).map(|position| position.fen());
        fens.collect::<HashSet<_>>().len()
    }

    pub(super) fn positions(&self) -> Box<dyn Iterator<Item = Position> + Send + '_> {
        match self.0 {
            Source::List(ref positions) => Box::new(positions.iter().cycle().cloned()),
            Source::Book { plies, seed } => {
                let (mut random, mut used) = (Random(seed), HashSet::new());
                Box::new(std::iter::repeat_with(move || {
                    for _ in 0..REDRAWS {
                        let line = book_line(plies, &mut random);
                        if used.insert(line.fen()) {
                            return line;
                        }
                    }
                    used.clear();
                    book_line(plies, &mut random)
                }))
            }
        }
    }
}

fn book_line(plies: usize, random: &mut Random) -> Position {
    let (mut cursor, mut position) = (Cursor::default(), Position::initial());
    while position.history().len() < plies && cursor.has_moves() {
        let choice = cursor.choose(random.below(10_000) as i32);
        cursor.follow(choice.from(), choice.to());
        let next = Move::between(choice.from() as usize, choice.to() as usize);
        position.play(next).expect("the book is legal");
    }
    position
}

/// Knuth's 64-bit linear congruence. It is spelt out because a seed must give the same match in
/// every version, which libraries of generators do not promise.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        let product = self.0.wrapping_mul(6_364_136_223_846_793_005);
        self.0 = product.wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }
}

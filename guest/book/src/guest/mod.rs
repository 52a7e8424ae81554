//! Following a game through the book. The same on both machines.

use super::Bits;
use super::target::{Generated, Int, Table};
use crate::format::{ENDS_LINE, HAS_ALTERNATIVE, TARGET, WORDS};

static BOOK_TREE: Generated<Int, WORDS> = Generated::new(tree);

/// Host code: the words of the tree.
fn tree() -> Table<Int, WORDS> {
    Table(crate::text::built_in_tree().map(Int::from))
}

const OUT_OF_BOOK: Int = -1;

/// A move in the book. Squares run from 0 (a1) to 63 (h8), castling is the king's move by two
/// squares, and no book move promotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookMove(Int);

impl BookMove {
    /// The square that the move leaves.
    pub fn from(self) -> Int {
        self.0 & 63
    }

    /// The square that the move reaches.
    pub fn to(self) -> Int {
        (self.0 / TARGET as Int) & 63
    }

    fn ends_line(self) -> bool {
        self.0 & ENDS_LINE as Int != 0
    }

    fn has_alternative(self) -> bool {
        self.0 & HAS_ALTERNATIVE as Int != 0
    }
}

/// A game's place in the book. The default is the initial position.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor {
    /// The first book move from the present position.
    first: Int,
}

impl Cursor {
    /// Goes back to the initial position.
    pub fn restart(&mut self) {
        self.first = 0;
    }

    /// Leaves the book until the next [`restart`](Self::restart).
    pub fn leave(&mut self) {
        self.first = OUT_OF_BOOK;
    }

    /// Whether the book has a move here.
    pub fn has_moves(&self) -> bool {
        self.first != OUT_OF_BOOK
    }

    /// Follows a move of the game, and says whether it was in the book.
    #[inline(never)]
    pub fn follow(&mut self, from: Int, to: Int) -> bool {
        let mut index = self.first;
        self.leave();
        while index != OUT_OF_BOOK {
            let known = at(index);
            if known.from() == from && known.to() == to {
                if !known.ends_line() {
                    self.first = index + 1;
                }
                return true;
            }
            index = alternative(index);
        }
        false
    }

    /// Picks a move by `seed`, from 0 to 9,999. There must be one: see [`has_moves`](Self::has_moves).
    ///
    /// The more theory a move has after it, the likelier it is.
    #[inline(never)]
    pub fn choose(&self, seed: Int) -> BookMove {
        let mut end = self.first;
        while at(end).has_alternative() {
            end = after_replies(end);
        }
        let words = after_replies(end) - self.first;
        let landing = self.first + (scramble(seed, self.first) % words as Bits) as Int;
        let mut index = self.first;
        loop {
            let next = after_replies(index);
            if next > landing {
                return at(index);
            }
            index = next;
        }
    }
}

fn at(index: Int) -> BookMove {
    BookMove(BOOK_TREE[index])
}

fn alternative(index: Int) -> Int {
    if at(index).has_alternative() {
        after_replies(index)
    } else {
        OUT_OF_BOOK
    }
}

/// The word after a move and all the lines that continue it.
#[inline(never)]
fn after_replies(mut index: Int) -> Int {
    let mut lines_open: Int = Int::from(!at(index).ends_line());
    index += 1;
    while lines_open != 0 {
        let known = at(index);
        if known.has_alternative() {
            lines_open += 1;
        }
        if known.ends_line() {
            lines_open -= 1;
        }
        index += 1;
    }
    index
}

/// Sixteen bits that look unrelated from one seed or place to the next, on either machine.
fn scramble(seed: Int, place: Int) -> Bits {
    let mut bits = seed as Bits;
    for _ in 0..3 as Int {
        bits = bits
            .wrapping_add(place as Bits)
            .wrapping_mul(40_503)
            .wrapping_add(1)
            & SIXTEEN_BITS;
        bits ^= bits >> 8;
    }
    bits
}

const SIXTEEN_BITS: Bits = 0xffff;

//! Bounds the work that a file can ask for beyond its own text.

use crate::assembler::Problem;
use crate::assembler::problem::limit;

const MAX_ITEMS: usize = 2_000_000;
const MAX_CHARACTERS: usize = 32_000_000;

/// What includes and expansions have made so far.
#[derive(Default)]
pub struct Budget {
    items: usize,
    characters: usize,
}

impl Budget {
    /// An item is a round of a repetition, a line, or an instruction or word that such a line
    /// makes.
    pub fn spend_items(&mut self, items: usize) -> Result<(), Problem> {
        self.items += items;
        let what = "lines and words from a file's includes, macros and repetitions";
        limit(self.items, MAX_ITEMS, what)
    }

    pub fn spend_characters(&mut self, characters: usize) -> Result<(), Problem> {
        self.characters += characters;
        let what = "characters from a file's includes, macros, micros and global definitions";
        limit(self.characters, MAX_CHARACTERS, what)
    }
}

//! Guest memory: the globals, then a stack of slots.

use super::{Fallible, fault};
use crate::ir::{GlobalId, IdVec, Program, Storage};

/// What a word holds before it is written, so that relying on it shows.
pub const POISON: i64 = 0x5a5a_a5a5_5a5a_a5a5;

pub struct Memory {
    words: Vec<i64>,
    capacity: usize,
    /// The address of each global.
    pub globals: IdVec<GlobalId, i64>,
}

impl Memory {
    pub fn new(program: &Program) -> Self {
        Self {
            words: Vec::new(),
            capacity: program.target.memory_words() as usize,
            globals: IdVec::default(),
        }
    }

    pub fn add_global(&mut self, name: &str, words: u32, storage: &Storage) -> Fallible<()> {
        let start = self.allocate(name, words)?;
        let contents = &mut self.words[start as usize..];
        match storage {
            Storage::Constant(words) => contents.copy_from_slice(words),
            Storage::Common => contents.fill(0),
            Storage::Preset(words) => {
                contents.fill(0);
                (words.iter()).for_each(|(&at, &word)| contents[at as usize] = word);
            }
            Storage::Private => {}
        }
        self.globals.push(start);
        Ok(())
    }

    /// Returns the address of the first word.
    pub fn allocate(&mut self, name: &str, words: u32) -> Fallible<i64> {
        let start = self.top();
        if words as usize > self.capacity - start {
            return fault(format!("memory has no room for `{name}`"));
        }
        self.words.resize(start + words as usize, POISON);
        Ok(start as i64)
    }

    pub fn into_words(self) -> Vec<i64> {
        self.words
    }

    /// The first free address.
    pub fn top(&self) -> usize {
        self.words.len()
    }

    pub fn release(&mut self, top: usize) {
        self.words.truncate(top);
    }

    pub fn word(&mut self, address: i64) -> Fallible<&mut i64> {
        match self.words.get_mut(address as usize) {
            Some(word) => Ok(word),
            None => fault("this access is outside all of the program's data"),
        }
    }
}

//! Defined sequences, which are the bodies of macros, opdefs, `DUP` and `ECHO`, and their
//! expansion.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::JOIN;
use super::budget::Budget;
use crate::assembler::line::{Quotes, excerpt, is_name, is_name_character, split_name};
use crate::assembler::{Place, Problem};

#[derive(Default)]
pub struct Sequence {
    /// Its parameters and then its local names, as they were written.
    formals: Vec<String>,
    /// The number of each, by its name in upper case.
    numbers: FxHashMap<String, usize>,
    lines: Vec<(String, Place)>,
}

impl Sequence {
    pub fn declare(&mut self, name: &str) -> Result<(), Problem> {
        let earlier = (self.numbers).insert(name.to_ascii_uppercase(), self.formals.len());
        if !is_name(name) || earlier.is_some() {
            return Err(Problem::BadParameter(excerpt(name)));
        }
        self.formals.push(name.to_owned());
        Ok(())
    }

    pub fn push(&mut self, text: String, place: Place) {
        self.lines.push((text, place));
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    /// Names match in either case, but the prose of a string is left alone unless its case is the
    /// parameter's.
    fn number_of(&self, name: &str, is_quoted: bool) -> Option<usize> {
        let number = *self.numbers.get(&name.to_ascii_uppercase())?;
        (!is_quoted || self.formals[number] == name).then_some(number)
    }
}

/// A sequence that is being assembled.
pub struct Expansion {
    sequence: Rc<Sequence>,
    /// The label of a `DUP` or an `ECHO`. A macro has none.
    repetition: Option<String>,
    /// For each parameter, its argument in each round.
    arguments: Vec<Vec<String>>,
    round: usize,
    rounds_left: Range<usize>,
    /// The number that the sequence's first local name has in this round.
    first_local: usize,
    lines_left: Range<usize>,
}

impl Expansion {
    pub fn of_call(sequence: Rc<Sequence>, arguments: Vec<String>) -> Self {
        let arguments = arguments.into_iter().map(|one| vec![one]).collect();
        Self::new(sequence, None, arguments, 1)
    }

    pub fn of_repetition(
        sequence: Sequence,
        name: &str,
        arguments: Vec<Vec<String>>,
        rounds: usize,
    ) -> Self {
        Self::new(Rc::new(sequence), Some(name.to_owned()), arguments, rounds)
    }

    fn new(
        sequence: Rc<Sequence>,
        repetition: Option<String>,
        arguments: Vec<Vec<String>>,
        rounds: usize,
    ) -> Self {
        Self {
            sequence,
            repetition,
            arguments,
            round: 0,
            rounds_left: 0..rounds,
            first_local: 0,
            lines_left: 0..0,
        }
    }

    pub fn repetition(&self) -> Option<&str> {
        self.repetition.as_deref()
    }

    /// An empty argument counts as a character.
    pub fn argument_size(&self) -> usize {
        (self.arguments.iter().flatten())
            .map(|one| one.len() + 1)
            .sum()
    }

    /// Says whether there is another round. `local_names` counts the names made so far.
    pub fn begin_round(&mut self, local_names: &mut usize) -> bool {
        let Some(round) = self.rounds_left.next() else {
            return false;
        };
        (self.round, self.first_local) = (round, *local_names);
        *local_names += self.sequence.formals.len() - self.arguments.len();
        self.lines_left = 0..self.sequence.lines.len();
        true
    }

    pub fn end_round(&mut self) {
        self.lines_left = 0..0;
    }

    pub fn stop(&mut self) {
        self.end_round();
        self.rounds_left = 0..0;
    }

    /// The next line of this round, and where it was written.
    pub fn next_line(&mut self, budget: &mut Budget) -> Option<(Result<String, Problem>, Place)> {
        let (text, place) = &self.sequence.lines[self.lines_left.next()?];
        Some((self.substitute(text, budget), place.clone()))
    }

    fn argument(&self, name: &str, is_quoted: bool) -> Option<Cow<'_, str>> {
        let number = self.sequence.number_of(name, is_quoted)?;
        Some(match self.arguments.get(number) {
            Some(list) => list.get(self.round).map_or("", String::as_str).into(),
            None => format!("%%{:06}", self.first_local + number - self.arguments.len()).into(),
        })
    }

    fn substitute(&self, text: &str, budget: &mut Budget) -> Result<String, Problem> {
        budget.spend_characters(text.len())?;
        if self.sequence.formals.is_empty() {
            return Ok(text.to_owned());
        }
        let (mut line, mut done, mut quotes) = (String::new(), 0, Quotes::default());
        for (index, character) in text.char_indices() {
            let is_quoted = quotes.encloses(character);
            if index < done {
                continue;
            }
            if !is_name_character(character) {
                line.push(character);
                continue;
            }
            let (name, rest) = split_name(&text[index..]);
            done = index + name.len();
            // The `X` of `X'FF` is no parameter.
            let is_radix = name.len() == 1 && "ODXodx".contains(name) && rest.starts_with('\'');
            match is_radix && !is_quoted {
                true => line.push_str(name),
                false => self.substitute_name(name, is_quoted, &mut line, budget)?,
            }
        }
        Ok(line)
    }

    /// A `_` separates the parts of a name that is not itself a parameter.
    fn substitute_name(
        &self,
        name: &str,
        is_quoted: bool,
        line: &mut String,
        budget: &mut Budget,
    ) -> Result<(), Problem> {
        let is_whole = self.sequence.number_of(name, is_quoted).is_some();
        let mut follows_argument = false;
        for (index, part) in name.split(|c| c == '_' && !is_whole).enumerate() {
            let argument = self.argument(part, is_quoted);
            if index > 0 {
                line.push(if follows_argument || argument.is_some() {
                    JOIN
                } else {
                    '_'
                });
            }
            follows_argument = argument.is_some();
            budget.spend_characters(argument.as_deref().map_or(0, str::len))?;
            line.push_str(argument.as_deref().unwrap_or(part));
        }
        Ok(())
    }
}

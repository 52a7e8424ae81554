//! The record of a study's searches. It grows as they end, so a study can be taken up again, and
//! it is all that a report is made from.
//!
//! After the header, each line is JSON: a run, a position, or a search. A search names its run and
//! its position by their order among such lines, from 0.

use std::collections::HashMap;
use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::run::{Search, Totals};
use crate::chess::{InputError, Position};
use crate::fields::nanos;
use crate::text;

const HEADER: &str = "ironmate-journal 1";
/// More than days of searching can count, and few enough that no sum over a run overflows.
const MAX_COUNT: u64 = 1 << 50;

/// What decides the result of a search, but for its position.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Conditions {
    pub command: String,
    pub image: String,
    /// That of Ironmate, which stands for its simulators.
    pub version: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Line {
    Run(Conditions),
    /// A FEN, and any moves from there.
    Position(String),
    /// The run and the position; nodes, leaves, moves generated, instructions, vector instructions
    /// and nanoseconds; the depth; and the nanoseconds to each depth and in each group of routines.
    Search([usize; 2], [u64; 6], u16, Vec<u64>, [u64; 3]),
}

/// The searches that have been made, each under its conditions and its position.
#[derive(Clone, Debug)]
pub struct Journal {
    text: String,
    runs: Vec<Conditions>,
    positions: Vec<String>,
    searches: HashMap<[usize; 2], Search>,
}

impl Default for Journal {
    fn default() -> Self {
        Self {
            text: format!("{HEADER}\n"),
            runs: Vec::new(),
            positions: Vec::new(),
            searches: HashMap::new(),
        }
    }
}

impl Journal {
    /// The largest file that is read.
    pub const MAX_BYTES: u64 = 256 << 20;

    /// Reads the contents of a file that messages will call `name`. An empty file is a new journal.
    /// A last line with no end was cut short, and is dropped.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, InputError> {
        InputError::check_size(name, bytes, Self::MAX_BYTES)?;
        let (text, mut journal) = (text::decode_source(bytes), Self::default());
        let mut lines = (1..).zip(text.split_inclusive('\n'));
        if lines
            .next()
            .is_some_and(|(_, first)| first.trim() != HEADER)
        {
            let cause = format!("this is not a journal of claims, which begins `{HEADER}`");
            return Err(InputError::new(name, Some(1), cause));
        }
        let is_entry = |(_, line): &(usize, &str)| line.ends_with('\n') && !line.trim().is_empty();
        for (number, line) in lines.filter(is_entry) {
            let damaged = || InputError::new(name, Some(number), "this line is damaged");
            let line = serde_json::from_str(line).map_err(|_| damaged())?;
            if !journal.can_take(&line) {
                return Err(damaged());
            }
            journal.add(line);
        }
        Ok(journal)
    }

    /// The whole of its file.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// How many searches it has.
    pub fn searches(&self) -> usize {
        self.searches.len()
    }

    /// The latest conditions of the searches of this command.
    pub(super) fn conditions_of(&self, command: &str) -> Option<&Conditions> {
        self.runs.iter().rfind(|run| run.command == command)
    }

    pub(super) fn find(&self, conditions: &Conditions, position: &Position) -> Option<&Search> {
        let position = describe(position);
        let run = self.runs.iter().position(|it| it == conditions)?;
        let position = self.positions.iter().position(|it| *it == position)?;
        self.searches.get(&[run, position])
    }

    /// Adds a search, and returns what that adds to the file.
    pub(super) fn record(&mut self, run: &Conditions, at: &Position, search: &Search) -> &str {
        let (start, at) = (self.text.len(), describe(at));
        let key = [
            (self.runs.iter().position(|it| it == run)).unwrap_or(self.runs.len()),
            (self.positions.iter().position(|it| *it == at)).unwrap_or(self.positions.len()),
        ];
        if key[0] == self.runs.len() {
            self.add(Line::Run(run.clone()));
        }
        if key[1] == self.positions.len() {
            self.add(Line::Position(at));
        }
        let it = search.totals;
        let counts = [
            it.nodes,
            it.leaves,
            it.generated,
            it.instructions,
            it.vector_instructions,
            nanos(it.time),
        ];
        let depths = search.depth_times.iter().copied().map(nanos).collect();
        let groups = search.group_times.map(nanos);
        self.add(Line::Search(key, counts, search.depth, depths, groups));
        &self.text[start..]
    }

    fn can_take(&self, line: &Line) -> bool {
        let Line::Search([run, position], counts, ..) = line else {
            return true;
        };
        let is_known = *run < self.runs.len() && *position < self.positions.len();
        is_known && counts.iter().all(|&count| count <= MAX_COUNT)
    }

    fn add(&mut self, line: Line) {
        self.text += &serde_json::to_string(&line).expect("a line is plain data");
        self.text.push('\n');
        match line {
            Line::Run(conditions) => self.runs.push(conditions),
            Line::Position(position) => self.positions.push(position),
            Line::Search(key, counts, depth, depths, groups) => {
                let [nodes, leaves, generated, instructions, vectors, time] = counts;
                let search = Search {
                    totals: Totals {
                        nodes,
                        leaves,
                        generated,
                        instructions,
                        vector_instructions: vectors,
                        time: Duration::from_nanos(time),
                    },
                    depth,
                    depth_times: depths.into_iter().map(Duration::from_nanos).collect(),
                    group_times: groups.map(Duration::from_nanos),
                };
                self.searches.insert(key, search);
            }
        }
    }
}

/// The engine is told the moves that led to a position, so they are part of it.
fn describe(position: &Position) -> String {
    match position.history() {
        [] => position.fen(),
        moves => format!(
            "{} moves {}",
            position.origin().fen(),
            moves.iter().join(" ")
        ),
    }
}

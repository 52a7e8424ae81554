//! Breakpoints and watchpoints. Neither touches the guest: they are tested after each step.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::Debugger;
use super::expression::{Cell, count};
use crate::inspect::source::Expression;
use crate::inspect::{InspectError, Result, usage};

const MOST_WATCHED: usize = 1024;
/// Of the changes that one instruction makes, so many are listed.
const MOST_REPORTED: usize = 8;

enum Point {
    /// A line of Rust may have been inlined in several places.
    Break {
        addresses: Vec<u32>,
        condition: Option<Expression>,
    },
    Watch {
        cpu: usize,
        /// Each with the value that it last had.
        cells: Vec<(Cell, u64)>,
    },
}

#[derive(Default)]
pub(super) struct Points {
    by_number: BTreeMap<usize, Point>,
    last_number: usize,
}

impl Points {
    pub fn is_empty(&self) -> bool {
        self.by_number.is_empty()
    }

    /// The number of a breakpoint at `address`.
    pub fn breakpoint_at(&self, address: u32) -> Option<usize> {
        let is_here = |point: &Point| matches!(point, Point::Break { addresses, .. } if addresses.contains(&address));
        let found = self.by_number.iter().find(|(_, point)| is_here(point));
        found.map(|(&number, _)| number)
    }
}

impl Debugger<'_> {
    pub(super) fn set_breakpoint(&mut self, words: &[&str]) -> Result<()> {
        let [text, rest @ ..] = words else {
            if self.points.is_empty() {
                self.paper.say("There are no breakpoints or watchpoints.");
            }
            for number in self.points.by_number.keys().copied().collect_vec() {
                self.show_point(number);
            }
            return Ok(());
        };
        let condition = match rest {
            [] => None,
            [word, rest @ ..] if word.eq_ignore_ascii_case("if") && !rest.is_empty() => {
                Some(Expression::parse(&rest.join(" "))?)
            }
            _ => return usage("expected `break [WHERE [if EXPR]]`"),
        };
        let mut addresses = self.code_addresses(text)?;
        if text.starts_with(|first: char| first.is_alphabetic() || first == '_') {
            for address in &mut addresses {
                *address = (self.subject.symbols.first_statement(*address)).unwrap_or(*address);
            }
        }
        self.add_point(Point::Break {
            addresses,
            condition,
        });
        Ok(())
    }

    /// Why a CPU is to stop at `address`, if it is. A condition that cannot be worked out stops it.
    pub(super) fn breakpoint_reason(&mut self, cpu: usize, address: u32) -> Option<String> {
        self.points.breakpoint_at(address)?;
        let chosen = std::mem::replace(&mut self.cpu, cpu);
        let whose = (self.past.len() > 1).then(|| format!(" on CPU {cpu}"));
        let reason = self.points.by_number.iter().find_map(|(number, point)| {
            let Point::Break {
                addresses,
                condition,
            } = point
            else {
                return None;
            };
            addresses.contains(&address).then_some(())?;
            let holds = |it: &Expression| self.in_frame(0, |scope| scope.holds(it));
            let note = match condition.as_ref().map_or(Ok(true), holds) {
                Ok(false) => return None,
                Ok(true) => String::new(),
                // The line of a `for` has a statement before its variable comes into scope.
                Err(InspectError::OutOfScope(_)) if addresses.len() > 1 => return None,
                Err(error) => format!(", whose condition failed: {error}"),
            };
            Some(format!(
                "breakpoint {number}{}{note}",
                whose.as_deref().unwrap_or_default()
            ))
        });
        self.cpu = chosen;
        reason
    }

    /// An address, or each place where the code of `FILE:LINE` begins.
    pub(super) fn code_addresses(&self, text: &str) -> Result<Vec<u32>> {
        let line = text.rsplit_once(':');
        match line.and_then(|(file, number)| Some((file, number.parse().ok()?))) {
            Some((file, number)) => self.subject.symbols.addresses_of_line(file, number),
            None => Ok(vec![self.code_address(text)?]),
        }
    }

    pub(super) fn set_watchpoint(&mut self, words: &[&str]) -> Result<()> {
        let given = words.get(1).map(|word| count(Some(word), 1, MOST_WATCHED));
        let (cpu, cells) = (self.cpu, self.cells(words[0], given.transpose()?)?);
        if cells.len() > MOST_WATCHED {
            let (name, length) = (words[0], cells.len());
            return usage(format!(
                "`{name}` has {length} words; give a count, up to {MOST_WATCHED}"
            ));
        }
        let cells = cells.into_iter().map(|cell| (cell, self.read(cpu, cell)));
        self.add_point(Point::Watch {
            cpu,
            cells: cells.collect(),
        });
        Ok(())
    }

    pub(super) fn delete(&mut self, words: &[&str]) -> Result<()> {
        let (points, word) = (&mut self.points.by_number, words[0]);
        if word.eq_ignore_ascii_case("all") {
            points.clear();
        } else if word.parse().ok().and_then(|n| points.remove(&n)).is_none() {
            return usage(format!(
                "there is no point number {word}; `break` lists them"
            ));
        }
        Ok(())
    }

    fn add_point(&mut self, point: Point) {
        self.points.last_number += 1;
        let number = self.points.last_number;
        self.points.by_number.insert(number, point);
        self.show_point(number);
    }

    fn show_point(&mut self, number: usize) {
        let more = |count: usize| match count - 1 {
            0 => String::new(),
            others => format!(", and {others} more"),
        };
        let line = match &self.points.by_number[&number] {
            Point::Break {
                addresses,
                condition,
            } => {
                let (first, more) = (self.place(addresses[0]), more(addresses.len()));
                let condition = condition.as_ref().map(|it| format!(", if {}", it.text));
                format!(
                    "Breakpoint {number} at {first}{more}{}",
                    condition.unwrap_or_default()
                )
            }
            Point::Watch { cpu, cells } => {
                let first = self.name(*cpu, cells[0].0);
                format!("Watchpoint {number} on {first}{}", more(cells.len()))
            }
        };
        self.paper.say(&line);
    }

    /// Describes what has changed under the watchpoints since the last call.
    pub(super) fn changes(&mut self) -> Vec<String> {
        let mut lines = Vec::new();
        let mut points = std::mem::take(&mut self.points.by_number);
        for (number, point) in &mut points {
            let Point::Watch { cpu, cells } = point else {
                continue;
            };
            for (cell, last) in cells {
                let before = std::mem::replace(last, self.read(*cpu, *cell));
                if before != *last {
                    let [from, to] = [before, *last].map(|value| self.contents(*cell, value));
                    let name = self.name(*cpu, *cell);
                    lines.push(format!(
                        "watchpoint {number}: {name}\n  was {from}\n  now {to}"
                    ));
                }
            }
        }
        self.points.by_number = points;
        if let unlisted @ 1.. = lines.len().saturating_sub(MOST_REPORTED) {
            lines.truncate(MOST_REPORTED);
            lines.push(format!("and {unlisted} more"));
        }
        lines
    }
}

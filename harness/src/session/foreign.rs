//! A conversation with a program that has commands of its own, as its manifest describes them.
//!
//! The host keeps the position, and types it only when a search is wanted. A line is typed when the
//! program waits for a key, and a search is over when it waits again.

use std::time::Duration;

use sim_core::{Unobserved, Usage};

use super::exchange::Heard;
use super::{Basis, Clock, Iteration, Limits, Score, SearchResult, Session, excerpt};
use crate::Error;
use crate::engine::{Dialogue, Pattern, Values};

/// The moves that a clock with no time control is shared among.
const MOVES_TO_PLAN_FOR: u16 = 30;

/// What has been read of a search's answer.
#[derive(Default)]
pub(super) struct Reading {
    /// The move as it was printed, and what had been spent by then.
    chosen: Option<(String, Option<Usage>)>,
    nodes: u64,
    depth: u16,
    score: Score,
    iterations: Vec<Iteration>,
}

impl Reading {
    pub fn note(&mut self, dialogue: &Dialogue, line: &str, usage: Option<Usage>) {
        let answer = &dialogue.answer;
        let value =
            |pattern: &Option<Pattern>| Some(pattern.as_ref()?.find(line)?.replace(',', ""));
        if let Some(chosen) = answer.chosen.find(line) {
            self.chosen = Some((chosen.to_owned(), usage));
        }
        if let Some(nodes) = value(&answer.nodes).and_then(|it| it.trim().parse::<u64>().ok()) {
            self.nodes = nodes.min(super::wire::MAX_COUNT);
        }
        if let Some(pawns) = value(&answer.score).and_then(|it| it.trim().parse::<f64>().ok()) {
            self.score = Score::from_centipawns((pawns * 100.0).round() as i32);
        }
        if let Some(depth) = value(&answer.depth).and_then(|it| it.trim().parse().ok())
            && std::mem::replace(&mut self.depth, depth) < depth
            && self.iterations.len() < super::exchange::MAX_REPLY_LINES
        {
            let (score, nodes, variation) = (self.score, self.nodes, Vec::new());
            self.iterations.push(Iteration {
                depth,
                rank: 1,
                score,
                nodes,
                variation,
                usage,
            });
        }
    }
}

impl Session {
    /// Types each line when the program is ready for it.
    pub(super) fn say(&mut self, lines: &[String], values: &Values) -> Result<(), Error> {
        for line in lines {
            self.say_unfinished(&values.fill(line))?;
            self.backend.type_bytes(b"\r");
        }
        Ok(())
    }

    /// The same, but for the key that ends the line.
    fn say_unfinished(&mut self, line: &str) -> Result<(), Error> {
        self.await_prompt()?;
        self.begin_request(line);
        self.await_prompt()
    }

    fn await_prompt(&mut self) -> Result<(), Error> {
        let deadline = self.elapsed() + self.timeout();
        loop {
            match self.listen(deadline, &mut Unobserved)? {
                Heard::Line(_) => {}
                Heard::Nothing => return Err(self.overdue(self.timeout())),
                Heard::Waiting => {
                    self.line.clear();
                    return Ok(());
                }
            }
        }
    }

    /// Types all that orders a search, but for the last key.
    pub(super) fn order_search(
        &mut self,
        dialogue: &Dialogue,
        limits: &Limits,
    ) -> Result<(), Error> {
        let limits = self.limit_lines(dialogue, limits)?;
        let (held, played) = (self.held.take(), self.position.history());
        let before = self.position.truncated(played.len().saturating_sub(1));
        let reply = played
            .last()
            .filter(|_| !dialogue.reply.is_empty() && held.as_ref() == Some(&before));
        let (order, values) = match reply {
            Some(&reply) => (&dialogue.reply, Values::of_move(&before, reply, dialogue)),
            None => {
                self.say(&dialogue.position, &Values::of_position(&self.position))?;
                (&dialogue.go, Values::NONE)
            }
        };
        (limits.iter()).try_for_each(|(lines, values)| self.say(lines, values))?;
        let (last, others) = order.split_last().expect("an order has a line");
        self.say(others, &values)?;
        self.say_unfinished(&values.fill(last))
    }

    fn limit_lines<'d>(
        &self,
        dialogue: &'d Dialogue,
        limits: &Limits,
    ) -> Result<Vec<(&'d Vec<String>, Values)>, Error> {
        let name = self.config.engine().name();
        let time = limits
            .time
            .into_iter()
            .chain(limits.clock.map(share_of))
            .min();
        let asked = [
            (
                "depth",
                &dialogue.depth,
                limits.depth.map(|it| Values::number("depth", it)),
            ),
            (
                "nodes",
                &dialogue.nodes,
                limits.nodes.map(|it| Values::number("nodes", it)),
            ),
            ("time", &dialogue.time, time.map(Values::of_time)),
            ("mate", &None, limits.mate.map(|_| Values::NONE)),
        ];
        let mut all = Vec::new();
        for (key, lines, values) in asked {
            if let Some(values) = values {
                let lacks =
                    || Error::Config(format!("the dialogue of {name} has no limit of {key}"));
                all.push((lines.as_ref().ok_or_else(lacks)?, values));
            }
        }
        match all.is_empty() {
            true => Err(Error::Config(format!(
                "{name} cannot be interrupted, so its search needs a limit"
            ))),
            false => Ok(all),
        }
    }

    /// The result of a search, now that the program waits again.
    pub(super) fn conclude(&mut self, reading: Reading) -> Result<SearchResult, Error> {
        let (best, usage) = match reading.chosen {
            _ if self.position.legal_moves().is_empty() => (None, Some(Usage::default())),
            Some((text, usage)) => {
                let chosen = self.position.parse_move(&text);
                (
                    Some(chosen.map_err(|_| self.illegal(&excerpt(&text)))?),
                    usage,
                )
            }
            None => return Err(self.unfinished()),
        };
        let mut after = self.position.clone();
        self.held = best
            .and_then(|chosen| after.play(chosen).ok())
            .map(|()| after);
        Ok(SearchResult {
            best,
            score: reading.score,
            basis: Basis::Exact,
            depth: reading.depth,
            nodes: reading.nodes,
            leaves: 0,
            generated: 0,
            from_book: false,
            iterations: reading.iterations,
            usage,
        })
    }
}

/// The time for one move, since a dialogue has no words for a clock.
fn share_of(clock: Clock) -> Duration {
    let moves = clock
        .moves_to_go
        .unwrap_or(MOVES_TO_PLAN_FOR)
        .saturating_add(2);
    (clock.remaining / moves.into())
        .saturating_add(clock.increment)
        .min(clock.remaining / 4)
}

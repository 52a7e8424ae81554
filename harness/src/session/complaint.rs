//! What is said of an engine that fails: what it was sent, what it printed and what was expected.

use std::time::Duration;

use itertools::Itertools;

use super::Session;
use super::wire::expected_answer;
use crate::Error;
use crate::chess::Position;

/// The most characters of an engine's line that a message shows.
const MAX_QUOTED: usize = 100;

impl Session {
    /// The error for an engine that has not answered in so long.
    pub fn overdue(&self, limit: Duration) -> Error {
        let routine = self.backend.routine();
        let place = routine.map(|name| format!(", and was in {name}"));
        let (printed, place) = (self.printed(), place.unwrap_or_default());
        let state = format!("it {printed}{place}; {}", self.expectation());
        Error::Limit { limit, state }
    }

    pub(super) fn garbled(&self, reply: &str) -> Error {
        let (reply, expectation) = (excerpt(reply), self.expectation());
        Error::Fault(format!(
            "the engine printed \"{reply}\", which breaks the protocol; {expectation}"
        ))
    }

    /// The error for an engine that waits for a key in the middle of an answer.
    pub(super) fn unfinished(&self) -> Error {
        let (printed, expectation) = (self.printed(), self.expectation());
        Error::Fault(format!(
            "the engine {printed}, and waits for a key with its answer unfinished; {expectation}"
        ))
    }

    pub(super) fn illegal(&self, answer: &str) -> Error {
        Error::IllegalMove {
            answer: excerpt(answer),
            fen: self.position.fen(),
            expected: match self.position.legal_moves().is_empty() {
                true => "NONE".to_owned(),
                false => format!("one of {}", legal_moves(&self.position).to_uppercase()),
            },
        }
    }

    /// Adds to the error for a machine that has stopped what the engine was doing.
    pub(super) fn in_context(&self, error: Error) -> Error {
        let Error::Fault(cause) = error else {
            return error;
        };
        let engine = self.config.engine();
        let advice = match engine.can_be_checked() && !engine.is_built_in() {
            true if !self.config.is_checked() => " (it ran without --checks)",
            _ => "",
        };
        Error::Fault(match self.request.as_str() {
            "" => format!("{cause}{advice}"),
            request => format!("{cause}, after it was sent `{request}`{advice}"),
        })
    }

    fn printed(&self) -> String {
        match [&self.line, &self.last_line]
            .iter()
            .find(|line| !line.trim().is_empty())
        {
            Some(line) => format!("last printed \"{}\"", excerpt(line)),
            None => "printed nothing".to_owned(),
        }
    }

    fn expectation(&self) -> String {
        match self.request.as_str() {
            "" => "expected it to wait for a request".to_owned(),
            request if let Some(dialogue) = self.config.engine().dialogue() => format!(
                "expected it to wait again after `{request}`, and to end a search with a line that matches `{}`",
                dialogue.answer.chosen.as_str()
            ),
            request => format!(
                "expected {} in answer to `{request}`",
                expected_answer(request)
            ),
        }
    }
}

/// The start of a line that an engine printed, with nothing in it that could upset a terminal.
pub fn excerpt(line: &str) -> String {
    let start: String = line.trim().chars().take(MAX_QUOTED).collect();
    start.escape_debug().to_string()
}

/// The legal moves, in order and between blanks.
pub(crate) fn legal_moves(position: &Position) -> String {
    let moves = position.legal_moves();
    moves.iter().map(ToString::to_string).sorted().join(" ")
}

//! The record of a game, from which its clocks and its result follow.

use std::time::Duration;

use super::{Outcome, Settings, Side, TimeControl, pgn, settings};
use crate::chess::{Move, Position};
use crate::{Config, Limits, Score, SearchResult};

/// A game's tags, moves and clocks. It displays as PGN.
#[derive(Clone, Debug)]
pub struct Scoresheet {
    pub(super) tags: Vec<(String, String)>,
    pub(super) controls: [TimeControl; 2],
    pub(super) position: Position,
    /// One for each move.
    pub(super) notes: Vec<Note>,
    pub(super) outcome: Option<Outcome>,
}

/// A program's move, and what it thought of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// The move.
    pub best: Move,
    /// Its score and the depth of the search, if the program told them.
    pub opinion: Option<(Score, u16)>,
    /// Whether it came from an opening book.
    pub from_book: bool,
    /// The time that it took, if that is known.
    pub used: Option<Duration>,
}

impl Answer {
    /// A move of which nothing more is known.
    pub fn new(best: Move) -> Self {
        Self {
            best,
            opinion: None,
            from_book: false,
            used: None,
        }
    }

    pub(crate) fn of(result: &SearchResult, used: Option<Duration>) -> Option<Self> {
        Some(Self {
            best: result.best?,
            opinion: Some((result.score, result.depth)),
            from_book: result.from_book,
            used,
        })
    }
}

/// What is written beside a move.
#[derive(Clone, Debug, Default)]
pub(super) struct Note {
    pub comment: String,
    /// The mover's clock after it.
    pub clock: Option<Duration>,
}

impl Scoresheet {
    /// Begins a game, for White's and Black's time controls. The moves that led to `start` are part
    /// of it, and took no time.
    pub fn new(start: &Position, controls: [TimeControl; 2]) -> Self {
        Self {
            tags: Vec::new(),
            controls,
            position: start.clone(),
            notes: vec![Note::default(); start.history().len()],
            outcome: Outcome::on_the_board(start),
        }
    }

    /// Begins a game that belongs to no event, under the usual control. `date` is as `1974-08-05`.
    pub fn casual(start: &Position, date: &str) -> Self {
        let mut sheet = Self::new(start, [TimeControl::usual(), TimeControl::usual()]);
        sheet.set_tag("Event", "Ironmate game");
        sheet.set_tag("Date", date.replace('-', "."));
        sheet
    }

    /// The position on the board, with the game as its history.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// How the game ended, once it has.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    /// The side whose clock is running, until the game has ended.
    pub fn mover(&self) -> Option<Side> {
        (self.outcome.is_none()).then(|| Side::to_move(&self.position))
    }

    /// The value of a tag that has been set.
    pub fn tag(&self, name: &str) -> Option<&str> {
        let (_, value) = self.tags.iter().find(|(tag, _)| tag == name)?;
        Some(value)
    }

    /// Sets a tag of the PGN.
    pub fn set_tag(&mut self, name: &str, value: impl ToString) {
        self.remove_tag(name);
        self.tags.push((name.to_owned(), value.to_string()));
    }

    /// Removes a tag, if it is there.
    pub fn remove_tag(&mut self, name: &str) {
        self.tags.retain(|(tag, _)| tag != name);
    }

    /// Names a side's player, who is a person if there is no `config`. An engine that already has the
    /// seat with those settings keeps its tags as they are.
    pub fn seat(&mut self, side: Side, name: &str, config: Option<&Config>) {
        self.seat_as(side, name, config.map(settings::describe));
    }

    /// The same for a program with this line of [`Settings`].
    pub(crate) fn seat_as(&mut self, side: Side, name: &str, line: Option<String>) {
        let [player, kind, engine] = ["", "Type", "Engine"].map(|tag| format!("{side}{tag}"));
        let [seated, wanted] =
            [self.tag(&engine), line.as_deref()].map(|line| Settings::parse(line?).ok());
        if seated
            .zip(wanted)
            .is_some_and(|(seated, wanted)| seated.is_like(&wanted))
        {
            return;
        }
        self.set_tag(&player, name);
        self.set_tag(&kind, line.as_ref().map_or("human", |_| "program"));
        match line {
            Some(line) => self.set_tag(&engine, line),
            None => self.remove_tag(&engine),
        }
    }

    /// Gives both sides another control, and full clocks if it is not the one that they had.
    pub fn set_control(&mut self, control: TimeControl) {
        let controls = [control.clone(), control];
        if self.controls != controls {
            self.controls = controls;
            self.notes.iter_mut().for_each(|note| note.clock = None);
        }
    }

    /// The notes on a side's moves, the latest first.
    fn notes_of(&self, side: Side) -> impl Iterator<Item = &Note> {
        let is_to_move = side == Side::to_move(&self.position);
        self.notes.iter().rev().skip(is_to_move.into()).step_by(2)
    }

    /// A side's time left, if it has a clock.
    pub fn clock(&self, side: Side) -> Option<Duration> {
        let full = self.controls[side as usize].full_clock(self.notes_of(side).count())?;
        let last = self.notes_of(side).next().and_then(|note| note.clock);
        Some(last.unwrap_or(full))
    }

    /// The limits of a search by the side to move.
    pub fn limits(&self) -> Limits {
        let side = Side::to_move(&self.position);
        let remaining = self.clock(side).unwrap_or_default();
        self.controls[side as usize].limits(self.notes_of(side).count(), remaining)
    }

    /// Records an engine's answer, or its loss on time. `used` is its time, if that is known.
    pub fn record_search(&mut self, result: &SearchResult, used: Option<Duration>) {
        if let Some(answer) = Answer::of(result, used) {
            self.record_answer(&answer);
        }
    }

    /// Records a program's legal move, or its loss on time.
    pub fn record_answer(&mut self, answer: &Answer) {
        let side = Side::to_move(&self.position);
        if (self.clock(side).zip(answer.used)).is_some_and(|(left, used)| used > left) {
            self.end(Outcome::on_time(&self.position));
        } else {
            self.record(answer.best, answer.used, pgn::opinion(answer, side));
        }
    }

    /// Records a legal move. A clock that it overruns stops at zero.
    pub fn record(&mut self, chosen: Move, used: Option<Duration>, remark: Option<String>) {
        let side = Side::to_move(&self.position);
        let gain = self.controls[side as usize].gain(self.notes_of(side).count());
        // To the millisecond, as it is written, so that a saved game goes on as it would have.
        let clock = (self.clock(side))
            .map(|left| left.saturating_sub(used.unwrap_or_default()) + gain)
            .map(|left| Duration::from_millis(left.as_millis() as u64));
        let comment = pgn::comment(remark, used, clock);
        self.position.play(chosen).expect("the move is legal");
        self.notes.push(Note { comment, clock });
        self.outcome = Outcome::on_the_board(&self.position);
    }

    /// Takes back the last move, and with it the time that it took and any result.
    pub fn take_back(&mut self) {
        self.notes.pop();
        self.position = self.position.truncated(self.notes.len());
        self.outcome = Outcome::on_the_board(&self.position);
    }

    /// Goes back to before a side's last move, and says whether it had made one.
    pub fn take_back_move_of(&mut self, side: Side) -> bool {
        let plies = 1 + usize::from(Side::to_move(&self.position) == side);
        let has_moved = self.notes.len() >= plies;
        if has_moved {
            (0..plies).for_each(|_| self.take_back());
        }
        has_moved
    }

    /// Ends the game.
    pub fn end(&mut self, outcome: Outcome) {
        self.outcome = Some(outcome);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clocks_follow_the_moves_and_come_back_with_them() {
        let control: TimeControl = "2/1m+1s".parse().unwrap();
        let mut sheet = Scoresheet::new(&Position::initial(), [control.clone(), control]);
        let clocks = |sheet: &Scoresheet| Side::BOTH.map(|s| sheet.clock(s).unwrap().as_secs());
        for (text, seconds) in [("e2e4", 10), ("e7e5", 70), ("g1f3", 20)] {
            sheet.record(
                text.parse().unwrap(),
                Some(Duration::from_secs(seconds)),
                None,
            );
        }
        assert_eq!(clocks(&sheet), [92, 1]);
        assert_eq!(sheet.limits().clock.unwrap().moves_to_go, Some(1));
        sheet.take_back();
        sheet.take_back();
        assert_eq!(clocks(&sheet), [51, 60]);
    }

    #[test]
    fn a_fallen_flag_is_a_draw_against_a_bare_king() {
        for (turn, winner) in [("w", None), ("b", Some(Side::White))] {
            let position = Position::from_fen(&format!("4k3/8/8/8/8/8/8/R3K3 {turn} - -"));
            assert_eq!(Outcome::on_time(&position.unwrap()).winner, winner);
        }
    }
}

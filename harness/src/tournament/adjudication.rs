//! Ending a game early, once the scores of both players say how it will end.

use crate::Score;
use crate::chess::Position;
use crate::game::{Answer, Outcome, Side, Termination};

/// A win takes a lead of so many centipawns, for three moves of each side.
const WINNING_LEAD: i32 = 600;
const PLIES_TO_WIN: usize = 6;

/// A draw takes scores within so many centipawns of zero, for eight moves of each side.
const LEVEL_MARGIN: i32 = 10;
const PLIES_TO_DRAW: usize = 16;
/// The middle game is often level without being drawn.
const PLIES_BEFORE_A_DRAW: usize = 80;

/// Follows the scores of one game.
#[derive(Default)]
pub(super) struct Adjudicator {
    /// White's lead by each mover's own score, since the last move that had none.
    leads: Vec<i32>,
}

impl Adjudicator {
    pub(super) fn hear(&mut self, mover: Side, answer: &Answer) {
        let opinion = answer.opinion.filter(|_| !answer.from_book);
        self.note(mover, opinion.map(|(score, _)| score));
    }

    fn note(&mut self, mover: Side, score: Option<Score>) {
        match (score, mover) {
            (Some(score), Side::White) => self.leads.push(score.centipawns()),
            (Some(score), Side::Black) => self.leads.push(-score.centipawns()),
            (None, _) => self.leads.clear(),
        }
    }

    /// The result of the game that has reached `position`, if the players agree on it.
    pub(super) fn ruling(&self, position: &Position) -> Option<Outcome> {
        Some(Outcome {
            winner: self.winner(position.history().len())?,
            termination: Termination::Adjudication,
        })
    }

    /// `Some(None)` is a draw.
    fn winner(&self, plies_played: usize) -> Option<Option<Side>> {
        if self.has_held(PLIES_TO_WIN, |lead| lead >= WINNING_LEAD) {
            Some(Some(Side::White))
        } else if self.has_held(PLIES_TO_WIN, |lead| lead <= -WINNING_LEAD) {
            Some(Some(Side::Black))
        } else {
            let is_level = self.has_held(PLIES_TO_DRAW, |lead| lead.abs() <= LEVEL_MARGIN);
            (is_level && plies_played >= PLIES_BEFORE_A_DRAW).then_some(None)
        }
    }

    fn has_held(&self, plies: usize, holds: impl Fn(i32) -> bool) -> bool {
        let latest = self.leads.iter().rev();
        latest.take_while(|&&lead| holds(lead)).count() >= plies
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// After so many moves at which White and Black gave these scores, each for itself.
    fn after(moves: usize, scores: [i32; 2]) -> Adjudicator {
        let mut adjudicator = Adjudicator::default();
        for side in Side::BOTH.into_iter().cycle().take(2 * moves) {
            adjudicator.note(side, Some(Score::from_centipawns(scores[side as usize])));
        }
        adjudicator
    }

    #[test]
    fn a_win_takes_three_moves_and_the_word_of_both_sides() {
        assert_eq!(after(3, [600, -600]).winner(20), Some(Some(Side::White)));
        assert_eq!(after(3, [-900, 700]).winner(20), Some(Some(Side::Black)));
        assert_eq!(after(2, [900, -900]).winner(20), None);
        assert_eq!(after(9, [900, -599]).winner(20), None);
        assert_eq!(after(9, [900, 900]).winner(20), None);
    }

    #[test]
    fn a_draw_takes_eight_level_moves_and_forty_in_all() {
        assert_eq!(after(8, [10, -10]).winner(80), Some(None));
        assert_eq!(after(8, [0, 0]).winner(79), None);
        assert_eq!(after(7, [0, 0]).winner(80), None);
        assert_eq!(after(8, [0, 11]).winner(80), None);
    }

    #[test]
    fn a_move_without_a_score_starts_the_count_again() {
        let mut adjudicator = after(3, [900, -900]);
        adjudicator.note(Side::White, None);
        assert_eq!(adjudicator.winner(20), None);
    }
}

//! Whether an engine agrees with the moves of a game any more often than other engines do.

use itertools::Itertools;
use serde::Serialize;

use super::Comparison;
use crate::Engine;
use crate::tournament::Tally;

/// A share of the choices, or a difference of two shares, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// What was observed.
    pub share: f64,
    /// The interval's lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

impl Estimate {
    /// The share that `count` is of `all`.
    fn of_count(count: usize, all: usize) -> Self {
        Self::of_match(count, 0, all - count)
    }

    /// The paired difference. Each choice is scored as a game between the two engines, which is
    /// drawn if both find the move played or neither does.
    fn of_lead(only_engine: usize, only_baseline: usize, all: usize) -> Self {
        let ties = all - only_engine - only_baseline;
        let score = Self::of_match(only_engine, ties, only_baseline);
        let [share, low, high] = [score.share, score.low, score.high].map(|it| 2.0 * it - 1.0);
        Self { share, low, high }
    }

    fn of_match(wins: usize, draws: usize, losses: usize) -> Self {
        let tally = Tally {
            wins,
            draws,
            losses,
            ..Tally::default()
        };
        let (share, [low, high]) = (tally.score(), tally.score_range());
        Self { share, low, high }
    }
}

/// How one baseline did on the engine's choices.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Baseline {
    /// Its name.
    pub engine: String,
    /// The choices in which it made the move played.
    pub agreed: usize,
    /// Their share.
    pub agreement: Estimate,
    /// The choices in which the engine made the move played, and the baseline did not.
    pub only_engine: usize,
    /// The reverse.
    pub only_baseline: usize,
    /// The engine's share less the baseline's.
    pub lead: Estimate,
}

/// What the baselines say of an engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// It leads every baseline by more than chance.
    Better,
    /// It trails some baseline by more than chance.
    Worse,
    /// Neither is shown.
    NoBetter,
}

/// An engine's agreement with the moves played, where it had a choice, beside that of baselines.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Likeness {
    /// The moves that were neither forced nor in the engine's book.
    pub choices: usize,
    /// Those in which it made the move played.
    pub agreed: usize,
    /// Their share.
    pub agreement: Estimate,
    /// The same for each baseline.
    pub baselines: Vec<Baseline>,
}

impl Likeness {
    /// Of comparisons that were made with these `baselines`. There is none if no move was a choice.
    pub fn of<'a>(
        compared: impl IntoIterator<Item = &'a Comparison>,
        baselines: &[Engine],
    ) -> Option<Self> {
        let choices = (compared.into_iter().filter(|it| it.was_a_choice())).collect_vec();
        let all = Some(choices.len()).filter(|&count| count > 0)?;
        let agreed = choices.iter().filter(|choice| choice.agrees()).count();
        let baseline = |(place, engine): (usize, &Engine)| {
            let pair = |it: &&Comparison| (it.agrees(), it.baseline_agrees(place) == Some(true));
            let count = |wanted| choices.iter().map(pair).filter(|&it| it == wanted).count();
            let (only_engine, only_baseline) = (count((true, false)), count((false, true)));
            let agreed = count((true, true)) + only_baseline;
            Baseline {
                engine: engine.name().to_owned(),
                agreed,
                agreement: Estimate::of_count(agreed, all),
                only_engine,
                only_baseline,
                lead: Estimate::of_lead(only_engine, only_baseline, all),
            }
        };
        Some(Self {
            choices: all,
            agreed,
            agreement: Estimate::of_count(agreed, all),
            baselines: baselines.iter().enumerate().map(baseline).collect(),
        })
    }

    /// The baselines that agree more often than the engine, by more than chance.
    pub fn ahead(&self) -> impl Iterator<Item = &Baseline> {
        self.baselines.iter().filter(|it| it.lead.high < 0.0)
    }

    /// The baselines that the engine is not shown to lead.
    pub fn unbeaten(&self) -> impl Iterator<Item = &Baseline> {
        self.baselines.iter().filter(|it| it.lead.low <= 0.0)
    }

    /// There is none without a baseline.
    pub fn verdict(&self) -> Option<Verdict> {
        let verdict = match (self.ahead().count(), self.unbeaten().count()) {
            (0, 0) => Verdict::Better,
            (0, _) => Verdict::NoBetter,
            _ => Verdict::Worse,
        };
        (!self.baselines.is_empty()).then_some(verdict)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn percents(estimate: Estimate) -> [i32; 3] {
        [estimate.share, estimate.low, estimate.high].map(|it| (100.0 * it).round() as i32)
    }

    #[test]
    fn pairing_finds_a_lead_that_the_separate_intervals_hide() {
        assert_eq!(percents(Estimate::of_count(50, 100)), [50, 40, 60]);
        assert_eq!(percents(Estimate::of_count(40, 100)), [40, 31, 50]);
        // Padded, the lead is 10/104, with a standard error of sqrt(14 - 100/104)/104 = 0.035.
        assert_eq!(percents(Estimate::of_lead(10, 0, 100)), [10, 3, 16]);
        assert_eq!(percents(Estimate::of_lead(40, 30, 100)), [10, -6, 26]);
    }

    #[test]
    fn to_be_better_an_engine_must_lead_every_baseline() {
        let verdict = |pairs: &[(usize, usize)]| {
            let baseline = |&(only_engine, only_baseline): &(usize, usize)| {
                let agreed = 50 + only_baseline - only_engine;
                Baseline {
                    engine: String::new(),
                    agreed,
                    agreement: Estimate::of_count(agreed, 100),
                    only_engine,
                    only_baseline,
                    lead: Estimate::of_lead(only_engine, only_baseline, 100),
                }
            };
            let likeness = Likeness {
                choices: 100,
                agreed: 50,
                agreement: Estimate::of_count(50, 100),
                baselines: pairs.iter().map(baseline).collect(),
            };
            likeness.verdict()
        };
        assert_eq!(verdict(&[(20, 2), (25, 5)]), Some(Verdict::Better));
        assert_eq!(verdict(&[(20, 2), (12, 9)]), Some(Verdict::NoBetter));
        assert_eq!(verdict(&[(20, 2), (2, 20)]), Some(Verdict::Worse));
        assert_eq!(verdict(&[]), None);
    }
}

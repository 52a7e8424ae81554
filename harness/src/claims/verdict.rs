//! The rule, which is the same for every claim.

use strum::Display;

/// A figure is reproduced if ours is within this factor of it.
pub const TOLERANCE: f64 = 1.5;
/// What is allowed for code better than ours, before a figure is called out of reach.
pub const HEADROOM: f64 = 2.0;

/// Could a program of this description reach the figure on that hardware?
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
#[strum(serialize_all = "lowercase")]
pub enum Attainable {
    /// The reconstruction reaches it, at our best guess of the inputs.
    Yes,
    /// It falls short, but not by enough to rule the figure out.
    Open,
    /// The figure is more than [`HEADROOM`] times the top of the range.
    No,
}

/// The two answers in a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// Reproduced.
    Consistent,
    /// Attainable, but not reproduced.
    Attainable,
    /// Neither reproduced, nor shown to be within reach or out of it.
    Undecided,
    /// Not attainable. This is the only verdict against a claim.
    Implausible,
    /// There is no verdict, since the result still depends on the length of the searches.
    Unsettled,
    /// There is nothing to run, or to run it on.
    Untested,
}

/// The answers to the two questions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Judgement {
    /// The first, which is not asked of a split of time, as hardware sets no limit to that, nor
    /// of a machine that has no model.
    pub attainable: Option<Attainable>,
    /// The second: does the reconstruction come within [`TOLERANCE`] of the figure?
    pub is_reproduced: bool,
}

impl Judgement {
    /// Judges a rate, by our best guess of the inputs and by the top of the range.
    pub(super) fn of_rate(documented: f64, simulated: f64, high: f64) -> Self {
        let attainable = if documented <= simulated {
            Attainable::Yes
        } else if documented <= HEADROOM * high {
            Attainable::Open
        } else {
            Attainable::No
        };
        Self {
            attainable: Some(attainable),
            is_reproduced: is_near(documented, simulated),
        }
    }

    pub(super) fn of_shares(documented: [f64; 3], simulated: [f64; 3]) -> Self {
        Self {
            attainable: None,
            is_reproduced: (documented.iter().zip(simulated)).all(|(&d, s)| is_near(d, s)),
        }
    }

    /// Judges a count of instructions against that of another machine.
    pub(super) fn of_instructions(documented: f64, simulated: f64) -> Self {
        Self {
            attainable: None,
            is_reproduced: is_near(documented, simulated),
        }
    }

    /// The best answers of all the ways to read a source. A reading that has none might have the
    /// best, so only a figure that is reproduced can do without it.
    pub(super) fn best_of(readings: &[Option<Self>]) -> Option<Self> {
        let best = readings.iter().flatten().copied().reduce(Self::or)?;
        (best.is_reproduced || !readings.contains(&None)).then_some(best)
    }

    /// The better answer to each question.
    fn or(self, other: Self) -> Self {
        Self {
            attainable: match (self.attainable, other.attainable) {
                (Some(Attainable::No), answer) | (_, answer @ Some(Attainable::Yes)) => answer,
                (answer, _) => answer,
            },
            is_reproduced: self.is_reproduced || other.is_reproduced,
        }
    }

    /// The two answers in a word.
    pub fn verdict(self) -> Verdict {
        match (self.attainable, self.is_reproduced) {
            (_, true) => Verdict::Consistent,
            (Some(Attainable::Yes), false) => Verdict::Attainable,
            (Some(Attainable::Open) | None, false) => Verdict::Undecided,
            (Some(Attainable::No), false) => Verdict::Implausible,
        }
    }
}

fn is_near(a: f64, b: f64) -> bool {
    a <= b * TOLERANCE && b <= a * TOLERANCE
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_verdict_begins_where_the_rule_says() {
        for (documented, attainable, verdict) in [
            (199.0, "yes", "attainable"),
            (200.0, "yes", "consistent"),
            (300.0, "yes", "consistent"),
            (301.0, "open", "consistent"),
            (450.0, "open", "consistent"),
            (451.0, "open", "undecided"),
            (800.0, "open", "undecided"),
            (801.0, "no", "implausible"),
        ] {
            let judgement = Judgement::of_rate(documented, 300.0, 400.0);
            assert_eq!(judgement.attainable.unwrap().to_string(), attainable);
            assert_eq!(judgement.verdict().to_string(), verdict, "{documented}");
        }
    }

    #[test]
    fn either_reading_of_a_source_can_answer_either_question() {
        let [one, four] = [40.0, 120.0].map(|rate| Judgement::of_rate(50.0, rate, 130.0));
        for both in [one.or(four), four.or(one)] {
            assert_eq!(both.attainable, Some(Attainable::Yes));
            assert!(both.is_reproduced);
        }
    }

    #[test]
    fn a_reading_without_answers_withholds_every_verdict_but_consistent() {
        let verdict = |simulated, other| {
            let readings = [Some(Judgement::of_rate(50.0, simulated, 130.0)), other];
            Judgement::best_of(&readings).map(Judgement::verdict)
        };
        assert_eq!(verdict(40.0, None), Some(Verdict::Consistent));
        assert_eq!(verdict(20.0, None), None);
        assert_eq!(verdict(120.0, None), None);
        let fast = Judgement::of_rate(50.0, 120.0, 130.0);
        assert_eq!(verdict(20.0, Some(fast)), Some(Verdict::Attainable));
        assert_eq!(Judgement::best_of(&[None]), None);
    }

    #[test]
    fn a_split_is_reproduced_only_if_every_share_is() {
        let verdict = |ours| Judgement::of_shares([1.0 / 3.0; 3], ours).verdict();
        assert_eq!(verdict([0.3, 0.45, 0.25]), Verdict::Consistent);
        assert_eq!(verdict([0.4, 0.4, 0.2]), Verdict::Undecided);
    }
}

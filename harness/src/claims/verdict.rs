//! The rule, which is the same for every claim.

use itertools::Itertools;
use strum::Display;

use super::Estimate;

/// What is allowed for code better than ours, before a rate is called out of reach.
pub const HEADROOM: f64 = 2.0;
/// The same for a depth, in plies. It allows for a more selective search too.
pub const HEADROOM_PLIES: f64 = 2.0;
/// A share of the time is a round figure, and stands for any within this much of it.
pub const SHARE_MARGIN: f64 = 0.05;
/// How far one machine's count of instructions is taken to differ from another's, for the same work.
pub const ACROSS_MACHINES_FACTOR: f64 = 1.5;

/// Could a program of this description reach the figure on that hardware?
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
#[strum(serialize_all = "lowercase")]
pub enum Attainable {
    /// The reconstruction reaches it, at our best guess of the inputs.
    Yes,
    /// It falls short, but not by enough to rule the figure out.
    Open,
    /// The figure is beyond the top of the range, and the headroom above that.
    No,
}

/// A finding in a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// The figure is within our range.
    Consistent,
    /// It is below.
    Attainable,
    /// It is above, but not out of reach; or it is outside, and of a kind that has no reach.
    Undecided,
    /// It is out of reach. This is the only verdict against a claim.
    Implausible,
    /// The readings of the claim have different verdicts.
    Depends,
    /// There is no verdict, since the result still depends on the length of the searches.
    Unsettled,
    /// There is no figure, nothing to run, or nothing to run it on.
    Untested,
}

impl Verdict {
    /// What holds under every reading.
    pub(super) fn of_all(readings: impl IntoIterator<Item = Self>) -> Self {
        let (unsettled, given): (Vec<_>, Vec<_>) =
            (readings.into_iter().unique()).partition(|&it| it == Self::Unsettled);
        match (&given[..], &unsettled[..]) {
            (&[only], []) => only,
            ([_, _, ..], _) => Self::Depends,
            _ => Self::Unsettled,
        }
    }
}

/// What the rule says of one reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Judgement {
    /// The verdict.
    pub verdict: Verdict,
    /// This is not asked of a split of time, as hardware sets no limit to that, nor of a machine
    /// that has no model.
    pub attainable: Option<Attainable>,
}

impl Judgement {
    /// Judges a figure that is the harder to reach the greater it is, and cannot be above `ceiling`.
    pub(super) fn of_feat([least, most]: [f64; 2], ours: &Estimate, ceiling: f64) -> Self {
        let [low, high] = ours.range;
        let (verdict, attainable) = match least {
            _ if most < low => (Verdict::Attainable, Attainable::Yes),
            least if least <= ours.value => (Verdict::Consistent, Attainable::Yes),
            least if least <= high => (Verdict::Consistent, Attainable::Open),
            least if least <= ceiling => (Verdict::Undecided, Attainable::Open),
            _ => (Verdict::Implausible, Attainable::No),
        };
        Self {
            verdict,
            attainable: Some(attainable),
        }
    }

    /// Judges figures that can only be met or missed, each with our range for it.
    pub(super) fn of_likeness(pairs: impl IntoIterator<Item = [[f64; 2]; 2]>) -> Self {
        let overlap = |[[least, most], [low, high]]: [[f64; 2]; 2]| least <= high && low <= most;
        Self {
            verdict: match pairs.into_iter().all(overlap) {
                true => Verdict::Consistent,
                false => Verdict::Undecided,
            },
            attainable: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Verdict::*;
    use super::*;

    #[test]
    fn each_verdict_begins_where_the_rule_says() {
        let ours = Estimate {
            range: [250.0, 400.0],
            ..Estimate::new(300.0, None, &[])
        };
        for (figure, attainable, verdict) in [
            ([249.0; 2], "yes", Attainable),
            ([250.0; 2], "yes", Consistent),
            ([300.0; 2], "yes", Consistent),
            ([301.0; 2], "open", Consistent),
            ([400.0; 2], "open", Consistent),
            ([401.0; 2], "open", Undecided),
            ([800.0; 2], "open", Undecided),
            ([801.0; 2], "no", Implausible),
            ([100.0, 249.0], "yes", Attainable),
            ([100.0, 900.0], "yes", Consistent),
            ([401.0, 900.0], "open", Undecided),
        ] {
            let judgement = Judgement::of_feat(figure, &ours, 800.0);
            assert_eq!(judgement.attainable.unwrap().to_string(), attainable);
            assert_eq!(judgement.verdict, verdict, "{figure:?}");
        }
    }

    #[test]
    fn a_claim_has_only_the_verdict_of_every_reading() {
        for (readings, verdict) in [
            (&[Consistent, Consistent][..], Consistent),
            (&[Consistent, Attainable], Depends),
            (&[Implausible, Undecided], Depends),
            (&[Consistent, Unsettled], Unsettled),
            (&[Consistent, Unsettled, Undecided], Depends),
        ] {
            assert_eq!(Verdict::of_all(readings.iter().copied()), verdict);
        }
    }

    #[test]
    fn a_likeness_needs_every_part() {
        let verdict = |second| Judgement::of_likeness([[[1.0, 2.0], [2.0, 3.0]], second]).verdict;
        assert_eq!(verdict([[5.0, 6.0], [4.0, 5.5]]), Consistent);
        assert_eq!(verdict([[5.0, 6.0], [4.0, 4.9]]), Undecided);
    }
}

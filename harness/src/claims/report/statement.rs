//! A finding in one sentence that can be quoted.

use itertools::{Itertools, chain};

use super::{lengths, words};
use crate::claims::{Attainable, Claim, Evidence, Figure, Finding, Reading, Verdict};

/// The finding on a claim, in a sentence that stands alone.
pub fn statement(finding: &Finding) -> String {
    let claim = &finding.claim;
    match &finding.evidence {
        Ok(evidence) => of_evidence(claim, evidence),
        Err(reason) => format!("The figure for {} is untested: {reason}.", whose(claim)),
    }
}

pub(super) fn of_evidence(claim: &Claim, evidence: &Evidence) -> String {
    let figure = evidence.figure;
    let (whose, ours) = (whose(claim), ours(evidence));
    let (documented, unit) = (words::documented(figure), words::unit(figure));
    let subject = format!("figure for {whose}, {documented} {unit},");
    let has_reach = matches!(figure, Figure::Rate(_) | Figure::Depth(..));
    match evidence.verdict() {
        Verdict::Consistent => {
            format!("The {subject} is within the range of our reconstruction, which {ours}.")
        }
        Verdict::Attainable => format!(
            "The {subject} was within the machine's reach, and is below the range of our \
             reconstruction, which {ours}."
        ),
        Verdict::Undecided if has_reach => format!(
            "The {subject} is above the range of our reconstruction, which {ours}, but better \
             code could close the gap."
        ),
        Verdict::Undecided => {
            format!("The {subject} is outside the range of our reconstruction, which {ours}.")
        }
        Verdict::Implausible => format!(
            "The {subject} was out of reach for a program of that description: our \
             reconstruction {ours}."
        ),
        Verdict::Depends => {
            let reach = match readings_reach_it(evidence) {
                true => "was within the machine's reach on any reading, and ",
                false => "",
            };
            format!("The {subject} {reach}is {}.", cases(evidence, has_reach))
        }
        Verdict::Unsettled => {
            let reason = lengths::reason(evidence).unwrap_or_default();
            format!("The {subject} has no verdict, since {reason}.")
        }
        Verdict::Untested => {
            format!("No figure is recorded for {whose}, where our reconstruction {ours}.")
        }
    }
}

/// Whether our best guess is at least the figure under every reading.
fn readings_reach_it(evidence: &Evidence) -> bool {
    let mut judgements = evidence.readings.iter().map(|it| evidence.judgement_of(it));
    judgements.all(|it| it.and_then(|it| it.attainable) == Some(Attainable::Yes))
}

fn whose(claim: &Claim) -> String {
    format!(
        "{} on the {} in {}",
        claim.program, claim.machine, claim.year
    )
}

/// What the reconstruction does, over all the readings.
fn ours(evidence: &Evidence) -> String {
    let readings = || evidence.readings.iter();
    let values = match evidence.figure {
        Figure::Shares(_) => (readings().map(|it| words::result(evidence, it)))
            .map(|[split, _]| split)
            .unique()
            .join(" or "),
        _ => words::spread(readings().map(|it| evidence.result(it).value)),
    };
    let questions = evidence.questions();
    let according = match &questions[..] {
        [] => String::new(),
        all => format!(
            " according to {}",
            words::listed(all.iter().map(words::question))
        ),
    };
    match evidence.figure {
        Figure::AcrossMachines(_, mips) => {
            format!("would make {values}{according}, at {mips} million instructions a second")
        }
        Figure::Depth(..) => format!("finishes {values}{according}"),
        Figure::Shares(_) => format!("spends {values}{according}"),
        Figure::Missing => format!("makes {values} nodes a second{according}"),
        Figure::Rate(_) => format!("makes {values}{according}"),
    }
}

/// Each verdict of the readings, with those that have it.
fn cases(evidence: &Evidence, has_reach: bool) -> String {
    let missed = if has_reach { "above" } else { "outside" };
    let predicates = [
        (Verdict::Consistent, "within"),
        (Verdict::Attainable, "below"),
        (Verdict::Undecided, missed),
        (Verdict::Implausible, "far above"),
        (Verdict::Unsettled, "not yet held against"),
    ];
    let groups = predicates.into_iter().filter_map(|(verdict, predicate)| {
        let has_it = |reading: &&Reading| evidence.verdict_of(reading) == verdict;
        let group = evidence.readings.iter().filter(has_it).collect_vec();
        (!group.is_empty()).then(|| (predicate, group.len(), condition(evidence, &group)))
    });
    let groups = groups.sorted_by_key(|(.., it)| it.is_none()).collect_vec();
    let vague = groups.iter().filter(|(.., it)| it.is_none()).count();
    let objects = chain![["the range of our reconstruction"], std::iter::repeat("it")];
    let clauses = (groups.into_iter().zip(objects)).map(|((predicate, count, it), object)| {
        let condition = it.unwrap_or_else(|| match vague {
            1 => "otherwise".to_owned(),
            _ => format!("under {count} of {} readings", evidence.readings.len()),
        });
        format!("{predicate} {object} {condition}")
    });
    let mut clauses = clauses.collect_vec();
    let last = clauses.pop().unwrap_or_default();
    format!("{}, and {last}", clauses.join(", "))
}

/// The answers that these readings share, if no other reading has them all.
fn condition(evidence: &Evidence, group: &[&Reading]) -> Option<String> {
    let shared = evidence.depends_on().into_iter().filter_map(|question| {
        let answers = group.iter().map(|it| words::answer(&question, it));
        let answer = answers.dedup().exactly_one().ok()??;
        Some((question, answer))
    });
    let shared = shared.collect_vec();
    let has_them = |reading: &&Reading| {
        (shared.iter()).all(|(question, it)| words::answer(question, reading).as_ref() == Some(it))
    };
    let is_exact = evidence.readings.iter().filter(has_them).count() == group.len();
    let answers = words::listed(shared.into_iter().map(|(_, answer)| answer));
    is_exact.then(|| format!("with {answers}"))
}

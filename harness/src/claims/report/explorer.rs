//! The findings in parts, for a reader who chooses a claim and decides how to read its source.

use itertools::Itertools;

use super::{charts, finding, lengths, method, statement, summary, words};
use crate::claims::{Figure, Finding, Question, Reading, Results};
use crate::report::{Page, Sheet};

/// A question that a source leaves open.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OpenQuestion {
    /// What is asked.
    pub subject: String,
    /// The answers that its readings give.
    pub answers: Vec<String>,
}

impl Finding {
    /// The documented figure with its unit, if there is one.
    pub fn documented(&self) -> Option<String> {
        let figure = Some(Figure::of(&self.claim)).filter(|it| *it != Figure::Missing)?;
        Some(format!(
            "{} {}",
            words::documented(figure),
            words::unit(figure)
        ))
    }

    /// The verdict, with what it depends on.
    pub fn verdict_in_words(&self) -> String {
        match &self.evidence {
            Ok(evidence) => words::verdict(evidence, words::question),
            Err(_) => self.verdict().to_string(),
        }
    }

    /// The questions in which its readings differ.
    pub fn open_questions(&self) -> Vec<OpenQuestion> {
        let Ok(evidence) = &self.evidence else {
            return Vec::new();
        };
        let open = |question: Question| {
            let answers = (evidence.readings.iter()).filter_map(|it| words::answer(&question, it));
            OpenQuestion {
                answers: answers.unique().collect(),
                subject: words::question(&question),
            }
        };
        evidence.questions().into_iter().map(open).collect()
    }

    /// The finding if the [open questions](Self::open_questions), in order, had these answers. One
    /// that has no answer stays open. If no reading has them all, the finding is as it was.
    pub fn given(&self, answers: &[Option<String>]) -> Self {
        let mut finding = self.clone();
        if let Ok(evidence) = &mut finding.evidence {
            let questions = evidence.questions();
            let agrees = |reading: &&Reading| {
                questions.iter().zip(answers).all(|(question, given)| {
                    let own = words::answer(question, reading);
                    own.is_none() || given.is_none() || own == *given
                })
            };
            let readings = evidence
                .readings
                .iter()
                .filter(agrees)
                .cloned()
                .collect_vec();
            if !readings.is_empty() {
                evidence.readings = readings;
            }
        }
        finding
    }
}

/// The evidence on a finding, which is one of `results` or is [made from one](Finding::given).
pub fn evidence_page(results: &Results, finding: &Finding) -> Page {
    let mut page = Page::new(&finding.claim.id);
    match &finding.evidence {
        Ok(evidence) => finding::evidence(&mut page, results, &finding.claim, evidence),
        Err(_) => {
            page.paragraph(&words::citation(&finding.claim));
            finding.claim.url.iter().for_each(|url| page.link(url));
        }
    }
    page
}

/// The finding in a sentence, which begins with any answers that it was [given](Finding::given).
pub fn statement_given(finding: &Finding, answers: &[Option<String>]) -> String {
    let statement = statement(&finding.given(answers));
    match words::listed(answers.iter().flatten().cloned()) {
        none if none.is_empty() => statement,
        given => format!("Taking the source to mean {given}: {statement}"),
    }
}

/// All of the report that is not about one claim.
pub fn overview_page(results: &Results) -> Page {
    let mut page = Page::new("The findings together");
    if results.tested().any(|(_, it)| charts::is_of_rates(it)) {
        page.chart(&charts::rates(results));
    }
    summary::caveats(&mut page, results);
    method::rule(&mut page);
    page.folded("The method, in full", |page| {
        lengths::section(page, results);
        summary::speed_ups(page, &results.speed_ups());
        method::method(page, results);
    });
    page
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::claims::{Claim, Study};

    #[test]
    fn a_question_that_does_not_arise_in_a_reading_leaves_it_in() {
        let claim = Claim::all().iter().find(|it| it.is_called("O4")).unwrap();
        let mut open = claim.clone();
        open.processors = None;
        let finding = Study::published([open]).unwrap().findings.remove(0);
        let questions = finding.open_questions();
        let subjects = questions.iter().map(|it| &it.subject).join(", ");
        assert_eq!(
            subjects,
            "the number of processors, the parallel search, what a node was"
        );

        // One Nova has no parallel search.
        let answers = [
            None,
            Some(questions[1].answers[1].clone()),
            Some("moves made as nodes".into()),
        ];
        let readings = finding.given(&answers).evidence.unwrap().readings;
        assert_eq!(readings.iter().map(Reading::cpus).collect_vec(), [1, 8]);
        assert!(statement_given(&finding, &answers).starts_with("Taking the source to mean "));
    }
}

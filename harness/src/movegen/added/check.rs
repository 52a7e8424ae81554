//! Putting an added method to every query, until one is answered wrongly or not at all.

use sim_core::Stop;
use sim_cray::{Feature, Model};

use super::driver::{Answer, Driver};
use super::oracle::{self, Query};
use super::{Mistake, Rejection, Source};
use crate::Error;
use crate::chess::Collection;
use crate::movegen::Job;

pub struct Check<'a> {
    pub name: &'a str,
    pub job: Job,
    pub source: &'a Source,
    pub model: &'a Model,
}

/// What is known of a method that has given no wrong answer.
pub enum Verdict {
    Right {
        positions: usize,
        is_vector: bool,
    },
    /// It came to an instruction that the machine does not have.
    Lacks(Feature),
}

impl Check<'_> {
    pub fn run(&self, given: &Collection) -> Result<Verdict, Rejection> {
        let mut driver = Driver::boot(self.source, self.job, self.model, true)?;
        let (mut positions, mut has_printed) = (0, false);
        for record in oracle::positions(self.job, given) {
            positions += 1;
            for query in Query::all(self.job, &record) {
                let (answers, stop) = driver.ask(&query);
                let mut answers = answers.iter();
                for call in self.calls_of(query) {
                    let Some(answer) = answers.next() else {
                        return match driver.lack(&stop) {
                            Some(feature) => Ok(Verdict::Lacks(feature)),
                            None => Err(self.fault(&driver, stop, &call).into()),
                        };
                    };
                    has_printed |= !answer.printed.is_empty();
                    if let Some(mistake) = self.judge(&call, answer) {
                        return Err(Box::new(mistake).into());
                    }
                }
            }
        }
        if has_printed {
            let (job, name) = (self.job, self.name);
            let cause = format!("the {job} {name} is right, but cannot be timed while it prints");
            return Err(Error::Config(cause).into());
        }
        Ok(Verdict::Right {
            positions,
            is_vector: driver.has_used_vectors(),
        })
    }

    fn calls_of<'q>(&self, query: Query<'q>) -> Vec<Query<'q>> {
        match self.job {
            Job::Generator => vec![query],
            Job::Detector => query.squares.iter().map(|at| query.only(at)).collect(),
        }
    }

    fn judge(&self, call: &Query, answer: &Answer) -> Option<Mistake> {
        match self.job {
            Job::Generator => Mistake::in_moves(self.name, call, answer),
            Job::Detector => Mistake::in_attackers(self.name, call, answer),
        }
    }

    /// The call is repeated unoptimised, so that a fault within a library leads back to the very
    /// line that called it.
    fn fault(&self, driver: &Driver, stop: Stop, call: &Query) -> Error {
        let plain = Driver::boot(self.source, self.job, self.model, false);
        let place = (plain.ok()).and_then(|mut plain| plain.locate(self.source, call));
        let place = place.map_or(String::new(), |place| format!("{place}: "));
        let (job, name, cause) = (self.job, self.name, driver.cause_of(stop));
        let (asked, fen) = (call.describe(job), call.record.position.fen());
        Error::Fault(format!(
            "{place}{cause}\nthe {job} {name} was asked for {asked}, in {fen}"
        ))
    }
}

//! The findings of several machines, side by side.

use itertools::{Itertools, chain};
use serde_json::{Value, json};

use super::html::{TITLE, causes, look_of};
use super::tables::{WHAT_IS_TIMED, heading_of};
use super::{Findings, failure};
use crate::movegen::{Job, Method, model_of};
use crate::report::{Axis, Chart, Mark, Page, Sheet, Table, rounded};
use crate::{Error, Report};

const CANNOT_RUN: &str = "-";
const KEY: &str = "A dash marks a method that the machine cannot run.";

/// What a table can show of a method on a machine.
#[derive(Clone, Copy, PartialEq, strum::Display)]
enum Measure {
    #[strum(to_string = "clocks")]
    Clocks,
    #[strum(to_string = "ns")]
    Nanoseconds,
    #[strum(to_string = "nodes/s")]
    NodeRate,
}

impl<'e> Findings<'e> {
    fn method_named(&self, job: Job, name: &str) -> Option<Method<'e>> {
        (self.comparison.methods_for(job)).find(|method| method.name == name)
    }

    fn figure(&self, method: Method, measure: Measure) -> Option<f64> {
        let clocks = self.comparison.total(method).clocks;
        match measure {
            Measure::Clocks => Some(self.mean(clocks)),
            Measure::Nanoseconds => {
                let time = model_of(&self.config)
                    .ok()?
                    .time_of(sim_core::Clocks::new(clocks));
                Some(self.mean(time.as_picos()) / 1e3)
            }
            Measure::NodeRate => self.search_by(method)?.nps(),
        }
    }

    /// Which methods win here, and how the best vector generator stands if it does not.
    fn winners(&self) -> Option<String> {
        let comparison = &self.comparison;
        let winner = |job| {
            Some(format!(
                "the quickest {job} is {}",
                comparison.best(job)?.name
            ))
        };
        let winners = Job::ALL.into_iter().filter_map(winner).join(", and ");
        let clocks = |method| comparison.total(method).clocks as f64;
        let pair = (comparison.best(Job::Generator)).zip(comparison.best_vector_generator());
        let vector = pair
            .filter(|(best, _)| !best.is_vector)
            .map(|(best, vector)| {
                let share = clocks(vector) / clocks(best);
                format!(
                    " The best vector generator, {}, takes {share:.2} times as long.",
                    vector.name
                )
            });
        let (machine, vector) = (self.config.machine().name(), vector.unwrap_or_default());
        (!winners.is_empty()).then(|| format!("On {machine} {winners}.{vector}"))
    }
}

/// The same methods and positions on one machine or more. With one, its reports are that machine's.
pub struct Survey<'e>(Vec<Findings<'e>>);

impl<'e> Survey<'e> {
    /// The machines are shown in this order, and must have different names.
    ///
    /// # Panics
    /// If there is none.
    pub fn new(machines: Vec<Findings<'e>>) -> Self {
        assert!(!machines.is_empty(), "a survey needs a machine");
        Self(machines)
    }

    /// The report, which passes if every call on every machine gave the legal moves.
    pub fn report(&self) -> Result<Report, Error> {
        if let [only] = &self.0[..] {
            return only.report();
        }
        let tables =
            Job::ALL.map(|job| self.tables(job).map(|table| format!("\n{table}")).join(""));
        let sentences = [self.notes(), self.verdicts()].concat().join("\n");
        let text = format!("{}\n{}\n{sentences}\n", self.subject(), tables.concat());
        let machines: Vec<Value> = self.0.iter().map(Findings::document).try_collect()?;
        let document = json!({ "agree": self.faults().next().is_none(), "machines": machines });
        let rows = self.0.iter().flat_map(|findings| findings.rows(true));
        let mut report = Report::new(text, document, rows.collect());
        report.failure = failure(self.faults());
        Ok(report)
    }

    /// The findings as one self-contained page.
    pub fn html(&self) -> Result<String, Error> {
        Ok(self.page()?.finish())
    }

    /// That page, before it is made a file.
    pub fn page(&self) -> Result<Page, Error> {
        let mut page = Page::new(TITLE);
        if let [only] = &self.0[..] {
            only.write_to(&mut page)?;
            return Ok(page);
        }
        page.paragraph(&format!("{}.", self.subject()));
        page.list(&self.verdicts());
        page.paragraph(&self.notes().join(" "));
        for job in Job::ALL {
            page.heading(&format!("{}s", heading_of(job)));
            page.chart(&self.chart(job));
            self.tables(job).for_each(|table| page.table(table));
        }
        for findings in &self.0 {
            page.heading(&findings.config.machine_label());
            page.paragraph(findings.config.machine().description());
            page.chart(&causes(findings, Job::Generator));
            let mut written = Ok(());
            page.folded("All the findings on this machine", |page| {
                written = findings.write_to(page);
            });
            written?;
        }
        Ok(page)
    }

    fn subject(&self) -> String {
        let labels = self
            .0
            .iter()
            .map(|it| it.config.machine_label())
            .collect_vec();
        let has_commas = labels.iter().any(|label| label.contains(','));
        self.fullest()
            .subject_on(&labels.join(if has_commas { "; " } else { ", " }))
    }

    /// The findings with the most methods, whose words hold for all.
    fn fullest(&self) -> &Findings<'e> {
        let fullest = self.0.iter().max_by_key(|it| it.comparison.methods.len());
        fullest.expect("there is a machine")
    }

    fn notes(&self) -> Vec<String> {
        let has_dash = self.0.iter().any(|it| !it.unavailable.is_empty());
        let notes = chain![[WHAT_IS_TIMED.to_owned()], self.fullest().notes()];
        notes.chain(has_dash.then(|| KEY.to_owned())).collect()
    }

    fn faults(&self) -> impl Iterator<Item = String> {
        self.0.iter().flat_map(|findings| {
            let machine = findings.config.machine().name();
            (findings.faults.iter()).map(move |fault| format!("on {machine}, {fault}"))
        })
    }

    fn verdicts(&self) -> Vec<String> {
        let agreement = match self.faults().count() {
            0 => "Every method that ran gave exactly the legal moves of every position.",
            _ => "WRONG MOVES came from some calls.",
        };
        let unavailable = self.0.iter().flat_map(|it| &it.unavailable).unique();
        let unavailable = unavailable.map(|method| {
            let lacking = self.0.iter().filter(|it| it.unavailable.contains(method));
            method.on(&lacking.map(|it| it.config.machine().name()).join(" or "))
        });
        let winners = self.0.iter().filter_map(Findings::winners);
        chain![[agreement.to_owned()], unavailable, winners].collect()
    }

    /// The names of the methods for a job, whether they ran or not: ours, and then the user's.
    fn names(&self, job: Job) -> Vec<&str> {
        let names = self.0.iter().flat_map(|findings| {
            let unavailable = findings.unavailable.iter().filter(move |it| it.job == job);
            let measured = findings.comparison.methods_for(job).map(|it| it.name);
            measured.chain(unavailable.map(|it| it.name.as_str()))
        });
        let place = |&name: &&str| job.all_methods().take_while(|it| it.name != name).count();
        names.unique().sorted_by_key(place).collect()
    }

    /// For each measure, a row for each method and a column for each machine.
    fn tables(&self, job: Job) -> impl Iterator<Item = Table> {
        let has_searches = self.0.iter().any(|findings| !findings.searches.is_empty());
        let measures = [Measure::Clocks, Measure::Nanoseconds].into_iter();
        (measures.chain(has_searches.then_some(Measure::NodeRate))).map(move |measure| {
            let cell = |findings: &Findings, name| match findings.method_named(job, name) {
                None => CANNOT_RUN.to_owned(),
                Some(method) => {
                    let is_default = method.is_default_on(findings.config.machine());
                    let star = if is_default { "* " } else { "" };
                    format!("{star}{}", rounded(findings.figure(method, measure)))
                }
            };
            let rows = self.names(job).into_iter().map(|name| {
                chain![[name.to_owned()], self.0.iter().map(|it| cell(it, name))].collect_vec()
            });
            let machines = self
                .0
                .iter()
                .map(|it| format!(">{}", it.config.machine().name()));
            let first = format!("{}, {measure}", heading_of(job));
            Table::of(&chain![[first], machines].collect_vec(), rows)
        })
    }

    /// A row for each machine, with a mark for each method that it can run.
    fn chart(&self, job: Job) -> Chart {
        let names = self.names(job);
        let added = Vec::from_iter(
            names
                .iter()
                .copied()
                .filter(|name| job.all_methods().all(|it| it.name != *name)),
        );
        let clocks =
            |findings: &Findings, method| findings.mean(findings.comparison.total(method).clocks);
        let all = (self.0.iter()).flat_map(|it| {
            it.comparison
                .methods_for(job)
                .map(move |method| clocks(it, method))
        });
        let mut chart = Chart::new(
            "Clocks of the mean call, on each machine",
            Axis::linear(all),
        );
        for name in &names {
            let (shape, colour) = look_of(job, name, &added);
            chart.key(shape, colour, name);
        }
        for findings in &self.0 {
            let marks = findings.comparison.methods_for(job).map(|method| {
                let (shape, colour) = look_of(job, method.name, &added);
                Mark::Point(clocks(findings, method), shape, colour)
            });
            let best = findings.comparison.best(job);
            let note = best.map(|best| {
                format!(
                    "{} wins: {}",
                    best.name,
                    rounded(Some(clocks(findings, best)))
                )
            });
            chart.row(
                findings.config.machine().name(),
                &note.unwrap_or_default(),
                marks,
            );
        }
        chart
    }
}

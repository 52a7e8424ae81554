//! The page that `--html` writes.

use itertools::{Itertools, chain};

use super::Findings;
use super::tables::{WHAT_IS_TIMED, WHAT_THE_PARTS_ARE};
use crate::Error;
use crate::movegen::{Cost, Crossover, Job, Method};
use crate::report::{Axis, Chart, Colour, Mark, Page, Plot, Shape, Sheet, Table, grouped, rounded};

/// More positions than this would only blot the plot and swell the page.
const MAX_SHOWN: usize = 500;

pub const TITLE: &str = "Scalar and vector move generation on the Cray";

const SHAPES: [Shape; 6] = [
    Shape::Ring,
    Shape::Tick,
    Shape::Diamond,
    Shape::Dash,
    Shape::Square,
    Shape::Dot,
];

const WHAT_THE_CAUSES_ARE: &str = "Each clock period goes to one cause: issuing an instruction, \
    or waiting for an operand, a busy functional unit, memory, a busy bank, a branch, or an instruction buffer \
    to be fetched.";

impl Findings<'_> {
    pub(super) fn write_to(&self, page: &mut Page) -> Result<(), Error> {
        page.paragraph(&format!("{}.", self.subject()));
        page.list(&self.verdicts());
        page.paragraph(&format!("{WHAT_IS_TIMED} {}", self.notes().join(" ")));

        page.heading("Generators");
        page.table(self.summary(Job::Generator));
        page.paragraph(WHAT_THE_PARTS_ARE);
        page.plot(&clocks_against_moves(self));
        page.chart(&causes(self, Job::Generator));
        page.paragraph(WHAT_THE_CAUSES_ARE);
        page.table(self.causes(Job::Generator));
        add_origins(page, self, Job::Generator);

        page.heading("Attack detectors");
        page.table(self.summary(Job::Detector));
        page.chart(&causes(self, Job::Detector));
        add_origins(page, self, Job::Detector);

        page.heading("Positions");
        let (spacing, count) = (spacing(self), self.comparison.trials.len());
        if spacing > 1 {
            page.paragraph(&format!(
                "The plot and this table show one in {spacing} of the {count} positions. The lines \
             and all other figures are for every one."
            ));
        }
        page.folded("Clocks of each generator in each position", |page| {
            page.table(positions(self));
        });
        page.paragraph(&format!(
            "Made by Ironmate {}, with image {}. Most of the machine's memory times are recalled or \
             estimated, not measured.",
            env!("CARGO_PKG_VERSION"),
            self.config.rom()?.fingerprint(),
        ));
        Ok(())
    }
}

/// The mark of a method, which is the same whichever others are compared. `added` are the names of
/// the user's.
pub fn look_of(job: Job, name: &str, added: &[&str]) -> (Shape, Colour) {
    let mut names = chain![job.all_methods().map(|m| m.name), added.iter().copied()];
    let index = names.position(|known| known == name).unwrap_or(0);
    (SHAPES[index % SHAPES.len()], Colour::nth(index))
}

fn spacing(findings: &Findings) -> usize {
    findings.comparison.trials.len().div_ceil(MAX_SHOWN).max(1)
}

fn clocks_against_moves(findings: &Findings) -> Plot {
    let comparison = &findings.comparison;
    let generators = || comparison.methods_for(Job::Generator);
    let all: Vec<_> = generators().flat_map(|m| comparison.points(m)).collect();
    let [fewest, most] = comparison.move_range().map(|moves| moves as f64);
    let trends = generators().filter_map(|method| comparison.trend(method));
    let clocks = all.iter().map(|&(_, clocks)| clocks);
    let mut plot = Plot::new(
        "Clocks of each call, with least-squares lines",
        Axis::linear(clocks.chain(trends.flat_map(|line| [line.at(fewest), line.at(most)]))),
        "Legal moves",
        Axis::linear([most, 5.0]),
    );
    let added = generators()
        .filter(Method::is_added)
        .map(|m| m.name)
        .collect_vec();
    for method in generators() {
        let (shape, colour) = look_of(Job::Generator, method.name, &added);
        let points = comparison.points(method).into_iter();
        let shown: Vec<_> = points.step_by(spacing(findings)).collect();
        plot.series(&findings.label(method), shape, colour, &shown);
        if let Some(line) = comparison.trend(method) {
            plot.line((fewest, line.at(fewest)), (most, line.at(most)), colour);
        }
    }
    let best = comparison.best_vector_generator();
    let is_noted = |at: &Crossover| {
        let pair = [at.above, at.below];
        pair.iter().any(|&m| m.is_added() || Some(m) == best)
    };
    for at in comparison.crossovers().into_iter().filter(is_noted) {
        let (above, below) = (at.above.name, at.below.name);
        plot.note((at.moves, at.clocks), &format!("{above} overtakes {below}"));
    }
    plot
}

pub fn causes(findings: &Findings, job: Job) -> Chart {
    let comparison = &findings.comparison;
    let totals: Vec<(Method, Cost)> = (comparison.methods_for(job))
        .map(|method| (method, comparison.total(method)))
        .collect();
    let axis = Axis::linear(totals.iter().map(|(_, total)| findings.mean(total.clocks)));
    let mut chart = Chart::new("Clocks of the mean call, by cause", axis);
    for (index, cause) in Cost::CAUSES.into_iter().enumerate() {
        chart.key(Shape::Square, Colour::nth(index), cause.name());
    }
    for (method, total) in totals {
        let parts = (total.breakdown().enumerate())
            .map(|(index, (_, clocks))| (findings.mean(clocks), Colour::nth(index)));
        let note = rounded(Some(findings.mean(total.clocks)));
        chart.row(&findings.label(method), &note, Mark::stack(parts));
    }
    for method in findings.unavailable.iter().filter(|it| it.job == job) {
        chart.row(&method.name, "cannot run", []);
    }
    chart
}

fn add_origins(page: &mut Page, findings: &Findings, job: Job) {
    let methods = || findings.comparison.methods_for(job);
    let labels = methods().map(|m| findings.label(m)).collect_vec();
    let origins = methods().map(|method| format!("{}. {}.", method.summary, method.origin));
    page.facts(&labels.iter().map(String::as_str).zip(origins).collect_vec());
}

fn positions(findings: &Findings) -> Table {
    let comparison = &findings.comparison;
    let names = (comparison.methods_for(Job::Generator)).map(|m| format!(">{}", m.name));
    let trials = comparison.trials.iter().step_by(spacing(findings));
    let rows = trials.map(|trial| {
        let calls = trial.calls_for(Job::Generator);
        let first = [trial.record.label(), trial.legal_moves.len().to_string()];
        chain![first, calls.map(|call| grouped(call.cost.clocks))]
    });
    Table::of(
        &chain![["Position", ">Moves"].map(String::from), names].collect_vec(),
        rows,
    )
}

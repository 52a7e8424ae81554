//! The tables and sentences that the terminal and the page share.

use itertools::Itertools;

use super::Findings;
use crate::movegen::{Cost, Job, Method};
use crate::report::{Table, counted, grouped, rounded};

pub const WHAT_IS_TIMED: &str = "\
A generator's call lists every move, before the test for leaving the king in check.
A detector's call finds the attackers of both kings. Each starts with cold instruction buffers.";

pub const WHAT_THE_PARTS_ARE: &str = "\
Shared: pawns, king, castling and the choice of generator, all scalar. Pieces: all the others.
Listing: turning those pieces' sets of squares into moves, where that is a step of its own.";

pub fn heading_of(job: Job) -> &'static str {
    match job {
        Job::Generator => "Generator",
        Job::Detector => "Detector",
    }
}

fn tenths(value: Option<f64>) -> String {
    value.map_or(String::new(), |value| format!("{value:.1}"))
}

impl Findings<'_> {
    /// The findings for a terminal.
    pub(super) fn text(&self) -> String {
        let tables = Job::ALL.map(|job| format!("\n{}\n{}", self.summary(job), self.causes(job)));
        let (subject, tables) = (self.subject(), tables.concat());
        let sentences = [self.notes(), self.verdicts()].concat().join("\n");
        format!("{subject}\n{tables}\n{WHAT_IS_TIMED}\n{WHAT_THE_PARTS_ARE}\n{sentences}\n")
    }

    /// A method's name, with a star if it is the default.
    pub(super) fn label(&self, method: Method) -> String {
        let is_default = method.is_default_on(self.config.machine());
        format!("{}{}", method.name, if is_default { " *" } else { "" })
    }

    /// What ran, on what, and on which positions.
    pub(super) fn subject(&self) -> String {
        self.subject_on(&self.config.machine_label())
    }

    pub(super) fn subject_on(&self, machines: &str) -> String {
        let titles = self.comparison.methods.iter().map(|m| m.engine.title());
        let mut engines = titles.unique().collect_vec();
        if engines.is_empty() {
            engines.push(self.config.engine().title());
        }
        let kind = match engines.len() {
            1 => "a reconstruction",
            _ => "reconstructions",
        };
        format!(
            "{} ({kind}) on {machines}: {} with {}",
            engines.join(" and "),
            counted(self.comparison.totalled().count(), "position"),
            counted(self.comparison.moves(), "legal move"),
        )
    }

    /// The mean for one call.
    pub(super) fn mean(&self, total: u64) -> f64 {
        total as f64 / self.comparison.totalled().count().max(1) as f64
    }

    pub(super) fn summary(&self, job: Job) -> Table {
        let mean = |total| rounded(Some(self.mean(total)));
        let moves = self.comparison.moves();
        let row = |method: Method| {
            let total = self.comparison.total(method);
            let unit = if method.is_vector { "vector" } else { "scalar" };
            let mut row = vec![
                self.label(method),
                method.engine.title().to_owned(),
                unit.to_owned(),
                mean(total.clocks),
            ];
            if job == Job::Generator {
                let listing = Some(total.listing_clocks).filter(|&clocks| clocks > 0);
                row.extend([
                    tenths((moves > 0).then(|| total.clocks as f64 / moves as f64)),
                    mean(total.shared_clocks),
                    mean(total.piece_clocks()),
                    listing.map(mean).unwrap_or_default(),
                ]);
            }
            row.push(tenths(total.mean_vector_length()));
            row.push(rounded(self.search_by(method).and_then(|run| run.nps())));
            row
        };
        let parts: &[_] = match job {
            Job::Generator => &[">Per move", ">Shared", ">Pieces", ">Listing"],
            Job::Detector => &[],
        };
        let first = [heading_of(job), "Engine", "Code", ">Clocks"];
        let headings = [&first, parts, &[">Mean VL", ">Nodes/s"]].concat();
        Table::of(&headings, self.comparison.methods_for(job).map(row))
    }

    /// The clocks of the mean call, by cause.
    pub(super) fn causes(&self, job: Job) -> Table {
        const CAUSES: [&str; Cost::CAUSES.len()] = [
            ">Issue", ">Operand", ">Unit", ">Memory", ">Bank", ">Branch", ">Fetch",
        ];
        let row = |method: Method| {
            let causes = self.comparison.total(method).breakdown();
            let means = causes.map(|(_, clocks)| rounded(Some(self.mean(clocks))));
            [self.label(method)].into_iter().chain(means)
        };
        let headings = [&["By cause"][..], &CAUSES].concat();
        Table::of(&headings, self.comparison.methods_for(job).map(row))
    }

    /// How to read the tables.
    pub(super) fn notes(&self) -> Vec<String> {
        let title = self.config.engine().title();
        let mut notes = vec![format!(
            "Clocks are those of the mean call. A star marks {title}'s default."
        )];
        let comparison = &self.comparison;
        let totalled = comparison.totalled().count();
        if let span @ 1.. = comparison.trials.len() - totalled {
            notes.push(format!(
                "The means are of the {totalled} positions from games. The lines also go through {}.",
                counted(span, "composed position"),
            ));
        }
        let added = comparison.methods.iter().filter_map(|method| method.added);
        notes.extend(added.map(|added| added.slot().cost.clone()).unique());
        if let Some(nodes) = self.searches.first().and_then(|(_, run)| run.limits.nodes) {
            notes.push(format!(
                "Nodes/s is the rate of the whole search by the engine that has the method, over {} nodes in each of {}.",
                grouped(nodes),
                counted(self.searched_positions, "position"),
            ));
        }
        notes
    }

    /// What a method pays for the machine's lack of a 64-bit multiply, if anything.
    fn multiplying(&self, method: Method) -> Option<String> {
        let total = self.comparison.total(method);
        (total.multiply_clocks > 0).then(|| {
            format!(
                "The {} {} spends {:.0} clocks ({:.0}%) on making 64-bit products from 24-bit ones.",
                method.name,
                method.job,
                self.mean(total.multiply_clocks),
                100.0 * total.multiply_clocks as f64 / total.clocks as f64,
            )
        })
    }

    /// How an added method stands against the others for its job.
    fn standing(&self, method: Method) -> Option<String> {
        let checked = counted(method.added?.checked_positions(), "position");
        let clocks = |method| self.comparison.total(method).clocks as f64;
        let others = self.comparison.methods_for(method.job);
        let shares = (others.filter(|&other| other != method))
            .map(|other| format!("{:.2} of {}", clocks(method) / clocks(other), other.name))
            .join(", ");
        let (job, name) = (method.job, method.name);
        Some(match shares.is_empty() {
            true => format!("The {job} {name} was right in {checked}."),
            false => format!("The {job} {name} was right in {checked}. Its clocks are {shares}."),
        })
    }

    /// What the figures come to.
    pub(super) fn verdicts(&self) -> Vec<String> {
        let comparison = &self.comparison;
        let mut verdicts = vec![match self.faults.len() {
            0 => "Every method gave exactly the legal moves of every position.".to_owned(),
            faults => format!("WRONG MOVES came from {}.", counted(faults, "call")),
        }];
        let machine = self.config.machine().name();
        verdicts.extend(self.unavailable.iter().map(|method| method.on(machine)));
        verdicts.extend((comparison.methods.iter()).filter_map(|&method| self.standing(method)));
        if let Some(best) = comparison.best_vector_generator() {
            let clocks = |method| comparison.total(method).clocks as f64;
            let generators = comparison.methods_for(Job::Generator);
            let shares = (generators.filter(|m| !m.is_vector))
                .map(|scalar| format!("{:.2} of {}", clocks(best) / clocks(scalar), scalar.name))
                .join(", ");
            let wins = comparison.scalar_wins();
            if !shares.is_empty() {
                let name = best.name;
                verdicts.push(format!(
                    "The best vector generator is {name}: its clocks are {shares}."
                ));
                verdicts.push(format!(
                    "A scalar generator is the quickest of all in {wins} of {}.",
                    counted(comparison.trials.len(), "position")
                ));
            }
        }
        verdicts.extend((comparison.methods.iter()).filter_map(|&method| self.multiplying(method)));
        let [fewest, most] = comparison.move_range();
        verdicts.extend(comparison.crossovers().iter().map(|at| {
            let (below, above, moves) = (at.below.name, at.above.name, at.moves);
            format!("By lines fitted from {fewest} to {most} moves, {above} overtakes {below} at {moves:.0}.")
        }));
        verdicts
    }
}

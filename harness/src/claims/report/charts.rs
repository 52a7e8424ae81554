//! The pictures.

use itertools::chain;

use super::words;
use crate::claims::{Claim, Evidence, Results, Run, SpeedUp};
use crate::profile::Group;
use crate::report::{Axis, Chart, Colour, Mark, Shape};

const DOCUMENTED: Colour = Colour::ORANGE;
const SIMULATED: Colour = Colour::BLUE;

/// A chart of each documented rate, beside the simulated rate and its range.
pub fn rates(results: &Results) -> Chart {
    let rates = || (results.tested()).filter_map(|(c, e)| Some((c, c.nps()?, e)));
    let values = rates().flat_map(|(claim, nps, e)| [nps].into_iter().chain(range(claim, e)));
    let title = "Nodes a second: documented, and simulated on our reconstructions";
    let mut chart = Chart::new(title, Axis::log(values));
    chart.key(Shape::Diamond, DOCUMENTED, "documented");
    chart.key(Shape::Dot, SIMULATED, "simulated");
    chart.key(Shape::Dash, SIMULATED, "range");
    if rates().any(|(_, _, evidence)| evidence.readings.len() > 1) {
        let meaning = "on all CPUs, where the count is unknown";
        chart.key(Shape::Ring, SIMULATED, meaning);
    }
    if rates().any(|(_, _, evidence)| evidence.is_across_machines()) {
        let meaning = "across machines: our instructions at the documented MIPS";
        chart.key(Shape::Square, SIMULATED, meaning);
    }
    for (claim, nps, evidence) in rates() {
        let [low, high] = range(claim, evidence);
        let point = |(run, shape): (&Run, Shape)| {
            let across = (claim.mips)
                .map(|mips| (rate_at(mips, run.instructions_per_node()), Shape::Square));
            let (rate, shape) = across.unwrap_or((run.nps(), shape));
            Mark::Point(rate, shape, SIMULATED)
        };
        let readings = evidence.reading_runs().zip([Shape::Dot, Shape::Ring]);
        let marks = chain![
            [Mark::Range(low, high, SIMULATED)],
            readings.map(point),
            [Mark::Point(nps, Shape::Diamond, DOCUMENTED)]
        ];
        let label = format!("{}: {}, {}", claim.id, claim.program, claim.year);
        chart.row(&label, &words::verdict(evidence), marks);
    }
    chart
}

fn range(claim: &Claim, evidence: &Evidence) -> [f64; 2] {
    let [fewest, most] = evidence.instruction_range();
    let at = |mips| [rate_at(mips, most), rate_at(mips, fewest)];
    claim.mips.map_or(evidence.range(), at)
}

fn rate_at(mips: f64, instructions_per_node: f64) -> f64 {
    mips * 1e6 / instructions_per_node
}

/// What each input alone multiplies the result by.
pub fn sensitivity(claim: &Claim, evidence: &Evidence) -> Chart {
    let factors = evidence.sensitivities.iter().flat_map(|s| s.factors());
    let title = match claim.rate {
        Some(_) if claim.mips.is_some() => "What each input alone does to the instructions a node",
        Some(_) => "What each input alone does to the rate",
        None => "What each input alone does to the share that it moves most",
    };
    let axis = Axis::log(factors.chain([0.5, 2.0])).with_suffix("×");
    let mut chart = Chart::new(title, axis);
    for sensitivity in &evidence.sensitivities {
        let [low, high] = sensitivity.factors();
        let marks = [
            Mark::Bar(low, high, SIMULATED),
            Mark::Point(1.0, Shape::Tick, Colour::GREY),
        ];
        let label = match &sensitivity.effects[..] {
            [only] => format!("{}: {}", sensitivity.input, only.change),
            _ => sensitivity.input.to_owned(),
        };
        chart.row(&label, &words::factors([low, high]), marks);
    }
    chart
}

pub fn time_split(splits: &[(String, [f64; 3])]) -> Chart {
    let axis = Axis::linear([100.0]).with_suffix("%");
    let mut chart = Chart::new("The split of the search's time, from left to right", axis);
    // Light, dark and middling, so that they differ on paper too.
    let colours = [Colour::GOLD, Colour::BLUE, Colour::CYAN];
    for (group, colour) in Group::ALL.into_iter().zip(colours) {
        chart.key(Shape::Square, colour, &group.to_string());
    }
    for (label, shares) in splits {
        let parts = shares.map(|share| share * 100.0).into_iter().zip(colours);
        chart.row(label, &words::split(*shares), Mark::stack(parts));
    }
    chart
}

pub fn speed_ups(speed_ups: &[SpeedUp]) -> Chart {
    let values = |s: &SpeedUp| {
        let in_time = s.in_time_to_depth.unwrap_or_default();
        [in_time, s.in_rate, s.run.config.cpus() as f64]
    };
    let axis = Axis::linear(speed_ups.iter().flat_map(values)).with_suffix("×");
    let mut chart = Chart::new("Speed-up over one processor", axis);
    chart.key(Shape::Square, Colour::CYAN, "time to depth");
    chart.key(Shape::Dot, SIMULATED, "node rate");
    chart.key(Shape::Tick, Colour::GREY, "ideal");
    for speed_up in speed_ups.iter().filter(|s| s.run.config.cpus() > 1) {
        let ([in_time, in_rate, ideal], config) = (values(speed_up), &speed_up.run.config);
        let label = format!("{} on {}", config.engine().label(), config.machine_label());
        let marks = [
            Mark::Bar(0.0, in_time, Colour::CYAN),
            Mark::Point(in_rate, Shape::Dot, SIMULATED),
            Mark::Point(ideal, Shape::Tick, Colour::GREY),
        ];
        let note = match speed_up.in_time_to_depth {
            Some(_) => format!("{in_time:.2}; rate {in_rate:.2}"),
            None => format!("rate {in_rate:.2}"),
        };
        chart.row(&label, &note, marks);
    }
    chart
}

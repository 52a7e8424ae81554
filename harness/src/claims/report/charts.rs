//! The pictures.

use itertools::{Itertools, chain};

use super::words;
use crate::claims::{Evidence, Figure, Node, Reading, Results, SpeedUp, Verdict};
use crate::report::{Axis, Chart, Colour, Mark, Shape, counted};

const DOCUMENTED: Colour = Colour::ORANGE;
const SIMULATED: Colour = Colour::BLUE;

/// Whether the chart of rates has it.
pub fn is_of_rates(evidence: &Evidence) -> bool {
    !matches!(evidence.figure, Figure::Shares(_) | Figure::Depth(..))
}

/// The documented figure, as a point or as two.
fn documented(figure: Figure) -> impl Iterator<Item = Mark> {
    let ends = figure.ends().into_iter().flatten().dedup();
    ends.map(|end| Mark::Point(end, Shape::Diamond, DOCUMENTED))
}

/// A chart of each documented rate, beside the simulated rate and the range of every reading.
pub fn rates(results: &Results) -> Chart {
    let rated = || results.tested().filter(|(_, it)| is_of_rates(it));
    let values = rated().flat_map(|(_, evidence)| {
        let ranges = evidence.readings.iter().map(|it| evidence.result(it).range);
        chain![evidence.figure.ends(), ranges].flatten()
    });
    let title = "Nodes a second: documented, and simulated on our reconstructions";
    let mut chart = Chart::new(title, Axis::log(values));
    chart.key(Shape::Diamond, DOCUMENTED, "documented");
    let shape = |node| match node {
        Node::Moves => Shape::Dot,
        Node::Leaves => Shape::Ring,
        Node::Generated => Shape::Square,
    };
    let nodes = rated().flat_map(|(_, it)| &it.readings).map(|it| it.node);
    for node in nodes.unique() {
        chart.key(shape(node), SIMULATED, words::node(node));
    }
    chart.key(Shape::Dash, SIMULATED, "range of a reading");
    for (claim, evidence) in rated() {
        let groups = evidence.readings.chunk_by(|a, b| a.cpus() == b.cpus());
        for readings in groups.clone() {
            let marks = readings.iter().flat_map(|reading| {
                let ours = evidence.result(reading);
                let [low, high] = ours.range;
                let point = Mark::Point(ours.value, shape(reading.node), SIMULATED);
                [Mark::Range(low, high, SIMULATED), point]
            });
            let mut label = format!("{}: {}, {}", claim.id, claim.program, claim.year);
            if groups.clone().count() > 1 {
                label += &format!(", if {}", counted(readings[0].cpus(), "CPU"));
            }
            let note = match Verdict::of_all(readings.iter().map(|it| evidence.verdict_of(it))) {
                Verdict::Untested => "no figure".to_owned(),
                verdict if evidence.is_across_machines() => format!("{verdict}, across machines"),
                verdict => verdict.to_string(),
            };
            chart.row(&label, &note, marks.chain(documented(evidence.figure)));
        }
    }
    chart
}

/// The verdict that each figure would have had, under each reading.
pub fn bands(evidence: &Evidence) -> Chart {
    let of = |reading: &Reading| evidence.bands(std::slice::from_ref(reading));
    let bands = evidence.readings.iter().flat_map(of).collect_vec();
    let edges = bands.iter().filter_map(|band| band.to);
    let values = edges.chain(evidence.figure.ends().into_iter().flatten());
    // Room is left at each end for the band that has no limit.
    let axis = match evidence.figure {
        Figure::Depth(..) => Axis::linear(values.map(|plies| plies + 1.0)),
        _ => Axis::log(values.flat_map(|rate| [rate / 1.2, rate * 1.2])),
    };
    let unit = words::unit(evidence.figure);
    let mut chart = Chart::new(&format!("The verdict on any figure, in {unit}"), axis);
    let colour = |verdict| match verdict {
        Verdict::Consistent => Colour::GREEN,
        Verdict::Attainable => Colour::CYAN,
        Verdict::Implausible => Colour::PURPLE,
        _ => Colour::GREY,
    };
    for verdict in bands.iter().map(|band| band.verdict).unique() {
        chart.key(Shape::Square, colour(verdict), &verdict.to_string());
    }
    if evidence.figure != Figure::Missing {
        chart.key(Shape::Diamond, DOCUMENTED, "documented");
    }
    for reading in &evidence.readings {
        let bars = of(reading).into_iter().map(|band| {
            let (from, to) = (band.from.unwrap_or(f64::MIN), band.to.unwrap_or(f64::MAX));
            Mark::Bar(from, to, colour(band.verdict))
        });
        let label = words::reading(evidence, reading);
        chart.row(&label, "", bars.chain(documented(evidence.figure)));
    }
    chart
}

pub fn speed_ups(speed_ups: &[SpeedUp]) -> Chart {
    let values = |s: &SpeedUp| {
        let in_time = s.in_time_to_depth.unwrap_or_default();
        [in_time, s.in_rate, s.run.cpus() as f64]
    };
    let axis = Axis::linear(speed_ups.iter().flat_map(values)).with_suffix("×");
    let mut chart = Chart::new("Speed-up over one processor", axis);
    chart.key(Shape::Square, Colour::CYAN, "time to depth");
    chart.key(Shape::Dot, SIMULATED, "node rate");
    chart.key(Shape::Tick, Colour::GREY, "ideal");
    for speed_up in speed_ups.iter().filter(|s| s.run.cpus() > 1) {
        let ([in_time, in_rate, ideal], config) = (values(speed_up), &speed_up.run.setup.config);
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

//! What the reports say of one claim.

use itertools::{Itertools, chain};
use sim_core::Kind;

use super::words::{self, approximate, between};
use super::{charts, lengths, statement};
use crate::claims::{
    Band, Budget, Claim, Effect, Evidence, Figure, Quantity, Reading, Results, Verdict,
};
use crate::report::{Sheet, Table, counted};

pub fn section(sheet: &mut impl Sheet, results: &Results, claim: &Claim, evidence: &Evidence) {
    let (id, program, year) = (&claim.id, &claim.program, claim.year);
    let verdict = words::verdict(evidence, words::question);
    sheet.heading(&format!("{id}: {program}, {year}: {verdict}"));
    sheet.paragraph(&statement::of_evidence(claim, evidence));
    self::evidence(sheet, results, claim, evidence);
}

/// All of a section but its heading and its statement.
pub fn evidence(sheet: &mut impl Sheet, results: &Results, claim: &Claim, evidence: &Evidence) {
    if let Some(comparison) = comparison(claim, evidence) {
        sheet.paragraph(&comparison);
    }
    sheet.facts(&facts(results, claim, evidence));
    claim.url.iter().for_each(|url| sheet.link(url));
    readings(sheet, claim, evidence);
    bands(sheet, evidence);
    doubts(sheet, evidence);
    neighbours(sheet, evidence);
}

/// The ratio to the figure, and the cost of a node.
fn comparison(claim: &Claim, evidence: &Evidence) -> Option<String> {
    let reading = evidence.headline();
    let (which, ours) = (words::reading(evidence, reading), reading.rate().value);
    let used = reading.budget(ours);
    Some(match evidence.figure {
        Figure::Rate(_) => format!(
            "On the first reading ({which}) ours is {} times the figure. The figure allows each \
             processor {} for a node. Ours takes {}.",
            approximate(ours / claim.nps()?),
            cost(reading.budget(claim.nps()?)),
            cost(used),
        ),
        Figure::AcrossMachines(_, mips) => format!(
            "The {} has no model, so this is a comparison across machines, and weaker evidence \
             than the rest. At {mips} million instructions a second the figure implies {} of them \
             for a node. On the first reading ({which}) ours takes {} on {}, which is {} times as \
             many.",
            claim.machine,
            approximate(claim.instructions_per_node()?),
            approximate(used.instructions),
            reading.run.setup.config.machine_label(),
            approximate(used.instructions / claim.instructions_per_node()?),
        ),
        Figure::Missing => format!(
            "On the first reading ({which}) a node takes {}.",
            cost(used)
        ),
        _ => return None,
    })
}

fn cost(budget: Budget) -> String {
    let time = format!("{} microseconds", approximate(budget.nanos / 1000.0));
    let clocks = (budget.clocks).map(|it| format!("{} clock periods", approximate(it)));
    let instructions = format!("{} instructions", approximate(budget.instructions));
    format!("{time} ({})", chain![clocks, [instructions]].join(", or "))
}

fn facts(results: &Results, claim: &Claim, evidence: &Evidence) -> Vec<(&'static str, String)> {
    let Reading { run, scale, .. } = evidence.headline();
    let config = &run.setup.config;
    let processors = claim.processors.map(|count| counted(count, "CPU"));
    let processors = processors.unwrap_or("the CPUs in use are not stated".into());
    let (engine, machine) = (config.engine().label(), config.machine().description());
    let mut repeat = format!("{} (image {})", words::command(results, run), run.image);
    if !scale.0.is_empty() && evidence.figure.ends().is_some() {
        let scale = (evidence.figure).greatest_factor(evidence.headline().node, |it| scale.of(it));
        repeat += &format!(", scaled by {scale:.3}");
    }
    let facts = [
        ("Figure", Some(claim.figure.clone())),
        ("Source", Some(claim.source.clone())),
        ("Made for", Some(format!("{}; {processors}", claim.machine))),
        (
            "Simulated",
            Some(format!("{engine} on {}", config.machine_label())),
        ),
        ("Model", Some(machine.to_owned())),
        ("Note", claim.note.clone()),
        ("Unsettled", lengths::withheld(evidence)),
        ("Code quality", code_quality(claim, evidence)),
        ("To repeat", Some(repeat)),
    ];
    (facts.into_iter().filter_map(|(name, it)| Some((name, it?)))).collect()
}

/// What the figure would say of the original's code, if all else were as we have it.
fn code_quality(claim: &Claim, evidence: &Evidence) -> Option<String> {
    let nps = claim.nps().filter(|_| !evidence.is_across_machines())?;
    let ends = |reading: &Reading| reading.rate().range.map(|end| end / nps);
    let plain = evidence.factor(&evidence.unoptimised);
    let all = match evidence.readings.len() {
        1 => String::new(),
        _ => format!(
            ", and {} over all the readings",
            words::spread(evidence.readings.iter().flat_map(ends))
        ),
    };
    Some(format!(
        "The figure implies code that took {} times as long for a node as ours{all}. For scale, \
         ours takes {} times as long without its optimiser, and makes {} nodes a second. Code \
         quality is no part of a range.",
        between(ends(evidence.headline())),
        approximate(1.0 / plain),
        approximate(plain * evidence.headline().rate().value),
    ))
}

fn readings(sheet: &mut impl Sheet, claim: &Claim, evidence: &Evidence) {
    let row = |reading: &Reading| {
        let ([simulated, range], ours) =
            (words::result(evidence, reading), evidence.result(reading));
        let error = match evidence.shares(reading) {
            Some(shares) => shares
                .into_iter()
                .filter_map(|it| it.sampling_error)
                .reduce(f64::max),
            None => ours.sampling_error,
        };
        let is_judged = evidence.figure != Figure::Missing;
        let verdict = is_judged.then(|| evidence.verdict_of(reading).to_string());
        [
            words::reading(evidence, reading),
            simulated,
            words::error(error),
            range,
            claim
                .nps()
                .map_or(String::new(), |nps| approximate(ours.value / nps)),
            verdict.unwrap_or_default(),
        ]
    };
    let headings = [
        "Reading",
        ">Simulated",
        ">Sampling error",
        ">Range",
        ">To the figure",
        "Verdict",
    ];
    sheet.table(Table::of(&headings, evidence.readings.iter().map(row)));
}

/// What the test could have rejected.
fn bands(sheet: &mut impl Sheet, evidence: &Evidence) {
    let bands = evidence.bands(&evidence.readings);
    if bands.is_empty() {
        return;
    }
    let describe = |&Band { from, to, .. }: &Band| match (from, to) {
        (Some(from), Some(to)) => format!("from {} to {}", approximate(from), approximate(to)),
        (Some(from), _) => format!("above {}", approximate(from)),
        (_, to) => format!("below {}", to.map(approximate).unwrap_or_default()),
    };
    let order = [
        Verdict::Attainable,
        Verdict::Consistent,
        Verdict::Undecided,
        Verdict::Implausible,
    ];
    let cases = order.into_iter().filter_map(|verdict| {
        let bands = bands.iter().filter(|band| band.verdict == verdict);
        let figures = bands.map(describe).join(" or ");
        (!figures.is_empty()).then(|| format!("{verdict} {figures}"))
    });
    let otherwise = match bands.iter().any(|band| band.verdict == Verdict::Depends) {
        true => " The verdict on any other would have depended on the reading.",
        false => "",
    };
    sheet.paragraph(&format!(
        "Under every reading, a figure would have been {}.{otherwise}",
        words::listed(cases)
    ));
    sheet.chart(&charts::bands(evidence));
}

/// What makes up the range.
fn doubts(sheet: &mut impl Sheet, evidence: &Evidence) {
    let has_several_counts = !evidence.readings.iter().map(Reading::cpus).all_equal();
    let row = |(cpus, effect): (usize, &Effect)| {
        let is_of_some = has_several_counts && (cpus > 1 || effect.input == Effect::TIMES);
        let input = match is_of_some {
            true => format!("{}, on {}", effect.input, counted(cpus, "CPU")),
            false => effect.input.clone(),
        };
        let factor = words::factor(evidence.factor(effect));
        [input, effect.usual.clone(), effect.change.clone(), factor]
    };
    let defaults = evidence.with_defaults.iter().map(|effect| (1, effect));
    let rows = evidence.effects().into_iter().chain(defaults).map(row);
    let effect = match evidence.figure {
        Figure::Shares(_) => ">Greatest effect",
        Figure::AcrossMachines(..) => ">Effect on instructions",
        _ => ">Effect",
    };
    sheet.table(Table::of(&["In doubt", "Ours", "If instead", effect], rows));
    if !matches!(evidence.figure, Figure::Shares(_)) {
        sheet.paragraph(&format!(
            "With every doubt at its worst at once, the first reading would run from {}.",
            between(evidence.result(evidence.headline()).worst),
        ));
    }
}

/// The machines that bracket one whose every time is an estimate.
fn neighbours(sheet: &mut impl Sheet, evidence: &Evidence) {
    let reading = evidence.headline();
    let row = |effect: &Effect| {
        let machine = effect.factor.0.first()?.varied.setup.config.machine();
        let mut times = machine.parameters().iter();
        let origin = times.find(|it| matches!(it.kind, Kind::Latency(_)))?.origin;
        let rate = Quantity::Rate(reading.node);
        let nps = reading.value(rate) * effect.factor.of(rate);
        Some([
            machine.description().to_owned(),
            origin.to_string(),
            approximate(nps),
        ])
    };
    if !evidence.neighbours.is_empty() {
        sheet.paragraph(
            "No source gives this machine's times, so here is the first reading on the others of \
             its line. It was the later design, and the fastest of those with sourced times is the \
             slow end of its range. No sourced machine bounds it from above.",
        );
        let rows = evidence.neighbours.iter().filter_map(row);
        sheet.table(Table::of(&["Machine", "Times", ">Nodes a second"], rows));
    }
}

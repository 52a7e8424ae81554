//! Figures, readings and runs, as the reports put them.

use itertools::{Itertools, chain};

use crate::claims::run::extremes;
use crate::claims::{
    Claim, Evidence, Figure, Length, Node, Question, Reading, Results, Run, Verdict,
};
use crate::report::{counted, grouped, rounded};

/// Three significant figures, which is more than any input here deserves.
pub fn approximate(value: f64) -> String {
    let digits = value.log10().floor() as i32;
    if value >= 100.0 {
        let unit = 10f64.powi(digits - 2);
        rounded(Some((value / unit).round() * unit))
    } else {
        format!("{value:.*}", (2 - digits.max(-4)) as usize)
    }
}

/// Two ends, or one if they read alike.
fn span(ends: [String; 2]) -> String {
    ends.into_iter().dedup().join(" to ")
}

pub fn between(ends: [f64; 2]) -> String {
    span(ends.map(approximate))
}

/// From the least of some values to the greatest.
pub fn spread(values: impl IntoIterator<Item = f64>) -> String {
    extremes(values).map(between).unwrap_or_default()
}

/// A documented figure, which keeps all its digits.
pub fn documented(figure: Figure) -> String {
    let exact = |value: f64| match value >= 100.0 || value.fract() == 0.0 {
        true => rounded(Some(value)),
        false => approximate(value),
    };
    match figure {
        Figure::Shares(shares) => split(shares),
        _ => (figure.ends()).map_or(String::new(), |ends| span(ends.map(exact))),
    }
}

/// What follows a figure, or our result for it.
pub fn unit(figure: Figure) -> String {
    match figure {
        Figure::Depth(_, time) => format!("plies in {} s", time.as_secs_f64()),
        Figure::Shares(_) => "in generation, bookkeeping and evaluation".into(),
        _ => "nodes a second".into(),
    }
}

/// A reading's result, and its range.
pub fn result(evidence: &Evidence, reading: &Reading) -> [String; 2] {
    match (evidence.shares(reading), evidence.result(reading)) {
        (Some(shares), _) => {
            let range = |[low, high]: [f64; 2]| format!("{:.0}-{:.0}", 100.0 * low, 100.0 * high);
            let ranges = shares.map(|share| range(share.range)).join("/");
            [split(shares.map(|share| share.value)), ranges + "%"]
        }
        (_, ours) => [approximate(ours.value), between(ours.range)],
    }
}

pub fn percent(fraction: f64) -> String {
    format!("{:.0}%", fraction * 100.0)
}

/// A standard error, if there is one.
pub fn error(error: Option<f64>) -> String {
    error.map_or(String::new(), |error| format!("±{:.1}%", error * 100.0))
}

/// Three shares, such as `27/50/23%`.
pub fn split(shares: [f64; 3]) -> String {
    shares.map(|s| format!("{:.0}", s * 100.0)).join("/") + "%"
}

pub fn factor(factor: f64) -> String {
    format!("×{factor:.2}")
}

/// Such as `a, b and c`.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    match &items.into_iter().collect_vec()[..] {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        few => few.concat(),
    }
}

/// Where each search stopped.
pub fn length(length: Length) -> String {
    match length {
        Length::Nodes(nodes) => format!("{} nodes", grouped(nodes)),
        Length::Time(time) => format!("{} s", time.as_secs_f64()),
    }
}

/// Such as `3 s on 60 positions`.
pub fn size(run: &Run) -> String {
    let positions = counted(run.samples.len(), "position");
    format!("{} on {positions}", length(run.setup.length))
}

pub fn node(node: Node) -> &'static str {
    match node {
        Node::Moves => "moves made",
        Node::Leaves => "positions scored",
        Node::Generated => "moves generated",
    }
}

pub fn question(question: &Question) -> String {
    match question {
        Question::Processors => "the number of processors".into(),
        Question::Method(subject) => format!("the {subject}"),
        Question::Node => "what a node was".into(),
    }
}

/// A reading's answer to a question, if that arises in it.
pub fn answer(question: &Question, reading: &Reading) -> Option<String> {
    match question {
        Question::Processors => Some(counted(reading.cpus(), "CPU")),
        Question::Method(subject) => (reading.methods.iter())
            .find(|method| method.subject == *subject)
            .map(|method| method.name.clone()),
        Question::Node => Some(format!("{} as nodes", node(reading.node))),
    }
}

/// All that a reading takes to be so.
pub fn reading(evidence: &Evidence, reading: &Reading) -> String {
    let methods = reading.methods.iter().map(|method| method.name.clone());
    let is_counted = !matches!(evidence.figure, Figure::Shares(_) | Figure::Depth(..));
    let node = is_counted.then(|| node(reading.node).to_owned());
    chain![[counted(reading.cpus(), "CPU")], methods, node].join(", ")
}

/// A claim's verdict, with what it depends on.
pub fn verdict(evidence: &Evidence, name: fn(&Question) -> String) -> String {
    match evidence.verdict() {
        Verdict::Depends => {
            format!(
                "depends on {}",
                listed(evidence.depends_on().iter().map(name))
            )
        }
        Verdict::Untested => "no figure".into(),
        verdict if evidence.is_across_machines() => format!("{verdict}, across machines"),
        verdict => verdict.to_string(),
    }
}

pub fn citation(claim: &Claim) -> String {
    let (program, year, machine) = (&claim.program, claim.year, &claim.machine);
    let (figure, source) = (&claim.figure, &claim.source);
    format!("{program}, {year}, {machine}: {figure} ({source}).")
}

/// The command that makes the same run. Positions of the user's own must be added to it.
pub fn command(results: &Results, run: &Run) -> String {
    let recompile = results.is_recompiled && run.setup.is_optimised;
    let recompile = recompile.then(|| "--recompile".to_owned());
    let positions = (results.is_held_out).then(|| format!("--held-out={}", run.samples.len()));
    chain![[run.setup.command()], recompile, positions].join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_three_digits() {
        let shown = [0.0123_f64, 4.376, 48.62, 486.4, 39_449.0].map(approximate);
        assert_eq!(shown, ["0.0123", "4.38", "48.6", "486", "39,400"]);
        assert_eq!(spread([486.4, 485.9]), "486");
        assert_eq!(listed(["a", "b", "c"].map(String::from)), "a, b and c");
    }
}

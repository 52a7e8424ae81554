//! Figures and runs, as the reports put them.

use crate::Error;
use crate::claims::{Claim, Evidence, Judgement, Length, Reading, Run};
use crate::report::{counted, grouped, rounded};

/// Stands for the answer to a question, where the result has not settled.
pub const WITHHELD: &str = "not answered";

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

/// A documented rate, which keeps all its digits.
pub fn documented(nps: f64) -> String {
    match nps >= 100.0 || nps.fract() == 0.0 {
        true => rounded(Some(nps)),
        false => approximate(nps),
    }
}

pub fn between([low, high]: [f64; 2]) -> String {
    format!("{} to {}", approximate(low), approximate(high))
}

pub fn percent(fraction: f64) -> String {
    format!("{:.0}%", fraction * 100.0)
}

/// Three shares, such as `27/50/23%`.
pub fn split(shares: [f64; 3]) -> String {
    shares.map(|s| format!("{:.0}", s * 100.0)).join("/") + "%"
}

/// What an input multiplies a result by, such as `×0.80 to ×1.25`.
pub fn factors(factors: [f64; 2]) -> String {
    match factors.map(|factor| format!("×{factor:.2}")) {
        [same, other] | [other, same] if same == "×1.00" => other,
        [low, high] => format!("{low} to {high}"),
    }
}

/// Whether the figure is attainable, if that is asked and answered.
pub fn attainable(judgement: Option<Judgement>) -> Option<String> {
    Some(judgement?.attainable?.to_string())
}

/// Whether it is reproduced, if that is answered.
pub fn reproduced(judgement: Option<Judgement>) -> Option<&'static str> {
    judgement.map(|j| if j.is_reproduced { "yes" } else { "no" })
}

/// Where each search of a run stopped.
pub fn length(run: &Run) -> String {
    match run.length {
        Length::Nodes(nodes) => format!("{} nodes", grouped(nodes)),
        Length::Time(time) => format!("{} s", time.as_secs_f64()),
    }
}

pub fn cpus(run: &Run) -> String {
    counted(run.config.cpus(), "CPU")
}

/// The claim's verdict, with the number of processors if it holds for only one of two.
pub fn verdict(evidence: &Evidence) -> String {
    let verdict = evidence.verdict();
    let holds = |reading: &Reading| evidence.verdict_of(reading) == verdict;
    match &evidence.readings[..] {
        _ if evidence.is_across_machines() => format!("{verdict}, across machines"),
        [reading, other] | [other, reading] if !holds(other) => {
            format!("{verdict} on {}", cpus(&reading.run))
        }
        _ => verdict.to_string(),
    }
}

/// The engine's options as `NAME=VALUE`, but for the book, which no run uses.
pub fn options(run: &Run) -> Vec<String> {
    let options = run.config.options().iter();
    (options.filter(|(name, _)| name != "BOOK"))
        .map(|(name, value)| format!("{name}={value}"))
        .collect()
}

/// The command that measures what a claim is about.
pub fn command_for(claim: &Claim, run: &Run) -> Result<String, Error> {
    Ok(match claim.shares {
        Some(_) => command(run)?.replacen("bench", "profile", 1),
        None => command(run)?,
    })
}

/// The command that makes the same run, given the same positions and image.
pub fn command(run: &Run) -> Result<String, Error> {
    let config = &run.config;
    let length = match run.length {
        Length::Nodes(nodes) => format!("--nodes {nodes}"),
        Length::Time(time) => format!("--time {}s", time.as_secs_f64()),
    };
    let mut command = format!(
        "ironmate bench {} --machine {} --cpus {} {length}",
        config.engine().argument(),
        config.machine().name(),
        config.cpus(),
    );
    for change in config.machine().changes() {
        command += &format!(" --set {}={}", change.name, change.value);
    }
    for option in options(run) {
        command += &format!(" --option {option}");
    }
    if !run.is_optimised {
        command += " --no-optimise";
    } else if config.rom()? != config.engine().rom()? {
        command += " --recompile";
    }
    Ok(command)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_three_digits() {
        let shown = [0.0123_f64, 4.376, 48.62, 486.4, 39_449.0].map(approximate);
        assert_eq!(shown, ["0.0123", "4.38", "48.6", "486", "39,400"]);
        assert_eq!(factors([0.4, 1.0]), "×0.40");
        assert_eq!(factors([0.8, 1.25]), "×0.80 to ×1.25");
    }
}

//! The rule, the method, and all that is needed to repeat a study.

use super::words;
use crate::chess::Phase;
use crate::claims::{
    ACROSS_MACHINES_FACTOR, ESTIMATED_FACTOR, Effort, HEADROOM, HEADROOM_PLIES, RECALLED_FACTOR,
    Results, SETTLED_WITHIN, SHARE_MARGIN,
};
use crate::report::{Page, Sheet, Table, counted, grouped};

pub fn rule(sheet: &mut impl Sheet) {
    sheet.heading("The rule");
    sheet.paragraph(
        "A source may not say how many processors were in use, which of the documented methods \
         ran, or what was counted as a node. Each way to take it is a reading, with a result, a \
         range and a verdict of its own. A claim has only the verdict that holds under every \
         reading.",
    );
    let undecided = format!(
        "It is above the range, but not by more than {HEADROOM} times, or {HEADROOM_PLIES} plies: \
         better code could close the gap."
    );
    sheet.facts(&[
        ("consistent", "The figure is within our range.".into()),
        (
            "attainable",
            "It is below the range: the machine could do more.".into(),
        ),
        ("undecided", undecided),
        (
            "implausible",
            "It is higher still. Only this verdict is against a claim.".into(),
        ),
        ("depends", "The readings have different verdicts.".into()),
    ]);
    sheet.paragraph(&format!(
        "Two kinds of figure can only be consistent or undecided. Each share in a split of time \
         stands for any within {:.0} points of it. A figure from a machine that has no model is \
         compared by instructions a node, with a range that is wider by {ACROSS_MACHINES_FACTOR} \
         times either way.",
        100.0 * SHARE_MARGIN,
    ));
}

pub fn method(sheet: &mut impl Sheet, results: &Results) {
    if results.runs.is_empty() {
        return;
    }
    sheet.heading("Method");
    let whence = match results.is_held_out {
        true => " of self-play, on which no engine was tuned",
        false => "",
    };
    sheet.paragraph(&format!(
        "Ironmate {} searched {}{whence}, each on a fresh machine and without the book. A rate is \
         all the nodes over all the simulated time. Its sampling error is one standard error, \
         found by leaving out each position in turn.",
        env!("CARGO_PKG_VERSION"),
        counted(results.positions.len(), "position"),
    ));
    sheet.paragraph(&match results.effort {
        Effort::Fixed(length) => format!(
            "Each reading's searches stopped at {}. Short of a tournament move of three minutes, \
             a result gets a verdict only if it is within {} of that of searches a quarter as \
             long, and {} of that of a sixteenth.",
            words::length(length),
            words::percent(SETTLED_WITHIN[1]),
            words::percent(SETTLED_WITHIN[0]),
        ),
        _ => "A rate is that of tournament play, at three minutes a move. Where such searches are \
              too dear, a reading has shorter ones, or fewer. It is then scaled by the ratio of \
              two runs of the engine on one processor: with the longest searches that were made, \
              and with the reading's. A split of time is from short searches, and is not scaled."
            .into(),
    });
    sheet.paragraph(&format!(
        "A range has three kinds of doubt. The machine's unsourced times are moved together, by \
         {RECALLED_FACTOR} times if they are recalled and {ESTIMATED_FACTOR} if estimated. Each \
         choice of ours that the description leaves open is made the other way. And sampling \
         counts for two standard errors. Each effect is the ratio of two runs that differ in it \
         alone, and on each side the effects add in quadrature, as independent errors do. The \
         range cannot allow for a feature of the original that no source mentions."
    ));
}

/// The positions, and the command behind every figure.
pub fn appendix(page: &mut Page, results: &Results) {
    if results.runs.is_empty() {
        return;
    }
    let positions = (1..)
        .zip(&results.positions)
        .map(|(number, record): (u32, _)| {
            let name = record.id.clone().unwrap_or(number.to_string());
            [
                name,
                Phase::of(&record.position).to_string(),
                record.position.fen(),
            ]
        });
    let table = Table::of(&["Position", "Stage", "FEN"], positions);
    page.folded("The positions", |page| page.table(table));
    let commands = results.runs.iter().map(|run| {
        let (command, nps) = (words::command(results, run), run.nps().round() as u64);
        format!("{command}  # {}/s, image {}\n", grouped(nps), run.image)
    });
    page.folded("The command that repeats each run", |page| {
        if !results.is_held_out {
            page.paragraph("Add the positions. The JSON says which of them each run had.");
        }
        page.preformatted(&String::from_iter(commands));
    });
}

//! A replay as a table for each game, and as JSON.

use itertools::{Itertools, chain};
use serde_json::{Value, json};

use super::{Baseline, Comparison, Estimate, Likeness, Verdict};
use crate::chess::Game;
use crate::fields::{config_fields, heading, limits_field, merge, usage_fields};
use crate::report::Table;
use crate::suite::effort_cells;
use crate::{Config, Engine, Error, Limits, Report};

/// The report of some comparisons, in the order of their games and moves, with these `baselines`.
pub fn report(
    config: &Config,
    limits: &Limits,
    baselines: &[Engine],
    compared: &[(&Game, Comparison)],
) -> Result<Report, Error> {
    let mut text = heading(config);
    let moves = ["Move", "Played", "Choice", "Same"];
    let effort = [">Score", ">Depth", ">Nodes", ">Time"];
    let headings = chain![moves, effort, ["Missed win"]].collect_vec();
    for of_game in compared.chunk_by(|(a, _), (b, _)| a.number() == b.number()) {
        let table = Table::of(&headings, of_game.iter().map(|(_, c)| cells(c)));
        text += &format!("\n{}\n\n{table}", of_game[0].0.title());
    }
    let all = || compared.iter().map(|(_, comparison)| comparison);
    let agreed = all().filter(|comparison| comparison.agrees()).count();
    let likeness = Likeness::of(all(), baselines);
    let likeness = likeness.as_ref();
    let (choices, choices_agreed) = likeness.map_or((0, 0), |it| (it.choices, it.agreed));
    text += &format!(
        "\nThe same move in {}; leaving out book and forced moves, {}\n",
        share(agreed, compared.len()),
        share(choices_agreed, choices)
    );
    text.extend(likeness.map(|it| likeness_text(config.engine().name(), it)));
    let rows = compared.iter().map(|it| row(it, baselines)).collect_vec();
    let totals = json!({
        "results": rows,
        "compared": compared.len(),
        "agreed": agreed,
        "choices": choices,
        "choices_agreed": choices_agreed,
        "agreement": likeness.map(|it| it.agreement),
        "baselines": likeness.map_or(&[][..], |it| &it.baselines),
        "verdict": likeness.and_then(Likeness::verdict),
    });
    let document = merge([config_fields(config)?, limits_field(limits), totals]);
    Ok(Report::new(text, document, rows))
}

fn share(part: usize, whole: usize) -> String {
    let percent = (100 * part + whole / 2).checked_div(whole);
    let percent = percent.map_or(String::new(), |percent| format!(" ({percent}%)"));
    format!("{part} of {whole}{percent}")
}

/// The table of the engine and its baselines, and the verdict.
fn likeness_text(engine: &str, likeness: &Likeness) -> String {
    let agreement = |name: &str, agreed: usize, estimate: Estimate| {
        let [low, high] = [estimate.low, estimate.high].map(|end| 100.0 * end);
        let range = format!("{low:.0}% to {high:.0}%");
        vec![name.to_owned(), share(agreed, likeness.choices), range]
    };
    let own = agreement(engine, likeness.agreed, likeness.agreement);
    let Some(verdict) = likeness.verdict() else {
        return format!("At 95%, that is {}\n", own[2]);
    };
    let baseline = |it: &Baseline| {
        let lead = [it.lead.share, it.lead.low, it.lead.high];
        let [lead, low, high] = lead.map(|share| (100.0 * share).round() as i32);
        let lead = format!("{lead:+} ({low:+} to {high:+})");
        [agreement(&it.engine, it.agreed, it.agreement), vec![lead]].concat()
    };
    let rows = chain![
        [[own, vec![String::new()]].concat()],
        likeness.baselines.iter().map(baseline)
    ];
    let lead = format!("Lead of {engine}, in points");
    let table = Table::of(&["Engine", ">Same move", "Range", &lead], rows);
    let sentence = match verdict {
        Verdict::Better => format!(
            "By more than chance, {engine} agrees with the moves played better than every baseline"
        ),
        Verdict::Worse => format!(
            "By more than chance, {engine} agrees with the moves played less often than {}",
            either(likeness.ahead())
        ),
        Verdict::NoBetter => format!(
            "These moves do not show that {engine} agrees with them any better than {}",
            either(likeness.unbeaten())
        ),
    };
    format!(
        "\n{table}\nThe baselines searched the same choices natively, with as many nodes. \
         Ranges are at 95%.\n{sentence}.\n"
    )
}

/// Their names, as in `a, b or c`.
fn either<'a>(baselines: impl Iterator<Item = &'a Baseline>) -> String {
    let names = baselines.map(|it| &it.engine).join(", ");
    match names.rsplit_once(", ") {
        Some((others, last)) => format!("{others} or {last}"),
        None => names,
    }
}

fn row((game, comparison): &(&Game, Comparison), baselines: &[Engine]) -> Value {
    let Comparison { turn, search, .. } = comparison;
    let fields = json!({
        "game": game.number(),
        "move": turn.position.move_label(),
        "fen": turn.position.fen(),
        "played": turn.played,
        "best": search.best,
        "agrees": comparison.agrees(),
        "book": search.from_book,
        "score_cp": search.score.centipawns(),
        "mate": search.score.mate(),
        "depth": search.depth,
        "nodes": search.nodes,
        "missed_win": turn.missed_win,
    });
    let choice = json!({ "choice": comparison.was_a_choice() });
    // A baseline's fields are not nested, so that each is a column of the CSV.
    let baselines = baselines.iter().enumerate().map(|(place, engine)| {
        let (name, search) = (engine.name(), comparison.baselines.get(place));
        json!({
            format!("{name}_best"): search.map(|it| it.best),
            format!("{name}_agrees"): comparison.baseline_agrees(place),
            format!("{name}_nodes"): search.map(|it| it.nodes),
        })
    });
    merge(chain![
        [fields, usage_fields(search.usage), choice],
        baselines
    ])
}

fn cells(comparison: &Comparison) -> impl Iterator<Item = String> {
    let Comparison { turn, search, .. } = comparison;
    let san = |chosen: Option<_>| chosen.map_or(String::new(), |m| turn.position.san(m));
    let moves = [
        turn.position.move_label(),
        san(Some(turn.played)),
        san(search.best),
    ];
    let same = if comparison.agrees() { "yes" } else { "no" }.to_owned();
    let missed_win = match comparison.chooses_missed_win() {
        Some(true) => format!("{}, chosen", san(turn.missed_win)),
        Some(false) => format!("{}, not chosen", san(turn.missed_win)),
        None => String::new(),
    };
    chain![moves, [same], effort_cells(search), [missed_win]]
}

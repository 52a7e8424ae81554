//! A replay as a table for each game, and as JSON.

use itertools::{Itertools, chain};
use serde_json::{Value, json};

use super::Comparison;
use crate::chess::Game;
use crate::fields::{config_fields, heading, limits_field, merge, usage_fields};
use crate::report::Table;
use crate::suite::effort_cells;
use crate::{Config, Error, Limits, Report};

/// The report of some comparisons, in the order of their games and moves.
pub fn report(
    config: &Config,
    limits: &Limits,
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
    let choices = all().filter(|c| c.was_a_choice()).collect_vec();
    let choices_agreed = choices.iter().filter(|choice| choice.agrees()).count();
    text += &format!(
        "\nThe same move in {}; leaving out book and forced moves, {}\n",
        share(agreed, compared.len()),
        share(choices_agreed, choices.len())
    );
    let rows: Vec<Value> = compared.iter().map(row).collect();
    let totals = json!({
        "results": rows,
        "compared": compared.len(),
        "agreed": agreed,
        "choices": choices.len(),
        "choices_agreed": choices_agreed,
    });
    let document = merge([config_fields(config)?, limits_field(limits), totals]);
    Ok(Report::new(text, document, rows))
}

fn share(part: usize, whole: usize) -> String {
    let percent = (100 * part + whole / 2).checked_div(whole);
    let percent = percent.map_or(String::new(), |percent| format!(" ({percent}%)"));
    format!("{part} of {whole}{percent}")
}

fn row((game, comparison): &(&Game, Comparison)) -> Value {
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
    merge([fields, usage_fields(search.usage)])
}

fn cells(comparison: &Comparison) -> impl Iterator<Item = String> {
    let Comparison { turn, search } = comparison;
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

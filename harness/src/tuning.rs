//! The report of a tuning run.

use itertools::chain;
use serde_json::{Value, json};

use crate::engine::built_in::TUNED;
use crate::engine::built_in::tune::{Fit, Outcome, Settings, Weights};
use crate::report::{Table, counted, grouped};
use crate::{Engine, Error, Report};

/// What came of tuning the weights `start`.
pub fn report(settings: &Settings, start: &Weights, outcome: &Outcome) -> Result<Report, Error> {
    let mut rows = Vec::new();
    for ((name, was), (_, now)) in start.iter().zip(outcome.weights.iter()) {
        rows.push(json!({
            "name": name,
            "opening": now[0],
            "ending": now[1],
            "start_opening": was[0],
            "start_ending": was[1],
        }));
    }
    let document = json!({
        "engine": TUNED,
        "seed": settings.seed,
        "games": settings.games,
        "generations": settings.generations,
        "spread": settings.spread,
        "training": fit_fields(outcome.training),
        "held_out": fit_fields(outcome.held_out),
        "match": { "wins": outcome.wins, "draws": outcome.draws, "losses": outcome.losses },
        "built_in": outcome.weights == Weights::tuned(),
        "weights": rows,
    });
    let text = describe(Engine::named(TUNED)?.title(), settings, start, outcome);
    Ok(Report::new(text, document, rows))
}

fn fit_fields(fit: Fit) -> Value {
    json!({ "positions": fit.positions, "error_before": fit.before, "error_after": fit.after })
}

fn describe(title: &str, settings: &Settings, start: &Weights, outcome: &Outcome) -> String {
    let pairs = start.iter().zip(outcome.weights.iter());
    let weights = pairs.map(|((name, was), (_, now))| {
        let numbers = [now[0], was[0], now[1], was[1]].map(|number| number.to_string());
        chain![[name.to_owned()], numbers]
    });
    let weights = Table::of(&["Feature", ">Opening", ">Was", ">Ending", ">Was"], weights);
    let fits = [
        ("training", outcome.training),
        ("held out", outcome.held_out),
    ];
    let errors = fits.map(|(name, fit)| {
        let [before, after] = [fit.before, fit.after].map(|error| format!("{error:.5}"));
        [name.into(), grouped(fit.positions as u64), before, after]
    });
    let errors = Table::of(&["Games", ">Positions", ">Error before", ">After"], errors);
    let mut text = format!(
        "{title} (a reconstruction), tuned natively: seed {}, {}, {}\n\n{weights}\n{errors}\n\
         Weights are in centipawns. Errors are mean squares, in points of a game.\n",
        settings.seed,
        counted(settings.games as usize, "game"),
        counted(settings.generations as usize, "generation"),
    );
    if settings.match_games > 0 {
        let (wins, draws, losses) = (outcome.wins, outcome.draws, outcome.losses);
        text += &format!(
            "Against the starting weights they won {wins}, drew {draws} and lost {losses}.\n"
        );
    }
    if outcome.weights == Weights::tuned() {
        text += &format!("These are the weights that {title} plays by.\n");
    }
    text
}

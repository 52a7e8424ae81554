//! Putting each position of a suite to a freshly booted engine: a search, a perft or an evaluation.

use itertools::chain;
use serde_json::{Value, json};

use crate::chess::{Collection, Move, Record};
use crate::fields::{config_fields, heading, limits_field, merge, usage_fields};
use crate::game::Side;
use crate::report::{Table, grouped, seconds};
use crate::{Config, Error, Evaluation, Executor, Limits, Report, SearchResult};

const MAX_PLIES_SHOWN: usize = 5;

/// Searches each position. The report passes if there is a `bm` or an `am`, and every one is met.
pub fn search(
    config: &Config,
    positions: &Collection,
    limits: &Limits,
    executor: impl Executor,
) -> Result<Report, Error> {
    let searches = executor.map(positions.records(), |record| {
        let result = config.boot_at(&record.position)?.search(limits)?;
        Ok::<_, Error>((record, result))
    })?;
    let verdicts =
        (searches.iter()).filter_map(|(record, result)| record.is_solved_by(result.best));
    let (tested, solved) = (verdicts.clone().count(), verdicts.filter(|&v| v).count());
    let headings = [
        "Position", "Best", ">Score", ">Depth", ">Nodes", ">Time", "Solved", "Line",
    ];
    let table = Table::of(&headings, searches.iter().map(search_cells));
    let rows: Vec<Value> = searches.iter().map(search_row).collect();
    let results = json!({ "results": rows, "tested": tested, "solved": solved });
    let document = merge([config_fields(config)?, limits_field(limits), results]);
    let report = Report::new(format!("{}\n{table}", heading(config)), document, rows);
    let summary = format!("solved {solved} of {tested}");
    Ok(scored(report, solved, tested, summary))
}

/// Counts the paths of `depth` plies from each position. The report passes if the file gives any
/// counts, and every one is right.
pub fn perft(
    config: &Config,
    positions: &Collection,
    depth: u8,
    executor: impl Executor,
) -> Result<Report, Error> {
    let counts = executor.map(positions.records(), |record| {
        let mut session = config.boot_at(&record.position.without_history())?;
        Ok::<_, Error>((record, session.perft(depth)?))
    })?;
    let (mut cells, mut rows, mut tested, mut right) = (Vec::new(), Vec::new(), 0, 0);
    for (record, nodes) in counts {
        let expected = record.perft_counts.get(&depth).copied();
        tested += usize::from(expected.is_some());
        right += usize::from(expected == Some(nodes));
        let verdict = match expected {
            None => String::new(),
            Some(expected) if expected == nodes => "yes".to_owned(),
            Some(expected) => format!("NO ({expected})"),
        };
        cells.push([record.label(), nodes.to_string(), verdict]);
        let fen = record.position.fen();
        rows.push(json!({ "fen": fen, "id": record.id, "nodes": nodes, "expected": expected }));
    }
    let table = Table::of(&["Position", ">Paths", "Expected"], cells);
    let results = json!({ "depth": depth, "results": rows });
    let document = merge([config_fields(config)?, results]);
    let report = Report::new(format!("{}\n{table}", heading(config)), document, rows);
    let summary = format!("{right} of {tested} counts are as expected");
    Ok(scored(report, right, tested, summary))
}

/// Asks for the static score of each position, term by term.
pub fn evaluate(
    config: &Config,
    positions: &Collection,
    executor: impl Executor,
) -> Result<Report, Error> {
    let scores = executor.map(positions.records(), |record| {
        let evaluation = config.boot_at(&record.position)?.evaluate()?;
        Ok::<_, Error>((record, evaluation))
    })?;
    let (mut text, mut results, mut rows) = (heading(config), Vec::new(), Vec::new());
    for (record, evaluation) in &scores {
        text += &describe(record, evaluation);
        let position = json!({ "fen": record.position.fen(), "id": record.id });
        results.push(merge([position.clone(), json!(evaluation)]));
        let terms = (evaluation.terms.iter()).map(|term| (&term.name, term.score_cp));
        let total = json!({ "score_cp": evaluation.score_cp });
        rows.push(merge([position, total, Value::from_iter(terms)]));
    }
    let document = merge([config_fields(config)?, json!({ "results": results })]);
    Ok(Report::new(text, document, rows))
}

/// Ends a report with the `summary` of its tests, if it had any.
fn scored(mut report: Report, passed: usize, tested: usize, summary: String) -> Report {
    if tested > 0 {
        report.text += &format!("\n{summary}\n");
    }
    report.failure = (passed < tested || tested == 0).then_some(summary);
    report
}

fn search_row((record, result): &(Record, SearchResult)) -> Value {
    merge([
        json!({
            "fen": record.position.fen(),
            "id": record.id,
            "best": result.best,
            "score_cp": result.score.centipawns(),
            "mate": result.score.mate(),
            "depth": result.depth,
            "nodes": result.nodes,
            "leaves": result.leaves,
            "generated": result.generated,
        }),
        usage_fields(result.usage),
        json!({
            "book": result.from_book,
            "pv": result.variation(),
            "bm": record.best_moves,
            "am": record.avoid_moves,
            "solved": record.is_solved_by(result.best),
        }),
    ])
}

fn search_cells((record, result): &(Record, SearchResult)) -> impl Iterator<Item = String> {
    let position = &record.position;
    let best = match result.best {
        Some(best) => position.san(best),
        None if position.in_check() => "(checkmate)".to_owned(),
        None => "(stalemate)".to_owned(),
    };
    let mut line = position.san_line(result.variation());
    line.truncate(MAX_PLIES_SHOWN);
    let outcome = [verdict(record, result.best), line.join(" ")];
    chain![[record.label(), best], effort_cells(result), outcome]
}

/// A search's score, depth, nodes and time.
pub(crate) fn effort_cells(result: &SearchResult) -> [String; 4] {
    let score = match result.from_book {
        true => "book".to_owned(),
        false => result.score.to_string(),
    };
    let time = result
        .usage
        .map_or(String::new(), |usage| seconds(usage.time));
    [score, result.depth.to_string(), grouped(result.nodes), time]
}

fn verdict(record: &Record, best: Option<Move>) -> String {
    match (record.is_solved_by(best), record.best_moves.first()) {
        (None, _) => String::new(),
        (Some(true), _) => "yes".to_owned(),
        (Some(false), Some(&wanted)) => format!("no ({})", record.position.san(wanted)),
        (Some(false), None) => "no".to_owned(),
    }
}

fn describe(record: &Record, evaluation: &Evaluation) -> String {
    let side = format!(">Centipawns for {}", Side::to_move(&record.position));
    let terms = (evaluation.terms.iter()).map(|term| (&term.name[..], term.score_cp));
    let rows = terms.chain([("total", evaluation.score_cp)]);
    let table = Table::of(
        &["Term", &side],
        rows.map(|(name, score)| [name.to_owned(), score.to_string()]),
    );
    let id: String = record.id.iter().map(|id| format!("{id}\n")).collect();
    format!("\n{id}{}\n{table}", record.position.fen())
}

//! A program's profile as tables and as JSON.

use std::time::Duration;

use serde_json::{Value, json};

use crate::Report;
use crate::fields::{merge, nanos, run_fields};
use crate::inspect::{Cost, ProgramProfile};
use crate::program::Setup;
use crate::report::{Table, grouped, seconds};

/// The report of the program called `name`. Its text has the `top` routines and lines.
pub fn program_report(
    name: &str,
    setup: &Setup,
    profile: &ProgramProfile,
    console: &[u8],
    top: usize,
) -> Report {
    let total = profile.total.time();
    let share = |cost: Cost| (cost.time()).div_duration_f64(total.max(Duration::from_nanos(1)));
    let row = |what: Value, cost: Cost| {
        let (instructions, time) = (cost.instructions, nanos(cost.time()));
        let cost =
            json!({ "instructions": instructions, "simulated_ns": time, "share": share(cost) });
        merge([what, cost])
    };
    let routines =
        (profile.routines.iter()).map(|(name, cost)| row(json!({ "name": name }), *cost));
    let lines = Vec::from_iter(profile.lines.iter().map(|(line, cost)| {
        let place = json!({ "file": line.file, "line": line.number, "text": line.text });
        row(place, *cost)
    }));
    let routines = Vec::from_iter(routines);
    let document = merge([
        json!({ "program": name }),
        run_fields(setup, &profile.run, console),
        json!({ "routines": routines, "lines": lines }),
    ]);

    let cells = |name: String, cost: Cost, source: String| {
        let percentage = format!("{:.1}%", 100.0 * share(cost));
        [
            name,
            percentage,
            seconds(cost.time()),
            grouped(cost.instructions),
            source,
        ]
    };
    let headings = |first| [first, ">Share", ">Time", ">Instructions", "Source"];
    let by_routine = (profile.routines.iter().take(top))
        .map(|(name, cost)| cells(name.clone(), *cost, String::new()));
    let by_line = (profile.lines.iter().take(top))
        .map(|(it, cost)| cells(format!("{}:{}", it.file, it.number), *cost, it.text.clone()));
    let text = format!(
        "{name} on {}\n{} instructions in {} of processor time\n\n{}\n{}",
        setup.machine.label(setup.cpus),
        grouped(profile.total.instructions),
        seconds(total),
        Table::of(&headings("Routine"), by_routine),
        Table::of(&headings("Line"), by_line),
    );
    let rows = if lines.is_empty() { routines } else { lines };
    Report::new(text.trim_end().to_owned() + "\n", document, rows)
}

//! The figures of speed.md and fidelity.md.

use std::collections::HashSet;

use serde_json::Value;

use super::{LACHEX, ONNO, OSTRICH, OSTRICH_75, SPECTOR, UNOPTIMISED, variants};
use crate::format::{list, number, rounded, table, text, whole};
use crate::measurement::{Canary, Figures, Kind, Measurement};

pub fn all() -> Vec<Measurement> {
    vec![
        Measurement {
            name: "hockney",
            kind: Kind::Simulated,
            commands: vec!["cargo test --workspace --test cray hockney -- --nocapture".into()],
            fields: "loops",
            canaries: &[LACHEX, Canary::File("sim-cray/tests/data/hockney.cal")],
            figures: hockney,
        },
        Measurement {
            name: "livermore",
            kind: Kind::Simulated,
            commands: vec![
                "cargo test --workspace --test cray livermore_rates -- --nocapture".into(),
            ],
            fields: "kernels,rows",
            canaries: &[LACHEX, Canary::File("sim-cray/tests/data/livermore.cal")],
            figures: livermore,
        },
        Measurement {
            name: "rates",
            kind: Kind::Simulated,
            commands: variants(
                "ironmate bench ostrich ostrich75 lachex spector onno",
                ["", "--no-optimise"],
            ),
            fields: "runs.engine,machine,nps",
            canaries: &[OSTRICH, OSTRICH_75, LACHEX, SPECTOR, ONNO, UNOPTIMISED],
            figures: node_rates,
        },
        Measurement {
            name: "host",
            kind: Kind::Host,
            commands: vec!["cargo bench --bench peers".into()],
            fields: "host,simulators,cold,launch",
            canaries: &[],
            figures: host,
        },
    ]
}

/// The first two loops are on Hockney's machine, and the last two on the X-MP/48.
fn hockney(outputs: &[Value]) -> Figures {
    let loops = list(&outputs[0]["loops"]);
    let rows = [
        ("Dyad, Mflop/s", 0, "mflops", 70),
        ("Triad, Mflop/s", 1, "mflops", 148),
        ("Dyad, half-performance length", 0, "n_half", 53),
        ("Triad, half-performance length", 1, "n_half", 60),
    ];
    let rows = rows.map(|(label, index, key, hardware)| {
        let [his, later] = [index, index + 2].map(|index| rounded(&loops[index][key]));
        vec![label.to_owned(), hardware.to_string(), his, later]
    });
    let heading = "Loop|>Hardware|>`xmp22`|>`xmp48`";
    vec![("table", table(heading, rows))]
}

/// The first two rows are the machines that were measured, and the others are changed ones.
fn livermore(outputs: &[Value]) -> Figures {
    let kernels = list(&outputs[0]["kernels"])
        .iter()
        .map(|kernel| format!("|>Kernel {kernel}"));
    let kernels: String = kernels.collect();
    let row = |label: String, cells: Vec<String>| [vec![label], cells].concat();
    let errors = |run: &Value| {
        let pairs = list(&run["mflops"]).iter().zip(list(&run["real"]));
        let error = |(ours, real)| format!("{:+.1}%", 100.0 * (number(ours) / number(real) - 1.0));
        row(
            format!("`{}`", text(&run["machine"])),
            pairs.map(error).collect(),
        )
    };
    let (measured, changed) = list(&outputs[0]["rows"]).split_at(2);
    let rates = measured
        .iter()
        .zip(["X-MP, 8.5 ns", "Y-MP"])
        .flat_map(|(run, name)| {
            let real = list(&run["real"])
                .iter()
                .map(|rate| format!("{:.0}", number(rate)));
            [row(format!("{name}, Mflop/s"), real.collect()), errors(run)]
        });
    let heading = format!("Machine{kernels}");
    vec![
        ("table", table(&heading, rates)),
        ("changed", table(&heading, changed.iter().map(errors))),
    ]
}

/// The first run of each engine, which is on one processor of its usual machine.
fn node_rates(outputs: &[Value]) -> Figures {
    let (optimised, plain) = (list(&outputs[0]["runs"]), list(&outputs[1]["runs"]));
    let mut engines = HashSet::new();
    let pairs = optimised.iter().zip(plain);
    let firsts = pairs.filter(|(run, _)| engines.insert(text(&run["engine"])));
    let rows = firsts.map(|(run, plain)| {
        let [engine, machine] = ["engine", "machine"].map(|key| format!("`{}`", text(&run[key])));
        vec![
            engine,
            machine,
            rounded(&run["nps"]),
            rounded(&plain["nps"]),
        ]
    });
    let heading = "Engine|Machine|>Nodes a second|>With `--no-optimise`";
    vec![("table", table(heading, rows))]
}

fn host(outputs: &[Value]) -> Figures {
    let rows = |key: &str| list(&outputs[0][key]).iter();
    let millions = |rate: &Value| whole(number(&rate["median"]) / 1e6);
    let simulators = rows("simulators").map(|row| {
        let stand_in = match row["simh_runs_it"] == true {
            true => "",
            false => " on `sieve.ab`",
        };
        vec![
            text(&row["program"]),
            millions(&row["rate"]),
            millions(&row["simh_rate"]) + stand_in,
            with_spread(&row["ratio"], 1.0),
            with_spread(&row["speed"], 1.0),
        ]
    });
    let cold = rows("cold").map(|row| {
        vec![
            format!("`{}`", text(&row["engine"])),
            row["cpus"].to_string(),
            millions(&row["cold_rate"]),
            millions(&row["warm_rate"]),
            with_spread(&row["ratio"], 1.0),
        ]
    });
    let launch = rows("launch").map(|row| {
        let megabytes = |key: &str| format!("{:.0} MB", number(&row[key]));
        vec![
            text(&row["engine"]),
            with_spread(&row["readyok_s"], 1e3),
            megabytes("short_mb"),
            megabytes("long_mb"),
        ]
    });
    let simulators = table(
        "Program|>M instructions a second|>SIMH's|>Ratio|>Times the real machine's speed",
        simulators,
    );
    let cold = table(
        "Engine|>CPUs|>Cold, M instructions a second|>Warm|>Ratio",
        cold,
    );
    let launch = table(
        "Engine|>Milliseconds to `readyok`|>Peak memory|>Ten times as long",
        launch,
    );
    vec![
        ("hardware", text(&outputs[0]["host"])),
        ("simulators", simulators),
        ("cold", cold),
        ("launch", launch),
    ]
}

/// A median, and in brackets the least and the most, all multiplied by `scale`.
fn with_spread(figure: &Value, scale: f64) -> String {
    let figures = ["median", "least", "most"].map(|key| scale * number(&figure[key]));
    let places = usize::from(figures[0] < 100.0) + usize::from(figures[0] < 10.0);
    let [median, least, most] = figures.map(|figure| match places {
        0 => whole(figure),
        _ => format!("{figure:.places$}"),
    });
    format!("{median} ({least} to {most})")
}

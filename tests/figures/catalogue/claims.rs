//! The findings of claims.md, and the table of the README.

use serde_json::Value;

use super::{LACHEX, OSTRICH};
use crate::format::{find, list, number, percent, rounded, table, text};
use crate::measurement::{Canary, Figures, Kind, Measurement};

const PUBLISHED: Canary = Canary::Run(
    "ironmate claims --published",
    "claims.finding,bands,readings,effects lengths",
);
const RATES: &str = "claims.id claims.readings.nps,simulated_generation_share";

pub fn all() -> Vec<Measurement> {
    let on_both = |bench: &str| {
        ["--held-out", "--positions $MORE_GAMES"].map(|it| format!("ironmate bench {bench} {it}"))
    };
    vec![
        Measurement {
            name: "claims",
            kind: Kind::Simulated,
            commands: vec![
                "ironmate claims --published --svg docs/claims.svg --html docs/claims.html".into(),
            ],
            fields: "claims.id,program,year,machine,cpus,verdict,finding,depends_on,bands
                claims.documented_low_nps,documented_high_nps,documented_generation_share,ratio
                claims.documented_instructions_per_node,unoptimised_factor
                claims.readings.cpus,methods,node,verdict,nps,low_nps,high_nps,sampling_error
                claims.readings.simulated_instructions_per_node,low_instructions_per_node
                claims.readings.high_instructions_per_node,simulated_generation_share
                claims.readings.simulated_bookkeeping_share,simulated_evaluation_share
                claims.effects.input,change,factor
                lengths.engine,cpus,profiled,positions,check,check_error lengths.points.nps,limits",
            canaries: &[
                PUBLISHED,
                Canary::File("docs/claims.svg"),
                Canary::File("docs/claims.html"),
            ],
            figures,
        },
        Measurement {
            name: "claims-quick",
            kind: Kind::Simulated,
            commands: vec![
                "ironmate claims".into(),
                "ironmate claims --published".into(),
            ],
            fields: RATES,
            canaries: &[Canary::File("harness/src/data/claims.journal")],
            figures: |outputs| vec![("gap", percent(greatest_gap(outputs)))],
        },
        Measurement {
            name: "claims-more-games",
            kind: Kind::Outside("MORE_GAMES"),
            commands: [
                "ostrich --cpus 1 --time 20s",
                "lachex --cpus 1 --time 200ms",
            ]
            .map(on_both)
            .concat(),
            fields: "runs.nps",
            canaries: &[OSTRICH, LACHEX],
            figures: |outputs| {
                let nps = |index: usize| number(&outputs[index]["runs"][0]["nps"]);
                let change =
                    |first| format!("{:+.1}%", 100.0 * (nps(first + 1) / nps(first) - 1.0));
                vec![("ostrich", change(0)), ("lachex", change(2))]
            },
        },
    ]
}

/// Between the rates of two studies, over the readings of every claim that is not a split of time.
fn greatest_gap(studies: &[Value]) -> f64 {
    let rates = |study: &Value| {
        let readings = list(&study["claims"])
            .iter()
            .flat_map(|it| list(&it["readings"]));
        let readings = readings.filter(|it| it["simulated_generation_share"].is_null());
        Vec::from_iter(readings.map(|it| number(&it["nps"])))
    };
    let pairs = rates(&studies[0]).into_iter().zip(rates(&studies[1]));
    pairs
        .map(|(quick, full)| (quick / full - 1.0).abs())
        .fold(0.0, f64::max)
}

fn figures(outputs: &[Value]) -> Figures {
    let claims = list(&outputs[0]["claims"]);
    let tested = || claims.iter().filter(|it| !list(&it["readings"]).is_empty());
    let statements =
        tested().map(|it| format!("- **{}.** {}\n", text(&it["id"]), text(&it["finding"])));
    vec![
        ("summary", summary(claims)),
        (
            "statements",
            format!("\n{}", statements.collect::<String>()),
        ),
        ("readings", readings(tested())),
        ("bands", bands(tested())),
        (
            "neighbours",
            neighbours(find(&outputs[0]["claims"], "id", "O1")),
        ),
        ("lengths", lengths(list(&outputs[0]["lengths"]))),
    ]
}

fn summary(claims: &[Value]) -> String {
    let row = |claim: &Value| {
        let (id, program, readings) = (
            text(&claim["id"]),
            text(&claim["program"]),
            list(&claim["readings"]),
        );
        let [simulated, range] = readings.first().map(result).unwrap_or_default();
        let questions = Vec::from_iter(list(&claim["depends_on"]).iter().map(text));
        let verdict = match text(&claim["verdict"]) {
            verdict if !questions.is_empty() => format!("{verdict} on {}", questions.join(", ")),
            verdict if verdict == "untested" && !readings.is_empty() => "no figure".into(),
            verdict => verdict,
        };
        let name = format!("{id}: {program}, {}", claim["year"]);
        vec![
            name,
            machine(claim),
            documented(claim),
            simulated,
            range,
            verdict,
        ]
    };
    table(
        "Claim|Run on|>Documented|>Simulated|>Range|Verdict",
        claims.iter().map(row),
    )
}

fn machine(claim: &Value) -> String {
    match (claim["machine"].as_str(), &claim["cpus"]) {
        (None, _) => String::new(),
        (Some(model), cpus) if cpus == 1 => format!("`{model}`"),
        (Some(model), cpus) => format!("`{model}` x{cpus}"),
    }
}

fn documented(claim: &Value) -> String {
    let ends = ["low", "high"].map(|end| &claim[format!("documented_{end}_nps")]);
    match (&claim["documented_instructions_per_node"], ends) {
        (Value::Null, [Value::Null, _]) if claim["documented_generation_share"].is_null() => {
            "none".into()
        }
        (Value::Null, [Value::Null, _]) => "thirds".into(),
        (Value::Null, [low, high]) if low == high => rounded(low),
        (Value::Null, ends) => ends.map(rounded).join(" to "),
        (instructions, _) => format!("{} a node", rounded(instructions)),
    }
}

/// A reading's result and its range: a split of time, instructions a node, or else a rate.
fn result(reading: &Value) -> [String; 2] {
    let range = |name: &str| {
        ["low", "high"]
            .map(|end| rounded(&reading[format!("{end}_{name}")]))
            .join(" to ")
    };
    let share = |group| reading[format!("simulated_{group}_share")].as_f64();
    match (
        ["generation", "bookkeeping", "evaluation"].map(share),
        &reading["simulated_instructions_per_node"],
    ) {
        ([Some(a), Some(b), Some(c)], _) => {
            let shares = [a, b, c].map(|share| format!("{:.0}", 100.0 * share));
            [shares.join("/") + "%", String::new()]
        }
        (_, Value::Null) => [rounded(&reading["nps"]), range("nps")],
        (_, instructions) => [
            format!("{} a node", rounded(instructions)),
            range("instructions_per_node"),
        ],
    }
}

/// A row for each run, with the two meanings of a node side by side.
fn readings<'a>(claims: impl Iterator<Item = &'a Value>) -> String {
    let mut rows = Vec::new();
    for claim in claims {
        let is_same_run =
            |a: &Value, b: &Value| (&a["cpus"], &a["methods"]) == (&b["cpus"], &b["methods"]);
        for readings in list(&claim["readings"]).chunk_by(is_same_run) {
            let methods = readings[0]["methods"]
                .as_object()
                .unwrap()
                .values()
                .map(text);
            let error = format!("{:.1}%", 100.0 * number(&readings[0]["sampling_error"]));
            let is_split = !readings[0]["simulated_generation_share"].is_null();
            let mut row = vec![text(&claim["id"]), readings[0]["cpus"].to_string()];
            row.extend([
                Vec::from_iter(methods).join(", "),
                if is_split { String::new() } else { error },
            ]);
            for reading in readings {
                let figures = match result(reading) {
                    [value, range] if range.is_empty() => value,
                    [value, range] => format!("{value} ({range})"),
                };
                row.extend([figures, text(&reading["verdict"]).replace("untested", "")]);
            }
            row.resize(8, String::new());
            rows.push(row);
        }
    }
    let heading =
        "Claim|>CPUs|Method|>Sampling error|>Moves made|Verdict|>Positions scored|Verdict";
    table(heading, rows)
}

fn bands<'a>(claims: impl Iterator<Item = &'a Value>) -> String {
    let row = |claim: &Value| {
        let band = |verdict: &str| {
            let mut bands = list(&claim["bands"]).iter();
            let band = bands.find(|band| band["verdict"] == verdict);
            band.map_or("none".to_owned(), |band| {
                match [&band["from"], &band["to"]] {
                    [Value::Null, to] => format!("under {}", rounded(to)),
                    [from, Value::Null] => format!("over {}", rounded(from)),
                    ends => ends.map(rounded).join(" to "),
                }
            })
        };
        let plain = number(&claim["readings"][0]["nps"]) * number(&claim["unoptimised_factor"]);
        let mut row = vec![text(&claim["id"])];
        row.extend(["attainable", "consistent", "undecided", "implausible"].map(band));
        row.push(rounded(&plain.into()));
        row
    };
    let rows = claims.filter(|claim| !claim["ratio"].is_null()).map(row);
    let heading =
        "Claim|>`attainable`|>`consistent`|>`undecided`|>`implausible`|>Ours, unoptimised";
    table(heading, rows)
}

fn neighbours(claim: &Value) -> String {
    let effects = list(&claim["effects"])
        .iter()
        .filter(|it| it["input"] == "machine");
    let rate = |it: &Value| number(&claim["readings"][0]["nps"]) * number(&it["factor"]);
    let names = Vec::from_iter(
        effects
            .clone()
            .map(|it| format!(">`{}`", text(&it["change"]))),
    );
    table(
        &names.join("|"),
        [effects.map(|it| rounded(&rate(it).into())).collect()],
    )
}

fn lengths(all: &[Value]) -> String {
    let row = |series: &Value| {
        let points = list(&series["points"]);
        let longest = number(&points[points.len() - 1]["nps"]);
        let shorter = points[..points.len() - 1].iter().map(|point| {
            let seconds = number(&point["limits"]["time_ns"]) / 1e9;
            let share = percent(number(&point["nps"]) / longest);
            format!("{share} at {} s", (seconds * 100.0).round() / 100.0)
        });
        let check = series["check"].as_f64().map(|check| {
            let error = number(&series["check_error"]);
            format!("{:+.1}% ± {:.1}%", 100.0 * (check - 1.0), 100.0 * error)
        });
        vec![
            format!("`{}`", text(&series["engine"])),
            series["cpus"].to_string(),
            series["positions"].to_string(),
            Vec::from_iter(shorter).join(", "),
            check.unwrap_or_default(),
        ]
    };
    let rows = all.iter().filter(|it| it["profiled"] == false).map(row);
    table(
        "Engine|>CPUs|>Positions|Rate, against that at three minutes|>Check",
        rows,
    )
}

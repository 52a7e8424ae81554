//! The figures of vector-movegen.md that are not in its console blocks.

use serde_json::Value;

use super::{LACHEX, ONNO, variants};
use crate::format::{find, list, number, percent, ratio, rounded, table, text, whole};
use crate::measurement::{Canary, Figures, Kind, Measurement};

const COMMAND: &str = "ironmate movegen --nodes 0";
const CANARIES: &[Canary] = &[
    LACHEX,
    ONNO,
    Canary::Run(
        "ironmate movegen --nodes 0 --generator mailbox,packed --detector gather",
        "generators.clocks detectors.clocks",
    ),
];

/// The other machines' images are compiled when wanted, and their times are their own.
const MACHINE_CANARIES: &[Canary] = &[
    LACHEX,
    ONNO,
    Canary::Run(
        "ironmate machines cray1 xmp22 ymp",
        "machines.parameters.value",
    ),
    Canary::Run(
        "ironmate movegen --nodes 0 --generator fill --detector loop --machine cray1",
        "image generators.clocks detectors.clocks",
    ),
];

const POSITIONS: [&str; 3] = [
    "8/8/4k3/8/4P3/4K3/8/8 w - -",
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -",
    "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - -",
];
const SETTINGS: [&str; 4] = ["chaining=off", "ports=1", "banks=16", "second_logical=on"];

pub fn all() -> Vec<Measurement> {
    vec![
        Measurement {
            name: "magics",
            kind: Kind::Simulated,
            commands: variants(COMMAND, ["--generator magic --detector magic"]),
            fields: "generators.clocks,multiply_clocks detectors.clocks,multiply_clocks",
            canaries: CANARIES,
            figures: multiplies,
        },
        Measurement {
            name: "movegen-positions",
            kind: Kind::Simulated,
            commands: variants(COMMAND, POSITIONS.map(|fen| format!("--fen \"{fen}\""))),
            fields: "generators.name,moves,calls,clocks",
            canaries: CANARIES,
            figures: by_position,
        },
        Measurement {
            name: "movegen-settings",
            kind: Kind::Simulated,
            commands: variants(COMMAND, SETTINGS.map(|setting| format!("--set {setting}"))),
            fields: "generators.name,calls,clocks detectors.name,calls,clocks",
            canaries: CANARIES,
            figures: by_setting,
        },
        Measurement {
            name: "movegen-machines",
            kind: Kind::Simulated,
            commands: vec!["ironmate movegen --machine cray1,xmp22,xmp48,ymp".into()],
            fields: "machines.machine machines.generators.name,calls,clocks,default \
                machines.detectors.name,calls,clocks,default \
                machines.generators.search.nps machines.detectors.search.nps",
            canaries: MACHINE_CANARIES,
            figures: by_machine,
        },
    ]
}

fn multiplies(outputs: &[Value]) -> Figures {
    let share = |methods: &str| {
        let magic = &outputs[0][methods][0];
        percent(number(&magic["multiply_clocks"]) / number(&magic["clocks"]))
    };
    vec![
        ("generator", share("generators")),
        ("detector", share("detectors")),
    ]
}

fn by_position(outputs: &[Value]) -> Figures {
    let labels = ["King and pawn", "Initial", "Nine queens"];
    let rows = labels.iter().zip(outputs).map(|(label, output)| {
        let moves = &output["generators"][0]["moves"];
        let mut row = vec![label.to_string(), moves.to_string()];
        row.extend(list(&output["generators"]).iter().map(mean_clocks));
        row
    });
    let heading = format!("Position|>Moves{}", generators(&outputs[0]));
    vec![("table", table(&heading, rows))]
}

fn by_setting(outputs: &[Value]) -> Figures {
    let rows = SETTINGS.iter().zip(outputs).map(|(setting, output)| {
        let mut row = vec![format!("`{setting}`")];
        row.extend(list(&output["generators"]).iter().map(mean_clocks));
        row.push(mean_clocks(find(&output["detectors"], "name", "gather")));
        row
    });
    let heading = format!("Setting{}|>`gather`", generators(&outputs[0]));
    vec![("table", table(&heading, rows))]
}

fn by_machine(outputs: &[Value]) -> Figures {
    let machines = &outputs[0]["machines"];
    let on = |name| find(machines, "machine", name);
    let names = list(machines)
        .iter()
        .map(|it| format!("|>`{}`", text(&it["machine"])));
    let heading = format!("Method{}", String::from_iter(names));
    let row = |label: String, cell: &dyn Fn(&Value) -> String| {
        Vec::from_iter([label].into_iter().chain(list(machines).iter().map(cell)))
    };
    let mut rows = Vec::new();
    for (job, methods) in [("Generator", "generators"), ("Detector", "detectors")] {
        for name in list(&on("xmp48")[methods])
            .iter()
            .map(|it| text(&it["name"]))
        {
            rows.push(row(format!("{job} `{name}`"), &|machine| {
                let all = list(&machine[methods]);
                match all.iter().find(|it| it["name"] == name) {
                    None => "cannot run".to_owned(),
                    Some(own) if all.iter().all(|it| clocks(it) >= clocks(own)) => {
                        format!("**{}**", mean_clocks(own))
                    }
                    Some(own) => mean_clocks(own),
                }
            }));
        }
    }
    rows.push(row(
        "Lachex's nodes/s, with its defaults".into(),
        &|machine| rounded(&usual_generator(machine)["search"]["nps"]),
    ));

    let share = |machine, methods: &str, one, other| {
        let [one, other] = [one, other].map(|name| find(&on(machine)[methods], "name", name));
        ratio(&one["clocks"], &other["clocks"])
    };
    let loss = |methods: &str, name| {
        let [without, with] = [
            find(&on("xmp48")[methods], "name", name),
            usual_generator(on("xmp48")),
        ];
        percent(1.0 - rate(without) / rate(with))
    };
    vec![
        ("table", table(&heading, rows)),
        (
            "fill-cray1",
            share("cray1", "generators", "fill", "mailbox"),
        ),
        (
            "fill-xmp22",
            share("xmp22", "generators", "fill", "mailbox"),
        ),
        ("packed", share("xmp48", "generators", "packed", "fill")),
        ("gather", share("xmp48", "detectors", "gather", "loop")),
        ("with-fill", loss("generators", "fill")),
        ("with-loop", loss("detectors", "loop")),
    ]
}

fn usual_generator(machine: &Value) -> &Value {
    let mut generators = list(&machine["generators"]).iter();
    generators
        .find(|it| it["default"] == true)
        .expect("one is the default")
}

fn clocks(method: &Value) -> f64 {
    number(&method["clocks"])
}

fn rate(method: &Value) -> f64 {
    number(&method["search"]["nps"])
}

/// Each assertion is a sentence of "Which method wins on which machine".
#[test]
fn the_measurements_bear_out_what_the_guide_concludes() {
    let machines = &crate::RESULTS.output("movegen-machines")["machines"];
    let on = |name| find(machines, "machine", name);
    let generator = |machine, name| find(&on(machine)["generators"], "name", name);
    let detector = |machine, name| find(&on(machine)["detectors"], "name", name);
    let cost = |machine, name| clocks(generator(machine, name));

    for machine in ["cray1", "xmp22"] {
        for scalar in ["bitboards", "magic"] {
            for other in ["mailbox", "rays", "fill"] {
                assert!(
                    cost(machine, scalar) < cost(machine, other),
                    "{machine} {scalar} {other}"
                );
            }
        }
        assert_eq!(usual_generator(on(machine))["name"], "bitboards");
        let share = cost(machine, "fill") / cost(machine, "mailbox");
        assert!((0.85..1.15).contains(&share), "{machine}: {share}");
        assert!(cost(machine, "fill") > cost(machine, "rays"), "{machine}");
    }
    let vector_share = |machine| cost(machine, "fill") / cost(machine, "mailbox");
    assert!(vector_share("cray1") > vector_share("xmp22"));
    for machine in ["xmp48", "ymp"] {
        for (methods, winner) in [("generators", "packed"), ("detectors", "gather")] {
            let best = find(&on(machine)[methods], "name", winner);
            assert_eq!(best["default"], true, "{machine} {winner}");
            for other in list(&on(machine)[methods]) {
                let keeps_up = methods == "detectors" && other["name"] == "magic";
                let margin = if keeps_up { 1.05 } else { 1.0 };
                assert!(clocks(best) <= margin * clocks(other), "{machine} {other}");
            }
        }
        assert!(cost(machine, "inc") > cost(machine, "fill"));
        assert!(rate(generator(machine, "inc")) > rate(generator(machine, "fill")));
        assert!(rate(detector(machine, "loop")) < rate(generator(machine, "fill")));
    }
    assert!(cost("ymp", "packed") > cost("xmp48", "packed"));
    let rates = list(machines).iter().map(|it| rate(usual_generator(it)));
    assert!(rates.is_sorted());
}

/// A column for each generator.
fn generators(output: &Value) -> String {
    (list(&output["generators"]).iter())
        .map(|generator| format!("|>`{}`", text(&generator["name"])))
        .collect()
}

fn mean_clocks(method: &Value) -> String {
    whole(number(&method["clocks"]) / number(&method["calls"]))
}

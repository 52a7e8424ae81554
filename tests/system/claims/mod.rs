//! The claims harness, on searches of one position.

mod files;
mod journal;
mod published;

use std::fs;

use assert_cmd::Command;
use ironmate::Machine;
use serde_json::{Map, Value, json};
use sim_core::Unit;
use tempfile::TempDir;

use crate::support::{ironmate, json, stdout};

const FEN: &str = "r1bq1rk1/pp3ppp/2n1pn2/3p4/2PP4/2N2N2/PP3PPP/R2QKB1R w KQ - 0 15";

/// Ostrich on one Nova, with some fields changed.
fn claim(id: &str, changes: Value) -> Value {
    let mut claim = json!({
        "id": id, "program": "Ostrich", "engine": "ostrich", "year": 1980,
        "machine": "Nova 4", "model": "nova4", "processors": 1, "figure": "a figure",
        "rate": { "nodes": 20_000, "seconds": 180 }, "source": "a booklet",
    });
    for (name, value) in changes.as_object().unwrap() {
        claim[name] = value.clone();
    }
    claim
}

fn file(claims: &[Value]) -> String {
    format!("{:#}", json!({ "schema": 1, "claims": claims }))
}

fn test(claims: &[Value], arguments: &str) -> Command {
    let mut command = ironmate(&format!("claims --claims - {arguments}"));
    command.write_stdin(file(claims));
    command
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// Doubles every time of a Nova, or the clock period of an X-MP.
fn doubled(model: &str) -> Map<String, Value> {
    let machine = Machine::named(model).unwrap();
    let times = machine.parameters().iter();
    let times = times.filter(|p| matches!(p.unit, Unit::Nanoseconds | Unit::Picoseconds));
    (times.map(|p| (p.name.to_owned(), json!(2 * p.value)))).collect()
}

#[test]
fn doubling_every_time_halves_the_rate() {
    let lachex = |set| json!({ "engine": "lachex", "model": "xmp48", "set": set });
    let claims = [
        claim("nova", json!({})),
        claim("slow nova", json!({ "set": doubled("nova4") })),
        claim("cray", lachex(Map::new())),
        claim("slow cray", lachex(doubled("xmp48"))),
    ];
    let document = json(test(&claims, "--nodes 300").args(["--fen", FEN]));
    for pair in document["claims"].as_array().unwrap().chunks(2) {
        let ratio = number(&pair[1]["simulated_nps"]) / number(&pair[0]["simulated_nps"]);
        // The Nova's clock interrupts keep their pace.
        assert!((ratio - 0.5).abs() < 0.005, "{}: {ratio}", pair[0]["id"]);
    }
}

#[test]
fn a_claim_a_hundred_times_too_high_is_found_against() {
    let rate = |nodes: f64| json!({ "node": "moves", "rate": { "nodes": nodes, "seconds": 1 } });
    let bench = "bench ostrich --machine nova4 --time 3m";
    let ours = number(&json(ironmate(bench).args(["--fen", FEN]))["runs"][0]["nps"]);
    let claims = [
        claim("low", rate(ours / 100.0)),
        claim("right", rate(ours)),
        claim("high", rate(ours * 100.0)),
        claim("O1 x 100", rate(11_111.0)),
    ];
    let document = json(test(&claims, "").args(["--fen", FEN]));
    let answers = |index: usize| {
        ["attainable", "reproduced", "verdict"].map(|f| document["claims"][index][f].clone())
    };
    assert_eq!(answers(0), ["yes", "no", "attainable"]);
    assert_eq!(answers(1)[1..], ["yes", "consistent"]);
    assert_eq!(answers(2), ["no", "no", "implausible"]);
    assert_eq!(answers(3), answers(2));

    let mut check = test(&claims, "right high --check");
    let failed = check.args(["--fen", FEN]).assert().code(1);
    failed.stderr("check failed: the verdict is against high\n");
}

#[test]
fn a_rate_that_still_moves_with_the_length_of_the_search_gets_no_verdict() {
    let bench = |nodes: u64| {
        let arguments = format!("bench ostrich --machine nova4 --cpus 8 --nodes {nodes} --fen");
        number(&json(ironmate(&arguments).arg(FEN))["runs"][0]["nps"])
    };
    let [sixteenth, quarter, full] = [250, 1_000, 4_000].map(bench);
    assert!(full > 1.2 * sixteenth, "{sixteenth} {full}");
    let figure = |nodes: f64| json!({ "processors": 8, "rate": { "nodes": nodes, "seconds": 1 } });
    let claims = [
        claim("exact", figure(full)),
        claim("absurd", figure(100.0 * full)),
    ];

    let folder = TempDir::new().unwrap();
    let [html, svg] = ["p.html", "p.svg"].map(|name| folder.path().join(name));
    let mut command = test(&claims, "--nodes 4000 --check --json --fen");
    command
        .arg(FEN)
        .arg("--html")
        .arg(&html)
        .arg("--svg")
        .arg(&svg);
    let checked = command.assert().code(1);
    let checked = checked.stderr("check failed: every claim that was tested is unsettled\n");
    let document: Value = serde_json::from_slice(&checked.get_output().stdout).unwrap();
    for found in document["claims"].as_array().unwrap() {
        let reading = &found["readings"][0];
        assert_eq!([&found["verdict"], &reading["verdict"]], ["unsettled"; 2]);
        assert!(found["attainable"].is_null() && found["reproduced"].is_null());
        assert!(found["reason"].as_str().unwrap().contains("still moving"));
        assert_eq!(found["bands"], json!([]));
    }
    let rates = [0, 1, 2].map(|point| number(&document["lengths"][0]["points"][point]["nps"]));
    assert_eq!(rates, [sixteenth, quarter, full]);
    let [page, chart] = [html, svg].map(|path| fs::read_to_string(path).unwrap());
    assert!(page.contains("has no verdict, since the result on 8 CPUs is still moving"));
    assert!(chart.contains("unsettled") && !chart.contains("consistent"));
}

#[test]
fn a_verdict_needs_a_tournament_move_or_a_steady_rate() {
    for (length, settling, verdict) in [
        ("", "tournament length", "attainable"),
        ("--nodes 32000", "steady", "attainable"),
        ("--nodes 100", "too short", "unsettled"),
        ("--time 1ns", "too short", "unsettled"),
    ] {
        let slow = claim(
            "A",
            json!({ "node": "moves", "rate": { "nodes": 20, "seconds": 1 } }),
        );
        let document = json(test(&[slow], &format!("{length} --fen")).arg(FEN));
        let found = &document["claims"][0];
        assert_eq!(
            [&found["readings"][0]["settling"], &found["verdict"]],
            [settling, verdict],
            "{length}"
        );
    }
}

/// Each reading's name, on searches too short for anything else.
fn readings(changes: Value) -> Vec<String> {
    let document = json(test(&[claim("A", changes)], "--nodes 32 --fen").arg(FEN));
    let readings = document["claims"][0]["readings"].as_array().unwrap().iter();
    Vec::from_iter(readings.map(|it| it["name"].as_str().unwrap().to_owned()))
}

#[test]
fn a_reading_is_made_for_all_that_a_source_leaves_open() {
    assert_eq!(
        readings(json!({})),
        ["1 CPU, moves made", "1 CPU, positions scored"]
    );
    assert_eq!(
        readings(json!({ "node": "generated" })),
        ["1 CPU, moves generated"]
    );
    let [alone, splitting, unsynchronised] = [
        "1 CPU, moves made",
        "8 CPUs, principal variation splitting, moves made",
        "8 CPUs, unsynchronised deepening, moves made",
    ];
    let of = |year, options| {
        readings(json!({ "node": "moves", "processors": null, "year": year, "options": options }))
    };
    assert_eq!(of(1986, json!({})), [alone, splitting, unsynchronised]);
    // The second method is of 1986, and a claim may also say which ran.
    assert_eq!(of(1985, json!({})), [alone, "8 CPUs, moves made"]);
    assert_eq!(of(1986, json!({ "METHOD": 1 })).len(), 2);
}

#[test]
fn a_claim_whose_readings_disagree_says_on_what_it_depends() {
    let bench = json(ironmate("bench ostrich --machine nova4 --time 3m --fen").arg(FEN));
    let rate = json!({ "nodes": bench["runs"][0]["nps"], "seconds": 1 });
    let open = claim(
        "A",
        json!({ "node": "moves", "processors": null, "rate": rate }),
    );
    let document = json(test(&[open], "--check --fen").arg(FEN));
    let found = &document["claims"][0];
    let verdicts = [0, 1].map(|index| &found["readings"][index]["verdict"]);
    assert_eq!(verdicts, ["consistent", "attainable"]);
    assert_eq!(found["verdict"], "depends");
    assert_eq!(found["depends_on"], json!(["processors"]));
    assert_eq!(
        [&found["attainable"], &found["reproduced"]],
        ["yes", "depends"]
    );
    let sentence = found["finding"].as_str().unwrap();
    let ending = "is within the range of our reconstruction with 1 CPU, and below it with 8 CPUs.";
    assert!(sentence.ends_with(ending), "{sentence}");
}

#[test]
fn a_range_of_rates_is_consistent_if_any_of_it_is() {
    let between =
        |nodes, up_to| json!({ "rate": { "nodes": nodes, "up_to": up_to, "seconds": 1 } });
    let claims = [
        claim("below", between(1, 20)),
        claim("around", between(20, 100_000)),
        claim("above", between(50_000, 100_000)),
    ];
    let document = json(test(&claims, "--fen").arg(FEN));
    let verdicts = [0, 1, 2].map(|index| &document["claims"][index]["verdict"]);
    assert_eq!(verdicts, ["attainable", "consistent", "implausible"]);
    assert_eq!(document["claims"][2]["documented_nps"], 75_000.0);
}

#[test]
fn a_depth_is_held_against_the_plies_finished_in_its_time() {
    let search = "search ostrich --machine nova4 --time 2m --no-book --fen";
    let ours = number(&json(ironmate(search).arg(FEN))["results"][0]["depth"]);
    let of = |plies: f64| json!({ "rate": null, "depth": { "plies": plies, "seconds": 120 } });
    let claims = [("1", 1.0), ("ours", ours), ("20", 20.0)].map(|(id, it)| claim(id, of(it)));
    let document = json(test(&claims, "--fen").arg(FEN));
    let verdicts = [0, 1, 2].map(|index| &document["claims"][index]["verdict"]);
    assert_eq!(verdicts, ["attainable", "consistent", "implausible"]);
    assert_eq!(document["claims"][0]["simulated_plies"], ours);
}

#[test]
fn a_run_of_fewer_positions_is_scaled_to_them_all() {
    let eight = claim(
        "A",
        json!({ "processors": 8, "node": "moves", "model": "nova" }),
    );
    let document = json(&mut test(&[eight], "--held-out=14"));
    let reading = &document["claims"][0]["readings"][0];
    let bench = |arguments: &str| {
        let bench = json(&mut ironmate(&format!(
            "bench ostrich --time 3m {arguments}"
        )));
        number(&bench["runs"][0]["nps"])
    };
    let scale = bench("--held-out=14") / bench("--held-out=12");
    let expected = scale * bench("--machine nova --cpus 8 --held-out=12");
    assert!((number(&reading["nps"]) / expected - 1.0).abs() < 1e-9);
    assert!(number(&reading["sampling_error"]) > 0.0);
}

#[test]
fn results_ignore_threads_and_each_effect_is_of_two_real_runs() {
    let run = |jobs: &str| {
        let mut command = ironmate("claims l1 L4 C1 --nodes 200 --jobs");
        let mut document = json(command.args([jobs, "--fen", FEN]));
        document["host"].take();
        document
    };
    let document = run("1");
    assert_eq!(document, run("3"));

    let [rate, split, other] = [0, 1, 2].map(|index| &document["claims"][index]);
    let repeat = |command: &str| {
        let arguments = command.strip_prefix("ironmate ").unwrap();
        json(ironmate(arguments).args(["--fen", FEN]))
    };
    let nps_of = |index: &Value| {
        let run = &document["runs"][index.as_u64().unwrap() as usize];
        let again = &repeat(run["command"].as_str().unwrap())["runs"][0];
        assert_eq!(again["image"], run["image"]);
        number(&again["nps"])
    };
    for effect in rate["effects"].as_array().unwrap() {
        let factor = nps_of(&effect["run"]) / nps_of(&effect["reference_run"]);
        assert!(
            (number(&effect["factor"]) - factor).abs() < 1e-9,
            "{effect}"
        );
        assert_eq!(effect["in_range"], effect["input"] != "code quality");
    }
    assert!(nps_of(&rate["slow_run"]) < nps_of(&rate["fast_run"]));
    let [low, nps, high] = ["low_nps", "simulated_nps", "high_nps"].map(|f| number(&rate[f]));
    assert!(low < nps && nps < high);

    // 50,000 nodes a second at 9.5 ns.
    let allowed = |index: usize| number(&rate["readings"][index]["allowed_clocks_per_node"]);
    assert_eq!([allowed(0).round(), allowed(4).round()], [2105.0, 8421.0]);

    let command = split["command"].as_str().unwrap();
    for group in repeat(command)["groups"].as_array().unwrap() {
        let field = format!("simulated_{}_share", group["name"].as_str().unwrap());
        assert!((number(&split[field]) - number(&group["share"])).abs() < 1e-5);
    }
    assert_eq!(other["verdict"], "untested");
    assert_eq!(other["reason"], "Cray Blitz has no reconstruction");
}

#[test]
fn names_stay_text_in_the_page_the_chart_and_the_csv() {
    let folder = TempDir::new().unwrap();
    let [epd, html, svg] = ["p.epd", "p.html", "p.svg"].map(|name| folder.path().join(name));
    let markup = "<b>\"x\"&";
    let board = FEN.strip_suffix(" 0 15").unwrap();
    fs::write(&epd, format!("{board} id \"=2+2 <i>\";\n")).unwrap();
    let everywhere = json!({
        "program": markup, "machine": markup, "figure": markup, "source": markup, "note": markup,
        "url": "javascript:alert(1)",
    });
    let claims = [claim(markup, everywhere), claim("=1+1", json!({}))];
    let mut command = test(&claims, "--nodes 300 --csv --positions");
    let table = stdout(
        command
            .arg(epd)
            .arg("--html")
            .arg(&html)
            .arg("--svg")
            .arg(&svg),
    );

    let mut reader = csv::Reader::from_reader(table.as_bytes());
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    assert_eq!([&rows[0][0], &rows[1][0]], [markup, "'=1+1"]);
    assert!(rows[0].iter().any(|field| field == "'=2+2 <i>"));

    let [page, chart] = [html, svg].map(|path| fs::read_to_string(path).unwrap());
    for output in [&page, &chart] {
        assert!(output.contains("&lt;b&gt;&quot;x&quot;&amp;"));
        for leak in ["<b>", "<i>", "<script", "\"javascript", "src=", "url("] {
            assert!(!output.contains(leak), "{leak}");
        }
    }
    assert!(page.contains("=2+2 &lt;i&gt;"));
    assert!(page.find("Findings").unwrap() < page.find("The rule").unwrap());
}

#[test]
fn a_machine_with_no_model_is_compared_by_instructions() {
    let folder = TempDir::new().unwrap();
    let [html, svg] = ["p.html", "p.svg"].map(|name| folder.path().join(name));
    let mut command = ironmate("claims S1 --nodes 100 --fen");
    command
        .arg(FEN)
        .arg("--html")
        .arg(&html)
        .arg("--svg")
        .arg(&svg);
    let document = json(&mut command);
    let found = &document["claims"][0];
    let instructions = |whose| number(&found[format!("{whose}_instructions_per_node")]);
    assert_eq!(instructions("documented").round(), 3_667.0);
    assert!(instructions("low") < instructions("high"));
    assert_eq!(found["comparison"], "across machines");
    assert!(found["attainable"].is_null() && found["ratio"].is_null());
    assert_eq!(found["verdict"], "unsettled");

    let repeat = found["command"].as_str().unwrap();
    let again = json(ironmate(repeat.strip_prefix("ironmate ").unwrap()).args(["--fen", FEN]));
    assert_eq!(
        number(&again["runs"][0]["instructions_per_node"]),
        instructions("simulated")
    );
    for output in [html, svg] {
        assert!(
            fs::read_to_string(output)
                .unwrap()
                .contains(", across machines")
        );
    }
}

#[test]
fn a_comparison_across_machines_is_consistent_or_undecided() {
    // Ostrich takes about 3,000 instructions a node, and these imply 3,000 and 30,000.
    let at =
        |mips| json!({ "mips": mips, "node": "moves", "rate": { "nodes": 1000, "seconds": 1 } });
    let claims = [claim("near", at(3)), claim("far", at(30))];
    let document = json(test(&claims, "--fen").arg(FEN));
    let verdicts = [0, 1].map(|index| &document["claims"][index]["verdict"]);
    assert_eq!(verdicts, ["consistent", "undecided"]);
}

#[test]
fn what_cannot_be_tested_is_said_at_once() {
    let known = "O0, O1, O2, O3, O4, L1, L2, L3, L4, C1, C2, C3, S1";
    let unknown = ironmate("claims O1 X9").assert().code(2);
    unknown.stderr(format!(
        "error: unknown claim `X9`; the claims are {known}\n"
    ));
    assert!(stdout(&mut ironmate("claims C2")).contains("is untested: Cray Blitz has no"));
    ironmate("claims C2 --check").assert().code(1);
    ironmate("claims --html nowhere/page.html").assert().code(2);
    let mated = ironmate("claims --positions inputs/fen/checkmated.fen").assert();
    mated
        .code(2)
        .stderr("error: no position has a move to search\n");
    let listed = json(&mut ironmate("claims --list"));
    assert_eq!(listed["claims"][5]["documented_nps"], 50_000.0);
}

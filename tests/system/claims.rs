//! The claims harness, on searches of one position.

use std::fs;

use assert_cmd::Command;
use ironmate::claims::{self, Claim};
use ironmate::{Engine, Machine};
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
    let rate = |nodes: f64| json!({ "rate": { "nodes": nodes, "seconds": 1 } });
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
        let rates = ["sixteenth_nps", "quarter_nps", "nps"].map(|field| number(&reading[field]));
        assert_eq!(rates, [sixteenth, quarter, full]);
    }
    let [page, chart] = [html, svg].map(|path| fs::read_to_string(path).unwrap());
    assert!(page.contains("Unsettled in exact, absurd: the rate on 8 CPUs is still moving"));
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
        let document = json(ironmate(&format!("claims O1 {length} --fen")).arg(FEN));
        let found = &document["claims"][0];
        assert_eq!(
            [&found["readings"][0]["settling"], &found["verdict"]],
            [settling, verdict],
            "{length}"
        );
    }
}

#[test]
fn a_settled_reading_is_not_found_against_while_the_top_of_the_range_moves() {
    let absurd = json!({ "processors": null, "rate": { "nodes": 1e6, "seconds": 1 } });
    let document = json(test(&[claim("A", absurd)], "--nodes 8000 --fen").arg(FEN));
    let found = &document["claims"][0];
    let settling = [0, 1].map(|index| &found["readings"][index]["settling"]);
    assert_eq!(settling, ["steady", "moving"]);
    assert_eq!(
        [&found["readings"][0]["verdict"], &found["verdict"]],
        ["unsettled"; 2]
    );
}

#[test]
fn results_ignore_threads_and_each_end_of_a_range_is_a_real_run() {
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
    for (field, run) in [("low_nps", "slow_run"), ("high_nps", "fast_run")] {
        let run = &document["runs"][rate[run].as_u64().unwrap() as usize];
        let again = &repeat(run["command"].as_str().unwrap())["runs"][0];
        assert_eq!(again["nps"], rate[field]);
        assert_eq!(again["image"], run["image"]);
    }
    let [low, nps, high] = ["low_nps", "simulated_nps", "high_nps"].map(|f| number(&rate[f]));
    assert!(low < nps && nps < high);

    // 50,000 nodes a second at 9.5 ns.
    let allowed = |index: usize| number(&rate["readings"][index]["allowed_clocks_per_node"]);
    assert_eq!([allowed(0).round(), allowed(1).round()], [2105.0, 8421.0]);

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
    assert!(page.find("The rule").unwrap() < page.find("Findings").unwrap());
}

#[test]
fn the_built_in_claims_are_tested_where_they_can_be() {
    let can_run = |claim: &&Claim| claim.engine.is_some() && claim.model.is_some();
    let ids: Vec<_> = Claim::all().iter().filter(can_run).map(|c| &c.id).collect();
    assert_eq!(ids, ["O1", "O2", "O3", "O4", "L1", "L2", "L4", "S1"]);

    let document = json(ironmate("claims O2 O4 --nodes 100").args(["--fen", FEN]));
    let [early, late] = [0, 1].map(|index| &document["claims"][index]);
    assert_eq!(early["cpus"], Engine::named("ostrich").unwrap().max_cpus());
    for field in ["simulated_nps", "low_nps", "high_nps"] {
        assert_eq!(early[field], late[field], "the figure affects no run");
    }
    let ladder = document["speed_ups"].as_array().unwrap().iter();
    assert!(
        ladder
            .map(|rung| number(&rung["cpus"]))
            .eq([1.0, 2.0, 4.0, 8.0])
    );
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
    assert!(instructions("simulated") < instructions("high"));
    assert_eq!(found["comparison"], "across machines");
    assert!(found["attainable"].is_null() && found["ratio"].is_null());
    assert_eq!(found["verdict"], "unsettled");

    let repeat = found["command"].as_str().unwrap();
    assert!(
        repeat.ends_with("--option COUNT=1 --option SCAN=1"),
        "{repeat}"
    );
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
    let at = |mips| json!({ "mips": mips, "rate": { "nodes": 1000, "seconds": 1 } });
    let claims = [claim("near", at(3)), claim("far", at(30))];
    let document = json(test(&claims, "--fen").arg(FEN));
    let verdicts = [0, 1].map(|index| &document["claims"][index]["verdict"]);
    assert_eq!(verdicts, ["consistent", "undecided"]);
}

#[test]
fn what_cannot_be_tested_is_said_at_once() {
    let known = "O1, O2, O3, O4, L1, L2, L3, L4, C1, C2, C3, S1";
    let unknown = ironmate("claims O1 X9").assert().code(2);
    unknown.stderr(format!(
        "error: unknown claim `X9`; the claims are {known}\n"
    ));
    assert!(stdout(&mut ironmate("claims L3")).contains("Y-MP 2E has no model"));
    ironmate("claims L3 --check").assert().code(1);
    ironmate("claims --html nowhere/page.html").assert().code(2);
    let mated = ironmate("claims --positions inputs/fen/checkmated.fen").assert();
    mated
        .code(2)
        .stderr("error: no position has a move to search\n");
    let listed = json(&mut ironmate("claims --list"));
    assert_eq!(listed["claims"][4]["documented_nps"], 50_000.0);
}

#[test]
fn a_bad_file_is_refused_with_its_line_and_cause() {
    let second = |changes| file(&[claim("A", json!({})), claim("B", changes)]);
    for (text, culprit, cause) in [
        (second(json!({ "id": "a" })), "\"a\"", "a is used twice"),
        (
            second(json!({ "engine": "belle" })),
            "belle",
            "the engines are",
        ),
        (
            second(json!({ "model": "xmp48" })),
            "xmp48",
            "cannot run on",
        ),
        (second(json!({ "model": "native" })), "native", "simulated"),
        (second(json!({ "cpus": 2 })), "cpus", "unknown field `cpus`"),
        (
            second(json!({ "year": "c. 1980" })),
            "c. 1980",
            "a whole number",
        ),
        (second(json!({ "mips": 0 })), "mips", "takes numbers"),
        (
            second(json!({ "mips": 1, "processors": null })),
            "mips",
            "needs `processors`",
        ),
        (
            second(json!({ "options": { "SCAN": 1 } })),
            "options",
            "SCAN",
        ),
        (second(json!({ "processors": 0 })), ": 0", "cannot be 0"),
        (
            second(json!({ "set": { "lda": 0 } })),
            "\"set\"",
            "`lda` must be a whole number from 1",
        ),
        (
            second(json!({})).replacen("180", "0", 1),
            "\"rate\"",
            "takes numbers",
        ),
        (
            second(json!({})).replacen(": 1,", ": 2,", 1),
            "schema",
            "only schema 1",
        ),
        (second(json!({})).replace("\"B\"", "B"), "B", "not JSON"),
    ] {
        let error = claims::from_bytes("mine.json", text.as_bytes()).unwrap_err();
        let line = text.lines().position(|line| line.contains(culprit));
        assert_eq!(error.line(), line.map(|index| index + 1), "{error}");
        assert!(error.cause().contains(cause), "{error}");
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let text = file(&[claim("É1", json!({}))]);
    let read = |bytes: &[u8]| claims::from_bytes("mine.json", bytes).unwrap();
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1: Vec<u8> = text.chars().map(|character| character as u8).collect();
    let exported = text.replace("1980", "\"1980\"").replace(": 1,", ": 1.0,");
    for bytes in [windows.into_bytes(), utf16, latin1, exported.into_bytes()] {
        assert_eq!(read(&bytes), read(text.as_bytes()));
    }
}

//! The command line: its output, its fields and its exit statuses.

use std::fs;

use assert_cmd::Command;
use serde_json::Value;

use crate::support::{deepening_engines, engines, ironmate, json, stdout};

const SHORT_BENCH: &str = "bench --nodes 400 --positions inputs/fen/clean.fen";

fn assert_fails(command: &mut Command, status: i32, cause: &str) {
    let output = command.output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(status), "{errors}");
    assert!(errors.contains(cause), "{errors}");
    assert!(status == 1 || output.stdout.is_empty());
}

fn column(rows: &Value, field: &str) -> Value {
    let rows = rows.as_array().unwrap().iter();
    rows.map(|row| row[field].clone()).collect()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn bench_repeats_exactly_whatever_the_host_does() {
    for engine in ["ostrich --time 1s --cpus 1,2", "lachex --time 5ms"] {
        let [first, second] = [1, 3].map(|jobs| {
            let mut document = json(&mut ironmate(&format!("bench {engine} --jobs {jobs}")));
            assert_eq!(document["host"].take()["threads"], jobs);
            document
        });
        assert_eq!(first, second);
    }
}

#[test]
fn bench_sets_each_rate_beside_the_documented_one() {
    let document = json(&mut ironmate(SHORT_BENCH));
    assert_eq!(document["schema"], 1);
    let runs = document["runs"].as_array().unwrap();
    let setting = |run: &Value| format!("{} {} {}", run["engine"], run["machine"], run["cpus"]);
    let first: Vec<_> = runs[..3].iter().map(setting).collect();
    assert_eq!(
        first.join(", ").replace('"', ""),
        "ostrich supernova 1, lachex xmp48 1, lachex xmp48 4"
    );
    for engine in ironmate::bench::standard_engines() {
        assert!(runs.iter().any(|run| run["engine"] == engine.name()));
    }
    for (run, id, documented) in [
        (&runs[0], "O1", 20_000.0 / 180.0),
        (&runs[1], "L1", 50_000.0),
    ] {
        let nps = 400.0 / number(&run["simulated_ns"]) * 1e9;
        let claim = &run["claims"][0];
        assert_eq!(claim["id"], id);
        assert!((number(&run["nps"]) / nps - 1.0).abs() < 1e-9);
        assert!((number(&claim["ratio"]) - nps / documented).abs() < 1e-9);
    }
    assert_eq!(runs[0]["vector_instructions"], 0);
    assert!(number(&runs[1]["vector_instructions"]) > 400.0);

    let table = stdout(&mut ironmate(SHORT_BENCH));
    assert!(table.contains("reconstructions") && table.contains("111 (1980, Nova 4)"));
    assert!(table.lines().all(|line| line.len() <= 100), "{table}");
}

#[test]
fn bench_runs_ostrich_on_its_documented_machine_and_marks_other_ratios() {
    let marked_rows = |arguments: &str| -> Vec<(String, bool)> {
        let table = stdout(&mut ironmate(&format!("{SHORT_BENCH} {arguments}")));
        let (rows, notes) = table.split_once("\n\n").unwrap();
        assert_eq!(
            rows.contains('*'),
            notes.contains("* A ratio between different machines")
        );
        let machine = |row: &str| {
            row.split("  ")
                .filter(|cell| !cell.is_empty())
                .nth(1)
                .unwrap()
                .trim()
                .to_owned()
        };
        rows.lines()
            .skip(1)
            .map(|row| (machine(row), row.contains('*')))
            .collect()
    };
    for (arguments, expected) in [
        (
            "ostrich lachex spector --cpus 1",
            &[
                ("supernova", true),
                ("nova4", false),
                ("xmp48", false),
                ("xmp48", true),
            ][..],
        ),
        ("ostrich --machine nova4", &[("nova4", false)]),
        ("ostrich --machine supernova", &[("supernova", true)]),
        (
            "lachex --cpus 1 --set banks=16",
            &[("xmp48, banks=16", true)],
        ),
        ("ostrich75", &[("supernova", false)]),
    ] {
        let expected: Vec<_> = expected
            .iter()
            .map(|&(name, mark)| (name.to_owned(), mark))
            .collect();
        assert_eq!(marked_rows(arguments), expected, "{arguments}");
    }

    let runs = json(&mut ironmate(&format!("{SHORT_BENCH} ostrich")))["runs"].take();
    assert_eq!(
        column(&runs, "machine"),
        Value::from(["supernova", "nova4"])
    );
    let is_same = [0, 1].map(|index| &runs[index]["claims"][0]["same_machine"]);
    assert_eq!(is_same, [false, true]);
}

#[test]
fn the_machine_changes_the_time_and_not_the_search() {
    let search = |settings: &str| {
        let command = format!("search {settings} --depth 2 --no-book");
        json(&mut ironmate(&command))["results"][0].take()
    };
    for (usual, slower) in [
        ("ostrich", "ostrich --machine nova1200"),
        ("lachex", "lachex --set chaining=off"),
        ("lachex --machine xmp416", "lachex"),
    ] {
        let (usual, slower) = (search(usual), search(slower));
        assert_eq!(usual["nodes"], slower["nodes"]);
        assert!(number(&usual["simulated_ns"]) < number(&slower["simulated_ns"]));
    }
    let native = search("lachex --machine native");
    assert!(native["simulated_ns"].is_null() && native["instructions"].is_null());
}

#[test]
fn results_name_the_parameters_that_were_changed() {
    let settings = "--cpus 4 --set interleave=256";
    for command in ["search lachex --depth 1", "bench lachex --nodes 50"] {
        let text = stdout(&mut ironmate(&format!("{command} {settings}")));
        assert!(text.contains("xmp48 x4, interleave=256"), "{text}");
    }
    for command in ["search lachex --depth 1", "run programs/chain.cal"] {
        let document = json(&mut ironmate(&format!("{command} {settings}")));
        assert_eq!(document["set"]["interleave"], "256");
    }
}

#[test]
fn search_scores_a_suite_and_counts_mates_in_moves() {
    for engine in deepening_engines() {
        let command = format!("search {engine} --depth 3 --positions inputs/epd/clean.epd --check");
        let document = json(&mut ironmate(&command));
        assert_eq!(document["solved"], 5);
        assert_eq!(document["results"][2]["best"], "f7f8n");
        assert_eq!(document["results"][2]["mate"], 1);
        assert!(document["results"][3]["mate"].is_null());
    }
}

#[test]
fn a_finished_game_has_no_best_move_and_no_rate_divides_by_zero() {
    for engine in engines() {
        for (file, mate) in [("checkmated", Value::from(0)), ("stalemated", Value::Null)] {
            let rest = format!("{engine} --depth 2 --positions inputs/fen/{file}.fen");
            let result = &json(&mut ironmate(&format!("search {rest}")))["results"][0];
            assert_eq!((&result["best"], &result["mate"]), (&Value::Null, &mate));
            assert_eq!(
                json(&mut ironmate(&format!("bench {rest}")))["runs"][0]["nps"],
                0.0
            );
        }
    }
}

#[test]
fn a_game_on_standard_input_gives_each_of_its_positions() {
    let mut command = ironmate("perft lachex --depth 1 --positions -");
    let document = json(command.write_stdin("1. f3 e5 2. g4 Qh4#"));
    assert_eq!(
        column(&document["results"], "nodes"),
        Value::from([20, 20, 19, 30, 0])
    );
}

#[test]
fn the_terms_of_an_evaluation_sum_to_its_score() {
    for engine in deepening_engines() {
        let document = json(&mut ironmate(&format!("eval {engine}")));
        for result in document["results"].as_array().unwrap() {
            let terms = result["terms"].as_array().unwrap().iter();
            let sum: f64 = terms.map(|term| number(&term["score_cp"])).sum();
            assert_eq!(sum, number(&result["score_cp"]));
        }
    }
}

#[test]
fn a_profile_accounts_for_the_time_of_the_search() {
    for engine in deepening_engines() {
        let rest = format!("{engine} --nodes 1000 --positions inputs/fen/clean.fen");
        let profile = json(&mut ironmate(&format!("profile {rest}")));
        let search = &json(&mut ironmate(&format!("search {rest}")))["results"][0];
        for part in ["groups", "routines"] {
            let rows = profile[part].as_array().unwrap().iter();
            let time: f64 = rows.map(|row| number(&row["simulated_ns"])).sum();
            assert!((time / number(&search["simulated_ns"]) - 1.0).abs() < 0.005);
        }
        for group in profile["groups"].as_array().unwrap() {
            assert!(number(&group["share"]) > 0.02, "{engine}: {group}");
        }
    }
}

#[test]
fn csv_keeps_text_as_text() {
    let mut command = ironmate("perft ostrich --depth 1 --csv --fen");
    command.arg("7k/8/8/8/8/8/8/K7 w - - id \"=1+1, twice\"");
    let expected = "fen,id,nodes,expected\n7k/8/8/8/8/8/8/K7 w - - 0 1,\"'=1+1, twice\",3,\n";
    assert_eq!(stdout(&mut command), expected);
}

#[test]
fn every_machine_parameter_has_an_origin_and_can_be_set() {
    let document = json(&mut ironmate("machines"));
    for listed in document["machines"].as_array().unwrap() {
        let mut machine = ironmate::Machine::named(listed["name"].as_str().unwrap()).unwrap();
        for parameter in listed["parameters"].as_array().unwrap() {
            let [name, value, origin] =
                ["name", "value", "origin"].map(|f| parameter[f].as_str().unwrap());
            assert!(["sourced", "recalled", "estimated"].contains(&origin));
            machine.set(name, value).unwrap();
        }
    }
}

#[test]
fn build_writes_its_files_in_any_folder() {
    let folder = tempfile::tempdir().unwrap();
    let build = |more: &str| {
        let mut command = ironmate(&format!("build ostrich75 --listings {more}"));
        command.current_dir(&folder);
        command
    };
    stdout(&mut build(""));
    let read = |name: &str| fs::read_to_string(folder.path().join("roms").join(name)).unwrap();
    assert!(read("ostrich75.map").starts_with("ironmate-map 1\n"));
    assert!(read("ostrich75.sr").contains("JSR"));

    fs::write(folder.path().join("roms/ostrich75.map"), "spoilt").unwrap();
    let check = build("--check --json").assert().code(1);
    let files = &serde_json::from_slice::<Value>(&check.get_output().stdout).unwrap()["files"];
    assert_eq!(
        column(files, "state"),
        Value::from(["unchanged", "stale", "unchanged"])
    );
}

#[test]
fn each_kind_of_failure_has_its_exit_status() {
    for (arguments, status, cause) in [
        ("search ostrich", 2, "--depth"),
        ("search deepblue --depth 1", 2, "lachex"),
        ("search ostrich --time 3", 2, "unit"),
        (
            "search ostrich --depth 1 --machine xmp48",
            2,
            "cannot run on xmp48",
        ),
        ("search lachex --depth 1 --cpus 5", 2, "1 to 4"),
        (
            "search lachex --depth 1 --cpus 2 --machine native",
            2,
            "one processor",
        ),
        ("search lachex --depth 1 --set bnaks=16", 2, "banks"),
        ("search lachex --depth 1 --hash 40", 2, "cannot be 40"),
        (
            "search ostrich --depth 1 --option luck=1",
            2,
            "no option `LUCK`",
        ),
        (
            "search ostrich --depth 1 --fen 8/8",
            2,
            "--fen: the board has 2 ranks",
        ),
        (
            "perft ostrich --depth 1 --positions missing.epd",
            2,
            "missing.epd",
        ),
        (
            "eval lachex --positions inputs/epd/illegal_bm.epd",
            2,
            "illegal_bm.epd:4: ",
        ),
        ("profile lachex --machine native", 2, "no simulated time"),
        ("perft ostrich --depth 6 --limit 1s", 3, "limit"),
        (
            "search lachex --depth 20 --no-book --limit 10ms",
            3,
            "limit",
        ),
    ] {
        assert_fails(&mut ironmate(arguments), status, cause);
    }
    let mut wrong = ironmate("perft lachex --depth 1 --check --positions -");
    assert_fails(
        wrong.write_stdin("7k/8/8/8/8/8/8/K7 w - - ;D1 4"),
        1,
        "0 of 1",
    );
}

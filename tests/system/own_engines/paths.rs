//! A path in each command that takes an engine.

use std::fs;

use serde_json::json;

use super::{Home, assert_says};
use crate::support::{json, stdout};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";
const MATE_IN_ONE: &str = "6k1/5ppp/8/8/8/8/8/R5K1 w - -";

#[test]
fn every_command_takes_a_folder() {
    let home = Home::with_starter("supernova");
    for (arguments, input, expected) in [
        ("eval mine/engine.toml", "", "material"),
        ("profile mine --nodes 20", "", "mine::generate::"),
        (
            "replay mine --game 1 --moves 9 --depth 1",
            "",
            "with run-time checks",
        ),
        (
            "uci mine --speed 0",
            "uci\nposition startpos\ngo depth 1\n",
            "bestmove",
        ),
        (
            "tournament mine mine/ ostrich75 --tc 1ply --max-moves 6",
            "",
            "mine B",
        ),
        (
            "trace mine --routine is_attacked --max 20",
            "",
            "generate.rs:",
        ),
        (
            "debug mine",
            "break perft\ntype PERFT 1\ncontinue\n",
            "search.rs:",
        ),
    ] {
        let printed = stdout(home.run(arguments).write_stdin(input));
        assert_says(&printed, &[expected]);
        assert!(!printed.contains("a reconstruction"), "{printed}");
    }
}

#[test]
fn checks_are_left_out_where_they_would_count_against_the_engine() {
    let home = Home::with_starter("xmp48");
    let search = |flags| {
        json(
            home.run(&format!("search mine {flags} --fen"))
                .arg(MATE_IN_ONE),
        )
    };
    let flags = [
        "--depth 2",
        "--depth 2 --no-checks",
        "--time 5ms",
        "--time 5ms --checks",
    ];
    let reports = flags.map(search);
    assert_eq!(
        reports.each_ref().map(|it| &it["checks"]),
        [true, false, false, true]
    );
    let [checked, bare, ..] = reports.each_ref().map(|it| &it["results"][0]);
    assert_eq!(
        (&checked["best"], &checked["nodes"]),
        (&json!("a1a8"), &bare["nodes"])
    );
    assert!(checked["simulated_ns"].as_u64() > bare["simulated_ns"].as_u64());
}

#[test]
fn a_tape_or_an_image_is_an_engine() {
    for (machine, file) in [("nova800", "mine.ab"), ("xmp48", "mine.img")] {
        let home = Home::with_starter(machine);
        stdout(&mut home.run("build mine --out ."));
        let profile = stdout(&mut home.run(&format!("profile {file} --nodes 20")));
        assert_says(&profile, &["mine::generate::"]);
        fs::remove_file(home.path("mine.map")).unwrap();
        let report = json(&mut home.run(&format!("perft {file} --depth 2")));
        assert_eq!(report["results"][0]["nodes"], 400);
    }
}

#[test]
fn a_game_is_resumed_from_another_folder() {
    let home = Home::new();
    stdout(&mut home.run("new engine my,engine"));
    stdout(
        home.run("play my,engine --tc 1ply --pgn game.pgn")
            .write_stdin("e4\n"),
    );
    let mut resume = home.run("play --resume ../../game.pgn");
    resume.current_dir(home.path("my,engine/src"));
    assert_says(
        &stdout(resume.write_stdin("h3\n")),
        &["my-engine plays 2..."],
    );
}

#[test]
fn a_claim_names_an_engine_from_its_own_file() {
    let home = Home::new();
    stdout(&mut home.run("new engine study/mine"));
    let claims = json!({ "schema": 1, "claims": [{
        "id": "M1", "program": "Mine", "engine": "mine", "year": 1975, "machine": "Nova",
        "model": "nova", "figure": "fast", "rate": { "nodes": 1e6, "seconds": 1 }, "source": "Me",
    }]});
    home.write("study/claims.json", &claims.to_string());
    let mut claims = home.run("claims --claims study/claims.json --nodes 64 --fen");
    let report = json(claims.arg(START));
    assert!(report["claims"][0]["simulated_nps"].as_f64().unwrap() > 10.0);
    let command = report["runs"][0]["command"].as_str().unwrap();
    assert_says(&command.replace('\\', "/"), &["bench study/mine "]);
}

#[test]
fn a_table_comes_from_its_file() {
    let home = Home::with_starter("supernova");
    let stored = "static BONUS: crate::machine::Generated<Int, 2> =
        crate::machine::Generated::new(|| unreachable!());\n/// Answers";
    home.edit("mine/src/evaluate.rs", "/// Answers", stored);
    home.edit(
        "mine/src/evaluate.rs",
        "print_total(",
        "print_total(BONUS[1] + ",
    );
    home.edit(
        "mine/engine.toml",
        "[routines]",
        "[tables]\nBONUS = \"bonus.txt\"\n[routines]",
    );
    home.write("mine/bonus.txt", "\u{feff}# Two words\r\n-1, 0x2a\r\n");
    let report = json(home.run("eval mine --fen").arg(START));
    assert_eq!(report["results"][0]["score_cp"], 42);

    home.write("mine/bonus.txt", "1\ntwo\n");
    assert_says(&home.failure("eval mine", 2), &["bonus.txt:2: \"two\""]);
    home.write("mine/bonus.txt", "1 2 3");
    assert_says(&home.failure("eval mine", 2), &["`BONUS`", "3 words"]);
}

#[test]
fn a_data_file_is_included_byte_for_byte() {
    let home = Home::with_starter("xmp48");
    fs::write(home.path("mine/bonus.bin"), [0xff, 0xfe, 0x0d, 0x0a]).unwrap();
    let bonus = "print_total(include_bytes!(\"../bonus.bin\")[2] as Int + ";
    home.edit("mine/src/evaluate.rs", "print_total(", bonus);
    let report = json(home.run("eval mine --fen").arg(START));
    assert_eq!(report["results"][0]["score_cp"], 13);
}

#[test]
fn a_single_file_imports_the_libraries() {
    let home = Home::new();
    let source = "use ironmate_protocol::cray::*;
        pub fn main() {
            let mut request = Request::default();
            loop {
                if request.read() == Command::Evaluate {
                    print(\"TOTAL 7\\n\");
                }
                reply_ok();
            }
        }";
    home.write("seven.rs", source);
    let report = json(home.run("eval seven.rs --fen").arg(START));
    assert_eq!(report["machine"], "xmp48");
    assert_eq!(report["results"][0]["score_cp"], 7);
}

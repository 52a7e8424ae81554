//! A program with commands of its own, which a manifest describes.

use std::fs;

use ironmate::chess::Position;
use ironmate::{Config, Limits, engines};
use serde_json::json;

use crate::home::Home;
use crate::support::{data, json};

const MANIFEST: &str = include_str!("../../data/fortran/pusher.toml");

fn with_pusher(manifest: &str) -> Home {
    let home = Home::new();
    fs::create_dir(home.path("pusher")).unwrap();
    fs::copy(data("fortran/pusher.f"), home.path("pusher/pusher.f")).unwrap();
    fs::write(home.path("pusher/motto"), "ONWARDS\n").unwrap();
    fs::write(home.path("pusher/engine.toml"), manifest).unwrap();
    home
}

#[test]
fn it_is_told_a_position_once_and_then_only_the_replies() {
    let home = with_pusher(MANIFEST);
    let engine = engines::find(&home.path("pusher").to_string_lossy(), None).unwrap();
    let mut session = Config::new(engine).boot().unwrap();
    let mut position = Position::initial();
    // Its score counts the replies that it has been told since it was last set up.
    for (expected, score, reply) in [("a2a3", 0, "e5"), ("b2b3", 25, "d5"), ("c2c3", 50, "c5")] {
        session.follow(&position).unwrap();
        let result = session.search(&Limits::depth(7)).unwrap();
        assert_eq!(result.best.unwrap().to_string(), expected);
        assert_eq!(
            (result.score.centipawns(), result.depth, result.nodes),
            (score, 7, 700)
        );
        assert!(!result.usage.unwrap().time.is_zero());
        position.play(result.best.unwrap()).unwrap();
        position.play(position.parse_move(reply).unwrap()).unwrap();
    }
    session.follow(&position.truncated(1)).unwrap();
    let result = session.search(&Limits::depth(1)).unwrap();
    assert_eq!(
        (result.best.unwrap().to_string(), result.score.centipawns()),
        ("a7a6".into(), 0)
    );
}

#[test]
fn its_image_is_benchmarked_and_plays_a_match() {
    let in_manual = include_str!("../../../docs/protocol.md")
        .rsplit("```toml")
        .next();
    let home = with_pusher(in_manual.unwrap().split("```").next().unwrap());
    home.run("asm pusher/pusher.f").assert().success();
    fs::write(home.path("one.fen"), Position::initial().fen()).unwrap();
    let report = json(&mut home.run("bench pusher --time 3s --positions one.fen"));
    assert_eq!(report["runs"][0]["nodes"], 300);
    let report = json(&mut home.run("match pusher pusher --tc 1m+1s --max-moves 7 --plies 0"));
    assert_eq!([&report["illegal_moves"], &report["faults"]], [0, 0]);
    assert_eq!(report["games"].as_array().unwrap().len(), 2);

    let claims = json!({ "schema": 1, "claims": [{
        "id": "P", "program": "Pusher", "year": 1986, "machine": "X-MP", "source": "none",
        "figure": "one node a second", "engine": "pusher", "model": "xmp48", "processors": 1,
        "rate": { "nodes": 1, "seconds": 1 },
    }] });
    fs::write(home.path("claims.json"), claims.to_string()).unwrap();
    let report = json(&mut home.run("claims --claims claims.json --positions one.fen"));
    assert_eq!(report["claims"][0]["verdict"], "attainable");
}

#[test]
fn what_goes_wrong_is_explained() {
    let search = "search pusher --depth 1";
    for (old, new, command, status, message) in [
        (
            "",
            "",
            "search pusher --nodes 5",
            2,
            "the dialogue of pusher has no limit of nodes",
        ),
        (
            "",
            "",
            "perft pusher --depth 1",
            2,
            "can be asked only for a move",
        ),
        (
            "I PLAY (",
            "MY MOVE (",
            search,
            3,
            "a line that matches `MY MOVE (\\S+)`",
        ),
        ("I PLAY (\\S+)", "I (PLAY)", search, 3, "PLAY"),
        ("files = [\"motto\"]", "", search, 3, "motto"),
        (
            "{depth}",
            "{plies}",
            search,
            2,
            "engine.toml:11: `depth` may have only {depth} in braces",
        ),
        (
            "(\\d+) SEEN",
            "SEEN",
            search,
            2,
            "engine.toml:18: a pattern needs one group",
        ),
        (
            "\"pusher.f",
            "\"../pusher.f",
            search,
            2,
            "engine.toml:5: `program` must be a file within",
        ),
        (
            "version = 5",
            "version = 4",
            search,
            2,
            "engine.toml:1: `version` must be 5",
        ),
    ] {
        let home = with_pusher(&MANIFEST.replace(old, new));
        let refusal = home.run(command).assert().code(status);
        let said = String::from_utf8_lossy(&refusal.get_output().stderr);
        assert!(said.contains(message), "{said}");
    }
}

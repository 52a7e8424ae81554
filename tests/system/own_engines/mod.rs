//! A user's engine: `new engine`, and a path wherever an engine's name may stand.

mod dialogue;
mod failures;
mod paths;
mod training;

use std::fs;

use crate::home::{Home, assert_says};
use crate::support::{data, json, stdout};

impl Home {
    /// The same with the starter engine in `mine`.
    fn with_starter(machine: &str) -> Self {
        let home = Self::new();
        stdout(&mut home.run(&format!("new engine mine --machine {machine}")));
        home
    }
}

#[test]
fn both_starters_pass_perft_and_play_a_match() {
    let home = Home::installed();
    for (folder, machine) in [("nova", "nova1200"), ("cray", "xmp48")] {
        stdout(&mut home.run(&format!("new engine {folder} --machine {machine}")));
        let mut perft = home.run(&format!("perft {folder} --depth 3 --check --positions"));
        let report = json(perft.arg(data("perft.epd")));
        assert_eq!(report["machine"], machine);
        assert_eq!(report["checks"], true);
        assert_eq!(report["results"][1]["nodes"], 97_862);
    }
    let report = json(&mut home.run("match nova cray --tc 100nodes --max-moves 60 --pgn a.pgn"));
    assert_eq!(report["games"].as_array().unwrap().len(), 2);
    assert_eq!([&report["illegal_moves"], &report["faults"]], [0, 0]);
    let pgn = fs::read_to_string(home.path("a.pgn")).unwrap();
    assert_says(
        &pgn,
        &["[White \"nova\"]", "[BlackEngine \"cray,machine=xmp48,"],
    );
}

#[test]
fn a_copy_of_lachex_is_benchmarked_beside_the_original() {
    let home = Home::installed();
    stdout(&mut home.run("new engine lachex --from lachex"));
    stdout(&mut home.run("new engine changed --from lachex"));
    home.edit(
        "changed/src/search/horizon.rs",
        "CAPTURE_MARGIN: Int = 110",
        "CAPTURE_MARGIN: Int = 900",
    );
    let flags = "--cpus 1 --machine xmp48 --depth 2 --generator rays";
    let report = json(&mut home.run(&format!("bench lachex ./lachex changed {flags}")));
    let [original, same, changed] = [0, 1, 2].map(|run| &report["runs"][run]);
    for field in ["image", "nodes", "nps", "options", "engine"] {
        assert_eq!(original[field], same[field], "{field}");
    }
    assert_ne!(original["nodes"], changed["nodes"]);
    assert_eq!([&same["path"], &changed["path"]], ["./lachex", "changed"]);
    let claims = [original, same, changed].map(|run| run["claims"] != serde_json::json!([]));
    assert_eq!(claims, [true, false, false]);
}

#[test]
fn a_copy_of_each_other_engine_builds_its_very_image() {
    let home = Home::new();
    for engine in ironmate::Engine::all()
        .iter()
        .filter(|it| it.name() != "lachex")
    {
        let name = engine.name();
        stdout(&mut home.run(&format!("new engine my-{name} --from {name}")));
        let copy = ironmate::engines::find_in(&home.path(""), &format!("my-{name}"), None);
        assert!(
            copy.unwrap().rom().unwrap() == engine.rom().unwrap(),
            "{name}"
        );
    }
}

#[test]
fn the_next_command_quotes_a_folder_with_a_blank() {
    let home = Home::new();
    let advice = stdout(home.run("new engine").arg("my engine"));
    assert_says(&advice, &["ironmate search 'my engine' --depth"]);
    let advice = stdout(home.run("new generator").arg("my generator"));
    assert_says(&advice, &["--add 'my generator'"]);
}

#[test]
fn new_overwrites_nothing_and_leaves_nothing_half_done() {
    let home = Home::new();
    fs::create_dir_all(home.path("mine/src")).unwrap();
    home.write("mine/src/search.rs", "my work");
    assert_says(
        &home.failure("new engine mine", 2),
        &["search.rs: this exists"],
    );
    assert_eq!(
        fs::read(home.path("mine/src/search.rs")).unwrap(),
        b"my work"
    );
    let entries = ["mine", "mine/src"].map(|it| fs::read_dir(home.path(it)).unwrap().count());
    assert_eq!(entries, [1, 1]);

    let wrong_family = home.failure("new engine other --from lachex --machine nova", 2);
    assert_says(&wrong_family, &["cannot run on nova"]);
    assert!(!home.path("other").exists());
}

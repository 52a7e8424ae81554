//! A user's own generators and detectors, through a copy of the command that has no toolchain.

use std::fs;

use serde_json::Value;

use crate::home::{Home, assert_says};
use crate::support::{data, json, stdout};

const FEW_OF_OURS: &str = "--generator mailbox --detector gather";
const ROOK_AND_KNIGHT: &str = "4k3/8/8/8/p7/8/8/R3K2N w - -";

/// A starter, in the folder `mine`, with `right` changed to `wrong` in its `file`. Returns the
/// number of that line too.
fn planted(kind: &str, file: &str, right: &str, wrong: &str) -> (Home, usize) {
    let home = Home::installed();
    stdout(&mut home.run(&format!("new {kind} mine")));
    let line = home.edit(&format!("mine/{file}"), right, wrong);
    (home, line)
}

/// What `movegen --add mine` prints and complains of, in one position, when it exits with `code`.
fn failure(home: &Home, flags: &str, code: i32) -> [String; 2] {
    let mut command = home.run(&format!("movegen --add mine {flags} --fen"));
    let run = command.arg(ROOK_AND_KNIGHT).assert().code(code);
    [&run.get_output().stdout, &run.get_output().stderr]
        .map(|text| String::from_utf8_lossy(text).into())
}

fn named<'a>(methods: &'a Value, name: &str) -> &'a Value {
    let mut methods = methods.as_array().unwrap().iter();
    methods.find(|method| method["name"] == name).expect(name)
}

#[test]
fn every_starter_is_right_and_is_timed_and_searched_with() {
    let home = Home::installed();
    for arguments in [
        "generator <b>&",
        "generator --cal packed",
        "detector eye",
        "detector --cal ear",
    ] {
        home.run(&format!("new {arguments}")).assert().success();
    }
    let added = "--add <b>& --add packed --add eye --add ear/detector.cal";
    let arguments = format!("movegen {FEW_OF_OURS} {added} --nodes 60 --html page.html");
    let document = json(&mut home.run(&arguments));
    assert_eq!(document["agree"], true);
    for (job, name) in [
        ("generators", "<b>&"),
        ("generators", "packed-2"),
        ("detectors", "eye"),
        ("detectors", "detector"),
    ] {
        let method = named(&document[job], name);
        assert!(
            method["added"] == true && method["vector"] == false,
            "{name}"
        );
        assert!(
            method["search"]["nps"].as_f64().unwrap() > 5_000.0,
            "{name}"
        );
        let results = document["results"].as_array().unwrap();
        assert_eq!(named(&results.last().unwrap()[job], name)["moves"], 218);
    }
    // However small it is, an added generator is a routine, and no part of the shared code.
    let starter = named(&document["generators"], "<b>&");
    assert!(starter["officer_clocks"].as_u64() > starter["shared_clocks"].as_u64());
    // A detector changes no move's place in the list, and so no tree.
    let nodes = |name| &named(&document["detectors"], name)["search"]["nodes"];
    assert_eq!([nodes("eye"), nodes("detector")], [nodes("gather"); 2]);

    let page = fs::read_to_string(home.path("page.html")).unwrap();
    let figures: Vec<_> = page.split("<figure>").skip(1).collect();
    let shows = |figure: usize, name| {
        figures[figure]
            .split("</figure>")
            .next()
            .unwrap()
            .contains(name)
    };
    assert!(shows(0, "&lt;b&gt;&amp;") && shows(1, "packed-2") && shows(2, "eye"));
    assert!(!page.contains("<b>"));
}

#[test]
fn a_copy_of_ours_takes_the_clocks_of_the_original() {
    let home = Home::installed();
    fs::copy(data("movegen/walk.rs"), home.path("=walk.rs")).unwrap();
    let arguments = format!("movegen {FEW_OF_OURS} --add ./=walk.rs --nodes 0 --csv");
    let text = stdout(&mut home.run(&arguments));
    let clocks = |name: &str| -> f64 {
        let mut reader = csv::Reader::from_reader(text.as_bytes());
        let mut headings = reader.headers().unwrap().iter();
        let in_totals = headings.position(|it| it == "in_totals").unwrap();
        let rows = reader.records().map(Result::unwrap);
        let own = rows.filter(|row| &row[2] == name && &row[in_totals] == "true");
        own.map(|row| row[4].parse::<f64>().unwrap()).sum()
    };
    let ratio = clocks("'=walk") / clocks("mailbox");
    assert!((0.98..1.02).contains(&ratio), "{ratio}");
}

#[test]
fn a_wrong_generator_is_shown_on_a_board() {
    let (home, _) = planted("generator", "src/lib.rs", "(1, 2)", "(-1, 3)");
    let [board, error] = failure(&home, "", 1);
    assert_says(
        &board,
        &[
            "4  p  .  .  .  .  .  .+ .\n",
            "1  R  .  .  .  K  .  .  N\n",
            "Extra (+): h1g4\n",
        ],
    );
    assert!(
        error.contains("generator mine adds h1g4 in 4k3/"),
        "{error}"
    );

    let (home, _) = planted("generator --cal", "generator.cal", "#S1&S3", "S1&S3 ");
    let document: Value = serde_json::from_str(&failure(&home, "--json", 1)[0]).unwrap();
    assert_eq!(document["agree"], false);
    let mut missing: Vec<String> =
        serde_json::from_value(document["mistake"]["missing"].clone()).unwrap();
    missing.sort();
    assert_eq!(missing, ["a1a3", "a1a4", "a1c1", "a1d1"]);
}

#[test]
fn a_mistake_that_the_timed_positions_would_hide_is_found() {
    for (right, wrong, expected) in [
        (
            "&= targets",
            "&= !(bitboards[KING + side] | bit(from))",
            "the enemy's squares alone",
        ),
        (
            "&= targets",
            "&= if from == 63 { 0 } else { targets }",
            "Missing (-): h8",
        ),
        (
            "    let knights =",
            "    list[end - 1] = 0;\n    let knights =",
            "before `end`",
        ),
        (
            "    let knights =",
            "    end = 0;\n    let knights =",
            "returned `end` -",
        ),
        (
            "end += 1;",
            "list[end + 1] = list[end]; end += 2;",
            "Extra (+): a1",
        ),
    ] {
        let (home, _) = planted("generator", "src/lib.rs", right, wrong);
        let [board, _] = failure(&home, "", 1);
        assert!(board.contains(expected), "{wrong}: {board}");
    }
}

#[test]
fn a_wrong_detector_is_shown_on_a_board() {
    let (home, _) = planted("detector", "src/lib.rs", "opponent(side)", "side");
    let [board, _] = failure(&home, "", 1);
    assert_says(
        &board,
        &["Black's attackers of b3", "Missing (-): a4\n", "4  p- ."],
    );
}

#[test]
fn a_fault_or_a_hang_names_its_line_and_position() {
    for (kind, file, right, wrong, cause) in [
        (
            "generator",
            "src/lib.rs",
            "[KNIGHT + side];",
            "[13 + side];",
            "index",
        ),
        (
            "generator",
            "src/lib.rs",
            "bit(8 * rank + file)",
            "bit(8 * rank + file + 60)",
            "shift",
        ),
        (
            "generator",
            "src/lib.rs",
            "reached &= targets;",
            "while reached != 1 {}",
            "still running",
        ),
        (
            "generator --cal",
            "generator.cal",
            "J         B00",
            "J         *",
            "still running",
        ),
        (
            "detector --cal",
            "detector.cal",
            "J         B00",
            "ERR",
            "error exit",
        ),
    ] {
        let (home, line) = planted(kind, file, right, wrong);
        let [_, error] = failure(&home, "", 3);
        assert_says(
            &error,
            &[&format!("mine/{file}:{line}: "), cause, ROOK_AND_KNIGHT],
        );
    }
}

#[test]
fn a_hang_that_only_a_search_meets_names_its_line_and_position() {
    let (home, line) = planted(
        "generator",
        "src/lib.rs",
        "reached &= targets;",
        "while end > ROOM {} reached &= targets;",
    );
    let [_, error] = failure(&home, &format!("{FEW_OF_OURS} --nodes 50"), 3);
    assert_says(
        &error,
        &[
            &format!("mine/src/lib.rs:{line}: still running"),
            "searching from",
            ROOK_AND_KNIGHT,
        ],
    );
}

#[test]
fn what_cannot_be_added_is_refused_by_name() {
    let (home, line) = planted("generator", "src/lib.rs", "&= targets", "&= goals");
    let [_, error] = failure(&home, "", 2);
    assert!(
        error.contains(&format!("mine/src/lib.rs:{line}")),
        "{error}"
    );

    assert!(home.failure("new generator mine", 2).contains("exists"));
    assert!(
        fs::read_to_string(home.path("mine/src/lib.rs"))
            .unwrap()
            .contains("goals")
    );

    fs::create_dir(home.path("empty")).unwrap();
    home.write("other.rs", "// pub fn moves\npub fn main() {}");
    home.write("short.rs", "\npub fn attackers() -> u64 { 0 }");
    for (path, cause) in [
        ("empty", "no `.rs`"),
        ("other.rs", "neither"),
        (
            "short.rs",
            ":2: the function must be `pub fn attackers(side",
        ),
        ("absent.rs", "No such file"),
    ] {
        let error = home.failure(&format!("movegen --add {path}"), 2);
        assert!(error.starts_with(path) && error.contains(cause), "{error}");
    }
}

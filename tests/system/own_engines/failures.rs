//! What a user is told of an engine that goes wrong, or of files that cannot be read.

use std::fs;

use super::{Home, assert_says};
use crate::support::answering;

#[test]
fn a_mistake_in_the_source_is_named_by_file_and_line() {
    let home = Home::with_starter("supernova");
    let line = home.edit("mine/src/evaluate.rs", "VALUE[piece.abs()]", "VALUE[piece]");
    let fault = home.failure("search mine --depth 1", 3);
    assert_says(
        &fault,
        &[&format!("evaluate.rs:{line}: "), "index", "`GO DEPTH 1`"],
    );
    home.edit("mine/src/evaluate.rs", "VALUE[piece]", "VALUE[peace]");
    assert_says(
        &home.failure("bench mine", 2),
        &[&format!("src/evaluate.rs:{line}: "), "peace"],
    );
}

#[test]
fn an_engine_that_breaks_the_protocol_is_told_what_it_sent_and_what_was_expected() {
    let home = Home::new();
    let best = r#"print("BEST E2E5 DEPTH 1 SCORE 0 NODES 1 LEAVES 1 GENERATED 1\n");"#;
    let think = r#"print("ITER DEPTH 1 SCORE 0 NODES 1 PV E2E4\n"); loop {}"#;
    for (body, parts) in [
        (
            answering(r#"print("E4!\n");"#),
            ["\"E4!\"", "`BEST move DEPTH", "`GO DEPTH 2`"],
        ),
        (
            answering(best),
            ["`BEST E2E5 ", "not legal in rnbqkbnr/", "one of A2A3 A2A4 "],
        ),
        (
            answering(think),
            ["no answer", "last printed \"ITER DEPTH 1 ", "`BEST move"],
        ),
        (
            answering("return;"),
            ["HALT", "after it was sent", "`GO DEPTH 2`"],
        ),
        (
            r#"loop { get_char(); put_char(27); }"#.into(),
            ["\\u{1b}", "expected `OK`", "`NEW`"],
        ),
    ] {
        home.write("odd.rs", &format!("pub fn main() {{ {body} }}"));
        assert_says(&home.failure("search odd.rs --depth 2", 3), &parts);
    }
}

#[test]
fn a_hang_ends_a_game_in_the_terminal() {
    let home = Home::new();
    home.write(
        "odd.rs",
        &format!("pub fn main() {{ {} }}", answering("loop {}")),
    );
    let mut play = home.run("play odd.rs --tc 1s/move");
    let output = play
        .write_stdin("e4\n")
        .assert()
        .code(3)
        .get_output()
        .clone();
    assert_says(
        &String::from_utf8_lossy(&output.stderr),
        &["no answer", "printed nothing"],
    );
}

#[test]
fn a_path_that_is_no_engine_is_explained() {
    let home = Home::new();
    fs::create_dir(home.path("empty")).unwrap();
    for (path, cause) in [
        ("lachecks", "the engines are ostrich, "),
        ("empty", "empty: it has no engine.toml"),
        ("uci:fish", "only in `match` and `tournament`"),
    ] {
        assert_says(&home.failure(&format!("eval {path}"), 2), &[cause]);
    }
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_folder_or_beyond_the_limits_is_read() {
    use std::os::unix::fs::symlink;

    let home = Home::with_starter("supernova");
    let refusal = |cause: &str| assert_says(&home.failure("eval mine", 2), &[cause]);
    home.write("outside.txt", "1");
    let table = "[tables]\nT = \"../outside.txt\"\n[routines]";
    let line = home.edit("mine/engine.toml", "[routines]", table) + 1;
    let cause = format!("engine.toml:{line}: `T` must be a file within");
    refusal(&cause);
    home.edit("mine/engine.toml", "../outside.txt", "t.txt");
    symlink("../outside.txt", home.path("mine/t.txt")).unwrap();
    refusal("t.txt: it links to a file outside");
    home.edit("mine/engine.toml", "T = \"t.txt\"", "");

    home.edit("mine/src/lib.rs", "mod board;", "mod board; mod more;");
    symlink("../../outside.txt", home.path("mine/src/more.rs")).unwrap();
    refusal("more.rs`: it links to a file outside");
    fs::remove_file(home.path("mine/src/more.rs")).unwrap();

    let huge = fs::File::create(home.path("mine/src/more.rs")).unwrap();
    huge.set_len(33 << 20).unwrap();
    refusal("at most 32 MiB");
    let modules = (0..1000).map(|n| format!("#[path = \"m{n}.rs\"] mod m{n};\n"));
    home.write("mine/src/more.rs", &modules.collect::<String>());
    (0..1000).for_each(|n| home.write(&format!("mine/src/m{n}.rs"), ""));
    refusal("at most 1000 files");
}

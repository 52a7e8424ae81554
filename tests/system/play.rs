//! `play`, in the plain lines that it falls back to.

use std::fs;
use std::path::Path;

use ironmate::chess::Game;
use ironmate::files::read_collection;
use tempfile::tempdir;

use crate::support::{ironmate, stdout};

fn play(folder: &Path, arguments: &str, typed: &str) -> String {
    let mut command = ironmate(&format!("play {arguments}"));
    stdout(command.current_dir(folder).write_stdin(typed))
}

fn last_game(path: &Path) -> Game {
    read_collection(path)
        .unwrap()
        .games()
        .last()
        .unwrap()
        .clone()
}

#[test]
fn moves_and_commands_are_obeyed_and_an_unsaved_game_is_printed() {
    let mut command = ironmate("play lachex --tc 2ply");
    command.args(["--fen", "6k1/P4ppp/8/8/8/8/8/4K2R w K - 0 1"]);
    let typed = "undo\r\nxyzzy\nKe3\na8\n0-0\nundo\ne1e2\nUNDO\n1. a8=Q\nKd1\nundo\nswitch\n";
    let shown = stdout(command.write_stdin(typed));
    let mut rest = shown.as_str();
    for part in [
        "7  P . . . . p p p\n",
        "no move to take back",
        "`xyzzy` is not a move",
        "`Ke3` is not legal",
        "as in a8Q",
        "1  . . . . . R K .\n",
        "Back at move 1",
        "1-0 White wins by checkmate",
        "The game is over",
        "You have Black",
        "Lachex plays 1. a8=",
        "h g f e d c b a",
        "[Black \"Player\"]",
        "{White wins by",
    ] {
        rest = rest
            .split_once(part)
            .unwrap_or_else(|| panic!("{part} in {shown}"))
            .1;
    }
}

#[test]
fn a_saved_game_resumes_with_its_side_clocks_and_comments() {
    let folder = tempdir().unwrap();
    let (folder, path) = (folder.path(), folder.path().join("my game.pgn"));
    let first = "ostrich75 --black --tc 40/1m --name Zoë";
    let shown = play(folder, first, "save my game.pgn\na6\nquit\nh6\n");
    assert!(!shown.contains("[Event"));
    let before = fs::read_to_string(&path)
        .unwrap()
        .replace("[Round", "[Mood \"fine\"]\n[Round");
    fs::write(folder.join("g.pgn"), &before).unwrap();

    let resumed = play(folder, "ostrich75 --resume g.pgn", "h6\nresign\n");
    let white_clock = |text: &str| Some(text.split_once("White 0:")?.1[..5].to_owned());
    assert_eq!(
        white_clock(&resumed),
        white_clock(&shown[shown.rfind("h g f").unwrap()..])
    );
    assert_ne!(white_clock(&resumed).unwrap(), "01:00");
    let after = fs::read_to_string(folder.join("g.pgn")).unwrap();
    let moves_before = before
        .split_once("\n\n")
        .unwrap()
        .1
        .trim_end_matches(['*', ' ', '\n']);
    assert!(after.contains(moves_before), "{after}");
    let game = last_game(&folder.join("g.pgn"));
    assert_eq!((game.moves().len(), game.result()), (5, "1-0"));
    assert_eq!(
        [game.tag("Black"), game.tag("Mood")],
        [Some("Zoë"), Some("fine")]
    );
}

#[test]
fn nobody_elses_file_is_overwritten() {
    let folder = tempdir().unwrap();
    let (folder, path) = (folder.path(), folder.path().join("notes.pgn"));
    let notes = "[Ironmate \"0.1.0\"]\n\n1. e4 {my own remark} e5 (1... c5) *\n";
    fs::write(&path, notes).unwrap();
    let shown = play(
        folder,
        "ostrich --tc 1ply --resume notes.pgn",
        "Nf3\nsave notes.pgn\n",
    );
    assert!(
        shown.contains("Not saved") && shown.contains("1. e4 e5 2. Nf3"),
        "{shown}"
    );
    ironmate("play ostrich --pgn notes.pgn")
        .current_dir(folder)
        .assert()
        .code(2);
    assert_eq!(fs::read_to_string(&path).unwrap(), notes);

    play(
        folder,
        "ostrich --tc 1ply --pgn notes.pgn --append",
        "d4\nc4\n",
    );
    assert!(fs::read_to_string(&path).unwrap().starts_with(notes));
    assert_eq!(last_game(&path).moves().len(), 4);
}

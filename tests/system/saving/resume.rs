//! `play --resume`

use std::fs;

use super::{FIVE_GAMES, Library, PLAY, Player};
use crate::support::data;

/// Saved by release 0.1.0, against two Nova 4s.
fn released_game() -> String {
    fs::read_to_string(data("faults/chess/released_game.pgn")).unwrap()
}

#[test]
fn a_released_game_comes_back_from_among_others_and_only_its_moves_change() {
    let own = released_game()
        .replace("[Round", "; my best yet\n[Mood \"fine\"]\n[Round")
        .replace("2. d4", "; the centre\n{bold} 2. d4");
    let after = "[Event \"damaged\"]\n\n1. e5 1-0\n\n; the end\n";
    let before = format!("{FIVE_GAMES}\n{own}{after}");
    let library = Library::new(&before);
    for engine in ["", "ostrich", "ostrich --no-book --seed 7 --tc 40/1m"] {
        let shown = library.run(&format!("play {engine} --resume lib.pgn"), "save\n", 0);
        for part in [
            "nova4 x2",
            "Game 6: Zoë",
            "White 0:00:59, Black 0:00:58",
            "move 3, as White",
        ] {
            assert!(shown.contains(part), "{part} in {shown}");
        }
        assert_eq!(library.text(), before);
    }

    let shown = library.run("play --resume lib.pgn", "Nc3\n", 0);
    assert!(!shown.contains("[Event"), "{shown}");
    let kept = own
        .trim_end_matches([' ', '*', '\n'])
        .replace("PlyCount \"4\"", "PlyCount \"6\"");
    let text = library.text();
    let rest = text.strip_prefix(&format!("{FIVE_GAMES}\n{kept}")).unwrap();
    let added = rest.strip_suffix(&format!("*\n\n{after}")).unwrap();
    assert!(
        added.starts_with("\n3. Nc3 {") && added.contains("[%clk 0:00:5"),
        "{added}"
    );
}

#[test]
fn the_opponent_comes_back_with_every_setting_and_plays_as_it_would_have() {
    for opponent in [
        "ostrich --cpus 8 --machine nova4 --set lda=900 --no-book --tc 2ply",
        "lachex --machine xmp416 --set banks=16 --hash 10 --generator rays --no-book --tc 2ply",
        "ostrich75 --no-optimise --no-book --tc 1ply",
    ] {
        let library = Library::new("");
        library.run(
            &format!("play {opponent} --seed 3 --black --pgn lib.pgn"),
            "",
            0,
        );
        let first = library.text();
        // With its first move cut out, the engine must make it again in the very same time.
        let (tags, _) = first.split_once("\n\n").unwrap();
        library.replace(format!("{tags}\n\n*\n\n"));
        library.run("play --resume lib.pgn", "", 0);
        assert_eq!(library.text(), first);
    }
}

#[test]
fn flags_change_only_what_they_name() {
    let library = Library::new(released_game());
    let tag = |name: &str| library.games()[0].tag(name).map(str::to_owned);
    library.run("play --resume lib.pgn --cpus 1", "", 0);
    assert_eq!(library.text(), released_game().replace("cpus=2", "cpus=1"));
    let shown = library.run(
        "play lachex --resume lib.pgn --machine native --tc 1ply --black",
        "",
        0,
    );
    assert!(shown.contains("Lachex plays 3."), "{shown}");
    assert!(
        tag("WhiteEngine")
            .unwrap()
            .starts_with("lachex,machine=native,")
    );
    assert_eq!(
        (tag("Black").unwrap(), tag("BlackEngine")),
        ("Zoë".into(), None)
    );
    library.run("play --resume lib.pgn", "a6\n", 0);
    assert_eq!(library.plies(), [7]);
}

#[test]
fn the_last_unfinished_game_is_taken_up_unless_another_is_picked() {
    let library = Library::new("");
    for (name, typed) in [("Ann", "e4\n"), ("Bob", "d4\n"), ("Cy", "c4\nresign\n")] {
        library.run(
            &format!("{PLAY} --pgn lib.pgn --append --name {name}"),
            typed,
            0,
        );
    }
    library.add_match("");
    for (flags, plies) in [
        ("", [2, 4, 2]),
        ("--game 1", [4, 4, 2]),
        ("--game ann", [6, 4, 2]),
    ] {
        Player::start(library.command(&format!("play --resume lib.pgn {flags}"))).advance();
        assert_eq!(library.plies()[..3], plies);
    }
    library.replace(library.text().replace("1. d4", "1. d5"));
    assert!(
        library
            .run("play --resume lib.pgn", "", 2)
            .contains("--skip-bad")
    );
    let shown = library.run("play --resume lib.pgn --skip-bad", "", 0);
    assert!(
        shown.contains("skipped: game 2") && shown.contains("Game 1: Ann"),
        "{shown}"
    );
    assert!(
        library
            .run("play --resume lib.pgn --game 9", "", 2)
            .contains("no game fits")
    );
}

#[test]
fn two_who_resume_one_game_both_keep_their_moves() {
    let library = Library::new("");
    library.run(&format!("{PLAY} --pgn lib.pgn"), "e4\n", 0);
    let mut players = [(); 2].map(|()| Player::start(library.command("play --resume lib.pgn")));
    players[0].say("a3");
    players[1].say("h3");
    players[0].advance();
    assert_eq!(library.plies(), [6, 4]);
}

#[test]
fn a_copy_saved_elsewhere_has_the_notes_and_a_strangers_game_is_left_alone() {
    let noted = released_game().replace("2. d4", "{bold} 2. d4");
    let library = Library::new(&noted);
    library.run("play --resume lib.pgn --pgn copy.pgn", "Nc3\n", 0);
    assert_eq!(library.text(), noted);
    let copy = fs::read_to_string(library.folder.path().join("copy.pgn")).unwrap();
    assert!(copy.contains("{bold} 2. d4") && copy.contains("3. Nc3"));

    library.replace("1. e4 e5 *");
    let shown = library.run("play --resume lib.pgn --tc 1ply", "Nf3\n", 0);
    assert!(shown.contains("Ostrich 81 plays 2..."), "{shown}");
    assert_eq!(library.text(), "1. e4 e5 *");
}

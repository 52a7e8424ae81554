//! Real exports, in which one odd or damaged game must not cost the others.

use ironmate::chess::{Collection, InputError, ReadOptions, Source};
use ironmate::files::read_collection;

use crate::support::{data, ironmate, json, stdout};

const GOOD: &str = "[Event \"good\"]\n[Result \"1-0\"]\n\n1. d4 {fine} d5 2. c4 e6 1-0\n\n";

fn read(text: &str, skip_bad: bool, game: Option<&str>) -> Result<Collection, InputError> {
    let mut options = ReadOptions::default();
    (options.skip_bad, options.game) = (skip_bad, game.map(Into::into));
    Source::from_bytes("test", text.as_bytes())?.collection(&options)
}

/// A file whose second game, from line 6, has these tags and this movetext.
fn among_good(tags: &str, movetext: &str) -> String {
    format!("{GOOD}[Event \"odd\"]\n{tags}\n\n{movetext}\n\n{GOOD}")
}

/// Each game's number, plies and result.
fn outline(collection: &Collection) -> String {
    let games = collection.games().iter();
    let games =
        games.map(|game| format!("{}:{}:{}", game.number(), game.moves().len(), game.result()));
    games.collect::<Vec<_>>().join(" ")
}

fn warnings(collection: &Collection) -> String {
    collection
        .warnings()
        .iter()
        .map(|warning| format!("{warning}\n"))
        .collect()
}

#[test]
fn each_odd_export_gives_its_games() {
    for (file, games, warning) in [
        (
            "null_mainline",
            "1:4:1-0 2:3:1-0 3:4:1-0",
            ":19: warning: game 2 is cut at the null move 2... --",
        ),
        (
            "one_960_game",
            "1:4:1-0 3:4:1-0",
            "game 2: the variant `Chess960`",
        ),
        (
            "double_forfeit",
            "1:4:1-0 2:0:0-0 3:4:1-0",
            "game 2 has the result `0-0`",
        ),
        ("tag_colon", "1:2:1-0", ""),
        (
            "web_address_first",
            "1:4:1-0",
            ":1: warning: skipped 1 line of text",
        ),
    ] {
        let collection = read_collection(&data(&format!("faults/chess/{file}.pgn"))).unwrap();
        assert_eq!(outline(&collection), games);
        assert!(warnings(&collection).contains(warning), "{file}");
        assert_eq!(
            collection.warnings().len(),
            usize::from(!warning.is_empty())
        );
    }
}

#[test]
fn a_game_is_cut_at_a_null_move_however_that_is_spelt() {
    for null in [
        "--", "Z0", "z0", "0000", "@@@@", "<>", "null", "pass", "––", "--!?", "Z0+",
    ] {
        for (movetext, plies) in [
            (format!("1. e4 e5 2. Nf3 {null} 3. Bc4 Nc6 1-0"), 3),
            (format!("1. e4 e5 2.{null} Nc6 3. {null} 1-0"), 2),
            (format!("1. {null} e5 1-0"), 0),
        ] {
            let collection = read(&among_good("", &movetext), false, None).unwrap();
            assert_eq!(
                outline(&collection),
                format!("1:4:1-0 2:{plies}:1-0 3:4:1-0"),
                "{movetext}"
            );
            assert!(
                warnings(&collection).contains(":9: warning: game 2 is cut"),
                "{movetext}"
            );
        }
        let in_variation = format!("1. e4 (1. d4 {null} 2. c4) e5 --+ 2. Nf3 +-- 1-0");
        let collection = read(&in_variation, false, None).unwrap();
        assert_eq!(
            (outline(&collection), warnings(&collection)),
            ("1:3:1-0".into(), String::new())
        );
    }
}

#[test]
fn a_variant_is_passed_over_whatever_its_tags_and_moves() {
    for (tags, movetext) in [
        (
            "[FEN \"8/8/8/8/8/8/8/8[Qq] w - - 0 1\"]\n[Variant \"Crazyhouse\"]",
            "1. Q@e4 1-0",
        ),
        ("[Variant \"Three-check\"]", "1. e4 e5 1-0"),
        ("[variant \"fischerandom\"]", "1. O-O *"),
        ("[FEN \"1r4kr/8/8/8/8/8/8/1R4KR w HBhb - 0 1\"]", "1. O-O *"),
        (
            "[FEN \"1r4kr/7p/8/8/8/8/7P/1R4KR w KQkq - 0 1\"]",
            "1. O-O *",
        ),
    ] {
        let collection = read(&among_good(tags, movetext), false, None).unwrap();
        assert_eq!(outline(&collection), "1:4:1-0 3:4:1-0");
        assert!(warnings(&collection).contains("skipped: game 2"), "{tags}");
    }
    for name in [
        "Standard",
        "From Position",
        "fromPosition",
        "?",
        "-",
        "Normal ",
    ] {
        let text = among_good(&format!("[Variant \"{name}\"]"), "1. e4 *");
        assert_eq!(read(&text, false, None).unwrap().games().len(), 3);
    }
}

#[test]
fn an_odd_result_is_never_a_move() {
    let ready = "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5";
    for (tag, ending, plies, result) in [
        ("0-0", "0-0", 6, "0-0"),
        ("0-0", "{both absent} 0-0 {sic}\nRound two", 6, "0-0"),
        ("0-0", "4. 0-0 0-0 0-0", 8, "0-0"),
        ("0-0", "4. 0-0 0-0", 7, "0-0"),
        ("0-0", "*", 6, "*"),
        ("1-0", "4. 0-0 0-0 1-0", 8, "1-0"),
        ("*", "4. 0-0", 7, "*"),
        ("+/-", "+/-", 6, "1-0"),
        ("-:+", "4. d3 -:+", 7, "0-1"),
        ("--", "--", 6, "--"),
        ("-/-", "-/-", 6, "-/-"),
        ("1F-0F", "1F-0F", 6, "1-0"),
        ("1-0", "forfeit 1-0", 6, "1-0"),
        ("0-1", "0-1 (forfeit)", 6, "0-1"),
        ("½-0", "½-0", 6, "1/2-0"),
        ("0-1/2", "0-1/2", 6, "0-1/2"),
        ("0:0", "0:0", 6, "0-0"),
        ("=-=", "=-=", 6, "1/2-1/2"),
    ] {
        let text = among_good(&format!("[Result \"{tag}\"]"), &format!("{ready} {ending}"));
        let games = outline(&read(&text, false, None).unwrap());
        assert_eq!(
            games,
            format!("1:4:1-0 2:{plies}:{result} 3:4:1-0"),
            "{ending}"
        );
    }
    for (movetext, result) in [("0-0", "0-0"), ("{not played}", "*"), ("", "*")] {
        let games = outline(&read(&among_good("", movetext), false, None).unwrap());
        assert_eq!(games, format!("1:4:1-0 2:0:{result} 3:4:1-0"));
    }
}

#[test]
fn odd_tag_names_and_text_before_the_games_are_read() {
    for (written, name) in [
        ("Kind:", "Kind"),
        ("a:b", "a:b"),
        ("Time-Left+", "Time-Left+"),
        ("White Elo", "White Elo"),
    ] {
        let collection = read(&format!("[{written} \"x\"]\n{GOOD}"), false, None).unwrap();
        assert_eq!(collection.games()[0].tag(name), Some("x"));
    }
    for text in [
        "example.org/a/b/c/d/e/f/g/h",
        "/home/me/chess/games/old",
        "win/draw/loss/forfeit/bye",
        "6k1/5ppp/8/8/8/8/8/R5K1 w - -",
        "1. e4 for beginners :)",
        "e4 openings (part 1",
        "[From the club's site]",
        "{ a note\n",
        "{a note}\nand a title",
        "From: Ann <ann@example.org>\nSubject: 1-0 again\n-----",
    ] {
        let collection = read(&format!("{text}\n\n{GOOD}{GOOD}"), false, None).unwrap();
        assert_eq!(outline(&collection), "1:4:1-0 2:4:1-0", "{text}");
        assert!(warnings(&collection).contains("of text"), "{text}");
    }
}

#[test]
fn damage_stays_in_its_game() {
    for (tags, movetext) in [
        ("", "1. e4 e5 2. Qh6 Nc6 1-0"),
        ("", "1. e4 {never closed e5 1-0"),
        ("", "1. e4 (1. d4 e5 1-0"),
        ("", "(1. d4"),
        ("", "1. e4 } e5 ) 2. Nf3 1-0"),
        ("", "1. e4 [%clk 0:01:00] e5 1-0"),
        ("[Site \"cut", ""),
        ("[Site \"cut\n[White \"a\"]", "1. e4 1-0"),
        ("[FEN \"8/8 w - -\"]", "1. e4 1-0"),
    ] {
        let text = among_good(tags, movetext);
        let error = read(&text, false, None).unwrap_err();
        assert!(
            error.is_skippable() && error.cause().starts_with("game 2: "),
            "{error}"
        );
        let rest = read(&text, true, None).unwrap();
        assert_eq!(outline(&rest), "1:4:1-0 3:4:1-0", "{error}");
        assert_eq!(
            warnings(&rest),
            format!(
                "test:{}: warning: skipped: {}\n",
                error.line().unwrap(),
                error.cause()
            )
        );
        for (which, games) in [("3", "3:4:1-0"), ("GOOD", "1:4:1-0 3:4:1-0")] {
            let picked = read(&text, false, Some(which)).unwrap();
            assert_eq!(
                (outline(&picked), warnings(&picked)),
                (games.into(), String::new())
            );
        }
        assert!(!read(&text, false, Some("2")).unwrap_err().is_skippable());
        assert!(read(&text, false, Some("4")).is_err());
    }
    let many = "[Event \"bad\"]\n1. e5 *\n".repeat(150) + GOOD;
    assert!(warnings(&read(&many, true, None).unwrap()).contains("skipped: game 150:"));
    assert!(read("1. e5 *", true, None).is_err());
}

#[test]
fn no_operation_of_an_epd_line_is_dropped_unseen() {
    for (operations, id) in [
        ("id #12; bm Ra8#;", "#12"),
        ("id WAC #12; bm Ra8 #;", "WAC #12"),
        ("bm Ra8 #; id #12", "#12"),
        ("id \"a # b; c\"; bm Ra8; # a comment; really", "a # b; c"),
        ("c0 // see #3; id x; bm Ra8 # mate", "x"),
        (r#"id "a \"b\"; c"; bm Ra8;"#, "a \"b\"; c"),
        (r#"id "C:\"; c0 "x"; bm Ra8;"#, "C:\\"),
        ("id \"x\" bm Ra8", "x"),
        ("0 1 bm Ra8 id \"x\"", "x"),
    ] {
        let collection = read(
            &format!("6k1/5ppp/8/8/8/8/8/R5K1 w - - {operations}"),
            false,
            None,
        )
        .unwrap();
        let record = collection.records().next().unwrap();
        assert_eq!(record.best_moves, ["a1a8".parse().unwrap()], "{operations}");
        assert_eq!(record.id.as_deref(), Some(id));
    }
    let commented = read("6k1/5ppp/8/8/8/8/8/R5K1 w - - #12; bm Ra8;", false, None).unwrap();
    assert!(warnings(&commented).contains("is a comment"));
    let search = "search lachex --machine native --depth 2 --positions faults/chess/hash_in_id.epd";
    assert!(stdout(&mut ironmate(search)).ends_with("solved 1 of 1\n"));
}

#[test]
fn every_command_that_reads_a_file_offers_to_skip_its_damage() {
    let file = "faults/chess/one_ambiguous_line.epd";
    let contest = "ostrich lachex --machine native --tc 1ply --max-moves 2 --openings";
    for command in [
        "search lachex --machine native --depth 2 --positions",
        "perft lachex --machine native --depth 1 --positions",
        "eval lachex --machine native --positions",
        "bench lachex --machine native --depth 1 --positions",
        "profile lachex --depth 1 --positions",
        "movegen --nodes 0 --positions",
        &format!("match {contest}"),
        &format!("tournament {contest}"),
    ] {
        for (flag, status, message) in [
            ("", 2, "--skip-bad"),
            ("--skip-bad", 0, ":2: warning: skipped: am:"),
        ] {
            let run = ironmate(&format!("{command} {file} {flag}"))
                .assert()
                .code(status);
            let shown = String::from_utf8_lossy(&run.get_output().stderr);
            assert!(
                shown.contains(&format!("{file}:2: ")) && shown.contains(message),
                "{shown}"
            );
        }
    }
}

#[test]
fn a_game_keeps_its_number_when_others_are_passed_over() {
    let text = among_good("", "1. e5 {");
    let replay = "replay lachex - --machine native --depth 1 --moves 1 --side white";
    ironmate(replay).write_stdin(&*text).assert().code(2);
    for (flag, numbers) in [("--skip-bad", &[1, 3][..]), ("--game 3", &[3])] {
        let document = json(ironmate(&format!("{replay} {flag}")).write_stdin(&*text));
        let rows = document["results"].as_array().unwrap();
        assert_eq!(
            Vec::from_iter(rows.iter().map(|row| row["game"].clone())),
            numbers
        );
    }
    let perft = "perft lachex --machine native --depth 1 --positions - --game 3";
    let document = json(ironmate(perft).write_stdin(text));
    assert_eq!(document["results"].as_array().unwrap().len(), 5);
}

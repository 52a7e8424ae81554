//! FEN, EPD and PGN as people really save them.

use ironmate::chess::{
    Collection, InputError, MAX_GAME_PLIES, MAX_VARIATION_DEPTH, Move, Phase, Position,
    period_games, period_sample,
};
use ironmate::files::read_collection;
use proptest::prelude::*;
use serde_json::Value;

use crate::support::{data, seeded};

fn fixture(name: &str) -> Result<Collection, InputError> {
    read_collection(&data(&format!("inputs/{name}")))
}

fn fixture_text(name: &str) -> String {
    std::fs::read_to_string(data(&format!("inputs/{name}"))).unwrap()
}

fn read(text: &str) -> Result<Collection, InputError> {
    Collection::from_bytes("test", text.as_bytes())
}

fn spelt(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}

fn four_fields(position: &Position) -> String {
    position.fen().split(' ').collect::<Vec<_>>()[..4].join(" ")
}

/// All that an engine or a score depends on.
fn meaning(collection: &Collection) -> Vec<String> {
    let records = collection.records().map(|record| {
        let moves = [
            record.position.history(),
            &record.best_moves,
            &record.avoid_moves,
        ];
        format!("{} {:?}", four_fields(&record.position), moves.map(spelt))
    });
    let results = collection
        .games()
        .iter()
        .map(|game| game.result().to_owned());
    records.chain(results).collect()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

#[test]
fn every_fixture_has_its_stated_outcome() {
    let cases: Vec<Value> = serde_json::from_str(&fixture_text("expected.json")).unwrap();
    assert_eq!(cases.len(), 43);
    for case in cases {
        let name = case["file"].as_str().unwrap();
        let cause = case["cause"].as_str().unwrap_or_default();
        if case["outcome"] == "refuse" {
            let error = fixture(name).unwrap_err();
            assert!(error.cause().contains(cause), "{error}");
            assert!(error.to_string().contains(name), "{error}");
            if let Some(line) = case["line"].as_u64() {
                assert_eq!(error.line(), Some(line as usize), "{error}");
            }
            continue;
        }
        let collection = fixture(name).unwrap();
        match collection.warnings() {
            [] => assert_ne!(case["outcome"], "warn", "{name}"),
            [warning] if name.contains("titles") => {
                assert!(warning.to_string().contains("skipped 5 lines"), "{warning}");
            }
            [warning] if case["outcome"] == "warn" => {
                let text = warning.to_string();
                assert!(text.split_once("warning").unwrap().1.contains(cause));
            }
            warnings => panic!("{warnings:?}"),
        }
        if let Some(clean) = case["same_as"].as_str() {
            assert_eq!(
                meaning(&collection),
                meaning(&fixture(clean).unwrap()),
                "{name}"
            );
        }
        check_contents(&case, &collection);
    }
}

fn check_contents(case: &Value, collection: &Collection) {
    let records: Vec<_> = collection.records().collect();
    assert_eq!(records.len(), collection.len());
    if let Some(position) = case["position"].as_str() {
        assert_eq!(four_fields(&records[0].position), position);
        assert_eq!(case["perft"][0], records[0].position.legal_moves().len());
    }
    for (index, expected) in list(&case["records"]).iter().enumerate() {
        let record = &records[index];
        assert_eq!(expected["position"], four_fields(&record.position));
        assert_eq!(expected["id"].as_str(), record.id.as_deref());
        assert_eq!(list(&expected["bm"]), spelt(&record.best_moves));
        assert_eq!(list(&expected["am"]), spelt(&record.avoid_moves));
    }
    for (index, id) in list(&case["ids"]).iter().enumerate() {
        assert_eq!(id.as_str(), records[index].id.as_deref());
    }
    for (index, expected) in list(&case["games"]).iter().enumerate() {
        let game = &collection.games()[index];
        assert_eq!(expected["result"], game.result());
        assert_eq!(expected["moves"], spelt(game.moves()).join(" "));
        assert_eq!(expected["final"], game.positions().last().unwrap().fen());
    }
    for (player, side) in list(&case["players"]).iter().zip(["White", "Black"]) {
        assert_eq!(player.as_str(), collection.games()[0].tag(side));
    }
}

#[test]
fn encodings_line_ends_and_typography_change_nothing() {
    for name in ["fen/clean.fen", "epd/clean.epd", "pgn/clean.pgn"] {
        let text = fixture_text(name);
        let marked = format!("\u{feff}{text}");
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
            text.encode_utf16().flat_map(bytes).collect()
        };
        let typeset = (text.replace('-', "–").replace("1/2–1/2", "½–½"))
            .replace(" \"", " “")
            .replace('"', "”");
        let variants = [
            utf16(&marked, u16::to_be_bytes),
            utf16(&marked, u16::to_le_bytes),
            text.replace('\n', "\r").into(),
            text.replace('\n', " \r\r\n").into(),
            text.replace(' ', "\u{a0}").into(),
            format!("My collection (part 1, https://example.org/a/b/c)\n\n{text}\nThe end\x1a")
                .into(),
            encoding_rs::WINDOWS_1252.encode(&typeset).0.into_owned(),
            typeset.into(),
        ];
        let clean = meaning(&read(&text).unwrap());
        for (index, bytes) in variants.iter().enumerate() {
            let variant = Collection::from_bytes(name, bytes).unwrap();
            assert_eq!(meaning(&variant), clean, "{name}, variant {index}");
        }
    }
}

#[test]
fn a_file_joined_from_utf8_and_latin1_reads_as_its_parts_do() {
    let latin1 = b"[White \"R\xe9ti\"]\n\n1. e4 {Jos\xe9} e5 1-0\n\n";
    for name in [
        "Héron",
        "Ólafsson",
        "Álvarez",
        "Łoś",
        "Михаил Таль",
        "侯逸凡",
    ] {
        let utf8 = format!("[White \"{name}\"]\n\n1. ♘f3 {{{name}}} d5 ½–½\n\n");
        let joined = [latin1, utf8.as_bytes(), latin1].concat();
        let collection = Collection::from_bytes("joined.pgn", &joined).unwrap();
        let games = collection.games().iter();
        let read = games.map(|game| {
            (
                game.tag("White").unwrap(),
                game.moves().len(),
                game.result(),
            )
        });
        assert_eq!(
            Vec::from_iter(read),
            [("Réti", 2, "1-0"), (name, 2, "1/2-1/2"), ("Réti", 2, "1-0")]
        );
    }
}

#[test]
fn moves_are_read_in_any_common_notation() {
    let position = Position::from_fen("r3k3/1P6/8/3pP3/8/2p5/1P1B4/R3K1NR w KQq d6").unwrap();
    for (expected, spellings) in [
        ("g1f3", "Nf3 nf3 NF3 Ng1-f3 g1f3 ♘f3 Nf3!? Ngf3+"),
        ("e1c1", "O-O-O 0-0-0 o-o-o 0–0–0 e1c1"),
        ("e5d6", "exd6 ed6 exd6e.p. e5:d6 e×d6 EXD6"),
        ("b7a8n", "bxa8=N bxa8N ba8(N) b7a8n bxa8/N"),
        ("b2c3", "bxc3"),
        ("d2c3", "Bxc3 BXC3"),
        ("b2b4", "b4 B4 Pb4"),
        ("d2g5", "bg5"),
    ] {
        for text in spellings.split(' ') {
            assert_eq!(position.parse_move(text).unwrap().to_string(), expected);
        }
    }
    for text in ["O-O", "d6", "b8", "b8=K", "Bxa8=Q", "e1a1", "Nf9", "", "--"] {
        assert!(position.parse_move(text).is_err(), "{text}");
    }
}

#[test]
fn a_game_may_start_from_a_set_up_position() {
    let text = "[Event \"The \"Big\" One\"]\n[FEN \"4k3/8/8/8/8/8/p7/4K3 b - - 0 60\"]\n\
                60…a1(Q)+ 61 Kd2 *\n1.d4 d5";
    let collection = read(text).unwrap();
    let [first, second] = collection.games() else {
        panic!("there are two games");
    };
    assert_eq!(first.tag("event"), Some("The \"Big\" One"));
    assert_eq!(spelt(first.moves()), ["a2a1q", "e1d2"]);
    assert_eq!(second.positions().next(), Some(Position::initial()));
}

#[test]
fn damage_is_refused_with_its_line() {
    let shuffle = "Nf3 Nf6 Ng1 Ng8 ".repeat(MAX_GAME_PLIES / 4 + 1);
    let nested = format!("1. e4 {}", "(".repeat(MAX_VARIATION_DEPTH + 1));
    for (text, line, cause) in [
        (
            "1. e4\n{lost e5 *\n[Event \"b\"]\n1. d4 {ok} *",
            2,
            "never closed",
        ),
        ("1. e4\n(1. d4 *\n[Event \"b\"]\n1. d4 *", 2, "never closed"),
        ("1. e4 e5 1-0\n2. Qh5", 2, "Qh5"),
        ("1. Nf3 a6 2. d4 a5\n3. Nd2", 2, "more than one"),
        ("[Variant \"Atomic\"]\n1. e4", 1, "Atomic"),
        ("[Event \"a\"]\n[Site \"b]\n1. e4", 2, "not a tag"),
        ("8/8/8/8/8/8/8/Kk6 w - -", 1, "check"),
        ("\n8/8/8/8/8/8/8/K1k5 w - - -1 1", 2, "half-move"),
        ("8/8/8/8/8/8/8/K1k5 w", 1, "castling"),
        ("8/8/8/8/8/8/8/K1k5 w - - id \"open", 1, "quote"),
        (&shuffle, 1, "longer than"),
        (&nested, 1, "nest"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.cause().contains(cause), "{error}");
        assert_eq!(error.line(), Some(line), "{error}");
    }
}

#[test]
fn the_half_move_clock_runs_past_a_hundred() {
    let mut position = Position::from_fen("8/8/8/8/8/8/R7/K1k5 w - - 120 99").unwrap();
    position.play("a2a3".parse().unwrap()).unwrap();
    assert_eq!(position.fen(), "8/8/8/8/8/R7/8/K1k5 b - - 121 99");
}

#[test]
fn the_period_sample_covers_every_phase() {
    for game in period_games().games() {
        assert_eq!(game.tag("PlyCount"), Some(&*game.moves().len().to_string()));
    }
    let sample = period_sample();
    let count = |phase| {
        let records = sample.records();
        records.filter(|r| Phase::of(&r.position) == phase).count()
    };
    let phases = [Phase::Opening, Phase::MiddleGame, Phase::Ending];
    assert_eq!(phases.map(count), [5, 5, 4]);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn no_bytes_make_the_reader_panic(bytes in prop::collection::vec(any::<u8>(), 0..200)) {
        if let Ok(collection) = Collection::from_bytes("test", &bytes) {
            prop_assert!(collection.records().count() > 0);
        }
    }

    #[test]
    fn no_damage_makes_the_reader_panic(
        name in prop::sample::select(&["fen/ep_real.fen", "epd/clean.epd", "pgn/annotated.pgn"][..]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), "[ -~\n½…“é♘]{0,2}"), 1..4),
    ) {
        let mut pieces: Vec<String> = fixture_text(name).chars().map(String::from).collect();
        for (place, replacement) in edits {
            *place.get_mut(&mut pieces) = replacement;
        }
        for record in read(&pieces.concat()).iter().flat_map(Collection::records) {
            let fen = record.position.fen();
            prop_assert_eq!(Position::from_fen(&fen).unwrap().fen(), fen);
        }
    }

    #[test]
    fn a_written_move_reads_back(choices in prop::collection::vec(any::<prop::sample::Index>(), 30)) {
        let mut position = Position::from_fen("r3k2r/1P4p1/2n2n2/3pP3/8/2N2N2/1p4P1/R3K2R w KQkq d6").unwrap();
        for choice in choices {
            let moves = position.legal_moves();
            if moves.is_empty() {
                break;
            }
            let chosen = *choice.get(&moves);
            prop_assert_eq!(position.parse_move(&position.san(chosen)), Ok(chosen));
            position.play(chosen).unwrap();
        }
    }
}

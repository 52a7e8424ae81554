//! What users stored with version 0.1.0 opens whole. `tests/data/released/` says what wrote each file.

use std::fs;

use ironmate::Family;
use ironmate::engine::built_in::tune::Weights;
use ironmate::files::read_claims;
use ironmate::files::read_collection;
use ironmate::program::{Loader, SymbolKind, SymbolMap};
use serde_json::Value;
use sim_cray::{Image, InstructionSet};

use crate::support::{data, ironmate, json, stdout};

fn text(name: &str) -> String {
    fs::read_to_string(data("released").join(name)).unwrap()
}

#[test]
fn a_tape_and_an_image_run_and_lose_no_word() {
    for (name, machine) in [("squares.ab", "supernova"), ("squares.img", "xmp48")] {
        let run = json(&mut ironmate(&format!("run released/{name}")));
        assert_eq!(run["machine"], machine);
        // 20 * 21 * 41 / 6
        assert_eq!(run["console"], "2870\r\n");
        let path = data("released").join(name);
        let program = (Loader::default()
            .load(&path.display().to_string(), &std::fs::read(&path).unwrap()))
        .unwrap();
        let (written, stored) = (program.to_bytes(), fs::read(&path).unwrap());
        match program.family() {
            Family::Nova => assert_eq!(written, stored),
            // The present format has a longer header. Both end in a checksum.
            Family::Cray => {
                let image = Image::from_bytes(&stored).unwrap();
                assert_eq!(Image::from_bytes(&written).unwrap(), image);
                assert_eq!(image.instruction_set(), InstructionSet::default());
                let mut rest = &stored[..];
                for (_, word) in image.words() {
                    let at = rest.windows(8).position(|it| it == word.to_be_bytes());
                    rest = &rest[at.expect("each word is stored, in order") + 8..];
                }
                assert!(rest.len() <= 8, "{} bytes were not read", rest.len());
            }
        }
    }
}

#[test]
fn a_map_has_every_symbol() {
    let map = SymbolMap::parse(&text("ostrich75.map")).unwrap();
    let kinds = [SymbolKind::Routine, SymbolKind::Trap, SymbolKind::Data];
    assert_eq!(kinds.map(|kind| map.of_kind(kind).count()), [120, 1, 166]);
    let start = map.find(SymbolKind::Routine, 0o400).unwrap();
    assert_eq!((&*start.label, &*start.name), (".GO", "runtime::start"));
    let board = map.find(SymbolKind::Data, 0o77777).unwrap();
    assert_eq!((board.address, board.length), (0o77700, 0o100));
    assert!(board.name.ends_with("position.board"));
}

#[test]
fn a_claims_file_has_every_claim() {
    let claims = read_claims(&data("released/claims.json")).unwrap();
    let ids: Vec<_> = claims.iter().map(|claim| &*claim.id).collect();
    assert_eq!(ids.join(" "), "O1 O2 O3 O4 L1 L2 L3 L4 C1 C2 C3 S1");
    let second = &claims[1];
    assert_eq!((second.year, second.processors), (1983, Some(8)));
    assert_eq!(second.model.as_deref(), Some("nova4"));
    assert_eq!(second.nps(), Some(600.0));
    let listed = stdout(&mut ironmate("claims --list --claims released/claims.json"));
    assert!(ids.iter().all(|id| listed.contains(id)), "{listed}");
}

#[test]
fn weights_have_every_value() {
    let weights: Weights = text("weights.txt").parse().unwrap();
    let read: Vec<_> = (weights.iter())
        .map(|(name, [opening, ending])| format!("{name} {opening} {ending}"))
        .collect();
    let stored = text("weights.txt");
    let rows: Vec<_> = (stored.lines().skip(2))
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    assert_eq!((rows.len(), &*rows[0]), (107, "pawn.material 80 110"));
    for row in rows {
        assert!(read.contains(&row), "{row}");
    }
}

/// The counts and the positions are python-chess's.
#[test]
fn the_games_of_a_match_have_every_move() {
    let collection = read_collection(&data("released/match.pgn")).unwrap();
    assert!(collection.warnings().is_empty());
    let expected = [
        ("Lachex", 96, "8/6pp/p1p5/P7/5P1P/4k3/8/4K1r1 w - - 1 49"),
        ("Spector", 150, "8/8/p7/P7/2k5/7P/7K/3r2q1 w - - 4 76"),
    ];
    assert_eq!(collection.games().len(), expected.len());
    for (game, (white, plies, fen)) in collection.games().iter().zip(expected) {
        assert!(game.tag("White").unwrap().starts_with(white));
        assert_eq!((game.result(), game.moves().len()), ("0-1", plies));
        assert_eq!(game.last_position().fen(), fen);
    }
}

#[test]
fn an_unfinished_game_is_taken_up_with_its_moves_and_comments() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("play.pgn");
    fs::write(&path, text("play.pgn")).unwrap();
    let mut command = ironmate("play ostrich --plain --speed 0 --resume");
    let shown = stdout(command.arg(&path).write_stdin("fen\nBc4\nquit\n"));
    let fen = "r1bqkbnr/pppppp1p/2n3p1/8/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3";
    assert!(shown.contains(fen), "{shown}");

    let collection = read_collection(&path).unwrap();
    let [game] = collection.games() else {
        panic!("there is one game");
    };
    let moves: Vec<_> = game.moves().iter().map(ToString::to_string).collect();
    assert_eq!(moves[..5], ["e2e4", "g7g6", "g1f3", "b8c6", "f1c4"]);
    assert_eq!(game.tag("TimeControl"), Some("300+3"));
    let saved = fs::read_to_string(&path).unwrap();
    assert!(saved.contains("[%eval 0.38,5] [%emt 0:00:21.163] [%clk 0:04:44.811]"));
}

/// No command reads a result, but users' programs do: each field must still be there, of its type.
#[test]
fn a_result_has_every_field_that_it_had() {
    fn assert_covers(new: &Value, old: &Value, place: &str) {
        let kind = std::mem::discriminant::<Value>;
        assert_eq!(kind(new), kind(old), "{place}");
        for (name, old) in old.as_object().into_iter().flatten() {
            let place = format!("{place}.{name}");
            assert_covers(new.get(name).expect(&place), old, &place);
        }
        if let Some(first) = old.get(0) {
            assert_covers(&new[0], first, place);
        }
    }
    let old: Value = serde_json::from_str(&text("search.json")).unwrap();
    assert_eq!(old["results"][0]["best"], "e2e4");
    let new = json(&mut ironmate("search lachex --depth 2 --no-book"));
    assert_eq!(new["schema"], old["schema"]);
    assert_covers(&new, &old, "");
}

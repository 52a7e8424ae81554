//! `build --train`, and the profile that it leaves beside a manifest.

use std::fs;

use ironmate::chess::{period_games, period_sample};
use ironmate::engine::{Profile, training_positions};
use ironmate::{Config, Engine, Limits};

use crate::home::{Home, assert_says};
use crate::support::{json, stdout};

#[test]
fn a_trained_engine_searches_the_same_tree_in_less_time() {
    let home = Home::with_starter("xmp48");
    let search = || json(&mut home.run("search mine --depth 3 --no-checks --no-book"));
    let guessed = search();
    stdout(&mut home.run("build mine --train --out images"));
    let measured = search();
    let [guessed, measured] = [&guessed, &measured].map(|report| &report["results"][0]);
    for field in ["best", "score_cp", "nodes", "leaves"] {
        assert_eq!(guessed[field], measured[field], "{field}");
    }
    assert!(measured["simulated_ns"].as_u64() < guessed["simulated_ns"].as_u64());

    // As an editor on Windows might save it, the profile still gives the same image.
    let path = home.path("mine/engine.profile");
    let text = fs::read_to_string(&path).unwrap();
    let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    fs::write(
        &path,
        Vec::from_iter(saved.encode_utf16().flat_map(u16::to_le_bytes)),
    )
    .unwrap();
    stdout(&mut home.run("build mine --check --out images"));

    fs::write(&path, text.replacen("\nfn ", "\nfn many ", 1)).unwrap();
    let refusal = home.run("search mine --depth 1").assert().code(2);
    let message = String::from_utf8_lossy(&refusal.get_output().stderr);
    assert_says(&message, &["engine.profile:4:", "fn CALLS PATH"]);
}

#[test]
fn no_training_position_is_one_that_rates_are_measured_on() {
    let measured = [period_games(), period_sample()];
    let measured = Vec::from_iter(measured.iter().flat_map(|it| it.records()));
    for record in training_positions().records() {
        let board = record.position.board();
        assert!(
            !measured
                .iter()
                .any(|it| it.position.board().same_position(board))
        );
    }
}

#[test]
fn each_of_lachexs_generators_was_trained_as_much_as_the_others() {
    let text = Engine::named("lachex")
        .unwrap()
        .profile()
        .unwrap()
        .to_string();
    let calls = ["packed", "mailbox", "bitboards", "rays", "fill", "inc"].map(|method| {
        let name = format!(" ironmate_lachex::generate::{method}::moves");
        let line = text
            .lines()
            .find(|line| line.ends_with(&name))
            .expect(method);
        line.split(' ').nth(1).unwrap().parse::<u64>().unwrap()
    });
    let (least, most) = (calls.iter().min().unwrap(), calls.iter().max().unwrap());
    assert!(*least > 1000 && most * 2 < least * 3, "{calls:?}");
}

#[test]
fn a_built_in_engines_stored_profile_is_worth_having() {
    let engine = Engine::named("ostrich75").unwrap();
    let unprofiled = engine
        .build_by(Profile::default(), engine.machine())
        .unwrap()
        .rom;
    let usual = Config::new(engine).without_book();
    let position = period_sample().records().nth(1).unwrap().position;
    let [guessed, measured] = [usual.clone().with_rom(unprofiled), usual].map(|config| {
        config
            .boot_at(&position)
            .unwrap()
            .search(&Limits::nodes(300))
            .unwrap()
    });
    assert_eq!(
        (guessed.best, guessed.leaves),
        (measured.best, measured.leaves)
    );
    assert!(measured.usage.unwrap().time * 21 < guessed.usage.unwrap().time * 20);
}

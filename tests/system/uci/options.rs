//! The options that are offered, and what they do.

use std::collections::HashSet;

use ironmate::engine::built_in::LACHEX;
use ironmate::{Config, Engine, Limits};

use super::{Client, QUIET, best, field, position_of};
use crate::support::{config, engines, native};

fn declarations(config: Config) -> String {
    let mut client = Client::new(config);
    client.send("uci");
    client.until("uciok").join("\n")
}

/// The nodes and milliseconds of a search after these options, each written as `NAME value N`.
fn effort(engine: &str, settings: &[&str], depth: u16) -> (u64, u64) {
    let mut client = Client::new(config(engine));
    for setting in settings {
        client.send(&format!("setoption name {setting}"));
    }
    let verdict = client.verdict(&format!("{QUIET}\ngo depth {depth}"));
    (field(&verdict, "nodes"), field(&verdict, "time"))
}

#[test]
fn an_option_is_offered_only_where_it_works() {
    for (engine, threads, hash, own) in [
        (
            "ostrich",
            Some(8),
            None,
            "METHOD type combo default splitting",
        ),
        (
            "ostrich75",
            None,
            None,
            "LEVEL type spin default 0 min 0 max 12",
        ),
        ("lachex", Some(8), Some(32), "PRUNE type check default true"),
        ("spector", None, Some(16), "SCAN type check default true"),
        ("onno", Some(8), Some(32), "IID type check default true"),
    ] {
        let declared = declarations(config(engine));
        let max = |name| {
            let line = declared.lines().find(|line| line.contains(name));
            line.map(|line| field(line, "max"))
        };
        assert_eq!((max(" Threads "), max(" Hash ")), (threads, hash));
        assert!(declared.contains(own), "{declared}");
    }
    assert!(!declarations(native(&config("onno"))).contains("Threads"));
}

#[test]
fn an_engine_without_its_source_offers_only_the_machines_of_its_image() {
    let declared = declarations(Config::new(LACHEX.engine()));
    assert!(
        declared.contains("default xmp48 var xmp48 var xmp416 var native\n"),
        "{declared}"
    );
    assert!(
        declared.contains("Threads type spin default 1 min 1 max 4"),
        "{declared}"
    );
}

#[test]
fn processors_table_and_methods_follow_the_machine_in_whatever_order_they_are_set() {
    let mut client = Client::new(config("lachex"));
    client.send("setoption name Threads value 8\nsetoption name Hash value 16");
    for (machine, expected) in [
        (
            "cray1",
            [
                "Threads type spin default 1 ",
                "default 4 min 0 max 4",
                "default bitboards",
            ],
        ),
        (
            "ymp",
            [
                "Threads type spin default 8 ",
                "default 32 min 0 max 32",
                "default packed",
            ],
        ),
    ] {
        client.send(&format!("setoption name Machine value {machine}\nuci"));
        let declared = client.until("uciok").join("\n");
        assert!(
            expected.iter().all(|part| declared.contains(part)),
            "{declared}"
        );
        assert_ne!(
            best(&client.search(&format!("{QUIET}\ngo depth 2"))),
            "0000"
        );
    }
}

#[test]
fn each_guest_has_the_ranges_and_defaults_that_its_manifest_gives() {
    let position = position_of(QUIET).unwrap();
    let search = |config: Config| {
        let result = config.boot_at(&position).unwrap().search(&Limits::depth(3));
        result
            .map(|result| (result.nodes, result.usage.unwrap().instructions))
            .unwrap()
    };
    for engine in Engine::all() {
        let plain = Config::new(engine);
        let set = |name, value: u16| plain.clone().with_option(name, value.into()).unwrap();
        let own = engine.options().iter();
        let own = own.map(|option| (option.name.as_str(), option.default, option.max()));
        let hash = engine.max_hash_bits().map(|bits| ("HASH", bits, bits));
        let mut defaults = plain.clone();
        for (name, default, max) in own.chain(hash) {
            assert!(
                set(name, max).boot().is_ok() && set(name, max + 1).boot().is_err(),
                "{name}"
            );
            defaults = defaults.with_option(name, default.into()).unwrap();
        }
        let (usual, explicit) = (search(plain), search(defaults));
        // The phase of the Nova's clock moves a few interrupts.
        assert!(
            usual.0 == explicit.0 && usual.1.abs_diff(explicit.1) < 100,
            "{}",
            engine.name()
        );
    }
}

#[test]
fn threads_are_processors_whichever_way_a_gui_sends_them() {
    for engine in ["ostrich", "lachex", "onno"] {
        let four = effort(engine, &["Threads value 4"], 3);
        assert!(four.1 < effort(engine, &[], 3).1);
        assert_eq!(
            effort(engine, &["Threads value 4", "CPUs value 1"], 3),
            four
        );
        assert_eq!(
            effort(engine, &["CPUs value 4", "Threads value 1"], 3),
            four
        );
    }
    assert_eq!(
        effort("onno", &["Threads value 64"], 3),
        effort("onno", &["CPUs value 4"], 3)
    );
    assert_eq!(
        effort("onno", &["Threads value 4", "Threads value 1"], 3),
        effort("onno", &[], 3)
    );
}

#[test]
fn hash_is_in_megabytes_and_held_to_the_machine() {
    for (asked, given) in [("1", 1), ("12", 8), ("4096", 32), ("0", 0), ("-1", 32)] {
        let mut client = Client::new(config("lachex"));
        client.send(&format!("setoption name Hash value {asked}\nuci"));
        let declared = client.until("uciok").concat();
        assert!(
            declared.contains(&format!("Hash type spin default {given} ")),
            "{declared}"
        );
    }
    let one_megabyte = config("lachex").with_option("HASH", 16).unwrap();
    assert!(declarations(one_megabyte).contains("Hash type spin default 1 "));
    for engine in ["lachex", "spector", "onno"] {
        assert_ne!(
            effort(engine, &["Hash value 0"], 4).0,
            effort(engine, &[], 4).0
        );
    }
}

#[test]
fn an_engines_own_options_take_names_and_numbers() {
    let usual = effort("lachex", &[], 3);
    assert!(effort("lachex", &["prune value false"], 3).0 > usual.0);
    let by_name = effort("lachex", &["MOVEGEN value Mailbox"], 3);
    assert!(by_name != usual && by_name == effort("lachex", &["MOVEGEN value 1"], 3));

    let mut client = Client::new(config("lachex"));
    client.send("setoption name ATTACK value guess\nisready");
    assert!(client.until("readyok")[0].contains("one of gather, loop, rays"));
}

/// The different openings, of eight plies, in so many games of an engine against itself.
fn openings(engine: &str, settings: &str, games: usize) -> HashSet<String> {
    let mut client = Client::new(native(&config(engine)));
    client.send(settings);
    let game = |_| {
        client.send("ucinewgame");
        let mut moves = String::new();
        for _ in 0..8 {
            let replies = client.search(&format!("position startpos moves{moves}\ngo depth 1"));
            moves += &format!(" {}", best(&replies));
        }
        moves
    };
    (0..games).map(game).collect()
}

#[test]
fn games_vary_unless_a_seed_is_set() {
    for engine in engines() {
        let defaults = "setoption name Seed value -1\nsetoption name Vary Seed value true";
        assert!(openings(engine, defaults, 8).len() > 1, "{engine}");
        assert_eq!(openings(engine, "setoption name Seed value 7", 3).len(), 1);
        assert_eq!(
            openings(engine, "setoption name Vary Seed value false", 3).len(),
            1
        );
        let by_seed = |seed| openings(engine, &format!("setoption name Seed value {seed}"), 1);
        assert!(
            HashSet::<_>::from_iter((1..=8).flat_map(by_seed)).len() >= 7,
            "{engine}"
        );
    }
}

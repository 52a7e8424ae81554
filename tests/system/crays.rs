//! The three Cray engines on the models that have no image in `roms/`.

use std::sync::Arc;
use std::time::Duration;

use ironmate::chess::{Position, period_sample};
use ironmate::engine::built_in::LACHEX;
use ironmate::files::read_collection;
use ironmate::{Config, Limits, Machine};

use crate::engines::check_guest_equals_native;
use crate::home::{Home, assert_says};
use crate::support::{config, data, json, stdout};

/// Each model, with the most bits of `HASH` that Lachex has room for there.
const MODELS: [(&str, u16); 3] = [("cray1", 18), ("xmp22", 19), ("ymp", 21)];

/// A model from its name and any settings, such as `ymp cpus=2`.
fn machine(description: &str) -> Machine {
    let mut words = description.split(' ');
    let mut machine = Machine::named(words.next().unwrap()).unwrap();
    for (name, value) in words.map(|setting| setting.split_once('=').unwrap()) {
        machine.set(name, value).unwrap();
    }
    machine
}

fn on(engine: &str, description: &str) -> Config {
    config(engine).with_machine(machine(description)).unwrap()
}

fn middle_game() -> Position {
    period_sample().records().nth(3).unwrap().position
}

/// The same with the machine's defaults spelled out, which a native build then shares.
fn explicit(config: &Config) -> Config {
    let engine = config.engine();
    let own = (engine.options().iter()).map(|it| (it.name.as_str(), config.value_of(it)));
    let hash = ("HASH", engine.max_hash_bits_on(config.machine()).unwrap());
    own.chain([hash])
        .fold(config.clone(), |config, (name, value)| {
            config.with_option(name, value.into()).unwrap()
        })
}

#[test]
fn every_engine_counts_paths_and_searches_as_its_native_build_on_every_model() {
    let suite = read_collection(&data("perft.epd")).unwrap();
    for engine in ["lachex", "spector", "onno"] {
        for (model, _) in MODELS {
            let config = on(engine, model);
            let mut session = config.boot().unwrap();
            for record in suite.records() {
                session.set_position(&record.position).unwrap();
                let (found, id) = (session.perft(2).unwrap(), &record.id);
                assert_eq!(found, record.perft_counts[&2], "{engine}, {model}: {id:?}");
            }
            check_guest_equals_native(&explicit(&config), &[Limits::nodes(1_000)]);
        }
    }
}

#[test]
fn lachex_has_the_defaults_and_the_table_that_the_harness_says() {
    let search = |config: &Config| {
        let result = config
            .boot_at(&middle_game())
            .unwrap()
            .search(&Limits::depth(3))
            .unwrap();
        (result.nodes, result.usage.unwrap().instructions)
    };
    for (model, bits) in MODELS {
        let plain = on("lachex", model);
        assert_eq!(plain.engine().max_hash_bits_on(plain.machine()), Some(bits));
        let larger = plain.clone().with_option("HASH", u64::from(bits) + 1);
        assert!(larger.unwrap().boot().is_err(), "{model}");
        let (usual, spelled_out) = (search(&plain), search(&explicit(&plain)));
        assert!(
            usual.0 == spelled_out.0 && usual.1.abs_diff(spelled_out.1) < 100,
            "{model}"
        );
    }
}

#[test]
fn the_default_methods_of_lachex_are_the_fastest_that_a_model_allows() {
    let rate = |config: &Config| {
        let (mut nodes, mut time) = (0, Duration::ZERO);
        for record in period_sample().records().step_by(3) {
            let mut session = config.boot_at(&record.position).unwrap();
            let result = session.search(&Limits::nodes(1_500)).unwrap();
            (nodes, time) = (nodes + result.nodes, time + result.usage.unwrap().time);
        }
        nodes as f64 / time.as_secs_f64()
    };
    for ((model, _), rivals) in MODELS.into_iter().zip([4, 4, 7]) {
        let plain = on("lachex", model).without_book();
        let others = ["MOVEGEN", "ATTACK"].into_iter().flat_map(|name| {
            let (plain, option) = (&plain, plain.engine().option(name).unwrap());
            let values = (0..=option.max()).filter(move |&value| value != plain.value_of(option));
            values.filter_map(move |value| plain.clone().with_option(name, value.into()).ok())
        });
        let (usual, rates) = (rate(&plain), Vec::from_iter(others.map(|it| rate(&it))));
        assert_eq!(rates.len(), rivals, "{model}");
        assert!(
            rates.iter().all(|&other| other < usual),
            "{model}: {usual}, {rates:?}"
        );
    }
}

#[test]
fn what_a_model_lacks_is_refused_with_the_reason() {
    let refusal = |config: Result<Config, ironmate::Error>| config.unwrap_err().to_string();
    let packed = config("lachex").with_option("MOVEGEN", 0).unwrap();
    assert_says(
        &refusal(packed.with_machine(machine("xmp22"))),
        &["`packed`", "needs gather"],
    );
    let no_compress = on("lachex", "ymp has_compress=off");
    assert!(no_compress.clone().with_option("ATTACK", 0).is_ok());
    assert_says(
        &refusal(no_compress.with_option("MOVEGEN", 5)),
        &["needs compress"],
    );
    assert_says(
        &refusal(on("onno", "cray1").with_cpus(2)),
        &["cray1 has one processor"],
    );
    assert_says(
        &refusal(on("onno", "xmp48").with_cpus(5)),
        &["1 to 4 processors"],
    );

    let short = on("lachex", "xmp48 vector_length=32").boot_at(&middle_game());
    assert_says(
        &short.err().unwrap().to_string(),
        &["vector length must be from 1 to 32"],
    );

    let prebuilt = Config::new(LACHEX.engine());
    assert!(prebuilt.clone().with_machine(machine("xmp416")).is_ok());
    let unready = prebuilt.with_machine(machine("ymp")).unwrap();
    assert!(!unready.can_boot());
    assert_says(
        &unready.boot().err().unwrap().to_string(),
        &["`ironmate uci lachex`"],
    );
}

#[test]
fn only_a_change_that_a_program_can_tell_needs_another_image() {
    let rom = |description| on("lachex", description).rom().unwrap();
    for (one, other, is_same) in [
        ("xmp48", "xmp416 banks=16", true),
        ("cray1", "cray1 scalar_load=20 ports=3", true),
        ("cray1", "cray1 memory=2", false),
    ] {
        assert_eq!(Arc::ptr_eq(&rom(one), &rom(other)), is_same, "{other}");
    }
}

/// Without the options that depend on the order of work, a tree has one value.
#[test]
fn eight_cpus_all_work_and_find_the_value_of_the_tree() {
    for (engine, options) in [
        ("lachex", &["HASH", "PRUNE", "BIAS"][..]),
        (
            "onno",
            &["HASH", "NULL", "BAD", "LMR", "HISTORY", "FUTILE", "SEE"],
        ),
    ] {
        let off = |config: Config, name: &&str| config.with_option(name, 0).unwrap();
        let exact = options.iter().fold(on(engine, "ymp").without_book(), off);
        let [four, eight] = [4, 8].map(|cpus| exact.clone().with_cpus(cpus).unwrap());
        let [alone, four, eight] = [crate::support::native(&exact), four, eight].map(|config| {
            config
                .boot_at(&middle_game())
                .unwrap()
                .search(&Limits::depth(3))
                .unwrap()
        });
        assert_eq!([four.score, eight.score], [alone.score; 2], "{engine}");
        assert!(
            eight.usage.unwrap().time < four.usage.unwrap().time,
            "{engine}"
        );
    }
}

#[test]
fn a_starter_is_built_for_a_model_and_its_image_finds_that_model() {
    let home = Home::new();
    stdout(&mut home.run("new engine mine --machine cray1"));
    stdout(&mut home.run("build mine --machine ymp --out made"));
    for (engine, model) in [("mine", "cray1"), ("made/mine.img", "ymp")] {
        let report = json(&mut home.run(&format!("perft {engine} --depth 2")));
        assert_eq!(report["machine"], model);
        assert_eq!(report["results"][0]["nodes"], 400);
    }
}

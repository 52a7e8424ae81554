//! An engine that is not built in, made of an `engine.toml` and its sources.

use std::io::Cursor;
use std::time::Duration;

use ironmate::bench::{Run, standard_cpus};
use ironmate::chess::{Collection, InputError, Position, Record};
use ironmate::movegen::{Comparison, Job};
use ironmate::profile::{Group, Profile};
use ironmate::{Batch, Config, Engine, Error, Limits, Machine, uci};
use proptest::prelude::*;

use crate::support::seeded;

const MANIFEST: &str = include_str!("../data/engine/engine.toml");
const FILES: [(&str, &str); 2] = [
    ("src/lib.rs", include_str!("../data/engine/src/lib.rs")),
    ("src/pawns.rs", include_str!("../data/engine/src/pawns.rs")),
];

fn load(manifest: &str) -> Result<Engine, InputError> {
    Engine::load("pusher/engine.toml", manifest, FILES)
}

fn pusher() -> Config {
    Config::new(load(MANIFEST).unwrap())
}

fn initial() -> Collection {
    [Record::new(Position::initial())].into_iter().collect()
}

#[test]
fn it_is_compiled_and_benchmarked_as_its_manifest_says() {
    let config = pusher();
    assert_eq!(config.machine().name(), "xmp416");
    assert_eq!(standard_cpus(&config), [2]);
    assert!(config.clone().with_cpus(2).is_ok() && config.clone().with_cpus(3).is_err());
    let best = config
        .boot()
        .unwrap()
        .search(&Limits::depth(1))
        .unwrap()
        .best;
    assert_eq!(best.unwrap().to_string(), "e2e4");
    let run = Run::measure(&config, &initial(), None, Batch::default()).unwrap();
    assert_eq!(run.limits.time, Some(Duration::from_millis(7)));

    let native = config.with_machine(Machine::Native).unwrap().boot();
    assert_eq!(
        native.err().unwrap().to_string(),
        "pusher has no native build"
    );
}

#[test]
fn its_routines_are_profiled_in_the_groups_that_it_names() {
    let profile = Profile::measure(&pusher(), &initial(), None, Batch::default()).unwrap();
    for (name, group) in [
        ("pusher::pawns::push", Group::Generation),
        ("pusher::judge", Group::Evaluation),
        ("pusher::main", Group::Bookkeeping),
    ] {
        let routine = profile.routines.iter().find(|routine| routine.name == name);
        assert_eq!(routine.unwrap().group, Some(group), "{name}");
    }
}

#[test]
fn its_generators_are_chosen_by_its_option_and_timed() {
    let config = pusher();
    let methods: Vec<_> = Job::Generator.methods_of(config.engine()).collect();
    let listed: Vec<_> = methods.iter().map(|m| (m.name, m.is_default())).collect();
    assert_eq!(listed, [("single", false), ("double", true)]);
    let comparison = Comparison::measure(&config, &methods, &initial(), Batch::default()).unwrap();
    for (call, expected) in comparison.trials[0].calls.iter().zip(["e2e3", "e2e4"]) {
        assert_eq!(call.moves, [expected.parse().unwrap()]);
        assert!(call.cost.shared_clocks > 0 && call.cost.listing_clocks > 0);
    }
    // An engine of the same name is still another engine.
    assert!(methods[0].apply_to(pusher()).is_err());
}

#[test]
fn uci_declares_its_options() {
    let mut output = Vec::new();
    uci::serve(&pusher(), 0, Cursor::new("uci\n"), &mut output).unwrap();
    let output = String::from_utf8(output).unwrap();
    for line in [
        "id name Pawn pusher",
        "option name Hash type spin default 2 min 0 max 2\n",
        "option name STEP type combo default double var single var double\n",
        "option name MOOD type spin default 3 min 0 max 9\n",
        "option name BOLD type check default false\n",
    ] {
        assert!(output.contains(line), "{output}");
    }
    assert!(!output.contains("native"), "{output}");
}

#[test]
fn a_source_that_does_not_compile_is_reported_on_booting() {
    let engine = Engine::load("engine.toml", MANIFEST, [FILES[0]]).unwrap();
    let error = Config::new(engine).boot().err().unwrap();
    assert!(matches!(error, Error::Compile(_)), "{error}");
    assert!(error.to_string().contains("pawns"), "{error}");
}

#[test]
fn a_manifest_saved_on_windows_reads_the_same() {
    let engine = load(&format!("\u{feff}{}", MANIFEST.replace('\n', "\r\n"))).unwrap();
    assert_eq!((engine.title(), engine.options().len()), ("Pawn pusher", 3));
}

#[test]
fn a_bad_manifest_is_refused_with_its_file_line_and_cause() {
    for (good, bad, line, cause) in [
        (
            "version = 1",
            "version = 6\nnew = 1",
            2,
            "`version` must be from 1 to 5",
        ),
        ("version = 1", "", 1, "missing field `version`"),
        ("\"pusher\"", "\"../pusher\"", 3, "`name` must begin"),
        ("Pawn pusher", "Pawn\\nuciok", 4, "`title` must be one line"),
        ("\"Pawn pusher\"", "\"Pawn", 4, "string"),
        ("xmp416", "vax", 5, "`vax`"),
        ("xmp416", "native", 5, "`machine` must be a simulated"),
        ("processors = 2", "processors = 0", 6, "from 1 to 64"),
        ("processors = 2", "cpus = 2", 6, "unknown field `cpus`"),
        ("pusher::main", "main", 7, "`entry` must be a path"),
        ("= 17", "= 64", 8, "`hash_bits` must be from 1 to 32"),
        ("[\"single\", \"double\"]", "[]", 10, "`choices` is empty"),
        (
            "default = 1",
            "default = 2",
            10,
            "`default` must be from 0 to 1",
        ),
        ("max = 9", "max = 10000", 11, "`max` must be from 0 to 9999"),
        ("MOOD", "mood", 11, "capitals"),
        ("MOOD", "HASH", 11, "the protocol shares"),
        ("BOLD", "MOOD", 12, "an earlier option"),
        ("\"switch\"", "\"toggle\"", 12, "`toggle`"),
        ("[2]", "[3]", 16, "`processors` must be from 1 to 2"),
        ("7ms", "7", 17, "a number and a unit"),
        ("shared =", "common =", 22, "unknown field `common`"),
        ("end =", "records = 0\nend =", 27, "nonzero"),
        ("from_bit = 6", "from_bit = 60", 28, "from 0 to 58"),
        (", 0x4000", "", 31, "length 4"),
        (
            "option = \"STEP\"",
            "option = \"HOP\"",
            35,
            "must be in `options`",
        ),
        ("option = \"STEP\"", "", 43, "must be a choice of `option`"),
        (
            "name = \"double\"",
            "name = \"triple\"",
            43,
            "must be a choice",
        ),
        ("name = \"double\"", "name = \"single\"", 43, "given twice"),
    ] {
        let message = load(&MANIFEST.replacen(good, bad, 1))
            .unwrap_err()
            .to_string();
        let place = format!("pusher/engine.toml:{line}: ");
        assert!(
            message.starts_with(&place) && message.contains(cause),
            "{bad}: {message}"
        );
    }
    let nested = format!("version = 1\nname = {}", "[".repeat(30_000));
    assert!(load(&nested).unwrap_err().to_string().contains(":2: "));
    let large = MANIFEST.to_owned() + &"#".repeat(64 << 10);
    assert!(load(&large).unwrap_err().to_string().contains("64 KiB"));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_damaged_manifest_is_read_or_refused_by_line(
        start in 0..MANIFEST.len() - 8,
        length in 0..8_usize,
        junk in "[ -~\né]{0,4}",
    ) {
        let mut text = MANIFEST.to_owned();
        text.replace_range(start..start + length, &junk);
        if let Err(error) = load(&text) {
            let line: usize = error.to_string().split(':').nth(1).unwrap().parse().unwrap();
            prop_assert!((1..=text.lines().count() + 1).contains(&line), "{}", error);
        }
    }
}

#[test]
fn a_slot_needs_version_2_and_a_method_to_displace() {
    let with_slot = |version: &str, method: &str| {
        let slot = format!("method = '{method}'\nreplaces = 'a'\nadapter = 'b'\ncost = 'Nil.'");
        let manifest = MANIFEST.replace("version = 1", version);
        load(&format!("{manifest}\n[generators.slot]\n{slot}")).map_err(|e| e.to_string())
    };
    assert!(with_slot("version = 2", "single").is_ok());
    let old = with_slot("version = 1", "single").unwrap_err();
    assert!(old.contains(":2: `version` must be 2"), "{old}");
    let unknown = with_slot("version = 2", "triple").unwrap_err();
    assert!(unknown.contains("`method` must be"), "{unknown}");
}

#[test]
fn an_alternative_needs_version_4_and_options_that_exist() {
    for key in ["readings", "choices"] {
        let with = |version: &str, set: &str| {
            let entry = format!(
                "[[{key}]]\nsubject = 'mood'\nusual = 'calm'\nother = 'wild'\nset = {{ {set} }}"
            );
            let manifest = MANIFEST.replace("version = 1", version);
            load(&format!("{manifest}\n{entry}")).map_err(|e| e.to_string())
        };
        assert!(with("version = 4", "MOOD = 9").is_ok());
        for (version, set, cause) in [
            ("version = 3", "MOOD = 9", "`version` must be 4"),
            ("version = 4", "", "`set` is empty"),
            ("version = 4", "MOOD = 10", "`MOOD` must be from 0 to 9"),
            ("version = 4", "TEMPER = 1", "`TEMPER` must be in `options`"),
        ] {
            let error = with(version, set).unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
    }
}

#[test]
fn a_method_that_needs_an_instruction_needs_version_3_and_a_fallback() {
    let with = |version: &str, fallback: &str, needs: &str| {
        let manifest = (MANIFEST.replace("version = 1", version))
            .replace("[generators]", &format!("[generators]\n{fallback}"));
        load(&format!("{manifest}needs = ['{needs}']")).map_err(|e| e.to_string())
    };
    let engine = with("version = 3", "fallback = 'single'", "population").unwrap();
    let step = engine.option("STEP").unwrap();
    let defaults =
        ["xmp22", "cray1"].map(|it| engine.default_on(step, &Machine::named(it).unwrap()));
    assert_eq!(
        defaults,
        ["double", "single"].map(|it| step.value_of(it).unwrap())
    );
    for (version, fallback, needs, cause) in [
        (
            "version = 2",
            "fallback = 'single'",
            "gather",
            "`version` must be 3",
        ),
        ("version = 3", "", "gather", "must have a `fallback`"),
        (
            "version = 3",
            "fallback = 'double'",
            "gather",
            "that needs nothing",
        ),
        (
            "version = 3",
            "fallback = 'single'",
            "luck",
            "unknown variant `luck`",
        ),
    ] {
        let error = with(version, fallback, needs).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_manual_s_manifest_is_valid() {
    let page = include_str!("../../docs/protocol.md");
    let (page, _) = page
        .split_once("### A program with its own commands")
        .unwrap();
    let blocks = page.split("```toml").skip(1);
    let manifest: String = blocks.filter_map(|rest| rest.split("```").next()).collect();
    assert_eq!(load(&manifest).unwrap().options().len(), 3);
}

#[test]
fn the_embedded_sources_leave_out_the_unit_tests() {
    for engine in Engine::all() {
        let paths: Vec<_> = engine.files().map(|(path, _)| path).collect();
        assert!(paths.contains(&"src/lib.rs") && !paths.iter().any(|path| path.contains("test")));
    }
}

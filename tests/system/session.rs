//! The protocol client: limits, clocks, interruption, and guests that go wrong.

use std::time::Duration;

use ironmate::chess::{Position, period_sample};
use ironmate::program::SymbolMap;
use ironmate::rom::Rom;
use ironmate::{Clock, Config, Engine, Error, Limits, Machine, Progress, SearchOptions, Session};
use ironmate_compiler::{Options, Package, Target, compile};

use crate::support::{by_family, config, deepening_engines, native};

fn in_middle_game(config: &Config) -> Session {
    let position = period_sample().records().nth(1).unwrap().position;
    config.boot_at(&position).unwrap()
}

fn every_config() -> Vec<Config> {
    let parallel = Engine::all().iter().filter(|engine| engine.max_cpus() > 1);
    let parallel = parallel.map(|engine| {
        Config::new(engine)
            .with_cpus(by_family(engine.name(), 3, 4))
            .unwrap()
    });
    let single = Engine::all().iter().map(Config::new);
    (single
        .clone()
        .map(|guest| native(&guest))
        .chain(single)
        .chain(parallel))
    .collect()
}

#[test]
fn node_limits_are_exact_on_one_processor() {
    // Ostrich 75 may finish its one tree before a larger limit.
    let deepening = deepening_engines().map(|engine| (engine, [1, 2, 67, 300]));
    for (engine, limits) in deepening.chain([("ostrich75", [1, 2, 5, 19])]) {
        let mut session = in_middle_game(&config(engine));
        for nodes in limits {
            assert_eq!(session.search(&Limits::nodes(nodes)).unwrap().nodes, nodes);
        }
    }
}

#[test]
fn a_time_limit_is_kept_by_the_machines_own_clock() {
    let settings = deepening_engines().flat_map(|engine| {
        let (machines, millis) = by_family(
            engine,
            (["supernova", "nova1200"], 5_000),
            (["xmp48", "xmp416"], 100),
        );
        machines.map(|machine| (engine, machine, millis))
    });
    for (engine, machine, millis) in settings {
        let config = config(engine).with_machine(Machine::named(machine).unwrap());
        let limit = Duration::from_millis(millis);
        let result = in_middle_game(&config.unwrap()).search(&Limits::time(limit));
        let share = result.unwrap().usage.unwrap().time.div_duration_f64(limit);
        assert!(
            (0.98..1.06).contains(&share),
            "{engine} on {machine} used {share}"
        );
    }
}

#[test]
fn a_nearly_empty_clock_is_refilled_by_the_increment() {
    let increment = Duration::from_millis(4);
    let clock = Clock {
        remaining: 2 * increment,
        increment,
        moves_to_go: None,
    };
    for record in period_sample().records() {
        let mut session = config("lachex").boot_at(&record.position).unwrap();
        let used = session
            .search(&Limits::clock(clock))
            .unwrap()
            .usage
            .unwrap()
            .time;
        assert!(used < increment, "{used:?} in {}", record.position.fen());
    }
}

#[test]
fn a_move_takes_a_fair_share_of_a_tournament_clock() {
    for engine in deepening_engines() {
        let remaining = Duration::from_secs(by_family(engine, 200, 2));
        let limits = Limits::clock(Clock {
            remaining,
            increment: Duration::ZERO,
            moves_to_go: Some(19),
        });
        let result = in_middle_game(&config(engine)).search(&limits).unwrap();
        let shares = result.usage.unwrap().time.div_duration_f64(remaining / 20);
        assert!((0.45..2.1).contains(&shares), "{engine} used {shares}");
    }
}

#[test]
fn a_search_can_be_stopped_and_the_engine_goes_on() {
    for config in every_config() {
        let mut session = in_middle_game(&config);
        session.start_search(&Limits::depth(30)).unwrap();
        session.advance(Duration::from_millis(5)).unwrap();
        assert!(matches!(session.perft(1), Err(Error::Config(_))));
        session.stop_search();
        let result = loop {
            match session.advance(Duration::from_secs(60)).unwrap() {
                Progress::Finished(result) => break result,
                progress => assert_ne!(progress, Progress::Thinking),
            }
        };
        session.stop_search();
        session.play(result.best.unwrap()).unwrap();
        assert!(session.search(&Limits::depth(1)).unwrap().best.is_some());
    }
}

#[test]
fn a_time_limit_waits_for_the_ponder_hit() {
    let simulated = |config: &Config| config.machine().family().is_some();
    let deepens = |config: &Config| config.engine().name() != "ostrich75";
    for config in every_config().into_iter().filter(simulated).filter(deepens) {
        let time = Duration::from_millis(by_family(config.engine().name(), 500, 5));
        let options = SearchOptions {
            ponders: true,
            ..SearchOptions::default()
        };
        for end in [Session::ponder_hit, Session::stop_search] {
            let mut session = in_middle_game(&config);
            session
                .start_search_with(&Limits::time(time), &options)
                .unwrap();
            let has_finished_by = |session: &mut Session, deadline: Duration| loop {
                match session
                    .advance(deadline.saturating_sub(session.elapsed()))
                    .unwrap()
                {
                    Progress::Finished(_) => break true,
                    Progress::Thinking => break false,
                    _ => {}
                }
            };
            let start = session.elapsed();
            assert!(!has_finished_by(&mut session, start + 4 * time));
            end(&mut session);
            assert!(has_finished_by(&mut session, start + 7 * time));
            assert!(session.search(&Limits::depth(1)).unwrap().best.is_some());
        }
    }
}

#[test]
fn asking_for_status_changes_no_search() {
    let options = SearchOptions {
        shows_status: true,
        ..SearchOptions::default()
    };
    for engine in Engine::all() {
        let session = || in_middle_game(&native(&Config::new(engine)));
        let plain = session().search(&Limits::depth(4)).unwrap();
        let shown = session().search_with(&Limits::depth(4), &options).unwrap();
        assert_eq!(
            (shown.best, shown.score, shown.nodes),
            (plain.best, plain.score, plain.nodes)
        );
    }
}

#[test]
fn running_in_slices_changes_nothing() {
    for config in every_config() {
        let limits = Limits::depth(2);
        let whole = in_middle_game(&config).search(&limits).unwrap();
        let mut session = in_middle_game(&config);
        session.start_search(&limits).unwrap();
        let sliced = loop {
            if let Progress::Finished(result) = session.advance(Duration::from_micros(777)).unwrap()
            {
                break result;
            }
        };
        assert_eq!(sliced, whole);
    }
}

#[test]
fn the_book_follows_the_history_of_a_position() {
    let mut position = Position::initial();
    position.play("e2e4".parse().unwrap()).unwrap();
    for engine in deepening_engines() {
        let from_book = |config: Config, position: &Position| {
            let result = config.boot_at(position).unwrap().search(&Limits::depth(1));
            result.unwrap().from_book
        };
        assert!(from_book(config(engine), &position));
        assert!(!from_book(config(engine), &position.without_history()));
        assert!(!from_book(config(engine).without_book(), &position));
    }
}

#[test]
fn an_illegal_move_is_refused_by_the_engine_itself() {
    for config in every_config() {
        let mut session = config.boot().unwrap();
        let refusal = session.play("e2e5".parse().unwrap()).unwrap_err();
        assert!(matches!(refusal, Error::Refused { reason, .. } if reason == "ILLEGAL MOVE"));
        assert_eq!(session.perft(2).unwrap(), 400);
    }
}

/// The error from searching with a guest whose `main` has this body.
fn failure_of(engine: &str, target: Target, body: &str) -> String {
    let source = format!("pub fn main() {{ while get_char() != 13 {{}} {body} }}");
    let compiled = compile(&Package::file("guest.rs", &source), Options::new(target)).unwrap();
    let mut rom = Rom::clone(&config(engine).rom().unwrap());
    (rom.image, rom.map) = (compiled.binary, SymbolMap::new(&compiled.symbols));
    let config = config(engine)
        .with_rom(rom)
        .with_limit(Duration::from_millis(500));
    let error = config
        .boot()
        .unwrap()
        .search(&Limits::depth(1))
        .unwrap_err();
    assert!(error.is_guest_failure());
    error.to_string()
}

#[test]
fn a_guest_that_goes_wrong_is_reported() {
    let illegal = r#"print("BEST E2E5 DEPTH 1 SCORE 0 NODES 1 LEAVES 1 GENERATED 1\nOK\n");"#;
    for (engine, target) in [("ostrich", Target::Nova), ("lachex", Target::Cray)] {
        for (body, cause) in [
            (
                "put_char(65 / (char_waiting() as Int));",
                "division by zero",
            ),
            (
                "while !char_waiting() { put_char(65); }",
                "breaks the protocol",
            ),
            ("print(\"HELLO\\n\");", "HELLO"),
            ("get_char();", "unfinished"),
            ("", "guest fault"),
            (illegal, "not legal"),
        ] {
            let error = failure_of(engine, target, body);
            assert!(error.contains(cause), "{engine}: {error}");
        }
    }
}

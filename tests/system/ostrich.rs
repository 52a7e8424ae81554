//! What only the simulated Novas can show of Ostrich: its size, its clock and its parallel search.

use std::time::Duration;

use ironmate::chess::{Position, period_sample};
use ironmate::program::SymbolKind;
use ironmate::{Clock, Config, Limits, Machine, Progress, SearchResult};
use sim_nova::{MEMORY_WORDS, Model, Network, Stop, Tape, Time};

use crate::support::{config, native};

const MIDDLE_GAME: &str =
    "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10";
const SPLITTING: u64 = 0;
const UNSYNCHRONISED: u64 = 1;
const METHODS: [u64; 2] = [SPLITTING, UNSYNCHRONISED];

fn team(machines: usize, method: u64) -> Config {
    let config = config("ostrich").without_book().with_cpus(machines);
    config.unwrap().with_option("METHOD", method).unwrap()
}

fn fen(text: &str) -> Position {
    Position::from_fen(text).unwrap()
}

fn search(config: &Config, position: &Position, limits: &Limits) -> SearchResult {
    config.boot_at(position).unwrap().search(limits).unwrap()
}

fn time(result: &SearchResult) -> Duration {
    result.usage.unwrap().time
}

/// The compiler proves that the stack holds the deepest recursion, or there would be no image.
#[test]
fn code_tables_book_and_stack_share_32k_words() {
    for (engine, has_book) in [("ostrich", true), ("ostrich75", false)] {
        let rom = config(engine).rom().unwrap();
        let kinds = [SymbolKind::Routine, SymbolKind::Data];
        let mut symbols: Vec<_> = kinds
            .iter()
            .flat_map(|&kind| rom.map.of_kind(kind))
            .collect();
        symbols.sort_by_key(|symbol| symbol.address);
        let mut free = 0;
        for symbol in &symbols {
            if symbol.name == "runtime::stack" {
                assert!(
                    symbol.address >= free && symbol.length >= 2000,
                    "{symbol:?}"
                );
            }
            free = free.max(symbol.address + symbol.length);
        }
        assert!(free as usize <= MEMORY_WORDS);
        let holds = |name| symbols.iter().any(|symbol| symbol.name.ends_with(name));
        assert!(holds("runtime::stack"));
        assert_eq!(holds("BOOK_TREE"), has_book);
    }
}

#[test]
fn ostrich75_adapts_to_a_slow_machine_during_a_game() {
    let slow = config("ostrich75").with_machine(Machine::named("nova").unwrap());
    let mut session = slow.unwrap().boot_at(&fen(MIDDLE_GAME)).unwrap();
    let share = Duration::from_secs(30);
    let clock = Limits::clock(Clock {
        remaining: 41 * share,
        increment: Duration::ZERO,
        moves_to_go: Some(40),
    });
    let times = [(); 5].map(|()| time(&session.search(&clock).unwrap()));
    assert!(times[0] > share && times[4] < share, "{times:?}");
}

#[test]
fn eight_novas_reach_a_depth_three_times_sooner_than_one() {
    let total = |machines| -> Duration {
        let config = config("ostrich")
            .without_book()
            .with_cpus(machines)
            .unwrap();
        (period_sample().records())
            .map(|record| time(&search(&config, &record.position, &Limits::depth(4))))
            .sum()
    };
    let (one, eight) = (total(1), total(8));
    assert!(one >= 3 * eight, "{one:?} on one, {eight:?} on eight");
}

#[test]
fn either_method_is_quicker_than_one_machine_and_repeatable() {
    let run = |config| search(&config, &fen(MIDDLE_GAME), &Limits::depth(3));
    let alone = run(team(1, SPLITTING));
    let together = METHODS.map(|method| run(team(4, method)));
    for (method, result) in METHODS.into_iter().zip(&together) {
        assert!(time(result) < time(&alone), "method {method}");
        assert!(result.nodes > alone.nodes * 2 / 3, "the counts are sums");
        assert_eq!(*result, run(team(4, method)));
    }
    assert_ne!(together[0].nodes, together[1].nodes);
}

#[test]
fn without_selectivity_the_machines_agree_with_one() {
    // Drawn only by repeating, which every machine must know of.
    let mut repeating = fen("7k/7p/8/8/8/8/8/K1N1N1N1 w - - 0 40");
    for played in ["c1d3", "h8g8", "d3c1"] {
        repeating.play(played.parse().unwrap()).unwrap();
    }
    let positions = [
        repeating,
        fen("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -"),
        fen("r3k3/1P6/8/3pP3/8/8/8/4K2R w Kq d6"),
        // The score collapses at depth four, below the unsynchronised search's floor.
        fen("6k1/8/8/8/8/1p6/p7/2N3K1 w - -"),
    ];
    let plain = |machines, method| team(machines, method).with_option("SELECT", 0).unwrap();
    for position in &positions {
        let expected = search(&native(&plain(1, SPLITTING)), position, &Limits::depth(4)).score;
        for (machines, method) in [
            (2, SPLITTING),
            (8, SPLITTING),
            (3, UNSYNCHRONISED),
            (8, UNSYNCHRONISED),
        ] {
            let result = search(&plain(machines, method), position, &Limits::depth(4));
            assert_eq!(
                (result.depth, result.score),
                (4, expected),
                "{}",
                position.fen()
            );
        }
    }
}

#[test]
fn the_helpers_follow_the_leaders_plan_and_options() {
    // The queen's knight would block the c-pawn, and two knights cannot mate.
    for (position, option) in [
        (
            "rnbqkb1r/ppp1pppp/5n2/3p4/3P4/5N2/PPP1PPPP/RNBQKB1R w KQkq - 2 3",
            "STRATEGY",
        ),
        ("8/8/4k3/3p4/8/2N5/8/4K1N1 w - -", "ENDINGS"),
    ] {
        let scores = [0, 1].map(|value| {
            let score = |config: Config| {
                let config = config.with_option("SELECT", 0).unwrap();
                let config = config.with_option(option, value).unwrap();
                search(&config, &fen(position), &Limits::depth(3)).score
            };
            let alone = score(native(&team(1, SPLITTING)));
            for method in METHODS {
                assert_eq!(score(team(8, method)), alone, "{option} {value}");
            }
            alone
        });
        assert_ne!(scores[0], scores[1], "{option}");
    }
}

#[test]
fn the_machines_cope_with_few_moves_or_none() {
    for method in METHODS {
        let mut session = team(8, method).boot().unwrap();
        for (position, best, mate) in [
            ("7k/6Q1/6K1/8/8/8/8/8 b - -", None, Some(0)),
            ("7k/5Q2/6K1/8/8/8/8/8 b - -", None, None),
            ("7k/8/8/8/8/8/8/K5R1 b - -", Some("h8h7"), None),
            ("6k1/5ppp/8/8/8/8/8/R5K1 w - -", Some("a1a8"), Some(1)),
            ("kbK5/pp6/1P6/8/8/8/8/R7 w - -", Some("a1a6"), Some(2)),
        ] {
            session.set_position(&fen(position)).unwrap();
            let result = session.search(&Limits::depth(4)).unwrap();
            assert_eq!(result.best.map(|best| best.to_string()).as_deref(), best);
            assert_eq!(result.score.mate(), mate, "{position}");
        }
    }
}

/// The session itself refuses an answer that is not a legal move.
#[test]
fn every_kind_of_limit_stops_all_the_machines() {
    for method in METHODS {
        let mut session = team(8, method).boot_at(&fen(MIDDLE_GAME)).unwrap();
        for nodes in [1, 60, 700, 6000] {
            let searched = session.search(&Limits::nodes(nodes)).unwrap().nodes;
            assert!(
                (nodes..nodes + 8 * 32).contains(&searched),
                "{searched} for {nodes}"
            );
        }
        for limit in [10, 300, 5000].map(Duration::from_millis) {
            let taken = time(&session.search(&Limits::time(limit)).unwrap());
            assert!(
                taken < limit + Duration::from_millis(300),
                "{taken:?} for {limit:?}"
            );
        }
        for depth in 1..=2 {
            assert_eq!(session.search(&Limits::depth(depth)).unwrap().depth, depth);
        }

        session.start_search(&Limits::depth(20)).unwrap();
        while session.advance(Duration::from_secs(4)).unwrap() != Progress::Thinking {}
        session.stop_search();
        let answer = session.advance(Duration::from_millis(300)).unwrap();
        assert!(matches!(answer, Progress::Finished(_)), "{answer:?}");
        assert_eq!(session.perft(1).unwrap(), 46);
    }
}

#[test]
fn a_machine_that_is_not_there_fails_the_roll_call() {
    let tape = Tape::from_bytes(&config("ostrich").rom().unwrap().image).unwrap();
    let mut network = Network::new(Model::named("supernova").unwrap(), 3).unwrap();
    network.load(&tape);
    network.console().type_bytes(b"SET CPUS 4\rSET CPUS 3\r");
    assert_eq!(network.run(Time::from_secs(60)), Stop::AwaitingInput);
    assert_eq!(network.console().take_output(), b"ERR BAD VALUE\r\nOK\r\n");
}

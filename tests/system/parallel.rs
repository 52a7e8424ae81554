//! Lachex and Onno on several CPUs of the simulated X-MP.

use std::time::Duration;

use ironmate::chess::{Position, period_sample};
use ironmate::{Config, Limits, SearchResult};

use crate::support::{config, native};

/// Each engine, with the options that make its score depend on the order of its work.
const ENGINES: [(&str, &[&str]); 2] = [
    ("lachex", &["HASH", "PRUNE", "BIAS"]),
    (
        "onno",
        &["HASH", "NULL", "BAD", "LMR", "HISTORY", "FUTILE", "SEE"],
    ),
];

fn on_cpus(engine: &str, cpus: usize) -> Config {
    config(engine).without_book().with_cpus(cpus).unwrap()
}

fn positions() -> Vec<Position> {
    let sample = period_sample();
    sample.records().map(|record| record.position).collect()
}

fn search(config: &Config, position: &Position, limits: &Limits) -> SearchResult {
    config.boot_at(position).unwrap().search(limits).unwrap()
}

#[test]
fn four_cpus_reach_a_depth_at_least_twice_as_soon_as_one() {
    for (engine, depth) in [("lachex", 4), ("onno", 3), ("onno", 4)] {
        let limits = Limits::depth(depth);
        let time = |cpus| -> Duration {
            let results = (positions().into_iter())
                .map(|position| search(&on_cpus(engine, cpus), &position, &limits));
            results.map(|result| result.usage.unwrap().time).sum()
        };
        let speed_up = time(1).div_duration_f64(time(4));
        assert!(speed_up >= 2.0, "{engine} to depth {depth}: {speed_up}");
    }
}

#[test]
fn lachex_keeps_four_cpus_busy_and_reaches_a_depth_nearly_three_times_as_soon() {
    let [one, four] = [1, 4].map(|cpus| {
        let config = on_cpus("lachex", cpus);
        let add = |(nodes, seconds), position: Position| {
            let result = search(&config, &position, &Limits::depth(5));
            let time = result.usage.unwrap().time;
            (nodes + result.nodes as f64, seconds + time.as_secs_f64())
        };
        positions().into_iter().fold((0.0, 0.0), add)
    });
    let speed_up = one.1 / four.1;
    assert!(speed_up >= 2.8, "{speed_up}");
    let gain_in_rate = speed_up * four.0 / one.0;
    assert!(gain_in_rate >= 3.4, "{gain_in_rate}");
}

#[test]
fn the_pawn_cache_of_lachex_saves_time_and_changes_nothing_else() {
    let [cached, afresh] = [1, 0].map(|value| {
        let config = on_cpus("lachex", 1).with_option("PAWNS", value).unwrap();
        search(&config, &positions()[0], &Limits::depth(3))
    });
    assert_eq!((cached.score, cached.nodes), (afresh.score, afresh.nodes));
    assert!(cached.usage.unwrap().time < afresh.usage.unwrap().time);
}

#[test]
fn a_parallel_search_repeats_exactly() {
    for (engine, _) in ENGINES {
        let run = || search(&on_cpus(engine, 4), &positions()[0], &Limits::depth(4));
        assert_eq!(run(), run());
    }
}

#[test]
fn a_looser_interleaving_or_stricter_priorities_repeat_and_keep_within_a_hundredth_of_the_rate() {
    let usual = on_cpus("lachex", 4);
    let run = |config: &Config| -> Vec<_> {
        let limits = Limits::nodes(15_000);
        let positions = positions().into_iter().step_by(3);
        (positions.map(|position| search(config, &position, &limits))).collect()
    };
    let rate = |results: &[SearchResult]| {
        let time: Duration = results.iter().map(|r| r.usage.unwrap().time).sum();
        results.iter().map(|r| r.nodes).sum::<u64>() as f64 / time.as_secs_f64()
    };
    let usual_rate = rate(&run(&usual));
    for (name, value) in [("interleave", "1024"), ("priority_slack", "0")] {
        let mut machine = usual.machine().clone();
        machine.set(name, value).unwrap();
        let changed = usual.clone().with_machine(machine).unwrap();
        let results = run(&changed);
        assert_eq!(results, run(&changed));
        let ratio = rate(&results) / usual_rate;
        assert!((0.99..1.01).contains(&ratio), "{name}: {ratio}");
    }
}

/// Without those options, a tree has one value in whatever order it is searched. One session serves
/// every position, so the helpers have to follow each change of root.
#[test]
fn every_number_of_cpus_finds_the_value_of_the_tree() {
    for (engine, options) in ENGINES {
        let exact = |config: Config| {
            let off = |config: Config, name: &&str| config.with_option(name, 0).unwrap();
            options.iter().fold(config, off)
        };
        let alone = exact(native(&on_cpus(engine, 1)));
        for cpus in 2..=4 {
            let mut session = exact(on_cpus(engine, cpus)).boot().unwrap();
            for position in positions().iter().skip(cpus).step_by(4) {
                session.set_position(position).unwrap();
                let shared = session.search(&Limits::depth(3)).unwrap();
                let expected = search(&alone, position, &Limits::depth(3));
                assert_eq!(shared.score, expected.score, "{engine}: {}", position.fen());
            }
        }
    }
}

#[test]
fn four_cpus_keep_to_limits_of_nodes_and_time() {
    let position = &positions()[1];
    for (engine, _) in ENGINES {
        let four = on_cpus(engine, 4);
        for limit in [1, 300, 5_000] {
            let result = search(&four, position, &Limits::nodes(limit));
            let nodes = result.nodes;
            assert!((limit..=limit + 600).contains(&nodes), "{engine}: {nodes}");
            assert!(position.is_legal(result.best.unwrap()));
        }
        let limit = Duration::from_millis(100);
        let result = search(&four, position, &Limits::time(limit));
        let share = result.usage.unwrap().time.div_duration_f64(limit);
        assert!((0.98..1.06).contains(&share), "{engine}: {share}");
    }
}

#[test]
fn four_cpus_find_a_mate_in_three() {
    let fen = "r1b1kb1r/pppp1ppp/5q2/4n3/3KP3/2N3PN/PPP4P/R1BQ1B1R b kq -";
    let position = Position::from_fen(fen).unwrap();
    for (engine, depth) in [("lachex", 6), ("onno", 4)] {
        let result = search(&on_cpus(engine, 4), &position, &Limits::depth(depth));
        assert_eq!(result.best.unwrap().to_string(), "f8c5");
        assert_eq!(result.score.mate(), Some(3));
    }
}

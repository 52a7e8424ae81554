//! Lachex and Onno on several CPUs of the simulated X-MP.

use std::time::Duration;

use ironmate::chess::{Position, period_sample};
use ironmate::{Config, Limits, SearchResult};

use crate::support::{config, native};

/// Each engine, with the options that make its score depend on the order of its work.
const ENGINES: [(&str, &[&str]); 2] = [
    ("lachex", &["HASH", "PRUNE", "BIAS"]),
    ("onno", &["HASH", "NULL", "BAD", "SEE"]),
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

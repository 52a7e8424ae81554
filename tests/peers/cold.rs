//! The short searches of `ironmate bench`: on a fresh machine, as it runs them, and on one that has
//! already decoded and compiled the engine.

use ironmate::bench::{Run, standard_cpus, standard_engines};
use ironmate::chess::{Collection, Position, period_sample};
use ironmate::{Config, Serial};
use serde_json::{Value, json};

use crate::Outcome;
use crate::trials::{ROUNDS, Trial, spread};

/// The sample begins with one game's opening, middle game and ending.
const POSITIONS: usize = 3;

pub fn measure() -> Outcome<Vec<Value>> {
    let sample = period_sample();
    let positions = sample.records().take(POSITIONS);
    let positions: Vec<_> = positions.map(|record| record.position).collect();
    let mut rows = Vec::new();
    for engine in standard_engines() {
        let config = Config::new(&engine).without_book();
        for cpus in standard_cpus(&config) {
            rows.push(row(&config.clone().with_cpus(cpus)?, &positions)?);
        }
    }
    Ok(rows)
}

fn row(config: &Config, positions: &[Position]) -> Outcome<Value> {
    let limits = Run::measure(config, &Collection::from_iter([]), None, Serial)?.limits;
    let cold = |position| Trial::of_search(&mut config.boot_at(position)?, &limits);
    let mut veteran = config.boot()?;
    let mut warm_round = || -> Outcome<Trial> {
        let search = |position| {
            veteran.set_position(position)?;
            Trial::of_search(&mut veteran, &limits)
        };
        positions.iter().map(search).sum()
    };
    warm_round()?;
    let mut rates = Vec::new();
    for _ in 0..ROUNDS {
        let cold: Outcome<Trial> = positions.iter().map(cold).sum();
        rates.push((cold?.rate(), warm_round()?.rate()));
    }
    Ok(json!({
        "engine": config.engine().name(),
        "cpus": config.cpus(),
        "cold_rate": spread(rates.iter().map(|&(cold, _)| cold)),
        "warm_rate": spread(rates.iter().map(|&(_, warm)| warm)),
        "ratio": spread(rates.iter().map(|(cold, warm)| cold / warm)),
    }))
}

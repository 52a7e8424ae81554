//! The compiled engines on the simulators, against known counts, a chess library and rustc.

use std::collections::HashSet;

use ironmate::chess::{Position, period_sample};
use ironmate::files::read_collection;
use ironmate::{Config, Engine, Limits, SearchResult};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::support::{by_family, config, data, deepening_engines, engines, native, seeded};

/// Castling, en passant and promotion are all near at hand.
const BUSY: &str = "r3k2r/1P2p1p1/2n5/3pP2P/1p6/2N2N2/P1P3p1/R3K2R w KQkq d6";

#[test]
fn the_committed_images_are_what_the_sources_build() {
    for engine in Engine::all() {
        let is_current = engine.build(true).unwrap().rom == *engine.rom().unwrap();
        assert!(
            is_current,
            "roms/ is stale for {}: run `cargo run -- build`",
            engine.name()
        );
    }
}

#[test]
fn every_engine_counts_every_path_on_its_machine() {
    let suite = read_collection(&data("perft.epd")).unwrap();
    for engine in engines() {
        let mut session = config(engine).boot().unwrap();
        for record in suite.records() {
            session.set_position(&record.position).unwrap();
            for depth in 1..=3 {
                let (found, id) = (session.perft(depth).unwrap(), &record.id);
                assert_eq!(found, record.perft_counts[&depth], "{engine}: {id:?}");
            }
        }
    }
}

#[test]
fn the_most_crowded_positions_fit() {
    for engine in Engine::all() {
        for (file, paths) in [("218_moves", 19_073), ("nine_queens", 65_615)] {
            let positions = read_collection(&data(&format!("inputs/fen/{file}.fen"))).unwrap();
            let position = positions.records().next().unwrap().position;
            let mut session = Config::new(engine).boot_at(&position).unwrap();
            assert_eq!(session.perft(3).unwrap(), paths);
            assert!(session.search(&Limits::nodes(500)).unwrap().best.is_some());
        }
    }
}

/// All that the engine printed.
fn without_usage(mut result: SearchResult) -> SearchResult {
    result.usage = None;
    for iteration in &mut result.iterations {
        iteration.usage = None;
    }
    result
}

pub fn check_guest_equals_native(guest: &Config, limits: &[Limits]) {
    let positions = period_sample();
    let positions = positions.records().map(|record| record.position);
    let busy = Position::from_fen(BUSY).unwrap();
    for position in positions.chain([Position::initial(), busy]) {
        let answers = [guest.clone(), native(guest)].map(|config| {
            let mut session = config.boot_at(&position).unwrap();
            let search = |limits| without_usage(session.search(limits).unwrap());
            let results: Vec<_> = limits.iter().map(search).collect();
            (results, session.evaluate().unwrap())
        });
        let engine = guest.engine().name();
        assert_eq!(answers[0], answers[1], "{engine}: {}", position.fen());
    }
}

#[test]
fn every_engine_on_its_machine_equals_its_native_build() {
    for engine in engines() {
        let (depth, nodes) = by_family(engine, (2, 1_200), (3, 3_000));
        let limits = [Limits::depth(depth), Limits::nodes(nodes)];
        check_guest_equals_native(&config(engine), &limits);
    }
}

#[test]
fn every_engine_passes_its_run_time_checks() {
    for engine in Engine::all() {
        let checked = Config::new(engine).with_rom(engine.build_checked().unwrap().rom);
        let (depth, nodes) = by_family(engine.name(), (2, 1_200), (4, 10_000));
        let limits = [Limits::depth(depth), Limits::nodes(nodes)];
        check_guest_equals_native(&checked, &limits[1..]);

        let team = checked.with_cpus(engine.max_cpus().min(4)).unwrap();
        let mut session = team.boot_at(&Position::from_fen(BUSY).unwrap()).unwrap();
        assert!(session.search(&limits[0]).unwrap().best.is_some());
        // The opening book, and an oracle's count of paths.
        session.set_position(&Position::initial()).unwrap();
        assert!(session.search(&limits[0]).unwrap().best.is_some());
        assert_eq!(session.perft(3).unwrap(), 8_902);
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn the_engines_agree_with_a_chess_library_through_random_games(
        is_busy: bool,
        choices in prop::collection::vec(any::<Index>(), 150),
    ) {
        for engine in deepening_engines() {
            let mut session = config(engine).boot().unwrap();
            if is_busy {
                session.set_position(&Position::from_fen(BUSY).unwrap()).unwrap();
            }
            for choice in &choices {
                let (found, legal) = (session.legal_moves().unwrap(), session.position().legal_moves());
                prop_assert_eq!(found.len(), legal.len());
                prop_assert_eq!(HashSet::<_>::from_iter(&found), HashSet::from_iter(&legal));
                if legal.is_empty() {
                    break;
                }
                session.play(*choice.get(&legal)).unwrap();
            }
        }
    }
}

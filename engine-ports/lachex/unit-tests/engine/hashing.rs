//! The BCH signature and the transposition table.

use ironmate_protocol::cray::MATE;
use proptest::prelude::*;

use super::{Engine, KIWIPETE, START, ask, field, games, lines, position, seeded};
use crate::board::Signature;
use crate::host::bch::{INDEX_ONLY_BITS, key};
use crate::moves::Move;
use crate::transposition::{AT_LEAST, AT_MOST, Entry, Extent, TranspositionTable};

fn signature(engine: &Engine) -> u128 {
    let Signature { lock, index } = engine.searcher.board.state.signature;
    u128::from(index % (1 << INDEX_ONLY_BITS)) << 64 | u128::from(lock)
}

fn split(signature: u128) -> Signature {
    Signature {
        lock: signature as u64,
        index: (signature >> 64 | signature << INDEX_ONLY_BITS) as u64,
    }
}

#[test]
fn keys_and_signatures_have_their_reference_values() {
    assert_eq!(key(0), 0x1_0040_1004_0100_4010_0401);
    assert_eq!(key(1), 0x1_4804_804a_0020_0200_2002);
    assert_eq!(key(748), 0x1_8de1_0942_39be_642c_0acf);
    let mut engine = Engine::at(START);
    assert_eq!(signature(&engine), 0x0_fd72_3846_6b20_3348_3b7c);
    engine.play("E2E4");
    assert_eq!(signature(&engine), 0x0_8736_2b2b_4675_fac6_e00d);
}

#[test]
fn two_positions_eight_plies_from_one_root_can_share_a_signature() {
    for line in [
        "H6F7 B7B8 A7A8 D2C2 C7D7 A5C7 G5G6 F5E3",
        "G3H4 H3F4 E4E3 H5F7 B1A3 D1B1 G7H8 F3G3",
    ] {
        let mut engine = Engine::at("8/RqQ3B1/7N/b4nRb/K3R3/5qQn/k2r4/1N1r4 w - -");
        engine.play(line);
        assert_eq!(signature(&engine), 0x0_5fd4_3f9c_e85a_d600_85c8);
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn seventeen_keys_are_independent(bits in prop::collection::btree_set(0..749, 17)) {
        let mut basis: Vec<u128> = Vec::new();
        for bit in bits {
            let reduced = basis.iter().fold(key(bit), |key, &known| key.min(key ^ known));
            prop_assert_ne!(reduced, 0);
            basis.push(reduced);
        }
    }

    #[test]
    fn what_moves_keep_up_to_date_equals_what_is_computed_afresh(game in games(200)) {
        let mut played = Engine::at(&game.start.to_string());
        let mut fresh = Engine::at(START);
        for (name, board) in &game.steps {
            played.play(name);
            fresh.set_up(&board.to_string());
            prop_assert_eq!(played.searcher.board.state, fresh.searcher.board.state, "{}", board);
            prop_assert_eq!(played.searcher.board.bitboards, fresh.searcher.board.bitboards);
        }
    }
}

/// A table of `index_bits` that holds one entry, for the signature `key(5)`.
fn table_with(entry: Entry, index_bits: u32) -> (TranspositionTable, Extent) {
    let table = TranspositionTable::default();
    let mut extent = Extent {
        index_mask: (1 << index_bits) - 1,
        game: 0,
    };
    table.invalidate(&mut extent);
    table.store(&extent, &split(key(5)), entry);
    (table, extent)
}

fn some_entry() -> Entry {
    Entry::new(Move(0x123), -57, AT_LEAST, 9, 3)
}

#[test]
fn a_table_of_any_size_compares_all_81_bits() {
    for index_bits in [1, 10, 21] {
        let (table, extent) = table_with(some_entry(), index_bits);
        let found = table.probe(&extent, &split(key(5)));
        assert_eq!(
            (found.best(), found.score(7), found.depth()),
            (Move(0x123), -57, 9)
        );
        for bit in 0..81 {
            assert_eq!(
                table.probe(&extent, &split(key(5) ^ 1 << bit)),
                Entry::UNKNOWN
            );
        }
    }
}

#[test]
fn an_entry_is_a_bound_and_its_mates_count_from_its_position() {
    assert!(some_entry().gives_cutoff(-57, -80, -60));
    assert!(!some_entry().gives_cutoff(-57, -80, 0));
    assert!(!some_entry().gives_cutoff(-57, -20, 0));
    let mate = Entry::new(Move::NONE, MATE - 7, AT_LEAST | AT_MOST, 2, 4);
    assert_eq!(mate.score(2), MATE - 5);
    assert!(mate.gives_cutoff(0, -1, 1));
}

#[test]
fn no_entry_comes_back_however_many_games_are_played() {
    let (table, mut extent) = table_with(some_entry(), 21);
    for _ in 0..1100 {
        table.invalidate(&mut extent);
        assert_eq!(table.probe(&extent, &split(key(5))), Entry::UNKNOWN);
    }
}

// Natively, to wait for a semaphore is to panic.
#[test]
#[should_panic(expected = "deadlock")]
fn a_probe_waits_while_another_cpu_is_in_the_table() {
    let (table, extent) = table_with(some_entry(), 10);
    table.guard.acquire();
    table.probe(&extent, &split(key(5)));
}

#[test]
#[should_panic(expected = "deadlock")]
fn a_store_waits_while_another_cpu_is_in_the_table() {
    let (table, extent) = table_with(some_entry(), 10);
    table.guard.acquire();
    table.store(&extent, &split(key(5)), some_entry());
}

#[test]
fn a_probe_that_misses_does_not_wait() {
    let (table, extent) = table_with(some_entry(), 10);
    table.guard.acquire();
    assert_eq!(table.probe(&extent, &split(key(6))), Entry::UNKNOWN);
}

#[test]
fn the_table_saves_work_in_a_pawn_ending() {
    let search = position("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - -") + "GO DEPTH 12\n";
    let printed = ask(&format!("{search}SET HASH 0\n{search}"));
    let best = lines(&printed, "BEST");
    assert!(
        4 * field(best[0], "NODES") < field(best[1], "NODES"),
        "{best:?}"
    );
}

#[test]
fn a_new_position_is_searched_afresh() {
    let search = position(KIWIPETE) + "GO DEPTH 4\n";
    let once = ask(&search);
    assert_eq!(ask(&search.repeat(2)), once.repeat(2));
}

//! The committed magics, and the search that found them.

use cozy_chess::{BitBoard, Square, get_bishop_moves, get_rook_moves};

use crate::MAGIC_SEED;
use crate::host::magic_search::{find_factor, pack};
use crate::host::magics::{COMMITTED, Magic, Slider};
use crate::magic::{FIRST_BISHOP, bishop_attacks, rook_attacks};
use crate::tables::SLIDER_WORDS;

#[test]
fn every_occupancy_gives_the_oracles_attacks() {
    for slider in Slider::all() {
        let square = slider.0 % 64;
        let on = Square::index(square as usize);
        // Pieces outside the mask must make no difference.
        for occupancy in
            (slider.cases()).flat_map(|(occupancy, _)| [occupancy, occupancy | !slider.mask()])
        {
            let blockers = BitBoard(occupancy.reverse_bits());
            let (ours, theirs) = match slider.0 < FIRST_BISHOP {
                true => (
                    rook_attacks(square, occupancy),
                    get_rook_moves(on, blockers),
                ),
                false => (
                    bishop_attacks(square, occupancy),
                    get_bishop_moves(on, blockers),
                ),
            };
            assert_eq!(ours, theirs.0.reverse_bits(), "{slider:?}, {occupancy:x}");
        }
    }
}

#[test]
fn the_tables_are_short_and_overlap() {
    let apart: usize = COMMITTED.iter().map(|one| one.end() - one.offset).sum();
    assert_eq!(COMMITTED.iter().map(Magic::end).max(), Some(SLIDER_WORDS));
    assert!(SLIDER_WORDS < apart);
    assert!(2 * apart < 64 * (4096 + 512));
}

#[test]
fn the_search_finds_the_committed_magics_again() {
    for magic in [27, FIRST_BISHOP, FIRST_BISHOP + 36].map(|n| COMMITTED[n as usize]) {
        assert_eq!(find_factor(magic.slider, MAGIC_SEED), magic.factor);
    }
    let factors: Vec<_> = COMMITTED.iter().map(|magic| magic.factor).collect();
    assert_eq!(pack(&factors), *COMMITTED);
}

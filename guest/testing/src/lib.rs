//! Positions, random games and checks for the native tests of Ironmate's engines.
//!
//! The oracles are published perft counts and cozy-chess. A check takes the engine as a function
//! from requests to what a fresh copy of it prints.
//!
//! ```
//! use ironmate_testing::{KIWIPETE, position, read_request};
//!
//! let setup = read_request(&position(KIWIPETE)).setup;
//! assert!(setup.white_to_move && setup.castling == 15);
//! ```

mod checks;
mod dialogue;
mod draws;
mod oracle;
mod referee;

use proptest::test_runner::{Config, RngSeed};

pub use checks::{check_legal_moves, check_perft, check_refusals, perft_suite};
pub use dialogue::{field, lines, position, read_request};
pub use draws::check_draw_scores;
pub use oracle::{Game, games, oracle_moves, reversed};
pub use referee::{Referee, drawish_games};

/// The initial position.
pub const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
/// Peter McKenzie's position, where every kind of move is near.
pub const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";

/// Settings for a property test that runs the same cases every time.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1986),
        failure_persistence: None,
        ..Config::default()
    }
}

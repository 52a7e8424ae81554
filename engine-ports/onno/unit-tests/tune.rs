//! What the tuner learns, and that it measures the evaluation that Onno plays by.

use ironmate_testing::{games, seeded};
use proptest::prelude::*;

use super::sample::Sample;
use super::{Settings, Weights, tune};
use crate::evaluate::{Evaluator, is_linear};
use crate::tests::board;

/// Every non-pawn piece is worth two pawns, and a cramped one is thought the better for it.
const POOR: &str = "
    pawn.material 100 100
    knight.material 200 200
    bishop.material 200 200
    rook.material 200 200
    queen.material 200 200
    knight.moves -4 -4
    bishop.moves -4 -4
    rook.moves -4 -4
    queen.moves -4 -4
";

#[test]
fn poor_weights_improve_on_games_that_they_were_not_tuned_on() {
    let settings = Settings {
        seed: 1,
        games: 60,
        generations: 600,
        spread: 300,
        match_games: 16,
    };
    let outcome = tune(&POOR.parse().unwrap(), &settings, |_| ());
    let held_out = outcome.held_out;
    assert!(held_out.positions > 100, "{held_out:?}");
    assert!(held_out.after < 0.8 * held_out.before, "{held_out:?}");
    assert!(outcome.wins > 2 * outcome.losses, "{outcome:?}");
}

#[test]
fn the_committed_weights_are_as_the_tuner_writes_them() {
    assert_eq!(
        Weights::tuned().to_string(),
        include_str!("../src/host/weights.txt")
    );
    assert_ne!(Weights::tuned(), Weights::guess());
}

/// The full run takes minutes. If this brief one changes, so does that: renew `weights.txt`.
#[test]
fn the_tuner_is_still_the_one_that_gave_the_committed_weights() {
    let settings = Settings {
        games: 10,
        generations: 50,
        match_games: 0,
        ..Settings::default()
    };
    let training = tune(&Weights::guess(), &settings, |_| ()).training;
    assert_eq!(
        (training.positions, training.after),
        (202, 0.017_746_258_785_228_917)
    );
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn the_shares_of_the_genes_add_up_to_the_evaluation(game in games(200)) {
        let (mut sample, mut evaluator) = (Sample::new(), Box::<Evaluator>::default());
        let mut expected = Vec::new();
        for board in game.steps.iter().map(|(_, oracle)| board(&oracle.to_string())) {
            if is_linear(&board) {
                sample.add_position(&board, 0.5);
                expected.push(evaluator.evaluate(&board) * (1 - 2 * board.side));
            }
        }
        let found = sample.evaluations(&Weights::tuned()).into_iter().map(|score| score as i32);
        prop_assert_eq!(found.collect::<Vec<_>>(), expected);
    }
}

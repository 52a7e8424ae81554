//! Every generator and detector, against the usual ones and an independent library.

use proptest::prelude::*;

use super::{Engine, KIWIPETE, ask, field, games, lines, oracle_moves, position, seeded};
use crate::generate::{
    DETECTORS, Detector, GENERATORS, Generator, captures, checks_after_move, loses_exchange,
    quiet_moves,
};
use crate::moves::Move;

#[test]
fn the_tables_are_in_the_order_of_the_numbers() {
    assert_eq!(GENERATORS.0.map(|method| method as u8), [0, 1, 2, 3, 4, 5]);
    assert_eq!(DETECTORS.0.map(|method| method as u8), [0, 1, 2]);
    let printed = ask("SET MOVEGEN 6\nSET ATTACK 3\n");
    assert_eq!(lines(&printed, "ERR"), ["BAD VALUE", "BAD VALUE"]);
}

/// Only the order of the quiet moves can change a search, and these keep it.
#[test]
fn whole_rows_and_every_detector_search_the_usual_tree() {
    let search = |setting: String| {
        let printed = ask(&format!("{setting}\n{}GO DEPTH 4\n", position(KIWIPETE)));
        let best = lines(&printed, "BEST")[0];
        ["SCORE", "NODES", "GENERATED"].map(|key| field(best, key))
    };
    let usual = search(String::new());
    assert_eq!(
        search(format!("SET MOVEGEN {}", Generator::Inc as u8)),
        usual
    );
    for detector in DETECTORS.0 {
        assert_eq!(search(format!("SET ATTACK {}", detector as u8)), usual);
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    /// The search asks for captures and quiet moves apart, which perft never does.
    #[test]
    fn each_generator_lists_each_legal_move_once_in_two_stages(game in games(200)) {
        let mut engine = Engine::at(&game.start.to_string());
        for (name, oracle) in &game.steps {
            engine.play(name);
            let searcher = &mut *engine.searcher;
            searcher.board.generator = Generator::default();
            let count = searcher.list_legal_moves(0) as usize;
            prop_assert_eq!(count, oracle_moves(oracle).len());
            let legal = searcher.moves.0[..count].to_vec();
            let checkers = checks_after_move(&searcher.board);
            let mut usual_captures = None;
            for generator in GENERATORS.0 {
                searcher.board.generator = generator;
                let (board, list) = (&searcher.board, &mut searcher.moves);
                let middle = captures(board, board.enemy(), checkers, list, 0);
                let end = quiet_moves(board, checkers, list, middle);
                for word in &legal {
                    let times = list.0[..end as usize].iter().filter(|&w| w == word).count();
                    prop_assert_eq!(times, 1, "{:?} in {}", generator, oracle);
                }
                let mut taken = list.0[..middle as usize].to_vec();
                taken.sort_unstable();
                prop_assert_eq!(&taken, &*usual_captures.get_or_insert(taken.clone()));
            }
        }
    }

    #[test]
    fn the_detectors_agree_on_checks_and_exchanges(game in games(200)) {
        let mut engine = Engine::at(&game.start.to_string());
        for (name, oracle) in &game.steps {
            engine.play(name);
            let searcher = &mut *engine.searcher;
            let mut verdicts = |detector: Detector| {
                searcher.board.detector = detector;
                let count = searcher.list_legal_moves(0) as usize;
                let loses = |&word| loses_exchange(&searcher.board, Move(word), 200);
                let losses: Vec<_> = searcher.moves.0[..count].iter().map(loses).collect();
                (checks_after_move(&searcher.board), losses)
            };
            let usual = verdicts(Detector::Gather);
            prop_assert_eq!(usual.0.count_ones(), oracle.checkers().len());
            prop_assert_eq!(&verdicts(Detector::Loop), &usual, "{}", oracle);
            prop_assert_eq!(&verdicts(Detector::Rays), &usual, "{}", oracle);
        }
    }
}

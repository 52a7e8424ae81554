//! The schedule of the parallel search, as far as one thread can show it.

use ironmate_protocol::cray::INFINITY;
use ironmate_testing::{games, seeded};
use proptest::prelude::*;

use crate::chess::bit;
use crate::moves::Move;
use crate::search::team::{NO_SPLIT, Team};
use crate::search::{Options, Searcher};
use crate::tests::{Engine, KIWIPETE, START};

#[test]
fn a_cpu_joins_the_deepest_live_split_point_below_its_own() {
    let team = Team::default();
    // 0 is above 16 and 32, and 16 is above 48.
    for (id, above, depth) in [
        (0, 0, 7),
        (16, bit(0), 3),
        (32, bit(0), 5),
        (48, bit(0) | bit(16), 2),
    ] {
        team.splits[id].lineage.set(above | bit(id));
        team.splits[id].depth.set(depth);
    }
    assert_eq!(team.best_split(0), NO_SPLIT);
    team.inviting.insert(bit(32) | bit(48));
    assert_eq!(team.best_split(0), 32);
    assert_eq!(team.best_split(bit(0) | bit(16)), 48);
    team.cancelled.insert(bit(16));
    assert_eq!(team.best_split(bit(0) | bit(16)), NO_SPLIT);
    assert_eq!(team.best_split(0), 32);
    team.cancelled.insert(bit(0));
    assert_eq!(team.best_split(0), NO_SPLIT);
}

#[test]
fn a_helper_follows_a_path_through_a_null_move_and_back() {
    let mut engine = Engine::at(START);
    let step = engine.find("G1F3");
    let split = &engine.common.team.splits[0];
    split.path[0].set(step.0);
    split.path[1].set(Move::NONE.0);
    let searcher = &mut engine.searcher;
    let root = searcher.board.state;

    searcher.descend(split, 0, 2);
    let there = Engine::at("rnbqkbnr/pppppppp/8/8/8/5N2/PPPPPPPP/RNBQKB1R w KQkq - 2 2");
    assert_eq!(searcher.board.state, there.searcher.board.state);
    assert!(searcher.below_null);
    searcher.ascend(2, 0);
    assert_eq!(searcher.board.state, root);
    assert!(!searcher.below_null);
}

#[test]
fn a_helper_takes_the_position_and_every_option_that_acts_below_the_root() {
    let mut engine = Engine::at(KIWIPETE);
    let options = Options {
        cpus: 3,
        splits: true,
        prunes: true,
        null_reduction: 2,
        margin: 77,
        check_plies: 4,
        stages: true,
        killers: true,
        history: true,
        exchanges: true,
        window: 0,
        biases: false,
    };
    engine.searcher.options = options;
    engine.searcher.evaluator.pawns.bypassed = true;
    engine.searcher.brief_helpers(&engine.common);

    let mut helper = Box::<Searcher>::default();
    helper.read_briefing(&engine.common.briefing);
    assert_eq!(helper.options, options);
    assert!(helper.evaluator.pawns.bypassed);
    assert_eq!(helper.board.state, engine.searcher.board.state);
}

proptest! {
    #![proptest_config(seeded(4))]

    /// Without the table and pruning, the value of a tree does not depend on the order of its moves.
    #[test]
    fn sharing_a_node_does_not_change_its_score(game in games(12)) {
        let (_, board) = game.steps.last().unwrap();
        prop_assume!(board.checkers().is_empty());
        let [alone, shared] = [1, 4].map(|cpus| {
            let mut engine = Engine::at(&board.to_string());
            let searcher = &mut engine.searcher;
            searcher.options.cpus = cpus;
            searcher.options.prunes = false;
            searcher.extent.index_mask = 0;
            searcher.join_crew();
            searcher.limits.start_helping();
            let score = searcher.search(&engine.common, 0, 4, -INFINITY, INFINITY, 0);
            (score, searcher.own_split(&engine.common).count.get() > 0)
        });
        prop_assert_eq!((alone.1, shared.1), (false, true));
        prop_assert_eq!(alone.0, shared.0);
    }
}

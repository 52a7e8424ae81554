//! The described features of the search, one by one.

mod draws;
mod sharing;

use ironmate_machine::cray::Int;
use ironmate_machine::host::transcript;
use ironmate_protocol::cray::{Go, INFINITY, is_mate};

use super::Root;
use super::bias::bias;
use crate::evaluate::Terms;
use crate::moves::Move;
use crate::tests::{Engine, KIWIPETE, START};
use crate::transposition::{AT_LEAST, Entry};

impl Engine {
    fn think(&mut self, depth: Int) -> Root {
        let mut root = Root::default();
        let go = Go {
            depth,
            ..Go::default()
        };
        transcript("", || self.searcher.think(&self.common, &mut root, &go));
        root
    }

    /// Runs part of a search, and returns its score and its nodes.
    fn measure(&mut self, part: impl FnOnce(&mut Self) -> Int) -> (Int, i64) {
        self.searcher.limits.start_helping();
        (part(self), self.searcher.limits.statistics.nodes.0)
    }

    fn score(&mut self, tried: Move, depth: Int) -> Int {
        let part = |engine: &mut Self| {
            (engine.searcher).score_move(&engine.common, tried, 0, depth, -INFINITY, INFINITY)
        };
        self.measure(part).0
    }

    fn quiesce(&mut self, below: Int, alpha: Int, beta: Int) -> (Int, i64) {
        self.measure(|engine| {
            engine
                .searcher
                .quiesce(&engine.common, 0, below, alpha, beta, 0)
        })
    }

    /// What the selective search adds to the static score.
    fn gain_below_horizon(&mut self, below: Int) -> Int {
        self.quiesce(below, -INFINITY, INFINITY).0 - self.searcher.evaluate()
    }
}

fn moves(root: &Root) -> Vec<Move> {
    root.moves.0[..root.count as usize].to_vec()
}

#[test]
fn depth_one_scores_every_root_move_and_sorts_them() {
    let mut engine = Engine::at(KIWIPETE);
    engine.searcher.options.biases = false;
    let root = engine.think(1);
    let scores: Vec<_> = moves(&root)
        .iter()
        .map(|&tried| engine.score(tried, 1))
        .collect();
    assert_eq!((scores.len(), scores[0]), (48, root.score));
    assert!(
        scores.is_sorted_by(|higher, lower| higher >= lower),
        "{scores:?}"
    );
}

#[test]
fn a_new_best_move_goes_to_the_top_and_the_rest_keep_their_order() {
    let fen = "kbK5/pp6/1P6/8/8/8/8/R7 w - -";
    let sorted = moves(&Engine::at(fen).think(1));
    let mut engine = Engine::at(fen);
    let deeper = moves(&engine.think(4));
    let key = engine.find("A1A6");
    assert_ne!(sorted[0], key);
    assert_eq!(deeper[0], key);
    // No more than one move was promoted in each of the three iterations.
    let old_place = |wanted| sorted.iter().position(|other| other == wanted);
    assert!(deeper[3..].iter().map(old_place).is_sorted());
}

#[test]
fn the_root_scouts_with_a_minimal_window_at_the_first_moves_score() {
    let mut engine = Engine::at(START);
    let root = engine.think(2);
    let split = engine.searcher.own_split(&engine.common);
    assert_eq!((split.ply.get(), split.count.get()), (0, 19));
    assert_eq!(
        (split.alpha.get(), split.beta.get()),
        (root.score, root.score + 1)
    );
}

#[test]
fn a_check_extends_by_one_ply_and_a_discovered_or_double_check_by_two() {
    for (name, extension) in [("A1A2", 0), ("A1A8", 1), ("E4C3", 2), ("E4F6", 2)] {
        let mut engine = Engine::at("4k3/7p/8/8/4N3/8/8/R3R1K1 w - -");
        engine.searcher.extension_limit = 2;
        let tried = engine.find(name);
        engine.score(tried, 2);
        engine.play(name);
        let searcher = &engine.searcher;
        let reply = (engine.common.table).probe(&searcher.extent, &searcher.board.state.signature);
        assert_eq!(reply.depth(), 1 + extension, "{name}");
    }
}

#[test]
fn the_null_move_refutes_without_a_move_but_never_below_another() {
    let nodes = |prunes, below_null| {
        let mut engine = Engine::at(START);
        engine.searcher.options.prunes = prunes;
        engine.searcher.below_null = below_null;
        let part =
            |engine: &mut Engine| engine.searcher.search(&engine.common, 0, 2, -201, -200, 0);
        engine.measure(part).1
    };
    assert_eq!(nodes(true, false), 0);
    assert!(nodes(true, true) > 0 && nodes(false, false) > 0);
}

#[test]
fn the_reply_to_a_null_move_loses_the_same_plies_at_any_depth() {
    for (depth, reduction, left) in [(4, 1, 2), (8, 1, 6), (4, 2, 1), (8, 2, 5)] {
        let mut engine = Engine::at("4k3/7p/8/8/8/8/7P/R3K3 w - -");
        engine.searcher.options.null_reduction = reduction;
        engine.measure(|engine| engine.searcher.search(&engine.common, 0, depth, 0, 1, 0));
        let searcher = &mut engine.searcher;
        searcher.board.pass(0);
        let reply = (engine.common.table).probe(&searcher.extent, &searcher.board.state.signature);
        assert_eq!(reply.depth(), left, "{depth} less {reduction}");
    }
}

#[test]
fn the_estimator_spares_the_evaluation_and_hopeless_captures() {
    for (alpha, prunes) in [(-1200, true), (1200, true), (-1200, false), (1200, false)] {
        let mut engine = Engine::at(KIWIPETE);
        engine.searcher.options.prunes = prunes;
        let (score, nodes) = engine.quiesce(1, alpha, alpha + 1);
        assert_eq!(score > alpha, alpha < 0);
        assert_eq!(engine.searcher.evaluator.terms == Terms::default(), prunes);
        assert_eq!(nodes > 0, alpha > 0 && !prunes);
    }
}

#[test]
fn the_estimator_is_trusted_only_beyond_its_margin() {
    for (margin, is_trusted) in [(150, true), (300, false)] {
        let mut engine = Engine::at(START);
        engine.searcher.options.margin = margin;
        engine.quiesce(1, -201, -200);
        let terms = engine.searcher.evaluator.terms;
        assert_eq!(terms == Terms::default(), is_trusted);
    }
}

#[test]
fn captures_and_promotions_are_searched_below_the_horizon() {
    for (fen, least) in [
        ("4k3/7p/8/3n4/4P3/8/8/4K3 w - -", 200),
        ("4k3/7p/8/3pP3/8/8/8/4K3 w - d6", 50),
        ("7k/P6p/8/8/8/8/8/4K1nr w - -", 500),
        // Only a knight, which forks king and queen, saves White.
        ("8/3q1P1k/7p/8/8/8/PP6/K7 w - -", 1000),
    ] {
        let gain = Engine::at(fen).gain_below_horizon(1);
        assert!(gain > least, "{fen} gains {gain}");
    }
}

#[test]
fn castling_and_checks_are_searched_on_the_first_ply_below_the_horizon() {
    for fen in [
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQK2R w K -",
        "q3k3/7p/8/3N4/8/8/7P/4K3 w - -",
    ] {
        let mut engine = Engine::at(fen);
        assert!(engine.gain_below_horizon(0) > 0, "{fen}");
        assert_eq!(engine.gain_below_horizon(1), 0, "{fen}");
    }
    let (score, _) = Engine::at("6k1/5ppp/8/8/8/8/8/Q3K3 w - -").quiesce(0, -INFINITY, INFINITY);
    assert!(is_mate(score));
}

#[test]
fn the_bias_keeps_castling_rights_and_presses_a_lead() {
    for (fen, name, sign) in [
        ("4k2r/8/8/8/8/8/8/4K2R w K -", "E1G1", 1),
        ("4k2r/8/8/8/8/8/8/4K2R w K -", "E1E2", -1),
        ("4k2r/8/8/8/8/8/8/4K2R w - -", "E1E2", 0),
        // An exchange, when ahead and when level.
        ("4k2r/8/8/8/8/8/PP6/4K2R w - -", "H1H8", 1),
        ("4k2r/8/8/8/8/8/8/4K2R w - -", "H1H8", 0),
        // A pawn's move, after fifteen aimless moves and just before.
        ("4k2r/8/8/8/8/8/PP6/4K2R w - - 30 60", "A2A3", 1),
        ("4k2r/8/8/8/8/8/PP6/4K2R w - - 29 60", "A2A3", 0),
    ] {
        let mut engine = Engine::at(fen);
        let candidate = engine.find(name);
        let shift = bias(&engine.searcher.board, candidate);
        assert_eq!(shift.signum(), sign, "{name} in {fen}");
    }
}

#[test]
fn an_iteration_extends_its_checks() {
    let mut engine = Engine::at("4k3/7p/8/8/4N3/8/8/R3R1K1 w - -");
    engine.think(2);
    engine.play("E4F6");
    let searcher = &engine.searcher;
    let reply = (engine.common.table).probe(&searcher.extent, &searcher.board.state.signature);
    assert_eq!(reply.depth(), 3);
}

#[test]
fn a_side_that_has_passed_makes_real_moves_afterwards() {
    let mut engine = Engine::at(START);
    engine.measure(|engine| engine.searcher.search(&engine.common, 0, 6, -201, -200, 0));
    let path = &engine.searcher.path;
    assert_eq!(path[0], Move::NONE);
    assert_ne!(path[2], Move::NONE);
}

#[test]
fn a_move_to_the_horizon_meets_the_recapture() {
    let mut engine = Engine::at("4k3/8/4p3/3p4/8/8/7P/3QK3 w - -");
    let poisoned = engine.find("D1D5");
    assert!(engine.score(poisoned, 1) < 300);
}

#[test]
fn the_move_in_the_table_is_tried_first() {
    let mut engine = Engine::at(KIWIPETE);
    engine.searcher.options.prunes = false;
    let remembered = engine.find("A2A3");
    let searcher = &engine.searcher;
    let entry = Entry::new(remembered, 0, AT_LEAST, 1, 0);
    (engine.common.table).store(&searcher.extent, &searcher.board.state.signature, entry);
    // Any move reaches so low a window, so only one is tried.
    engine.measure(|engine| {
        engine
            .searcher
            .search(&engine.common, 0, 2, -2001, -2000, 0)
    });
    assert_eq!(engine.searcher.path[0], remembered);
}

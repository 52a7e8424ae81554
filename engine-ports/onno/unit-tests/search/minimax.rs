//! The loop against a plain recursive search.

use ironmate_machine::cray::Int;
use ironmate_protocol::cray::{DRAW, INFINITY, mated_at};
use ironmate_testing::{Game, KIWIPETE, games, seeded};
use proptest::prelude::*;

use super::Rig;
use crate::board::{Board, FIFTY_MOVES, Undo};
use crate::evaluate::Evaluator;
use crate::moves::{MOVE_WIDTH, Move, MoveList};
use crate::search::quiescence::RECAPTURES_ONLY;

struct Minimax<'a> {
    board: &'a mut Board,
    evaluator: &'a mut Evaluator,
    list: &'a mut MoveList,
    past: Vec<u64>,
    path: Vec<Move>,
}

/// The value of the rig's position, from every move to `depth` and then the captures.
pub fn minimax(rig: &mut Rig, depth: Int) -> Int {
    let master = rig.master();
    let past = master.trail.keys.0[..FIFTY_MOVES as usize].to_vec();
    let mut search = Minimax {
        board: &mut master.board,
        evaluator: &mut master.evaluator,
        list: &mut master.moves,
        past,
        path: Vec::new(),
    };
    search.value(depth, -INFINITY, INFINITY)
}

impl Minimax<'_> {
    /// Only the captures have a window, without which they would never end.
    fn value(&mut self, depth: Int, alpha: Int, beta: Int) -> Int {
        let count = self.board.list_legal(self.list, 0) as usize;
        let mut words = self.list.0[..count].to_vec();
        words.sort_unstable_by(|a, b| b.cmp(a));
        let in_check = self.board.in_check();
        if in_check && count == 0 {
            return mated_at(self.path.len() as Int);
        }
        if self.is_drawn() || depth > 0 && count == 0 {
            return DRAW;
        }
        let mut best = -INFINITY;
        if depth <= 0 && !in_check {
            best = self.evaluator.evaluate(self.board);
            let last = self.path.last().unwrap().to();
            let is_near = |word| depth > RECAPTURES_ONLY || Move::unpack(word).to() == last;
            words.retain(|&word| word >> MOVE_WIDTH != 0 && is_near(word));
        }
        for legal in words.into_iter().map(Move::unpack) {
            if depth <= 0 && best >= beta {
                break;
            }
            let mut undo = Undo::default();
            self.past.push(self.board.key());
            self.path.push(legal);
            self.board.play(legal, &mut undo);
            best = best.max(if depth > 0 {
                let extension = Int::from(self.board.in_check());
                -self.value(depth - 1 + extension, -INFINITY, INFINITY)
            } else {
                -self.value(depth - 1, -beta, -alpha.max(best))
            });
            self.board.take_back(legal, &undo);
            self.path.pop();
            self.past.pop();
        }
        best
    }

    fn is_drawn(&self) -> bool {
        let by_rule = self.past.contains(&self.board.key())
            || self.board.clock() >= FIFTY_MOVES
            || self.board.is_dead();
        by_rule && !self.path.is_empty()
    }
}

/// Small trees with mates, stalemates, promotions, repetitions and the fifty-move rule in them.
const ENDINGS: [(&str, Int); 6] = [
    ("8/8/8/8/8/1k6/2p5/K7 b - -", 5),
    ("7k/5K2/8/6P1/8/8/8/8 w - -", 6),
    ("8/2k5/8/8/3R4/8/2K5/8 w - - 97 80", 4),
    ("8/8/4k3/3n4/2P5/8/3K4/8 b - -", 4),
    ("6k1/6p1/8/7Q/8/8/qr6/7K w - -", 2),
    ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 3),
];

#[test]
fn without_pruning_any_number_of_cpus_finds_the_minimax_value_of_an_ending() {
    for (fen, depth) in ENDINGS {
        let expected = minimax(&mut Rig::alone(fen), depth);
        for cpus in 1..=4 {
            let rig = Rig::new(fen, cpus, depth as u64).exact().search(depth);
            assert_eq!(rig.root().score, expected, "{cpus} CPUs: {fen}");
        }
    }
}

/// From Kiwipete there are too many captures for the oracle.
fn calm_games() -> impl Strategy<Value = Game> {
    games(60).prop_filter("too wild", |game| game.start.to_string() != KIWIPETE)
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn without_pruning_one_cpu_and_four_find_the_minimax_value_in_a_game(game in calm_games(), seed: u64) {
        let names: Vec<_> = game.steps.iter().map(|step| step.0.to_lowercase()).collect();
        let [mut one, four] = [1, 4].map(|cpus| {
            let mut rig = Rig::new(&game.start.to_string(), cpus, seed).exact();
            // The last move may have ended the game.
            rig.play(&names[..names.len() - 1].join(" "));
            rig.search(2)
        });
        let expected = minimax(&mut one, 2);
        prop_assert_eq!([one.root().score, four.root().score], [expected; 2]);
    }
}

//! A small alpha-beta search for the tuner's games.
//!
//! It is not Onno's own search, so that a change to that does not change what the tuner gives.

use std::cmp::Reverse;

use ironmate_machine::cray::Int;

use super::Weights;
use crate::board::{Board, FIFTY_MOVES, Undo};
use crate::evaluate::Evaluator;
use crate::evaluate::layout::Scores;
use crate::moves::{MOVE_WIDTH, Move, MoveList};

/// No further iteration is begun after so many nodes, so endings are searched deeper.
const NODES: u32 = 400;
const MAX_PLY: usize = 24;
const MATE: Int = 15_000;

/// A move, and what the search thought of the position.
pub struct Choice {
    pub best: Move,
    /// For the side to move.
    pub score: Int,
}

pub struct Player {
    scores: Box<Scores>,
    evaluator: Box<Evaluator>,
    list: Box<MoveList>,
    /// By ply, the move that was last the best.
    favourites: [Move; MAX_PLY],
    /// The keys of the game so far, and then of the line being searched.
    keys: Vec<u64>,
    nodes: u32,
}

impl Player {
    pub fn new(weights: &Weights) -> Self {
        Self {
            scores: Box::new(weights.scores()),
            evaluator: Box::default(),
            list: Box::default(),
            favourites: [Move::NONE; MAX_PLY],
            keys: Vec::new(),
            nodes: 0,
        }
    }

    /// Searches a position that came after those with `keys`. With no legal move, `best` is none.
    pub fn choose(&mut self, board: &mut Board, keys: &[u64]) -> Choice {
        keys.clone_into(&mut self.keys);
        self.favourites.fill(Move::NONE);
        self.nodes = 0;
        let mut score = 0;
        for depth in 1..MAX_PLY as Int / 2 {
            score = self.search(board, depth, 0, 0, [-MATE, MATE]);
            if self.nodes >= NODES {
                break;
            }
        }
        let best = self.favourites[0];
        Choice { best, score }
    }

    /// Whether the side to move is out of check and has no capture that gains anything.
    pub fn is_quiet(&mut self, board: &mut Board) -> bool {
        let standing = self.evaluator.evaluate_by(board, &self.scores);
        self.keys.clear();
        !board.in_check() && self.search(board, 0, 0, 0, [standing, standing + 1]) == standing
    }

    /// Below depth 1 only sound captures and evasions are tried. The list is free from `start`.
    fn search(
        &mut self,
        board: &mut Board,
        depth: Int,
        ply: usize,
        start: Int,
        [mut alpha, beta]: [Int; 2],
    ) -> Int {
        self.nodes += 1;
        if ply > 0 && self.is_drawn(board) {
            return 0;
        }
        let may_stand = depth <= 0 && !board.in_check();
        if may_stand || ply == MAX_PLY {
            alpha = alpha.max(self.evaluator.evaluate_by(board, &self.scores));
            if alpha >= beta || ply == MAX_PLY {
                return alpha;
            }
        }
        let end = self.list_in_order(board, may_stand, self.favourites[ply], start);
        let mut has_moved = false;
        let mut undo = Undo::default();
        for index in start..end {
            let tried = Move::unpack(self.list[index]);
            if (may_stand && board.loses_material(tried)) || !board.is_legal(tried) {
                continue;
            }
            has_moved = true;
            self.keys.push(board.key());
            board.play(tried, &mut undo);
            let score = -self.search(board, depth - 1, ply + 1, end, [-beta, -alpha]);
            board.take_back(tried, &undo);
            self.keys.pop();
            if score > alpha {
                (alpha, self.favourites[ply]) = (score, tried);
                if alpha >= beta {
                    break;
                }
            }
        }
        match (has_moved || may_stand, board.in_check()) {
            (true, _) => alpha,
            (false, true) => ply as Int - MATE,
            (false, false) => 0,
        }
    }

    fn is_drawn(&self, board: &Board) -> bool {
        let mut recent = self.keys.iter().rev().take(board.clock() as usize);
        board.clock() >= FIFTY_MOVES || board.is_dead() || recent.any(|&key| key == board.key())
    }

    fn list_in_order(
        &mut self,
        board: &Board,
        captures_only: bool,
        first: Move,
        start: Int,
    ) -> Int {
        let list = &mut *self.list;
        let mut end = match board.in_check() {
            true => board.list_evasions(list, start),
            false => board.list_captures(list, start),
        };
        if !captures_only && !board.in_check() {
            end = board.list_quiets(list, end);
        }
        let order = |&word: &u64| Reverse((Move::unpack(word) == first, word >> MOVE_WIDTH));
        list.0[start as usize..end as usize].sort_by_key(order);
        end
    }
}

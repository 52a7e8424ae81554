//! The order of moves. A stage is generated only when those before it have failed to cut off.

use ironmate_bitboard::chess::{MISSING, QUEEN, opponent};
use ironmate_machine::cray::{Int, Table};

use super::Searcher;
use crate::board::Board;
use crate::generate::{
    is_legal, list_captures, list_evasions, list_quiet_moves, loses_material, pins,
};
use crate::moves::{MAX_PLY, Move};

/// Above the merit of any capture.
const REMEMBERED_MERIT: Int = 1024;

/// The stages, in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Stage {
    /// The transposition table's move.
    #[default]
    Remembered,
    /// Captures that lose nothing and promotions to a queen, by merit.
    Captures,
    /// The two killers, and then the Last Best Reply.
    Hints,
    /// Quiet moves to squares that the enemy does not attack.
    Sheltered,
    /// The captures and promotions that were put off.
    Doubtful,
    /// The other quiet moves.
    Exposed,
    /// In check, the only stage: every move, by merit.
    Evasions,
}

/// How far the node at one ply has got through its moves, and that ply's killers.
#[derive(Clone, Copy, Default)]
pub struct Picker {
    stage: Stage,
    /// The part of the list that is left of this stage.
    next: Int,
    end: Int,
    /// The moves put off are gathered at the start of the ply's stretch, and end here.
    doubtful_end: Int,
    pinned: u64,
    remembered: Move,
    /// The last two quiet moves to cut off at this ply, the newer first.
    killers: Table<Move, 2>,
    /// The quiet moves that were tried out of turn.
    hints: Table<Move, 3>,
}

impl Searcher {
    pub(super) fn forget_killers(&mut self) {
        for ply in 0..=MAX_PLY {
            self.pickers[ply].killers = Table::default();
        }
    }

    /// Prepares to pick the moves of this node. Returns whether it is a check with a single reply.
    pub(super) fn begin_picking(&mut self, remembered: Move) -> bool {
        let ply = self.board.ply;
        let start = self.list.open(ply);
        let mut stage = Stage::Remembered;
        if self.board.is_in_check() {
            stage = Stage::Evasions;
            list_evasions(&self.board, &mut self.list);
            self.count_generated(start);
            for index in start..self.list.end {
                if self.list.get(index) == remembered {
                    self.list.set(index, remembered, REMEMBERED_MERIT);
                }
            }
        } else {
            let pinned = pins(&self.board);
            self.pickers[ply].pinned = pinned;
            self.pickers[ply].remembered = remembered;
            if remembered != Move::NONE && is_legal(&self.board, pinned, remembered) {
                self.list.push(remembered, 0);
            }
        }
        self.enter(stage, start);
        stage == Stage::Evasions && self.list.end == start + 1
    }

    /// The next move, or `Move::NONE` when each has been given once.
    pub(super) fn pick(&mut self) -> Move {
        loop {
            let picker = &mut self.pickers[self.board.ply];
            let index = picker.next;
            if index == picker.end {
                if matches!(picker.stage, Stage::Exposed | Stage::Evasions) {
                    return Move::NONE;
                }
                self.list_next_stage();
                continue;
            }
            picker.next += 1;
            match picker.stage {
                Stage::Sheltered | Stage::Exposed => {
                    let quiet = self.list.get(index);
                    if quiet != picker.remembered && !picker.has_hinted(quiet) {
                        return quiet;
                    }
                }
                Stage::Captures => {
                    let capture = self.list.take_best(index, picker.end);
                    if capture == picker.remembered {
                        continue;
                    }
                    if !is_doubtful(&self.board, capture) {
                        return capture;
                    }
                    self.list.set(picker.doubtful_end, capture, 0);
                    picker.doubtful_end += 1;
                }
                Stage::Evasions => return self.list.take_best(index, picker.end),
                _ => return self.list.get(index),
            }
        }
    }

    #[inline(never)]
    fn list_next_stage(&mut self) {
        let ply = self.board.ply;
        let pinned = self.pickers[ply].pinned;
        let attacked = self.board.attacks.combined[opponent(self.board.side)];
        let start = self.list.open(ply);
        if self.pickers[ply].stage == Stage::Remembered {
            self.pickers[ply].doubtful_end = start;
            list_captures(&self.board, pinned, &mut self.list);
            self.count_generated(start);
            self.enter(Stage::Captures, start);
            return;
        }
        let free = self.pickers[ply].doubtful_end;
        self.list.end = free;
        match self.pickers[ply].stage {
            Stage::Captures => {
                self.list_hints();
                self.enter(Stage::Hints, free);
            }
            Stage::Hints => {
                list_quiet_moves(&self.board, pinned, !attacked, &mut self.list);
                self.count_generated(free);
                self.enter(Stage::Sheltered, free);
            }
            Stage::Sheltered => self.enter(Stage::Doubtful, start),
            _ => {
                list_quiet_moves(&self.board, pinned, attacked, &mut self.list);
                self.count_generated(free);
                self.enter(Stage::Exposed, free);
            }
        }
    }

    /// Begins a stage whose moves run from `start` to the end of the list.
    #[inline(always)]
    fn enter(&mut self, stage: Stage, start: Int) {
        let picker = &mut self.pickers[self.board.ply];
        picker.stage = stage;
        picker.next = start;
        picker.end = self.list.end;
    }

    #[inline(always)]
    fn list_hints(&mut self) {
        let board = &self.board;
        let picker = &mut self.pickers[board.ply];
        picker.hints = Table::default();
        for index in 0..3 {
            let hint = if index < 2 {
                picker.killers[index]
            } else {
                self.replies.recall(board)
            };
            if hint != Move::NONE
                && hint != picker.remembered
                && !picker.has_hinted(hint)
                && board.squares[hint.to()] == MISSING
                && is_legal(board, picker.pinned, hint)
            {
                picker.hints[index] = hint;
                self.list.push(hint, 0);
            }
        }
    }

    /// Notes the best move of this node, if it is quiet: as a reply, and as a killer if it cut off.
    pub(super) fn note_best(&mut self, best: Move, has_cut_off: bool) {
        if self.board.victim(best) != MISSING || best.is_promotion() || self.board.is_in_check() {
            return;
        }
        if self.options.best_replies {
            self.replies.learn(&self.board, best);
        }
        let killers = &mut self.pickers[self.board.ply].killers;
        if has_cut_off && self.options.killers && killers[0] != best {
            killers[1] = killers[0];
            killers[0] = best;
        }
    }
}

impl Picker {
    #[inline(always)]
    fn has_hinted(&self, quiet: Move) -> bool {
        self.hints[0] == quiet || self.hints[1] == quiet || self.hints[2] == quiet
    }
}

/// Whether a capture or promotion loses material, or makes less than a queen.
#[inline(always)]
fn is_doubtful(board: &Board, capture: Move) -> bool {
    is_underpromotion(capture) || loses_material(board, capture)
}

#[inline(always)]
pub fn is_underpromotion(tried: Move) -> bool {
    tried.is_promotion() && tried.kind() != QUEEN
}

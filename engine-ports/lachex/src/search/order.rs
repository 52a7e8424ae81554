//! The order in which moves are tried. As a rule, none is generated until those before it have
//! failed.

use ironmate_machine::cray::{Int, Lanes, Table};

use super::Searcher;
use crate::board::Board;
use crate::chess::{KNIGHT, QUEEN, VALUE, bit, first};
use crate::generate::{can_make, captures, loses_exchange, quiet_moves};
use crate::moves::{
    EN_PASSANT, MAX_PLY, MOVE_BITS, MOVE_WIDTH, Move, MoveList, PATH_BITS, PLAIN, list_start,
};

const PATHS: Int = PATH_BITS as Int + 1;
/// The quiet moves that are chosen by their history, for each ply of depth.
const CHOICES_PER_PLY: Int = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Stage {
    /// The moves that are left, as they come.
    #[default]
    Rest,
    /// The transposition table's move.
    Remembered,
    ListCaptures,
    /// Captures and promotions that lose nothing, greatest victim first.
    Captures,
    /// The last two quiet moves to refute a position at this ply.
    FirstKiller,
    SecondKiller,
    ListQuietMoves,
    /// The quiet moves that have refuted most so far.
    BestQuietMoves,
}

/// How far one node has got through its moves.
#[derive(Clone, Copy, Default)]
struct Cursor {
    stage: Stage,
    next: Int,
    end: Int,
    /// Losing captures are put back at the start of the ply's list, and end here.
    put_off: Int,
    /// Without stages, the quiet moves are listed after the captures, and end here.
    listed: Int,
    choices: Int,
    checkers: u64,
    remembered: Move,
    killers: Table<Move, 2>,
}

/// What a CPU has learnt about which moves are good.
#[derive(Default)]
pub struct Order {
    cursors: Table<Cursor, { MAX_PLY as usize }>,
    /// By side and the two squares of a move, a rank for the list.
    history: Table<u64, { 2 * PATHS as usize }>,
}

impl Order {
    pub fn invalidate(&mut self) {
        for ply in 0..MAX_PLY {
            self.cursors[ply].killers[0] = Move::NONE;
            self.cursors[ply].killers[1] = Move::NONE;
        }
        let zeros = Lanes::new(64).splat(0_u64);
        for block in 0..2 * PATHS / 64 {
            zeros.store(&mut self.history, 64 * block);
        }
    }

    #[inline(always)]
    pub fn begin(&mut self, ply: Int, depth: Int, remembered: Move, checkers: u64) {
        let cursor = &mut self.cursors[ply];
        cursor.stage = Stage::Remembered;
        cursor.choices = CHOICES_PER_PLY * depth;
        cursor.checkers = checkers;
        cursor.remembered = remembered;
    }

    /// Whether the node at `ply` has come to its ordinary quiet moves.
    #[inline(always)]
    pub fn is_past_killers(&self, ply: Int) -> bool {
        matches!(self.cursors[ply].stage, Stage::BestQuietMoves | Stage::Rest)
    }

    /// Notes a move that has refuted a position, in its history and if `kills` as a killer.
    #[inline(always)]
    pub fn reward(&mut self, board: &Board, refutation: Move, ply: Int, depth: Int, kills: bool) {
        if is_quiet(board, refutation) {
            let path = board.side * PATHS + (refutation.0 & PATH_BITS) as Int;
            self.history[path] += ((depth * depth) as u64) << MOVE_WIDTH;
            let killers = &mut self.cursors[ply].killers;
            if kills && killers[0] != refutation {
                killers[1] = killers[0];
                killers[0] = refutation;
            }
        }
    }
}

impl Searcher {
    /// The next move to try at `ply`, or `Move::NONE`.
    #[inline(always)]
    pub(super) fn next_move(&mut self, ply: Int) -> Move {
        let cursor = &mut self.order.cursors[ply];
        let next = cursor.next;
        if cursor.stage == Stage::Rest && next < cursor.end {
            cursor.next = next + 1;
            return Move::unpack(self.moves[next]);
        }
        self.choose_move(ply)
    }

    #[inline(never)]
    fn choose_move(&mut self, ply: Int) -> Move {
        let board = &self.board;
        let list = &mut self.moves;
        let cursor = &mut self.order.cursors[ply];
        let start = list_start(ply);
        if cursor.stage == Stage::Remembered {
            cursor.stage = Stage::ListCaptures;
            if !self.options.stages {
                cursor.list_all(board, list, start);
                self.limits.statistics.generated.add(cursor.listed - start);
            }
            let remembered = cursor.remembered;
            if remembered != Move::NONE && can_make(board, remembered, cursor.checkers) {
                return remembered;
            }
        }
        if cursor.stage == Stage::ListCaptures {
            cursor.stage = Stage::Captures;
            cursor.next = start;
            cursor.put_off = start;
            if self.options.stages {
                cursor.end = captures(board, board.enemy(), cursor.checkers, list, start);
                self.limits.statistics.generated.add(cursor.end - start);
            }
            sort_captures(board, list, start, cursor.end);
        }
        if cursor.stage == Stage::Captures {
            let capture = cursor.next_capture(board, list, self.options.exchanges);
            if capture != Move::NONE {
                return capture;
            }
            cursor.stage = Stage::FirstKiller;
        }
        if cursor.stage == Stage::FirstKiller {
            cursor.stage = Stage::SecondKiller;
            if cursor.is_new_killer(board, cursor.killers[0]) {
                return cursor.killers[0];
            }
        }
        if cursor.stage == Stage::SecondKiller {
            cursor.stage = Stage::ListQuietMoves;
            if cursor.is_new_killer(board, cursor.killers[1]) {
                return cursor.killers[1];
            }
        }
        if cursor.stage == Stage::ListQuietMoves {
            cursor.stage = Stage::BestQuietMoves;
            if self.options.stages {
                cursor.end = quiet_moves(board, cursor.checkers, list, cursor.put_off);
                let count = cursor.end - cursor.put_off;
                self.limits.statistics.generated.add(count);
            } else {
                cursor.close_gap(list);
            }
            let ranks = self.options.history;
            cursor.prepare_quiet_moves(list, ranks, &self.order.history, board.side);
        }
        if cursor.stage == Stage::BestQuietMoves {
            if cursor.choices > 0 && cursor.put_off < cursor.end {
                cursor.choices -= 1;
                return cursor.take_best(list);
            }
            cursor.stage = Stage::Rest;
            if start < cursor.end {
                cursor.next = start + 1;
                return Move::unpack(list[start]);
            }
            cursor.next = start;
        }
        Move::NONE
    }
}

impl Cursor {
    /// Lists the captures and then the quiet moves, for a search without stages.
    #[inline(never)]
    fn list_all(&mut self, board: &Board, list: &mut MoveList, start: Int) {
        self.end = captures(board, board.enemy(), self.checkers, list, start);
        self.listed = quiet_moves(board, self.checkers, list, self.end);
    }

    /// Moves the last of those quiet moves into the places of the captures that have been tried.
    #[inline(never)]
    fn close_gap(&mut self, list: &mut MoveList) {
        let gap = self.end - self.put_off;
        for step in 0..gap.min(self.listed - self.end) {
            list[self.put_off + step] = list[self.listed - 1 - step];
        }
        self.end = self.listed - gap;
    }

    #[inline(always)]
    fn next_capture(&mut self, board: &Board, list: &mut MoveList, exchanges: bool) -> Move {
        while self.next < self.end {
            let capture = Move::unpack(list[self.next]);
            self.next += 1;
            if capture == self.remembered {
                continue;
            }
            if !is_losing(board, capture, exchanges) {
                return capture;
            }
            list[self.put_off] = capture.0;
            self.put_off += 1;
        }
        Move::NONE
    }

    #[inline(always)]
    fn is_new_killer(&self, board: &Board, killer: Move) -> bool {
        killer != self.remembered
            && is_quiet(board, killer)
            && can_make(board, killer, self.checkers)
    }

    /// The first 64 quiet moves, of which there must be some. Any more are merely tried in a worse
    /// order, and perhaps twice.
    #[inline(always)]
    fn quiet_lanes(&self) -> Lanes {
        Lanes::new((self.end - self.put_off).min(64))
    }

    /// Drops the quiet moves that have been tried, and if it `ranks`, ranks the rest by `history`.
    #[inline(always)]
    fn prepare_quiet_moves(
        &mut self,
        list: &mut MoveList,
        ranks: bool,
        history: &Table<u64, { 2 * PATHS as usize }>,
        side: Int,
    ) {
        let start = self.put_off;
        if start == self.end {
            return;
        }
        let moves = self.quiet_lanes().load(list, start);
        let mut tried = (moves ^ self.remembered.0).zero_mask()
            | (moves ^ self.killers[0].0).zero_mask()
            | (moves ^ self.killers[1].0).zero_mask();
        if ranks {
            ((moves & PATH_BITS).gather_from(history, side * PATHS) + moves).store(list, start);
        } else {
            self.choices = 0;
        }
        // From the highest lane down, so that the move which fills a gap is never one to drop.
        while tried != 0 {
            let lane = first(tried ^ (tried - 1));
            tried ^= bit(lane);
            self.end -= 1;
            list[start + lane] = list[self.end];
        }
    }

    /// Removes the quiet move of highest rank. Each test finds all that beat the best so far.
    #[inline(always)]
    fn take_best(&mut self, list: &mut MoveList) -> Move {
        let words = self.quiet_lanes().load(list, self.put_off);
        let mut lane = 0;
        loop {
            let best = words.get(lane);
            let better = ((best | MOVE_BITS) - words).negative_mask();
            if better == 0 {
                self.end -= 1;
                list[self.put_off + lane] = list[self.end];
                return Move::unpack(best);
            }
            lane = first(better);
        }
    }
}

/// Whether a move neither captures nor promotes.
#[inline(always)]
fn is_quiet(board: &Board, tried: Move) -> bool {
    board.state.occupied & bit(tried.to()) == 0
        && tried.kind() != EN_PASSANT
        && !tried.is_promotion()
}

/// Whether a move promotes to what a queen does better or, if `exchanges` are weighed, loses
/// material on its square.
#[inline(always)]
pub fn is_losing(board: &Board, tried: Move, exchanges: bool) -> bool {
    if tried.kind() != PLAIN {
        return tried.kind() > KNIGHT && tried.kind() < QUEEN;
    }
    let stake = VALUE[board.piece_on(tried.from())] - VALUE[board.piece_on(tried.to())];
    stake > 0 && exchanges && loses_exchange(board, tried, stake)
}

/// Sorts captures and promotions by what they gain, and then by the cheapest piece.
#[inline(never)]
pub fn sort_captures(board: &Board, list: &mut MoveList, start: Int, end: Int) {
    for index in start..end {
        let capture = Move(list[index]);
        let gain = board.piece_on(capture.to()) + capture.kind();
        let word = capture.ranked(16 * gain + 15 - board.piece_on(capture.from()));
        insert(list, start, index, word);
    }
}

/// Adds `word` to a list that is sorted from `start` to `end`, greatest first.
#[inline(always)]
pub fn insert(list: &mut MoveList, start: Int, mut end: Int, word: u64) {
    while end > start && (list[end - 1] as i64) < word as i64 {
        list[end] = list[end - 1];
        end -= 1;
    }
    list[end] = word;
}

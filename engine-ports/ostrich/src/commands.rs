//! The console requests that both programs answer alike.

use ironmate_machine::nova::Int;
use ironmate_protocol::nova::{
    Count, PackedMove, Refusal, Request, Setup, begin_best, begin_iteration, begin_moves,
    begin_partial, end_best, end_line, print_move, print_no_move, print_perft, refuse, reply_ok,
};

use crate::evaluate::OPENING_PLIES;
use crate::generate::{self, threats::would_attack};
use crate::geometry::NOWHERE;
use crate::moves::Move;
use crate::pieces::{EMPTY, KING, Side};
use crate::position::FIFTY_MOVES;
use crate::search::Searcher;
use crate::search::line::{LINE_LENGTH, Line, Verdict};

impl Searcher {
    /// Readies a new searcher, in the initial position.
    #[inline(never)]
    pub fn start(&mut self) {
        let mut initial = Setup::default();
        initial.set_initial();
        self.reset_options();
        self.set_up(&initial);
    }

    /// Starts a game from a position in which the side that has just moved is not in check.
    #[inline(never)]
    pub fn set_up(&mut self, setup: &Setup) {
        let position = &mut self.position;
        position.board = setup.squares;
        position.side = side_to_move(setup);
        position.castling = setup.castling;
        position.quiet_plies = setup.halfmove_clock.min(FIFTY_MOVES);
        position.game_ply = 2 * (setup.move_number - 1) + Int::from(!setup.white_to_move);
        position.history.push_irreversible();
        position.armies.white.last_move = Move::NONE;
        position.armies.black.last_move = Move::NONE;
        position.rebuild();
        position.en_passant = NOWHERE;
        if setup.en_passant >= 0 {
            position.offer_en_passant(position.side, setup.en_passant);
        }
        self.evaluator.opening_ends = OPENING_PLIES;
        self.evaluator.set_root(&self.position);
    }

    /// Answers `NEW` or `POS`, and says whether the position was taken.
    pub fn answer_position(&mut self, setup: &Setup) -> bool {
        if can_take_king(setup) {
            refuse(Refusal::IllegalPosition);
            return false;
        }
        self.set_up(setup);
        reply_ok();
        true
    }

    /// The legal move between two squares that promotes as given, or [`Move::NONE`].
    #[inline(never)]
    pub fn find_move(&mut self, from: Int, to: Int, promotion: Int) -> Move {
        let mut wanted = Move::new(from, to);
        if promotion != EMPTY {
            wanted = wanted.promoting(promotion);
        }
        self.list_moves();
        for index in 0..self.list.top {
            if self.list.at(index) == wanted {
                return wanted;
            }
        }
        Move::NONE
    }

    /// Answers `MOVE`, and says whether the move was played.
    #[inline(never)]
    pub fn answer_move(&mut self, request: &Request) -> bool {
        let played = self.find_move(request.from, request.to, request.promotion);
        if played == Move::NONE {
            refuse(Refusal::IllegalMove);
            return false;
        }
        self.evaluator.set_root(&self.position);
        self.position.make(played);
        self.evaluator.follow(&self.position);
        self.evaluator.commit();
        self.position.commit();
        reply_ok();
        true
    }

    #[inline(never)]
    pub fn answer_moves(&mut self) {
        self.list_moves();
        begin_moves();
        for index in 0..self.list.top {
            show(self.list.at(index));
        }
        end_line();
        reply_ok();
    }

    fn list_moves(&mut self) {
        self.list.top = 0;
        generate::all(&self.position, &mut self.list);
    }

    /// Answers `PERFT`. A depth whose lines would not fit in the lists is refused.
    #[inline(never)]
    pub fn answer_perft(&mut self, depth: Int) {
        let mut paths = Count::default();
        self.list.top = 0;
        if self.count_paths(depth, &mut paths) {
            print_perft(&paths);
            reply_ok();
        } else {
            refuse(Refusal::BadValue);
        }
    }

    fn count_paths(&mut self, depth: Int, paths: &mut Count) -> bool {
        if !self.has_room() {
            return false;
        }
        let first = self.list.top;
        generate::all(&self.position, &mut self.list);
        let mut fits = true;
        if depth == 1 {
            paths.add(self.list.top - first);
        } else {
            let mut index = first;
            while fits && index != self.list.top {
                self.position.make(self.list.at(index));
                fits = self.count_paths(depth - 1, paths);
                self.position.unmake();
                index += 1;
            }
        }
        self.list.top = first;
        fits
    }

    /// Prints a verdict as the result of an iteration.
    #[inline(never)]
    pub fn report_iteration(&self, verdict: &Verdict) {
        begin_iteration(verdict.depth, verdict.score, &self.limits.statistics);
        show_line(&verdict.line);
    }

    /// Prints the verdict as the best so far of a search to `depth`, if `GO` asked for that.
    #[inline(never)]
    pub fn report_partial(&self, depth: Int) {
        if self.limits.shows_status {
            begin_partial(depth, self.verdict.score, &self.limits.statistics);
            show_line(&self.verdict.line);
        }
    }

    /// Prints the move that a root just opened has ready, if `GO` asked for that.
    pub fn announce(&self) {
        if self.list.top != 0 {
            self.limits.announce(pack(self.verdict.line.first()));
        }
    }

    /// Ends the answer to `GO` with the verdict.
    #[inline(never)]
    pub fn report_best(&self) {
        let verdict = &self.verdict;
        begin_best();
        if verdict.line.first() == Move::NONE {
            print_no_move();
        } else {
            show(verdict.line.first());
        }
        end_best(
            verdict.depth,
            verdict.score,
            &self.limits.statistics,
            verdict.basis,
        );
        reply_ok();
    }
}

pub fn pack(chosen: Move) -> PackedMove {
    PackedMove::new(chosen.origin(), chosen.target(), chosen.promotion())
}

/// Prints the moves of a line, and ends the reply that they are in.
#[inline(never)]
pub fn show_line(line: &Line) {
    for place in 0..LINE_LENGTH {
        if line.moves[place] == Move::NONE {
            break;
        }
        show(line.moves[place]);
    }
    end_line();
}

#[inline(never)]
fn show(shown: Move) {
    print_move(shown.origin(), shown.target(), shown.promotion());
}

fn side_to_move(setup: &Setup) -> Side {
    if setup.white_to_move {
        Side::WHITE
    } else {
        Side::BLACK
    }
}

fn can_take_king(setup: &Setup) -> bool {
    let side = side_to_move(setup);
    let mut king = 0;
    while setup.squares[king] != side.signed(-KING) {
        king += 1;
    }
    for square in 0..64 {
        let piece = setup.squares[square];
        if side.signed(piece) > 0 && would_attack(&setup.squares, piece, square, king) {
            return true;
        }
    }
    false
}

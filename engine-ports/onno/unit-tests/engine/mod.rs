//! Native tests. Those that need the simulated X-MP are in the root package.

mod evaluation;
mod exchanges;
mod magics;
mod rules;

use ironmate_protocol::cray::Setup;
use ironmate_testing::{position, read_request};

use crate::board::Board;
use crate::moves::{Move, MoveList};

pub fn setup(fen: &str) -> Setup {
    read_request(&position(fen)).setup
}

pub fn board(fen: &str) -> Board {
    let mut board = Board::default();
    board.set_up(&setup(fen));
    board
}

/// A move as the protocol names it.
pub fn name(chosen: Move) -> String {
    let square = |square| cozy_chess::Square::index(square as usize);
    let promotion = ["", "", "N", "B", "R", "Q"][chosen.kind() as usize / 2];
    format!(
        "{}{}{promotion}",
        square(chosen.from()),
        square(chosen.to())
    )
    .to_uppercase()
}

pub fn legal_moves(board: &Board) -> Vec<Move> {
    let mut list = Box::<MoveList>::default();
    let end = board.list_legal(&mut list, 0);
    (0..end).map(|index| Move::unpack(list[index])).collect()
}

/// The legal move of this name, in either case.
pub fn find(board: &Board, wanted: &str) -> Move {
    let mut moves = legal_moves(board).into_iter();
    let found = moves.find(|&legal| name(legal).eq_ignore_ascii_case(wanted));
    found.expect(wanted)
}

//! The calls that an added method is put to, and their right answers by cozy-chess.

use cozy_chess::{BitBoard, Board, BoardBuilder, Color, Piece, Square};
use itertools::{Itertools, chain, iproduct};

use crate::chess::{Collection, Move, Position, Record, period_games};
use crate::movegen::{Job, span_sample};

/// A detector is asked about 256 times in a position, so it gets only one in this many of the
/// period games' positions.
const DETECTOR_SPACING: usize = 8;

/// The arguments of a generator's call, or of a detector's calls for several squares.
#[derive(Clone, Copy, Debug)]
pub struct Query<'a> {
    pub record: &'a Record,
    pub side: Color,
    pub occupied: BitBoard,
    /// A generator's targets, or the squares to ask a detector about.
    pub squares: BitBoard,
}

impl<'a> Query<'a> {
    /// The kinds of call that a search makes in a position.
    pub fn all(job: Job, record: &'a Record) -> Vec<Self> {
        let board = record.position.board();
        let (mover, occupied) = (board.side_to_move(), board.occupied());
        let query = |side, occupied, squares| Self {
            record,
            side,
            occupied,
            squares,
        };
        // A position's hash serves as an arbitrary half of the squares.
        let half = BitBoard(board.hash());
        match job {
            Job::Generator => {
                let (open, enemy) = (!board.colors(mover), board.colors(!mover));
                let targets = [open, enemy, !occupied, open & half].into_iter();
                targets.map(|set| query(mover, occupied, set)).collect()
            }
            Job::Detector => {
                let exchanged = occupied & (half | board.pieces(Piece::King));
                let blockers = [occupied, exchanged].into_iter().dedup();
                iproduct!(blockers, Color::ALL)
                    .map(|(blockers, side)| query(side, blockers, BitBoard::FULL))
                    .collect()
            }
        }
    }

    /// A detector's call for one square.
    pub fn only(self, square: Square) -> Self {
        let squares = square.bitboard();
        Self { squares, ..self }
    }

    /// What a call asks for, in words.
    pub fn describe(&self, job: Job) -> String {
        let (board, side) = (self.board(), format!("{:?}", self.side));
        let names = |set: BitBoard| set.iter().join(" ");
        if job == Job::Detector {
            let call = format!("{side}'s attackers of {}", names(self.squares));
            return match board.occupied() - self.occupied {
                BitBoard::EMPTY => call,
                gone => format!("{call}, with {} taken out of `occupied`", names(gone)),
            };
        }
        let targets = match self.squares {
            set if set == !board.colors(self.side) => "any square".to_owned(),
            set if set == board.colors(!self.side) => "the enemy's squares alone".to_owned(),
            set if set == !board.occupied() => "the empty squares alone".to_owned(),
            set => format!("{} alone", names(set)),
        };
        format!("the moves of {side}'s knights, bishops, rooks and queens to {targets}")
    }

    pub fn board(&self) -> &'a Board {
        self.record.position.board()
    }

    /// The moves that a generator may list. It must list those that are legal.
    pub fn moves(&self) -> Vec<Move> {
        let moves_from = |(piece, from): (Piece, Square)| {
            let reach = attacks(piece, self.side, from, self.occupied) & self.squares;
            (reach.into_iter()).map(move |to| Move::between(from as usize, to as usize))
        };
        (self.pieces())
            .filter(|(piece, _)| !matches!(piece, Piece::Pawn | Piece::King))
            .flat_map(moves_from)
            .collect()
    }

    /// The pieces that a detector may give. It must give those that are in `occupied`.
    pub fn attackers(&self, square: Square) -> BitBoard {
        let of_kind = |piece| {
            attacks(piece, !self.side, square, self.occupied)
                & self.board().colored_pieces(self.side, piece)
        };
        (Piece::ALL.into_iter()).fold(BitBoard::EMPTY, |found, piece| found | of_kind(piece))
    }

    fn pieces(&self) -> impl Iterator<Item = (Piece, Square)> {
        Piece::ALL.into_iter().flat_map(|piece| {
            let squares = self.board().colored_pieces(self.side, piece);
            squares.into_iter().map(move |square| (piece, square))
        })
    }
}

fn attacks(piece: Piece, side: Color, from: Square, occupied: BitBoard) -> BitBoard {
    let diagonal = || cozy_chess::get_bishop_moves(from, occupied);
    let straight = || cozy_chess::get_rook_moves(from, occupied);
    match piece {
        Piece::Pawn => cozy_chess::get_pawn_attacks(from, side),
        Piece::Knight => cozy_chess::get_knight_moves(from),
        Piece::Bishop => diagonal(),
        Piece::Rook => straight(),
        Piece::Queen => diagonal() | straight(),
        Piece::King => cozy_chess::get_king_moves(from),
    }
}

/// The `given` positions, and then enough others that a search is unlikely to find a new mistake.
pub fn positions(job: Job, given: &Collection) -> impl Iterator<Item = Record> {
    let spacing = match job {
        Job::Generator => 1,
        Job::Detector => DETECTOR_SPACING,
    };
    let games = period_games().records().step_by(spacing).collect_vec();
    let span = span_sample().records().collect_vec();
    let lone = iproduct!(Piece::ALL, Square::ALL).flat_map(|(piece, square)| {
        // Only a pawn's attacks depend on its side, so the other pieces take the sides in turn.
        let sides = Color::ALL.into_iter();
        let sides =
            sides.filter(move |&side| piece == Piece::Pawn || square as usize % 2 == side as usize);
        sides.filter_map(move |side| lone_piece(piece, side, square))
    });
    chain![given.records(), span, lone.map(Record::new), games]
}

/// A piece of the side to move, with the kings wherever they may first stand.
fn lone_piece(piece: Piece, side: Color, square: Square) -> Option<Position> {
    let corners = [Square::A1, Square::H1, Square::A8, Square::H8];
    let homes = corners.into_iter().chain([Square::B1, Square::G8]);
    iproduct!(homes.clone(), homes).find_map(|(own, enemy)| {
        let mut builder = BoardBuilder::empty();
        builder.side_to_move = side;
        let own = if piece == Piece::King { square } else { own };
        *builder.square_mut(square) = Some((piece, side));
        *builder.square_mut(own) = Some((Piece::King, side));
        *builder.square_mut(enemy) = Some((Piece::King, !side));
        let board = builder.build().ok()?;
        let is_there = board.colored_pieces(side, piece).has(square);
        // The reader refuses what the builder lets pass, such as kings side by side.
        is_there.then(|| Position::from_fen(&board.to_string()).ok())?
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_piece_is_tried_on_every_square_that_it_can_stand_on() {
        for (piece, side) in iproduct!(Piece::ALL, Color::ALL) {
            let found = Square::ALL.map(|square| lone_piece(piece, side, square));
            let expected = if piece == Piece::Pawn { 48 } else { 64 };
            assert_eq!(found.iter().flatten().count(), expected, "{side} {piece}");
        }
    }
}

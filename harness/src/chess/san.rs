//! Reading a move as people write it. Check marks and capture signs are not held against anyone.

use cozy_chess::{Board, File, Piece, Rank, Square};

use super::text::{excerpt, untypeset};
use super::{Move, MoveError};

/// What a written move says. A part that it leaves out matches anything.
#[derive(Clone, Copy)]
struct Pattern {
    piece: Option<Piece>,
    from_file: Option<File>,
    from_rank: Option<Rank>,
    to: Square,
    promotion: Option<Piece>,
}

pub(super) fn parse(board: &Board, text: &str) -> Result<Move, MoveError> {
    let readings = readings(board, &untypeset(text));
    for pattern in &readings {
        match pattern.legal_matches(board)[..] {
            [] => {}
            [only] => return Ok(only),
            _ => return Err(MoveError::Ambiguous(excerpt(text))),
        }
    }
    Err(if readings.is_empty() {
        MoveError::Unreadable(excerpt(text))
    } else {
        MoveError::Illegal(excerpt(text))
    })
}

/// The ways to read a move, the standard one first. There are two only where a `b` may be a bishop
/// or a file, in text that is all in one case.
fn readings(board: &Board, text: &str) -> Vec<Pattern> {
    let text = text.trim_end_matches(|mark: char| !mark.is_ascii_alphanumeric());
    let text = ["e.p", "ep"]
        .iter()
        .find_map(|suffix| text.strip_suffix(suffix))
        .unwrap_or(text);
    let mut letters = text.to_ascii_lowercase();
    letters.retain(|sign| !"x:-=/(+".contains(sign));
    if let Some(castling) = castling(board, &letters) {
        return vec![castling];
    }

    let mut rest = letters.chars();
    let named = rest.next().and_then(|letter| Piece::try_from(letter).ok());
    let as_piece = named.and_then(|piece| Pattern::read(Some(piece), rest.as_str()));
    let as_pawn = Pattern::read(None, &letters);
    let ordered = if !text.starts_with('B') {
        [as_pawn, as_piece]
    } else if text.contains(|letter: char| letter.is_ascii_lowercase()) {
        [as_piece, None]
    } else {
        [as_piece, as_pawn]
    };
    ordered.into_iter().flatten().collect()
}

fn castling(board: &Board, letters: &str) -> Option<Pattern> {
    let file = match letters {
        "oo" | "00" => File::G,
        "ooo" | "000" => File::C,
        _ => return None,
    };
    let rank = Rank::First.relative_to(board.side_to_move());
    Some(Pattern {
        piece: Some(Piece::King),
        from_file: Some(File::E),
        from_rank: Some(rank),
        to: Square::new(file, rank),
        promotion: None,
    })
}

impl Pattern {
    /// Reads `[file][rank]square[promotion]`.
    fn read(piece: Option<Piece>, letters: &str) -> Option<Self> {
        let mut backwards = letters.chars().rev().peekable();
        let promotion = backwards.next_if_map(|c| Piece::try_from(c).map_err(|_| c));
        let rank = Rank::try_from(backwards.next()?).ok()?;
        let file = File::try_from(backwards.next()?).ok()?;
        let from_rank = backwards.next_if_map(|c| Rank::try_from(c).map_err(|_| c));
        let from_file = backwards.next_if_map(|c| File::try_from(c).map_err(|_| c));
        // With no letter it is a pawn's move, unless the whole square it leaves is given.
        let is_coordinates = from_file.is_some() && from_rank.is_some();
        let piece = piece.or((!is_coordinates).then_some(Piece::Pawn));
        backwards.next().is_none().then_some(Self {
            piece,
            from_file: from_file.or((piece == Some(Piece::Pawn)).then_some(file)),
            from_rank,
            to: Square::new(file, rank),
            promotion,
        })
    }

    fn legal_matches(self, board: &Board) -> Vec<Move> {
        let mut movers = self.piece.map_or(board.occupied(), |p| board.pieces(p));
        movers &= self.from_file.map_or(movers, File::bitboard);
        movers &= self.from_rank.map_or(movers, Rank::bitboard);
        Move::legal(board, movers, self.to.bitboard())
            .filter(|found| found.0.promotion == self.promotion)
            .collect()
    }
}

//! Reading a FEN, and saying exactly what is wrong with one.

use cozy_chess::{Board, BoardBuilder, Color, File, Piece, Rank, Square, get_king_moves};
use thiserror::Error;

use super::Position;
use super::text::{excerpt, untypeset};

/// Why a FEN is not a position.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)] // The messages say it.
pub enum FenError {
    #[error("the board has {0} ranks, not 8")]
    RankCount(usize),
    #[error("rank {rank} has {squares} squares, not 8")]
    RankLength { rank: usize, squares: usize },
    #[error("`{0}` on the board is neither a piece nor a number of empty squares")]
    Piece(char),
    #[error("the FEN ends before its {0} field")]
    Missing(&'static str),
    #[error("`{text}` is not a valid {field} field")]
    Field { field: &'static str, text: String },
    #[error("{side} has {count} kings, not one")]
    Kings { side: &'static str, count: usize },
    #[error("{0} has too many pieces: its pawns and promoted pieces come to more than eight")]
    TooManyPieces(&'static str),
    #[error("there is a pawn on {0}")]
    PawnOnEndRank(String),
    #[error("the side that is not to move is in check")]
    OpponentInCheck,
    #[error("the king is in check from more than two pieces")]
    TooManyChecks,
}

pub(super) fn side_name(side: Color) -> &'static str {
    match side {
        Color::White => "White",
        Color::Black => "Black",
    }
}

impl Position {
    /// Reads a FEN of four to six fields. Castling and en passant rights that cannot exist are
    /// dropped; a [`Collection`](super::Collection) warns of them.
    pub fn from_fen(text: &str) -> Result<Self, FenError> {
        parse_whole(text, &mut Vec::new())
    }
}

/// Reads text that holds a FEN and nothing else.
pub(super) fn parse_whole(text: &str, warnings: &mut Vec<String>) -> Result<Position, FenError> {
    parse(&text.split_whitespace().collect::<Vec<_>>(), warnings)
}

/// Reads four to six fields. Each right that cannot exist is dropped, with a warning.
pub(super) fn parse(fields: &[&str], warnings: &mut Vec<String>) -> Result<Position, FenError> {
    let field = |index: usize, name| {
        let text = fields.get(index).ok_or(FenError::Missing(name))?;
        Ok(untypeset(text))
    };
    let mut builder = BoardBuilder::empty();
    place_pieces(&mut builder, &field(0, "board")?)?;
    builder.side_to_move = match field(1, "side to move")?.as_str() {
        "w" | "W" => Color::White,
        "b" | "B" => Color::Black,
        other => return Err(invalid("side to move", other)),
    };
    check_pieces(&builder)?;
    build(&builder)?;

    grant_castling(&mut builder, &field(2, "castling")?, warnings)?;
    let en_passant = field(3, "en passant")?.to_ascii_lowercase();
    if en_passant != "-" {
        let square = (en_passant.parse().ok())
            .filter(|_| en_passant.len() == 2)
            .ok_or_else(|| invalid("en passant", &en_passant))?;
        builder.en_passant = Some(square);
        if builder.build().is_err() {
            builder.en_passant = None;
            warnings.push(format!(
                "en passant square {square} dropped: no pawn can just have passed it"
            ));
        }
    }

    let counter = |index: usize, name| match fields.get(index) {
        Some(text) => text.parse::<u16>().map_err(|_| invalid(name, text)),
        None => Ok(0),
    };
    let halfmove_clock = counter(4, "half-move clock")?;
    builder.halfmove_clock = halfmove_clock.min(100) as u8;
    builder.fullmove_number = counter(5, "move number")?.max(1);
    if let Some(extra) = fields.get(6) {
        return Err(invalid("seventh", extra));
    }
    Ok(Position::new(build(&builder)?, halfmove_clock))
}

fn invalid(field: &'static str, text: &str) -> FenError {
    let text = excerpt(text);
    FenError::Field { field, text }
}

fn place_pieces(builder: &mut BoardBuilder, text: &str) -> Result<(), FenError> {
    let rows: Vec<&str> = text.strip_suffix('/').unwrap_or(text).split('/').collect();
    if rows.len() != 8 {
        return Err(FenError::RankCount(rows.len()));
    }
    for (row, &rank) in rows.iter().zip(Rank::ALL.iter().rev()) {
        let mut squares = 0;
        for letter in row.chars() {
            if let Some(empty @ 1..=9) = letter.to_digit(10) {
                squares += empty as usize;
                continue;
            }
            let piece = Piece::try_from(letter.to_ascii_lowercase())
                .map_err(|_| FenError::Piece(letter))?;
            let side = Color::index(usize::from(letter.is_ascii_lowercase()));
            if let Some(file) = File::try_index(squares) {
                *builder.square_mut(Square::new(file, rank)) = Some((piece, side));
            }
            squares += 1;
        }
        if squares != 8 {
            let rank = rank as usize + 1;
            return Err(FenError::RankLength { rank, squares });
        }
    }
    Ok(())
}

/// The engines' piece and move lists are sized for what promotion can bring about.
fn check_pieces(builder: &BoardBuilder) -> Result<(), FenError> {
    const UNPROMOTED: [(Piece, usize); 5] = [
        (Piece::Pawn, 0),
        (Piece::Knight, 2),
        (Piece::Bishop, 2),
        (Piece::Rook, 2),
        (Piece::Queen, 1),
    ];
    for colour in Color::ALL {
        let side = side_name(colour);
        let count_of = |piece| {
            let squares = builder.board.iter();
            squares.filter(|&&on| on == Some((piece, colour))).count()
        };
        let count = count_of(Piece::King);
        if count != 1 {
            return Err(FenError::Kings { side, count });
        }
        let pawns_spent = UNPROMOTED.map(|(piece, free)| count_of(piece).saturating_sub(free));
        if pawns_spent.iter().sum::<usize>() > 8 {
            return Err(FenError::TooManyPieces(side));
        }
    }
    (Rank::First.bitboard() | Rank::Eighth.bitboard())
        .iter()
        .find(|&square| matches!(builder.square(square), Some((Piece::Pawn, _))))
        .map_or(Ok(()), |at| Err(FenError::PawnOnEndRank(at.to_string())))
}

/// Builds a board whose pieces have been checked, so that only the checks can be wrong.
fn build(builder: &BoardBuilder) -> Result<Board, FenError> {
    let board = builder.build().map_err(|_| FenError::OpponentInCheck)?;
    if get_king_moves(board.king(Color::White)).has(board.king(Color::Black)) {
        return Err(FenError::OpponentInCheck);
    }
    if board.checkers().len() > 2 {
        return Err(FenError::TooManyChecks);
    }
    Ok(board)
}

fn grant_castling(
    builder: &mut BoardBuilder,
    text: &str,
    warnings: &mut Vec<String>,
) -> Result<(), FenError> {
    if text.len() > 4 {
        return Err(invalid("castling", text));
    }
    for letter in text.chars().filter(|&letter| letter != '-') {
        let side = Color::index(usize::from(letter.is_ascii_lowercase()));
        let corner = match letter.to_ascii_lowercase() {
            'k' | 'h' => File::H,
            'q' | 'a' => File::A,
            _ => return Err(invalid("castling", text)),
        };
        let rank = Rank::First.relative_to(side);
        let stands = |piece, file| builder.square(Square::new(file, rank)) == Some((piece, side));
        if !(stands(Piece::King, File::E) && stands(Piece::Rook, corner)) {
            warnings.push(format!(
                "castling right `{letter}` dropped: the king or the rook is not at home"
            ));
        } else if corner == File::H {
            builder.castle_rights_mut(side).short = Some(corner);
        } else {
            builder.castle_rights_mut(side).long = Some(corner);
        }
    }
    Ok(())
}

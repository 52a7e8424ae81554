//! Host code for computing constant tables. Nothing here runs on the guest.

use ironmate_machine::cray::{Int, Table};
use ironmate_machine::host::GeneratedWords;

use crate::chess::{BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK, bit};

/// The words of these `Generated` tables of integers, and of the book, for the image builder.
///
/// ```
/// use ironmate_bitboard::chess::KNIGHT;
/// use ironmate_bitboard::host::{reach, tabulate};
/// use ironmate_machine::cray::Generated;
///
/// static LEAPS: Generated<u64, 64> = Generated::new(|| tabulate(64, |_, from| reach(KNIGHT, from)));
///
/// let tables = ironmate_bitboard::generated_tables![LEAPS];
/// assert_eq!((tables[0].name, tables[0].words.len()), ("LEAPS", 64));
/// ```
#[macro_export]
macro_rules! generated_tables {
    ($($table:path),* $(,)?) => {
        $crate::host::with_book([$(
            (stringify!($table), $table.0.iter().map(|&word| word as i64).collect())
        ),*])
    };
}

#[doc(hidden)]
pub fn with_book<const N: usize>(tables: [(&'static str, Vec<i64>); N]) -> Vec<GeneratedWords> {
    let named = tables.into_iter().map(|(path, words)| GeneratedWords {
        name: path.rsplit([':', ' ']).next().unwrap_or(path),
        words,
    });
    named.chain([ironmate_book::generated_table()]).collect()
}

/// A table in rows of `length` entries, from a function of the row and the column.
pub fn tabulate<T, const N: usize>(length: usize, entry: impl Fn(Int, Int) -> T) -> Table<T, N> {
    Table(std::array::from_fn(|index| {
        entry((index / length) as Int, (index % length) as Int)
    }))
}

/// The kind and the side of a piece. Those of a missing piece match no kind.
pub fn kind_and_side(piece: Int) -> (Int, Int) {
    let side = (piece + 1) % 2;
    (piece - side, side)
}

/// Files and ranks to move by.
pub type Direction = (Int, Int);

/// The files and ranks from one square to another.
pub fn offset(from: Int, to: Int) -> Direction {
    (to % 8 - from % 8, to / 8 - from / 8)
}

/// Whether `piece` attacks the square `files` and `ranks` away, if nothing is in between.
pub fn attacks(piece: Int, (files, ranks): Direction) -> bool {
    let (kind, side) = kind_and_side(piece);
    let straight = (files == 0) != (ranks == 0);
    let diagonal = files != 0 && files.abs() == ranks.abs();
    match kind {
        KING => files.abs().max(ranks.abs()) == 1,
        PAWN => files.abs() == 1 && ranks == 1 - 2 * side,
        KNIGHT => (files * ranks).abs() == 2,
        BISHOP => diagonal,
        ROOK => straight,
        QUEEN => straight || diagonal,
        _ => false,
    }
}

/// The set of these squares.
pub fn set_of(squares: impl Iterator<Item = Int>) -> u64 {
    squares.fold(0, |set, square| set | bit(square))
}

/// The squares that `piece` attacks on an empty board.
pub fn reach(piece: Int, from: Int) -> u64 {
    set_of((0..64).filter(|&to| attacks(piece, offset(from, to))))
}

/// The squares from the one after `from` to the edge of the board.
pub fn ray(from: Int, (files, ranks): Direction) -> impl Iterator<Item = Int> {
    (1..8)
        .map(move |steps| (from % 8 + steps * files, from / 8 + steps * ranks))
        .take_while(|(file, rank)| (0..8).contains(file) && (0..8).contains(rank))
        .map(|(file, rank)| rank * 8 + file)
}

/// The squares between two that share a rank, a file or a diagonal, and otherwise none.
pub fn between(from: Int, to: Int) -> u64 {
    let (files, ranks) = offset(from, to);
    if !attacks(QUEEN, (files, ranks)) {
        return 0;
    }
    set_of(ray(from, (files.signum(), ranks.signum())).take_while(|&square| square != to))
}

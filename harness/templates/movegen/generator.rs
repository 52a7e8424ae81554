//! A move generator for the Cray. `ironmate movegen --add FOLDER` checks it and times it.
//!
//! Square 0 is a1, 7 is h1 and 63 is h8. A set of squares is a `u64` whose top bit is a1:
//! `bit(square)` is the set of one square, and `first(set)` is a set's lowest square.

use ironmate_bitboard::movegen::*;

/// The files and the ranks that a step crosses.
type Step = (Int, Int);

static DIAGONAL: [Step; 4] = [(1, 1), (1, -1), (-1, -1), (-1, 1)];
static STRAIGHT: [Step; 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];
#[rustfmt::skip]
static LEAPS: [Step; 8] = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

/// Lists the moves of `side`'s knights, bishops, rooks and queens that end in `targets`. They go in
/// `list` from `end` on, in any order, and the new end is returned. The engine adds the moves of
/// pawns and kings, and drops any that leave the king in check.
///
/// `bitboards[KNIGHT + side]` is the set of that side's knights, and so on. `mailbox[square]` is
/// zero if the square is empty, and `occupied` is the set of the others.
pub fn moves(
    side: Int,
    bitboards: &Bitboards,
    _mailbox: &Mailbox,
    occupied: u64,
    targets: u64,
    list: &mut MoveList,
    mut end: Int,
) -> Int {
    let knights = bitboards[KNIGHT + side];
    let diagonal = bitboards[BISHOP + side] | bitboards[QUEEN + side];
    let straight = bitboards[ROOK + side] | bitboards[QUEEN + side];
    let mut pieces = knights | diagonal | straight;
    while pieces != 0 {
        let from = first(pieces);
        pieces ^= bit(from);

        let mut reached = 0;
        if knights & bit(from) != 0 {
            // A knight is a slider that every square stops.
            reached |= slide(from, &LEAPS, !0);
        }
        if diagonal & bit(from) != 0 {
            reached |= slide(from, &DIAGONAL, occupied);
        }
        if straight & bit(from) != 0 {
            reached |= slide(from, &STRAIGHT, occupied);
        }

        reached &= targets;
        while reached != 0 {
            let to = first(reached);
            reached ^= bit(to);
            list[end] = Move::new(from, to, PLAIN).0;
            end += 1;
        }
    }
    end
}

/// The squares that are reached by repeating one of the `steps`, as far as a blocker or the edge.
fn slide(from: Int, steps: &[Step], blockers: u64) -> u64 {
    let mut reached = 0;
    for &(files, ranks) in steps {
        let (mut file, mut rank) = (file_of(from) + files, rank_of(from) + ranks);
        while (0..8).contains(&file) && (0..8).contains(&rank) {
            let square = bit(8 * rank + file);
            reached |= square;
            if square & blockers != 0 {
                break;
            }
            file += files;
            rank += ranks;
        }
    }
    reached
}

#[test]
fn a_rook_stops_at_the_piece_that_it_takes() {
    let (a1, a3) = (0, 16);
    let mut bitboards = Bitboards::default();
    bitboards[ROOK + WHITE] = bit(a1);
    bitboards[PAWN + BLACK] = bit(a3);
    let mut mailbox = Mailbox::default();
    (mailbox[a1], mailbox[a3]) = (1, 2);
    let (occupied, mut list) = (bit(a1) | bit(a3), MoveList::default());
    let end = moves(
        WHITE,
        &bitboards,
        &mailbox,
        occupied,
        !bit(a1),
        &mut list,
        0,
    );
    assert_eq!(end, 7 + 2);
}

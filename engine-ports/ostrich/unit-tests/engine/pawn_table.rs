//! King and pawn against king, solved backwards by the library's rules: an oracle, and a perfect
//! defender. The pawn is White's.

use std::sync::LazyLock;

use cozy_chess::{
    BitBoard, Board, Color, Piece, Rank, Square, get_bishop_moves, get_king_moves,
    get_pawn_attacks, get_pawn_quiets, get_rook_moves,
};

pub static TABLE: LazyLock<PawnTable> = LazyLock::new(PawnTable::solve);

#[derive(Clone, Copy, Debug)]
pub struct Placing {
    pub pawn: Square,
    pub king: Square,
    pub defender: Square,
}

impl Placing {
    /// Every placing that is legal with Black to move.
    pub fn all() -> impl Iterator<Item = Placing> {
        let placings = (8 * 64 * 64..56 * 64 * 64).map(|index| Placing {
            pawn: Square::index(index / 4096),
            king: Square::index(index / 64 % 64),
            defender: Square::index(index % 64),
        });
        placings.filter(|it| {
            let near_king = get_king_moves(it.king) | it.king.bitboard();
            it.pawn != it.king && it.pawn != it.defender && !near_king.has(it.defender)
        })
    }

    /// The placing on a board of two kings and a pawn of either colour.
    pub fn of(board: &Board) -> Option<Placing> {
        let pawn = board.pieces(Piece::Pawn).next_square()?;
        let side = board.color_on(pawn)?;
        (board.occupied().len() == 3).then(|| Placing {
            pawn: pawn.relative_to(side),
            king: board.king(side).relative_to(side),
            defender: board.king(!side).relative_to(side),
        })
    }

    pub fn is_check(self) -> bool {
        get_pawn_attacks(self.pawn, Color::White).has(self.defender)
    }

    fn index(self) -> usize {
        self.pawn as usize * 4096 + self.king as usize * 64 + self.defender as usize
    }

    fn escapes(self, attacked: BitBoard) -> BitBoard {
        get_king_moves(self.defender) - get_king_moves(self.king) - attacked
    }

    /// Whether the pawn, on the last rank, can be a queen or rook that is safe and no stalemate.
    fn promotes_well(self) -> bool {
        let rook = get_rook_moves(self.pawn, self.king.bitboard());
        let queen = rook | get_bishop_moves(self.pawn, self.king.bitboard());
        [queen, rook].into_iter().any(|attacked| {
            let escapes = self.escapes(attacked);
            !escapes.has(self.pawn) && (attacked.has(self.defender) || !escapes.is_empty())
        })
    }
}

/// White's moves to a winning promotion, for each placing that has one.
pub struct PawnTable {
    white_to_move: Vec<Option<u8>>,
    black_to_move: Vec<Option<u8>>,
}

impl PawnTable {
    pub fn moves_to_win(&self, placing: Placing, white_to_move: bool) -> Option<u8> {
        match white_to_move {
            true => self.white_to_move[placing.index()],
            false => self.black_to_move[placing.index()],
        }
    }

    fn solve() -> PawnTable {
        let mut table = PawnTable {
            white_to_move: vec![None; 1 << 18],
            black_to_move: vec![None; 1 << 18],
        };
        let mut open_for_black: Vec<_> = Placing::all().collect();
        let mut open_for_white: Vec<_> = Placing::all().filter(|it| !it.is_check()).collect();
        for moves in 1.. {
            let open = open_for_white.len();
            open_for_white.retain(|&placing| {
                let wins = table.has_winning_move(placing);
                table.white_to_move[placing.index()] = wins.then_some(moves);
                !wins
            });
            if open_for_white.len() == open {
                break;
            }
            open_for_black.retain(|&placing| {
                let loses = table.has_only_losing_moves(placing);
                table.black_to_move[placing.index()] = loses.then_some(moves);
                !loses
            });
        }
        table
    }

    fn has_winning_move(&self, placing: Placing) -> bool {
        let wins = |after: Placing| match after.pawn.rank() {
            Rank::Eighth => after.promotes_well(),
            _ => self.black_to_move[after.index()].is_some(),
        };
        let kings = placing.king.bitboard() | placing.defender.bitboard();
        let pushes = get_pawn_quiets(placing.pawn, Color::White, kings);
        let steps = get_king_moves(placing.king)
            - get_king_moves(placing.defender)
            - placing.pawn.bitboard();
        pushes.iter().any(|pawn| wins(Placing { pawn, ..placing }))
            || steps.iter().any(|king| wins(Placing { king, ..placing }))
    }

    fn has_only_losing_moves(&self, placing: Placing) -> bool {
        let escapes = placing.escapes(get_pawn_attacks(placing.pawn, Color::White));
        let loses = |defender| {
            let after = Placing {
                defender,
                ..placing
            };
            self.white_to_move[after.index()].is_some()
        };
        !escapes.is_empty() && escapes.iter().all(loses)
    }
}

//! The rules of drawing, on top of the independent library's moves.

use cozy_chess::{BitBoard, Board, Color, Move, Piece, Rank, Square};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::{START, oracle_moves, position, reversed};

const FIFTY_MOVES: u32 = 100;

/// A game, and what the rules say of its last position. As in the engines, one repetition draws.
#[derive(Clone, Debug)]
pub struct Referee {
    /// The first position.
    pub fen: String,
    /// The moves since, as the protocol names them.
    pub moves: Vec<String>,
    node: Node,
}

/// A position and its past. The library's own half-move clock stops at 100.
#[derive(Clone, Debug)]
struct Node {
    board: Board,
    clock: u32,
    earlier: Vec<(u64, bool)>,
}

impl Referee {
    /// The game of these moves, from a FEN of six fields.
    pub fn new(fen: &str, moves: &str) -> Self {
        let fields: Vec<&str> = fen.split(' ').collect();
        let node = Node {
            board: format!("{} 0 1", fields[..4].join(" ")).parse().expect(fen),
            clock: fields[4].parse().expect(fen),
            earlier: Vec::new(),
        };
        let start = Self {
            fen: fen.to_owned(),
            moves: Vec::new(),
            node,
        };
        moves
            .split_whitespace()
            .fold(start, |game, name| game.after(name))
    }

    fn after(&self, name: &str) -> Self {
        let mut legal = oracle_moves(&self.node.board).into_iter();
        let (_, chosen) = legal.find(|(legal, _)| legal == name).expect(name);
        let mut next = self.clone();
        next.moves.push(name.to_owned());
        next.node = self.node.after(chosen);
        next
    }

    /// The game as it stood after each of its moves.
    pub fn stages(&self) -> impl Iterator<Item = Self> {
        (self.moves.iter()).scan(Self::new(&self.fen, ""), |game, name| {
            *game = game.after(name);
            Some(game.clone())
        })
    }

    /// The requests that bring an engine to the last position.
    pub fn requests(&self) -> String {
        let moves = self.moves.iter().map(|name| format!("MOVE {name}\n"));
        position(&self.fen) + &moves.collect::<String>()
    }

    /// Whether the last position is a repetition, or drawn by fifty moves that did not end in mate.
    pub fn is_drawn_by_history(&self) -> bool {
        self.node.is_drawn_by_history()
    }

    /// Whether neither side has the pieces to mate with.
    pub fn is_dead(&self) -> bool {
        self.node.is_dead()
    }

    /// Whether the side to move, and whether the other, can force a draw or a win within `depth`
    /// plies. Mate and stalemate on the last of them do not count, since a search need not list
    /// the moves there.
    pub fn can_hold(&self, depth: u32) -> [bool; 2] {
        let mover = self.node.board.side_to_move();
        [mover, !mover].map(|side| self.node.is_held_by(side, depth))
    }
}

impl Node {
    fn after(&self, chosen: Move) -> Self {
        let mut next = self.clone();
        next.board.play_unchecked(chosen);
        next.earlier.push(self.identity());
        next.clock += 1;
        if next.board.halfmove_clock() == 0 {
            next.earlier.clear();
            next.clock = 0;
        }
        next
    }

    /// The pieces, the turn and the rights to castle; and whether a capture en passant is legal.
    fn identity(&self) -> (u64, bool) {
        let (board, side) = (&self.board, self.board.side_to_move());
        let can_capture = board.en_passant().is_some_and(|file| {
            let target = Square::new(file, Rank::Sixth.relative_to(side));
            board.generate_moves_for(board.pieces(Piece::Pawn), |some| some.to.has(target))
        });
        (board.hash_without_ep(), can_capture)
    }

    fn is_drawn_by_history(&self) -> bool {
        let is_mated = !self.board.checkers().is_empty() && !self.board.generate_moves(|_| true);
        self.clock >= FIFTY_MOVES && !is_mated || self.earlier.contains(&self.identity())
    }

    fn is_dead(&self) -> bool {
        let others = self.board.occupied() - self.board.pieces(Piece::King);
        let bishops = self.board.pieces(Piece::Bishop);
        others.len() == 1 && others == self.board.pieces(Piece::Knight)
            || others.is_subset(bishops & BitBoard::DARK_SQUARES)
            || others.is_subset(bishops & BitBoard::LIGHT_SQUARES)
    }

    fn is_held_by(&self, side: Color, depth: u32) -> bool {
        if depth == 0 {
            return false;
        }
        let mut moves = Vec::new();
        self.board.generate_moves(|some| {
            moves.extend(some);
            false
        });
        let is_mover = self.board.side_to_move() == side;
        let holds = |&chosen: &Move| {
            let next = self.after(chosen);
            next.is_drawn_by_history() || next.is_dead() || next.is_held_by(side, depth - 1)
        };
        match (moves.is_empty(), is_mover) {
            (true, _) => !is_mover || self.board.checkers().is_empty(),
            (false, true) => moves.iter().any(holds),
            (false, false) => moves.iter().all(holds),
        }
    }
}

/// Positions from which a few random moves come to a draw, or only seem to.
const NEAR_DRAWS: [&str; 13] = [
    START,
    // After a double step the capturer is pinned on its rank, its file or a diagonal.
    "7k/2p1p3/8/K2P3r/8/8/8/6N1 b - - 0 1",
    "3r3k/2p1p3/8/3P4/8/8/8/3K2N1 b - - 0 1",
    "6bk/2p1p3/8/3P4/8/1K6/8/6N1 b - - 0 1",
    // One of two capturers is pinned.
    "2r4k/3p4/8/2P1P3/8/8/8/2K3N1 b - - 0 1",
    // The double step uncovers a check, or gives one.
    "2b4k/3p4/8/4P3/8/7K/8/6N1 b - - 0 1",
    "7k/3p4/8/4P3/2K5/8/8/n5N1 b - - 0 1",
    "r3k2r/3p4/8/4P3/3p4/8/4P3/R3K3 w Qkq - 0 1",
    "7k/8/8/4K3/8/8/8/3R4 w - - 0 1",
    "7k/8/5K2/8/8/8/8/1Q6 w - - 0 1",
    "6k1/6p1/8/7Q/8/8/qr6/7K w - - 0 1",
    "2r3k1/1q3pp1/2n4p/8/8/5N1P/5PP1/4R1K1 w - - 0 1",
    "4k3/8/8/2b5/3N4/4B3/1b6/4K3 w - - 0 1",
];

/// Games of fewer than `longest` plies, rich in double steps, repetitions and late half-move clocks.
pub fn drawish_games(longest: usize) -> impl Strategy<Value = Referee> {
    let starts = prop::sample::select(&NEAR_DRAWS[..]);
    let clocks = prop_oneof![3 => 0..4_u32, 2 => 86..100_u32, 1 => 100..300_u32];
    let choices = prop::collection::vec((0..10_u8, any::<Index>()), 1..longest);
    (starts, any::<bool>(), clocks, choices).prop_map(|(fen, is_reversed, clock, choices)| {
        let board: Board = fen.parse().unwrap();
        let fen = if is_reversed { reversed(&board) } else { board }.to_string();
        let fields: Vec<&str> = fen.split(' ').take(4).collect();
        let mut game = Referee::new(&format!("{} {clock} 200", fields.join(" ")), "");
        for (leaning, choice) in choices {
            let moves = likely_moves(&game, leaning);
            if !moves.is_empty() {
                game = game.after(choice.get::<String>(&moves));
            }
        }
        game
    })
}

/// The legal moves of the first kind that has any: double steps, the way back, and moves that keep
/// the clock running. The higher `leaning` is, the more of those kinds are passed over.
fn likely_moves(game: &Referee, leaning: u8) -> Vec<String> {
    let board = &game.node.board;
    let own_last = game.moves.iter().nth_back(1);
    let way_back = own_last.map(|name| format!("{}{}", &name[2..4], &name[..2]));
    let preference = |(name, legal): &(String, Move)| {
        let is_pawn = board.piece_on(legal.from) == Some(Piece::Pawn);
        let ranks = (legal.from.rank() as u8).abs_diff(legal.to.rank() as u8);
        (
            leaning < 4 && is_pawn && ranks == 2,
            leaning < 7 && way_back.as_ref() == Some(name),
            leaning < 9 && !is_pawn && !board.occupied().has(legal.to),
        )
    };
    let moves = oracle_moves(board);
    let best = moves.iter().map(preference).max();
    let likely = moves.iter().filter(|legal| Some(preference(legal)) == best);
    likely.map(|(name, _)| name.clone()).collect()
}

//! The games that the tuner learns from, and those that check what it has learnt.

use ironmate_bitboard::chess::WHITE;
use ironmate_machine::cray::Int;
use ironmate_protocol::cray::Setup;
use oorandom::Rand64;

use super::Weights;
use super::player::Player;
use crate::board::{Board, FIFTY_MOVES, Undo};
use crate::moves::{Move, MoveList};

/// Games begin with this many random moves, or one more, so that no two are alike.
const RANDOM_PLIES: u64 = 6;
/// A game that lasts longer is a draw.
const MAX_PLIES: usize = 300;
/// A game is won when the searches have found one side this far ahead for so many plies.
const DECISIVE_LEAD: Int = 900;
const DECISIVE_PLIES: usize = 4;

/// A position after a few random moves, none of which loses material at once.
pub fn opening(random: &mut Rand64) -> Board {
    let (mut board, mut setup) = (Board::default(), Setup::default());
    setup.set_initial();
    board.set_up(&setup);
    let mut list = Box::<MoveList>::default();
    for _ in 0..RANDOM_PLIES + random.rand_range(0..2) {
        let legal = (0..board.list_legal(&mut list, 0)).map(|index| Move::unpack(list[index]));
        let sound: Vec<_> = legal.filter(|&one| !board.loses_material(one)).collect();
        if !sound.is_empty() {
            let chosen = sound[random.rand_range(0..sound.len() as u64) as usize];
            board.play(chosen, &mut Undo::default());
        }
    }
    board
}

/// One position of a game.
pub struct Turn {
    pub board: Board,
    /// The search's score, for White.
    pub score: Int,
    /// Whether a static evaluation has a chance of being right about it.
    pub is_quiet: bool,
}

pub struct Game {
    pub turns: Vec<Turn>,
    /// 1 if White won, -1 if Black did, and 0 for a draw.
    pub result: Int,
}

impl Game {
    /// Plays a game out. White's player comes first.
    pub fn play(mut board: Board, players: [&mut Player; 2]) -> Self {
        let (mut turns, mut keys) = (Vec::new(), Vec::new());
        let result = loop {
            let repeated = keys.iter().filter(|&&key| key == board.key()).count() >= 2;
            if repeated
                || board.is_dead()
                || board.clock() >= FIFTY_MOVES
                || keys.len() == MAX_PLIES
            {
                break 0;
            }
            let player = &mut *players[board.side as usize];
            let choice = player.choose(&mut board, &keys);
            let score = choice.score * if board.side == WHITE { 1 } else { -1 };
            if choice.best == Move::NONE || is_decided(&turns, score.signum()) {
                break score.signum();
            }
            turns.push(Turn {
                is_quiet: board.is_quiet(choice.best) && player.is_quiet(&mut board),
                board: board.clone(),
                score,
            });
            keys.push(board.key());
            board.play(choice.best, &mut Undo::default());
        };
        Self { turns, result }
    }
}

fn is_decided(turns: &[Turn], leader: Int) -> bool {
    let last = turns.last_chunk::<DECISIVE_PLIES>();
    last.is_some_and(|last| last.iter().all(|turn| turn.score * leader >= DECISIVE_LEAD))
}

/// The losses, draws and wins of the first weights against the second. Each opening is played
/// from both sides.
pub fn contest(
    sides: [&Weights; 2],
    games: u32,
    mut random: Rand64,
    mut played: impl FnMut(),
) -> [u32; 3] {
    let [mut first, mut second] = sides.map(Player::new);
    let mut tally = [0; 3];
    let mut start = Board::default();
    for number in 0..games {
        let result = if number % 2 == 0 {
            start = opening(&mut random);
            Game::play(start.clone(), [&mut first, &mut second]).result
        } else {
            -Game::play(start.clone(), [&mut second, &mut first]).result
        };
        tally[(1 + result) as usize] += 1;
        played();
    }
    tally
}

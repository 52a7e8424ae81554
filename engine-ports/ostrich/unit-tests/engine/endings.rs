//! Endings: what cannot be won is not scored as a win, and what can be is played out to mate.

use cozy_chess::{Board, BoardBuilder, Color, GameStatus, Piece};

use super::pawn_table::{Placing, TABLE};
use super::support::*;
use crate::evaluate::escort::Escort;
use crate::{ostrich75, ostrich81};

/// A program, and the requests that make it move.
type Player = (Engine, &'static str);

const LEVEL_3: Player = (ostrich75::main, "SET LEVEL 3\nGO");
const LEVEL_5: Player = (ostrich75::main, "SET LEVEL 5\nGO");
const LEVEL_8: Player = (ostrich75::main, "SET LEVEL 8\nGO");
const DEPTH_2: Player = (ostrich81::main, "GO DEPTH 2");
const DEPTH_4: Player = (ostrich81::main, "GO DEPTH 4");

/// A position with White to move, and the same with the colours exchanged.
fn both_colours(pieces: &str) -> [Board; 2] {
    let board: Board = format!("{pieces} w - - 0 1").parse().unwrap();
    let mirror = format!("{} 0 1", mirrored(&board)).parse().unwrap();
    [board, mirror]
}

/// Each program's scores for the side to move, of either colour, both static and searched.
fn scores(pieces: &str) -> Vec<i16> {
    let mut scores = Vec::new();
    for fen in both_colours(pieces).map(|board| board.to_string()) {
        for engine in BOTH {
            scores.push(terms_of(engine, &pos(&fen)).values().sum());
            scores.push(best(engine, &fen, "GO DEPTH 2").score);
        }
    }
    scores
}

/// The defence that holds out longest against a lone pawn, and otherwise Ostrich 81's.
fn defence(board: &Board) -> String {
    if Placing::of(board).is_none() {
        return best(ostrich81::main, &board.to_string(), "GO DEPTH 3").played;
    }
    let resistance = |reply: &String| {
        let placing = Placing::of(&after(board, reply));
        (placing.and_then(|it| TABLE.moves_to_win(it, true))).unwrap_or(u8::MAX)
    };
    (legal_moves(board).into_iter().max_by_key(resistance)).unwrap()
}

/// Whether the side to move mates, before any draw by rule.
fn converts((engine, go): Player, start: &Board) -> bool {
    let (mut board, mut game, mut seen) = (start.clone(), String::new(), Vec::new());
    while board.status() == GameStatus::Ongoing {
        seen.push(board.hash());
        if seen.iter().filter(|&&hash| hash == board.hash()).count() == 3 {
            return false;
        }
        let played = match board.side_to_move() == start.side_to_move() {
            true => best(engine, &start.to_string(), &format!("{game}{go}")).played,
            false => defence(&board),
        };
        game += &moves(&played);
        board = after(&board, &played);
    }
    board.status() == GameStatus::Won && board.side_to_move() != start.side_to_move()
}

fn assert_converted(players: &[Player], boards: &[Board]) {
    let mut failures = Vec::new();
    for &player in players {
        let missed = boards.iter().filter(|board| !converts(player, board));
        failures.extend(missed.map(|board| format!("{:?} {board}", player.1)));
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

/// Wins with a lone pawn that take eight moves or more, spread over the table and both colours.
fn long_wins(count: usize) -> Vec<Board> {
    let wins: Vec<_> = Placing::all()
        .filter(|&it| TABLE.moves_to_win(it, true) >= Some(8))
        .collect();
    let board = |number: usize| {
        let placing = wins[number * 7919 % wins.len()];
        let side = Color::index(number % 2);
        let mut builder = BoardBuilder::empty();
        *builder.square_mut(placing.pawn.relative_to(side)) = Some((Piece::Pawn, side));
        *builder.square_mut(placing.king.relative_to(side)) = Some((Piece::King, side));
        *builder.square_mut(placing.defender.relative_to(side)) = Some((Piece::King, !side));
        builder.side_to_move = side;
        builder.build().unwrap()
    };
    (0..count).map(board).collect()
}

#[test]
fn material_that_cannot_force_mate_is_no_lead() {
    for (what, pieces) in [
        ("two knights", "8/8/4k3/8/8/8/8/1N2K1N1"),
        ("two knights against one", "6n1/8/4k3/8/8/8/8/1N2K1N1"),
        ("the wrong bishop", "7k/8/8/7P/8/3B4/8/4K3"),
        ("two rook's pawns", "k7/8/8/P7/P7/2K5/8/8"),
    ] {
        assert_eq!(scores(pieces), [0; 8], "{what}");
    }
    for (what, pieces) in [
        ("a knight against a pawn", "8/p7/4k3/8/8/8/8/4K1N1"),
        ("a bishop against two", "8/pp6/4k3/8/8/8/8/4KB2"),
        ("two knights against a pawn", "8/p7/4k3/8/8/8/8/1N2K1N1"),
        ("bishops of one colour", "8/1p6/4k3/8/8/8/1B3B2/4K3"),
    ] {
        let scores = scores(pieces);
        assert!(scores.iter().all(|&it| it <= 0), "{what}: {scores:?}");
    }
}

#[test]
fn a_lead_that_seldom_wins_counts_for_little() {
    for (what, pieces) in [
        ("rook against bishop", "2b5/8/4k3/8/8/8/8/R5K1"),
        ("rook and knight against rook", "7r/8/4k3/8/8/8/8/RN4K1"),
        ("a pawn without the opposition", "8/8/4k3/8/4K3/4P3/8/8"),
    ] {
        let scores = scores(pieces);
        assert!(scores.iter().all(|it| it.abs() < 60), "{what}: {scores:?}");
    }
}

#[test]
fn a_lead_that_wins_keeps_its_worth() {
    for (what, pieces) in [
        ("bishop and knight", "8/8/4k3/8/8/8/8/1N2KB2"),
        ("three knights", "8/8/4k3/8/8/8/8/NN2K1N1"),
        ("queen against rook", "7r/8/5k2/8/8/8/8/1Q4K1"),
        ("the right bishop", "7k/8/8/7P/8/4B3/8/4K3"),
        ("a pawn on its key square", "8/8/4k3/8/4K3/8/4P3/8"),
        ("a pawn outside the square", "8/5ppp/6k1/P7/8/8/8/6K1"),
    ] {
        let scores = scores(pieces);
        assert!(scores.iter().all(|&it| it > 200), "{what}: {scores:?}");
    }
}

#[test]
fn the_rules_for_a_lone_pawn_claim_no_false_win_and_few_escape_them() {
    let (mut wins, mut claimed) = (0, 0);
    for placing in Placing::all() {
        let escort = Escort {
            pawn: placing.pawn as i16,
            king: placing.king as i16,
            defender: placing.defender as i16,
        };
        for has_move in [false, true] {
            if has_move && placing.is_check() {
                continue;
            }
            let is_won = TABLE.moves_to_win(placing, has_move).is_some();
            wins += usize::from(is_won);
            claimed += usize::from(escort.wins(has_move));
            assert!(is_won || !escort.wins(has_move), "{placing:?} {has_move}");
        }
    }
    // The published count: 124,960 with White to move, and 97,604 with Black.
    assert_eq!(wins, 124_960 + 97_604);
    assert!(claimed > wins * 9 / 10, "{claimed}");
}

#[test]
fn the_textbook_wins_with_a_lone_pawn_are_won_against_perfect_defence() {
    let endings = [
        // The king must go first; a spare move wins the opposition; the king on the sixth.
        "4k3/8/8/8/8/8/4P3/4K3",
        "8/8/4k3/8/4K3/8/4P3/8",
        "4k3/8/4K3/4P3/8/8/8/8",
        // A knight's pawn must avoid stalemate, and a rook's pawn must shut the defender out.
        "1k6/8/1K6/1P6/8/8/8/8",
        "3k4/8/1K6/8/P7/8/8/8",
    ];
    let boards = endings.map(both_colours).concat();
    assert_converted(&[LEVEL_3, LEVEL_5, DEPTH_2, DEPTH_4], &boards);
}

#[test]
fn nearly_every_long_win_with_a_lone_pawn_is_won_against_perfect_defence() {
    let boards = long_wins(60);
    for (player, least) in [(LEVEL_3, 52), (DEPTH_2, 52), (LEVEL_5, 58), (DEPTH_4, 58)] {
        let won = boards.iter().filter(|it| converts(player, it)).count();
        assert!(won >= least, "{won} for {:?}", player.1);
    }
}

#[test]
fn won_endings_with_several_pawns_are_won() {
    let endings = [
        "8/8/4k3/8/8/8/3PP3/4K3",
        "8/8/3k4/8/3P4/3P4/3K4/8",
        "8/8/6k1/8/8/8/6PP/6K1",
        "8/8/4k3/8/8/8/P6P/4K3",
        // An outside passed pawn, a protected one, and a sound pawn more.
        "8/6p1/2k4p/P6P/2K3P1/8/8/8",
        "8/8/4k3/1pP5/1P6/4K3/8/8",
        "8/5pp1/4k3/8/8/4K3/5PPP/8",
    ];
    let boards: Vec<_> = endings.iter().flat_map(|it| both_colours(it)).collect();
    assert_converted(&[LEVEL_8, DEPTH_4], &boards);
}

#[test]
fn a_king_goes_after_pawns_that_no_pawn_defends() {
    for engine in BOTH {
        let ending = |pieces| terms_of(engine, &pos(&format!("{pieces} w - -")))["ENDING"];
        assert!(ending("7k/p7/8/1K6/8/8/P7/8") > ending("7k/p7/8/6K1/8/8/P7/8"));
    }
}

#[test]
fn a_rook_shrinks_the_box_of_a_bare_king() {
    for engine in BOTH {
        let ending = |pieces| terms_of(engine, &pos(&format!("{pieces} w - -")))["ENDING"];
        assert!(ending("8/6k1/8/4R3/8/8/8/K7") > ending("8/6k1/8/8/8/8/1R6/K7"));
    }
}

#[test]
fn both_programs_mate_with_a_queen_or_a_rook() {
    let endings = [
        "8/8/8/4k3/8/8/8/KQ6",
        "8/8/8/4k3/8/8/8/KR6",
        "7K/8/8/8/8/2k5/8/7R",
    ];
    let boards = endings.map(both_colours).concat();
    assert_converted(&[LEVEL_3, LEVEL_5, DEPTH_2, DEPTH_4], &boards);
}

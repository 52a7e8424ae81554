//! The board and its moves, against published counts and an independent library.

use ironmate_machine::cray::Int;
use ironmate_testing::{START, games, oracle_moves, perft_suite, seeded};
use proptest::prelude::*;

use super::{board, find, legal_moves, name};
use crate::board::{Board, Snapshot, Undo};
use crate::moves::{CASTLING, MOVE_WIDTH, Move, MoveList};

/// Lists moves in the stages that the search does.
fn list_by_stages(board: &Board, list: &mut MoveList, start: Int) -> Int {
    if board.in_check() {
        return board.list_evasions(list, start);
    }
    let end = board.list_captures(list, start);
    board.list_quiets(list, end)
}

fn perft(board: &mut Board, list: &mut MoveList, start: Int, depth: usize) -> u64 {
    if depth == 0 {
        return 1;
    }
    let end = list_by_stages(board, list, start);
    let (mut paths, mut undo) = (0, Undo::default());
    for index in start..end {
        let listed = Move::unpack(list[index]);
        if board.is_legal(listed) {
            board.play(listed, &mut undo);
            paths += perft(board, list, end, depth - 1);
            board.take_back(listed, &undo);
        }
    }
    paths
}

fn after(fen: &str, line: &str) -> Board {
    let mut board = board(fen);
    for name in line.split(' ') {
        board.play(find(&board, name), &mut Undo::default());
    }
    board
}

#[test]
fn the_stages_give_the_published_counts() {
    let mut list = Box::default();
    for (fen, counts) in perft_suite() {
        for (depth, count) in (1..).zip(counts).filter(|&(_, count)| count < 500_000) {
            assert_eq!(perft(&mut board(fen), &mut list, 0, depth), count, "{fen}");
        }
    }
}

#[test]
fn any_sixteen_bits_can_be_tested_as_a_move() {
    for (fen, _) in perft_suite() {
        let board = board(fen);
        let passes = |&wanted: &Move| board.could_play(wanted) && board.is_legal(wanted);
        let passed: Vec<_> = (0..1 << 16).map(Move).filter(passes).collect();
        let mut legal = legal_moves(&board);
        legal.sort_by_key(|legal| legal.0);
        assert_eq!(passed, legal, "{fen}");
    }
}

#[test]
fn captures_rank_by_victim_and_then_by_attacker() {
    let board = board("7k/P7/8/2q1n3/1P1B4/8/8/K7 w - -");
    let mut list = Box::<MoveList>::default();
    let end = board.list_captures(&mut list, 0);
    let words = &mut list.0[..end as usize];
    words.sort_unstable();
    let order = words.iter().rev().map(|&word| name(Move::unpack(word)));
    assert_eq!(order.collect::<Vec<_>>(), ["B4C5", "D4C5", "A7A8Q", "D4E5"]);
    let ranks = words.iter().map(|word| (word >> MOVE_WIDTH) as Int);
    assert!(ranks.into_iter().all(|rank| rank > 0));
}

#[test]
fn a_key_holds_the_turn_and_only_the_rights_that_can_be_used() {
    let key = |fen| board(fen).key();
    let rooks = "r3k2r/8/8/8/8/8/8/R3K2R";
    let keys = ["w KQkq", "b KQkq", "w Qkq", "w KQk", "w -"];
    let keys = keys.map(|rights| board(&format!("{rooks} {rights} -")).key());
    assert!((1..keys.len()).all(|n| !keys[..n].contains(&keys[n])));
    assert_ne!(
        key("k7/8/8/3pP3/8/8/8/4K3 w - d6"),
        key("k7/8/8/3pP3/8/8/8/4K3 w - -")
    );
    // The pawn that would take is pinned.
    assert_eq!(
        key("k3r3/8/8/3pP3/8/8/8/4K3 w - d6"),
        key("k3r3/8/8/3pP3/8/8/8/4K3 w - -")
    );
    assert_eq!(
        after(START, "e2e4 e7e6 d2d4").key(),
        after(START, "d2d4 e7e6 e2e4").key()
    );
}

#[test]
fn a_pass_changes_only_the_turn_and_the_right_to_take_en_passant() {
    let before = board("k7/8/8/3pP3/8/8/8/4K3 w - d6 0 1");
    let (mut passed, mut undo) = (before.clone(), Undo::default());
    passed.pass(&mut undo);
    assert_eq!(passed, board("k7/8/8/3pP3/8/8/8/4K3 b - - 1 1"));
    passed.take_back_pass(&undo);
    assert_eq!(passed, before);
}

#[test]
fn one_minor_piece_cannot_mate() {
    for (pieces, is_dead) in [
        ("8", true),
        ("N7", true),
        ("b7", true),
        ("P7", false),
        ("Nb6", false),
    ] {
        let board = board(&format!("7k/8/8/{pieces}/8/8/8/7K w - -"));
        assert_eq!(board.is_dead(), is_dead, "{pieces}");
        assert_eq!(board.has_non_pawns(), pieces.contains('N'), "{pieces}");
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn random_games_follow_the_oracle(game in games(100)) {
        let mut played = board(&game.start.to_string());
        let (mut copy, mut snapshot, mut undo) = (Board::default(), Snapshot::default(), Undo::default());
        for (step, oracle) in &game.steps {
            let (chosen, before) = (find(&played, step), played.clone());
            played.play(chosen, &mut undo);
            prop_assert_eq!(&played, &board(&oracle.to_string()));
            prop_assert_eq!(played.in_check(), !oracle.checkers().is_empty());

            let mut ours: Vec<_> = legal_moves(&played).into_iter().map(name).collect();
            let mut theirs: Vec<_> = oracle_moves(oracle).into_iter().map(|m| m.0).collect();
            ours.sort();
            theirs.sort();
            prop_assert_eq!(ours, theirs);

            played.save(&mut snapshot);
            copy.restore(&snapshot);
            prop_assert_eq!(&copy, &played);
            copy.take_back(chosen, &undo);
            prop_assert_eq!(&copy, &before);
        }
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn a_quiet_check_is_known_before_it_is_made(game in games(160)) {
        for (_, oracle) in &game.steps {
            let before = board(&oracle.to_string());
            for (name, legal) in oracle_moves(oracle) {
                let chosen = find(&before, &name);
                if before.is_quiet(chosen) && chosen.kind() != CASTLING {
                    let mut after = oracle.clone();
                    after.play(legal);
                    let checks = !after.checkers().is_empty();
                    prop_assert_eq!(before.gives_check(chosen), checks, "{} {}", oracle, name);
                }
            }
        }
    }
}

//! Drives the protocol natively, on both machines, through an engine that knows no chess.

use ironmate_machine::host::{self, Terminal, transcript};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const KINGS: &str = "....K.......................................................6...";
const INITIAL: &str = "RNBQKBNRPPPPPPPP................................1111111142356324";

fn config() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Always has a key ready.
struct Impatient;

impl Terminal for Impatient {
    fn put(&mut self, _character: u8) {}

    fn get(&mut self) -> Option<u8> {
        Some(b'\r')
    }

    fn key_waiting(&mut self) -> bool {
        true
    }
}

macro_rules! protocol_tests {
    ($machine:ident, $poll_interval:literal) => {
        mod $machine {
            use super::*;
            use ironmate_machine::$machine::{Table, print};
            use ironmate_protocol::$machine::letters::{A, G, M};
            use ironmate_protocol::$machine::*;

            static GAMMA: Name = Table([G, A, M, M, A, 0, 0, 0]);

            /// Shows what it was asked, and searches a tree of 100 nodes an iteration.
            fn engine() {
                let mut request = Request::default();
                loop {
                    match request.read() {
                        Command::Move => print_move(request.from, request.to, request.promotion),
                        Command::Perft => end_term(request.value),
                        Command::Set if request.sets(&GAMMA) => end_term(request.value),
                        Command::Set => {
                            refuse(Refusal::UnknownOption);
                            continue;
                        }
                        Command::Go => search(&request.go),
                        _ => {}
                    }
                    reply_ok();
                }
            }

            fn search(go: &Go) {
                let mut limits = Limits::default();
                limits.start(go);
                let mut depth = 0;
                while depth < 200 && limits.may_deepen(depth) {
                    for _ in 0..100 {
                        if !limits.stopped {
                            limits.count_node();
                        }
                    }
                    depth += 1;
                }
                limits.statistics.nodes.print();
                print(" ");
            }

            fn read(line: &str) -> Request {
                let mut request = Request::default();
                assert_eq!(transcript(line, || request.read()), "");
                request
            }

            fn count(value: u64) -> Count {
                read(&format!("GO INC {value}\n")).go.increment
            }

            fn value(count: &Count) -> u64 {
                transcript("", || count.print()).parse().unwrap()
            }

            #[test]
            fn requests_are_read_as_people_type_them() {
                let typed = "MOVE E7E8Q\n\n  move\ta1h8 \r\nPERFT 3\nSET GAMMA 9999\nSET GAMMAS 1\n";
                let expected = " E7E8QOK\n A1H8OK\n 3\nOK\n 9999\nOK\nERR UNKNOWN OPTION\n";
                assert_eq!(transcript(typed, engine), expected);
            }

            #[test]
            fn malformed_requests_are_refused_one_by_one() {
                let lines = "PERFECT 3|PERFT|PERFT 0|PERFT 11|PERFT 3X|PERFT -1|NEW GAME|MOVE|\
                    MOVE E2|MOVE E2E9|MOVE I2E4|MOVE E7E8K|MOVE E7E8QQ|SET|SET GAMMA|\
                    SET GAMMA 10000|SET GAMMAGAMMA 1|GO DEPTH|GO FAST|GO NODES 1234567890123|\
                    POS|POS K W 0 - 0 1|NEW\0";
                for line in lines.split('|') {
                    let printed = transcript(&format!("{line}\nNEW\n"), engine);
                    assert_eq!(printed, "ERR SYNTAX\nOK\n", "{line}");
                }
            }

            #[test]
            fn new_gives_the_same_setup_as_the_initial_position_spelt_out() {
                let spelt = read(&format!("POS {INITIAL} W 15 - 0 1\n")).setup;
                assert_eq!(format!("{:?}", read("NEW\n").setup), format!("{spelt:?}"));
                assert_eq!((spelt.squares[3], spelt.squares[60]), (QUEEN, -KING));
            }

            #[test]
            fn unsound_positions_are_refused() {
                let with = |square: usize, pieces: &str| {
                    let mut board = KINGS.to_owned();
                    board.replace_range(square..square + pieces.len(), pieces);
                    board
                };
                let answer = |board: String, rest: &str| {
                    transcript(&format!("POS {board} {rest} 0 1\n"), engine)
                };
                for (board, rest) in [
                    (with(4, "."), "W 0 -"),
                    (with(20, "6"), "W 0 -"),
                    (with(0, "P"), "W 0 -"),
                    (with(63, "1"), "W 0 -"),
                    (with(8, "PPPPPPPPQQ"), "W 0 -"),
                    (with(0, "R"), "W 1 -"),
                    (with(63, "4"), "W 8 -"),
                    (with(0, "R"), "W 18 -"),
                    (with(35, "1"), "B 0 D6"),
                    (with(35, "P"), "W 0 D6"),
                ] {
                    assert_eq!(answer(board, rest), "ERR ILLEGAL POSITION\n", "{rest}");
                }
                assert_eq!(answer(with(8, "QQQQQQQQQ"), "W 0 -"), "OK\n");
                assert_eq!(answer(with(63, "4"), "W 4 -"), "OK\n");
                assert_eq!(answer(with(35, "1"), "W 0 D6"), "OK\n");
                assert_eq!(answer(with(27, "P"), "B 0 D3"), "OK\n");
            }

            #[test]
            fn the_first_limit_reached_ends_the_search() {
                let typed = "GO DEPTH 3\nGO NODES 250 DEPTH 3\nGO DEPTH 2 NODES 250\nGO NODES 0\n";
                assert_eq!(transcript(typed, engine), "300 OK\n250 OK\n200 OK\n1 OK\n");
            }

            #[test]
            fn a_key_stops_the_search_at_the_next_poll() {
                let nodes = host::run(Impatient, || {
                    let mut limits = Limits::default();
                    limits.start(&Go::default());
                    while !limits.stopped {
                        limits.count_node();
                    }
                    limits.statistics.nodes
                });
                assert_eq!(value(&nodes.unwrap()), $poll_interval);
            }

            #[test]
            fn a_time_limit_stops_the_search_when_it_is_used_up() {
                let go = read("GO TICKS 3\n").go;
                let mut limits = Limits::default();
                transcript("", || {
                    limits.start(&go);
                    while !limits.stopped {
                        limits.count_node();
                    }
                });
                assert!(value(&limits.elapsed) >= 3);
            }

            #[test]
            fn a_tournament_clock_is_shared_among_the_moves_to_go() {
                for (limits, allotted) in [
                    ("CLOCK 720000 MOVES 40", 720_000 / 41),
                    ("CLOCK 31000 INC 200", 1200),
                    ("CLOCK 1000 MOVES 1", 500),
                    ("CLOCK 100 INC 5000", 50),
                    ("CLOCK 0", 1),
                    ("TICKS 500", 0),
                ] {
                    let mut watch = Limits::default();
                    watch.start(&read(&format!("GO {limits}\n")).go);
                    assert_eq!(value(&watch.allotted), allotted, "{limits}");
                }
            }

            #[test]
            fn results_are_printed_in_the_documented_form() {
                let statistics = Statistics {
                    nodes: count(10_001),
                    leaves: count(7),
                    generated: count(100_000_020),
                };
                let printed = transcript("", || {
                    begin_iteration(2, mated_at(2), &statistics);
                    print_move(12, 28, EMPTY);
                    end_line();
                    begin_best();
                    print_no_move();
                    end_best(0, DRAW, &statistics, Basis::Book);
                });
                assert_eq!(
                    printed,
                    "ITER DEPTH 2 SCORE -14998 NODES 10001 PV E2E4\n\
                     BEST NONE DEPTH 0 SCORE 0 NODES 10001 LEAVES 7 GENERATED 100000020 BOOK\n"
                );
            }

            proptest! {
                #![proptest_config(config())]

                #[test]
                fn every_line_gets_one_answer(
                    line in "(POS |MOVE |SET |PERFT |GO DEPTH 1 |GO DEPTH 1 ONLY )?[!-~][\\x00-\\x09 -\\x7f]{0,90}"
                ) {
                    let printed = transcript(&format!("{line}\n"), engine);
                    prop_assert_eq!(printed.matches("OK\n").count() + printed.matches("ERR ").count(), 1);
                }

                #[test]
                fn any_board_is_judged(rest in "[.PRK146]{64} [WB] [0-9]{1,2} (-|[A-H][1-8]) 0 1") {
                    let printed = transcript(&format!("POS {rest}\n"), engine);
                    prop_assert!(printed == "OK\n" || printed == "ERR ILLEGAL POSITION\n");
                }

                #[test]
                fn node_limits_are_exact(nodes in 1..20_000) {
                    let printed = transcript(&format!("GO NODES {nodes}\n"), engine);
                    prop_assert_eq!(printed, format!("{nodes} OK\n"));
                }

                #[test]
                fn counts_do_arithmetic(
                    round in 0..4_000_u64,
                    low in 0..30_000_u64,
                    other in 0..30_000_u64,
                    divisor in 1..=300_u64,
                ) {
                    let base = (round * 100_000_000).saturating_sub(15_000);
                    let (a, b) = (base + low, base + other);
                    prop_assert_eq!(count(a).excess_over(&count(b)) as u64, a.saturating_sub(b).min(10_000));
                    let mut sum = count(a);
                    sum.add_count(&count(b));
                    sum.add((other / 2) as _);
                    sum.increment();
                    let expected = a + b + other / 2 + 1;
                    prop_assert_eq!(value(&sum), expected);
                    sum.divide(divisor as _);
                    prop_assert_eq!(value(&sum), expected / divisor);
                }
            }
        }
    };
}

protocol_tests!(nova, 4);
protocol_tests!(cray, 64);

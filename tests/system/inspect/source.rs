//! Debugging and profiling in the terms of the source, on both machines.

use std::fs;

use ironmate::inspect::Subject;
use ironmate::program::{Loader, Setup};

use super::debug::assert_prints;
use super::{FIBONACCI, session, subject};
use crate::support::{ironmate, json, stdout};

const MACHINES: [&str; 2] = ["supernova", "xmp48"];

fn debug_build(source: &str, machine: &str) -> Subject {
    let setup = Setup::new(ironmate::Machine::named(machine).unwrap());
    let mut loader = Loader::default();
    (loader.family, loader.debug) = (setup.machine.family(), true);
    Subject::program(&loader.load("a.rs", source.as_bytes()).unwrap(), &setup).unwrap()
}

/// The number of the line at each stop.
fn lines_visited(source: &str, machine: &str, commands: &str) -> Vec<usize> {
    let printed = session(debug_build(source, machine), commands).unwrap();
    let number = |line: &str| line.strip_prefix("a.rs:")?.split(' ').next()?.parse().ok();
    printed.lines().filter_map(number).collect()
}

const VALUES: &str = r#"#[derive(Clone, Copy)] enum Side { White = -3, Black = 7 }
enum Move { Pass, Step(u8, u8), Put { square: i16, side: Side } }
struct Score(i16);
struct Board { squares: [i8; 6], side: Side, last: Option<Move>, score: Score }
const WEIGHTS: [u16; 3] = [5, 40000, 9];
fn look(board: &Board, middle: &[i8], pair: (i16, bool), copy: [u16; 3]) -> u16 {
    let (small, wide) = (-5i8, -5_000_000_000i64);
    let mask = u64::MAX - 1;
    let (letter, text) = ('q', "a \"b\"");
    let moves = [Move::Pass, Move::Step(1, 200)];
    let small = (Side::White,);
    let later: i16;
    later = 0;
    copy[0] + WEIGHTS[later as usize]
}
pub fn main() {
    let last = Some(Move::Put { square: -9, side: Side::White });
    let board = Board { squares: [1, -2, 3, -4, 5, -128], side: Side::Black, last, score: Score(-300) };
    look(&board, &board.squares[1..4], (-1, true), WEIGHTS);
}"#;

#[test]
fn variables_are_shown_by_their_types() {
    let board = "Board { squares: [1, -2, 3, -4, 5, -128], side: Black, \
        last: Some(Put { square: -9, side: White }), score: Score(-300) }";
    let locals = format!(
        "board: &Board = {board}\nmiddle: &[i8] = [-2, 3, -4]\npair: (i16, bool) = (-1, true)\n\
        copy: [u16; 3] = [5, 40000, 9]\nwide: i64 = -5000000000\n\
        mask: u64 = 18446744073709551614\nletter: char = 'q'\ntext: &str = \"a \\\"b\\\"\"\n\
        moves: [Move; 2] = [Pass, Step(1, 200)]\nsmall: (Side,) = (White,)\n\
        later: i16 = <not yet assigned>\n"
    );
    let expressions = [
        ("board.squares[3]", "-4"),
        ("board.squares[middle.len()..=4]", "[-4, 5]"),
        ("board.last.0.square * 2 + pair.0", "-19"),
        ("board.side == Side::Black && !(moves[1] == Pass)", "true"),
        ("(*board).score.0 as u8", "212"),
        ("WEIGHTS[1]", "40000"),
    ];
    let prints: String = (expressions.iter().map(|(it, _)| format!("|p {it}"))).collect();
    let values: String = (expressions
        .iter()
        .map(|(it, value)| format!("{it} = {value}\n")))
    .collect();
    for machine in MACHINES {
        assert_prints(
            debug_build(VALUES, machine),
            &format!("b a.rs:13|c|locals{prints}|n|p later|d later 2|p later|up|p board"),
            &[
                &locals,
                &values,
                "later = 0\n",
                "later = 2\n#1 main() at a.rs:19\n",
                board,
            ],
        );
    }
}

#[test]
fn floats_are_shown_as_floats() {
    let source = "pub fn main() {\nlet xs = [0.1, -2.5e10];\nlet third = 1.0 / (xs[0] * 30.0);\nput_char(65);\n}";
    assert_prints(
        debug_build(source, "xmp48"),
        "b a.rs:4 if third > 0.3|c|locals",
        &["xs: [f64; 2] = [0.1, -25000000000.0]\nthird: f64 = 0.333333333333"],
    );
}

#[test]
fn nothing_is_shown_that_has_no_value() {
    for machine in MACHINES {
        for (commands, cause) in [
            ("b a.rs:8|c|p mask", "`mask` is not in scope"),
            ("b a.rs:13|c|p later", "`later` is not yet assigned"),
            ("b look|c|p middle[3]", "the length is 3"),
            ("b look|c|p board.last.0.0", "`Put` has no field `0`"),
            ("b look|c|up 2", "no such frame"),
            ("b look|c|p 1 +", "is not an expression"),
            (&format!("p {}1", "-".repeat(200)), "at most"),
        ] {
            let error = session(debug_build(VALUES, machine), commands).unwrap_err();
            assert!(error.to_string().contains(cause), "{commands}: {error}");
        }
        let optimised = subject("a.rs", FIBONACCI, machine, 1);
        let error = session(optimised, "type 5|b fibonacci|c|p n").unwrap_err();
        assert!(error.to_string().contains("optimised out"), "{error}");
    }
}

#[test]
fn each_call_of_a_recursion_has_its_own_variables() {
    for machine in MACHINES {
        assert_prints(
            debug_build(FIBONACCI, machine),
            "type 4|b fibonacci if n == 0|c|bt|frame 2|p n * 10|down|locals|delete all|finish|bt|c",
            &[
                "#0 fibonacci(n = 0) at a.rs:3\n#1 fibonacci(n = 2) at a.rs:6\n\
                #2 fibonacci(n = 3) at a.rs:6\n#3 fibonacci(n = 4) at a.rs:6\n#4 main() at a.rs:9\n",
                "n * 10 = 30\n#1 ",
                " = 2\n",
                "returned",
                "#0 fibonacci(n = 2) at a.rs:6\n#1 fibonacci(n = 3)",
                "\n\"\n",
            ],
        );
        assert_prints(
            subject("a.rs", FIBONACCI, machine, 1),
            "type 4|b fibonacci|c|c|bt",
            &[
                "#0 fibonacci at",
                "#1 fibonacci at a.rs:6\n#2 main at a.rs:9\n",
            ],
        );
    }
}

const LOOPS: &str = "fn twice(x: i16) -> i16 {
    x + x
}
pub fn main() {
    let mut sum = 0;
    for i in 0..2 {
        if i == 0 {
            continue;
        }
        sum += twice(i);
    }
    while sum > 0 {
        sum -= 2;
    }
    let Some(x) = Some(3i16) else { return };
    match Some(x + 1) {
        Some(x) if x > 9 => put_char(63),
        Some(y) => sum = y,
        None => {}
    }
    for item in [7i16, 8, 9] { sum += item; }
    let add = |more: i16| {
        sum + more
    };
    add(1);
}";

#[test]
fn steps_go_by_line() {
    for machine in MACHINES {
        let over = lines_visited(LOOPS, machine, &["next"; 14].join("|"));
        assert_eq!(over, [5, 6, 7, 8, 6, 7, 10, 6, 12, 13, 12, 15, 16, 18]);
        let into = lines_visited(LOOPS, machine, "b a.rs:10|c|step|step|step 2");
        assert_eq!(into, [10, 2, 6, 13]);
    }
}

#[test]
fn scopes_are_those_of_the_source() {
    for machine in MACHINES {
        assert_prints(
            debug_build(LOOPS, machine),
            "b a.rs:18|b a.rs:21 if item == 9|b a.rs:23|c|locals|c|p sum|c|locals",
            &[
                "\nsum: i16 = 0\nx: i16 = 3\ny: i16 = 4\n",
                "sum = 19\n",
                "\nsum: i16 = 28\nmore: i16 = 1\n",
            ],
        );
    }
}

#[test]
fn a_condition_can_test_registers_and_labels() {
    let source = ".LOC 400\nGO: SUB 0,0\nTOP: INC 0,0\nDSZ N\nJMP TOP\nHALT\nN: 24\n.END GO";
    assert_prints(
        subject("a.sr", source, "nova", 1),
        "b top if AC0 == 12|c|p n|b top if nonsense|c",
        &["n = 8\n", "breakpoint 2, whose condition failed"],
    );
}

#[test]
fn a_fault_prints_a_backtrace() {
    let source = "fn share(n: Int) -> Int {
    if n > 0 { return share(n - 1) + 1; }
    100 / n
}
pub fn main() {
    put_char(share(get_char() - 48));
}";
    let calls = "#0  share(n = 0) at a.rs:3\n#1  share(n = 1) at a.rs:2\n\
        #2  share(n = 2) at a.rs:2\n#3  main() at a.rs:6\n";
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.rs"), source).unwrap();
    for machine in MACHINES {
        let command = |verb: &str| {
            let mut command = ironmate(&format!("{verb} a.rs --machine {machine}"));
            command.current_dir(folder.path());
            command
        };
        let run = command("run").write_stdin("2").assert().code(3);
        let printed = String::from_utf8_lossy(&run.get_output().stderr);
        let (first, rest) = printed.split_once('\n').unwrap();
        assert!(
            first.starts_with("a.rs:3: guest fault: division by zero"),
            "{first}"
        );
        assert_eq!(rest, calls);
        let printed = stdout(command("debug").write_stdin("type 2\ncontinue"));
        assert!(printed.ends_with(calls), "{printed}");
    }
}

#[test]
fn a_program_is_profiled_by_routine_and_by_line() {
    let folder = tempfile::tempdir().unwrap();
    let assembly = ".LOC 400\nGO: SUB 0,0\nTOP: DSZ N\nJMP TOP\nHALT\nN: 12\n.END GO";
    fs::write(folder.path().join("a.sr"), assembly).unwrap();
    fs::write(folder.path().join("a.rs"), FIBONACCI).unwrap();
    let result = |arguments: &str| {
        json(
            ironmate(arguments)
                .current_dir(folder.path())
                .write_stdin("9"),
        )
    };
    let profile = result("profile a.sr");
    let lines = profile["lines"].as_array().unwrap();
    let count =
        |number: u64| &lines.iter().find(|it| it["line"] == number).unwrap()["instructions"];
    assert_eq!([count(2), count(3), count(4)], [1, 10, 9]);
    for machine in MACHINES {
        let [profile, run] =
            ["profile", "run"].map(|it| result(&format!("{it} a.rs --machine {machine}")));
        let routines = profile["routines"].as_array().unwrap();
        let counted: u64 = (routines
            .iter()
            .map(|it| it["instructions"].as_u64().unwrap()))
        .sum();
        assert_eq!(run["instructions"], counted);
        assert_eq!(routines[0]["name"], "fibonacci");
        assert_eq!(profile["lines"][0]["file"], "a.rs");
    }
}

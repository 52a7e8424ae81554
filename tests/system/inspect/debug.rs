//! The debugger.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;
use std::{io, thread};

use ironmate::chess::Position;
use ironmate::inspect::{Debugger, InspectError, Script, Subject};
use proptest::prelude::*;
use proptest::sample::select;

use super::{CHAIN, FIBONACCI, session, subject};
use crate::support::{config, deepening_engines, ironmate, seeded};

fn chain() -> Subject {
    subject("chain.cal", CHAIN, "xmp48", 2)
}

#[track_caller]
pub fn assert_prints(subject: Subject, commands: &str, parts: &[&str]) {
    let printed = session(subject, commands).unwrap();
    let mut rest = &printed[..];
    for part in parts {
        let after = rest.split_once(part).map(|(_, after)| after);
        rest = after.unwrap_or_else(|| panic!("no `{part}` in its place in\n{printed}"));
    }
}

#[test]
fn guest_rust_is_debugged_by_name_and_line_on_both_machines() {
    for (machine, result) in [("supernova", "AC0"), ("xmp48", "A1")] {
        let fresh = || subject("f.rs", FIBONACCI, machine, 1);
        let commands = format!("c|type 9|break fibonacci|c|list . 40|delete 1|finish|x {result}|c");
        let stops = [
            "waiting for a key",
            "breakpoint 1\nIn fibonacci\nf.rs:",
            "=> ",
        ];
        let rest = [
            "f.rs:6 fibonacci(n - 1)",
            "returned\nIn main",
            " 34.\nA\nStopped",
        ];
        assert_prints(fresh(), &commands, &[&stops[..], &rest].concat());
        assert_prints(
            fresh(),
            "keys 5|b f.rs:6|c|history 3",
            &["breakpoint 1", "f.rs:6", "=> "],
        );
        let over = session(fresh(), "type 1|c|step");
        assert!(matches!(over, Err(InspectError::Usage(cause)) if cause.contains("is over")));
    }
}

#[test]
fn a_variable_is_found_wherever_each_cpu_keeps_it() {
    let source =
        "#[derive(Default)] struct State { count: Int, pair: Table<Int, 2>, log: Table<Int, 8> }
        #[inline(never)] fn bump(state: &mut State) {
            state.count += 1 + cpu_number();
            state.pair[1] += state.count;
            state.log[state.count & 7] = state.pair[1];
        }
        pub fn main() -> i64 {
            let mut state = State::default();
            while state.count < 6 { bump(&mut state); }
            (state.count + state.pair[1] + state.log[get_char()]) as i64
        }";
    let fresh = |cpus| subject("a.rs", source, "xmp48", cpus);
    assert_prints(
        fresh(1),
        "watch count|c|c",
        &["now 0", " 1.\n", "now 0", " 2.\n"],
    );
    let commands = "c|x pair+1|x log+6|cpu 1|x pair+1|x log+6";
    assert_prints(
        fresh(2),
        commands,
        &[" 21.\n", " 21.\n", " 12.\n", " 12.\n"],
    );
}

#[test]
fn next_passes_over_a_call_and_step_enters_it() {
    let source = "START R SUB\nBACK EX\nSUB A1 5\n J B00";
    assert_prints(subject("a.cal", source, "xmp48", 1), "step", &["SUB A1 5"]);
    assert_prints(
        subject("a.cal", source, "xmp48", 1),
        "next|x a1",
        &["BACK EX", " 5."],
    );
}

#[test]
fn registers_memory_and_boards_show_what_was_deposited() {
    assert_prints(
        chain(),
        "d x 1 -2 0x10 9.|d y+77 5|cpu 1|next 8|x v4 4|x V4[63]|board v4|d vm 0x8000000000000041|board vm",
        &[
            "CPU 1",
            " 2.\n",
            " -4.\n",
            " 32.\n",
            " 18.\n",
            "V4[63] ",
            " 5.\n",
            "8 . . . . . . . 5\n",
            "1 2 -4 32 18 . . . .\n",
            "8 . X . . . . . X\n",
            "1 X . . . . . . .\na b c d e f g h\n",
        ],
    );
    assert_prints(
        chain(),
        "d a3 x+1|d @a3 17|x x+1|d p start+2|x p|d sm37 1|x sm37|x sm00|d b77 -1|x b77",
        &[
            " 15.\n",
            "P 200c START+2",
            "SM37 1",
            "SM00 0",
            "B77 77777777 -1.",
        ],
    );
    let nova = subject("a.sr", ".LOC 400\nHALT\n.END 400", "nova", 1);
    assert_prints(
        nova,
        "d 400 101400 63077|l 400 2|d 100 100000 0 0 1|board 100 4|c|r",
        &[
            "INC 0,0",
            "HALT",
            "8 . . . . . . . X",
            "1 X .",
            "halted at 00401",
            "AC0 000001 1.",
        ],
    );
}

#[test]
fn a_point_says_which_cpu_hit_it() {
    let source = "START A0 A1\n JAZ DONE\nMARK FLAG,0 A1\nDONE EX\nFLAG CON 0";
    let fresh = || subject("a.cal", source, "xmp48", 2);
    assert_prints(
        fresh(),
        "break mark|c|x a1|cpu",
        &["breakpoint 1 on CPU 1", " 1.\n", "=> CPU 1"],
    );
    assert_prints(
        fresh(),
        "watch flag|c",
        &["FLAG", "was 0", " 0.\nnow ", " 1.\n", "MARK", "CPU 1"],
    );
}

#[test]
fn a_breakpoint_catches_an_interrupt_and_a_trap_is_named() {
    let source = ".LOC 1\nTICK\n.LOC 400\nSUBZL 0,0\nDOAS 0,RTC\nINTEN\nJMP .\nTICK: INC 1,1\nHALT\n.END 400";
    assert_prints(
        subject("a.sr", source, "nova", 1),
        "b tick|c",
        &["breakpoint 1"],
    );
    for machine in ["supernova", "xmp48"] {
        let source = "pub fn main() { put_char(7 / (get_char() - 48)); }";
        let parts = ["guest fault: a.rs:1: division by zero", "=> "];
        assert_prints(
            subject("a.rs", source, machine, 1),
            "type 0|c|history",
            &parts,
        );
    }
}

#[test]
fn an_engine_answers_what_is_typed() {
    for engine in deepening_engines() {
        let subject = config(engine).inspect(&Position::initial(), None).unwrap();
        let commands = "type PERFT 2|expect PATHS 400|expect \"OK\\n\"|c|symbols main|x request.setup.squares 1";
        assert_prints(
            subject,
            commands,
            &["PATHS 400", "OK", "waiting for a key", "MAIN", " 4.\n"],
        );
    }
}

#[test]
fn a_failed_command_ends_a_script_with_its_line_and_status() {
    for (script, status, message) in [
        (
            "step\n\n# note\nfrobnicate\necho late",
            2,
            "<stdin>:4: there is no command",
        ),
        ("examine 9", 2, "<stdin>:1: `9` is not an octal"),
        ("examine 77777 2", 2, "outside memory"),
        ("deposit ac0 200000", 2, "does not fit in 16 bits"),
        ("de 1", 2, "could be delete or deposit"),
        ("type \"A", 2, "no closing quote"),
        (
            "type A\nexpect A\nexpect A\necho late",
            1,
            "<stdin>:3: the guest has not printed",
        ),
        (
            "deposit 400 101400 777\ncontinue\necho late",
            3,
            "<stdin>:2: the --limit of 2ms",
        ),
    ] {
        let mut command = ironmate("debug programs/echo.sr --limit 2ms");
        let output = command
            .write_stdin(script)
            .assert()
            .code(status)
            .get_output()
            .clone();
        let printed = String::from_utf8_lossy(&output.stderr);
        assert!(printed.contains(message), "{script}: {printed}");
        assert!(!String::from_utf8_lossy(&output.stdout).contains("late"));
    }
    for script in ["", "step", "quit\nnonsense"] {
        ironmate("debug programs/echo.cal")
            .write_stdin(script)
            .assert()
            .success();
    }
}

#[test]
fn a_script_reads_alike_however_it_was_saved() {
    let wide = |text: &str| {
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>()
    };
    for bytes in [
        "echo é\n\nstep\n".into(),
        "\u{feff}echo é\r\n\r\nstep".into(),
        "echo é\r\rstep\r\u{1a}".into(),
        b"echo \xe9\n\nstep\n".to_vec(),
        wide("\u{feff}echo é\r\n\r\nstep\r\n"),
    ] {
        let lines: io::Result<Vec<_>> = Script::new(&bytes[..]).collect();
        assert_eq!(lines.unwrap(), ["echo é", "", "step"]);
    }
    let endless = io::BufReader::new(io::repeat(b'x'));
    assert!(Script::new(endless).next().unwrap().is_err());
}

#[test]
fn a_flag_interrupts_an_endless_run() {
    let mut endless = subject("a.cal", "START J START", "xmp48", 1);
    endless.set_limit(Duration::MAX);
    let (flag, done) = (Arc::new(AtomicBool::new(false)), AtomicBool::new(false));
    let mut printed = Vec::new();
    thread::scope(|scope| {
        scope.spawn(|| {
            while !done.load(Relaxed) {
                flag.store(true, Relaxed);
                thread::sleep(Duration::from_millis(5));
            }
        });
        let mut debugger = Debugger::new(endless, &mut printed);
        debugger.stop_on(Arc::clone(&flag));
        let outcome = debugger.obey("continue");
        done.store(true, Relaxed);
        assert!(outcome.unwrap().is_continue());
    });
    assert!(String::from_utf8(printed).unwrap().contains("interrupted"));
}

fn any_line() -> impl Strategy<Value = String> {
    let command = select(&[
        "s", "n", "finish", "c", "trace", "b", "w", "delete", "x", "d", "r", "board", "l",
        "history", "symbols", "cpu", "time", "type", "expect", "help", "",
    ]);
    let part = select(&[
        " ",
        " ",
        " ",
        "0",
        "1",
        "64",
        "77777",
        "17777777d",
        "0xffffffffffffffff",
        "-",
        "+",
        ".",
        "@",
        "=",
        "V7",
        "[63]",
        "VL",
        "SM37",
        "AC3",
        "PC",
        "START",
        ":",
        "é",
        "\"",
        "\\",
        "1us",
    ]);
    let parts = proptest::collection::vec(part, 0..5);
    (command, parts).prop_map(|(command, parts)| format!("{command} {}", parts.concat()))
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn no_command_makes_it_panic(lines in proptest::collection::vec(any_line(), 200)) {
        let echo = include_str!("../../data/programs/echo.sr");
        for mut subject in [chain(), subject("echo.sr", echo, "nova", 2)] {
            subject.set_limit(Duration::from_micros(300));
            let mut debugger = Debugger::new(subject, io::sink());
            for line in &lines {
                let is_refused = debugger.obey(line).is_err();
                prop_assert!(is_refused || !line.starts_with("cpu 64"));
            }
        }
    }
}

//! Calls of a front end.

use sim_core::Console as _;
use sim_cray::{
    Call, Cause, Clocks, FaultKind, FrontEnd, Keystroke, Machine, REQUEST_MARK, Reply, Stop, Tier,
    Time,
};

use crate::tiers::best_tier;
use crate::{LIMIT, address_of, boot, cal};

/// Its request is one word, which says what to do.
struct Toy;

const DIGIT: u64 = 1;
const ECHO_LINE: u64 = 2;
const END: u64 = 3;
const SLEEP: u64 = 4;

impl FrontEnd for Toy {
    fn serve(&mut self, call: Call<'_>) -> Reply {
        match call.memory.get(call.request) {
            Some(DIGIT) => call.terminal.print(&[b'0' + call.cpu as u8]),
            Some(ECHO_LINE) => loop {
                match call.terminal.take_key() {
                    None => return Reply::NeedsKeys,
                    Some(Keystroke::Typed(b'\r')) => break,
                    Some(Keystroke::Typed(key)) => call.terminal.print(&[key]),
                    Some(Keystroke::End) => break call.terminal.print(b"$"),
                }
            },
            Some(END) => return Reply::EndOfJob,
            Some(SLEEP) => return Reply::Done(Clocks::new(call.clock_period.as_picos())),
            _ => return Reply::Fault("no such request".into()),
        }
        Reply::Done(Clocks::new(40))
    }
}

/// CAL in which `@NAME` calls the front end with the request of that name.
fn program(lines: &str) -> sim_cray::Assembly {
    let expand = |line: &str| match line.trim().strip_prefix('@') {
        Some(name) => format!("S7 MARK,0|S6 {name}|S7 S7!S6|CONSOLE,0 S7|"),
        None => format!("{line}|"),
    };
    let code: String = lines.split(['|', '\n']).map(expand).collect();
    cal(&format!(
        "{code}MARK: CON X'{REQUEST_MARK:X}|DIGIT: CON {DIGIT}|LINE: CON {ECHO_LINE}
        QUIT: CON {END}|SLEEP: CON {SLEEP}|WRONG: CON 0|COUNT: CON 0|CONSOLE: BSS 3"
    ))
}

fn served(lines: &str, settings: &str, cpus: usize) -> Machine {
    let mut machine = boot(&program(lines), settings, cpus);
    machine.set_front_end(Box::new(Toy));
    machine
}

#[test]
fn the_cpu_waits_as_long_as_the_front_end_says() {
    let mut machine = served("@SLEEP|EX", "", 1);
    assert_eq!(machine.run(LIMIT), Stop::Exit);
    assert_eq!(machine.breakdown(0)[Cause::Idle].get(), 9500);
    assert_eq!(machine.breakdown(0).total(), machine.clocks());
}

#[test]
fn a_job_ends_alike_in_every_tier_and_slicing() {
    // When CPU 0 ends the job, 1 is printing, 2 is busy in its registers, and 3 is counting.
    let lines = "A0 A1|JAN OTHER|A3 12
        AGAIN: A2 400
        DELAY: A2 A2-1|A0 A2|JAN DELAY|@DIGIT|A3 A3-1|A0 A3|JAN AGAIN|@QUIT|ERR
        OTHER: A2 2|A0 A1-A2|JAZ SPIN|JAP TALLY
        TALK: A2 300
        PAUSE: A2 A2-1|A0 A2|JAN PAUSE|@DIGIT|J TALK
        SPIN: A2 A2+1|J SPIN
        TALLY: A2 COUNT,0|A2 A2+1|COUNT,0 A2|J TALLY";
    let count = address_of(&program(lines), "COUNT");
    for settings in ["interleave=1", "interleave=64"] {
        let outcome = |tier: Tier, slice: Time| {
            let mut machine = served(lines, settings, 4);
            machine.set_tier(tier);
            let mut stops = (1..).map(|n| machine.run(slice.times(n)));
            assert_eq!(stops.find(|stop| *stop != Stop::Limit), Some(Stop::Exit));
            assert_eq!(machine.run(LIMIT), Stop::Exit);
            if slice == LIMIT {
                let highest = machine.tier_counters().highest_tier();
                assert_eq!(highest, tier.min(best_tier()));
            }
            let cpus = [0, 1, 2, 3].map(|n| (machine.cpu(n).a(2), machine.breakdown(n)));
            let totals = (machine.clocks(), machine.instructions());
            let tally = machine.memory().words()[count];
            (machine.take_output(), cpus, totals, tally)
        };
        let expected = outcome(Tier::Reference, LIMIT);
        assert!(expected.0.starts_with(b"10101") && expected.0.ends_with(b"0"));
        for tier in Tier::ALL {
            for slice in [LIMIT, Time::from_nanos(1370)] {
                assert_eq!(outcome(tier, slice), expected, "{settings} {tier:?}");
            }
        }
    }
}

#[test]
fn the_end_of_the_job_reaches_cpus_that_wait() {
    let lines = "A0 A1|JAZ FIRST|A0 A1-1|JAZ READ|SM01 1,TS|SM01 1,TS|ERR
        READ: PASS|@LINE|ERR
        FIRST: PASS|@SLEEP|@QUIT|ERR";
    let mut machine = served(lines, "", 3);
    assert_eq!(machine.run(LIMIT), Stop::Exit);
    machine.type_bytes(b"late\r");
    assert_eq!(machine.run(LIMIT), Stop::Exit);
    assert_eq!(machine.take_output(), b"");
}

#[test]
fn a_call_waits_for_keys_and_leaves_the_rest_in_the_mailbox() {
    let lines = "@LINE|@LINE|S1 CONSOLE+1,0|EX";
    let [mut ahead, mut slowly] = [(); 2].map(|()| served(lines, "", 1));
    ahead.type_bytes(b"ab\rc\rd");
    for keys in ["a", "b", "\r", "c", "\rd"] {
        assert_eq!(slowly.run(LIMIT), Stop::AwaitingInput);
        slowly.type_bytes(keys.as_bytes());
    }
    for machine in [&mut ahead, &mut slowly] {
        assert_eq!(machine.run(LIMIT), Stop::Exit);
        assert_eq!(machine.take_output(), b"abc");
        assert_eq!(machine.cpu(0).s(1), u64::from(b'd'));
    }
    assert_eq!(ahead.clocks(), slowly.clocks());
}

#[test]
fn the_end_of_input_is_told_once_and_only_to_a_front_end() {
    let mut machine = served("AGAIN: PASS|@LINE|J AGAIN", "", 1);
    for is_news in [true, false] {
        assert_eq!(machine.run(LIMIT), Stop::AwaitingInput);
        assert_eq!(machine.end_input(), is_news);
    }
    assert_eq!(machine.take_output(), b"$");

    let mut parked = served("CONSOLE+2,0 S0|EX", "", 1);
    assert_eq!(parked.run(LIMIT), Stop::AwaitingInput);
    assert!(!parked.end_input());
}

#[test]
fn what_a_front_end_prints_can_stop_the_run() {
    let mut machine = served("@SLEEP|@DIGIT|EX", "", 1);
    machine.stop_on_output(true);
    assert_eq!(machine.run(LIMIT), Stop::Output);
    assert_eq!(machine.take_output(), b"0");
    assert_eq!(machine.run(LIMIT), Stop::Exit);
}

#[test]
fn a_refusal_is_a_fault_of_the_store() {
    let mut machine = served("@WRONG|EX", "", 1);
    let stop = sim_core::Machine::run(&mut machine, LIMIT.into());
    let fault = sim_core::Fault {
        cpu: 0,
        address: 0o200 * 4 + 5,
        cause: "no such request".into(),
    };
    assert_eq!(stop, sim_core::Stop::Fault(fault));
}

#[test]
fn a_call_needs_a_front_end_and_loading_keeps_it() {
    let assembly = program("@DIGIT|EX");
    let mut machine = boot(&assembly, "", 1);
    let stop = machine.run(LIMIT);
    assert!(matches!(stop, Stop::Fault(fault) if fault.kind == FaultKind::NoFrontEnd));

    machine.set_front_end(Box::new(Toy));
    machine.load(assembly.image()).unwrap();
    assert_eq!(machine.run(LIMIT), Stop::Exit);
    assert_eq!(machine.take_output(), b"0");
}

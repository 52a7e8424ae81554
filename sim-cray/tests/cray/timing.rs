//! The timing rules on one CPU. Expected values are worked out from the rules, not from the code.

use sim_cray::{Cause, Executed, Stop};

use crate::{LIMIT, boot, cal, cal_for, run_to_exit};

/// Clock periods from the issue of the first instruction to the earliest issue of the one after
/// the last. A2 is 2, VL is `length`, and nothing is under way.
pub fn clocks_with(settings: &str, length: u32, lines: &str) -> u64 {
    let source = format!("A2 {length}|VL A2|A2 2|PASS|PASS|S6 RT|{lines}|NEXT: S7 RT|EX");
    let machine = run_to_exit(&cal_for(settings, &source), settings, 1);
    machine.cpu(0).s(7) - machine.cpu(0).s(6) - 1
}

pub fn check(settings: &str, cases: &[(&str, u32, u64)]) {
    for &(lines, length, expected) in cases {
        assert_eq!(clocks_with(settings, length, lines), expected, "{lines}");
    }
}

#[test]
#[rustfmt::skip]
fn the_ten_worked_cases_hold() {
    check("", &[
        ("A0 0|JAZ NEXT", 1, 9),
        ("S0 S1+S2|JSZ NEXT", 1, 11),
        ("A1 A2+A2|S1 0,A1", 1, 5),
        ("V1 V2+V3|S1 V1,A2", 5, 14),
        ("V1 V2+V3|V4 V1&V5|S1 V4,A2", 5, 21),
        ("V1 V2+V3|V4 V1+V5|S1 V4,A2", 5, 23),
        ("V1 V2+V3|VM V1,Z|S1 VM", 5, 19),
        ("V1 V2+V3|V4 V1&V5|V6 V4+FV7|S1 V6,A2", 5, 32),
        ("V1 /HV2|V4 V1*FV5|S1 V4,A2", 5, 37),
        ("V3 /HV2|V5 V1*FV3|V4 V3*IV2|V6 V4*FV5|S1 V6,A2", 64, 232),
    ]);
}

#[test]
#[rustfmt::skip]
fn scalar_holds() {
    check("", &[
        ("S1 0,0|S2 S1", 1, 15),
        ("S1 0,0|S1 0", 1, 15),
        ("A0 A2*A2|A1 A0", 1, 2),
        ("A0 1|JAZ NEXT", 1, 6),
        ("B01 A2|A1 B02", 1, 3),
        ("T01 S1|T02 S1|S2 T01", 1, 4),
        ("VM S1|S2 VM", 1, 3),
        ("A1 NEXT|B01 A1|J B01", 1, 11),
        ("S1 0,0|S2 64,0|S3 S2", 1, 19),
        ("S1 0,0|CMR", 1, 15),
        ("V1 V2*FV3|S1 S2*FS3", 10, 15),
        ("V1 V2!V3&VM|VM S1", 10, 15),
    ]);
}

#[test]
#[rustfmt::skip]
fn vector_and_block_holds() {
    check("", &[
        ("V1 V2+V3|V4 V2&V5", 10, 14),
        ("V1 V2+V3|V2 V4&V5", 10, 14),
        ("V1,VM V2,Z|S1 V1,A2", 10, 21),
        ("V1 ,A0,1|S1 V1,A2", 10, 28),
        ("V1 ,A0,1|S1 100,0", 10, 18),
        ("S1 100,0|V1 ,A0,1", 10, 6),
        ("V1 ,A0,V2|S1 V1,A2", 1, 23),
        ("V1 ,A0,V2|V3 ,A0,V4", 1, 12),
        ("T00,A2 ,A0|S1 T00", 1, 19),
        (",A0 B00,A2|B01 A2", 1, 8),
        ("B00,A3 ,A0|A1 B00", 1, 7),
        ("DBM|V1 ,A0,1|,A0,1 V2", 10, 18),
    ]);
}

#[test]
fn chaining_can_be_turned_off() {
    let chain = "V1 V2+V3|V4 V1&V5|S1 V4,A2";
    check("", &[(chain, 64, 8 + 64 + 7 + 1)]);
    check("chaining=off", &[(chain, 64, (64 + 8) + (64 + 7) + 1)]);
}

#[test]
fn the_second_logical_unit_works_beside_the_first() {
    let pair = "V1 V2&V3|V4 V5&V6";
    check("", &[(pair, 64, 69)]);
    check(
        "second_logical=on",
        &[
            (pair, 64, 2),
            ("V1 V2&V3|S1 V1,A2", 5, 15),
            ("V1 V2&V3|S1 S2*FS3", 5, 10),
        ],
    );
}

#[test]
fn fewer_ports_make_transfers_queue() {
    // The streams start in different sections and never meet.
    let transfers = "V1 ,A0,1|A0 18|V2 ,A0,1|A0 44|,A0,1 V3";
    assert_eq!(clocks_with("", 64, transfers), 5);
    assert!((70..80).contains(&clocks_with("ports=2", 64, transfers)));
    assert!((140..150).contains(&clocks_with("ports=1", 64, transfers)));
}

#[test]
fn two_streams_of_one_cpu_share_a_section() {
    // Banks 0 and 16 upwards, in step, are different banks of the same section.
    let loads = |gap| clocks_with("", 64, &format!("V1 ,A0,1|A0 {gap}|V2 ,A0,1|S1 V2,A2"));
    assert_eq!(loads(2 + 8), 2 + 64 + 17 + 1);
    assert!(loads(2 + 16) > loads(2 + 8));
}

#[test]
fn only_strides_of_32_and_64_slow_a_load() {
    let load = |stride| clocks_with("", 64, &format!("A3 {stride}|PASS|V1 ,A0,A3|S1 V1,A2"));
    for stride in [1, 2, 3, 4, 8, 16, 17, 33] {
        assert_eq!(load(stride), load(1), "{stride}");
    }
    // Two words every four periods, and one word every four. A constant of 64 has two parcels.
    assert_eq!(load(32) - load(1), 31 * 4 + 1 - 63);
    assert_eq!(load(64) - load(1), 63 * 4 - 63 + 1);
}

#[test]
fn gaps_in_a_load_pass_down_the_chain() {
    check(
        "",
        &[("V1 ,A0,A3|V2 V1+V4|S1 V2,A2", 64, 17 + 63 * 3 + 8 + 64 + 1)],
    );
}

/// The clock periods of each instruction after the first.
pub fn trace(settings: &str, lines: &str) -> (Vec<u64>, u64) {
    let mut machine = boot(&cal_for(settings, lines), settings, 1);
    let (period, mut clocks) = (sim_core::Inspect::tick(&machine), Vec::new());
    let stop = machine.run_observed(LIMIT, &mut |executed: Executed| {
        clocks.push(executed.time.periods(period));
    });
    assert_eq!(stop, Stop::Exit);
    assert_eq!(clocks.iter().sum::<u64>(), machine.clocks().get());
    (clocks.split_off(1), machine.buffer_misses())
}

#[test]
fn fetches_cost_what_the_rules_say() {
    // A taken branch is 5, and 16 if its target is in no buffer: 11 falls to the target.
    assert_eq!(trace("", "PASS|J FAR|ORG 1024|FAR: EX").0, [5, 11 + 1]);
    assert_eq!(
        trace("banks=16", "PASS|J FAR|ORG 1024|FAR: EX").0,
        [5, 13 + 1]
    );
    assert_eq!(
        trace("", "ORG 31|PASS|PASS|PASS|PASS|EX").0,
        [1, 1, 1, 14 + 1]
    );
    assert_eq!(
        trace("", "ORG 31|PASS|PASS|PASS|JAZ X|X: EX").0,
        [1, 1, 18, 1]
    );
    let both_buffered = "ORG 31|X: PASS|PASS|PASS|PASS|EX|START: J X";
    assert_eq!(trace("", both_buffered).0, [11 + 1, 1, 1, 1, 2 + 1]);
}

#[test]
fn four_buffers_are_refilled_in_rotation() {
    let misses = |blocks: u32| {
        let hops: String = (1..blocks)
            .map(|n| format!("J L{n}|ORG {}|L{n}: PASS|", 1024 * n))
            .collect();
        trace("", &format!("A1 10|TOP: {hops}A1 A1-1|A0 A1|JAN TOP|EX")).1
    };
    assert_eq!(misses(4), 4);
    assert_eq!(misses(5), 50);
}

#[test]
fn a_store_does_not_update_a_buffer() {
    let patch = "S1 NEW,0|OLD,0 S1|J OLD|NEW: VWD 16/O'022102,16/O'004000,32/0";
    let result = |gap| {
        run_to_exit(
            &cal(&format!("{patch}|BSS {gap}|OLD: BSS 0|A1 1|EX")),
            "",
            1,
        )
        .cpu(0)
        .a(1)
    };
    assert_eq!([result(0), result(64)], [1, 2]);
}

#[test]
fn each_wait_goes_to_its_cause() {
    for (lines, cause, clocks) in [
        ("A1 A2*A2|A3 A1|EX", Cause::Operand, 3 + 1),
        ("V1 V2+V3|V4 V5+V6|EX", Cause::Unit, 67),
        ("S1 0,0|S2 S1|EX", Cause::Memory, 12),
        ("A0 0|JAZ X|X: EX", Cause::Branch, 3 + 3),
        ("EX", Cause::Fetch, 11),
        ("S1 100|EX", Cause::Issue, 3),
    ] {
        assert_eq!(
            run_to_exit(&cal(lines), "", 1).breakdown(0)[cause].get(),
            clocks,
            "{lines}"
        );
    }
}

#[test]
fn the_cost_that_schedulers_see_is_the_one_charged() {
    for text in "S1 S2+S3|S1 S1<A2|S1 5,A3|S1 A2|S1 S2*FS3|S1 /HS2|S1 V1,A2|S1 T01".split('|') {
        let cost = crate::model("").cost(text.parse().unwrap()).unwrap();
        assert_eq!(
            clocks_with("", 1, &format!("{text}|S2 S1")),
            cost.latency.get() + 1,
            "{text}"
        );
    }
}

//! Transfers that could overtake one another on the real machine.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use sim_cray::{Assembly, FaultKind, Machine, Stop, WordAddress, assemble};

use crate::fast::{settings, state};
use crate::tiers::seeded;
use crate::{LIMIT, boot, cal};

fn checked(program: &Assembly, settings: &str) -> Machine {
    let mut machine = boot(program, settings, 1);
    machine.check_memory_order(true);
    machine
}

/// A0 is 1000, A2 is 2, A3 is -1, A4 is 16 and A5 is 0. V7 counts up from 0.
fn hazard(lines: &str, settings: &str) -> Option<FaultKind> {
    let program = cal(&format!("A0 1000|A2 2|A3 -1|A4 16|{lines}|EX"));
    let [run, stepped] = [true, false].map(|is_run| {
        let mut machine = checked(&program, settings);
        (0..)
            .zip(machine.cpu_mut(0).v_mut(7))
            .for_each(|(n, index)| *index = n);
        match is_run {
            true => machine.run(LIMIT),
            false => (0..).find_map(|_| machine.step()).unwrap(),
        }
    });
    assert_eq!(run, stepped, "{lines}");
    assert_eq!(boot(&program, settings, 1).run(LIMIT), Stop::Exit);
    match run {
        Stop::Fault(fault) => Some(fault.kind),
        _ => None,
    }
}

#[test]
fn a_load_that_may_overtake_a_store_is_a_fault() {
    for (lines, word) in [
        (",A0,1 V1|V2 ,A0,1", 1000),
        (",A0,1 V1|A0 1063|V2 ,A0,1", 1063),
        (",A0,A2 V1|A0 1131|V2 ,A0,A3", 1126),
        (",A0,1 V1|A0 990|V2 ,A0,V7", 1000),
        (",A0,V7 V1|V2 ,A0,1", 1000),
        (",A0 T00,A4|A0 1015|V2 ,A0,1", 1015),
        (",A0,1 V1|B00,A4 ,A0", 1000),
        ("VL 1|,A0,1 V1|V2 ,A0,1", 1000),
        ("DBM|EBM|,A0,1 V1|V2 ,A0,1", 1000),
    ] {
        let expected = FaultKind::LoadOvertakesStore(WordAddress::new(word));
        assert_eq!(hazard(lines, ""), Some(expected), "{lines}");
    }
}

#[test]
fn a_store_that_may_overtake_a_load_is_a_fault() {
    for (lines, word) in [
        ("V1 ,A0,1|,A0,1 V2", 1000),
        ("V1 ,A0,1|A0 2000|V3 ,A0,1|A0 1000|,A0,1 V2", 1000),
        ("V1 ,A0,1|A0 1001|,A0,1 V1", 1001),
        ("V1 ,A0,1|A0 1063|,A0,A3 V1", 1063),
        ("V1 ,A0,A5|V2 S1+V1|,A0,A5 V2", 1000),
        ("T00,A4 ,A0|,A0,1 V2", 1000),
    ] {
        let expected = FaultKind::StoreOvertakesLoad(WordAddress::new(word));
        assert_eq!(hazard(lines, ""), Some(expected), "{lines}");
    }
}

#[test]
fn transfers_that_the_machine_keeps_in_order_pass() {
    for lines in [
        ",A0,1 V1|CMR|V2 ,A0,1",
        "V1 ,A0,1|CMR|,A0,1 V2",
        "DBM|,A0,1 V1|V2 ,A0,1|,A0,1 V3",
        ",A0,1 V1|S1 0,0|V2 ,A0,1",
        ",A0,1 V1|,A0,1 V2",
        "V1 ,A0,1|V2 ,A0,1",
        ",A0,1 V1|A0 1064|V2 ,A0,1",
        ",A0,A2 V1|A0 1001|V2 ,A0,A2",
        "V1 ,A0,1|V2 V1+V3|,A0,1 V2",
        "V1 ,A0,1|A0 999|,A0,1 V1",
        "A5 64|V1 ,A0,A5|V2 V1+V3|,A0,A5 V2",
        "V1 ,A0,V7|V2 S1+V1|,A0,V7 V2",
        "V1 ,A0,1|S1 V1,A2|,A0,1 V2",
        "T00,A4 ,A0|,A0 T01,A4",
    ] {
        for settings in ["", "chaining=off", "banks=4 bank_busy=32", "vector_load=1"] {
            assert_eq!(hazard(lines, settings), None, "{lines} with {settings}");
        }
    }
    assert_eq!(hazard(",A0,1 V1|V2 ,A0,1|,A0,1 V3", "ports=1"), None);
}

#[test]
fn the_kernels_pass() {
    let hockney = assemble(include_str!("../data/hockney.cal")).unwrap();
    let mut machine = checked(&hockney, "");
    machine.cpu_mut(0).set_a(7, 8192);
    assert_eq!(machine.run(LIMIT), Stop::Exit);
    let vector = assemble(include_str!("../data/vector.cal")).unwrap();
    assert_eq!(checked(&vector, "").run(LIMIT), Stop::Exit);
}

const LINES: &[&str] = &[
    "A0 A1|V1 ,A0,1",
    "A0 A1|V2 ,A0,A2",
    "A0 A1|T00,A2 ,A0",
    "A0 30000|,A0,1 V1",
    "A0 30000|,A0,A2 V3",
    "A0 30000|,A0,V6 V2",
    "A0 A1|,A0,1 V1",
    "A0 30000|V4 ,A0,1",
    "V3 V1+V2",
    "A3 9|VL A3",
    "A3 64|VL A3",
    "CMR",
    "S1 0,0",
];

proptest! {
    #![proptest_config(seeded(150))]

    /// The loop has been compiled by the time that A1 comes to the words at 30000.
    #[test]
    fn a_run_finds_what_stepping_does(body in vec(select(LINES), 2..6), settings in settings()) {
        let program = cal(&format!(
            "A1 20000|A2 3|A4 7|A5 31000|TOP: {}|A1 A1+A4|A0 A1-A5|JAM TOP|EX",
            body.join("|")
        ));
        let [mut fast, mut stepped] = [(); 2].map(|()| checked(&program, settings));
        prop_assert_eq!(Some(fast.run(LIMIT)), (0..).find_map(|_| stepped.step()));
        prop_assert_eq!(state(&mut fast), state(&mut stepped));
    }
}

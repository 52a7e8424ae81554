//! Priorities at the banks, and the cause `bank`.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;
use sim_cray::{Cause, Machine};

use crate::tiers::seeded;
use crate::timing::clocks_with;
use crate::{assemble_for, boot, cal, cal_for, run_to_exit};

fn probe(source: &str, settings: &str, cpus: usize) -> Machine {
    run_to_exit(&assemble_for(settings, source), settings, cpus)
}

#[test]
fn a_scalar_load_waits_one_round_of_the_other_cpus_at_most() {
    for (model, cpus, load, busy) in [("xmp48", 4, 14, 4), ("xmp22", 2, 14, 4), ("ymp", 8, 17, 5)] {
        let source = include_str!("../data/starve.cal").replace("A2        64", "A2        256");
        let [alone, crowded] = [1, cpus].map(|cpus| probe(&source, model, cpus).cpu(0).s(7));
        assert_eq!(alone, load + 2);
        assert!(
            (alone + 1..=alone + busy * cpus as u64).contains(&crowded),
            "{model}: {crowded}"
        );
    }
    assert!(probe(include_str!("../data/starve.cal"), "", 4).cpu(0).s(7) <= 64);
}

#[test]
fn an_odd_stride_goes_before_an_even_one() {
    let machine = probe(include_str!("../data/two_strides.cal"), "", 1);
    assert!((84..100).contains(&machine.cpu(0).s(7)));
}

#[test]
fn the_loser_and_its_chain_are_delayed() {
    // The odd stride has the first four banks, and so their section, from the second period to the
    // eighth, and the section again four times in the next 64. Each costs the even stride a cycle.
    let alone = clocks_with("", 64, "A3 64|PASS|V0 ,A0,A3|PASS|V2 V0+V3|S1 V2,A2");
    let overtaken = clocks_with("", 64, "A3 64|PASS|V0 ,A0,A3|V1 ,A0,1|V2 V0+V3|S1 V2,A2");
    let chained_first = clocks_with("", 64, "A3 64|PASS|V0 ,A0,A3|V2 V0+V3|V1 ,A0,1|S1 V2,A2");
    assert!(
        (alone + 4..=alone + 20).contains(&overtaken),
        "{alone} {overtaken}"
    );
    assert_eq!(chained_first, overtaken);
}

#[test]
fn cpus_that_hog_one_bank_share_it_evenly() {
    let machine = run_to_exit(
        &cal("A2 64|S6 RT|V0 ,A0,A2|S1 V0,A2|S7 RT|S7 S7-S6|EX"),
        "",
        4,
    );
    // The bank serves 4 x 64 words in 4 periods each, and then the last takes 17 to arrive.
    let times = [0, 1, 2, 3].map(|cpu| machine.cpu(cpu).s(7));
    assert!(
        times.iter().all(|time| (1024..1024 + 20).contains(time)),
        "{times:?}"
    );
    for (cpu, time) in times.into_iter().enumerate() {
        assert_eq!(
            machine.breakdown(cpu)[Cause::Bank].get(),
            time - (1 + 17 + 64 + 1)
        );
    }
}

#[test]
fn a_stride_of_64_is_charged_to_the_banks_and_one_of_65_hardly_at_all() {
    let share = |source: &str| {
        let breakdown = probe(source, "", 1).breakdown(0);
        breakdown[Cause::Bank].get() as f64 / breakdown.total().get() as f64
    };
    let source = include_str!("../data/stride64.cal");
    assert!(share(source) > 0.5);
    assert!(share(&source.replace("=         64", "=         65")) < 0.1);
}

#[test]
fn bank_is_just_what_free_banks_would_save() {
    for lines in [
        "V1 ,A0,A3|V2 V1+V4|V5 V2&V6|S1 V5,A2",
        "V1 ,A0,A3|VM V1,Z|S0 VM|JSZ X|X: PASS",
        "V1 ,A0,A3|V2 V1+V4|V5 V6+V7",
        ",A0,A3 V1|S1 1,0|S2 S1",
        "S1 0,0|A0 64,0|JAZ X|X: PASS",
    ] {
        let program = cal(&format!("{lines}|EX"));
        let [busy, free] =
            ["", "bank_busy=1"].map(|set| run_to_exit(&program, set, 1).breakdown(0));
        assert!(busy[Cause::Bank].get() > 0, "{lines}");
        for (cause, clocks) in free.iter().filter(|&(cause, _)| cause != Cause::Bank) {
            assert_eq!(busy[cause], clocks, "{lines}: {cause}");
        }
    }
}

#[test]
fn a_trace_names_the_banks_and_corrects_an_overtaken_load() {
    let mut machine = boot(&cal("A3 64|A0 5|V0 ,A0,A3|V2 V0+V3|V1 ,A0,1|EX"), "", 1);
    let steps = Vec::from_iter(std::iter::from_fn(|| machine.step_traced().0));
    let [even, chained, odd, exit] = [2, 3, 4, 5].map(|n| steps[n].pipeline.as_ref().unwrap());
    assert!(even.references.iter().all(|cycle| cycle.bank == 5));
    assert!((odd.references.iter().map(|cycle| cycle.bank)).eq((5..69).map(|word| word % 64)));
    let [load, sum] = &odd.delays[..] else {
        panic!("{:?}", odd.delays);
    };
    assert_eq!(
        [load.code, sum.code],
        [2, 3].map(|n| steps[n].executed.code)
    );
    assert_eq!(
        chained.work.finished.get() + sum.clocks.get(),
        exit.work.started.get()
    );
    let mut cycles = load.references.clone().unwrap();
    cycles.push(odd.references[0]);
    cycles.sort_by_key(|cycle| cycle.granted);
    assert!(cycles.is_sorted_by(|earlier, later| earlier.released <= later.granted));
}

/// A vector load in [`arbitrate`].
#[derive(Clone, Copy, Debug)]
struct Load {
    cpu: usize,
    issued: u64,
    address: u64,
    stride: u64,
    left: u64,
}

/// The rules of the memory, period by period. Returns when each load makes its last reference.
fn arbitrate(mut loads: Vec<Load>, cpus: usize, is_ymp: bool) -> Vec<u64> {
    let (banks, busy, run) = if is_ymp { (256, 5, 1) } else { (64, 4, 4) };
    let (mut bank_free, mut subsection_free) = ([0; 256], [[0; 32]; 8]);
    let mut last = vec![0; loads.len()];
    for clock in 0..20_000 {
        let mut order = Vec::from_iter(0..loads.len());
        order.sort_by_key(|&n| {
            let turns_to_wait = (loads[n].cpu + cpus - clock as usize / 4 % cpus) % cpus;
            (
                turns_to_wait,
                loads[n].stride.is_multiple_of(2),
                loads[n].issued,
            )
        });
        let mut sections = Vec::new();
        for n in order {
            let load = &mut loads[n];
            let bank = (load.address % banks) as usize;
            let (section, subsection) = (
                (load.cpu, bank / run % 4),
                &mut subsection_free[load.cpu][bank % 32],
            );
            let free = load.issued.max(bank_free[bank]).max(*subsection);
            if load.left > 0 && free <= clock && !sections.contains(&section) {
                sections.push(section);
                bank_free[bank] = clock + busy;
                *subsection = if is_ymp { clock + 5 } else { 0 };
                (load.address, load.left, last[n]) =
                    (load.address + load.stride, load.left - 1, clock);
            }
        }
        if loads.iter().all(|load| load.left == 0) {
            break;
        }
    }
    last
}

/// Has each CPU make two loads, each from an address at a stride, and read the clock when both have
/// arrived. Returns each reading, with what [`arbitrate`] makes it.
fn readings(streams: &[[(u32, u32); 2]], is_ymp: bool) -> Vec<(u64, u64)> {
    let (settings, latency) = match is_ymp {
        true => ("ymp priority_slack=0", 20),
        false => ("priority_slack=0", 17),
    };
    let lines = "A0 A2|V0 ,A0,A3|A0 A4|V1 ,A0,A5|S1 V0,A2|S2 V1,A2|S7 RT|EX";
    let mut machine = boot(&cal_for(settings, lines), settings, streams.len());
    for (cpu, &[(first, stride), (second, other)]) in streams.iter().enumerate() {
        let registers = (2..).zip([first, stride, second, other]);
        registers.for_each(|(n, a)| machine.cpu_mut(cpu).set_a(n, a));
    }
    let mut loads = Vec::new();
    while let (Some(step), None) = machine.step_traced() {
        if let parcel @ 0o176000.. = step.executed.code[0] {
            let (cpu, issued) = (step.executed.cpu, step.issued);
            let (address, stride) = streams[cpu][usize::from(parcel >> 6 & 1)];
            let (address, stride) = (address.into(), stride.into());
            loads.push(Load {
                cpu,
                issued,
                address,
                stride,
                left: 64,
            });
        }
    }
    loads.sort_by_key(|load| load.cpu);
    let last = arbitrate(loads, streams.len(), is_ymp);
    let reading = |cpu: usize| {
        let [first, second] = [0, 1].map(|n| last[2 * cpu + n] + 1 + latency);
        (machine.cpu(cpu).s(7), (first + 1).max(second) + 1)
    };
    (0..streams.len()).map(reading).collect()
}

/// With several CPUs the simulator is not exact: it never takes back a delay that it has foreseen,
/// and a CPU may have gone past the end of a transfer before it hears of a delay.
#[test]
fn with_no_slack_loads_end_as_the_rules_say() {
    let stream = (0..70_u32, select(&[0, 1, 1, 2, 3, 8, 16, 32, 64]));
    let cases = (vec(prop::array::uniform2(stream), 1..=4), any::<bool>());
    let (error, total) = (Cell::new(0), Cell::new(0));
    let outcome = TestRunner::new(seeded(300)).run(&cases, |(streams, is_ymp)| {
        for (reading, expected) in readings(&streams, is_ymp) {
            let allowed = if streams.len() == 1 { 0 } else { expected / 5 };
            prop_assert!(
                reading.abs_diff(expected) <= allowed,
                "{reading}, {expected}"
            );
            error.update(|sum| sum + reading.abs_diff(expected));
            total.update(|sum| sum + expected);
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(100 * error.get() < total.get(), "{error:?} of {total:?}");
}

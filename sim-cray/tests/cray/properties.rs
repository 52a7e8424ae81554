//! What must hold for any program.

use std::collections::BTreeMap;

use proptest::array::uniform4;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use sim_core::Pipeline;
use sim_cray::{
    Assembly, Breakdown, Cause, Executed, Image, Instruction, Machine, Mode, ParcelAddress, Stop,
    Time, WordAddress, assemble, disassemble,
};

use crate::{LIMIT, boot, cal, run_to_exit};

/// Four parcels to a word from word 0, where the program starts.
fn image_of(parcels: &[[u16; 4]]) -> Image {
    let word = |parcels: &[u16; 4]| parcels.iter().fold(0, |word, &p| word << 16 | u64::from(p));
    let addresses = (0..).map(WordAddress::new);
    Image::new(
        addresses.zip(parcels.iter().map(word)),
        ParcelAddress::new(0),
    )
}

/// A loop of random instructions, without jumps, that waits only for a semaphore it will clear.
/// Its stores go anywhere, the program included.
fn program() -> impl Strategy<Value = Assembly> {
    let random = (0o020000..=u16::MAX, 0..512_u16)
        .prop_map(|(first, next)| Instruction::decode(Mode::X, &[first, next]))
        .prop_filter("defined", |instruction| instruction.is_defined())
        .prop_map(|instruction| instruction.to_string());
    let chosen = select(&[
        "SM01 1,TS|S1 5,0|5,0 S2|SM01 0",
        "VL A3",
        "CMR",
        "A2 SB1",
        "SB1 A4",
        "S3 RT",
    ]);
    let line = prop_oneof![4 => random, 1 => chosen.prop_map(str::to_owned)];
    vec(line, 1..500).prop_map(|lines| cal(&format!("DRI|TOP: PASS|{}|J TOP", lines.join("|"))))
}

fn settings() -> impl Strategy<Value = &'static str> {
    select(&[
        "",
        "banks=4 bank_busy=32",
        "chaining=off ports=1",
        "second_logical=on ports=2 shared_access=5",
    ])
}

fn outcome(machine: &Machine) -> impl PartialEq + std::fmt::Debug + use<> {
    let cpus = (0..machine.cpus()).map(|n| (machine.cpu(n).clone(), machine.breakdown(n)));
    let memory = machine.memory().words()[..1024].to_vec();
    (
        cpus.collect::<Vec<_>>(),
        memory,
        machine.elapsed(),
        machine.instructions(),
    )
}

/// Straight code in which CPUs race for a few words, and which always exits.
fn finite_program() -> impl Strategy<Value = Assembly> {
    let line = select(&[
        "S1 5,0",
        "5,0 S3",
        "S3 S1+S3",
        "S3 RT",
        "A2 A2+A1",
        "VL A2",
        "V1 ,A0,A1",
        ",A0,1 V2",
        "V2 S3+V1",
        "A3 SB1",
        "SB1 A2",
        "SM01 1,TS|A4 6,0|A4 A4+A1|6,0 A4|SM01 0",
        "CMR",
    ]);
    vec(line, 1..400).prop_map(|lines| cal(&format!("{}|EX", lines.join("|"))))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(1984),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_parcels_survive_disassembly_and_run_without_a_panic(
        parcels in vec(uniform4(prop_oneof![any::<u16>(), 0..64_u16]), 1..50),
        cpus in 1..=4_usize,
    ) {
        let image = image_of(&parcels);
        let again = assemble(&disassemble(&image)).unwrap();
        prop_assert!(again.image().words().eq(image.words()));
        let stop = boot(&again, "", cpus).run(Time::from_micros(200));
        prop_assert!(matches!(stop, Stop::Fault(_) | Stop::Exit | Stop::Limit));
    }

    #[test]
    fn no_text_makes_the_assembler_panic(
        lines in vec(vec(select(&[
            " ", " ", " ", ",", "'", "(", ")", "=", "*", "-", "/", "#", ".", "<", "é", "0", "64",
            "X'FFFFFFFFFFFFFFFF", "16777215", "S1", "A0", "T", "V2", "X", "W.", "P.", "1.5E", " CON ",
            " BSS ", " ORG ", " VWD ", " DATA ", " SET ", " = ", " J ", " ALIGN", "CONSOLE", "START",
        ]), 0..6), 1..200),
    ) {
        // Lines are kept if they pass, so that later ones meet earlier definitions.
        let mut source = String::new();
        for line in lines {
            let longer = format!("{source}{}\n", line.concat());
            match assemble(&longer) {
                Ok(_) => source = longer,
                Err(error) => prop_assert!((1..=longer.lines().count()).contains(&error.line())),
            }
        }
    }

    #[test]
    fn a_damaged_image_is_refused_or_kept_exactly(at in 0..64_usize, byte in any::<u8>()) {
        let mut bytes = cal("EX|CONSOLE: BSS 3|CON 5").image().to_bytes();
        bytes[at] = byte;
        if let Ok(image) = Image::from_bytes(&bytes) {
            prop_assert_eq!(image.to_bytes(), bytes);
            prop_assert!(assemble(&disassemble(&image)).unwrap().image().words().eq(image.words()));
        }
    }

    #[test]
    fn causes_and_instruction_times_sum_to_the_total(program in program(), settings in settings()) {
        let mut machine = boot(&program, settings, 1);
        let mut observed = 0;
        let stop = machine.run_observed(Time::from_micros(300), &mut |e: Executed| observed += e.time.as_picos());
        prop_assert_eq!(machine.breakdown(0).total(), machine.clocks());
        prop_assert!(stop != Stop::Limit || observed == machine.elapsed().as_picos());
    }

    #[test]
    fn slices_give_the_same_result_as_one_run(
        program in program(),
        settings in settings(),
        cpus in 1..=4_usize,
        slice in 1..3000_u64,
    ) {
        let end = Time::from_micros(100);
        let [mut whole, mut sliced] = [(); 2].map(|()| boot(&program, settings, cpus));
        for nanos in (0..end.as_nanos()).step_by(slice as usize) {
            sliced.run(Time::from_nanos(nanos));
        }
        let stop = whole.run(end);
        prop_assert_eq!(sliced.run(end), stop);
        prop_assert_eq!(whole.elapsed(), sliced.elapsed());
        if stop == Stop::Limit {
            prop_assert_eq!(outcome(&whole), outcome(&sliced));
        }
    }

    #[test]
    fn running_equals_stepping(program in finite_program(), settings in settings(), cpus in 1..=4_usize) {
        let mut stepped = boot(&program, settings, cpus);
        let stop = (0..10_000).find_map(|_| stepped.step());
        prop_assert_eq!(stop, Some(Stop::Exit));
        prop_assert_eq!(outcome(&stepped), outcome(&run_to_exit(&program, settings, cpus)));
        for cpu in 0..cpus {
            prop_assert_eq!(stepped.breakdown(cpu).total(), stepped.clocks());
        }
    }

    #[test]
    fn a_trace_changes_nothing_and_accounts_for_every_clock(
        program in finite_program(),
        settings in settings(),
        cpus in 1..=4_usize,
    ) {
        let mut machine = boot(&program, settings, cpus);
        let mut spent = vec![Breakdown::default(); cpus];
        let mut reserved_until = BTreeMap::new();
        let stop = (0..10_000).find_map(|_| {
            let (traced, stop) = machine.step_traced();
            if let Some(step) = traced {
                let (cpu, Pipeline { held, issuing, work, .. }) = (step.executed.cpu, step.pipeline.unwrap());
                assert_eq!(step.began, spent[cpu].total().get());
                let issued = (spent[cpu] + held).total();
                assert_eq!(step.issued, issued.get());
                spent[cpu] = spent[cpu] + held + issuing;
                assert!([issued, work.started, work.first_result, work.finished].is_sorted());
                assert!(work.chained || work.started == issued);
                assert!(!work.chained || !settings.contains("chaining=off"));
                if let Some((resource, until)) = work.reserved {
                    assert!(reserved_until.insert((cpu, resource), until) <= Some(issued));
                }
            }
            stop
        });
        prop_assert_eq!(stop, Some(Stop::Exit));
        prop_assert_eq!(outcome(&machine), outcome(&run_to_exit(&program, settings, cpus)));
        for (cpu, spent) in spent.into_iter().enumerate() {
            let rest = machine.breakdown(cpu) - spent;
            prop_assert_eq!(rest.total(), rest[Cause::Idle]);
        }
    }

    #[test]
    fn the_floating_multiplier_multiplies_24_bit_integers(x in 0..1_u64 << 24, y in 0..1_u64 << 24) {
        let mut machine = boot(&cal("S3 S1*FS2|EX"), "", 1);
        machine.cpu_mut(0).set_s(1, x << 24);
        machine.cpu_mut(0).set_s(2, y << 24);
        machine.run(LIMIT);
        prop_assert_eq!(machine.cpu(0).s(3), x * y);
    }

    #[test]
    fn division_by_reciprocal_is_within_four_units(a in 1.0..1e9_f64, b in 1.0..1e9_f64) {
        let source = format!("S1 ={a:?},0|S2 ={b:?},0|S3 /HS2|S4 S3*IS2|S5 S1*FS3|S6 S5*FS4|EX");
        let machine = run_to_exit(&cal(&source), "", 1);
        let unit = |word: u64| 2_f64.powi((word >> 48) as i32 - 0o40000 - 48);
        let [a, b, quotient] = [1, 2, 6].map(|n| machine.cpu(0).s(n));
        let value = |word: u64| (word & ((1 << 48) - 1)) as f64 * unit(word);
        prop_assert!((value(quotient) - value(a) / value(b)).abs() < 4.0 * unit(quotient));
    }
}

//! Each tier against `step()`, on random programs.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use sim_cray::{Assembly, Executed, Instruction, InstructionSet, Machine, Stop, Tier, Time};

use crate::tiers::{assert_mostly, check_tiers, seeded};
use crate::{boot, cal, cal_for, model};

/// Random references stay within this.
const WORDS: usize = 2048;

/// Lines that random bits seldom give. `@` stands for the label of some line.
const CHOSEN: &[&str] = &[
    "SM01 1,TS|S1 5,0|5,0 S2|SM01 0",
    "VL A3",
    "A3 5|VL A3",
    "A3 7|VL A3|V3 S7+V2|V2 V3\\V1",
    "CMR",
    "DBM",
    "EBM",
    "A2 SB1",
    "SB1 A4",
    "S3 RT",
    "S4 RT|S5 S5+S4|A5 S5",
    "S6 =X'9E3779B97F4A7C15,0|S7 S7+S6",
    "A0 A1|V1 ,A0,A2|,A0,1 V2",
    // Transfers that overtake each other.
    "A2 64|A0 A4|V1 ,A0,A2",
    "A2 16|A0 2000|V2 ,A0,A2|V3 V2+V1|V4 ,A0,1|,A0,1 V3",
    "A2 32|A0 2000|,A0,A2 V5|T00,A2 ,A0|S1 T01",
    "A2 'A'R|CONSOLE,0 A2",
    "JAZ @",
    "JSM @",
    "S0 RT|S0 S0<62|JSP @",
    "S0 S7<9|JSM @",
    "R ROUTINE",
    // The program changes itself, both in and out of the buffers.
    "S1 W.@,0|W.@,0 S1",
    "S2 W.PATCH,0|S1 1|S2 S2\\S1|W.PATCH,0 S2|R PATCH",
];

/// The text of any instruction of `set` that starts with one of these parcels.
fn instruction(
    set: InstructionSet,
    first_parcels: impl Strategy<Value = u16>,
) -> impl Strategy<Value = String> {
    (first_parcels, 0..128_u16, select(&[0, 0, 0, 0x8000]))
        .prop_map(
            move |(first, second, third)| match set.mode().parcel_count(first) {
                3 => Instruction::decode(set.mode(), &[first & !0o77, second, third]),
                _ => Instruction::decode(set.mode(), &[first, second]),
            },
        )
        .prop_filter("defined", move |it| {
            it.is_defined() && it.feature().is_none_or(|f| set.has(f))
        })
        .prop_map(|instruction| instruction.to_string())
}

fn line(set: InstructionSet) -> impl Strategy<Value = String> {
    let among = |first_parcels: std::ops::Range<u16>| instruction(set, first_parcels);
    prop_oneof![
        4 => among(0o020000..0o034000),
        6 => among(0o040000..0o100000),
        3 => among(0o020000..u16::MAX),
        3 => select(CHOSEN).prop_map(str::to_owned),
    ]
}

/// A loop over up to six buffers of code, with branches and calls, which ends in the end.
fn program(settings: &'static str) -> impl Strategy<Value = Assembly> {
    let set = model(settings).instruction_set();
    let length = select(&[4, 30, 450]);
    let lines = length.prop_flat_map(move |most| vec((line(set), any::<Index>()), 1..most));
    (lines, select(&["DRI", "DRI", "DRI", "DRI|EFI", "ERI"])).prop_map(move |(lines, modes)| {
        let labelled = lines.iter().enumerate().map(|(n, (line, target))| {
            let ahead = n + 1 + target.index(8).min(lines.len() - n - 1);
            format!("L{n}: {}|", line.replace('@', &format!("L{ahead}")))
        });
        let (body, end) = (labelled.collect::<String>(), lines.len());
        cal_for(
            settings,
            &format!(
                "{modes}|{body}L{end}: S0 RT|S0 S0>15|JSZ L0|EX
             ROUTINE: S7 S7+S1|J B00|ALIGN|PATCH: PASS|PASS|PASS|S7 S7+S2|J B00
             ALIGN|CONSOLE: BSS 3"
            ),
        )
    })
}

/// Other models, with what the chosen lines need, and other shapes of memory.
const MODELS: &[&str] = &[
    "priority_slack=0",
    "priority_slack=3 banks=16 chain_slot=on result_paths=on",
    "xmp22",
    "cray1 has_controls=on has_shared_registers=on",
    "cray1 has_controls=on has_shared_registers=on cpus=4 ports=3 priority_slack=1",
    "ymp",
    "ymp",
    "ymp priority_slack=0 buffer_words=4 vector_length=128",
    "vector_length=8 buffer_words=8",
];

/// A program, the settings of its machine, and a number of CPUs that the machine has.
fn run() -> impl Strategy<Value = (Assembly, &'static str, usize)> {
    prop_oneof![settings(), select(MODELS)].prop_flat_map(|settings| {
        (
            program(settings),
            Just(settings),
            1..=model(settings).cpus(),
        )
    })
}

pub fn settings() -> impl Strategy<Value = &'static str> {
    select(&[
        "",
        "",
        "banks=4 bank_busy=32",
        "chaining=off ports=1 index_hold=9 branch_hold=0",
        "second_logical=on ports=2 shared_access=5 branch_hold=100 transmit=7",
        "interleave=32 shared_access=9",
        "interleave=1024 banks=16",
    ])
}

pub fn state(machine: &mut Machine) -> impl PartialEq + std::fmt::Debug + use<> {
    let cpus = (0..machine.cpus()).map(|n| (machine.cpu(n).clone(), machine.breakdown(n)));
    let counts = [
        machine.clocks().get(),
        machine.instructions(),
        machine.vector_instructions(),
        machine.buffer_misses(),
    ];
    let memory = machine.memory().words()[..WORDS].to_vec();
    let (cpus, cluster) = (cpus.collect::<Vec<_>>(), machine.cluster(1).clone());
    (
        counts,
        cpus,
        memory,
        cluster,
        machine.console().take_output(),
    )
}

fn observe(machine: &mut Machine, limit: Time) -> (Stop, Vec<Executed>) {
    let mut seen = Vec::new();
    let stop = machine.run_observed(limit, &mut |executed| seen.push(executed));
    (stop, seen)
}

#[test]
fn a_run_ends_as_stepping_does() {
    let cases = run();
    check_tiers(
        &seeded(200),
        60,
        cases,
        |tier, (program, settings, cpus)| {
            let [mut fast, mut stepped] = [(); 2].map(|()| boot(&program, settings, cpus));
            fast.set_tier(tier);
            let stop = fast.run(Time::from_millis(20));
            // A program that has overwritten itself may never end.
            prop_assume!(stop != Stop::Limit);
            prop_assert_eq!((0..5_000_000).find_map(|_| stepped.step()), Some(stop));
            // After a fault, the other CPUs of a run may be ahead in their own registers.
            if stop == Stop::Exit || cpus == 1 {
                prop_assert_eq!(state(&mut fast), state(&mut stepped));
            }
            Ok(fast.tier_counters())
        },
    );
}

#[test]
fn every_slice_ends_as_an_observed_run_does() {
    let slices = vec((prop_oneof![1..500_u64, 1..40_000_u64], 0..5), 1..40);
    let cases = (run(), slices, any::<bool>());
    check_tiers(&seeded(200), 50, cases, |tier, case| {
        let ((program, settings, cpus), slices, stop_on_output) = case;
        let [mut fast, mut observed] = [(); 2].map(|()| boot(&program, settings, cpus));
        fast.set_tier(tier);
        fast.console().stop_on_output(stop_on_output);
        observed.console().stop_on_output(stop_on_output);
        for (nanos, kind) in slices {
            let limit = observed.elapsed() + Time::from_nanos(nanos);
            // Some slices are observed on both, to show that the fast path writes back all state.
            if kind == 0 {
                prop_assert_eq!(observe(&mut fast, limit), observe(&mut observed, limit));
            } else {
                prop_assert_eq!(fast.run(limit), observe(&mut observed, limit).0);
            }
            prop_assert_eq!(state(&mut fast), state(&mut observed));
        }
        prop_assert_eq!(observed.tier_counters().highest_tier(), Tier::Reference);
        Ok(fast.tier_counters())
    });
}

/// Any instruction but a jump, an exit or one that changes a mode.
fn straight_instruction(set: InstructionSet) -> impl Strategy<Value = String> {
    let first_parcel = prop_oneof![
        1 => 0o002000..0o002010_u16,
        1 => 0o003000..0o003100_u16,
        12 => 0o020000..0o040000_u16,
        24 => 0o040000..0o100000_u16,
        8 => 0o100000..0o140000_u16,
        16 => 0o140000..0o160000_u16,
        6 => 0o174000..=u16::MAX,
    ];
    instruction(set, first_parcel).prop_filter("not a wait", |text| !text.ends_with("TS"))
}

/// Gives every register a new value. Half of the A registers are small enough for shift counts.
fn scramble(machine: &mut Machine, length: usize, mut seed: u64) {
    let mut random = || {
        seed = seed.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
        seed ^ seed >> 29
    };
    let cpu = machine.cpu_mut(0);
    for n in 0..8 {
        cpu.set_a(n, random() as u32 >> [0, 24][random() as usize >> 9 & 1]);
        cpu.set_s(n, random() >> [0, 40][random() as usize >> 9 & 1]);
        cpu.v_mut(n).fill_with(&mut random);
    }
    for n in 0..64 {
        cpu.set_b(n, random() as u32);
        cpu.set_t(n, random());
    }
    cpu.set_vm(random());
    cpu.set_vl(length);
}

/// A loop left to itself soon works on little but zeros. This one runs until it is hot, and is then
/// given fresh operands every pass or two.
#[test]
fn a_hot_loop_computes_as_an_observed_run_does() {
    let length = prop_oneof![1..=17_usize, 1..=256_usize];
    let bodies = select(&["", "", "ymp", "cray1 has_controls=on", "vector_length=256"])
        .prop_flat_map(|settings| {
            let instruction = straight_instruction(model(settings).instruction_set());
            (Just(settings), vec(instruction, 1..8))
        });
    let cases = (bodies, length, any::<u64>());
    check_tiers(
        &seeded(600),
        90,
        cases,
        |tier, ((settings, body), length, seed)| {
            let program = cal_for(
                settings,
                &format!("DRI|J TOP|ALIGN|TOP: {}|J TOP", body.join("|")),
            );
            let [mut fast, mut observed] = [(); 2].map(|()| boot(&program, settings, 1));
            fast.set_tier(tier);
            for slice in 0..40 {
                let nanos = if slice < 4 { 100_000 } else { 400 + 20 * slice };
                let limit = observed.elapsed() + Time::from_nanos(nanos);
                scramble(&mut fast, length, seed ^ slice);
                scramble(&mut observed, length, seed ^ slice);
                prop_assert_eq!(fast.run(limit), observe(&mut observed, limit).0);
                prop_assert!(state(&mut fast) == state(&mut observed), "slice {}", slice);
            }
            Ok(fast.tier_counters())
        },
    );
}

/// Each pass changes a line of code, until the block cache is full.
#[test]
fn code_that_never_stops_changing_survives_a_flush() {
    let program = cal("TOP: S1 S1+S2|S2 1|COUNT,0 S1|J ONE|COUNT: CON 0
         ALIGN|ONE: J TWO|ALIGN|TWO: J THREE|ALIGN|THREE: J FOUR|ALIGN|FOUR: J TOP");
    let [mut fast, mut observed] = [(); 2].map(|()| boot(&program, "", 2));
    let limit = Time::from_millis(80);
    assert_eq!(fast.run(limit), Stop::Limit);
    observed.run_observed(limit, &mut |_: Executed| {});
    assert_eq!(state(&mut fast), state(&mut observed));
    assert!(fast.tier_counters().flushes > 0);
}

/// Five lines never all fit in the buffers, so each pass fetches `PATCH` afresh. Every pass turns it
/// from `A4 0` to `A4 1` or back, by a scalar store or a vector one.
#[test]
fn a_store_into_hot_code_is_seen_at_the_next_fill() {
    let hops: String = (0..4).map(|n| format!("J L{n}|ALIGN|L{n}: ")).collect();
    for store in ["W.PATCH,0 S2", "V1,A7 S2|,A0,1 V1", "V1,A7 S2|,A0,A2 V1"] {
        let program = cal(&format!(
            "VL 1|A2 2000|TOP: S2 W.PATCH,0|S4 1|S4 S4<48|S2 S2\\S4|A0 W.PATCH|{store}
             {hops}J PATCH|ALIGN|PATCH: A4 0|A5 A5+A4|A2 A2-1|A0 A2|JAN TOP|EX"
        ));
        let mut machine = boot(&program, "", 1);
        assert_eq!(machine.run(Time::from_secs(1)), Stop::Exit);
        assert_eq!(machine.cpu(0).a(5), 1000, "{store}");
        assert_mostly(Tier::Jit, machine.tier_counters());
    }
}

#[test]
fn the_tier_is_the_fastest_until_it_is_set_and_outlasts_a_load() {
    let program = cal("TOP: A1 A1+1|S1 0,A1|J TOP");
    let mut machine = boot(&program, "", 2);
    machine.run(Time::from_millis(2));
    assert_mostly(Tier::Jit, machine.tier_counters());
    for tier in Tier::ALL {
        machine.set_tier(tier);
        machine.load(program.image()).unwrap();
        machine.run(Time::from_millis(2));
        assert_mostly(tier, machine.tier_counters());
    }
}

#[test]
fn lowering_the_tier_stops_the_higher_ones() {
    let mut machine = boot(&cal("TOP: A1 A1+1|J TOP"), "", 1);
    let [hot, cached, reference] = [Tier::Jit, Tier::Cached, Tier::Reference].map(|tier| {
        machine.set_tier(tier);
        machine.run(machine.elapsed() + Time::from_millis(1));
        machine.tier_counters()
    });
    assert_mostly(Tier::Jit, hot);
    assert!(cached.cached > hot.cached && reference.reference > cached.reference);
    assert_eq!((reference.jit, reference.cached), (hot.jit, cached.cached));
}

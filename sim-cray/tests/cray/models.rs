//! What sets the Cray-1, the two-CPU X-MP and the Y-MP apart from the X-MP/48. Expected values are
//! worked out from the rules, not from the code.

use sim_cray::{
    Cause, FaultKind, Feature, Instruction, Machine, MachineError, Mode, Origin, Stop, WordAddress,
    float,
};

use crate::timing::{check, clocks_with, trace};
use crate::{LIMIT, boot, cal_for, model, run_to_exit};

fn run(settings: &str, lines: &str) -> Machine {
    run_to_exit(&cal_for(settings, &format!("{lines}|EX")), settings, 1)
}

fn fault(settings: &str, lines: &str) -> Option<sim_cray::Fault> {
    match boot(&cal_for(settings, &format!("{lines}|EX")), settings, 1).run(LIMIT) {
        Stop::Fault(fault) => Some(fault),
        _ => None,
    }
}

#[test]
fn each_model_has_the_figures_of_crays_own_table() {
    let names = "clock cpus banks bank_busy scalar_load buffer_words memory".split(' ');
    for (name, figures) in [
        ("cray1", [12_500, 1, 16, 4, 11, 16, 1]),
        ("xmp22", [9500, 2, 16, 4, 14, 32, 2]),
        ("xmp48", [9500, 4, 64, 4, 14, 32, 8]),
        ("ymp", [6000, 8, 256, 5, 17, 32, 32]),
    ] {
        let model = model(name);
        for (wanted, value) in names.clone().zip(figures) {
            let parameter = model
                .parameters()
                .iter()
                .find(|p| p.name == wanted)
                .unwrap();
            assert_eq!(
                (parameter.value, parameter.origin),
                (value, Origin::Sourced),
                "{name} {wanted}"
            );
        }
        let (most, asked) = (figures[1] as usize, figures[1] as usize + 1);
        assert_eq!(
            Machine::new(model, asked).err(),
            Some(MachineError::CpuCount { asked, most })
        );
    }
}

#[test]
fn an_instruction_that_a_model_lacks_is_a_fault_that_names_the_models_with_it() {
    const X_MP_ON: &str = "xmp48, xmp416, xmp22, ymp";
    const FOUR_CPUS_ON: &str = "xmp48, xmp416, ymp";
    for (instructions, having) in [
        ("V1 PV2|V1 QV2|PCI S1|CCI|ECI|DCI", X_MP_ON),
        ("A1 VL|S1 SR0|CMR|EBM|DBM|ERI|DRI", X_MP_ON),
        (
            "SM01 1,TS|SM01 0|SM01 1|A1 SB2|SB2 A1|S1 ST2|ST2 S1|S1 SM|SM S1|CLN 1",
            X_MP_ON,
        ),
        ("V1 ,A0,V2|,A0,V2 V1|V1,VM V2,Z|V1,VM V2,M", FOUR_CPUS_ON),
        ("VWD 16/O'011400,16/0", "xmp48, xmp416"),
    ] {
        for (instruction, name) in
            itertools::iproduct!(instructions.split('|'), ["cray1", "xmp22", "xmp48", "ymp"])
        {
            let said = fault(name, &format!("PASS|{instruction}")).map(|fault| fault.to_string());
            assert_eq!(
                said.is_none(),
                having.contains(name),
                "{instruction} on {name}"
            );
            assert!(
                said.is_none_or(|said| said.ends_with(&format!("(try {having})"))),
                "{instruction}"
            );
        }
    }
    assert_eq!(
        fault("cray1", "V1 ,A0,V2").unwrap().kind,
        FaultKind::Lacks(Feature::Gather)
    );
    assert_eq!(fault("cray1 has_gather=on", "V1 ,A0,V2"), None);
}

#[test]
fn a_jump_past_a_small_memory_is_a_fault() {
    assert_eq!(
        fault("cray1", "J O'20000000").unwrap().kind,
        FaultKind::ProgramRange
    );
    assert_eq!(
        fault("xmp22", "J O'20000000").unwrap().kind,
        FaultKind::ErrorExit
    );
}

#[test]
fn the_cray_1_divides_in_3_times_64_and_38() {
    let divide = "V3 /HV2|V5 V1*FV3|V4 V3*IV2|V6 V4*FV5|S1 V6,A2";
    assert_eq!(clocks_with("cray1", 64, divide) - 1, 3 * 64 + 38);
}

#[test]
#[rustfmt::skip]
fn the_cray_1_has_one_chain_slot() {
    // A sum's slot is at 3 + 2, and it is free at VL + 5.
    check("cray1", &[
        ("V1 V2+V3|V4 V1&V5", 64, 5 + 1),
        ("V1 V2+V3|PASS|PASS|PASS|PASS|V4 V1&V5", 64, 5 + 1),
        ("V1 V2+V3|PASS|PASS|PASS|PASS|PASS|V4 V1&V5", 64, 69 + 1),
        // Two operands must have the same slot. A logical's is at 2 + 2.
        ("V1 V2+V3|V4 V5&V6|V7 V1+FV4", 64, 5 + 1),
        ("V4 V5&V6|V1 V2+V3|V7 V1+FV4", 64, 1 + 69 + 1),
        ("V1 ,A0,1|V2 V1+V3", 64, 9 + 1),
        // Neither a load with gaps nor a store chains.
        ("A3 8|V1 ,A0,A3|V2 V1+V3", 64, 1 + (31 * 4 + 2) + 9 + 1),
        ("V1 V2+V3|,A0,1 V1", 64, 69 + 1),
    ]);
    check("cray1 chain_slot=off", &[("V1 V2+V3|V4 V1&V5", 64, 2)]);
}

#[test]
#[rustfmt::skip]
fn the_cray_1_holds() {
    check("cray1", &[
        // An operand is free at VL, the unit at VL + 4, and under 5 elements cost as much as 5.
        ("V1 V2+V3|V4 V2&V5", 10, 10 + 1),
        ("V1 V2+V3|V4 V5+V6", 10, 14 + 1),
        ("V1 V2+V3|S1 V1,A2", 1, 5 + 5 + 1),
        // One port.
        ("V1 ,A0,1|V2 ,A0,1", 10, 14 + 1),
        (",A0,1 V1|S1 20,0", 10, 15 + 2),
        ("S1 0,0|S2 S1", 1, 11 + 1),
        // Nothing issues during a block transfer.
        ("T00,A2 ,A0|PASS", 1, 2 + 14 + 1),
        (",A0 B00,A2|PASS", 1, 2 + 6 + 1),
        // Two results would land together, but only one file's can.
        ("S1 S2+S3|S4 S4<1|PASS", 1, 4),
        ("S1 S2+S3|A4 A2+A2|PASS", 1, 3),
        ("A1 A2+A2|A3 1", 1, 3),
        ("A0 0|JAZ NEXT", 1, 8),
    ]);
    assert_eq!(run("cray1", "S1 S2+S3|S4 S4<1").breakdown(0)[Cause::Unit].get(), 1);
    check("", &[("S1 S2+S3|S4 S4<1|PASS", 1, 3)]);
}

#[test]
fn the_cray_1_has_buffers_of_16_words() {
    assert_eq!(trace("cray1", "PASS|J FAR|ORG 144|FAR: EX").0, [5, 9 + 1]);
    assert_eq!(trace("xmp48", "PASS|J FAR|ORG 144|FAR: EX").0, [5, 1]);
    assert_eq!(
        trace("cray1 banks=8", "PASS|J FAR|ORG 144|FAR: EX").0,
        [5, 13 + 1]
    );
    let program = format!("A1 9|TOP: {}A1 A1-1|A0 A1|JAN TOP|EX", "PASS|".repeat(300));
    assert_eq!(
        [trace("cray1", &program).1, trace("xmp48", &program).1],
        [5 * 9, 3]
    );
}

/// The idiom for a sum: each of the last eight elements gathers every eighth operand.
#[test]
fn a_cray_1_register_that_is_operand_and_result_feeds_back() {
    let sums = |settings, instruction: &str, encode: fn(u64) -> u64| {
        let mut machine = boot(
            &cal_for(settings, &format!("A1 61|VL A1|{instruction}|EX")),
            settings,
            1,
        );
        for n in 0..64 {
            machine.cpu_mut(0).v_mut(1)[n] = encode(n as u64);
            machine.cpu_mut(0).v_mut(2)[n] = encode(1000 + n as u64);
        }
        assert_eq!(machine.run(LIMIT), Stop::Exit);
        (machine.cpu(0).v(2).to_vec(), machine.flops())
    };
    let expected = |lag: usize, encode: fn(u64) -> u64| {
        let element = |n: u64| match n {
            ..61 => 1000 + (0..=n).rev().step_by(lag).sum::<u64>(),
            _ => 1000 + n,
        };
        Vec::from_iter((0..64).map(element).map(encode))
    };
    let real = |n| float::from_f64(n as f64).unwrap();
    assert_eq!(
        sums("cray1", "V2 V1+FV2", real),
        (expected(6 + 2, real), 61)
    );
    assert_eq!(sums("cray1", "V2 V2+V1", |n| n).0, expected(3 + 2, |n| n));
    assert_eq!(sums("xmp48", "V2 V2+V1", |n| n).0[60], 1000 + 60 + 60);
}

/// The parcels are those that cray-sim decodes as the same instructions.
#[test]
fn y_mode_constants_have_three_parcels_with_the_low_half_first() {
    let set = model("ymp").instruction_set();
    for (text, parcels) in [
        ("A1 305419896", &[0o020100, 0x5678, 0x1234][..]),
        ("A2 -65538", &[0o021200, 1, 1]),
        ("S3 4294967295", &[0o040300, 0xffff, 0xffff]),
        ("S4 -4294967296", &[0o041400, 0xffff, 0xffff]),
        ("A5 O'200001,A6", &[0o106500, 1, 1]),
        ("-1,A1 A2", &[0o111200, 0xffff, 0xffff]),
        ("S7 ,A3", &[0o123700, 0, 0]),
        ("O'20,0 S1", &[0o130100, 16, 0]),
        ("JAZ O'200001", &[0o010001, 1]),
        ("V1 S2*V3", &[0o166123]),
    ] {
        assert_eq!(
            Instruction::parse(text, set).unwrap().parcels(),
            parcels,
            "{text}"
        );
        assert_eq!(Instruction::decode(Mode::Y, parcels).to_string(), text);
    }
    assert!(!Instruction::decode(Mode::Y, &[0o020101]).is_defined());
    let refusal = |text, model: &str| {
        Instruction::parse(text, crate::model(model).instruction_set())
            .unwrap_err()
            .to_string()
    };
    assert!(refusal("V1 S2*V3", "xmp48").contains("needs Y-mode, which came with the Y-MP"));
    assert!(refusal("V1 S2*IV3", "ymp").contains("Y-mode has no"));
    assert!(refusal("A1 5000000", "xmp22").contains("out of range"));
}

#[test]
fn y_mode_has_32_bit_addresses() {
    let machine = run(
        "ymp",
        "A1 X'7FFFFFFF|A2 A1+1|S1 +A2|S2 A2|A3 -3|A4 A1*A3|B07 A3|S3 -X'80000001
         A0 A2|JAM MINUS|ERR|MINUS: A5 30000000|S4 7|1,A5 S4|A6 30000003|S5 -2,A6
         A0 A5|V1 ,A0,1|S6 =X'380000000,0|S7 =X'FFFFFFFF0000,0|V2,A0 S7|V3 S6*V2",
    );
    let cpu = machine.cpu(0);
    assert_eq!(
        [cpu.a(2), cpu.a(4), cpu.b(7)],
        [1 << 31, 0x8000_0003, 0xffff_fffd]
    );
    assert_eq!(
        [1, 2, 3].map(|n| cpu.s(n).cast_signed()),
        [-1 << 31, 1 << 31, -0x8000_0001]
    );
    assert_eq!(
        [machine.memory().words()[30_000_001], cpu.s(5), cpu.v(1)[1]],
        [7; 3]
    );
    assert_eq!(cpu.v(3)[1], 0xffff_fff9);
    let beyond = FaultKind::OperandRange(WordAddress::new(32 << 20));
    assert_eq!(fault("ymp", "S1 33554432,0").unwrap().kind, beyond);
}

#[test]
fn an_instruction_of_three_parcels_may_straddle_two_buffers() {
    for before in ["PASS|PASS", "PASS|PASS|PASS"] {
        let lines = format!("ORG 31|{before}|S1 X'12345678|EX");
        assert_eq!(run("ymp", &lines).cpu(0).s(1), 0x1234_5678);
        assert!(trace("ymp", &lines).0.ends_with(&[16 + 2, 1]));
    }
}

#[test]
fn a_y_mp_subsection_takes_a_reference_every_five_periods() {
    let load = |stride| clocks_with("ymp", 64, &format!("A3 {stride}|PASS|V1 ,A0,A3|S1 V1,A2"));
    for (stride, subsections) in [(4, 8), (8, 4), (16, 2), (32, 1)] {
        let last_reference = (63 / subsections * 5 + 63 % subsections).max(63);
        assert_eq!(load(stride) - load(1), last_reference - 63, "{stride}");
    }
    // These are different banks of one subsection, and then of two.
    check(
        "ymp",
        &[
            ("S1 0,0|S2 32,0|S3 S2", 1, 5 + 17 + 1),
            ("S1 0,0|S2 4,0|S3 S2", 1, 2 + 17 + 1),
        ],
    );
}

#[test]
fn a_longer_register_has_a_longer_mask() {
    let settings = "vector_length=256";
    let lines = "A1 200|VL A1|S1 9|A2 199|V1,A2 S1|A2 70|V1,A2 S1|V2,VM V1,N|V3 S1!V0&VM|S2 VM
         A3 VL|S3 -1|VM S3|V4 S1!V0&VM|A1 257|VL A1|A4 VL";
    let machine = run(settings, lines);
    let cpu = machine.cpu(0);
    assert_eq!(cpu.v(2)[..3], [70, 199, 0]);
    let set = |register: usize| Vec::from_iter((0..256).filter(|&n| cpu.v(register)[n] == 9));
    assert_eq!((set(3), set(4)), (vec![70, 199], Vec::from_iter(0..64)));
    assert_eq!((cpu.s(2), cpu.a(3), cpu.a(4)), (0, 200, 1));
    assert_eq!(run("vector_length=16", "A1 20|VL A1|A2 VL").cpu(0).a(2), 4);
}

//! Checks against figures from outside: real machines, and another simulator.

use serde_json::{Value, json};
use sim_cray::{Stop, Symbol, assemble};

use crate::{LIMIT, address_of, assemble_for, boot, cal_for, run_to_exit};

/// The probes ran in X-mode, but for the last, which times a constant of three parcels.
#[test]
fn cray_blitz_clock_probes_read_as_on_the_hardware() {
    let probe = |made_for, machine, lines| {
        let program = cal_for(made_for, &format!("S1 RT|{lines}|NEXT: S2 RT|EX"));
        let machine = run_to_exit(&program, machine, 1);
        machine.cpu(0).s(2) - machine.cpu(0).s(1)
    };
    for (made_for, machine, readings) in [
        ("xmp22", "xmp22", [6, 10]),
        ("xmp48", "xmp48", [6, 10]),
        ("xmp48", "ymp", [7, 11]),
        ("ymp", "ymp", [7, 11]),
    ] {
        let probes = ["A1 A2*A3|S3 S3<1|A1 1", "A0 1|JAN NEXT"];
        assert_eq!(
            probes.map(|lines| probe(made_for, machine, lines)),
            readings
        );
    }
    assert_eq!(probe("ymp", "ymp", "S3 100"), 3);
}

fn check_kernel(source: &str, expected: &str) {
    let expected: Value = serde_json::from_str(expected).unwrap();
    let assembly = assemble(source).unwrap();
    let parcels: Vec<_> = assembly
        .listing()
        .iter()
        .flat_map(|line| line.parcels.clone())
        .collect();
    assert_eq!(Value::from(parcels), expected["parcels"]);
    assert_eq!(assembly.image().start().get(), expected["p"]);

    let machine = run_to_exit(&assembly, "", 1);
    let hex = |word: u64| format!("{word:016x}");
    assert_eq!(machine.instructions(), expected["instructions"]);
    assert_eq!(hex(machine.cpu(0).s(7)), expected["final"]["s"]["7"]);
    assert_eq!(
        hex(machine.memory().words()[512]),
        expected["final"]["mem"]["512"]
    );
}

#[test]
fn the_scalar_kernel_gives_its_checksum() {
    check_kernel(
        include_str!("../data/scalar.cal"),
        include_str!("../data/scalar.json"),
    );
}

#[test]
fn the_vector_kernel_gives_its_checksum() {
    check_kernel(
        include_str!("../data/vector.cal"),
        include_str!("../data/vector.json"),
    );
}

const TWO: u64 = 0x4002_8000_0000_0000;
const THREE: u64 = 0x4002_c000_0000_0000;

/// Hockney's r-infinity in Mflop/s and n-half in flops, from the line through two lengths.
/// With B = 2 and C = 3, every element of A must come out as `result`.
fn hockney(entry: &str, flops: u32, result: u64, settings: &str) -> (f64, f64) {
    let assembly = assemble_for(settings, include_str!("../data/hockney.cal"));
    let [a, b, c] = ["A", "B", "C"].map(|name| address_of(&assembly, name));
    let Some(Symbol::Parcel(start)) = assembly.symbol(entry) else {
        panic!("{entry} is not a label");
    };
    let [short, long] = [64, 8192].map(|length| {
        let mut machine = boot(&assembly, settings, 1);
        machine.memory_mut().words_mut()[b..][..length].fill(TWO);
        machine.memory_mut().words_mut()[c..][..length].fill(THREE);
        machine.cpu_mut(0).set_p(start);
        machine.cpu_mut(0).set_a(7, length as u32);
        assert_eq!(machine.run(LIMIT), Stop::Exit);
        assert_eq!(
            machine.memory().words()[a..][..length],
            vec![result; length]
        );
        (
            f64::from(flops) * length as f64,
            machine.cpu(0).s(7) as f64 * 0.0095,
        )
    });
    let rate = (long.0 - short.0) / (long.1 - short.1);
    (rate, short.1 * rate - short.0)
}

/// `--nocapture` shows the figures as JSON, from which docs/fidelity.md has them.
#[test]
fn hockneys_rates_are_met_within_15_per_cent() {
    let mut loops = Vec::new();
    // Hockney measured the first.
    for settings in ["xmp22", "xmp48"] {
        for (entry, flops, result, measured) in [
            ("DYAD", 1, 0x4003_c000 << 32, 70.0),
            ("TRIAD", 2, 0x4003_e000 << 32, 148.0),
        ] {
            let (rate, half) = hockney(entry, flops, result, settings);
            assert!((rate / measured - 1.0).abs() < 0.15, "{entry}: {rate}");
            loops.push(json!({ "loop": entry, "set": settings, "mflops": rate, "n_half": half }));
        }
    }
    println!("{}", json!({ "loops": loops }));
}

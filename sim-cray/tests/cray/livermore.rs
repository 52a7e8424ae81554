//! Five Livermore kernels in CAL, against their formulas and against the rates of real machines.

use serde_json::json;
use sim_cray::{Stop, Symbol, float};

use crate::{LIMIT, address_of, assemble_for, boot};

/// Each kernel's operations in a pass, and its Mflop/s on an 8.5 ns X-MP and on a Y-MP, from tables
/// D.117 and D.118 in McMahon's source of the test.
const KERNELS: [(u32, u32, [f64; 2]); 5] = [
    (1, 5 * 1001, [183.57, 258.64]),
    (7, 16 * 995, [207.28, 295.48]),
    (9, 17 * 101, [178.50, 251.07]),
    (12, 1000, [81.14, 112.50]),
    (21, 2 * 25 * 101, [117.63, 168.79]),
];

/// Q, R and T; or C0 and DM22 to DM28.
const SCALARS: [f64; 8] = [2.0, 3.0, 5.0, 7.0, 11.0, 13.0, 17.0, 19.0];

/// Two passes of a kernel over the arrays, which start at `U`. Its numbers are small and whole, so
/// the Cray's arithmetic is as exact as the host's.
fn evaluate(kernel: u32, m: &mut [f64], at: impl Fn(&str) -> usize) {
    let [u, x, y, z, px, cx, vy] = ["U", "X", "Y", "Z", "PX", "CX", "VY"].map(|a| at(a) - at("U"));
    let [q, r, t, ..] = SCALARS;
    match kernel {
        1 => (0..1001)
            .for_each(|k| m[x + k] = q + m[y + k] * (r * m[z + k + 10] + t * m[z + k + 11])),
        7 => (0..995).for_each(|k| {
            let u = |n: usize| m[u + k + n];
            let inner = u(3) + r * (u(2) + r * u(1)) + t * (u(6) + q * (u(5) + q * u(4)));
            m[x + k] = u(0) + r * (m[z + k] + r * m[y + k]) + t * inner;
        }),
        9 => (0..101).map(|i| px + 25 * i).for_each(|i| {
            let scaled: f64 = (1..8).map(|n| SCALARS[n] * m[i + 5 + n]).sum();
            m[i] = scaled + SCALARS[0] * (m[i + 4] + m[i + 5]) + m[i + 2];
        }),
        12 => (0..1000).for_each(|k| m[x + k] = m[y + k + 1] - m[y + k]),
        _ => (0..25 * 101).for_each(|n| m[px + n] += 2.0 * m[vy + n % 25] * m[cx + n / 25 * 25]),
    }
}

/// Runs a kernel, checks every word of the arrays, and returns its Mflop/s.
fn rate(kernel: u32, flops: u32, settings: &str) -> f64 {
    let assembly = assemble_for(settings, include_str!("../data/livermore.cal"));
    let arrays = address_of(&assembly, "U")..assembly.end() as usize;
    let Some(Symbol::Parcel(entry)) = assembly.symbol(&format!("K{kernel}")) else {
        panic!("kernel {kernel} has no entry");
    };
    let mut numbers = Vec::from_iter((0..arrays.len()).map(|n| (n * n % 97) as f64 - 40.0));
    let word = |number| float::from_f64(number).unwrap();
    let mut machine = boot(&assembly, settings, 1);
    machine.check_memory_order(true);
    for (address, &number) in arrays.clone().zip(&numbers) {
        machine.memory_mut().words_mut()[address] = word(number);
    }
    (8..)
        .zip(SCALARS)
        .for_each(|(t, scalar)| machine.cpu_mut(0).set_t(t, word(scalar)));
    machine.cpu_mut(0).set_p(entry);
    assert_eq!(machine.run(LIMIT), Stop::Exit);

    evaluate(kernel, &mut numbers, |name| address_of(&assembly, name));
    let results = machine.memory().words()[arrays].iter();
    assert!(
        results.map(|&word| float::to_f64(word)).eq(numbers),
        "kernel {kernel}"
    );
    assert_eq!(machine.flops(), 2 * u64::from(flops));
    let clocks = sim_cray::Clocks::new(machine.cpu(0).t(1) - machine.cpu(0).t(0));
    1e6 * f64::from(flops) / machine.model().time_of(clocks).as_picos() as f64
}

/// `--nocapture` shows the figures as JSON, from which docs/fidelity.md has them. The rows with a
/// setting show what the check can tell apart.
#[test]
fn livermore_rates_are_met_within_8_per_cent() {
    let mut rows = Vec::new();
    for (settings, real) in [
        ("xmp416", 0),
        ("ymp", 1),
        ("xmp416 ports=2", 0),
        ("xmp416 chaining=off", 0),
        ("xmp416 vector_load=14", 0),
        ("xmp416 vector_load=20", 0),
        ("xmp416 bank_busy=8", 0),
    ] {
        let rates = KERNELS.map(|(kernel, flops, _)| rate(kernel, flops, settings));
        let real = KERNELS.map(|(.., rates)| rates[real]);
        let is_met = (rates.iter().zip(real)).all(|(ours, real)| (ours / real - 1.0).abs() < 0.08);
        rows.push(json!({ "machine": settings, "real": real, "mflops": rates }));
        match settings {
            "xmp416" | "ymp" => assert!(is_met, "{settings}: {rates:?}"),
            "xmp416 ports=2" | "xmp416 chaining=off" => assert!(!is_met, "{settings}: {rates:?}"),
            _ => {}
        }
    }
    println!(
        "{}",
        json!({ "kernels": KERNELS.map(|(kernel, ..)| kernel), "rows": rows })
    );
}

#[test]
fn the_kernels_are_right_with_any_length_of_register() {
    for (kernel, flops, _) in KERNELS {
        let rates =
            ["vector_length=16", "", "vector_length=256"].map(|set| rate(kernel, flops, set));
        assert!(rates.is_sorted(), "kernel {kernel}: {rates:?}");
    }
}

//! `f64` on the Cray.

mod daxpy;
mod oracle;
mod random;

use ironmate_compiler::{Options, Package, Target, compile};

use crate::support::{Finish, run_every_way, simulate};
use oracle::Cray;

/// The words that a program printed, one to a line.
fn words(console: &str) -> Vec<u64> {
    let word = |line: &str| line.parse::<i64>().expect(line).cast_unsigned();
    console.lines().map(word).collect()
}

fn run(source: &str) -> crate::support::Run {
    simulate(
        &Package::file("floats.rs", source),
        Options::new(Target::Cray),
        "",
    )
}

/// Requires that the Cray prints each line as the host does.
macro_rules! prints_as_rust {
    ($(($($line:tt)*))*) => {
        let source = concat!("pub fn main() {", $("println!(", stringify!($($line)*), ");\n",)* "}");
        let expected = [$(format!($($line)*) + "\n"),*].concat();
        for (way, console) in run_every_way(&Package::file("floats.rs", source), Target::Cray, "") {
            assert_eq!(console, expected, "{way}");
        }
    };
}

#[test]
fn floats_print_as_in_rust() {
    prints_as_rust! {
        ("{} {} {} {} {}", 0.0, 1.0, -2.5, 0.1, 1234567.125)
        ("{:?} {:?} {:?} {:?} {}", 0.0, 100.0, 1e21, 1.5e-7, 1e15)
        ("{:.2} {:.0} {:.3} {:.1} {:.4}", 1.23456, 7.7, 0.0004, 9.96, -1.0 / 3.0)
        ("[{:8.2}] [{:<8.1}] [{:+08.2}] [{:^7}]", 1.5, -1.26, 2.0, 0.5)
        ("{:e} {:.2e} {:E} {:e}", 1234.5, 0.00012345, 1e300, 0.0)
    }
}

#[test]
#[allow(clippy::unnecessary_cast, reason = "the casts are what is tested")]
fn casts_and_exact_operations_are_rusts() {
    prints_as_rust! {
        ("{} {} {} {}", 2.9 as i32, -2.9 as i64, -1.0 as u64, 300.0 as u8)
        ("{} {} {} {}", 1e30 as i64, -1e30 as i64, 1e30 as u64, 0.99 as usize)
        ("{} {} {} {}", -7_i32 as f64, 200_u8 as f64, 9_usize as f64, (1_i64 << 46) as f64)
        ("{:.6e} {:.6e}", i64::MIN as f64, u64::MAX as f64)
        ("{} {} {} {}", (-2.5_f64).floor(), 2.1_f64.ceil(), (-2.5_f64).round(), 2.75_f64.fract())
        ("{} {} {} {}", 7.5 % 2.0, -7.5 % 2.0, (-1.0_f64).rem_euclid(3.0), 2.0_f64.powi(20))
        ("{} {} {} {}", (-3.0_f64).abs(), 1.0_f64.min(-2.0), 1.0_f64.max(2.0), 144.0_f64.sqrt())
        ("{} {} {} {:?}", 1.0 < 2.0, -1.0 >= 0.5, 0.5 == 0.25 + 0.25, 1.0.partial_cmp(&0.5))
        ("{}", [0.5, 1.5, 2.25].iter().sum::<f64>())
    }
}

#[test]
fn the_elementary_functions_are_good_to_thirteen_digits() {
    macro_rules! cases {
        ($($method:ident($($other:expr)?): $($x:expr),*;)*) => {
            [$({
                let call = stringify!($method($($other)?));
                let host = |x: f64| x.$method($($other)?);
                vec![$((format!("({:?}_f64).{call}", $x), host($x))),*]
            }),*].concat()
        };
    }
    let cases = cases! {
        sqrt(): 2.0, 0.0, 1e-200, 12345.678;
        cbrt(): -27.0, 10.0;
        exp(): 0.0, 1.0, -7.25, 3.5;
        exp_m1(): 1e-9, 2.0;
        ln(): 1.0, 2.0, 0.999755859375, 1e100;
        ln_1p(): 1e-9;
        log10(): 1000.0, 0.3;
        log2(): 8.0, 10.0;
        powf(1.5): 2.0, 0.0, 0.125;
        powi(-3): 1.5;
        sin(): 0.0, 0.5, -2.0, 100.0;
        cos(): 0.0, 1.0, 4.0;
        tan(): 1.0;
        asin(): 0.5, -1.0;
        acos(): 0.25, -0.75;
        atan(): 0.125, 1.0, -40.0;
        atan2(-1.0): 1.0, -0.25;
        hypot(4.0): 3.0;
        sinh(): 0.001, 2.0;
        cosh(): 1.0;
        tanh(): 0.5, -30.0;
    };
    let calls = cases.iter().map(|(call, _)| format!("show({call});\n"));
    let source = format!(
        r#"#[inline(never)] fn show(x: f64) {{ print_number(x.to_bits() as i64); print("\n"); }}
        pub fn main() {{ {} }}"#,
        calls.collect::<String>()
    );
    let results = words(&run(&source).console);
    assert_eq!(results.len(), cases.len());
    for (word, (call, host)) in results.into_iter().zip(cases) {
        let cray = Cray::of_word(word).value();
        assert!(
            (cray - host).abs() <= 1e-13 * host.abs(),
            "{call} is {cray}, not {host}"
        );
    }
}

#[test]
fn constants_and_vectors_of_every_kind_of_table() {
    let source = r#"
        const fn square(x: f64) -> f64 { x * x }
        const AREA: f64 = std::f64::consts::PI * square(2.0) / 3.0;
        const WEIGHTS: [f64; 3] = [0.5, -1.0, 2 as f64];
        fn dot(x: &[f64], y: &[f64]) -> f64 {
            let lanes = Lanes::new(x.len());
            (lanes.load(x, 0) * lanes.load(y, 0)).sum()
        }
        pub fn main() {
            let two = (2 + cpu_number()) as f64;
            assert!(AREA == std::f64::consts::PI * square(two) / 3.0);
            let mut table: Table<f64, 3> = Table([4.0, 9.0, 0.0]);
            let lanes = Lanes::new(3);
            (-lanes.load(&table, 0).sqrt()).abs().store(&mut table, 0);
            let whole = lanes.load(&[-1_i64, 0, 7], 0).to_f64();
            println!("{:.9} {:.9} {}", dot(&table, &WEIGHTS), dot(&WEIGHTS[1..], &table.0[..2]), whole.sum());
        }"#;
    for (way, console) in run_every_way(&Package::file("floats.rs", source), Target::Cray, "") {
        assert_eq!(console, "-2.000000000 4.000000000 6\n", "{way}");
    }
}

#[test]
fn what_has_no_value_is_a_fault() {
    let run = |case: &str| {
        let source =
            format!("pub fn main() -> i64 {{ let zero = cpu_number() as f64;\n({case}) as i64 }}");
        run(&source).finish
    };
    let overflow = run("(zero + 1e300).powi(100)");
    assert!(
        matches!(&overflow, Finish::Stopped(why) if why.contains("Float")),
        "{overflow:?}"
    );
    for (case, cause) in [
        ("1.0 / zero", "zero"),
        ("(zero - 1.0).sqrt()", "negative"),
        ("zero.ln()", "logarithm"),
        (
            "Lanes::new(3).load(&[zero; 4][2..], 0).sum()",
            "out of bounds",
        ),
    ] {
        let Finish::Trapped(trap) = run(case) else {
            panic!("no trap: {case}");
        };
        assert!(trap.cause.contains(cause), "{trap}");
        assert_eq!(trap.place, Some(("floats.rs".into(), 2)), "{case}");
    }
}

#[test]
fn each_refusal_has_a_way_out() {
    for (target, case, way_out) in [
        (
            Target::Nova,
            "let x = 1.5; put_char(x as i16);",
            "scaled integers",
        ),
        (Target::Cray, "let x: f32 = 1.5;", "use `f64`"),
        (Target::Cray, "let x = 1.5 * 2_i64;", "`as f64`"),
        (
            Target::Cray,
            "put_char(f64::INFINITY as i32);",
            "`f64::MAX`",
        ),
    ] {
        let package = Package::file("floats.rs", &format!("pub fn main() {{\n{case} }}"));
        let error = compile(&package, Options::new(target))
            .unwrap_err()
            .to_string();
        assert!(
            error.contains("floats.rs:2:") && error.contains(way_out),
            "{error}"
        );
    }
}

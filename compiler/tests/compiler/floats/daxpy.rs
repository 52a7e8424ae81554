//! The speed of a compiled DAXPY, against the best that we can write in CAL.

use ironmate_compiler::{Options, Package, Target};

use crate::support::{run_every_way, simulate};

const BY_HAND: &str = r#"unsafe extern "C" { safe fn daxpy(a: f64, x: &[f64], y: &mut [f64]); }"#;

/// Three ways to write the loop over the strips.
const LOOPS: [&str; 3] = [
    "let mut i = 0; while i < x.len() { STRIP i += lanes.len(); }",
    "let mut i = 0; while i < x.len() { STRIP i += 64; }",
    "for i in (0..x.len()).step_by(64) { STRIP }",
];

const STRIP: &str = "
    let lanes = Lanes::new((x.len() - i).min(64));
    (a * lanes.load(x, i) + lanes.load(y, i)).store(y, i);";

/// Two calls, so that neither the addresses nor the length are constants. The second is timed.
const MAIN: &str = r#"
    pub fn main() {
        let (mut x, mut y) = ([0.0; 1000], [0.0; 1000]);
        for i in 0..1000 {
            (x[i], y[i]) = (i as f64, 0.5);
        }
        daxpy(0.0, &y[..70], &mut x[..70]);
        let start = clock();
        daxpy(2.0, &x, &mut y);
        print_number((clock() - start) as i64);
        for i in 0..1000 {
            assert!(y[i] == 2.0 * i as f64 + 0.5);
        }
        print("\n");
    }"#;

fn clocks(package: &Package) -> u64 {
    let mut options = Options::new(Target::Cray);
    options.checks = Some(false);
    let run = simulate(package, options, "");
    assert!(run.console.ends_with('\n'), "{:?}", run.finish);
    super::words(&run.console)[0]
}

#[test]
fn a_compiled_daxpy_is_within_15_percent_of_cal() {
    let program = |daxpy: &str| Package::file("daxpy.rs", &format!("{daxpy}{MAIN}"));
    let cal = clocks(&program(BY_HAND).with_assembly("daxpy.cal", include_str!("daxpy.cal")));
    // The machine cannot do better than one element in each clock.
    assert!((1000..1350).contains(&cal), "{cal} clocks");
    for strips in LOOPS {
        let body = strips.replace("STRIP", STRIP);
        let daxpy =
            format!("#[inline(never)] fn daxpy(a: f64, x: &[f64], y: &mut [f64]) {{ {body} }}");
        let rust = clocks(&program(&daxpy));
        println!("{rust} clocks against {cal}: {strips}");
        assert!(
            rust * 100 <= cal * 115,
            "{rust} clocks against {cal}: {strips}"
        );
    }
}

/// The simulator faults if a load overtakes a store, so each of these loops needs its `CMR`.
#[test]
fn strips_that_depend_on_one_another_do_not_overlap() {
    let source = r#"
        fn raise(x: &[f64], at: usize) -> Vector<f64> { Lanes::new(64).load(x, at) + 1.0 }
        #[inline(never)] fn lagged(x: &mut [f64], lag: usize) {
            let mut i = 0;
            while i + 64 + lag <= x.len() { raise(x, i).store(x, i + lag); i += 64; }
        }
        #[inline(never)] fn onward(x: &mut [f64]) {
            for i in (0..x.len() - 64).step_by(64) { raise(x, i).store(x, i + 64); }
        }
        #[inline(never)] fn in_place(x: &mut [f64]) {
            for _ in 0..5 { raise(x, 0).store(x, 0); }
        }
        #[inline(never)] fn to_and_fro(x: &mut [f64]) {
            let (mut a, mut b) = x.split_at_mut(160);
            for _ in 0..3 { for i in [0, 64] { raise(a, i).store(b, i); } (a, b) = (b, a); }
        }
        pub fn main() {
            let mut x = [0.0; 320];
            lagged(&mut x, 1);
            lagged(&mut x, 64);
            onward(&mut x);
            in_place(&mut x);
            to_and_fro(&mut x);
            print_number(x.iter().sum::<f64>() as i64);
        }"#;
    for (way, console) in run_every_way(&Package::file("strips.rs", source), Target::Cray, "") {
        assert_eq!(console, "1915", "{way}");
    }
}

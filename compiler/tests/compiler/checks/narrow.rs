//! An `i32` on the Cray gives rustc's result or a guest fault, and never a wrong answer.

use ironmate_compiler::{Compiled, Options, Package, Target, compile, ir_listing};

use crate::support::{Finish, Loaded, simulate};

const MIN: i32 = -(1 << 23);
const MAX: i32 = (1 << 23) - 1;
const VALUES: [i32; 9] = [MIN, -4096, -1, 1, 3, 12, 23, 2048, MAX];

const SUM: &str = "pub fn main() -> i64 {
    let mut sum = 0;
    for i in 0..10_000 { sum += i; }
    sum as i64
}";

fn build(package: &Package, optimise: bool, check_overflow: Option<bool>) -> Compiled {
    let mut options = Options::new(Target::Cray);
    (options.optimise, options.check_overflow) = (optimise, check_overflow);
    compile(package, options).unwrap_or_else(|error| panic!("{error}"))
}

/// The result of `main`, or `None` after an overflow.
fn run(compiled: &Compiled, typed: &[u8]) -> Option<i64> {
    match Loaded::new(Options::new(Target::Cray), compiled)
        .run(typed)
        .finish
    {
        Finish::Returned(result) => Some(result),
        Finish::Trapped(trap) if trap.cause.contains("24-bit overflow") => None,
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_limits_of_int_are_those_of_the_machine() {
    let source = "type Score = Int; const HALF: Score = Score::MIN / 2;
        pub fn main() -> i64 { let best = Int::MAX - get_char(); (best + HALF) as i64 + i32::MAX as i64 }";
    let run = simulate(
        &Package::file("test.rs", source),
        Options::new(Target::Cray),
        "A",
    );
    let expected = i64::from(MAX - 65 + MIN / 2) + i64::from(i32::MAX);
    assert_eq!(run.finish, Finish::Returned(expected));
}

#[test]
fn lone_files_are_checked_and_crates_are_not() {
    let file = Package::file("sum.rs", SUM);
    let library = Package::new("sum::main").with_crate("sum", [("lib.rs", SUM)]);
    let wrapped = Some((0..10_000).sum::<i64>() << 40 >> 40);
    for optimise in [false, true] {
        let result = |package, check| run(&build(package, optimise, check), &[]);
        assert_eq!(result(&file, None), None);
        assert_eq!(result(&file, Some(false)), wrapped);
        assert_eq!(result(&library, None), wrapped);
        assert_eq!(result(&library, Some(true)), None);
    }
}

#[test]
fn an_operation_traps_exactly_when_its_result_does_not_fit() {
    type Native = fn(i32, i32) -> Option<i32>;
    let operations: [(&str, Native); 6] = [
        ("-a", |a, _| Some(-a)),
        ("a.abs()", |a, _| Some(a.abs())),
        ("a << (b & 31)", |a, b| Some(a << (b & 31))),
        ("a.pow((b & 31) as u32)", |a, b| {
            a.checked_pow(b as u32 & 31)
        }),
        ("(a as i64 * b as i64) as i32", |a, b| {
            Some(a.wrapping_mul(b))
        }),
        ("((a as u64) << 20) as i32", |a, _| Some(a << 20)),
    ];
    for (expression, native) in operations {
        let source = format!(
            "static VALUES: Table<i32, 9> = Table({VALUES:?});
            pub fn main() -> i64 {{
                let a = VALUES[get_char() - 65];
                let b = VALUES[get_char() - 65];
                ({expression}) as i64
            }}"
        );
        for optimise in [false, true] {
            let compiled = build(&Package::file("test.rs", &source), optimise, None);
            for (first, a) in (b'A'..).zip(VALUES) {
                for (second, b) in (b'A'..).zip(VALUES) {
                    let expected = native(a, b).filter(|result| (MIN..=MAX).contains(result));
                    let result = run(&compiled, &[first, second]);
                    assert_eq!(result, expected.map(i64::from), "{expression}: {a}, {b}");
                }
            }
        }
    }
}

#[test]
fn checks_that_the_ranges_decide_cost_nothing() {
    let source = "pub fn main() {
        let key = get_char();
        for i in 0..1000 {
            put_char(-(i * key + 7) / 3 - (i << 4) + (clock() & 255) as i32);
        }
    }";
    let listing = |check_overflow| {
        let mut options = Options::new(Target::Cray);
        options.check_overflow = Some(check_overflow);
        ir_listing(&Package::file("test.rs", source), options).unwrap()
    };
    assert_eq!(listing(true), listing(false));
}

//! Indices, shifts, assertions and recursion, on both machines.

use ironmate_compiler::Target::{Cray, Nova};
use ironmate_compiler::{Options, Package, compile, ir_listing};

use super::{all_stop, stops};
use crate::support::{Finish, simulate};

const FRAME: &str = "pub fn main() { let key = get_char(); let mut s = S::default();
CASE
put_char(s.after + s.rows[1][1]); }
#[derive(Default)] struct S { before: Int, t: Table<Int, 65>, rows: Table<Table<Int, 3>, 30>, after: Int }
static CONSTANT: Table<Int, 4> = Table([1, 2, 3, 4]);
#[inline(never)] fn pass(t: &mut Table<Int, 65>) -> &mut Table<Int, 65> { t }";

#[test]
fn each_index_is_held_to_its_own_table() {
    let cases = [
        ("s.t[key] = 1;", "the length is 65"),
        ("s.t[64 - key] = 1;", "the length is 65"),
        ("s.t[65] = 1;", "the length is 65"),
        ("s.t[key];", "the length is 65"),
        ("s.t[key * -400] += 1;", "the length is 65"),
        ("s.rows[0][key - 62] = 1;", "the length is 3"),
        ("s.rows[key - 35][0] = 1;", "the length is 30"),
        ("s.after = CONSTANT[key - 61];", "the length is 4"),
        ("s.after = pass(&mut s.t)[key];", "the length is 65"),
        ("let _unused = &s.t[key];", "the length is 65"),
        ("for i in 0..=key { s.t[i] = i; }", "the length is 65"),
        (
            "for _i in 0..key { s.after ^= CONSTANT[key * -400]; }",
            "the length is 4",
        ),
    ];
    for target in [Nova, Cray] {
        all_stop(target, FRAME, &cases);
    }
    let shared = "pub fn main(table: &SharedTable<65>) {\ntable[get_char()].set(1); }";
    stops(Cray, shared, 2, "the length is 65");
}

#[test]
fn counts_divisors_and_bounds_are_checked() {
    let cases = [
        ("s.after = 1 << (key - 33);", "shift overflow"),
        ("s.after = key >> (64 - key);", "shift overflow"),
        ("s.after >>= key;", "shift overflow"),
        ("s.after = 7 / (key - 65);", "division by zero"),
        ("let _unused = 7 % (key - 65);", "division by zero"),
        ("s.after = key.clamp(key, 64);", "clamp"),
        ("s.after = (key.count_ones() - 3) as Int;", "subtract"),
    ];
    for target in [Nova, Cray] {
        all_stop(target, FRAME, &cases);
    }
    all_stop(
        Nova,
        FRAME,
        &[("s.after = 1 << (key - 49);", "from 0 to 15")],
    );
    let wide = [
        ("s.after = (1_u64 << (key - 1)) as Int;", "from 0 to 63"),
        (
            "s.after = (1_u64 << ((key as i64) << 24)) as Int;",
            "from 0 to 63",
        ),
        (
            "s.after = (key as i64).wrapping_rem(key as i64 - 65) as Int;",
            "division by zero",
        ),
    ];
    all_stop(Cray, FRAME, &wide);
}

#[test]
fn assertions_and_panics_say_what_the_source_says() {
    let cases = [
        ("assert!(key == 4);", "assertion failed: key == 4"),
        (
            "debug_assert!(key > 0 && !(key > 3));",
            "assertion failed: key > 0 && !(key > 3)",
        ),
        (
            "assert!(key < 0 || key > 99, \"bad key {}\", key);",
            "assertion failed: bad key {}",
        ),
        (
            "assert_eq!(key, 66);",
            "assertion failed: assert_eq!(key, 66)",
        ),
        (
            "debug_assert_ne!(key, 65, \"caf\u{e9}\",);",
            "assertion failed: caf\u{e9}",
        ),
        ("if key > 9 { panic!(\"too big\"); }", "panicked: too big"),
        ("s.after = if key < 9 { 1 } else { panic!() };", "panicked"),
        (
            "s.after = match key { 0 => 1, _ => unreachable!() };",
            "entered unreachable code",
        ),
        ("todo!();", "panicked"),
    ];
    for target in [Nova, Cray] {
        all_stop(target, FRAME, &cases);
    }
}

#[test]
fn a_fault_is_placed_where_its_expression_begins() {
    let source = "pub fn main() { let key = get_char();
        put_char(key
            .max(1)
            * Int::MAX); }";
    for target in [Nova, Cray] {
        stops(target, source, 2, "overflow");
    }
}

#[test]
fn recursion_may_reach_its_limit_but_not_pass_it() {
    let source = |calls: i32| {
        format!(
            "const RECURSION_LIMIT: Int = 10; fn odd(n: Int) -> Int {{ even(n - 1) }}
            fn even(n: Int) -> Int {{ if n <= 1 {{ 0 }} else {{ odd(n - 1) ^ n }} }}
            pub fn main() {{ let key = get_char(); for _ in 0..3 {{ put_char(odd(key - 65 + {calls})); }} }}"
        )
    };
    for target in [Nova, Cray] {
        let package = Package::file("deep.rs", &source(10));
        let run = simulate(&package, Options::new(target), "A");
        assert!(
            matches!(run.finish, Finish::Returned(_)),
            "{:?}",
            run.finish
        );
        stops(target, &source(11), 2, "RECURSION_LIMIT is exceeded");
    }
}

#[test]
fn an_overflowing_stack_names_its_function() {
    let source = "pub fn main() { put_char(down(get_char())); }
        fn down(n: Int) -> Int { let mut t: Table<Int, 99> = Table::default(); t[n] = 1; down(n) ^ t[n ^ 1] }";
    for target in [Nova, Cray] {
        let run = simulate(&Package::file("bad.rs", source), Options::new(target), "A");
        assert_eq!(run.trap().to_string(), "bad.rs:2: stack overflow");
    }
}

#[test]
fn a_recursion_that_can_end_only_in_a_trap_reaches_it() {
    let source = "pub fn main() { down(get_char()); }
        fn down(n: Int) { if n == 0 { panic!(); } down(n - 1); }";
    for target in [Nova, Cray] {
        stops(target, source, 2, "panicked");
    }
}

#[test]
fn without_checks_only_assertions_and_panics_are_left() {
    for target in [Nova, Cray] {
        let mut options = Options::new(target);
        options.checks = Some(false);
        let finish = |case| {
            let package = Package::file("bare.rs", &FRAME.replace("CASE", case));
            simulate(&package, options, "A").finish
        };
        let lenient = "debug_assert!(key == 4); s.t[key] = Int::MAX - 3 + key;";
        assert!(matches!(finish(lenient), Finish::Returned(_)));
        assert!(matches!(finish("assert!(key == 4);"), Finish::Trapped(_)));
        let package = Package::file("bare.rs", &FRAME.replace("CASE", lenient));
        let lines = compile(&package, options).unwrap().lines;
        assert!(lines.entries.iter().all(|entry| !entry.is_check));
    }
}

#[test]
fn a_wild_address_in_unchecked_cray_code_is_a_range_error() {
    let source = "pub fn main() { let mut t: Table<Int, 8> = Table([5; 8]);
        t[get_char() * -1000] = 42; put_char(t[cpu_number()]); }";
    let mut options = Options::new(Cray);
    options.checks = Some(false);
    let finish = simulate(&Package::file("wild.rs", source), options, "A").finish;
    assert!(
        matches!(&finish, Finish::Stopped(why) if why.contains("OperandRange")),
        "{finish:?}"
    );
}

#[test]
fn a_guarded_load_is_not_moved_above_its_guard() {
    let source = "static T: Table<i64, 8> = Table([5; 8]);
        #[inline(never)] fn at(i: Int, j: Int) -> i64 { if i >= 0 { T[i] + T[j] } else { 7 } }
        pub fn main() -> i64 { let key = get_char(); at(key * -1000, 1) + at(key & 7, key & 3) }";
    let mut options = Options::new(Cray);
    options.checks = Some(false);
    let run = simulate(&Package::file("guarded.rs", source), options, "A");
    assert_eq!(run.finish, Finish::Returned(17));
}

#[test]
fn checks_that_loops_and_earlier_checks_decide_are_removed() {
    let source = "pub fn main() { let mut t: Table<Int, 50> = Table::default();
        for i in 1..50 { t[i] = t[i - 1] ^ (i * 3 + 1); }
        let mut j = 0;
        while j < 50 { put_char(t[j] >> (j & 7)); j += 2; }
        let key = get_char();
        t[key] ^= 1;
        put_char(t[key] / 3); }";
    for target in [Nova, Cray] {
        let listing = ir_listing(&Package::file("test.rs", source), Options::new(target)).unwrap();
        let checks = Vec::from_iter(listing.lines().filter(|line| line.contains("check")));
        assert!(
            matches!(checks[..], [only] if only.ends_with("< 50")),
            "{listing}"
        );
    }
}

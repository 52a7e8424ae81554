//! What is not a guest program gets an error with its line, its cause and a rewrite, never a panic.

use ironmate_compiler::Target::{self, Cray, Nova};
use ironmate_compiler::{CompileError, Options, Package, compile};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn refusal(target: Target, source: &str) -> CompileError {
    match compile(&Package::file("bad.rs", source), Options::new(target)) {
        Ok(_) => panic!("accepted: {source}"),
        Err(error) => error,
    }
}

/// Each case is on line 2, and its error must mention the given words.
fn check(target: Target, frame: &str, cases: &[(&str, &str)]) {
    for (case, words) in cases {
        let error = refusal(target, &frame.replace("CASE", case));
        assert!(error.to_string().contains(words), "{case}\n{error}");
        assert_eq!(
            (error.path(), error.line()),
            ("bad.rs", 2),
            "{case}\n{error}"
        );
    }
}

const IN_MAIN: &str = "pub fn main() { let mut n: Int = get_char();\nCASE\n}";
const AS_ITEM: &str = "pub fn main() {}\nCASE";

#[test]
fn an_error_reads_like_one_of_rustc() {
    let error = refusal(Nova, "pub fn main() {\n    let all = vec![1, 2];\n}\n");
    let expected = "\
error: collections on a heap are not in the guest subset
 --> bad.rs:2:15
  |
2 |     let all = vec![1, 2];
  |               ^^^
  |
  = help: use an array of the largest size and a count, and fill it with a `for` loop";
    assert_eq!(error.to_string(), expected);
}

#[test]
fn expressions_outside_the_subset() {
    let cases = [
        ("let a: f32 = 1.5;", "scaled integers"),
        ("let a: Vec<Int> = Vec::new();", "heap"),
        ("let a = Box::new(n);", "link them by index"),
        ("let a = n.to_string();", "use `&str`"),
        (
            "let a = (0..n).collect::<Vec<_>>();",
            "fill it with a `for` loop",
        ),
        ("let a: u128 = 0;", "two halves"),
        ("let a: &dyn Fn() = &|| ();", "`impl Trait`"),
        ("println!(\"\u{3c0}\");", "only ASCII"),
        ("n = n.unbounded_shl(1);", "no `unbounded_shl`"),
        ("std::process::exit(1);", "standard library"),
        ("#[cfg(unix)] let a = n;", "`cfg` attributes"),
        ("main();", "calls of `main`"),
    ];
    check(Nova, IN_MAIN, &cases);
    check(Cray, IN_MAIN, &cases);
}

#[test]
fn items_outside_the_subset_even_if_unused() {
    let cases = [
        ("static mut COUNT: Int = 0;", "pass `&mut`"),
        (
            "struct S; impl Drop for S { fn drop(&mut self) {} }",
            "destructors",
        ),
        ("fn name<T>(x: T) -> String { x }", "heap"),
        ("macro_rules! m { () => {} }", "macros"),
        ("use std::collections::HashMap;", "index an array"),
        ("mod elsewhere;", "no file"),
    ];
    check(Nova, AS_ITEM, &cases);
}

#[test]
fn faulty_generics_patterns_and_constants() {
    let cases = [
        (
            "fn f<T>(a: T) -> bool { a == a }",
            "add the bound `T: PartialEq`",
        ),
        (
            "struct S; fn f() { println!(\"{:?}\", S) }",
            "derive `Debug`",
        ),
        ("trait T { fn f(); } impl T for u8 {}", "lacks `f`"),
        (
            "trait T { fn f(); } impl T for u8 { fn f(a: u8) {} } fn g() { u8::f() }",
            "its trait gives",
        ),
        (
            "fn f(a: (bool, Option<u8>)) { match a { (true, _) | (_, None) => {} } }",
            "`(false, Some(_))`",
        ),
        ("fn f(a: &[u8]) { let [b, ..] = a; }", "`&[]`"),
        ("fn f(a: u8) { let g: fn() -> u8 = || a; }", "captures"),
        ("fn f() -> u8 { None? }", "return `Option`"),
        ("fn f() { println!(\"{} {}\", 1) }", "no argument"),
        (
            "fn f() -> Int { 1 } const C: Int = f();",
            "make it a `const fn`",
        ),
        (
            "const fn f(n: u8) -> u8 { n * n } const C: u8 = f(16);",
            "multiply with overflow",
        ),
        (
            "const C: u8 = { let a = [1]; let i = 1; a[i] };",
            "the index is 1",
        ),
        (
            "const fn f() -> u8 { f() } const C: u8 = f();",
            "stack overflow",
        ),
        (
            "fn f<T>(a: T) { f((a, 1)) } fn g() { f(0) }",
            "ever larger types",
        ),
        (
            "trait T {} impl<A> T for A where (A,): T {} fn f(a: impl T) {} fn g() { f(true) }",
            "levels",
        ),
        (
            "const C: &[u8] = include_bytes!(\"../secret\");",
            "outside the program's folder",
        ),
    ];
    check(Nova, AS_ITEM, &cases);
}

#[test]
fn what_rustc_refuses_too() {
    let statements = [
        ("n = true;", "expected `i16`, found `bool`"),
        ("let u: u16 = 1; n += u;", "convert it with `as`"),
        ("let a = n; a = 2;", "`mut a`"),
        ("let r = &n; *r = 2;", "behind a `&`"),
        ("n = missing;", "cannot find `missing`"),
        ("n = 40000;", "out of range for `i16`"),
        ("n = -(n as u16) as i16;", "cannot be negated"),
        ("match n { ..0 | 1.. => {} }", "does not cover `0`"),
        ("put_char();", "takes 1 argument, not 0"),
        ("break;", "no such loop"),
        ("let = 3;", "expected"),
        ("let t = Table::default();", "not known"),
    ];
    check(Nova, IN_MAIN, &statements);
    let items = [
        ("const A: Int = B; const B: Int = A;", "in terms of itself"),
        ("struct S { inner: S }", "in terms of itself"),
        ("const A: Int = 30000 + 30000;", "overflows"),
        ("fn main() {}", "defined twice"),
        ("fn f() -> Int { }", "found `()`"),
        ("struct P { x: Int } fn f() -> P { P {} }", "`x` is missing"),
    ];
    check(Nova, AS_ITEM, &items);
}

#[test]
fn what_one_machine_lacks() {
    let nova = [
        ("let v = Lanes::new(n);", "for the Cray"),
        ("let t = Table([n; 40000]);", "does not fit"),
        ("Device(n).start();", "must be a constant"),
    ];
    check(Nova, IN_MAIN, &nova);
    let cray = [
        (
            "Lanes::new(n).splat(n); n = 10_000_000;",
            "24-bit A register",
        ),
        ("Lanes::new(n).splat(n.wrapping_mul(3));", "only 24 bits"),
        ("let v = Lanes::new(n).splat(n) * 2;", "cannot multiply"),
        ("let m = Lanes::new(n).splat(n).zero_mask();", "widen()"),
        ("let s = Shared::default();", "parameter of `main`"),
    ];
    check(Cray, IN_MAIN, &cray);
}

#[test]
fn a_program_needs_a_suitable_main() {
    assert!(refusal(Nova, "").message().contains("no function `main`"));
    assert!(
        refusal(Cray, "fn main() -> i32 { 0 }")
            .message()
            .contains("`i64`")
    );
    assert!(
        refusal(Nova, "fn main(n: i16) {}")
            .message()
            .contains("parameters")
    );
}

#[test]
fn depth_is_refused_past_its_limits_and_safe_within_them() {
    let program = |value: String| format!("pub fn main() -> i16 {{ let n = get_char(); {value} }}");
    let bracketed = |depth| program(format!("{}n{}", "(".repeat(depth), ")".repeat(depth)));
    let negated = |depth| program(format!("{}n", "!".repeat(depth)));
    for source in [bracketed(250), negated(1950)] {
        compile(&Package::file("deep.rs", &source), Options::new(Nova)).unwrap();
    }
    assert!(
        refusal(Nova, &bracketed(100_000))
            .message()
            .contains("nested")
    );
    assert!(
        refusal(Nova, &negated(100_000))
            .message()
            .contains("tokens")
    );
}

#[test]
fn a_file_saved_on_windows_compiles_to_the_same_tape() {
    let clean = "/// Doc.\npub fn main() -> i16 {\n    // Caf\u{e9}\n    6 * 7\n}\n";
    let tape = |text: &str| {
        compile(&Package::file("a.rs", text), Options::new(Nova))
            .unwrap()
            .binary
    };
    assert_eq!(
        tape(&format!("\u{feff}{}", clean.replace('\n', "\r\n"))),
        tape(clean)
    );
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// Replacing one word of a sound program with another usually leaves text that parses.
    #[test]
    fn no_slip_of_the_pen_causes_a_panic(
        source in prop::sample::select(&[
            include_str!("programs/control.rs"),
            include_str!("programs/data.rs"),
            include_str!("programs/traits.rs"),
            include_str!("programs/vectors.rs"),
        ][..]),
        from: prop::sample::Index,
        to: prop::sample::Index,
    ) {
        let is_separator = |c: char| !c.is_alphanumeric() && c != '_';
        let words: Vec<&str> = source.split(is_separator).filter(|word| !word.is_empty()).collect();
        let (old, new) = (to.get(&words), from.get(&words));
        let at = old.as_ptr().addr() - source.as_ptr().addr();
        let text = format!("{}{new}{}\nfn show(n: Int) {{}}", &source[..at], &source[at + old.len()..]);
        let mut options = Options::new(Cray);
        options.optimise = false;
        if let Err(error) = ironmate_compiler::ir_listing(&Package::file("slip.rs", &text), options) {
            prop_assert!(error.line() <= text.lines().count());
        }
    }
}

#[test]
fn what_would_silently_differ_from_rustc_is_refused() {
    let cases = [("{ const n: Int = 2; put_char(n); }", "hide variables")];
    check(Nova, IN_MAIN, &cases);
}

fn lines_of_errors(source: &str) -> Vec<usize> {
    let error = refusal(Nova, source);
    error.reports().iter().map(|report| report.line).collect()
}

/// The lines that end in `// wrong`.
fn marked_lines(source: &str) -> Vec<usize> {
    let numbered = (1..).zip(source.lines());
    numbered
        .filter_map(|(number, line)| line.ends_with("// wrong").then_some(number))
        .collect()
}

#[test]
fn every_error_is_reported_and_none_of_its_consequences() {
    let source = "use std::fs; // wrong
        const A: Int = MISSING; // wrong
        const B: Int = A + A;
        struct S { x: f32, // wrong
            y: Nothing } // wrong
        fn twice() {}
        fn twice() {} // wrong
        static mut T: Int = 0; // wrong
        fn takes(s: &S) -> Int { s.x }
        fn typed() {
            let wide: Int = 70000; // wrong
            if wide < 3 { put_char(1); }
            put_char(match get_char() { 0 => 1 }); // wrong
        }
        pub fn main() {
            let n = nowhere(); // wrong
            n.abs();
            let (a, b) = 1; // wrong
            put_char(a + b + B);
            let m: Int = true; // wrong
            m = 3; // wrong
            if 1 { // wrong
                put_char(false); // wrong
            }
            match m {
                0 => absent(), // wrong
                _ => break, // wrong
            }
        }";
    assert_eq!(lines_of_errors(source), marked_lines(source));
}

#[test]
fn every_syntax_error_is_reported() {
    let source = "fn one() { let = 3; } // wrong
        struct S { x Int } // wrong
        pub fn main() {
            let a = 1 +; // wrong
            put_char(a);
            if a > 0 {
                put_char(a a); // wrong
            } else {
                let b: = 2; // wrong
            }
        }";
    assert_eq!(lines_of_errors(source), marked_lines(source));
}

#[test]
fn errors_past_a_hundred_are_counted() {
    let error = refusal(
        Nova,
        &format!("pub fn main() {{\n{}}}", "absent();\n".repeat(130)),
    );
    assert_eq!((error.reports().len(), error.omitted()), (100, 30));
    assert!(error.to_string().ends_with("and 30 more errors"));
}

#[test]
fn a_function_that_passes_vectors_may_not_recurse() {
    let source = "fn again(lanes: Vector) -> Vector { again(lanes) }
        fn main() { again(Lanes::new(2).splat(1)); }";
    let error = compile(&Package::file("test.rs", source), Options::new(Cray)).unwrap_err();
    assert!(
        error.line() == 1 && error.message().contains("cannot recurse"),
        "{error}"
    );
}

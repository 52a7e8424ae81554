//! What the optimiser leaves of small programs, and what the interpreter catches.
//!
//! That optimised programs still do the same is for the language and random tests to show.

use ironmate_compiler::{
    Ending, Interpreted, Options, Package, Target, compile, interpret, ir_listing,
};

fn listing(target: Target, source: &str) -> String {
    let package = Package::file("test.rs", source);
    let mut options = Options::new(target);
    options.check_overflow = Some(false);
    ir_listing(&package, options).unwrap_or_else(|error| panic!("{error}"))
}

/// The optimised IR of each function called `name`.
fn versions(target: Target, source: &str, name: &str) -> Vec<String> {
    let listing = listing(target, source);
    let functions = listing.trim().split("\n\n").filter(|text| {
        text.lines()
            .next()
            .is_some_and(|head| head.contains(&format!("::{name}(")))
    });
    functions.map(str::to_owned).collect()
}

fn function(target: Target, source: &str, name: &str) -> String {
    let mut versions = versions(target, source, name);
    assert_eq!(versions.len(), 1, "{}", listing(target, source));
    versions.remove(0)
}

fn run_unoptimised(target: Target, source: &str, input: &str) -> Interpreted {
    let mut options = Options::new(target);
    options.optimise = false;
    interpret(&Package::file("test.rs", source), options, input, 10_000).unwrap()
}

#[test]
fn a_reference_passed_round_a_recursion_becomes_fixed_fields() {
    let source = "
        #[derive(Default)]
        struct Counter { calls: Int, seen: Table<Int, 8> }
        fn visit(counter: &mut Counter, depth: Int) {
            counter.calls += 1;
            counter.seen[depth & 7] += 1;
            if depth > 0 { visit(counter, depth - 1); visit(counter, depth - 2); }
        }
        fn main() -> i16 {
            let mut counter = Counter::default();
            visit(&mut counter, get_char());
            counter.calls + counter.seen[1]
        }";
    assert!(function(Target::Nova, source, "visit").contains("visit(r0: i16)\n"));
    let listing = listing(Target::Nova, source);
    assert!(
        listing.contains("[1]  ; program::main::counter.calls"),
        "{listing}"
    );
    assert!(
        listing.contains("[8]  ; program::main::counter.seen"),
        "{listing}"
    );
}

#[test]
fn an_inlined_bool_becomes_plain_branches() {
    let source = "
        fn is_digit(key: Int) -> bool { key >= 48 && key <= 57 }
        fn main() { if is_digit(get_char()) { put_char(33); } }";
    let main = function(Target::Nova, source, "main");
    assert_eq!(main.matches("    if ").count(), 2, "{main}");
    assert_eq!(main.matches(" = ").count(), 1, "{main}");
}

#[test]
fn a_small_struct_leaves_memory() {
    let source = "
        #[derive(Clone, Copy)]
        struct Pair { low: Int, high: Int }
        fn main() -> i64 {
            let mut pair = Pair { low: 0, high: 1 };
            while get_char() != 13 { pair = Pair { low: pair.high, high: pair.low ^ pair.high }; }
            pair.low as i64
        }";
    let listing = listing(Target::Cray, source);
    assert!(!listing.contains('['), "{listing}");
}

#[test]
fn a_load_is_reused_across_a_call_only_if_that_cannot_write_it() {
    let source = |field: &str| {
        format!(
            "struct State {{ wanted: Int, other: Int }}
            #[inline(never)]
            fn change(state: &mut State) {{ state.{field} = get_char(); }}
            #[inline(never)]
            fn twice(state: &mut State) {{ put_char(state.wanted); change(state); put_char(state.wanted); }}
            fn main() {{
                let mut state = State {{ wanted: get_char(), other: 0 }};
                twice(&mut state);
                put_char(state.other);
            }}"
        )
    };
    let loads = |field| {
        function(Target::Cray, &source(field), "twice")
            .matches("= [")
            .count()
    };
    assert_eq!((loads("other"), loads("wanted")), (1, 2));
}

#[test]
fn shared_words_are_read_every_time() {
    let source = "
        struct Common { word: Shared }
        fn main(common: &Common) -> i64 {
            common.word.set(1);
            common.word.set(2);
            (common.word.get() - common.word.get()) as i64
        }";
    assert_eq!(
        function(Target::Cray, source, "main")
            .matches("#shared")
            .count(),
        4
    );
}

#[test]
fn an_invariant_product_is_made_before_its_loop() {
    let source = "
        fn main() {
            let key = get_char();
            while get_char() != key * key {}
        }";
    let steps = |input| {
        let run = interpret(
            &Package::file("test.rs", source),
            Options::new(Target::Nova),
            input,
            1000,
        );
        run.unwrap().steps
    };
    assert_eq!(steps("zzzz") - steps("zzz"), 2, "one key and one branch");
}

#[test]
fn a_hot_function_gets_a_copy_for_each_side() {
    let source = "
        fn report(side: Int) {
            for _ in 0..get_char() { put_char(if side == 0 { 87 } else { 66 }); }
            PADDING
        }
        fn walk(depth: Int) { if depth > 0 { report(0); report(1); walk(depth - 1); } }
        fn main() { walk(get_char()); }"
        .replace("PADDING", &"put_char(get_char());".repeat(20));
    let copies = versions(Target::Nova, &source, "report");
    assert_eq!(copies.len(), 2);
    assert!(copies[0].contains("PutChar(87)") != copies[0].contains("PutChar(66)"));
    assert_eq!(versions(Target::Cray, &source, "report").len(), 1);
}

#[test]
fn a_short_loop_over_a_constant_table_folds_away() {
    let source = "
        static WEIGHTS: Table<Int, 4> = Table([1, 3, 5, 9]);
        fn total(depth: Int) -> Int {
            if depth > 0 { return total(depth - 1); }
            let mut sum = 0;
            for index in 0..4 { sum += WEIGHTS[index]; }
            sum
        }
        fn main() -> i16 { total(get_char()) }";
    let listing = listing(Target::Nova, source);
    assert!(
        listing.contains("return 18") && !listing.contains("WEIGHTS"),
        "{listing}"
    );
}

#[test]
fn an_unused_quotient_still_traps() {
    let package = Package::file("test.rs", "fn main() { let _ = 1 / (get_char() - 48); }");
    let run = interpret(&package, Options::new(Target::Nova), "0", 100).unwrap();
    assert!(matches!(run.ending, Ending::Fault(fault) if fault.message() == "division by zero"));
}

#[test]
fn a_function_that_passes_vectors_may_not_recurse() {
    let source = "fn again(lanes: Vector) -> Vector { again(lanes) }
        fn main() { again(Lanes::new(2).splat(1)); }";
    let error = compile(
        &Package::file("test.rs", source),
        Options::new(Target::Cray),
    )
    .unwrap_err();
    assert!(
        error.line() == 1 && error.message().contains("cannot recurse"),
        "{error}"
    );
}

#[test]
fn the_interpreter_shows_the_values_that_fail_a_check() {
    let cases = [
        ("let _ = key * 200_000;", "use i64 (65 * 200000)"),
        ("let _ = 1u64 << key;", "(the count is 65)"),
        ("table[key - 61] = 1;", "(the index is 4)"),
        (
            "let entry = &mut table[64 - key]; *entry = 1;",
            "(the index is -1)",
        ),
        (
            "let _ = Lanes::new(key).load(&table, 0);",
            "(the length is 65)",
        ),
    ];
    for (statement, cause) in cases {
        let source = format!(
            "fn main() {{ let mut table: Table<u64, 4> = Table::default(); let key = get_char();\n{statement} }}"
        );
        match run_unoptimised(Target::Cray, &source, "A").ending {
            Ending::Fault(fault) => assert!(
                fault.line() == 2 && fault.message().contains(cause),
                "{fault}"
            ),
            ending => panic!("`{statement}` ended with {ending:?}"),
        }
    }
}

#[test]
fn the_interpreter_stops_when_input_or_steps_run_out() {
    let echo = run_unoptimised(
        Target::Nova,
        "fn main() { loop { put_char(get_char() + 1); } }",
        "HAL",
    );
    assert!(matches!(echo.ending, Ending::EndOfInput));
    assert_eq!(echo.console, "IBM");

    let endless = run_unoptimised(Target::Nova, "fn main() { loop {} }", "");
    assert!(matches!(endless.ending, Ending::OutOfSteps));
    assert_eq!(endless.steps, 10_000);
}

//! What the interpreter catches, and when it stops.

use ironmate_compiler::{Ending, Interpreted, Options, Package, Target, interpret};

fn run_unoptimised(target: Target, source: &str, input: &str) -> Interpreted {
    let mut options = Options::new(target);
    options.optimise = false;
    interpret(&Package::file("test.rs", source), options, input, 10_000).unwrap()
}

#[test]
fn an_unused_quotient_still_traps() {
    let package = Package::file("test.rs", "fn main() { let _ = 1 / (get_char() - 48); }");
    let run = interpret(&package, Options::new(Target::Nova), "0", 100).unwrap();
    assert!(matches!(run.ending, Ending::Fault(fault) if fault.message() == "division by zero"));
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

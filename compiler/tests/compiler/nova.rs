//! What is particular to the Nova back end: its many ways of doing each operation, the limits of
//! its addressing, and its runtime. Expected values come from Rust's own arithmetic.

use std::fmt::Write;

use ironmate_compiler::{CompileError, Compiled, Options, Package, SymbolKind, Target, compile};
use sim_nova::{Address, Machine, Model, Stop, Tape, Time};

const MUL: u16 = 0o073_301;
const DIV: u16 = 0o073_101;
const NO_OPERATION: u16 = 0o101_000;

/// Where arithmetic goes wrong, if it does, and a few ordinary numbers.
const WORDS: [i16; 20] = [
    0,
    1,
    -1,
    2,
    -2,
    3,
    7,
    8,
    -8,
    100,
    255,
    256,
    -257,
    12_345,
    16_384,
    20_000,
    -20_000,
    -32_767,
    i16::MAX,
    i16::MIN,
];

fn try_build(source: &str, optimise: bool) -> Result<Compiled, CompileError> {
    let mut options = Options::new(Target::Nova);
    options.optimise = optimise;
    options.checks = Some(false);
    compile(&Package::file("test.rs", source), options)
}

fn build(source: &str, optimise: bool) -> Compiled {
    try_build(source, optimise).unwrap_or_else(|error| panic!("{error}"))
}

/// Core keeps its contents, so a program must not count on zeros that its tape does not supply.
fn load(compiled: &Compiled) -> Machine {
    let mut nova = Machine::new(Model::named("supernova").unwrap());
    for address in 0..0o100_000 {
        nova.write(Address::new(address), 0o152_525);
    }
    nova.load(&Tape::from_bytes(&compiled.binary).unwrap());
    nova.console().set_baud(None);
    nova
}

/// Runs to a halt. Gives AC0 and what was printed, or the name of the trap.
fn finish(nova: &mut Machine, compiled: &Compiled) -> Result<(i16, String), String> {
    assert_eq!(nova.run(Time::from_secs(100)), Stop::Halt);
    let halt = u32::from(nova.registers().pc.value()) - 1;
    let mut traps = compiled
        .symbols
        .iter()
        .filter(|symbol| symbol.kind == SymbolKind::Trap);
    match traps.find(|trap| trap.address == halt) {
        Some(trap) => Err(trap.name.clone()),
        None => Ok((
            nova.registers().ac[0] as i16,
            String::from_utf8(nova.console().take_output()).unwrap(),
        )),
    }
}

fn run(source: &str, optimise: bool) -> Result<(i16, String), String> {
    let compiled = build(source, optimise);
    finish(&mut load(&compiled), &compiled)
}

fn assert_returns(source: &str, expected: i16) {
    for optimise in [false, true] {
        assert_eq!(
            run(source, optimise).map(|run| run.0),
            Ok(expected),
            "optimise: {optimise}"
        );
    }
}

/// An expression in `a` and `b`, both `i16`, and its value.
struct Case {
    text: String,
    value: Box<dyn Fn(i16, i16) -> i16>,
}

/// `case!([k] a b => expression)` takes `k` from the caller, and writes its value into the text.
macro_rules! case {
    ([$($k:ident)?] $a:ident $b:ident => $value:expr) => {{
        let constants: &[String] = &[$(format!("let {}: i16 = {};", stringify!($k), $k))?];
        let text = format!("{} {}", constants.concat(), stringify!($value));
        #[allow(unused_variables)]
        let value = Box::new(move |$a: i16, $b: i16| $value);
        Case { text, value }
    }};
}

/// Prints each case for each pair of [`WORDS`], or for each word alone.
fn program_of(cases: &[Case], pairs: bool) -> (String, Vec<(String, i16)>) {
    let seconds = if pairs { WORDS.len() } else { 1 };
    let mut source = format!(
        "static WORDS: Table<i16, {}> = Table({WORDS:?});\n",
        WORDS.len()
    );
    let mut calls = String::new();
    for (number, case) in cases.iter().enumerate() {
        writeln!(
            source,
            "#[inline(never)] fn f{number}(a: i16, b: i16) -> i16 {{ {} }}",
            case.text
        )
        .unwrap();
        writeln!(calls, "show(f{number}(a, b));").unwrap();
    }
    source += "#[inline(never)] fn show(n: i16) { print_number(n); print(\" \"); }\n";
    let count = WORDS.len();
    source += &format!(
        "pub fn main() {{ for i in 0..{count} {{ for j in 0..{seconds} {{ let a = WORDS[i]; let b = WORDS[j]; {calls} }} }} }}"
    );
    let mut expected = Vec::new();
    for a in WORDS {
        for &b in &WORDS[..seconds] {
            expected.extend(
                cases
                    .iter()
                    .map(|case| (format!("{} for {a}, {b}", case.text), (case.value)(a, b))),
            );
        }
    }
    (source, expected)
}

fn assert_prints(printed: &str, expected: &[(String, i16)]) {
    assert_eq!(printed.split_whitespace().count(), expected.len());
    for (printed, (what, value)) in printed.split_whitespace().zip(expected) {
        assert_eq!(printed, value.to_string(), "{what}");
    }
}

fn check(cases: &[Case], pairs: bool) {
    let (source, expected) = program_of(cases, pairs);
    for optimise in [false, true] {
        assert_prints(&run(&source, optimise).unwrap().1, &expected);
    }
}

fn multiplications_and_divisions() -> Vec<Case> {
    vec![
        case!([] a b => a.wrapping_mul(b)),
        case!([] a b => if b == 0 || b == -1 { 0 } else { a / b }),
        case!([] a b => if b == 0 || b == -1 { 0 } else { a % b }),
        case!([] a b => if b == 0 { 0 } else { (a as u16 / b as u16) as i16 }),
        case!([] a b => if b == 0 { 0 } else { (a as u16 % b as u16) as i16 }),
    ]
}

#[test]
fn operations_on_two_variables() {
    let mut cases = vec![
        case!([] a b => a.wrapping_sub(b).wrapping_add(a | b)),
        case!([] a b => (a | b).wrapping_sub(a ^ b).wrapping_add(a & b)),
        case!([] a b => a ^ b),
        case!([] a b => (a | a) ^ (b ^ b)),
        case!([] a b => a << (b & 15)),
        case!([] a b => a >> (b & 15)),
        case!([] a b => (a as u16 >> (b & 15)) as i16),
        case!([] a b => (a & 63) | (b & 63) << 6),
        case!([] a b => a.count_ones() as i16 * 32 + b.leading_zeros() as i16),
        case!([] a b => (a < b) as i16 + (a <= b) as i16 * 2 + (a == b) as i16 * 4),
        case!([] a b => (a > b) as i16),
        case!([] a b => (a as u16 >= b as u16) as i16),
        case!([] a b => (a & 32767 < b) as i16 + (a < b & 32767) as i16 * 2),
        case!([] a b => (a | -32768 < b) as i16 + (a <= b | -32768) as i16 * 2),
        case!([] a b => (a / 4 < b / 4) as i16),
        case!([] a b => (a.wrapping_sub(b) < 0) as i16 + (a & b == 0) as i16 * 2),
    ];
    cases.extend(multiplications_and_divisions());
    check(&cases, true);
}

#[test]
fn operations_with_a_constant() {
    let mut cases = Vec::new();
    for k in WORDS {
        cases.extend([
            case!([k] a b => a.wrapping_add(k) ^ k.wrapping_sub(a).wrapping_mul(3)),
            case!([k] a b => a & k),
            case!([k] a b => a | k),
            case!([k] a b => a ^ k),
            case!([k] a b => (a & 7) ^ k),
            case!([k] a b => a.wrapping_mul(k)),
            case!([k] a b => (a < k) as i16 + (a <= k) as i16 * 2 + (a == k) as i16 * 4 + (a & k != 0) as i16 * 8),
            case!([k] a b => (a as u16 > k as u16) as i16 + (a as u16 >= k as u16) as i16 * 2),
        ]);
        if k != 0 && k != -1 {
            cases.extend([
                case!([k] a b => a / k),
                case!([k] a b => a % k),
                case!([k] a b => (a as u16 / k as u16 + a as u16 % k as u16) as i16),
            ]);
        }
    }
    check(&cases, false);
}

#[test]
fn shifts_and_small_multipliers() {
    let mut cases = Vec::new();
    for k in 0..16_i16 {
        cases.extend([
            case!([k] a b => a << k),
            case!([k] a b => (a & 3) << k),
            case!([k] a b => (a & 255) << k),
            case!([k] a b => a >> k),
            case!([k] a b => (a as u16 >> k) as i16),
            case!([k] a b => a >> k & 7),
            case!([k] a b => a >> k & 255),
            case!([k] a b => (a as u16 >> k & 1) as i16),
        ]);
    }
    for k in 3..64_i16 {
        cases.push(case!([k] a b => a.wrapping_mul(k) ^ ((a & 511) * k)));
    }
    check(&cases, false);
}

#[test]
fn a_tape_runs_without_the_multiply_and_divide_option() {
    let (source, expected) = program_of(&multiplications_and_divisions(), true);
    let compiled = build(&source, true);
    let mut nova = load(&compiled);
    // Without the option these are transfers to a device that is not there.
    let words = Tape::from_bytes(&compiled.binary).unwrap();
    let uses: Vec<_> = words
        .words()
        .filter(|&(_, word)| word == MUL || word == DIV)
        .collect();
    assert_eq!(uses.len(), 4);
    for (address, _) in uses {
        nova.write(address, NO_OPERATION);
    }
    assert_prints(&finish(&mut nova, &compiled).unwrap().1, &expected);
}

#[test]
fn counters_in_memory_pass_through_zero() {
    let source = "
        #[derive(Default)] struct Counts { up: i16, down: i16, table: Table<i16, 200> }
        #[inline(never)] fn step(counts: &mut Counts, i: i16) -> bool {
            counts.up += 1;
            counts.table[i] -= 1;
            counts.table[i + 1] += 1;
            counts.down -= 1;
            counts.down == 0
        }
        pub fn main() -> i16 {
            let mut counts = Counts::default();
            counts.up = -3;
            counts.down = 4;
            let mut zero_at = 0;
            for i in 0..9 { if step(&mut counts, i) { zero_at += i; } }
            counts.up * 1000 + zero_at * 100 + counts.table[0] + counts.table[5] + counts.table[9] * 10
        }";
    assert_returns(source, 6309);
}

/// Each loop's index becomes a pointer, and each then needs the index back in its own way.
#[test]
fn loops_that_step_pointers() {
    let source = "
        #[inline(never)] fn find(table: &Table<i16, 500>, from: i16, to: i16, wanted: i16) -> i16 {
            let mut i = from;
            while i != to {
                if table[i] == wanted { return i; }
                i += 1;
            }
            -i
        }
        pub fn main() -> i16 {
            let mut a: Table<i16, 500> = Table::default();
            let mut b: Table<i16, 500> = Table::default();
            let zero = switches() as i16;
            for i in 0..500 { a[i] = 7; }
            let mut i = zero + 3;
            while i < 400 { a[i + zero] += 1; i += 3; }
            for j in (0..100).rev() { b[j + zero] = j; }
            find(&a, 100, 200, 8) + find(&b, zero, 500, 42) + find(&b, 50, 60, 42) + i
        }";
    assert_returns(source, 102 + 42 - 60 + 402);
}

/// More variables than page zero holds, each live through a long loop that has no jump in it.
#[test]
fn long_code_with_many_variables_and_constants() {
    const COUNT: usize = 400;
    let constant = |n: usize| (n * 77 + 3) as i16;
    let mut source = "pub fn main() -> i16 {\n".to_owned();
    let mut values: Vec<i16> = (0..COUNT as i16).collect();
    for n in 0..COUNT {
        writeln!(source, "let mut v{n}: i16 = {n};").unwrap();
    }
    source += "for _ in 0..20 {\n";
    for n in 0..COUNT {
        let other = (n * 7 + 1) % COUNT;
        writeln!(
            source,
            "v{n} = v{n}.wrapping_add(v{other}).wrapping_sub({});",
            constant(n)
        )
        .unwrap();
        writeln!(source, "if v{n} < 0 {{ v{n} = !v{n}; }}").unwrap();
    }
    source += "}\nlet mut sum: i16 = 0;\n";
    for n in 0..COUNT {
        writeln!(source, "sum ^= v{n};").unwrap();
    }
    for n in (0..20).flat_map(|_| 0..COUNT) {
        let sum = values[n]
            .wrapping_add(values[(n * 7 + 1) % COUNT])
            .wrapping_sub(constant(n));
        values[n] = if sum < 0 { !sum } else { sum };
    }
    assert_returns(
        &(source + "sum }"),
        values.into_iter().fold(0, |sum, value| sum ^ value),
    );
}

/// Each level keeps a pointer across the call, and there are more than page zero has room for.
#[test]
fn pointers_beyond_page_zero() {
    let mut source = "#[inline(never)] fn f0(p: &mut i16) { *p += 1; }\n".to_owned();
    for n in 1..200 {
        writeln!(
            source,
            "#[inline(never)] fn f{n}(p: &mut i16) {{ f{}(p); *p += 2; }}",
            n - 1
        )
        .unwrap();
    }
    source += "pub fn main() -> i16 { let mut t: Table<i16, 3> = Table::default(); for i in 0..3 { f199(&mut t[i]); } t[0] + t[2] }";
    assert_returns(&source, 798);
}

#[test]
fn mutual_recursion_with_large_frames_and_many_arguments() {
    let source = "
        fn ping(n: i16, a: i16, b: i16, c: i16, d: i16, outer: &mut Table<i16, 300>) -> i16 {
            if n == 0 { return a - b + c * 3 - d; }
            let mut own: Table<i16, 300> = Table::default();
            own[299] = n;
            outer[n] += 1;
            let below = pong(n - 1, b, a, d, c, &mut own);
            below + own[299] + own[n - 1] + a
        }
        fn pong(n: i16, a: i16, b: i16, c: i16, d: i16, outer: &mut Table<i16, 300>) -> i16 {
            ping(n, a, b, c, d, outer) - d
        }
        pub fn main() -> i16 { let mut t = Table::default(); ping(10, 1, 2, 30, 400, &mut t) }";
    assert_returns(source, (1 - 2 + 90 - 400) + 55 + 9 + 15 - 5 * 430);
}

const DESCENT: &str = "
    #[inline(never)] fn down(n: i16) -> i16 { if n == 0 { 0 } else { down(n - 1) ^ n } }
    pub fn main() -> i16 { down(DEPTH) }";

#[test]
fn the_stack_takes_the_rest_of_memory_and_no_more() {
    assert_returns(&DESCENT.replace("DEPTH", "16_000"), 16_000);
    assert_eq!(
        run(&DESCENT.replace("DEPTH", "17_000"), true),
        Err("stack overflow".to_owned())
    );
}

#[test]
fn a_recursion_limit_is_proved_instead_of_checked() {
    let limited = |limit| {
        format!(
            "const RECURSION_LIMIT: Int = {limit};{}",
            DESCENT.replace("DEPTH", "100")
        )
    };
    assert_returns(&limited(101), 100);
    assert!(
        build(&limited(101), true)
            .symbols
            .iter()
            .all(|symbol| symbol.kind != SymbolKind::Trap)
    );
    let error = try_build(&limited(20_000), true).unwrap_err();
    assert!(error.message().contains("40000 of stack"), "{error}");
    assert_eq!(error.line(), 2);
}

#[test]
fn a_program_too_large_is_refused_at_its_largest_part() {
    let source = "pub fn main() -> i16 {
        let mut a: Table<i16, 10_000> = Table::default();
        let mut b: Table<i16, 30_000> = Table::default();
        a[get_char()] = 1;
        b[get_char()] = 1;
        a[get_char()] + b[get_char()] }";
    let error = try_build(source, true).unwrap_err();
    assert!(error.message().ends_with("but a Nova has 32768"), "{error}");
}

#[test]
fn private_tables_take_no_room_on_the_tape() {
    let source = "pub fn main() -> i16 {
        let mut big: Table<i16, 30_000> = Table::default();
        for i in 0..30_000 { big[i] += i; }
        big[29_999 + switches() as i16] }";
    assert_returns(source, 29_999);
    assert!(build(source, true).binary.len() < 400);
}

#[test]
fn division_by_zero_is_a_trap_even_if_the_quotient_is_unused() {
    let source = "pub fn main() { let _ = 5 / switches(); }";
    for optimise in [false, true] {
        assert_eq!(run(source, optimise), Err("division by zero".to_owned()));
    }
}

#[test]
fn the_clock_ticks_a_hundred_times_a_second_and_disturbs_nothing() {
    let source = "pub fn main() -> i16 {
        let mut wrong = 0;
        let mut n: i16 = 1;
        while ticks() < 200 {
            n = n.wrapping_mul(5).wrapping_add(1);
            if (n >> 1).wrapping_add(n >> 1).wrapping_add(n & 1) != n { wrong += 1; }
        }
        print(\"DONE\");
        wrong }";
    let compiled = build(source, true);
    let mut nova = load(&compiled);
    nova.console().type_bytes(b"X");
    assert_eq!(finish(&mut nova, &compiled), Ok((0, "DONE".to_owned())));
    assert!((1.98..2.02).contains(&nova.elapsed().as_secs_f64()));
}

#[test]
fn the_last_character_is_out_before_the_halt() {
    let compiled = build("pub fn main() { print(\"ABC\"); }", true);
    let mut nova = load(&compiled);
    nova.console().set_baud(std::num::NonZeroU32::new(110));
    assert_eq!(finish(&mut nova, &compiled).unwrap().1, "ABC");
    assert!(nova.elapsed() >= Time::from_millis(300));
}

#[test]
fn rust_names_never_become_the_assemblers_own() {
    let names = [
        "add", "subzl", "halt", "tto", "skp", "mul", "dias", "k1", "v1", "_1",
    ];
    let mut source = String::new();
    for name in names {
        writeln!(
            source,
            "#[inline(never)] fn {name}(n: i16) -> i16 {{ n + 1000 }} // \u{e9}\u{c}"
        )
        .unwrap();
    }
    let calls = names
        .iter()
        .fold("switches() as i16".to_owned(), |inner, name| {
            format!("{name}({inner})")
        });
    assert_returns(
        &format!("{source} pub fn main() -> i16 {{ {calls} }}"),
        10_000,
    );
}

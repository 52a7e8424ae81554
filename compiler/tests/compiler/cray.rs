//! The Cray back end, on the cases that ordinary programs seldom reach.

use std::fmt::Write;

use ironmate_compiler::{Compiled, Options, Package, SymbolKind, Target, compile};
use sim_cray::{Image, Machine, Model, Stop, Time};

use crate::support::cray;

const A_MIN: i64 = -(1 << 23);
const A_MAX: i64 = (1 << 23) - 1;

fn build(source: &str, optimise: bool) -> Compiled {
    build_for(&Model::default(), source, optimise)
}

pub fn build_for(model: &Model, source: &str, optimise: bool) -> Compiled {
    let mut options = Options::new(Target::Cray).for_cray(model);
    options.optimise = optimise;
    options.checks = Some(false);
    options.check_overflow = Some(false);
    compile(&Package::file("test.rs", source), options).unwrap_or_else(|error| panic!("{error}"))
}

fn refusal(source: &str) -> String {
    let refused = compile(
        &Package::file("test.rs", source),
        Options::new(Target::Cray),
    );
    refused
        .expect_err("the program is refused")
        .message()
        .to_owned()
}

fn run(compiled: &Compiled, cpus: usize, typed: &str) -> (Stop, Machine) {
    run_on(&Model::default(), compiled, cpus, typed)
}

pub fn run_on(model: &Model, compiled: &Compiled, cpus: usize, typed: &str) -> (Stop, Machine) {
    let mut machine = Machine::new(model.clone(), cpus).unwrap();
    machine
        .load(&Image::from_bytes(&compiled.binary).unwrap())
        .unwrap();
    machine.console().type_bytes(typed.as_bytes());
    (machine.run(Time::from_secs(2)), machine)
}

/// Checks what `main` returns on CPU 0, with and without the optimiser.
fn assert_result(source: &str, cpus: usize, expected: i64) {
    assert_result_on(&Model::default(), source, cpus, expected);
}

pub fn assert_result_on(model: &Model, source: &str, cpus: usize, expected: i64) {
    for optimise in [false, true] {
        let (stop, machine) = run_on(model, &build_for(model, source, optimise), cpus, "");
        assert_eq!(
            (stop, machine.cpu(0).s(1) as i64),
            (Stop::Exit, expected),
            "{}, optimise: {optimise}",
            model.name()
        );
    }
}

fn trap(source: &str, cpus: usize) -> String {
    trap_on(&Model::default(), source, cpus)
}

pub fn trap_on(model: &Model, source: &str, cpus: usize) -> String {
    let compiled = build_for(model, source, true);
    let (Stop::Fault(fault), _) = run_on(model, &compiled, cpus, "") else {
        panic!("there was no fault");
    };
    let mut traps = compiled
        .symbols
        .into_iter()
        .filter(|symbol| symbol.kind == SymbolKind::Trap);
    traps
        .find(|trap| trap.address == fault.p.get())
        .expect("the fault is at a trap")
        .name
}

/// The instructions of a program, with single blanks and without labels or comments.
fn instructions(source: &str) -> Vec<String> {
    let assembly = build(source, true).assembly;
    let statements = assembly.lines().filter(|line| !line.starts_with('*'));
    let fields = |line: &str| {
        line[8..]
            .split(';')
            .next()
            .unwrap()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    statements.map(fields).collect()
}

fn join(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    items.into_iter().collect::<Vec<_>>().join(separator)
}

/// An integer type, and the values at which its instruction sequences are most likely to fail.
struct Integers {
    name: &'static str,
    bits: u32,
    values: Vec<i128>,
}

impl Integers {
    fn wrap(&self, number: i128) -> i128 {
        let unused = 128 - self.bits;
        if self.name == "u64" {
            (number as u64).into()
        } else {
            number << unused >> unused
        }
    }

    /// Each expression in `a` and `b` that Rust defines for these values, and its result.
    fn cases(&self, a: i128, b: i128) -> [(&'static str, Option<i128>); 16] {
        let exact = |number: Option<i128>| number.filter(|&number| number == self.wrap(number));
        let count = (0..self.bits.into()).contains(&b).then_some(b as u32);
        let product = if self.bits == 64 {
            ("a.wrapping_mul(b)", Some(self.wrap(a.wrapping_mul(b))))
        } else {
            ("a * b", exact(Some(a * b)))
        };
        [
            ("a + b", exact(Some(a + b))),
            ("a - b", exact(Some(a - b))),
            product,
            ("a / b", exact(a.checked_div(b))),
            ("a % b", exact(a.checked_div(b)).map(|_| a % b)),
            ("a & b", Some(a & b)),
            ("(a | b) ^ !b", Some(self.wrap((a | b) ^ !b))),
            ("a << (b as i32)", count.map(|count| self.wrap(a << count))),
            ("a >> (b as i32)", count.map(|count| a >> count)),
            (
                "(a >> (b as i32)) & 5 | a & 64",
                count.map(|count| (a >> count) & 5 | a & 64),
            ),
            ("a.max(b)", Some(a.max(b))),
            ("a == b", Some((a == b).into())),
            ("a < b", Some((a < b).into())),
            ("a <= b", Some((a <= b).into())),
            ("a > b", Some((a > b).into())),
            ("a >= b", Some((a >= b).into())),
        ]
    }

    /// Tries every operator on every pair of values, with `b` both a variable and a constant.
    fn check(&self, model: &Model) {
        let (name, count) = (self.name, self.values.len());
        let values = join(self.values.iter().map(i128::to_string), ", ");
        for operator in 0..self.cases(0, 0).len() {
            let expression = self.cases(0, 0)[operator].0;
            let mut source =
                format!("static VALUES: Table<{name}, {count}> = Table([{values}]);\n");
            let (mut body, mut expected) = (String::new(), String::new());
            writeln!(
                source,
                "#[inline(never)] fn show(n: i64) {{ print_number(n); put_char(32); }}"
            )
            .unwrap();
            writeln!(
                source,
                "#[inline(never)] fn any(a: {name}, b: {name}) {{ show(({expression}) as i64); }}"
            )
            .unwrap();
            for &b in &self.values {
                let mut rows = 0_u64;
                for (row, &a) in self.values.iter().enumerate() {
                    if let Some(result) = self.cases(a, b)[operator].1 {
                        rows |= 1 << row;
                        write!(expected, "{0} {0} ", result as i64).unwrap();
                    }
                }
                if rows != 0 {
                    let each = format!(
                        "let a = VALUES[row]; let b: {name} = {b}; any(a, b); show(({expression}) as i64);"
                    );
                    writeln!(
                        body,
                        "for row in 0..{count} {{ if {rows}_u64 >> row & 1 != 0 {{ {each} }} }}"
                    )
                    .unwrap();
                }
            }
            let (stop, mut machine) = run_on(
                model,
                &build_for(model, &format!("{source}pub fn main() {{\n{body}}}"), true),
                1,
                "",
            );
            let printed = String::from_utf8(machine.console().take_output()).unwrap();
            assert_eq!(
                (stop, printed),
                (Stop::Exit, expected),
                "{expression} in {name}"
            );
        }
    }
}

#[test]
fn operators_are_exact_in_24_bits() {
    let values = [
        A_MIN,
        A_MIN + 1,
        -5_000_001,
        -100,
        -16,
        -1,
        0,
        1,
        2,
        3,
        7,
        23,
        64,
        100,
        2897,
        1 << 22,
        A_MAX - 1,
        A_MAX,
    ];
    Integers {
        name: "i32",
        bits: 24,
        values: values.map(i128::from).to_vec(),
    }
    .check(&Model::default());
}

#[test]
fn operators_are_exact_on_wide_numbers_without_extended_addressing() {
    let values = [
        A_MIN,
        -(1 << 22) - 1,
        -(1 << 22),
        3,
        1 << 22,
        5_000_001,
        A_MAX,
    ];
    Integers {
        name: "i32",
        bits: 24,
        values: values.map(i128::from).to_vec(),
    }
    .check(&cray("xmp22"));
}

#[test]
fn operators_are_exact_in_the_32_bits_of_y_mode() {
    let values = [
        i32::MIN,
        i32::MIN + 1,
        -1_000_000_007,
        -16,
        -1,
        0,
        1,
        7,
        31,
        46_341,
        1 << 30,
        i32::MAX,
    ];
    Integers {
        name: "i32",
        bits: 32,
        values: values.map(i128::from).to_vec(),
    }
    .check(&cray("ymp"));
}

#[test]
fn operators_are_exact_in_64_bits() {
    let values = [
        i64::MIN,
        i64::MIN + 1,
        -0x1234_5678_9abc_def1,
        -8,
        -1,
        0,
        1,
        2,
        10,
        63,
        1 << 24,
        0xff_ffff_ffff,
        0x7654_3210_fedc_ba99,
        i64::MAX,
    ];
    Integers {
        name: "i64",
        bits: 64,
        values: values.map(i128::from).to_vec(),
    }
    .check(&Model::default());
    Integers {
        name: "u64",
        bits: 64,
        values: values.map(|value| (value as u64).into()).to_vec(),
    }
    .check(&Model::default());
}

#[test]
fn division_by_reciprocal_is_exact_on_both_sides_of_a_whole_quotient() {
    let source = "
        #[inline(never)]
        fn wrong(n: i32, d: i32) -> i64 {
            let whole = n / d * d;
            i64::from(n - whole < 0 || n - whole >= d || whole % d != 0 || (whole - 1) % d != d - 1 || -n / d != -(n / d))
        }
        pub fn main() -> i64 {
            let mut count = 0;
            let mut d = 1;
            while d < 8_000_000 {
                count += wrong(8_388_607, d) + wrong(d + d / 29, d);
                let n = 8_388_607 - d;
                count += i64::from(n % 1000 < 0 || n % 1000 >= 1000 || (n - n % 7) % 7 != 0);
                d += 1 + d / 2000;
            }
            count
        }";
    assert_result(source, 1, 0);
    let wide = source.replace("8_388_607", "2_147_483_647");
    assert_result_on(
        &cray("ymp"),
        &wide.replace("8_000_000", "2_000_000_000"),
        1,
        0,
    );
}

#[test]
fn more_values_than_registers_survive_recursion() {
    const EACH: i64 = 70;
    let each = |line: fn(i64) -> String| join((0..EACH).map(line), "\n");
    let source = format!(
        "static SEEDS: Table<i32, 8> = Table([3, 1, 4, 1, 5, 9, 2, 6]);
        fn deep(n: i32) -> i64 {{
            if n == 0 {{ return 0; }}
            {}
            let mut sum = deep(n - 1);
            {}
            sum
        }}
        pub fn main() -> i64 {{ deep(5) }}",
        each(|i| format!("let a{i} = SEEDS[(n + {i}) & 7] + {i}; let s{i} = (a{i} as i64) << 30;")),
        each(|i| format!("sum = sum.wrapping_mul(3).wrapping_add(a{i} as i64) ^ s{i};")),
    );
    let terms = (1..=5)
        .flat_map(|n| (0..EACH).map(move |i| [3, 1, 4, 1, 5, 9, 2, 6][(n + i) as usize & 7] + i));
    assert_result(
        &source,
        1,
        terms.fold(0_i64, |sum, a| {
            sum.wrapping_mul(3).wrapping_add(a) ^ a << 30
        }),
    );
}

#[test]
fn a_chain_of_calls_may_be_longer_than_the_b_file() {
    let link = |i| {
        format!(
            "#[inline(never)] fn f{i}(n: i32) -> i32 {{ f{}(n + 1) + n }}",
            i + 1
        )
    };
    let source = format!(
        "{}\nfn f80(n: i32) -> i32 {{ n }}\npub fn main() -> i64 {{ f0(cpu_number()) as i64 }}",
        join((0..80).map(link), "\n")
    );
    assert_result(&source, 1, (0..=80).sum());
}

#[test]
fn arguments_may_outnumber_the_registers_and_change_places() {
    let parameters = join((0..9).map(|i| format!("a{i}: i32, s{i}: i64")), ", ");
    let rotated = join((1..=9).map(|i| format!("a{0}, s{0}", i % 9)), ", ");
    let first = join((1..=9).map(|i| format!("{i}, {i}0")), ", ");
    let source = format!(
        "fn turn(n: i32, {parameters}) -> i64 {{
            if n == 0 {{ 0 }} else {{ turn(n - 1, {rotated}) * 100 + a0 as i64 + s1 }}
        }}
        pub fn main() -> i64 {{ turn(9, {first}) }}"
    );
    assert_result(
        &source,
        1,
        (1..=9)
            .rev()
            .fold(0, |sum, i| sum * 100 + i + (i % 9 + 1) * 10),
    );
}

#[test]
fn vectors_survive_calls_that_use_vectors() {
    let source = "
        static COUNT: Table<i64, 8> = Table([0, 1, 2, 3, 4, 5, 6, 7]);
        fn nested(n: i32) -> i64 {
            let mine = Lanes::new(8 - n).load(&COUNT, 0) + (n * 10) as i64;
            let below = if n == 0 { 0 } else { nested(n - 1) };
            below * 100 + (mine + mine).get(7 - n)
        }
        pub fn main() -> i64 {
            let outer = Lanes::new(8).load(&COUNT, 0) << 1;
            let inner = nested(3);
            inner * 100 + (outer + 1).get(7)
        }";
    assert_result(source, 1, 14_32_50_68_15);
}

fn holding_vectors(count: usize) -> String {
    let loads = join(
        (0..count).map(|i| format!("let v{i} = Lanes::new(2).load(&WORDS, {i});")),
        "\n",
    );
    let sum = join((0..count).map(|i| format!("v{i}")), " + ");
    format!(
        "static WORDS: Table<i64, 10> = Table([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);\npub fn main() -> i64 {{ {loads} ({sum}).get(0) }}"
    )
}

#[test]
fn eight_vectors_may_be_live_but_not_nine() {
    assert_result(&holding_vectors(8), 1, 36);
    assert!(refusal(&holding_vectors(9)).contains("more than eight vectors"));
}

#[test]
fn the_length_is_set_only_when_it_changes() {
    let code = instructions(&holding_vectors(8));
    assert_eq!(
        code.iter().filter(|line| line.starts_with("VL ")).count(),
        1
    );
}

#[test]
fn a_vector_load_waits_only_for_a_store_that_it_may_overlap() {
    let waits = |reloaded: &str| {
        let code = instructions(&format!(
            "static OTHER: Table<i64, 16> = Table([5; 16]);
            pub fn main() -> i64 {{
                let mut written: Table<i64, 200> = Table::default();
                Lanes::new(16).splat(clock()).store(&mut written, 0);
                let found = Lanes::new(8).load(&{reloaded}, 1).get(0);
                found + written[cpu_number()]
            }}"
        ));
        let load = code
            .iter()
            .position(|line| line.starts_with('V') && line.ends_with(",A0,1"))
            .unwrap();
        let store = code[..load]
            .iter()
            .rposition(|line| line.starts_with(",A0,1"));
        store.is_some_and(|store| {
            code[store..load]
                .iter()
                .any(|line| line == "CMR" || line.contains(",A") && !line.contains(",A0"))
        })
    };
    assert!(waits("written"));
    assert!(!waits("OTHER"));
}

#[test]
fn four_cpus_have_their_own_state_and_share_a_table_of_five_million_words() {
    let source = "
        const RECURSION_LIMIT: Int = 20;
        #[derive(Default)]
        pub struct Common { table: SharedTable<5_000_000>, lock: Semaphore<9>, total: Shared, finished: Shared }
        fn triangle(n: i32) -> i32 {
            let mut own: Table<i32, 3> = Table::default();
            own[n % 3] = n;
            if n == 0 { 0 } else { triangle(n - 1) + own[0] + own[1] + own[2] }
        }
        pub fn main(common: &Common) -> i64 {
            common.table[4_999_999 - cpu_number()].set(triangle(10 + cpu_number()) as u64);
            for _ in 0..100 {
                common.lock.acquire();
                common.total.set(common.total.get() + 1);
                common.lock.release();
            }
            common.lock.acquire();
            common.finished.set(common.finished.get() + 1);
            common.lock.release();
            while common.finished.get() < 4 {}
            (common.total.get() * 1000 + common.table[4_999_996].get() + common.table[4_999_999].get()) as i64
        }";
    assert_result(source, 4, 400_000 + 91 + 55);
    assert!(build(source, true).binary.len() < 4096);
    let code = instructions(source);
    assert!(
        code.windows(2)
            .filter(|pair| pair[1] == "SM11 0")
            .all(|pair| pair[0] == "CMR")
    );
}

#[test]
fn private_tables_may_fill_memory_at_the_cost_of_cpus() {
    let source = "
        pub fn main() -> i64 {
            let mut first: Table<i32, 2_200_000> = Table::default();
            let mut second: Table<i32, 2_200_001> = Table::default();
            first[2_199_999 - cpu_number()] = 3;
            second[2_200_000 - cpu_number()] = 4;
            (first[2_199_999] * second[2_200_000]) as i64
        }";
    let (stop, machine) = run(&build(source, true), 1, "");
    assert_eq!((stop, machine.cpu(0).s(1)), (Stop::Exit, 12));
    assert_eq!(trap(source, 2), "no memory for this CPU");
    assert!(refusal(&source.replace("2_200_001", "6_200_000")).contains("memory"));
}

#[test]
fn faults_end_at_named_traps() {
    assert_eq!(
        trap("pub fn main() -> i64 { (7 / cpu_number()) as i64 }", 1),
        "division by zero"
    );
    assert_eq!(
        trap("pub fn main() -> i64 { 7 % cpu_number() as i64 }", 1),
        "division by zero"
    );
    let endless = "
        fn down(n: i32) -> i32 {
            let mut room: Table<i32, 5000> = Table::default();
            room[n & 7] = n;
            if n < 0 { 0 } else { down(n + 1) + room[1] }
        }
        pub fn main() -> i64 { down(cpu_number()) as i64 }";
    assert_eq!(trap(endless, 1), "stack overflow");
}

#[test]
fn the_console_is_read_and_written_through_its_mailbox() {
    let source = "pub fn main() { loop { put_char(get_char() + 129); put_char(48 + Int::from(char_waiting())); } }";
    let (stop, mut machine) = run(&build(source, true), 1, "HAL");
    assert_eq!(
        (stop, machine.console().take_output()),
        (Stop::AwaitingInput, b"I1B1M0".to_vec())
    );
}

#[test]
fn names_that_look_like_registers_get_other_labels() {
    let source = "
        static VM: Table<i32, 2> = Table([1, 2]);
        static PS1: Table<i32, 2> = Table([10, 20]);
        #[inline(never)] fn b77(n: i32) -> i32 { VM[n] + PS1[n] }
        #[inline(never)] fn start(n: i32) -> i32 { b77(n) + b77(1 - n) }
        pub fn main() -> i64 { start(cpu_number()) as i64 }";
    assert_result(source, 1, 33);
}

#[test]
fn short_choices_need_no_branch() {
    let source = "
        pub fn main() -> i64 {
            let time = clock();
            let near = (time as i32).abs().min(cpu_number());
            let moved = if near == 0 { time >> 8 } else { time << 8 };
            moved.max(-5) + i64::from(time != 77)
        }";
    let mut jumps = instructions(source);
    jumps.retain(|line| line.starts_with('J'));
    // The start-up code's test of the CPU's number.
    assert_eq!(jumps, ["JAP $NOROOM"]);
}

#[test]
fn a_vector_reference_at_the_foot_of_a_loop_leaves_its_test_alone() {
    let source = "
        pub fn main() -> i64 {
            let mut words: Table<u64, 64> = Table::default();
            for _ in 0..5 {
                let old = Lanes::new(64).load(&words, 0);
                (old + 1).scatter(&mut words, (old >> 8) | 63);
            }
            words[63] as i64
        }";
    assert_result(source, 1, 5);
}

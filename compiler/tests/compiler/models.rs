//! Code for the other Crays: what they lack, what they add, and registers of other lengths.

use ironmate_compiler::{Options, Package, Target, compile};

use crate::cray::{assert_result_on, build_for, run_on, trap_on};
use crate::support::{OTHER_CRAYS, cray, simulate};

#[test]
fn a_program_is_told_its_machine() {
    let source = r#"fn main() {
        let features = [HAS_GATHER, HAS_COMPRESS, HAS_POPULATION];
        print!("{} {CPU_COUNT} {} {features:?} {}", [0; VECTOR_LENGTH].len(), MEMORY_WORDS >> 20, Int::MAX);
    }"#;
    for (model, expected) in [
        ("xmp416", "64 4 8 [true, true, true] 8388607"),
        ("cray1", "64 1 1 [false, false, false] 8388607"),
        (
            "xmp22 memory=16 has_compress=on",
            "64 2 4 [false, true, true] 8388607",
        ),
        (
            "ymp vector_length=16",
            "16 8 32 [true, true, true] 2147483647",
        ),
    ] {
        let (package, model) = (Package::file("test.rs", source), cray(model));
        let options = Options::new(Target::Cray).for_cray(&model);
        assert_eq!(simulate(&package, options, "").console, expected);
    }
}

/// A program that has a vector is never widened, so this is the A register's own arithmetic.
#[test]
fn an_i32_is_whole_in_y_mode() {
    let source = r#"fn main() {
        let [high, low] = [i32::MAX - Lanes::new(1).splat(cpu_number()).get(0), i32::MIN + cpu_number()];
        print!("{:?} {:?} {:?} ", high.checked_add(1), low.checked_div(-1), high.checked_mul(-1));
        print!("{} {} {} ", high.wrapping_mul(7), low.wrapping_div(-1), high.saturating_add(5));
        print!("{} {} {}", (high - 6).rotate_left(4), low.abs_diff(high), low.leading_zeros());
    }"#;
    let (high, low) = (i32::MAX, i32::MIN);
    let expected = [
        format!(
            "{:?} {:?} {:?}",
            high.checked_add(1),
            low.checked_div(-1),
            high.checked_mul(-1)
        ),
        format!(
            "{} {} {}",
            high.wrapping_mul(7),
            low.wrapping_div(-1),
            high.saturating_add(5)
        ),
        format!(
            "{} {} {}",
            (high - 6).rotate_left(4),
            low.abs_diff(high),
            low.leading_zeros()
        ),
    ];
    let model = cray("ymp");
    let options = Options::new(Target::Cray).for_cray(&model);
    let run = simulate(&Package::file("test.rs", source), options, "");
    assert_eq!(run.console, expected.join(" "), "{:?}", run.finish);
}

#[test]
fn the_last_lane_of_a_scatter_stands_and_an_empty_compress_has_no_lanes() {
    let source = "
        static WORDS: Table<u64, 5> = Table([7, 1, 7, 2, 1]);
        pub fn main() -> i64 {
            let mut table = [0_u64; 8];
            let words = Lanes::new(5 + cpu_number()).load(&WORDS, 0);
            let lanes = words.nonzero_indices();
            lanes.scatter(&mut table, words);
            let ones = words.gather(&table).count_ones().sum();
            let none = words.zero_indices().lanes().count() as u64;
            (table[1] + 10 * table[2] + 100 * table[7] + 1000 * ones + 10_000 * none) as i64
        }";
    for model in &*OTHER_CRAYS {
        assert_result_on(model, source, 1, 6234);
    }
}

/// With all eight registers full, vector recursion leaves none for a result.
#[test]
fn eight_vectors_may_be_updated_under_vector_recursion() {
    let each = |line: fn(usize) -> String| String::from_iter((0..8).map(line));
    let source = format!(
        "pub fn main() -> i64 {{
            let lanes = Lanes::new(20);
            {}
            for _ in 0..3 + cpu_number() {{ {} }}
            let mut total = 0;
            {}
            total
        }}",
        each(|i| format!("let mut v{i} = lanes.splat({i}_i64);")),
        each(|i| format!("v{i} += v{};", (i + 1) % 8)),
        each(|i| format!("total = total * 7 + v{i}.get(19);")),
    );
    let mut values: [i64; 8] = std::array::from_fn(|i| i as i64);
    for i in (0..8).cycle().take(24) {
        values[i] += values[(i + 1) % 8];
    }
    let expected = values.iter().fold(0, |total, value| total * 7 + value);
    assert_result_on(&cray("cray1"), &source, 1, expected);
}

#[test]
fn vectors_of_any_length_survive_calls() {
    let source = "
        fn nested(n: i32) -> i64 {
            let own = Lanes::new(VECTOR_LENGTH).splat(n as i64);
            let below = if n > 1 { nested(n - 1) } else { 0 };
            below + own.sum()
        }
        pub fn main() -> i64 { nested(3 + cpu_number()) }";
    for length in [8, 256] {
        let model = cray(&format!("cray1 vector_length={length}"));
        assert_result_on(&model, source, 1, 6 * length);
    }
}

#[test]
fn even_unchecked_code_traps_on_a_length_that_the_machine_would_get_wrong() {
    let counting = |lanes| {
        format!(
            "pub fn main() -> i64 {{
                Lanes::new({lanes} + cpu_number()).splat(1_u64).nonzero_mask().count_ones() as i64
            }}"
        )
    };
    for (length, most, cause) in [
        (32, 32, "a vector length must be from 1 to 32"),
        (128, 64, "tested or merged may have only 64 lanes"),
    ] {
        let model = cray(&format!("xmp48 vector_length={length}"));
        assert_result_on(&model, &counting(most), 1, most);
        let trap = trap_on(&model, &counting(most + 1), 1);
        assert!(trap.contains(cause), "{trap}");
        let constant = counting(most + 1).replace(" + cpu_number()", "");
        assert_eq!(trap_on(&model, &constant, 1), trap);
    }
}

#[test]
fn every_lane_of_a_long_gather_is_checked() {
    let source = "
        pub fn main() -> i64 {
            let mut indices = [0_u64; 200];
            indices[199] = 200;
            Lanes::new(200).load(&indices, 0).gather(&indices).get(0) as i64
        }";
    let model = cray("xmp48 vector_length=256");
    let options = Options::new(Target::Cray).for_cray(&model);
    let trap = simulate(&Package::file("test.rs", source), options, "").trap();
    assert!(trap.to_string().contains("index out of bounds"), "{trap}");
}

const COUNTING: &str = "
    #[derive(Default)]
    pub struct Common { lock: Semaphore<0>, done: Shared, table: SharedTable<WORDS> }
    pub fn main(common: &Common) -> i64 {
        common.lock.acquire();
        let last = &common.table[WORDS as i32 - 1];
        last.set(last.get() + (1 << cpu_number()));
        common.done.set(common.done.get() + 1);
        common.lock.release();
        while common.done.get() < CPU_COUNT as u64 {}
        last.get() as i64
    }";

#[test]
fn every_cpu_shares_a_table_that_fills_most_of_memory() {
    let source = format!("const WORDS: usize = (MEMORY_WORDS / 8 * 7) as usize;{COUNTING}");
    for model in &*OTHER_CRAYS {
        assert_result_on(model, &source, model.cpus(), (1 << model.cpus()) - 1);
    }
}

#[test]
fn a_second_cpu_traps_if_the_semaphores_are_missing() {
    let source = format!("const WORDS: usize = 1;{COUNTING}");
    let trap = trap_on(&cray("xmp22 has_shared_registers=off"), &source, 2);
    assert!(trap.contains("only one CPU"), "{trap}");
    // The Cray-1's image has no semaphores either, wherever it is run.
    let (stop, _) = run_on(
        &cray("xmp48"),
        &build_for(&cray("cray1"), &source, true),
        2,
        "",
    );
    assert!(matches!(stop, sim_cray::Stop::Fault(_)), "{stop:?}");
}

#[test]
fn a_program_must_fit_the_memory_of_its_model() {
    let package = Package::file(
        "test.rs",
        &format!("const WORDS: usize = 1 << 20;{COUNTING}"),
    );
    let model = cray("cray1");
    let error = compile(&package, Options::new(Target::Cray).for_cray(&model)).unwrap_err();
    assert!(error.message().contains("1048576"), "{error}");
}

#[test]
fn debug_builds_and_linked_assembly_suit_the_model() {
    let source = r#"
        core::arch::global_asm!(" IDENT M", " ENTRY MORE", "MORE A2 100000", " A1 A1+A2", " J B00", " END");
        unsafe extern "C" { safe fn more(n: i32) -> i32; }
        fn main() { print_number(more(23) as i64); }"#;
    for model in &*OTHER_CRAYS {
        let mut options = Options::new(Target::Cray).for_cray(model);
        options.debug = true;
        let run = simulate(&Package::file("test.rs", source), options, "");
        assert_eq!(run.console, "100023", "{:?}", run.finish);
    }
}

#[test]
fn code_is_quicker_on_the_model_that_it_was_scheduled_for() {
    let source = include_str!("programs/cray_hashes.rs").to_owned()
        + "fn show(n: Int) { print_number(n as i64); }";
    let own = cray("cray1");
    let other = cray("cray1 scalar_load=1 float_multiply=1 scalar_add=1 result_paths=off");
    let [fitted, unfitted] = [&own, &other].map(|model| {
        let (stop, machine) = run_on(&own, &build_for(model, &source, true), 1, "");
        assert_eq!(stop, sim_cray::Stop::Exit);
        machine.elapsed()
    });
    assert!(fitted < unfitted, "{fitted:?} against {unfitted:?}");
}

//! The lengths of vectors, their lanes, and the words that those reach.

use ironmate_compiler::Target::Cray;
use ironmate_compiler::{Options, Package};

use super::{all_stop, stops};
use crate::support::{Finish, simulate};

const FRAME: &str = "pub fn main() -> i64 { let key = get_char(); let mut t: Table<i64, 8> = Table([1; 8]); let four = Lanes::new(4); let v = four.load(&t, 0); let n = four.load(&NARROW, 0);
CASE
0 }
static NARROW: Table<i32, 4> = Table([0, 5_000_000, -5_000_000, -1]);";

#[test]
fn lengths_and_lanes_are_checked() {
    let cases = [
        ("Lanes::new(key);", "from 1 to 64"),
        ("Lanes::new(key - 65);", "from 1 to 64"),
        ("Lanes::new(65).splat(1_u64);", "from 1 to 64"),
        ("v + Lanes::new(8).load(&t, 0);", "lengths differ"),
        (
            "v.merge(0, Lanes::new(key - 60).load(&t, 0));",
            "lengths differ",
        ),
        (
            "v.scatter(&mut t, Lanes::new(3).splat(0_i64));",
            "lengths differ",
        ),
        ("v.get(4);", "lane index"),
        ("v.get(64 - key);", "lane index"),
        ("v.zero_indices().gather(&t);", "empty vector"),
        ("v.zero_indices() + 1;", "empty vector"),
        ("v.zero_indices().lanes().load(&t, 0);", "empty vector"),
        ("v << (key - 1);", "shift overflow"),
    ];
    all_stop(Cray, FRAME, &cases);
}

#[test]
fn every_word_of_a_transfer_is_held_to_its_table() {
    let cases = [
        "four.load(&t, 5);",
        "four.load(&t, 64 - key);",
        "four.load_strided(&t, 2, 2);",
        "four.load_strided(&t, 2, -1);",
        "four.load_strided(&t, 2, key + 5_592_341);",
        "v.store(&mut t, key - 60);",
        "(v + 7).gather(&t);",
        "(v - 2).gather(&t);",
        "(v + (1 << 24)).gather(&t);",
        "v.gather_from(&t, 7);",
        "(n & 1).gather_from(&t, -1);",
        "v.scatter(&mut t, n);",
    ];
    all_stop(
        Cray,
        FRAME,
        &cases.map(|case| (case, "the table's length is 8")),
    );
}

#[test]
fn narrow_lanes_overflow_as_scalars_do() {
    let cases = [
        "n + n;",
        "n - 4_000_000;",
        "4_000_000 - n;",
        "n << 1;",
        "(v << 23).as_i32();",
    ];
    all_stop(Cray, FRAME, &cases.map(|case| (case, "24-bit overflow")));
}

#[test]
fn the_last_sound_value_passes_each_check() {
    let case = "four.load(&t, 4); four.load_strided(&t, 3, -1); four.load_strided(&t, 1, key - 63);
        (v + 6).gather(&t); (v - 3).gather_from(&t, 2); ((n & 1) - 1).gather_from(&t, 1); v.get(3);
        n + 3_388_607; n - 3_388_608; (n & 0) << 31; (v - 8_388_609).as_i32(); Lanes::new(key - 1);
        v.zero_indices().lanes().count();";
    let package = Package::file("sound.rs", &FRAME.replace("CASE", case));
    for optimise in [false, true] {
        let mut options = Options::new(Cray);
        options.optimise = optimise;
        assert_eq!(simulate(&package, options, "A").finish, Finish::Returned(0));
    }
}

#[test]
fn checks_take_no_register_from_a_program_with_eight_vectors() {
    let source = |step: i32| {
        let names = || "abcdefg".chars();
        let loads = names()
            .zip(0..)
            .map(|(v, at)| format!("let {v} = lanes.load(&t, {at}); "));
        let sums = names().map(|v| format!(" + {v}.get(0)"));
        format!(
            "pub fn main() -> i64 {{ let mut t: Table<i64, 80> = Table([get_char() as i64; 80]); let lanes = Lanes::new(9); {}
            let h = a.gather_from(&t, {step}); h.scatter(&mut t, b);
            h.get(0){} }}",
            String::from_iter(loads),
            String::from_iter(sums),
        )
    };
    let run = simulate(
        &Package::file("full.rs", &source(14)),
        Options::new(Cray),
        "A",
    );
    assert_eq!(run.finish, Finish::Returned(8 * 65));
    stops(Cray, &source(15), 2, "the table's length is 80");
}

//! Conversion at the limits of a Cray word.

use ironmate_fortran_io::binary::Precision;
use ironmate_fortran_io::real;
use ironmate_fortran_io::request::{Item, Operation, Statement};

use crate::rig::Value::{Bits, Double};
use crate::rig::{LIST, Rig, fmt, unit};

const ONE: u64 = 0x4001_8000_0000_0000;
const LARGEST: u64 = 0x5fff_ffff_ffff_ffff;
const LEAST: u64 = 0x2000_8000_0000_0000;

fn parse(text: &str) -> Option<u64> {
    real::parse(text, Precision::Single).map(|[word, _]| word)
}

#[test]
fn a_constant_becomes_the_nearest_word() {
    for (text, word) in [
        ("1", ONE),
        ("2.D0", 0x4002_8000_0000_0000),
        (".5", 0x4000_8000_0000_0000),
        ("1.0e-1", 0x3ffd_cccc_cccc_cccd),
        ("0.99999999999999999", ONE),
        ("000.000E99999", 0),
    ] {
        assert_eq!(parse(text), Some(word), "{text}");
    }
    for text in ["", ".", "E5", "1E", "-1", "1.2.3", "1 "] {
        assert_eq!(parse(text), None, "{text}");
    }
}

#[test]
fn a_tie_goes_to_the_even_word_unless_a_far_digit_breaks_it() {
    // 2^48 + 1 and 2^48 + 3, where words are 2 apart.
    assert_eq!(parse("281474976710657"), Some(0x4031_8000_0000_0000));
    assert_eq!(parse("281474976710659"), Some(0x4031_8000_0000_0002));
    let just_over = format!("281474976710657.{}1", "0".repeat(20_000));
    assert_eq!(parse(&just_over), Some(0x4031_8000_0000_0001));
}

/// The ends are 2^8191 (1 - 2^-48) and 2^-8193.
#[test]
fn the_range_is_the_crays() {
    assert_eq!(parse("5.45374067809706E2465"), Some(LARGEST));
    assert_eq!(parse("4.584009668887118E-2467"), Some(LEAST));
    for text in ["5.4538E2465", "1E99999999999999999999999"] {
        assert_eq!(parse(text), None);
    }
    for text in ["4.58E-2467", "1E-99999999999999999999999"] {
        assert_eq!(parse(text), Some(0));
    }
}

#[test]
fn any_word_can_be_shown() {
    let mut rig = Rig::new();
    for (word, field) in [
        (LARGEST, " 0.5454+2466"),
        (LEAST, " 0.4584-2466"),
        (LARGEST + 1, "************"),
        (0x4030_0000_0000_0003, "  0.3000E+01"),
        (1 << 63, "  0.0000E+00"),
    ] {
        assert_eq!(rig.print(fmt("(E12.4)"), &[Bits(word)]).unwrap(), field);
    }
}

#[test]
fn a_double_is_rounded_at_its_96th_bit() {
    // 2^96 + 1 and 2^96 + 3 are ties.
    for (text, words) in [
        ("0.1", [0x3ffd_cccc_cccc_cccc, 0xcccc_cccc_cccd]),
        ("79228162514264337593543950337", [0x4061_8000_0000_0000, 0]),
        ("79228162514264337593543950339", [0x4061_8000_0000_0000, 2]),
        ("0.999999999999999999999999999999", [ONE, 0]),
    ] {
        assert_eq!(real::parse(text, Precision::Double), Some(words), "{text}");
    }
}

#[test]
fn every_bit_of_a_double_goes_through_a_file() {
    let mut rig = Rig::new();
    let values = [[LARGEST, (1 << 48) - 1], [LEAST, 1], [ONE | 1 << 63, 1]].map(Double);
    for (number, written, read) in [
        (1, vec![fmt("(3E42.31E4)")], vec![LIST]),
        (2, vec![], vec![]),
    ] {
        rig.write(&[vec![unit(number)], written].concat(), &values)
            .unwrap();
        rig.execute(Statement::Rewind, &format!("UNIT={number}"))
            .unwrap();
        let blank = [[0; 2]; 3].map(Double);
        assert_eq!(
            rig.read(&[vec![unit(number)], read].concat(), &blank)
                .unwrap(),
            values
        );
    }
}

#[test]
fn a_real_with_a_spare_word_leaves_that_word_alone() {
    let mut rig = Rig::new();
    let (_, operands) = rig.place(&Double([ONE, 1 << 47]));
    rig.begin(Statement::Write, 0, &[fmt("(F20.17)")]).unwrap();
    rig.request(Operation::Transfer(Item::Real), operands)
        .unwrap();
    rig.finish().unwrap();
    assert_eq!(rig.printed(), " 1.00000000000000000\n");
}

//! Conversion at the limits of a Cray word.

use ironmate_fortran_io::real::parse;

use crate::rig::Value::Bits;
use crate::rig::{Rig, fmt};

const ONE: u64 = 0x4001_8000_0000_0000;
const LARGEST: u64 = 0x5fff_ffff_ffff_ffff;
const LEAST: u64 = 0x2000_8000_0000_0000;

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

//! The descriptors that take an item.

use crate::rig::Value::{self, Bits, Complex, Int, Logical, Real};
use crate::rig::{Rig, assert_fails, fmt, text, unit};

#[track_caller]
fn assert_shown<T: Copy>(value: fn(T) -> Value, cases: &[(&str, T, &str)]) {
    let mut rig = Rig::new();
    for &(format, item, field) in cases {
        let shown = rig.print(fmt(&format!("({format})")), &[value(item)]);
        assert_eq!(shown.unwrap(), field, "{format} of {:?}", value(item));
    }
}

#[track_caller]
fn assert_read<T: Copy + Default>(value: fn(T) -> Value, cases: &[(&str, &str, T)]) {
    let mut rig = Rig::new();
    for &(format, field, item) in cases {
        let read = rig.scan(fmt(&format!("({format})")), field, &[value(T::default())]);
        assert_eq!(read.unwrap(), [value(item)], "{format} of `{field}`");
    }
}

#[test]
fn integers_are_written() {
    let cases = [
        ("I5.3", -7, " -007"),
        ("I3.0", 0, "   "),
        ("SP,I3.0", 0, "   "),
        ("SP,I3", 0, " +0"),
        ("SP,SS,I3", 4, "  4"),
        ("I2", -10, "**"),
        ("I0", i64::MIN, "-9223372036854775808"),
        ("O24", -1, "  1777777777777777777777"),
        ("O2", 64, "**"),
        ("z6.4", 255, "  00FF"),
        ("G6.2", 64, "    64"),
    ];
    assert_shown(Int, &cases);
}

#[test]
fn f_rounds_to_even_and_drops_the_zero_only_for_room() {
    let cases = [
        ("F5.2", 0.5, " 0.50"),
        ("F3.2", 0.5, ".50"),
        ("F2.2", 0.5, "**"),
        ("F4.2", -0.5, "-.50"),
        ("F2.0", 0.0, "0."),
        ("F1.0", 0.0, "*"),
        ("F4.0", 0.5, "  0."),
        ("F4.0", 2.5, "  2."),
        ("F4.0", 3.5, "  4."),
        ("F5.2", 0.125, " 0.12"),
        ("F5.2", 0.375, " 0.38"),
        ("F5.1", 99.96, "100.0"),
        ("2PF8.2", 1.5, "  150.00"),
        ("-2PF8.2", 150.0, "    1.50"),
        ("SP,F6.1", 0.0, "  +0.0"),
        ("F0.2", 0.5, ".50"),
    ];
    assert_shown(Real, &cases);
}

#[test]
fn e_and_d_follow_the_scale_factor() {
    let cases = [
        ("E12.4", 1234.5, "  0.1234E+04"),
        ("1PE12.4", 1234.56, "  1.2346E+03"),
        ("3PE12.4", 1234.56, "  123.46E+01"),
        ("5PE12.4", 1234.56, "  12346.E-01"),
        ("-2PE12.4", 1234.56, "  0.0012E+06"),
        ("1PE12.0", 1234.56, "      1.E+03"),
        ("3PE12.4", 0.0, "  000.00E+00"),
        ("E12.4", 1e100, "  0.1000+101"),
        ("D12.4", 1e-101, "  0.1000-100"),
        ("D12.4", -0.99999, " -0.1000D+01"),
        ("E12.4E1", 1e10, "************"),
        ("E14.4E4", 1e10, "  0.1000E+0011"),
        ("E9.4", 0.25, ".2500E+00"),
        ("E8.4", 0.25, "********"),
    ];
    assert_shown(Real, &cases);
    for format in ["(6PE12.4)", "(-4PE12.4)"] {
        let outcome = Rig::new().print(fmt(format), &[Real(1.0)]);
        assert_fails(outcome, "does not suit 4 decimal places");
    }
}

#[test]
fn g_chooses_by_magnitude() {
    let cases = [
        ("G12.4", 0.1, "  0.1000    "),
        ("G12.4", 0.09999, "  0.9999E-01"),
        ("G12.4", 0.099999, "  0.1000    "),
        ("G12.4", 9999.4, "   9999.    "),
        ("G12.4", 9999.6, "  0.1000E+05"),
        ("1PG12.4", 12.5, "   12.50    "),
        ("1PG12.4", 1e7, "  1.0000E+07"),
        ("G12.4E3", 12.5, "  12.50     "),
        ("G7.4", 12.5, "*******"),
    ];
    assert_shown(Real, &cases);
}

/// 13.5.9 and 13.5.9.2.3, which later standards changed.
#[test]
fn zero_has_no_minus_and_g_gives_it_an_exponent() {
    let cases = [
        ("F5.2", -0.001, " 0.00"),
        ("F3.2", -0.001, ".00"),
        ("G12.4", 0.0, "  0.0000E+00"),
    ];
    assert_shown(Real, &cases);
}

#[test]
fn numbers_are_read() {
    let integers = [
        ("I5", " 1 2 ", 12),
        ("BZ,I5", " 1 2 ", 1020),
        ("BZ,BN,I5", "- 3", -3),
        ("BZ,I5", " 1", 1),
        ("I5", "", 0),
        ("I20", "-9223372036854775808", i64::MIN),
        ("O22", "1777777777777777777777", -1),
        ("Z4", "fF", 255),
    ];
    assert_read(Int, &integers);
    let reals = [
        ("F6.2", "12325", 123.25),
        ("F6.2", "1+2", 1.0),
        ("E9.2", "-.25d+1", -2.5),
        ("2PF6.2", "150.", 1.5),
        ("2PG6.2", "1.5e0", 1.5),
        ("BZ,D6.2", "1.e1 ", 1e10),
        ("F6.2", ".", 0.0),
        ("F6.2", "+", 0.0),
        ("F6.2", "e2", 0.0),
    ];
    assert_read(Real, &reals);
    assert_read(Logical, &[("L7", " .true.", true), ("L3", "  F", false)]);
}

#[test]
fn a_comma_ends_a_numeric_field() {
    let items = [Int(0), Int(9), Real(0.0), text("   ")];
    let read = Rig::new().scan(fmt("(2I5,F9.0,A)"), "12,,.5,a,b", &items);
    assert_eq!(read.unwrap(), [Int(12), Int(0), Real(0.5), text("a,b")]);
}

#[test]
fn a_bad_field_is_named() {
    let mut rig = Rig::new();
    rig.console.type_bytes(b"1x3\r");
    let message = rig.read(&[unit(5), fmt("(I5)")], &[Int(0)]).unwrap_err();
    assert_eq!(message, "READ from unit 5: `1x3` is not an integer");
    for (format, field, item, cause) in [
        ("(I5)", "-", Int(0), "`-` is not an integer"),
        ("(I20)", "9223372036854775808", Int(0), "is too large"),
        ("(O2)", "8", Int(0), "`8` is not an octal number"),
        ("(F6.2)", "1.e", Real(0.0), "`1.e` is not a real number"),
        ("(F9.2)", "1.e2467", Real(0.0), "`1.e2467` is too large"),
        ("(L2)", "1", Logical(false), "`1` is not a logical value"),
        (
            "(I2)",
            "1",
            Real(0.0),
            "I editing does not suit a REAL item",
        ),
        ("(F2.0)", "1", text("a"), "does not suit a CHARACTER item"),
        ("('a',I2)", "1", Int(0), "is only for output"),
    ] {
        assert_fails(rig.scan(fmt(format), field, &[item]), cause);
    }
}

/// 13.5.11.
#[test]
fn a_cuts_and_fills() {
    let mut rig = Rig::new();
    let items = [(); 3].map(|()| text("abcd"));
    let shown = rig.print(fmt("(A,A2,A6)"), &items);
    assert_eq!(shown.unwrap(), "abcdab  abcd");
    let read = rig.scan(fmt("(A6,A2,A)"), "123456789", &items);
    assert_eq!(read.unwrap(), ["3456", "78  ", "9   "].map(text));
}

#[test]
fn hollerith_is_at_the_top_of_a_word_for_a_and_at_the_bottom_for_r() {
    let word = |characters: &[u8; 8]| Int(i64::from_be_bytes(*characters));
    let mut rig = Rig::new();
    let read = rig.scan(
        fmt("(A1,A10,R2)"),
        "k0123456789xy",
        &[Int(0), Int(0), Int(0)],
    );
    assert_eq!(
        read.unwrap(),
        [word(b"k       "), word(b"23456789"), Int(0x7879)]
    );
    let shown = rig.print(fmt("(A2,A,R3,A9)"), &[(); 4].map(|()| word(b"abcdefgh")));
    assert_eq!(shown.unwrap(), "ababcdefghfgh abcdefgh");
}

#[test]
fn complex_takes_two_descriptors_and_boolean_any() {
    let items = [
        Complex(1.5, -2.0),
        Bits(7),
        Bits(0x4001_8000_0000_0000),
        Bits(0),
    ];
    let shown = Rig::new().print(fmt("(F4.1/E9.2,I2,F4.1,L2)"), &items);
    assert_eq!(shown.unwrap(), " 1.5\n-0.20E+01 7 1.0 F");
}

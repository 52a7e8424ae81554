//! List-directed input and output.

use crate::rig::Value::{self, Complex, Int, Logical, Real};
use crate::rig::{LIST, Rig, assert_fails, text};

/// Reads into integers that hold -1.
fn integers<const N: usize>(lines: &str) -> [i64; N] {
    let values = Rig::new().scan(LIST, lines, &vec![Int(-1); N]).unwrap();
    std::array::from_fn(|index| match values[index] {
        Int(value) => value,
        _ => unreachable!(),
    })
}

fn shown(items: &[Value]) -> String {
    Rig::new().print(LIST, items).unwrap()
}

#[test]
fn separators_repeats_and_null_values() {
    assert_eq!(integers("1 2\t,3\n\n +4"), [1, 2, 3, 4]);
    assert_eq!(integers(",2, ,4"), [-1, 2, -1, 4]);
    assert_eq!(integers("1\n,2,\n,4"), [1, 2, -1, 4]);
    assert_eq!(integers("2*7 2*,5 1* 9*6"), [7, 7, -1, -1, 5, -1, 6]);
    assert_eq!(integers("1 2/3"), [1, 2, -1, -1]);
}

#[test]
fn each_statement_starts_on_a_new_record() {
    let mut rig = Rig::new();
    assert_eq!(rig.scan(LIST, "3*1\n2\n3", &[Int(0)]).unwrap(), [Int(1)]);
    rig.read(&[LIST], &[]).unwrap();
    assert_eq!(rig.read(&[LIST], &[Int(0)]).unwrap(), [Int(3)]);
}

#[test]
fn every_type_is_read() {
    let blank = || text("      ");
    let zero = || Complex(0.0, 0.0);
    let items = [
        Real(0.0),
        Real(0.0),
        Logical(false),
        zero(),
        zero(),
        blank(),
        blank(),
        blank(),
    ];
    let lines = "25 -.5d1 .tRUE. 2*( 1.5\n,\n-2 ) 'a''b\n, /' \"longer one\",bare/";
    let pair = || Complex(1.5, -2.0);
    let (first, second, third) = (text("a'b, /"), text("longer"), text("bare  "));
    let expected = [
        Real(25.0),
        Real(-5.0),
        Logical(true),
        pair(),
        pair(),
        first,
        second,
        third,
    ];
    assert_eq!(Rig::new().scan(LIST, lines, &items).unwrap(), expected);
}

#[test]
fn a_value_must_suit_its_item() {
    for (lines, item, cause) in [
        ("1.5", Int(0), "`1.5` is not an integer"),
        ("0*1", Int(0), "`0` is not a repeat count"),
        (
            "'1'",
            Int(0),
            "the string `1` does not suit an INTEGER item",
        ),
        (".", Real(0.0), "`.` is not a real number"),
        ("3", Complex(0.0, 0.0), "`3` is not a complex number"),
        ("(1\n2,3)", Complex(0.0, 0.0), "`1 2` is not a real number"),
        ("'a'b", text("a"), "`b` is not a separator"),
    ] {
        assert_fails(Rig::new().scan(LIST, lines, &[item]), cause);
    }
}

#[test]
fn output_is_laid_out_as_by_gfortran() {
    let items = [
        Int(1),
        Logical(true),
        text("ab"),
        text("cd"),
        Int(-2),
        text("e"),
    ];
    assert_eq!(
        shown(&items),
        "                    1 T abcd                   -2 e"
    );
    assert_eq!(shown(&[text("x"), Logical(false)]), " x F");
    assert_eq!(shown(&[]), "");
}

/// These are gfortran's, less three digits.
#[test]
fn a_real_shows_fourteen_digits() {
    for (value, line) in [
        (2.5, "   2.5000000000000     "),
        (0.1, "  0.10000000000000     "),
        (0.0, "   0.0000000000000     "),
        (-123456.75, "  -123456.75000000     "),
        (1e13, "   10000000000000.     "),
        (1e14, "   1.0000000000000E+014"),
        (0.05, "   5.0000000000000E-002"),
    ] {
        assert_eq!(shown(&[Real(value)]), line);
    }
    let pair = shown(&[Complex(1.5, -2.0)]);
    assert_eq!(pair, "              (1.5000000000000,-2.0000000000000)");
}

//! The syntax of formats, and format control.

use ironmate_fortran_io::format::check;
use ironmate_fortran_io::request::{Keyword, Operation, Statement};

use crate::rig::Value::{Int, Real};
use crate::rig::{Rig, assert_fails, fmt, text};

fn counted(format: &str, count: i64) -> String {
    let items: Vec<_> = (1..=count).map(Int).collect();
    Rig::new().print(fmt(format), &items).unwrap()
}

#[test]
fn a_format_ends_at_its_closing_bracket() {
    assert_eq!(check(b"  ( i 2, 2h)), ')''' ) rest"), Ok(22));
    assert_eq!(check(b"()"), Ok(2));
}

#[test]
fn a_wrong_format_has_a_place_and_a_cause() {
    for (format, offset, cause) in [
        (" I5)", 1, "expected an opening bracket"),
        ("(I5,2(A)", 8, "the format has no closing bracket"),
        ("(I5, Y)", 5, "expected an edit descriptor"),
        ("(I)", 2, "expected a width"),
        (
            "(F5)",
            3,
            "expected a point and the number of decimal places",
        ),
        ("(0I5)", 1, "this number cannot be zero"),
        ("(T0)", 2, "this number cannot be zero"),
        ("(-2I5)", 1, "expected a scale factor, such as -1P"),
        ("(2'a')", 1, "this edit descriptor takes no repeat count"),
        ("('a)", 4, "the string runs past the end of the format"),
        ("(9Hab)", 6, "the string runs past the end of the format"),
        ("(I1000001)", 2, "a number in a format is at most 1000000"),
        (
            &"(".repeat(99),
            33,
            "brackets in a format are at most 32 deep",
        ),
    ] {
        let error = check(format.as_bytes()).unwrap_err();
        assert_eq!((error.offset, &*error.to_string()), (offset, cause));
    }
    let outcome = Rig::new().print(fmt("(I)"), &[]);
    assert_fails(
        outcome,
        "console: character 3 of the format: expected a width",
    );
}

#[test]
fn strings_keep_their_blanks_and_need_no_commas() {
    let shown = counted("('mate in 'i2,1x\"it\"\"s\"4h A,)'I''m')", 1);
    assert_eq!(shown, "mate in  1 it\"s A,)I'm");
}

#[test]
fn control_reverts_to_the_last_outer_group() {
    let shown = counted("(I1,2(I2,'x'),I3)", 8);
    assert_eq!(shown, "1 2x 3x  4\n 5x 6x  7\n 8x");
    assert_eq!(counted("((I1),('a',(I2)))", 3), "1a 2\na 3");
    assert_eq!(counted("('a',2I1)", 3), "a12\na3");
    let scaled = Rig::new().print(fmt("(1P,F5.1,(F6.1))"), &[1.0, 2.0, 3.0].map(Real));
    assert_eq!(scaled.unwrap(), " 10.0  20.0\n  30.0");
}

#[test]
fn a_format_without_a_descriptor_does_not_loop() {
    for format in ["()", "('a')", "(I1,('a'))"] {
        let outcome = Rig::new().print(fmt(format), &[Int(1), Int(2)]);
        assert_fails(outcome, "no edit descriptor for the next item");
    }
}

#[test]
fn control_stops_at_a_colon_or_for_want_of_an_item() {
    assert_eq!(counted("(3(I1,:,','))", 2), "1,2");
    assert_eq!(counted("(3(I1,','))", 2), "1,2,");
    assert_eq!(counted("(/I1,2/)", 1), "\n1\n\n");
    assert_eq!(counted("()", 0), "");
}

#[test]
fn tabs_move_without_writing() {
    assert_eq!(counted("(T5,I1,T1,'a',TL9,'b',TR1,'c')", 1), "b c 1");
    assert_eq!(counted("('abc',T1,1X,I1,9X)", 1), "a1c");
    let items = [Int(0), Int(0), Int(0), Int(9)];
    let read = Rig::new().scan(fmt("(T3,I2,TL3,I1/1X,I1,T70,I1)"), "1234\n56", &items);
    assert_eq!(read.unwrap(), [34, 2, 6, 0].map(Int));
}

#[test]
fn a_dollar_leaves_the_line_open() {
    let mut rig = Rig::new();
    rig.write(&[fmt("(A,$)")], &[text("ab")]).unwrap();
    assert_eq!(rig.print(fmt("(T2,A)"), &[text("cd")]).unwrap(), "ab cd");
}

#[test]
fn a_format_may_change_and_may_run_past_memory() {
    let mut rig = Rig::new();
    let last = rig.words().len() - 1;
    for format in [b"(I2)    ", b"(I2,'a')"] {
        rig.words()[last] = u64::from_be_bytes(*format);
        rig.begin(Statement::Write, 0, &[]).unwrap();
        let operands = [8 * last as i64, i64::MAX, 0];
        rig.request(Operation::Specify(Keyword::Fmt), operands)
            .unwrap();
        rig.transfer(&[Int(7)]).unwrap();
        rig.finish().unwrap();
    }
    assert_eq!(rig.printed(), " 7\n 7a\n");
}

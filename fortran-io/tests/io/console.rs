//! Waiting for keys, and the end of them.

use ironmate_fortran_io::request::{Item, Operation, Statement};

use crate::rig::Value::{Complex, Int};
use crate::rig::{LIST, Rig, assert_fails, fmt, text, unit};

#[test]
fn waiting_for_each_key_loses_nothing_and_costs_nothing() {
    let keys = b"1.\r2.\r 3\rskipped\r2*4\r\r'a\rb' (5,\r6)\r7\r8\r9\r";
    let [mut ahead, mut slowly] = [Rig::new(), Rig::new()];
    ahead.console.type_bytes(keys);
    slowly.slow_keys = Vec::from(keys).into_iter();
    for rig in [&mut ahead, &mut slowly] {
        let read = rig.read(&[fmt("(2(F2.0/),I2/)")], &[Complex(0.0, 0.0), Int(0)]);
        assert_eq!(read.unwrap(), [Complex(1.0, 2.0), Int(3)]);
        let read = rig.read(&[LIST], &[Int(0), Int(0), text("   "), Complex(0.0, 0.0)]);
        assert_eq!(
            read.unwrap(),
            [Int(4), Int(4), text("ab "), Complex(5.0, 6.0)]
        );

        rig.begin(Statement::Read, 0, &[fmt("(I1)")]).unwrap();
        rig.request(Operation::Transfer(Item::Integer), [900, 3, 1])
            .unwrap();
        assert_eq!(rig.finish(), Ok(0));
        assert_eq!(rig.words()[900..904], [7, 8, 9, 0]);
    }
    assert_eq!(ahead.clocks, slowly.clocks);
}

#[test]
fn typed_text_may_be_as_an_editor_saved_it() {
    let mut rig = Rig::new();
    rig.console.type_bytes("\u{feff}1\r\n2\n3".as_bytes());
    rig.console.end_input();
    let read = rig.read(&[fmt("(I1)")], &[Int(0), Int(0), Int(0)]);
    assert_eq!(read.unwrap(), [1, 2, 3].map(Int));
    let message = rig.read(&[LIST], &[Int(0)]).unwrap_err();
    assert_eq!(message, "READ from the console: end of file");
    assert_fails(rig.read(&[LIST], &[Int(0)]), "waiting");
}

#[test]
fn a_console_unit_can_be_given_a_file_for_a_while() {
    let mut rig = Rig::new();
    let say = |rig: &mut Rig, number| rig.write(&[unit(number), fmt("(I1)")], &[Int(number)]);
    rig.execute(Statement::Open, "UNIT=6,FILE=log").unwrap();
    assert_eq!([say(&mut rig, 6), say(&mut rig, 0)], [Ok(()), Ok(())]);
    rig.execute(Statement::Close, "UNIT=6").unwrap();
    say(&mut rig, 6).unwrap();
    assert_eq!([rig.shelf.text("log"), rig.printed()], ["6\n", "0\n6\n"]);
}

#[test]
fn an_open_with_no_file_keeps_the_console() {
    let mut rig = Rig::new();
    rig.execute(Statement::Open, "UNIT=5,BLANK=ZERO").unwrap();
    assert_eq!(rig.scan(fmt("(I3)"), "1 2", &[Int(0)]).unwrap(), [Int(102)]);
    let unformatted = rig.write(&[unit(6)], &[Int(1)]);
    assert_fails(unformatted, "it is connected for formatted records");
}

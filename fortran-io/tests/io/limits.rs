//! Programs that ask for too much.

use ironmate_fortran_io::Station;
use ironmate_fortran_io::request::Statement::{Close, Open, Read, Write};
use ironmate_fortran_io::request::{HANDLES_ERROR, Item, Operation};

use crate::rig::Value::Int;
use crate::rig::{LIST, Rig, assert_fails, fmt, given};

#[test]
fn records_and_files_have_a_greatest_size() {
    let mut rig = Rig::new();
    let outcome = rig.print(fmt("(99(1000000X),'a')"), &[]);
    assert_fails(outcome, "the record is longer than 67108864 bytes");
    let outcome = rig.execute(Open, "UNIT=1,FILE=a,ACCESS=DIRECT,RECL=67108865");
    assert_fails(outcome, "over the limit of 67108864 bytes in a record");

    rig.execute(Open, "UNIT=1,FILE=a,ACCESS=DIRECT,RECL=1024")
        .unwrap();
    for list in ["UNIT=1,REC=131073", "UNIT=1,REC=9223372036854775807"] {
        assert_fails(rig.write(&given(list), &[]), "134217728 bytes in a file");
    }
}

#[test]
fn units_and_unkept_files_run_out() {
    let mut rig = Rig::new();
    let mut opened = (10..).map(|unit| rig.execute(Open, &format!("UNIT={unit}")));
    assert_eq!(opened.position(|outcome| outcome.is_err()), Some(256));
    rig.execute(Close, "UNIT=10").unwrap();
    assert_eq!(rig.execute(Open, "UNIT=1"), Ok(()));

    rig.station = Station::new(None);
    let mut made = (0..).map(|n| rig.execute(Open, &format!("UNIT=1,FILE=f{n}")));
    assert_fails(made.find(Result::is_err).unwrap(), "4096 files in memory");
}

#[test]
fn statements_nest_only_so_deep() {
    let mut rig = Rig::new();
    for _ in 0..17 {
        rig.begin(Write, HANDLES_ERROR, &[LIST]).unwrap();
    }
    assert_eq!([rig.finish(), rig.finish()], [Ok(6), Ok(0)]);
    let mut begun = (0..99).map(|_| rig.begin(Write, HANDLES_ERROR, &[]));
    assert_fails(
        begun.find(Result::is_err).unwrap(),
        "16 statements within statements",
    );
}

#[test]
fn a_request_does_only_so_much_work() {
    let mut rig = Rig::new();
    rig.console.type_bytes(b"\r");
    rig.begin(Read, 0, &[fmt("(999A1000000)")]).unwrap();
    let transfer = Operation::Transfer(Item::Integer);
    assert_eq!(rig.request(transfer, [900, 999, 1]), Ok(6));
    assert_fails(rig.finish(), "268435456 clock periods for one item");
}

#[test]
fn a_typed_line_has_a_greatest_length() {
    let outcome = Rig::new().scan(LIST, &"1".repeat(70_000), &[Int(0)]);
    assert_fails(outcome, "65536 characters in a line");
}

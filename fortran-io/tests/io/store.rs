//! When files reach the store, and what happens if they cannot.

use ironmate_fortran_io::request::Statement::{Close, Inquire, Open, Write};
use ironmate_fortran_io::request::{HANDLES_ERROR, Operation};
use ironmate_fortran_io::{Station, UnkeptFile};
use sim_cray::FrontEnd;

use crate::rig::Value::Int;
use crate::rig::{LIST, Rig, assert_fails, fmt, text, unit};

fn write_digit(rig: &mut Rig, number: i64, digit: i64) {
    rig.write(&[unit(number), fmt("(I1)")], &[Int(digit)])
        .unwrap();
}

fn unkept(name: &str, text: &str) -> UnkeptFile {
    let (name, size, text) = (name.into(), text.len(), Some(text.into()));
    UnkeptFile {
        name,
        size,
        text,
        base64: None,
    }
}

#[test]
fn files_are_saved_at_close_before_a_wait_and_at_stop() {
    let mut rig = Rig::new();
    rig.execute(Open, "UNIT=3,STATUS=SCRATCH").unwrap();
    (1..=3).for_each(|number| write_digit(&mut rig, number, 7));
    assert_fails(rig.read(&[unit(4), LIST], &[]), "(`fort.4`): end of file");
    assert!(rig.shelf.names().is_empty());
    rig.execute(Close, "UNIT=1").unwrap();
    assert_eq!(rig.shelf.names(), ["fort.1"]);

    assert_fails(rig.read(&[LIST], &[]), "waiting");
    assert_eq!(rig.shelf.text("fort.2"), "7\n");

    rig.cpu = 1;
    write_digit(&mut rig, 2, 8);
    assert_eq!(rig.station.stop_text(), None);
    let code = rig.text_operands(&text("77"));
    assert_fails(rig.request(Operation::Stop, code), "ended");
    assert_eq!(rig.shelf.text("fort.2"), "7\n8\n");
    assert_eq!(rig.shelf.names(), ["fort.1", "fort.2"]);
    assert_eq!(rig.station.stop_text().unwrap(), "77");
    assert_eq!(
        (rig.printed(), rig.station.unkept()),
        (String::new(), vec![])
    );
}

#[test]
fn close_can_delete() {
    let mut rig = Rig::new();
    write_digit(&mut rig, 1, 1);
    rig.station.flush().unwrap();
    write_digit(&mut rig, 2, 2);
    for list in ["UNIT=1,STATUS=DELETE", "UNIT=2,STATUS=delete"] {
        rig.execute(Close, list).unwrap();
    }
    rig.station.flush().unwrap();
    assert!(rig.shelf.names().is_empty());
}

#[test]
fn a_refused_name_is_an_error() {
    for (statement, list) in [(Open, "UNIT=1,FILE=../a"), (Inquire, "FILE=../a")] {
        let outcome = Rig::new().execute(statement, list);
        assert_fails(outcome, "cannot read `../a`: it is outside the folder");
    }
}

#[test]
fn a_failed_write_is_never_dropped() {
    let refusal = "cannot write `locked`: permission denied";
    let mut rig = Rig::new();
    rig.execute(Open, "UNIT=1,FILE=locked").unwrap();
    (1..=2).for_each(|number| write_digit(&mut rig, number, 7));
    assert_fails(rig.request(Operation::Stop, [0; 3]), refusal);
    assert_eq!(rig.shelf.names(), ["fort.2"]);

    rig.begin(Close, HANDLES_ERROR, &[unit(1)]).unwrap();
    assert_eq!(rig.finish(), Ok(2));
    assert_eq!(rig.station.flush().unwrap_err().to_string(), refusal);
    assert_eq!(rig.station.unkept(), [unkept("locked", "7\n")]);
}

#[test]
fn without_a_store_files_last_for_the_run() {
    let mut rig = Rig::new();
    rig.station = Station::new(None);
    rig.execute(Open, "UNIT=1,FILE=a,STATUS=NEW").unwrap();
    rig.execute(Open, "UNIT=3,STATUS=SCRATCH").unwrap();
    [1, 1, 2, 3]
        .into_iter()
        .for_each(|number| write_digit(&mut rig, number, 7));
    rig.execute(Close, "UNIT=1").unwrap();
    rig.station.flush().unwrap();
    assert_eq!(
        rig.station.unkept(),
        [unkept("a", "7\n7\n"), unkept("fort.2", "7\n")]
    );

    rig.execute(Open, "UNIT=4,FILE=a,STATUS=OLD").unwrap();
    assert_eq!(rig.read(&[unit(4), LIST], &[Int(0)]).unwrap(), [Int(7)]);
}

#[test]
fn a_new_job_finds_units_closed_and_no_statement_begun() {
    let mut rig = Rig::new();
    write_digit(&mut rig, 1, 7);
    rig.begin(Write, 0, &[LIST]).unwrap();
    rig.station.begin_job();
    assert_fails(rig.finish(), "out of its place in a statement");
    assert_eq!(rig.read(&[unit(1), LIST], &[Int(0)]).unwrap(), [Int(7)]);
}

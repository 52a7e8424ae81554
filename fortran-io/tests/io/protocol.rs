//! Requests: their order, their answers and their cost.

use ironmate_fortran_io::Station;
use ironmate_fortran_io::request::Operation::{self, Begin, Finish, Specify, Transfer};
use ironmate_fortran_io::request::Statement::{Read, Rewind, Write};
use ironmate_fortran_io::request::{HANDLES_END, HANDLES_ERROR, Item, Keyword};
use sim_cray::{Machine, Model, REQUEST_MARK, Reply, Stop, Time, assemble};

use crate::rig::Value::Int;
use crate::rig::{LIST, Rig, assert_fails, fmt, text, unit};

#[test]
fn a_cray_copies_a_number_from_the_keyboard_to_the_printer() {
    let requests = [
        (Begin(Read), "0,0,0"),
        (Specify(Keyword::List), "0,0,0"),
        (Transfer(Item::Integer), "N,1,1"),
        (Finish, "0,0,0"),
        (Begin(Write), "0,0,0"),
        (Specify(Keyword::List), "0,0,0"),
        (Transfer(Item::Integer), "N,1,1"),
        (Finish, "0,0,0"),
        (Operation::Stop, "0,0,0"),
    ];
    let table = requests.map(|(operation, rest)| format!(" CON {},{rest},0\n", operation.code()));
    let source = format!(
        " S1 MARK,0\n S2 TABLE\n S1 S1!S2\n S2 5\nNEXT CONSOLE,0 S1\n S1 S1+S2\n J NEXT\n\
        MARK CON X'{REQUEST_MARK:X}\nN CON 0\nCONSOLE BSS 3\nTABLE{}",
        table.concat()
    );
    let mut machine = Machine::new(Model::default(), 1).unwrap();
    machine.set_front_end(Box::new(Station::new(None)));
    machine.load(assemble(&source).unwrap().image()).unwrap();
    assert_eq!(machine.run(Time::from_millis(1)), Stop::AwaitingInput);
    machine.console().type_bytes(b"-42\r");
    assert_eq!(machine.run(Time::from_millis(1)), Stop::Exit);
    assert_eq!(machine.console().take_output(), b"                  -42\n");
}

#[test]
fn a_condition_is_a_status_only_if_it_is_handled() {
    for (handles, line, status) in [
        (HANDLES_ERROR, "x\r", Some(4)),
        (HANDLES_END, "x\r", None),
        (HANDLES_END, "", Some(-1)),
        (HANDLES_ERROR, "", None),
    ] {
        let mut rig = Rig::new();
        rig.console.type_bytes(line.as_bytes());
        rig.console.end_input();
        rig.begin(Read, handles, &[LIST]).unwrap();
        let so_far = rig.request(Transfer(Item::Integer), [900, 1, 1]).unwrap();
        assert_eq!(rig.transfer(&[Int(9)]).unwrap(), [Int(9)]);
        assert_eq!(rig.finish().ok(), status);
        assert_eq!(so_far, if line.is_empty() { -1 } else { 4 });
    }
}

#[test]
fn records_stay_whole_among_cpus_and_inner_statements() {
    let mut rig = Rig::new();
    for cpu in [0, 1] {
        rig.cpu = cpu;
        rig.begin(Write, 0, &[unit(6), fmt("(2I2)")]).unwrap();
        rig.transfer(&[Int(cpu as i64)]).unwrap();
    }
    rig.write(&[fmt("('inner')")], &[]).unwrap();
    for cpu in [0, 1] {
        rig.cpu = cpu;
        rig.transfer(&[Int(5 + cpu as i64)]).unwrap();
        rig.finish().unwrap();
    }
    assert_eq!(rig.printed(), "inner\n 0 5\n 1 6\n");
}

#[test]
fn double_precision_passes_over_its_second_word() {
    let mut rig = Rig::new();
    rig.words()[900..904].copy_from_slice(&[0x4001_8000_0000_0000, !0, 0x4002_8000_0000_0000, !0]);
    rig.begin(Write, 0, &[fmt("(2F3.0)")]).unwrap();
    rig.request(Transfer(Item::Real), [900, 2, 2]).unwrap();
    rig.finish().unwrap();
    assert_eq!(rig.printed(), " 1. 2.\n");
}

#[test]
fn pause_prints_and_the_clock_period_is_told() {
    let mut rig = Rig::new();
    let code = rig.text_operands(&text("Tape"));
    rig.request(Operation::Pause, code).unwrap();
    rig.request(Operation::Pause, [0; 3]).unwrap();
    assert_eq!(rig.printed(), "PAUSE Tape\nPAUSE\n");
    assert_eq!(rig.request(Operation::ClockPeriod, [0; 3]), Ok(9500));
}

#[test]
fn the_cost_is_as_documented() {
    let mut rig = Rig::new();
    rig.write(&[fmt("(1X,I5)")], &[Int(1)]).unwrap();
    // Four requests, a value, a step, a field and a record.
    assert_eq!(rig.clocks, 4 * 100 + 10 + 1 + 5 + 6);
}

#[test]
fn a_wrong_request_is_a_fault_whatever_is_handled() {
    let (outside, misplaced) = ("reaches outside memory", "out of its place in a statement");
    for (statement, operation, operands, cause) in [
        (Write, Transfer(Item::Real), [(1 << 20) - 1, 2, 1], outside),
        (Write, Transfer(Item::Character), [-1, 1, 1], outside),
        (
            Write,
            Transfer(Item::Integer),
            [0, i64::MAX, i64::MAX],
            outside,
        ),
        (
            Write,
            Transfer(Item::Complex),
            [0, 1, 1],
            "the size of an element",
        ),
        (Rewind, Transfer(Item::Integer), [0, 1, 1], misplaced),
    ] {
        let mut rig = Rig::new();
        rig.begin(statement, HANDLES_ERROR, &[unit(1)]).unwrap();
        assert_fails(rig.request(operation, operands), cause);
    }
    let mut rig = Rig::new();
    assert_fails(rig.finish(), misplaced);
    let fault = |message: &str| Reply::Fault(message.into());
    assert_eq!(
        rig.reply(9, [0; 3]),
        fault("the front end knows no request 9")
    );
    assert_eq!(
        rig.serve(u32::MAX),
        fault("input or output reaches outside memory")
    );
}

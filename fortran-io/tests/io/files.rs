//! Sequential, direct and internal files, and the auxiliary statements.

use ironmate_fortran_io::Store;
use ironmate_fortran_io::request::Statement::{
    self, Backspace, Close, Endfile, Inquire, Open, Read, Rewind, Write,
};
use ironmate_fortran_io::request::{Item, Keyword, Operation};

use crate::rig::Value::{self, Int, Logical, Real};
use crate::rig::{LIST, Outcome, Rig, Specifier, assert_fails, fmt, given, text, unit};

fn put(rig: &mut Rig, line: &str) {
    rig.write(&[unit(1), fmt("(A)")], &[text(line)]).unwrap();
}

fn get(rig: &mut Rig) -> Outcome<Value> {
    Ok(rig.read(&[unit(1), fmt("(A)")], &[text("??")])?.remove(0))
}

fn saved(rig: &Rig, name: &str) -> Vec<u8> {
    rig.station.flush().unwrap();
    rig.shelf.read(name).unwrap()
}

#[test]
fn a_write_ends_a_sequential_file() {
    let mut rig = Rig::new();
    for line in ["a", "", "c"] {
        put(&mut rig, line);
    }
    for _ in 0..2 {
        rig.execute(Backspace, "UNIT=1").unwrap();
    }
    put(&mut rig, "bb");
    assert_eq!(saved(&rig, "fort.1"), b"a\nbb\n");
    rig.execute(Rewind, "UNIT=1").unwrap();
    rig.execute(Backspace, "UNIT=1").unwrap();
    assert_eq!(get(&mut rig), Ok(text("a ")));
    rig.execute(Endfile, "UNIT=1").unwrap();
    assert_eq!(saved(&rig, "fort.1"), b"a\n");
}

#[test]
fn text_as_people_save_it_is_read_and_added_to() {
    let mut rig = Rig::new();
    rig.shelf
        .write("notes", "\u{feff}a\r\nb".as_bytes())
        .unwrap();
    rig.execute(Open, "UNIT=1,FILE=notes  ,STATUS=old").unwrap();
    assert_eq!(
        [get(&mut rig), get(&mut rig)],
        [Ok(text("a ")), Ok(text("b "))]
    );
    assert_eq!(
        get(&mut rig).unwrap_err(),
        "READ from unit 1 (`notes`): end of file"
    );
    assert_fails(get(&mut rig), "has already been passed");

    rig.execute(Backspace, "UNIT=1").unwrap();
    rig.write(&[unit(1), fmt("('c',$)")], &[]).unwrap();
    put(&mut rig, "d");
    assert_eq!(saved(&rig, "notes"), "\u{feff}a\r\nb\ncd\n".as_bytes());
}

#[test]
fn unformatted_records_lie_between_markers() {
    let mut rig = Rig::new();
    rig.write(&[unit(2)], &[Int(258), text("ab")]).unwrap();
    rig.write(&[unit(2)], &[]).unwrap();
    let expected = b"\0\0\0\x0a\0\0\0\0\0\0\x01\x02ab\0\0\0\x0a\0\0\0\0\0\0\0\0";
    assert_eq!(saved(&rig, "fort.2"), expected);

    for statement in [Endfile, Backspace, Backspace, Backspace] {
        rig.execute(statement, "UNIT=2").unwrap();
    }
    assert_eq!(rig.read(&[unit(2)], &[Int(0)]).unwrap(), [Int(258)]);
    assert_fails(
        rig.read(&[unit(2)], &[Int(0)]),
        "more than the record's 0 bytes",
    );
    assert_fails(rig.read(&[unit(2), LIST], &[]), "for unformatted records");

    rig.shelf.write("fort.3", b"some text\n").unwrap();
    assert_fails(
        rig.read(&[unit(3)], &[]),
        "does not hold unformatted records",
    );
}

#[test]
fn direct_records_have_one_size() {
    let mut rig = Rig::new();
    let at = |number| [unit(1), fmt("(I2)"), (Keyword::Rec, Int(number))];
    rig.execute(Open, "UNIT=1,FILE=d,ACCESS=DIRECT,FORM=FORMATTED,RECL=3")
        .unwrap();
    rig.write(&at(3), &[Int(3), Int(4)]).unwrap();
    rig.write(&at(1), &[Int(1)]).unwrap();
    assert_eq!(saved(&rig, "d"), b" 1     3  4 ");
    assert_eq!(rig.read(&at(4), &[Int(0)]).unwrap(), [Int(4)]);
    assert_fails(rig.read(&at(5), &[Int(0)]), "there is no record 5");
    assert_fails(rig.read(&at(0), &[Int(0)]), "REC cannot be `0`");
    assert_fails(get(&mut rig), "it is connected for direct access");
    assert_fails(rig.execute(Rewind, "UNIT=1"), "for direct access");
}

#[test]
fn an_unformatted_recl_counts_words_only_if_the_file_is_unnamed() {
    let mut rig = Rig::new();
    rig.execute(Open, "UNIT=1,ACCESS=DIRECT,RECL=8,FILE=d")
        .unwrap();
    rig.execute(Open, "UNIT=2,ACCESS=DIRECT,RECL=8").unwrap();
    let items = [Real(0.5), Logical(true)];
    assert_fails(
        rig.write(&given("UNIT=1,REC=2"), &items),
        "longer than 8 bytes",
    );
    rig.write(&given("UNIT=1,REC=2"), &items[..1]).unwrap();
    assert_eq!(saved(&rig, "d"), b"\0\0\0\0\0\0\0\0\x40\0\x80\0\0\0\0\0");

    rig.write(&given("UNIT=2,REC=2"), &items).unwrap();
    let read = rig.read(&given("UNIT=2,REC=2"), &[Real(0.0), Logical(false)]);
    assert_eq!(read.unwrap(), items);
    assert_eq!(saved(&rig, "fort.2").len(), 128);
}

/// Transfers with an internal file of three records, and gives its text and the items afterwards.
fn internal(statement: Statement, format: Specifier, items: &[Value]) -> Outcome<Vec<Value>> {
    let mut rig = Rig::new();
    let file @ (_, [address, ..]) = rig.place(&text("1 23 4567"));
    rig.begin(statement, 0, &[format])?;
    rig.request(Operation::Specify(Keyword::Internal), [address, 3, 3])?;
    let values = rig.transfer(items)?;
    rig.finish()?;
    Ok([vec![rig.value(file)], values].concat())
}

#[test]
fn an_internal_file_is_an_array_of_records() {
    let written = internal(Write, fmt("(I2/)"), &[Int(8)]).unwrap();
    assert_eq!(written[0], text(" 8    567"));
    let read = internal(Read, fmt("(I5)"), &[Int(0), Int(0)]).unwrap();
    assert_eq!(read[1..], [Int(12), Int(34)]);
    let listed = internal(Read, LIST, &vec![Int(0); 5]).unwrap();
    assert_eq!(listed[1..], [1, 2, 3, 4, 567].map(Int));

    assert_fails(
        internal(Read, fmt("(///)"), &[]),
        "an internal file: end of file",
    );
    assert_fails(internal(Write, fmt("(///)"), &[]), "there is no record 4");
    assert_fails(
        internal(Write, fmt("(I4)"), &[Int(1)]),
        "longer than 3 bytes",
    );
}

#[test]
fn open_and_close_keep_the_rules() {
    let mut rig = Rig::new();
    rig.execute(Open, "UNIT=1,FILE=a,STATUS=NEW").unwrap();
    rig.execute(Open, "UNIT=1,FILE=b").unwrap();
    rig.execute(Open, "UNIT=2,STATUS=SCRATCH").unwrap();
    for (statement, list, cause) in [
        (
            Open,
            "UNIT=3,FILE=a,STATUS=NEW",
            "OPEN of unit 3: `a` already exists",
        ),
        (Open, "UNIT=3,FILE=c,STATUS=OLD", "`c` does not exist"),
        (Open, "UNIT=3,FILE=b", "`b` is already connected to unit 1"),
        (Open, "UNIT=3,FILE=c,STATUS=SCRATCH", "cannot have a name"),
        (Open, "UNIT=3,FILE= ", "the file's name is blank"),
        (Open, "UNIT=3,ACCESS=DIRECT", "RECL is missing"),
        (
            Open,
            "ACCESS=random,UNIT=3",
            "unit 3: ACCESS cannot be `random`",
        ),
        (Open, "UNIT=-3", "cannot be negative"),
        (
            Open,
            "UNIT=1,FORM=UNFORMATTED",
            "FORM cannot change while the file is open",
        ),
        (Close, "UNIT=2,STATUS=KEEP", "a scratch file cannot be kept"),
        (Close, "UNIT=1,STATUS=OLD", "STATUS cannot be `OLD`"),
        (
            Rewind,
            "UNIT=1,FILE=a",
            "FILE does not belong in this statement",
        ),
    ] {
        assert_fails(rig.execute(statement, list), cause);
    }
    assert_eq!(rig.execute(Close, "UNIT=9"), Ok(()));
}

#[test]
fn opening_again_changes_only_the_blanks() {
    let mut rig = Rig::new();
    rig.shelf.write("a", b"1 1\n2 2\n").unwrap();
    for (list, value) in [("UNIT=1,FILE=a", 11), ("UNIT=1,BLANK=ZERO", 202)] {
        rig.execute(Open, list).unwrap();
        let read = rig.read(&[unit(1), fmt("(I3)")], &[Int(0)]);
        assert_eq!(read.unwrap(), [Int(value)]);
    }
}

/// Every answer, in the order of the standard. One that is not given stays `?`.
fn inquire(rig: &mut Rig, list: &str) -> String {
    let questions = "EXIST OPENED NUMBER NAMED NAME ACCESS SEQUENTIAL DIRECT FORM FORMATTED \
        UNFORMATTED RECL NEXTREC BLANK";
    rig.begin(Inquire, 0, &given(list)).unwrap();
    let mut variables = Vec::new();
    for question in questions.split(' ') {
        let variable @ (item, [address, _, length]) = rig.place(&match question {
            "EXIST" | "OPENED" | "NAMED" => Logical(false),
            "NUMBER" | "RECL" | "NEXTREC" => Int(99),
            _ => text("?          "),
        });
        let operands = [address, if item == Item::Character { length } else { 0 }, 0];
        rig.request(Operation::Specify(question.parse().unwrap()), operands)
            .unwrap();
        variables.push(variable);
    }
    rig.finish().unwrap();
    let answers = variables
        .into_iter()
        .map(|variable| match rig.value(variable) {
            Value::Text(text) => text.trim_end().to_owned(),
            Int(number) => number.to_string(),
            Logical(truth) => truth.to_string(),
            other => panic!("{other:?}"),
        });
    answers.collect::<Vec<_>>().join(" ")
}

#[test]
fn inquire_describes_units_and_files() {
    let mut rig = Rig::new();
    rig.execute(Open, "UNIT=1,FILE=d,ACCESS=DIRECT,RECL=40")
        .unwrap();
    rig.write(&given("UNIT=1,REC=4"), &[]).unwrap();
    rig.execute(Open, "UNIT=2,STATUS=SCRATCH,BLANK=ZERO")
        .unwrap();
    rig.shelf.write("shut", b"").unwrap();
    let direct = "true true 1 true d DIRECT NO YES UNFORMATTED NO YES 40 5 UNDEFINED";
    let lines = "SEQUENTIAL YES NO FORMATTED YES NO -1 0";
    let unknown = "UNDEFINED UNKNOWN UNKNOWN UNDEFINED UNKNOWN UNKNOWN -1 0 UNDEFINED";
    for (list, answers) in [
        ("UNIT=1", direct.to_owned()),
        ("FILE=d", direct.to_owned()),
        ("UNIT=2", format!("true true 2 false ? {lines} ZERO")),
        ("UNIT=6", format!("true true 6 false ? {lines} NULL")),
        ("UNIT=3", format!("true false -1 false ? {unknown}")),
        ("UNIT=-3", format!("false false -1 false ? {unknown}")),
        ("FILE=shut", format!("true false -1 true shut {unknown}")),
        ("FILE=none", format!("false false -1 true none {unknown}")),
    ] {
        assert_eq!(inquire(&mut rig, list), answers, "{list}");
    }
}

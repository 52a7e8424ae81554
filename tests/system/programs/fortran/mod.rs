//! Fortran and linked CAL. What the programs in `tests/data/fortran` should print is gfortran's.

mod any_text;
mod double;
mod double_accuracy;
mod errors;
mod exact;
mod files;
mod linking;
mod loops;
mod random_loops;

use std::io::empty;

use ironmate::Machine;
use ironmate::program::{Ending, Keyboard, Loader, Setup};

use super::Folder;

macro_rules! sample {
    ($name:literal) => {
        include_str!(concat!("../../../data/fortran/", $name))
    };
}

/// Source from lines that begin with a label, or else in column 7.
fn cards(lines: &str) -> String {
    let card = |line: &str| match line.trim().split_once(' ') {
        Some((label, rest)) if label.parse::<u32>().is_ok() => format!("{label:5} {rest}\n"),
        _ if line.trim().starts_with("CDIR$") => format!("{}\n", line.trim()),
        _ => format!("      {}\n", line.trim()),
    };
    lines.lines().map(card).collect()
}

fn loader(model: &str, change: impl FnOnce(&mut Loader)) -> Loader {
    let mut loader = Loader::default();
    loader.aim_at(&Machine::named(model).unwrap());
    change(&mut loader);
    loader
}

/// What a program prints on its way to its end.
#[track_caller]
fn printed(source: &str, loader: &Loader, cpus: usize) -> String {
    let program = loader.load("test.f", source.as_bytes());
    let program = program.unwrap_or_else(|error| panic!("{error}"));
    let (mut setup, mut paper) = (Setup::new(program.machine()), Vec::new());
    setup.cpus = cpus;
    let run = program.run(&setup, &mut Keyboard::script(empty()), &mut paper);
    assert_eq!(run.unwrap().ending, Ending::Exited, "{source}");
    String::from_utf8(paper).unwrap().replace('\r', "")
}

#[test]
fn the_samples_print_what_gfortran_does_however_they_are_compiled() {
    let loaders = [
        loader("xmp48", |_| {}),
        loader("xmp48", |it| it.optimise = false),
        loader("xmp48", |it| it.debug = true),
        loader("cray1", |it| it.checks = false),
        loader("ymp", |_| {}),
    ];
    for (source, expected) in [
        (sample!("control.f"), sample!("control.out")),
        (sample!("double.f"), sample!("double.out")),
        (sample!("numbers.f"), sample!("numbers.out")),
        (sample!("text.f"), sample!("text.out")),
    ] {
        for loader in &loaders {
            assert_eq!(printed(source, loader, 1), expected, "{loader:?}");
        }
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let source = sample!("control.f");
    let numbered = source.lines().map(|line| format!("{line:72}SEQ00010\r\n"));
    let tabbed = source.replace("\n      ", "\n\t").to_lowercase();
    for saved in [
        format!("\u{feff}{}\u{1a}", String::from_iter(numbered)),
        tabbed,
    ] {
        let output = printed(&saved, &Loader::default(), 1).to_uppercase();
        assert_eq!(output, sample!("control.out"));
    }
}

#[test]
fn the_extensions_of_the_period_are_known() {
    let source = cards(
        "INTEGER LONG_NAME_FOR_A_WORD
        DATA LONG_NAME_FOR_A_WORD /2HAB/
        PRINT '(O4,Z18)', 777B, LONG_NAME_FOR_A_WORD
        PRINT '(4I4)', POPCNT(255), LEADZ(1), SHIFTL(3, 4), SHIFT(MASK(1), 2)
        T = SECOND()
        R = RANF()
        PRINT '(3L2)', SECOND() .GT. T, R .GT. 0 .AND. R .LT. 1, RANF() .NE. R
        END",
    );
    let source = source
        .replace(", SHIFT(", ",\n     &SHIFT(")
        .replace(", RANF", ",\n     &RANF");
    let expected = " 777  4142202020202020\n   8  63  48   2\n T T T\n";
    assert_eq!(printed(&source, &Loader::default(), 1), expected);
}

#[test]
fn tasks_share_work_on_any_number_of_cpus() {
    // Each of the 40 jobs adds 1,000 times its number.
    for (model, cpus) in [("xmp48", 1), ("xmp48", 4), ("cray1", 1), ("ymp", 3)] {
        let output = printed(sample!("tasks.f"), &loader(model, |_| {}), cpus);
        assert_eq!(output, "      820000          10\n", "{model} with {cpus}");
    }
    let folder = Folder::new().with("tasks.f", sample!("tasks.f"));
    let [one, four] = [1, 4].map(|cpus| {
        let report = folder
            .run(&format!("run tasks.f --cpus {cpus} --json"))
            .json();
        report["simulated_ns"].as_u64().unwrap()
    });
    assert!(one > 3 * four, "{one} and {four}");
}

#[test]
fn the_tracer_profiler_and_debugger_show_its_lines() {
    let folder = Folder::new().with("control.f", sample!("control.f"));
    let profile = folder.run("profile control.f --no-optimise").ok().stdout;
    assert!(profile.contains("ISUM"), "{profile}");
    let trace = folder.run("trace control.f").ok().stdout;
    assert!(trace.contains("PRINT 100, B(5,1)"), "{trace}");
    let session = folder.typing(
        "debug control.f",
        "break control.f:55\ncontinue\nprint I\nquit\n",
    );
    assert!(
        session.stdout.contains("TWICE = 2*I") && session.stdout.contains("243"),
        "{session:#?}"
    );
}

#[test]
fn the_tracer_and_debugger_can_end_a_program_s_input() {
    let source = "10 READ (*, *, END=20) N
        K = K + N
        GO TO 10
        20 PRINT '(A,I3)', 'SUM', K
        END";
    let folder = Folder::new().with("a.f", cards(source));
    let trace = folder.run("trace a.f --type 5").ok().stdout;
    assert!(trace.contains("End: exited"), "{trace}");
    let script = "type 5\ntype 7\ncontinue\neof\nexpect SUM 12\n";
    folder.typing("debug a.f", script).ok();
    folder
        .typing("debug a.f", "eof\n")
        .ends(2, "no Fortran `READ` is waiting");
}

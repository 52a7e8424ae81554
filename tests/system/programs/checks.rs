//! Guest Rust is checked as it runs, in whatever form it comes.

use std::fs;

use super::Folder;
use crate::support::data;

/// Each file, what is typed at it, and the line and cause of its fault.
const FAULTS: [(&str, &str, usize, &str); 9] = [
    ("queens_bug", "", 14, "index out of bounds"),
    ("oob", "", 6, "index out of bounds"),
    ("wild", "A", 6, "index out of bounds"),
    ("fact", "", 3, "multiply with overflow"),
    ("lanes", "", 4, "24-bit overflow"),
    ("vlmix", "", 3, "lengths differ"),
    ("assert", "", 1, "assertion failed: x == 4"),
    ("nrec", "", 2, "RECURSION_LIMIT is exceeded"),
    ("divz", "0", 1, "division by zero"),
];

fn folder_with(name: &str) -> Folder {
    let source = fs::read(data(&format!("faults/guest/{name}.rs"))).unwrap();
    Folder::new().with(&format!("{name}.rs"), source)
}

#[test]
fn a_wrong_program_stops_at_its_line_from_source_tape_or_image() {
    for (name, keys, line, cause) in FAULTS {
        let folder = folder_with(name);
        folder.run(&format!("asm {name}.rs -o compiled")).ok();
        for (command, status) in [
            (format!("run {name}.rs"), 3),
            (format!("run {name}.rs --no-optimise"), 3),
            (format!("run {name}.rs --check"), 1),
            ("run compiled".to_owned(), 3),
        ] {
            let said = folder.typing(&command, keys).ends(status, cause);
            let place = format!("{name}.rs:{line}: ");
            assert!(
                said.stderr.starts_with(&place),
                "{command}: {}",
                said.stderr
            );
        }
    }
}

#[test]
fn traps_survive_assembly_text_and_disassembly() {
    for (machine, text) in [("supernova", "sr"), ("xmp48", "cal")] {
        let source = "pub fn main() {\nput_char(9 / (get_char() - 48)); }";
        let folder = Folder::new().with("a.rs", source);
        folder
            .run(&format!(
                "asm a.rs --machine {machine} -o a.bin --assembly a.{text}"
            ))
            .ok();
        folder.run(&format!("disasm a.bin -o b.{text}")).ok();
        for file in ["a", "b"] {
            let said = folder.typing(&format!("run {file}.{text}"), "0");
            said.ends(3, "a.rs:2: guest fault: division by zero");
        }
        folder
            .run("trace a.bin --type 0")
            .ends(3, "a.rs:2: division by zero");
        folder
            .run(&format!(
                "asm a.rs --machine {machine} --no-checks -o a.bin"
            ))
            .ok();
        folder.typing("run a.bin", "0").ends(3, "division by zero");
    }
}

#[test]
fn checks_can_be_left_out_in_whole_or_part() {
    let fact = folder_with("fact");
    for flag in ["--no-checks", "--no-overflow-checks"] {
        assert_eq!(
            fact.run(&format!("run fact.rs {flag}")).ok().stdout,
            "-25216"
        );
    }
    let oob = folder_with("oob");
    oob.run("run oob.rs --no-checks").ok();
    oob.run("run oob.rs --no-overflow-checks").ends(3, "index");
    let wild = folder_with("wild").typing("run wild.rs --no-checks", "A");
    wild.ends(3, "outside memory");
}

#[test]
fn the_limit_of_int_serves_as_a_sentinel_on_the_cray() {
    let said = folder_with("int_max").run("run int_max.rs --machine xmp48");
    assert_eq!(said.ok().stdout, "3 ");
}

#[test]
fn a_trap_on_any_nova_of_a_network_ends_the_run() {
    // The receiver's status has the machine's number in its top four bits.
    let source = "pub fn main() {\nassert!(Device(7).read_c() >> 12 != 2);\nloop {} }";
    let said = Folder::new()
        .with("a.rs", source)
        .run("run a.rs --cpus 3 --limit 5s");
    said.ends(3, "a.rs:2: guest fault: assertion failed");
}

#[test]
fn the_interpreter_shows_values_and_finds_what_only_a_machine_can() {
    folder_with("oob")
        .run("run oob.rs --check")
        .ends(1, "the index is 10");
    let deep = "fn down(n: Int) -> Int { if n == 0 { 0 } else { down(n - 1) ^ n } }
        pub fn main() { put_char(down(get_char() * 300)); }";
    let folder = Folder::new()
        .with("deep.rs", deep)
        .with("loop.rs", "pub fn main() { loop {} }");
    folder
        .typing("run deep.rs --check", "A")
        .ends(1, "deep.rs:1: guest fault: stack overflow");
    folder
        .typing("run deep.rs --check", "\x01")
        .ends(0, "no fault found");
    folder
        .run("run loop.rs --check --limit 10ms")
        .ends(3, "limit");
}

#[test]
fn a_trace_marks_the_instructions_that_unchecked_code_lacks() {
    let source =
        "pub fn main() { let t: Table<Int, 70> = Table([7; 70]); put_char(t[get_char() - 1]); }";
    let folder = Folder::new().with("a.rs", source);
    for machine in ["supernova", "xmp48"] {
        let command = format!("trace a.rs --machine {machine} --type A --max 9000");
        let marked = |flag| {
            let trace = folder.run(&format!("{command} --json {flag}")).ok().json();
            let rows = trace["rows"].as_array().unwrap().iter();
            rows.filter(|row| row["check"] == true).count()
        };
        assert!((2..=8).contains(&marked("")), "{}", marked(""));
        assert_eq!(marked("--no-checks"), 0);
        assert!(folder.run(&command).ok().stdout.contains(" check "));
    }
}

#[test]
fn every_error_of_a_file_is_reported_with_its_place() {
    let source = "pub fn main() {\nput_char(true);\nabsent();\n}\nfn other() { 1.5; }";
    let said = Folder::new()
        .with("a.rs", source)
        .run("run a.rs")
        .ends(2, "mismatched");
    let places = said.stderr.lines().filter(|line| line.starts_with("a.rs:"));
    assert_eq!(
        Vec::from_iter(places.map(|line| &line[..6])),
        ["a.rs:2", "a.rs:3", "a.rs:5"]
    );
}

#[test]
fn checks_cost_the_examples_of_the_guide_less_than_half_as_much_again() {
    let guide = include_str!("../../../docs/guest-programming.md");
    let examples = guide
        .split("```rust\n")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap());
    let examples = Vec::from_iter(examples.chain([super::PRIMES]));
    assert_eq!(examples.len(), 5);
    for example in examples {
        let folder = Folder::new().with("a.rs", example);
        let cpus = if example.contains("Common") { 4 } else { 1 };
        let [checked, bare] = ["", "--no-checks"].map(|flag| {
            let run = folder.typing(
                &format!("run a.rs --cpus {cpus} --json {flag}"),
                "1071 462\n",
            );
            run.ok().json()["simulated_ns"].as_u64().unwrap()
        });
        assert!(
            2 * checked < 3 * bare,
            "{checked} ns against {bare}: {example}"
        );
    }
}

#[test]
fn an_address_outside_memory_in_unchecked_code_names_its_line() {
    let source = "type Score = i64;
        pub fn main() -> Score {
            let mut table: Table<Score, 8> = Table([5; 8]);
            table[get_char() * -1000] = 42;
            table[cpu_number()]
        }";
    let folder = Folder::new().with("wild.rs", source);
    let said = folder
        .typing("run wild.rs --no-checks", "A")
        .ends(3, "guest fault");
    assert!(said.stderr.starts_with("wild.rs:4: "), "{}", said.stderr);
}

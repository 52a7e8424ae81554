//! Reading every kind of program file, and writing them with `asm` and `disasm`.

use super::{ECHO_CAL, ECHO_SR, Folder, PRIMES};

const SAMPLES: [(&str, &str, &str); 3] = [
    ("sr", ECHO_SR, "ab"),
    ("cal", ECHO_CAL, "img"),
    ("rs", PRIMES, "ab"),
];

#[test]
fn a_disassembly_assembles_back_and_a_binary_runs_as_its_source() {
    for (source, binary, text) in [
        ("echo.sr", "echo.ab", "again.sr"),
        ("echo.cal", "echo.img", "again.cal"),
        ("primes.rs", "primes.ab", "again.sr"),
    ] {
        let folder = Folder::new();
        folder.run(&format!("asm {source}")).ends(0, binary);
        let disassembly = folder.run(&format!("disasm {binary}")).ok().stdout;
        let folder = folder.with(text, disassembly);
        folder.run(&format!("asm {text} -o again.bin")).ok();
        assert_eq!(folder.read("again.bin"), folder.read(binary));
        let run = |file| {
            folder
                .typing(&format!("run {file} --json"), "HI.")
                .ok()
                .json()
        };
        let (from_source, from_binary) = (run(source), run("again.bin"));
        for field in ["machine", "console", "simulated_ns", "registers"] {
            assert_eq!(from_source[field], from_binary[field]);
        }
    }
}

#[test]
fn the_compilers_assembly_text_makes_the_same_tape() {
    let folder = Folder::new();
    folder
        .run("asm primes.rs -o direct.ab --assembly text.sr")
        .ok();
    folder.run("asm text.sr").ok();
    assert_eq!(folder.read("text.ab"), folder.read("direct.ab"));
    assert!(String::from_utf8_lossy(&folder.read("text.sr")).contains("primes += 1;"));
}

#[test]
fn a_listing_shows_each_line_with_its_words() {
    let folder = Folder::new();
    let before = folder.names();
    for (file, row) in [
        ("echo.sr", "3 00400 063610 START: SKPDN TTI"),
        ("echo.sr", "14 .END START"),
        ("echo.cal", "7 201d 022256 A2 46"),
    ] {
        let listing = folder.run(&format!("asm {file} --listing -")).ok().stdout;
        let is_row = |line: &str| line.split_whitespace().eq(row.split(' '));
        assert!(listing.lines().any(is_row), "{listing}");
    }
    assert_eq!(folder.names(), before);
}

#[test]
fn source_reads_the_same_however_it_was_saved() {
    for (extension, clean, binary) in SAMPLES {
        let marked = format!("\u{feff}{clean}");
        let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
        let (comment, rest) = clean.split_once('\n').unwrap();
        let saved: [Vec<u8>; 9] = [
            marked.clone().into(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
            clean.replace('\n', "\r\n").into(),
            clean.replace('\n', "\r").into(),
            clean.replace("    ", "\t").into(),
            clean.trim_end().into(),
            format!("{clean}\x1a").into(),
            [comment.as_bytes(), b" Jos\xe9\n", rest.as_bytes()].concat(),
        ];
        let mut folder = Folder::new().with(&format!("clean.{extension}"), clean);
        folder.run(&format!("asm clean.{extension}")).ok();
        // A checked program's tape holds the name of its source.
        let name = match extension {
            "rs" => "./clean.rs".to_owned(),
            _ => format!("SAVED.{}", extension.to_uppercase()),
        };
        for contents in saved {
            folder = folder.with(&name, contents);
            folder.run(&format!("asm {name} -o saved")).ok();
            assert_eq!(
                folder.read("saved"),
                folder.read(&format!("clean.{binary}"))
            );
        }
    }
}

#[test]
fn bad_files_are_named_with_the_line_and_the_cause() {
    let folder = Folder::new();
    folder.run("asm echo.sr").ok();
    folder.run("asm echo.cal").ok();
    let (tape, image) = (folder.read("echo.ab"), folder.read("echo.img"));
    let folder = folder
        .with("bad.sr", "HALT\r\nJMP NOWHERE\r\n")
        .with("bad.cal", "START EX\n J NOWHERE\n")
        .with("bad.rs", "pub fn main() {\n    let f = vec![0];\n}\n")
        .with("short.tap", &tape[..30])
        .with("short.img", &image[..30])
        .with("tape.sr", &tape)
        .with("empty.ab", "")
        .with("blank.cal", "* to do\n")
        .with("echo.txt", ECHO_SR);
    let before = folder.names();
    for (file, message) in [
        ("bad.sr", "bad.sr:2: "),
        ("bad.cal", "bad.cal:2: `NOWHERE` is not defined"),
        ("bad.rs", "bad.rs:2: collections on a heap"),
        ("bad.rs", "--> bad.rs:2:13"),
        ("short.tap", "short.tap: byte 30: "),
        ("short.img", "short.img: byte 28: "),
        ("tape.sr", "tape.sr:1: a NUL character"),
        ("blank.cal", "blank.cal: the source has no instructions"),
        ("empty.ab", "empty.ab: the file is empty"),
        ("echo.txt", "echo.txt: this is text"),
        ("absent.sr", "absent.sr: "),
    ] {
        for command in ["run", "asm", "disasm"] {
            assert_eq!(
                folder
                    .run(&format!("{command} {file}"))
                    .ends(2, message)
                    .stdout,
                ""
            );
        }
    }
    assert_eq!(folder.names(), before);
    assert_eq!(
        folder
            .typing("run echo.txt --machine nova", "HI.")
            .ok()
            .stdout,
        "HI"
    );
}

#[test]
fn nothing_is_overwritten_or_left_behind_by_a_refusal() {
    let folder = Folder::new().with("bad.sr", "JMP NOWHERE");
    folder.run("asm primes.rs -o old.ab").ok();
    let old = folder.read("old.ab");
    let before = folder.names();
    for (command, message) in [
        ("asm echo.sr -o ./echo.sr", "is an input"),
        ("asm echo.sr --listing echo.sr", "is an input"),
        ("disasm echo.sr -o echo.sr", "is an input"),
        ("asm primes.rs -o echo.sr", "a source's name"),
        ("asm echo.sr -o new --listing ./new", "two outputs"),
        (
            "asm echo.sr -o old.ab --listing absent/list",
            "absent/list: ",
        ),
        ("asm echo.sr -o old.ab --listing .", "folder"),
        ("asm bad.sr -o old.ab", "bad.sr:1: "),
    ] {
        folder.run(command).ends(2, message);
    }
    assert_eq!(folder.names(), before);
    assert_eq!(folder.read("echo.sr"), ECHO_SR.as_bytes());
    assert_eq!(folder.read("old.ab"), old);
}

#[cfg(unix)]
#[test]
fn a_link_to_the_source_is_the_source() {
    let folder = Folder::new();
    std::os::unix::fs::symlink("echo.sr", folder.0.path().join("echo.ab")).unwrap();
    folder.run("asm echo.sr").ends(2, "is an input");
}

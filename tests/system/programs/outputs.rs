//! No command replaces a file that is not its own earlier output, unless asked.

use std::fs;

use super::{ECHO_SR, Folder};

const NOTES: &str = "[Event \"Mine\"]\n\n1. e4 e5 *\n";
/// Punches the data switches.
const PUNCH: &str = "READS 0\nDOAS 0,PTP\nSKPDN PTP\nJMP .-1\nHALT";

/// Commands that each write another kind of file. Its name follows.
const WRITERS: [&str; 11] = [
    "asm primes.rs -o",
    "asm echo.cal -o",
    "asm primes.rs --assembly",
    "asm one.rs --assembly",
    "asm echo.sr --listing",
    "disasm echo.sr -o",
    "disasm echo.cal -o",
    "trace echo.cal -o",
    "trace echo.cal --format svg -o",
    "trace echo.cal --format chrome -o",
    "tune --games 5 --generations 0 --match-games 0 --out",
];

const REPORTS: [&str; 3] = [
    "claims S1 --nodes 10 --positions one.fen --html",
    "claims S1 --nodes 10 --positions one.fen --svg",
    "movegen --generator mailbox --nodes 0 --positions one.fen --html",
];

fn folder() -> Folder {
    Folder::new()
        .with("one.rs", "pub fn main() -> i64 { 1 }")
        .with("one.fen", "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1")
        .with_nova("punch.sr", PUNCH)
}

impl Folder {
    /// Makes a new file, which has none of the old one's attributes.
    fn with_fresh(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::remove_file(self.0.path().join(name)).unwrap();
        self.with(name, contents)
    }

    /// Runs the command after the shell has set `limits`.
    #[cfg(unix)]
    fn run_limited(&self, limits: &str, arguments: &str) -> super::Said {
        let script = format!("{limits}; exec \"$0\" {arguments}");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_ironmate")]);
        shell.current_dir(&self.0).output().unwrap().into()
    }

    #[track_caller]
    fn assert_kept(&self, command: &str, name: &str) {
        let (before, names) = (self.read(name), self.names());
        let said = self.run(command).ends(2, name).ends(2, "--overwrite");
        assert_eq!(said.stdout, "", "it is refused before the work");
        assert!(self.read(name) == before, "{command}");
        assert_eq!(self.names(), names);
    }
}

#[test]
fn a_users_file_is_kept_and_a_commands_own_is_renewed() {
    for writer in WRITERS.into_iter().chain(REPORTS) {
        let command = format!("{writer} notes.pgn");
        let folder = folder().with("notes.pgn", NOTES);
        folder.assert_kept(&command, "notes.pgn");
        folder.run(&format!("{command} --overwrite")).ok();
        let written = folder.read("notes.pgn");
        assert_ne!(written, NOTES.as_bytes());
        let is_source = ["--assembly", "disasm", "tune"].map(|word| writer.contains(word));
        if cfg!(windows) && is_source.contains(&true) {
            // It may have been edited, since saving it would have removed its mark.
            (folder.with_fresh("notes.pgn", written)).assert_kept(&command, "notes.pgn");
            continue;
        }
        folder.run(&command).ok();
        // As after a copy, a checkout, or a version that marked no file.
        folder.with_fresh("notes.pgn", written).run(&command).ok();
    }
}

#[test]
fn an_output_of_another_kind_is_kept() {
    let mut folder = folder().with("out", "");
    for (number, writer) in WRITERS.into_iter().enumerate() {
        folder.run(&format!("{writer} out --overwrite")).ok();
        let next = format!("{} out", WRITERS[(number + 1) % WRITERS.len()]);
        folder.assert_kept(&next, "out");
        let written = folder.read("out");
        folder = folder.with_fresh("out", written);
        for other in WRITERS.into_iter().filter(|other| *other != writer) {
            folder.assert_kept(&format!("{other} out"), "out");
        }
    }
}

#[test]
fn source_that_a_person_wrote_or_edited_is_kept() {
    let folder = folder();
    folder.assert_kept("asm primes.rs --assembly echo.sr", "echo.sr");
    folder.assert_kept("asm one.rs --assembly echo.cal", "echo.cal");
    folder.assert_kept("disasm primes.rs -o echo.sr", "echo.sr");
    folder.assert_kept("asm primes.rs --listing echo.sr", "echo.sr");

    folder.run("disasm echo.sr -o mine.sr").ok();
    let edited = [b"; Mine\n", &folder.read("mine.sr")[..]].concat();
    let folder = folder.with_fresh("mine.sr", edited);
    folder.assert_kept("disasm echo.sr -o mine.sr", "mine.sr");
}

#[test]
fn build_keeps_a_hand_written_source_and_writes_nothing() {
    let folder = Folder::new().with("ostrich75.sr", ECHO_SR);
    folder.assert_kept("build ostrich75 --listings --out .", "ostrich75.sr");
}

#[test]
fn the_punch_replaces_no_file_and_empties_none() {
    let folder = folder().with("notes.pgn", NOTES);
    folder.assert_kept("run echo.sr --punch notes.pgn", "notes.pgn");
    folder.assert_kept("run punch.sr --punch notes.pgn", "notes.pgn");
    folder
        .run("run punch.sr --switches 101 --punch notes.pgn --overwrite")
        .ok();
    assert_eq!(folder.read("notes.pgn"), b"A");
    folder.run("run echo.sr --punch notes.pgn");
    assert_eq!(folder.read("notes.pgn"), b"A");
}

/// These need the extended attribute, which Linux's usual file systems have.
#[cfg(target_os = "linux")]
#[test]
fn an_output_is_known_by_its_mark() {
    let folder = folder();
    for (switches, frame) in [("101", b"A"), ("102", b"B")] {
        folder
            .run(&format!("run punch.sr --switches {switches} --punch out"))
            .ok();
        assert_eq!(folder.read("out"), frame);
    }
    folder
        .run("run echo.sr --punch out")
        .ends(0, "nothing was punched");
    assert_eq!(folder.read("out"), b"B");

    folder.run("asm primes.rs --assembly tuned.sr").ok();
    let edited = [&folder.read("tuned.sr")[..], b"; Mine\n"].concat();
    let folder = folder.with("tuned.sr", edited);
    folder.assert_kept("asm primes.rs --assembly tuned.sr", "tuned.sr");
}

#[cfg(unix)]
#[test]
fn modes_and_links_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = folder();
    let path = |name| folder.0.path().join(name);
    let mode = |name| fs::metadata(path(name)).unwrap().permissions().mode() & 0o777;
    symlink("echo.ab", path("link.ab")).unwrap();
    folder.run("asm echo.sr -o link.ab").ok();
    assert_eq!(mode("echo.ab"), mode("echo.sr"));
    for kept in [0o600, 0o775] {
        fs::set_permissions(path("echo.ab"), fs::Permissions::from_mode(kept)).unwrap();
        folder.run("asm primes.rs -o link.ab").ok();
        assert_eq!(mode("echo.ab"), kept);
    }
    assert!(path("link.ab").is_symlink());
    fs::set_permissions(path("echo.ab"), fs::Permissions::from_mode(0o444)).unwrap();
    folder.run("asm echo.sr").ends(2, "read-only");
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_old_file() {
    let folder = folder();
    folder.run("asm echo.sr --listing out").ok();
    let (before, names) = (folder.read("out"), folder.names());
    let limits = "trap '' XFSZ; ulimit -f 1";
    (folder.run_limited(limits, "asm primes.rs --listing out")).ends(2, "out: ");
    assert_eq!((folder.read("out"), folder.names()), (before, names));
}

/// A tenth of the longest trace, in a tenth of 300 MB and a little for the command itself.
#[cfg(target_os = "linux")]
#[test]
fn a_long_trace_is_written_in_little_memory() {
    let count = "A: INC 0,0,SZR\nJMP A\nHALT";
    let folder = Folder::new().with_nova("count.sr", count);
    for (form, row) in [
        ("--json", "\"instruction\": \"JMP A\""),
        ("--format text", " JMP A "),
        ("--format svg", ">JMP A<"),
        ("--format chrome", "\"name\":\"JMP A\""),
    ] {
        let arguments = format!("trace count.sr --max 50000 {form}");
        let said = folder.run_limited("ulimit -d 35000", &arguments).ok();
        assert_eq!(said.stdout.matches(row).count(), 25_000, "{form}");
    }
}

#[test]
fn a_dump_goes_to_standard_output_and_writes_no_file() {
    let folder = Folder::new().with("twice.rs", "pub fn main() { put_char(get_char() * 2); }");
    let names = folder.names();
    let dump = folder
        .run("asm twice.rs --no-checks --dump-after gvn")
        .ok()
        .stdout;
    assert!(
        dump.starts_with("; after gvn\nfn program::main()\n") && dump.contains(" << 1\n"),
        "{dump}"
    );
    folder
        .run("asm twice.rs --no-optimise --dump-after gvn")
        .ends(0, "`gvn` did not run");
    folder
        .run("asm twice.rs --dump-after number")
        .ends(2, "jump_threading");
    folder
        .run("asm echo.sr --dump-after gvn")
        .ends(2, "only guest Rust");
    assert_eq!(folder.names(), names);
}

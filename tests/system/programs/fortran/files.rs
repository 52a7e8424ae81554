//! A program's files, which are only ever in the folder that the user names.

use std::fs;

use serde_json::json;

use super::{Folder, cards};

/// It adds a line to the file whose name it is given, and prints how many there were.
fn appender() -> Folder {
    let source = "CHARACTER NAME*60
        READ '(A)', NAME
        OPEN (3, FILE=NAME)
        N = 0
        10 READ (3, *, END=20)
        N = N + 1
        GO TO 10
        20 BACKSPACE 3
        WRITE (3, '(A,I2)') 'LINE', N + 1
        PRINT '(I2)', N
        END";
    let folder = Folder::new()
        .with("a.f", cards(source))
        .with("notes", "MINE\n");
    fs::create_dir(folder.0.path().join("data")).unwrap();
    folder
}

#[test]
fn files_stay_in_the_folder_that_is_named() {
    let folder = appender();
    for expected in ["0", "1"] {
        let said = folder.typing("run a.f --files data", "notes\n").ok();
        assert_eq!(said.stdout.trim(), expected);
    }
    assert_eq!(folder.read("data/notes"), b"LINE 1\nLINE 2\n");
    folder.run("run a.f --files absent").ends(2, "absent");
}

#[test]
fn with_no_folder_nothing_on_the_disk_is_read_or_written() {
    let folder = appender();
    let said = folder.typing("run a.f", "notes\n");
    let said = said.ends(0, "\nLINE 1\n");
    assert_eq!(said.stdout.trim(), "0");
    assert_eq!(folder.read("notes"), b"MINE\n");
}

#[test]
fn no_name_leads_out_of_the_folder() {
    let folder = appender();
    let mut names = vec![
        "../notes".to_owned(),
        folder.0.path().join("notes").display().to_string(),
    ];
    #[cfg(unix)]
    for (link, target) in [("link", "../notes"), ("up", ".."), ("dangling", "../new")] {
        std::os::unix::fs::symlink(target, folder.0.path().join("data").join(link)).unwrap();
        names.push(link.replace("up", "up/new"));
    }
    names.reverse();
    for name in names {
        let said = folder.typing("run a.f --files data", format!("{name}\n"));
        assert_ne!(said.status, Some(0), "{name}");
    }
    assert_eq!(folder.read("notes"), b"MINE\n");
    assert!(!folder.names().contains(&"new".to_owned()));
}

/// It writes a file of each kind, says so, and then does as it is told.
fn writer(ending: &str) -> Folder {
    let source = format!(
        "OPEN (1, FILE='table', ACCESS='DIRECT', FORM='FORMATTED', RECL=4)
        WRITE (1, '(I3)', REC=2) 22
        WRITE (2, '(A)') 'ONE', 'TWO'
        WRITE (3) 1.5
        OPEN (4, STATUS='SCRATCH')
        WRITE (4, *) 'SCRATCH'
        WRITE (7, *) 'DELETED'
        CLOSE (7, STATUS='DELETE')
        PRINT '(A)', 'WRITTEN'
        {ending}
        END"
    );
    Folder::new().with("a.f", cards(&source))
}

/// The record of `fort.3` is 8, the Cray's 1.5, and 8: 00000008 4001c00000000000 00000008.
const LISTING: &str = "\
--- the file \"fort.2\" (8 bytes) follows; --files FOLDER keeps it ---
ONE
TWO
--- the end of \"fort.2\" ---
--- the file \"fort.3\" (16 bytes) follows in base64; --files FOLDER keeps it ---
AAAACEABwAAAAAAAAAAACA==
--- the end of \"fort.3\" ---
--- the file \"table\" (8 bytes) follows; --files FOLDER keeps it ---
\x20   \n 22 \n\
--- the end of \"table\" ---
";

#[test]
fn with_no_folder_the_files_are_printed_however_the_run_ends() {
    for (ending, status) in [("STOP", 0), ("CALL ABORT", 3), ("10 GO TO 10", 3)] {
        let said = writer(ending)
            .run("run a.f --limit 1ms")
            .ends(status, LISTING);
        assert!(said.stderr.starts_with(LISTING), "{said:#?}");
        assert_eq!(said.stdout, "WRITTEN\n");
    }
}

#[test]
fn the_tools_print_the_files_too_or_save_them() {
    for command in [
        "trace a.f",
        "trace a.f --routine MAIN --call 2",
        "profile a.f",
        "debug a.f",
    ] {
        let folder = writer("CALL ABORT");
        let said = folder.typing(command, "continue\n");
        assert!(said.stderr.contains(LISTING), "{command}: {said:#?}");
        let said = folder.typing(&format!("{command} --files ."), "continue\n");
        assert!(!said.stderr.contains("---"), "{command}: {said:#?}");
        assert_eq!(folder.read("fort.2"), b"ONE\nTWO\n");
    }
}

#[test]
fn a_json_document_has_the_files_instead() {
    let expected = json!([
        { "name": "fort.2", "size": 8, "text": "ONE\nTWO\n", "base64": null },
        { "name": "fort.3", "size": 16, "text": null, "base64": "AAAACEABwAAAAAAAAAAACA==" },
        { "name": "table", "size": 8, "text": "    \n 22 \n", "base64": null },
    ]);
    for command in ["run", "trace", "profile"] {
        let said = writer("STOP").run(&format!("{command} a.f --json")).ok();
        assert_eq!(said.json()["files"], expected, "{command}");
        assert!(!said.stderr.contains("fort.2"), "{said:#?}");
    }
}

#[test]
fn a_formatted_file_that_is_not_utf_8_loses_no_byte() {
    let folder = Folder::new().with("a.f", cards("WRITE (2, '(A)') CHAR(255)\nEND"));
    let said = folder.run("run a.f --json").ok();
    assert_eq!(said.json()["files"][0]["base64"], "/wo=");
}

#[cfg(unix)]
#[test]
fn an_interrupt_loses_no_file() {
    use std::io::Read;
    use std::os::unix::process::ExitStatusExt;

    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;

    let busy = "10 X = RANF()\nGO TO 10";
    for (ending, flags, signal) in [
        (busy, "", Signal::SIGINT),
        ("READ *, N", "--wait 5m", Signal::SIGINT),
        (busy, "--files .", Signal::SIGTERM),
    ] {
        let folder = writer(ending);
        let mut child = folder.command(&format!("run a.f {flags}")).spawn().unwrap();
        let (_keys, console) = (child.stdin.take(), child.stdout.as_mut().unwrap());
        console.read_exact(&mut [0; b"WRITTEN".len()]).unwrap();
        kill(Pid::from_raw(child.id().cast_signed()), signal).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.signal(), Some(signal as i32), "{output:?}");
        match flags {
            "--files ." => assert_eq!(folder.read("fort.2"), b"ONE\nTWO\n"),
            _ => assert_eq!(String::from_utf8_lossy(&output.stderr), LISTING),
        }
    }
}

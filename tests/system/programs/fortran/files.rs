//! A program's files, which are only ever in the folder that the user names.

use std::fs;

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
    let said = said.ends(0, "\"notes\" (7 bytes) was not kept; --files");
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

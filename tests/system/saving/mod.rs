//! Writing games to a file that has others, and that people and programs change meanwhile.

mod interleaved;
mod resume;

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use ironmate::chess::{Game, Position};
use ironmate::files::read_collection;
use tempfile::{TempDir, tempdir};

use crate::support::data;

const PLAY: &str = "play ostrich --machine native --tc 1ply --no-book --seed 1";
const MATCH: &str = "match ostrich ostrich75 --machine native --tc 1ply --max-moves 12";
const FIVE_GAMES: &str = include_str!("../../../harness/src/data/period-games.pgn");

/// A folder with the file `lib.pgn`.
struct Library {
    folder: TempDir,
    path: PathBuf,
}

impl Library {
    fn new(contents: impl AsRef<[u8]>) -> Self {
        let folder = tempdir().unwrap();
        let path = folder.path().join("lib.pgn");
        fs::write(&path, contents).unwrap();
        Self { folder, path }
    }

    fn bytes(&self) -> Vec<u8> {
        fs::read(&self.path).unwrap()
    }

    fn text(&self) -> String {
        fs::read_to_string(&self.path).unwrap()
    }

    fn games(&self) -> Vec<Game> {
        games_in(&self.path)
    }

    fn plies(&self) -> Vec<usize> {
        self.games().iter().map(|game| game.moves().len()).collect()
    }

    /// Saves as most editors do, by putting a new file in the old one's place.
    fn replace(&self, contents: impl AsRef<[u8]>) {
        let draft = self.folder.path().join("draft");
        fs::write(&draft, contents).unwrap();
        fs::rename(draft, &self.path).unwrap();
    }

    /// Appends as a program that takes no lock does. Windows makes it wait for the file.
    fn log(&self, bytes: &[u8]) {
        let opened = std::iter::repeat_with(|| File::options().append(true).open(&self.path));
        let mut opened = opened.skip_while(
            |file| matches!(file, Err(error) if cfg!(windows) && error.raw_os_error() == Some(32)),
        );
        opened.next().unwrap().unwrap().write_all(bytes).unwrap();
    }

    /// The command, under a limit on the size of files in blocks of 512 bytes, where there are such.
    fn limited(&self, blocks: &str, arguments: &str) -> Command {
        if cfg!(windows) {
            return self.command(arguments);
        }
        let mut command = Command::new("sh");
        command
            .args([
                "-c",
                &format!("ulimit -f {blocks}; exec \"$0\" {arguments}"),
            ])
            .arg(env!("CARGO_BIN_EXE_ironmate"))
            .current_dir(self.folder.path());
        command
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ironmate"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.folder.path());
        command
    }

    /// Runs a command that must end with `status`, and returns all that it printed.
    fn run(&self, arguments: &str, typed: &str, status: i32) -> String {
        let mut command = assert_cmd::Command::from(self.command(arguments));
        let output = command
            .write_stdin(typed)
            .assert()
            .code(status)
            .get_output()
            .clone();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }

    fn add_match(&self, flags: &str) {
        self.run(&format!("{MATCH} --pgn lib.pgn --append {flags}"), "", 0);
    }

    fn join(&self, flags: &str) -> Player {
        Player::start(self.command(&format!("{PLAY} --pgn lib.pgn --append {flags}")))
    }
}

fn games_in(path: &Path) -> Vec<Game> {
    read_collection(path).unwrap().games().to_vec()
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// A `play` that is kept open.
struct Player {
    child: Child,
    output: BufReader<ChildStdout>,
    position: Position,
}

impl Player {
    fn start(mut command: Command) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let position = Position::initial();
        let mut player = Self {
            child,
            output,
            position,
        };
        player.say("");
        player
    }

    fn send(&mut self, line: &str) {
        let input = self.child.stdin.as_mut().unwrap();
        input
            .write_all(format!("{line}\nfen\n").as_bytes())
            .unwrap();
    }

    /// What it prints until it has dealt with the last line sent.
    fn wait(&mut self) -> String {
        let mut shown = String::new();
        loop {
            let start = shown.len();
            assert_ne!(self.output.read_line(&mut shown).unwrap(), 0, "{shown}");
            if let Ok(position) = Position::from_fen(&shown[start..]) {
                self.position = position;
                return shown;
            }
        }
    }

    fn say(&mut self, line: &str) -> String {
        self.send(line);
        self.wait()
    }

    /// Makes some move, with a pawn if it can so that the game lasts, and waits for the reply.
    fn advance(&mut self) -> String {
        let moves = self.position.legal_moves().into_iter();
        let san = moves.map(|legal| self.position.san(legal));
        self.say(
            &san.min_by_key(|san| san.starts_with(char::is_uppercase))
                .unwrap(),
        )
    }

    /// What it prints on leaving.
    fn quit(mut self) -> String {
        drop(self.child.stdin.take());
        let shown = std::io::read_to_string(&mut self.output).unwrap();
        assert!(self.child.wait().unwrap().success());
        shown
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

#[test]
fn saving_keeps_the_games_before_and_those_that_another_writer_adds() {
    let library = Library::new(FIVE_GAMES);
    let mut player = library.join("");
    for line in ["e4", "save", "save ./lib.pgn"] {
        player.say(line);
        assert_eq!(library.plies()[5..], [2]);
    }
    let six = library.text();
    library.add_match("--games 4");
    let four = library.text().strip_prefix(&six).unwrap().to_owned();
    for (line, plies) in [("d4", 4), ("undo", 2), ("Nf3", 4), ("resign", 4)] {
        player.say(line);
        assert_eq!((library.games().len(), library.plies()[5]), (10, plies));
        assert!(library.text().starts_with(FIVE_GAMES));
        assert!(library.text().ends_with(&format!("\n\n{four}")));
    }
    assert_eq!(library.games()[5].result(), "0-1");
    assert!(library.text().contains("{Black wins by resignation}"));
    player.say("undo");
    assert_eq!(library.text(), format!("{six}{four}"));
    assert!(!player.quit().contains("[Event"));
    assert_eq!(fs::read_dir(library.folder.path()).unwrap().count(), 1);
}

#[test]
fn two_games_that_begin_alike_are_told_apart() {
    let library = Library::new("");
    let mut players = [library.join(""), library.join("")];
    for (player, plies) in [(1, [0, 2]), (0, [2, 2]), (0, [4, 2]), (1, [4, 4])] {
        players[player].advance();
        assert_eq!(library.plies(), plies);
    }
}

#[test]
fn games_are_written_in_the_encoding_and_line_ends_of_the_file() {
    type Encode = fn(&str) -> Vec<u8>;
    let encodings: [Encode; 6] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| encoding_rs::WINDOWS_1252.encode(text).0.into_owned(),
        |text| utf16(&text.replace('\n', "\r\n")),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.into(),
    ];
    let old = "[Event \"Köln\"]\n\n1. d4 1-0 ; no final newline";
    let write = |library: &Library| {
        library.join("--name Zoë").say("e4");
        library.add_match("--jobs 2");
        let games = library.games();
        assert_eq!((games.len(), games[1].tag("White")), (4, Some("Zoë")));
    };
    for (index, encode) in encodings.into_iter().enumerate() {
        let mark = if index > 2 { "\u{feff}" } else { "" };
        let library = Library::new(encode(&format!("{mark}{old}")));
        write(&library);
        let start = encode(&format!("{mark}{old}\n\n[Event \"Ironmate game\"]\n"));
        assert!(library.bytes().starts_with(&start), "encoding {index}");
        for part in [
            "\n[White \"Zoë\"]\n",
            "]\n\n1. e4 {",
            " *\n\n[Event \"Ironmate match\"]\n",
        ] {
            let part = encode(part);
            assert!(
                library
                    .bytes()
                    .windows(part.len())
                    .any(|bytes| bytes == part),
                "encoding {index}"
            );
        }
    }
    let library = Library::new(fs::read(data("faults/chess/utf16_append.pgn")).unwrap());
    write(&library);
}

#[test]
fn names_read_back_whatever_encoding_the_middle_of_a_large_file_has() {
    let padding = "[Event \"a\"]\n\n1. d4 1-0\n\n".repeat(6000);
    let middles: [&[u8]; 2] = [b"[White \"R\xe9ti\"]\n", "[White \"Réti\"]\n".as_bytes()];
    for middle in middles {
        let old = [padding.as_bytes(), middle, padding.as_bytes()].concat();
        let library = Library::new(&old);
        library.join("--name Zoë").say("e4");
        assert!(library.bytes().starts_with(&old));
        let games = library.games();
        let names = [6000, 12000].map(|index| games[index].tag("White"));
        assert_eq!(names, [Some("Réti"), Some("Zoë")]);
    }
}

#[test]
fn typeset_quotes_at_the_end_of_a_large_latin1_file_are_not_damage() {
    let padding = "[Event \"a\"]\n\n1. d4 1-0\n\n".repeat(6000);
    let library = Library::new([padding.as_bytes(), b"[Event \x93b\x94]\n\n1. c4 *\n"].concat());
    library.join("").say("e4");
    assert_eq!(library.plies()[6000..], [1, 2]);
}

#[test]
fn a_name_that_latin1_would_change_reads_back_from_a_latin1_file() {
    // In Windows-1252 the last two letters of the second would also be one letter of UTF-8.
    for name in ["Łoś", "Weiß…"] {
        let library = Library::new(b"[White \"R\xe9ti\"]\n\n1. d4 1-0\n");
        let mut player = library.join(&format!("--name {name}"));
        player.say("e4");
        player.say("d4");
        assert_eq!(library.plies(), [1, 4]);
        let games = library.games();
        assert_eq!(
            [0, 1].map(|index| games[index].tag("White")),
            [Some("Réti"), Some(name)]
        );
    }
}

#[test]
fn bytes_that_do_not_decode_stay_through_moves_and_takebacks() {
    let remark = b"Jos\xe9 voil\xc3\xa0 \xc3\xad \xe2\x80 \xc3";
    for mark in ["", "\u{feff}"] {
        let library = Library::new("");
        let mut player = library.join("");
        player.say("e4");
        let text = library.text();
        let (before, after) = text.split_once("1... ").unwrap();
        let before = [mark.as_bytes(), b"; ", remark, b"\n", before.as_bytes()].concat();
        library.replace([&before[..], b"{", remark, b"} 1... ", after.as_bytes()].concat());
        for (command, plies) in [("d4", 4), ("undo", 2), ("undo", 0), ("c4", 2)] {
            player.say(command);
            assert_eq!(library.plies(), [plies]);
            let bytes = library.bytes();
            assert_eq!(memchr::memmem::find_iter(&bytes, remark).count(), 2);
        }
    }
}

#[test]
fn a_file_from_which_the_games_could_not_be_read_is_refused_before_play() {
    for (contents, cause) in [
        (&b"6k1/5ppp/8/8/8/8/8/R5K1 w - - bm Ra8#;\n"[..], "EPD"),
        (b"\x1f\x8b\x08\x00", "compressed"),
        (b"\x7fELF\x02\x01\x01\0\0\0\x03", "not text"),
        (b"1\0.\0e\x004\0 \0*\0", "unmarked UTF-16"),
        (b"\x001\0.\0e\x004\0 \0*", "unmarked UTF-16"),
        (b"\xff\xfe\0\0*\0\0\0", "UTF-32"),
        (b"\0\0\xfe\xff\0\0\0*", "UTF-32"),
        (b"[Event \"a\"]\n\n1. e4 {a remark", "never closed"),
        (b"1. e4 1-0\n\n[Event \"Ironm", "not a tag"),
    ] {
        let library = Library::new(contents);
        for command in [PLAY, MATCH] {
            let shown = library.run(&format!("{command} --pgn lib.pgn --append"), "", 2);
            assert!(shown.contains(cause), "{shown}");
            assert_eq!(library.bytes(), contents);
        }
    }
}

#[test]
fn an_editors_changes_stay_while_the_game_goes_on() {
    let library = Library::new(FIVE_GAMES);
    let mut player = library.join("");
    player.say("e4");
    let own = library.text()[FIVE_GAMES.len()..].trim_start().to_owned();
    let (tags, moves) = own.split_once("\n\n").unwrap();
    let tags = tags.replace("Ironmate game", "Tuesday\u{a0}night") + "\n[Annotator \"me\"]";
    let moves = moves
        .replace("} 1...", "}\n1...")
        .replace("\n1...", " $1 (1. d4 {solid}) 1...");
    let moves = moves
        .replace(" [%emt", "\n[%emt")
        .replace('*', "; so far\n*");
    let edited = format!("\u{feff}; moved up\n{tags}\n\n{moves}{FIVE_GAMES}").replace('\n', "\r\n");
    library.replace(utf16(&edited));

    player.say("d4");
    assert_eq!((library.games().len(), library.plies()[0]), (6, 4));
    let (before, after) = edited.split_once("so far\r\n*").unwrap();
    let before = before.replace("PlyCount \"2\"", "PlyCount \"4\"");
    assert!(
        library
            .bytes()
            .starts_with(&utf16(&format!("{before}so far\r\n2. d4 {{")))
    );
    assert!(library.bytes().ends_with(&utf16(&format!("*{after}"))));
    player.say("undo");
    assert_eq!(library.bytes(), utf16(&edited));

    // Remarks outlive the moves that they are about.
    player.say("undo");
    assert_eq!(library.plies()[0], 0);
    let remark = utf16("$1 (1. d4 (solid))");
    assert!(
        library
            .bytes()
            .windows(remark.len())
            .any(|bytes| bytes == remark)
    );
}

#[test]
fn the_game_is_found_in_a_stale_copy_or_without_its_tags_and_is_otherwise_added() {
    let library = Library::new("");
    let mut player = library.join("");
    player.say("e4");
    let stale = library.text().replace("\n\n1. e4", "\n\n{mine} 1. e4");
    player.advance();
    library.replace(&stale);
    player.advance();
    assert_eq!(library.plies(), [6]);
    assert!(library.text().contains("{mine} 1. e4"));

    let text = library.text();
    let unknown = [
        "[GameId",
        "[WhiteType",
        "[BlackType",
        "[BlackEngine",
        "[Ironmate",
    ];
    let known = text
        .lines()
        .filter(|line| !unknown.iter().any(|tag| line.starts_with(tag)));
    library.replace(known.collect::<Vec<_>>().join("\n"));
    player.advance();
    assert_eq!(library.plies(), [8]);

    let finished = library.text().replace('*', "1/2-1/2");
    library.replace(&finished);
    player.advance();
    assert_eq!(library.plies(), [8, 10]);
    assert!(library.text().starts_with(&finished));

    library.replace(FIVE_GAMES);
    player.advance();
    assert_eq!(library.plies()[5..], [12]);
    fs::remove_file(&library.path).unwrap();
    player.say("save");
    assert_eq!(library.plies(), [12]);
    library.replace(FIVE_GAMES);
    assert!(player.quit().contains("[PlyCount \"12\"]"));
    assert_eq!(library.text(), FIVE_GAMES);
}

#[cfg(unix)]
#[test]
fn links_modes_and_a_program_that_keeps_the_file_open_all_survive() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

    let library = Library::new(FIVE_GAMES);
    let [hard, soft] = ["hard.pgn", "soft.pgn"].map(|name| library.folder.path().join(name));
    fs::hard_link(&library.path, &hard).unwrap();
    symlink("lib.pgn", &soft).unwrap();
    fs::set_permissions(&library.path, fs::Permissions::from_mode(0o600)).unwrap();
    let mut logger = File::options().append(true).open(&library.path).unwrap();

    let mut player = Player::start(library.command(&format!("{PLAY} --pgn soft.pgn --append")));
    for _ in 0..2 {
        player.advance();
        logger
            .write_all(b"[Event \"logged\"]\n\n1. c4 1-0\n\n")
            .unwrap();
    }
    player.say("save hard.pgn");
    assert_eq!(library.plies()[5..], [4, 1, 1]);
    library.run(
        &format!("{MATCH} --pgn soft.pgn --overwrite --jobs 2"),
        "",
        0,
    );
    assert_eq!(games_in(&hard).len(), 2);
    let found = fs::metadata(&library.path).unwrap();
    assert_eq!((found.mode() & 0o777, found.nlink()), (0o600, 2));
    assert!(soft.is_symlink());
}

#[test]
fn a_program_that_appends_all_the_time_without_a_lock_loses_nothing() {
    let library = Library::new("");
    let mut player = library.join("");
    let logged = std::thread::scope(|scope| {
        let moves = scope.spawn(move || {
            (0..10).for_each(|_| drop(player.advance()));
            player.quit()
        });
        let mut logged = 0;
        while !moves.is_finished() {
            library.log(b"[Event \"logged\"]\n\n1. c4 1-0\n\n");
            logged += 1;
            std::thread::sleep(std::time::Duration::from_micros(300));
        }
        logged
    });
    assert_eq!(
        (library.games().len(), library.plies()[0]),
        (logged + 1, 20)
    );
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_finished_games() {
    let library = Library::new("");
    let arguments = format!("{MATCH} --games 20 --jobs 1 --pgn lib.pgn");
    let output = library.limited("8", &arguments).output().unwrap();
    let shown = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(2), "{shown}");
    let announced = shown
        .lines()
        .filter(|line| line.starts_with("game "))
        .count();
    assert!(announced > 0 && shown.contains("lib.pgn: "), "{shown}");
    assert_eq!(library.games().len(), announced);
    assert_eq!(read_collection(&library.path).unwrap().warnings(), []);

    let before = library.text();
    let blocks = (before.len() / 512 + 3).to_string();
    let mut player =
        Player::start(library.limited(&blocks, &format!("{PLAY} --pgn lib.pgn --append")));
    let mut saved = String::new();
    assert!((0..30).any(|_| {
        saved = library.text();
        player.advance().contains("Not saved")
    }));
    assert!(library.text().starts_with(&before) && library.text().len() >= saved.len());
    assert_eq!(library.games().len(), announced + 1);
    assert!(player.quit().contains("[Event \"Ironmate game\"]"));

    let before = library.bytes();
    let overwrite = format!("{MATCH} --pgn lib.pgn --overwrite");
    assert_eq!(
        library
            .limited("1", &overwrite)
            .output()
            .unwrap()
            .status
            .code(),
        Some(2)
    );
    assert_eq!(library.bytes(), before);
    assert_eq!(fs::read_dir(library.folder.path()).unwrap().count(), 1);
}

#[test]
fn save_takes_a_new_file_or_one_that_has_this_game() {
    let library = Library::new(FIVE_GAMES);
    let shown = library.run(
        PLAY,
        "e4\nsave lib.pgn\nsave a.pgn\nsave b.pgn\nd4\nsave a.pgn\n",
        0,
    );
    assert_eq!(shown.matches("Not saved").count(), 1, "{shown}");
    assert_eq!(library.text(), FIVE_GAMES);
    let [a, b] = ["a.pgn", "b.pgn"].map(|name| games_in(&library.folder.path().join(name)));
    assert_eq!((a.len(), a[0].moves().len()), (1, 4));
    assert_eq!(a, b);
}

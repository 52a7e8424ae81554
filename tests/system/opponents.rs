//! `uci:PATH`: an outside program as a side. Our own executables and small scripts stand for it.

use std::fs;
use std::io::Read;
use std::path::Path;
use std::process::{Output, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use assert_cmd::Command;
use ironmate::files::read_collection;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::Value;
use tempfile::tempdir;

use crate::support::{ironmate, json};

const OSTRICH: &str = concat!("uci:", env!("CARGO_BIN_EXE_ironmate-ostrich"));
const LACHEX: &str = concat!("uci:", env!("CARGO_BIN_EXE_ironmate-lachex"));

/// A match of one game in `folder`, where a script has White and does `on_go` for each `go`. The
/// script logs what it is sent.
fn against_script(folder: &Path, on_go: &str, settings: &str) -> std::process::Command {
    let script = format!(
        r#"while read -r line; do
            echo "$line" >> sent
            case $line in
                uci) printf 'id name A "b"\t\\ \033[c}}\r\noption name Skill Level type spin default 1 min 0 max 20\nuciok\n';;
                isready) echo readyok;;
                go*) {on_go};;
            esac
        done"#
    );
    fs::write(folder.join("script"), script).unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_ironmate"));
    let side = format!("uci:sh,arg=script{settings}");
    command
        .current_dir(folder)
        .args(["match", &side, "ostrich75"]);
    command.args("--tc 1ply --games 1 --plies 0 --max-moves 1 --pgn a.pgn --json".split(' '));
    command
}

fn report(output: &Output) -> Value {
    serde_json::from_slice(&output.stdout).unwrap()
}

fn with_sides(command: &str, sides: &[&str]) -> Command {
    let mut command = ironmate(command);
    command.args(sides);
    command
}

#[test]
fn an_outside_program_plays_as_the_engine_behind_it_does() {
    let folder = tempdir().unwrap();
    let moves = |side: &str, file: &str| {
        let mut command = with_sides(
            "match --tc 1ply --max-moves 12 --no-book",
            &[side, "ostrich75"],
        );
        json(command.arg("--pgn").arg(folder.path().join(file)));
        let games = read_collection(&folder.path().join(file)).unwrap();
        Vec::from_iter(games.games().iter().map(|game| game.moves().to_vec()))
    };
    let outside = moves(
        &format!("{OSTRICH},depth=2,option.OwnBook=off,seed=0"),
        "a.pgn",
    );
    assert_eq!(outside, moves("ostrich,tc=2ply", "b.pgn"));
    assert_eq!(outside[1].len(), 24);
}

#[test]
fn outside_programs_play_in_a_tournament_under_their_own_limits() {
    let sides = [
        &format!("{LACHEX},nodes=50,Hash=1,name=Fish"),
        &format!("{OSTRICH},tc=20ms/move,Speed=0"),
        "ostrich75",
    ];
    let report = json(&mut with_sides(
        "tournament --tc 1ply --games 1 --max-moves 7",
        &sides,
    ));
    let standings = report["standings"].as_array().unwrap();
    let side = |name: &str| standings.iter().find(|side| side["name"] == name).unwrap();
    assert_eq!(side("Fish")["time_control"], "50nodes");
    assert_eq!(side("Ostrich 81 (reconstruction)")["machine"], "host");
    assert_eq!([&report["illegal_moves"], &report["faults"]], [0, 0]);
}

#[test]
fn it_is_sent_its_options_and_its_clock_and_its_text_stays_text() {
    let folder = tempdir().unwrap();
    let on_go = "echo info depth 7 score cp 25; echo bestmove e2e4 ponder e7e5";
    let mut command = against_script(folder.path(), on_go, ",option.skill level=3,tc=40/1h+2s");
    assert!(command.output().unwrap().status.success());
    let sent = fs::read_to_string(folder.path().join("sent")).unwrap();
    let game = "uci\nsetoption name Skill Level value 3\nucinewgame\nisready\nposition startpos\n\
        go wtime 3600000 btime 3600000 winc 2000 binc 2000 movestogo 40\nquit\n";
    assert!(sent.ends_with(game), "{sent}");
    let games = read_collection(&folder.path().join("a.pgn")).unwrap();
    assert_eq!(games.games()[0].tag("White"), Some(r#"A "b" \ [c}"#));
    let pgn = fs::read_to_string(folder.path().join("a.pgn")).unwrap();
    assert!(pgn.contains("1. e4 {[%eval 0.25,7] [%emt "), "{pgn}");
}

#[test]
fn one_that_fails_forfeits_with_what_it_sent() {
    for (on_go, settings, count, cause) in [
        (
            "echo 'bestmove e2e5 } 1-0 {'",
            "",
            "illegal_moves",
            "`bestmove e2e5 } 1-0 {` is not legal",
        ),
        (
            "echo bestmove",
            "",
            "illegal_moves",
            "expected one of a2a3 ",
        ),
        (
            "echo oops; exit 7",
            "",
            "faults",
            "\"oops\", and ended (exit status: 7)",
        ),
        (
            "while :; do echo info; done",
            ",timeout=2s",
            "faults",
            "expected `bestmove`",
        ),
        (
            "sleep 0.1; echo bestmove e2e4",
            ",tc=10ms",
            "time_losses",
            "time forfeit",
        ),
    ] {
        let folder = tempdir().unwrap();
        let output = against_script(folder.path(), on_go, settings)
            .output()
            .unwrap();
        assert_eq!(
            output.status.code(),
            Some(if count == "time_losses" { 0 } else { 3 })
        );
        let report = report(&output);
        assert_eq!([&report["losses"], &report[count]], [1, 1], "{on_go}");
        let termination = report["games"][0]["termination"].as_str().unwrap();
        assert!(termination.contains(cause), "{termination}");
        let games = read_collection(&folder.path().join("a.pgn")).unwrap();
        assert_eq!(
            (games.games().len(), games.games()[0].tag("Result")),
            (1, Some("0-1"))
        );
    }
}

#[test]
fn one_that_hangs_is_ended_with_its_children_however_the_match_ends() {
    for (settings, signal) in [(",timeout=2s", None), ("", Some(Signal::SIGTERM))] {
        let folder = tempdir().unwrap();
        let pipe = folder.path().join("alive");
        nix::unistd::mkfifo(&pipe, nix::sys::stat::Mode::S_IRWXU).unwrap();
        let mut command = against_script(folder.path(), "sleep 600 > alive", settings);
        let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let mut child = child.unwrap();
        let mut alive = fs::File::open(pipe).unwrap();
        if let Some(signal) = signal {
            kill(Pid::from_raw(child.id().cast_signed()), signal).unwrap();
        }
        assert!(!child.wait().unwrap().success());
        // The pipe ends when the last process that holds it has.
        let (ended, end) = mpsc::channel();
        thread::spawn(move || ended.send(alive.read(&mut [0]).unwrap()));
        assert_eq!(end.recv_timeout(Duration::from_mins(1)), Ok(0));
    }
}

#[test]
fn a_bad_side_is_refused_before_any_game() {
    for (side, cause) in [
        ("uci:./no-such-program", "cannot be started"),
        ("uci:", "expected uci:PATH"),
        ("uci:sh,arg=-c,arg=exit", "expected `uciok`"),
        (
            &format!("{OSTRICH},option.Elo=1"),
            "no option `elo`; it has Threads, ",
        ),
        (&format!("{OSTRICH},Threads=9"), "Threads takes 1 to 8"),
        (&format!("{OSTRICH},depth=1,nodes=9"), "give one of"),
        (&format!("{OSTRICH},Seed=1\nquit"), "one line of text"),
    ] {
        let assertion = with_sides("match", &[side, "ostrich"]).assert().code(2);
        let message = String::from_utf8_lossy(&assertion.get_output().stderr);
        assert!(message.contains(cause), "{message}");
    }
}

//! The UCI server, driven as a client drives it.

use std::io::{BufRead, BufReader, Lines, PipeReader, PipeWriter, Write, pipe};
use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, thread};

use assert_cmd::Command;
use ironmate::chess::Position;
use ironmate::{Config, Engine, Limits, Progress, SearchOptions, uci};
use proptest::prelude::*;
use serde_json::Value;

use crate::support::{
    answering, config, data, deepening_engines, impostor, ironmate, seeded, stdout,
};

const QUIET: &str = "position fen r4rk1/pp3ppp/2n1p3/3p4/3P4/2P2N2/PP3PPP/R4RK1 w - - 2 17";

mod analysis;
mod options;

struct Client {
    commands: PipeWriter,
    replies: Lines<BufReader<PipeReader>>,
}

impl Client {
    fn new(config: Config) -> Self {
        let ((input, commands), (replies, output)) = (pipe().unwrap(), pipe().unwrap());
        thread::spawn(move || uci::serve(&config, 100, input, output).unwrap());
        let replies = BufReader::new(replies).lines();
        Self { commands, replies }
    }

    fn send(&mut self, lines: &str) {
        writeln!(self.commands, "{lines}").unwrap();
    }

    /// The replies up to the first that begins with `word`.
    fn until(&mut self, word: &str) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(word)) {
            lines.push(self.replies.next().expect("an answer").unwrap());
        }
        lines
    }

    /// The `info` line before the `bestmove` that these commands lead to.
    fn verdict(&mut self, lines: &str) -> String {
        self.search(lines).into_iter().nth_back(1).unwrap()
    }

    /// The replies up to the `bestmove` that these commands lead to.
    fn search(&mut self, lines: &str) -> Vec<String> {
        self.send(lines);
        self.until("bestmove")
    }

    fn close(self) -> Vec<String> {
        drop(self.commands);
        self.replies.map(Result::unwrap).collect()
    }
}

fn field(line: &str, name: &str) -> u64 {
    let mut words = line.split(' ').skip_while(|word| *word != name);
    words.nth(1).expect(line).parse().unwrap()
}

/// The move of the `bestmove` that ends these replies.
fn best(replies: &[String]) -> &str {
    replies.last().unwrap().split(' ').nth(1).unwrap()
}

/// Each engine on one processor, and on several if it can use them.
fn every_config() -> impl Iterator<Item = Config> {
    Engine::all().iter().flat_map(|engine| {
        let several = Config::new(engine).with_cpus(engine.max_cpus().max(2));
        [Config::new(engine)].into_iter().chain(several)
    })
}

fn fault(name: &str) -> String {
    fs::read_to_string(data(&format!("faults/uci/{name}.uci"))).unwrap()
}

fn position_of(command: &str) -> Option<Position> {
    let (start, moves) = command.split_once(" moves ").unwrap_or((command, ""));
    let mut position = match start.split_once("fen") {
        Some((_, fen)) => Position::from_fen(fen).ok()?,
        None => Position::initial(),
    };
    for text in moves.split_whitespace() {
        position.play(text.parse().unwrap()).ok()?;
    }
    Some(position)
}

/// Sends a transcript a line at a time. Gives the replies, and the position at each `go`.
fn converse(engine: &Engine, script: &str) -> (Vec<String>, Vec<Option<Position>>) {
    let mut client = Client::new(Config::new(engine));
    let (mut replies, mut searched, mut position) = (Vec::new(), Vec::new(), None);
    let mut is_endless = false;
    for line in script.split('\n') {
        // After `quit` there may be nobody to read the last, empty line.
        let _ = writeln!(client.commands, "{line}");
        match line.split_whitespace().next() {
            Some("uci") => replies.extend(client.until("uciok")),
            Some("isready") => replies.extend(client.until("readyok")),
            Some("position") => position = position_of(line),
            Some("go") => {
                searched.push(position.clone());
                is_endless = line.contains("infinite");
                if !is_endless {
                    replies.extend(client.until("bestmove"));
                }
            }
            Some("stop") if std::mem::take(&mut is_endless) => {
                assert!(!replies.iter().any(|reply| reply.starts_with("bestmove")));
                replies.extend(client.until("bestmove"));
            }
            _ => {}
        }
    }
    replies.extend(client.close());
    (replies, searched)
}

#[test]
fn every_transcript_has_its_stated_outcome() {
    let read = |name: &str| fs::read_to_string(data("inputs").join(name)).unwrap();
    let cases: Vec<Value> = serde_json::from_str(&read("uci/expected.json")).unwrap();
    assert_eq!(cases.len(), 13);
    for (case, engine) in cases
        .iter()
        .flat_map(|c| Engine::all().iter().map(move |e| (c, e)))
    {
        let (replies, searched) = converse(engine, &read(case["file"].as_str().unwrap()));
        let context = format!("{} on {}: {replies:#?}", case["file"], engine.name());
        let starting = |word| {
            replies
                .iter()
                .filter_map(move |line| line.strip_prefix(word))
        };
        assert_eq!(starting("readyok").count(), case["readyok"], "{context}");
        assert_eq!(starting("bestmove ").count(), searched.len(), "{context}");
        let expected = case["bestmoves"].as_array().unwrap();
        for ((best, expected), position) in starting("bestmove ").zip(expected).zip(searched) {
            let best = best.split(' ').next().unwrap();
            let is_right = match expected.as_str().unwrap() {
                "legal" | "optional" => position.unwrap().is_legal(best.parse().unwrap()),
                "none" => best == "0000",
                only => best == only,
            };
            assert!(is_right, "{context}");
        }
        if let Some(cause) = case["cause"].as_str() {
            assert!(
                starting("info string").any(|line| line.contains(cause)),
                "{context}"
            );
        }
    }
}

#[test]
fn each_engine_has_a_program_of_its_own_that_finishes_a_piped_script() {
    let script = format!("\u{feff}uci\r\n{QUIET}\ngo nodes 300\ngo nodes 400\ngo infinite");
    for engine in Engine::all() {
        let name = format!("ironmate-{}", engine.name());
        let built = Path::new(env!("CARGO_BIN_EXE_ironmate")).with_file_name(name);
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let alone = folder.path().join("engine");
        // A copy could still be open for writing in another test's child, and so fail to start.
        std::fs::hard_link(
            built.with_extension(std::env::consts::EXE_EXTENSION),
            &alone,
        )
        .unwrap();
        let mut command = Command::new(alone);
        command.current_dir(&folder);
        let replies = stdout(command.write_stdin(script.as_str()));
        assert!(replies.starts_with(&format!("id name {} (reconstruction)", engine.title())));
        let lines: Vec<_> = replies.lines().collect();
        let verdicts = lines
            .windows(2)
            .filter(|pair| pair[1].starts_with("bestmove"));
        let nodes: Vec<_> = verdicts.map(|pair| field(pair[0], "nodes")).collect();
        assert!(matches!(nodes[..], [50..=300, 50..=400, _]), "{replies}");
    }
    ironmate("uci ostrich --option NONE=1").assert().code(2);
}

#[test]
fn a_game_keeps_the_table_and_a_new_game_clears_it() {
    let mut client = Client::new(config("lachex"));
    let later = format!("{QUIET} moves f1e1\ngo depth 3");
    let fresh = client.verdict(&later);
    client.verdict(&format!("ucinewgame\n{QUIET}\ngo depth 4"));
    assert!(field(&client.verdict(&later), "nodes") < field(&fresh, "nodes"));
    assert_eq!(client.verdict(&format!("ucinewgame\n{later}")), fresh);
}

#[test]
fn options_reach_the_machine_and_bad_values_are_named() {
    let mut client = Client::new(config("ostrich"));
    let usual = client.verdict(&format!("{QUIET}\ngo nodes 200"));
    let slower = client.verdict("setoption name machine value NOVA\ngo nodes 200");
    assert!(field(&slower, "time") > 2 * field(&usual, "time"));

    assert_eq!(
        field(&client.verdict("position startpos\ngo depth 1"), "nodes"),
        0
    );
    client.send("go infinite");
    assert!(field(client.until("info depth").last().unwrap(), "nodes") >= 20);
    client.verdict("stop");
    assert_eq!(field(&client.verdict("go depth 1"), "nodes"), 0);
    let bookless = client.verdict("setoption name OwnBook value false\ngo depth 1");
    assert!(field(&bookless, "nodes") >= 20);

    client.send("setoption name CPUs value 9\nsetoption name Machine value xmp48\nisready");
    let replies = client.until("readyok");
    assert!(replies[0].contains("from 1 to 8") && replies[1].contains("cannot run on xmp48"));
}

#[test]
fn a_search_against_the_clock_never_runs_ahead_of_its_speed() {
    for speed in [100, 1000] {
        let mut client = Client::new(config("ostrich"));
        let began = Instant::now();
        let verdict = client.verdict(&format!(
            "setoption name Speed value {speed}\n{QUIET}\ngo wtime 3600000 btime 3600000 nodes 80"
        ));
        let simulated = Duration::from_millis(field(&verdict, "time"));
        assert!(began.elapsed() >= simulated * 100 / speed && !simulated.is_zero());
    }
}

#[test]
fn the_deadline_holds_against_a_guest_that_never_finishes() {
    let spin = "loop { char_waiting(); }";
    let report = r#"print("ITER DEPTH 1 SCORE 7 NODES 20 PV G1F3\n");"#;
    let mut client = Client::new(impostor("lachex", &answering(&format!("{report} {spin}"))));
    client.send("go infinite");
    client.until("info depth 1 score cp 7");
    client.send("stop");
    assert_eq!(client.until("bestmove").last().unwrap(), "bestmove g1f3");

    let early = r#"print("STATUS NODES 0 PV H2H4\n");"#;
    let mut client = Client::new(impostor("lachex", &answering(&format!("{early} {spin}"))));
    let replies = client.search("go wtime 100 btime 100");
    assert_eq!(best(&replies), "h2h4");
    assert!(!replies.concat().contains("score"));
}

#[test]
fn the_host_never_moves_for_a_guest_that_names_no_move() {
    let mut client = Client::new(impostor("lachex", &answering("loop { char_waiting(); }")));
    let replies = client.search("go wtime 100 btime 100");
    assert!(replies.concat().contains("gave no answer"), "{replies:?}");
    assert_eq!(best(&replies), "0000");
}

#[test]
fn with_no_time_at_all_the_move_is_one_that_the_guest_chose() {
    let position = "position fen 6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1";
    let eight = config("ostrich").with_cpus(8).unwrap();
    assert_eq!(
        best(&Client::new(eight).search(&format!("{position}\ngo movetime 100"))),
        "a1a8"
    );
    for config in every_config() {
        let mut session = config.boot_at(&position_of(QUIET).unwrap()).unwrap();
        let options = SearchOptions {
            shows_status: true,
            ..SearchOptions::default()
        };
        session
            .start_search_with(&Limits::default(), &options)
            .unwrap();
        let Progress::Status(first) = session.advance(Duration::from_secs(9)).unwrap() else {
            panic!("{} named no move first", config.engine().name());
        };
        assert!(first.nodes == 0 && session.position().is_legal(first.variation[0]));

        let replies = Client::new(config).search(&format!("{QUIET}\ngo wtime 0 btime 0"));
        assert!(session.position().is_legal(best(&replies).parse().unwrap()));
    }
}

#[test]
fn a_move_that_was_not_searched_has_no_score() {
    for name in deepening_engines() {
        let mut client = Client::new(config(name));
        let replies = client.search(&fault("analyse_book"));
        assert!(!replies.concat().contains("score"), "{replies:?}");
        assert!(replies.last().unwrap().contains(" ponder "));
        let analysed = client.verdict("setoption name UCI_AnalyseMode value true\ngo depth 3");
        assert!(analysed.starts_with("info depth 3 score cp"), "{analysed}");
    }
    for config in every_config() {
        let replies = Client::new(config).search(&format!("{QUIET}\ngo nodes 1"));
        assert!(!replies.concat().contains("score"), "{replies:?}");
    }
}

#[test]
fn a_deep_ostrich_75_shows_progress_and_the_score_of_its_own_move() {
    let mut client = Client::new(config("ostrich75"));
    client.send(&fault("ostrich75_silent"));
    let nodes = [(); 2].map(|()| field(client.until("info nodes").last().unwrap(), "nodes"));
    assert!(nodes[0] < nodes[1]);
    let replies = client.search("stop");
    assert!(best(&replies).ends_with("g5"));
    assert!(
        field(&replies[replies.len() - 2], "cp") > 800,
        "{replies:?}"
    );
}

#[test]
fn a_search_that_ponders_ignores_its_clock_until_the_hit() {
    for config in every_config() {
        let mut client = Client::new(config);
        let ponder = format!("{QUIET}\ngo ponder wtime 300 btime 300");
        client.send(&format!("setoption name Speed value 0\n{ponder}"));
        let mut replies = client.until("info depth");
        client.send("isready");
        replies.extend(client.until("readyok"));
        assert!(!replies.iter().any(|line| line.starts_with("bestmove")));
        assert_ne!(best(&client.search("ponderhit")), "0000");
        assert_ne!(best(&client.search(&format!("{ponder}\nstop"))), "0000");
        // The hit does not end a search that has more to do.
        let replies = client.search("go ponder depth 3\nponderhit");
        assert_eq!(field(&replies[replies.len() - 2], "depth"), 3);
        assert!(replies.last().unwrap().contains(" ponder "));
    }
}

#[test]
fn a_ponder_miss_keeps_the_table() {
    for engine in ["lachex", "spector", "onno"] {
        let nodes_after = |go: &str| {
            let mut client = Client::new(config(engine));
            client.search(&format!("{QUIET} moves f1e1\ngo depth 5"));
            client.search(&format!("{QUIET} moves f1e1 h7h6\n{go}"));
            field(
                &client.verdict(&format!("{QUIET} moves f1e1 f8e8\ngo depth 4")),
                "nodes",
            )
        };
        assert!(
            nodes_after("go ponder depth 1\nstop") < nodes_after("go depth 1"),
            "{engine}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn whatever_is_sent_each_go_has_one_bestmove(
        lines in prop::collection::vec(
            "(go|position|setoption|stop|isready|ucinewgame|ponderhit)( (startpos|fen|moves|e2e4|e1g1|name|value|Speed|CPUs|Machine|native|wtime|movetime|depth|nodes|mate|ponder|searchmoves|MultiPV|Threads|movestogo|-1|0|2|1e99|nan|8/8/8/8/8/8/8/K6k|w|-|é)){0,6}",
            0..12,
        )
    ) {
        let script = lines.join("\nstop\n") + "\nstop\n";
        let mut client = Client::new(config("ostrich"));
        client.send(&script);
        let answers = client.close().iter().filter(|line| line.starts_with("bestmove")).count();
        prop_assert_eq!(answers, lines.iter().filter(|line| line.starts_with("go")).count());
    }
}

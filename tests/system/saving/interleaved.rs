//! Several writers, an editor, kills and failed writes, at random on one file.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::thread;
use std::time::Duration;

use ironmate::chess::Game;
use oorandom::Rand32;

use super::{FIVE_GAMES, Library, MATCH, PLAY, Player, utf16};

const ROUNDS: u32 = 8;

struct Trial {
    library: Library,
    random: Rand32,
    players: Vec<(String, Player)>,
    /// How many finished games each writer has been seen to have, by its name.
    announced: BTreeMap<String, usize>,
    /// Every finished game that has been read from the file.
    finished: Vec<String>,
    /// Text that others have put in the file.
    remarks: Vec<String>,
    is_utf16: bool,
}

impl Trial {
    fn below(&mut self, bound: u32) -> u32 {
        self.random.rand_range(0..bound)
    }

    fn text(&self) -> String {
        let bytes = self.library.bytes();
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        text.replace("\r\n", "\n")
    }

    fn encode(&self, text: &str) -> Vec<u8> {
        if self.is_utf16 {
            utf16(text)
        } else {
            text.into()
        }
    }

    /// Two matches, the players' moves and a program that knows nothing of locks, all at once.
    fn write(&mut self, round: u32) {
        while self.players.len() < 2 {
            let name = format!("player{round}.{}", self.players.len());
            let player = self.library.join(&format!("--name {name}"));
            self.players.push((name, player));
        }
        let matches = ["a", "b"].map(|letter| self.start_match(format!("match{round}{letter}")));
        for index in 0..self.players.len() {
            let moves = self.players[index].1.position.legal_moves();
            let line = match self.below(6) {
                0 => "undo".to_owned(),
                _ if moves.is_empty() => "undo".to_owned(),
                _ => moves[self.below(moves.len() as u32) as usize].to_string(),
            };
            self.players[index].1.send(&line);
        }
        thread::sleep(Duration::from_micros(self.below(8_000).into()));
        if self.below(3) == 0 {
            self.players.pop();
        } else {
            let name = format!("logger{round}");
            let game = self.encode(&format!(
                "\n[Event \"log\"]\n[White \"{name}\"]\n\n1. c4 1-0\n\n"
            ));
            self.library.log(&game);
            self.announced.insert(name, 1);
        }
        for (_, player) in &mut self.players {
            assert!(!player.wait().contains("Not saved"));
        }
        matches
            .into_iter()
            .for_each(|(name, child)| self.end_match(name, child));
        if self.below(3) == 0 {
            let (name, mut player) = self.players.remove(0);
            player.say("resign");
            self.announced.insert(name, 1);
        }
    }

    fn start_match(&mut self, name: String) -> (String, Child) {
        let room = self.library.bytes().len() as u32 / 512 + self.below(8);
        let blocks = if self.below(3) == 0 {
            room.to_string()
        } else {
            "unlimited".into()
        };
        let command = MATCH.replacen("ostrich", &format!("ostrich,name={name}"), 1);
        let arguments = format!("{command} --games 4 --jobs 2 --pgn lib.pgn --append");
        let mut command = self.library.limited(&blocks, &arguments);
        (
            name,
            command
                .stdout(Stdio::null())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap(),
        )
    }

    fn end_match(&mut self, name: String, mut child: Child) {
        let (fatal, mut games) = (self.below(8) as usize, 0);
        for line in BufReader::new(child.stderr.take().unwrap()).lines() {
            games += usize::from(line.unwrap().starts_with("game "));
            if games == fatal {
                child.kill().unwrap();
            }
        }
        child.wait().unwrap();
        self.announced.insert(name, games);
    }

    fn edit(&mut self, round: u32) {
        let text = self.text();
        let mut games: Vec<String> = text.split("[Event ").map(str::to_owned).collect();
        match self.below(4) {
            0 => games[1..].reverse(),
            1 => games.iter_mut().for_each(|game| *game = rewrapped(game)),
            2 => {
                let remark = format!("{{remark {round}}}");
                for game in &mut games {
                    *game = game.replacen("\n\n", &format!("\n\n{remark} "), 1);
                }
                self.remarks.push(remark);
            }
            _ => self.is_utf16 = !self.is_utf16,
        }
        let games = games.iter().map(|game| game.trim_end());
        let mut text = games.collect::<Vec<_>>().join("\n\n[Event ");
        if self.below(2) == 0 {
            text = text.replace('\n', "\r\n");
        }
        let mark = if self.is_utf16 || self.below(2) == 0 {
            "\u{feff}"
        } else {
            ""
        };
        let bytes = self.encode(&format!("{mark}{text}"));
        match self.below(2) {
            0 => self.library.replace(bytes),
            _ => fs::write(&self.library.path, bytes).unwrap(),
        }
    }

    fn check(&mut self) {
        let games = self.library.games();
        let of = |name: &str| {
            let has_name =
                |game: &&Game| [game.tag("White"), game.tag("Black")].contains(&Some(name));
            games.iter().filter(has_name).collect::<Vec<_>>()
        };
        for (name, &count) in &self.announced {
            let finished = of(name).iter().filter(|game| game.result() != "*").count();
            assert!(finished >= count, "{name} has {finished} of {count} games");
        }
        for (name, player) in &self.players {
            let positions = Vec::from_iter(of(name).iter().map(|game| game.last_position().fen()));
            assert_eq!(positions, [player.position.fen()], "{name}");
        }
        let record = |game: &Game| {
            let tags = ["White", "Black", "Round"].map(|tag| game.tag(tag));
            format!("{tags:?} {} {}", game.last_position().fen(), game.result())
        };
        let finished = Vec::from_iter(games.iter().filter(|game| game.result() != "*").map(record));
        for game in &self.finished {
            assert_eq!(
                finished.iter().filter(|&other| other == game).count(),
                1,
                "{game}"
            );
        }
        self.finished = finished;
        let text = self.text();
        assert!(self.remarks.iter().all(|remark| text.contains(remark)));
    }
}

/// Breaks each line after its comments, unless it is one that PGN's `%` escapes.
fn rewrapped(text: &str) -> String {
    let wrap = |line: &str| line.replace("} ", if line.starts_with('%') { "} " } else { "}\n" });
    text.split_inclusive('\n').map(wrap).collect()
}

/// The seed decides what is done. The host's scheduler decides just where each kill lands.
#[test]
fn no_finished_game_is_lost_among_writers_edits_kills_and_failed_writes() {
    for seed in 1..=3 {
        let mut trial = Trial {
            library: Library::new(FIVE_GAMES),
            random: Rand32::new(seed),
            players: Vec::new(),
            announced: BTreeMap::new(),
            finished: Vec::new(),
            remarks: Vec::new(),
            is_utf16: false,
        };
        trial.check();
        for round in 0..ROUNDS {
            trial.write(round);
            trial.check();
            trial.edit(round);
        }
        let flags = format!("{PLAY} --pgn lib.pgn --append");
        trial.library.run(&flags, "e4\nresign\n", 0);
        trial.check();
        assert!(trial.finished.len() > 3 * ROUNDS as usize);
    }
}

//! What the person may type.

use std::ops::ControlFlow;
use std::path::Path;

use super::{Game, is_same_file};
use crate::chess::MoveError;
use crate::files::read_source;
use crate::game::Outcome;
use crate::pgn_file::{Existing, FileError, PgnFile};

pub(super) const HELP: &str =
    "e4, Nf3, e2e4, 0-0 | undo switch now flip moves fen save FILE resign quit";

impl Game {
    /// Executes a line, and puts any reply in the news. Breaks if the person wants to leave.
    pub(super) fn execute(&mut self, line: &str) -> ControlFlow<()> {
        let line = line.trim();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let position = self.sheet.position();
        let reply = match word.to_lowercase().as_str() {
            "quit" | "exit" | "q" => return ControlFlow::Break(()),
            "" | "board" => None,
            "help" | "?" => Some(HELP.to_owned()),
            "fen" => Some(position.fen()),
            "moves" => {
                let mut moves =
                    Vec::from_iter(position.legal_moves().iter().map(|&m| position.san(m)));
                moves.sort();
                Some(moves.join(" "))
            }
            "flip" => {
                self.viewpoint = !self.viewpoint;
                None
            }
            "now" => {
                self.worker.stop();
                None
            }
            "switch" => {
                self.take_seat(!self.person);
                Some(format!("You have {}.", self.person))
            }
            "undo" => Some(self.undo()),
            "save" => self.save(rest.trim()),
            _ if self.sheet.mover().is_none() => {
                Some("The game is over: undo, save or quit.".into())
            }
            "resign" => {
                self.end(Outcome::resignation(self.person));
                None
            }
            _ => self.try_move(line).err(),
        };
        self.news.extend(reply);
        ControlFlow::Continue(())
    }

    fn try_move(&mut self, text: &str) -> Result<(), String> {
        if self.is_engine_thinking() {
            return Err("It is the engine's turn: `now` makes it move.".into());
        }
        let chosen = self.sheet.position().parse_typed_move(text);
        let chosen = chosen.map_err(|error| match error {
            MoveError::Unreadable(_) => format!("{error}, or a command that `help` lists."),
            _ => format!("{error}."),
        })?;
        self.play(chosen);
        Ok(())
    }

    /// Goes back to before the person's last move.
    fn undo(&mut self) -> String {
        if !self.sheet.take_back_move_of(self.person) {
            return "You have no move to take back.".into();
        }
        self.begin_turn();
        format!("Back at move {}.", self.sheet.position().move_number())
    }

    fn save(&mut self, name: &str) -> Option<String> {
        let saved = |path: &Path| format!("Saved in {}, now and after every move.", path.display());
        let named = Path::new(name);
        match self.file.as_ref().map(|file| file.path().to_owned()) {
            Some(path) if name.is_empty() || is_same_file(&path, named) => {
                self.save_or_tell().then(|| saved(&path))
            }
            _ if name.is_empty() => Some("Name a file, as in `save game.pgn`.".into()),
            _ => Some(match self.open(named).and_then(|file| self.save_in(file)) {
                Ok(()) => saved(named),
                Err(error) => format!("Not saved: {error}"),
            }),
        }
    }

    /// Opens a file that is new, or that this game was saved in before.
    fn open(&self, path: &Path) -> Result<PgnFile, FileError> {
        let holds_game = || {
            let known = self.transcript.as_ref().zip(read_source(path).ok());
            known.is_some_and(|(transcript, source)| transcript.is_in(source.text()))
        };
        match PgnFile::open(path, Existing::Refuse) {
            Err(FileError::Exists(_)) if holds_game() => Ok(PgnFile::holding_game(path)),
            opened => opened,
        }
    }
}

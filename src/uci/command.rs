//! The lines that a client sends.

use super::go::Go;
use crate::chess::{Collection, MAX_GAME_PLIES, Move, Position};

pub(super) enum Command {
    Uci,
    IsReady,
    SetOption {
        name: String,
        value: String,
    },
    NewGame,
    /// The position and any warnings, or what is wrong with it.
    Position(Result<(Box<Position>, Vec<String>), String>),
    Go(Go),
    PonderHit,
    Stop,
    Quit,
}

impl Command {
    /// As the protocol asks, unknown words before a command are passed over.
    pub fn parse(line: &str) -> Option<Self> {
        let words: Vec<&str> = line.split_whitespace().collect();
        words.iter().enumerate().find_map(|(index, &word)| {
            let rest = &words[index + 1..];
            Some(match word {
                "uci" => Self::Uci,
                "isready" => Self::IsReady,
                "setoption" => {
                    let (name, value) = split_at_word(rest, "value");
                    Self::SetOption {
                        name: name.strip_prefix(&["name"]).unwrap_or(name).join(" "),
                        value: value.join(" "),
                    }
                }
                "ucinewgame" => Self::NewGame,
                "position" => Self::Position(position(rest)),
                "go" => Self::Go(Go::parse(rest)),
                "ponderhit" => Self::PonderHit,
                "stop" => Self::Stop,
                "quit" => Self::Quit,
                _ => return None,
            })
        })
    }
}

fn split_at_word<'a>(words: &'a [&'a str], word: &str) -> (&'a [&'a str], &'a [&'a str]) {
    match words.iter().position(|&found| found == word) {
        Some(index) => (&words[..index], &words[index + 1..]),
        None => (words, &[]),
    }
}

fn position(words: &[&str]) -> Result<(Box<Position>, Vec<String>), String> {
    let (start, moves) = split_at_word(words, "moves");
    let (mut position, warnings) = match start {
        ["startpos"] => (Position::initial(), Vec::new()),
        ["fen", fields @ ..] => {
            let read = Collection::from_line("fen", &fields.join(" "));
            let read = read.map_err(|error| error.cause().to_owned())?;
            let record = read.records().next().ok_or("the FEN is missing")?;
            let warnings = read.warnings().iter().map(ToString::to_string);
            (record.position, warnings.collect())
        }
        _ => return Err("expected `startpos` or `fen`, and then `moves` if there are any".into()),
    };
    if moves.len() > MAX_GAME_PLIES {
        return Err(format!("the game is longer than {MAX_GAME_PLIES} plies"));
    }
    for text in moves {
        let played = text.parse::<Move>().and_then(|next| position.play(next));
        played.map_err(|error| format!("move {} {error}", position.move_label()))?;
    }
    Ok((Box::new(position), warnings))
}

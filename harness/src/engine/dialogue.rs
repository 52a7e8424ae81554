//! The `[dialogue]` of a manifest: how to talk to a program that has commands of its own.

use std::collections::BTreeMap;
use std::time::Duration;

use regex_lite::Regex;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use crate::chess::{Move, Position};

/// Each list is of lines to type, in which a name in braces stands for a value.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Dialogue {
    #[serde(default)]
    pub start: Vec<String>,
    pub position: Vec<String>,
    /// Starts a search of the position that has been set up.
    pub go: Vec<String>,
    /// Gives the opponent's answer to the program's own last move, and starts a search.
    #[serde(default, rename = "move")]
    pub reply: Vec<String>,
    /// How it writes castling, short and long, if not as `O-O` and `O-O-O`.
    pub castling: Option<[String; 2]>,
    pub depth: Option<Vec<String>>,
    pub nodes: Option<Vec<String>>,
    pub time: Option<Vec<String>>,
    /// For each option, by its name.
    #[serde(default)]
    pub set: BTreeMap<String, Vec<String>>,
    pub answer: Answer,
}

/// What to look for in each line that a search prints. The last match counts.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Answer {
    #[serde(rename = "move")]
    pub chosen: Pattern,
    pub nodes: Option<Pattern>,
    pub depth: Option<Pattern>,
    /// In pawns, for the side to move.
    pub score: Option<Pattern>,
}

/// A regular expression, whose one group is the value.
pub(crate) struct Pattern(Regex);

impl Pattern {
    pub fn find<'a>(&self, line: &'a str) -> Option<&'a str> {
        Some(self.0.captures(line)?.get(1)?.as_str())
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match Regex::new(&String::deserialize(input)?).map_err(D::Error::custom)? {
            pattern if pattern.captures_len() == 2 => Ok(Self(pattern)),
            _ => Err(D::Error::custom(
                "a pattern needs one group, in brackets, for its value",
            )),
        }
    }
}

/// The names that lines may have in braces, with their values.
pub(crate) struct Values(Vec<(&'static str, String)>);

impl Values {
    pub const NONE: Self = Self(Vec::new());

    pub fn number(name: &'static str, value: impl Into<u64>) -> Self {
        Self(vec![(name, value.into().to_string())])
    }

    /// A time is never cut to zero, which many programs take for no limit.
    pub fn of_time(time: Duration) -> Self {
        let whole = |unit: Duration| time.div_duration_f64(unit).round().max(1.0).to_string();
        Self(vec![
            ("seconds", whole(Duration::from_secs(1))),
            ("milliseconds", whole(Duration::from_millis(1))),
        ])
    }

    pub fn of_position(position: &Position) -> Self {
        const FIELDS: [&str; 6] = ["board", "side", "castling", "en_passant", "clock", "number"];
        let fen = position.fen();
        let fields = fen.split(' ').map(|field| field.replace('-', ""));
        let fields = Vec::from_iter(FIELDS.into_iter().zip(fields));
        Self([fields, vec![("fen", fen)]].concat())
    }

    pub fn of_move(before: &Position, played: Move, dialogue: &Dialogue) -> Self {
        let san = before.san(played);
        let san = match (san.trim_end_matches(['+', '#']), &dialogue.castling) {
            ("O-O", Some([spelling, _])) | ("O-O-O", Some([_, spelling])) => spelling,
            (san, _) => san,
        };
        Self(vec![("move", played.to_string()), ("san", san.to_owned())])
    }

    pub fn fill(&self, line: &str) -> String {
        let fill =
            |line: String, (name, value): &(_, String)| line.replace(&format!("{{{name}}}"), value);
        self.0.iter().fold(line.to_owned(), fill)
    }

    fn names(&self) -> String {
        Vec::from_iter(self.0.iter().map(|(name, _)| format!("{{{name}}}"))).join(", ")
    }
}

impl Dialogue {
    /// The first line that cannot be typed: its key within the dialogue, and the rule that it breaks.
    pub fn fault(&self) -> Option<(String, String)> {
        let initial = Position::initial();
        let mut lists = vec![
            ("start".to_owned(), &self.start, Values::NONE),
            ("go".to_owned(), &self.go, Values::NONE),
            (
                "position".to_owned(),
                &self.position,
                Values::of_position(&initial),
            ),
            (
                "move".to_owned(),
                &self.reply,
                Values::of_move(&initial, initial.legal_moves()[0], self),
            ),
        ];
        for (key, lines, values) in [
            ("depth", &self.depth, Values::number("depth", 1_u8)),
            ("nodes", &self.nodes, Values::number("nodes", 1_u8)),
            ("time", &self.time, Values::of_time(Duration::ZERO)),
        ] {
            lists.extend(lines.as_ref().map(|lines| (key.to_owned(), lines, values)));
        }
        let castling = Vec::from_iter(self.castling.iter().flatten().cloned());
        lists.push(("castling".to_owned(), &castling, Values::NONE));
        let options = self.set.iter();
        lists
            .extend(options.map(|(name, lines)| {
                (format!("set.{name}"), lines, Values::number("value", 1_u8))
            }));
        let check = |(key, lines, values): (String, &Vec<String>, Values)| {
            let is_plain = |line: &String| line.bytes().all(|byte| matches!(byte, b' '..=b'~'));
            let rule = if !lines.iter().all(is_plain) {
                "must be lines of printable ASCII".to_owned()
            } else if lines
                .iter()
                .any(|line| values.fill(line).contains(['{', '}']))
            {
                match values.names().as_str() {
                    "" => "may have nothing in braces".to_owned(),
                    names => format!("may have only {names} in braces"),
                }
            } else if lines.is_empty() && key == "go" {
                "needs the line that starts a search".to_owned()
            } else {
                return None;
            };
            Some((key, rule))
        };
        lists.into_iter().find_map(check)
    }
}

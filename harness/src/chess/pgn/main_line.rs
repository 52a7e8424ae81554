//! Playing the moves of one game.

use std::ops::Range;

use super::sections::Section;
use super::words::{STANDARD_RESULTS, is_annotation, is_null_move, without_move_number};
use super::{Game, MAX_GAME_PLIES};
use crate::chess::problem::Problem;
use crate::chess::text::{excerpt, untypeset};
use crate::chess::{FenError, Position, fen};

/// What `Variant` tags call ordinary chess, in lower case and without blanks or signs.
const ORDINARY: [&str; 9] = [
    "",
    "standard",
    "standardchess",
    "normal",
    "chess",
    "classical",
    "orthodox",
    "fromposition",
    "setup",
];

/// A game whose moves have been played.
pub(crate) struct MainLine {
    pub game: Game,
    /// Where each move is written, with its number.
    pub plies: Vec<Range<usize>>,
    /// Where the game was cut short, if it has a null move.
    pub cut: Option<Problem>,
    pub warnings: Vec<Problem>,
}

/// Why a game cannot be read.
pub(crate) enum Unreadable {
    /// It is not ordinary chess, which is no fault of the file.
    Variant(Problem),
    Damaged(Problem),
}

impl Section<'_> {
    /// The game's tags and result, without its moves.
    pub(super) fn header(&self) -> Game {
        let tags = self.tags.iter();
        Game {
            number: self.number,
            tags: tags
                .map(|tag| (tag.name.into(), tag.value.clone()))
                .collect(),
            last: Position::initial(),
            result: self.result(),
        }
    }

    /// Plays the main line, as far as its first null move.
    pub(crate) fn main_line(&self) -> Result<MainLine, Unreadable> {
        self.check_variant()?;
        if let Some(Problem { line, cause }) = &self.damage {
            return Err(Unreadable::Damaged(self.problem(*line, cause)));
        }
        let mut read = MainLine {
            game: self.header(),
            plies: Vec::new(),
            cut: None,
            warnings: Vec::new(),
        };
        self.set_up(&mut read)?;
        self.play(&mut read)?;
        let (number, result) = (self.number, read.game.result());
        let oddity = if !STANDARD_RESULTS.contains(&result) {
            format!("has the result `{}`, as of a forfeit", excerpt(result))
        } else if self.terminator.is_none() && !self.tags.is_empty() {
            "ends without a result, and may be cut short".to_owned()
        } else {
            return Ok(read);
        };
        let warning = Problem::new(self.lines.end - 1, format!("game {number} {oddity}"));
        read.warnings.push(warning);
        Ok(read)
    }

    fn problem(&self, line: usize, cause: impl std::fmt::Display) -> Problem {
        Problem::new(line, format!("game {}: {cause}", self.number))
    }

    fn check_variant(&self) -> Result<(), Unreadable> {
        let Some(tag) = self.find_tag("Variant") else {
            return Ok(());
        };
        let mut name = tag.value.to_lowercase();
        name.retain(char::is_alphanumeric);
        if ORDINARY.contains(&name.as_str()) {
            return Ok(());
        }
        let cause = format!("the variant `{}` is not chess", excerpt(&tag.value));
        Err(Unreadable::Variant(self.problem(tag.span.line, cause)))
    }

    /// Some exports give Chess960 no `Variant` tag.
    fn chess960(&self, line: usize) -> Unreadable {
        Unreadable::Variant(self.problem(line, "its castling is that of the variant Chess960"))
    }

    fn set_up(&self, read: &mut MainLine) -> Result<(), Unreadable> {
        let Some(tag) = self
            .find_tag("FEN")
            .filter(|tag| !tag.value.trim().is_empty())
        else {
            return Ok(());
        };
        let (line, mut warnings) = (tag.span.line, Vec::new());
        let names_files = |rights: &str| {
            let is_file =
                |letter: char| matches!(letter.to_ascii_lowercase(), 'a'..='h' | 'k' | 'q');
            rights.len() <= 4 && rights.chars().all(is_file)
        };
        read.game.last =
            fen::parse_whole(&tag.value, &mut warnings).map_err(|error| match error {
                FenError::Field {
                    field: "castling",
                    text,
                } if names_files(&text) => self.chess960(line),
                _ => Unreadable::Damaged(self.problem(line, format!("FEN tag: {error}"))),
            })?;
        (read.warnings).extend(warnings.into_iter().map(|cause| Problem::new(line, cause)));
        Ok(())
    }

    fn play(&self, read: &mut MainLine) -> Result<(), Unreadable> {
        let has_lost_rights = !read.warnings.is_empty();
        let position = &mut read.game.last;
        let mut number_start = None;
        for span in &self.words {
            let word = untypeset(span.text);
            let text = without_move_number(&word);
            let damaged = |cause| Unreadable::Damaged(self.problem(span.line, cause));
            if text.is_empty() {
                number_start.get_or_insert(span.start);
            } else if is_null_move(text) {
                let (number, label) = (self.number, position.move_label());
                let cause = format!("game {number} is cut at the null move {label} {text}");
                read.cut = Some(Problem::new(span.line, cause));
                break;
            } else if !is_annotation(text) {
                if read.plies.len() == MAX_GAME_PLIES {
                    return Err(damaged(format!("it is longer than {MAX_GAME_PLIES} plies")));
                }
                let played = position
                    .parse_move(text)
                    .and_then(|next| position.play(next));
                played.map_err(|error| match text.get(..3) {
                    Some("O-O" | "0-0") if has_lost_rights => self.chess960(span.line),
                    _ => damaged(format!("move {} {error}", position.move_label())),
                })?;
                let start = number_start.take().unwrap_or(span.start);
                read.plies.push(start..span.range().end);
            }
        }
        Ok(())
    }
}

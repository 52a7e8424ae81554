//! Reading games. Only the main line is kept, and every move of it must be legal.

mod main_line;
mod sections;
mod tokens;
mod words;

use super::problem::{Notes, Problem, ReadOptions};
use super::{Move, Position};
pub(crate) use main_line::{MainLine, Unreadable};
pub(crate) use sections::{Section, Sections};
pub(super) use tokens::begins_with_tag;

/// The longest game that is read.
pub const MAX_GAME_PLIES: usize = 4_000;
/// The deepest that variations may nest.
pub const MAX_VARIATION_DEPTH: usize = 256;

/// A game's tags and main line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    number: usize,
    tags: Vec<(String, String)>,
    last: Position,
    result: String,
}

impl Game {
    /// Its place in its file, from 1. Games that were passed over count too.
    pub fn number(&self) -> usize {
        self.number
    }

    /// Its number, players, result and occasion, in a line.
    pub fn title(&self) -> String {
        let [white, black] = ["White", "Black"].map(|side| self.tag(side).unwrap_or("?"));
        let known = ["Event", "Site", "Date"]
            .into_iter()
            .filter_map(|tag| self.tag(tag));
        let occasion: String = (known.filter(|value| !value.starts_with('?')))
            .map(|value| format!(", {value}"))
            .collect();
        format!(
            "Game {}: {white}-{black} {}{occasion}",
            self.number, self.result
        )
    }

    /// The value of a tag, whose name may be in any case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        let mut tags = self.tags.iter().rev();
        let (_, value) = tags.find(|(tag, _)| tag.eq_ignore_ascii_case(name))?;
        Some(value)
    }

    pub(crate) fn tags(&self) -> &[(String, String)] {
        &self.tags
    }

    /// The moves played.
    pub fn moves(&self) -> &[Move] {
        self.last.history()
    }

    /// The last position, with the whole game as its history.
    pub fn last_position(&self) -> &Position {
        &self.last
    }

    /// `1-0`, `0-1`, `1/2-1/2` or `*`, or one that the standard lacks, such as a double forfeit's `0-0`.
    pub fn result(&self) -> &str {
        &self.result
    }

    /// Each position in turn, from the first to the last.
    pub fn positions(&self) -> impl Iterator<Item = Position> + Send {
        let mut moves = self.moves().iter();
        std::iter::successors(Some(self.last.origin()), move |position| {
            let mut next = position.clone();
            next.play(*moves.next()?).ok()?;
            Some(next)
        })
    }

    /// A short name for one of its positions, such as `Ostrich-Kaissa 35.`.
    pub(super) fn label(&self, position: &Position) -> String {
        let [white, black] = ["White", "Black"].map(|side| self.tag(side).unwrap_or("?"));
        format!("{white}-{black} {}", position.move_label())
    }
}

/// The games that `which` picks: the one of that number, or else those with it in their titles.
pub(crate) fn picked<'a>(text: &'a str, which: &str) -> Vec<Section<'a>> {
    let number = which.parse::<usize>().ok();
    let numbered = number.and_then(|n| Sections::new(text).find(|section| section.number == n));
    if let Some(section) = numbered {
        return vec![section];
    }
    // A number that no game has may be a year, but is not to match a result or another number.
    let which = which.to_lowercase();
    let fits = |section: &Section| {
        let title = section.header().title().to_lowercase();
        match number {
            Some(_) => {
                which.len() == 4
                    && title
                        .split_once(':')
                        .is_some_and(|(_, rest)| rest.contains(&which))
            }
            None => title.contains(&which),
        }
    };
    Sections::new(text).filter(fits).collect()
}

pub(super) fn read(
    text: &str,
    options: &ReadOptions,
    notes: &mut Notes,
) -> Result<Vec<Game>, Problem> {
    let mut games = Vec::new();
    let mut read = |section: Section| -> Result<(), Problem> {
        games.extend(notes.admit(section.main_line(), options.skip_bad)?);
        Ok(())
    };
    if let Some(which) = &options.game {
        picked(text, which).into_iter().try_for_each(read)?;
    } else {
        let mut sections = Sections::new(text);
        sections.try_for_each(&mut read)?;
        notes.skip_text_of(&sections.notes);
    }
    Ok(games)
}

impl Notes {
    /// Notes what there is to say about a game, and returns it unless it is to be passed over.
    pub(super) fn admit(
        &mut self,
        read: Result<MainLine, Unreadable>,
        skip_bad: bool,
    ) -> Result<Option<Game>, Problem> {
        match read {
            Ok(line) => {
                (line.warnings.into_iter()).for_each(|note| self.warn(note.line, note.cause));
                line.cut.into_iter().for_each(|cut| self.cut(cut));
                return Ok(Some(line.game));
            }
            Err(Unreadable::Damaged(problem)) if !skip_bad => return Err(problem),
            Err(Unreadable::Damaged(problem) | Unreadable::Variant(problem)) => {
                self.pass_over(problem);
            }
        }
        Ok(None)
    }
}

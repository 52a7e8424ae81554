//! The text of a file of FEN, EPD or PGN, and telling which it is.

use super::problem::Notes;
use super::{Collection, InputError, ReadOptions, Section, epd, pgn};
use crate::text;

/// The largest file that is read: room for about 300,000 games.
pub const MAX_FILE_BYTES: u64 = 256 << 20;
/// So many tags and positions are enough to tell PGN from EPD.
const TELLING_LINES: usize = 100;

/// A file that has been decoded, and not yet parsed.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
}

impl Source {
    /// Decodes the contents of a file that messages will call `name`.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, InputError> {
        InputError::check_size(name, bytes, MAX_FILE_BYTES)?;
        if let [0x1f, 0x8b, ..] | [b'P', b'K', 3, 4, ..] | [0x28, 0xb5, 0x2f, 0xfd, ..] = bytes {
            let cause = "it is compressed: unpack it first";
            return Err(InputError::new(name, None, cause));
        }
        // NULs further on may be padding, or what a crash left.
        if text::decode_source(&bytes[..bytes.len().min(8)]).contains('\0') {
            let cause = "it is not text, or is UTF-32 or unmarked UTF-16: save it as UTF-8";
            return Err(InputError::new(name, None, cause));
        }
        Ok(Self {
            name: name.to_owned(),
            text: text::decode(bytes),
        })
    }

    /// Its contents.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it is FEN or EPD. A position in the text before a file's games does not make it so.
    pub fn holds_positions(&self) -> bool {
        let is_tag = |line| {
            let is_tag = pgn::begins_with_tag(line);
            (is_tag || epd::holds_position(line)).then_some(is_tag)
        };
        let are_tags = Vec::from_iter(self.text.lines().filter_map(is_tag).take(TELLING_LINES));
        let tags = are_tags.iter().filter(|&&is_tag| is_tag).count();
        are_tags.first() == Some(&false) && 2 * tags < are_tags.len()
    }

    /// A fault in one of its lines, counted from 1.
    pub fn error_at(&self, line: usize, cause: impl std::fmt::Display) -> InputError {
        InputError::new(&self.name, Some(line), cause)
    }

    pub(crate) fn error(&self, cause: impl std::fmt::Display) -> InputError {
        InputError::new(&self.name, None, cause)
    }

    /// One of its games, or only a warning if that is passed over.
    pub(crate) fn game(&self, section: &Section, skip_bad: bool) -> Result<Collection, InputError> {
        let mut notes = Notes::default();
        let game = notes.admit(section.main_line(), skip_bad);
        let game = game.map_err(|problem| problem.in_file(&self.name).skippable())?;
        Ok(Collection {
            games: Vec::from_iter(game),
            warnings: notes.into_warnings(&self.name),
            ..Collection::default()
        })
    }

    /// Its positions or games. A game of a chess variant is passed over, and one with a null move is
    /// cut there, each with a warning.
    pub fn collection(&self, options: &ReadOptions) -> Result<Collection, InputError> {
        let (mut notes, mut collection) = (Notes::default(), Collection::default());
        let read = match (self.holds_positions(), &options.game) {
            (true, Some(_)) => return Err(self.error("it holds positions, and no game")),
            (true, None) => epd::read(&self.text, options.skip_bad, &mut notes)
                .map(|records| collection.records = records),
            (false, _) => {
                pgn::read(&self.text, options, &mut notes).map(|games| collection.games = games)
            }
        };
        let is_one_game =
            (options.game.as_ref()).is_some_and(|which| which.parse::<usize>().is_ok());
        read.map_err(|problem| match is_one_game {
            true => problem.in_file(&self.name),
            false => problem.in_file(&self.name).skippable(),
        })?;
        if collection.is_empty() {
            return Err(match (notes.first_passed_over, &options.game) {
                (Some(mut problem), _) => {
                    if !is_one_game {
                        problem.cause += ", and nothing else can be read";
                    }
                    problem.in_file(&self.name)
                }
                (None, Some(which)) => self.error(format!("no game fits `{which}`")),
                (None, None) => self.error("no position and no game was found"),
            });
        }
        collection.warnings = notes.into_warnings(&self.name);
        Ok(collection)
    }
}

impl Collection {
    /// Reads the contents of a file that messages will call `name`.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, InputError> {
        Source::from_bytes(name, bytes)?.collection(&ReadOptions::default())
    }
}

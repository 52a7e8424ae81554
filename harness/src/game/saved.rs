//! Choosing the game to resume from a file, and what it says of its players.

use std::path::{Path, PathBuf};

use super::{ID_TAG, Scoresheet, Settings, Side, TimeControl, Transcript, pgn};
use crate::chess::{
    Collection, InputError, ReadOptions, Section, Sections, Source, Warning, picked,
};
use crate::engine::Find;
use crate::{Config, Engine, Error};

/// The tag that is `off` if the engine was compiled without the optimiser.
pub const OPTIMISER_TAG: &str = "Optimiser";

/// A game that is to be taken up.
#[derive(Clone, Debug)]
pub struct SavedGame {
    /// The file, if `play` saved the game there and can go on doing so.
    pub home: Option<PathBuf>,
    /// Its moves, tags and clocks.
    pub sheet: Scoresheet,
    /// The game's own text, if `play` wrote it.
    pub transcript: Option<Transcript>,
    /// What the game is called, if its file has others.
    pub title: Option<String>,
    warnings: Vec<Warning>,
}

impl SavedGame {
    /// Reads the game of a file that `options` pick, and no other. Of several it is the last
    /// unfinished one that `play` saved; failing that the last of all, unless that is over and `play`
    /// saved an earlier one. `home` is the path of the file, if it can be written again.
    pub fn pick(
        source: &Source,
        home: Option<&Path>,
        options: &ReadOptions,
    ) -> Result<Self, InputError> {
        let (text, mut warnings) = (source.text(), Vec::new());
        let mut candidates = match &options.game {
            _ if source.holds_positions() => {
                return Err(source.error("it holds positions, and no game"));
            }
            Some(which) => picked(text, which).iter().map(Candidate::of).collect(),
            None => Vec::from_iter(Sections::new(text).map(|section| Candidate::of(&section))),
        };
        let has_others = options.game.is_some() || candidates.len() > 1;
        let (section, collection) = loop {
            let Some(index) = Candidate::best(&candidates) else {
                let refusal = source.collection(options).err();
                return Err(refusal.unwrap_or_else(|| source.error("no game can be resumed")));
            };
            let number = candidates.remove(index).number;
            let section = Sections::new(text)
                .nth(number - 1)
                .expect("the game was found before");
            let collection = source.game(&section, options.skip_bad)?;
            warnings.extend_from_slice(collection.warnings());
            if !collection.is_empty() {
                break (section, collection);
            }
        };
        Ok(Self {
            title: has_others.then(|| collection.games()[0].title()),
            warnings,
            ..Self::of(home, text, &section, &collection)
        })
    }

    fn of(home: Option<&Path>, text: &str, section: &Section, collection: &Collection) -> Self {
        let usual = TimeControl::usual();
        let own_line =
            (section.main_line().ok()).filter(|line| line.cut.is_none() && is_from_play(section));
        let mut sheet = Scoresheet::resume(&collection.games()[0], &pgn::result_of(section), usual);
        if let Some(line) = &own_line {
            sheet.restore(section, line);
        }
        let own_text = own_line.map(|_| &text[section.range.clone()]);
        Self {
            home: own_text.and(home).map(Path::to_owned),
            transcript: own_text.map(|text| Transcript::read(text, section.number, &sheet)),
            sheet,
            title: None,
            warnings: Vec::new(),
        }
    }

    /// What was repaired or passed over.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The side that a person had.
    pub fn person(&self) -> Option<Side> {
        let is_person = |side: &Side| self.sheet.tag(&format!("{side}Type")) == Some("human");
        Side::BOTH.into_iter().find(is_person)
    }

    /// The engine that the game records, with its machine and settings, unless another `engine` is
    /// wanted. Of two it is the one against `person`, who by default has the move.
    pub fn opponent(
        &self,
        engine: Option<&Engine>,
        person: Option<Side>,
        find: &Find,
    ) -> Result<Option<Config>, Error> {
        let person = person.unwrap_or(Side::to_move(self.sheet.position()));
        let recorded = [!person, person].map(|side| self.settings_of(side));
        let is_wanted = |line: &&str| {
            let names = |engine: &Engine| {
                Settings::parse(line).is_ok_and(|it| it.subject() == engine.argument())
            };
            engine.is_none_or(names)
        };
        let Some(line) = recorded.into_iter().flatten().find(is_wanted) else {
            return Ok(None);
        };
        let settings = Settings::parse(line)?;
        let engine = engine
            .cloned()
            .map_or_else(|| settings.engine(find, None), Ok)?;
        settings.apply_to(Config::new(engine), 1).map(Some)
    }

    /// The engine that the game records for one side, with its machine and settings.
    pub fn engine_of(&self, side: Side, find: &Find) -> Result<Option<Config>, Error> {
        let config = |line| Settings::parse(line)?.config(find);
        self.settings_of(side).map(config).transpose()
    }

    fn settings_of(&self, side: Side) -> Option<&str> {
        self.sheet.tag(&format!("{side}Engine"))
    }

    /// Whether its engine was compiled with the optimiser.
    pub fn is_optimised(&self) -> bool {
        self.sheet.tag(OPTIMISER_TAG) != Some("off")
    }
}

fn is_from_play(section: &Section) -> bool {
    let is_person = |side: &Side| section.tag(&format!("{side}Type")) == Some("human");
    // The site lets two engines play, and gives their game an identity too.
    let is_casual = Side::BOTH.iter().any(is_person) || section.tag(ID_TAG).is_some();
    section.tag("Ironmate").is_some() && is_casual
}

/// What decides whether a game is the one to resume.
struct Candidate {
    number: usize,
    is_from_play: bool,
    is_over: bool,
}

impl Candidate {
    fn of(section: &Section) -> Self {
        Self {
            number: section.number,
            is_from_play: is_from_play(section),
            is_over: pgn::result_of(section) != "*",
        }
    }

    fn best(all: &[Self]) -> Option<usize> {
        let last = all.len().checked_sub(1)?;
        (all.iter()
            .rposition(|game| game.is_from_play && !game.is_over))
        .or((!all[last].is_over).then_some(last))
        .or(all.iter().rposition(|game| game.is_from_play))
        .or(Some(last))
    }
}

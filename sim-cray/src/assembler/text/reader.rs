//! Supplies lines from a stack of open files and expansions.

use std::sync::Arc;

use sim_core::{Includes, Source};

use super::Expansion;
use super::budget::Budget;
use super::file::{Cursor, Files, Format};
use crate::assembler::problem::limit;
use crate::assembler::{Place, Problem, Site};

const MAX_NESTING: usize = 200;

/// A statement, with the arguments of its macro put in.
pub struct Line {
    pub text: String,
    pub site: Site,
    /// Whether it comes from a macro or a repetition.
    pub is_expanded: bool,
}

enum Lines {
    File(Cursor),
    Expansion(Expansion),
}

struct Frame {
    lines: Lines,
    /// The outermost call of a macro that this is part of.
    call: Option<Place>,
}

pub struct Reader {
    files: Files,
    frames: Vec<Frame>,
    /// Each format that `FORMAT` has set, and `FORMAT *` has not taken back.
    formats: Vec<Format>,
    /// The names that `LOCAL` has made.
    local_names: usize,
    site: Site,
    pub budget: Budget,
}

impl Reader {
    pub fn new(source: Source, includes: Option<Arc<dyn Includes>>) -> Self {
        let (files, cursor) = Files::new(source, includes);
        Self {
            files,
            site: cursor.place().clone().into(),
            frames: vec![Frame {
                lines: Lines::File(cursor),
                call: None,
            }],
            formats: Vec::new(),
            local_names: 0,
            budget: Budget::default(),
        }
    }

    /// The line that was read last, or that could not be.
    pub fn site(&self) -> &Site {
        &self.site
    }

    /// Whether lines are coming from anything but the first file.
    pub fn is_nested(&self) -> bool {
        self.frames.len() > 1
    }

    pub fn into_sources(self) -> Vec<Source> {
        self.files.into_sources()
    }

    pub fn next_line(&mut self) -> Result<Option<Line>, Problem> {
        loop {
            if let Some(line) = self.next_in_frame()? {
                return Ok(Some(line));
            }
            let Some(frame) = self.frames.last_mut() else {
                return Ok(None);
            };
            let goes_on = match &mut frame.lines {
                Lines::Expansion(expansion) => expansion.begin_round(&mut self.local_names),
                Lines::File(_) => false,
            };
            match goes_on {
                true => self.budget.spend_items(1)?,
                false => _ = self.frames.pop(),
            }
        }
    }

    /// The next line of the current file, macro or round of a repetition.
    pub fn next_in_frame(&mut self) -> Result<Option<Line>, Problem> {
        let Some(Frame { lines, call }) = self.frames.last_mut() else {
            return Ok(None);
        };
        let format = self.formats.last().copied().unwrap_or_default();
        let (found, is_expanded) = match lines {
            Lines::File(cursor) => (cursor.statement(&self.files, format), false),
            Lines::Expansion(expansion) => (expansion.next_line(&mut self.budget), true),
        };
        let Some((text, written)) = found else {
            return Ok(None);
        };
        let call = call.clone();
        self.site = Site { written, call };
        self.budget.spend_items(self.is_nested().into())?;
        Ok(Some(Line {
            text: text?,
            site: self.site.clone(),
            is_expanded,
        }))
    }

    pub fn include(&mut self, name: &str, site: &Site) -> Result<(), Problem> {
        let cursor = self.files.include(&site.written, name)?;
        self.budget.spend_characters(cursor.length())?;
        self.push(Lines::File(cursor), site.call.clone())
    }

    /// Goes on with an expansion that the line at `site` asks for.
    pub fn expand(&mut self, expansion: Expansion, site: &Site) -> Result<(), Problem> {
        self.budget.spend_characters(expansion.argument_size())?;
        let call = match expansion.repetition() {
            Some(_) => site.call.clone(),
            None => Some(site.place().clone()),
        };
        self.push(Lines::Expansion(expansion), call)
    }

    fn push(&mut self, lines: Lines, call: Option<Place>) -> Result<(), Problem> {
        let what = "includes, macros and repetitions within one another";
        limit(self.frames.len(), MAX_NESTING, what)?;
        self.frames.push(Frame { lines, call });
        Ok(())
    }

    /// Drops all that is within the innermost expansion that passes `test`, and returns that.
    pub fn unwind_to(&mut self, test: impl Fn(&Expansion) -> bool) -> Option<&mut Expansion> {
        let is_wanted = |frame: &Frame| matches!(&frame.lines, Lines::Expansion(it) if test(it));
        let index = self.frames.iter().rposition(is_wanted)?;
        self.frames.truncate(index + 1);
        match &mut self.frames[index].lines {
            Lines::Expansion(expansion) => Some(expansion),
            Lines::File(_) => None,
        }
    }

    /// `FORMAT operand`
    pub fn change_format(&mut self, operand: &str) -> Result<(), Problem> {
        match operand {
            "" | "NEW" => self.formats.push(Format::New),
            "OLD" => self.formats.push(Format::Old),
            "*" => _ = self.formats.pop(),
            _ => return Err(Problem::usage("FORMAT", "NEW, OLD or *")),
        }
        Ok(())
    }
}

//! A game's PGN as it stands in a file, and the least change that brings it up to date.
//!
//! People annotate, re-wrap and move their games while these are being played. So a saved game is
//! never written afresh: it is found by what it is, and only its new moves and changed tags are put in.

use std::fmt;
use std::ops::Range;

use super::pgn::{self, PROGRESS_TAGS};
use super::style::Style;
use super::{Scoresheet, Side};
use crate::chess::{MainLine, Section, Sections};
use crate::text::Charset;

/// The tag that tells a game of `play` from any other, however alike they are.
pub const ID_TAG: &str = "GameId";
const ROSTER: [&str; 6] = ["Event", "Site", "Date", "Round", "White", "Black"];

/// The text of one game, and the scoresheet that it records. It displays as PGN.
#[derive(Clone, Debug)]
pub struct Transcript {
    text: String,
    sheet: Scoresheet,
    /// Its number in the file that it was read from, which decides between exact copies.
    number: usize,
}

/// A game in some bytes of a file, brought up to date.
pub struct Revision {
    /// Where the game is.
    pub range: Range<usize>,
    /// What is to be there.
    pub bytes: Vec<u8>,
    /// The game as it then stands.
    pub transcript: Transcript,
}

/// New text for a range of the old.
type Edit = (Range<usize>, String);

impl Transcript {
    /// The game as its scoresheet prints it.
    pub fn new(sheet: &Scoresheet) -> Self {
        Self::read(sheet.to_string().trim_end(), 0, sheet)
    }

    /// The game of this number in a file, from which `sheet` was made.
    pub(crate) fn read(text: &str, number: usize, sheet: &Scoresheet) -> Self {
        let (text, sheet) = (text.to_owned(), sheet.clone());
        Self {
            text,
            sheet,
            number,
        }
    }

    /// Whether the PGN `text` has this game.
    pub fn is_in(&self, text: &str) -> bool {
        self.find(text).is_some()
    }

    /// Whether it has this game, to the last move and the result.
    pub fn is_whole_in(&self, text: &str) -> bool {
        self.find(text).is_some_and(|(section, line)| {
            let lacks_result = self.sheet.outcome().is_some() && pgn::result_of(&section) == "*";
            let is_edited = text[section.range] != self.text;
            line.game.moves() == self.sheet.position().history() && !(lacks_result && is_edited)
        })
    }

    /// The same game, as far as `sheet` has it.
    pub fn updated(&self, sheet: &Scoresheet) -> Self {
        let revision = self.revise(Charset::UTF_8, self.text.as_bytes(), sheet);
        revision.map_or_else(|| Self::new(sheet), |revision| revision.transcript)
    }

    /// Finds this game in `bytes`, and brings it up to `sheet`.
    pub fn revise(&self, charset: Charset, bytes: &[u8], sheet: &Scoresheet) -> Option<Revision> {
        let text = charset.decode(bytes);
        let (section, line) = self.find(&text)?;
        let movetext = self.movetext_edits(&text, &section, &line, sheet);
        let mut edits = self.tag_edits(&text, &section, sheet, !movetext.is_empty());
        edits.extend(movetext);

        // Each stretch between two edits is kept as the bytes that it is.
        let mut bounds = vec![section.range.start];
        bounds.extend(edits.iter().flat_map(|(range, _)| [range.start, range.end]));
        bounds.push(section.range.end);
        let bounds = charset.byte_offsets(bytes, &bounds);
        let range = bounds[0]..bounds[bounds.len() - 1];
        let style = Style::of(charset, &bytes[range.clone()]);
        let mut insertions = edits.iter().map(|(_, new)| style.encode(new));
        let mut revised = Vec::new();
        for kept in bounds.chunks(2) {
            revised.extend(&bytes[kept[0]..kept[1]]);
            revised.extend(insertions.next().unwrap_or_default());
        }
        Some(Revision {
            range,
            transcript: Self::read(&charset.decode(&revised), self.number, sheet),
            bytes: revised,
        })
    }

    /// The game in `text` that is this one. It may lack the last moves, since an editor saves the
    /// file as it was on being opened. One with other moves or another result is someone else's now.
    fn find<'a>(&self, text: &'a str) -> Option<(Section<'a>, MainLine)> {
        let known = Sections::new(&self.text).next()?;
        let position = self.sheet.position();
        let candidates = Sections::new(text).filter(|section| self.has_its_tags(section, &known));
        let fitting = candidates.filter_map(|section| {
            let line = section.main_line().ok().filter(|line| line.cut.is_none())?;
            let (moves, result) = (line.game.moves(), pgn::result_of(&section));
            let is_same = moves == position.history() && result == pgn::result_of(&known);
            let is_earlier = section.tag(ID_TAG).is_some()
                && result == "*"
                && position.history().starts_with(moves);
            let has_its_start = line.game.last_position().origin().fen() == position.origin().fen();
            (has_its_start && (is_same || is_earlier)).then_some((section, line))
        });
        fitting.min_by_key(|(section, line)| {
            let is_edited = text[section.range.clone()] != self.text;
            let missing = position.history().len() - line.plies.len();
            (
                section.tag(ID_TAG).is_none(),
                missing,
                is_edited,
                section.number.abs_diff(self.number),
            )
        })
    }

    /// Older games have no identifier, and some programs drop the tags that they do not know.
    fn has_its_tags(&self, section: &Section, known: &Section) -> bool {
        let agree = |names: &[&str]| {
            names
                .iter()
                .all(|name| section.tag(name) == known.tag(name))
        };
        let has_engine = Side::BOTH
            .iter()
            .any(|side| section.tag(&format!("{side}Engine")).is_some());
        match section.tag(ID_TAG) {
            Some(id) => self.sheet.tag(ID_TAG) == Some(id),
            None if has_engine => agree(&["Date", "WhiteEngine", "BlackEngine"]),
            None => agree(&ROSTER),
        }
    }

    /// Changes the tags that differ between this scoresheet and `sheet`, and no others.
    fn tag_edits(
        &self,
        text: &str,
        section: &Section,
        sheet: &Scoresheet,
        has_moved: bool,
    ) -> Vec<Edit> {
        let (before, after) = (self.sheet.all_tags(), sheet.all_tags());
        let end = section
            .tags
            .last()
            .map_or(section.range.start, |tag| tag.span.range().end);
        let mut edits = Vec::new();
        for pair @ (name, value) in &after {
            let is_progress = PROGRESS_TAGS.contains(name);
            let is_due = if is_progress {
                has_moved
            } else {
                !before.contains(pair)
            };
            match section.find_tag(name) {
                Some(tag) if is_due && tag.value != *value => {
                    edits.push((tag.span.range(), pgn::tag_pair(tag.name, value)));
                }
                None if is_due && !is_progress => {
                    edits.push((end..end, format!("\n{}", pgn::tag_pair(name, value))));
                }
                _ => {}
            }
        }
        let dropped = before
            .iter()
            .filter(|(name, _)| after.iter().all(|(kept, _)| kept != name));
        for tag in dropped.filter_map(|(name, _)| section.find_tag(name)) {
            let Range { start, end } = tag.span.range();
            let has_own_line = text[section.range.start..start].ends_with("]\n");
            edits.push((start - usize::from(has_own_line)..end, String::new()));
        }
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        edits
    }

    /// Writes the movetext again from the first move that differs, if there is any change.
    fn movetext_edits(
        &self,
        text: &str,
        section: &Section,
        line: &MainLine,
        sheet: &Scoresheet,
    ) -> Vec<Edit> {
        let (old, new) = (line.game.moves(), sheet.position().history());
        let shared = old
            .iter()
            .zip(new)
            .take_while(|(old, new)| old == new)
            .count();
        let is_as_saved =
            self.sheet.result() == sheet.result() && text[section.range.clone()] == self.text;
        if old == new && (is_as_saved || pgn::result_of(section) == sheet.result()) {
            return Vec::new();
        }
        let end = (section.terminator.as_ref()).map_or(section.range.end, |(word, _)| word.start);
        let verdict = self.sheet.verdict();
        let is_verdict = |comment: &str| verdict.contains(&pgn::one_line(comment));
        let last_move = line.plies.last().map_or(0, |ply| ply.end);
        let cut = match line.plies.get(shared) {
            Some(ply) => ply.start,
            None => (section.comments.iter().rev())
                .take_while(|comment| is_verdict(comment.text) && comment.start >= last_move)
                .last()
                .map_or(end, |comment| comment.start),
        };

        // What someone wrote about moves that are taken back is kept, as a comment.
        let remarks = section.comments.iter().chain(&section.asides);
        let mut lost = remarks.filter(|span| span.start >= cut);
        if lost.any(|span| !pgn::is_move_note(span.text) && !is_verdict(span.text)) {
            let pieces = sheet.movetext_from(shared, false);
            return taken_back(text, section, cut..end, &pieces);
        }
        let is_bare = |ply: &Range<usize>| text[ply.end..cut].trim().is_empty();
        let follows_move = line.plies[..shared].last().is_some_and(is_bare);
        let pieces = sheet.movetext_from(shared, follows_move);
        vec![continuation(text, section, cut, &pieces)]
    }
}

/// Makes a comment of `undone`, and puts `pieces` after it. The text is not written again, because
/// decoding it may have lost bytes.
fn taken_back(text: &str, section: &Section, undone: Range<usize>, pieces: &[String]) -> Vec<Edit> {
    let start = undone.start;
    let comment_ends = section.comments.iter().map(|comment| comment.range().end);
    let end = (comment_ends.filter(|&end| end <= undone.end))
        .fold(text[..undone.end].trim_end().len(), usize::max);
    let mut edits = vec![(start..start, "{Taken back: ".to_owned())];
    for (at, brace) in text[start..end].match_indices(['{', '}']) {
        let bracket = if brace == "{" { "(" } else { ")" };
        edits.push((start + at..start + at + 1, bracket.to_owned()));
    }
    let rest = format!("}}\n{}", pgn::wrapped(pieces, 0));
    edits.push((end..section.range.end, rest));
    edits
}

/// Puts `pieces` in place of a game's text from `cut`. They go on in the last line that is kept,
/// unless that ends with a tag or a `;` comment.
fn continuation(text: &str, section: &Section, cut: usize, pieces: &[String]) -> Edit {
    let kept = text[..cut].trim_end().len().max(section.range.start);
    let line_comments = section
        .comments
        .iter()
        .filter(|comment| !comment.text.starts_with('{'));
    let mut closers = section
        .tags
        .iter()
        .map(|tag| &tag.span)
        .chain(line_comments);
    let (start, new) = if !closers.any(|span| span.start < kept && kept <= span.range().end) {
        let column = kept - text[..kept].rfind('\n').map_or(0, |at| at + 1);
        (kept, pgn::wrapped(pieces, column))
    } else if text[kept..cut].contains('\n') {
        (cut, pgn::wrapped(pieces, 0))
    } else {
        (cut, format!("\n{}", pgn::wrapped(pieces, 0)))
    };
    (start..section.range.end, new)
}

impl fmt::Display for Transcript {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{}\n", self.text)
    }
}

//! A scoresheet as PGN, and back again.

use std::fmt;
use std::time::Duration;

use itertools::Itertools;

use super::{Answer, Outcome, Scoresheet, Side, Termination, TimeControl};
use crate::chess::{Game, MainLine, Position, Section};

const MAX_COLUMNS: usize = 79;
/// The standard tags that come before `Result`, and what each says when it is not known.
const ROSTER: [(&str, &str); 6] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "-"),
    ("White", "?"),
    ("Black", "?"),
];
/// The tags that follow from the rest of a scoresheet.
const DERIVED: [&str; 9] = [
    "Result",
    "TimeControl",
    "WhiteTimeControl",
    "BlackTimeControl",
    "Termination",
    "PlyCount",
    "SetUp",
    "FEN",
    "Ironmate",
];

/// The tags that change as a game goes on.
pub(super) const PROGRESS_TAGS: [&str; 3] = ["Result", "Termination", "PlyCount"];

/// What an engine thought of its move, with the score for White.
pub(super) fn opinion(answer: &Answer, side: Side) -> Option<String> {
    let (score, depth) = answer.opinion?;
    let sign = if side == Side::White { 1 } else { -1 };
    let pawns = f64::from(sign * score.centipawns()) / 100.0;
    Some(match score.mate() {
        _ if answer.from_book => "book".to_owned(),
        Some(moves) => format!("[%eval #{},{depth}]", sign * moves),
        None => format!("[%eval {pawns:.2},{depth}]"),
    })
}

pub(super) fn comment(
    remark: Option<String>,
    used: Option<Duration>,
    clock: Option<Duration>,
) -> String {
    let command = |name, time: Duration| {
        let (seconds, millis) = (time.as_secs(), time.subsec_millis());
        let (hours, minutes, seconds) = (seconds / 3600, seconds / 60 % 60, seconds % 60);
        format!("[%{name} {hours}:{minutes:02}:{seconds:02}.{millis:03}]")
    };
    let parts = [
        remark,
        used.map(|time| command("emt", time)),
        clock.map(|time| command("clk", time)),
    ];
    parts.into_iter().flatten().join(" ")
}

fn clock_in(comment: &str) -> Option<Duration> {
    let (time, _) = comment.split_once("[%clk ")?.1.split_once(']')?;
    let add = |seconds: f64, field: &str| Some(60.0 * seconds + field.parse::<f64>().ok()?);
    let millis: f64 = time.split(':').try_fold(0.0, add)? * 1000.0;
    Some(Duration::from_millis(millis.round() as u64))
}

/// Whether a comment, with its braces, has nothing but what [`comment`] writes.
pub(super) fn is_move_note(comment: &str) -> bool {
    let inside = comment.strip_prefix('{').and_then(|c| c.strip_suffix('}'));
    let Some(inside) = inside else {
        return false;
    };
    let commands = inside.trim().trim_start_matches("book").trim_start();
    commands.split_inclusive(']').all(|command| {
        let name = command.split_whitespace().next();
        matches!(name, Some("[%eval" | "[%emt" | "[%clk")) && command.ends_with(']')
    })
}

/// Undoes any wrapping of a comment, and any padding inside its braces.
pub(super) fn one_line(text: &str) -> String {
    let words = Vec::from_iter(text.split_whitespace());
    words.join(" ").replace("{ ", "{").replace(" }", "}")
}

/// A tag, with any text kept to one line and within the quotes.
pub(super) fn tag_pair(name: &str, value: &str) -> String {
    let value = value.replace(|c: char| c.is_control() || c.is_whitespace(), " ");
    let value = value.replace('\\', "\\\\").replace('"', "\\\"");
    format!("[{name} \"{value}\"]")
}

/// Fills lines with `pieces`, going on from `column` of a line that has been begun.
pub(super) fn wrapped(pieces: &[String], mut column: usize) -> String {
    let mut text = String::new();
    for piece in pieces {
        if column > 0 {
            let fits = column + 1 + piece.len() <= MAX_COLUMNS;
            text.push(if fits { ' ' } else { '\n' });
            column = if fits { column + 1 } else { 0 };
        }
        text += piece;
        column += piece.len();
    }
    text
}

/// The result of a game, which is over if either its tag or its movetext says so.
pub(crate) fn result_of(section: &Section) -> String {
    let result = section.result();
    if result == "*" {
        section.declared_result()
    } else {
        result
    }
}

impl Scoresheet {
    pub(super) fn result(&self) -> &'static str {
        self.outcome.as_ref().map_or("*", Outcome::result)
    }

    pub(super) fn all_tags(&self) -> Vec<(&str, String)> {
        let roster = ROSTER.map(|(name, unknown)| (name, self.tag(name).unwrap_or(unknown).into()));
        let mut tags = Vec::from(roster);
        tags.push(("Result", self.result().into()));
        // The standard's own tag has no words for a limit on each move, or for a handicap.
        let [white, black] = &self.controls;
        if white == black && white.full_clock(0).is_some() {
            tags.push(("TimeControl", white.to_string()));
        } else {
            let has_clock = white.full_clock(0).or(black.full_clock(0)).is_some();
            tags.push(("TimeControl", if has_clock { "?" } else { "-" }.into()));
            tags.push(("WhiteTimeControl", white.to_string()));
            tags.push(("BlackTimeControl", black.to_string()));
        }
        let termination = self.outcome.as_ref().map(|end| end.termination.tag());
        tags.push(("Termination", termination.unwrap_or("unterminated").into()));
        tags.push(("PlyCount", self.notes.len().to_string()));
        let origin = self.position.origin();
        if origin != Position::initial() {
            tags.extend([("SetUp", "1".into()), ("FEN", origin.fen())]);
        }
        for (name, value) in &self.tags {
            if !ROSTER.iter().any(|(standard, _)| standard == name) {
                tags.push((name, value.clone()));
            }
        }
        tags.push(("Ironmate", env!("CARGO_PKG_VERSION").into()));
        tags
    }

    /// The comments that say how the game ended. Each fits a line, so that every line of a game is
    /// whole in itself.
    pub(super) fn verdict(&self) -> Vec<String> {
        let reason = self.outcome.as_ref().map(Outcome::to_string);
        let reason = reason.unwrap_or_default().replace(['{', '}'], "");
        let mut comments: Vec<String> = Vec::new();
        for word in reason.split_whitespace() {
            match comments.last_mut() {
                Some(last) if last.len() + 1 + word.len() <= MAX_COLUMNS => {
                    last.insert_str(last.len() - 1, &format!(" {word}"));
                }
                _ => comments.push(format!("{{{word}}}")),
            }
        }
        comments
    }

    /// The movetext after so many plies, in pieces that each stay on one line. A move is never parted
    /// from its comment, so no line begins with a bracket like a tag's. Black's move needs no number
    /// if it directly `follows_move` of White's.
    pub(super) fn movetext_from(&self, plies: usize, follows_move: bool) -> Vec<String> {
        let mut pieces = Vec::new();
        let mut position = self.position.truncated(plies);
        let mut needs_number = !follows_move;
        for (&played, note) in self.position.history().iter().zip(&self.notes).skip(plies) {
            let mut piece = position.san(played);
            if needs_number || position.white_to_move() {
                piece = format!("{} {piece}", position.move_label());
            }
            needs_number = !note.comment.is_empty();
            if needs_number {
                piece = format!("{piece} {{{}}}", note.comment);
            }
            pieces.push(piece);
            position.play(played).expect("the history is legal");
        }
        pieces.extend(self.verdict());
        pieces.push(self.result().to_owned());
        pieces
    }

    /// Takes up a game with this `result`, under its own control or else the `usual` one. A draw that
    /// is not on the board may be played on.
    pub(crate) fn resume(game: &Game, result: &str, usual: TimeControl) -> Self {
        let own = game.tag("WhiteTimeControl").or(game.tag("TimeControl"));
        let control = own.and_then(|text| text.parse().ok()).unwrap_or(usual);
        let mut sheet = Self::new(game.last_position(), [control.clone(), control]);
        for (name, value) in game.tags() {
            let is_name = name.chars().all(|c| c.is_alphanumeric() || c == '_');
            if is_name && !DERIVED.iter().any(|tag| tag.eq_ignore_ascii_case(name)) {
                sheet.set_tag(name, value);
            }
        }
        if matches!(result, "1-0" | "0-1") {
            let winner = Side::BOTH[usize::from(result == "0-1")];
            sheet.end_as_recorded(Some(winner), game.tag("Termination"));
        }
        sheet
    }

    /// Brings back the clocks and notes of a resumed game that `play` wrote, and a draw.
    pub(crate) fn restore(&mut self, section: &Section, line: &MainLine) {
        for comment in &section.comments {
            let plies = line.plies.partition_point(|ply| ply.start < comment.start);
            let Some(note) = plies.checked_sub(1).map(|ply| &mut self.notes[ply]) else {
                continue;
            };
            let text = one_line(comment.text);
            note.clock = note.clock.or(clock_in(&text));
            if is_move_note(&text) {
                note.comment = text.trim_matches(['{', '}']).to_owned();
            }
        }
        if result_of(section) == "1/2-1/2" {
            self.end_as_recorded(None, section.tag("Termination"));
        }
    }

    fn end_as_recorded(&mut self, winner: Option<Side>, tag: Option<&str>) {
        let termination = match (tag, winner) {
            (Some("time forfeit"), _) => Termination::Time,
            (_, Some(_)) => Termination::Resignation,
            (_, None) => Termination::Agreement,
        };
        self.outcome.get_or_insert(Outcome {
            winner,
            termination,
        });
    }
}

impl fmt::Display for Scoresheet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, value) in self.all_tags() {
            writeln!(formatter, "{}", tag_pair(name, &value))?;
        }
        let movetext = wrapped(&self.movetext_from(0, false), 0);
        writeln!(formatter, "\n{movetext}\n")
    }
}

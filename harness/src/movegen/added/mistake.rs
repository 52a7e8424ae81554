//! A wrong answer of an added method, and how it is shown.

use std::fmt;

use cozy_chess::{BitBoard, Color, File, Rank, Square};
use ironmate_bitboard::moves::{Move as GuestMove, PATH_BITS};
use itertools::Itertools;
use serde_json::json;

use super::driver::{Answer, set_of};
use super::oracle::Query;
use crate::Report;
use crate::chess::{Move, Record};
use crate::movegen::Job;

/// The first call in which an added method was wrong. It displays as a board, with what is amiss.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mistake {
    /// The method's name.
    pub name: String,
    /// What it is for.
    pub job: Job,
    /// The position.
    pub record: Record,
    /// What it was asked for, in words.
    pub call: String,
    /// The legal moves, or the squares of the attackers, that it left out.
    pub missing: Vec<String>,
    /// Those that it should not have given, or gave twice.
    pub extra: Vec<String>,
    /// Any other way in which it broke the interface.
    pub breach: Option<String>,
    /// What it printed during the call.
    pub printed: String,
    /// The squares to mark as missing and as extra.
    marked: [BitBoard; 2],
}

impl Mistake {
    /// Judges a generator's answer.
    pub(super) fn in_moves(name: &str, query: &Query, answer: &Answer) -> Option<Self> {
        let ([count, overwritten], words) =
            answer.words.split_first_chunk().unwrap_or((&[0; 2], &[]));
        let (mut unlisted, mut extra, mut marked) = (query.moves(), Vec::new(), BitBoard::EMPTY);
        let is_counted = *count == words.len() as u64;
        for &word in words.iter().filter(|_| is_counted) {
            let (from, to) = (GuestMove(word).from(), GuestMove(word).to());
            let listed = Move::between(from as usize, to as usize);
            if word > PATH_BITS {
                extra.push(format!("{word:#x}"));
            } else if let Some(index) = unlisted.iter().position(|&other| other == listed) {
                unlisted.remove(index);
            } else {
                extra.push(listed.to_string());
                marked |= listed.squares()[1].bitboard();
            }
        }
        unlisted.retain(|&other| is_counted && query.record.position.is_legal(other));
        let breach = match is_counted {
            true => (*overwritten > 0).then(|| "wrote to the list before `end`".to_owned()),
            false => Some(format!("returned `end` {:+}", *count as i64)),
        };
        let is_wrong = breach.is_some() || !(unlisted.is_empty() && extra.is_empty());
        is_wrong.then(|| Self {
            name: name.to_owned(),
            job: Job::Generator,
            record: query.record.clone(),
            call: query.describe(Job::Generator),
            missing: unlisted.iter().map(Move::to_string).collect(),
            extra,
            breach,
            printed: answer.printed.clone(),
            marked: [unlisted.iter().map(|m| m.squares()[1]).collect(), marked],
        })
    }

    /// Judges a detector's answer for one square.
    pub(super) fn in_attackers(name: &str, query: &Query, answer: &Answer) -> Option<Self> {
        let found = set_of(answer.words.first().copied().unwrap_or_default());
        let right = query.attackers(query.squares.next_square()?);
        let marked @ [missing, extra] = [(right & query.occupied) - found, found - right];
        let names = |set: BitBoard| set.iter().map(|square| square.to_string()).collect();
        (!(missing | extra).is_empty()).then(|| Self {
            name: name.to_owned(),
            job: Job::Detector,
            record: query.record.clone(),
            call: query.describe(Job::Detector),
            missing: names(missing),
            extra: names(extra),
            breach: None,
            printed: answer.printed.clone(),
            marked,
        })
    }

    /// The report, which does not pass.
    pub fn report(&self) -> Report {
        let (job, name, fen) = (self.job, &self.name, self.record.position.fen());
        let fields = json!({
            "name": name,
            "job": job.to_string(),
            "fen": fen,
            "id": self.record.id,
            "call": self.call,
            "missing": self.missing,
            "extra": self.extra,
            "breach": self.breach,
        });
        let document = json!({ "agree": false, "mistake": fields });
        let mut report = Report::new(self.to_string(), document, vec![fields]);
        let lists = [("misses", &self.missing), ("adds", &self.extra)].into_iter();
        let faults = (lists.filter(|(_, items)| !items.is_empty()))
            .map(|(verb, items)| format!("{verb} {}", items.join(" ")))
            .chain(self.breach.clone())
            .join(", ");
        report.failure = Some(format!("{job} {name} {faults} in {fen}"));
        report
    }

    fn cell(&self, square: Square) -> String {
        let board = self.record.position.board();
        let letter = board.piece_on(square).map_or('.', char::from);
        let letter = match board.color_on(square) {
            Some(Color::White) => letter.to_ascii_uppercase(),
            _ => letter,
        };
        let mark = match self.marked.map(|set| set.has(square)) {
            [true, true] => '*',
            [true, false] => '-',
            [false, true] => '+',
            [false, false] => ' ',
        };
        format!("{letter}{mark}")
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fen = self.record.position.fen();
        writeln!(f, "The {} {} is wrong in {fen}", self.job, self.name)?;
        if let Some(id) = &self.record.id {
            writeln!(f, "({id})")?;
        }
        writeln!(f)?;
        for rank in Rank::ALL.into_iter().rev() {
            let cells = File::ALL.map(|file| self.cell(Square::new(file, rank)));
            writeln!(f, "{rank}  {}", cells.join(" ").trim_end())?;
        }
        writeln!(f, "   {}\n", File::ALL.iter().join("  "))?;
        writeln!(f, "It was asked for {}.", self.call)?;
        for (heading, items) in [("Missing (-)", &self.missing), ("Extra (+)", &self.extra)] {
            if !items.is_empty() {
                writeln!(f, "{heading}: {}", items.join(" "))?;
            }
        }
        if let Some(breach) = &self.breach {
            writeln!(f, "It {breach}.")?;
        }
        if !self.printed.is_empty() {
            writeln!(f, "It printed:\n{}", self.printed.trim_end())?;
        }
        Ok(())
    }
}

//! What the guest has reported of a search, as `info` lines and `bestmove`.

use std::fmt::{self, Write};
use std::time::Duration;

use itertools::Itertools;

use crate::chess::{Move, Position};
use crate::{Basis, Iteration, Score, SearchResult, Status, Usage};

/// The latest that is known of a search.
pub(super) struct Findings {
    /// The best first.
    lines: Vec<Line>,
    effort: Effort,
    is_multi_pv: bool,
    mate_wanted: Option<u16>,
}

/// A move with the play that is expected after it.
struct Line {
    depth: u16,
    score: Score,
    basis: Basis,
    moves: Vec<Move>,
}

/// The work so far. Its time is simulated, except on a native build.
#[derive(Default)]
struct Effort {
    nodes: u64,
    time: Duration,
}

impl Findings {
    pub fn new(is_multi_pv: bool, mate_wanted: Option<u16>) -> Self {
        Self {
            lines: Vec::new(),
            effort: Effort::default(),
            is_multi_pv,
            mate_wanted,
        }
    }

    pub fn has_move(&self) -> bool {
        !self.best_line().is_empty()
    }

    /// Takes in a scored line, and gives its `info`.
    pub fn note_iteration(
        &mut self,
        report: &Iteration,
        root: &Position,
        wall: Duration,
    ) -> String {
        self.effort = Effort::new(report.nodes, report.usage, wall);
        self.lines
            .truncate(usize::from(report.rank).saturating_sub(1));
        self.lines.push(Line {
            depth: report.depth,
            score: report.score,
            basis: Basis::Exact,
            moves: playable(root, &report.variation),
        });
        self.info(self.lines.len() - 1)
    }

    /// Takes in a report that has no score, and gives an `info` that shows the progress.
    pub fn note_status(&mut self, status: &Status, root: &Position, wall: Duration) -> String {
        self.effort = Effort::new(status.nodes, status.usage, wall);
        if !self.has_move() {
            self.lines = vec![Line::unscored(playable(root, &status.variation))];
        }
        format!("info {}", self.effort)
    }

    /// Takes in the end of the search. The line last reported stands if it has the move chosen.
    pub fn note_result(&mut self, result: &SearchResult, wall: Duration) {
        self.effort = Effort::new(result.nodes, result.usage, wall);
        if !self.has_move() || self.best_line().first() != result.best.as_ref() {
            self.lines = vec![Line::unscored(Vec::from_iter(result.best))];
        }
        let line = &mut self.lines[0];
        (line.score, line.basis) = (result.score, result.basis);
        // A move that has a score was searched, even if no iteration was finished.
        let least = u16::from(line.score().is_some() && result.best.is_some());
        line.depth = line.depth.max(result.depth).max(least);
    }

    /// The last `info` lines, and `bestmove`.
    pub fn answer(&self) -> Vec<String> {
        let mut answer = Vec::from_iter(self.remark().map(|text| format!("info string {text}")));
        answer.extend((0..self.lines.len()).map(|index| self.info(index)));
        answer.push(match self.best_line() {
            [] => "bestmove 0000".to_owned(),
            [best] => format!("bestmove {best}"),
            [best, reply, ..] => format!("bestmove {best} ponder {reply}"),
        });
        answer
    }

    fn remark(&self) -> Option<String> {
        let line = self.lines.first()?;
        let mate = line.score().and_then(Score::mate).unwrap_or(0);
        match self.mate_wanted {
            Some(most) if !(1..=i32::from(most)).contains(&mate) => {
                Some(format!("no mate in {most} was found"))
            }
            _ => (line.basis == Basis::Book).then(|| "book move".to_owned()),
        }
    }

    fn best_line(&self) -> &[Move] {
        self.lines.first().map_or(&[], |line| &line.moves)
    }

    fn info(&self, index: usize) -> String {
        let line = &self.lines[index];
        let mut info = format!("info depth {}", line.depth);
        if self.is_multi_pv {
            let _ = write!(info, " multipv {}", index + 1);
        }
        if let Some(score) = line.score() {
            let _ = match score.mate() {
                Some(moves) => write!(info, " score mate {moves}"),
                None => write!(info, " score cp {}", score.centipawns()),
            };
        }
        if line.basis == Basis::LowerBound {
            info += " lowerbound";
        }
        let _ = write!(info, " {}", self.effort);
        if !line.moves.is_empty() {
            info += " pv";
        }
        info.extend(line.moves.iter().map(|next| format!(" {next}")));
        info
    }
}

impl Line {
    fn unscored(moves: Vec<Move>) -> Self {
        Self {
            depth: 0,
            score: Score::default(),
            basis: Basis::Static,
            moves,
        }
    }

    /// The score, if it is the first move's own.
    fn score(&self) -> Option<Score> {
        matches!(self.basis, Basis::Exact | Basis::LowerBound).then_some(self.score)
    }
}

impl Effort {
    fn new(nodes: u64, usage: Option<Usage>, wall: Duration) -> Self {
        let time = usage.map_or(wall, |usage| usage.time);
        Self { nodes, time }
    }
}

impl fmt::Display for Effort {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rate = (u128::from(self.nodes) * 1_000_000_000).checked_div(self.time.as_nanos());
        let (nodes, time, rate) = (self.nodes, self.time.as_millis(), rate.unwrap_or(0));
        write!(formatter, "nodes {nodes} time {time} nps {rate}")
    }
}

/// A line as far as it is legal and the game goes on, but always with its first move.
fn playable(root: &Position, moves: &[Move]) -> Vec<Move> {
    let mut position = root.clone();
    let legal = moves.iter().map_while(|&next| {
        position.play(next).ok()?;
        Some((next, position.ending()))
    });
    let line = legal.take_while_inclusive(|(_, ending)| ending.is_none());
    line.map(|(next, _)| next).collect()
}

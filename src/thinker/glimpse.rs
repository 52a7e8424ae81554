//! What each processor is searching, read from its memory by the names in the symbol map.

use std::sync::Arc;

use cozy_chess::util::display_san_move;
use cozy_chess::{BitBoard, Board, File, Piece, Square};
use ironmate_protocol::host::{Line, Step};

use crate::rom::{Rom, SymbolKind};
use crate::session::Processor;
use crate::{Config, Engine, Error, Session};

/// One processor at one instant.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Glimpse {
    /// The last part of the name of the routine that it is in.
    pub routine: String,
    /// The moves from the root to its board, in algebraic notation. A null move is `--`.
    pub line: Vec<String>,
}

pub(super) struct Probe {
    engine: &'static Engine,
    /// None for a native build.
    rom: Option<Arc<Rom>>,
}

impl Probe {
    pub fn new(config: &Config) -> Result<Self, Error> {
        let rom = config.machine().family().map(|_| config.rom());
        Ok(Self {
            engine: config.engine(),
            rom: rom.transpose()?,
        })
    }

    pub fn look(&self, session: &Session) -> Vec<Glimpse> {
        let root = session.position().board();
        let glimpse = |processor: Processor| Glimpse {
            routine: self.routine(&processor).unwrap_or_default().to_owned(),
            line: self
                .line(&processor)
                .map_or_else(Vec::new, |line| name(root, &line)),
        };
        (0..)
            .map_while(|n| session.processor(n))
            .map(glimpse)
            .collect()
    }

    fn routine(&self, processor: &Processor) -> Option<&str> {
        let map = &self.rom.as_ref()?.map;
        let routine = map.find(SymbolKind::Routine, processor.program_counter)?;
        routine.name.rsplit("::").next()
    }

    fn line(&self, processor: &Processor) -> Option<Line> {
        let map = &self.rom.as_ref()?.map;
        (self.engine.description().current_line)(&|name| {
            let mut variables = map.of_kind(SymbolKind::Data);
            let variable = variables.find(|symbol| symbol.name.ends_with(name))?;
            let addresses = variable.address..variable.address + variable.length;
            addresses.map(|address| (processor.word)(address)).collect()
        })
    }
}

/// The moves of `line` in algebraic notation. Its board may be halfway through a move.
fn name(root: &Board, line: &Line) -> Vec<String> {
    let (mut names, boards): (Vec<_>, Vec<_>) = walk(root, line.steps.iter().map(to_move)).unzip();
    if let Some(occupied) = line.occupied {
        let unlikeness =
            |board: &Board| (board.occupied() ^ BitBoard(occupied.reverse_bits())).len();
        let boards = [root].into_iter().chain(&boards).enumerate();
        let nearest = boards.min_by_key(|(_, board)| unlikeness(board));
        names.truncate(nearest.map_or(0, |(plies, _)| plies));
    }
    names
}

fn to_move(step: &Step) -> cozy_chess::Move {
    let [from, to] = [step.from, step.to].map(|square| Square::index(square as usize % 64));
    // The protocol numbers the kinds from 1, and the library from 0.
    let promotion = (step.promotion as usize).checked_sub(1);
    cozy_chess::Move {
        from,
        to,
        promotion: promotion.and_then(Piece::try_index),
    }
}

/// Each move's name and the board after it, while they are legal. One that goes nowhere is a pass.
fn walk(
    root: &Board,
    steps: impl Iterator<Item = cozy_chess::Move>,
) -> impl Iterator<Item = (String, Board)> {
    steps.scan(root.clone(), |board, mut step| {
        if step.from == step.to {
            *board = board.null_move()?;
            return Some(("--".to_owned(), board.clone()));
        }
        // The library castles by moving the king onto its rook.
        let files = (step.from.file(), step.to.file());
        if board.pieces(Piece::King).has(step.from) && matches!(files, (File::E, File::C | File::G))
        {
            let rook = if files.1 == File::G { File::H } else { File::A };
            step.to = Square::new(rook, step.to.rank());
        }
        let san = (board.is_legal(step)).then(|| display_san_move(board, step).to_string())?;
        board.play_unchecked(step);
        Some((san, board.clone()))
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::chess::Position;
    use crate::{Limits, Progress};

    /// Holds the probe to the engines' layouts, which the compiler and their sources may change.
    #[test]
    fn every_processor_is_seen_at_work_on_lines_of_its_own() {
        let fen = "r3k2r/1P3pp1/2n5/3p3p/1p2P3/2N2N2/P1P2P2/R3K2R w KQkq - 0 20";
        let position = Position::from_fen(fen).unwrap();
        let legal: BTreeSet<_> = position
            .legal_moves()
            .iter()
            .map(|&m| position.san(m))
            .collect();
        for engine in Engine::all() {
            let config = Config::new(engine)
                .with_cpus(engine.max_cpus().min(3))
                .unwrap();
            let probe = Probe::new(&config).unwrap();
            let mut session = config.boot_at(&position).unwrap();
            session.start_search(&Limits::depth(4)).unwrap();
            let mut seen = vec![BTreeSet::new(); config.cpus()];
            let slice = engine.description().bench_time / 5_000;
            while !matches!(session.advance(slice).unwrap(), Progress::Finished(_)) {
                for (lines, glimpse) in seen.iter_mut().zip(probe.look(&session)) {
                    lines.insert(glimpse.line);
                }
            }

            let name = engine.name();
            let idle = &probe.look(&session)[0];
            assert!(
                idle.line.is_empty() && !idle.routine.is_empty(),
                "{name}: {idle:?}"
            );
            for lines in &seen {
                assert!(
                    lines.iter().any(|line| line.len() >= 4),
                    "{name}: {lines:?}"
                );
                assert!(
                    lines.len() > 10 && (seen.len() == 1 || seen[0] != seen[1]),
                    "{name}"
                );
            }
            let first: BTreeSet<_> = seen.iter().flatten().filter_map(|l| l.first()).collect();
            assert!(
                first.iter().all(|&san| legal.contains(san)),
                "{name}: {first:?}"
            );
            for special in ["O-O", "bxa8=Q+"] {
                assert!(first.contains(&special.to_owned()), "{name}: {first:?}");
            }
        }
    }
}

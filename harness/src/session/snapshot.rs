//! What each processor is searching, read from its memory by the names in the symbol map.

use std::sync::Arc;

use cozy_chess::Board;

use super::inspection::Processor;
use crate::program::SymbolKind;
use crate::rom::Rom;
use crate::{Config, Engine, Error, Session};

/// One processor at one instant.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Snapshot {
    /// The last part of the name of the routine that it is in.
    pub routine: String,
    /// The moves from the root to its board, in algebraic notation. A null move is `--`.
    pub line: Vec<String>,
}

/// Takes snapshots of a running engine, without disturbing it.
pub struct Probe {
    engine: Engine,
    /// None for a native build.
    rom: Option<Arc<Rom>>,
}

impl Probe {
    /// A probe for the sessions that `config` boots.
    pub fn new(config: &Config) -> Result<Self, Error> {
        let rom = config.machine().family().map(|_| config.rom());
        Ok(Self {
            engine: config.engine().clone(),
            rom: rom.transpose()?,
        })
    }

    /// A snapshot of each simulated processor.
    pub fn look(&self, session: &Session) -> Vec<Snapshot> {
        let root = session.position().board();
        let snapshot = |processor: Processor| Snapshot {
            routine: self.routine(&processor).unwrap_or_default().to_owned(),
            line: self.line(root, &processor).unwrap_or_default(),
        };
        (0..)
            .map_while(|n| session.processor(n))
            .map(snapshot)
            .collect()
    }

    fn routine(&self, processor: &Processor) -> Option<&str> {
        let map = &self.rom.as_ref()?.map;
        let routine = map.find(SymbolKind::Routine, processor.program_counter)?;
        routine.name.rsplit("::").next()
    }

    fn line(&self, root: &Board, processor: &Processor) -> Option<Vec<String>> {
        let map = &self.rom.as_ref()?.map;
        let layout = self.engine.manifest().current_line.as_ref()?;
        layout.read(root, |name| {
            let mut variables = map.of_kind(SymbolKind::Data);
            let variable = variables.find(|symbol| symbol.name.ends_with(name))?;
            let addresses = variable.address..variable.address + variable.length;
            addresses.map(|address| (processor.word)(address)).collect()
        })
    }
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
            let slice = engine.manifest().bench.time / 5_000;
            while !matches!(session.advance(slice).unwrap(), Progress::Finished(_)) {
                for (lines, snapshot) in seen.iter_mut().zip(probe.look(&session)) {
                    lines.insert(snapshot.line);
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

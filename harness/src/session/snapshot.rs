//! What each processor is searching, read from its memory by the names in the symbol map.

use super::Session;
use super::backend::Backend;
use crate::inspect::own_address;
use crate::program::SymbolKind;

/// One processor at one instant.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Snapshot {
    /// The last part of the name of the routine that it is in.
    pub routine: String,
    /// The moves from the root to its board, in algebraic notation. A null move is `--`.
    pub line: Vec<String>,
}

impl Session {
    /// A snapshot of each simulated processor, which does not disturb it.
    pub fn snapshots(&self) -> Vec<Snapshot> {
        let Backend::Simulated(machine, rom) = &self.backend else {
            return Vec::new();
        };
        let (engine, root) = (self.config.engine(), self.position.board());
        let variable = |cpu, name: &str| {
            let mut variables = rom.map.of_kind(SymbolKind::Data);
            let variable = variables.find(|symbol| symbol.name.ends_with(name))?;
            let own = |address| own_address(&**machine, engine.family(), cpu, address);
            let addresses = variable.address..variable.address + variable.length;
            addresses.map(|at| machine.word(cpu, own(at))).collect()
        };
        let snapshot = |cpu| {
            let routine = rom.map.find(SymbolKind::Routine, machine.pc(cpu));
            let routine = routine.and_then(|routine| routine.name.rsplit("::").next());
            let layout = engine.manifest().current_line.as_ref();
            let line = layout.and_then(|layout| layout.read(root, |name| variable(cpu, name)));
            Snapshot {
                routine: routine.unwrap_or_default().to_owned(),
                line: line.unwrap_or_default(),
            }
        };
        (0..machine.cpus()).map(snapshot).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use crate::chess::Position;
    use crate::{Config, Engine, Limits, Progress};

    /// Holds the snapshots to the engines' layouts, which the compiler and their sources may change.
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

            let mut session = config.boot_at(&position).unwrap();
            session.start_search(&Limits::depth(4)).unwrap();
            let mut seen = vec![BTreeSet::new(); config.cpus()];
            let slice = engine.manifest().bench.time / 5_000;
            while !matches!(session.advance(slice).unwrap(), Progress::Finished(_)) {
                for (lines, snapshot) in seen.iter_mut().zip(session.snapshots()) {
                    lines.insert(snapshot.line);
                }
            }

            let name = engine.name();
            let idle = &session.snapshots()[0];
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

//! An engine made ready to have its methods timed.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Call, Cost, Method};
use crate::chess::Position;
use crate::program::SymbolKind;
use crate::rom::Rom;
use crate::{Config, Error};

/// What marks a source line as a 64-bit multiplication.
const MULTIPLY: &str = "wrapping_mul";

pub struct Rig<'a> {
    config: Config,
    rom: Arc<Rom>,
    methods: Vec<Method<'a>>,
    /// The instructions that stand for a 64-bit multiplication.
    multiplying: BTreeSet<u32>,
}

impl<'a> Rig<'a> {
    /// For some methods of one build of an engine. `given` is what the comparison was asked to run.
    pub fn new(given: &Config, methods: &[Method<'a>]) -> Result<Self, Error> {
        let mut config = methods[0].config_like(given)?;
        let mut multiplying = BTreeSet::new();
        if methods.iter().any(|method| method.multiplies) {
            // Multiplications are inline, so only the line table can tell where they are.
            let build = match methods[0].added {
                Some(added) => added.build.clone(),
                None => config.build(true)?,
            };
            for entry in build.lines.entries {
                let line = entry.source.filter(|line| line.text.contains(MULTIPLY));
                multiplying.extend(line.map(|_| entry.address));
            }
            config = config.with_rom(build.rom);
        }
        Ok(Self {
            rom: config.rom()?,
            config,
            methods: methods.to_vec(),
            multiplying,
        })
    }

    /// Each method's call in a position.
    pub fn calls(&self, position: &Position) -> Result<Vec<Call<'a>>, Error> {
        (self.time(position)).map_err(|error| match self.methods[0].added {
            Some(added) => added.blame(error, "listing the moves of", position),
            None => error,
        })
    }

    /// Each call is timed within a `MOVES` request, whose reading has just filled the instruction
    /// buffers with other code.
    fn time(&self, position: &Position) -> Result<Vec<Call<'a>>, Error> {
        let mut session = self.config.boot_at(&position.without_history())?;
        let groups = &self.config.engine().manifest().routines;
        let mut calls = Vec::new();
        for &method in &self.methods {
            if let Some((option, value)) = method.choice {
                session.set_option(&option.name, value)?;
            }
            let (moves, steps) = session.legal_moves_watching(self.entry_of(method)?)?;
            if let Some((option, _)) = method.choice {
                let usual = self.config.value_of(option);
                session.set_option(&option.name, usual)?;
            }
            calls.push(Call {
                method,
                moves,
                cost: Cost::of(&steps, &self.rom.map, groups, &self.multiplying),
            });
        }
        Ok(calls)
    }

    fn entry_of(&self, method: Method) -> Result<u32, Error> {
        let routine = method.routine;
        let mut routines = self.rom.map.of_kind(SymbolKind::Routine);
        let found = routines.find(|symbol| symbol.name.ends_with(routine));
        let missing = || Error::rom(method.engine.name(), format!("it has no routine {routine}"));
        found.map(|symbol| symbol.address).ok_or_else(missing)
    }
}

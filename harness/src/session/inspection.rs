//! Looking inside an engine: at its processors as it runs, or with the tracer and the debugger.

use ironmate_compiler::LineTable;

use super::Session;
use super::backend::Backend;
use crate::chess::Position;
use crate::inspect::{Subject, own_address};
use crate::{Config, Error};

/// One simulated processor, as it stands.
pub(super) struct Processor<'a> {
    pub program_counter: u32,
    /// The word of its own variables that the symbol map puts at an address.
    pub word: Box<dyn Fn(u32) -> Option<u64> + 'a>,
}

impl Session {
    /// A look inside one simulated processor, which does not disturb it.
    pub(super) fn processor(&self, cpu: usize) -> Option<Processor<'_>> {
        let machine = (self.backend.simulator()).filter(|machine| cpu < machine.cpus())?;
        let family = self.config.engine().family();
        let own = move |address| own_address(machine, family, cpu, address);
        Some(Processor {
            program_counter: machine.pc(cpu),
            word: Box::new(move |address| machine.word(cpu, own(address))),
        })
    }
}

impl Config {
    /// The engine, holding `position` and waiting for a request, for the tracer or the debugger.
    /// Source lines and inner labels come from `lines`, which must be
    /// [that of its image](crate::rom::Build).
    pub fn inspect(
        &self,
        position: &Position,
        lines: Option<&LineTable>,
    ) -> Result<Subject, Error> {
        let mut session = self.boot_at(position)?;
        session.run_until_idle()?;
        let Backend::Simulated(machine, rom) = session.backend else {
            let cause = "only a simulated machine can be looked into";
            return Err(Error::Config(cause.into()));
        };
        let (engine, label) = (self.engine(), self.machine().label(self.cpus()));
        let title = format!("{} (a reconstruction) on {label}", engine.title());
        let (map, lines) = (rom.map.clone(), lines.cloned().unwrap_or_default());
        Ok(Subject::compiled(
            machine,
            engine.family(),
            map,
            lines,
            title,
        ))
    }
}

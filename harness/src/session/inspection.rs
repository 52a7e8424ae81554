//! Handing an engine to the tracer and the debugger.

use ironmate_compiler::LineTable;
use sim_cray::Image;

use super::backend::Backend;
use crate::chess::Position;
use crate::inspect::Subject;
use crate::{Config, Error, Machine};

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
        let (title, family) = (self.title(), self.engine().family());
        let (map, lines) = (rom.map.clone(), lines.cloned().unwrap_or_default());
        let set = match (self.machine(), Image::from_bytes(&rom.image)) {
            (Machine::Cray(model), Ok(image)) => image.instruction_set_on(model).ok(),
            _ => None,
        };
        let set = set.unwrap_or_default();
        Ok(Subject::compiled(machine, family, set, map, lines, title))
    }
}

//! The registry of engines. Adding one takes its crate and a line here.

use ironmate_protocol::host::{self, Description};
use ironmate_protocol::{cray, nova};

use crate::{Error, Family};

static ENGINES: &[Engine] = &[
    Engine(&ironmate_ostrich::OSTRICH_81),
    Engine(&ironmate_ostrich::OSTRICH_75),
    Engine(&ironmate_lachex::DESCRIPTION),
    Engine(&ironmate_spector::DESCRIPTION),
    Engine(&ironmate_onno::DESCRIPTION),
];

/// A reconstructed chess program.
#[derive(Debug)]
pub struct Engine(&'static Description);

impl Engine {
    /// Every engine.
    pub fn all() -> &'static [Engine] {
        ENGINES
    }

    /// The engine of this name, in either case.
    pub fn named(name: &str) -> Result<&'static Engine, Error> {
        let found = ENGINES.iter().find(|e| e.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            let names: Vec<_> = ENGINES.iter().map(Engine::name).collect();
            let names = names.join(", ");
            Error::Config(format!("unknown engine `{name}`; the engines are {names}"))
        })
    }

    /// The name that commands take.
    pub fn name(&self) -> &'static str {
        self.0.name
    }

    /// The program that it reconstructs.
    pub fn title(&self) -> &'static str {
        self.0.title
    }

    /// The machines that it is written for.
    pub fn family(&self) -> Family {
        match self.0.family {
            host::Family::Nova => Family::Nova,
            host::Family::Cray => Family::Cray,
        }
    }

    /// The most processors that can share its search.
    pub fn max_cpus(&self) -> usize {
        self.0.max_cpus
    }

    /// The most best moves that one search can rank.
    pub fn max_lines(&self) -> u16 {
        match self.0.family {
            host::Family::Nova => nova::MAX_LINES as u16,
            host::Family::Cray => cray::MAX_LINES as u16,
        }
    }

    /// What its crate says of it.
    pub(crate) fn description(&self) -> &'static Description {
        self.0
    }
}

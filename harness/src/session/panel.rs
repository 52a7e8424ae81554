//! Glimpses of the machine during a search, which otherwise keeps to the fast path.

use std::time::Duration;

use sim_core::Stop;

use super::Session;
use crate::Error;
use crate::inspect::Panel;

impl Session {
    /// The machine as it was just after the last call, if it has searched since. Each call has the
    /// search's next few instructions stepped, which changes no result and no time.
    pub fn panel(&mut self) -> Option<Panel> {
        let steps = self.exposure.replace(Vec::new())?;
        let (machine, cpus) = (self.config.machine(), self.config.cpus());
        (!steps.is_empty()).then(|| Panel::new(machine, cpus, &steps))
    }

    /// Steps until the exposure is long enough. It gives the stop, if one comes first.
    pub(super) fn expose(&mut self, deadline: Duration) -> Result<Option<Stop>, Error> {
        let most = Panel::STEPS * self.config.cpus();
        match (&mut self.exposure, &self.search) {
            (Some(steps), Some(_)) => self.backend.step(deadline, steps, most),
            _ => Ok(None),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::chess::Position;
    use crate::{Config, Engine, Limits, Progress, SearchResult};

    /// Two moves against the clock, so that any drift in time would change the second.
    fn play(config: &Config, is_watched: bool) -> (Vec<SearchResult>, usize) {
        let fen = "r3k2r/1P3pp1/2n5/3p3p/1p2P3/2N2N2/P1P2P2/R3K2R w KQkq - 0 20";
        let mut session = config.boot_at(&Position::from_fen(fen).unwrap()).unwrap();
        let (mut results, mut panels) = (Vec::new(), 0);
        while results.len() < 2 {
            (session.start_search(&Limits::time(config.slice() * 200))).unwrap();
            let result = loop {
                panels += usize::from(is_watched && session.panel().is_some());
                if let Progress::Finished(result) = session.advance(config.slice()).unwrap() {
                    break result;
                }
            };
            session.play(result.best.unwrap()).unwrap();
            results.push(result);
        }
        (results, panels)
    }

    #[test]
    fn watching_the_panel_changes_no_search() {
        for (engine, cpus) in [("ostrich", 1), ("ostrich", 8), ("lachex", 1), ("lachex", 4)] {
            let config = Config::new(Engine::named(engine).unwrap());
            let config = config.with_cpus(cpus).unwrap();
            let (watched, panels) = play(&config, true);
            assert!(panels > 100, "{engine} x{cpus}: {panels}");
            assert_eq!(watched, play(&config, false).0, "{engine} x{cpus}");
        }
    }
}

//! The pairs of runs that show what one change does.

use std::sync::Arc;

use super::{Design, with_alternative};
use crate::claims::timings::{self, Direction, Direction::Faster, Direction::Slower};
use crate::claims::{Effect, Factor, Figure, Run, Setup};
use crate::engine::Alternative;
use crate::{Config, Error, Machine};

impl Design<'_> {
    /// The slow end of the machine's times, and the fast end.
    pub(super) fn timing_effects(&self, cpus: usize) -> Result<Vec<Effect>, Error> {
        let usual = self.config(&self.model, cpus)?;
        let effect = |(direction, word): (Direction, &str)| {
            let machine = timings::at_end(&self.model, direction)?;
            let change = match machine.name() {
                name if name == self.model.name() => word.to_owned(),
                name => format!("{word}, as on {name}"),
            };
            let factor = self.compare([&self.config(&machine, cpus)?, &usual], self.sizes.timings);
            Ok(Effect::new(
                Effect::TIMES,
                "our best guess",
                &change,
                factor,
            ))
        };
        // No time moves a count of instructions.
        let ends = [(Slower, "longer"), (Faster, "shorter")].into_iter();
        let ends = ends.filter(|_| self.claim.mips.is_none());
        ends.map(effect).collect()
    }

    /// Each choice that the engine's description leaves open, made the other way.
    pub(super) fn choice_effects(&self, cpus: usize) -> Result<Vec<Effect>, Error> {
        let effect = |choice: &Alternative| {
            let (usual, size) = match choice.parallel {
                true => (self.at_home(cpus)?, self.sizes.choices[1]),
                false => (self.at_home(1)?, self.sizes.choices[0]),
            };
            let factor = self.compare([&with_alternative(usual.clone(), choice)?, &usual], size);
            Ok(Effect::new(
                &choice.subject,
                &choice.usual,
                &choice.other,
                factor,
            ))
        };
        let open = self.open(&self.engine.manifest().choices, &self.at_home(cpus)?);
        open.into_iter().map(effect).collect()
    }

    /// A reading on some of the processors is scaled as one on one, but may gain as one on all does.
    pub(super) fn length_effect(&self, cpus: usize) -> Result<Option<Effect>, Error> {
        let Some(gain) = self
            .shared_gain(cpus)?
            .filter(|_| cpus < self.engine.max_cpus())
        else {
            return Ok(None);
        };
        let (home, last) = (
            self.at_home(1)?,
            self.sizes.longest.on(self.sizes.series[1][0].positions),
        );
        let alone =
            [self.sizes.reading[1].on(last.positions), last].map(|size| self.run(&home, size));
        let factor = Factor::new([gain, alone]);
        Ok(Some(Effect::new(
            "gain in longer searches",
            "as on one CPU",
            "as on all",
            factor,
        )))
    }

    pub(super) fn unoptimised(&self) -> Result<Effect, Error> {
        let size = self.sizes.timings;
        let usual = self.setup(&self.at_home(1)?, size);
        let plain = Setup {
            is_optimised: false,
            ..usual.clone()
        };
        let runs = [plain, usual].map(|setup| (self.run_of)(setup, size.positions));
        Ok(Effect::new(
            "code quality",
            "optimised",
            "optimiser off",
            Factor::new([runs]),
        ))
    }

    pub(super) fn with_defaults(&self) -> Result<Option<Effect>, Error> {
        let (defaults, stated) = (Config::new(&self.engine), self.at_home(1)?);
        Ok((!self.claim.options.is_empty()).then(|| {
            let factor = self.compare([&defaults, &stated], self.sizes.choices[0]);
            Effect::new("engine options", "as claimed", "the defaults", factor)
        }))
    }

    /// The runs behind the speed-ups.
    pub(super) fn ladder(&self) -> Result<Vec<Arc<Run>>, Error> {
        let (most, powers) = (self.engine.max_cpus(), (0..).map(|power| 1 << power));
        let rung = |cpus| Ok(self.run(&self.at_home(cpus)?, self.sizes.reading[1]));
        let counts = powers.take_while(|&cpus| cpus < most).chain([most]);
        counts.map(rung).collect()
    }

    pub(super) fn neighbours(&self, cpus: usize) -> Result<Vec<Effect>, Error> {
        let usual = self.config(&self.model, cpus)?;
        let effect = |name: &&str| {
            let config = self.config(&Machine::named(name)?, cpus)?;
            let factor = self.compare([&config, &usual], self.sizes.timings);
            Ok(Effect::new("machine", self.model.name(), name, factor))
        };
        let names = timings::neighbours(&self.model).iter();
        // A claim that gives times of its own has a source for them.
        let is_rate = matches!(self.figure, Figure::Rate(_) | Figure::Missing);
        names
            .filter(|_| is_rate && self.claim.set.is_empty())
            .map(effect)
            .collect()
    }
}

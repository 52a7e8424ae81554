//! Which runs a claim calls for. None of them depends on the size of the claim's figure.

use std::sync::Arc;

use itertools::Itertools;

use super::effort::{Size, Sizes};
use super::timings::{self, Direction};
use super::{
    Claim, Effect, Effort, Evidence, Factor, Figure, Length, Method, Node, Reading, Run, Series,
    Settling, Setup,
};
use crate::engine::Alternative;
use crate::{Config, Engine, Error, Machine};

/// The most combinations of documented methods that are tried.
const MAX_METHODS: usize = 32;

/// Gives the run of a setup on at most so many positions, and the same one each time.
pub(super) type RunOf<'a> = &'a dyn Fn(Setup, usize) -> Arc<Run>;

/// One way to do each thing for which an engine has several. `None` is its usual way.
type Ways<'a> = Vec<(&'a Alternative, Option<&'a Alternative>)>;

/// The plan to test one claim.
pub(super) struct Design<'a> {
    claim: &'a Claim,
    figure: Figure,
    engine: Engine,
    /// Our model of the claim's machine, before the claim's changes to it.
    model: Machine,
    effort: Effort,
    sizes: Sizes,
    run_of: RunOf<'a>,
}

impl<'a> Design<'a> {
    /// The evidence on a claim from the runs that `run_of` gives, or why there can be none.
    pub fn evidence(
        claim: &'a Claim,
        effort: Effort,
        run_of: RunOf<'a>,
    ) -> Result<Result<Evidence, String>, Error> {
        let Some(engine) = &claim.engine else {
            return Ok(Err(format!("{} has no reconstruction", claim.program)));
        };
        let Some(model) = &claim.model else {
            return Ok(Err(format!("the {} has no model", claim.machine)));
        };
        let engine = match &claim.subject {
            Some(own) if !own.is_built_in() => own.clone(),
            _ => Engine::named(engine)?,
        };
        let (figure, is_profiled) = (Figure::of(claim), claim.shares.is_some());
        let design = Self {
            claim,
            figure,
            model: Machine::named(model)?,
            effort,
            sizes: Sizes::new(effort, engine.family(), is_profiled, figure.move_time()),
            engine,
            run_of,
        };
        let most = design.config(&design.model, 1)?.max_cpus();
        match claim.processors {
            Some(cpus) if cpus > most => {
                let name = design.engine.name();
                Ok(Err(format!("{name} does not run on {cpus} processors")))
            }
            Some(cpus) => design.gather(&[cpus]).map(Ok),
            None => design.gather(&[1, most][..most.min(2)]).map(Ok),
        }
    }

    fn gather(&self, counts: &[usize]) -> Result<Evidence, Error> {
        let mut readings = Vec::new();
        for &cpus in counts {
            let usual = self.config(&self.model, cpus)?;
            let mut effects = self.timing_effects(cpus)?;
            effects.extend(self.choice_effects(cpus)?);
            effects.extend(self.length_effect(cpus)?);
            for ways in self.methods(&usual)? {
                let mut others = ways.iter().filter_map(|&(_, other)| other);
                let config = others.try_fold(usual.clone(), with_alternative)?;
                readings.extend(self.readings(&config, &ways, &effects)?);
            }
        }
        let is_shared = counts.iter().any(|&cpus| cpus > 1);
        Ok(Evidence {
            figure: self.figure,
            readings,
            unoptimised: self.unoptimised()?,
            with_defaults: self.with_defaults()?,
            neighbours: self.neighbours(counts[0])?,
            ladder: match is_shared && self.claim.shares.is_none() {
                true => self.ladder()?,
                false => Vec::new(),
            },
        })
    }

    /// The claim's engine on `model`, with what the claim fixes of each.
    fn config(&self, model: &Machine, cpus: usize) -> Result<Config, Error> {
        let mut machine = model.clone();
        for (name, value) in &self.claim.set {
            machine.set(name, value)?;
        }
        let config = self.claim.with_options(Config::new(&self.engine))?;
        config.with_machine(machine)?.with_cpus(cpus)
    }

    /// The engine on its usual machine. What is a matter of its search is measured there, once for
    /// all its claims.
    fn at_home(&self, cpus: usize) -> Result<Config, Error> {
        let config = self.claim.with_options(Config::new(&self.engine))?;
        config.with_cpus(cpus.min(self.engine.max_cpus()))
    }

    fn setup(&self, config: &Config, size: Size) -> Setup {
        Setup {
            config: config.clone(),
            is_optimised: true,
            length: size.length,
            is_profiled: self.claim.shares.is_some(),
        }
    }

    fn run(&self, config: &Config, size: Size) -> Arc<Run> {
        (self.run_of)(self.setup(config, size), size.positions)
    }

    fn compare(&self, configs: [&Config; 2], size: Size) -> Factor {
        Factor::new([configs.map(|config| self.run(config, size))])
    }

    /// Those of `alternatives` that the claim leaves open and `config` allows.
    fn open<'b>(&self, alternatives: &'b [Alternative], config: &Config) -> Vec<&'b Alternative> {
        let is_open = |it: &&Alternative| {
            it.since.is_none_or(|year| year <= self.claim.year)
                && (config.cpus() > 1 || !it.parallel)
                && it.set.keys().all(|name| config.option(name).is_none())
                && with_alternative(config.clone(), it).is_ok()
        };
        alternatives.iter().filter(is_open).collect()
    }

    /// Each combination of the documented methods, the engine's usual one first.
    fn methods(&self, config: &Config) -> Result<Vec<Ways<'_>>, Error> {
        let open = self.open(&self.engine.manifest().readings, config);
        let subjects = open.iter().unique_by(|it| &it.subject).map(|&first| {
            let others = open.iter().filter(move |it| it.subject == first.subject);
            let ways = [None].into_iter().chain(others.copied().map(Some));
            ways.map(|way| (first, way)).collect_vec()
        });
        let methods = subjects.multi_cartesian_product().take(MAX_METHODS + 1);
        let methods = methods.collect_vec();
        if methods.len() > MAX_METHODS {
            let name = self.engine.name();
            let cause = format!("the readings of {name} combine in more than {MAX_METHODS} ways");
            return Err(Error::Config(cause));
        }
        Ok(methods)
    }

    /// One for each meaning of a node. They share their runs.
    fn readings(
        &self,
        config: &Config,
        ways: &Ways,
        effects: &[Effect],
    ) -> Result<Vec<Reading>, Error> {
        let (run, scale) = self.scaled_run(config)?;
        let lengths = self.series(config)?;
        let methods = ways.iter().map(|&(usual, other)| Method {
            subject: usual.subject.clone(),
            name: other.map_or(&usual.usual, |other| &other.other).clone(),
        });
        // A user's engine need not count its leaves.
        let is_counted = |&node: &Node| node == Node::Moves || run.totals().count(node) > 0;
        let nodes = match (self.claim.node, self.figure) {
            (Some(node), _) => vec![node],
            (_, Figure::Shares(_) | Figure::Depth(..)) => vec![Node::Moves],
            _ => Node::USUAL.into_iter().filter(is_counted).collect(),
        };
        let reading = |node| Reading {
            methods: methods.clone().collect(),
            node,
            run: Arc::clone(&run),
            scale: scale.clone(),
            effects: effects.to_vec(),
            settling: self.settling(&run, &lengths, node),
            lengths: lengths.clone(),
        };
        Ok(nodes.into_iter().map(reading).collect())
    }

    /// Whether each reading is its own run and no more.
    fn is_unscaled(&self) -> bool {
        matches!(self.effort, Effort::Fixed(_)) || self.claim.shares.is_some()
    }

    /// A reading's own run, and what brings it to every position and to the longest searches.
    fn scaled_run(&self, config: &Config) -> Result<(Arc<Run>, Factor), Error> {
        let Sizes {
            survey, longest, ..
        } = self.sizes;
        let (home, mut own) = (self.at_home(1)?, self.sizes.reading[shared(config)]);
        if self.setup(config, own).command() == self.setup(&home, own).command() {
            own = survey;
        }
        let steps = [[survey, own], [longest, survey.on(longest.positions)]].into_iter();
        let steps = steps.filter(|[to, from]| to != from);
        let scale = Factor::new(steps.map(|sizes| sizes.map(|size| self.run(&home, size))));
        Ok((self.run(config, own), scale))
    }

    fn series(&self, config: &Config) -> Result<Series, Error> {
        let (home, sizes) = (self.at_home(1)?, &self.sizes.series[shared(config)]);
        let subject = match config.cpus() {
            _ if self.is_unscaled() => config.clone(),
            1 => home.clone(),
            _ => self.at_home(self.engine.max_cpus())?,
        };
        let (last, own) = (sizes[sizes.len() - 1], self.sizes.reading[shared(config)]);
        let is_checked = last.length == Length::Time(self.figure.move_time());
        let check = (is_checked && last.length != own.length).then(|| {
            let [own, survey] = [own, self.sizes.survey].map(|size| size.on(last.positions));
            let run = |config, size| self.run(config, size);
            match config.cpus() {
                1 => Factor::new([[run(&home, last), run(&home, survey)]]),
                _ => Factor::new([
                    [run(&subject, last), run(&subject, own)],
                    [run(&home, own), run(&home, last)],
                ]),
            }
        });
        Ok(Series {
            runs: sizes.iter().map(|&size| self.run(&subject, size)).collect(),
            check,
        })
    }

    fn settling(&self, run: &Run, lengths: &Series, node: Node) -> Settling {
        let move_time = self.figure.move_time();
        match self.effort {
            Effort::Fixed(_) => {
                let drift = |shorter: usize| self.figure.drift(node, &lengths.runs[shorter], run);
                Settling::of(run, [drift(0), drift(1)], move_time)
            }
            _ if run.setup.length == Length::Time(move_time) => Settling::TournamentLength,
            _ if self.is_unscaled() => Settling::Short,
            _ => Settling::Scaled,
        }
    }

    /// The slow end of the machine's times, and the fast end.
    fn timing_effects(&self, cpus: usize) -> Result<Vec<Effect>, Error> {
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
        let ends = [
            (Direction::Slower, "longer"),
            (Direction::Faster, "shorter"),
        ]
        .into_iter();
        let ends = ends.filter(|_| self.claim.mips.is_none());
        ends.map(effect).collect()
    }

    fn choice_effects(&self, cpus: usize) -> Result<Vec<Effect>, Error> {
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

    /// A scale is measured on one processor, and may be wrong for several.
    fn length_effect(&self, cpus: usize) -> Result<Option<Effect>, Error> {
        let check = self.series(&self.config(&self.model, cpus)?)?.check;
        let effect = |it| Effect::new("length of search", "scaled", "tournament length", it);
        Ok(check.filter(|_| cpus > 1).map(effect))
    }

    fn unoptimised(&self) -> Result<Effect, Error> {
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

    fn with_defaults(&self) -> Result<Option<Effect>, Error> {
        let (defaults, stated) = (Config::new(&self.engine), self.at_home(1)?);
        Ok((!self.claim.options.is_empty()).then(|| {
            let factor = self.compare([&defaults, &stated], self.sizes.choices[0]);
            Effect::new("engine options", "as claimed", "the defaults", factor)
        }))
    }

    fn ladder(&self) -> Result<Vec<Arc<Run>>, Error> {
        let (most, powers) = (self.engine.max_cpus(), (0..).map(|power| 1 << power));
        let rung = |cpus| Ok(self.run(&self.at_home(cpus)?, self.sizes.reading[1]));
        (powers
            .take_while(|&cpus| cpus < most)
            .chain([most])
            .map(rung))
        .collect()
    }

    fn neighbours(&self, cpus: usize) -> Result<Vec<Effect>, Error> {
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

fn with_alternative(config: Config, alternative: &Alternative) -> Result<Config, Error> {
    (alternative.set.iter()).try_fold(config, |config, (name, &value)| {
        config.with_option(name, value.into())
    })
}

/// The index into a pair of [`Sizes`].
fn shared(config: &Config) -> usize {
    usize::from(config.cpus() > 1)
}

//! The runs that make a claim's readings, and bring them to the length of a tournament move.

use std::sync::Arc;

use itertools::Itertools;

use super::Design;
use crate::claims::effort::{Size, Sizes};
use crate::claims::{
    Effect, Effort, Factor, Figure, Length, Method, Node, Reading, Run, Series, Settling,
};
use crate::engine::Alternative;
use crate::{Config, Error};

/// The most combinations of documented methods that are tried.
const MAX_METHODS: usize = 32;

/// One way to do each thing for which an engine has several. `None` is its usual way.
type Ways<'a> = Vec<(&'a Alternative, Option<&'a Alternative>)>;

impl Design<'_> {
    /// Each combination of the documented methods, the engine's usual one first.
    pub(super) fn methods(&self, config: &Config) -> Result<Vec<Ways<'_>>, Error> {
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
    pub(super) fn readings(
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
        if config.cpus() == self.engine.max_cpus()
            && let Some(gain) = self.shared_gain(config.cpus())?
        {
            return Ok((self.run(config, own), Factor::new([gain])));
        }
        if self.setup(config, own).command() == self.setup(&home, own).command() {
            own = survey;
        }
        // A short search on every processor has at least the nodes of the survey's on one.
        let from = match config.cpus() {
            cpus if cpus > 1 && cpus == self.engine.max_cpus() => survey.on(own.positions),
            _ => own,
        };
        let steps = [[survey, from], [longest, survey.on(longest.positions)]].into_iter();
        let steps = steps.filter(|[to, from]| to != from);
        let scale = Factor::new(steps.map(|sizes| sizes.map(|size| self.run(&home, size))));
        Ok((self.run(config, own), scale))
    }

    /// Searches of tournament length and those of a reading, on all the processors of the engine's
    /// usual machine, if a reading on `cpus` is shared and short and the study affords both.
    pub(super) fn shared_gain(&self, cpus: usize) -> Result<Option<[Arc<Run>; 2]>, Error> {
        let (series, own) = (&self.sizes.series[1], self.sizes.reading[1]);
        let last = series[series.len() - 1];
        if cpus == 1 || !self.is_tournament_length(last) || last.length == own.length {
            return Ok(None);
        }
        let all = self.at_home(self.engine.max_cpus())?;
        Ok(Some(
            [last, own.on(last.positions)].map(|size| self.run(&all, size)),
        ))
    }

    fn is_tournament_length(&self, size: Size) -> bool {
        size.length == Length::Time(self.figure.move_time())
    }

    pub(super) fn series(&self, config: &Config) -> Result<Series, Error> {
        let (home, sizes) = (self.at_home(1)?, &self.sizes.series[shared(config)]);
        let subject = match config.cpus() {
            _ if self.is_unscaled() => config.clone(),
            1 => home.clone(),
            _ => self.at_home(self.engine.max_cpus())?,
        };
        let runs = Vec::from_iter(sizes.iter().map(|&size| self.run(&subject, size)));
        let (last, own) = (sizes[sizes.len() - 1], self.sizes.reading[shared(config)]);
        let is_checked = self.is_tournament_length(last) && last.length != own.length;
        let check = runs.last_chunk().filter(|_| is_checked);
        let check =
            check.map(|[shorter, longest]| Factor::new([[longest, shorter].map(Arc::clone)]));
        Ok(Series { runs, check })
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
}

/// The index into a pair of [`Sizes`].
fn shared(config: &Config) -> usize {
    usize::from(config.cpus() > 1)
}

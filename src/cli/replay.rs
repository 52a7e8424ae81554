//! `ironmate replay`

use std::ops::RangeInclusive;
use std::path::PathBuf;

use ironmate::Executor;
use ironmate::chess::{Collection, Game, period_source};

use ironmate::files::read_source;
use ironmate::game::Side;
use ironmate::replay::{TOURNAMENT_TIME, Turn, report, sides_played_by, usual_baselines};
use ironmate::{Engine, Limits};
use itertools::Itertools;

use super::args::{DamageArgs, EngineArgs, JobsArgs, LimitsArgs, built_in_parser};
use super::output::{FormatArgs, print};
use super::{Failure, Outcome, files};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Sides {
    White,
    Black,
    Both,
}

#[derive(clap::Args)]
#[command(after_help = "\
Each move gets three minutes of simulated time unless a limit is given. Other engines search the
same moves with as many nodes, to show how often any engine would agree.

  ironmate replay ostrich --game kaissa --moves 35,39")]
pub struct Args {
    #[command(flatten)]
    engine: EngineArgs,
    /// A PGN file [default: the built-in period games that the program played]
    #[arg(value_name = "GAMES.pgn", help_heading = "Games")]
    file: Option<PathBuf>,
    /// Only the game of this number, or those with this in their players, event, site or date
    #[arg(long, value_name = "WHICH", help_heading = "Games")]
    game: Option<String>,
    /// Whose moves to compare [default: the program's own if it played, else both]
    #[arg(long, ignore_case = true, help_heading = "Games")]
    side: Option<Sides>,
    /// Only these moves, such as 35,39 or 20-30
    #[arg(long, value_name = "NUMBERS", value_delimiter = ',', value_parser = parse_range, help_heading = "Games")]
    moves: Vec<RangeInclusive<u16>>,
    /// List the games, and search nothing
    #[arg(long, conflicts_with_all = ["json", "csv"], help_heading = "Games")]
    list: bool,
    #[command(flatten, next_help_heading = "Games")]
    damage: DamageArgs,
    /// The engines to compare its agreement with [default: those that reconstruct other programs]
    #[arg(long, value_name = "ENGINES", value_delimiter = ',', value_parser = built_in_parser(), help_heading = "Baselines")]
    baselines: Vec<Engine>,
    /// Compare it with no other engine
    #[arg(long, conflicts_with = "baselines", help_heading = "Baselines")]
    no_baselines: bool,
    #[command(flatten)]
    limits: LimitsArgs,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    jobs: JobsArgs,
}

pub fn run(args: &Args) -> Outcome {
    let limits = args.limits.given().unwrap_or(Limits::time(TOURNAMENT_TIME));
    let config = args.engine.config(limits.time.is_some())?;
    let collection = args.collection()?;
    if args.list {
        let titles = collection.games().iter().map(|game| game.title() + "\n");
        return print(titles.collect::<String>().as_bytes());
    }
    let games = args.choose_games(&collection, config.engine());
    let engine = config.engine();
    let turns = || games.iter().flat_map(|&game| args.turns(game, engine));
    let count = turns().count();
    if count == 0 {
        return Err(Failure::usage("there is no such move to replay"));
    }
    let baselines = args.baselines(engine);
    let compared = args.jobs.run(count, |batch| {
        batch.map(turns(), |(game, turn)| {
            let comparison = turn.compare(&config, &limits)?;
            (comparison.with_baselines(&baselines, &limits)).map(|it| (game, it))
        })
    })?;

    args.format
        .print(&report(&config, &limits, &baselines, &compared)?)
}

impl Args {
    fn baselines(&self, engine: &Engine) -> Vec<Engine> {
        if self.baselines.is_empty() && !self.no_baselines {
            return usual_baselines(engine);
        }
        let named = self.baselines.iter().unique_by(|&it| it.name());
        named.cloned().collect()
    }

    fn collection(&self) -> Result<Collection, Failure> {
        let Some(path) = &self.file else {
            return self.damage.read(&period_source(), self.game.as_deref());
        };
        let collection = (self.damage).read(&read_source(path)?, self.game.as_deref())?;
        match collection.games() {
            [] => Err(files::failure(path, "it holds positions, and no game")),
            _ => Ok(collection),
        }
    }

    /// All that were read, but of the period games only the program's own unless some were picked.
    fn choose_games<'a>(&self, collection: &'a Collection, engine: &Engine) -> Vec<&'a Game> {
        let all = || collection.games().iter();
        let is_own = |game: &Game| !sides_played_by(engine, game).is_empty();
        let only_own = self.file.is_none() && self.game.is_none() && all().any(is_own);
        all().filter(|game| !only_own || is_own(game)).collect()
    }

    fn turns<'a>(
        &self,
        game: &'a Game,
        engine: &Engine,
    ) -> impl Iterator<Item = (&'a Game, Turn)> + Send {
        let sides = match (self.side, sides_played_by(engine, game)) {
            (Some(Sides::White), _) => vec![Side::White],
            (Some(Sides::Black), _) => vec![Side::Black],
            (None, own) if !own.is_empty() => own,
            _ => Side::BOTH.into(),
        };
        let is_wanted = move |turn: &Turn| {
            let number = turn.position.move_number();
            sides.contains(&Side::to_move(&turn.position))
                && (self.moves.is_empty() || self.moves.iter().any(|n| n.contains(&number)))
        };
        Turn::all(game)
            .filter(is_wanted)
            .map(move |turn| (game, turn))
    }
}

fn parse_range(text: &str) -> Result<RangeInclusive<u16>, String> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err("expected a move number, or a range such as 20-30".into()),
    }
}

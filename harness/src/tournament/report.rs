//! The results of a match or a round robin, as tables and as JSON.

use itertools::{Itertools, chain};
use serde_json::{Value, json};

use super::{Contestant, CrossTable, RoundRobin, StandsFor, Tally};
use crate::fields::merge;
use crate::game::short_name;
use crate::report::{Table, counted, rounded};
use crate::{Error, Report};

impl RoundRobin {
    /// The report of an event of two sides, for the first. Its openings came from `seed`.
    pub fn match_report(&self, results: &CrossTable, seed: u64) -> Result<Report, Error> {
        let ([a, b], tally) = ([0, 1].map(|at| &self.contestants()[at]), results.overall());
        let games = results.games();
        let document = merge([
            json!({ "a": side_fields(a)?, "b": side_fields(b)?, "seed": seed }),
            json!({ "adjudicate": self.adjudicates() }),
            json!(tally),
            json!({ "score": tally.score(), "elo": tally.elo(), "games": games }),
        ]);
        let [a, b] = [a, b].map(|side| {
            let machine = side.entrant.machine_label();
            let meaning = (side.stands_for.as_ref()).map(|it| format!(", standing for {it}"));
            let meaning = meaning.unwrap_or_default();
            format!("{} on {machine}, at {}{meaning}", side.name, side.control)
        });
        let (score, elo, failures) = (100.0 * tally.score(), tally.elo(), failures(&tally));
        let text = format!(
            "A  {a}\nB  {b}\n\nA scored {tally} ({score:.1}%)\nElo difference {elo}, at 95%\n{failures}"
        );
        Ok(Report::new(text, document, games))
    }

    /// The report of an event of any size, with its cross table. Its openings came from `seed`.
    pub fn report(&self, results: &CrossTable, seed: u64) -> Result<Report, Error> {
        let standing = |place: usize| {
            let side = side_fields(&self.contestants()[place])?;
            Ok::<_, Error>(merge([side, score_fields(&results.total(place))]))
        };
        let standings: Vec<_> = results
            .standings()
            .into_iter()
            .map(standing)
            .try_collect()?;
        let pairing = |pair: [usize; 2]| {
            let [a, b] = pair.map(|place| &self.contestants()[place].name);
            let tally = results.between(pair[0], pair[1]);
            let elo = json!({ "elo": tally.elo() });
            merge([json!({ "a": a, "b": b }), score_fields(&tally), elo])
        };
        let (overall, games) = (results.overall(), results.games());
        let text = format!(
            "{}\n{}{}\n{}; ranges are at 95%\n{}",
            self.cross_table(results),
            self.stand_ins(results),
            self.matches(results),
            counted(overall.games(), "game"),
            failures(&overall)
        );
        let document = json!({
            "seed": seed,
            "adjudicate": self.adjudicates(),
            "standings": standings,
            "pairings": self.pairings().map(pairing).collect_vec(),
            "time_losses": overall.time_losses,
            "illegal_moves": overall.illegal_moves,
            "faults": overall.faults,
            "games": games,
        });
        Ok(Report::new(text, document, games))
    }

    fn cross_table(&self, results: &CrossTable) -> Table {
        let standings = results.standings();
        let numbers = (1..=standings.len()).map(|n| format!(">{n}"));
        let first = [">", "Side", "Machine", "Time"].map(String::from);
        let last = [">Points", ">Score", "Range"].map(String::from);
        let rows = (1..).zip(&standings).map(|(rank, &place)| {
            let (side, total) = (&self.contestants()[place], results.total(place));
            let against = move |&opponent: &usize| match opponent == place {
                true => "-".to_owned(),
                false => format!("{:.1}", results.between(place, opponent).points()),
            };
            let [low, high] = total.score_range().map(|share| 100.0 * share);
            let (machine, control) = (side.entrant.machine_label(), side.control.to_string());
            let who = [format!("{rank}"), side.name.clone(), machine, control];
            let score = [
                format!("{:.1}/{}", total.points(), total.games()),
                format!("{:.1}%", 100.0 * total.score()),
                format!("{low:.0}% to {high:.0}%"),
            ];
            chain![who, standings.iter().map(against), score]
        });
        Table::of(&chain![first, numbers, last].collect_vec(), rows)
    }

    /// A table of what the counts of nodes stand for, if any stands for a time.
    fn stand_ins(&self, results: &CrossTable) -> String {
        let row = |place: usize| {
            let side = &self.contestants()[place];
            let stands_for = side.stands_for.as_ref()?;
            let (name, rate) = (short_name(&side.name), rounded(Some(stands_for.nps)));
            Some([name, side.control.to_string(), stands_for.to_string(), rate])
        };
        let rows = results
            .standings()
            .into_iter()
            .filter_map(row)
            .collect_vec();
        let headings = ["Side", ">Control", "Stands for", ">Nodes a second"];
        match rows.is_empty() {
            true => String::new(),
            false => format!("{}\n", Table::of(&headings, rows)),
        }
    }

    /// Each match, for the side that finished higher.
    fn matches(&self, results: &CrossTable) -> Table {
        let standings = results.standings();
        let rows = self.pairings().map(|ranks| {
            let pair = ranks.map(|rank| standings[rank]);
            let [side, opponent] = pair.map(|at| short_name(&self.contestants()[at].name));
            let tally = results.between(pair[0], pair[1]);
            [side, opponent, tally.to_string(), tally.elo().to_string()]
        });
        Table::of(&["Side", "Against", "Result", "Elo difference"], rows)
    }
}

fn side_fields(side: &Contestant) -> Result<Value, Error> {
    let own = json!({
        "name": side.name,
        "time_control": side.control.to_string(),
        "stands_for": side.stands_for.as_ref().map(StandsFor::fields).transpose()?,
    });
    Ok(merge([own, side.entrant.fields()?]))
}

/// A line that counts the games that were not decided on the board.
fn failures(tally: &Tally) -> String {
    format!(
        "Time losses {}, illegal moves {}, guest faults {}\n",
        tally.time_losses, tally.illegal_moves, tally.faults,
    )
}

fn score_fields(tally: &Tally) -> Value {
    let [low, high] = tally.score_range();
    json!({
        "wins": tally.wins,
        "draws": tally.draws,
        "losses": tally.losses,
        "points": tally.points(),
        "score": tally.score(),
        "score_low": low,
        "score_high": high,
    })
}

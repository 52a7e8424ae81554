//! What the reports say.

use itertools::{Itertools, chain};

use super::words::{self, approximate, between};
use super::{across, charts, lengths};
use crate::Error;
use crate::chess::Phase;
use crate::claims::{
    Budget, Claim, ESTIMATED_FACTOR, Evidence, HEADROOM, RECALLED_FACTOR, Results, Run,
    SETTLED_WITHIN, SpeedUp, TOLERANCE, Totals,
};
use crate::profile::Group;
use crate::report::{Page, Sheet, Table, counted, grouped};

pub fn preface(sheet: &mut impl Sheet, results: &Results) {
    sheet.paragraph(
        "The engines are reconstructions from published descriptions, not the original programs. \
         Nothing is tuned to a claim: no timing, node count or delay was fitted to one. The \
         engines' code was made faster with the figures in view, though, so a close match is not \
         a blind prediction.",
    );
    let engines = results.runs.iter().map(|run| run.config.engine());
    let paths = engines.filter_map(|it| it.path()).unique().join(", ");
    if !paths.is_empty() {
        sheet.paragraph(&format!(
            "That is said of the built-in engines, and not of {paths}."
        ));
    }
}

pub fn rule(sheet: &mut impl Sheet) {
    sheet.heading("The rule");
    let attainable = format!(
        "Could a program of this description reach the figure on that hardware? Yes, if ours \
         does. No, if the figure is more than {HEADROOM} times the top of our range. Otherwise it \
         is open."
    );
    let reproduced = format!(
        "Does ours run at about that rate? Yes, if it is within a factor of {TOLERANCE} either \
         way. A split of time is asked only this, of every share. A figure from a machine that \
         has no model is asked only this too, of its instructions a node: that is a comparison \
         across machines."
    );
    let verdict = "Consistent, if it is reproduced. If not, the first answer decides: attainable \
                   (yes), undecided (open or not asked) or implausible (no). Where a source does \
                   not say how many CPUs were used, one and all are each judged, and the claim \
                   gets the better answer to each question.";
    let settled = format!(
        "Neither question is answered from a result that still moves with the length of the \
         search. It must come from searches of three minutes, as in a tournament, or be within {} \
         of that of searches a quarter as long and {} of that of a sixteenth. Otherwise it is \
         unsettled.",
        words::percent(SETTLED_WITHIN[1]),
        words::percent(SETTLED_WITHIN[0]),
    );
    sheet.facts(&[
        ("Attainable?", attainable),
        ("Reproduced?", reproduced),
        ("Verdict", verdict.into()),
        ("Settled?", settled),
    ]);
}

pub fn summary(sheet: &mut impl Sheet, results: &Results) {
    let mut rows = Vec::new();
    let on_own_machine = || results.tested().filter(|(_, e)| !e.is_across_machines());
    for (claim, evidence) in on_own_machine() {
        for reading in &evidence.readings {
            let run = &reading.run;
            let [documented, simulated, range] = match (claim.shares, evidence.shares_of(run)) {
                (Some(theirs), Some(ours)) => {
                    let [theirs, ours] = [theirs.fractions(), ours].map(words::split);
                    [theirs, ours, String::new()]
                }
                _ => [
                    claim.nps().map(words::documented).unwrap_or_default(),
                    approximate(run.nps()),
                    between(evidence.range()),
                ],
            };
            let judgement = evidence.judgement_of(reading);
            rows.push(vec![
                claim.id.clone(),
                run.config.machine_label(),
                documented,
                simulated,
                range,
                words::attainable(judgement).unwrap_or_default(),
                words::reproduced(judgement).unwrap_or_default().into(),
                evidence.verdict_of(reading).to_string(),
            ]);
        }
    }
    if !rows.is_empty() {
        sheet.heading("Findings, in nodes a second");
        let figures = ["Claim", "Machine", ">Documented", ">Simulated", ">Range"];
        let answers = ["Attainable", "Reproduced", "Verdict"];
        sheet.table(Table::of(&[&figures[..], &answers].concat(), rows));
        lengths::summary(sheet, on_own_machine());
    }
    across::summary(sheet, results);
}

pub fn finding(sheet: &mut impl Sheet, claim: &Claim, evidence: &Evidence) -> Result<(), Error> {
    let (run, verdict) = (evidence.headline(), words::verdict(evidence));
    let (id, program, year) = (&claim.id, &claim.program, claim.year);
    sheet.heading(&format!("{id}: {program}, {year}: {verdict}"));
    let processors = claim
        .processors
        .map_or("CPUs in use not stated".into(), |n| counted(n, "CPU"));
    let readings: Vec<String> = evidence.reading_runs().map(words::cpus).collect();
    let simulated = format!(
        "{}, reconstructed, on {}. {}",
        run.config.engine().label(),
        readings.join(" and on "),
        run.config.machine().description(),
    );
    let mut facts = vec![
        ("Figure", claim.figure.clone()),
        ("Source", claim.source.clone()),
        ("Made for", format!("{}; {processors}", claim.machine)),
        ("Simulated", simulated),
    ];
    facts.extend(claim.note.clone().map(|note| ("Note", note)));
    facts.extend(across::answers(claim, evidence).unwrap_or_else(|| answers(claim, evidence)));
    facts.extend(lengths::withheld(evidence).map(|why| ("Unsettled", why)));
    if let Some(most) = evidence.sensitivities.first() {
        let factors = words::factors(most.factors());
        facts.push(("Moved most by", format!("{} ({factors})", most.input)));
    }
    let command = words::command_for(claim, run)?;
    let image = run.config.rom()?.fingerprint();
    facts.push(("To repeat", format!("{command} (image {image})")));
    sheet.facts(&facts);
    claim.url.iter().for_each(|url| sheet.link(url));
    match claim.nps() {
        Some(_) if evidence.is_across_machines() => across::counts(sheet, evidence),
        Some(nps) => rates(sheet, nps, evidence),
        None => time_split(sheet, claim, evidence),
    }
    lengths::table(sheet, evidence);
    sensitivity(sheet, claim, evidence);
    Ok(())
}

/// The two answers, with the figures that they rest on.
fn answers(claim: &Claim, evidence: &Evidence) -> Vec<(&'static str, String)> {
    let judgement = evidence.judgement();
    let on_each = |describe: &dyn Fn(&Run) -> Option<String>| {
        let each = |run: &Run| Some(format!("{} on {}", describe(run)?, words::cpus(run)));
        evidence.reading_runs().filter_map(each).join(", and ")
    };
    let reproduced = |ours: String| {
        let answer = words::reproduced(judgement).unwrap_or(words::WITHHELD);
        ("Reproduced?", format!("{answer}: ours is {ours}"))
    };
    let Some(nps) = claim.nps() else {
        let splits = on_each(&|run| evidence.shares_of(run).map(words::split));
        return vec![reproduced(splits)];
    };
    let [low, high] = evidence.range();
    let place = match nps {
        nps if nps < low => "below".to_owned(),
        nps if nps <= high => "within".to_owned(),
        nps => format!("{} times the top of", approximate(nps / high)),
    };
    let attainable = format!(
        "{}: ours makes {}. The figure of {} is {place} our range of {}",
        words::attainable(judgement).unwrap_or(words::WITHHELD.into()),
        on_each(&|run| Some(format!("{} nodes a second", approximate(run.nps())))),
        words::documented(nps),
        between([low, high]),
    );
    let ratio = |run: &Run| Some(format!("{} times the figure", approximate(run.nps() / nps)));
    vec![("Attainable?", attainable), reproduced(on_each(&ratio))]
}

fn rates(sheet: &mut impl Sheet, nps: f64, evidence: &Evidence) {
    let row = |name: &str, cell: &dyn Fn(&Run) -> Option<String>| -> Option<Vec<_>> {
        let cells = evidence.reading_runs().map(cell);
        [Some(name.to_owned())].into_iter().chain(cells).collect()
    };
    let mut table = |corner: &str, rows: Vec<Option<Vec<_>>>| {
        let columns = (evidence.reading_runs()).map(|run| format!(">{}", words::cpus(run)));
        let headings = chain![[corner.to_owned()], columns].collect_vec();
        sheet.table(Table::of(&headings, rows.into_iter().flatten()));
    };

    let per_second = |name, count: fn(Totals) -> u64| {
        row(name, &|run| {
            Some(approximate(run.totals().rate_of(count(run.totals()))))
        })
    };
    let rows = vec![
        per_second("moves made", |totals| totals.nodes),
        per_second("leaves evaluated", |totals| totals.leaves),
        per_second("moves generated", |totals| totals.generated),
    ];
    table("Rate, if nodes are", rows);

    let by_phase = |cell: fn((f64, [f64; 2])) -> String| {
        Phase::ALL.map(|phase| row(&phase.to_string(), &|run| run.nps_in(phase).map(cell)))
    };
    table(
        "Rate in the",
        by_phase(|(mean, _)| approximate(mean)).into(),
    );
    table(
        "Its spread in the",
        by_phase(|(_, ends)| between(ends)).into(),
    );

    let compare = |name, part: fn(Budget) -> Option<f64>| {
        row(name, &|run| {
            let at = |nps| part(Budget::at(run, nps)).map(approximate);
            Some(format!("{} / {}", at(nps)?, at(run.nps())?))
        })
    };
    let rows = vec![
        compare("instructions", |budget| Some(budget.instructions)),
        compare("clocks", |budget| budget.clocks),
        compare("microseconds", |budget| Some(budget.nanos / 1000.0)),
    ];
    table("A node: allowed / used", rows);
}

fn time_split(sheet: &mut impl Sheet, claim: &Claim, evidence: &Evidence) {
    let names = (evidence.readings.iter().map(|_| "simulated"))
        .chain(["all inputs slow", "all inputs fast"]);
    let ours = names.zip(evidence.full_runs()).filter_map(|(name, run)| {
        let shares = evidence.shares_of(run)?;
        Some((format!("{name}, {}", words::cpus(run)), shares))
    });
    let theirs = claim.shares.map(|s| ("documented".into(), s.fractions()));
    let splits: Vec<_> = theirs.into_iter().chain(ours).collect();
    let rows =
        (splits.iter()).map(|(name, shares)| chain![[name.clone()], shares.map(words::percent)]);
    let [first, second, third] = Group::ALL.map(|group| format!(">{group}"));
    let headings = ["Share of the time", &first, &second, &third];
    sheet.figure(&charts::time_split(&splits), Table::of(&headings, rows));
}

fn sensitivity(sheet: &mut impl Sheet, claim: &Claim, evidence: &Evidence) {
    let mut rows = Vec::new();
    for sensitivity in &evidence.sensitivities {
        let changes = sensitivity.effects.iter().map(|e| &e.change).join(", ");
        let factors = words::factors(sensitivity.factors());
        rows.push(vec![sensitivity.input.into(), changes, factors]);
    }
    let chart = charts::sensitivity(claim, evidence);
    sheet.figure(&chart, Table::of(&["Input", "Change", "Effect"], rows));
}

pub fn speed_ups(sheet: &mut impl Sheet, speed_ups: &[SpeedUp]) {
    if speed_ups.is_empty() {
        return;
    }
    let row = |speed_up: &SpeedUp| {
        let two_places = |ratio: f64| format!("{ratio:.2}");
        vec![
            speed_up.run.config.engine().label(),
            speed_up.run.config.machine_label(),
            approximate(speed_up.run.nps()),
            two_places(speed_up.in_rate),
            (speed_up.in_time_to_depth).map_or(String::new(), two_places),
        ]
    };
    sheet.heading("Parallel speed-ups");
    let headings = [
        "Engine",
        "Machine",
        ">Nodes/s",
        ">In rate",
        ">In time to depth",
    ];
    let rows = speed_ups.iter().map(row);
    sheet.figure(&charts::speed_ups(speed_ups), Table::of(&headings, rows));
}

pub fn citation(claim: &Claim) -> String {
    let (program, year, machine) = (&claim.program, claim.year, &claim.machine);
    let (figure, source) = (&claim.figure, &claim.source);
    format!("{program}, {year}, {machine}: {figure} ({source}).")
}

pub fn untested(sheet: &mut impl Sheet, results: &Results) {
    let entries: Vec<(&str, String)> = (results.findings.iter())
        .filter_map(|finding| {
            let (claim, reason) = (&finding.claim, finding.evidence.as_ref().err()?);
            let entry = format!("{} Untested: {reason}.", citation(claim));
            Some((&claim.id[..], entry))
        })
        .collect();
    if !entries.is_empty() {
        sheet.heading("Not tested yet");
        sheet.facts(&entries);
    }
}

pub fn method(sheet: &mut impl Sheet, results: &Results) {
    if results.runs.is_empty() {
        return;
    }
    sheet.heading("Method");
    sheet.paragraph(&format!(
        "Ironmate {} searched {} to a fixed time or number of nodes, each on a fresh machine and without \
         the book. A rate is all the nodes over all the simulated time, and a node is one legal \
         move made. No built-in source says what it meant by a node. Several processors wait \
         for each other less as a search grows, so each result is also measured with searches a \
         quarter and a sixteenth as long.",
        env!("CARGO_PKG_VERSION"),
        counted(results.positions.len(), "position"),
    ));
    sheet.paragraph(&format!(
        "The ends of a range are two more runs, with every uncertain input at its slow end and at \
         its fast end: recalled times by a factor of {RECALLED_FACTOR}, estimated times by \
         {ESTIMATED_FACTOR}, the other type of memory, the fewest or most CPUs, and at the slow \
         end the compiler's optimiser off. It is a pair of bounds, not a confidence interval. The \
         effect of one input comes from shorter runs that differ in it alone. The length of the \
         searches is shown among the effects, but is no part of the range."
    ));
}

/// The positions, and the commands that repeat the rates and their ranges.
pub fn appendix(page: &mut Page, results: &Results) -> Result<(), Error> {
    if results.runs.is_empty() {
        return Ok(());
    }
    let positions = results.positions.iter().map(|record| {
        let phase = Phase::of(&record.position).to_string();
        [record.label(), phase, record.position.fen()]
    });
    let table = Table::of(&["Position", "Stage", "FEN"], positions);
    page.folded("The positions", |page| page.table(table));
    let mut commands = String::new();
    let full = || results.tested().flat_map(|(_, e)| e.full_runs());
    let is_full = |run: &Run| full().any(|full| std::ptr::eq(full, run));
    for run in results.runs.iter().filter(|run| is_full(run)) {
        let nps = grouped(run.nps().round() as u64);
        let image = run.config.rom()?.fingerprint();
        commands += &format!("{}  # {nps}/s, image {image}\n", words::command(run)?);
    }
    page.folded("The commands that repeat each rate and range", |page| {
        page.paragraph("Add any positions of your own. The JSON has the shorter runs too.");
        page.preformatted(&commands);
    });
    Ok(())
}

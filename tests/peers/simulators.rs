//! Guest instructions in a second of wall time, beside SIMH's in the same round.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use ironmate::chess::Position;
use ironmate::{Config, Engine, Limits};
use serde_json::{Value, json};

use crate::Outcome;
use crate::dgnova::Simh;
use crate::trials::{ROUNDS, Trial, spread, timed};

const OSTRICH_SET_UP: [&str; 3] = ["NEW", "SET BOOK 0", "MOVE E2E4"];
const OSTRICH_SEARCH: &str = "GO NODES 100000";
const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
const NOVA_SEARCH: Duration = Duration::from_secs(120);
const CRAY_SEARCH: Duration = Duration::from_secs(8);
const HOUR: sim_nova::Time = sim_nova::Time::from_secs(3600);

/// What a row runs.
enum Work {
    /// A tape of `sim-nova/tests/data`, here and on SIMH.
    Tape(&'static str),
    /// One search by Ostrich, here and on SIMH.
    Ostrich,
    /// A program of `sim-cray/tests/data`.
    Kernel(&'static str),
    /// A search of Kiwipete from power-on, for so much simulated time.
    Search(Box<Config>, Duration),
}

impl Work {
    fn search(
        engine: &str,
        cpus: usize,
        settings: &[(&str, &str)],
        time: Duration,
    ) -> Outcome<Self> {
        let config = Config::new(Engine::named(engine)?).with_cpus(cpus)?;
        let mut machine = config.machine().clone();
        for (name, value) in settings {
            machine.set(name, value)?;
        }
        let config = config.with_machine(machine)?.without_book();
        Ok(Self::Search(Box::new(config), time))
    }

    /// Our trial, and SIMH's rate if it can do the same work.
    fn run(&self) -> Outcome<(Trial, Option<f64>)> {
        let (trial, simh) = match self {
            Self::Tape(name) => run_tape(name)?,
            Self::Ostrich => run_ostrich()?,
            Self::Kernel(name) => return Ok((run_kernel(name)?, None)),
            Self::Search(config, time) => return Ok((run_search(config, *time)?, None)),
        };
        Ok((trial, Some(trial.instructions as f64 / simh.as_secs_f64())))
    }
}

/// The rows. SIMH's rate on the first is the yardstick for work that SIMH cannot do.
fn rows() -> Outcome<Vec<(&'static str, Work)>> {
    let lachex = |cpus, settings| Work::search("lachex", cpus, settings, CRAY_SEARCH);
    Ok(vec![
        ("Nova, `sieve.ab`", Work::Tape("sieve")),
        ("Nova, `sort.ab`", Work::Tape("sort")),
        ("Nova, `queens.ab`", Work::Tape("queens")),
        ("Nova, Ostrich", Work::Ostrich),
        (
            "Eight Novas, Ostrich",
            Work::search("ostrich", 8, &[], NOVA_SEARCH)?,
        ),
        ("X-MP, `scalar.cal`", Work::Kernel("scalar")),
        ("X-MP, `vector.cal`", Work::Kernel("vector")),
        ("X-MP, Lachex on one CPU", lachex(1, &[])?),
        ("X-MP, Lachex on four CPUs", lachex(4, &[])?),
        (
            "X-MP, Lachex on four CPUs, `interleave=1024`",
            lachex(4, &[("interleave", "1024")])?,
        ),
    ])
}

/// Each round runs every row, so that a change in the host's load falls on all of them.
pub fn measure() -> Outcome<Vec<Value>> {
    let rows = rows()?;
    let round = |_| rows.iter().map(|(_, work)| work.run()).collect();
    let rounds: Vec<Vec<_>> = (0..ROUNDS).map(round).collect::<Outcome<_>>()?;
    let summary = |(row, (program, _)): (usize, &(&str, Work))| {
        let trials = || rounds.iter().map(|round| round[row].0);
        let simh = || (rounds.iter()).filter_map(|round| round[row].1.or(round[0].1));
        json!({
            "program": program,
            "rate": spread(trials().map(Trial::rate)),
            "simh_runs_it": rounds[0][row].1.is_some(),
            "simh_rate": spread(simh()),
            "ratio": spread(trials().zip(simh()).map(|(trial, simh)| trial.rate() / simh)),
            "speed": spread(trials().map(Trial::speed)),
        })
    };
    Ok(rows.iter().enumerate().map(summary).collect())
}

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn boot_nova(tape: &[u8]) -> Outcome<sim_nova::Machine> {
    let mut nova = sim_nova::Machine::new(sim_nova::Model::default());
    nova.load(&sim_nova::Tape::from_bytes(tape)?);
    Ok(nova)
}

/// Runs until the Nova halts or waits for a key, and returns what it printed.
fn run_nova(nova: &mut sim_nova::Machine) -> (Trial, Vec<u8>) {
    let (instructions, began) = (nova.instructions(), nova.elapsed());
    let (_, wall) = timed(|| nova.run(began + HOUR));
    let trial = Trial {
        instructions: nova.instructions() - instructions,
        simulated: (nova.elapsed() - began).into(),
        wall,
    };
    (trial, nova.console().take_output())
}

/// Our trial and SIMH's time. Both have to print the right answer.
fn run_tape(name: &str) -> Outcome<(Trial, Duration)> {
    let path = in_project(&format!("sim-nova/tests/data/{name}.ab"));
    let (tape, answer) = (fs::read(&path)?, fs::read(path.with_extension("expected"))?);
    let (on_simh, simh) = run_on_simh(&tape)?;
    let (trial, printed) = run_nova(&mut boot_nova(&tape)?);
    if printed != answer || !on_simh.contains(str::from_utf8(&answer)?.trim()) {
        return Err(format!("{name}.ab printed the wrong answer").into());
    }
    Ok((trial, simh))
}

/// What SIMH prints, and its time less that of starting and loading the tape.
fn run_on_simh(tape: &[u8]) -> Outcome<(String, Duration)> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("program.ab"), tape)?;
    let run = |order: &str| -> Outcome<_> {
        let script = format!("set cpu mdv\nset cpu 32k\nload program.ab\n{order}\nquit\n");
        fs::write(folder.path().join("run.ini"), script)?;
        let mut simh = Command::new("dgnova");
        simh.arg("run.ini")
            .current_dir(&folder)
            .stdin(Stdio::null());
        let (output, wall) = timed(|| simh.output());
        let output = output
            .map_err(|cause| format!("cannot run dgnova: {cause}. It is in the package simh"))?;
        Ok((String::from_utf8(output.stdout)?, wall))
    };
    let ((_, start_up), (printed, whole)) = (run("step 1")?, run("cont")?);
    Ok((printed, whole.saturating_sub(start_up)))
}

/// Our trial and SIMH's time, for one search on which they have to agree.
fn run_ostrich() -> Outcome<(Trial, Duration)> {
    let (tape, folder) = (
        fs::read(in_project("roms/ostrich.ab"))?,
        tempfile::tempdir()?,
    );
    let (mut simh, mut nova) = (Simh::boot(&tape, folder.path()), boot_nova(&tape)?);
    let mut ask_ours = |request| {
        nova.console().type_bytes(format!("{request}\r").as_bytes());
        run_nova(&mut nova)
    };
    for request in OSTRICH_SET_UP {
        simh.ask(request);
        ask_ours(request);
    }
    let (reply, simh_time) = timed(|| simh.ask(OSTRICH_SEARCH));
    // SIMH keeps a core busy while its guest waits.
    drop(simh);
    let (trial, printed) = ask_ours(OSTRICH_SEARCH);
    if !str::from_utf8(&printed)?.lines().eq(&reply) {
        return Err("Ostrich answered differently on SIMH".into());
    }
    Ok((trial, simh_time))
}

fn run_kernel(name: &str) -> Outcome<Trial> {
    use sim_cray::{Machine, Model, Stop, Time, assemble};
    let source = fs::read_to_string(in_project(&format!("sim-cray/tests/data/{name}.cal")))?;
    let mut cray = Machine::new(Model::default(), 1)?;
    cray.load(assemble(&source)?.image())?;
    match timed(|| cray.run(Time::from_secs(60))) {
        (Stop::Exit, wall) => Ok(Trial {
            instructions: cray.instructions(),
            simulated: cray.elapsed().into(),
            wall,
        }),
        (other, _) => Err(format!("{name}.cal did not finish: {other:?}").into()),
    }
}

fn run_search(config: &Config, time: Duration) -> Outcome<Trial> {
    let mut session = config.boot_at(&Position::from_fen(KIWIPETE)?)?;
    Trial::of_search(&mut session, &Limits::time(time))
}

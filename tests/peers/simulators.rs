//! Guest instructions in a second of host CPU time, here and on SIMH.

use std::fs;
use std::io::read_to_string;
use std::path::{Path, PathBuf};
use std::process::{self, Command, Stdio};

use ironmate::chess::Position;
use ironmate::{Config, Engine, Limits};
use serde_json::{Value, json};

use crate::Outcome;
use crate::dgnova::Simh;
use crate::host::{best, cpu_seconds, timed};

const OSTRICH_SET_UP: [&str; 3] = ["NEW", "SET BOOK 0", "MOVE E2E4"];
const OSTRICH_SEARCH: &str = "GO NODES 100000";
/// Kiwipete.
const LACHEX_POSITION: &str =
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
const LACHEX_NODES: u64 = 100_000;
const HOUR: sim_nova::Time = sim_nova::Time::from_secs(3600);

pub fn measure() -> Outcome<Vec<Value>> {
    let tapes = ["sieve", "sort", "queens"];
    let rates = tapes.iter().map(|name| tape_rates(name));
    let mut rates = rates.collect::<Outcome<Vec<_>>>()?;
    let yardstick = rates[0].1;
    rates.push(ostrich_rates()?);

    let mut rows = Vec::new();
    let names = ["`sieve.ab`", "`sort.ab`", "`queens.ab`", "Ostrich's search"];
    for (name, (ours, simh)) in names.iter().zip(rates) {
        rows.push(row(&format!("Nova, {name}"), ours, "SIMH", simh));
    }
    for name in ["scalar", "vector"] {
        let (label, rate) = (format!("X-MP, `{name}.cal`"), kernel_rate(name)?);
        rows.push(row(&label, rate, "SIMH on `sieve.ab`", yardstick));
    }
    for (label, cpus, interleave) in [
        ("one CPU", 1, "1"),
        ("four CPUs", 4, "1"),
        ("four CPUs, `interleave=1024`", 4, "1024"),
    ] {
        let (ours, real) = lachex_rates(cpus, interleave)?;
        let label = format!("X-MP, Lachex on {label}");
        rows.push(row(&label, ours, "the real machine", real));
    }
    Ok(rows)
}

fn row(program: &str, rate: f64, peer: &str, peer_rate: f64) -> Value {
    json!({ "program": program, "rate": rate, "peer": peer, "peer_rate": peer_rate })
}

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn boot_nova(tape: &[u8]) -> Outcome<sim_nova::Machine> {
    let mut nova = sim_nova::Machine::new(sim_nova::Model::default());
    nova.load(&sim_nova::Tape::from_bytes(tape)?);
    Ok(nova)
}

/// Ours and SIMH's. Both have to print the right answer.
fn tape_rates(name: &str) -> Outcome<(f64, f64)> {
    let path = in_project(&format!("sim-nova/tests/data/{name}.ab"));
    let (tape, answer) = (fs::read(&path)?, fs::read(path.with_extension("expected"))?);
    let (printed, simh) = best(|| run_on_simh(&tape))?;
    let (mut nova, ours) = best(|| {
        let mut nova = boot_nova(&tape)?;
        let (_, seconds) = timed(process::id(), || nova.run(HOUR))?;
        Ok((nova, seconds))
    })?;
    if nova.console().take_output() != answer || !printed.contains(str::from_utf8(&answer)?.trim())
    {
        return Err(format!("{name}.ab printed the wrong answer").into());
    }
    let instructions = nova.instructions() as f64;
    Ok((instructions / ours, instructions / simh))
}

fn run_on_simh(tape: &[u8]) -> Outcome<(String, f64)> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("program.ab"), tape)?;
    let script = "set cpu mdv\nset cpu 32k\nload program.ab\ncont\nquit\n";
    fs::write(folder.path().join("run.ini"), script)?;
    let mut simh = Command::new("dgnova")
        .arg("run.ini")
        .current_dir(folder.path())
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .spawn()
        .map_err(|cause| format!("cannot run dgnova: {cause}. It is in the package simh"))?;
    let printed = read_to_string(simh.stdout.take().ok_or("dgnova has no output")?)?;
    let seconds = cpu_seconds(simh.id());
    simh.wait()?;
    Ok((printed, seconds?))
}

/// Ours and SIMH's, for one search on which they have to agree.
fn ostrich_rates() -> Outcome<(f64, f64)> {
    let tape = fs::read(in_project("roms/ostrich.ab"))?;
    let (reply, simh) = best(|| {
        let folder = tempfile::tempdir()?;
        let mut simh = Simh::boot(&tape, folder.path());
        for request in OSTRICH_SET_UP {
            simh.ask(request);
        }
        timed(simh.process.id(), || simh.ask(OSTRICH_SEARCH))
    })?;
    let ((printed, instructions), ours) = best(|| {
        let mut nova = boot_nova(&tape)?;
        let mut ask = |request| {
            let before = nova.instructions();
            nova.console().type_bytes(format!("{request}\r").as_bytes());
            nova.run(nova.elapsed() + HOUR);
            (nova.console().take_output(), nova.instructions() - before)
        };
        for request in OSTRICH_SET_UP {
            ask(request);
        }
        timed(process::id(), || ask(OSTRICH_SEARCH))
    })?;
    if !str::from_utf8(&printed)?.lines().eq(&reply) {
        return Err("Ostrich answered differently on SIMH".into());
    }
    Ok((instructions as f64 / ours, instructions as f64 / simh))
}

fn kernel_rate(name: &str) -> Outcome<f64> {
    use sim_cray::{Machine, Model, Stop, Time, assemble};
    let source = fs::read_to_string(in_project(&format!("sim-cray/tests/data/{name}.cal")))?;
    let assembly = assemble(&source)?;
    let (instructions, seconds) = best(|| {
        let mut cray = Machine::new(Model::default(), 1)?;
        cray.load(assembly.image())?;
        match timed(process::id(), || cray.run(Time::from_secs(60)))? {
            (Stop::Exit, seconds) => Ok((cray.instructions(), seconds)),
            (other, _) => Err(format!("{name}.cal did not finish: {other:?}").into()),
        }
    })?;
    Ok(instructions as f64 / seconds)
}

/// Ours and the simulated machine's, for one search from power-on.
fn lachex_rates(cpus: usize, interleave: &str) -> Outcome<(f64, f64)> {
    let config = Config::new(Engine::named("lachex")?).with_cpus(cpus)?;
    let mut machine = config.machine().clone();
    machine.set("interleave", interleave)?;
    let config = config.with_machine(machine)?;
    let (config, position) = (config.without_book(), Position::from_fen(LACHEX_POSITION)?);
    let (result, seconds) = best(|| {
        let mut lachex = config.boot_at(&position)?;
        timed(process::id(), || {
            lachex.search(&Limits::nodes(LACHEX_NODES))
        })
    })?;
    let usage = result?.usage.ok_or("Lachex did not run on a simulator")?;
    let instructions = usage.instructions as f64;
    Ok((
        instructions / seconds,
        instructions / usage.time.as_secs_f64(),
    ))
}

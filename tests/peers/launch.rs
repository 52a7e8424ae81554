//! The UCI engines from outside: how soon they answer, and how much memory they come to use.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

use serde_json::{Value, json};

use crate::Outcome;
use crate::host::peak_megabytes;
use crate::trials::{ROUNDS, spread};

const OSTRICH: &str = env!("CARGO_BIN_EXE_ironmate-ostrich");
const LACHEX: &str = env!("CARGO_BIN_EXE_ironmate-lachex");
/// Each program, its processors, and the nodes of its short run.
const ENGINES: [(&str, &str, usize, u64); 6] = [
    ("Ostrich", OSTRICH, 1, 50_000),
    ("Ostrich on eight Novas", OSTRICH, 8, 50_000),
    ("Lachex", LACHEX, 1, 30_000),
    ("Lachex on four CPUs", LACHEX, 4, 30_000),
    ("Spector", env!("CARGO_BIN_EXE_ironmate-spector"), 1, 30_000),
    ("Onno", env!("CARGO_BIN_EXE_ironmate-onno"), 1, 30_000),
];
const LONGER: u64 = 10;

struct Engine {
    process: Child,
    output: BufReader<ChildStdout>,
}

impl Engine {
    fn launch(program: &str, cpus: usize) -> Outcome<Self> {
        let mut command = Command::new(program);
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let output = BufReader::new(process.stdout.take().ok_or("the engine has no output")?);
        let mut engine = Self { process, output };
        engine.ask("uci", "uciok")?;
        if cpus > 1 {
            engine.tell(&format!("setoption name CPUs value {cpus}"))?;
        }
        Ok(engine)
    }

    fn tell(&mut self, request: &str) -> Outcome {
        let input = self.process.stdin.as_mut();
        let input = input.ok_or("the engine has no input")?;
        Ok(writeln!(input, "{request}")?)
    }

    fn ask(&mut self, request: &str, answer: &str) -> Outcome {
        self.tell(request)?;
        for line in (&mut self.output).lines() {
            if line?.starts_with(answer) {
                return Ok(());
            }
        }
        Err(format!("the engine never said {answer}").into())
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub fn measure() -> Outcome<Vec<Value>> {
    let row = |(name, program, cpus, nodes)| {
        let greetings = (0..ROUNDS).map(|_| greet(program, cpus));
        Ok(json!({
            "engine": name,
            "readyok_s": spread(greetings.collect::<Outcome<Vec<_>>>()?),
            "short_mb": peak(program, cpus, nodes)?,
            "long_mb": peak(program, cpus, LONGER * nodes)?,
        }))
    };
    ENGINES.into_iter().map(row).collect()
}

/// Seconds by the wall clock, from launch to `readyok`.
fn greet(program: &str, cpus: usize) -> Outcome<f64> {
    let start = Instant::now();
    let mut engine = Engine::launch(program, cpus)?;
    engine.ask("isready", "readyok")?;
    Ok(start.elapsed().as_secs_f64())
}

fn peak(program: &str, cpus: usize, nodes: u64) -> Outcome<f64> {
    let mut engine = Engine::launch(program, cpus)?;
    let search = format!(
        "setoption name Speed value 0\nposition startpos moves a2a3 h7h6 h2h3 a7a6\ngo nodes {nodes}"
    );
    engine.ask(&search, "bestmove")?;
    peak_megabytes(engine.process.id())
}

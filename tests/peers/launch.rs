//! The UCI engines from outside: how soon they answer, and how much memory they come to use.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

use serde_json::{Value, json};

use crate::Outcome;
use crate::host::{best, peak_megabytes};

/// Each program, and the nodes of its short run.
const ENGINES: [(&str, &str, u64); 4] = [
    ("Ostrich", env!("CARGO_BIN_EXE_ironmate-ostrich"), 50_000),
    ("Lachex", env!("CARGO_BIN_EXE_ironmate-lachex"), 30_000),
    ("Spector", env!("CARGO_BIN_EXE_ironmate-spector"), 30_000),
    ("Onno", env!("CARGO_BIN_EXE_ironmate-onno"), 30_000),
];
const LONGER: u64 = 10;

struct Engine {
    process: Child,
    output: BufReader<ChildStdout>,
}

impl Engine {
    fn launch(program: &str) -> Outcome<Self> {
        let mut command = Command::new(program);
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let output = BufReader::new(process.stdout.take().ok_or("the engine has no output")?);
        Ok(Self { process, output })
    }

    fn ask(&mut self, request: &str, answer: &str) -> Outcome {
        let input = self
            .process
            .stdin
            .as_mut()
            .ok_or("the engine has no input")?;
        writeln!(input, "{request}")?;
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
    let row = |(name, program, nodes)| {
        Ok(json!({
            "engine": name,
            "readyok_s": best(|| Ok(((), greet(program)?)))?.1,
            "short_mb": peak(program, nodes)?,
            "long_mb": peak(program, LONGER * nodes)?,
        }))
    };
    ENGINES.into_iter().map(row).collect()
}

/// Seconds by the wall clock, from launch to `readyok`.
fn greet(program: &str) -> Outcome<f64> {
    let start = Instant::now();
    let mut engine = Engine::launch(program)?;
    engine.ask("uci", "uciok")?;
    engine.ask("isready", "readyok")?;
    Ok(start.elapsed().as_secs_f64())
}

fn peak(program: &str, nodes: u64) -> Outcome<f64> {
    let mut engine = Engine::launch(program)?;
    engine.ask("uci", "uciok")?;
    let search = format!(
        "setoption name Speed value 0\nposition startpos moves a2a3 h7h6 h2h3 a7a6\ngo nodes {nodes}"
    );
    engine.ask(&search, "bestmove")?;
    peak_megabytes(engine.process.id())
}

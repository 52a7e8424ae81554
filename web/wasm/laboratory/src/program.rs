//! Running and tracing a program from the editor.
//!
//! A call cannot wait for a key. So a run is given every line that has been typed, and ends when it
//! wants another; the page then runs it again with one more. No time passes while a guest waits,
//! and so each run repeats the last exactly.

use std::io::{self, ErrorKind, Write};

use ironmate_harness::inspect::{Subject, Trace, Window};
use ironmate_harness::program::{
    Arrival, Ending, Format, KeySource, Keyboard, Loader, Program, Setup, SymbolKind, text_of,
};
use itertools::chain;
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::hardware::Switches;
use crate::timeline::Timeline;
use crate::worker::{compiling, print, progress};

const MOST_PRINTED: usize = 1 << 20;
const MOST_ROWS: usize = 2_000;

#[derive(Deserialize, Tsify)]
pub struct ProgramRequest {
    /// The file's name, which says what language it is in.
    name: String,
    text: String,
    machine: String,
    switches: Switches,
    cpus: usize,
    checks: bool,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RunView {
    /// How it ended, with the backtrace of a fault.
    outcome: String,
    has_failed: bool,
    wants_keys: bool,
    /// The first CPU's at the end, in octal, if it is assembly.
    registers: Vec<(String, String)>,
    files: Vec<WrittenFile>,
}

/// A file that a program wrote, which has one of the two forms.
#[derive(Serialize, Tsify)]
pub struct WrittenFile {
    name: String,
    text: Option<String>,
    base64: Option<String>,
}

#[derive(Deserialize, Tsify)]
pub struct TraceRequest {
    /// Blank for the start of the program.
    routine: String,
    skip: u32,
    banks: bool,
}

#[derive(Serialize, Tsify)]
pub struct SourceText {
    /// The usual one of its language.
    extension: &'static str,
    text: String,
}

/// The text of a file of source, however it was saved.
#[wasm_bindgen(js_name = readSource)]
pub fn read_source(name: &str, bytes: &[u8]) -> Result<Ts<SourceText>, JsError> {
    let format = Format::of_path(name.as_ref()).filter(|format| format.is_source());
    let cause = "the editor takes source whose name ends in .cal, .f, .sr or .rs";
    let format = format.ok_or_else(|| JsError::new(&format!("{name}: {cause}")))?;
    let source = SourceText {
        extension: format.extension(),
        text: text_of(name, bytes)?,
    };
    Ok(source.into_ts()?)
}

/// A program that is ready for its machine.
#[wasm_bindgen]
pub struct Loaded {
    program: Program,
    setup: Setup,
}

#[wasm_bindgen]
impl Loaded {
    /// Compiles or assembles it.
    #[wasm_bindgen(constructor)]
    pub fn new(request: Ts<ProgramRequest>) -> Result<Loaded, JsError> {
        let request = request.to_rust()?;
        let mut setup = Setup::new(request.switches.machine(&request.machine)?);
        setup.cpus = request.cpus;
        let mut loader = Loader::default();
        loader.aim_at(&setup.machine);
        loader.checks = request.checks;
        compiling(&request.name, &request.machine);
        let program = loader.load(&request.name, request.text.as_bytes())?;
        Ok(Self { program, setup })
    }

    /// The compiler's warnings.
    pub fn remarks(&self) -> Vec<String> {
        self.program.remarks().to_vec()
    }

    /// Its assembly, with the address and the words of each line.
    pub fn listing(&self) -> String {
        self.program.listing().unwrap_or_default()
    }

    /// The routines of compiled code, for a trace to start at.
    pub fn routines(&self) -> Vec<String> {
        let symbols = self.program.symbols().into_iter();
        let routines = symbols.flat_map(|map| map.of_kind(SymbolKind::Routine));
        routines.map(|symbol| symbol.name.clone()).collect()
    }

    /// Runs it with these lines to type, after which the input may be at its end.
    pub fn run(&self, lines: Vec<String>, is_ended: bool) -> Result<Ts<RunView>, JsError> {
        progress("Running", 0, 0);
        let lines = lines.into_iter();
        let mut keyboard = Keyboard::stream(Typist { lines, is_ended });
        let run = self
            .program
            .run(&self.setup, &mut keyboard, &mut Paper(0))?;
        let backtrace = match self.program.backtrace(&self.setup, &run, keyboard.typed()) {
            Some(Ok(lines)) => lines,
            _ => Vec::new(),
        };
        let is_assembly = matches!(self.program.format(), Format::Assembly(_));
        let registers = run.registers.iter().filter(|_| is_assembly);
        let view = RunView {
            outcome: Vec::from_iter(chain![[run.outcome() + &run.cost()], backtrace]).join("\n"),
            has_failed: matches!(
                run.ending,
                Ending::Fault(_) | Ending::Limit | Ending::OutputClosed
            ),
            wants_keys: run.ending == Ending::Silence,
            registers: registers
                .map(|(it, word)| (it.name(), format!("{word:o}")))
                .collect(),
            files: (run.unkept.into_iter())
                .map(|it| WrittenFile {
                    name: it.name,
                    text: it.text,
                    base64: it.base64,
                })
                .collect(),
        };
        Ok(view.into_ts()?)
    }

    /// Records a stretch of its run, with these lines typed.
    pub fn trace(
        &self,
        request: Ts<TraceRequest>,
        lines: Vec<String>,
    ) -> Result<Ts<Timeline>, JsError> {
        progress("Tracing", 0, 0);
        let request = request.to_rust()?;
        let mut window = Window::default();
        window.routine = Some(request.routine.trim().to_owned()).filter(|it| !it.is_empty());
        (window.skip, window.max, window.banks) = (request.skip.into(), MOST_ROWS, request.banks);
        let mut subject = Subject::program(&self.program, &self.setup)?;
        lines.iter().for_each(|line| subject.type_line(line));
        Ok(Timeline::from(&Trace::record(&mut subject, &window)?).into_ts()?)
    }
}

/// Types a line each time that the guest waits for one, and shows it on the console.
struct Typist {
    lines: std::vec::IntoIter<String>,
    is_ended: bool,
}

impl KeySource for Typist {
    fn receive(&mut self, _wait: bool) -> io::Result<Arrival> {
        Ok(match self.lines.next().map(|line| line + "\n") {
            Some(line) => {
                print(&line, true);
                Arrival::Bytes(line.into_bytes())
            }
            None if self.is_ended => Arrival::End,
            None => Arrival::Silence,
        })
    }
}

/// The console, and the bytes that it holds.
struct Paper(usize);

impl Write for Paper {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let taken = &bytes[..bytes.len().min(MOST_PRINTED - self.0)];
        if taken.is_empty() {
            return Err(ErrorKind::BrokenPipe.into());
        }
        print(&String::from_utf8_lossy(taken), false);
        self.0 += taken.len();
        Ok(taken.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

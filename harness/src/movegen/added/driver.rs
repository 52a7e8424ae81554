//! Calling an added method on a Cray of its own, with run-time checks and no engine around it.

use std::collections::BTreeMap;
use std::time::Duration;

use cozy_chess::{BitBoard, Color, Piece};
use ironmate_compiler::{LineTable, Options, Package, Target, TrapSite, compile};
use itertools::{Itertools, iproduct};
use sim_core::{Executed, Inspect, Stop};
use sim_cray::{Feature, Image, Instruction, InstructionSet, Model};

use super::Source;
use super::oracle::Query;
use crate::Error;
use crate::movegen::Job;
use crate::program::cray_target;
use crate::project::{LIBRARIES, text_files};

const GUEST: &str = include_str!("../../data/movegen/driver.rs");
const STX: char = '\u{2}';
const ETX: char = '\u{3}';

/// A million clock periods, which is some 500 times what the scalar baseline takes.
pub const CALL_LIMIT: Duration = Duration::from_millis(10);

/// The kinds of piece, in the order of the guest's bitboards.
const KINDS: [Piece; 6] = {
    use Piece::*;
    [King, Pawn, Knight, Bishop, Rook, Queen]
};

/// The guest's sets have a1 in the top bit.
pub fn set_of(word: u64) -> BitBoard {
    BitBoard(word.reverse_bits())
}

/// What came of one call.
pub struct Answer {
    pub words: Vec<u64>,
    /// What the added code printed.
    pub printed: String,
}

pub struct Driver {
    machine: Box<dyn Inspect>,
    set: InstructionSet,
    lines: LineTable,
    traps: Vec<TrapSite>,
    /// Those that the driver issued in starting. It has none later.
    own_vector_instructions: u64,
}

impl Driver {
    pub fn boot(source: &Source, job: Job, model: &Model, optimise: bool) -> Result<Self, Error> {
        let mut package = Package::new(&format!("driver::{job}"));
        for (name, sources) in LIBRARIES {
            package = package.with_crate(name, text_files(sources));
        }
        package = source.add_to(package.with_crate("driver", [("lib.rs", GUEST)]), job);
        let mut options = Options::new(Target::Cray);
        (options.checks, options.optimise) = (Some(true), optimise);
        let target = cray_target(model);
        let compiled =
            compile(&package, options.for_cray(&target)).map_err(|error| {
                match error.reports().iter().all(|at| at.path == "driver/lib.rs") {
                    true => source.misdeclared(job),
                    false => error.into(),
                }
            })?;

        let unsuited = |cause: &dyn ToString| Error::Config(cause.to_string());
        let image = Image::from_bytes(&compiled.binary).map_err(|e| unsuited(&e))?;
        let mut cray = sim_cray::Machine::new(model.clone(), 1).map_err(|e| unsuited(&e))?;
        cray.load(&image).map_err(|e| unsuited(&e))?;
        let mut machine: Box<dyn Inspect> = Box::new(cray);
        machine.run(Duration::from_secs(1));
        Ok(Self {
            own_vector_instructions: machine.usage().vector_instructions,
            machine,
            set: image.instruction_set(),
            lines: compiled.lines,
            traps: TrapSite::all_in(image.words().map(|(_, word)| word)),
        })
    }

    /// Whether the added code has used the vector unit.
    pub fn has_used_vectors(&self) -> bool {
        self.machine.usage().vector_instructions > self.own_vector_instructions
    }

    /// The answers to a query's calls, as far as the first that does not return, and why the
    /// machine then stopped.
    pub fn ask(&mut self, query: &Query) -> (Vec<Answer>, Stop) {
        self.type_in(query);
        let mut paper = String::new();
        let stop = loop {
            let stop = self.machine.run(self.machine.elapsed() + CALL_LIMIT);
            let printed = String::from_utf8_lossy(&self.machine.take_output()).into_owned();
            paper += &printed;
            let may_go_on = printed.contains(ETX) && paper.matches(ETX).count() <= 64;
            if stop != Stop::Limit || !may_go_on {
                break stop;
            }
        };
        let answers = paper.split_inclusive(ETX).map_while(|text| {
            let (printed, words) = text.strip_suffix(ETX)?.rsplit_once(STX)?;
            let words = words.split_whitespace();
            Some(Answer {
                words: words
                    .map(|w| u64::from_str_radix(w, 16))
                    .try_collect()
                    .ok()?,
                printed: printed.replace(|c: char| c.is_control() && c != '\n', ""),
            })
        });
        (answers.collect(), stop)
    }

    /// Makes a call that is known to fail, and returns the last line of `source` that it reached.
    pub fn locate(&mut self, source: &Source, query: &Query) -> Option<String> {
        self.type_in(query);
        let mut trail = Trail::default();
        let deadline = self.machine.elapsed() + CALL_LIMIT;
        let mut note = |executed: Executed| trail.note(executed.address);
        if let Stop::Fault(fault) = self.machine.run_observed(deadline, &mut note) {
            trail.note(fault.address);
        }
        trail.last_place(source, &self.lines)
    }

    /// What the machine lacks, if it has stopped at an instruction of another model.
    pub fn lack(&self, stop: &Stop) -> Option<Feature> {
        let Stop::Fault(fault) = stop else {
            return None;
        };
        let code = self.machine.code(fault.cpu, fault.address)?;
        let feature = Instruction::decode(self.set.mode(), &code).feature();
        feature.filter(|&feature| !self.set.has(feature))
    }

    /// Why a call did not return.
    pub fn cause_of(&self, stop: Stop) -> String {
        match stop {
            Stop::Fault(fault) => {
                let trap = self.traps.iter().find(|trap| trap.address == fault.address);
                trap.map_or(fault.cause, |trap| trap.cause.clone())
            }
            Stop::Limit => format!("still running after {CALL_LIMIT:?}"),
            Stop::AwaitingInput => "it used the console".into(),
            _ => "it ended the program instead of returning".into(),
        }
    }

    fn type_in(&mut self, query: &Query) {
        let pieces = iproduct!(KINDS, Color::ALL);
        let sets = pieces.map(|(kind, side)| query.board().colored_pieces(side, kind));
        let word = |set: BitBoard| set.0.reverse_bits();
        let rest = [query.side as u64, word(query.occupied), word(query.squares)];
        let request = sets.map(word).chain(rest).map(|word| format!("{word:x} "));
        self.machine
            .type_bytes(String::from_iter(request).as_bytes());
    }
}

/// When each instruction of a run was last executed.
#[derive(Default)]
pub struct Trail {
    instructions: u64,
    last_seen: BTreeMap<u32, u64>,
}

impl Trail {
    pub fn note(&mut self, address: u32) {
        self.instructions += 1;
        self.last_seen.insert(address, self.instructions);
    }

    /// `file:line` of the last instruction that came from `source`.
    pub fn last_place(&self, source: &Source, lines: &LineTable) -> Option<String> {
        let latest_first = self
            .last_seen
            .iter()
            .sorted_by_key(|(_, when)| **when)
            .rev();
        latest_first
            .filter_map(|(&address, _)| lines.at(address)?.source.as_ref())
            .find_map(|line| source.place_of(line))
    }
}
